//! Reads pipeline text: `a,b<x;y>`, the `function(...)` wrappers that opt needs, and `~a` for a
//! step that is switched off.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use irpad_ir::{Diagnostic, Span};

use crate::opt_options::is_inert;
use crate::unknown_pass::unknown_pass;
use crate::{PASSES, PRESETS, Pass, PassOption, Preset};

/// opt's pass managers. Our passes all run on the module, so these only group.
const WRAPPERS: [&str; 5] = ["module", "cgscc", "function", "loop", "loop-mssa"];

/// Counted with each preset's steps in its place. A short link can spell a great many.
const MAX_STEPS: usize = 1000;
const MAX_TEXT_BYTES: usize = 64 << 10;

/// A pass with the options that it was given.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub pass: &'static Pass,
    pub options: Vec<&'static str>,
}

impl fmt::Display for Invocation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.options.as_slice() {
            [] => write!(formatter, "{}", self.pass.name),
            options => write!(formatter, "{}<{}>", self.pass.name, options.join(";")),
        }
    }
}

/// The steps of a pipeline, or all that is wrong with it. The spans are in `text`.
pub fn parse_pipeline(text: &str) -> Result<Vec<Invocation>, Vec<Diagnostic>> {
    let steps = outline_pipeline(text)?.into_iter();
    Ok(steps.filter_map(|(step, is_on)| is_on.then_some(step)).collect())
}

/// As [`parse_pipeline`], but with the steps that are switched off. Each says whether it is on.
pub fn outline_pipeline(text: &str) -> Result<Vec<(Invocation, bool)>, Vec<Diagnostic>> {
    if text.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 10;
        let message = format!("the pipeline is longer than {limit} kB, which is irpad's limit");
        return Err(vec![Diagnostic::error(Span::default(), message)]);
    }
    let mut reader = Reader { text, position: 0, errors: Vec::new() };
    let steps = reader.steps();
    if reader.errors.is_empty() { Ok(steps) } else { Err(reader.errors) }
}

struct Reader<'a> {
    text: &'a str,
    position: usize,
    errors: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn steps(&mut self) -> Vec<(Invocation, bool)> {
        let (mut steps, mut open_wrappers) = (Vec::new(), Vec::new());
        loop {
            let is_on = !self.eat('~');
            let (name, span) = self.word();
            if is_on && WRAPPERS.contains(&name) {
                self.options();
                if !self.eat('(') {
                    self.error(span, format!("expected '(' and passes after '{name}'"));
                }
                open_wrappers.push(span);
            } else if !name.is_empty() {
                let options = self.options();
                let named = match PRESETS.iter().find(|preset| preset.name == name) {
                    None if name == "default" => self.default_pipeline(span, &options),
                    Some(preset) => self.preset_steps(preset, &options),
                    None => Vec::from_iter(self.invocation(name, span, &options)),
                };
                steps.extend(named.into_iter().map(|step| (step, is_on)));
                if steps.len() > MAX_STEPS {
                    let message = format!(
                        "the pipeline has more than {MAX_STEPS} steps, which is irpad's limit"
                    );
                    self.error(span, message);
                    return steps;
                }
            } else if !open_wrappers.is_empty() && self.eat(')') {
                open_wrappers.pop();
            } else if !self.eat(',') {
                if let Some(stray) = self.text[span.start as usize..].chars().next() {
                    let end = span.start + stray.len_utf8() as u32;
                    self.error(Span { end, ..span }, format!("expected a pass, found '{stray}'"));
                } else if let Some(wrapper) = open_wrappers.pop() {
                    self.error(wrapper, "this '(' is never closed".to_owned());
                }
                return steps;
            }
        }
    }

    fn options(&mut self) -> Vec<(&'a str, Span)> {
        let mut options = Vec::new();
        let start = self.position as u32;
        if self.eat('<') {
            options.push(self.word());
            while self.eat(';') {
                options.push(self.word());
            }
            if !self.eat('>') {
                let span = Span { start, end: self.position as u32 };
                self.error(span, "expected '>' after the options, and ';' between them".to_owned());
                self.position = self.text.len();
            }
        }
        options.retain(|(option, _)| !option.is_empty());
        options
    }

    fn invocation(&mut self, name: &str, span: Span, given: &[(&str, Span)]) -> Option<Invocation> {
        let is_named = |pass: &&Pass| pass.name == name || pass.aliases.contains(&name);
        let Some(pass) = PASSES.iter().find(is_named) else {
            self.errors.push(unknown_pass(name, span));
            return None;
        };
        if pass.needs_option && given.is_empty() {
            let error = Diagnostic::error(span, format!("{name} needs an option"));
            self.errors.push(error.with_help(list_of(pass.options)));
        }
        let mut given = given.to_vec();
        given.retain(|(option, _)| !is_inert(pass.name, option));
        Some(Invocation { pass, options: self.accepted(name, pass.options, &given) })
    }

    /// The first option of `default` is its level, which is part of a preset's name.
    fn default_pipeline(&mut self, span: Span, given: &[(&str, Span)]) -> Vec<Invocation> {
        let name = given.first().map(|(level, _)| format!("default<{level}>"));
        let Some(preset) = PRESETS.iter().find(|it| Some(it.name) == name.as_deref()) else {
            self.error(
                span,
                "irpad has default<O1> and default<O2>, and no other level".to_owned(),
            );
            return Vec::new();
        };
        self.preset_steps(preset, &given[1..])
    }

    /// A preset's options go to each of its passes that takes them.
    fn preset_steps(&mut self, preset: &Preset, given: &[(&str, Span)]) -> Vec<Invocation> {
        let options = self.accepted(preset.name, preset.options, given);
        let mut steps = parse_pipeline(preset.steps).expect("a valid preset");
        for step in &mut steps {
            let taken = options.iter().filter_map(|option| recognise(step.pass.options, option));
            step.options.extend(taken);
        }
        steps
    }

    fn accepted(
        &mut self,
        name: &str,
        known: &[PassOption],
        given: &[(&str, Span)],
    ) -> Vec<&'static str> {
        let accept = |&(option, span): &(&str, Span)| {
            recognise(known, option).or_else(|| {
                let error = Diagnostic::error(span, format!("{name} has no option '{option}'"));
                self.errors.push(error.with_help(list_of(known)));
                None
            })
        };
        given.iter().filter_map(accept).collect()
    }

    fn word(&mut self) -> (&'a str, Span) {
        let rest = self.skip_space();
        let length = rest.find(|c: char| c.is_whitespace() || ",;<>()".contains(c));
        let word = &rest[..length.unwrap_or(rest.len())];
        let start = self.position as u32;
        self.position += word.len();
        (word, Span { start, end: self.position as u32 })
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let found = self.skip_space().starts_with(punctuation);
        self.position += usize::from(found);
        found
    }

    fn skip_space(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        rest
    }

    fn error(&mut self, span: Span, message: String) {
        self.errors.push(Diagnostic::error(span, message));
    }
}

fn recognise(known: &[PassOption], given: &str) -> Option<&'static str> {
    known.iter().find_map(|option| match option.name.strip_suffix("=N") {
        Some(key) => {
            let number: u32 = given.strip_prefix(key)?.strip_prefix('=')?.parse().ok()?;
            Some(keep_for_ever(format!("{key}={number}")))
        }
        None => (option.name == given).then_some(option.name),
    })
}

/// An [`Invocation`]'s options are static, so each distinct one with a number is leaked, once.
fn keep_for_ever(option: String) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let option = kept.get(option.as_str()).copied().unwrap_or_else(|| option.leak());
    kept.insert(option);
    option
}

fn list_of(options: &[PassOption]) -> String {
    let names: Vec<&str> = options.iter().map(|option| option.name).collect();
    match names.as_slice() {
        [] => "it takes no options".to_owned(),
        _ => format!("its options are: {}", names.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_pipeline;

    fn read(text: &str) -> String {
        match parse_pipeline(text) {
            Ok(steps) => steps.iter().map(ToString::to_string).collect::<Vec<_>>().join(","),
            Err(errors) => {
                let error = &errors[0];
                let help = error.help.as_deref().unwrap_or("-");
                format!("[{}] {}; {help}", &text[error.span.range()], error.message)
            }
        }
    }

    #[test]
    fn refuses_a_pipeline_past_the_limits() {
        assert_eq!(parse_pipeline(&"dce,".repeat(1000)).unwrap().len(), 1000);
        for text in ["dce,".repeat(1001), "~dce,".repeat(1001), "beignet,".repeat(60)] {
            assert!(read(&text).contains("more than 1000 steps"));
        }
        assert!(read(&format!("gvn<{}>", "x;".repeat(40_000))).contains("longer than 64 kB"));
    }

    #[test]
    fn reads_pipelines_and_explains_mistakes() {
        let cases = [
            ("", ""),
            (" verify , inject-printf< loads ; stores >,", "verify,inject-printf<loads;stores>"),
            ("module(function<eager-inv>(verify),igc-verify<>)", "verify,igc-verify"),
            ("igc-verfy", "[igc-verfy] unknown pass 'igc-verfy'; did you mean 'igc-verify'?"),
            ("inject", "[inject] unknown pass 'inject'; did you mean 'inject-printf'?"),
            ("sccp,inline<threshold=07>", "sccp,inline<threshold=7>"),
            (
                "inline<threshold=x>",
                "[threshold=x] inline has no option 'threshold=x'; its options are: threshold=N, simplify-callees, remarks, basic-aa, tbaa, scoped-noalias-aa, dyck-aa, no-aa",
            ),
            (
                "beignet<strict>",
                "[strict] beignet has no option 'strict'; its options are: basic-aa, tbaa, scoped-noalias-aa, dyck-aa, no-aa",
            ),
            (
                "sroa<modify-cfg>,gvn<no-pre;dyck-aa>,simplifycfg<bonus-inst-threshold=1;keep-loops>",
                "sroa,gvn<no-pre;dyck-aa>,simplifycfg<bonus-inst-threshold=1>",
            ),
            (
                "default<O3>",
                "[default] irpad has default<O1> and default<O2>, and no other level; -",
            ),
            ("igc-verify<lax>", "[lax] igc-verify has no option 'lax'; its options are: strict"),
            ("~dce,gvn, ~beignet", "gvn"),
            ("verify)", "[)] expected a pass, found ')'; -"),
            ("verify;é", "[;] expected a pass, found ';'; -"),
            ("function(verify", "[function] this '(' is never closed; -"),
            ("verify<a", "[<a] expected '>' after the options, and ';' between them; -"),
        ];
        for (text, expected) in cases {
            assert_eq!(read(text), expected);
        }
    }
}
