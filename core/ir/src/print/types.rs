//! Types.

use super::Printer;
use crate::{Label, Type, TypeKind};

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: Type) {
        self.once(|memory| &mut memory.types[ty], |printer| printer.spell_type(ty));
    }

    #[inline(never)]
    fn spell_type(&mut self, ty: Type) {
        match &self.module.types[ty] {
            TypeKind::Void => self.push("void"),
            TypeKind::Label => self.push("label"),
            TypeKind::Metadata => self.push("metadata"),
            TypeKind::Token => self.push("token"),
            TypeKind::X86Amx => self.push("x86_amx"),
            TypeKind::X86Mmx => self.push("x86_mmx"),
            TypeKind::Int(width) => {
                self.push("i");
                self.number(*width);
            }
            TypeKind::Float(kind) => self.push(kind.keyword()),
            TypeKind::Pointer { space, pointee } => {
                match pointee {
                    Some(pointee) => self.ty(*pointee),
                    None => self.push("ptr"),
                }
                if *space != 0 {
                    self.push(" ");
                    self.address_space(*space);
                }
                self.push_if(pointee.is_some(), "*");
            }
            TypeKind::Vector { element, lanes, scalable } => {
                self.push(if *scalable { "<vscale x " } else { "<" });
                self.repeated((*lanes).into(), *element);
                self.push(">");
            }
            TypeKind::Array { element, length } => {
                self.push("[");
                self.repeated(*length, *element);
                self.push("]");
            }
            TypeKind::Struct { fields, packed } => self.braces(fields, *packed, Self::ty),
            TypeKind::Named(id) => {
                self.push("%");
                match self.module.types.struct_label(*id) {
                    Label::Name(name) => self.identifier(name),
                    Label::Number(number) => self.number(number),
                }
            }
            TypeKind::Function(signature) => {
                self.ty(signature.result);
                self.push(" (");
                self.list(signature.params.iter().copied(), Self::ty);
                self.ellipsis(signature.varargs, signature.params.len());
                self.push(")");
            }
            TypeKind::Target { name, types, ints } => {
                self.push("target(");
                self.string(*name);
                self.push_if(!types.is_empty(), ", ");
                self.list(types.iter().copied(), Self::ty);
                self.push_if(!ints.is_empty(), ", ");
                self.list(ints.iter().copied(), Self::number);
                self.push(")");
            }
        }
    }

    pub(super) fn type_definition(&mut self, ty: Type) {
        self.ty(ty);
        if let TypeKind::Named(id) = self.module.types[ty] {
            self.push(" = type ");
            match self.module.types.struct_body(id) {
                Some(body) => self.ty(body),
                None => self.push("opaque"),
            }
        }
    }

    /// The fields of a struct type or constant.
    pub(super) fn braces<T: Copy>(&mut self, fields: &[T], packed: bool, print: fn(&mut Self, T)) {
        self.push(if packed { "<{" } else { "{" });
        self.push_if(!fields.is_empty(), " ");
        self.list(fields.iter().copied(), print);
        self.push_if(!fields.is_empty(), " ");
        self.push(if packed { "}>" } else { "}" });
    }

    pub(super) fn ellipsis(&mut self, varargs: bool, items_before: usize) {
        self.push_if(varargs, if items_before == 0 { "..." } else { ", ..." });
    }

    fn repeated(&mut self, count: u64, element: Type) {
        self.number(count);
        self.push(" x ");
        self.ty(element);
    }
}
