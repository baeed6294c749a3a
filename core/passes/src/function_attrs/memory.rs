//! Which memory the functions of a component touch, and how that is spelled.

use irpad_analysis::alias::MemoryLocation;
use irpad_analysis::pointer::{underlying_object, value_attribute};
use irpad_ir::attributes::{AttrKind, Attribute, Location, MemoryEffects, ModRef};
use irpad_ir::{Dialect, Feature, FunctionView, Inst, Module, Op, Value};

use super::Component;

/// Of the phis and selects behind one pointer.
const MAX_CHOICES: usize = 16;
/// The first release with `target_mem0` and `target_mem1`.
const TARGET_MEMORY_SINCE: u32 = 22;

pub(super) fn of_component(module: &Module, component: &Component) -> MemoryEffects {
    // What the recursive calls are given counts only if arguments are accessed at all.
    let (mut all, mut passed_round) = (MemoryEffects::NONE, MemoryEffects::NONE);
    for f in component.views(module) {
        for inst in f.all_insts() {
            if component.is_called_by(f, inst) {
                passed_round = passed_round | through_arguments(f, inst, ModRef::all());
            } else {
                all = all | of_inst(f, inst);
            }
        }
    }
    all | passed_round & MemoryEffects::everywhere(all.argument())
}

fn of_inst(f: FunctionView, inst: Inst) -> MemoryEffects {
    let effects = f.module.effects(f.body, inst);
    if effects.memory().is_empty() {
        return MemoryEffects::NONE;
    }
    // Other memory may be what an argument points to.
    let mut all = at_large(effects.other)
        | MemoryEffects::only(Location::Argument, effects.other)
        | MemoryEffects::only(Location::Inaccessible, effects.inaccessible);
    if let Some(location) = MemoryLocation::of(f, inst) {
        // A volatile access may be at an address that no object has.
        let anywhere =
            f.op(inst).access().filter(|it| it.volatile).map(|_| at_large(effects.arguments));
        return all
            | through(f, location.pointer, effects.arguments)
            | anywhere.unwrap_or_default();
    }
    let Some(call) = f.module.call(f.body, inst) else {
        return MemoryEffects::everywhere(effects.memory());
    };
    let callee = f.module.direct_callee(f.body, inst);
    let declared = f.module.attributes_of_call(callee, call.site.attributes).memory();
    for location in [Location::Target0, Location::Target1] {
        all = all.with(location, declared.at(location) & effects.inaccessible);
    }
    all | through_arguments(f, inst, effects.arguments)
}

fn through_arguments(f: FunctionView, call: Inst, most: ModRef) -> MemoryEffects {
    let arguments = f.module.call(f.body, call).map_or(&[][..], |it| it.arguments);
    let (types, mut all) = (&f.module.types, MemoryEffects::NONE);
    for (index, &argument) in arguments.iter().enumerate() {
        if types.address_space(types.scalar(f.type_of(argument))).is_some() {
            all = all | through(f, argument, most & f.module.argument_access(f.body, call, index));
        }
    }
    all
}

fn at_large(access: ModRef) -> MemoryEffects {
    MemoryEffects::only(Location::Other, access) | MemoryEffects::only(Location::Errno, access)
}

fn through(f: FunctionView, pointer: Value, access: ModRef) -> MemoryEffects {
    let in_argument = MemoryEffects::only(Location::Argument, access);
    let (mut objects, mut all) = (vec![underlying_object(f, pointer)], MemoryEffects::NONE);
    let mut next = 0;
    while let Some(&object) = objects.get(next) {
        next += 1;
        let global = object.as_const().and_then(|it| f.module.as_global(it));
        let variable = global.and_then(|id| f.module.global(id).as_variable());
        let choices = match f.definition(object) {
            Some((Op::Phi, entries)) => Some(entries.iter().step_by(2)),
            Some((Op::Select, operands)) => Some(operands[1..].iter().step_by(1)),
            Some((Op::Alloca { .. }, _)) => continue,
            _ => None,
        };
        if let Some(choices) = choices.filter(|it| objects.len() + it.len() <= MAX_CHOICES) {
            for choice in choices.map(|&it| underlying_object(f, it)) {
                objects.extend(Some(choice).filter(|it| !objects.contains(it)));
            }
        } else if matches!(object, Value::Param(_)) {
            all = all | in_argument;
        } else if global.is_none() && value_attribute(f, object, AttrKind::NoAlias).is_none() {
            all = all | in_argument | at_large(access);
        } else if !variable.is_some_and(|it| it.constant) {
            all = all | at_large(access);
        }
    }
    all
}

/// The attributes that say as much of `effects` as the dialect can.
pub(super) fn spell(mut effects: MemoryEffects, dialect: Dialect) -> Vec<Attribute> {
    if dialect.version < TARGET_MEMORY_SINCE {
        for location in [Location::Errno, Location::Target0, Location::Target1] {
            effects = effects.with(location, effects.at(Location::Other));
        }
    }
    if dialect.has(Feature::MemoryAttribute) {
        return Vec::from_iter((effects != MemoryEffects::UNKNOWN).then(|| effects.into()));
    }
    let place = match (effects.argument().is_empty(), effects.inaccessible().is_empty()) {
        _ if !effects.other().is_empty() => None,
        (true, true) => None,
        (false, true) => Some(AttrKind::ArgMemOnly),
        (true, false) => Some(AttrKind::InaccessibleMemOnly),
        (false, false) => Some(AttrKind::InaccessibleOrArgMemOnly),
    };
    place.into_iter().chain(access_attribute(effects.anywhere())).map(Attribute::from).collect()
}

pub(super) fn access_attribute(access: ModRef) -> Option<AttrKind> {
    match (access.reads(), access.writes()) {
        (false, false) => Some(AttrKind::ReadNone),
        (true, false) => Some(AttrKind::ReadOnly),
        (false, true) => Some(AttrKind::WriteOnly),
        (true, true) => None,
    }
}
