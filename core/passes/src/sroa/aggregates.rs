//! Loads and stores of whole structs and arrays become one for each scalar in them.

use irpad_analysis::pointer::is_scalable;
use irpad_ir::{Access, ConstKind, Editor, Inst, Module, Type};

use super::address::offset_by;
use super::shape::{Leaf, leaves};
use super::uses::{Action, Uses};

/// An aggregate with more scalars than this stays one value.
const MAX_LEAVES: usize = 1024;

pub fn can_split(module: &Module, ty: Type) -> bool {
    parts(module, ty).is_some()
}

fn parts(module: &Module, ty: Type) -> Option<Vec<Leaf>> {
    if !module.types.is_aggregate(ty) || is_scalable(module, ty) {
        return None;
    }
    let size = module.store_size(ty).filter(|&size| size < 1 << 60)?;
    let parts = leaves(module, ty, 0..size, MAX_LEAVES)?;
    parts.iter().all(|part| !is_scalable(module, part.ty)).then_some(parts)
}

/// Returns whether there was any.
pub fn split_accesses(f: &mut Editor, uses: &Uses) -> bool {
    let mut changed = false;
    for slice in &uses.slices {
        if let Action::Load(ty) | Action::Store(ty) = slice.action
            && let Some(access) = f.op(slice.by.user).access()
            && let Some(parts) = parts(f.module, ty)
        {
            split(f, slice.by.user, access, ty, &parts);
            changed = true;
        }
    }
    changed
}

fn split(f: &mut Editor, inst: Inst, access: Access, ty: Type, parts: &[Leaf]) {
    let (address, stored) = match *f.operands(inst) {
        [value, address] => (address, Some(value)),
        _ => (f.operands(inst)[0], None),
    };
    let b = &mut f.before(inst);
    // Members without bytes are never inserted, and must not be poison.
    let mut whole = b.module.constant(ty, ConstKind::Undef).into();
    for part in parts {
        let at = offset_by(b, address, part.bytes.start);
        let access = Access::plain(access.align.at_offset(part.bytes.start));
        if let Some(stored) = stored {
            let member = b.extract_value(stored, &part.path);
            b.store(member, at, access);
        } else {
            let member = b.load(part.ty, at, access);
            whole = b.insert_value(whole, member.into(), &part.path);
        }
    }
    if stored.is_some() { f.remove(inst) } else { f.replace(inst, whole) }
}
