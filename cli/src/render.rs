//! Diagnostics on standard error, each with its position and the source line under it.

use std::io::{BufWriter, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use irpad_engine::text::without_bom;
use irpad_engine::{Diagnostic, Location, Severity};

/// A longer line is no help to anyone, and slow to lay out.
const MAX_LINE_LENGTH: usize = 4000;
/// Of one step. A pass may have a remark for every instruction.
const MAX_REMARKS: usize = 20;

pub fn error(message: &str) {
    title_only(Level::ERROR, message);
}

pub fn warning(message: &str) {
    title_only(Level::WARNING, message);
}

pub fn note(message: &str) {
    title_only(Level::NOTE, message);
}

fn title_only(level: Level, message: &str) {
    show(std::iter::once(renderer().render(&[Group::with_title(level.primary_title(message))])));
}

/// A message about a range of `text`'s bytes.
pub fn at(level: Level, message: &str, range: Range<usize>, name: &str, text: &[u8]) {
    let title = Group::with_title(level.primary_title(message));
    let group = place(title, Some(Location::of(text, range)), name, text);
    show(std::iter::once(renderer().render(&[group]) + "\n"));
}

/// Text that needs no heading, such as a diff.
pub fn plain(text: String) {
    show(std::iter::once(text));
}

pub fn diagnostics(diagnostics: &[Diagnostic], name: &str, text: &[u8]) {
    let renderer = renderer();
    for of_step in diagnostics.chunk_by(|a, b| a.step == b.step) {
        let mut remarks = 0;
        let shown = of_step.iter().filter(|diagnostic| {
            let is_remark = diagnostic.step.is_some() && diagnostic.severity == Severity::Remark;
            remarks += usize::from(is_remark);
            !is_remark || remarks <= MAX_REMARKS
        });
        show(shown.map(|diagnostic| render(&renderer, diagnostic, name, text) + "\n"));
        if remarks > MAX_REMARKS {
            note(&format!("{MAX_REMARKS} of this step's {remarks} remarks are shown"));
        }
    }
}

fn renderer() -> Renderer {
    let is_plain = AutoStream::choice(&std::io::stderr()) == ColorChoice::Never;
    if is_plain { Renderer::plain() } else { Renderer::styled() }
}

/// A failure to write to standard error cannot be reported.
fn show(mut messages: impl Iterator<Item = String>) {
    let mut log = BufWriter::new(anstream::stderr());
    let _ = messages.try_for_each(|message| writeln!(log, "{message}"));
}

fn render(renderer: &Renderer, diagnostic: &Diagnostic, name: &str, text: &[u8]) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE.with_name("remark"),
    };
    let mut title = level.primary_title(&diagnostic.message);
    let finding = diagnostic.finding.as_ref();
    if let Some(finding) = finding {
        title = title.id(&finding.rule);
    }
    let mut groups = vec![place(Group::with_title(title), diagnostic.location, name, text)];
    for note in &diagnostic.notes {
        let title = Level::NOTE.primary_title(&note.message);
        groups.push(place(Group::with_title(title), Some(note.location), name, text));
    }
    let ours = finding
        .filter(|finding| finding.ours)
        .map(|_| "this rule is irpad's; IGC's verifier lets it through");
    let remedy = finding.and_then(|finding| finding.removed_by.as_ref());
    let remedy = remedy.map(|pass| format!("the pass {pass} removes it"));
    let helps = diagnostic.help.iter().chain(&remedy).map(|help| Level::HELP.message(help));
    let footers = ours.map(|note| Level::NOTE.message(note)).into_iter().chain(helps);
    let last = groups.pop().map(|group| group.elements(footers));
    groups.extend(last);
    renderer.render(&groups)
}

/// Adds the line that `location` starts on, with the range underlined.
fn place<'a>(
    group: Group<'a>,
    location: Option<Location>,
    name: &'a str,
    text: &[u8],
) -> Group<'a> {
    let Some(location) = location else { return group };
    let Some((line, range)) = line_of(location, text) else {
        return group.element(Origin::path(name).line(location.line).char_column(location.column));
    };
    let snippet = Snippet::source(line).path(name).line_start(location.line);
    group.element(snippet.annotation(AnnotationKind::Primary.span(range)))
}

/// Bytes that are not UTF-8 become `?`, which keeps every offset.
fn line_of(location: Location, text: &[u8]) -> Option<(String, Range<usize>)> {
    let is_in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let (before, after) = text.split_at(location.start);
    let before = without_bom(before);
    let offset = before.iter().rev().take(MAX_LINE_LENGTH).take_while(is_in_line).count();
    let length = offset + after.iter().take(MAX_LINE_LENGTH).take_while(is_in_line).count();
    let chunks = text[location.start - offset..][..length].utf8_chunks();
    let line: String =
        chunks.map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect();
    let range = offset..length.min(offset + location.end - location.start);
    let is_showable = length < MAX_LINE_LENGTH && line.get(range.clone()).is_some();
    is_showable.then_some((line, range))
}
