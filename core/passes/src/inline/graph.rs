//! Who calls whom, and which functions inlining leaves without a use.

use irpad_ir::metadata::Metadata;
use irpad_ir::{Body, Const, ConstKind, GlobalId, IdMap, Inst, Linkage, Module, Name, Op};
use rustc_hash::FxHashMap;

/// The direct calls and invokes of a body.
pub fn calls<'a>(module: &'a Module, body: &'a Body) -> impl Iterator<Item = (Inst, GlobalId)> {
    let calls = body.all_insts().filter(|&it| matches!(body.op(it), Op::Call(_) | Op::Invoke(_)));
    calls.filter_map(|call| Some((call, module.direct_callee(body, call)?)))
}

/// Every definition, after those that it calls except where calls go round in a circle.
pub fn callees_first(module: &Module) -> Vec<GlobalId> {
    let (mut order, mut is_seen) = (Vec::new(), IdMap::<GlobalId, bool>::default());
    let mut stack: Vec<_> = module.definitions().into_iter().rev().map(|id| (id, false)).collect();
    while let Some((function, is_done)) = stack.pop() {
        if is_done {
            order.push(function);
        } else if let Some(body) = module.body(function)
            && !std::mem::replace(&mut is_seen[function], true)
        {
            stack.push((function, true));
            stack.extend(calls(module, body).map(|(_, callee)| (callee, false)));
        }
    }
    order
}

#[derive(Default)]
pub struct CallGraph {
    /// Never too low. It is too high where a call was folded away.
    call_count: IdMap<GlobalId, usize>,
    /// Something other than a direct call refers to it, or it shares a comdat.
    is_pinned: IdMap<GlobalId, bool>,
}

impl CallGraph {
    pub fn of(module: &Module) -> Self {
        let mut graph = Self::default();
        let mut held: Vec<Const> = Vec::new();
        let mut comdats = FxHashMap::<Name, GlobalId>::default();
        for id in module.globals() {
            held.extend(module.global(id).constants());
            if let Some(other) = module.global(id).comdat.and_then(|it| comdats.insert(it, id)) {
                (graph.is_pinned[id], graph.is_pinned[other]) = (true, true);
            }
        }
        for (_, body) in module.bodies() {
            let mut is_direct = IdMap::<Inst, bool>::default();
            for (call, callee) in calls(module, body) {
                graph.call_count[callee] += 1;
                is_direct[call] = true;
            }
            for inst in body.inst_ids() {
                let operands = &body.operands(inst)[usize::from(is_direct[inst])..];
                held.extend(operands.iter().filter_map(|operand| operand.as_const()));
            }
        }
        let values = module.metadata.nodes().flat_map(|node| module.metadata[node].values());
        held.extend(values.filter_map(constant_in));
        graph.pin_all_within(module, held);
        graph
    }

    fn pin_all_within(&mut self, module: &Module, mut held: Vec<Const>) {
        let mut is_seen = IdMap::<Const, bool>::default();
        while let Some(constant) = held.pop() {
            match &module.constants[constant].kind {
                _ if std::mem::replace(&mut is_seen[constant], true) => {}
                ConstKind::Global(id) | ConstKind::BlockAddress { function: id, .. } => {
                    self.is_pinned[*id] = true;
                }
                ConstKind::Metadata(value) => held.extend(constant_in(*value)),
                kind => held.extend(kind.operands()),
            }
        }
    }

    pub fn is_last_use(&self, function: GlobalId) -> bool {
        self.call_count[function] == 1 && !self.is_pinned[function]
    }

    /// Counts one call of `callee` as replaced by its body. If that was the last use of a function
    /// that no other module needs, removes it and says so.
    pub fn note_inlined(&mut self, module: &mut Module, callee: GlobalId) -> bool {
        if self.is_last_use(callee) && is_discardable(module.global(callee).linkage) {
            module.remove_global(callee);
            return true;
        }
        let copied = module.body(callee).into_iter().flat_map(|body| calls(module, body));
        copied.for_each(|(_, id)| self.call_count[id] += 1);
        // A call through a parameter may have become direct, uncounted. Its callee is pinned.
        self.call_count[callee] = self.call_count[callee].saturating_sub(1);
        false
    }
}

fn is_discardable(linkage: Linkage) -> bool {
    linkage.is_local() || matches!(linkage, Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}

fn constant_in(value: Metadata) -> Option<Const> {
    if let Metadata::Const(constant) = value { Some(constant) } else { None }
}
