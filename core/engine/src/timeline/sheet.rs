//! Text for a screen, with what is known of each line in flat lists that are cheap to send.

use std::ops::Range;

use irpad_ir::{Module, Type};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::printed::Printed;
use crate::locate::Locator;

/// A version, or one column of a diff. The text is ASCII, and lines count from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sheet {
    /// The lines. In a diff they have no `+` or `-` before them.
    pub text: String,
    /// In a diff, a character for each line: a space if it is the same, `-` removed, `+` added,
    /// `.` a gap across from the other column's line, `=` a run of the same lines that is left out.
    pub changes: String,
    /// In a diff, each line's number in its own version, or 0.
    pub numbers: Vec<u32>,
    /// The start and end in `text` of each changed part of a line.
    pub marks: Vec<u32>,
    /// Fours: a line, a source (1 for the target of a pair), and the first and last line of a piece
    /// of that source which the line stands for.
    pub origins: Vec<u32>,
    /// The type of the value that each line defines.
    pub types: Types,
}

/// The types of the values that lines define.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Types {
    /// Each type as the IR spells it.
    pub names: Vec<String>,
    /// Pairs: a line, and an index in `names`.
    pub lines: Vec<u32>,
}

impl Sheet {
    pub(super) fn of(printed: &Printed) -> Self {
        let mut writer = Writer::default();
        (0..printed.lines.len()).for_each(|line| writer.line(printed, line));
        writer.finish()
    }
}

#[derive(Default)]
pub struct Writer {
    sheet: Sheet,
    types: TypeWriter,
    line_count: u32,
}

impl Writer {
    /// A line of a diff. `marks` count from the start of the line.
    pub fn change(&mut self, change: char, printed: &Printed, line: usize, marks: &[Range<usize>]) {
        let start = self.sheet.text.len();
        let ends = marks.iter().flat_map(|mark| [mark.start, mark.end]);
        self.sheet.marks.extend(ends.map(|offset| (start + offset) as u32));
        self.sheet.changes.push(change);
        self.sheet.numbers.push(line as u32 + 1);
        self.line(printed, line);
    }

    /// A line of a diff that is in neither version.
    pub fn filler(&mut self, change: char, text: &str) {
        self.sheet.changes.push(change);
        self.sheet.numbers.push(0);
        self.push(text);
    }

    pub fn finish(self) -> Sheet {
        Sheet { types: self.types.types, ..self.sheet }
    }

    fn line(&mut self, printed: &Printed, line: usize) {
        self.push(printed.text(line));
        for &[first, last] in &printed.lines[line].origins {
            self.sheet.origins.extend([self.line_count, printed.source, first, last]);
        }
        if let Some(ty) = printed.type_at(line) {
            self.types.add(self.line_count, &printed.module, printed.source, ty);
        }
    }

    fn push(&mut self, text: &str) {
        self.sheet.text.extend([text, "\n"]);
        self.line_count += 1;
    }
}

impl Types {
    pub(super) fn in_source(module: &Module, source: &mut Locator) -> Self {
        let mut writer = TypeWriter::default();
        for (_, body) in module.bodies() {
            for inst in body.all_insts().filter(|&inst| body.ty(inst) != Type::VOID) {
                if let Some([line, _]) = source.lines(body.origin(inst).span) {
                    writer.add(line, module, 0, body.ty(inst));
                }
            }
        }
        writer.types
    }
}

#[derive(Default)]
struct TypeWriter {
    types: Types,
    /// Modules from different sources have different ids for a type.
    indices: FxHashMap<(u32, Type), u32>,
}

impl TypeWriter {
    fn add(&mut self, line: u32, module: &Module, source: u32, ty: Type) {
        let index = *self.indices.entry((source, ty)).or_insert_with(|| {
            self.types.names.push(module.type_text(ty));
            self.types.names.len() as u32 - 1
        });
        self.types.lines.extend([line, index]);
    }
}
