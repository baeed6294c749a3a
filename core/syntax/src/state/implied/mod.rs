//! What a text refers to and does not define.
//!
//! Intrinsics need no declaration. Anything else is an error, unless the text is read as a
//! fragment: then what its uses imply is filled in, the rest is dropped, and one warning says so.

mod globals;
mod metadata;
mod structs;

use irpad_ir::{Comdat, ComdatKind, Diagnostic, Feature, Label, Span, closest_match};

use super::State;

/// How many names of one kind the warning spells out.
const MAX_NAMES: usize = 6;

/// A text that lacks more globals is a fragment, whatever their names.
const MAX_MISSPELLINGS: usize = 3;

/// The undefined names of one kind, each with its first use.
struct Missing {
    what: &'static str,
    sigil: char,
    /// What is done about them in a fragment.
    remedy: &'static str,
    names: Vec<(Label, Span)>,
}

impl State {
    pub(super) fn settle_undefined_names(&mut self) {
        let missing = self.missing();
        let is_intrinsic =
            |&(label, _): &(Label, Span)| self.spell('@', label).starts_with("@llvm.");
        let only_intrinsics = missing[0].names.iter().all(is_intrinsic)
            && missing[1..].iter().all(|kind| kind.names.is_empty());
        if self.options.fragment && self.options.refuses_misspellings && !only_intrinsics {
            let mut globals = missing[0].names.iter().filter(|name| !is_intrinsic(name));
            let is_complete = missing[1..].iter().all(|kind| kind.names.is_empty())
                && globals.clone().count() <= MAX_MISSPELLINGS
                && globals.all(|&(label, _)| self.is_misspelling(label));
            self.options.fragment = !is_complete;
        }
        if only_intrinsics
            && !self.evidence.old_spelling
            && let Some(&(_, span)) = missing[0].names.first()
            && self.options.llvm_version.is_none()
        {
            self.evidence.needs(Feature::UndeclaredIntrinsics.since(), span);
        }
        if self.options.fragment && !only_intrinsics {
            self.report(self.fragment_warning(&missing));
            self.guess_structs();
            self.drop_unknown_metadata();
            for (name, symbol) in self.comdats.undefined() {
                self.define_comdat(Comdat { name, kind: ComdatKind::Any }, symbol.span);
            }
        }
        self.declare_implied_globals();
        let [globals, others @ ..] = self.missing();
        self.report_missing(&globals);
        if !self.options.fragment {
            others.iter().for_each(|kind| self.report_missing(kind));
        }
    }

    fn missing(&self) -> [Missing; 5] {
        let globals =
            self.globals.undefined().into_iter().map(|(label, symbol)| (label, symbol.span));
        let types = self.types.undefined().into_iter().map(|(label, symbol)| (label, symbol.span));
        let comdats =
            self.comdats.undefined().into_iter().map(|(name, s)| (Label::Name(name), s.span));
        let nodes =
            self.nodes.undefined().into_iter().map(|(n, symbol)| (Label::Number(n), symbol.span));
        let mut seen = rustc_hash::FxHashSet::default();
        let groups = (self.group_uses.iter())
            .filter(|used| !self.groups.contains_key(&used.number) && seen.insert(used.number))
            .map(|used| (Label::Number(used.number), used.span));
        [
            Missing { what: "global", sigil: '@', remedy: "declared", names: globals.collect() },
            Missing { what: "type", sigil: '%', remedy: "guessed at", names: types.collect() },
            Missing { what: "comdat", sigil: '$', remedy: "added", names: comdats.collect() },
            Missing { what: "metadata", sigil: '!', remedy: "dropped", names: nodes.collect() },
            Missing {
                what: "attribute group",
                sigil: '#',
                remedy: "dropped",
                names: groups.collect(),
            },
        ]
    }

    fn report_missing(&mut self, kind: &Missing) {
        for &(label, span) in &kind.names {
            if self.has_given_up() {
                return;
            }
            let name = self.spell(kind.sigil, label);
            let message = format!("the {} '{name}' is not defined", kind.what);
            // LLVM passes over a missing group in silence, and many a test relies on that.
            if kind.sigil == '#' {
                self.report(Diagnostic::warning(span, message + ", so it is dropped"));
                continue;
            }
            let mut error = Diagnostic::error(span, message);
            if !self.options.fragment {
                error = error
                    .with_help("if this text was cut out of a module, read it with --fragment");
            }
            self.reject(error.with_suggestion(self.similar_name(kind.sigil, label)));
        }
    }

    fn fragment_warning(&self, missing: &[Missing]) -> Diagnostic {
        let clause = |kind: &Missing| {
            let shown =
                kind.names.iter().take(MAX_NAMES).map(|name| self.spell(kind.sigil, name.0));
            let rest = kind.names.len().saturating_sub(MAX_NAMES);
            let rest = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            format!("{} {}{rest}", kind.remedy, shown.collect::<Vec<_>>().join(", "))
        };
        let present = || missing.iter().filter(|kind| !kind.names.is_empty());
        let first = present().map(|kind| kind.names[0].1).min().unwrap_or_default();
        let clauses: Vec<String> = present().map(clause).collect();
        Diagnostic::warning(first, format!("read as a fragment: {}", clauses.join("; ")))
    }

    /// Real names are often alike: `@f1` and `@f2`, two mangled overloads, or `@sinf` and the `@sin`
    /// that it calls. The last is how a function looks that was copied out on its own.
    fn is_misspelling(&self, label: Label) -> bool {
        let Some(similar) = self.similar_name('@', label) else { return false };
        let name = self.spell('@', label);
        let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        let is_alone =
            self.globals.defined().count() == 1 && self.module.header().source_filename.is_none();
        let is_transposed =
            name.len() == similar.len() && name.chars().all(|c| similar.contains(c));
        !["@_Z", "@_R", "@?"].iter().any(|start| name.starts_with(start))
            && letters(&name) != letters(&similar)
            && (!is_alone || is_transposed)
    }

    fn similar_name(&self, sigil: char, label: Label) -> Option<String> {
        let defined: Vec<Label> = match (sigil, label) {
            ('@', Label::Name(_)) => self.globals.defined().collect(),
            ('%', Label::Name(_)) => self.types.defined().collect(),
            _ => return None,
        };
        let named = defined.into_iter().filter(|other| other.name().is_some());
        closest_match(&self.spell(sigil, label), named.map(|other| self.spell(sigil, other)))
    }
}
