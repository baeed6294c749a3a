//! `irpad filecheck`

use std::path::Path;

use annotate_snippets::Level;
use clap::Args;
use irpad_engine::lit::filecheck::{self, Arguments};

use crate::failure::{Failure, misuse};
use crate::files::{self, Source};
use crate::render;

pub const OPTIONS_HELP: &str = "The options are FileCheck's, with one dash or two: \
    --check-prefix(es), --comment-prefixes, --allow-unused-prefixes, --input-file, \
    --implicit-check-not, --match-full-lines, --strict-whitespace, --ignore-case, \
    --enable-var-scope, -DNAME=VALUE, -D#NAME=NUMBER, --allow-empty, \
    --allow-deprecated-dag-overlap and --dump-input.";

#[derive(Args)]
pub struct FileCheck {
    /// The file with the CHECK lines, and options; the input is standard input
    #[arg(value_name = "FILE|OPTION", required = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

/// The status is FileCheck's: 1 if a directive fails, and 2 if the checks cannot be made at all.
pub fn run(command: FileCheck) -> Result<(), Failure> {
    let arguments = Arguments::parse(&command.words).map_err(|message| misuse(&message))?;
    let read = |path: Option<&String>| match files::read(path.map(Path::new)) {
        Err(Failure::Message(message)) => Err(misuse(&message)),
        read => read,
    };
    let (checks, input) =
        (read(Some(&arguments.check_file))?, read(arguments.input_file.as_ref())?);
    let (failures, status) = match filecheck::check(&checks.bytes, &input.bytes, &arguments.options)
    {
        Ok(failures) => (failures, 1),
        Err(error) => (vec![error], 2),
    };
    failures.iter().for_each(|failure| show(failure, &checks, &input));
    if arguments.dump_input.is_some_and(|when| when == "always" || !failures.is_empty()) {
        render::plain(numbered(&String::from_utf8_lossy(&input.bytes)));
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure::Status(status)) }
}

fn show(failure: &filecheck::Failure, checks: &Source, input: &Source) {
    let message = [std::slice::from_ref(&failure.message), &failure.notes].concat().join("; ");
    match failure.check.clone() {
        Some(range) => render::at(Level::ERROR, &message, range, &checks.name, &checks.bytes),
        None => render::error(&message),
    }
    if let Some((range, what)) = failure.input.clone() {
        render::at(Level::NOTE, what, range, &input.name, &input.bytes);
    }
}

fn numbered(text: &str) -> String {
    text.lines().zip(1..).map(|(line, number)| format!("{number:6}: {line}\n")).collect()
}
