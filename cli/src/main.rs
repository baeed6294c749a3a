//! The `irpad` command: arguments, files and the terminal. The compiler is in `irpad-engine`.

mod arguments;
mod check;
mod completions;
mod doctest;
mod failure;
mod filecheck;
mod files;
mod input;
mod links;
mod opt;
mod passes;
mod reduce;
mod render;
mod replay;
mod run;
mod test;

use std::process::ExitCode;

use arguments::Command;
use clap::CommandFactory;
use failure::Failure;

/// The system's allocator takes a tenth longer over a large module, mostly in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let outcome = match arguments::parse() {
        Command::Opt(arguments) => opt::run(arguments),
        Command::Passes(arguments) => passes::run(arguments),
        Command::Run(arguments) => run::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Replay(arguments) => replay::run(arguments),
        Command::Reduce(arguments) => reduce::run(arguments),
        Command::Test(arguments) => test::run(arguments),
        Command::Filecheck(arguments) => filecheck::run(arguments),
        Command::Link(arguments) => links::make(arguments),
        Command::Open(arguments) => links::open(arguments),
        Command::Doctest(arguments) => doctest::run(arguments),
        Command::Completions(arguments) => completions::run(arguments, Command::command()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Rejected) => ExitCode::from(1),
        Err(Failure::BadPipeline) => ExitCode::from(2),
        Err(Failure::Status(status)) => ExitCode::from(status),
        Err(Failure::Message(message)) => {
            render::error(&message);
            ExitCode::from(1)
        }
    }
}
