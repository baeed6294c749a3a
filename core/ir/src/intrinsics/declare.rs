//! Declaring an intrinsic with the name, type and attributes that the module's LLVM gives it.

use tiny_sort::stable::sort;

use super::Intrinsic;
use super::form::Form;
use crate::attributes::{
    AttrKind, AttrList, AttrSet, AttrSets, Attribute, CaptureInfo, MemoryEffects,
};
use crate::{Feature, FloatKind, GlobalId, GlobalKind, Module, Span, Type, TypeKind};

impl Module {
    /// The declaration of `intrinsic` at the types that its name is mangled with, made if the
    /// module has none. Overloads that the intrinsic gained after the module's release are ignored.
    pub fn declare_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        overloads: &[Type],
        span: Span,
    ) -> GlobalId {
        let form = intrinsic.form_in(self.dialect().version);
        let overloads = &overloads[..form.overload_count()];
        let ty = form.instantiate(self, overloads);
        let mangled = self.intrinsic_name(intrinsic, overloads);
        // An old form may hold the name. LLVM repairs the mangling of a numbered one.
        let mut name = mangled.clone();
        for number in 1.. {
            match self.find_global(&name) {
                Some(id) if self.global(id).value_type == ty => return id,
                Some(_) => name = [&mangled, format!(".{number}").as_bytes()].concat(),
                None => break,
            }
        }
        let attributes = self.intrinsic_attributes(form);
        let id = self.declare_function(&name, ty, span);
        if let GlobalKind::Function(function) = &mut self.global_mut(id).kind {
            function.attributes = attributes;
        }
        id
    }

    /// `llvm.memcpy.p0.p1.i64`, or `llvm.memcpy.p0i8.p1i8.i64` where pointers are typed.
    pub fn intrinsic_name(&self, intrinsic: Intrinsic, overloads: &[Type]) -> Vec<u8> {
        let mut name = format!("llvm.{}", intrinsic.name()).into_bytes();
        for &ty in overloads {
            name.push(b'.');
            self.mangle(ty, &mut name);
        }
        name
    }

    fn mangle(&self, ty: Type, out: &mut Vec<u8>) {
        let (opening, closing): (String, &str) = match &self.types[ty] {
            TypeKind::Void => ("isVoid".into(), ""),
            TypeKind::Label => ("label".into(), ""),
            TypeKind::Metadata => ("Metadata".into(), ""),
            TypeKind::Token => ("token".into(), ""),
            TypeKind::X86Amx => ("x86amx".into(), ""),
            TypeKind::X86Mmx => ("x86mmx".into(), ""),
            TypeKind::Int(width) => (format!("i{width}"), ""),
            TypeKind::Float(FloatKind::BFloat) => ("bf16".into(), ""),
            TypeKind::Float(FloatKind::PpcFp128) => ("ppcf128".into(), ""),
            TypeKind::Float(kind) => (format!("f{}", kind.bits()), ""),
            TypeKind::Pointer { space, .. } => (format!("p{space}"), ""),
            TypeKind::Vector { lanes, scalable: false, .. } => (format!("v{lanes}"), ""),
            TypeKind::Vector { lanes, .. } => (format!("nxv{lanes}"), ""),
            TypeKind::Array { length, .. } => (format!("a{length}"), ""),
            TypeKind::Struct { .. } => ("sl_".into(), "s"),
            TypeKind::Function(signature) => {
                ("f_".into(), if signature.varargs { "varargf" } else { "f" })
            }
            TypeKind::Named(id) => {
                let name = self.types.struct_label(*id).name().map(|name| &self.names[name]);
                return out.extend([b"s_", name.unwrap_or_default(), b"s"].concat());
            }
            TypeKind::Target { name, types, ints } => {
                out.extend([b"t", &self.names[*name]].concat());
                for &part in types {
                    out.push(b'_');
                    self.mangle(part, out);
                }
                out.extend(ints.iter().flat_map(|int| format!("_{int}").into_bytes()));
                return out.push(b't');
            }
        };
        out.extend(opening.bytes());
        for part in self.types.parts(ty) {
            self.mangle(part, out);
        }
        out.extend(closing.bytes());
    }

    fn intrinsic_attributes(&mut self, form: &Form) -> AttrList {
        let result = form.results.first().map_or(&[][..], |result| &result.attributes);
        let sets = AttrSets {
            function: self.function_attributes(&form.attributes),
            result: self.value_attributes(result),
            params: form.params.iter().map(|p| self.value_attributes(&p.attributes)).collect(),
        };
        self.attributes.list(sets)
    }

    fn function_attributes(&mut self, kinds: &[AttrKind]) -> AttrSet {
        let dialect = self.dialect();
        let memory =
            MemoryEffects::upgraded_from(kinds).filter(|_| dialect.has(Feature::MemoryAttribute));
        let is_printed = |kind: &AttrKind| match kind {
            AttrKind::NoCallback => dialect.version >= 15,
            AttrKind::StrictFp => dialect.version >= 17,
            _ if kind.is_old_memory_effect() => memory.is_none(),
            _ => kind.since() <= dialect.version,
        };
        let flags = kinds.iter().copied().filter(is_printed).collect();
        self.ordered_set(flags, memory.map(Attribute::from))
    }

    fn value_attributes(&mut self, kinds: &[AttrKind]) -> AttrSet {
        let mut flags = kinds.to_vec();
        if self.dialect().version >= AttrKind::Captures.since() {
            flags.retain(|&kind| kind != AttrKind::NoCapture);
        }
        let captures = (flags.len() < kinds.len()).then(|| CaptureInfo::NONE.into());
        self.ordered_set(flags, captures)
    }

    /// LLVM prints flags first, sorted.
    fn ordered_set(
        &mut self,
        mut flags: Vec<AttrKind>,
        with_arguments: Option<Attribute>,
    ) -> AttrSet {
        sort(&mut flags);
        let mut all: Vec<Attribute> = flags.into_iter().map(Attribute::from).collect();
        all.extend(with_arguments);
        self.attributes.set(&all)
    }
}
