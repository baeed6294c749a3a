//! Finds what a source and its target have in common, so that it can be removed from both at once.
//!
//! They are two modules, whose globals go by name, or `@srcX` and `@tgtX` of one.

use imara_diff::{Algorithm, Diff, InternedInput};
use irpad_ir::{Entity, GlobalId, Inst, Module, Printer};
use irpad_passes::delta::{GLOBALS, Site, dependencies, needed_globals};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Case;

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

fn named_globals(module: &Module) -> FxHashMap<GlobalId, String> {
    let mut printer = Printer::new(module);
    module.globals().map(|id| (id, printer.global_text(id))).collect()
}

/// For each global and instruction of the source, the same one in the target, unless what has
/// changed may depend on it.
pub struct Matching {
    /// The index of the target's module.
    target: usize,
    globals: FxHashMap<GlobalId, GlobalId>,
    /// The values of `globals`.
    target_globals: FxHashSet<GlobalId>,
    insts: FxHashMap<(GlobalId, Inst), Inst>,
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
        for (&id, &counterpart) in &globals {
            let (Some(source), Some(target)) = (lines[0].get(&id), lines[1].get(&counterpart))
            else {
                continue;
            };
            let pairs = common(source, target);
            let pinned = [(0, id), (1, counterpart)].map(|(side, function)| {
                let f = modules[side].view(function);
                let same: FxHashSet<Inst> = pairs.iter().map(|pair| pair[side]).collect();
                let changed: Vec<Inst> = f.all_insts().filter(|it| !same.contains(it)).collect();
                FxHashSet::from_iter(dependencies(f, &changed))
            });
            let is_free = |[source, target]: &[Inst; 2]| {
                !pinned[0].contains(source) && !pinned[1].contains(target)
            };
            insts.extend(
                pairs.into_iter().filter(is_free).map(|[source, target]| ((id, source), target)),
            );
        }
        Self { target, target_globals: globals.values().copied().collect(), globals, insts }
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

type Lines = Vec<(Inst, String)>;

/// The instructions of each function, as they are printed.
fn lines(module: &Module) -> FxHashMap<GlobalId, Lines> {
    let mut ranges = Vec::new();
    let text = module.print_with(&mut |entity, range| {
        if let Entity::Inst(function, inst) = entity {
            ranges.push((function, inst, range));
        }
    });
    let mut lines = FxHashMap::<_, Lines>::default();
    for (function, inst, range) in ranges {
        lines.entry(function).or_default().push((inst, without_numbers(&text[range])));
    }
    lines
}

/// Drops the numbers of values, attribute groups and metadata, which shift with every edit.
pub fn without_numbers(text: &str) -> String {
    let mut is_number = false;
    let is_kept = |&character: &char| {
        let is_dropped = is_number && character.is_ascii_digit();
        is_number = is_dropped || matches!(character, '%' | '#' | '!');
        !is_dropped
    };
    text.chars().filter(is_kept).collect()
}

fn common(source: &Lines, target: &Lines) -> Vec<[Inst; 2]> {
    let mut input = InternedInput::default();
    input.update_before(source.iter().map(|(_, text)| text.as_str()));
    input.update_after(target.iter().map(|(_, text)| text.as_str()));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let source = (0..).zip(source).filter(|(index, _)| !diff.is_removed(*index));
    let target = (0..).zip(target).filter(|(index, _)| !diff.is_added(*index));
    source.zip(target).map(|((_, source), (_, target))| [source.0, target.0]).collect()
}
