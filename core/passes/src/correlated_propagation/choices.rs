//! Phis, selects and switches.

use irpad_analysis::{ValueFact, is_never_poison};
use irpad_ir::{ApInt, Block, Const, DomTree, Editor, Inst, IntPredicate, Op, Use, Value};

use super::{Propagator, constant_of};
use crate::simplify::simplify;
use crate::transform::cfg::fold_terminator;
use crate::transform::edges::{is_dead_end, recount_edges};
use crate::transform::ranges::{give_dead_default, has_ranges, retain_cases};

/// Each case of a switch costs a question about each edge into its block.
const MAX_EDGE_QUESTIONS: usize = 1024;

impl Propagator<'_, '_> {
    pub(super) fn phi(&mut self, f: &mut Editor, phi: Inst) -> Option<()> {
        let block = f.block_of(phi)?;
        for (place, (value, from)) in f.incoming(phi).enumerate().collect::<Vec<_>>() {
            if let Some(better) = self.incoming(f, value, from, block) {
                f.set_operand(phi, 2 * place, better);
            }
        }
        let value = simplify(f, phi).or_else(|| self.common_value(f, phi, block))?;
        self.replace(f, phi, value, "every edge brings the same value")
    }

    fn constant_on(
        &mut self,
        f: &mut Editor,
        value: Value,
        from: Block,
        to: Block,
    ) -> Option<Const> {
        let fact = self.info.on_edge(f.view(), value, from, to);
        constant_of(f, fact)
    }

    /// A constant for `value` on an edge, or the side that it takes there if it is a `select`.
    fn incoming(&mut self, f: &mut Editor, value: Value, from: Block, to: Block) -> Option<Value> {
        if value.as_const().is_some() {
            return None;
        }
        let fact = self.info.on_edge(f.view(), value, from, to);
        if let Some(constant) = constant_of(f, fact.clone()) {
            return Some(constant.into());
        }
        let (Op::Select, &[condition, yes, no]) = f.definition(value)? else { return None };
        if let Some(truth) = self.constant_on(f, condition, from, to) {
            return Some(if f.module.as_int(truth)?.is_zero() { no } else { yes });
        }
        let differs = |side: Value| {
            side.as_const().and_then(|it| fact.compare(f.view(), IntPredicate::Ne, it))
                == Some(true)
        };
        if differs(no) { Some(yes) } else { differs(yes).then_some(no) }
    }

    /// The one variable that comes in, if it equals each constant on that one's edge.
    fn common_value(&mut self, f: &mut Editor, phi: Inst, block: Block) -> Option<Value> {
        let incoming: Vec<(Value, Block)> = f.incoming(phi).collect();
        let mut variables = incoming.iter().map(|it| it.0).filter(|it| it.as_const().is_none());
        let common = variables.next().filter(|&first| variables.all(|it| it == first))?;
        for &(value, from) in incoming.iter().filter(|it| it.0 != common) {
            if Value::Const(self.constant_on(f, common, from, block)?) != value {
                return None;
            }
        }
        let is_available = common.as_inst().is_none_or(|inst| {
            let is_above = |home| home != block && DomTree::of(f).dominates(home, block);
            !f.op(inst).is_terminator() && f.block_of(inst).is_some_and(is_above)
        });
        let is_safe = || is_never_poison(f.view(), common) || is_branched_on(f, common, &incoming);
        (is_available && is_safe()).then_some(common)
    }

    /// Each use takes the side that the condition chooses where that use is.
    pub(super) fn select(&mut self, f: &mut Editor, select: Inst) -> Option<()> {
        let (condition, yes, no) =
            (f.operands(select)[0], f.operands(select)[1], f.operands(select)[2]);
        if !has_ranges(f, select) || condition.as_const().is_some() {
            return None;
        }
        let mut has_changed = false;
        for Use { user, index } in f.uses(select.into()).collect::<Vec<_>>() {
            let fact = match f.op(user) {
                Op::Phi => {
                    let from = f.operands(user)[index + 1].as_block()?;
                    self.info.on_edge(f.view(), condition, from, f.block_of(user)?)
                }
                _ => self.info.before(f.view(), condition, user),
            };
            if let Some(truth) = fact.range(1).constant() {
                f.set_operand(user, index, if truth.is_zero() { no } else { yes });
                has_changed = true;
            }
        }
        if has_changed && !f.is_used(select.into()) {
            self.context.explain(f, select, "removed this: its condition is known at each use");
            f.remove(select);
        }
        Some(())
    }

    pub(super) fn switch(&mut self, f: &mut Editor, switch: Inst) -> Option<()> {
        let (block, value) = (f.block_of(switch)?, f.operands(switch)[0]);
        let cases = f.operands(switch)[2..].iter().step_by(2);
        let cases: Vec<Const> = cases.filter_map(|it| it.as_const()).collect();
        let fact = self.info.before(f.view(), value, switch);
        let asks_edges =
            f.predecessors(block).nth(MAX_EDGE_QUESTIONS / cases.len().max(1)).is_none();
        let mut matches = |f: &Editor, case| {
            let question = (IntPredicate::Eq, value, case);
            let on_edges =
                || asks_edges.then(|| self.info.compare_on_edges(f.view(), question, switch))?;
            fact.compare(f.view(), IntPredicate::Eq, case).or_else(on_edges)
        };
        let outcomes: Vec<Option<bool>> = cases.iter().map(|&case| matches(f, case)).collect();
        let live = outcomes.iter().filter(|&&it| it != Some(false)).count();
        let is_covered = live > 1
            && !is_dead_end(f, f.operands(switch)[1].as_block()?)
            && matches!(&fact, ValueFact::Range(range) if {
                let (low, high) = range.ends();
                high.sub(low) == ApInt::new(range.width(), live as u64 - 1)
            });
        if let Some(place) = outcomes.iter().position(|&it| it == Some(true)) {
            f.set_operand(switch, 0, cases[place].into());
        } else if live < cases.len() || is_covered {
            retain_cases(f, switch, |place| outcomes[place] != Some(false));
            if is_covered {
                give_dead_default(f, switch);
            }
            recount_edges(f, block);
        } else {
            return None;
        }
        self.context.explain(f, switch, "dropped the edges that no value here takes");
        if !fold_terminator(f, block)
            && let &[value, Value::Block(default), case, Value::Block(target)] = f.operands(switch)
        {
            let b = &mut f.before(switch);
            let is_case = b.icmp_eq(value, case);
            b.branch(is_case, target, default);
            f.remove(switch);
        }
        Some(())
    }
}

/// Whether each edge that brings a constant is chosen by `value`, which then is not poison.
fn is_branched_on(f: &Editor, value: Value, incoming: &[(Value, Block)]) -> bool {
    incoming.iter().filter(|it| it.0 != value).all(|&(_, from)| {
        let end = f.terminator(from).expect("a whole block");
        matches!(f.op(end), Op::Br | Op::Switch)
            && match f.definition(f.operands(end)[0]) {
                Some((Op::ICmp(_), operands)) if operands.contains(&value) => true,
                _ => f.operands(end)[0] == value,
            }
    })
}
