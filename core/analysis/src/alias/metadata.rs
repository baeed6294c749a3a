//! tbaa and scoped-noalias-aa: what the metadata of two accesses says, wherever they point.

use irpad_ir::metadata::{AliasTags, Attachments};
use irpad_ir::{FunctionView, Inst};

use super::{AliasAnalysis, Iteration};

impl AliasAnalysis {
    /// Also asks `!tbaa`, and `!alias.scope` with `!noalias`, or not.
    pub fn with_metadata(self, asks_types: bool, asks_scopes: bool) -> Self {
        Self { asks_types, asks_scopes, ..self }
    }

    /// The metadata of an access or a call that this analysis goes by.
    pub fn tags(&self, f: FunctionView, inst: Inst) -> AliasTags {
        let list = f.attachments(inst);
        if list == Attachments::NONE {
            return AliasTags::default();
        }
        let all = *self.tags.borrow_mut().entry(list).or_insert_with(|| f.module.alias_tags(list));
        AliasTags {
            tbaa: all.tbaa.filter(|_| self.asks_types),
            scopes: all.scopes.filter(|_| self.asks_scopes),
            noalias: all.noalias.filter(|_| self.asks_scopes),
        }
    }

    /// Whether their metadata says that two instructions access no byte in common. A loop may
    /// open a scope anew, so scopes count only within one iteration.
    pub fn are_tagged_apart(
        &self,
        f: FunctionView,
        a: Inst,
        b: Inst,
        iteration: Iteration,
    ) -> bool {
        let ours = self.tags(f, a);
        if ours == AliasTags::default()
            || orders_other_accesses(f, a)
            || orders_other_accesses(f, b)
        {
            return false;
        }
        let theirs = self.tags(f, b);
        let have_other_types = ours.tbaa.zip(theirs.tbaa).is_some_and(|(a, b)| {
            let ask = || f.module.types_may_alias(a, b) == Some(false);
            a != b && *self.types_apart.borrow_mut().entry((a, b)).or_insert_with(ask)
        });
        have_other_types || iteration == Iteration::Same && !f.module.scopes_may_alias(ours, theirs)
    }
}

fn orders_other_accesses(f: FunctionView, inst: Inst) -> bool {
    f.op(inst).call_site().is_none() && !f.module.effects(f.body, inst).other.is_empty()
}
