//! Loads and stores that the instructions just before them make needless, and `llvm.mem*`.

use irpad_analysis::alias::{AliasResult, MemoryLocation};
use irpad_ir::Access;

use super::casts::is_ordinary;
use super::*;
use crate::transform::merge::{copy_access_metadata, merge_into};

/// How many instructions are searched for an earlier access.
const WINDOW: usize = 12;

rules! { c;
    LOAD {
        load_after_store: _ => {load_after_store(c)?};
        load_after_load: _ => {load_after_load(c)?};
    }

    STORE {
        store_poison: _ if is_plain(c, c.root) && c.is_poison(c.operands(c.root)[0])
            => {c.erase(c.root)};
        store_what_is_there: _ => {store_what_is_there(c)?};
        store_over_store: _ => {store_over_store(c)?};
    }

    BULK {
        write_nothing: _ => {write_nothing(c)?};
        fill_one_word: _ => {fill_one_word(c)?};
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
    merge_into(c, first, root);
    Some(first)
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

/// Eight bytes stay a call, since the target may have no `i64`.
fn fill_one_word(c: &mut Site) -> Option<Inst> {
    let root = c.root;
    let call = c.module.memory_intrinsic(c, root).filter(|call| !call.volatile)?;
    let bytes = Some(c.constant(call.length)?.bits).filter(|bytes| matches!(bytes, 1 | 2 | 4))?;
    let word = c.constant(call.fill?)?.resize(8 * bytes as u32)? * 0x0101_0101;
    let word = c.module.const_int(word.to_ap_int());
    let store = c.store(word.into(), call.destination, Access::plain(call.destination_align));
    copy_access_metadata(c, root, store);
    Some(c.erase(root))
}
