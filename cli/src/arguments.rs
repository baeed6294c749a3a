//! The command line, with the spellings of opt and igc_opt turned into what clap reads.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser};
use irpad_engine::{LLVM_VERSIONS, Launch, Request, VALUED_PASS_FLAGS, pipeline_of_flags};

use crate::links::{Link, Open};

/// Read, verify and transform LLVM IR without LLVM.
#[derive(Parser)]
#[command(name = "irpad", version)]
pub enum Command {
    /// Read, verify, run passes and print
    #[command(after_help = PASS_FLAGS_HELP)]
    Opt(Opt),
    /// List the passes, their options and where each comes from
    Passes(Passes),
    /// Run a function or an OpenCL kernel in the interpreter
    #[command(after_help = PASS_FLAGS_HELP)]
    Run(Run),
    /// Check that later code refines earlier: each pass, two files, @src and @tgt, or a log of dumps
    #[command(after_help = PASS_FLAGS_HELP)]
    Check(Check),
    /// Shrink the input while it still shows a problem
    #[command(after_help = PASS_FLAGS_HELP)]
    Reduce(crate::reduce::Reduce),
    /// Make a link that opens the input and the passes in the page
    #[command(after_help = PASS_FLAGS_HELP)]
    Link(Link),
    /// Print the source that a link holds
    Open(Open),
    /// Run the demos in Markdown files, and compare them with their recorded output
    Doctest(crate::doctest::Doctest),
    /// Print a script that completes irpad's commands and options in a shell
    Completions(crate::completions::Completions),
}

const PASS_FLAGS_HELP: &str = "As with opt and igc_opt, a long option may have one dash, a pass may \
    be a flag of its own (-igc-verify), and -aa-pipeline=LIST, -inline-threshold=N and \
    -regkey InjectPrintfFlag=N set the options of the passes that take them.";

/// What to read, and what to do with it.
#[derive(Args)]
pub struct Input {
    /// The IR to read; standard input if it is '-' or left out
    pub file: Option<PathBuf>,
    /// The passes to run, as in 'a,b<x;y>'
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true)]
    pub passes: String,
    /// Fill in the declarations that a function copied out of a dump left behind
    #[arg(long)]
    pub fragment: bool,
    /// The LLVM release that must read the output [default: the oldest that fits the input]
    #[arg(long, value_name = "N", value_parser = llvm_version)]
    pub llvm_version: Option<u32>,
}

#[derive(Args)]
pub struct Opt {
    #[command(flatten)]
    pub input: Input,
    /// Write the result here, not to standard output
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Accepted as opt accepts it; the output is always text
    #[arg(short = 'S', overrides_with = "text")]
    text: bool,
    /// Verify after every pass, not only the last
    #[arg(long)]
    pub verify_each: bool,
    /// Print the module to standard error after each pass that changes it
    #[arg(long)]
    pub print_changed: bool,
    /// Print how long each pass took to standard error
    #[arg(long)]
    pub time_passes: bool,
    /// Print no result
    #[arg(long)]
    pub disable_output: bool,
    /// Write typed pointers, unless the input has 'ptr'
    #[arg(long, conflicts_with = "opaque_pointers")]
    pub typed_pointers: bool,
    /// Read typed pointers as 'ptr'
    #[arg(long)]
    pub opaque_pointers: bool,
}

#[derive(Args)]
pub struct Passes {
    /// Show only this pass or preset, with an example before and after it
    pub name: Option<String>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub input: Input,
    /// The function to run [default: main, else the only kernel, else the only function]
    #[arg(long = "fn", value_name = "NAME")]
    pub function: Option<String>,
    /// How many work-items run a kernel, as N or X,Y,Z [default: one group]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    pub global_size: Vec<u32>,
    /// How many of them make a group [default: all]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    pub local_size: Vec<u32>,
    /// Print each instruction's value to standard error
    #[arg(long)]
    pub trace: bool,
    /// Stop after this many steps
    #[arg(long, value_name = "N", default_value_t = Launch::default().budget)]
    pub budget: u64,
    /// An IR constant for each parameter, such as 42 or '<i32 1, i32 2>'; for a pointer, the
    /// buffer's contents, such as '[4 x i64] zeroinitializer'; for main, the words of argv
    #[arg(last = true, value_name = "ARG")]
    pub arguments: Vec<String>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub input: Input,
    /// The later code, to check against FILE; several are a series of steps
    pub after: Vec<PathBuf>,
    /// Print the verdicts as a JSON object
    #[arg(long)]
    pub json: bool,
    /// The steps that each changed function may take [default: 20000000; in a log or a series,
    /// 2000000]
    #[arg(long, value_name = "N")]
    pub budget: Option<u64>,
    /// Take every argument to be a value or poison, and never undef
    #[arg(long)]
    pub disable_undef_input: bool,
    /// Of a log or a series, check only this step
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// Write that step, or else the first that differs, as before.ll and after.ll in this folder
    #[arg(long, value_name = "DIR")]
    pub extract: Option<PathBuf>,
}

impl Input {
    pub fn request(&self) -> Request {
        let mut request = Request::default();
        request.pipeline.clone_from(&self.passes);
        request.fragment = self.fragment;
        request.llvm_version = self.llvm_version;
        request
    }
}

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
            translated.extend(value(option.get_action().takes_values()).cloned());
        } else {
            pass_flags.push(text);
            pass_flags.extend(value(VALUED_PASS_FLAGS.contains(&name)).and_then(|v| v.to_str()));
        }
    }
    translated.insert(2, format!("--passes={}", pipeline_of_flags(&pass_flags)?).into());
    Ok(translated)
}

fn llvm_version(text: &str) -> Result<u32, String> {
    let version = text.parse().ok().filter(|version| LLVM_VERSIONS.contains(version));
    version.ok_or(format!("expected {} to {}", LLVM_VERSIONS.start(), LLVM_VERSIONS.end()))
}
