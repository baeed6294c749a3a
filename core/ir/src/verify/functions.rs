//! The header of a function: its signature, its attributes and its calling convention.

use super::checker::{Callee, Checker, Verdict};
use crate::attributes::AttrKind;
use crate::{Body, Function, Global, GlobalId, Signature, Type, TypeKind, UnnamedAddr};

impl Checker<'_> {
    pub fn function(&self, id: GlobalId, global: &Global, function: &Function) -> Verdict {
        let name = || self.global_text(id);
        let Some(signature) = self.types.signature(global.value_type) else {
            refuse!("the function {} has the type {}", name(), self.type_text(global.value_type));
        };
        require!(
            function.personality.is_none() || self.is_defined(id),
            "{} is only declared, so it cannot have a personality",
            name()
        );
        let list = &self.module.attributes[function.attributes];
        if self.callees[id] != Callee::Ordinary {
            require!(!self.is_defined(id), "{} is an intrinsic, so it cannot have a body", name());
            // LLVM replaces the attributes of an intrinsic with its own as soon as it has read them.
            return self.attribute_places(list);
        }
        self.ordinary_signature(signature)?;
        self.attribute_list(function.attributes, global.value_type)?;
        self.no_intrinsic_attributes(list, true)?;
        let has = |kind| self.module.attributes.has(list.function, kind);
        // IGC marks the functions of its library so.
        require!(
            !has(AttrKind::Builtin) || self.module.is_from_igc(),
            "'builtin' belongs on a call, not on {}",
            name()
        );
        require!(
            !has(AttrKind::JumpTable) || global.unnamed_addr == Some(UnnamedAddr::Global),
            "{} is 'jumptable', so it must be 'unnamed_addr'",
            name()
        );
        require!(
            signature.result == Type::VOID || !self.has_param_with(function, AttrKind::StructRet),
            "{} has an 'sret' parameter, so it must return void",
            name()
        );
        let uses_params = |body: &Body| body.params().any(|param| body.is_used(param));
        require!(
            !has(AttrKind::Naked)
                || !self.is_at_least(22)
                || !self.module.body(id).is_some_and(uses_params),
            "{} is 'naked', so it cannot use its parameters",
            name()
        );
        self.convention(function, signature)
    }

    /// Some types cannot cross a real call.
    fn ordinary_signature(&self, signature: &Signature) -> Verdict {
        for &ty in signature.params.iter().chain([&signature.result]) {
            require!(
                !matches!(self.types[ty], TypeKind::Metadata | TypeKind::Token | TypeKind::X86Amx),
                "only an intrinsic can take or return {}",
                self.type_text(ty)
            );
        }
        require!(signature.result != Type::LABEL, "a function cannot return a label");
        require!(
            !self.is_at_least(22) || !signature.params.contains(&Type::LABEL),
            "a function cannot take a label"
        );
        Ok(())
    }

    fn convention(&self, function: &Function, signature: &Signature) -> Verdict {
        let Some(convention) = function.convention else { return Ok(()) };
        let convention = &*self.module.names.lossy(convention);
        let is_kernel = matches!(convention, "spir_kernel" | "amdgpu_kernel");
        let is_amdgpu_entry = matches!(
            convention.strip_prefix("amdgpu_"),
            Some("kernel" | "vs" | "hs" | "gs" | "ps" | "cs")
        );
        let is_chain = convention.starts_with("amdgpu_cs_chain");
        let has_fixed_arguments = is_kernel
            || is_chain
            || is_amdgpu_entry
            || ["fastcc", "coldcc", "intel_ocl_bicc", "ptx_kernel", "ptx_device"]
                .contains(&convention);
        require!(
            !(is_kernel || is_chain) || signature.result == Type::VOID,
            "a function that is '{convention}' must return void, not {}",
            self.type_text(signature.result)
        );
        require!(
            !has_fixed_arguments || !signature.varargs,
            "a function that is '{convention}' cannot take variable arguments"
        );
        let forbidden: &[AttrKind] = match (is_amdgpu_entry, is_kernel) {
            (true, _) => {
                &[AttrKind::StructRet, AttrKind::ByVal, AttrKind::InAlloca, AttrKind::Preallocated]
            }
            (false, true) => &[AttrKind::StructRet],
            (false, false) => &[],
        };
        if let Some(kind) = forbidden.iter().find(|&&kind| self.has_param_with(function, kind)) {
            refuse!(
                "a parameter of a function that is '{convention}' cannot be '{}'",
                kind.keyword()
            );
        }
        let first = self.module.attributes[function.attributes].param(0);
        require!(
            convention != "x86_intrcc"
                || signature.params.is_empty()
                || self.module.attributes.has(first, AttrKind::ByVal),
            "the first parameter of a function that is 'x86_intrcc' must be 'byval'"
        );
        Ok(())
    }

    fn has_param_with(&self, function: &Function, kind: AttrKind) -> bool {
        let attributes = &self.module.attributes;
        attributes[function.attributes].params.iter().any(|&set| attributes.has(set, kind))
    }
}
