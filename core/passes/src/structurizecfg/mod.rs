//! `structurizecfg`: leaves only nested `if`s without `else`, and loops with one exit at the end.
//!
//! ```llvm
//!   br i1 %c, label %then, label %else           br i1 %c.inv, label %else, label %Flow
//! then:                                        else:
//!   br label %join                       =>      br label %Flow
//! else:                                        Flow:
//!   br label %join                               %to.then = phi i1 [ true, %entry ], [ false, %else ]
//!                                                br i1 %to.then, label %then, label %join
//! ```
//!
//! The phis, and a flag for each test, are kept in allocas while the edges change.

mod layout;

use irpad_analysis::LoopInfo;
use irpad_ir::{
    Access, Align, Block, DomTree, Editor, IdMap, Inst, InstData, Module, Name, Op, Position,
    TailKind, Type, Use, Value,
};

use crate::transform::cfg::remove_unreachable_blocks;
use crate::transform::dead::remove_if_dead;
use crate::transform::ssa::Promoter;
use crate::{Context, Group, Pass};
use layout::Layout;

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Make control flow structured, with Flow blocks, as a GPU needs it",
    origin: "LLVM, with the same form of result but not always the same blocks. Ours first merges \
             returns, and takes loops with several exits. It warns of a function with a switch, an \
             exception or an irreducible cycle, and leaves it alone.",
    examples: &[example!("structurizecfg")],
    ..Pass::new("structurizecfg", run)
};

const ACCESS: Access = Access { align: Align::ONE, volatile: false, ordering: None, scope: None };

fn run(module: &mut Module, context: &mut Context) {
    for function in module.definitions() {
        let f = &mut module.edit(function);
        if f.blocks().nth(1).is_none() {
            continue;
        }
        match obstacle(f) {
            Some((inst, why)) => context.report(
                f.warning(inst, format!("structurizecfg leaves this function alone: {why}")),
            ),
            None => structurize(f),
        }
    }
}

fn obstacle(f: &Editor) -> Option<(Inst, &'static str)> {
    let why = |inst| match f.op(inst) {
        Op::Br | Op::Ret | Op::Unreachable => None,
        Op::Switch => Some("run lower-switch first"),
        op if op.is_terminator() => Some("only br can be structured"),
        Op::Call(site) if f.module.call_sites[site].tail == Some(TailKind::MustTail) => {
            Some("the return after this call cannot move")
        }
        _ if f.ty(inst) == Type::TOKEN && f.block_of(inst) != Some(f.entry()) => {
            Some("no phi can carry this token")
        }
        _ => None,
    };
    let found = f.all_insts().find_map(|inst| Some((inst, why(inst)?)));
    let first = f.terminator(f.entry())?;
    found
        .or((!f.addressed_blocks().is_empty())
            .then_some((first, "the address of a block is taken")))
        .or_else(|| {
            LoopInfo::of(f)
                .has_irreducible_cycle()
                .then_some((first, "it has an irreducible cycle"))
        })
}

fn structurize(f: &mut Editor) {
    remove_unreachable_blocks(f);
    unify_exits(f);
    let loops = LoopInfo::of(f);
    let with_operands = |block| Some((block, f.operands(f.terminator(block)?).to_vec()));
    let branches = f.blocks().filter(|&it| f.successors(it).next().is_some());
    let branches: Vec<(Block, Vec<Value>)> = branches.filter_map(with_operands).collect();
    let phis: Vec<Inst> = f.blocks().flat_map(|block| f.phis(block)).collect();
    let layout = layout::lay_out(f, &loops);

    let mut variables = Variables { f, allocas: Vec::new() };
    let inverses = variables.set_conditions(&layout, &branches);
    phis.into_iter().for_each(|phi| variables.demote_phi(phi, &layout));
    variables.restore_dominance(&loops);
    let allocas = variables.allocas;
    Promoter::new(f).promote(f, &allocas);
    inverses.into_iter().for_each(|inverse| _ = remove_if_dead(f, inverse));
}

/// Sends every return, and every `unreachable`, to one return.
fn unify_exits(f: &mut Editor) {
    let ends = f.blocks().filter(|&it| f.successors(it).next().is_none());
    let ends: Vec<Inst> = ends.filter_map(|block| f.terminator(block)).collect();
    let [.., _, last] = ends[..] else { return };
    let (origin, ty) = (f.origin(last), f.module.signature(f.function()).result);
    let exit = f.add_block("UnifiedReturnBlock", None, origin.span);
    let mut b = f.at(Position::End(exit), origin);
    let phi = (ty != Type::VOID).then(|| b.phi(ty));
    b.insert(InstData::new(Op::Ret, Type::VOID), phi.map(Value::Inst).as_slice());
    for end in ends {
        if let Some(phi) = phi {
            let value = f
                .operands(end)
                .first()
                .copied()
                .unwrap_or_else(|| f.module.const_poison(ty).into());
            let from = f.block_at(Position::Before(end));
            f.add_incoming(phi, value, from);
        }
        f.before(end).jump(exit);
        f.remove(end);
    }
}

struct Variables<'a, 'm> {
    f: &'a mut Editor<'m>,
    allocas: Vec<Inst>,
}

impl Variables<'_, '_> {
    fn add(&mut self, allocated: Type, name: Option<Name>, model: Inst) -> Value {
        let f = &mut *self.f;
        let op = Op::Alloca { allocated, align: Align::ONE, inalloca: false, swifterror: false };
        let (ty, one) = (f.module.pointer_to(allocated, 0), f.module.const_signed(Type::I32, 1));
        let alloca = f
            .at(f.start_of(f.entry()), f.origin(model))
            .insert(InstData::new(op, ty), &[one.into()]);
        f.set_name(alloca.into(), name);
        self.allocas.push(alloca);
        alloca.into()
    }

    fn store_at_end(&mut self, block: Block, value: Value, variable: Value) {
        let end = self.f.terminator(block).expect("a whole block");
        self.f.before(end).store(value, variable, ACCESS);
    }

    /// Gives the inverted conditions that it made, of which some are not needed.
    fn set_conditions(&mut self, layout: &Layout, branches: &[(Block, Vec<Value>)]) -> Vec<Value> {
        let [no, yes] = [0, 1].map(|bit| Value::from(self.f.module.const_signed(Type::I1, bit)));
        let (mut enters, mut leaves) =
            (IdMap::<Block, Option<Value>>::default(), IdMap::<Block, Option<Value>>::default());
        let mut tests = Vec::new();
        for (is_latch, list) in [(false, &layout.guards), (true, &layout.latches)] {
            for &(branch, block) in list {
                let suffix = if is_latch { ".done" } else { ".runs" };
                let name =
                    self.f.name(block.into()).map(|it| self.f.module.names.with_suffix(it, suffix));
                let flag = self.add(Type::I1, name, branch);
                match layout.parents[block].filter(|_| !is_latch) {
                    Some(parent) => self.store_at_end(parent, no, flag),
                    None => self.store_at_end(block, yes, flag),
                }
                let flags = if is_latch { &mut leaves } else { &mut enters };
                flags[block] = Some(flag);
                tests.push((branch, flag));
            }
        }
        let mut places = IdMap::<Block, usize>::default();
        self.f.blocks().enumerate().for_each(|(place, block)| places[block] = place);
        let mut inverses = Vec::new();
        for (from, operands) in branches {
            let sides = match operands[..] {
                [condition, first, second] if first != second => {
                    let inverse = self.invert(condition, *from);
                    inverses.push(inverse);
                    vec![(first, condition, inverse), (second, inverse, condition)]
                }
                _ => vec![(operands[operands.len() - 1], yes, no)],
            };
            for (target, is_taken, is_not_taken) in sides {
                let target = target.as_block().expect("a block");
                let is_back_edge = places[target] <= places[*from];
                let (flag, value) = if is_back_edge {
                    (leaves[target], is_not_taken)
                } else {
                    (enters[target], is_taken)
                };
                flag.into_iter().for_each(|flag| self.store_at_end(*from, value, flag));
            }
        }
        for (branch, flag) in tests {
            let condition = self.f.before(branch).load(Type::I1, flag, ACCESS);
            self.f.set_operand(branch, 0, condition.into());
        }
        inverses
    }

    fn invert(&mut self, condition: Value, block: Block) -> Value {
        let (end, first_new) =
            (self.f.terminator(block).expect("a whole block"), self.f.next_inst());
        let inverse = self.f.before(end).xor(condition, 1);
        if inverse.as_inst().is_some_and(|it| it >= first_new) {
            let name = self.f.name(condition).map(|it| self.f.module.names.with_suffix(it, ".inv"));
            self.f.set_name(inverse, name);
        }
        inverse
    }

    fn demote_phi(&mut self, phi: Inst, layout: &Layout) {
        let (ty, block) = (self.f.ty(phi), self.f.block_at(Position::Before(phi)));
        let (variable, poison) =
            (self.add(ty, self.f.name(phi.into()), phi), self.f.module.const_poison(ty).into());
        // Poison says that the value of an earlier iteration is not needed.
        for above in layout.parents[block].into_iter().chain([block]) {
            self.store_at_end(above, poison, variable);
        }
        for (value, from) in self.f.incoming(phi).collect::<Vec<_>>() {
            self.store_at_end(from, value, variable);
        }
        let load = self.f.before(phi).load(ty, variable, ACCESS);
        self.f.replace(phi, load.into());
    }

    /// A value of a loop's body no longer dominates its uses after the loop.
    fn restore_dominance(&mut self, loops: &LoopInfo) {
        let tree = DomTree::of(self.f);
        for inst in self.f.all_insts().collect::<Vec<_>>() {
            let f = &*self.f;
            let (home, ty) = (f.block_at(Position::Before(inst)), f.ty(inst));
            let is_stranded = |user| f.block_of(user).is_some_and(|it| !tree.dominates(home, it));
            let stranded: Vec<Use> =
                f.uses(inst.into()).filter(|it| is_stranded(it.user)).collect();
            let Some(next) = f.following(inst).next().filter(|_| !stranded.is_empty()) else {
                continue;
            };
            let (variable, poison) = (
                self.add(ty, self.f.name(inst.into()), inst),
                self.f.module.const_poison(ty).into(),
            );
            let header = loops.loop_for(home).map(|it| it.header()).filter(|&it| it != home);
            for above in header.into_iter().chain([self.f.entry()]) {
                self.store_at_end(above, poison, variable);
            }
            self.f.before(next).store(inst.into(), variable, ACCESS);
            for Use { user, index } in stranded {
                let load = self.f.before(user).load(ty, variable, ACCESS);
                self.f.set_operand(user, index, load.into());
            }
        }
    }
}
