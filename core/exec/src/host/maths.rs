//! The floating-point functions that C and OpenCL share, on scalars and vectors.

use irpad_ir::Intrinsic::{self, *};
use irpad_ir::callee::LibFunc;
use irpad_ir::{FloatKind, Type};

use super::arguments::misdeclared;
use crate::Val;
use crate::machine::{Application, Machine};
use crate::stop::Outcome;
use crate::world::Call;

#[derive(Clone, Copy)]
pub enum Function {
    /// The intrinsic of the same meaning.
    Like(Intrinsic),
    /// Computed in doubles, and then rounded.
    Formula(fn(&[f64]) -> f64),
    /// The same, of a float and an `int`.
    WithInt(fn(f64, i32) -> f64),
}
use Function::{Formula, Like, WithInt};

/// The function of C that OpenCL has under the same name.
pub fn common(name: &str) -> Option<(usize, Function)> {
    of(LibFunc::from_name(name.as_bytes()).filter(|function| function.name() == name)?)
}

/// With its number of arguments.
pub fn of(function: LibFunc) -> Option<(usize, Function)> {
    let meaning = match function {
        LibFunc::Cbrt => Formula(|x| libm::cbrt(x[0])),
        LibFunc::Expm1 => Formula(|x| libm::expm1(x[0])),
        LibFunc::Log1p => Formula(|x| libm::log1p(x[0])),
        LibFunc::Asinh => Formula(|x| libm::asinh(x[0])),
        // libm's gives a number for some large negative arguments.
        LibFunc::Acosh => Formula(|x| if x[0] < 1.0 { f64::NAN } else { libm::acosh(x[0]) }),
        LibFunc::Atanh => Formula(|x| libm::atanh(x[0])),
        LibFunc::Erf => Formula(|x| libm::erf(x[0])),
        LibFunc::Erfc => Formula(|x| libm::erfc(x[0])),
        LibFunc::Tgamma => Formula(|x| libm::tgamma(x[0])),
        LibFunc::Lgamma => Formula(|x| libm::lgamma(x[0])),
        LibFunc::Hypot => Formula(|x| libm::hypot(x[0], x[1])),
        LibFunc::Fmod => Formula(|x| libm::fmod(x[0], x[1])),
        LibFunc::Remainder => Formula(|x| libm::remainder(x[0], x[1])),
        LibFunc::Fdim => Formula(|x| libm::fdim(x[0], x[1])),
        _ => Like(function.intrinsic().filter(|_| function.is_maths())?),
    };
    Some((function.param_count(), meaning))
}

impl Machine<'_> {
    pub(super) fn maths(
        &mut self,
        (count, function): (usize, Function),
        call: &Call,
    ) -> Outcome<Val> {
        let (types, first) = (&self.module.types, call.argument(0)?.1);
        let kind = self.float_kind_of(first)?;
        let takes_integer = matches!(function, Like(Ldexp) | WithInt(_));
        let gives_integer = matches!(function, Like(Lrint | Llrint | Lround | Llround));
        let suits = |ty: Type, is_integer: bool| match is_integer {
            true => types.int_width(types.scalar(ty)).is_some(),
            false => types.scalar(ty) == types.scalar(first),
        };
        if call.arguments.len() != count
            || !suits(call.result_type, gives_integer)
            || !call.argument_types[1..].iter().all(|&ty| suits(ty, takes_integer))
        {
            return misdeclared();
        }
        match function {
            Formula(formula) => self.formula(kind, call.arguments, formula),
            WithInt(formula) => self.each_lane(call.arguments, &mut |machine, lanes| {
                let Some(bits) = machine.integers(lanes)? else { return Ok(Val::Poison) };
                let Some(int) = bits[1].to_i64().and_then(|int| i32::try_from(int).ok()) else {
                    return misdeclared();
                };
                machine.inexact(kind, &bits[..1], |x| formula(x[0], int)).map(Val::Bits)
            }),
            Like(intrinsic) => {
                let (arguments, result) = (call.arguments, call.result_type);
                let flags = self.module.body(call.caller).expect("a caller").flags(call.inst);
                let application = Application { intrinsic, flags, arguments, first, result };
                Ok(self.apply(application)?.expect("the tables name only known intrinsics"))
            }
        }
    }

    /// Lane by lane.
    pub(super) fn formula(
        &mut self,
        kind: FloatKind,
        arguments: &[Val],
        formula: impl Fn(&[f64]) -> f64,
    ) -> Outcome<Val> {
        self.each_lane(arguments, &mut |machine, lanes| match machine.integers(lanes)? {
            Some(bits) => machine.inexact(kind, &bits, &formula).map(Val::Bits),
            None => Ok(Val::Poison),
        })
    }

    /// Of a float, or of a vector's lanes.
    pub(super) fn float_kind_of(&self, ty: Type) -> Outcome<FloatKind> {
        let types = &self.module.types;
        types.float_kind(types.scalar(ty)).map_or_else(misdeclared, Ok)
    }
}
