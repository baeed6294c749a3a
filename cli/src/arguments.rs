//! The command line, with the spellings of opt and igc_opt turned into what clap reads.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use irpad_engine::{VALUED_PASS_FLAGS, pipeline_of_flags};

use crate::{check, completions, doctest, links, opt, passes, reduce, replay, run};

/// Read, verify and transform LLVM IR without LLVM.
#[derive(Parser)]
#[command(name = "irpad", version)]
pub enum Command {
    /// Read, verify, run passes and print
    #[command(after_help = PASS_FLAGS_HELP)]
    Opt(opt::Opt),
    /// List the passes, their options and where each comes from
    Passes(passes::Passes),
    /// Run a function or an OpenCL kernel in the interpreter
    #[command(after_help = PASS_FLAGS_HELP)]
    Run(run::Run),
    /// Check that a target refines its source: each pass, two files, @src and @tgt, or a log of dumps
    #[command(after_help = PASS_FLAGS_HELP)]
    Check(check::Check),
    /// Run a source and its target on all of a counterexample's input, as the page exports it
    #[command(after_help = PASS_FLAGS_HELP)]
    Replay(replay::Replay),
    /// Shrink the input while it still shows a problem
    #[command(after_help = PASS_FLAGS_HELP)]
    Reduce(reduce::Reduce),
    /// Run the RUN lines of lit tests, with no shell
    Test(crate::test::Test),
    /// Hold standard input to the CHECK lines of a file, as FileCheck does
    #[command(after_help = crate::filecheck::OPTIONS_HELP)]
    Filecheck(crate::filecheck::FileCheck),
    /// Make a link that opens the input and the passes in the page
    #[command(after_help = PASS_FLAGS_HELP)]
    Link(links::Link),
    /// Print the source that a link holds
    Open(links::Open),
    /// Run the demos in Markdown files, and compare them with their recorded output
    Doctest(doctest::Doctest),
    /// Print a script that completes irpad's commands and options in a shell
    Completions(completions::Completions),
}

const PASS_FLAGS_HELP: &str = "As with opt and igc_opt, a long option may have one dash, a pass may \
    be a flag of its own (-igc-verify), and -aa-pipeline=LIST, -inline-threshold=N and \
    -regkey InjectPrintfFlag=N set the options of the passes that take them. -mtriple=TRIPLE and \
    -data-layout=LAYOUT replace the module's.";

/// Exits with status 2 on wrong usage.
pub fn parse() -> Command {
    match translate(std::env::args_os().collect()) {
        Ok(arguments) => Command::parse_from(arguments),
        Err(message) => Command::command().error(ErrorKind::InvalidValue, message).exit(),
    }
}

/// Gives long options their second dash, and gathers all flags that name passes into `--passes`.
fn translate(arguments: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let mut definition = Command::command();
    definition.build();
    let command = arguments.get(1).and_then(|name| definition.find_subcommand(name));
    let Some(command) = command.filter(|c| c.get_arguments().any(|a| a.get_id() == "passes"))
    else {
        return Ok(arguments);
    };
    let (mut translated, mut pass_flags) = (arguments[..2].to_vec(), Vec::new());
    let mut rest = arguments[2..].iter();
    while let Some(argument) = rest.next() {
        let text = argument.to_str().unwrap_or_default();
        let flag = text.trim_start_matches('-');
        let name = flag.split('=').next().unwrap_or_default();
        let is_named = |option: &&clap::Arg| {
            option.get_long() == Some(name)
                || option.get_short().is_some_and(|c| name.chars().eq([c]))
        };
        let mut value = |wanted: bool| (wanted && name == flag).then(|| rest.next()).flatten();
        if text == "--" {
            translated.extend([argument].into_iter().chain(rest.by_ref()).cloned());
        } else if flag.is_empty() || flag == text {
            translated.push(argument.clone());
        } else if let Some(option) =
            command.get_arguments().find(is_named).filter(|_| name != "passes")
        {
            translated.push(format!("{}{flag}", if name.len() == 1 { "-" } else { "--" }).into());
            let takes_next = option.get_action().takes_values() && !option.is_require_equals_set();
            translated.extend(value(takes_next).cloned());
        } else {
            pass_flags.push(text);
            pass_flags.extend(value(VALUED_PASS_FLAGS.contains(&name)).and_then(|v| v.to_str()));
        }
    }
    translated.insert(2, format!("--passes={}", pipeline_of_flags(&pass_flags)?).into());
    Ok(translated)
}
