//! Divisions become unsigned, narrower, or a comparison.

use irpad_analysis::{ConstantRange, is_never_undef_or_poison};
use irpad_ir::BinaryOp::{self, SDiv, SRem, Sub, UDiv, URem};
use irpad_ir::{Builder, CastOp, Editor, Flags, Inst, InstData, IntPredicate, Op, Value};

use super::Propagator;

/// An operand with its range.
type Ranged = (Value, ConstantRange);

impl Propagator<'_, '_> {
    pub(super) fn division(&mut self, f: &mut Editor, inst: Inst, op: BinaryOp) -> Option<()> {
        let [x, y] = [0, 1].map(|index| (f.operands(inst)[index], self.range(f, inst, index)));
        let flags = f.flags(inst);
        let b = &mut f.before(inst);
        let value = match op {
            UDiv | URem => expanded(b, op, &x, &y).or_else(|| narrowed(b, op, flags, &x, &y)),
            _ => signed(b, op, flags, x, y),
        }?;
        self.replace(f, inst, value, "the ranges of its operands allow a cheaper form")
    }
}

fn signed(b: &mut Builder, op: BinaryOp, flags: Flags, x: Ranged, y: Ranged) -> Option<Value> {
    if x.1.abs(false).compare(IntPredicate::Ult, &y.1.abs(false)) == Some(true) {
        return Some(if op == SRem { x.0 } else { b.int_like(x.0, 0) });
    }
    let has_one_sign = |range: &ConstantRange| range.is_non_negative() || range.is_non_positive();
    if !has_one_sign(&x.1) || !has_one_sign(&y.1) {
        return narrowed(b, op, flags, &x, &y);
    }
    let negate = |b: &mut Builder, value, is_negative| {
        let zero = b.int_like(value, 0);
        if is_negative { b.sub(zero, value) } else { value }
    };
    let [x_negative, y_negative] = [&x, &y].map(|it| !it.1.is_non_negative());
    let x = (negate(b, x.0, x_negative), x.1.abs(false));
    let y = (negate(b, y.0, y_negative), y.1.abs(false));
    let unsigned = if op == SDiv { UDiv } else { URem };
    let magnitude = expanded(b, unsigned, &x, &y)
        .or_else(|| narrowed(b, unsigned, flags, &x, &y))
        .unwrap_or_else(|| flagged(b, unsigned, flags, x.0, y.0));
    Some(negate(b, magnitude, x_negative != (y_negative && op == SDiv)))
}

/// Without a division, if the quotient is at most 1.
fn expanded(b: &mut Builder, op: BinaryOp, (x, xs): &Ranged, (y, ys): &Ranged) -> Option<Value> {
    let ((_, greatest), (least, _)) = (xs.bounds(false), ys.bounds(false));
    if greatest.lshr(1).cmp_unsigned(&least).is_ge() {
        return None;
    }
    Some(match (xs.compare(IntPredicate::Ult, ys), op) {
        (Some(true), URem) => *x,
        (Some(false), URem) => flagged(b, Sub, Flags::NUW, *x, *y),
        (Some(is_less), _) => b.int_like(*x, i32::from(!is_less)),
        (None, URem) => {
            let [x, y] = [*x, *y]
                .map(|it| if is_never_undef_or_poison(b.view(), it) { it } else { b.freeze(it) });
            let (less, is_less) = (flagged(b, Sub, Flags::NUW, x, y), b.icmp_ult(x, y));
            b.select(is_less, x, less)
        }
        (None, _) => {
            let fits = b.icmp(IntPredicate::Uge, *x, *y);
            b.resize(fits, xs.width())
        }
    })
}

/// In the least power of two of bits, from 8 up, that holds both operands.
fn narrowed(b: &mut Builder, op: BinaryOp, flags: Flags, x: &Ranged, y: &Ranged) -> Option<Value> {
    let (width, signed) = (x.1.width(), matches!(op, SDiv | SRem));
    let extension = if signed { CastOp::SExt } else { CastOp::ZExt };
    let fits = |&bits: &u32| {
        let all = ConstantRange::full(bits).cast(extension, width);
        let (least, minus_one) = (all.bounds(true).0, ConstantRange::full(width).bounds(false).1);
        let may_overflow = signed && x.1.contains(&least) && y.1.contains(&minus_one);
        all.includes(&x.1) && all.includes(&y.1) && !may_overflow
    };
    let bits = (3..).map(|power| 1 << power).take_while(|&bits| bits < width).find(fits)?;
    let (x, y) = (b.resize(x.0, bits), b.resize(y.0, bits));
    let narrow = flagged(b, op, flags, x, y);
    Some(if signed { b.resize_signed(narrow, width) } else { b.resize(narrow, width) })
}

fn flagged(b: &mut Builder, op: BinaryOp, flags: Flags, x: Value, y: Value) -> Value {
    b.insert(InstData { op: Op::Binary(op), flags, ty: b.type_of(x) }, &[x, y]).into()
}
