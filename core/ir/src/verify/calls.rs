//! `call`, `invoke` and `callbr`.

use super::checker::{BodyChecker, Callee, Verdict, WithNote, counted};
use crate::attributes::{AttrKind, AttrSet};
use crate::{
    CallOperands, CallSite, CastOp, ConstKind, GlobalId, Inst, Op, Signature, TailKind, Type,
    TypeKind, Value,
};

/// The attributes that change how an argument is passed.
const ABI_ATTRIBUTES: [AttrKind; 10] = [
    AttrKind::AlignStack,
    AttrKind::ByRef,
    AttrKind::ByVal,
    AttrKind::InAlloca,
    AttrKind::InReg,
    AttrKind::Preallocated,
    AttrKind::StructRet,
    AttrKind::SwiftAsync,
    AttrKind::SwiftError,
    AttrKind::SwiftSelf,
];

impl BodyChecker<'_, '_> {
    pub fn call(&self, inst: Inst) -> Verdict {
        let op = self.body.op(inst);
        let (Some(call), Some(site)) = (self.module.call(self.body, inst), op.call_site()) else {
            return Ok(());
        };
        let Some(signature) = self.types.signature(call.site.signature) else {
            refuse!("a call needs a function type, not {}", self.type_text(call.site.signature));
        };
        let target = call.callee.as_const().map(|callee| &self.module.constants[callee].kind);
        let global = call.callee.as_const().and_then(|callee| self.module.as_global(callee));
        let typed = self.call_types(inst, call, signature);
        match global {
            Some(id) => typed.with_note(self.module.global(id).span, "the callee is declared here"),
            None => typed,
        }?;
        let intrinsic = global.filter(|&id| self.callees[id] != Callee::Ordinary);
        let is_asm = matches!(target, Some(ConstKind::InlineAsm(_)));
        self.argument_attributes(call, signature)?;
        if let Some(ConstKind::InlineAsm(asm)) = target {
            self.inline_asm(op, call, asm, signature)?;
        }
        match intrinsic {
            Some(id) => self.intrinsic_call(inst, call, id)?,
            None => self.passed.call_sites.once((site, is_asm), || {
                let list = &self.module.attributes[call.site.attributes];
                self.no_intrinsic_attributes(list, !is_asm)?;
                self.ordinary_call_signature(signature)
            })?,
        }
        require!(
            is_asm
                || intrinsic.is_some_and(|id| self.callees[id] == Callee::Reserved)
                || !matches!(op, Op::CallBr(_)),
            "'callbr' can only call inline assembly"
        );
        self.call_attributes(call)?;
        if !call.site.bundles.is_empty() {
            self.bundles(call, signature)?;
        }
        self.preallocation(call)?;
        if let Some(convention) = call.site.convention {
            self.callable(&self.module.names.lossy(convention))?;
        }
        if call.site.tail == Some(TailKind::MustTail) {
            require!(!is_asm, "inline assembly cannot be a 'musttail' call");
            self.tail_position(inst)?;
            self.tail_signature(call.site, signature, intrinsic)?;
        }
        Ok(())
    }

    fn call_types(&self, inst: Inst, call: CallOperands, signature: &Signature) -> Verdict {
        let (operation, pointer) = (self.operation(inst), self.type_of(call.callee));
        self.takes(&operation, pointer, "a pointer to call", self.is_pointer(pointer))?;
        self.points_to(&operation, pointer, call.site.signature)?;
        let (given, wanted) = (call.arguments.len(), signature.params.len());
        require!(
            given == wanted || signature.varargs && given > wanted,
            "this call passes {}, but its type {} takes {wanted}",
            counted(given, "argument"),
            self.type_text(call.site.signature)
        );
        for (number, (&argument, &ty)) in (1..).zip(call.arguments.iter().zip(&signature.params)) {
            require!(
                self.type_of(argument) == ty,
                "argument {number} must be {}, not {}",
                self.type_text(ty),
                self.type_text(self.type_of(argument))
            );
        }
        self.gives(&operation, operation.ty == signature.result)
    }

    fn callable(&self, convention: &str) -> Verdict {
        let is_entry = matches!(
            convention.strip_prefix("amdgpu_"),
            Some("kernel" | "vs" | "hs" | "gs" | "ps" | "cs" | "es" | "ls")
        ) || convention == "spir_kernel";
        require!(
            !(convention.starts_with("amdgpu_cs_chain") || is_entry && self.is_at_least(22)),
            "a function that is '{convention}' cannot be called"
        );
        Ok(())
    }

    fn ordinary_call_signature(&self, signature: &Signature) -> Verdict {
        let is_special = |&ty: &Type| {
            matches!(ty, Type::METADATA | Type::TOKEN) || ty == Type::LABEL && self.is_at_least(22)
        };
        if let Some(ty) = signature.params.iter().copied().find(is_special) {
            refuse!("only an intrinsic can take {}", self.type_text(ty));
        }
        require!(
            !matches!(self.types[signature.result], TypeKind::Token | TypeKind::X86Amx),
            "only an intrinsic can return {}",
            self.type_text(signature.result)
        );
        Ok(())
    }

    fn argument_attributes(&self, call: CallOperands, signature: &Signature) -> Verdict {
        let list = &self.module.attributes[call.site.attributes];
        if list.params.len() <= signature.params.len() {
            return self.attribute_list(call.site.attributes, call.site.signature);
        }
        let mut extra = list.params[signature.params.len()..].iter();
        require!(
            !extra.any(|&set| self.module.attributes.has(set, AttrKind::StructRet))
                || self.is_statepoint(call),
            "a variable argument cannot be 'sret'"
        );
        if self.is_statepoint(call) {
            // Its arguments are those of the call that it wraps, at other positions.
            return self.attribute_places(list);
        }
        let types: Vec<Type> = call.arguments.iter().map(|&value| self.type_of(value)).collect();
        self.attributes_for(list, signature.result, &types)
    }

    fn call_attributes(&self, call: CallOperands) -> Verdict {
        let attributes = &self.module.attributes;
        let list = &attributes[call.site.attributes];
        require!(!attributes.has(list.function, AttrKind::Align), "a call has no alignment");
        if attributes.has(list.function, AttrKind::Speculatable) {
            let callee = call.callee.as_const().and_then(|callee| self.global_behind(callee));
            let is_speculatable = |id| {
                self.callees[id] != Callee::Ordinary
                    || attributes.has(self.attributes_of(id, None), AttrKind::Speculatable)
            };
            require!(
                callee.is_some_and(is_speculatable),
                "a call can be 'speculatable' only if its callee is"
            );
        }
        for (&set, &argument) in list.params.iter().zip(call.arguments) {
            require!(
                !attributes.has(set, AttrKind::SwiftError) || self.is_swifterror(argument),
                "{} is passed as 'swifterror', but is no 'swifterror' alloca or parameter",
                self.text(argument)
            );
            let alloca = || self.alloca_behind(argument).map(|alloca| self.body.op(alloca));
            require!(
                !attributes.has(set, AttrKind::InAlloca)
                    || !matches!(alloca(), Some(Op::Alloca { inalloca: false, .. })),
                "{} is passed as 'inalloca', but its alloca is not 'inalloca'",
                self.text(argument)
            );
        }
        Ok(())
    }

    pub fn is_swifterror(&self, value: Value) -> bool {
        match value {
            Value::Param(index) => {
                let set = self.attributes_of(self.function, Some(index as usize));
                self.module.attributes.has(set, AttrKind::SwiftError)
            }
            _ => matches!(self.op_of(value), Some(Op::Alloca { swifterror: true, .. })),
        }
    }

    /// The attributes of a function's parameter, or of the function itself.
    pub fn attributes_of(&self, id: GlobalId, param: Option<usize>) -> AttrSet {
        let list = self.module.global(id).as_function().map(|function| function.attributes);
        let list = &self.module.attributes[list.unwrap_or_default()];
        param.map_or(list.function, |index| list.param(index))
    }

    fn tail_position(&self, call: Inst) -> Verdict {
        let body = self.body;
        let mut result = Value::Inst(call);
        let mut following = body.following(call).peekable();
        let casts_result = |&inst: &Inst| {
            body.op(inst) == Op::Cast(CastOp::Bitcast) && body.operands(inst) == [result]
        };
        if let Some(cast) = following.next_if(casts_result) {
            result = cast.into();
        }
        let Some(ret) = following.next().filter(|&inst| body.op(inst) == Op::Ret) else {
            refuse!("a 'musttail' call must be followed by 'ret', or by a bitcast of it and 'ret'");
        };
        let is_undefined = |value: Value| {
            let kind = value.as_const().map(|constant| &self.module.constants[constant].kind);
            matches!(kind, Some(ConstKind::Undef | ConstKind::Poison))
        };
        require!(
            body.operands(ret).iter().all(|&value| value == result || is_undefined(value)),
            "the result of a 'musttail' call must be what the function returns"
        );
        Ok(())
    }

    fn tail_signature(
        &self,
        site: &CallSite,
        callee: &Signature,
        intrinsic: Option<GlobalId>,
    ) -> Verdict {
        let caller = self.module.signature(self.function);
        let convention = self.module.global(self.function).as_function().and_then(|f| f.convention);
        let are_congruent = |(&a, &b): (&Type, &Type)| {
            a == b
                || self.is_pointer(a) && self.types.address_space(a) == self.types.address_space(b)
        };
        let same = |holds: bool, what: &str| {
            require!(holds, "a 'musttail' call must have the same {what} as the calling function");
            Ok(())
        };
        same(caller.varargs == callee.varargs, "variable arguments")?;
        same(are_congruent((&caller.result, &callee.result)), "result type")?;
        same(convention == site.convention, "calling convention")?;
        let name = convention.map(|convention| &self.module.names[convention]);
        let attributes = &self.module.attributes;
        if matches!(name, Some(b"tailcc" | b"swifttailcc")) {
            use AttrKind::{ByRef, InAlloca, InReg, Preallocated, SwiftError};
            let ours =
                (0..caller.params.len()).map(|it| self.attributes_of(self.function, Some(it)));
            for set in ours.chain(attributes[site.attributes].params.iter().copied()) {
                for kind in [ByRef, InAlloca, InReg, Preallocated, SwiftError] {
                    let word = kind.keyword();
                    require!(!attributes.has(set, kind), "this tail convention forbids '{word}'");
                }
            }
            require!(!caller.varargs, "this tail convention forbids variable arguments");
            return Ok(());
        }
        let same_params = caller.params.len() == callee.params.len()
            && caller.params.iter().zip(&callee.params).all(are_congruent);
        same(same_params || intrinsic.is_some(), "parameter types")?;
        for index in 0..caller.params.len() {
            let ours = self.attributes_of(self.function, Some(index));
            let theirs = attributes[site.attributes].param(index);
            let differs =
                |&kind: &AttrKind| attributes.get(ours, kind) != attributes.get(theirs, kind);
            let is_in_memory =
                attributes.has(ours, AttrKind::ByVal) || attributes.has(ours, AttrKind::ByRef);
            let align = is_in_memory.then_some(AttrKind::Align);
            if let Some(kind) = ABI_ATTRIBUTES.into_iter().chain(align).find(differs) {
                return same(false, &format!("'{}' on parameter {}", kind.keyword(), index + 1));
            }
        }
        Ok(())
    }
}
