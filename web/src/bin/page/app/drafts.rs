//! Opening and keeping drafts, and taking away what they show.

use irpad_engine::link::{Tab, View};
use irpad_engine::text::escape_invalid_bytes;
use irpad_engine::{PAGE_INPUT_LIMIT, link};
use irpad_web::draft::Draft;
use irpad_web::link::Shared;

use super::{App, Message};
use crate::examples::WELCOME;
use crate::history;
use crate::host::{self, Intake};
use crate::parts::Notice;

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
            if let Some(target) = &mut self.draft.target {
                *target = text(1)?;
            }
            self.is_typed_ahead = false;
        }
        Some(self.draft.clone())
    }

    pub(super) fn open_first_draft(&mut self) {
        let found = history::current().unwrap_or_else(|error| {
            self.notice = Some(Notice::BadLink(error));
            Some(Shared::default())
        });
        let first = found.unwrap_or_else(|| WELCOME.draft().into());
        history::fill_if_blank(&first.draft);
        self.open(first);
    }

    /// Leaves the log, if one is open.
    pub(super) fn open_as_new_entry(&mut self, new: Shared) {
        self.close_log();
        self.push(new);
    }

    /// The draft that it replaces stays one step back.
    pub(super) fn push(&mut self, new: Shared) {
        self.save();
        history::push(&new.draft);
        self.notice = self.typed_in.then_some(Notice::TextReplaced);
        self.open(new);
    }

    /// One file becomes the input, two a comparison, and more a timeline, as a log does.
    pub(super) fn open_files(&mut self, intake: &Intake) {
        if let Some(files) = intake.log() {
            return self.open_log(files);
        }
        let texts = intake.texts().unwrap_or_default();
        let texts: Vec<String> =
            texts.iter().map(|it| escape_invalid_bytes(&it.to_vec())).collect();
        let pipeline = self.draft.pipeline.clone();
        let opened = match texts.as_slice() {
            [saved] if link::is_saved(saved.as_bytes()) => {
                link::decode(saved, PAGE_INPUT_LIMIT).map(Shared::from).map_err(Notice::BadLink)
            }
            [source] => {
                Ok(Draft { source: source.as_str().into(), pipeline, ..Draft::default() }.into())
            }
            [before, after] => {
                Ok(Draft { pipeline, ..Draft::of_pair(before, after, String::new()) }.into())
            }
            _ => Err(Notice::BadFile(intake.refusal().unwrap_or_default())),
        };
        match opened {
            Ok(opened) => self.open_as_new_entry(opened),
            Err(notice) => self.notice = Some(notice),
        }
    }

    pub(super) fn follow_history(&mut self) {
        match history::current() {
            Ok(Some(found)) => {
                self.close_log();
                self.notice = self.typed_in.then_some(Notice::TextReplaced);
                self.open(found);
            }
            Ok(None) => self.current_draft().iter().for_each(history::save),
            Err(error) => self.notice = Some(Notice::BadLink(error)),
        }
    }

    pub(super) fn open(&mut self, Shared { draft, selection, stamp }: Shared) {
        for (index, text) in [&draft.source].into_iter().chain(&draft.target).enumerate() {
            self.desk.input(index).set_text(text);
            self.desk.input(index).scroll_to_top();
        }
        self.draft = draft;
        // The editors may have changed the line endings, and positions must be theirs.
        (self.is_typed_ahead, self.typed_in, self.is_unfolded) = (true, false, false);
        (self.pending_save, self.is_being_edited) = (None, false);
        self.forget_results();
        self.show();
        // The last good output belongs to another module.
        self.desk.clear();
        self.wanted_selection = selection;
        self.sharing.authors_stamp = stamp;
        if self.draft.tab() == Tab::Run {
            self.run();
        }
    }

    /// The second editor keeps its text while it is hidden. At first it has a copy of the input.
    pub(super) fn compare(&mut self, compares: bool) {
        if compares == self.draft.target.is_some() {
            return;
        }
        self.save();
        self.close_log();
        let target = self.desk.input(1);
        if compares && target.length() == 0 {
            target.set_text(&self.desk.input(0).text());
        }
        self.draft.target = compares.then(Default::default);
        (self.draft.view, self.draft.title) = (View::default(), String::new());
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

    pub(super) fn copy_output(&self) {
        self.copy(&self.desk.output().text(), Notice::OutputCopied, Notice::NoClipboard);
    }

    pub(super) fn copy(&self, text: &str, done: Notice, refused: Notice) {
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
        match self.draft.tab() {
            Tab::Code | Tab::Run => host::download(&name, &self.desk.output().text()),
            Tab::Graph => self.desk.save_graph(),
            Tab::Diff => {}
        }
    }
}
