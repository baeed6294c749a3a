//! The floating-point functions that OpenCL has beyond C's, within the specification's error bounds
//! and with its results for zeros, infinities and NaN.

use std::cmp::Ordering::{self, Greater, Less};
use std::f64::consts::PI;

use irpad_ir::Intrinsic::{Fmuladd, Maxnum, Minnum};
use irpad_ir::callee::opencl::Builtin;
use irpad_ir::{Access, ApInt, FloatKind, Type};

use crate::Val;
use crate::host::arguments::misdeclared;
use crate::host::maths::Function::{self, Formula, Like, WithInt};
use crate::host::maths::common;
use crate::machine::Machine;
use crate::machine::floats::{from_f64, to_f64};
use crate::stop::Outcome;
use crate::world::Call;

/// With its number of arguments.
fn function(name: &str) -> Option<(usize, Function)> {
    let name = name.strip_prefix("native_").or(name.strip_prefix("half_")).unwrap_or(name);
    Some(match name {
        "mad" => (3, Like(Fmuladd)),
        "powr" => (
            2,
            Formula(|x| {
                if (x[1] * libm::log2(x[0])).is_nan() {
                    f64::NAN
                } else {
                    libm::pow(x[0].abs(), x[1])
                }
            }),
        ),
        // Not `llvm.powi`, whose error grows with the exponent.
        "pown" => (2, WithInt(|x, n| libm::pow(x, n.into()))),
        // libm's own comes close to the bound of 3 ulps.
        "exp10" => (1, Formula(|x| libm::pow(10.0, x[0]))),
        "rootn" => (2, WithInt(rootn)),
        "sinpi" => (1, Formula(|x| sinpi(x[0]))),
        "cospi" => (1, Formula(|x| cospi(x[0]))),
        "tanpi" => (1, Formula(|x| sinpi(x[0]) / cospi(x[0]))),
        "asinpi" => (1, Formula(|x| libm::asin(x[0]) / PI)),
        "acospi" => (1, Formula(|x| libm::acos(x[0]) / PI)),
        "atanpi" => (1, Formula(|x| libm::atan(x[0]) / PI)),
        "atan2pi" => (2, Formula(|x| libm::atan2(x[0], x[1]) / PI)),
        "maxmag" => (2, Formula(|x| by_magnitude(x, Greater).unwrap_or(libm::fmax(x[0], x[1])))),
        "minmag" => (2, Formula(|x| by_magnitude(x, Less).unwrap_or(libm::fmin(x[0], x[1])))),
        "logb" => (1, Formula(|x| logb(x[0]))),
        "min" | "fmin_common" => (2, Like(Minnum)),
        "max" | "fmax_common" => (2, Like(Maxnum)),
        "rsqrt" => (1, Formula(|x| 1.0 / libm::sqrt(x[0]))),
        "recip" => (1, Formula(|x| 1.0 / x[0])),
        "divide" => (2, Formula(|x| x[0] / x[1])),
        "degrees" => (1, Formula(|x| x[0] * (180.0 / PI))),
        "radians" => (1, Formula(|x| x[0] * (PI / 180.0))),
        "sign" => (
            1,
            Formula(|x| {
                if x[0].is_nan() {
                    0.0
                } else if x[0] == 0.0 {
                    x[0]
                } else {
                    x[0].signum()
                }
            }),
        ),
        "step" => (2, Formula(|x| if x[1] < x[0] { 0.0 } else { 1.0 })),
        "clamp" | "fclamp" => (3, Formula(|x| libm::fmin(libm::fmax(x[0], x[1]), x[2]))),
        "mix" => (3, Formula(|x| x[0] + (x[1] - x[0]) * x[2])),
        "smoothstep" => (
            3,
            Formula(|x| {
                let t = ((x[2] - x[0]) / (x[1] - x[0])).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            }),
        ),
        _ => return common(name),
    })
}

/// Gives a float, and an `int` to store.
type WithStoredInt = fn(&[f64]) -> (f64, i32);

/// With its number of arguments before the pointer.
fn function_with_stored_int(name: &str) -> Option<(usize, WithStoredInt)> {
    Some(match name {
        "frexp" => (1, |x| if x[0].is_finite() { libm::frexp(x[0]) } else { (x[0], 0) }),
        "lgamma_r" => (1, |x| {
            let (value, sign) = libm::lgamma_r(x[0]);
            let is_pole = x[0] <= 0.0 && x[0] == libm::floor(x[0]);
            (value, if is_pole { 0 } else { sign })
        }),
        // OpenCL gives seven bits of the quotient.
        "remquo" => (2, |x| {
            let (remainder, quotient) = libm::remquo(x[0], x[1]);
            (remainder, quotient % 128)
        }),
        _ => return None,
    })
}

fn rootn(x: f64, n: i32) -> f64 {
    let is_odd = n % 2 != 0;
    if n == 0 || x < 0.0 && !is_odd {
        return f64::NAN;
    }
    // The error of `1 / n` grows with the logarithm of `x`, so whole powers of two go first.
    let shift = if x.is_finite() { libm::frexp(x).1 / n } else { 0 };
    let rest = libm::ldexp(x.abs(), -shift * n);
    let root = libm::ldexp(libm::pow(rest, 1.0 / f64::from(n)), shift);
    if is_odd { root.copysign(x) } else { root }
}

/// The argument is reduced before it is multiplied by pi, since that is exact.
fn sinpi(x: f64) -> f64 {
    let reduced = libm::remainder(x, 2.0);
    match reduced.abs().min(1.0 - reduced.abs()) {
        0.0 => 0.0_f64.copysign(x),
        nearest => libm::sin(PI * nearest).copysign(reduced),
    }
}

fn cospi(x: f64) -> f64 {
    libm::sin(PI * (0.5 - libm::remainder(x, 2.0).abs()))
}

/// The one of two whose magnitude is in this order to the other's.
fn by_magnitude(x: &[f64], wanted: Ordering) -> Option<f64> {
    let order = x[0].abs().partial_cmp(&x[1].abs()).filter(|order| order.is_ne())?;
    Some(x[usize::from(order != wanted)])
}

fn logb(x: f64) -> f64 {
    if x.is_finite() && x != 0.0 { libm::ilogb(x).into() } else { libm::log2(x.abs()) }
}

/// With clang's `FP_ILOGB0` and `FP_ILOGBNAN`.
fn ilogb(x: f64) -> i32 {
    if x.is_nan() { i32::MAX } else { logb(x) as i32 }
}

fn nextafter(kind: FloatKind, from: &ApInt, to: &ApInt) -> ApInt {
    let (x, y, one) = (to_f64(kind, from), to_f64(kind, to), ApInt::new(kind.bits(), 1));
    match x.partial_cmp(&y) {
        None => from_f64(kind, f64::NAN),
        Some(Ordering::Equal) => to.clone(),
        _ if x == 0.0 => from_f64(kind, 0.0_f64.copysign(y)).add(&one),
        Some(order) if order.is_lt() == (x > 0.0) => from.add(&one),
        Some(_) => from.sub(&one),
    }
}

fn int(value: i32) -> Val {
    Val::Bits(ApInt::from_i64(32, value.into()))
}

impl Machine<'_> {
    pub(super) fn maths_builtin(&mut self, builtin: Builtin, call: &Call) -> Outcome<Option<Val>> {
        let value = match builtin.name {
            "ilogb" => self.on_floats(call, 1, 1, &|kind, x| int(ilogb(to_f64(kind, &x[0])))),
            "nextafter" => {
                self.on_floats(call, 2, 2, &|kind, x| Val::Bits(nextafter(kind, &x[0], &x[1])))
            }
            "nan" => {
                self.require_numbers(call, 1, 1)?;
                let kind = self.float_kind_of(call.result_type)?;
                self.each_lane(call.arguments, &mut |machine, _| {
                    Ok(Val::Bits(machine.noting_nan(kind, from_f64(kind, f64::NAN))))
                })
            }
            name => match (function(name), function_with_stored_int(name)) {
                (Some(function), _) => self.maths(function, call),
                (_, Some(function)) => self.with_stored_int(function, call),
                _ => return Ok(None),
            },
        };
        value.map(Some)
    }

    fn with_stored_int(
        &mut self,
        (count, function): (usize, WithStoredInt),
        call: &Call,
    ) -> Outcome<Val> {
        let ints = self.on_floats(call, count + 1, count, &|kind, x| {
            int(function(&Vec::from_iter(x.iter().map(|bits| to_f64(kind, bits)))).1)
        })?;
        let (start, access) = (call.pointer(count)?, Access::plain(self.natural_align(Type::I32)));
        for (lane, index) in ints.lanes().iter().zip(0..) {
            self.store(Type::I32, lane, &Val::Pointer(start.offset(4 * index)), access)?;
        }
        let kind = self.float_kind_of(call.argument_types[0])?;
        self.formula(kind, &call.arguments[..count], |x| function(x).0)
    }

    /// Lane by lane, of the first `floats` of `count` arguments, which must have one type.
    fn on_floats(
        &mut self,
        call: &Call,
        count: usize,
        floats: usize,
        function: &dyn Fn(FloatKind, &[ApInt]) -> Val,
    ) -> Outcome<Val> {
        let (ty, types) = (call.argument(0)?.1, call.argument_types);
        let kind = self.float_kind_of(ty)?;
        if types.len() != count || types[..floats].iter().any(|&it| it != ty) || kind.bits() > 64 {
            return misdeclared();
        }
        self.each_lane(&call.arguments[..floats], &mut |machine, lanes| {
            Ok(machine.integers(lanes)?.map_or(Val::Poison, |bits| function(kind, &bits)))
        })
    }
}
