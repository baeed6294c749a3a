//! A load through a select or a phi of pointers becomes a select or a phi of loads.

use irpad_analysis::pointer::{decompose, is_dereferenceable, known_alignment};
use irpad_ir::{Access, Align, Block, Builder, CastOp, Editor, Inst, Op, Position, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::address::offset_by;
use super::uses::{Action, Slice, Uses};

/// How far below a phi its loads may stand and still move above it.
const MAX_SKIPPED: usize = 256;
/// The most places that are loaded from in place of one.
const MAX_CHOICES: usize = 4;

/// A base and an offset from it.
type Place = (Value, u64);

enum Method {
    /// Load from all of these places where the load stands, and select.
    Everywhere(Vec<Place>),
    /// Load in the predecessors of a phi. The loads may be sure to run once its block is entered.
    Earlier { are_certain: bool },
}

/// Removes all of `forks`, or else none. Adds the pointers that they chose between to `touched`.
pub fn resolve(f: &mut Editor, forks: &[Inst], touched: &mut Vec<Value>) -> Option<()> {
    let mut seen = FxHashSet::default();
    let mut planned = Vec::new();
    for &fork in forks.iter().filter(|&&fork| seen.insert(fork)) {
        let uses = plain_loads(f, fork)?;
        method(f, fork, &uses)?;
        planned.push((fork, uses));
    }
    for (fork, uses) in planned {
        // Its choices may have been loads through an earlier fork.
        match method(f, fork, &uses)? {
            Method::Everywhere(places) => {
                let conditions = conditions(f, fork, &places);
                replace_loads(f, &uses, &|b, load| load_everywhere(b, load, &places, &conditions));
            }
            Method::Earlier { are_certain } => {
                replace_loads(f, &uses, &|b, load| load_earlier(b, load, fork, are_certain));
            }
        }
        touched.extend(choices(f, fork));
        uses.addresses.iter().rev().for_each(|&address| f.remove(address));
        f.remove(fork);
    }
    Some(())
}

pub fn choices(f: &Editor, fork: Inst) -> Vec<Value> {
    match f.op(fork) {
        Op::Phi => f.incoming(fork).map(|(pointer, _)| pointer).collect(),
        _ => f.operands(fork)[1..].to_vec(),
    }
}

/// Looks through the cast that makes the address of an alloca a generic one.
fn place(f: &Editor, pointer: Value) -> Place {
    let (mut base, mut offset) = decompose(f.view(), pointer);
    if let Some((Op::Cast(CastOp::AddrSpaceCast), &[source])) = f.definition(base)
        && let (inner, more) = decompose(f.view(), source)
        && matches!(f.definition(inner), Some((Op::Alloca { .. }, _)))
    {
        (base, offset) = (inner, offset.wrapping_add(more));
    }
    // The way from the base is `inbounds` only if the base's object reaches that far.
    let offset = u32::try_from(offset).ok().map(u64::from);
    let offset = offset.filter(|&offset| is_dereferenceable(f.view(), base, offset, Align::ONE));
    offset.map_or((pointer, 0), |offset| (base, offset))
}

fn plain_loads(f: &Editor, fork: Inst) -> Option<Uses> {
    let is_plain_load = |slice: &Slice| {
        matches!(slice.action, Action::Load(_))
            && f.op(slice.by.user).access().is_some_and(|access| access.ordering.is_none())
    };
    Uses::of(f, fork, u32::MAX.into()).filter(|uses| {
        uses.forks.is_empty()
            && uses.lifetime_markers.is_empty()
            && uses.slices.iter().all(is_plain_load)
    })
}

fn method(f: &Editor, fork: Inst, uses: &Uses) -> Option<Method> {
    let Some(size) = uses.slices.iter().map(|slice| slice.bytes.end).max() else {
        return Some(Method::Earlier { are_certain: true });
    };
    let is_safe =
        |(base, offset): Place| is_dereferenceable(f.view(), base, offset + size, Align::ONE);
    let is_phi = f.op(fork) == Op::Phi;
    if is_phi && let Some(are_certain) = loads_follow_closely(f, fork, uses) {
        let can_load = |(pointer, from)| {
            f.terminator(from).is_some_and(|exit| match (f.op(exit), f.operands(exit)) {
                (Op::Br, [_]) if are_certain => true,
                (op, _) => matches!(op, Op::Br | Op::Switch) && is_safe(place(f, pointer)),
            })
        };
        if f.incoming(fork).all(can_load) {
            return Some(Method::Earlier { are_certain });
        }
    }
    let mut places = Vec::new();
    for place in choices(f, fork).into_iter().map(|pointer| place(f, pointer)) {
        let is_at_hand = place.0.as_inst().is_none_or(|base| f.block_of(base) == Some(f.entry()));
        if !is_safe(place) || is_phi && !is_at_hand || places.len() > MAX_CHOICES {
            return None;
        }
        places.extend((!places.contains(&place)).then_some(place));
    }
    (1..=MAX_CHOICES).contains(&places.len()).then_some(Method::Everywhere(places))
}

/// `None` unless all the loads are in the phi's block with no write before them. Else whether
/// they are sure to run once the block is entered.
fn loads_follow_closely(f: &Editor, phi: Inst, uses: &Uses) -> Option<bool> {
    let (mut left, mut are_certain) = (uses.slices.len(), true);
    for inst in f.following(phi).take(MAX_SKIPPED) {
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

/// For each place but the last, whether the fork chose it.
fn conditions(f: &mut Editor, fork: Inst, places: &[Place]) -> Vec<Value> {
    let incoming: Vec<(Value, Block)> = f.incoming(fork).collect();
    let b = &mut f.before(fork);
    let condition = |&wanted: &Place| {
        if b.op(fork) == Op::Select {
            return b.operands(fork)[0];
        }
        let phi = b.phi(Type::I1);
        for &(pointer, from) in &incoming {
            let is_chosen = place(b, pointer) == wanted;
            let is_chosen = b.int(Type::I1, is_chosen.into());
            b.add_incoming(phi, is_chosen, from);
        }
        phi.into()
    };
    places[..places.len() - 1].iter().map(condition).collect()
}

fn replace_loads(f: &mut Editor, uses: &Uses, build: &dyn Fn(&mut Builder, &Slice) -> Value) {
    for slice in &uses.slices {
        let (load, name) = (slice.by.user, f.name(slice.by.user.into()));
        let value = build(&mut f.before(load), slice);
        f.set_name(value, name);
        f.replace(load, value);
    }
}

fn load_everywhere(b: &mut Builder, load: &Slice, places: &[Place], conditions: &[Value]) -> Value {
    let loaded: Vec<Value> = places.iter().map(|&place| load_from(b, load, place, false)).collect();
    let choose = |rest, (&condition, &value)| b.select(condition, value, rest);
    conditions.iter().zip(&loaded).fold(loaded[conditions.len()], choose)
}

fn load_earlier(b: &mut Builder, load: &Slice, phi: Inst, is_certain: bool) -> Value {
    let (ty, origin) = (b.ty(load.by.user), b.origin(load.by.user));
    b.move_to(Position::Before(phi), origin);
    let result = b.phi(ty);
    let mut loaded = FxHashMap::<Block, Value>::default();
    for (pointer, from) in b.incoming(phi).collect::<Vec<_>>() {
        let Some(exit) = b.terminator(from) else { continue };
        b.move_to(Position::Before(exit), origin);
        let is_chosen = is_certain && b.operands(exit).len() == 1;
        let value =
            *loaded.entry(from).or_insert_with(|| load_from(b, load, place(b, pointer), is_chosen));
        b.add_incoming(result, value, from);
    }
    result.into()
}

/// The alignment that `load` claims holds only of the place that is chosen.
fn load_from(b: &mut Builder, load: &Slice, (base, offset): Place, is_chosen: bool) -> Value {
    let (ty, offset) = (b.ty(load.by.user), offset + load.bytes.start);
    let claimed = b.op(load.by.user).access().map_or(Align::ONE, |access| access.align);
    let known = known_alignment(b.view(), base).at_offset(offset);
    let align = if is_chosen { claimed } else { claimed.min(known) };
    let address = offset_by(b, base, offset);
    b.load(ty, address, Access::plain(align)).into()
}
