//! A state with less in its sources, for sharing. It has no stamp and no selection.

use std::collections::BTreeSet;

use irpad_ir::{Module, Printer};
use irpad_passes::{Care, parse_pipeline};

use super::{doubt, inputs, is_error, reprinted, reworded_doubt};
use crate::link::State;
use crate::{CHECK_BUDGET, check, check_against};

const NAMELESS_DOUBT: &str = "they come from dumps that may not show all that the step relied on";

/// The words of a constant that has only numbers, apart from those such as `i32`.
const CONSTANT_WORDS: [&str; 13] = [
    "x",
    "half",
    "bfloat",
    "float",
    "double",
    "ptr",
    "true",
    "false",
    "null",
    "undef",
    "poison",
    "splat",
    "zeroinitializer",
];

/// Runs the pass `strip-metadata` on the sources themselves. Fails if a source has an error.
pub fn without_metadata(state: &State) -> Result<State, String> {
    let pipeline = parse_pipeline("strip-metadata").expect("a pass of the table");
    let mut modules = inputs(state)?;
    for module in &mut modules {
        irpad_passes::run(module, &pipeline, Care::EachStep, &|| 0.0);
    }
    Ok(reprinted(state, &modules, doubt(state)))
}

/// What [`anonymized`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Anonymized {
    /// It has no stamp.
    pub state: State,
    /// A sentence on the faults that went or came, and on the strings that were kept, if any.
    pub warning: Option<String>,
}

/// Runs the pass `anonymize` on the sources, so that two of them still pair up by name, and takes
/// the old names out of the title and the view too. It checks the state before and after, to tell
/// whether that shows the same faults. Fails if a source has an error.
pub fn anonymized(state: &State) -> Result<Anonymized, String> {
    let new = rewritten(state, irpad_passes::anonymize)?;
    let hint = |change| format!("{change}; keeping strings and assembly may help");
    Ok(Anonymized { warning: change_of_faults(state, &new).map(hint), state: new })
}

/// The same as [`anonymized`], with `anonymize<keep-strings>`.
pub fn anonymized_keeping_strings(state: &State) -> Result<Anonymized, String> {
    let mut kept = None;
    let new = rewritten(state, |modules| kept = irpad_passes::anonymize_keeping_strings(modules))?;
    let warnings = change_of_faults(state, &new).into_iter().chain(kept);
    Ok(Anonymized { warning: warnings.reduce(|all, next| format!("{all}; {next}")), state: new })
}

fn rewritten(state: &State, anonymize: impl FnOnce(&mut [Module])) -> Result<State, String> {
    let old = inputs(state)?;
    let mut new = old.clone();
    anonymize(&mut new);
    // The log's own words may name a function or a type.
    let doubt = reworded_doubt(state, |_| NAMELESS_DOUBT.to_owned());
    let mut state = reprinted(state, &new, doubt);
    state.title = pass_of_banner(&state.title, &old).unwrap_or_default().to_owned();
    let view = &mut state.view;
    for function in [&mut view.filter.function, &mut view.trial.function] {
        let renamed = |name: String| old.iter().zip(&new).find_map(|it| new_name(it, &name));
        *function = function.take().and_then(renamed);
    }
    view.trial.arguments.iter_mut().filter(|text| !has_only_numbers(text)).for_each(String::clear);
    // It names parameters and globals, and may hold the bytes of their strings.
    view.trial.input.clear();
    Ok(state)
}

/// A log's banner names a pass's class and then a function. Any other title may be a file's name.
fn pass_of_banner<'a>(title: &'a str, modules: &[Module]) -> Option<&'a str> {
    let (pass, function) = title.split_once(" on ")?;
    let is_class = pass.ends_with("Pass") && pass.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_function = modules.iter().any(|it| it.find_global(function.as_bytes()).is_some());
    (is_class && is_function).then_some(pass)
}

/// An argument may also be a name, a string, or a word of `argv`.
fn has_only_numbers(argument: &str) -> bool {
    let is_plain = |word: &str| {
        let is_hex = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        CONSTANT_WORDS.contains(&word)
            || word.strip_prefix('i').unwrap_or(word).parse::<f64>().is_ok()
            || word.strip_prefix("0x").is_some_and(is_hex)
    };
    argument.split(|c| " ,<>[]{}()".contains(c)).filter(|word| !word.is_empty()).all(is_plain)
}

fn change_of_faults(old: &State, new: &State) -> Option<String> {
    let [old, new] = [old, new].map(faults);
    let lost = old.difference(&new).next();
    let lost = lost.map(|fault| format!("after anonymizing, {fault} no longer shows"));
    lost.or_else(|| Some(format!("anonymizing has brought in {}", new.difference(&old).next()?)))
}

/// Each in words that have no name from the source.
fn faults(state: &State) -> BTreeSet<String> {
    let report = match &state.later_source {
        Some(target) => check_against(&state.source, target, &state.request(), CHECK_BUDGET),
        None => check(&state.source, &state.request(), CHECK_BUDGET),
    };
    let differing = report
        .steps
        .iter()
        .filter(|step| step.functions.iter().any(|it| it.counterexample.is_some()));
    let differences = differing.map(|step| match &step.pass {
        Some(pass) => format!("the difference at {pass}"),
        None => "the difference between the two versions".to_owned(),
    });
    let errors = report.diagnostics.iter().filter(|it| is_error(it)).map(|it| match &it.finding {
        Some(finding) => format!("the finding '{}'", finding.rule),
        None => "the error of a pass".to_owned(),
    });
    differences.chain(errors).collect()
}

fn new_name((old, new): (&Module, &Module), name: &str) -> Option<String> {
    let mut printer = Printer::new(old);
    let id = old.globals().find(|&id| printer.global_text(id) == name)?;
    Some(Printer::new(new).global_text(id))
}
