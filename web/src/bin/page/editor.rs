//! Shows a report in the two editors.

use irpad_engine::{Diagnostic, Location, Report, Subject};
use irpad_web::outcome::Kind;
use serde::Serialize;
use wasm_bindgen::closure::Closure;
use yew::Callback;

use crate::host::CodeEditor;

pub struct Editors {
    pub input: CodeEditor,
    pub output: CodeEditor,
}

impl Editors {
    pub fn new(on_edit: Callback<()>) -> Self {
        let on_edit = Closure::<dyn Fn()>::new(move || on_edit.emit(())).into_js_value();
        Self { input: CodeEditor::input(&on_edit), output: CodeEditor::output() }
    }

    /// A report without output leaves the last good output, and its marks, where they are.
    pub fn show(&self, report: &Report) {
        underline(&self.input, report, |diagnostic| {
            diagnostic.location.filter(|_| diagnostic.subject == Subject::Source)
        });
        if let Some(output) = &report.output {
            self.output.set_text(output);
            underline(&self.output, report, |diagnostic| diagnostic.output_location);
        }
    }
}

/// `Mark` of `web/ts/editor.ts`.
#[derive(Serialize)]
struct Mark<'a> {
    start: usize,
    end: usize,
    kind: &'static str,
    message: &'a str,
}

fn underline(editor: &CodeEditor, report: &Report, place: fn(&Diagnostic) -> Option<Location>) {
    let marks = report.diagnostics.iter().filter_map(|diagnostic| {
        let Location { start, end, .. } = place(diagnostic)?;
        Some(Mark { start, end, kind: Kind::of(diagnostic).name(), message: &diagnostic.message })
    });
    if let Ok(marks) = serde_wasm_bindgen::to_value(&marks.collect::<Vec<_>>()) {
        editor.set_marks(marks);
    }
}
