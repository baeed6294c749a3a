//! Gets the value of a load out of what was written or read there, whatever type that had.

use irpad_analysis::pointer::decompose;
use irpad_ir::{ApInt, Builder, CastOp, Editor, Flags, FloatKind, Inst, Op, Position, Type, Value};

use crate::simplify::{load_from_constant, member_at, read_constant};

/// The most bytes to handle as one integer.
const MAX_ANALYSED_WIDTH: u64 = 64;

/// A source of the loaded value. Nothing is built until every path is known to have one.
pub enum AvailableValue {
    Ready(Value),
    /// The bytes from `offset` on in the member of `whole` that `path` leads to.
    Part {
        whole: Value,
        path: Vec<u32>,
        offset: u64,
        at: Position,
    },
    /// One byte, repeated.
    Filled {
        byte: Value,
        at: Position,
    },
}

impl AvailableValue {
    /// `whole` is `load`, or what has taken its place.
    pub fn of_load(f: &Editor, load: Inst, whole: Value, ty: Type) -> Option<Self> {
        if f.ty(load) == ty {
            return Some(Self::Ready(whole));
        }
        // One poison byte spoils a whole number, but only one lane of a vector. And a pointer
        // that was read as a number has lost its provenance.
        let is_pointer = |ty| f.module.types.address_space(ty).is_some();
        let is_faithful = !f.module.types.is_vector(ty) && is_pointer(ty) == is_pointer(f.ty(load));
        let part = Self::Part { whole, path: Vec::new(), offset: 0, at: f.after(load) };
        (is_faithful && can_convert(f, f.ty(load), ty)).then_some(part)
    }

    pub fn of_write(f: &mut Editor, write: Inst, offset: u64, ty: Type) -> Option<Self> {
        match f.op(write) {
            Op::Store(_) => Self::of_store(f, write, offset, ty),
            _ => Self::of_intrinsic(f, write, offset, ty),
        }
    }

    fn of_store(f: &mut Editor, store: Inst, mut offset: u64, ty: Type) -> Option<Self> {
        let whole = f.operands(store)[0];
        let (mut stored, size) = (f.type_of(whole), f.module.store_size(ty)?);
        if stored == ty {
            return Some(Self::Ready(whole));
        }
        if let Value::Const(constant) = whole
            && let Some(part) = read_constant(f.module, constant, offset, ty)
        {
            return Some(Self::Ready(part.into()));
        }
        let mut path = Vec::new();
        // A vector is never cut up as a number: a poison lane would spoil the others.
        while stored != ty && f.module.types.is_aggregate(stored)
            || f.module.types.is_vector(stored) && size < f.module.store_size(stored)?
        {
            let (index, start) = member_at(f.module, stored, offset)?;
            (stored, offset) = (f.module.types.member(stored, index)?, offset - start);
            path.push(index.try_into().ok()?);
            if offset + size > f.module.store_size(stored)? {
                return None;
            }
        }
        let at = Position::Before(store);
        (stored == ty || can_convert(f, stored, ty)).then_some(Self::Part {
            whole,
            path,
            offset,
            at,
        })
    }

    fn of_intrinsic(f: &mut Editor, write: Inst, offset: u64, ty: Type) -> Option<Self> {
        let call = f.module.memory_intrinsic(f, write)?;
        let Some(byte) = call.fill else {
            let (base, start) = decompose(f.view(), call.source?);
            let offset = f.module.const_signed(Type::I64, start.checked_add_unsigned(offset)?);
            let (step, pointer) = (Op::Gep { source: Type::I8 }, f.type_of(base));
            let address =
                f.module.const_expr(step, Flags::empty(), pointer, &[base.as_const()?, offset]);
            return Some(Self::Ready(load_from_constant(f, address.into(), ty)?.into()));
        };
        let is_pointer = f.module.types.address_space(ty).is_some();
        if f.as_int(byte).is_some_and(ApInt::is_zero) && (is_pointer || is_bits(f, ty)) {
            return Some(Self::Ready(f.module.const_zero(ty).into()));
        }
        (is_bits(f, ty) && !is_pointer)
            .then_some(Self::Filled { byte, at: Position::Before(write) })
    }

    pub fn build(self, f: &mut Editor, load: Inst) -> Value {
        let (ty, origin) = (f.ty(load), f.origin(load));
        match self {
            Self::Ready(value) => value,
            Self::Part { whole, path, offset, at } => {
                let b = &mut f.at(at, origin);
                let member = path.into_iter().fold(whole, |whole, index| b.member(whole, index));
                convert(b, member, offset as u32, ty)
            }
            Self::Filled { byte, at } => {
                let b = &mut f.at(at, origin);
                let width = bits(b, ty);
                let ones = ApInt::from_le_bytes(width, &vec![1; width as usize / 8]);
                let (byte, ones) = (b.resize(byte, width), b.module.const_int(ones));
                let filled = b.mul(byte, Value::Const(ones));
                b.bitcast(filled, ty)
            }
        }
    }
}

fn can_convert(f: &Editor, from: Type, to: Type) -> bool {
    match [from, to].map(|ty| f.module.types.address_space(ty)) {
        [Some(from), Some(to)] => from == to,
        _ => is_bits(f, from) && is_bits(f, to),
    }
}

/// Whether a cast turns `ty` into an integer that has just its bytes in memory.
fn is_bits(f: &Editor, ty: Type) -> bool {
    let types = &f.module.types;
    let lane = types.scalar(ty);
    let is_castable = types.int_width(lane).is_some()
        || types.float_kind(lane).is_some_and(|kind| kind != FloatKind::PpcFp128)
        || types.address_space(ty).is_some_and(|space| f.module.data_layout().is_integral(space));
    is_castable
        && f.module.bit_size(ty).is_some_and(|bits| bits % 8 == 0 && bits <= 8 * MAX_ANALYSED_WIDTH)
}

fn bits(f: &Editor, ty: Type) -> u32 {
    f.module.bit_size(ty).expect("a type with a size") as u32
}

/// The `ty` that lies `offset` bytes into `value`.
fn convert(b: &mut Builder, value: Value, offset: u32, ty: Type) -> Value {
    let from = b.type_of(value);
    let [from_pointer, to_pointer] =
        [from, ty].map(|it| b.module.types.address_space(it).is_some());
    if from == ty || from_pointer == to_pointer && bits(b, from) == bits(b, ty) {
        return b.bitcast(value, ty);
    }
    let (whole, part) = (bits(b, from), bits(b, ty));
    let integer = b.module.types.int(whole);
    let value =
        b.cast(if from_pointer { CastOp::PtrToInt } else { CastOp::Bitcast }, value, integer);
    let is_big_endian = b.module.data_layout().big_endian;
    let value = b.lshr(value, if is_big_endian { whole - part - 8 * offset } else { 8 * offset });
    let value = b.resize(value, part);
    b.cast(if to_pointer { CastOp::IntToPtr } else { CastOp::Bitcast }, value, ty)
}
