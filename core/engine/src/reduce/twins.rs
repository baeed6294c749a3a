//! Finds what two versions of some code have in common, so that it can be cut from both at once.
//!
//! The versions are two modules, whose globals go by name, or `@srcX` and `@tgtX` of one.

use imara_diff::{Algorithm, Diff, InternedInput};
use irpad_ir::{Entity, GlobalId, Inst, Module, Printer};
use irpad_passes::cuts::{GLOBALS, Site, needed_globals, premises};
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
        (GLOBALS.make)(module, &mut |site| {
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

/// For each global and instruction of the earlier version, the same one in the later, unless what
/// has changed may rest on it.
pub struct Twins {
    /// The index of the later version's module.
    later: usize,
    globals: FxHashMap<GlobalId, GlobalId>,
    /// The values of `globals`.
    later_globals: FxHashSet<GlobalId>,
    insts: FxHashMap<(GlobalId, Inst), Inst>,
}

impl Twins {
    pub fn of(modules: &[Module]) -> Self {
        let later = modules.len() - 1;
        let by_name: FxHashMap<String, GlobalId> =
            named_globals(&modules[later]).into_iter().map(|(id, name)| (name, id)).collect();
        let twin = |(id, name): (GlobalId, String)| {
            let name = if later == 0 { target_name(name.strip_prefix("@src")?) } else { name };
            Some((id, *by_name.get(&name)?))
        };
        let globals: FxHashMap<_, _> =
            named_globals(&modules[0]).into_iter().filter_map(twin).collect();
        let lines = [lines(&modules[0]), lines(&modules[later])];
        let (mut insts, mut modules) =
            (FxHashMap::default(), [0, later].map(|it| modules[it].clone()));
        for (&id, &twin) in &globals {
            let (Some(old), Some(new)) = (lines[0].get(&id), lines[1].get(&twin)) else { continue };
            let pairs = common(old, new);
            let pinned = [(0, id), (1, twin)].map(|(side, function)| {
                let f = modules[side].edit(function);
                let same: FxHashSet<Inst> = pairs.iter().map(|pair| pair[side]).collect();
                let changed: Vec<Inst> = f.all_insts().filter(|it| !same.contains(it)).collect();
                FxHashSet::from_iter(premises(&f, &changed))
            });
            let is_free =
                |[old, new]: &[Inst; 2]| !pinned[0].contains(old) && !pinned[1].contains(new);
            insts.extend(pairs.into_iter().filter(is_free).map(|[old, new]| ((id, old), new)));
        }
        Self { later, later_globals: globals.values().copied().collect(), globals, insts }
    }

    /// The groups of `places` that must be cut as one: a place and its twin, or a place in a global
    /// that only one version has or that both share.
    pub fn group(&self, places: &[Place]) -> Vec<Vec<Place>> {
        let all: FxHashSet<Place> = places.iter().copied().collect();
        let group = |&place: &Place| {
            let (module, site) = place;
            let twin = match site.global {
                None if self.later == 0 => return Some(vec![place]),
                None if module == 0 => site,
                None => return None,
                Some(id) if module == 0 && self.globals.contains_key(&id) => {
                    let twin = |inst| self.insts.get(&(id, inst)).copied().ok_or(());
                    let inst = site.inst.map(twin).transpose().ok()?;
                    Site { global: Some(self.globals[&id]), inst, ..site }
                }
                Some(id) if module == self.later && self.later_globals.contains(&id) => {
                    return None;
                }
                Some(_) => return Some(vec![place]),
            };
            all.contains(&(self.later, twin)).then(|| vec![place, (self.later, twin)])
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

fn common(old: &Lines, new: &Lines) -> Vec<[Inst; 2]> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|(_, text)| text.as_str()));
    input.update_after(new.iter().map(|(_, text)| text.as_str()));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let old = (0..).zip(old).filter(|(index, _)| !diff.is_removed(*index));
    let new = (0..).zip(new).filter(|(index, _)| !diff.is_added(*index));
    old.zip(new).map(|((_, old), (_, new))| [old.0, new.0]).collect()
}
