//! LLVM's `LazyValueInfo`: what the branches on the way to a place say about a value there.
//!
//! Each question walks back through predecessors and operands, and keeps what it finds. Of a value
//! that depends on itself, only what the edges of the cycle say is known.

mod conditions;
mod definitions;
mod fact;

use std::rc::Rc;

pub use conditions::implied_conditions;
use conditions::{from_condition, on_edge, only_operand};
pub use fact::{ValueFact, is_declared_non_null};
use fact::{is_null_invalid, range_width};
use irpad_ir::{
    BinaryOp, Block, CastOp, Const, FunctionView, Inst, IntPredicate, Intrinsic, Op, Use, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ConstantRange, is_never_undef_or_poison};

/// How many blocks and operands one question may visit.
const MAX_STEPS: u32 = 500;
/// After so many in one function, a question gets only [`FEW_STEPS`].
const SHARED_STEPS: u32 = 50_000;
const FEW_STEPS: u32 = 32;
/// A block with more predecessors, or a phi with more entries, tells nothing.
const MAX_EDGES: usize = 128;
/// How far before an instruction an `llvm.assume` is looked for.
const MAX_DISTANCE: usize = 64;
const MAX_ASSUMPTIONS: usize = 8;

/// The answers stay true while the function is edited, as long as each value keeps its meaning and
/// no block can be reached in a new way.
#[derive(Default)]
pub struct LazyValueInfo {
    /// At the top of the block, or where the value is defined.
    known: FxHashMap<(Value, Block), ValueFact>,
    /// The questions in hand. Each waits for the next.
    pending: Vec<(Value, Block)>,
    steps_taken: u32,
    /// For a value that any condition may say something about, the assumptions among those.
    tests: FxHashMap<Value, Option<Rc<[Inst]>>>,
    dereferenced: FxHashMap<Block, FxHashSet<Value>>,
}

impl LazyValueInfo {
    /// Just before `inst`.
    pub fn before(&mut self, f: FunctionView, value: Value, inst: Inst) -> ValueFact {
        self.answer(f, |info| info.at(f, value, inst))
    }

    pub fn on_edge(&mut self, f: FunctionView, value: Value, from: Block, to: Block) -> ValueFact {
        self.answer(f, |info| info.along(f, value, from, to))
    }

    /// The range of an integer operand, where its user's result matters: that may be only on one
    /// side of a `select`, or on one edge into a phi.
    pub fn range_at_use(&mut self, f: FunctionView, Use { user, index }: Use) -> ConstantRange {
        const MAX_USERS: usize = 3;
        let value = f.operands(user)[index];
        let (mut fact, mut used) = (self.before(f, value, user), Use { user, index });
        let literal = &mut |_| Some(ValueFact::Unknown);
        for _ in 0..MAX_USERS * usize::from(value.as_const().is_none()) {
            let (user, operands) = (used.user, f.operands(used.user));
            let more = match f.op(user) {
                Op::Select if used.index > 0 && is_never_undef_or_poison(f, operands[0]) => {
                    from_condition(f, value, operands[0], used.index == 1, literal)
                }
                Op::Phi => (operands[used.index + 1].as_block().zip(f.block_of(user)))
                    .and_then(|edge| on_edge(f, value, edge, literal)),
                _ => None,
            };
            fact = fact.and(more.unwrap_or(ValueFact::Unknown));
            let mut uses = f.uses(user.into());
            match (uses.next(), uses.next()) {
                (Some(only), None) if f.module.is_speculatable(f.body, user) => used = only,
                _ => break,
            }
        }
        fact.range(f.lane_width(value))
    }

    /// The outcome of comparing `value` with `bound` at `inst`, if all edges into its block agree.
    pub fn compare_on_edges(
        &mut self,
        f: FunctionView,
        (predicate, value, bound): (IntPredicate, Value, Const),
        inst: Inst,
    ) -> Option<bool> {
        let block = f.block_of(inst)?;
        let local = value.as_inst().filter(|&it| f.block_of(it) == Some(block));
        if local.is_some_and(|it| f.op(it) != Op::Phi)
            || f.predecessors(block).nth(MAX_EDGES).is_some()
        {
            return None;
        }
        let mut outcomes = f.predecessors(block).map(|from| {
            let incoming = local.map_or(Some(value), |phi| f.incoming_value(phi, from))?;
            self.on_edge(f, incoming, from, block).compare(f, predicate, bound)
        });
        outcomes.next()?.filter(|&first| outcomes.all(|other| other == Some(first)))
    }

    /// Drops the answers, so that later ones profit from changed edges.
    pub fn forget(&mut self) {
        self.known = FxHashMap::default();
    }

    /// To be called when instructions have left `block`, or have come into it.
    pub fn forget_accesses(&mut self, block: Block) {
        self.dereferenced.remove(&block);
    }

    /// Repeats `ask` until all that it waits for has been worked out.
    fn answer(
        &mut self,
        f: FunctionView,
        ask: impl Fn(&mut Self) -> Option<ValueFact>,
    ) -> ValueFact {
        loop {
            if let Some(fact) = ask(self) {
                return fact;
            }
            let mut steps = 0..if self.steps_taken < SHARED_STEPS { MAX_STEPS } else { FEW_STEPS };
            while let Some(&(value, block)) = self.pending.last() {
                self.steps_taken = self.steps_taken.saturating_add(1);
                if steps.next().is_none() {
                    self.pending.clear();
                } else if let Some(fact) = self.solve(f, value, block) {
                    self.known.insert((value, block), fact);
                    self.pending.pop();
                }
            }
        }
    }

    /// `None`, here and below, means that a question has been added to the pending ones.
    fn in_block(&mut self, f: FunctionView, value: Value, block: Block) -> Option<ValueFact> {
        let ty = f.type_of(value);
        let is_pointer = f.module.types.address_space(ty).is_some();
        if value.as_const().is_some() || !is_pointer && range_width(f, ty).is_none() {
            return Some(ValueFact::declared(f, value));
        }
        let home = home(f, value);
        if home != block && !is_pointer && self.tests(f, value).is_none() {
            return self.in_block(f, value, home);
        }
        if let Some(fact) = self.known.get(&(value, block)) {
            return Some(fact.clone());
        }
        // This is what a cycle finds, and what remains if the question is given up.
        self.known.insert((value, block), ValueFact::Unknown);
        self.pending.push((value, block));
        None
    }

    fn solve(&mut self, f: FunctionView, value: Value, block: Block) -> Option<ValueFact> {
        if home(f, value) == block {
            return self.of_definition(f, value, block);
        }
        if block == f.entry() || f.predecessors(block).nth(MAX_EDGES).is_some() {
            return Some(ValueFact::Unknown);
        }
        let others = f.predecessors(block).filter(|&from| from != block);
        self.merge(f, others.map(|from| (value, from)), block)
    }

    fn merge(
        &mut self,
        f: FunctionView,
        incoming: impl Iterator<Item = (Value, Block)>,
        block: Block,
    ) -> Option<ValueFact> {
        let mut merged = ValueFact::Unreached;
        for (value, from) in incoming {
            merged = merged.or(self.along(f, value, from, block)?);
            if merged == ValueFact::Unknown {
                break;
            }
        }
        Some(merged)
    }

    fn along(
        &mut self,
        f: FunctionView,
        value: Value,
        from: Block,
        to: Block,
    ) -> Option<ValueFact> {
        let end = f.terminator(from).expect("a whole block");
        if value.as_const().is_some() {
            return Some(ValueFact::declared(f, value));
        }
        let local = on_edge(f, value, (from, to), &mut |bound| self.at(f, bound, end))?;
        Some(if local.is_exact() { local } else { local.and(self.at(f, value, end)?) })
    }

    fn at(&mut self, f: FunctionView, value: Value, inst: Inst) -> Option<ValueFact> {
        let Some(block) = f.block_of(inst) else { return Some(ValueFact::Unknown) };
        let mut fact = self.in_block(f, value, block)?;
        if value.as_const().is_some() {
            return Some(fact);
        }
        let is_end = f.op(inst).is_terminator();
        for &assume in self.tests(f, value).iter().flat_map(|all| all.iter()) {
            if f.block_of(assume) == Some(block)
                && (is_end || f.preceding(inst).take(MAX_DISTANCE).any(|it| it == assume))
            {
                let literal = &mut |_| Some(ValueFact::Unknown);
                fact = fact.and(from_condition(f, value, f.operands(assume)[1], true, literal)?);
            }
        }
        let is_accessed = fact == ValueFact::Unknown && is_end && self.is_accessed(f, value, block);
        Some(if is_accessed { ValueFact::NonNull } else { fact })
    }

    /// Whether `block` accesses memory through `pointer`, which then cannot be null.
    fn is_accessed(&mut self, f: FunctionView, pointer: Value, block: Block) -> bool {
        if f.module.types.address_space(f.type_of(pointer)).is_none() {
            return false;
        }
        let all = self.dereferenced.entry(block);
        let all = all.or_insert_with(|| definitions::dereferenced(f, block));
        all.contains(&definitions::inbounds_base(f, pointer)) && is_null_invalid(f, pointer)
    }

    fn tests(&mut self, f: FunctionView, value: Value) -> Option<Rc<[Inst]>> {
        let find = || {
            let mut assumptions = Vec::new();
            let is_tested = find_tests(f, value, 3, &mut assumptions)
                || only_operand(f, value).is_some_and(|it| find_tests(f, it, 3, &mut assumptions));
            is_tested.then(|| assumptions.into())
        };
        self.tests.entry(value).or_insert_with(find).clone()
    }
}

fn home(f: FunctionView, value: Value) -> Block {
    value.as_inst().and_then(|inst| f.block_of(inst)).unwrap_or(f.entry())
}

/// Whether a condition may depend on `value`. Collects the assumptions that do.
fn find_tests(f: FunctionView, value: Value, depth: u32, assumptions: &mut Vec<Inst>) -> bool {
    use BinaryOp::{Add, And, Or, URem, Xor};
    const MAX_USES: usize = 32;
    let mut is_tested = false;
    for (count, Use { user, .. }) in f.uses(value).enumerate() {
        is_tested |= match f.op(user) {
            _ if count == MAX_USES => return true,
            Op::Br | Op::Switch => true,
            op @ (Op::ICmp(_)
            | Op::Binary(Add | And | Or | Xor | URem)
            | Op::Cast(CastOp::Trunc)
            | Op::Select) => {
                let is_test = matches!(op, Op::ICmp(_));
                (depth > 1 && find_tests(f, user.into(), depth - 1, assumptions)) || is_test
            }
            Op::Call(_) if f.module.intrinsic_call(f.body, user) == Some(Intrinsic::Assume) => {
                assumptions.extend((assumptions.len() < MAX_ASSUMPTIONS).then_some(user));
                true
            }
            _ => false,
        };
    }
    is_tested
}
