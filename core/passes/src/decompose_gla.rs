//! `decompose-gla`: spells out the LunarGLASS intrinsics that a back end may lack.
//!
//! ```llvm
//! %any = call i1 @llvm.gla.any.v2i1(<2 x i1> %v)      %0 = extractelement <2 x i1> %v, i32 0
//!                                                     %1 = extractelement <2 x i1> %v, i32 1
//!                                                     %any = or i1 %0, %1
//! ```
//!
//! A projected texture sample becomes a plain one whose coordinates are divided by the last.

use irpad_ir::{ApInt, BinaryOp, Editor, GlobalId, Inst, Module, Op, TailKind, Type, Value};
use rustc_hash::FxHashSet;

use crate::clean_intrinsics::remove_unused;
use crate::integers::MAX_LANES;
use crate::transform::merge::change_call;
use crate::{Context, Group, Pass, PassOption};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Spell out LunarGLASS's any, all, not and projected texture samples",
    origin: "LunarGLASS. Ours makes every rewrite unless some are named, and warns and leaves a \
             call where that stops with an error.",
    options: &[
        PassOption { name: "any", summary: "llvm.gla.any becomes an or of the lanes" },
        PassOption { name: "all", summary: "llvm.gla.all becomes an and of the lanes" },
        PassOption { name: "not", summary: "llvm.gla.not becomes an xor" },
        PassOption {
            name: "projection",
            summary: "A projected llvm.gla.fTextureSample divides its coordinates itself",
        },
    ],
    examples: &[example!("decompose-gla")],
    ..Pass::new("decompose-gla", run)
};

/// The operands of a texture sample.
const SAMPLER_TYPE: usize = 0;
const FLAGS: usize = 2;
const COORDINATES: usize = 3;
const REF_Z: usize = 5;

const PROJECTED: u64 = 0x1;
const ARRAYED: u64 = 0x10;

/// Fails with why the call stays.
type Outcome<T = ()> = Result<T, &'static str>;

#[derive(Clone, Copy)]
enum Rewrite {
    Reduce(BinaryOp),
    Not,
    /// With the number of arguments that the function takes.
    Project(usize),
}

fn run(module: &mut Module, context: &mut Context) {
    let mut rewritten = FxHashSet::default();
    for function in module.definitions() {
        let mut f = module.edit(function);
        let wanted = |inst| {
            let Op::Call(site) = f.op(inst) else { return None };
            let callee = f.module.direct_callee(&f, inst)?;
            let (option, rewrite) = rewrite_of(f.module.global_name(callee))?;
            let site = &f.module.call_sites[site];
            let is_plain = site.bundles.is_empty() && site.tail != Some(TailKind::MustTail);
            (is_plain && (context.has_no_options() || context.has_option(option)))
                .then_some((inst, callee, rewrite))
        };
        for (inst, callee, rewrite) in f.all_insts().filter_map(wanted).collect::<Vec<_>>() {
            let outcome = match rewrite {
                Rewrite::Reduce(op) => reduce(&mut f, inst, op),
                Rewrite::Not => negate(&mut f, inst),
                Rewrite::Project(count) => project(&mut f, inst, callee, count),
            };
            rewritten.insert(callee);
            if let Err(why) = outcome {
                context.report(f.warning(inst, format!("this call stays: {why}")));
            }
        }
    }
    remove_unused(module, rewritten);
}

/// With the option that asks for it.
fn rewrite_of(name: &[u8]) -> Option<(&'static str, Rewrite)> {
    Some(match name.strip_prefix(b"llvm.gla.")?.split(|&byte| byte == b'.').next()? {
        b"any" => ("any", Rewrite::Reduce(BinaryOp::Or)),
        b"all" => ("all", Rewrite::Reduce(BinaryOp::And)),
        b"not" => ("not", Rewrite::Not),
        b"fTextureSample" => ("projection", Rewrite::Project(4)),
        b"fTextureSampleLodRefZ" => ("projection", Rewrite::Project(6)),
        b"fTextureSampleLodRefZOffset" => ("projection", Rewrite::Project(7)),
        b"fTextureSampleLodRefZOffsetGrad" => ("projection", Rewrite::Project(9)),
        _ => return None,
    })
}

fn boolean_vector(f: &Editor, call: Inst) -> Outcome<Value> {
    let types = &f.module.types;
    let holds_booleans = |ty| {
        types.lanes(ty).is_some_and(|lanes| lanes <= MAX_LANES) && types.scalar(ty) == Type::I1
    };
    match f.operands(call) {
        &[_, vector] if holds_booleans(f.type_of(vector)) => Ok(vector),
        _ => Err("it must be given one vector of i1"),
    }
}

fn reduce(f: &mut Editor, call: Inst, op: BinaryOp) -> Outcome {
    let vector = boolean_vector(f, call)?;
    if f.ty(call) != Type::I1 {
        return Err("its result must be an i1");
    }
    let first = f.next_inst();
    let mut b = f.before(call);
    let lanes = b.members(vector);
    let result = lanes[1..].iter().fold(lanes[0], |so_far, &lane| b.binary(op, so_far, lane));
    replace(f, call, result, first);
    Ok(())
}

fn negate(f: &mut Editor, call: Inst) -> Outcome {
    let vector = boolean_vector(f, call)?;
    if f.ty(call) != f.type_of(vector) {
        return Err("its result must have the type of its argument");
    }
    let first = f.next_inst();
    let result = f.before(call).xor(vector, -1);
    replace(f, call, result, first);
    Ok(())
}

/// A `result` that is not older than `first` takes over the name.
fn replace(f: &mut Editor, call: Inst, result: Value, first: Inst) {
    if result.as_inst().is_some_and(|inst| inst >= first) {
        let name = f.name(call.into());
        f.set_name(result, name);
    }
    // Unreachable code may hand a call its own result.
    if result != call.into() {
        f.replace_all(call.into(), result);
    }
    f.remove(call);
}

fn project(f: &mut Editor, call: Inst, callee: GlobalId, count: usize) -> Outcome {
    let mut arguments = f.operands(call)[1..].to_vec();
    if arguments.len() != count || f.module.signature(callee).varargs {
        return Err("it has the wrong number of arguments");
    }
    let number = |index: usize| f.as_int(arguments[index]).and_then(ApInt::to_u64);
    let flags = number(FLAGS).ok_or("its flags are not constant")?;
    if flags & PROJECTED == 0 {
        return Ok(());
    }
    let kept = match number(SAMPLER_TYPE) {
        _ if flags & ARRAYED != 0 => return Err("an arrayed texture cannot be projected"),
        Some(0 | 1) => 1,
        Some(2 | 5 | 6) => 2,
        Some(3) => 3,
        Some(4) => return Err("a cube texture cannot be projected"),
        _ => return Err("its sampler type is not known"),
    };
    let (types, all) = (&f.module.types, arguments[COORDINATES]);
    let (lane, lanes) = (types.scalar(f.type_of(all)), types.lanes(f.type_of(all)).unwrap_or(1));
    let kind = types.float_kind(lane).ok_or("its coordinates are not floats")?;
    if lanes <= kept {
        return Err("its coordinates have no lane to divide by");
    }
    if arguments.get(REF_Z).is_some_and(|&ref_z| f.type_of(ref_z) != lane) {
        return Err("its reference depth has another type than its coordinates");
    }
    let (ty, suffix) = match kept {
        1 => (lane, format!("f{}", kind.bits())),
        _ => (f.module.types.vector(lane, kept), format!("v{kept}f{}", kind.bits())),
    };
    let plain = redeclare(f.module, callee, ty, &suffix)?;

    let mut b = f.before(call);
    let divisor = b.member(all, lanes - 1);
    let divided = (0..kept).map(|index| {
        let coordinate = b.member(all, index);
        b.binary(BinaryOp::FDiv, coordinate, divisor)
    });
    let divided: Vec<Value> = divided.collect();
    arguments[COORDINATES] = b.assemble(ty, &divided);
    if let Some(ref_z) = arguments.get_mut(REF_Z) {
        *ref_z = b.binary(BinaryOp::FDiv, *ref_z, divisor);
    }
    arguments[FLAGS] = b.int_like(arguments[FLAGS], flags & !PROJECTED);
    arguments.insert(0, f.module.const_global(plain).into());
    f.set_operands(call, &arguments);
    change_call(f, call, |module, site| site.signature = module.global(plain).value_type);
    Ok(())
}

/// The sampling function like `old` that takes such coordinates. They are its second suffix.
fn redeclare(
    module: &mut Module,
    old: GlobalId,
    coordinates: Type,
    suffix: &str,
) -> Outcome<GlobalId> {
    let mut words: Vec<&[u8]> = module.global_name(old).split(|&byte| byte == b'.').collect();
    *words.get_mut(4).ok_or("its name does not give the type of its coordinates")? =
        suffix.as_bytes();
    let name = words.join(&b'.');
    let (result, mut params) = (module.signature(old).result, module.signature(old).params.clone());
    params[COORDINATES] = coordinates;
    let ty = module.types.function(result, &params, false);
    if let Some(id) = module.find_global(&name) {
        let fits = module.global(id).value_type == ty && module.global(id).as_function().is_some();
        return fits
            .then_some(id)
            .ok_or("the function that it needs is declared with another type");
    }
    let (span, kind) = (module.global(old).span, module.global(old).kind.clone());
    let id = module.declare_function(&name, ty, span);
    module.global_mut(id).kind = kind;
    Ok(id)
}
