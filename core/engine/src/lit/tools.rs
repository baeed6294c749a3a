//! The programs that a `RUN:` line may start. An `Err` says why a command is unsupported.

use std::rc::Rc;

use irpad_filecheck::Arguments;

use super::Failure;
use super::script::Script;
use crate::export::headline;
use crate::opt_command::{self, OptCommand};
use crate::shell::Command;
use crate::{Dumps, Location, Pointers, Request, Severity};

#[derive(Clone, Default)]
pub struct Stream {
    pub bytes: Rc<[u8]>,
    pub is_test: bool,
    /// LLVM's tool would have written bitcode, for which the text stands.
    pub is_bitcode: bool,
    /// It has a message that LLVM's tool would have put in other words.
    pub is_reworded: bool,
}

impl Stream {
    pub fn followed_by(self, next: Self) -> Self {
        match (self.bytes.is_empty(), next.bytes.is_empty()) {
            (true, _) => next,
            (_, true) => self,
            _ => Self {
                bytes: [&*self.bytes, &*next.bytes].concat().into(),
                is_test: false,
                is_bitcode: self.is_bitcode || next.is_bitcode,
                is_reworded: self.is_reworded || next.is_reworded,
            },
        }
    }
}

#[derive(Default)]
pub struct Done {
    pub output: Stream,
    pub errors: Stream,
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Opt,
    IrpadOpt,
    Assembler,
    Disassembler,
    FileCheck,
}

/// How many times `not` comes first, the program, and its arguments.
fn dissect(command: &Command) -> Result<(usize, Tool, &[String]), String> {
    let nots = command.words.iter().take_while(|word| *word == "not").count();
    let words = &command.words[nots..];
    let (tool, length) = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["opt" | "igc_opt", ..] => (Tool::Opt, 1),
        ["irpad", "opt", ..] => (Tool::IrpadOpt, 2),
        ["llvm-as", ..] => (Tool::Assembler, 1),
        ["llvm-dis", ..] => (Tool::Disassembler, 1),
        ["FileCheck", ..] => (Tool::FileCheck, 1),
        ["irpad", "filecheck", ..] => (Tool::FileCheck, 2),
        ["--crash", ..] => return Err("it expects a crash".to_owned()),
        ["irpad", name, ..] => return Err(format!("irpad does not run 'irpad {name}' in a test")),
        [name, ..] => return Err(format!("irpad does not run '{name}'")),
        [] => return Err("a command is missing".to_owned()),
    };
    Ok((nots, tool, &words[length..]))
}

pub fn ensure_known(command: &Command) -> Result<(), String> {
    dissect(command).map(drop)
}

/// Those of a command that runs FileCheck.
pub fn filecheck_arguments(command: &Command) -> Option<Result<Arguments, String>> {
    let (_, tool, arguments) = dissect(command).ok()?;
    (tool == Tool::FileCheck).then(|| Arguments::parse(arguments))
}

pub fn run(command: &Command, input: Stream, script: &mut Script) -> Result<Done, String> {
    let (nots, tool, arguments) = dissect(command)?;
    let is_inverted = nots % 2 == 1;
    let mut done = match tool {
        Tool::FileCheck => filecheck(Arguments::parse(arguments)?, input, is_inverted, script)?,
        _ => opt(tool, OptCommand::parse(arguments), input, script)?,
    };
    if is_inverted {
        let message = format!("{} succeeded, and 'not' wants it to fail", command.words[nots]);
        done.failure = done.failure.is_none().then(|| Failure { message, ..Failure::default() });
    }
    Ok(done)
}

fn filecheck(
    arguments: Arguments,
    input: Stream,
    is_inverted: bool,
    script: &mut Script,
) -> Result<Done, String> {
    let checks = script.read(&arguments.check_file)?;
    let input = arguments.input_file.as_ref().map_or(Ok(input), |file| script.read(file))?;
    if input.is_bitcode {
        return Err("FileCheck is given bitcode, which irpad does not write".to_owned());
    }
    let failures = irpad_filecheck::check(&checks.bytes, &input.bytes, &arguments.options);
    let failure = failures.map_or_else(Some, |failures| failures.into_iter().next());
    if failure.is_some() && input.is_reworded {
        return Err("it checks the wording of a message, and irpad's differs".to_owned());
    }
    let failure = failure.map(|failure| Failure {
        message: [vec![failure.message], failure.notes].concat().join("; "),
        line: failure
            .check
            .filter(|_| checks.is_test)
            .map(|it| Location::of(&checks.bytes, it).line),
        output: String::from_utf8_lossy(&input.bytes).into_owned(),
        output_line: failure.input.map(|(it, _)| Location::of(&input.bytes, it).line),
    });
    if checks.is_test && !is_inverted {
        script.checked.push((arguments.options, input));
    }
    Ok(Done { failure, ..Done::default() })
}

/// llvm-as and llvm-dis are opt without passes.
fn opt(
    tool: Tool,
    command: OptCommand,
    input: Stream,
    script: &mut Script,
) -> Result<Done, String> {
    let (request, dumps) = request_of(&command)?;
    let input = match command.files[..] {
        [] | ["-"] => input,
        [file] => script.read(file)?,
        [_, second, ..] => return Err(format!("irpad does not know the argument '{second}'")),
    };
    let converts = matches!(tool, Tool::Assembler | Tool::Disassembler);
    if converts && !request.pipeline.is_empty() {
        return Err(format!("irpad does not know the option '-{}'", request.pipeline));
    }
    let report = crate::run(&input.bytes, &request, &|| 0.0);

    let mut errors = Vec::new();
    dumps.write(&report, &mut errors).expect("writing to memory");
    let listings = report.steps.iter().flat_map(|step| &step.listings);
    errors.extend(listings.flat_map(|listing| listing.to_string().into_bytes()));
    let shown = report
        .diagnostics
        .iter()
        .filter(|it| tool == Tool::IrpadOpt || it.severity == Severity::Error);
    errors.extend(shown.clone().flat_map(|it| (headline(it) + "\n").into_bytes()));
    let is_reworded = tool != Tool::IrpadOpt && shown.count() > 0;
    let errors = Stream { bytes: errors.into(), is_reworded, ..Stream::default() };

    let failure =
        report.diagnostics.iter().find(|it| it.severity == Severity::Error).map(|error| {
            let line = error.location.filter(|_| input.is_test).map(|it| it.line);
            Failure { message: error.message.clone(), line, ..Failure::default() }
        });
    let Some(text) = report.output.filter(|_| failure.is_none() || tool == Tool::IrpadOpt) else {
        return Ok(Done { errors, failure, ..Done::default() });
    };
    let is_text =
        matches!(tool, Tool::IrpadOpt | Tool::Disassembler) || flag(&command, "S").is_some();
    let text = if is_text && tool != Tool::IrpadOpt { with_heading(&text) } else { text };
    let mut output =
        Stream { bytes: text.into_bytes().into(), is_bitcode: !is_text, ..Stream::default() };
    // Without -o, the converters write beside a file that they are given.
    let beside = command.files.first().filter(|&&file| converts && file != "-").map(|file| {
        let (from, to) = if is_text { (".bc", ".ll") } else { (".ll", ".bc") };
        format!("{}{to}", file.trim_end_matches(from))
    });
    if let Some(file) = flag(&command, "o").or(beside.as_deref()).filter(|&file| file != "-") {
        script.write(file, std::mem::take(&mut output))?;
    }
    Ok(Done { output, errors, failure })
}

fn flag<'a>(command: &OptCommand<'a>, name: &str) -> Option<&'a str> {
    command.tool_flags.iter().rfind(|flag| flag.0 == name).map(|flag| flag.1)
}

fn request_of(command: &OptCommand) -> Result<(Request, Dumps), String> {
    let pipeline = command.target.pipeline(command.passes.clone());
    let wrong =
        opt_command::steps(&pipeline).err().into_iter().flatten().map(|error| error.message);
    if let Some(reason) = wrong.chain(command.refusals.iter().cloned()).next() {
        return Err(reason);
    }
    let (mut request, mut dumps) = (Request { pipeline, ..Request::default() }, Dumps::default());
    for &(name, value) in &command.tool_flags {
        match (name, value) {
            ("o" | "S", _) => {}
            ("disable-output", "") => request.print.result = false,
            ("verify-each", "") => request.verify_each = true,
            ("fragment", "") => request.fragment = true,
            ("llvm-version", _) if value.parse::<u32>().is_ok() => {
                request.llvm_version = value.parse().ok()
            }
            ("typed-pointers", "") | ("opaque-pointers", "0" | "false") => {
                request.pointers = Some(Pointers::Typed)
            }
            ("opaque-pointers", "" | "1" | "true") => request.pointers = Some(Pointers::Opaque),
            ("print-changed", "" | "quiet") => {
                (dumps.changed, dumps.quiet) = (true, value == "quiet")
            }
            ("print-before-all", "") => dumps.before_all = true,
            ("print-after-all", "") => dumps.after_all = true,
            _ => return Err(format!("irpad cannot follow '-{name}' in a test")),
        }
    }
    request.print.changes = dumps.are_wanted();
    Ok((request, dumps))
}

/// LLVM's tools always write these two lines.
fn with_heading(module: &str) -> String {
    let name =
        if module.starts_with("source_filename") { "" } else { "source_filename = \"<stdin>\"\n" };
    let gap = if name.is_empty() || module.is_empty() || module.starts_with("target") {
        ""
    } else {
        "\n"
    };
    format!("; ModuleID = '<stdin>'\n{name}{gap}{module}")
}
