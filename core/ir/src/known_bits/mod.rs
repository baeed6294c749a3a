//! What the instructions behind an integer say about its bits.
//!
//! Every answer holds for each lane of a vector, and unless the value is poison. This analysis
//! lives here, and `irpad-analysis` re-exports it, because the builder folds with it.

mod bits;

pub use bits::{KnownBits, high_bits, low_bits};

use crate::{
    ApInt, BinaryOp, CastOp, ConstKind, Flags, FunctionView, Inst, InstData, Intrinsic, Op, Value,
};

/// Wider integers are not worth their arithmetic.
pub const MAX_ANALYSED_WIDTH: u32 = 1024;
/// The most operands of a phi that is looked through.
const MAX_PHI_OPERANDS: usize = 16;

/// How far a query still looks. The limit also ends the cycles of unreachable code.
#[derive(Clone, Copy)]
pub(crate) struct Depth<'a> {
    steps: u32,
    through_phis: bool,
    given: Option<Given<'a>>,
}

/// What the caller knows of a value's bits, apart from how the value is computed.
pub type Given<'a> = &'a dyn Fn(Value) -> Option<KnownBits>;

impl Depth<'_> {
    const FULL: Self = Self { steps: 6, through_phis: true, given: None };
    /// While a function is being built, a phi may not have all of its operands yet.
    pub(crate) const BUILDING: Self = Self { steps: 4, through_phis: false, given: None };

    fn next(self) -> Self {
        Self { steps: self.steps - 1, ..self }
    }
}

/// `value` is an integer or a vector of them.
pub fn known_bits(f: FunctionView, value: Value) -> KnownBits {
    bits_within(f, value, Depth::FULL)
}

/// As [`known_bits`], asking `given` about `value` and what it is computed from.
pub fn known_bits_given(f: FunctionView, value: Value, given: Given) -> KnownBits {
    bits_within(f, value, Depth { given: Some(given), ..Depth::FULL })
}

/// As [`sign_bits`], asking `given` about `value` and what it is computed from.
pub fn sign_bits_given(f: FunctionView, value: Value, given: Given) -> u32 {
    sign_bits_within(f, value, Depth { given: Some(given), ..Depth::FULL })
}

/// The bits of an integer operation, which need not be an instruction yet.
pub fn known_result_bits(f: FunctionView, data: InstData, operands: &[Value]) -> KnownBits {
    result_bits(f, data, operands, Depth::FULL)
}

/// At least this many of the top bits are equal.
pub fn sign_bits(f: FunctionView, value: Value) -> u32 {
    sign_bits_within(f, value, Depth::FULL)
}

pub fn is_non_zero(f: FunctionView, value: Value) -> bool {
    !known_bits(f, value).ones.is_zero() || keeps_a_bit(f, value, Depth::FULL)
}

pub(crate) fn bits_within(f: FunctionView, value: Value, depth: Depth) -> KnownBits {
    let computed = computed_bits(f, value, depth);
    match depth.given.filter(|_| value.as_const().is_none()).and_then(|given| given(value)) {
        Some(given) if !given.differs_from(&computed) => given.both(&computed),
        _ => computed,
    }
}

fn computed_bits(f: FunctionView, value: Value, depth: Depth) -> KnownBits {
    match value {
        Value::Const(constant) => {
            if let Some(int) = f.module.as_int(constant) {
                return KnownBits::exactly(int.clone());
            }
            let exactly = |constant| f.module.int_or_splat(constant).map(KnownBits::exactly);
            let known = match &f.module.constants[constant].kind {
                ConstKind::Aggregate(lanes) => {
                    let lanes = lanes.iter().map(|&lane| exactly(lane));
                    lanes.reduce(|a, b| Some(a?.either(&b?))).flatten()
                }
                _ => exactly(constant),
            };
            known.unwrap_or_else(|| KnownBits::unknown(f.lane_width(value)))
        }
        Value::Inst(inst) if depth.steps > 0 => match f.op(inst) {
            Op::Load(_) | Op::ICmp(_) => KnownBits::unknown(f.lane_width(value)),
            Op::Phi => phi_bits(f, inst, depth.next()),
            _ => result_bits(f, f.data(inst), f.operands(inst), depth.next()),
        },
        _ => KnownBits::unknown(f.lane_width(value)),
    }
}

fn phi_bits(f: FunctionView, phi: Inst, depth: Depth) -> KnownBits {
    let unknown = KnownBits::unknown(f.lane_width(phi.into()));
    if f.operands(phi).len() > MAX_PHI_OPERANDS || !depth.through_phis {
        return unknown;
    }
    // What holds of a value here need not have held of it in an earlier iteration.
    let depth = Depth { given: None, ..depth };
    if let Some(known) = recurrence_bits(f, phi, depth).filter(|known| !known.is_unknown()) {
        return known;
    }
    let others = f.incoming(phi).filter(|&(value, _)| value != phi.into());
    // A phi fans out, so each of its values is looked into by only one step.
    let each = others
        .map(|(value, _)| bits_within(f, value, Depth { steps: depth.steps.min(1), ..depth }));
    each.reduce(|a, b| a.either(&b)).unwrap_or(unknown)
}

/// What every step keeps of the start of `phi(start, phi op step)`.
fn recurrence_bits(f: FunctionView, phi: Inst, depth: Depth) -> Option<KnownBits> {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Shl, Sub, UDiv, URem};
    let &[a, _, b, _] = f.operands(phi) else { return None };
    let (start, next, op, step) = [(a, b), (b, a)].into_iter().find_map(|(start, next)| {
        let (Op::Binary(op), &[last, step]) = f.definition(next)? else { return None };
        (last == phi.into()).then_some((start, next.as_inst()?, op, step))
    })?;
    let bits = |value| bits_within(f, value, Depth { steps: depth.steps.min(2), ..depth });
    let (start, width) = (bits(start), f.lane_width(start));
    Some(KnownBits::with_zeros(match op {
        Add | Sub | Mul => {
            let step = bits(step);
            let low = low_bits(width, start.trailing_zeros().min(step.trailing_zeros()));
            let keeps_sign = if op == Sub { step.is_negative() } else { step.is_non_negative() };
            let stays = keeps_sign && start.is_non_negative() && f.flags(next).contains(Flags::NSW);
            low.or(&high_bits(width, stays.into()))
        }
        Shl => low_bits(width, start.trailing_zeros()),
        LShr | AShr | UDiv | URem => high_bits(width, start.leading_zeros()),
        And => start.zeros,
        _ => return None,
    }))
}

fn result_bits(f: FunctionView, data: InstData, operands: &[Value], depth: Depth) -> KnownBits {
    let types = &f.module.types;
    let width = types.int_width(types.scalar(data.ty)).expect("an integer");
    let bits = |value| bits_within(f, value, depth);
    match (data.op, operands) {
        _ if width > MAX_ANALYSED_WIDTH => KnownBits::unknown(width),
        (Op::Binary(op), &[lhs, rhs]) => match bits(rhs) {
            b if b.is_unknown() && matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor) => b,
            b => binary_bits(op, data.flags, &bits(lhs), &b),
        },
        (Op::Cast(CastOp::Trunc | CastOp::ZExt), &[source]) => bits(source).resize(width),
        (Op::Cast(CastOp::SExt), &[source]) => bits(source).map(|set| set.resize_signed(width)),
        (Op::Select, &[_, a, b]) | (Op::InsertElement, &[a, b, _]) => match bits(b) {
            known if known.is_unknown() => known,
            known => known.either(&bits(a)),
        },
        (Op::ExtractElement, &[vector, _]) => bits(vector),
        (op, _) => match f.called_intrinsic(op, operands) {
            Some((Intrinsic::Ctpop | Intrinsic::Ctlz | Intrinsic::Cttz, arguments)) => {
                let zero_is_poison = arguments.get(1).and_then(|&it| f.as_int(it));
                let most = width - u32::from(zero_is_poison.is_some_and(ApInt::is_one));
                KnownBits::with_zeros(low_bits(width, u32::BITS - most.leading_zeros()).not())
            }
            Some((Intrinsic::Abs, &[x, min_is_poison])) => {
                let low = low_bits(width, bits(x).trailing_zeros());
                let has_no_sign = f.as_int(min_is_poison).is_some_and(ApInt::is_one);
                KnownBits::with_zeros(low.or(&high_bits(width, has_no_sign.into())))
            }
            Some((Intrinsic::Bswap, &[x])) => bits(x).map(|set| {
                let mut bytes = set.to_le_bytes();
                bytes.reverse();
                ApInt::from_le_bytes(width, &bytes)
            }),
            Some((Intrinsic::Smax, &[a, b])) if bits(b).is_non_negative() => {
                bits(a).either(&bits(b)).and(&KnownBits::with_zeros(high_bits(width, 1)))
            }
            Some((Intrinsic::Umin, &[a, b])) => {
                let (a, b) = (bits(a), bits(b));
                let top = high_bits(width, a.leading_zeros().max(b.leading_zeros()));
                a.either(&b).and(&KnownBits::with_zeros(top))
            }
            Some((Intrinsic::Umax | Intrinsic::Smin | Intrinsic::Smax, &[a, b])) => {
                bits(a).either(&bits(b))
            }
            _ => KnownBits::unknown(width),
        },
    }
}

fn binary_bits(op: BinaryOp, flags: Flags, a: &KnownBits, b: &KnownBits) -> KnownBits {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    let width = a.width();
    let top_zeros = |count| KnownBits::with_zeros(high_bits(width, count));
    let least_amount = || b.ones.to_u64().map_or(width, |least| least.min(width.into()) as u32);
    let amount = || b.constant().map(|_| least_amount()).filter(|&amount| amount < width);
    let both_non_negative = a.is_non_negative() && b.is_non_negative();
    match op {
        And => a.and(b),
        Or => a.or(b),
        Xor => a.xor(b),
        Add | Mul => {
            let mut known = if op == Add { a.add(b) } else { a.mul(b) };
            if flags.contains(Flags::NSW) && both_non_negative && !known.is_negative() {
                known.zeros = known.zeros.or(&ApInt::signed_min(width));
            }
            known
        }
        Sub => a.sub(b),
        Shl => match amount() {
            Some(amount) => a.shl(amount),
            None => KnownBits::with_zeros(low_bits(width, a.trailing_zeros() + least_amount())),
        },
        LShr | AShr if op == LShr || a.is_non_negative() => match amount() {
            Some(amount) => a.lshr(amount),
            None => top_zeros(a.leading_zeros() + least_amount()),
        },
        AShr => match amount() {
            Some(amount) => a.map(|set| set.ashr(amount)),
            None => top_zeros(a.ones.not().leading_zeros()).not(),
        },
        UDiv | SDiv if op == UDiv || both_non_negative => {
            let quotient = a.possible().udiv_rem(&b.ones).map(|(most, _)| most.leading_zeros());
            top_zeros(quotient.unwrap_or_else(|| a.leading_zeros()))
        }
        URem | SRem => {
            // Taking away multiples of the divisor leaves the bits below its lowest.
            let low = low_bits(width, b.trailing_zeros());
            let below_divisor = b.possible().sub(&ApInt::new(width, 1)).leading_zeros();
            let top = if op == URem || both_non_negative {
                a.leading_zeros().max(below_divisor)
            } else {
                a.leading_zeros()
            };
            let top = high_bits(width, top);
            KnownBits { zeros: a.zeros.and(&low).or(&top), ones: a.ones.and(&low).and(&top.not()) }
        }
        _ => KnownBits::unknown(width),
    }
}

pub(crate) fn sign_bits_within(f: FunctionView, value: Value, depth: Depth) -> u32 {
    use BinaryOp::{AShr, Add, And, Mul, Or, SDiv, SRem, Shl, Sub, Xor};
    let width = f.lane_width(value);
    let signs = |value| sign_bits_within(f, value, depth.next());
    let fewer = |a, b| match signs(b) {
        1 => 1,
        count => count.min(signs(a)),
    };
    let counted = match f.definition(value).filter(|_| depth.steps > 0) {
        Some((Op::Cast(CastOp::SExt), &[source])) => {
            return signs(source) + width - f.lane_width(source);
        }
        Some((Op::Cast(CastOp::Trunc), &[source])) => {
            signs(source).saturating_sub(f.lane_width(source) - width)
        }
        Some((Op::Binary(AShr), &[source, amount])) => {
            (signs(source) + f.shift_amount(amount).unwrap_or(0)).min(width)
        }
        Some((Op::Binary(Shl), &[source, amount])) => {
            f.shift_amount(amount).map_or(1, |amount| signs(source).saturating_sub(amount))
        }
        Some((Op::Binary(And | Or | Xor), &[a, b]) | (Op::Select, &[_, a, b])) => fewer(a, b),
        Some((Op::Binary(Add | Sub), &[a, b])) => fewer(a, b) - 1,
        Some((Op::Binary(Mul), &[a, b])) => (signs(a) + signs(b)).saturating_sub(width + 1),
        Some((Op::Binary(SDiv), &[dividend, _])) => signs(dividend) - 1,
        Some((Op::Binary(SRem), &[dividend, divisor])) => signs(dividend).max(signs(divisor)),
        _ => 1,
    };
    if counted == width { width } else { counted.max(bits_within(f, value, depth).sign_bits()) }
}

/// Whether `value` comes from one that is not zero by steps that cannot lose its last bit.
fn keeps_a_bit(f: FunctionView, value: Value, depth: Depth) -> bool {
    use BinaryOp::{AShr, Add, LShr, Mul, Or, Shl};
    let Some(inst) = value.as_inst().filter(|_| depth.steps > 0) else {
        return f.int_or_splat(value).is_some_and(|int| !int.is_zero());
    };
    let (flags, keeps) = (f.flags(inst), |value| keeps_a_bit(f, value, depth.next()));
    let loses_nothing = flags.intersects(Flags::NUW | Flags::NSW | Flags::EXACT);
    match (f.op(inst), f.operands(inst)) {
        (Op::Cast(CastOp::ZExt | CastOp::SExt), &[source]) => keeps(source),
        (Op::Binary(Shl | LShr | AShr), &[source, _]) => loses_nothing && keeps(source),
        (Op::Binary(Or), &[a, b]) => keeps(b) || keeps(a),
        (Op::Binary(Add), &[a, b]) => flags.contains(Flags::NUW) && (keeps(b) || keeps(a)),
        (Op::Binary(Mul), &[a, b]) => loses_nothing && keeps(b) && keeps(a),
        (Op::Select, &[_, a, b]) => keeps(b) && keeps(a),
        _ => false,
    }
}
