//! Finds what a source and its target have in common, so that it can be removed from both at once.
//!
//! They are two modules, whose globals go by name, or `@srcX` and `@tgtX` of one.

use irpad_ir::{FunctionView, GlobalId, Inst, Module, Type, Value};
use irpad_passes::delta::{GLOBALS, Site, dependencies, needed_globals};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Case;
use crate::counterparts::{Alignment, align, lines, named_globals};

/// A site, and the index of its module.
pub type Place = (usize, Site);

/// The case with only the function `name`, in both versions, and what either of those needs.
pub fn isolate(case: &Case, name: &str) -> Case {
    let names: Vec<_> = case.modules.iter().map(named_globals).collect();
    let mut wanted = FxHashSet::from_iter([name.to_owned()]);
    wanted.extend(name.strip_prefix("@src").filter(|_| names.len() == 1).map(target_name));
    // A global that one version needs stays in the other too, with what it needs there.
    let mut count = 0;
    while count < wanted.len() {
        count = wanted.len();
        for (module, names) in case.modules.iter().zip(&names) {
            let roots = names.iter().filter(|(_, name)| wanted.contains(*name));
            let roots: Vec<GlobalId> = roots.map(|(&id, _)| id).collect();
            wanted.extend(needed_globals(module, &roots).iter().map(|id| names[id].clone()));
        }
    }
    let mut part = case.clone();
    for (module, names) in part.modules.iter_mut().zip(&names) {
        (GLOBALS.run)(module, &mut |site| {
            site.global.is_some_and(|id| !wanted.contains(&names[&id]))
        });
    }
    part
}

fn target_name(suffix: &str) -> String {
    format!("@tgt{suffix}")
}

/// For each global and instruction of the source, the same one in the target or the one that
/// stands in its place, unless what has changed may depend on it.
pub struct Matching {
    /// The index of the target's module.
    target: usize,
    globals: FxHashMap<GlobalId, GlobalId>,
    /// The values of `globals`.
    target_globals: FxHashSet<GlobalId>,
    insts: FxHashMap<(GlobalId, Inst), Inst>,
    /// For each side, the instructions that the other lacks, with their text.
    pub changed: [Vec<((GlobalId, Inst), String)>; 2],
    /// The first values that a change reaches and that both sides have.
    pub joins: Vec<[Place; 2]>,
}

impl Matching {
    pub fn of(modules: &[Module]) -> Self {
        let target = modules.len() - 1;
        let by_name: FxHashMap<String, GlobalId> =
            named_globals(&modules[target]).into_iter().map(|(id, name)| (name, id)).collect();
        let counterpart = |(id, name): (GlobalId, String)| {
            let name = if target == 0 { target_name(name.strip_prefix("@src")?) } else { name };
            Some((id, *by_name.get(&name)?))
        };
        let globals: FxHashMap<_, _> =
            named_globals(&modules[0]).into_iter().filter_map(counterpart).collect();
        let lines = [lines(&modules[0]), lines(&modules[target])];
        let (mut insts, modules) = (FxHashMap::default(), [&modules[0], &modules[target]]);
        let (mut all_changed, mut joins) = ([Vec::new(), Vec::new()], Vec::new());
        for (&id, &counterpart) in &globals {
            let (Some(old), Some(new)) = (lines[0].get(&id), lines[1].get(&counterpart)) else {
                continue;
            };
            let (ids, Alignment { mut common, mut replaced }) =
                ([id, counterpart], align(old, new));
            let views = [0, 1].map(|side| modules[side].view(ids[side]));
            let paired = common.iter().map(|&[source, target]| (source, target)).collect();
            replaced.extend(common.extract_if(.., |it| !has_paired_operands(views, *it, &paired)));
            replaced.retain(|&[source, target]| {
                modules[0].type_text(views[0].ty(source))
                    == modules[1].type_text(views[1].ty(target))
                    && !(views[0].op(source).is_terminator() || views[1].op(target).is_terminator())
            });
            let changed = [(0, old), (1, new)].map(|(side, lines)| {
                let same: FxHashSet<Inst> = common.iter().map(|pair| pair[side]).collect();
                let others = lines.iter().filter(|line| !same.contains(&line.0));
                all_changed[side]
                    .extend(others.clone().map(|it| ((ids[side], it.0), it.1.clone())));
                others.map(|line| line.0).collect::<Vec<_>>()
            });
            let pinned =
                [0, 1].map(|it| FxHashSet::from_iter(dependencies(views[it], &changed[it])));
            let changed = changed.map(FxHashSet::from_iter);
            for pair in replaced.into_iter().chain(common) {
                let is_reached = |side: usize| {
                    let operands =
                        views[side].operands(pair[side]).iter().filter_map(|it| it.as_inst());
                    operands.chain([pair[side]]).any(|inst| changed[side].contains(&inst))
                };
                if views[0].ty(pair[0]) != Type::VOID && (is_reached(0) || is_reached(1)) {
                    let site = |side: usize| Site {
                        global: Some(ids[side]),
                        inst: Some(pair[side]),
                        part: (0, 0),
                    };
                    joins.push([(0, site(0)), (target, site(1))]);
                }
                if !pinned[0].contains(&pair[0]) && !pinned[1].contains(&pair[1]) {
                    insts.insert((id, pair[0]), pair[1]);
                }
            }
        }
        let target_globals = globals.values().copied().collect();
        Self { target, target_globals, globals, insts, changed: all_changed, joins }
    }

    /// The groups of `places` that must be edited as one: a place and its counterpart, or a place
    /// in a global that only one version has or that both share.
    pub fn group(&self, places: &[Place]) -> Vec<Vec<Place>> {
        let all: FxHashSet<Place> = places.iter().copied().collect();
        let group = |&place: &Place| {
            let (module, site) = place;
            let counterpart = match site.global {
                None if self.target == 0 => return Some(vec![place]),
                None if module == 0 => site,
                None => return None,
                Some(id) if module == 0 && self.globals.contains_key(&id) => {
                    let counterpart = |inst| self.insts.get(&(id, inst)).copied().ok_or(());
                    let inst = site.inst.map(counterpart).transpose().ok()?;
                    Site { global: Some(self.globals[&id]), inst, ..site }
                }
                Some(id) if module == self.target && self.target_globals.contains(&id) => {
                    return None;
                }
                Some(_) => return Some(vec![place]),
            };
            all.contains(&(self.target, counterpart))
                .then(|| vec![place, (self.target, counterpart)])
        };
        places.iter().filter_map(group).collect()
    }
}

/// Numbered operands are not in the text that was compared.
fn has_paired_operands(
    views: [FunctionView; 2],
    [source, target]: [Inst; 2],
    paired: &FxHashMap<Inst, Inst>,
) -> bool {
    let agree = |operands: (&Value, &Value)| match operands {
        (Value::Inst(old), new) => paired.get(old).is_none_or(|&it| Value::Inst(it) == *new),
        (old @ Value::Param(_), new) => old == new,
        _ => true,
    };
    views[0].operands(source).iter().zip(views[1].operands(target)).all(agree)
}
