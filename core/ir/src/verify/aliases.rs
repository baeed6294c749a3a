//! Aliases and ifuncs, which must lead to definitions.

use rustc_hash::FxHashSet;

use super::checker::{Checker, Verdict, WithNote};
use crate::{Const, ConstKind, Global, GlobalId, GlobalKind, IdMap, Linkage, MAX_NESTING};

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    Never,
    Open,
    Closed,
}

impl Checker<'_> {
    pub fn alias(&self, id: GlobalId, global: &Global, aliasee: Const) -> Verdict {
        let name = || self.global_text(id);
        let target = &self.module.constants[aliasee];
        require!(
            self.types.address_space(target.ty) == Some(global.address_space)
                && self.types.pointee(target.ty).is_none_or(|ty| ty == global.value_type),
            "the alias {} needs a pointer to {}, not {}",
            name(),
            self.type_text(global.value_type),
            self.type_text(target.ty)
        );
        require!(
            matches!(target.kind, ConstKind::Global(_) | ConstKind::Expr(_)),
            "the alias {} must stand for a global or a constant expression",
            name()
        );
        self.globals_in(aliasee).into_iter().try_for_each(|target| {
            let span = self.module.global(target).span;
            self.alias_target(id, target).with_note(span, "its target is here")
        })
    }

    fn alias_target(&self, alias: GlobalId, target: GlobalId) -> Verdict {
        let global = self.module.global(target);
        require!(
            !self.is_defined_elsewhere(alias) || global.linkage == Linkage::AvailableExternally,
            "the alias {} is 'available_externally', so its target must be",
            self.global_text(alias)
        );
        let both_elsewhere = self.is_defined(target) && self.is_defined_elsewhere(alias);
        require!(
            both_elsewhere || !self.is_defined_elsewhere(target),
            "the alias {} stands for {}, which this module does not define",
            self.global_text(alias),
            self.global_text(target)
        );
        require!(
            self.aliasee(target).is_none()
                || !matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce),
            "the alias {} stands for {}, an alias that the linker may replace",
            self.global_text(alias),
            self.global_text(target)
        );
        Ok(())
    }

    pub fn ifunc(&self, id: GlobalId, global: &Global, resolver: Const) -> Verdict {
        require!(
            global.linkage != Linkage::AvailableExternally || !self.is_at_least(15),
            "an ifunc cannot be 'available_externally'"
        );
        for attachment in &self.module.metadata[global.attachments] {
            let kind = self.module.names.lossy(attachment.kind);
            require!(kind != "dbg" && kind != "prof", "an ifunc cannot have !{kind}");
        }
        let through_alias = |&id: &GlobalId| self.global_behind(self.aliasee(id)?);
        let chain = std::iter::successors(self.global_behind(resolver), through_alias);
        let end = chain.take(MAX_NESTING as usize).last();
        if end.is_some_and(|end| self.aliasee(end).is_some()) {
            return Ok(());
        }
        let signature =
            |id| self.module.global(id).as_function().map(|_| self.module.signature(id));
        let Some((function, signature)) = end.and_then(|id| Some((id, signature(id)?))) else {
            refuse!("the resolver of {} must be a function", self.global_text(id));
        };
        require!(
            self.is_pointer(signature.result),
            "the resolver of {} must return a pointer",
            self.global_text(id)
        );
        require!(
            !self.is_defined_elsewhere(function) || !self.is_at_least(15),
            "the resolver of {} must be defined in this module",
            self.global_text(id)
        );
        Ok(())
    }

    pub fn check_alias_cycles(&self) {
        let mut visits = IdMap::<GlobalId, Visit>::default();
        for start in self.module.globals().filter(|&id| self.aliasee(id).is_some()) {
            let mut stack = vec![(start, Visit::Open)];
            while let Some((id, step)) = stack.pop() {
                match (step, visits[id], self.aliasee(id)) {
                    (Visit::Closed, ..) => visits[id] = Visit::Closed,
                    (_, Visit::Open, _) => {
                        self.report_at(self.module.global(id).span, self.alias_cycle(id));
                    }
                    (_, Visit::Never, Some(aliasee)) => {
                        visits[id] = Visit::Open;
                        stack.push((id, Visit::Closed));
                        stack.extend(self.globals_in(aliasee).iter().map(|&id| (id, Visit::Open)));
                    }
                    _ => {}
                }
            }
        }
    }

    fn alias_cycle(&self, id: GlobalId) -> Verdict {
        refuse!("the alias {} leads back to itself", self.global_text(id))
    }

    fn aliasee(&self, id: GlobalId) -> Option<Const> {
        if let GlobalKind::Alias { aliasee } = self.module.global(id).kind {
            Some(aliasee)
        } else {
            None
        }
    }

    fn globals_in(&self, constant: Const) -> Vec<GlobalId> {
        let (mut globals, mut seen, mut stack) = (Vec::new(), FxHashSet::default(), vec![constant]);
        while let Some(constant) = stack.pop() {
            if seen.insert(constant) {
                globals.extend(self.module.as_global(constant));
                stack.extend(self.module.constants[constant].kind.operands());
            }
        }
        globals
    }
}
