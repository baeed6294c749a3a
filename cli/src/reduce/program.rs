//! Runs the program of `--test` on candidates.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::terminal::Interrupt;
use crate::failure::Failure;

pub struct Program<'a> {
    command: Command,
    /// Holds the candidate, and goes with all that the program leaves beside it.
    folder: tempfile::TempDir,
    interrupt: &'a Interrupt,
    /// How the last run ended, or why it did not start.
    pub last: Option<Result<ExitStatus, String>>,
}

impl<'a> Program<'a> {
    const CANDIDATE: &'static str = "candidate.ll";

    pub fn new(
        path: &Path,
        arguments: &[OsString],
        interrupt: &'a Interrupt,
    ) -> Result<Self, Failure> {
        let folder = tempfile::Builder::new().prefix("irpad-reduce-").tempdir();
        let folder = folder.map_err(|error| {
            Failure::Message(format!("cannot make a temporary folder: {error}"))
        })?;
        // As with llvm-reduce, a bare name may be that of a file here.
        let mut command =
            Command::new(if path.is_file() { Path::new(".").join(path) } else { path.into() });
        command.args(arguments).arg(folder.path().join(Self::CANDIDATE));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { command, folder, interrupt, last: None })
    }

    /// A program that was interrupted has not said anything, whatever its status.
    pub fn passes(&mut self, text: &[u8]) -> bool {
        let status = self.run(text).map_err(|error| {
            format!("cannot run {}: {error}", self.command.get_program().display())
        });
        let passes = status.as_ref().is_ok_and(ExitStatus::success);
        self.last = Some(status);
        passes && self.interrupt.signal().is_none()
    }

    fn run(&mut self, text: &[u8]) -> io::Result<ExitStatus> {
        fs::write(self.folder.path().join(Self::CANDIDATE), text)?;
        let (mut child, start) = (self.command.spawn()?, Instant::now());
        loop {
            if self.interrupt.signal().is_some() {
                child.kill()?;
                return child.wait();
            }
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            // Polling adds at most 5% to the program's running time.
            let pause = start.elapsed() / 20;
            thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(50)));
        }
    }
}
