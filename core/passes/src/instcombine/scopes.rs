//! The alias scopes that a function's accesses name.

use std::cell::OnceCell;

use irpad_ir::FunctionView;
use irpad_ir::metadata::NodeId;
use rustc_hash::FxHashSet;

/// Found at the first question. Rules only ever drop scopes, so the answer stays safe.
#[derive(Default)]
pub struct UsedScopes(OnceCell<[FxHashSet<NodeId>; 2]>);

impl UsedScopes {
    /// Whether one access is in `scope`, and another is declared apart from it.
    pub fn separates(&self, f: FunctionView, scope: NodeId) -> bool {
        let (graph, names) = (&f.module.metadata, &f.module.names);
        let named_by = |kind| {
            let lists =
                f.all_insts().filter_map(|it| graph.attached(names, f.attachments(it), kind));
            let lists: FxHashSet<NodeId> = lists.collect();
            lists
                .into_iter()
                .flat_map(|list| graph[list].values().filter_map(|it| it.as_node()))
                .collect()
        };
        let sets = self.0.get_or_init(|| ["alias.scope", "noalias"].map(named_by));
        sets.iter().all(|set| set.contains(&scope))
    }
}
