//! Where attributes stand, which types they fit, and which exclude each other.

use super::checker::{Checker, Verdict, counted};
use crate::attributes::AttrKind::{self, *};
use crate::attributes::{AttrList, AttrSet, AttrSets, Key, Payload, Places, Shape};
use crate::{Name, Type};

/// At most one of each group may be on a parameter or a result.
const EXCLUSIVE_ON_VALUES: &[&[AttrKind]] = &[
    &[ByVal, ByRef, InAlloca, Preallocated, Nest, StructRet],
    &[ByVal, ByRef, InAlloca, Preallocated, Nest, InReg],
    &[InAlloca, ReadOnly],
    &[StructRet, Returned],
    &[ZeroExt, SignExt, NoExt],
    &[ReadNone, ReadOnly, WriteOnly],
    &[ReadNone, ReadOnly, Writable],
];

const EXCLUSIVE_ON_FUNCTIONS: &[&[AttrKind]] = &[
    &[NoInline, AlwaysInline],
    &[OptNone, OptDebug, OptSize],
    &[OptNone, OptDebug, MinSize],
    &[SanitizeRealtime, SanitizeRealtimeBlocking],
];

/// At most one parameter may have each of these.
const UNIQUE: [AttrKind; 6] = [Nest, Returned, StructRet, SwiftSelf, SwiftAsync, SwiftError];

impl Checker<'_> {
    /// The attributes of a function, or of a call without variable arguments, of type `function`.
    pub fn attribute_list(&self, list: AttrList, function: Type) -> Verdict {
        let Some(signature) = self.types.signature(function) else { return Ok(()) };
        self.passed.signatures.once((list, function), || {
            self.attributes_for(&self.module.attributes[list], signature.result, &signature.params)
        })
    }

    pub fn attributes_for(&self, list: &AttrSets, result: Type, params: &[Type]) -> Verdict {
        self.attribute_places(list)?;
        require!(
            list.params.len() <= params.len(),
            "there are attributes for {}, out of {}",
            counted(list.params.len(), "parameter"),
            params.len()
        );
        self.value_attributes(list.result, result)?;
        for (index, (&set, &ty)) in list.params.iter().zip(params).enumerate() {
            self.value_attributes(set, ty)?;
            let has = |kind| self.module.attributes.has(set, kind);
            require!(
                !has(StructRet) || index < 2,
                "'sret' must be on the first or second parameter"
            );
            require!(
                !has(InAlloca) || index + 1 == params.len(),
                "'inalloca' must be on the last parameter"
            );
            require!(
                !has(Returned) || self.is_interchangeable(ty, result),
                "a parameter of {} cannot be 'returned' as {}",
                self.type_text(ty),
                self.type_text(result)
            );
        }
        for kind in UNIQUE {
            let mut holders =
                list.params.iter().filter(|&&set| self.module.attributes.has(set, kind));
            require!(holders.nth(1).is_none(), "only one parameter can be '{}'", kind.keyword());
        }
        self.function_attributes(list.function, params)
    }

    pub fn attribute_places(&self, list: &AttrSets) -> Verdict {
        let others = [
            (list.function, Places::FUNCTION, "a function"),
            (list.result, Places::RESULT, "a result"),
        ];
        let params = list.params.iter().map(|&set| (set, Places::PARAM, "a parameter"));
        for (set, place, noun) in others.into_iter().chain(params) {
            // IGC puts it on the results of the functions that it imports to emulate division.
            let is_igc_slip = |kind| kind == AttrKind::AlwaysInline && self.module.is_from_igc();
            let is_misplaced =
                |kind: AttrKind| !kind.places().contains(place) && !is_igc_slip(kind);
            if let Some((kind, _)) = self.known(set).find(|(kind, _)| is_misplaced(*kind)) {
                refuse!("'{}' is not an attribute of {noun}", kind.keyword());
            }
        }
        Ok(())
    }

    /// Inline assembly may have `elementtype` too.
    pub fn no_intrinsic_attributes(&self, list: &AttrSets, nor_element_type: bool) -> Verdict {
        for (kind, _) in list.params.iter().flat_map(|&set| self.known(set)) {
            require!(kind != ImmArg, "'immarg' is only for intrinsics");
            require!(
                kind != ElementType || !nor_element_type,
                "'elementtype' is only for calls of intrinsics and inline assembly"
            );
        }
        Ok(())
    }

    fn value_attributes(&self, set: AttrSet, ty: Type) -> Verdict {
        for (kind, payload) in self.known(set) {
            if let Some(wanted) = self.unmet_need_of_attribute(kind, ty) {
                refuse!("'{}' needs {wanted}, not {}", kind.keyword(), self.type_text(ty));
            }
            match payload {
                Payload::Type(held) => self.type_payload(kind, held, ty)?,
                Payload::Range(low, high) => {
                    let bounds = self.module.constants[low].ty;
                    require!(
                        bounds == self.types.scalar(ty),
                        "a 'range' of {} does not fit {}",
                        self.type_text(bounds),
                        self.type_text(ty)
                    );
                    require!(
                        low != high || self.module.is_zero(low),
                        "the bounds of a 'range' may be equal only if they are zero"
                    );
                }
                _ => {}
            }
        }
        self.exclusions(set, EXCLUSIVE_ON_VALUES)
    }

    fn unmet_need_of_attribute(&self, kind: AttrKind, ty: Type) -> Option<&'static str> {
        let (fits, wanted) = match kind {
            SignExt | ZeroExt | AllocAlign => (self.types.int_width(ty).is_some(), "an integer"),
            Range => (self.holds_ints(ty), "an integer"),
            Align => (self.holds_pointers(ty), "a pointer"),
            NoFpClass => (self.is_float_like(ty), "a floating-point value"),
            NoUndef => (ty != Type::VOID, "a value"),
            SwiftError if self.is_pointer(ty) => (
                self.types.pointee(ty).is_none_or(|pointee| self.is_pointer(pointee)),
                "a pointer to a pointer",
            ),
            AllocPtr
            | Captures
            | DeadOnReturn
            | DeadOnUnwind
            | Dereferenceable
            | DereferenceableOrNull
            | Initializes
            | Nest
            | NoAlias
            | NoCapture
            | NonNull
            | ReadNone
            | ReadOnly
            | SwiftError
            | Writable => (self.is_pointer(ty), "a pointer"),
            _ => (kind.shape() != Shape::Type || self.is_pointer(ty), "a pointer"),
        };
        (!fits).then_some(wanted)
    }

    fn type_payload(&self, kind: AttrKind, held: Type, pointer: Type) -> Verdict {
        require!(
            self.types.pointee(pointer).is_none_or(|pointee| pointee == held),
            "'{}({})' does not fit {}",
            kind.keyword(),
            self.type_text(held),
            self.type_text(pointer)
        );
        require!(
            matches!(kind, ElementType | StructRet) || self.sizes.is_sized(held),
            "'{}' needs a type that has a size, not {}",
            kind.keyword(),
            self.type_text(held)
        );
        require!(
            !matches!(kind, ByVal | ByRef)
                || !self.is_at_least(19)
                || self.module.alloc_size(held) < Some(1 << 32),
            "'{}' needs a type of less than 4 GB",
            kind.keyword()
        );
        Ok(())
    }

    fn function_attributes(&self, set: AttrSet, params: &[Type]) -> Verdict {
        let attributes = &self.module.attributes;
        self.exclusions(set, EXCLUSIVE_ON_FUNCTIONS)?;
        require!(
            !attributes.has(set, OptNone) || attributes.has(set, NoInline),
            "'optnone' needs 'noinline' beside it"
        );
        attributes[set].iter().try_for_each(|attribute| match (attribute.key, attribute.payload) {
            (Key::Known(kind), Payload::Pair(first, second)) => {
                let numbers =
                    Vec::from_iter([first].into_iter().chain(second).map(|it| it as usize));
                require!(
                    kind == AllocSize
                        || !self.is_at_least(19)
                        || numbers.iter().all(|it| it.count_ones() <= 1),
                    "the bounds of 'vscale_range' must be powers of two"
                );
                match kind {
                    AllocSize => self.size_parameters(&numbers, params),
                    _ => vscale_range(&numbers),
                }
            }
            (Key::Text(key), Payload::Text(value)) => {
                self.text_attribute(key, &self.module.names.lossy(value))
            }
            (Key::Text(key), _) => self.text_attribute(key, ""),
            _ => Ok(()),
        })
    }

    fn size_parameters(&self, indices: &[usize], params: &[Type]) -> Verdict {
        for &index in indices {
            require!(
                params.get(index).is_some_and(|&ty| self.types.int_width(ty).is_some()),
                "'allocsize' names parameter {index}, counting from 0, which must be an integer"
            );
        }
        require!(!matches!(indices, [a, b] if a == b), "'allocsize' names one parameter twice");
        Ok(())
    }

    fn text_attribute(&self, key: Name, value: &str) -> Verdict {
        let key = self.module.names.lossy(key);
        let (fits, wanted) = match &*key {
            "frame-pointer" => (
                ["all", "non-leaf", "non-leaf-no-reserve", "none", "reserved"].contains(&value),
                "\"all\", \"non-leaf\", \"reserved\" or \"none\"",
            ),
            "sign-return-address" if self.is_at_least(19) => {
                (["none", "all", "non-leaf"].contains(&value), "\"all\", \"non-leaf\" or \"none\"")
            }
            "sign-return-address-key" if self.is_at_least(19) => {
                (["a_key", "b_key"].contains(&value), "\"a_key\" or \"b_key\"")
            }
            "patchable-function-entry" | "patchable-function-prefix" | "warn-stack-size" => {
                (value.parse::<u32>().is_ok(), "a number")
            }
            "less-precise-fpmad"
            | "no-infs-fp-math"
            | "no-inline-line-tables"
            | "no-jump-tables"
            | "no-nans-fp-math"
            | "no-signed-zeros-fp-math"
            | "profile-sample-accurate"
            | "use-sample-profile" => {
                (["", "true", "false"].contains(&value), "\"true\" or \"false\"")
            }
            _ => return Ok(()),
        };
        require!(fits, "\"{key}\" must be {wanted}, not {value:?}");
        Ok(())
    }

    fn exclusions(&self, set: AttrSet, groups: &[&[AttrKind]]) -> Verdict {
        for group in groups {
            let mut found = self.known(set).filter(|(kind, _)| group.contains(kind));
            if let (Some((first, _)), Some((second, _))) = (found.next(), found.next()) {
                refuse!("'{}' and '{}' exclude each other", first.keyword(), second.keyword());
            }
        }
        Ok(())
    }

    /// Whether a value of one type can be handed on, bit for bit, as the other.
    fn is_interchangeable(&self, from: Type, to: Type) -> bool {
        let space = self.types.address_space(from);
        let are_vectors = self.types.is_vector(from) && self.types.is_vector(to);
        from == to
            || space.is_some() && space == self.types.address_space(to)
            || are_vectors && self.plain_bits(from) == self.plain_bits(to)
    }

    fn known(&self, set: AttrSet) -> impl Iterator<Item = (AttrKind, Payload)> {
        self.module.attributes[set].iter().filter_map(|attribute| match attribute.key {
            Key::Known(kind) => Some((kind, attribute.payload)),
            Key::Text(_) => None,
        })
    }
}

fn vscale_range(bounds: &[usize]) -> Verdict {
    require!(bounds.first() != Some(&0), "'vscale_range' cannot start at 0");
    require!(
        !matches!(*bounds, [least, most] if most != 0 && least > most),
        "'vscale_range' ends before it starts"
    );
    Ok(())
}
