//! `irpad completions`

use clap::{Args, Command};
use clap_complete::Shell;

use crate::failure::Failure;
use crate::files;

#[derive(Args)]
pub struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

pub fn run(Completions { shell }: Completions, mut command: Command) -> Result<(), Failure> {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "irpad", &mut script);
    files::write(None, &script)
}
