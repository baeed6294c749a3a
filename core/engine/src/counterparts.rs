//! Pairs the instructions of two versions of a function by a diff of their text.

use imara_diff::{Algorithm, Diff, InternedInput};
use irpad_ir::{Entity, GlobalId, Inst, Module, Printer};
use rustc_hash::FxHashMap;

use crate::interpret::replay::Side;
use crate::locate::Locator;

pub type Lines = Vec<(Inst, String)>;

pub fn named_globals(module: &Module) -> FxHashMap<GlobalId, String> {
    let mut printer = Printer::new(module);
    module.globals().map(|id| (id, printer.global_text(id))).collect()
}

/// The instructions of each function, as they are printed but for their numbers.
pub fn lines(module: &Module) -> FxHashMap<GlobalId, Lines> {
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

pub struct Alignment {
    /// Those with the same text.
    pub common: Vec<[Inst; 2]>,
    /// Of each run of lines that was replaced, the last on each side, which has its result.
    pub replaced: Vec<[Inst; 2]>,
}

pub fn align(source: &Lines, target: &Lines) -> Alignment {
    let mut input = InternedInput::default();
    input.update_before(source.iter().map(|(_, text)| text.as_str()));
    input.update_after(target.iter().map(|(_, text)| text.as_str()));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept = (0..).zip(source).filter(|(index, _)| !diff.is_removed(*index));
    let common = kept.zip((0..).zip(target).filter(|(index, _)| !diff.is_added(*index)));
    let last = |hunk: imara_diff::Hunk| {
        Some([source[hunk.before.last()? as usize].0, target[hunk.after.last()? as usize].0])
    };
    Alignment {
        common: common.map(|((_, source), (_, target))| [source.0, target.0]).collect(),
        replaced: diff.hunks().filter_map(last).collect(),
    }
}

/// Each value by its line and its name. Functions go by name, but for the two that are given.
pub fn values(sides: [Side; 2], functions: [&str; 2]) -> Vec<[(usize, String); 2]> {
    let modules = sides.map(|side| side.0);
    let (names, lines) = (modules.map(named_globals), modules.map(lines));
    let targets: FxHashMap<&str, GlobalId> = names[1].iter().map(|(&id, it)| (&**it, id)).collect();
    let (mut printers, mut locators) =
        (modules.map(Printer::new), sides.map(|it| Locator::new(it.1)));
    let mut values = Vec::new();
    for (&source, old) in &lines[0] {
        let name =
            if names[0][&source] == functions[0] { functions[1] } else { &names[0][&source] };
        let Some((&target, new)) = targets.get(name).and_then(|id| lines[1].get_key_value(id))
        else {
            continue;
        };
        let (Alignment { common, replaced }, ids) = (align(old, new), [source, target]);
        let views = [0, 1].map(|side| modules[side].view(ids[side]));
        let type_of =
            |insts: &[Inst; 2], side: usize| modules[side].type_text(views[side].ty(insts[side]));
        let replaced = replaced.into_iter().filter(|it| type_of(it, 0) == type_of(it, 1));
        values.extend(common.into_iter().chain(replaced).map(|insts| {
            [0, 1].map(|side| {
                let line = locators[side].locate(views[side].origin(insts[side]).span.range()).line;
                (line, printers[side].value_text(ids[side], insts[side].into()))
            })
        }));
    }
    values
}
