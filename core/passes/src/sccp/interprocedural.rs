//! `ipsccp`: constants and ranges also flow through arguments, results and internal variables.
//!
//! ```llvm
//! define internal i32 @twice(i32 %x) {      define internal i32 @twice(i32 %x) {
//!   %y = add i32 %x, %x                       ret i32 poison
//!   ret i32 %y                              }
//! }                                    =>   define i32 @f() {
//! define i32 @f() {                           %r = call i32 @twice(i32 2)
//!   %r = call i32 @twice(i32 2)               ret i32 4
//!   ret i32 %r                              }
//! }
//! ```

use std::collections::VecDeque;

use irpad_ir::attributes::{AttrKind, AttrSet, AttrSets, Attribute, Key, Payload};
use irpad_ir::{ApInt, Editor, GlobalId, GlobalKind, IdMap, Inst, Module, Op, Value};
use rustc_hash::FxHashSet;

use super::lattice::Lattice;
use super::rewrite::rewrite;
use super::solver::Solver;
use super::tracked::{Channel, Tracked};
use crate::Context;
use crate::transform::cfg::{end_with_unreachable, remove_unreachable_blocks};
use crate::transform::merge::change_call;

/// How often a result or a variable may get a wider range before it counts as varying.
const MAX_WIDENINGS: u8 = 10;

/// What is known of a function's result, or of a variable.
#[derive(Clone, Default)]
struct Summary {
    fact: Lattice,
    widenings: u8,
    /// The calls or loads that have been reached.
    readers: Vec<(GlobalId, Inst)>,
}

struct Program {
    tracked: Tracked,
    solvers: IdMap<GlobalId, Solver>,
    summaries: IdMap<GlobalId, Summary>,
    readers: FxHashSet<(GlobalId, Inst)>,
    queue: VecDeque<GlobalId>,
    is_queued: IdMap<GlobalId, bool>,
}

pub fn run(module: &mut Module, context: &mut Context) {
    let (solvers, summaries, readers, queue, is_queued) = Default::default();
    let mut program =
        Program { tracked: Tracked::of(module), solvers, summaries, readers, queue, is_queued };
    let functions = crate::optimisable(module);
    program.solve(module, &functions);
    for &function in &functions {
        let (f, solver) = (&mut module.edit(function), &program.solvers[function]);
        if solver.is_reached(f.entry()) {
            rewrite(f, solver, context);
        } else if let Some(first) =
            { f.insts(f.entry()).next().filter(|&it| f.op(it) != Op::Unreachable) }
        {
            context.explain(f, first, "emptied this function: no run calls it");
            end_with_unreachable(f, first);
            remove_unreachable_blocks(f);
        }
    }
    for &function in functions.iter().filter(|&&it| program.tracked.has_known_users(it)) {
        program.describe(module, function);
    }
    program.remove_constant_variables(module, &functions);
}

impl Program {
    fn solve(&mut self, module: &mut Module, functions: &[GlobalId]) {
        for id in module.globals() {
            let initializer = module.global(id).as_variable().and_then(|it| it.initializer);
            self.summaries[id].fact = initializer.map_or(Lattice::Unreached, Lattice::of);
        }
        for &function in functions {
            let f = &mut module.edit(function);
            let mut solver = Solver::new(f);
            f.all_insts()
                .filter(|&it| self.tracked.channel(f, it).is_some())
                .for_each(|it| solver.delegate(it));
            if !self.tracked.has_known_users(function) {
                solver.enter_from_anywhere(f);
                self.wake(function);
            }
            self.solvers[function] = solver;
        }
        while let Some(function) = self.queue.pop_front() {
            self.is_queued[function] = false;
            for inst in self.solvers[function].run(&mut module.edit(function)) {
                self.visit(module, function, inst);
            }
        }
    }

    fn wake(&mut self, function: GlobalId) {
        if !std::mem::replace(&mut self.is_queued[function], true) {
            self.queue.push_back(function);
        }
    }

    fn visit(&mut self, module: &mut Module, function: GlobalId, inst: Inst) {
        let f = &mut module.edit(function);
        match self.tracked.channel(f, inst).expect("a delegated instruction") {
            Channel::Write(id) => {
                let (fact, ty) =
                    (self.solvers[function].operand(f, inst, 0), f.type_of(f.operands(inst)[0]));
                let summary = &mut self.summaries[id];
                let mut joined = summary.fact.join(f, ty, &fact);
                if joined != summary.fact {
                    summary.widenings = summary.widenings.saturating_add(1);
                    if summary.widenings > MAX_WIDENINGS {
                        joined.widen();
                    }
                    summary.fact = joined;
                    for reader in summary.readers.clone() {
                        self.read(module, reader, id);
                    }
                }
            }
            Channel::Read(id) => {
                if self.tracked.has_known_users(id) && f.op(inst).call_site().is_some() {
                    self.pass_arguments(module, (function, inst), id);
                }
                if self.readers.insert((function, inst)) {
                    self.summaries[id].readers.push((function, inst));
                    self.read(module, (function, inst), id);
                }
            }
        }
    }

    fn read(&mut self, module: &mut Module, (function, inst): (GlobalId, Inst), source: GlobalId) {
        let (f, fact) = (&mut module.edit(function), self.summaries[source].fact.clone());
        let fact = if fact == Lattice::Varying { Lattice::declared(f, inst.into()) } else { fact };
        self.solvers[function].learn(f, inst.into(), fact);
        self.wake(function);
    }

    fn pass_arguments(
        &mut self,
        module: &mut Module,
        (caller, call): (GlobalId, Inst),
        callee: GlobalId,
    ) {
        for index in 0..module.signature(callee).params.len() {
            let fact = self.solvers[caller].operand(&mut module.edit(caller), call, index + 1);
            let (f, param) = (&mut module.edit(callee), Value::Param(index as u32));
            // The callee has a copy of what such an argument points to.
            let copies =
                [AttrKind::ByVal, AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError];
            let is_copy =
                copies.iter().any(|&it| f.module.attributes_of(callee).param_has(index, it));
            let fact = if is_copy || fact == Lattice::Varying {
                Lattice::declared(f, param)
            } else {
                fact
            };
            self.solvers[callee].learn(f, param, fact);
        }
        self.solvers[callee].reach(module.view(callee).entry());
        self.wake(callee);
    }

    /// Writes what is known of the parameters and the result into attributes. A constant result,
    /// which no caller uses any more, is no longer returned.
    fn describe(&self, module: &mut Module, function: GlobalId) {
        let Some(old) = module.global(function).as_function().map(|it| it.attributes) else {
            return;
        };
        let (mut sets, summary) = (module.attributes[old].clone(), &self.summaries[function]);
        for index in 0..module.signature(function).params.len() {
            let set = stating(
                module,
                sets.param(index),
                self.solvers[function].fact(Value::Param(index as u32)),
            );
            sets.params.resize(sets.params.len().max(index + 1), AttrSet::EMPTY);
            sets.params[index] = set;
        }
        sets.result = stating(module, sets.result, &summary.fact);
        if summary.fact.constant().is_some() {
            return_poison(&mut module.edit(function));
            allow_poison_result(module, &mut sets);
            for &(caller, call) in &summary.readers {
                change_call(&mut module.edit(caller), call, |module, site| {
                    let mut sets = module.attributes[site.attributes].clone();
                    allow_poison_result(module, &mut sets);
                    site.attributes = module.attributes.list(sets);
                });
            }
        }
        let new = module.attributes.list(sets);
        if new != old
            && let GlobalKind::Function(it) = &mut module.global_mut(function).kind
        {
            it.attributes = new;
        }
    }

    /// All their loads have been replaced, and all that is stored is what they hold already.
    fn remove_constant_variables(&self, module: &mut Module, functions: &[GlobalId]) {
        let is_constant =
            |id| self.tracked.has_known_users(id) && self.summaries[id].fact.constant().is_some();
        let variables = module.globals().filter(|&id| module.global(id).as_variable().is_some());
        let doomed: Vec<GlobalId> = variables.filter(|&id| is_constant(id)).collect();
        for &function in functions.iter().take_while(|_| !doomed.is_empty()) {
            let f = &mut module.edit(function);
            let is_needless = |&inst: &Inst| matches!((f.op(inst), self.tracked.channel(f, inst)), (Op::Store(_), Some(Channel::Write(id))) if is_constant(id));
            f.all_insts()
                .filter(is_needless)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| f.remove(it));
        }
        doomed.into_iter().for_each(|id| module.remove_global(id));
    }
}

/// `set`, with a `range` or `nonnull` if `fact` is one.
fn stating(module: &mut Module, set: AttrSet, fact: &Lattice) -> AttrSet {
    let attribute = match fact {
        Lattice::NonNull if !module.attributes.has(set, AttrKind::NonNull) => {
            AttrKind::NonNull.into()
        }
        Lattice::Between(range)
            if module.dialect().version >= AttrKind::Range.since()
                && !module.attributes.has(set, AttrKind::Range) =>
        {
            let (low, high) = range.ends();
            let [start, end] = [low.clone(), high.add(&ApInt::new(high.width(), 1))]
                .map(|it| module.const_int(it));
            Attribute { key: Key::Known(AttrKind::Range), payload: Payload::Range(start, end) }
        }
        _ => return set,
    };
    let all = [&module.attributes[set], &[attribute][..]].concat();
    module.attributes.set(&all)
}

fn return_poison(f: &mut Editor) {
    for ret in f.all_insts().filter(|&it| f.op(it) == Op::Ret).collect::<Vec<_>>() {
        let poison = f.module.const_poison(f.type_of(f.operands(ret)[0])).into();
        if f.operands(ret)[0] != poison {
            f.set_operand(ret, 0, poison);
        }
    }
}

fn allow_poison_result(module: &mut Module, sets: &mut AttrSets) {
    let mut drop = |set: &mut AttrSet, kinds: &[AttrKind]| {
        let mut kept = module.attributes[*set].to_vec();
        kept.retain(|it| !matches!(it.key, Key::Known(kind) if kinds.contains(&kind)));
        *set = module.attributes.set(&kept);
    };
    drop(
        &mut sets.result,
        &[AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull],
    );
    sets.params.iter_mut().for_each(|set| drop(set, &[AttrKind::Returned]));
}
