//! Lines for the terminal.

use crate::failure::Failure;
use crate::files;

pub fn print(lines: impl IntoIterator<Item = String>) -> Result<(), Failure> {
    files::write(None, lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())
}
