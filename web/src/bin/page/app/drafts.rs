//! Opening, keeping and sharing drafts.

use irpad_engine::PAGE_INPUT_LIMIT;
use irpad_web::draft::{Draft, escape_invalid_bytes};
use irpad_web::view::{Tab, View};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::js_sys::{Array, Uint8Array};

use super::{App, Message};
use crate::examples::WELCOME;
use crate::parts::Notice;
use crate::{history, host};

/// Chromium opens no longer URL.
const LONGEST_LINK: usize = 2 << 20;

impl App {
    /// The draft with what has been typed; `None` if a text is above the limit.
    pub(super) fn current_draft(&mut self) -> Option<Draft> {
        if self.is_typed_ahead {
            let text = |index| {
                let editor = self.desk.input(index);
                // The cheap test first: text has at least as many bytes as UTF-16 units.
                let text = (editor.length() <= PAGE_INPUT_LIMIT).then(|| editor.text())?;
                (text.len() <= PAGE_INPUT_LIMIT).then(|| text.into())
            };
            self.draft.source = text(0)?;
            if let Some(later) = &mut self.draft.later {
                *later = text(1)?;
            }
            self.is_typed_ahead = false;
        }
        Some(self.draft.clone())
    }

    pub(super) fn open_first_draft(&mut self) {
        let draft = history::current().unwrap_or_else(|error| {
            self.notice = Some(Notice::BadLink(error));
            Some(Draft::default())
        });
        let draft = draft.unwrap_or_else(|| WELCOME.draft());
        history::fill_if_blank(&draft);
        self.open(draft);
    }

    /// The draft that it replaces stays one step back.
    pub(super) fn open_as_new_entry(&mut self, draft: Draft) {
        self.save();
        history::push(&draft);
        self.notice = self.typed_in.then_some(Notice::TextReplaced);
        self.open(draft);
    }

    /// One file becomes the input, and two a comparison.
    pub(super) fn open_files(&mut self, files: JsValue) {
        if let Some(why) = files.as_string() {
            self.notice = Some(Notice::BadFile(why));
            return;
        }
        let text =
            |file: JsValue| escape_invalid_bytes(&file.unchecked_into::<Uint8Array>().to_vec());
        let mut texts = Array::from(&files).into_iter().map(|file| text(file).into());
        let Some(source) = texts.next() else { return };
        let later = texts.next();
        let (pipeline, view) = (self.draft.pipeline.clone(), View::first(later.is_some()));
        self.open_as_new_entry(Draft { source, pipeline, llvm_version: None, later, view });
    }

    pub(super) fn follow_history(&mut self) {
        match history::current() {
            Ok(Some(draft)) => {
                self.notice = self.typed_in.then_some(Notice::TextReplaced);
                self.open(draft);
            }
            Ok(None) => self.current_draft().iter().for_each(history::save),
            Err(error) => self.notice = Some(Notice::BadLink(error)),
        }
    }

    fn open(&mut self, draft: Draft) {
        for (index, text) in [&draft.source].into_iter().chain(&draft.later).enumerate() {
            self.desk.input(index).set_text(text);
            self.desk.input(index).scroll_to_top();
        }
        // The last good output belongs to another module.
        self.desk.clear();
        self.draft = draft;
        // The editors may have changed the line endings, and positions must be theirs.
        (self.is_typed_ahead, self.typed_in, self.is_unfolded) = (true, false, false);
        self.pending_save = None;
        self.forget_results();
        self.show();
    }

    /// The second editor keeps its text while it is hidden. At first it has a copy of the input.
    pub(super) fn compare(&mut self, compares: bool) {
        if compares == self.draft.later.is_some() {
            return;
        }
        self.save();
        let later = self.desk.input(1);
        if compares && later.length() == 0 {
            later.set_text(&self.desk.input(0).text());
        }
        self.draft.later = compares.then(Default::default);
        self.draft.view = View::first(compares);
        self.is_typed_ahead = true;
        self.current_draft().iter().for_each(history::push);
        self.desk.clear();
        self.edited();
    }

    pub(super) fn save(&mut self) {
        if self.pending_save.take().is_some()
            && let Some(draft) = self.current_draft()
        {
            history::save(&draft);
        }
    }

    pub(super) fn copy_link(&mut self) {
        let link =
            self.current_draft().map(|it| format!("{}#{}", history::page_url(), it.to_link()));
        let Some(link) = link.filter(|link| link.len() <= LONGEST_LINK) else {
            self.notice = Some(Notice::TooLargeToShare);
            return;
        };
        self.save();
        history::show_link(&link);
        let copied = Notice::Copied { characters: link.len() };
        self.copy(&link.clone(), copied, Notice::CopyByHand(link.into()));
    }

    pub(super) fn copy_output(&self) {
        self.copy(&self.desk.output().text(), Notice::OutputCopied, Notice::NoClipboard);
    }

    fn copy(&self, text: &str, done: Notice, refused: Notice) {
        let copying = host::copy_to_clipboard(text);
        self.link.send_future(async move {
            Message::Notify(Some(if copying.await.is_ok() { done } else { refused }))
        });
    }

    /// Saves the code or the graph that is shown.
    pub(super) fn download(&self) {
        let view = &self.draft.view;
        let step = view.place.step(&self.items).zip(self.outcome());
        let step = step.and_then(|(step, outcome)| Some((step, outcome.report.steps.get(step)?)));
        let name =
            step.map_or("irpad.ll".into(), |(n, step)| format!("{}-{}.ll", n + 1, step.pass));
        match view.tab {
            Tab::Code | Tab::Run => host::download(&name, &self.desk.output().text()),
            Tab::Graph => self.desk.save_graph(),
            Tab::Diff => {}
        }
    }
}
