//! A command line of opt or igc_opt, from a `RUN:` line or pasted as a pipeline.

use irpad_ir::{Diagnostic, Span};
use irpad_passes::{Invocation, outline_pipeline};

use crate::flags::{self, VALUED_PASS_FLAGS};
use crate::shell::{self, Command};
use crate::target::Target;

#[derive(Default)]
pub struct OptCommand<'a> {
    pub files: Vec<&'a str>,
    pub passes: String,
    pub target: Target,
    /// Those of [`TOOL_FLAGS`], each with its value or "".
    pub tool_flags: Vec<(&'a str, &'a str)>,
    /// Why each of the other flags cannot be followed.
    pub refusals: Vec<String>,
}

/// What `irpad opt` itself reads: these say where and what to write, and not what to run.
const TOOL_FLAGS: &str = "o S disable-output verify-each time-passes print-changed print-after-all \
    print-before-all typed-pointers opaque-pointers fragment llvm-version";

impl<'a> OptCommand<'a> {
    /// `None` if the command runs another program.
    pub fn of(command: &'a Command) -> Option<Self> {
        let is_opt = |word: &String| {
            let name =
                word.rsplit(['/', '\\', '%']).next().unwrap_or(word).trim_end_matches(".exe");
            let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
            name == "opt" || name == "igc_opt"
        };
        Some(Self::parse(&command.words[command.words.iter().position(is_opt)? + 1..]))
    }

    pub fn parse(words: &'a [String]) -> Self {
        let (mut command, mut pass_flags) = (Self::default(), Vec::new());
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (name, attached) = flags::split(word);
            let takes_value = name == "o" || VALUED_PASS_FLAGS.contains(&name);
            if !word.starts_with('-') || word == "-" {
                command.files.push(word);
                continue;
            }
            let separate = (takes_value && attached.is_none()).then(|| words.next()).flatten();
            let flag = Vec::from_iter(std::iter::once(word).chain(separate));
            if TOOL_FLAGS.split(' ').any(|it| it == name) {
                command.tool_flags.push((name, attached.or(separate).unwrap_or_default()));
            } else if let Err(refusal) = flags::read(&flag) {
                command.refusals.push(refusal);
            } else {
                pass_flags.extend(flag);
            }
        }
        (command.passes, command.target) = flags::read(&pass_flags).unwrap_or_default();
        command
    }

    /// Joins on a command that reads this one's output.
    pub fn then(mut self, next: Self) -> Self {
        self.passes = format!("{},{}", self.passes, next.passes).trim_matches(',').to_owned();
        self.target = next.target.or(self.target);
        self.refusals.extend(next.refusals);
        self
    }
}

/// The list of passes and the target in [`Request::pipeline`](crate::Request::pipeline), which may
/// be opt's flags or a whole command.
pub fn read_pipeline(text: &str) -> Result<(String, Target), String> {
    let line = text.split_once("RUN:").map_or(text, |(_, line)| line).trim();
    let line = if line.starts_with("passes=") { format!("-{line}") } else { line.to_owned() };
    let line = if line.starts_with('-') { format!("opt {line}") } else { line };
    let commands = match shell::commands(&line) {
        Err(error) if line.contains("opt ") => return Err(error),
        commands => commands.unwrap_or_default(),
    };
    match commands.iter().filter_map(OptCommand::of).reduce(OptCommand::then) {
        Some(mut command) => {
            command.refusals.pop().map_or(Ok((command.passes, command.target)), Err)
        }
        None => Ok((text.to_owned(), Target::default())),
    }
}

/// Such a text with its list of passes rewritten by `edit`. Of a command's flags, the target stays.
pub fn edit_pipeline(text: &str, edit: &dyn Fn(&str) -> String) -> String {
    read_pipeline(text)
        .map_or_else(|_| edit(text), |(passes, target)| target.pipeline(edit(&passes)))
}

/// The steps of such a text, each with whether it is on. The errors' spans are in the text.
pub fn outline(text: &str) -> Result<Vec<(Invocation, bool)>, Vec<Diagnostic>> {
    let whole = Span { start: 0, end: text.len() as u32 };
    let (passes, _) = read_pipeline(text).map_err(|it| vec![Diagnostic::error(whole, it)])?;
    outline_pipeline(&passes).map_err(|mut errors| {
        for Diagnostic { span, .. } in &mut errors {
            let start = text.find(&passes).map(|start| start + span.start as usize);
            let start = start.or_else(|| text.find(&passes[span.range()])).map(|it| it as u32);
            *span = start.map_or(whole, |start| Span { start, end: start + span.end - span.start });
        }
        errors
    })
}

/// The steps that are on.
pub fn steps(text: &str) -> Result<Vec<Invocation>, Vec<Diagnostic>> {
    Ok(outline(text)?.into_iter().filter_map(|(step, is_on)| is_on.then_some(step)).collect())
}

#[cfg(test)]
mod tests {
    use super::steps;

    #[test]
    fn a_pipeline_may_be_flags_or_a_command() {
        let cases = [
            ("-passes=dce,inline<threshold=5;remarks>", "dce,inline<threshold=5;remarks>"),
            ("passes='function(dce)'", "dce"),
            ("-dce --sroa", "dce,sroa"),
            ("$ build/bin/opt-22 -S -p dce a.ll -o b.ll -print-after-all -f", "dce"),
            ("; RUN: opt < %s -passes=dce | opt -S -sroa | FileCheck %s -v", "dce,sroa"),
            ("igc_opt --typed-pointers --platformdg2 -igc-verify", "igc-verify"),
            ("opt -S \\\n  -passes=dce,sora", "[sora] unknown pass 'sora'"),
            ("opt -dce -sora", "[sora] unknown pass 'sora'"),
            ("-dce -mcpu=z", "[-dce -mcpu=z] '-mcpu' is no pass, and no option that irpad has"),
            ("opt -passes='dce", "[opt -passes='dce] a ' is never closed"),
        ];
        for (text, expected) in cases {
            let read = match steps(text) {
                Ok(steps) => steps.iter().map(ToString::to_string).collect::<Vec<_>>().join(","),
                Err(errors) => format!("[{}] {}", &text[errors[0].span.range()], errors[0].message),
            };
            assert_eq!(read, expected);
        }
    }
}
