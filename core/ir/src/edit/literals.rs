//! Works out operations on constants.

use crate::{ApInt, CastOp, Const, ConstKind, FloatKind, Module, Op, Type, scalar};

/// The most bits that a bitcast is folded for, since that takes quadratic time.
const MAX_REINTERPRETED: u64 = 1 << 16;

impl Module {
    /// The result of a bitcast, or of an integer cast, operation or comparison, on numbers or
    /// vectors of them.
    pub fn fold_constants(&mut self, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
        if !matches!(op, Op::Cast(_) | Op::Binary(_) | Op::ICmp(_)) {
            return None;
        }
        let kinds = || operands.iter().map(|&operand| &self.constants[operand].kind);
        if kinds().any(|kind| *kind == ConstKind::Poison) {
            return Some(self.const_poison(ty));
        }
        if op == Op::Cast(CastOp::Bitcast) {
            return self.reinterpret(operands[0], ty);
        }
        if kinds().any(|k| matches!(k, ConstKind::Aggregate(_))) {
            let lane_type = self.types.scalar(ty);
            let lanes = (0..self.types.lanes(ty)?).map(|lane| {
                let members = operands.iter().map(|&vector| self.const_member(vector, lane.into()));
                let members: Vec<Const> = members.collect::<Option<_>>()?;
                self.fold_constants(op, lane_type, &members)
            });
            let lanes: Vec<Const> = lanes.collect::<Option<_>>()?;
            return Some(self.const_aggregate(ty, &lanes));
        }
        let int = |index: usize| self.int_or_splat(operands[index]);
        let result = match op {
            Op::Cast(op) => {
                scalar::cast(op, &int(0)?, self.types.int_width(self.types.scalar(ty))?)?
            }
            Op::Binary(op) => scalar::binary(op, &int(0)?, &int(1)?)?,
            Op::ICmp(predicate) => {
                ApInt::new(1, scalar::compare(predicate, &int(0)?, &int(1)?).into())
            }
            _ => return None,
        };
        Some(self.const_shaped(ty, result))
    }

    /// The bits of a number or a vector of numbers, as another such type.
    fn reinterpret(&mut self, constant: Const, ty: Type) -> Option<Const> {
        let source = self.constants[constant].ty;
        let (from, to) = (self.number_bits(source)?, self.number_bits(ty)?);
        let total = self.bit_size(ty).filter(|&bits| bits <= MAX_REINTERPRETED)? as u32;
        let big_endian = self.data_layout().big_endian;
        let offset = |lane, bits| if big_endian { total - (lane + 1) * bits } else { lane * bits };

        let mut whole = ApInt::zero(total);
        for lane in 0..total / from {
            let member = self.const_member(constant, lane.into()).unwrap_or(constant);
            let (ConstKind::Int(bits) | ConstKind::Float(bits)) = &self.constants[member].kind
            else {
                return None;
            };
            whole = whole.or(&bits.resize(total).shl(offset(lane, from)));
        }
        let lane_type = self.types.scalar(ty);
        let kind = if self.types.int_width(lane_type).is_some() {
            ConstKind::Int
        } else {
            ConstKind::Float
        };
        let lanes = (0..total / to)
            .map(|lane| self.constant(lane_type, kind(whole.extract(offset(lane, to), to))));
        let lanes: Vec<Const> = lanes.collect();
        Some(if lane_type == ty { lanes[0] } else { self.const_aggregate(ty, &lanes) })
    }

    /// The size of each number in a scalar or a fixed vector. A `ppc_fp128` is two, in an order
    /// of their own.
    fn number_bits(&self, ty: Type) -> Option<u32> {
        let lane = if self.types.lanes(ty).is_some() { self.types.scalar(ty) } else { ty };
        let float = self.types.float_kind(lane).filter(|&kind| kind != FloatKind::PpcFp128);
        self.types.int_width(lane).or(float.map(FloatKind::bits))
    }
}
