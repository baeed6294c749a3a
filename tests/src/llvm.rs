//! LLVM's tools, which judge irpad. In CI a missing one fails the tests that need it; elsewhere
//! those are listed as ignored.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use libtest_mimic::Trial;

/// The last release whose pointers are typed by default.
pub static LLVM_14: LazyLock<Llvm> = LazyLock::new(|| Llvm::find(14));
pub static LLVM_22: LazyLock<Llvm> = LazyLock::new(|| Llvm::find(22));

pub struct Llvm {
    pub release: u32,
    folder: Option<PathBuf>,
}

impl Llvm {
    fn find(release: u32) -> Self {
        let output = Command::new(format!("llvm-config-{release}")).arg("--bindir").output();
        let folder = output.ok().map(|it| String::from_utf8_lossy(&it.stdout).trim().into());
        Self { release, folder }
    }

    /// Panics if the tool is missing.
    pub fn command(&self, tool: &str) -> Command {
        Command::new(self.path(tool).unwrap_or_else(|| panic!("{}", self.lacks(tool))))
    }

    /// Marks the test as ignored if it cannot run without these tools.
    pub fn needed_by(&self, tools: &[&str], test: Trial) -> Trial {
        let is_ignored = test.has_ignored_flag() || tools.iter().any(|tool| self.skips(tool));
        test.with_ignored_flag(is_ignored)
    }

    /// For a test that has more to check than what the tool says. `None` skips that part, aloud.
    pub fn optional_command(&self, tool: &str) -> Option<Command> {
        if !self.skips(tool) {
            return Some(self.command(tool));
        }
        // The harness would swallow an `eprintln!`.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(io::stderr(), "skipped a part of {test}: {}", self.lacks(tool));
        None
    }

    fn path(&self, tool: &str) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(tool)).filter(|path| path.exists())
    }

    fn skips(&self, tool: &str) -> bool {
        self.path(tool).is_none() && env::var_os("CI").is_none()
    }

    fn lacks(&self, tool: &str) -> String {
        format!("there is no {tool} in the folder of `llvm-config-{} --bindir`", self.release)
    }
}
