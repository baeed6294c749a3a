//! `irpad doctest`: runs the demos in Markdown files, and compares or rewrites their records.

mod attributes;
mod demo;
mod element;
mod excerpt;
mod markdown;
mod mistake;
mod record;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use clap::Args;

use crate::failure::Failure;
use crate::{files, render};
use demo::{Demo, Fault};
use markdown::Item;
use mistake::Mistake;
use record::{Edit, Record};

#[derive(Args)]
pub struct Doctest {
    /// The Markdown files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Rewrite each stale record; an empty '; irpad-output' block asks for one
    #[arg(long)]
    bless: bool,
}

#[derive(Default)]
struct Tally {
    demos: usize,
    failed: usize,
    blessed: usize,
}

pub fn run(Doctest { files, bless }: Doctest) -> Result<(), Failure> {
    let (mut tally, mut has_bad_file) = (Tally::default(), false);
    for path in &files {
        match test_file(path, bless, &mut tally) {
            Err(Failure::Message(message)) => {
                render::error(&message);
                has_bad_file = true;
            }
            other => other?,
        }
    }
    let Tally { demos, failed, blessed } = tally;
    let plural = if demos == 1 { "" } else { "s" };
    let blessed = if bless { format!(", {blessed} blessed") } else { String::new() };
    let summary = format!("{demos} demo{plural}, {failed} failed{blessed}\n");
    let written = files::write(None, summary.as_bytes());
    if failed > 0 || has_bad_file { Err(Failure::Rejected) } else { written }
}

fn test_file(path: &Path, bless: bool, tally: &mut Tally) -> Result<(), Failure> {
    let name = path.display().to_string();
    let text = fs::read_to_string(path).map_err(|error| files::unreadable(&name, error))?;
    let document = Document { name: &name, text: &text };
    let (mut edits, mut blessed) = (Vec::new(), 0);
    let mut items = markdown::items(&text).into_iter().peekable();
    while let Some(item) = items.next() {
        match item {
            Item::Demo(demo) => {
                let record = match items.next_if(|next| matches!(next, Item::Record(_))) {
                    Some(Item::Record(record)) => Some(record),
                    _ => None,
                };
                tally.demos += 1;
                match document.test(demo, record, bless) {
                    Outcome::Passed => {}
                    Outcome::Failed => tally.failed += 1,
                    Outcome::Blessed(more) => {
                        edits.extend(more);
                        blessed += 1;
                    }
                }
            }
            Item::Record(record) => {
                let message = "no demo comes directly before this record, so it is not checked";
                document.say(Level::WARNING, message, record.marker());
            }
            Item::OtherBlock => {}
        }
    }
    if !edits.is_empty() {
        files::write(Some(path), record::apply(&text, &edits).as_bytes())?;
        tally.blessed += blessed;
    }
    Ok(())
}

enum Outcome {
    Passed,
    /// The reason has been shown.
    Failed,
    Blessed([Edit; 3]),
}

struct Document<'a> {
    name: &'a str,
    text: &'a str,
}

impl Document<'_> {
    fn test(&self, demo: Result<Demo, Mistake>, record: Option<Record>, bless: bool) -> Outcome {
        let output = match demo.map_err(Fault::Mistake).and_then(|demo| demo.run(self.text)) {
            Ok(output) => output,
            Err(Fault::Errors(errors)) => {
                render::diagnostics(&errors, self.name, self.text.as_bytes());
                return Outcome::Failed;
            }
            Err(Fault::Mistake(Mistake { message, range })) => return self.fail(&message, range),
        };
        let Some(record) = record else { return Outcome::Passed };
        // Such a block runs on over whatever follows, which blessing would delete.
        let Some(edits) = record.rewrite(self.text, &output).filter(|_| !record.is_unclosed())
        else {
            return self.fail("this record's fence is never closed", record.marker());
        };
        match record.difference(&output) {
            None => Outcome::Passed,
            Some(_) if bless => match record.later_unclosed() {
                Some(fence) => {
                    let message = "this fence is never closed, so a stale record above it may hold \
                                   prose, and is not rewritten";
                    self.fail(message, fence)
                }
                None => Outcome::Blessed(edits),
            },
            Some(difference) => {
                let failed =
                    self.fail("this record is stale; --bless rewrites it", record.marker());
                render::plain(difference);
                failed
            }
        }
    }

    fn fail(&self, message: &str, range: Range<usize>) -> Outcome {
        self.say(Level::ERROR, message, range);
        Outcome::Failed
    }

    fn say(&self, level: Level, message: &str, range: Range<usize>) {
        render::at(level, message, range, self.name, self.text.as_bytes());
    }
}
