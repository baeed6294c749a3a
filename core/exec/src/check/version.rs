//! One of the two modules, and which of its globals are which in the other.

use std::sync::OnceLock;

use irpad_ir::{GlobalId, IdMap, Module, Printer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hidden::hidden_variables;

pub struct Version<'m> {
    pub module: &'m Module,
    names: IdMap<GlobalId, String>,
    partners: IdMap<GlobalId, Option<GlobalId>>,
    hidden: OnceLock<FxHashSet<GlobalId>>,
}

impl<'m> Version<'m> {
    /// Globals correspond by name. A pass may renumber the unnamed ones, but it keeps their ids.
    pub fn both(before: &'m Module, after: &'m Module, share_ids: bool) -> [Self; 2] {
        let [mut source, mut target] = [before, after].map(Self::new);
        let by_name: FxHashMap<_, _> =
            after.globals().map(|id| (target.names[id].clone(), id)).collect();
        for id in before.globals() {
            let partner = if share_ids && before.global(id).name().is_none() {
                Some(id).filter(|&id| after.has_global(id) && after.global(id).name().is_none())
            } else {
                by_name.get(source.name(id)).copied()
            };
            if let Some(partner) = partner {
                (source.partners[id], target.partners[partner]) = (Some(partner), Some(id));
            }
        }
        [source, target]
    }

    fn new(module: &'m Module) -> Self {
        let (mut printer, mut names) = (Printer::new(module), IdMap::<_, String>::default());
        module.globals().for_each(|id| names[id] = printer.global_text(id));
        Self { module, names, partners: IdMap::default(), hidden: OnceLock::new() }
    }

    /// With its `@`.
    pub fn name(&self, id: GlobalId) -> &str {
        &self.names[id]
    }

    pub fn is_hidden(&self, id: GlobalId) -> bool {
        self.hidden.get_or_init(|| hidden_variables(self.module)).contains(&id)
    }

    pub fn partner(&self, id: GlobalId) -> Option<GlobalId> {
        self.partners[id]
    }
}
