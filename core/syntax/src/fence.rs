//! Finds the IR in text that was copied out of Markdown.

use std::ops::Range;

use tiny_sort::stable::sort_by_key;

use crate::lexer::without_bom;

/// The bytes inside each fenced code block, with those marked as IR first.
pub fn blocks(source: &[u8]) -> Vec<Range<usize>> {
    let (mut blocks, mut open, mut start) = (Vec::new(), None::<(&[u8], &[u8], usize)>, 0);
    for whole_line in source.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        let line = without_bom(whole_line).trim_ascii();
        let marks = line.iter().take_while(|&&byte| matches!(byte, b'`' | b'~')).count();
        let (fence, info) = line.split_at(marks);
        let end = start + whole_line.len();
        match open {
            // A chat window lets code start and end on the line of its fence.
            None if marks >= 3 && info.contains(&b'@') => {
                open = Some((fence, &[], end - whole_line.trim_ascii_start().len() + marks))
            }
            None if marks >= 3 => open = Some((fence, info.trim_ascii(), end)),
            Some((opening, info, from)) if line.ends_with(opening) => {
                let closing = whole_line
                    .trim_ascii_end()
                    .iter()
                    .rev()
                    .take_while(|&&byte| byte == opening[0]);
                blocks.push((
                    info,
                    from..start + whole_line.trim_ascii_end().len() - closing.count(),
                ));
                open = None;
            }
            _ => {}
        }
        start = end;
    }
    match open {
        // A selection that missed one of the two fences.
        Some((fence, _, from)) if blocks.is_empty() && source[from..].trim_ascii().is_empty() => {
            blocks.push((&[], 0..source.trim_ascii_end().len().saturating_sub(fence.len())));
        }
        Some((_, info, from)) => blocks.push((info, from..source.len())),
        None => {}
    }
    sort_by_key(&mut blocks, |(info, _)| !(info.starts_with(b"ll") || *info == b"ir"));
    blocks.into_iter().map(|(_, range)| range).collect()
}
