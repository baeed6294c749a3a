//! `irpad completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::arguments::Command;
use crate::{Failure, files};

#[derive(Args)]
pub struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

pub fn run(Completions { shell }: Completions) -> Result<(), Failure> {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "irpad", &mut script);
    files::write(None, &script)
}
