//! The built-in functions that choose among lanes or combine them, and those with two results.

use irpad_ir::callee::opencl::Builtin;
use irpad_ir::{Access, ApInt, BinaryOp, Flags};

use crate::Val;
use crate::bytes::filled;
use crate::host::arguments::misdeclared;
use crate::machine::Machine;
use crate::machine::floats::{from_f64, to_f64};
use crate::stop::Outcome;
use crate::world::Call;

/// Takes the lanes of all arguments, end to end, and which lane of the result is wanted.
type Geometry = fn(&[f64], usize) -> f64;

/// With its number of arguments.
fn geometry(name: &str) -> Option<(usize, Geometry)> {
    Some(match name.strip_prefix("fast_").unwrap_or(name) {
        "dot" => (2, |x, _| pairs(x).map(|(a, b)| a * b).sum()),
        "length" => (1, |x, _| length(x.iter().copied())),
        "distance" => (2, |x, _| length(pairs(x).map(|(a, b)| a - b))),
        "normalize" => (1, |x, lane| normalized(x, lane % x.len())),
        "cross" => (2, |x, lane| {
            let at = |step: usize| pairs(x).nth((lane + step) % 3).unwrap_or_default();
            if lane < 3 { at(1).0 * at(2).1 - at(2).0 * at(1).1 } else { 0.0 }
        }),
        _ => return None,
    })
}

fn pairs(both: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    both.iter().copied().zip(both[both.len() / 2..].iter().copied())
}

fn length(lanes: impl Iterator<Item = f64>) -> f64 {
    // `hypot` alone lets an infinity hide a NaN.
    lanes
        .fold(0.0, |sum, x| if sum.is_nan() || x.is_nan() { f64::NAN } else { libm::hypot(sum, x) })
}

/// Scaling first keeps the length finite and normal. Infinite lanes count as 1, and then others as 0.
fn normalized(lanes: &[f64], lane: usize) -> f64 {
    let largest = lanes.iter().fold(0.0, |largest, x| x.abs().max(largest));
    let scaled = |&x: &f64| match largest {
        0.0 => x,
        _ if x.is_infinite() => x.signum(),
        _ => x / largest,
    };
    match length(lanes.iter().map(scaled)) {
        0.0 => lanes[lane],
        length => scaled(&lanes[lane]) / length,
    }
}

fn fraction(x: f64, most: f64) -> f64 {
    if x == 0.0 || x.is_infinite() {
        0.0_f64.copysign(x)
    } else {
        (x - libm::floor(x)).clamp(0.0, most)
    }
}

impl Machine<'_> {
    pub(super) fn vector_builtin(&mut self, builtin: Builtin, call: &Call) -> Outcome<Option<Val>> {
        let (module, arguments) = (self.module, call.arguments);
        Ok(Some(match builtin.name {
            "any" | "all" => {
                self.require_numbers(call, 1, 1)?;
                let Some(lanes) = self.integers(arguments[0].lanes())? else {
                    return Ok(Some(Val::Poison));
                };
                let set = lanes.iter().filter(|lane| lane.is_negative()).count();
                call.giving(
                    module,
                    if builtin.name == "any" { set > 0 } else { set == lanes.len() }.into(),
                )
            }
            "select" => {
                self.require_numbers(call, 3, 2)?;
                let by_sign = module.types.is_vector(call.result_type);
                self.each_lane(arguments, &mut |machine, lanes| {
                    let is_set =
                        |bits: ApInt| if by_sign { bits.is_negative() } else { !bits.is_zero() };
                    Ok(machine
                        .settle(&lanes[2])
                        .map_or(Val::Poison, |bits| lanes[usize::from(is_set(bits))].clone()))
                })?
            }
            "bitselect" => {
                self.require_numbers(call, 3, 3)?;
                self.each_lane(arguments, &mut |machine, lanes| {
                    let differing =
                        machine.binary(BinaryOp::Xor, Flags::empty(), &lanes[0], &lanes[1])?;
                    let flipped =
                        machine.binary(BinaryOp::And, Flags::empty(), &differing, &lanes[2])?;
                    machine.binary(BinaryOp::Xor, Flags::empty(), &lanes[0], &flipped)
                })?
            }
            "shuffle" | "shuffle2" => {
                let sources = 1 + usize::from(builtin.name == "shuffle2");
                self.require_numbers(call, sources + 1, sources)?;
                let all: Vec<&Val> = arguments[..sources].iter().flat_map(Val::lanes).collect();
                self.each_lane(&arguments[sources..], &mut |machine, index| {
                    let chosen =
                        machine.settle(&index[0]).map(|index| index.low_word() % all.len() as u64);
                    Ok(chosen.map_or(Val::Poison, |lane| all[lane as usize].clone()))
                })?
            }
            "sincos" => self.with_second_result(call, libm::sin, libm::cos)?,
            "fract" => {
                let kind = self.float_kind_of(call.argument(0)?.1)?;
                let below_one = to_f64(kind, &from_f64(kind, 1.0).sub(&ApInt::new(kind.bits(), 1)));
                self.with_second_result(call, |x| fraction(x, below_one), libm::floor)?
            }
            "modf" => self.with_second_result(call, |x| libm::modf(x).0, libm::trunc)?,
            name => match geometry(name) {
                Some(function) => self.geometry(function, call)?,
                None => return Ok(None),
            },
        }))
    }

    fn geometry(&mut self, (count, function): (usize, Geometry), call: &Call) -> Outcome<Val> {
        self.require_numbers(call, count, count)?;
        let (module, kind) = (self.module, self.float_kind_of(call.argument_types[0])?);
        let lanes: Vec<Val> = call.arguments.iter().flat_map(Val::lanes).cloned().collect();
        let results = module.types.lanes(call.result_type).unwrap_or(1) as usize;
        if lanes.len() > 4 * count || results > 4 {
            return misdeclared();
        }
        let results = (0..results).map(|lane| self.formula(kind, &lanes, |x| function(x, lane)));
        let mut results = results.collect::<Outcome<Vec<_>>>()?.into_iter();
        filled(module, call.result_type, &mut |_| results.next().unwrap_or(Val::Poison))
    }

    /// The second result is stored through the second argument.
    fn with_second_result(
        &mut self,
        call: &Call,
        first: impl Fn(f64) -> f64,
        second: fn(f64) -> f64,
    ) -> Outcome<Val> {
        let (ty, address) = (call.argument(0)?.1, Val::Pointer(call.pointer(1)?));
        let (kind, x) = (self.float_kind_of(ty)?, &call.arguments[..1]);
        let stored = self.formula(kind, x, |x| second(x[0]))?;
        let align = self.natural_align(self.module.types.scalar(ty));
        self.store(ty, &stored, &address, Access::plain(align))?;
        self.formula(kind, x, |x| first(x[0]))
    }
}
