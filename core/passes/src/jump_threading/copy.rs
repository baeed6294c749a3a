//! Gives some predecessors their own copy of a block.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, CastOp, Editor, Inst, InstData, Intrinsic, Op, Position, Type, Use, Value};
use rustc_hash::FxHashMap;

use super::Threader;
use crate::simplify::simplify;
use crate::transform::cfg::{jump_instead, remove_incoming};
use crate::transform::dead::remove_if_dead;
use crate::transform::ssa::web::reconcile;

pub const MAX_COST: u32 = 6;
const MAX_PHIS: usize = 76;
/// With the free ones.
const MAX_INSTRUCTIONS: usize = 128;

/// What a copy of `block` adds to the code. `None` if there must be no copy.
pub fn cost(f: &Editor, block: Block) -> Option<u32> {
    if f.phis(block).nth(MAX_PHIS).is_some() || f.insts(block).nth(MAX_INSTRUCTIONS).is_some() {
        return None;
    }
    let end = f.terminator(block)?;
    let total: u32 = f.preceding(end).map(|inst| cost_of(f, inst)).sum::<Option<_>>()?;
    // A switch that is threaded saves more than a branch.
    Some(total.saturating_sub(if f.op(end) == Op::Switch { 6 } else { 0 }))
}

fn cost_of(f: &Editor, inst: Inst) -> Option<u32> {
    use Intrinsic::{Assume, Expect, LifetimeEnd, LifetimeStart, NoaliasScopeDecl, Objectsize};
    let has = |kind| f.module.call_has(f, inst, kind);
    if f.op(inst).is_exception_pad()
        || f.ty(inst) == Type::TOKEN
        || has(AttrKind::NoDuplicate)
        || has(AttrKind::Convergent)
    {
        return None;
    }
    let is_constant = |value: &Value| value.as_const().is_some();
    Some(match (f.op(inst), f.operands(inst)) {
        (Op::Phi | Op::Freeze | Op::ExtractValue(_), _) => 0,
        (Op::Cast(CastOp::Bitcast | CastOp::Trunc | CastOp::PtrToInt | CastOp::IntToPtr), _) => 0,
        (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[source]) => {
            let is_loaded = matches!(f.definition(source), Some((Op::Load(_), _)));
            u32::from(!(is_loaded || op == CastOp::ZExt && f.type_of(source) == Type::I32))
        }
        (Op::Gep { source }, [base, indices @ ..]) => {
            let is_scaled = || matches!(f.module.alloc_size(source), Some(1 | 2 | 4 | 8));
            let is_mode = indices.iter().all(is_constant)
                || indices.len() == 1 && !is_constant(base) && is_scaled();
            u32::from(!is_mode)
        }
        (Op::Call(_), _) => match f.module.intrinsic_call(f, inst) {
            Some(Assume | Expect | LifetimeEnd | LifetimeStart | NoaliasScopeDecl | Objectsize) => {
                0
            }
            Some(_) if f.module.types.is_vector(f.ty(inst)) => 1,
            Some(_) => 2,
            None => 4,
        },
        _ => 1,
    })
}

/// Whether the edges out of `block` can be pointed elsewhere.
pub fn can_leave(f: &Editor, block: Block) -> bool {
    f.terminator(block).is_some_and(|end| matches!(f.op(end), Op::Br | Op::Switch | Op::Invoke(_)))
}

/// Moves the edges into `block` from `sources` to a new block, and their phi entries to new phis
/// there. Gives that block, which has no terminator yet, and each old phi with its new one.
pub fn divert(
    f: &mut Editor,
    block: Block,
    sources: &[Block],
    suffix: &str,
) -> (Block, Vec<(Inst, Inst)>) {
    let name = f.name(block.into()).map(|name| f.module.names.with_suffix(name, suffix));
    let span = f.block_span(block);
    let new = f.create_block(name, span);
    f.place_block(new, sources.last().copied());
    let phis: Vec<Inst> = f.phis(block).collect();
    let phis: Vec<(Inst, Inst)> =
        phis.into_iter().map(|it| (it, append(f, it, &[], new))).collect();
    for Use { user, index } in f.uses(block.into()).collect::<Vec<_>>().into_iter().rev() {
        let from = f.block_at(Position::Before(user));
        if sources.contains(&from) {
            for &(old, copy) in &phis {
                let value = f.incoming_value(old, from).expect("an entry for each edge");
                f.add_incoming(copy, value, from);
            }
            remove_incoming(f, block, from);
            f.set_operand(user, index, new.into());
        }
    }
    (new, phis)
}

fn append(f: &mut Editor, model: Inst, operands: &[Value], block: Block) -> Inst {
    let (data, origin): (InstData, _) = (f.data(model), f.origin(model));
    let (name, attachments) = (f.name(model.into()), f.attachments(model));
    let inst = f.at(Position::End(block), origin).insert(data, operands);
    f.set_name(inst.into(), name);
    f.set_attachments(inst, attachments);
    inst
}

fn copied(f: &mut Editor, value: Value, copies: &FxHashMap<Inst, Inst>) -> Value {
    let plain = |value: Value| {
        value.as_inst().and_then(|it| copies.get(&it)).map_or(value, |&it| it.into())
    };
    let Value::Wrapper(wrapper) = value else { return plain(value) };
    let held: Vec<Value> = f.operands(wrapper).iter().copied().map(plain).collect();
    let (data, origin) = (f.data(wrapper), f.origin(wrapper));
    Value::Wrapper(f.create(data, &held, origin))
}

impl Threader<'_, '_> {
    /// Copies `block` for `sources`, which are not all its predecessors. With a `target`, the copy
    /// jumps there.
    pub(super) fn copy_for(
        &mut self,
        f: &mut Editor,
        block: Block,
        sources: &[Block],
        target: Option<Block>,
    ) -> Option<Block> {
        self.fuel = self.fuel.checked_sub(f.successors(block).count() + 1)?;
        let (new, mut pairs) = divert(f, block, sources, ".thread");
        let mut copies: FxHashMap<Inst, Inst> = pairs.iter().copied().collect();
        let rest: Vec<Inst> = f.insts_with_debug(block).filter(|&it| f.op(it) != Op::Phi).collect();
        for inst in rest {
            let operands = f.operands(inst).to_vec();
            let operands: Vec<Value> =
                operands.into_iter().map(|it| copied(f, it, &copies)).collect();
            let copy = append(f, inst, &operands, new);
            copies.insert(inst, copy);
            pairs.push((inst, copy));
        }
        for Use { user, index } in f.mentions(block.into()).collect::<Vec<_>>() {
            let value = copied(f, f.operands(user)[index - 1], &copies);
            f.add_incoming(user, value, new);
        }
        if let Some(target) = target {
            jump_instead(f, new, target);
        }
        for &(original, copy) in &pairs {
            self.fuel = self.fuel.saturating_sub(reconcile(f, original, copy.into(), new));
            forget_distant_mentions(f, original, block);
        }
        for &(_, copy) in &pairs {
            if f.block_of(copy).is_some()
                && f.is_used(copy.into())
                && let Some(value) = simplify(f, copy)
            {
                f.replace(copy, value);
            }
        }
        pairs.iter().rev().for_each(|&(_, copy)| _ = remove_if_dead(f, copy.into()));
        self.info.forget();
        Some(new)
    }
}

/// Beyond its block, a debugger would show `value` on paths that now go through the copy.
fn forget_distant_mentions(f: &mut Editor, value: Inst, home: Block) {
    for Use { user, index } in f.mentions(value.into()).collect::<Vec<_>>() {
        if f.uses(Value::Wrapper(user)).any(|record| f.block_of(record.user) != Some(home)) {
            let poison = f.module.const_poison(f.ty(value));
            f.set_operand(user, index, poison.into());
        }
    }
}
