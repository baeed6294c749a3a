//! `reg2mem`: keeps in memory every value that leaves its block, so that no phi is left.
//!
//! ```llvm
//! then:                                          then:
//!   br label %join                                 store i32 1, ptr %x.reg2mem
//! join:                                    =>      br label %join
//!   %x = phi i32 [ 1, %then ], ...               join:
//!                                                  %x.reload = load i32, ptr %x.reg2mem
//! ```

use irpad_ir::{
    Access, Block, CastOp, Editor, Inst, InstData, Module, Op, Position, Type, Use, Value,
};
use rustc_hash::FxHashMap;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Keep each phi, and each value that leaves its block, in an alloca",
    origin: "LLVM. Ours leaves a function with a `catchswitch` or a `callbr` alone, and warns.",
    examples: &[example!("reg2mem")],
    ..Pass::new("reg2mem", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for function in crate::optimisable(module) {
        let f = &mut module.edit(function);
        let has_no_room = |&it: &Inst| matches!(f.op(it), Op::CatchSwitch { .. } | Op::CallBr(_));
        let obstacle = f.all_insts().find(has_no_room);
        match obstacle {
            Some(inst) => context.report(
                f.warning(inst, "reg2mem leaves this function alone: no store can follow this"),
            ),
            None => demote_all(f),
        }
    }
}

fn demote_all(f: &mut Editor) {
    split_critical_edges(f);
    let is_alloca = |f: &Editor, inst| matches!(f.op(inst), Op::Alloca { .. });
    let first = f.insts(f.entry()).find(|&it| !is_alloca(f, it)).expect("a terminator");
    let mut b = f.before(first);
    let zero = b.int(Type::I32, 0);
    let marker = b.insert(InstData::new(Op::Cast(CastOp::Bitcast), Type::I32), &[zero]);
    let name = f.module.names.intern("reg2mem alloca point");
    f.set_name(marker.into(), Some(name));

    let must_move = |&inst: &Inst| {
        let home = f.block_of(inst);
        let is_elsewhere = |it: Use| f.block_of(it.user) != home || f.op(it.user) == Op::Phi;
        f.uses(inst.into()).any(is_elsewhere)
            && !(is_alloca(f, inst) && home == Some(f.entry()))
            && f.module.alloc_size(f.ty(inst)).is_some()
    };
    let values: Vec<Inst> = f.all_insts().filter(must_move).collect();
    let mut last_fixed = FxHashMap::default();
    for inst in values.into_iter().rev() {
        let Some(block) = f.block_of(inst) else { continue };
        let above = match f.op(inst) {
            Op::Phi => *last_fixed
                .entry(block)
                .or_insert_with(|| f.preceding(first_place(f, block)).next().unwrap_or(inst)),
            _ => inst,
        };
        demote_value(f, inst, above, marker);
    }
    let phis: Vec<Inst> = f.blocks().flat_map(|block| f.phis(block)).collect();
    let mut places = FxHashMap::default();
    for phi in phis.into_iter().rev() {
        let block = f.block_at(Position::Before(phi));
        let place = *places.entry(block).or_insert_with(|| first_place(f, block));
        if !f.is_used(phi.into()) {
            f.remove(phi);
        } else if f.module.alloc_size(f.ty(phi)).is_some() {
            places.insert(block, demote_phi(f, phi, marker, place));
        }
    }
}

/// Each edge gets a block of its own, even where several join the same two blocks.
fn split_critical_edges(f: &mut Editor) {
    for from in f.blocks().collect::<Vec<_>>() {
        let end = f.terminator(from).expect("a whole block");
        if f.successors(from).nth(1).is_none() || f.op(end) == Op::IndirectBr {
            continue;
        }
        for index in 0..f.operands(end).len() {
            let Value::Block(to) = f.operands(end)[index] else { continue };
            let first = f.insts(to).map(|it| f.op(it)).find(|&op| op != Op::Phi);
            if f.predecessors(to).nth(1).is_none() || first.is_some_and(Op::is_exception_pad) {
                continue;
            }
            let name = format!("{}.{}_crit_edge", text(f, from.into()), text(f, to.into()));
            let origin = f.origin(end);
            let middle = f.add_block(&name, Some(from), origin.span);
            f.at(Position::End(middle), origin).jump(to);
            f.set_operand(end, index, middle.into());
            for phi in f.phis(to).collect::<Vec<_>>() {
                let entry = f.incoming_index(phi, from).expect("an entry for each edge");
                f.set_operand(phi, entry, middle.into());
            }
        }
    }
}

fn text(f: &Editor, value: Value) -> String {
    f.name(value).map(|name| f.module.names.lossy(name).into_owned()).unwrap_or_default()
}

/// The first instruction that others may be put before.
fn first_place(f: &Editor, block: Block) -> Inst {
    let is_fixed = |op: Op| op == Op::Phi || op.is_exception_pad();
    f.insts(block).find(|&it| !is_fixed(f.op(it))).expect("a terminator")
}

/// The alloca that holds one value.
struct Slot {
    owner: Inst,
    address: Value,
    access: Access,
}

impl Slot {
    fn new(f: &mut Editor, owner: Inst, marker: Inst) -> Self {
        let (allocated, space) = (f.ty(owner), f.module.data_layout().alloca_space);
        let aligns = f.module.preferred_align(allocated).zip(f.module.abi_align(allocated));
        let (align, least) = aligns.expect("a sized type");
        let op = Op::Alloca { allocated, align, inalloca: false, swifterror: false };
        let data = InstData::new(op, f.module.pointer_to(allocated, space));
        let mut b = f.at(Position::Before(marker), f.origin(owner).span.into());
        let one = b.int(Type::I32, 1);
        let slot =
            Self { owner, address: b.insert(data, &[one]).into(), access: Access::plain(least) };
        slot.name(f, slot.address, ".reg2mem");
        slot
    }

    fn name(&self, f: &mut Editor, value: Value, suffix: &str) {
        let name = f.module.names.intern(text(f, self.owner.into()) + suffix);
        f.set_name(value, Some(name));
    }

    fn load(&self, f: &mut Editor, before: Inst) -> Inst {
        let ty = f.ty(self.owner);
        let load = f.before(before).load(ty, self.address, self.access);
        self.name(f, load.into(), ".reload");
        load
    }

    fn store(&self, f: &mut Editor, value: Value, before: Inst) {
        f.at(Position::Before(before), f.origin(self.owner)).store(
            value,
            self.address,
            self.access,
        );
    }
}

/// The store goes just below `above`.
fn demote_value(f: &mut Editor, inst: Inst, above: Inst, marker: Inst) {
    let normal = f.operands(inst).iter().find_map(|it| it.as_block());
    let normal = normal.filter(|_| f.op(inst).is_terminator());
    // Nothing can be put between an invoke and a phi on its only edge.
    for phi in normal.into_iter().flat_map(|block| f.phis(block)).collect::<Vec<_>>() {
        if f.operands(phi)[0] == inst.into() {
            f.replace(phi, inst.into());
        }
    }
    let slot = Slot::new(f, inst, marker);
    let mut loads = FxHashMap::default();
    for Use { user, index } in f.uses(inst.into()).collect::<Vec<_>>() {
        let edge = (f.op(user) == Op::Phi).then(|| f.operands(user)[index + 1]);
        let before = edge.and_then(|from| f.terminator(from.as_block()?)).unwrap_or(user);
        let load = *loads.entry((user, before)).or_insert_with(|| slot.load(f, before));
        f.set_operand(user, index, load.into());
    }
    let next = match normal {
        Some(block) => first_place(f, block),
        None => f.following(above).next().expect("a terminator"),
    };
    slot.store(f, inst.into(), next);
}

/// Gives the load that stands for `phi`.
fn demote_phi(f: &mut Editor, phi: Inst, marker: Inst, place: Inst) -> Inst {
    let slot = Slot::new(f, phi, marker);
    for (value, from) in f.incoming(phi).collect::<Vec<_>>() {
        let end = f.terminator(from).expect("a whole block");
        slot.store(f, value, end);
    }
    let load = slot.load(f, place);
    f.replace(phi, load.into());
    load
}
