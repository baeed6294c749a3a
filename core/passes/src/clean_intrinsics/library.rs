//! The intrinsics that become calls of the C library.

use irpad_ir::Intrinsic::{self, *};
use irpad_ir::attributes::{AttrKind, AttrSets};
use irpad_ir::callee::LibFunc;
use irpad_ir::{Body, Builder, Editor, FloatKind, GlobalId, GlobalKind, Inst, Module, Type, Value};

use super::call::IntrinsicCall;
use super::choice::Lowering;
use crate::transform::merge::change_call;

/// A function of the C library, with the types that C gives it.
pub struct LibraryFunction {
    pub name: String,
    pub result: Type,
    pub params: Vec<Type>,
}

impl LibraryFunction {
    /// Whether the name is free, or declares just this. A module's own definition may mean
    /// something else, or be what the call is in.
    pub fn is_available(&self, module: &Module) -> bool {
        module.find_global(&self.name).is_none_or(|id| {
            module.global(id).as_function().is_some() && module.body(id).is_none() && {
                let declared = module.signature(id);
                !declared.varargs
                    && declared.result == self.result
                    && *declared.params == self.params
            }
        })
    }

    /// Declares it if need be.
    pub fn declare(&self, b: &mut Builder) -> GlobalId {
        b.module.find_global(&self.name).unwrap_or_else(|| {
            let (ty, span) = (b.module.types.function(self.result, &self.params, false), b.span());
            b.module.declare_function(self.name.as_bytes(), ty, span)
        })
    }
}

pub fn lowering(
    module: &Module,
    body: &Body,
    inst: Inst,
    intrinsic: Intrinsic,
) -> Option<Lowering> {
    let (function, lowering) = match intrinsic {
        Trap | Ubsantrap => (abort_function(), Lowering::Abort),
        Memcpy | Memmove | Memset => (bytes_function(module, body, inst)?, Lowering::Effect(bytes)),
        _ => (maths_function(module, body, inst)?, Lowering::Value(maths)),
    };
    function.is_available(module).then_some(lowering)
}

fn abort_function() -> LibraryFunction {
    LibraryFunction { name: "abort".to_owned(), result: Type::VOID, params: Vec::new() }
}

/// Calls `abort` in front of `trap`.
pub fn abort(f: &mut Editor, trap: Inst) {
    let is_new = f.module.find_global("abort").is_none();
    let mut b = f.before(trap);
    let callee = abort_function().declare(&mut b);
    let call = b.call(callee, &[]);
    let function = f.module.attributes.set(&[AttrKind::NoReturn.into(), AttrKind::NoUnwind.into()]);
    let attributes = f.module.attributes.list(AttrSets { function, ..AttrSets::default() });
    change_call(f, call, |_, site| site.attributes = attributes);
    if is_new && let GlobalKind::Function(declared) = &mut f.module.global_mut(callee).kind {
        declared.attributes = attributes;
    }
}

/// C's functions are not volatile, and reach only address space 0.
fn bytes_function(module: &Module, body: &Body, inst: Inst) -> Option<LibraryFunction> {
    let transfer = module.memory_intrinsic(body, inst).filter(|it| !it.volatile)?;
    let (types, pointer) = (&module.types, module.type_of(body, transfer.destination));
    let second = transfer.source.map_or(Type::I32, |source| module.type_of(body, source));
    let size = match module.data_layout().index_bits(0) {
        32 => Type::I32,
        64 => Type::I64,
        _ => return None,
    };
    let is_plain = types.address_space(pointer) == Some(0)
        && types.pointee(pointer).is_none_or(|pointee| pointee == Type::I8)
        && (transfer.source.is_none() || second == pointer);
    let name = LibFunc::from_intrinsic(transfer.intrinsic)?.name().to_owned();
    is_plain.then(|| LibraryFunction { name, result: pointer, params: vec![pointer, second, size] })
}

fn bytes(call: &mut IntrinsicCall) {
    let function = bytes_function(call.module, call, call.inst).expect("it was chosen");
    let callee = function.declare(call);
    let [destination, mut second, length] = [0, 1, 2].map(|index| passed(call, callee, index));
    if call.intrinsic == Memset {
        // Unlike the intrinsic, the function cannot fill with undef.
        let byte = call.frozen(1);
        second = call.resize(byte, 32);
    }
    let width = call.module.data_layout().index_bits(0);
    let length = call.resize(length, width);
    call.call(callee, &[destination, second, length]);
}

/// The function for one lane. `fp128` has none: on most targets it is not `long double`.
fn maths_function(module: &Module, body: &Body, inst: Inst) -> Option<LibraryFunction> {
    let (types, callee) = (&module.types, module.direct_callee(body, inst)?);
    let (intrinsic, signature) = (module.intrinsic(callee)?, module.signature(callee));
    let stem = LibFunc::from_intrinsic(intrinsic).filter(|function| function.is_maths())?.name();
    let has_c_types = match intrinsic {
        // The width of `long` is not known.
        Lrint | Lround => false,
        Llrint | Llround => signature.result == Type::I64,
        Ldexp => signature.params[1] == Type::I32,
        _ => true,
    };
    let params: Vec<Type> = signature.params.iter().map(|&ty| types.scalar(ty)).collect();
    let suffix = match types.float_kind(params[0]).filter(|_| has_c_types)? {
        FloatKind::Float => "f",
        FloatKind::Double => "",
        FloatKind::X86Fp80 | FloatKind::PpcFp128 => "l",
        _ => return None,
    };
    let (name, result) = (format!("{stem}{suffix}"), types.scalar(signature.result));
    Some(LibraryFunction { name, result, params })
}

/// Lane by lane.
fn maths(call: &mut IntrinsicCall) -> Value {
    let function = maths_function(call.module, call, call.inst).expect("it was chosen");
    let (callee, ty) = (function.declare(call), call.result);
    let lanes_of = |index| {
        let argument = passed(call, callee, index);
        call.members(argument)
    };
    let arguments: Vec<Vec<Value>> = (0..function.params.len()).map(lanes_of).collect();
    let result_of = |lane: usize| {
        let own: Vec<Value> = arguments.iter().map(|lanes| lanes[lane % lanes.len()]).collect();
        let result = call.call(callee, &own).into();
        call.with_flags(result)
    };
    let lanes: Vec<Value> = (0..arguments[0].len()).map(result_of).collect();
    call.assemble(ty, &lanes)
}

/// An intrinsic takes poison; a function that is declared with `noundef` does not.
fn passed(call: &mut IntrinsicCall, callee: GlobalId, index: usize) -> Value {
    let module = &*call.module;
    let is_demanding = module.global(callee).as_function().is_some_and(|function| {
        module
            .attributes
            .has(module.attributes[function.attributes].param(index), AttrKind::NoUndef)
    });
    if is_demanding { call.frozen(index) } else { call.arguments[index] }
}
