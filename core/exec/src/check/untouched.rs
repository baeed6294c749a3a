//! Finds the functions that need no check, because they and all that they use are the same.

use irpad_ir::{ConstKind, GlobalId, IdMap, Module};

use super::describe::{Describer, Numbers};
use super::summary::constants_of;
use super::version::Version;

type Marks = IdMap<GlobalId, bool>;

/// Whether each global of the source module has changed, and whether it or anything that it uses has.
pub fn changed_and_touched(source: &Version, target: &Version) -> (Marks, Marks) {
    let module = source.module;
    let mut numbers = Numbers::default();
    let mut describer = Describer::new(source, false, &mut numbers);
    let old: Vec<usize> = module.globals().map(|id| describer.global(id)).collect();
    let mut describer = Describer::new(target, true, &mut numbers);
    let is_changed = |&(id, old): &(GlobalId, usize)| {
        source.partner(id).is_none_or(|id| describer.global(id) != old)
    };
    let all: Vec<_> = module.globals().zip(old).filter(is_changed).map(|(id, _)| id).collect();
    let mut changed = Marks::default();
    all.iter().for_each(|&id| changed[id] = true);
    (changed, with_users(module, all))
}

/// These globals, and all that use one of them, however indirectly.
pub fn with_users(module: &Module, mut pending: Vec<GlobalId>) -> Marks {
    let mut users = IdMap::<GlobalId, Vec<GlobalId>>::default();
    for user in module.globals() {
        for constant in constants_of(module, user) {
            if let ConstKind::Global(id) | ConstKind::BlockAddress { function: id, .. } =
                module.constants[constant].kind
            {
                users[id].push(user);
            }
        }
    }
    let mut touched = Marks::default();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut touched[id], true) {
            pending.extend(&users[id]);
        }
    }
    touched
}
