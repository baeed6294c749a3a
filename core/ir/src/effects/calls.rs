//! The effects of a call: what both its own attributes and its callee's allow. A known intrinsic
//! has the attributes of its row in the table, whatever its declaration says.

use super::{Effects, ModRef};
use crate::attributes::{AttrKind, AttrSet, AttrSets, MemoryEffects, Payload};
use crate::{Body, CallOperands, ConstKind, GlobalId, Inst, Intrinsic, Module};

impl Effects {
    fn unknown() -> Self {
        Self { unwinds: true, diverges: true, ..Self::on_all_memory(ModRef::all()) }
    }

    /// By a function attribute that has no payload.
    fn limit(&mut self, kind: AttrKind) {
        self.unwinds &= kind != AttrKind::NoUnwind;
        self.diverges &= kind != AttrKind::WillReturn;
        self.limit_memory(MemoryEffects::allowed_by(kind));
    }

    fn limit_memory(&mut self, most: MemoryEffects) {
        self.arguments &= most.argument();
        self.inaccessible &= most.inaccessible();
        self.other &= most.other();
    }
}

impl Module {
    /// Whether a call or its callee has a function attribute.
    pub fn call_has(&self, body: &Body, inst: Inst, kind: AttrKind) -> bool {
        self.call(body, inst).is_some_and(|call| {
            self.attributes.has(self.attributes[call.site.attributes].function, kind)
                || self.direct_callee(body, inst).is_some_and(|id| self.callee_has(id, kind))
        })
    }

    /// An attribute of a call's result, or of its callee's.
    pub fn result_attribute(&self, body: &Body, inst: Inst, kind: AttrKind) -> Option<Payload> {
        let own = self.attributes[self.call(body, inst)?.site.attributes].result;
        self.attributes.get(own, kind).or_else(|| {
            self.attributes.get(self.declared(self.direct_callee(body, inst)?)?.result, kind)
        })
    }

    /// An attribute of a call's argument, or of its callee's parameter.
    pub fn argument_attribute(
        &self,
        body: &Body,
        inst: Inst,
        index: usize,
        kind: AttrKind,
    ) -> Option<Payload> {
        let call = self.call(body, inst)?;
        let own = self.attributes[call.site.attributes].param(index);
        self.attributes.get(own, kind).or_else(|| {
            let callee = self.direct_callee(body, inst)?;
            match self.intrinsic(callee) {
                Some(intrinsic) => {
                    let kinds = intrinsic.param_attributes(call.arguments.len(), index);
                    kinds.contains(&kind).then_some(Payload::None)
                }
                None => self.attributes.get(self.declared(callee)?.param(index), kind),
            }
        })
    }

    /// The most that a call does through one argument, apart from [`Effects::arguments`].
    pub fn argument_access(&self, body: &Body, inst: Inst, index: usize) -> ModRef {
        let has = |kind| self.argument_attribute(body, inst, index, kind).is_some();
        if has(AttrKind::ByVal) {
            return ModRef::READ;
        }
        let limits = [AttrKind::ReadNone, AttrKind::ReadOnly, AttrKind::WriteOnly];
        let limits = limits.into_iter().filter(|&kind| has(kind));
        limits.fold(ModRef::all(), |most, kind| most & ModRef::allowed_by(kind))
    }

    /// Whether memory may be accessed, once a call is over, through a copy that it made of one
    /// argument. Its result is such a copy too.
    pub fn captures_argument(&self, body: &Body, inst: Inst, index: usize) -> bool {
        let attribute = |kind| self.argument_attribute(body, inst, index, kind);
        let keeps_no_provenance = matches!(
            attribute(AttrKind::Captures),
            Some(Payload::Captures(info)) if !info.anywhere().has_provenance()
        );
        let is_released = keeps_no_provenance
            || attribute(AttrKind::NoCapture).is_some()
            || attribute(AttrKind::ByVal).is_some();
        !is_released || attribute(AttrKind::Returned).is_some()
    }

    pub(super) fn call_effects(&self, body: &Body, inst: Inst) -> Effects {
        let mut effects = Effects::unknown();
        let Some(call) = self.call(body, inst) else { return effects };
        let own = &self.attributes[call.site.attributes];
        self.limit_by(own.function, &mut effects);
        let callee = self.named_callee(call.site, call.callee);
        let intrinsic = callee.and_then(|id| self.intrinsic(id));
        if let Some(intrinsic) = intrinsic {
            intrinsic.attributes().iter().for_each(|&kind| effects.limit(kind));
            effects.dispensable = intrinsic.is_dispensable();
            if self.is_volatile_call(intrinsic, call.arguments) {
                effects.inaccessible = ModRef::all();
                effects.diverges = true;
            }
        } else if let Some(declared) = callee.and_then(|id| self.declared(id)) {
            self.limit_by(declared.function, &mut effects);
            self.allow_copies(declared, &mut effects);
        } else if let Some(callee) = call.callee.as_const()
            && matches!(&self.constants[callee].kind, ConstKind::InlineAsm(asm) if asm.side_effect)
        {
            effects.inaccessible = ModRef::all();
        }
        self.allow_copies(own, &mut effects);
        if intrinsic != Some(Intrinsic::Assume) {
            let access = self.bundle_access(call);
            effects.arguments |= access;
            effects.inaccessible |= access;
            effects.other |= access;
        }
        effects
    }

    pub(super) fn callee_has(&self, callee: GlobalId, kind: AttrKind) -> bool {
        match self.intrinsic(callee) {
            Some(intrinsic) => intrinsic.attributes().contains(&kind),
            None => self.declared(callee).is_some_and(|it| self.attributes.has(it.function, kind)),
        }
    }

    fn declared(&self, callee: GlobalId) -> Option<&AttrSets> {
        Some(&self.attributes[self.global(callee).as_function()?.attributes])
    }

    fn limit_by(&self, set: AttrSet, effects: &mut Effects) {
        effects.unwinds &= !self.attributes.has(set, AttrKind::NoUnwind);
        effects.diverges &= !self.attributes.has(set, AttrKind::WillReturn);
        effects.limit_memory(self.attributes.memory(set));
    }

    /// Passing memory by value touches it, whatever the callee does.
    fn allow_copies(&self, sets: &AttrSets, effects: &mut Effects) {
        if effects.arguments.is_all() {
            return;
        }
        for &set in &sets.params {
            let has = |kind| self.attributes.has(set, kind);
            if has(AttrKind::InAlloca) || has(AttrKind::Preallocated) {
                effects.arguments = ModRef::all();
            } else if has(AttrKind::ByVal) {
                effects.arguments |= ModRef::READ;
            }
        }
    }

    fn bundle_access(&self, call: CallOperands) -> ModRef {
        let each = call.site.bundles.iter().map(|bundle| match &self.names[bundle.tag] {
            b"ptrauth" | b"kcfi" | b"convergencectrl" => ModRef::empty(),
            b"deopt" | b"funclet" => ModRef::READ,
            _ => ModRef::all(),
        });
        each.collect()
    }
}
