//! Loads and stores that the instructions just before them make needless, and `llvm.mem*`.

use irpad_analysis::alias::{AliasResult, MemoryLocation};
use irpad_analysis::pointer::{decompose, fixed_store_size, is_dereferenceable, value_attribute};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Access, InstData};

use super::casts::is_ordinary;
use super::*;
use crate::transform::merge::{copy_access_metadata, merge_into, retain_metadata};

/// How many instructions are searched for an earlier access.
const WINDOW: usize = 6;

rules! { c;
    LOAD {
        load_after_store: _ => {load_after_store(c)?};
        load_after_load: _ => {load_after_load(c)?};
        load_after_fill: _ => {load_after_fill(c)?};
        load_as_cast: _ => {load_as_cast(c)?};
        load_through_choice: (on SELECT) => {load_through_choice(c)?};
    }

    STORE {
        store_poison: _ if is_plain(c, c.root) && c.is_poison(c.operands(c.root)[0])
            => {c.erase(c.root)};
        store_what_is_there: _ => {store_what_is_there(c)?};
        store_over_store: _ => {store_over_store(c)?};
        store_before_cast: _ => {store_before_cast(c)?};
        store_on_both_ways: _ => {store_on_both_ways(c)?};
    }

    BULK {
        write_nothing: (intrinsic) => {write_nothing(c)?};
        fill_one_word: (intrinsic) => {fill_one_word(c)?};
    }
}

/// Whether `inst` is a load or a store that is neither volatile nor atomic.
pub fn is_plain(c: &Site, inst: Inst) -> bool {
    let (Op::Load(access) | Op::Store(access)) = c.op(inst) else { return false };
    access == Access::plain(access.align)
}

/// The nearest earlier access of the root's bytes that is `wanted`, unless one `interferes` first.
fn earlier(
    c: &Site,
    wanted: &dyn Fn(Inst) -> bool,
    interferes: &dyn Fn(Inst, MemoryLocation) -> bool,
) -> Option<Inst> {
    let location = MemoryLocation::of(c.view(), c.root).filter(|_| is_plain(c, c.root))?;
    let window = || c.preceding(c.root).take(WINDOW);
    let is_same = |other| c.aliases.alias(c.view(), other, location) == AliasResult::Must;
    let found = window().find(|&inst| {
        is_plain(c, inst) && wanted(inst) && MemoryLocation::of(c.view(), inst).is_some_and(is_same)
    })?;
    window()
        .take_while(|&inst| inst != found)
        .all(|inst| !interferes(inst, location))
        .then_some(found)
}

fn earlier_unless_overwritten(c: &Site, wanted: &dyn Fn(Inst) -> bool) -> Option<Inst> {
    earlier(c, wanted, &|inst, location| c.aliases.mod_ref(c.view(), inst, location).writes())
}

fn is_store(c: &Site, inst: Inst) -> bool {
    matches!(c.op(inst), Op::Store(_))
}

fn load_after_store(c: &mut Site) -> Option<Value> {
    let stored = c.operands(earlier_unless_overwritten(c, &|inst| is_store(c, inst))?)[0];
    let (from, to) = (c.type_of(stored), c.ty(c.root));
    let number_bits = |ty| {
        let (types, lane) = (&c.module.types, c.module.types.scalar(ty));
        let is_number = types.int_width(lane).is_some() || types.float_kind(lane).is_some();
        c.module.bit_size(ty).filter(|bits| is_number && bits % 8 == 0)
    };
    require(from == to || number_bits(from)? == number_bits(to)? && is_ordinary(c, stored))?;
    Some(c.bitcast(stored, to))
}

fn load_after_load(c: &mut Site) -> Option<Inst> {
    let root = c.root;
    let first = earlier_unless_overwritten(c, &|inst| c.ty(inst) == c.ty(root))?;
    // With `!noundef`, what the first load states of its value is true or the program undefined.
    if c.module.metadata.attached(&c.module.names, c.attachments(first), "noundef").is_none() {
        merge_into(c, first, root);
    }
    Some(first)
}

/// A load from what has just been filled with zeros.
fn load_after_fill(c: &mut Site) -> Option<Value> {
    let location = MemoryLocation::of(c.view(), c.root).filter(|_| is_plain(c, c.root))?;
    let fill_of =
        |inst| c.module.memory_intrinsic(c, inst).filter(|it| !it.volatile && it.fill.is_some());
    let window = || c.preceding(c.root).take(WINDOW);
    let (call, fill) = window().find_map(|inst| Some((inst, fill_of(inst)?)))?;
    let [(base, start), (same, offset)] =
        [fill.destination, location.pointer].map(|it| decompose(c.view(), it));
    let end = u64::try_from(offset.checked_sub(start)?).ok()?.checked_add(location.size?)?;
    require(
        base == same
            && u128::from(end) <= c.constant(fill.length)?.bits
            && c.constant(fill.fill?)? == 0,
    )?;
    require(
        window()
            .take_while(|&it| it != call)
            .all(|it| !c.aliases.mod_ref(c.view(), it, location).writes()),
    )?;
    let lane = c.module.types.scalar(c.ty(c.root));
    let is_number = c.width() > 0 || c.module.types.float_kind(lane).is_some();
    (is_number || c.module.types.address_space(lane) == Some(0)).then(|| c.null_like(c.root.into()))
}

fn store_what_is_there(c: &mut Site) -> Option<Inst> {
    let load = c.operands(c.root)[0].as_inst().filter(|&inst| is_plain(c, inst))?;
    earlier_unless_overwritten(c, &|inst| inst == load)?;
    Some(c.erase(c.root))
}

fn store_over_store(c: &mut Site) -> Option<Inst> {
    let may_see = |inst, location| {
        let effects = c.module.effects(c, inst);
        effects.may_unwind()
            || effects.may_not_return()
            || c.aliases.mod_ref(c.view(), inst, location).reads()
    };
    // The padding of a struct is not overwritten with the rest.
    require(!c.module.types.is_aggregate(c.type_of(c.operands(c.root)[0])))?;
    let first = earlier(c, &|inst| is_store(c, inst), &may_see)?;
    Some(c.erase(first))
}

fn write_nothing(c: &mut Site) -> Option<Inst> {
    let call = c.module.memory_intrinsic(c, c.root).filter(|call| !call.volatile)?;
    require(call.source == Some(call.destination) || c.constant(call.length)? == 0)?;
    Some(c.erase(c.root))
}

/// For Gen, eight bytes stay a call, since it may have no `i64`.
fn fill_one_word(c: &mut Site) -> Option<Inst> {
    let root = c.root;
    let call = c.module.memory_intrinsic(c, root).filter(|call| !call.volatile)?;
    let bytes = Some(c.constant(call.length)?.bits)
        .filter(|bytes| matches!(bytes, 1 | 2 | 4) || *bytes == 8 && !c.is_gen)?;
    let word = c.constant(call.fill?)?.resize(8 * bytes as u32)? * 0x0101_0101_0101_0101;
    let word = c.module.const_int(word.to_ap_int());
    let store = c.store(word.into(), call.destination, Access::plain(call.destination_align));
    copy_access_metadata(c, root, store);
    Some(c.erase(root))
}

/// Whether the root may access memory as either side of a `bitcast`.
fn may_retype(c: &Site, a: Value, b: Value, address: Value) -> bool {
    let has_whole_bytes = |value| {
        let lane = c.module.types.scalar(c.type_of(value));
        is_ordinary(c, value)
            && c.module.types.address_space(lane).is_none()
            && c.module.bit_size(lane).is_some_and(|bits| bits % 8 == 0)
    };
    is_plain(c, c.root)
        && !c.is_gen
        && !c.module.dialect().is_typed()
        && [a, b].into_iter().all(has_whole_bytes)
        && value_attribute(c.view(), address, AttrKind::SwiftError).is_none()
}

fn load_as_cast(c: &mut Site) -> Option<Inst> {
    let root = c.root;
    let cast = c.uses(c.used_once(root.into())?).next()?.user;
    let address = c.operands(root)[0];
    require(c.op(cast) == BITCAST && may_retype(c, root.into(), cast.into(), address))?;
    let (data, attachments) = (InstData::new(c.op(root), c.ty(cast)), c.attachments(root));
    let load = c.insert(data, &[address]);
    c.set_attachments(load, attachments);
    retain_metadata(c, load, |kind| !matches!(kind, b"range" | b"nofpclass" | b"fpmath"));
    c.replace_other(cast, load.into());
    Some(c.erase(root))
}

fn store_before_cast(c: &mut Site) -> Option<Inst> {
    let &[value, address] = c.operands(c.root) else { return None };
    pattern!(c, value, (BITCAST source));
    may_retype(c, value, source, address).then(|| c.change_operand(c.root, 0, source))
}

/// A load through a `select` takes the arm that is not null, or loads both if that is harmless.
fn load_through_choice(c: &mut Site) -> Option<Value> {
    let (root, ty) = (c.root, c.ty(c.root));
    let (Op::Load(access), &[address]) = c.definition(root.into())? else { return None };
    pattern!(c, address, (once SELECT b x y));
    require(is_plain(c, root))?;
    if c.null_is_nowhere(address) && (c.is_null(x) || c.is_null(y)) {
        let other = if c.is_null(x) { y } else { x };
        return Some(c.change_operand(root, 0, other).into());
    }
    let size = fixed_store_size(c.module, ty)?;
    require([x, y].iter().all(|&arm| is_dereferenceable(c.view(), arm, size, access.align)))?;
    let [x, y] = [x, y].map(|arm| c.load(ty, arm, access).into());
    Some(c.select(b, x, y))
}

/// Two ways that meet, and each end by storing to one place, store a phi where they meet.
fn store_on_both_ways(c: &mut Site) -> Option<Inst> {
    let (root, here) = (c.root, c.block_of(c.root)?);
    let (Op::Br, &[Value::Block(join)]) = c.definition(c.following(root).next()?.into())? else {
        return None;
    };
    let others = || c.predecessors(join).filter(|&block| block != here);
    let there = others().next().filter(|&it| it != join && here != join && c.flow.may_run(it))?;
    require(others().nth(1).is_none())?;
    let end = c.terminator(there).filter(|&end| c.op(end) == Op::Br && is_plain(c, root))?;
    let is_quiet = |&inst: &Inst| c.module.effects(c, inst) == irpad_ir::Effects::default();
    let other = match *c.operands(end) {
        [_] => c.preceding(end).next()?,
        // The other store comes first on both ways, and nothing sees it before this one.
        [_, a, b] if [a, b].contains(&here.into()) => {
            require(
                c.preceding(root)
                    .enumerate()
                    .all(|(count, it)| count < 4 * WINDOW && is_quiet(&it)),
            )?;
            c.preceding(end).take(4 * WINDOW).find(|it| !is_quiet(it))?
        }
        _ => return None,
    };
    let (&[x, address], &[y, same]) = (c.operands(root), c.operands(other)) else { return None };
    require(c.op(other) == c.op(root) && address == same && c.same_type(x, y))?;
    // Round a loop, the other store would have had an earlier value of the address.
    require(address.as_inst().is_none_or(|it| c.block_of(it) != Some(here)))?;
    let (ty, data, attachments, start) =
        (c.type_of(x), c.data(root), c.attachments(root), c.start_of(join));
    c.position = start;
    let (phi, name) = (c.phi(ty), c.module.names.intern("storemerge"));
    c.set_name(phi.into(), Some(name));
    c.add_incoming(phi, x, here);
    c.add_incoming(phi, y, there);
    c.position = c.after_phis(join);
    let store = c.insert(data, &[phi.into(), address]);
    c.set_attachments(store, attachments);
    merge_into(c, store, other);
    c.erase(other);
    Some(c.erase(root))
}
