//! `remove-gep`: does address arithmetic in integers as wide as the pointer.
//!
//! ```llvm
//! %q = getelementptr { i32, i32 }, ptr %p, i64 %i, i32 1
//! ; becomes
//! %0 = ptrtoint ptr %p to i64
//! %1 = mul i64 %i, 8
//! %2 = add i64 %0, %1
//! %3 = add i64 %2, 4
//! %q = inttoptr i64 %3 to ptr
//! ```

use irpad_analysis::pointer::is_scalable;
use irpad_ir::known_bits::high_bits;
use irpad_ir::{ApInt, Builder, CastOp, Editor, Flags, Inst, Intrinsic, Module, Op, Type, Value};

use crate::transform::expressions::broadcast;
use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Replace getelementptr instructions with integer arithmetic",
    origin: "Beignet. Ours also lowers vectors of pointers, scalable types and index widths below \
             the pointer's. It warns of non-integral pointers and leaves them.",
    examples: &[example!("remove-gep")],
    ..Pass::new("remove-gep", run)
};

/// `index * stride` bytes, and that times `vscale` if it is scalable.
struct ScaledIndex {
    index: Value,
    stride: u64,
    scalable: bool,
}

fn run(module: &mut Module, context: &mut Context) {
    for function in module.definitions() {
        let f = &mut module.edit(function);
        let geps: Vec<Inst> =
            f.all_insts().filter(|&it| matches!(f.op(it), Op::Gep { .. })).collect();
        for gep in geps {
            if let Err(reason) = lower(f, gep) {
                context.report(f.warning(gep, format!("this getelementptr stays: {reason}")));
            }
        }
    }
}

fn lower(f: &mut Editor, gep: Inst) -> Result<(), &'static str> {
    let (ty, base, types) = (f.ty(gep), f.operands(gep)[0], &f.module.types);
    let space = types.address_space(types.scalar(ty)).expect("a pointer");
    let layout = f.module.data_layout();
    let (pointer_bits, index_bits) = (layout.pointer_bits(space), layout.index_bits(space));
    if !layout.is_integral(space) {
        return Err("the data layout makes its pointers non-integral");
    }
    let terms = terms(f, gep).ok_or("it steps over lanes that have no addresses of their own")?;

    let first = f.next_inst();
    let b = &mut f.before(gep);
    let result = if terms.is_empty() {
        let base = in_lanes(b, ty, base);
        b.bitcast(base, ty)
    } else {
        let number_type = b.int_type(b.type_of(base), pointer_bits);
        let address = b.cast(CastOp::PtrToInt, base, number_type);
        let address = in_lanes(b, ty, address);
        let moved = if index_bits == pointer_bits {
            add_terms(b, address, &terms)
        } else {
            let stays_inside = b.flags(gep).contains(Flags::INBOUNDS);
            add_narrow_terms(b, address, &terms, index_bits, stays_inside)
        };
        b.cast(CastOp::IntToPtr, moved, ty)
    };
    if result.as_inst().is_some_and(|inst| inst >= first) {
        let name = f.name(gep.into());
        f.set_name(result, name);
    }
    // In unreachable code an address can be its own base.
    if result == gep.into() {
        f.remove(gep)
    } else {
        f.replace(gep, result)
    }
    Ok(())
}

/// What the indices add, without those that add nothing.
fn terms(f: &mut Editor, gep: Inst) -> Option<Vec<ScaledIndex>> {
    let Op::Gep { source: mut ty } = f.op(gep) else { return None };
    let one = f.module.const_signed(Type::I32, 1).into();
    let (module, mut terms) = (&*f.module, Vec::new());
    for (place, &index) in f.operands(gep)[1..].iter().enumerate() {
        let outer = ty;
        let term = if place > 0 && module.types.fields(outer).is_some() {
            let field = f.int_or_splat(index)?.to_u64()?;
            ty = module.types.member(outer, field)?;
            let stride = *module.struct_layout(outer)?.offsets.get(field as usize)?;
            ScaledIndex { index: one, stride, scalable: is_scalable(module, outer) }
        } else {
            if place > 0 {
                ty = module.types.member(outer, 0)?;
            }
            ScaledIndex { index, stride: module.alloc_size(ty)?, scalable: is_scalable(module, ty) }
        };
        if term.stride == 0 || f.int_or_splat(term.index).is_some_and(|int| int.is_zero()) {
            continue;
        }
        let is_lane = place > 0 && module.types.is_vector(outer);
        if is_lane && module.bit_size(ty)? != term.stride.checked_mul(8)? {
            return None;
        }
        terms.push(term);
    }
    Some(terms)
}

/// The constant terms are summed, and added last.
fn add_terms(b: &mut Builder, mut sum: Value, terms: &[ScaledIndex]) -> Value {
    let (ty, bits) = (b.type_of(sum), b.lane_width(sum));
    let mut constant = ApInt::zero(bits);
    for term in terms {
        let (index, stride) = (b.resize_signed(term.index, bits), ApInt::new(bits, term.stride));
        if let Some(count) = b.int_or_splat(index).filter(|_| !term.scalable) {
            constant = constant.add(&count.mul(&stride));
            continue;
        }
        let stride = b.int_shaped(b.type_of(index), stride);
        let mut bytes = b.mul(index, stride);
        if term.scalable {
            let (number_type, span) = (b.module.types.int(bits), b.span());
            let callee = b.module.declare_intrinsic(Intrinsic::Vscale, &[number_type], span);
            let vscale = b.call(callee, &[]).into();
            let vscale = in_lanes(b, b.type_of(bytes), vscale);
            bytes = b.mul(vscale, bytes);
        }
        let bytes = in_lanes(b, ty, bytes);
        sum = b.add(sum, bytes);
    }
    let constant = b.int_shaped(ty, constant);
    b.add(sum, constant)
}

/// Only the low `index_bits` of the address move. Inside an object they cannot wrap.
fn add_narrow_terms(
    b: &mut Builder,
    address: Value,
    terms: &[ScaledIndex],
    index_bits: u32,
    stays_inside: bool,
) -> Value {
    let (ty, bits) = (b.type_of(address), b.lane_width(address));
    if stays_inside {
        let zero = b.int_shaped(ty, ApInt::zero(index_bits));
        let offset = add_terms(b, zero, terms);
        let offset = b.resize_signed(offset, bits);
        return b.add(address, offset);
    }
    let low = b.resize(address, index_bits);
    let low = add_terms(b, low, terms);
    let low = b.resize(low, bits);
    let mask = b.int_shaped(ty, high_bits(bits, bits - index_bits));
    let high = b.and(address, mask);
    b.or(high, low)
}

/// `value`, as a vector if `shape` is one.
fn in_lanes(b: &mut Builder, shape: Type, value: Value) -> Value {
    if b.module.types.is_vector(b.type_of(value)) { value } else { broadcast(b, shape, value) }
}
