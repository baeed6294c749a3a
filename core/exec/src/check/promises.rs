//! Whether a run kept what the checked function's attributes promise of the whole call.
//!
//! The interpreter knows which object an access reached, but not through which of several pointers
//! to it. So the source is let off if it may have broken a promise, and the target is
//! blamed only if it surely has.

use irpad_ir::attributes::AttrKind;

use super::carry::backward;
use super::effects::{Effects, Rights};
use super::execute::{Ending, Run};
use super::pair::{Pair, Side};
use super::survey::Traits;
use super::trial::{Trial, objects_in, scalars};
use crate::{ObjectId, Val};

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    Possible,
    Sure,
}

pub fn broken_promise(
    pair: &Pair,
    trial: &Trial,
    side: &Side,
    run: &Run,
    certainty: Certainty,
) -> Option<&'static str> {
    let effects = side.claims.effects();
    let has_returned = matches!(run.ending, Ending::Returned(_));
    if !has_returned && !effects.contains(Effects::NOT_RETURN) {
        return Some("a willreturn function does not return");
    }
    if returns_another(pair, trial, side, run, certainty) {
        return Some("it returns something other than its 'returned' argument");
    }
    if !side.claims.restrict_anything() {
        return None;
    }
    let mut used = vec![Rights::empty(); trial.objects.len()];
    for touch in run.touches() {
        if let Some(used) = touch.pointer.object.and_then(|id| used.get_mut(id.index())) {
            *used |= if touch.is_write { Rights::WRITE } else { Rights::READ };
        }
    }
    trial.ids().zip(used).find_map(|(id, mut used)| {
        if trial.global(pair, id).is_some_and(|global| global.is_constant) {
            return None;
        }
        used.set(Rights::FREE, run.machine.memory.object(id).is_none());
        used.set(Rights::CAPTURE, is_captured(trial, run, id));
        misuse(trial, side, id, used, certainty)
    })
}

fn misuse(
    trial: &Trial,
    side: &Side,
    id: ObjectId,
    used: Rights,
    certainty: Certainty,
) -> Option<&'static str> {
    let allowed_by = |place: Effects| {
        let (effects, mut rights) = (side.claims.effects(), Rights::all());
        rights.set(Rights::READ, effects.intersects(place & Effects::READ));
        rights.set(Rights::WRITE, effects.intersects(place & Effects::WRITE));
        rights.set(Rights::FREE, effects.contains(Effects::FREE));
        rights
    };
    let direct = trial.arguments_into(id).filter(|&at| !side.claims.param_has(at, AttrKind::ByVal));
    let mut ways: Vec<Rights> =
        direct.map(|at| side.claims.rights(at) & allowed_by(Effects::ARGUMENTS)).collect();
    let is_forged =
        certainty == Certainty::Sure && side.survey.traits.contains(Traits::MAKES_POINTERS);
    if ways.is_empty() || is_forged || trial.is_public(id) {
        ways.push(allowed_by(Effects::OTHER));
    }
    let allowed = match certainty {
        Certainty::Possible => ways.iter().fold(Rights::all(), |all, &way| all & way),
        Certainty::Sure => ways.iter().copied().collect(),
    };
    let is_shared = ways.len() > 1 && certainty == Certainty::Possible;
    let breaches = [
        (
            used.contains(Rights::WRITE) && is_shared && !allowed.contains(Rights::ALIAS),
            "a noalias argument has an alias",
        ),
        (
            (used - allowed).contains(Rights::WRITE),
            "it writes memory that its attributes say it does not",
        ),
        (
            (used - allowed).contains(Rights::READ),
            "it reads memory that its attributes say it does not",
        ),
        (
            (used - allowed).contains(Rights::FREE),
            "it frees memory that its attributes say it does not",
        ),
        (
            (used - allowed).contains(Rights::CAPTURE),
            "it captures a pointer that its attributes say it does not",
        ),
    ];
    breaches.into_iter().find(|breach| breach.0).map(|breach| breach.1)
}

/// Whether a pointer to the object is returned, or is left where there was none.
fn is_captured(trial: &Trial, run: &Run, id: ObjectId) -> bool {
    let holds_new_pointer = |holder: ObjectId| {
        let before = trial.objects[holder.index()].bytes.as_deref().unwrap_or_default();
        let after = run.machine.memory.object(holder).map_or(&[][..], |object| &object.bytes);
        let is_new = |index: usize| before.get(index).is_none_or(|byte| byte.object != Some(id));
        after.iter().enumerate().any(|(index, byte)| byte.object == Some(id) && is_new(index))
    };
    trial.arguments_into(id).next().is_some()
        && (matches!(&run.ending, Ending::Returned(result) if objects_in(result).contains(&id))
            || trial.ids().any(holds_new_pointer))
}

fn returns_another(
    pair: &Pair,
    trial: &Trial,
    side: &Side,
    run: &Run,
    certainty: Certainty,
) -> bool {
    let (Some(index), Ending::Returned(result)) =
        (side.claims.first_param_with(AttrKind::Returned), &run.ending)
    else {
        return false;
    };
    let result =
        backward(result, (pair.source.module, pair.source.result()), (side.module, side.result()));
    let argument = &trial.arguments[index];
    let surely_differ = |pair: (&Val, &Val)| match pair {
        (Val::Bits(a), Val::Bits(b)) => a != b,
        (Val::Pointer(a), Val::Pointer(b)) => a.address != b.address,
        _ => false,
    };
    match certainty {
        Certainty::Possible => result != *argument,
        Certainty::Sure => {
            pair.source.params()[index] == pair.source.result()
                && scalars(&result).into_iter().zip(scalars(argument)).any(surely_differ)
        }
    }
}

/// Whether a write overlaps another access, which aliasing metadata may have ruled out.
pub fn accesses_overlap(run: &Run) -> bool {
    let mut touches = run.touches().to_vec();
    touches.sort_by_key(|touch| touch.pointer.address);
    let (mut end_of_any, mut end_of_writes) = (0, 0);
    touches.iter().any(|touch| {
        let (start, end) =
            (touch.pointer.address, touch.pointer.address.saturating_add(touch.size));
        let overlaps = start < if touch.is_write { end_of_any } else { end_of_writes };
        end_of_any = end.max(end_of_any);
        end_of_writes = if touch.is_write { end.max(end_of_writes) } else { end_of_writes };
        overlaps
    })
}
