//! `tailcallelim`: marks tail calls, and makes a loop of a function that ends by calling itself.
//!
//! ```llvm
//!   %r = call i32 @factorial(i32 %less)           tailrecurse:
//!   %product = mul i32 %r, %n               =>      %accumulator.tr = phi i32 [ 1, %entry ], ...
//!   ret i32 %product                                %product = mul i32 %accumulator.tr, %n.tr
//!                                                   br label %tailrecurse
//! ```

mod marks;

use irpad_ir::{
    BinaryOp, Block, Editor, Flags, Inst, InstData, Module, Op, Position, TailKind, Type, Value,
};

use crate::move_static_allocas::is_static_alloca;
use crate::simplify::simplify;
use crate::transform::cfg::{remove_incoming, remove_unreachable_blocks};
use crate::transform::merge::make_speculative;
use crate::{Context, Group, Pass, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Mark tail calls, and turn tail recursion into a loop",
    origin: "LLVM. Ours keeps the recursion of a function with a `byval` parameter, accumulates \
             only integers, and moves nothing that may trap above a call that may not return.",
    options: &[remarks::OPTION],
    examples: &[example!("tailcallelim")],
    ..Pass::new("tailcallelim", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for function in crate::optimisable(module) {
        if module
            .attributes_of(function)
            .texts()
            .any(|(key, value)| key == b"disable-tail-calls" && value == b"true")
        {
            continue;
        }
        let f = &mut module.edit(function);
        marks::mark_tail_calls(f);
        let mut sites: Vec<Site> = f.blocks().filter_map(|block| Site::ending(f, block)).collect();
        // One phi can accumulate for only one of them.
        let first = sites.iter().find_map(|site| site.accumulator);
        sites.retain(|site| site.accumulator.is_none() || site.accumulator == first);
        if !sites.is_empty() && can_reuse_frame(f) {
            for site in &sites {
                context.explain(f, site.call, "this tail recursion becomes a loop");
            }
            make_loop(f, &sites);
        }
    }
}

fn can_reuse_frame(f: &Editor) -> bool {
    let is_fixed = |inst| f.block_of(inst) == Some(f.entry()) && is_static_alloca(f, inst);
    !f.module.signature(f.function()).varargs
        && !f.params().any(|param| marks::is_by_value(f, param))
        && f.all_insts().all(|it| !matches!(f.op(it), Op::Alloca { .. }) || is_fixed(it))
}

/// A recursive call after which the function only returns.
struct Site {
    block: Block,
    call: Inst,
    /// It combines the result of the call with another value, and is returned.
    accumulator: Option<Inst>,
}

impl Site {
    fn ending(f: &Editor, block: Block) -> Option<Self> {
        let (end, result) = (f.terminator(block)?, returned_after(f, block)?);
        let is_recursive = |&it: &Inst| f.module.direct_callee(f, it) == Some(f.function());
        let call = f.preceding(end).find(is_recursive)?;
        let site = f.module.call(f, call)?.site;
        let convention = f.module.global(f.function()).as_function()?.convention;
        if site.tail != Some(TailKind::Tail) || site.convention != convention {
            return None;
        }
        let mut accumulator = None;
        for inst in f.following(call).take_while(|&it| it != end) {
            match f.operands(inst).iter().filter(|&&it| it == call.into()).count() {
                0 if can_move_above(f, inst, call) => {}
                1 if result == Some(inst.into())
                    && identity(f.op(inst)).is_some()
                    && f.uses(inst.into()).nth(1).is_none() =>
                {
                    accumulator = Some(inst);
                }
                _ => return None,
            }
        }
        Some(Self { block, call, accumulator })
    }
}

/// What is returned, if `block` returns or jumps to a block that does nothing else.
fn returned_after(f: &Editor, block: Block) -> Option<Option<Value>> {
    match f.definition(f.terminator(block)?.into())? {
        (Op::Ret, result) => Some(result.first().copied()),
        (Op::Br, &[Value::Block(exit)]) => {
            let ret = f.insts(exit).find(|&it| f.op(it) != Op::Phi)?;
            let on_edge = |value: Value| match value.as_inst() {
                Some(phi) if f.block_of(phi) == Some(exit) => f.incoming_value(phi, block),
                _ => Some(value),
            };
            (f.op(ret) == Op::Ret).then(|| f.operands(ret).first().copied().and_then(on_edge))
        }
        _ => None,
    }
}

fn can_move_above(f: &Editor, inst: Inst, call: Inst) -> bool {
    let is_pure = |inst| f.module.effects(f, inst).is_removable();
    f.module.is_speculatable(f, inst)
        || f.module.lifetime_marker(f, inst).is_some_and(|marker| !marker.is_start)
        || is_pure(inst) && is_pure(call)
}

/// Of an operation that is associative and commutative.
fn identity(op: Op) -> Option<i64> {
    match op {
        Op::Binary(BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor) => Some(0),
        Op::Binary(BinaryOp::Mul) => Some(1),
        Op::Binary(BinaryOp::And) => Some(-1),
        _ => None,
    }
}

/// The phis of the new loop.
struct Header {
    block: Block,
    params: Vec<Inst>,
    accumulator: Option<(Inst, Op)>,
    /// Whether a call has settled the result, by ignoring that of its recursion, and that result.
    settled: Option<[Inst; 2]>,
}

impl Header {
    fn new(f: &mut Editor, sites: &[Site]) -> Self {
        let block = f.entry();
        let span = f.block_span(block);
        let origin = span.into();
        let name = f.name(block.into());
        let entry = f.create_block(name, span);
        // The new entry comes first once the old one is behind it.
        f.place_block(entry, Some(block));
        f.unplace_block(block);
        f.place_block(block, Some(entry));
        let name = f.module.names.intern("tailrecurse");
        f.set_name(block.into(), Some(name));
        let allocas = f.insts(block).filter(|&it| matches!(f.op(it), Op::Alloca { .. }));
        for alloca in allocas.collect::<Vec<_>>() {
            f.place(alloca, Position::End(entry));
        }
        f.at(Position::End(entry), origin).jump(block);

        let top = f.start_of(block);
        let phi = |f: &mut Editor, first: Value, name: &str| {
            let ty = f.type_of(first);
            let (phi, name) = (f.at(top, origin).phi(ty), f.module.names.intern(name));
            f.set_name(phi.into(), Some(name));
            f.replace_all(first, phi.into());
            f.add_incoming(phi, first, entry);
            phi
        };
        let accumulator = sites.iter().find_map(|site| site.accumulator).map(|inst| {
            let (ty, op) = (f.ty(inst), f.op(inst));
            let first = f.module.const_signed(ty, identity(op).expect("an accumulator"));
            (phi(f, first.into(), "accumulator.tr"), op)
        });
        let mut params = Vec::new();
        for param in f.params() {
            let name = f.name(param).map(|it| f.module.names.lossy(it)).unwrap_or_default() + ".tr";
            let name = name.into_owned();
            params.push(phi(f, param, &name));
        }
        let settled = sites.iter().find_map(|site| own_result(f, site)).map(|result| {
            let ty = f.type_of(result);
            let (no, nothing) = (f.module.const_zero(Type::I1), f.module.const_poison(ty));
            [phi(f, no.into(), "ret.known.tr"), phi(f, nothing.into(), "ret.tr")]
        });
        Self { block, params, accumulator, settled }
    }

    /// What the outermost call returns if this iteration returns `value`.
    fn result(&self, f: &mut Editor, mut value: Value, end: Inst) -> Value {
        let (ty, mut b) = (f.type_of(value), f.before(end));
        if let Some((phi, op)) = self.accumulator {
            value = b.insert(InstData::new(op, ty), &[phi.into(), value]).into();
            let name = b.module.names.intern("accumulator.ret.tr");
            b.set_name(value, Some(name));
        }
        self.settled
            .map_or(value, |[is_known, known]| b.select(is_known.into(), known.into(), value))
    }
}

/// What is returned after the call, if that does not depend on it.
fn own_result(f: &Editor, site: &Site) -> Option<Value> {
    returned_after(f, site.block)?
        .filter(|&it| it != site.call.into() && site.accumulator.is_none())
}

fn make_loop(f: &mut Editor, sites: &[Site]) {
    let header = Header::new(f, sites);
    for site in sites {
        jump_back(f, &header, site);
    }
    remove_unreachable_blocks(f);
    for ret in f.all_insts().filter(|&it| f.op(it) == Op::Ret).collect::<Vec<_>>() {
        if let [value] = *f.operands(ret) {
            let result = header.result(f, value, ret);
            f.set_operand(ret, 0, result);
        }
    }
    for phi in header.params {
        if let Some(value) = simplify(f, phi) {
            f.replace(phi, value);
        }
    }
}

fn jump_back(f: &mut Editor, header: &Header, site: &Site) {
    let (from, end) = (site.block, f.terminator(site.block).expect("a whole block"));
    for inst in f.following(site.call).take_while(|&it| it != end).collect::<Vec<_>>() {
        if f.module.is_speculatable(f, inst) {
            make_speculative(f, inst);
        }
    }
    for (&phi, argument) in header.params.iter().zip(f.operands(site.call)[1..].to_vec()) {
        f.add_incoming(phi, argument, from);
    }
    if let Some(phis) = header.settled {
        let values = match own_result(f, site) {
            Some(own) => [f.module.const_signed(Type::I1, 1).into(), header.result(f, own, end)],
            None => phis.map(Value::Inst),
        };
        phis.into_iter().zip(values).for_each(|(phi, value)| f.add_incoming(phi, value, from));
    }
    if let Some((phi, _)) = header.accumulator {
        f.add_incoming(phi, site.accumulator.unwrap_or(phi).into(), from);
        if let Some(inst) = site.accumulator {
            // In the new order, a partial result may overflow where none did.
            let data = InstData { flags: Flags::empty(), ..f.data(inst) };
            f.set_data(inst, data);
            f.replace_all(site.call.into(), phi.into());
        }
    }
    let exit = f.successors(from).next();
    exit.into_iter().for_each(|exit| remove_incoming(f, exit, from));
    f.at(Position::End(from), f.origin(site.call)).jump(header.block);
    f.remove(end);
    f.remove(site.call);
}
