//! The functions that the work-items of a group or a sub-group call together: barriers,
//! reductions, scans, ballots and shuffles.

use irpad_ir::BinaryOp::{Add, And, FAdd, FMul, Mul, Or, Xor};
use irpad_ir::Intrinsic::{Maxnum, Minnum, Smax, Smin, Umax, Umin};
use irpad_ir::callee::opencl::Builtin;
use irpad_ir::{ApInt, Module, Step, Type};

use super::work_item::{WorkItem, integers, linear};
use crate::bytes::{filled, width};
use crate::host::arguments::misdeclared;
use crate::machine::Machine;
use crate::machine::floats::from_f64;
use crate::stop::Outcome;
use crate::{Call, Choice, Val};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Group,
    SubGroup,
}

/// One work-item's part in a collective.
pub struct Request {
    pub scope: Scope,
    ty: Type,
    action: Action,
}

pub enum Action {
    Wait,
    /// `None` if the lane gives no value.
    Fold(Step, Extent, Option<Val>),
    Ballot(bool),
    /// Offers some values, and takes the one with this index from that work-item.
    Read {
        offered: Vec<Val>,
        index: usize,
        from: u64,
    },
}

/// Whose values a work-item gets the fold of.
#[derive(Clone, Copy)]
pub enum Extent {
    All,
    Inclusive,
    Exclusive,
    Cluster(u64),
}

/// SPIR-V's names, in the order of the numbers that the `Wave` intrinsics take.
#[rustfmt::skip]
pub const OPERATIONS: [(&str, Step); 13] = [
    ("IAdd", Step::Binary(Add)), ("IMul", Step::Binary(Mul)),
    ("UMin", Step::Call(Umin)), ("UMax", Step::Call(Umax)),
    ("SMin", Step::Call(Smin)), ("SMax", Step::Call(Smax)),
    ("Or", Step::Binary(Or)), ("Xor", Step::Binary(Xor)), ("And", Step::Binary(And)),
    ("FAdd", Step::Binary(FAdd)), ("FMul", Step::Binary(FMul)),
    ("FMin", Step::Call(Minnum)), ("FMax", Step::Call(Maxnum)),
];

pub fn operation(name: &str) -> Option<Step> {
    let name = name.trim_start_matches("Bitwise").trim_start_matches("Logical");
    OPERATIONS.iter().find(|it| it.0 == name).map(|it| it.1)
}

impl Request {
    pub fn new(scope: Scope, call: &Call, action: Action) -> Self {
        Self { scope, ty: call.result_type, action }
    }

    /// `None` unless the built-in is a collective of OpenCL or SPIR-V.
    pub fn of(
        module: &Module,
        builtin: Builtin,
        call: &Call,
        item: WorkItem,
    ) -> Outcome<Option<Self>> {
        let name = builtin.name.trim_start_matches("intel_");
        let scope_argument =
            || call.number(0).map(|it| if it == 3 { Scope::SubGroup } else { Scope::Group });
        let (scope, action) = if name == "barrier" {
            (Scope::Group, Some(Action::Wait))
        } else if name == "__spirv_ControlBarrier" {
            (scope_argument()?, Some(Action::Wait))
        } else if let Some(name) = name.strip_prefix("work_group_") {
            (Scope::Group, opencl_action(module, name, builtin.is_signed, call, item)?)
        } else if let Some(name) = name.strip_prefix("sub_group_") {
            let name = name.trim_start_matches("non_uniform_");
            (Scope::SubGroup, opencl_action(module, name, builtin.is_signed, call, item)?)
        } else if let Some(name) = name.strip_prefix("__spirv_Subgroup") {
            (Scope::SubGroup, shuffle(name.trim_end_matches("INTEL"), call, 0, item)?)
        } else if let Some(name) = name.strip_prefix("__spirv_Group") {
            (scope_argument()?, spirv_action(name.trim_start_matches("NonUniform"), call, item)?)
        } else {
            return Ok(None);
        };
        Ok(action.map(|action| Self::new(scope, call, action)))
    }
}

fn opencl_action(
    module: &Module,
    name: &str,
    is_signed: bool,
    call: &Call,
    item: WorkItem,
) -> Outcome<Option<Action>> {
    let extent = match name.rsplit_once('_').map_or(name, |it| it.0) {
        "barrier" => return Ok(Some(Action::Wait)),
        "any" | "all" | "ballot" => return vote(name, call, 0),
        "reduce" => Extent::All,
        "scan_inclusive" => Extent::Inclusive,
        "scan_exclusive" => Extent::Exclusive,
        "clustered_reduce" => Extent::Cluster(call.number(1)?),
        _ => return shuffle(&name.replace('_', ""), call, 0, item),
    };
    let is_float = module.types.float_kind(module.types.scalar(call.result_type)).is_some();
    let step = match (name.rsplit('_').next().unwrap_or(name), is_float, is_signed) {
        ("add", true, _) => Step::Binary(FAdd),
        ("mul", true, _) => Step::Binary(FMul),
        ("min", true, _) => Step::Call(Minnum),
        ("max", true, _) => Step::Call(Maxnum),
        ("add", ..) => Step::Binary(Add),
        ("mul", ..) => Step::Binary(Mul),
        ("min", ..) => Step::Call(if is_signed { Smin } else { Umin }),
        ("max", ..) => Step::Call(if is_signed { Smax } else { Umax }),
        ("and", ..) => Step::Binary(And),
        ("or", ..) => Step::Binary(Or),
        ("xor", ..) => Step::Binary(Xor),
        _ => return Ok(None),
    };
    Ok(Some(Action::Fold(step, extent, Some(operand(call, 0)?))))
}

/// The first argument is the scope.
fn spirv_action(name: &str, call: &Call, item: WorkItem) -> Outcome<Option<Action>> {
    let Some(step) = operation(name) else {
        return match name {
            "Any" | "All" | "Ballot" => vote(&name.to_ascii_lowercase(), call, 1),
            _ => shuffle(name, call, 1, item),
        };
    };
    let extent = match call.number(1)? {
        0 => Extent::All,
        1 => Extent::Inclusive,
        2 => Extent::Exclusive,
        _ => Extent::Cluster(call.number(3)?),
    };
    Ok(Some(Action::Fold(step, extent, Some(operand(call, 2)?))))
}

fn vote(name: &str, call: &Call, at: usize) -> Outcome<Option<Action>> {
    let bits = call.bits(at)?;
    let op = match name {
        "ballot" => return Ok(Some(Action::Ballot(!bits.is_zero()))),
        "any" => Or,
        "all" => And,
        _ => return Ok(None),
    };
    let truth = Val::int(bits.width(), (!bits.is_zero()).into());
    operand(call, at).map(|_| Some(Action::Fold(Step::Binary(op), Extent::All, Some(truth))))
}

/// Intel's forms of up and down take two values, which stand for two sub-groups side by side.
fn shuffle(name: &str, call: &Call, at: usize, item: WorkItem) -> Outcome<Option<Action>> {
    let (lane, size) = (item.lane(), u64::from(item.sub_group_size));
    let count = call.arguments.len().saturating_sub(at);
    let number = |index| call.number(at + index);
    let (values, index, from) = match (&*name.to_ascii_lowercase(), count) {
        ("broadcast", 2..) => {
            let id = call.arguments[at + 1..].iter().flat_map(Val::lanes);
            let mut id = id.map(|it| if let Val::Bits(it) = it { it.low_word() } else { u64::MAX });
            (1, 0, linear([(); 3].map(|()| id.next().unwrap_or(0)), item.range.local_size))
        }
        ("shuffle", _) => (1, 0, number(1)?),
        ("shufflexor", _) => (1, 0, lane ^ number(1)?),
        ("shuffledown", 2) => (1, 0, lane.wrapping_add(number(1)?)),
        ("shuffleup", 2) => (1, 0, lane.wrapping_sub(number(1)?)),
        ("shuffledown", _) => {
            let place = lane.wrapping_add(number(2)?);
            (2, place / size, place % size)
        }
        ("shuffleup", _) => {
            let place = (lane + size).wrapping_sub(number(2)?);
            (2, place / size, place % size)
        }
        _ => return Ok(None),
    };
    let offered = (at..at + values).map(|index| operand(call, index)).collect::<Outcome<_>>()?;
    Ok(Some(Action::Read { offered, index: index.min(2) as usize, from }))
}

/// An argument that has the type of the result.
pub fn operand(call: &Call, index: usize) -> Outcome<Val> {
    let (value, ty) = call.argument(index)?;
    if ty == call.result_type { Ok(value.clone()) } else { misdeclared() }
}

impl Machine<'_> {
    /// The answers to the work-items that have met at one call.
    pub(super) fn collect(&mut self, requests: &[(WorkItem, &Request)]) -> Outcome<Vec<Val>> {
        let place = |(item, request): &(WorkItem, &Request)| match request.scope {
            Scope::Group => item.local_index(),
            Scope::SubGroup => item.lane(),
        };
        let mut actions: Vec<_> = requests.iter().map(|it| (place(it), &it.1.action)).collect();
        actions.sort_by_key(|it| it.0);
        let mut total = None;
        let mut answer = |own: &(WorkItem, &Request)| match (&own.1.action, &total) {
            (Action::Fold(_, Extent::All, _), Some(total)) => Ok(Val::clone(total)),
            _ => Ok(total.insert(self.answer(place(own), own.1, &actions)?).clone()),
        };
        requests.iter().map(&mut answer).collect()
    }

    fn answer(&mut self, own: u64, request: &Request, all: &[(u64, &Action)]) -> Outcome<Val> {
        let (module, ty) = (self.module, request.ty);
        match request.action {
            Action::Wait => Ok(Val::void()),
            Action::Ballot(_) => {
                let set = all.iter().filter(|it| it.0 < 64 && matches!(it.1, Action::Ballot(true)));
                let mask = set.fold(0, |mask, it| mask | 1 << it.0);
                integers(module, ty, |word| [mask, mask >> 32].get(word).map_or(0, |it| *it))
            }
            Action::Read { index, from, .. } => {
                match all.binary_search_by_key(&from, |it| it.0).map(|at| all[at].1) {
                    Ok(Action::Read { offered, .. }) if index < offered.len() => {
                        Ok(offered[index].clone())
                    }
                    _ => filled(module, ty, &mut |ty| Val::undef(width(module, ty))),
                }
            }
            Action::Fold(step, extent, _) => {
                let counts = |other: u64| match extent {
                    Extent::All => true,
                    Extent::Inclusive => other <= own,
                    Extent::Exclusive => other < own,
                    Extent::Cluster(size) => other.checked_div(size) == own.checked_div(size),
                };
                let mut values = all.iter().filter(|it| counts(it.0)).filter_map(|it| match it.1 {
                    Action::Fold(_, _, value) => value.as_ref(),
                    _ => None,
                });
                let identity = identity(module, step, module.types.scalar(ty))?;
                let Some(first) = values.next() else {
                    return filled(module, ty, &mut |_| Val::Bits(identity.clone()));
                };
                if matches!(step, Step::Binary(FAdd | FMul)) {
                    self.choices.note(Choice::Rounding);
                }
                self.spend(all.len() as u64 / 4)?;
                values.try_fold(first.clone(), |sum, next| self.combine(step, ty, &sum, next))
            }
        }
    }
}

/// Fails if the operation is not one on this type.
fn identity(module: &Module, step: Step, ty: Type) -> Outcome<ApInt> {
    Ok(match (step, module.types.float_kind(ty), module.types.int_width(ty)) {
        (Step::Binary(FAdd), Some(kind), _) => from_f64(kind, 0.0),
        (Step::Binary(FMul), Some(kind), _) => from_f64(kind, 1.0),
        (Step::Call(Minnum), Some(kind), _) => from_f64(kind, f64::INFINITY),
        (Step::Call(Maxnum), Some(kind), _) => from_f64(kind, f64::NEG_INFINITY),
        (Step::Binary(Add | Or | Xor) | Step::Call(Umax), _, Some(bits)) => ApInt::zero(bits),
        (Step::Binary(Mul), _, Some(bits)) => ApInt::new(bits, 1),
        (Step::Binary(And) | Step::Call(Umin), _, Some(bits)) => ApInt::all_ones(bits),
        (Step::Call(Smin), _, Some(bits)) => ApInt::signed_max(bits),
        (Step::Call(Smax), _, Some(bits)) => ApInt::signed_min(bits),
        _ => return misdeclared(),
    })
}
