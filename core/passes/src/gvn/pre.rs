//! Partial redundancy elimination: what all predecessors but one have computed becomes a phi.
//!
//! ```llvm
//! left:                         left:
//!   %a = mul i32 %x, %y           %a = mul i32 %x, %y
//!   br label %join                br label %join
//! right:                        right:
//!   br label %join         =>     %b.pre = mul i32 %x, %y
//! join:                           br label %join
//!   %b = mul i32 %x, %y         join:
//!                                 %b.pre-phi = phi i32 [ %a, %left ], [ %b.pre, %right ]
//! ```

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, DomTree, Editor, IdMap, Inst, Op, Value, reverse_post_order};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{copy_to_end, is_critical, rename};
use crate::expression::Expression;
use crate::transform::joins::always_continues;
use crate::transform::merge::{make_speculative, merge_into};
use crate::{Context, DenseMap};

/// How many instructions with one expression are tried, and how many edges into one block.
const MAX_CANDIDATES: usize = 16;
const MAX_EDGES: usize = 32;
const MAX_DEPTH: u32 = 3;

struct Values {
    dominators: DomTree,
    /// All that compute each expression, in the order in which they were met.
    table: DenseMap<Expression, SmallVec<[Inst; 2]>>,
    /// The instruction that each new phi stands for.
    replaced: FxHashMap<Inst, Inst>,
}

/// Gives the critical edges that stood in the way.
pub fn run(
    f: &mut Editor,
    is_dead: &IdMap<Block, bool>,
    context: &mut Context,
) -> Vec<(Block, Block)> {
    let mut values = Values {
        dominators: DomTree::of(f),
        table: DenseMap::default(),
        replaced: FxHashMap::default(),
    };
    let (mut is_seen, mut critical) = (IdMap::<Block, bool>::default(), Vec::new());
    for block in reverse_post_order(f).into_iter().filter(|&block| !is_dead[block]) {
        let sources: Vec<Block> = f.predecessors(block).take(MAX_EDGES + 1).collect();
        let insts: Vec<Inst> = f.insts(block).filter(|&it| f.op(it) != Op::Phi).collect();
        let is_join = (2..=MAX_EDGES).contains(&sources.len())
            && sources.iter().all(|&from| is_seen[from])
            && !f.op(insts[0]).is_exception_pad();
        let mut is_sure_to_run = true;
        for inst in insts {
            let is_sure_to_start = is_sure_to_run;
            is_sure_to_run &= always_continues(f, inst);
            let is_pure = f.module.effects(f, inst).memory().is_empty();
            let Some(expression) = is_pure.then(|| Expression::of(f, inst)).flatten() else {
                continue;
            };
            let mut stands_for_it = inst;
            if is_join
                && is_worth_a_phi(f, inst)
                && let Some(incoming) = values.incoming(f, inst, block, &sources)
            {
                let missing = incoming.iter().find(|it| it.0.is_none()).map(|it| it.1);
                match missing {
                    Some(_) if !is_sure_to_start && !f.module.is_speculatable(f, inst) => {}
                    Some(from) if is_critical(f, from) => critical.push((from, block)),
                    _ => {
                        if let Some(phi) = values.make_phi(f, inst, block, incoming, is_sure_to_run)
                        {
                            context.explain(
                                f,
                                inst,
                                "made this a phi: it is redundant on some paths",
                            );
                            f.replace(inst, phi.into());
                            stands_for_it = phi;
                        }
                    }
                }
            }
            values.table.entry(expression).or_default().push(stands_for_it);
        }
        is_seen[block] = true;
    }
    critical
}

/// A comparison or an address is best left beside its user, where it may cost nothing.
fn is_worth_a_phi(f: &Editor, inst: Inst) -> bool {
    !matches!(f.op(inst), Op::ICmp(_) | Op::FCmp(_) | Op::Gep { .. })
        && f.module.effects(f, inst).is_removable()
        && !f.module.call_has(f, inst, AttrKind::Convergent)
        && !f.module.call_has(f, inst, AttrKind::NoDuplicate)
}

impl Values {
    /// What each predecessor has for `inst`, if at most one has nothing.
    fn incoming(
        &self,
        f: &Editor,
        inst: Inst,
        block: Block,
        sources: &[Block],
    ) -> Option<Vec<(Option<Value>, Block)>> {
        let (mut incoming, mut spare) = (Vec::new(), 1u32);
        for &from in sources {
            let found = self.translate(f, inst.into(), (from, block), MAX_DEPTH);
            spare = spare.checked_sub(found.is_none().into())?;
            incoming.push((found, from));
        }
        Some(incoming)
    }

    /// What has, before an edge is taken, the value that `value` will have after it.
    fn translate(
        &self,
        f: &Editor,
        value: Value,
        edge: (Block, Block),
        depth: u32,
    ) -> Option<Value> {
        let Some(inst) = value.as_inst().filter(|&it| f.block_of(it) == Some(edge.1)) else {
            return Some(value);
        };
        if f.op(inst) == Op::Phi {
            // The result of an `invoke` is not there before its edge.
            let incoming = f.incoming_value(inst, edge.0);
            return incoming.filter(|&it| it.as_inst() != f.terminator(edge.0));
        }
        if !f.module.effects(f, inst).memory().is_empty() {
            return None;
        }
        let operands = self.operands(f, inst, edge, depth.checked_sub(1)?)?;
        let all = self.table.get(&Expression::with_operands(f, inst, &operands))?;
        let is_there = |it: &&Inst| {
            f.block_of(**it).is_some_and(|home| self.dominators.dominates(home, edge.0))
        };
        let found = *all.iter().rev().take(MAX_CANDIDATES).find(is_there)?;
        // What stands for an operand, and what is behind a phi, keeps flags that `inst` may lack.
        let model = self.replaced.get(&found).copied();
        let is_merged = depth == MAX_DEPTH && model.is_none();
        let model = model.unwrap_or(found);
        let is_as_defined = f.flags(inst).contains(f.flags(model))
            && (f.op(inst).call_site(), f.attachments(inst))
                == (f.op(model).call_site(), f.attachments(model));
        (is_merged || is_as_defined).then_some(found.into())
    }

    fn operands(
        &self,
        f: &Editor,
        inst: Inst,
        edge: (Block, Block),
        depth: u32,
    ) -> Option<Vec<Value>> {
        f.operands(inst).iter().map(|&it| self.translate(f, it, edge, depth)).collect()
    }

    fn make_phi(
        &mut self,
        f: &mut Editor,
        inst: Inst,
        block: Block,
        mut incoming: Vec<(Option<Value>, Block)>,
        is_sure_to_run: bool,
    ) -> Option<Inst> {
        if let Some((value, from)) = incoming.iter_mut().find(|it| it.0.is_none()) {
            let operands = self.operands(f, inst, (*from, block), MAX_DEPTH - 1)?;
            let copy = copy_to_end(f, inst, &operands, *from);
            if !is_sure_to_run {
                make_speculative(f, copy);
            }
            self.table.entry(Expression::with_operands(f, inst, &operands)).or_default().push(copy);
            *value = Some(copy.into());
        }
        let (top, origin, ty) = (f.start_of(block), f.origin(inst), f.ty(inst));
        let phi = f.at(top, origin).phi(ty);
        self.replaced.insert(phi, inst);
        rename(f, phi, inst, ".pre-phi");
        for (value, from) in incoming.into_iter().rev() {
            let earlier = value.and_then(Value::as_inst).expect("an instruction for each edge");
            if f.op(earlier) != Op::Phi {
                merge_into(f, earlier, inst);
            }
            f.add_incoming(phi, earlier.into(), from);
        }
        Some(phi)
    }
}
