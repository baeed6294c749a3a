//! Two functions joined by `=>`, as people write them and as Alive2 prints them, become `@src` and
//! `@tgt`.

use irpad_syntax::{TokenKind, tokens};
use rustc_hash::FxHashSet;

use super::{Edit, Paste, find, starts_with_any};

pub fn is_arrow(line: &[u8]) -> bool {
    line.trim_ascii() == b"=>"
}

pub fn join(paste: &mut Paste) {
    let lines = paste.lines();
    if !lines.iter().any(|(line, _)| is_arrow(line)) {
        return;
    }
    let (mut edits, mut pairs, mut items) = (Vec::new(), 0, FxHashSet::default());
    let (mut source, mut target, mut is_verdict) = (None, None, false);
    let mut is_printout = false;
    for (line, range) in &lines {
        let is_rule = starts_with_any(line, "-----");
        is_verdict =
            !is_rule && (is_verdict || starts_with_any(line, "Transformation |ERROR: |Summary:"));
        is_printout |= is_rule || is_verdict;
        // Each side may declare what both use.
        let is_item = starts_with_any(line, "declare |@|target |attributes |source_filename |!")
            || find(line, " = type ").is_some();
        if is_rule || is_verdict || is_item && items.contains(line) {
            edits.push((range.clone(), Vec::new()));
        } else if is_item {
            items.insert(*line);
        } else if starts_with_any(line, "define ") {
            let name = tokens(line).find(|token| token.0 == TokenKind::Global);
            source = name.map(|(_, it)| range.start + it.start..range.start + it.end);
            if let Some(new_name) = target.take() {
                edits.extend(source.take().map(|name| (name, new_name)));
            }
        } else if let Some(name) = source.take_if(|_| is_arrow(line)) {
            pairs += 1;
            let suffix = if pairs > 1 { pairs.to_string() } else { String::new() };
            edits.push((range.clone(), Vec::new()));
            if pairs == 1 {
                // The note stands at the first edit.
                edits.rotate_right(1);
            }
            edits.push((name, format!("@src{suffix}").into()));
            target = Some(format!("@tgt{suffix}").into());
        } else {
            edits.extend(respellings(line, range.start));
        }
    }
    if pairs > 0 {
        let note = paste.repair_with(edits, "the two sides of '=>' are read as @src and @tgt");
        if let Some(note) = note.filter(|_| is_printout) {
            let help =
                "of Alive2's own syntax, such as 'gep', only labels and numbered values are read";
            note.help = Some(help.to_owned());
        }
        // A parameter is such a value too.
        let numbered = memchr::memmem::find_iter(&paste.text, b"%#");
        paste.apply(numbered.map(|at| (at + 1..at + 2, b"v".to_vec())).collect());
    }
}

/// Alive2 writes a label as `%name:` or `#0:`, and a numbered value as `%#0`.
fn respellings(line: &[u8], start: usize) -> Option<Edit> {
    let label = line.trim_ascii().strip_suffix(b":")?;
    let at = start + line.len() - line.trim_ascii_start().len();
    match label {
        [b'#', ..] => Some((at..at + 1, b"v".to_vec())),
        [b'%', b'#', ..] => Some((at..at + 2, b"v".to_vec())),
        [b'%', ..] => Some((at..at + 1, Vec::new())),
        _ => None,
    }
}
