//! The built-in functions on integers, the comparisons and the conversions, lane by lane.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use irpad_ir::callee::opencl::Builtin;
use irpad_ir::{ApInt, FloatKind};
use irpad_semantics::floats::to_int_saturating;
use irpad_semantics::integers::bound;
use irpad_semantics::softfloat::Round;
use num_bigint::BigInt;

use crate::Val;
use crate::bytes::width;
use crate::host::arguments::misdeclared;
use crate::machine::Machine;
use crate::machine::floats::{
    class_mask, convert_rounding, float_class, from_int, order, to_whole,
};
use crate::stop::Outcome;
use crate::world::Call;

/// Takes the exact values of the arguments, and their width.
type Formula = fn(&[BigInt], u32) -> BigInt;

/// With its number of arguments. The result wraps, unless the name ends in `_sat`.
fn integer_formula(name: &str) -> Option<(usize, Formula)> {
    Some(match name {
        "abs" => (1, |x, _| x[0].magnitude().clone().into()),
        "abs_diff" => (2, |x, _| (&x[0] - &x[1]).magnitude().clone().into()),
        "add_sat" => (2, |x, _| &x[0] + &x[1]),
        "sub_sat" => (2, |x, _| &x[0] - &x[1]),
        "hadd" => (2, |x, _| (&x[0] + &x[1]) >> 1),
        "rhadd" => (2, |x, _| (&x[0] + &x[1] + 1) >> 1),
        "min" => (2, |x, _| (&x[0]).min(&x[1]).clone()),
        "max" => (2, |x, _| (&x[0]).max(&x[1]).clone()),
        "clamp" => (3, |x, _| (&x[0]).max(&x[1]).min(&x[2]).clone()),
        "mul24" => (2, |x, _| &x[0] * &x[1]),
        "mad24" | "mad_sat" => (3, |x, _| &x[0] * &x[1] + &x[2]),
        "mul_hi" => (2, |x, width| (&x[0] * &x[1]) >> width),
        "mad_hi" => (3, |x, width| ((&x[0] * &x[1]) >> width) + &x[2]),
        "upsample" => (2, |x, width| (&x[0] << width) + word(&x[1], width)),
        "clz" => (1, |x, width| (word(&x[0], width).leading_zeros() - (64 - width)).into()),
        "ctz" => (1, |x, width| word(&x[0], width).trailing_zeros().min(width).into()),
        "popcount" => (1, |x, width| word(&x[0], width).count_ones().into()),
        "rotate" => (2, |x, width| {
            let shifted =
                BigInt::from(word(&x[0], width)) << (word(&x[1], width) % u64::from(width));
            (&shifted >> width) | shifted
        }),
        _ => return None,
    })
}

fn word(value: &BigInt, width: u32) -> u64 {
    ApInt::from_big(width, value.clone()).low_word()
}

/// The orders of two floats for which a comparison holds.
fn orders(name: &str) -> Option<&'static [Option<Ordering>]> {
    Some(match name {
        "isequal" => &[Some(Equal)],
        "isnotequal" => &[Some(Less), Some(Greater), None],
        "isgreater" => &[Some(Greater)],
        "isgreaterequal" => &[Some(Greater), Some(Equal)],
        "isless" => &[Some(Less)],
        "islessequal" => &[Some(Less), Some(Equal)],
        "islessgreater" => &[Some(Less), Some(Greater)],
        "isordered" => &[Some(Less), Some(Equal), Some(Greater)],
        "isunordered" => &[None],
        _ => return None,
    })
}

/// The rounding that a name asks for.
pub fn rounding(name: &str) -> Option<Round> {
    Some(match name.rsplit('_').next()? {
        "rte" => Round::NearestTiesToEven,
        "rtz" => Round::TowardZero,
        "rtp" => Round::TowardPositive,
        "rtn" => Round::TowardNegative,
        _ => return None,
    })
}

impl Machine<'_> {
    pub(super) fn integer_builtin(
        &mut self,
        builtin: Builtin,
        call: &Call,
    ) -> Outcome<Option<Val>> {
        let Some((count, formula)) = integer_formula(builtin.name) else { return Ok(None) };
        let types = &self.module.types;
        let Some(bits @ ..=64) = types.int_width(types.scalar(call.argument(0)?.1)) else {
            return Ok(None);
        };
        let result_bits = self.result_bits(call)?;
        let saturates = builtin.name.ends_with("_sat");
        self.on_lanes(call, count, &|x| {
            let exact: Vec<_> = x.iter().map(|bits| exact(bits, builtin.is_signed)).collect();
            narrowed(formula(&exact, bits), result_bits, saturates.then_some(builtin.is_signed))
        })
    }

    /// True is 1 for scalars, and -1 for the lanes of vectors.
    pub(super) fn relation(&mut self, builtin: Builtin, call: &Call) -> Outcome<Option<Val>> {
        let (orders, classes) = match builtin.name {
            "isnan" => (None, class_mask("nan")),
            "isinf" => (None, class_mask("inf")),
            "isnormal" => (None, class_mask("norm")),
            "isfinite" => (None, class_mask("norm sub zero")),
            "signbit" => (None, 0),
            name => match orders(name) {
                None => return Ok(None),
                found => (found, 0),
            },
        };
        let (kind, bits) = (self.float_kind_of(call.argument(0)?.1)?, self.result_bits(call)?);
        let truth = if self.module.types.is_vector(call.result_type) { -1 } else { 1 };
        self.on_lanes(call, 1 + usize::from(orders.is_some()), &|x| {
            let holds = match orders {
                Some(orders) => orders.contains(&order(kind, &x[0], &x[1])),
                None if classes == 0 => x[0].is_negative(),
                None => float_class(kind, &x[0]) & classes != 0,
            };
            ApInt::from_i64(bits, if holds { truth } else { 0 })
        })
    }

    /// `convert_uchar4_sat_rte` and its kin. A float that does not fit an integer saturates in
    /// any case, which OpenCL leaves to the device.
    pub(super) fn conversion(&mut self, builtin: Builtin, call: &Call) -> Outcome<Option<Val>> {
        let target = builtin.name.trim_start_matches("convert_");
        let (types, bits) = (&self.module.types, self.result_bits(call)?);
        let [from, to] =
            [call.argument(0)?.1, call.result_type].map(|ty| types.float_kind(types.scalar(ty)));
        let (gives_signed, round) = (!target.starts_with('u'), rounding(target));
        self.on_lanes(call, 1, &|x| match (from, to) {
            (None, None) => narrowed(
                exact(&x[0], builtin.is_signed),
                bits,
                target.contains("_sat").then_some(gives_signed),
            ),
            (Some(from), None) => to_int_saturating(
                from,
                &to_whole(from, &x[0], round.unwrap_or(Round::TowardZero)),
                bits,
                gives_signed,
            ),
            (_, Some(to)) => {
                // An `fp128` holds any of OpenCL's integers exactly.
                let float = if from.is_some() {
                    x[0].clone()
                } else {
                    from_int(FloatKind::Fp128, &x[0], builtin.is_signed)
                };
                convert_rounding(
                    from.unwrap_or(FloatKind::Fp128),
                    to,
                    &float,
                    round.unwrap_or(Round::NearestTiesToEven),
                )
            }
        })
    }

    fn result_bits(&self, call: &Call) -> Outcome<u32> {
        match width(self.module, self.module.types.scalar(call.result_type)) {
            bits @ 1..=64 => Ok(bits),
            _ => misdeclared(),
        }
    }

    /// The call must have `count` arguments, all with lanes of one type.
    fn on_lanes(
        &mut self,
        call: &Call,
        count: usize,
        function: &dyn Fn(&[ApInt]) -> ApInt,
    ) -> Outcome<Option<Val>> {
        self.require_numbers(call, count, count)?;
        let lane = &mut |machine: &mut Self, lanes: &[Val]| {
            Ok(machine.integers(lanes)?.map_or(Val::Poison, |bits| Val::Bits(function(&bits))))
        };
        self.each_lane(call.arguments, lane).map(Some)
    }

    /// The call must have `count` numbers or vectors of them, the first `alike` with lanes of one type.
    pub(super) fn require_numbers(&self, call: &Call, count: usize, alike: usize) -> Outcome<()> {
        let types = &self.module.types;
        let lanes: Vec<_> = call.argument_types.iter().map(|&ty| types.scalar(ty)).collect();
        let is_number = |&ty| types.int_width(ty).is_some() || types.float_kind(ty).is_some();
        let suits = lanes.len() == count
            && lanes.iter().all(is_number)
            && lanes[..alike].iter().all(|&ty| ty == lanes[0]);
        if suits { Ok(()) } else { misdeclared() }
    }
}

fn exact(bits: &ApInt, is_signed: bool) -> BigInt {
    if is_signed { bits.to_signed() } else { bits.to_unsigned() }
}

/// Wraps, or saturates to a signed or an unsigned type.
fn narrowed(value: BigInt, width: u32, saturate_signed: Option<bool>) -> ApInt {
    let wrapped = ApInt::from_big(width, value.clone());
    match saturate_signed {
        Some(signed) if exact(&wrapped, signed) != value => {
            bound(width, signed, value < BigInt::ZERO)
        }
        _ => wrapped,
    }
}
