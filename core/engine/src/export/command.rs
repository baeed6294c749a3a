//! The command that does in a POSIX shell what the page did.

use crate::Launch;
use crate::link::State;
use crate::opt_command::read_pipeline;

/// A subcommand of `irpad`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Tool<'a> {
    /// For two sources, this is `Check`.
    Opt,
    /// The check of each step, or of the target against the source.
    Check,
    /// Of a pair, the target is run.
    Run(&'a Launch),
    /// Both sides on the [input](crate::link::Trial::input) of the state's view. Of a pipeline, these
    /// are the versions around the step with this index, or else around all steps.
    Replay(Option<usize>),
}

/// The source is to be in `input.ll`; two are in `before.ll` and `after.ll`.
pub fn command_line(state: &State, tool: Tool) -> String {
    let is_pair = state.later_source.is_some();
    let (name, files) = match tool {
        Tool::Run(_) if is_pair => ("run", "after.ll"),
        Tool::Replay(step) => return replay_line(state, step),
        _ if is_pair => ("check", "before.ll after.ll"),
        Tool::Opt => ("opt", "input.ll"),
        Tool::Check => ("check", "input.ll"),
        Tool::Run(_) => ("run", "input.ll"),
    };
    let mut line = format!("{} {files}", invocation(name, state));
    if let Tool::Run(launch) = tool {
        line.extend(launch_words(launch).iter().map(|word| format!(" {}", quoted(word))));
    }
    line
}

fn replay_line(state: &State, step: Option<usize>) -> String {
    let (view, is_pair) = (&state.view, state.later_source.is_some());
    let words = [
        step.map(|index| format!("--step={}", index + 1)),
        view.trial.function.as_ref().map(|name| format!("--fn={name}")),
        view.trial.width.map(|width| format!("--width={width}")),
        Some(format!("--input={}", view.trial.input.trim_end())),
    ];
    let files = if is_pair { "before.ll after.ll" } else { "input.ll" };
    let start = format!("{} {files}", invocation("replay", state));
    words.iter().flatten().fold(start, |line, word| format!("{line} {}", quoted(word)))
}

/// All but the files.
pub(super) fn invocation(subcommand: &str, state: &State) -> String {
    let request = state.request();
    let as_it_is = |_| (request.pipeline.clone(), Default::default());
    let (pipeline, target) = read_pipeline(&request.pipeline).unwrap_or_else(as_it_is);
    let (pipeline, target) = (pipeline.trim(), target.flags());
    let words = [
        Some(format!("irpad {subcommand}")),
        (!pipeline.is_empty()).then(|| quoted(&format!("-passes={pipeline}"))),
        request.fragment.then(|| "--fragment".to_owned()),
        request.llvm_version.map(|version| format!("--llvm-version={version}")),
        (subcommand == "check" && request.disable_undef_input)
            .then(|| "--disable-undef-input".to_owned()),
    ];
    words
        .into_iter()
        .flatten()
        .chain(target.split_whitespace().map(quoted))
        .collect::<Vec<_>>()
        .join(" ")
}

fn launch_words(launch: &Launch) -> Vec<String> {
    let mut words = Vec::from_iter(launch.function.iter().map(|name| format!("--fn={name}")));
    for (option, sizes) in [("global", &launch.global_size), ("local", &launch.local_size)] {
        let sizes: Vec<_> = sizes.iter().map(u32::to_string).collect();
        words.extend((!sizes.is_empty()).then(|| format!("--{option}-size={}", sizes.join(","))));
    }
    words.extend((!launch.arguments.is_empty()).then(|| "--".to_owned()));
    words.extend(launch.arguments.iter().cloned());
    words
}

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,/=@".contains(c);
    // zsh expands a word that starts with `=`.
    match !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
