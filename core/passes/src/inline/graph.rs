//! Which functions inlining leaves without a use.

use irpad_ir::{Const, GlobalId, IdMap, Inst, Linkage, Module, Name};
use rustc_hash::FxHashMap;

use crate::transform::call_graph::calls;
use crate::transform::uses::{metadata_constants, visit_globals};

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
        held.extend(metadata_constants(module));
        visit_globals(module, held, &mut IdMap::default(), &mut |id| graph.is_pinned[id] = true);
        graph
    }

    pub fn is_last_use(&self, function: GlobalId) -> bool {
        self.call_count[function] == 1 && !self.is_pinned[function]
    }

    pub fn is_called(&self, function: GlobalId) -> bool {
        self.call_count[function] > 0
    }

    /// Adds the calls that `function` makes, or takes them away.
    pub fn count_calls(&mut self, module: &Module, function: GlobalId, sign: isize) {
        for (_, id) in calls(module, module.view(function).body) {
            self.call_count[id] = self.call_count[id].saturating_add_signed(sign);
        }
    }

    /// Counts one call of `callee` as replaced by its body. If that was the last use of a function
    /// that no other module needs, removes it and says so.
    pub fn note_inlined(&mut self, module: &mut Module, callee: GlobalId) -> bool {
        if self.is_last_use(callee) && is_discardable(module.global(callee).linkage) {
            module.remove_global(callee);
            return true;
        }
        self.count_calls(module, callee, 1);
        // A call through a parameter may have become direct, uncounted. Its callee is pinned.
        self.call_count[callee] = self.call_count[callee].saturating_sub(1);
        false
    }
}

fn is_discardable(linkage: Linkage) -> bool {
    linkage.is_local() || matches!(linkage, Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}
