//! `irpad passes`

use irpad_engine::PassInfo;

use crate::{Failure, files};

pub fn run() -> Result<(), Failure> {
    let entries: Vec<String> = irpad_engine::passes().iter().map(entry).collect();
    files::write(None, entries.join("\n").as_bytes())
}

fn entry(pass: &PassInfo) -> String {
    let mut text = format!("{}\n  {}\n  From {}\n", pass.name, pass.summary, pass.origin);
    text.extend(
        pass.options.iter().map(|option| format!("  <{}>  {}\n", option.name, option.summary)),
    );
    text
}
