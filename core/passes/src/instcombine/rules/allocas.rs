//! Allocas and heap allocations that need not exist.

use irpad_analysis::alias::MemoryLocation;
use irpad_analysis::pointer::{
    decompose, is_dereferenceable, object_size, same_address, underlying_object,
};
use irpad_ir::attributes::AttrKind;
use irpad_ir::callee::{Contents, LibFunc};
use irpad_ir::{CastOp, ConstKind, Use};

use super::memory::is_plain;
use super::*;

rules! { c;
    ALLOCA {
        alloca_never_read: _ => {remove_unread(c)?};
        alloca_never_written: _ => {remove_unwritten(c)?};
        alloca_only_compared: _ => {decide_comparisons(c)?};
        alloca_copies_constant: _ => {use_the_constant(c)?};
    }

    HEAP {
        allocation_never_read: (external) => {remove_unread_allocation(c)?};
    }
}

/// The uses of the root's address, through offsets and casts, if each `is_allowed` or marks its
/// lifetime.
fn accesses(c: &Site, is_allowed: &mut dyn FnMut(Use) -> bool) -> Option<Vec<Inst>> {
    require(matches!(
        c.op(c.root),
        Op::Alloca { inalloca: false, swifterror: false, .. } | Op::Call(_)
    ))?;
    let (mut pointers, mut users) = (vec![c.root], Vec::new());
    while let Some(pointer) = pointers.pop() {
        for found in c.uses(pointer.into()) {
            match c.op(found.user) {
                // What is left in blocks that never run may refer to itself.
                _ if !c.flow.may_run(c.block_of(found.user)?) => return None,
                Op::Gep { .. } | BITCAST | Op::Cast(CastOp::AddrSpaceCast) => {
                    pointers.push(found.user);
                }
                op if op.is_terminator() => return None,
                _ if is_marker(c, found.user) || is_allowed(found) => users.push(found.user),
                _ => return None,
            }
        }
    }
    Some(users)
}

fn is_marker(c: &Site, inst: Inst) -> bool {
    c.module.lifetime_marker(c, inst).is_some()
}

/// Whether this is the destination of a store, a copy or a fill that may be dropped.
fn is_written(c: &Site, Use { user, index }: Use) -> bool {
    index == 1
        && (is_plain(c, user) || c.module.memory_intrinsic(c, user).is_some_and(|it| !it.volatile))
}

/// Whether the user only reads through the pointer, and has no other interest in the address.
fn is_read(c: &Site, Use { user, index }: Use) -> bool {
    if let Some(copy) = c.module.memory_intrinsic(c, user) {
        return index == 2 && !copy.volatile;
    }
    let Some(call) = c.module.call(c, user) else {
        return matches!(c.op(user), Op::Load(_)) && is_plain(c, user);
    };
    (1..=call.arguments.len()).contains(&index)
        && c.module.argument_attribute(c, user, index - 1, AttrKind::ByVal).is_some()
}

fn remove_unread(c: &mut Site) -> Option<Inst> {
    for write in accesses(c, &mut |found| is_written(c, found))? {
        c.erase(write);
    }
    Some(c.erase(c.root))
}

/// What is loaded from it is undef.
fn remove_unwritten(c: &mut Site) -> Option<Inst> {
    let is_load = |c: &Site, user| matches!(c.op(user), Op::Load(_)) && is_plain(c, user);
    for user in accesses(c, &mut |found| is_load(c, found.user))? {
        if is_load(c, user) {
            let ty = c.ty(user);
            let undef = c.module.constant(ty, ConstKind::Undef);
            c.replace_other(user, undef.into());
        } else {
            c.erase(user);
        }
    }
    Some(c.erase(c.root))
}

/// Nothing can have guessed an address that never leaves the function. All comparisons with other
/// pointers are decided together, so that none is left to contradict the rest.
fn decide_comparisons(c: &mut Site) -> Option<Inst> {
    let root = c.root;
    let is_own = |pointer| underlying_object(c.view(), pointer) == root.into();
    let is_test = |c: &Site, user| matches!(c.op(user), EQ | NE) && c.ty(user) == Type::I1;
    let mut keeps_secret = |Use { user, index }| match c.op(user) {
        Op::Load(_) => is_plain(c, user),
        EQ | NE => is_test(c, user) && is_own(c.operands(user)[index]),
        _ => is_written(c, Use { user, index }) || is_read(c, Use { user, index }),
    };
    let mut tests = accesses(c, &mut keeps_secret)?;
    tests.retain(|&user| is_test(c, user));
    require(
        !tests.is_empty()
            && tests.iter().all(|&test| !c.operands(test).iter().all(|&it| is_own(it))),
    )?;
    for test in tests {
        let differs = c.op(test) == NE;
        let outcome = c.int(Type::I1, differs.into());
        c.replace_other(test, outcome);
    }
    Some(root)
}

/// An allocation that is only written, freed and tested for failure may as well have succeeded.
fn remove_unread_allocation(c: &mut Site) -> Option<Inst> {
    let root = Value::from(c.root);
    let allocation = c.called_function()?.allocation()?;
    require(!matches!(allocation.contents, Contents::Moved) && allocation.align.is_none())?;
    let is_test = |c: &Site, user| match c.definition(Value::Inst(user)) {
        Some((EQ | NE, &[x, y])) => x == root && c.is_null(y),
        _ => false,
    };
    let is_freed =
        |Use { user, index }| index == 1 && c.view().lib_func(user).is_some_and(LibFunc::frees);
    for user in
        accesses(c, &mut |found| is_written(c, found) || is_freed(found) || is_test(c, found.user))?
    {
        if is_test(c, user) {
            let outcome = c.op(user) == NE;
            let outcome = c.int(Type::I1, outcome.into());
            c.replace_other(user, outcome);
        } else {
            c.erase(user);
        }
    }
    Some(c.erase(c.root))
}

/// Before the one copy, and beyond it, the alloca holds undef; so the constant will do there too.
fn use_the_constant(c: &mut Site) -> Option<Value> {
    let root = c.root;
    let Op::Alloca { allocated, align, .. } = c.op(root) else { return None };
    let mut copy = None;
    let users = accesses(c, &mut |found| {
        is_read(c, found) || is_written(c, found) && copy.replace(found.user).is_none()
    })?;
    let call = c.module.memory_intrinsic(c, copy?)?;
    let source = call.source.filter(|source| source.as_const().is_some())?;
    let space = |pointer| c.module.types.address_space(c.type_of(pointer));
    require(decompose(c.view(), call.destination) == (root.into(), 0))?;
    require(space(source) == space(root.into()))?;
    require(
        c.aliases.is_constant_memory(c.view(), MemoryLocation { pointer: source, size: None }),
    )?;
    require(is_dereferenceable(c.view(), source, object_size(c.view(), root.into())?, align))?;
    for user in users {
        if Some(user) == copy || is_marker(c, user) {
            c.erase(user);
        }
    }
    let source = same_address(c.view(), source).unwrap_or(source);
    Some(c.pointer_as(source, allocated))
}
