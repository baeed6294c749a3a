//! Allocas that need not exist.

use irpad_analysis::alias::MemoryLocation;
use irpad_analysis::pointer::{decompose, is_dereferenceable, object_size, same_address};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{CastOp, Use};

use super::memory::is_plain;
use super::*;

rules! { c;
    ALLOCA {
        alloca_never_read: _ => {remove_unread(c)?};
        alloca_copies_constant: _ => {use_the_constant(c)?};
    }
}

/// The uses of the root's address, through offsets and casts, if each `is_allowed` or marks its
/// lifetime.
fn accesses(c: &Site, is_allowed: &mut dyn FnMut(Use) -> bool) -> Option<Vec<Inst>> {
    require(matches!(c.op(c.root), Op::Alloca { inalloca: false, swifterror: false, .. }))?;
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
