//! Puts what the workers found into the editors.

use irpad_engine::link::{Editor, Selection};
use irpad_engine::{Diagnostic, Location, Report, Subject};
use irpad_web::account::{Account, Remark};
use irpad_web::outcome::Kind;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use crate::host::{CodeEditor, Desk};

/// A [`protocol::Display`](irpad_web::protocol::Display), unread: it may hold megabytes.
#[derive(Deserialize)]
pub struct Display(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

/// In the order of `web/ts/desk.ts`.
const EDITORS: [Editor; 4] =
    [Editor::Source, Editor::LaterSource, Editor::Output, Editor::EarlierOutput];

impl Desk {
    pub fn selection(&self) -> Option<Selection> {
        let [editor, first, last] = self.selected_lines().try_into().ok()?;
        Some(Selection { editor: EDITORS[editor as usize], first, last })
    }

    pub fn restore(&self, Selection { editor, first, last }: Selection) {
        let index = EDITORS.iter().position(|&known| known == editor);
        index.into_iter().for_each(|index| self.select_lines(index, first, last));
    }

    /// Without a display, the last good one stays, with its marks.
    pub fn present(&self, report: &Report, display: Option<Display>) {
        for (index, subject) in [Subject::Source, Subject::LaterSource].into_iter().enumerate() {
            underline(&self.input(index), report, |it| {
                it.location.filter(|_| it.subject == subject)
            });
        }
        let Some(Display(display)) = display else { return self.keep() };
        self.show(&display);
        underline(&self.output(), report, |diagnostic| diagnostic.output_location);
    }

    /// Writes the values of a run, or of a run before and one after, beside their instructions.
    /// `places` has the input that each run's code is in, if it is in one. `others` go in the source.
    pub fn annotate(&self, runs: &[Account], places: [Option<usize>; 2], others: &[Remark]) {
        let mut inputs = [others.iter().collect(), Vec::new()];
        for (run, input) in runs.iter().zip(places) {
            input.into_iter().for_each(|input| inputs[input].extend(&run.remarks));
        }
        for (index, remarks) in inputs.iter().enumerate() {
            self.input(index).set_remarks(to_js(remarks));
        }
        for (editor, run) in [(self.before(), runs.first()), (self.output(), runs.last())] {
            editor.set_remarks(to_js(&run.map_or(&[][..], |run| &run.remarks)));
        }
    }
}

/// `Mark` of `web/ts/editor/editor.ts`.
#[derive(Serialize)]
struct Mark<'a> {
    start: usize,
    end: usize,
    kind: &'static str,
    message: &'a str,
}

fn underline(
    editor: &CodeEditor,
    report: &Report,
    place: impl Fn(&Diagnostic) -> Option<Location>,
) {
    let marks = report.diagnostics.iter().filter_map(|diagnostic| {
        let Location { start, end, .. } = place(diagnostic)?;
        Some(Mark { start, end, kind: Kind::of(diagnostic).name(), message: &diagnostic.message })
    });
    editor.set_marks(to_js(&marks.collect::<Vec<_>>()));
}

pub fn to_js(data: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(data).expect("plain data")
}
