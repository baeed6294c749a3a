//! Scalar evolution: integers and pointers as expressions in the iterations of their loops.
//!
//! An expression equals its value unless that is poison, and the same goes for the flags in it. So
//! the flags are part of an expression's identity, and never hold of another value by accident.

mod casts;
mod expression;
mod fold;
mod predicates;
mod ranges;
mod trip_counts;
mod values;

use irpad_ir::{Block, DomTree, FunctionView, Value};
use rustc_hash::FxHashMap;

use crate::{ConstantRange, LoopId, LoopInfo};
pub use expression::{AddRec, Expressions, MinMax, Scev, ScevKind};
pub use predicates::Comparison;
pub use trip_counts::ExitCount;

/// Questions nest no deeper than this. What lies beyond is unknown.
const MAX_DEPTH: u32 = 40;

/// Answers questions about one function.
///
/// ```
/// use irpad_analysis::LoopInfo;
/// use irpad_analysis::scalar_evolution::{Memo, ScalarEvolution};
///
/// let source = b"define void @f() {
///     entry: br label %loop
///     loop:
///       %i = phi i8 [ 3, %entry ], [ %next, %loop ]
///       %next = add i8 %i, 4
///       %more = icmp ult i8 %next, 100
///       br i1 %more, label %loop, label %exit
///     exit: ret void
/// }";
/// let module = irpad_syntax::parse(source, Default::default()).module.unwrap();
/// let f = module.view(module.find_global("f").unwrap());
/// let (loops, tree, mut memo) = (LoopInfo::of(&f), irpad_ir::DomTree::of(&f), Memo::default());
/// let mut evolution = ScalarEvolution::new(f, &loops, &tree, &mut memo);
///
/// let count = evolution.backedge_taken_count(loops.all()[0].id()).exact.unwrap();
/// assert_eq!(evolution.as_int(count).unwrap().to_u64(), Some(24));
/// let i = evolution.of(f.all_insts().nth(1).unwrap().into()).unwrap();
/// assert_eq!(evolution.bounds(i, false).1.to_u64(), Some(99));
/// ```
pub struct ScalarEvolution<'a> {
    f: FunctionView<'a>,
    loops: &'a LoopInfo,
    tree: &'a DomTree,
    memo: &'a mut Memo,
    depth: u32,
}

/// The expressions and answers so far. A pass may keep them across edits that change no edge,
/// remove no instruction that an expression names, and leave each value its meaning.
#[derive(Default)]
pub struct Memo {
    pub expressions: Expressions,
    values: FxHashMap<Value, Scev>,
    /// The first instruction that was found to compute each.
    instances: FxHashMap<Scev, Value>,
    extensions: FxHashMap<(Scev, bool, u32), Scev>,
    ranges: FxHashMap<(Scev, bool), ConstantRange>,
    no_wrap: FxHashMap<(Scev, bool), bool>,
    guards: FxHashMap<Block, Vec<Comparison>>,
    exit_counts: FxHashMap<LoopId, Vec<(Block, ExitCount)>>,
}

impl Memo {
    /// For when an instruction has lost flags.
    pub fn forget_values(&mut self) {
        self.values.clear();
    }

    /// A value that is known to compute `scev`. Its flags may make it poison where `scev` is not.
    pub fn instance(&self, scev: Scev) -> Option<Value> {
        self.instances.get(&scev).copied()
    }
}

impl std::ops::Deref for ScalarEvolution<'_> {
    type Target = Expressions;

    fn deref(&self) -> &Expressions {
        &self.memo.expressions
    }
}

impl<'a> ScalarEvolution<'a> {
    pub fn new(
        f: FunctionView<'a>,
        loops: &'a LoopInfo,
        tree: &'a DomTree,
        memo: &'a mut Memo,
    ) -> Self {
        Self { f, loops, tree, memo, depth: 0 }
    }

    /// Whether `scev` has one value throughout the loop, which is known before it is entered.
    pub fn is_invariant(&self, scev: Scev, id: LoopId) -> bool {
        let header = self.loops[id].header();
        let is_above = |block| block != header && self.tree.dominates(block, header);
        match &self[scev] {
            ScevKind::Unknown(Value::Inst(inst)) => self.f.block_of(*inst).is_some_and(is_above),
            ScevKind::AddRec(rec) => is_above(self.loops[rec.in_loop].header()),
            kind => kind.operands().into_iter().all(|operand| self.is_invariant(operand, id)),
        }
    }

    /// `scev` as a recurrence of this loop whose step is invariant.
    pub fn affine(&self, scev: Scev, id: LoopId) -> Option<AddRec> {
        self.as_add_rec(scev).filter(|rec| rec.in_loop == id && self.is_invariant(rec.step, id))
    }

    fn deeper<T>(&mut self, ask: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let answer = if self.depth > MAX_DEPTH { None } else { ask(self) };
        self.depth -= 1;
        answer
    }
}
