//! Compares two versions line by line, and then word by word.
//!
//! `%7` and `%9` are the same word if the lines that define them are paired, so an instruction that
//! comes or goes does not make all later ones look changed.

mod align;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use super::printed::Printed;
use super::sheet::{Sheet, Writer};
use align::align;
use words::Text;

/// The same lines that are shown on each side of a change, in a diff that leaves any out.
const CONTEXT: usize = 4;
/// A diff of fewer lines leaves none out.
const SHORT: usize = 120;

/// The differences between two versions.
pub struct Diff {
    versions: [Printed; 2],
    rows: Vec<Row>,
}

enum Row {
    Same([usize; 2]),
    /// A line of either version or of each, with the parts of each that the other lacks.
    Changed([Option<usize>; 2], [Vec<Range<usize>>; 2]),
    /// So many of the same lines, left out.
    Skipped(usize),
}

impl Diff {
    pub(super) fn new(before: Printed, after: Printed, is_related: bool) -> Self {
        let texts = [Text::of(&before), Text::of(&after)];
        let keys = texts.each_ref().map(|text| text.keys(is_related));
        let pairs = align(&keys[0], &keys[1]);
        let mut partners = texts.each_ref().map(|text| vec![None; text.line_count()]);
        for &[old, new] in &pairs {
            (partners[0][old], partners[1][new]) = (Some(new), Some(old));
        }
        let (mut rows, mut next) = (Vec::new(), [0, 0]);
        let end = [before.lines.len(), after.lines.len()];
        for pair in pairs.into_iter().chain([end]) {
            let (mut removed, mut added) = (next[0]..pair[0], next[1]..pair[1]);
            while let lines @ ([Some(_), _] | [_, Some(_)]) = [removed.next(), added.next()] {
                rows.push(Row::Changed(lines, Default::default()));
            }
            if pair != end {
                rows.push(match words::differences(&texts, pair, &partners) {
                    marks if marks.iter().all(Vec::is_empty) => Row::Same(pair),
                    marks => Row::Changed(pair.map(Some), marks),
                });
            }
            next = pair.map(|line| line + 1);
        }
        let rows = skip_far_lines(rows, &after);
        Self { versions: [before, after], rows }
    }

    /// Whether the versions are the same.
    pub fn is_empty(&self) -> bool {
        !self.rows.iter().any(|row| matches!(row, Row::Changed(..)))
    }

    /// Two columns of as many lines each.
    pub fn side_by_side(&self) -> [Sheet; 2] {
        [0, 1].map(|side| {
            let mut writer = Writer::default();
            for row in &self.rows {
                match row {
                    Row::Changed(lines, _) if lines[side].is_none() => writer.filler('.', ""),
                    _ => self.write(&mut writer, row, side),
                }
            }
            writer.finish()
        })
    }

    /// One column, in which each run of changes has its removed lines first.
    pub fn unified(&self) -> Sheet {
        let mut writer = Writer::default();
        let is_change = |row: &Row| matches!(row, Row::Changed(..));
        for run in self.rows.chunk_by(|a, b| is_change(a) == is_change(b)) {
            for side in usize::from(!is_change(&run[0]))..2 {
                run.iter().for_each(|row| self.write(&mut writer, row, side));
            }
        }
        writer.finish()
    }

    fn write(&self, writer: &mut Writer, row: &Row, side: usize) {
        let version = &self.versions[side];
        match row {
            Row::Same(lines) => writer.change(' ', version, lines[side], &[]),
            Row::Changed(lines, marks) => {
                if let Some(line) = lines[side] {
                    writer.change(['-', '+'][side], version, line, &marks[side]);
                }
            }
            Row::Skipped(count) => writer.filler('=', &format!("; {count} unchanged lines")),
        }
    }
}

/// Keeps the lines near a change, and the header of the function that it is in.
fn skip_far_lines(rows: Vec<Row>, after: &Printed) -> Vec<Row> {
    if rows.len() < SHORT {
        return rows;
    }
    let (mut is_kept, mut header) = (vec![false; rows.len()], None);
    for (index, row) in rows.iter().enumerate() {
        match row {
            Row::Same([_, line]) if after.text(*line).starts_with("define ") => {
                header = Some(index)
            }
            Row::Same([_, line]) if after.text(*line) == "}" => header = None,
            Row::Changed(..) => {
                is_kept[index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1)]
                    .fill(true);
                header.take().into_iter().for_each(|header| is_kept[header] = true);
            }
            _ => {}
        }
    }
    let (mut rows, mut kept) = (rows.into_iter(), Vec::new());
    for run in is_kept.chunk_by(PartialEq::eq) {
        let run_rows = rows.by_ref().take(run.len());
        if run[0] || run.len() <= CONTEXT {
            kept.extend(run_rows);
        } else {
            kept.push(Row::Skipped(run_rows.count()));
        }
    }
    kept
}
