//! What came along with the IR: a margin, Markdown, and a terminal's prompts.

use super::{Paste, find, starts_with_any};
use crate::margin::{MAX_MARGIN, without_margin};

/// The margin is what stands before the first `define`, or else before the first result's name.
pub fn remove_margin(paste: &mut Paste) {
    let lines = paste.lines();
    let before = |start: &str, later: &str| {
        lines.iter().find_map(|(line, _)| {
            let lead =
                &line[..find(line, start).filter(|&at| find(&line[at..], later).is_some())?];
            (!lead.contains(&b';') && lead.len() <= MAX_MARGIN).then(|| lead.trim_ascii())
        })
    };
    let margin = before("define ", "(").or_else(|| before("%", " = ")).unwrap_or_default();
    let is_quote = margin.starts_with(b">");
    let (mut edits, mut count) = (Vec::new(), 0);
    for (line, range) in &lines {
        match without_margin(line.trim_ascii_start(), margin) {
            Some(rest) => {
                edits.push((range.start..range.end - rest.len(), Vec::new()));
                count += 1;
            }
            // These are the reply.
            None if is_quote => edits.push((range.clone(), Vec::new())),
            None => {}
        }
    }
    if is_quote {
        paste.repair_with(edits, "only the lines that are quoted with '>' are read");
    } else if count > 1 && margin.iter().any(u8::is_ascii_digit) {
        paste.repair_with(edits, "the number or time before each line is left out");
    }
}

/// The parser finds a block too, but the other repairs must see nothing else.
pub fn keep_fenced_block(paste: &mut Paste) {
    if let [block] = &irpad_syntax::fenced_blocks(&paste.text)[..] {
        paste.apply(vec![(0..block.start, Vec::new()), (block.end..paste.text.len(), Vec::new())]);
    }
}

pub fn remove_prompts(paste: &mut Paste) {
    remove_lines(paste, is_prompt, "each line with a prompt is left out");
}

/// Copying from an editor in a web page may bring its gutter along.
pub fn remove_gutter(paste: &mut Paste) {
    let is_number = |line: &[u8]| !line.is_empty() && line.iter().all(u8::is_ascii_digit);
    if paste.lines().iter().filter(|(line, _)| is_number(line)).count() > 2 {
        remove_lines(paste, is_number, "each line with only a number is left out");
    }
}

fn remove_lines(paste: &mut Paste, is_unwanted: fn(&[u8]) -> bool, note: &str) {
    let unwanted = paste.lines().into_iter().filter(|(line, _)| is_unwanted(line));
    let edits = unwanted.map(|(_, range)| (range, Vec::new())).collect();
    paste.repair_with(edits, note);
}

/// Such as `$ `, `me@host:~/src$ `, `[me@host src]# `, `host src % `, `julia> ` and `PS C:\> `.
fn is_prompt(line: &[u8]) -> bool {
    let mut words = line.trim_ascii().split(|&byte| byte == b' ').take(3);
    let first = words.clone().next().unwrap_or_default();
    let is_code = first.len() > 1 && starts_with_any(first, "%|@|!|$")
        || starts_with_any(line, ";|define |declare |source_filename |module |attributes ");
    starts_with_any(line, "(lldb)|(gdb)|PS |>>>|❯|➜")
        || first.ends_with(b">") && first[0].is_ascii_alphabetic()
        || !is_code && words.any(|word| matches!(word.last(), Some(b'$' | b'#' | b'%')))
}
