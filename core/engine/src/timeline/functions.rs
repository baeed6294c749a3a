//! The functions of a module, with what it takes to pick one or to run it.

use irpad_ir::{GlobalId, Module, Printer, Type, TypeKind};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::interpret::entry::is_c_main;

/// A function that has a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FunctionInfo {
    /// With its `@`.
    pub name: String,
    /// A pass edited, added or removed it between the two versions.
    pub is_changed: bool,
    /// It is run as an OpenCL kernel, over a range of work-items.
    pub is_kernel: bool,
    /// None for C's `main`, which takes words.
    pub parameters: Vec<Parameter>,
}

/// What a function takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// With its type, as in `i32 %x`.
    pub text: String,
    /// Something that [`Launch::arguments`](crate::Launch::arguments) accepts for it.
    pub example: String,
}

pub fn of(before: &Module, after: &Module, is_related: bool) -> Vec<FunctionInfo> {
    let is_changed = |id| {
        let [old, new] = [before, after].map(|module| module.body(id).map(std::ptr::from_ref));
        is_related && old != new
    };
    let (mut functions, mut names) = (Vec::new(), FxHashSet::default());
    for module in [before, after] {
        let mut printer = Printer::new(module);
        for id in module.definitions() {
            let name = printer.global_text(id);
            if names.insert(name.clone()) {
                functions.push(FunctionInfo {
                    name,
                    is_changed: is_changed(id),
                    is_kernel: module.is_kernel(id),
                    parameters: parameters(module, id, &mut printer),
                });
            }
        }
    }
    functions
}

fn parameters(module: &Module, function: GlobalId, printer: &mut Printer) -> Vec<Parameter> {
    let body = module.body(function).filter(|_| !is_c_main(module, function));
    let parameter = |(param, &ty)| Parameter {
        text: format!("{} {}", module.type_text(ty), printer.value_text(function, param)),
        example: example(module, ty),
    };
    let params = body.into_iter().flat_map(|body| body.params());
    let explicit = &module.signature(function).params[..module.explicit_param_count(function)];
    params.zip(explicit).map(parameter).collect()
}

fn example(module: &Module, ty: Type) -> String {
    let types = &module.types;
    match types[ty] {
        TypeKind::Int(1) => "true".to_owned(),
        TypeKind::Int(_) => "1".to_owned(),
        TypeKind::Float(kind) if kind.bits() <= 64 => "1.0".to_owned(),
        TypeKind::Pointer { pointee, .. } => {
            let sized = pointee.filter(|&pointee| module.alloc_size(pointee).is_some());
            format!("[16 x {}] zeroinitializer", module.type_text(sized.unwrap_or(Type::I32)))
        }
        _ => "zeroinitializer".to_owned(),
    }
}
