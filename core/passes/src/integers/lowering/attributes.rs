//! The attributes of functions and calls whose types change.

use irpad_ir::attributes::{AttrKind, AttrList, AttrSet, Attribute, Key, Payload};
use irpad_ir::{Module, Type};

use super::Lowering;
use crate::integers::target::Goal;

impl Lowering {
    /// The types that `byval`, `sret` and their like name.
    pub fn attribute_types(module: &Module, list: AttrList) -> impl Iterator<Item = Type> {
        let sets = &module.attributes[list];
        let sets = sets.params.iter().chain([&sets.function, &sets.result]);
        sets.flat_map(|&set| &module.attributes[set]).filter_map(|found| match found.payload {
            Payload::Type(ty) => Some(ty),
            _ => None,
        })
    }

    /// `list` for a function or call whose result and arguments had these types.
    pub fn lower_attributes(
        &mut self,
        module: &mut Module,
        list: AttrList,
        result: Type,
        arguments: &[Type],
    ) -> AttrList {
        let mut sets = module.attributes[list].clone();
        for (set, &ty) in sets.params.iter_mut().zip(arguments) {
            *set = self.lower_set(module, *set, ty);
        }
        sets.result = self.lower_set(module, sets.result, result);
        sets.function = self.lower_set(module, sets.function, Type::VOID);
        // It names parameters by number, and they must be integers.
        if self.target.goal == Goal::Expand && arguments.iter().any(|&ty| self.holds_rewritten(ty))
        {
            let mut attributes = module.attributes[sets.function].to_vec();
            attributes.retain(|attribute| attribute.key != Key::Known(AttrKind::AllocSize));
            sets.function = module.attributes.set(&attributes);
        }
        module.attributes.list(sets)
    }

    fn lower_set(&mut self, module: &mut Module, set: AttrSet, ty: Type) -> AttrSet {
        let mut lowered = Vec::new();
        let attributes = module.attributes[set].to_vec();
        for mut attribute in attributes {
            let kind = if let Key::Known(kind) = attribute.key { Some(kind) } else { None };
            if self.holds_rewritten(ty) && kind.is_some_and(|kind| !self.survives(module, kind, ty))
            {
                continue;
            }
            let mut alignment = None;
            if let Payload::Type(pointee) = attribute.payload {
                attribute.payload = Payload::Type(self.lower_type(module, pointee));
                // Without `align`, the type says how the copy is aligned.
                if matches!(kind, Some(AttrKind::ByVal | AttrKind::ByRef))
                    && !module.attributes.has(set, AttrKind::Align)
                    && self.is_realigned(module, pointee)
                {
                    alignment = module.abi_align(pointee).map(|align| Payload::Int(align.bytes()));
                }
            }
            lowered.push(attribute);
            lowered.extend(
                alignment.map(|payload| Attribute { key: Key::Known(AttrKind::Align), payload }),
            );
        }
        module.attributes.set(&lowered)
    }

    /// Whether an attribute still holds of what carries a value of type `ty`.
    fn survives(&self, module: &Module, kind: AttrKind, ty: Type) -> bool {
        use AttrKind::{AllocAlign, NoExt, NoUndef, Range, Returned, SignExt, ZeroExt};
        match kind {
            Range | Returned => false,
            SignExt | ZeroExt | NoExt | AllocAlign => self.target.goal == Goal::Promote,
            // The padding of an aggregate has become part of its value.
            NoUndef => !module.types.is_aggregate(ty),
            _ => true,
        }
    }
}
