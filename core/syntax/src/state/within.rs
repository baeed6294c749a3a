//! Reading on in a module that is complete.

use irpad_ir::{Diagnostic, Label, Module, Span};

use super::{Evidence, State};
use crate::Options;

impl State {
    /// Knows the module's named globals and its structs.
    pub fn within(module: Module) -> Self {
        let mut state = Self { module, ..Self::new(Options::default(), Evidence::default()) };
        for id in state.module.globals().collect::<Vec<_>>() {
            let global = state.module.global(id);
            if let Some(name) = global.name() {
                let ty = state.module.pointer_to(global.value_type, global.address_space);
                state.globals.define(Label::Name(name), (id, ty), Span::default());
            }
        }
        for (ty, id) in state.module.types.named_structs() {
            state.types.define(state.module.types.struct_label(id), ty, Span::default());
        }
        state
    }

    /// The module, or the first error in what was added to it.
    pub fn leave(self) -> Result<Module, Box<Diagnostic>> {
        let globals = self.globals.undefined().into_iter().map(|(label, it)| ('@', label, it.span));
        let types = self.types.undefined().into_iter().map(|(label, it)| ('%', label, it.span));
        let unknown = globals.chain(types).map(|(sigil, label, span)| {
            Diagnostic::error(span, format!("the module has no '{}'", self.spell(sigil, label)))
        });
        let addresses = (!self.addressed.is_empty()).then(|| {
            Diagnostic::error(Span::default(), "the address of a block cannot stand here")
        });
        let errors = self.diagnostics.iter().filter(|it| it.is_error()).cloned();
        errors.chain(unknown).chain(addresses).next().map(Box::new).map_or(Ok(self.module), Err)
    }
}
