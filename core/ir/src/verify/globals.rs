//! What all globals share, and variables.

use super::checker::{Checker, Verdict};
use crate::{
    ConstKind, DllStorage, Global, GlobalId, GlobalKind, Linkage, Type, TypeKind, Variable,
    Visibility,
};

impl Checker<'_> {
    pub fn check_global(&self, id: GlobalId) {
        let global = self.module.global(id);
        let report = |verdict| self.report_at(global.span, verdict);
        report(self.linkage(id, global));
        report(self.visibility(id, global));
        report(self.comdat(id, global));
        report(self.global_attachments(id));
        let constants = global.constants().try_for_each(|constant| self.constant_value(constant));
        report(constants.and_then(|()| match &global.kind {
            GlobalKind::Variable(variable) => self.variable(id, global, variable),
            GlobalKind::Function(function) => self.function(id, global, function),
            GlobalKind::Alias { aliasee } => self.alias(id, global, *aliasee),
            GlobalKind::IFunc { resolver } => self.ifunc(id, global, *resolver),
        }));
    }

    fn linkage(&self, id: GlobalId, global: &Global) -> Verdict {
        let (name, linkage) = (|| self.global_text(id), global.linkage);
        let (allowed, what) = match (&global.kind, linkage) {
            (_, Linkage::External) => return Ok(()),
            _ if !self.is_defined(id) => (linkage == Linkage::ExternWeak, "only declared"),
            (_, Linkage::ExternWeak) => (false, "defined"),
            (GlobalKind::Variable(_), Linkage::Appending) => {
                (matches!(self.types[global.value_type], TypeKind::Array { .. }), "not an array")
            }
            (GlobalKind::Variable(_), _) => return Ok(()),
            (_, Linkage::Appending | Linkage::Common) => (false, "not a variable"),
            _ => return Ok(()),
        };
        require!(allowed, "{} is {what}, so it cannot be '{}'", name(), linkage.keyword());
        Ok(())
    }

    fn visibility(&self, id: GlobalId, global: &Global) -> Verdict {
        let Global { linkage, visibility, dll_storage, .. } = *global;
        let conflict = |first: &str, second: &str| {
            refuse!("{} cannot be both '{first}' and '{second}'", self.global_text(id))
        };
        let is_restricted = visibility != Visibility::Default;
        if linkage.is_local() && is_restricted {
            return conflict(linkage.keyword(), visibility.keyword());
        }
        let Some(storage) = dll_storage else { return Ok(()) };
        let is_import = storage == DllStorage::Import;
        if linkage.is_local() && (is_import || self.is_at_least(16)) {
            return conflict(linkage.keyword(), storage.keyword());
        }
        if is_import && is_restricted && linkage != Linkage::ExternWeak
            || visibility == Visibility::Hidden && self.is_at_least(16)
        {
            return conflict(visibility.keyword(), storage.keyword());
        }
        if is_import && global.dso_local {
            return conflict("dso_local", storage.keyword());
        }
        require!(
            !is_import || self.is_defined_elsewhere(id),
            "{} is defined here, so it cannot be 'dllimport'",
            self.global_text(id)
        );
        Ok(())
    }

    pub fn is_defined_elsewhere(&self, id: GlobalId) -> bool {
        !self.is_defined(id) || self.module.global(id).linkage == Linkage::AvailableExternally
    }

    fn comdat(&self, id: GlobalId, global: &Global) -> Verdict {
        let name = || self.global_text(id);
        let Some(comdat) = global.comdat else { return Ok(()) };
        require!(
            !self.is_defined_elsewhere(id),
            "{} is defined in another module, so it cannot be in a comdat",
            name()
        );
        require!(global.linkage != Linkage::Common, "{} is 'common' and in a comdat", name());
        let leader = self.module.find_global(&self.module.names[comdat]);
        if let Some(leader) =
            leader.filter(|&it| self.module.global(it).linkage == Linkage::Private)
        {
            require!(
                !self.is_coff(),
                "{} gives its name to a comdat, so on Windows it cannot be 'private'",
                self.global_text(leader)
            );
        }
        Ok(())
    }

    fn is_coff(&self) -> bool {
        let triple = self.module.header().triple.map(|triple| self.module.names.lossy(triple));
        triple.is_some_and(|triple| {
            ["-windows", "-win32", "-mingw", "-cygwin"].iter().any(|os| triple.contains(os))
                && !triple.ends_with("elf")
                && !triple.ends_with("macho")
        })
    }

    fn variable(&self, id: GlobalId, global: &Global, variable: &Variable) -> Verdict {
        let (name, ty) = (|| self.global_text(id), global.value_type);
        let is_storable = self.sizes.is_sized(ty)
            || self.types.is_aggregate(ty)
            || matches!(self.types[ty], TypeKind::Target { .. });
        require!(
            is_storable && !self.sizes.is_scalable(ty) && self.types[ty] != TypeKind::X86Amx,
            "{} cannot hold {}, which has no fixed size",
            name(),
            self.type_text(ty)
        );
        let Some(initializer) = variable.initializer else { return Ok(()) };
        require!(
            self.module.constants[initializer].ty == ty,
            "{} holds {}, but its initialiser is {}",
            name(),
            self.type_text(ty),
            self.type_text(self.module.constants[initializer].ty)
        );
        require!(
            self.sizes.is_sized(ty) || !self.is_at_least(22),
            "{} is defined, but its type {} has no size",
            name(),
            self.type_text(ty)
        );
        if global.linkage == Linkage::Common {
            require!(!variable.constant, "{} cannot be both 'common' and 'constant'", name());
            let is_zero = self.module.is_zero(initializer);
            require!(is_zero, "{} is 'common', so it must start as zero", name());
        }
        let is_used_list = match self.module.global_name(id) {
            b"llvm.global_ctors" | b"llvm.global_dtors" => false,
            b"llvm.used" | b"llvm.compiler.used" => true,
            _ => return Ok(()),
        };
        require!(global.linkage == Linkage::Appending, "{} must be 'appending'", name());
        let TypeKind::Array { element, .. } = self.types[ty] else { return Ok(()) };
        if is_used_list {
            self.used_list(id, element, &self.module.constants[initializer].kind)
        } else {
            self.constructor_list(id, element)
        }
    }

    fn used_list(&self, id: GlobalId, element: Type, list: &ConstKind) -> Verdict {
        let is_named_global = |&member| {
            self.global_behind(member).is_some_and(|id| self.module.global(id).name().is_some())
        };
        require!(
            self.is_pointer(element)
                && matches!(list, ConstKind::Aggregate(all) if all.iter().all(is_named_global)),
            "{} must list pointers to globals that have names",
            self.global_text(id)
        );
        Ok(())
    }

    fn constructor_list(&self, id: GlobalId, element: Type) -> Verdict {
        let points_to_procedure = |ty| {
            let is_procedure = |pointee| {
                let signature = self.types.signature(pointee);
                signature.is_some_and(|it| it.result == Type::VOID && it.params.is_empty())
            };
            self.is_pointer(ty) && self.types.pointee(ty).is_none_or(is_procedure)
        };
        let fits = match self.types.fields(element) {
            Some(&[Type::I32, code, data]) => points_to_procedure(code) && self.is_pointer(data),
            // The third field was optional up to LLVM 8.
            Some(&[Type::I32, code]) => points_to_procedure(code) && !self.is_at_least(15),
            _ => false,
        };
        require!(
            fits,
            "an entry of {} must hold an i32 priority, a function and a data pointer, not {}",
            self.global_text(id),
            self.type_text(element)
        );
        Ok(())
    }
}
