//! The one place where the engine's UTF-8 offsets become the browser's UTF-16 offsets.

use irpad_engine::{Location, Report, Subject};
use tiny_sort::stable::sort;

use crate::draft::Draft;

/// Rewrites `start` and `end` of every location in the draft's texts. Output is ASCII.
pub fn convert_to_utf16(report: &mut Report, draft: &Draft) {
    let texts = [
        (Subject::Source, &*draft.source),
        (Subject::LaterSource, draft.target.as_deref().unwrap_or_default()),
        (Subject::Pipeline, &draft.pipeline),
    ];
    for (subject, text) in texts {
        let mut offsets = Vec::new();
        for diagnostic in report.diagnostics.iter_mut().filter(|it| it.subject == subject) {
            offsets.extend(diagnostic.location.iter_mut().flat_map(ends));
            offsets.extend(diagnostic.notes.iter_mut().flat_map(|note| ends(&mut note.location)));
        }
        convert(text, offsets);
    }
}

fn ends(location: &mut Location) -> [&mut usize; 2] {
    [&mut location.start, &mut location.end]
}

/// Takes one walk over the text, however many offsets there are.
fn convert(text: &str, mut offsets: Vec<&mut usize>) {
    sort(&mut offsets);
    let mut characters = text.char_indices().peekable();
    let mut units = 0;
    for offset in offsets {
        while let Some((_, character)) = characters.next_if(|&(start, _)| start < *offset) {
            units += character.len_utf16();
        }
        *offset = units;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted<const N: usize>(text: &str, mut offsets: [usize; N]) -> [usize; N] {
        convert(text, offsets.iter_mut().collect());
        offsets
    }

    #[test]
    fn offsets_come_in_any_order() {
        assert_eq!(converted("aé€😀b", [10, 0, 3, 1, 6, 3, 11]), [5, 0, 2, 1, 3, 2, 6]);
    }

    #[test]
    fn stray_offsets_never_split_a_character_or_pass_the_end() {
        assert_eq!(converted("😀b", [2, 99]), [2, 3]);
    }
}
