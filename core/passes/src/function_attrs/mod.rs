//! `function-attrs`: works out the attributes of functions from their bodies, callees first.
//!
//! ```llvm
//! define i32 @get(ptr %p) {           define i32 @get(ptr readonly captures(none) %p)
//!   %v = load i32, ptr %p       =>        mustprogress nofree norecurse nosync nounwind
//!   ret i32 %v                            willreturn memory(argmem: read) {
//! ```

mod memory;
mod pointers;

use irpad_analysis::is_never_undef_or_poison;
use irpad_ir::attributes::{AttrKind, Attribute, CaptureInfo, Position};
use irpad_ir::{
    Block, FunctionView, GlobalId, IdMap, Inst, Module, Op, Ordering, Value, reverse_post_order,
};
use rustc_hash::FxHashSet;

use crate::transform::attributes::edit_attributes;
use crate::transform::call_graph::callees_first;
use crate::{Context, Group, Pass, remarks};
use pointers::Usage;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Infer the attributes of functions, parameters and results, such as memory and nounwind",
    origin: "LLVM. Ours does not infer `initializes` or `cold`, nor drop `convergent`, and follows \
             a pointer round a cycle of calls only if a function hands it to itself.",
    options: &[remarks::OPTION],
    examples: &[example!("function-attrs")],
    ..Pass::new("function-attrs", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for functions in callees_first(module) {
        if !functions.iter().all(|&id| may_be_read(module, id)) {
            continue;
        }
        let component = Component { members: functions.iter().copied().collect(), functions };
        let mut inferred = Inferred { module, context };
        component.functions.iter().for_each(|&id| inferred.parameters(id));
        inferred.memory(&component);
        inferred.behaviour(&component);
        component.functions.iter().for_each(|&id| inferred.result(id));
    }
}

/// The linker may put a less optimised copy in place of a `linkonce_odr` body, so only a strong
/// definition says what the function does.
fn may_be_read(module: &Module, id: GlobalId) -> bool {
    use AttrKind::{Naked, OptNone, PresplitCoroutine};
    let attributes = module.attributes_of(id);
    module.global(id).linkage.is_strong()
        && ![Naked, OptNone, PresplitCoroutine].into_iter().any(|kind| attributes.has(kind))
}

/// Functions that all call each other. What holds of all, if it holds of those calls, holds.
struct Component {
    functions: Vec<GlobalId>,
    members: FxHashSet<GlobalId>,
}

impl Component {
    fn views<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = FunctionView<'a>> {
        self.functions.iter().map(|&id| module.view(id))
    }

    fn is_called_by(&self, f: FunctionView, inst: Inst) -> bool {
        f.module.direct_callee(f.body, inst).is_some_and(|id| self.members.contains(&id))
            && f.module.call(f.body, inst).is_some_and(|call| call.site.bundles.is_empty())
    }

    fn never(&self, module: &Module, breaks: fn(FunctionView, Inst) -> bool) -> bool {
        let breaks = |f, inst| breaks(f, inst) && !self.is_called_by(f, inst);
        !self.views(module).any(|f| f.all_insts().any(|inst| breaks(f, inst)))
    }
}

struct Inferred<'a, 'c> {
    module: &'a mut Module,
    context: &'a mut Context<'c>,
}

impl Inferred<'_, '_> {
    fn add(&mut self, id: GlobalId, position: Position, kind: AttrKind) {
        self.set(id, position, &[], &[kind.into()], kind.keyword());
    }

    fn set(&mut self, id: GlobalId, at: Position, old: &[AttrKind], new: &[Attribute], name: &str) {
        if edit_attributes(self.module, id, at, old, new) && !self.context.has_no_options() {
            let message = match at {
                Position::Function => format!("gets {name}"),
                Position::Result => format!("gets {name} on its result"),
                Position::Param(index) => format!("gets {name} on parameter {index}"),
            };
            self.context.explain_global(self.module, id, &message);
        }
    }

    fn memory(&mut self, component: &Component) {
        let found = memory::of_component(self.module, component);
        let mut spellings = vec![AttrKind::Memory];
        spellings.extend(AttrKind::ALL.iter().filter(|kind| kind.is_old_memory_effect()));
        for &id in &component.functions {
            let attributes = self.module.attributes_of(id);
            let (old, params) = (attributes.memory(), attributes.params());
            let is_on_stack = |kind| attributes.param_with(kind).is_some();
            let [was, is] = [old, old & found].map(|it| memory::spell(it, self.module.dialect()));
            if is == was || is_on_stack(AttrKind::InAlloca) || is_on_stack(AttrKind::Preallocated) {
                continue;
            }
            self.set(id, Position::Function, &spellings, &is, &format!("memory({})", old & found));
            for index in params.filter(|_| !found.argument().writes()) {
                edit_attributes(
                    self.module,
                    id,
                    Position::Param(index),
                    &[AttrKind::Writable],
                    &[],
                );
            }
        }
    }

    fn behaviour(&mut self, component: &Component) {
        use AttrKind::{MustProgress, NoFree, NoRecurse, NoReturn, NoSync, NoUnwind, WillReturn};
        let module = &*self.module;
        let shared = [
            (NoFree, component.never(module, may_free)),
            (NoSync, component.never(module, may_synchronise)),
            (NoUnwind, component.never(module, |f, it| f.module.effects(f.body, it).may_unwind())),
        ];
        for &id in &component.functions {
            let f = self.module.view(id);
            let returns = !f.module.attributes_of(id).may_not_return() || always_ends(f);
            let own = [
                (MustProgress, returns),
                (NoRecurse, f.all_insts().all(|inst| !may_call_back(f, inst))),
                (NoReturn, results(f).is_empty()),
            ];
            for (kind, holds) in own.into_iter().chain(shared).chain([(WillReturn, returns)]) {
                if holds && !self.module.attributes_of(id).has(kind) {
                    self.add(id, Position::Function, kind);
                }
            }
        }
    }

    fn parameters(&mut self, id: GlobalId) {
        use AttrKind::{Captures, InAlloca, Initializes, NoCapture, Preallocated};
        use AttrKind::{ReadNone, ReadOnly, Writable, WriteOnly};
        for (index, param) in self.module.view(id).params().enumerate() {
            let (f, at) = (self.module.view(id), Position::Param(index));
            let attributes = f.module.attributes_of(id);
            let has = |kind| attributes.param_has(index, kind);
            let is_pointer = f.module.types.address_space(f.type_of(param)).is_some();
            let Some(usage) = is_pointer.then(|| Usage::of(f, param)).flatten() else { continue };
            let old = attributes.captures(index);
            let captures = old.intersection(usage.captures);
            let limits = attributes.at(at).map(|it| irpad_ir::ModRef::allowed_by(it.0));
            let access = limits.fold(usage.access, |all, limit| all & limit);
            let is_fixed =
                has(InAlloca) || has(Preallocated) || has(Initializes) && !access.writes();
            let access = memory::access_attribute(access).filter(|&it| !has(it) && !is_fixed);

            if let Some(kind) = access {
                let old = [ReadNone, ReadOnly, WriteOnly, Writable];
                let old = if kind == WriteOnly { &old[..3] } else { &old };
                self.set(id, at, old, &[kind.into()], kind.keyword());
            }
            if captures.contains(old) {
                continue;
            } else if self.module.dialect().version >= Captures.since() {
                let name = format!("captures({captures})");
                self.set(id, at, &[Captures], &[captures.into()], &name);
            } else if captures == CaptureInfo::NONE {
                self.add(id, at, NoCapture);
            }
        }
    }

    fn result(&mut self, id: GlobalId) {
        use AttrKind::{Align, ByVal, NoAlias, NoFpClass, NoUndef, NonNull, Range, Returned};
        let (f, attributes) = (self.module.view(id), self.module.attributes_of(id));
        let values: Vec<Value> =
            results(f).iter().flat_map(|&it| f.operands(it)).copied().collect();
        let Some(&first) = values.first() else { return };
        let space = f.module.types.address_space(f.type_of(first));
        // These turn a result that breaks them into poison.
        let may_poison =
            [Align, NoFpClass, NonNull, Range].iter().any(|&it| attributes.result_has(it));
        let is_defined = !may_poison
            && !attributes.has(AttrKind::SanitizeMemory)
            && values.iter().all(|&it| is_never_undef_or_poison(f, it));
        let facts = [
            (NoAlias, space.is_some() && pointers::are_fresh(f, &values)),
            (NoUndef, is_defined),
            (NonNull, space.is_some_and(|space| pointers::are_never_null(f, &values, space))),
        ];
        if let Value::Param(index) = first
            && values.iter().all(|&it| it == first)
            && attributes.param_with(Returned).is_none()
            && !attributes.param_has(index as usize, ByVal)
        {
            self.add(id, Position::Param(index as usize), Returned);
        }
        for (kind, _) in facts.into_iter().filter(|fact| fact.1) {
            self.add(id, Position::Result, kind);
        }
    }
}

/// The returns that do not follow a `noreturn` call in their block.
fn results(f: FunctionView) -> Vec<Inst> {
    let stops = |inst| f.module.call_has(f.body, inst, AttrKind::NoReturn);
    let ends = reverse_post_order(f.body).into_iter().filter_map(|block| f.terminator(block));
    ends.filter(|&end| f.op(end) == Op::Ret && !f.preceding(end).any(stops)).collect()
}

/// It has no cycle, and calls only what returns.
fn always_ends(f: FunctionView) -> bool {
    let mut is_passed = IdMap::<Block, bool>::default();
    reverse_post_order(f.body).into_iter().all(|block| {
        is_passed[block] = true;
        !f.successors(block).any(|next| is_passed[next])
            && !f.insts(block).any(|inst| f.module.effects(f.body, inst).may_not_return())
    })
}

fn may_call_back(f: FunctionView, inst: Inst) -> bool {
    let is_leaf = |id| {
        f.module.function_has(id, AttrKind::NoRecurse)
            || f.module.body(id).is_none() && f.module.call_has(f.body, inst, AttrKind::NoCallback)
    };
    f.op(inst).call_site().is_some()
        && !f.module.direct_callee(f.body, inst).is_some_and(|id| id != f.function() && is_leaf(id))
}

fn may_free(f: FunctionView, inst: Inst) -> bool {
    f.op(inst).call_site().is_some()
        && !f.module.call_has(f.body, inst, AttrKind::NoFree)
        && f.module.effects(f.body, inst).writes()
}

fn may_synchronise(f: FunctionView, inst: Inst) -> bool {
    let has = |kind| f.module.call_has(f.body, inst, kind);
    match (f.op(inst), f.module.memory_intrinsic(f.body, inst)) {
        (_, Some(transfer)) => transfer.volatile,
        (Op::Fence { .. }, _) => true,
        (op, _) if op.call_site().is_some() => {
            let touches_memory = !f.module.effects(f.body, inst).memory().is_empty();
            !has(AttrKind::NoSync) && (touches_memory || has(AttrKind::Convergent))
        }
        (op, _) => op.access().is_some_and(|access| {
            access.volatile || access.ordering.is_some_and(|it| it != Ordering::Unordered)
        }),
    }
}
