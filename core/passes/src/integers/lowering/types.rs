//! Replacement types. No member moves and no size changes: a struct whose fields would align
//! differently becomes a packed one with its padding spelled out.

use irpad_ir::{IdMap, Label, Module, Type, TypeKind};

use super::Lowering;

impl Lowering {
    /// What replaces `ty` in memory, in an aggregate or behind a pointer.
    pub fn lower_type(&mut self, module: &mut Module, ty: Type) -> Type {
        let lowered = self.spell(module, ty);
        // Only here, so that a chain of named structs takes no stack.
        while let Some((old, new)) = self.bodiless.pop() {
            let TypeKind::Named(id) = module.types[old] else { continue };
            let body = self.spell(module, module.types.resolve(old));
            module.types.define_struct(new, Some(body), module.types.struct_span(id));
        }
        lowered
    }

    /// What replaces `ty` as a parameter or result.
    pub fn passed_type(&mut self, module: &mut Module, ty: Type) -> Type {
        if self.target.rewrites(&module.types, ty) {
            self.target.carrier(&mut module.types, ty)
        } else {
            self.lower_type(module, ty)
        }
    }

    /// Where a field of a struct that has been lowered went. Other members stay where they are.
    pub fn field_number(&self, module: &Module, aggregate: Type, index: u32) -> u32 {
        let numbers = self.field_numbers.get(&module.types.resolve(aggregate));
        numbers.map_or(index, |numbers| numbers[index as usize])
    }

    fn spell(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(known) = if self.affects(ty) { self.types[ty] } else { Some(ty) } {
            return known;
        }
        let lowered = match module.types[ty] {
            _ if self.target.rewrites(&module.types, ty) => self.storage(module, ty).ty,
            TypeKind::Named(id) => {
                let successor = module.types.successor(id);
                self.bodiless.push((ty, successor));
                successor
            }
            _ => self.spell_parts(module, ty),
        };
        self.types[ty] = Some(lowered);
        lowered
    }

    fn spell_parts(&mut self, module: &mut Module, ty: Type) -> Type {
        let is_signature = module.types.signature(ty).is_some();
        let mut parts: Vec<Type> = module.types.parts(ty).collect();
        for part in &mut parts {
            *part = if is_signature && self.target.rewrites(&module.types, *part) {
                self.target.carrier(&mut module.types, *part)
            } else {
                self.spell(module, *part)
            };
        }
        if module.types.fields(ty).is_some() && self.is_realigned(module, ty) {
            self.pad_struct(module, ty, &parts)
        } else {
            module.types.with_parts(ty, &parts)
        }
    }

    fn pad_struct(&mut self, module: &mut Module, ty: Type, lowered_fields: &[Type]) -> Type {
        let sized = "a realigned struct has a size";
        let offsets = module.struct_layout(ty).expect(sized).offsets.clone();
        let old_fields: Vec<Type> = module.types.parts(ty).collect();
        let (mut fields, mut numbers, mut end) = (Vec::new(), Vec::new(), 0);
        let pad = |module: &mut Module, fields: &mut Vec<Type>, bytes: u64| {
            fields.extend((bytes > 0).then(|| module.types.array(Type::I8, bytes)));
        };
        for ((&old, &lowered), offset) in old_fields.iter().zip(lowered_fields).zip(offsets) {
            pad(module, &mut fields, offset.saturating_sub(end));
            numbers.push(fields.len() as u32);
            fields.push(lowered);
            end = offset.saturating_add(module.alloc_size(old).expect(sized));
        }
        let tail = module.alloc_size(ty).expect(sized).saturating_sub(end);
        pad(module, &mut fields, tail);
        self.field_numbers.insert(ty, numbers);
        module.types.structure(&fields, true)
    }

    /// Whether the replacement of `ty` may align differently. It measures only old types, since
    /// the new ones may not be complete yet.
    pub fn is_realigned(&mut self, module: &mut Module, ty: Type) -> bool {
        if let Some(known) = if self.holds_rewritten(ty) { self.realigned[ty] } else { Some(false) }
        {
            return known;
        }
        let body = module.types.resolve(ty);
        let realigned = match module.types[body] {
            _ if module.abi_align(ty).is_none() => false,
            TypeKind::Struct { packed: true, .. } => false,
            TypeKind::Struct { .. } | TypeKind::Array { .. } => {
                let parts: Vec<Type> = module.types.parts(body).collect();
                parts.into_iter().any(|part| self.is_realigned(module, part))
            }
            _ => {
                let storage = self.storage(module, ty).ty;
                module.abi_align(storage) != module.abi_align(ty)
            }
        };
        self.realigned[ty] = Some(realigned);
        realigned
    }

    /// Replaces the named structs that nothing uses, and goes on printing those that are kept.
    pub fn settle_structs(mut self, module: &mut Module) {
        let mut is_kept = IdMap::<Type, bool>::default();
        let mut kept_structs = Vec::new();
        while let Some(ty) = self.kept_types.pop() {
            if self.affects(ty) && !std::mem::replace(&mut is_kept[ty], true) {
                self.kept_types.extend(module.types.parts(module.types.resolve(ty)));
                if let TypeKind::Named(id) = module.types[ty] {
                    kept_structs.push((ty, id));
                }
            }
        }
        let listed: Vec<Type> = module.types.named_structs().map(|(ty, _)| ty).collect();
        for ty in listed.into_iter().filter(|&ty| !is_kept[ty]) {
            self.lower_type(module, ty);
        }
        for (_, id) in kept_structs.into_iter().filter(|&(ty, _)| self.types[ty].is_some()) {
            let mut name = match module.types.struct_label(id) {
                Label::Name(name) => module.names[name].to_vec(),
                Label::Number(number) => number.to_string().into_bytes(),
            };
            name.extend(b".kept");
            while module.names.find(&name).is_some() {
                name.push(b'_');
            }
            module.types.reinstate_struct(id, Label::Name(module.names.intern(name)));
        }
    }
}
