//! Cuts a step's functions out of two versions, along with the context that they need.

use std::borrow::Cow;

use irpad_ir::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Dumps;
use super::detach::{declaration, detach};
use super::doubt::Doubt;
use super::store::{Store, Version};
use super::words::{
    self, contains, defined_name, find, head, is_definition, names, split_at_slots,
};
use crate::{Request, load};

type Name<'a> = &'a [u8];

/// One version's items.
struct Side<'a> {
    /// The data layout and such.
    header: Vec<&'a [u8]>,
    items: FxHashMap<Name<'a>, Item<'a>>,
    has_module: bool,
}

#[derive(Clone, Copy)]
struct Item<'a> {
    text: &'a [u8],
    place: usize,
    /// It was dumped on its own.
    is_loose: bool,
    /// What the latest whole module has under its name.
    in_module: Option<&'a [u8]>,
}

struct Slicer<'a> {
    sides: [Side<'a>; 2],
    roots: FxHashSet<Name<'a>>,
    keeps_all_bodies: bool,
    /// The first thing that the log does not show.
    guess: Option<String>,
}

/// `is_complete` if the log has a banner for every pass that ran.
pub fn pair(store: &Store, dumps: &Dumps, is_complete: bool) -> ([String; 2], Option<Doubt>) {
    let sides = dumps.versions.each_ref().map(|version| Side::new(store, version));
    let mut slicer =
        Slicer { sides, roots: FxHashSet::default(), keeps_all_bodies: true, guess: None };
    let mut roots: Vec<Name> = dumps.functions.iter().map(|&name| &store[name]).collect();
    if roots.is_empty() || dumps.is_interprocedural {
        roots.extend(slicer.changed_globals());
    }
    if !roots.iter().any(|root| slicer.sides.iter().all(|side| is_definition(side.text(root)))) {
        roots.extend(slicer.globals());
    }
    roots.sort_unstable();
    slicer.roots.extend(&roots);
    slicer.keeps_all_bodies =
        dumps.is_interprocedural || roots.iter().any(|root| slicer.uses_private_variable(root));

    let texts = slicer.cut(roots).map(|text| {
        let (module, is_guessed) = read(&text);
        if is_guessed {
            slicer
                .guess
                .get_or_insert_with(|| "all the types and globals that the code uses".into());
        }
        module.map_or_else(|| String::from_utf8_lossy(&text).into_owned(), without_debug_info)
    });
    let interprocedural = dumps.is_interprocedural.then_some(Doubt::Interprocedural);
    let sparse =
        (!is_complete && is_open_to_unnamed_passes(dumps, &texts[0])).then_some(Doubt::Sparse);
    let guessed = slicer.guess.map(Doubt::Guessed);
    (texts, interprocedural.or(dumps.doubt.clone()).or(sparse).or(guessed))
}

/// Whether a pass without a banner could have made the change, or outdated the step's context.
fn is_open_to_unnamed_passes(dumps: &Dumps, before: &str) -> bool {
    let globals = names(before.as_bytes()).filter(|it| it[0] == b'@' && !it.starts_with(b"@llvm."));
    let has_context = globals.collect::<FxHashSet<_>>().len() > 1;
    !dumps.is_bracketed || has_context && !dumps.versions.iter().all(Version::is_whole)
}

/// The module if the text can be read, and whether something had to be made up for that.
fn read(text: &[u8]) -> (Option<Module>, bool) {
    let parse = |fragment| {
        let (module, diagnostics) = load::parse(text, &Request { fragment, ..Request::default() });
        module.filter(|_| !diagnostics.iter().any(irpad_ir::Diagnostic::is_error))
    };
    parse(false).map_or_else(|| (parse(true), true), |module| (Some(module), false))
}

fn without_debug_info(mut module: Module) -> String {
    for id in module.globals().collect::<Vec<_>>() {
        module.strip_debug_info(id);
    }
    module.print()
}

impl<'a> Side<'a> {
    fn new(store: &'a Store, version: &Version) -> Self {
        let (header, items) = Default::default();
        let mut side = Self { header, items, has_module: version.module.is_some() };
        let whole = version.items().iter().map(|&item| (item, false));
        let loose = store.loose[version.loose.clone()].iter().map(|&item| (item, true));
        for (place, (item, is_loose)) in whole.chain(loose).enumerate() {
            let text = &store[item];
            if let Some(name) = defined_name(text) {
                let new = Item { text, place, is_loose, in_module: (!is_loose).then_some(text) };
                let item = side.items.entry(name).or_insert(new);
                (item.text, item.is_loose) = (text, is_loose);
            } else if text.starts_with(b"target ") {
                side.header.push(text);
            }
        }
        side
    }

    fn text(&self, name: Name) -> &'a [u8] {
        self.items.get(name).map_or(&[], |item| item.text)
    }

    /// Those of the function's string attributes that change what its code means.
    fn float_modes(&self, item: Item) -> Vec<u8> {
        let group = names(head(item.in_module.unwrap_or_default())).find(|name| name[0] == b'#');
        let attributes = group.map_or(&[][..], |group| self.text(group)).split(|&it| it == b' ');
        let modes = attributes.filter(|it| contains(it, "-fp-math"));
        modes.flat_map(|mode| [b" ", mode].concat()).collect()
    }
}

impl<'a> Slicer<'a> {
    fn globals(&self) -> impl Iterator<Item = Name<'a>> {
        self.sides.iter().flat_map(|side| side.items.keys().copied()).filter(|name| name[0] == b'@')
    }

    fn is_loose(&self, name: Name) -> bool {
        self.sides.iter().any(|side| side.items.get(name).is_some_and(|item| item.is_loose))
    }

    /// Along with the functions that use a changed declaration or variable, by which it is judged.
    fn changed_globals(&self) -> Vec<Name<'a>> {
        let before = &self.sides[0];
        let changed: FxHashSet<Name> =
            self.globals().filter(|name| self.has_changed(name) && !self.is_gutted(name)).collect();
        let is_context = |name| changed.contains(name) && !is_definition(before.text(name));
        let uses_context = |text| is_definition(text) && names(text).any(is_context);
        let users = before.items.iter().filter(|(_, item)| uses_context(item.text));
        users.map(|(&name, _)| name).chain(changed.iter().copied()).collect()
    }

    /// The inliner leaves only `unreachable` of a function that it is about to delete.
    fn is_gutted(&self, name: Name) -> bool {
        let [before, after] = self.sides.each_ref().map(|side| side.text(name));
        let discardable = ["internal", "private", "linkonce_odr", "available_externally"];
        words::lines(after).find(|line| line.starts_with(b"  ")) == Some(b"  unreachable")
            && words::has_word(head(before), &discardable)
    }

    fn has_changed(&self, name: Name) -> bool {
        let [old, new] = self.sides.each_ref().map(|side| side.text(name));
        let means_the_same = |((_, old), (_, new))| {
            words::same_but_for_slots(self.sides[0].text(old), self.sides[1].text(new))
        };
        !words::same_but_for_slots(old, new)
            || !self.is_loose(name)
                && !split_at_slots(old).zip(split_at_slots(new)).all(means_the_same)
    }

    /// LLVM's GlobalsAA tells a function pass which callees leave such a variable alone.
    fn uses_private_variable(&self, function: Name) -> bool {
        let is_private = |text: &[u8]| {
            let start = &text[..find(text, " global ").unwrap_or(0)];
            text.starts_with(b"@") && words::has_word(start, &["internal", "private"])
        };
        self.sides.iter().any(|side| names(side.text(function)).any(|it| is_private(side.text(it))))
    }

    /// Whether a pass may know more of the function than its declaration says.
    fn needs_body(&self, name: Name) -> bool {
        // GlobalsAA also finds out that a callee writes nothing, before any attribute says so.
        let hides_purity = |text: &[u8]| {
            let comment = words::lines(text).next().unwrap_or_default();
            let effects = ["memory(", "readnone", "readonly"];
            !contains(text, "  store ") && !effects.iter().any(|it| contains(comment, it))
        };
        self.keeps_all_bodies || self.roots.contains(name) || hides_purity(self.sides[0].text(name))
    }

    /// The text of each side: the roots, and all that they lead to on either side.
    fn cut(&mut self, roots: Vec<Name<'a>>) -> [Vec<u8>; 2] {
        let mut kept: [FxHashMap<Name, Cow<[u8]>>; 2] = Default::default();
        let mut pinned: FxHashSet<Name> = FxHashSet::default();
        let mut pending: Vec<(usize, Name)> =
            roots.into_iter().flat_map(|root| [(1, root), (0, root)]).collect();
        while let Some((index, name)) = pending.pop() {
            let side = &self.sides[index];
            let item = side.items.get(name).filter(|_| !kept[index].contains_key(name));
            let Some(&item) = item else { continue };
            let text = self.rewrite(index, name, item, pinned.contains(name));
            // An alias and the address of a block need a function that is defined.
            let pins = item.text.starts_with(b"@")
                && (contains(&text, " alias ") || contains(&text, " ifunc "))
                || contains(&text, "blockaddress(");
            let own_comdat = contains(head(&text), " comdat").then(|| [b"$", &name[1..]].concat());
            for used in names(&text).chain(own_comdat.as_deref()) {
                let Some((&used, _)) = self.sides[index].items.get_key_value(used) else {
                    continue;
                };
                if pins && used[0] == b'@' && pinned.insert(used) {
                    kept.iter_mut().for_each(|kept| drop(kept.remove(used)));
                }
                pending.push((index, used));
                let is_shared = used[0] == b'@' && !self.is_gutted(used);
                pending.extend(is_shared.then_some((1 - index, used)));
            }
            kept[index].insert(name, text);
        }
        [0, 1].map(|index| {
            let side = &self.sides[index];
            let mut items: Vec<_> = kept[index].iter().collect();
            items.sort_unstable_by_key(|(name, _)| side.items[*name].place);
            let texts = items.into_iter().map(|(_, text)| &**text);
            side.header.iter().copied().chain(texts).collect::<Vec<_>>().concat()
        })
    }

    fn rewrite(
        &mut self,
        index: usize,
        name: Name,
        item: Item<'a>,
        is_pinned: bool,
    ) -> Cow<'a, [u8]> {
        if !is_definition(item.text) {
            return item.text.into();
        }
        let (mut text, side) = (Cow::from(item.text), &self.sides[index]);
        let keeps_body = is_pinned || self.needs_body(name);
        if self.is_loose(name) {
            let detached = detach(item.text, &side.float_modes(item));
            // Attributes that the target loses can hide a difference, but not make one.
            let lost = detached.lost.filter(|_| index == 0);
            if keeps_body && self.guess.is_none() {
                self.guess = lost.or_else(|| outdated(side, &detached.text));
            }
            text = detached.text.into();
        }
        if keeps_body { text } else { declaration(&text).into() }
    }
}

/// What a function that was dumped on its own may need, and the side may not have right.
fn outdated(side: &Side, function: &[u8]) -> Option<String> {
    if !side.has_module {
        let targeted = ["ptr", "half", "bfloat", "float", "double", "x86_fp80", "fp128", "bitcast"];
        let needs_target = function.contains(&b'*') || words::has_word(function, &targeted);
        if needs_target {
            return Some("the module's data layout and attributes".to_owned());
        }
    }
    // A function pass may raise the alignment of a variable.
    let accesses = words::lines(function).filter(|line| !contains(line, " = alloca "));
    let strictest = accesses.map(alignment).max().unwrap_or(0);
    names(function).filter(|name| name[0] == b'@').find_map(|name| {
        let (variable, shown) = (side.text(name), String::from_utf8_lossy(name));
        if words::is_numbered(name) {
            return Some(format!("which global is {shown} by now"));
        }
        let may_be_raised = variable.starts_with(b"@") && alignment(variable) < strictest;
        may_be_raised.then(|| format!("whether a pass has raised the alignment of {shown}"))
    })
}

/// The largest that a line states.
fn alignment(line: &[u8]) -> u64 {
    let pairs = words::words(line).zip(words::words(line).skip(1));
    let numbers = pairs.filter(|(word, _)| *word == b"align").map(|(_, number)| number);
    numbers.filter_map(|number| str::from_utf8(number).ok()?.parse().ok()).max().unwrap_or(0)
}
