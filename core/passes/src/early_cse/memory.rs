//! Loads, stores and calls that read. Each write starts a new generation of memory, and what is
//! known from the present generation needs no alias analysis.

use irpad_analysis::memory::MemoryDependence;
use irpad_ir::{Editor, Inst, Op, Ordering, Value};

use super::table::ScopedTable;
use crate::Context;
use crate::expression::Expression;
use crate::transform::merge::merge_into;

pub struct Memory<'a> {
    pub generation: u32,
    newest_generation: u32,
    depth: u32,
    /// The last load or store through each pointer, with its generation.
    accesses: ScopedTable<Value, (Inst, u32)>,
    calls: ScopedTable<Expression, (Inst, u32)>,
    /// A store of this block that nothing may have read yet.
    pub last_store: Option<Inst>,
    dependence: Option<MemoryDependence<'a>>,
}

impl<'a> Memory<'a> {
    pub fn new(dependence: Option<MemoryDependence<'a>>) -> Self {
        let (generation, newest_generation, depth, accesses, calls, last_store) =
            Default::default();
        Self { generation, newest_generation, depth, accesses, calls, last_store, dependence }
    }

    /// `above` is the generation on the only edge into the block, if there is only one.
    pub fn enter(&mut self, depth: u32, above: Option<u32>) {
        (self.depth, self.last_store) = (depth, None);
        self.accesses.enter(depth);
        self.calls.enter(depth);
        match above {
            Some(generation) => self.generation = generation,
            None => self.start_generation(),
        }
    }

    fn start_generation(&mut self) {
        self.newest_generation += 1;
        self.generation = self.newest_generation;
    }

    pub fn visit(&mut self, f: &mut Editor, inst: Inst, context: &mut Context) {
        match (f.op(inst), f.operands(inst)) {
            (Op::Load(_), &[pointer]) => self.visit_load(f, inst, pointer, context),
            (Op::Store(_), &[_, pointer]) => self.visit_store(f, inst, pointer, context),
            // What follows may move up past it.
            (Op::Fence { ordering: Ordering::Release, .. }, _) => self.last_store = None,
            _ => self.visit_other(f, inst, context),
        }
    }

    fn visit_load(&mut self, f: &mut Editor, load: Inst, pointer: Value, context: &mut Context) {
        if !is_unordered(f, load) {
            self.start_generation();
        } else if let Some(earlier) = self.matching(f, load, pointer) {
            context.explain(f, load, "replaced this load: its value is at hand");
            if matches!(f.op(earlier), Op::Load(_)) {
                merge_into(f, earlier, load);
            }
            return f.replace(load, accessed_value(f, earlier));
        }
        self.accesses.insert(pointer, (load, self.generation), self.depth);
        self.last_store = None;
    }

    fn visit_store(&mut self, f: &mut Editor, store: Inst, pointer: Value, context: &mut Context) {
        let value = accessed_value(f, store);
        let is_unordered = is_unordered(f, store);
        if is_unordered
            && self.accesses.get(&pointer).is_some_and(|(earlier, _)| value == earlier.into())
            && self.matching(f, store, pointer).is_some()
        {
            context.explain(f, store, "removed this store: it puts back what was loaded");
            return f.remove(store);
        }
        self.start_generation();
        if let Some(last) = self.last_store.filter(|_| is_unordered)
            && f.operands(last)[1] == pointer
            && f.type_of(accessed_value(f, last)) == f.type_of(value)
        {
            context.explain(f, last, "removed this store: the next one overwrites it");
            f.remove(last);
        }
        self.accesses.insert(pointer, (store, self.generation), self.depth);
        self.last_store = is_unordered.then_some(store);
    }

    fn visit_other(&mut self, f: &mut Editor, inst: Inst, context: &mut Context) {
        let effects = f.module.effects(f, inst);
        if effects.writes() {
            self.start_generation();
        } else if let Some(call) = Expression::of(f, inst) {
            if let Some(known) = self.calls.get(&call).filter(|&it| self.is_current(f, it, inst)) {
                context.explain(
                    f,
                    inst,
                    "replaced this call: it was made before, on the same memory",
                );
                merge_into(f, known.0, inst);
                return f.replace(inst, known.0.into());
            }
            self.calls.insert(call, (inst, self.generation), self.depth);
        }
        self.last_store = None;
    }

    /// An earlier access of the same type, whose value memory still holds.
    fn matching(&mut self, f: &Editor, access: Inst, pointer: Value) -> Option<Inst> {
        let known @ (earlier, _) = self.accesses.get(&pointer)?;
        let is_atomic = |inst| f.op(inst).access().is_some_and(|it| it.ordering.is_some());
        let ty = |inst| f.type_of(accessed_value(f, inst));
        let is_invariant = || {
            let is_load = matches!(f.op(access), Op::Load(_));
            let (module, list) = (&f.module, f.attachments(access));
            is_load && module.metadata.attached(&module.names, list, "invariant.load").is_some()
        };
        let fits = ty(earlier) == ty(access) && (is_atomic(earlier) || !is_atomic(access));
        (fits && (self.is_current(f, known, access) || is_invariant())).then_some(earlier)
    }

    fn is_current(&mut self, f: &Editor, (earlier, generation): (Inst, u32), later: Inst) -> bool {
        generation == self.generation
            || self
                .dependence
                .as_mut()
                .is_some_and(|it| it.is_unchanged_since(f.view(), earlier, later))
    }
}

/// What a load gives or a store writes.
fn accessed_value(f: &Editor, access: Inst) -> Value {
    if let Op::Store(_) = f.op(access) { f.operands(access)[0] } else { access.into() }
}

fn is_unordered(f: &Editor, inst: Inst) -> bool {
    let access = f.op(inst).access().expect("a load or a store");
    !access.volatile && matches!(access.ordering, None | Some(Ordering::Unordered))
}
