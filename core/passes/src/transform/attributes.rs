//! Adds and removes the attributes of functions.

use irpad_ir::attributes::{AttrKind, AttrList, AttrSet, Attribute, Key, Payload, Position};
use irpad_ir::{GlobalId, GlobalKind, Module};

/// `list`, without the kinds that are `dropped` from one position and then with those `added`.
pub fn edited(
    module: &mut Module,
    list: AttrList,
    position: Position,
    dropped: &[AttrKind],
    added: &[Attribute],
) -> AttrList {
    let mut sets = module.attributes[list].clone();
    let set = match position {
        Position::Function => &mut sets.function,
        Position::Result => &mut sets.result,
        Position::Param(index) => {
            sets.params.resize(sets.params.len().max(index + 1), AttrSet::EMPTY);
            &mut sets.params[index]
        }
    };
    let mut all = module.attributes[*set].to_vec();
    all.retain(|it| !matches!(it.key, Key::Known(kind) if dropped.contains(&kind)));
    for attribute in added {
        if !all.contains(attribute) {
            let place = all.iter().position(|it| rank(it) > rank(attribute));
            all.insert(place.unwrap_or(all.len()), *attribute);
        }
    }
    *set = module.attributes.set(&all);
    module.attributes.list(sets)
}

/// LLVM prints attributes by the form of their value, and then by the names of its enumerators.
fn rank(attribute: &Attribute) -> (u8, &'static str, &'static str) {
    let Key::Known(kind) = attribute.key else { return (u8::MAX, "", "") };
    let form = match attribute.payload {
        Payload::None if kind != AttrKind::UwTable => 0,
        Payload::Type(_) => 1,
        Payload::Range(..) => 3,
        Payload::Ranges(_) => 4,
        _ => 2,
    };
    // `NonNull` follows `NoUnwind`, since capitals come first.
    let is_late = matches!(kind, AttrKind::NonNull | AttrKind::NonLazyBind);
    (form, if is_late { "noz" } else { kind.keyword() }, kind.keyword())
}

/// As [`edited`], for a function's own list. Says whether that changed.
pub fn edit_attributes(
    module: &mut Module,
    function: GlobalId,
    position: Position,
    dropped: &[AttrKind],
    added: &[Attribute],
) -> bool {
    let Some(old) = module.global(function).as_function().map(|it| it.attributes) else {
        return false;
    };
    let new = edited(module, old, position, dropped, added);
    if new != old
        && let GlobalKind::Function(function) = &mut module.global_mut(function).kind
    {
        function.attributes = new;
    }
    new != old
}
