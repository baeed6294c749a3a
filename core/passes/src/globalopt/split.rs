//! Splits a struct or an array whose every access is of one member.

use std::collections::BTreeMap;

use irpad_analysis::pointer::{decompose, fixed_store_size};
use irpad_ir::metadata::Attachments;
use irpad_ir::{Const, Global, GlobalId, GlobalKind, Inst, Module, Op, Type, Variable};

use super::status::Status;
use crate::simplify::read_constant;
use crate::transform::dead::remove_if_dead;

/// Of those that are both read and written; the others are folded away in the next round.
const MAX_PARTS: usize = 16;

struct Part {
    ty: Type,
    accesses: Vec<(GlobalId, Inst)>,
}

/// Leaves the old variable without a use.
pub(super) fn split(module: &mut Module, id: GlobalId, status: &Status) -> Option<()> {
    let old = module.global(id).clone();
    let variable = old.as_variable()?;
    // Debug info would have to be split with it.
    let is_plain = old.attachments == Attachments::NONE && old.section.is_none();
    if !module.types.is_aggregate(old.value_type) || status.is_compared || !is_plain {
        return None;
    }
    let parts = parts(module, id, status)?;
    let read = |(&offset, part): (&u64, &Part)| {
        read_constant(module, variable.initializer?, offset, part.ty)
    };
    let initializers: Vec<Const> = parts.iter().map(read).collect::<Option<_>>()?;
    let whole_align = module.known_align(id);
    for (number, ((offset, part), first)) in parts.into_iter().zip(initializers).enumerate() {
        let name = old.name().map(|name| module.names.with_suffix(name, &format!(".{number}")));
        let kind = GlobalKind::Variable(Variable { initializer: Some(first), ..variable.clone() });
        let mut new = Global::new(name, part.ty, kind, old.span);
        (new.linkage, new.dso_local, new.unnamed_addr) =
            (old.linkage, old.dso_local, old.unnamed_addr);
        (new.address_space, new.thread_local) = (old.address_space, old.thread_local);
        let claimed = part.accesses.iter().filter_map(|&(f, it)| module.view(f).op(it).access());
        new.align = claimed.map(|it| it.align).chain([whole_align.at_offset(offset)]).max();
        let new = module.add_global(new);
        let address = module.const_global(new);
        for (function, access) in part.accesses {
            let f = &mut module.edit(function);
            let index = f.operands(access).len() - 1;
            let old_address = f.operands(access)[index];
            f.set_operand(access, index, address.into());
            remove_if_dead(f, old_address);
        }
    }
    Some(())
}

/// By offset. `None` unless each access is a load or a store of one whole part.
fn parts(module: &Module, id: GlobalId, status: &Status) -> Option<BTreeMap<u64, Part>> {
    let mut parts = BTreeMap::<u64, Part>::new();
    for &(function, access) in status.reads.iter().chain(&status.writes) {
        let f = module.view(function);
        let (ty, address) = match (f.op(access), f.operands(access)) {
            (Op::Load(_), &[address]) => (f.ty(access), address),
            (Op::Store(_), &[value, address]) => (f.type_of(value), address),
            _ => return None,
        };
        let (base, offset) = decompose(f, address);
        let part =
            parts.entry(offset.try_into().ok()?).or_insert(Part { ty, accesses: Vec::new() });
        if module.as_global(base.as_const()?)? != id || part.ty != ty {
            return None;
        }
        part.accesses.push((function, access));
    }
    let mut end = 0;
    for (&offset, part) in &parts {
        let is_apart = offset >= end && !module.types.is_aggregate(part.ty);
        end = offset.checked_add(fixed_store_size(module, part.ty).filter(|_| is_apart)?)?;
    }
    let is_load = |&(f, it): &(GlobalId, Inst)| matches!(module.view(f).op(it), Op::Load(_));
    let varies = |it: &&Part| it.accesses.iter().any(is_load) && !it.accesses.iter().all(is_load);
    let fits = end <= module.alloc_size(module.global(id).value_type)?;
    (fits && parts.values().filter(varies).count() <= MAX_PARTS).then_some(parts)
}
