//! Attributes as LLVM 22 spells them.

use irpad_ir::attributes::{
    AttrKind, AttrList, AttrSet, Attribute, CaptureInfo, Key, MemoryEffects, Payload,
};
use irpad_ir::{CallSite, Editor, GlobalKind, Inst, Intrinsic, Module};

/// A statepoint reads its callee's type off the pointer, which is about to lose it.
pub fn name_pointees(module: &mut Module) {
    const CALLEE: usize = 2;
    change_calls(module, |editor, inst, list| {
        let module = &*editor.module;
        let intrinsic = module.intrinsic(module.direct_callee(editor, inst)?)?;
        let callee = *module.call(editor, inst)?.arguments.get(CALLEE)?;
        let pointee = module.types.pointee(editor.type_of(callee));
        let pointee = pointee.filter(|_| intrinsic == Intrinsic::GcStatepoint)?;
        let attribute =
            Attribute { key: Key::Known(AttrKind::ElementType), payload: Payload::Type(pointee) };
        Some(editor.module.attributes.with_param(list, CALLEE, attribute))
    });
}

pub fn upgrade(module: &mut Module) {
    for id in module.globals().collect::<Vec<_>>() {
        if let Some(old) = module.global(id).as_function().map(|function| function.attributes)
            && let new = upgraded(module, old)
            && new != old
            && let GlobalKind::Function(function) = &mut module.global_mut(id).kind
        {
            function.attributes = new;
        }
    }
    change_calls(module, |editor, _, list| Some(upgraded(editor.module, list)));
}

fn change_calls(
    module: &mut Module,
    change: impl Fn(&mut Editor, Inst, AttrList) -> Option<AttrList>,
) {
    for function in module.definitions() {
        let mut editor = module.edit(function);
        for inst in editor.all_insts().collect::<Vec<_>>() {
            let op = editor.op(inst);
            let Some(site) = op.call_site().map(|site| editor.module.call_sites[site].clone())
            else {
                continue;
            };
            if let Some(attributes) =
                change(&mut editor, inst, site.attributes).filter(|&new| new != site.attributes)
            {
                let site = editor.module.call_sites.intern(CallSite { attributes, ..site });
                editor.set_op(inst, op.with_call_site(site));
            }
        }
    }
}

fn upgraded(module: &mut Module, list: AttrList) -> AttrList {
    let mut sets = module.attributes[list].clone();
    let old = kinds(module, sets.function, AttrKind::is_old_memory_effect);
    if let Some(effects) = MemoryEffects::upgraded_from(&old) {
        sets.function = replace(module, sets.function, &old, effects.into());
    }
    for set in &mut sets.params {
        if module.attributes.has(*set, AttrKind::NoCapture) {
            *set = replace(module, *set, &[AttrKind::NoCapture], CaptureInfo::NONE.into());
        }
    }
    module.attributes.list(sets)
}

fn kinds(module: &Module, set: AttrSet, wanted: fn(AttrKind) -> bool) -> Vec<AttrKind> {
    let known =
        |found: &Attribute| if let Key::Known(kind) = found.key { Some(kind) } else { None };
    module.attributes[set].iter().filter_map(known).filter(|&kind| wanted(kind)).collect()
}

/// The new attribute goes where LLVM prints it: after the flags.
fn replace(module: &mut Module, set: AttrSet, old: &[AttrKind], new: Attribute) -> AttrSet {
    let mut all = module.attributes[set].to_vec();
    all.retain(|found| !matches!(found.key, Key::Known(kind) if old.contains(&kind)));
    let flags = all
        .iter()
        .take_while(|found| matches!((found.key, found.payload), (Key::Known(_), Payload::None)));
    all.insert(flags.count(), new);
    module.attributes.set(&all)
}
