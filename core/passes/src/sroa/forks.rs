//! A load through a select or a phi of pointers becomes a select or a phi of loads.

use irpad_ir::{Access, Align, Block, Builder, Editor, Inst, Op, Position, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::address::offset_by;
use super::uses::{Action, Uses};
use crate::analysis::pointer::{is_dereferenceable, known_alignment};

/// How far below a phi its loads may stand.
const MOST_SKIPPED: usize = 256;

/// Removes all of `forks`, or else none. Adds the pointers that they chose between to `touched`.
pub fn resolve(f: &mut Editor, forks: &[Inst], touched: &mut Vec<Value>) -> Option<()> {
    let mut seen = FxHashSet::default();
    let distinct = forks.iter().filter(|&&fork| seen.insert(fork));
    let all: Vec<_> = distinct.map(|&it| Some((it, loads(f, it)?))).collect::<Option<_>>()?;
    for (fork, uses) in all {
        for slice in &uses.slices {
            let load = slice.by.user;
            let value = match f.op(fork) {
                Op::Phi => load_before_phi(f, fork, load, slice.bytes.start),
                _ => load_both_arms(f, fork, load, slice.bytes.start),
            };
            let name = f.name(load.into());
            if value.as_inst().is_some() {
                f.set_name(value, name);
            }
            f.replace(load, value);
        }
        touched.extend(choices(f, fork));
        uses.addresses.iter().rev().for_each(|&address| f.remove(address));
        f.remove(fork);
    }
    Some(())
}

fn choices(f: &Editor, fork: Inst) -> Vec<Value> {
    match f.op(fork) {
        Op::Phi => f.incoming(fork).map(|(pointer, _)| pointer).collect(),
        _ => f.operands(fork)[1..].to_vec(),
    }
}

/// The uses of a fork, if they are all loads that can be made from each of its choices.
fn loads(f: &Editor, fork: Inst) -> Option<Uses> {
    let uses = Uses::of(f, fork, u64::from(u32::MAX))?;
    let is_plain_load = |action, load| {
        matches!(action, Action::Load(_))
            && f.op(load).access().is_some_and(|it| it.ordering.is_none())
    };
    if !uses.forks.is_empty()
        || !uses.lifetime_markers.is_empty()
        || !uses.slices.iter().all(|slice| is_plain_load(slice.action, slice.by.user))
    {
        return None;
    }
    let Some(size) = uses.slices.iter().map(|slice| slice.bytes.end).max() else {
        return Some(uses);
    };
    let is_safe = |pointer| is_dereferenceable(f, pointer, size, Align::ONE);
    let can_load = if f.op(fork) == Op::Phi {
        let are_certain = loads_follow_closely(f, fork, &uses)?;
        f.incoming(fork).all(|(pointer, from)| {
            let Some(exit) = f.terminator(from) else { return false };
            matches!(f.op(exit), Op::Br | Op::Switch)
                && (are_certain && f.operands(exit).len() == 1 || is_safe(pointer))
        })
    } else {
        choices(f, fork).into_iter().all(is_safe)
    };
    can_load.then_some(uses)
}

/// `None` unless all the loads are in the phi's block with no write before them. Else whether
/// they are sure to run once the block is entered.
fn loads_follow_closely(f: &Editor, phi: Inst, uses: &Uses) -> Option<bool> {
    let (mut left, mut are_certain) = (uses.slices.len(), true);
    for inst in f.following(phi).take(MOST_SKIPPED) {
        let effects = f.module.effects(f, inst);
        if effects.writes() {
            return None;
        }
        are_certain &= !effects.may_unwind() && !effects.may_not_return();
        left -= usize::from(uses.slices.binary_search_by_key(&inst, |it| it.by.user).is_ok());
        if left == 0 {
            return Some(are_certain);
        }
    }
    None
}

fn load_both_arms(f: &mut Editor, select: Inst, load: Inst, offset: u64) -> Value {
    let (condition, ty) = (f.operands(select)[0], f.ty(load));
    let arms = [1, 2].map(|arm| f.operands(select)[arm]);
    let b = &mut f.before(load);
    let [if_true, if_false] = arms.map(|pointer| load_early(b, load, ty, pointer, offset));
    b.select(condition, if_true, if_false)
}

fn load_before_phi(f: &mut Editor, phi: Inst, load: Inst, offset: u64) -> Value {
    let (incoming, ty): (Vec<_>, _) = (f.incoming(phi).collect(), f.ty(load));
    let origin = f.origin(load);
    let b = &mut f.before(phi);
    let result = b.phi(ty);
    b.set_origin(result, origin);
    let mut loaded = FxHashMap::<Block, Value>::default();
    for (pointer, from) in incoming {
        let Some(exit) = b.terminator(from) else { continue };
        b.move_to(Position::Before(exit), origin);
        let value = *loaded.entry(from).or_insert_with(|| load_early(b, load, ty, pointer, offset));
        b.add_incoming(result, value, from);
    }
    result.into()
}

/// The alignment that `load` claims holds only of the pointer that is chosen.
fn load_early(b: &mut Builder, load: Inst, ty: Type, pointer: Value, offset: u64) -> Value {
    let claimed = b.op(load).access().map_or(Align::ONE, |access| access.align);
    let align = claimed.min(known_alignment(b, pointer).at_offset(offset));
    let address = offset_by(b, pointer, offset);
    b.load(ty, address, Access::plain(align)).into()
}
