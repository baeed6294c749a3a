//! Opening drafts, and taking away what they show.

use std::rc::Rc;

use irpad_engine::link::Tab;
use irpad_engine::{PAGE_INPUT_LIMIT, link};
use irpad_web::chore::Product;
use irpad_web::draft::Draft;
use irpad_web::link::Shared;
use irpad_web::outcome::Outcome;
use irpad_web::protocol::{Answer, Job, Opened, Task};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;
use web_sys::js_sys::Array;

use super::{App, Message, Role};
use crate::parts::Notice;
use crate::runner::Update;
use crate::{host, store};

/// Where printed code goes.
pub enum Outlet {
    Clipboard,
    /// By its name.
    File(String),
}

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

    pub(super) fn ask_about_files(&mut self, files: JsValue) {
        if let Some(why) = files.as_string() {
            self.notice = Some(Notice::BadFile(why));
            return;
        }
        let worker = &mut self.workers[Role::Open as usize];
        worker.files = files;
        worker.submit(Job { task: Task::Open, draft: Draft::default() });
    }

    /// One file becomes the input, two a comparison, and more a timeline, as a log does.
    pub(super) fn open_files(&mut self, update: Update) {
        let files: Array = self.workers[Role::Open as usize].files.clone().unchecked_into();
        self.workers[Role::Open as usize].dismiss();
        let file_names = files.iter().map(|file| file.unchecked_into::<File>().name()).collect();
        let blank = Draft { pipeline: self.draft.pipeline.clone(), file_names, ..Draft::default() };
        let opened = match update {
            Update::Finished(Answer::Opened(Ok(Opened::Log))) => {
                let key = store::save_log(&files);
                return self.open_log(files, key, None);
            }
            Update::Finished(Answer::Opened(Ok(Opened::Texts(texts, llvm_version)))) => {
                match &texts[..] {
                    [saved] if link::is_saved(saved.as_bytes()) => {
                        link::decode(saved, PAGE_INPUT_LIMIT)
                            .map(Shared::from)
                            .map_err(Notice::BadLink)
                    }
                    _ => {
                        let mut texts = texts.into_iter().map(Rc::from);
                        let (source, target) = (texts.next().unwrap_or_default(), texts.next());
                        Ok(Draft { source, target, llvm_version, ..blank }.into())
                    }
                }
            }
            Update::Finished(Answer::Opened(Err(why))) => Err(Notice::BadFile(why)),
            _ => Err(Notice::BadFile("the engine gave no answer".to_owned())),
        };
        match opened {
            Ok(opened) => self.push(opened),
            Err(notice) => self.notice = Some(notice),
        }
    }

    /// A log stays open if the draft comes from it.
    pub(super) fn open(&mut self, Shared { draft, selection, stamp }: Shared) {
        for (index, text) in [&draft.source].into_iter().chain(&draft.target).enumerate() {
            self.desk.input(index).set_text(text);
            self.desk.input(index).scroll_to_top();
        }
        self.draft = draft;
        self.follow_draft_in_log();
        // The editors may have changed the line endings, and positions must be theirs.
        (self.is_typed_ahead, self.typed_in, self.is_unfolded) = (true, false, false);
        (self.pending_save, self.is_being_edited) = (None, false);
        (self.address, self.last_good, self.earlier_pipelines) = Default::default();
        self.is_typing_pipeline = false;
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

    /// Where the code is on the screen it is copied at once, as Safari requires.
    pub(super) fn copy_output(&mut self) {
        let is_current = !self.busy && self.outcome().is_some_and(Outcome::has_run);
        match self.draft.tab() {
            Tab::Code | Tab::Run if is_current => {
                self.copy(&self.desk.output().text(), Notice::OutputCopied, Notice::NoClipboard);
            }
            _ => self.print(Outlet::Clipboard),
        }
    }

    pub(super) fn copy(&self, text: &str, done: Notice, refused: Notice) {
        let copying = host::copy_to_clipboard(text);
        self.link.send_future(async move {
            Message::Notify(Some(if copying.await.is_ok() { done } else { refused }))
        });
    }

    /// Saves the code or the graph that is shown.
    pub(super) fn download(&mut self) {
        let step = self.draft.view.place.step(&self.items).zip(self.outcome());
        let step = step.and_then(|(step, outcome)| Some((step, outcome.report.steps.get(step)?)));
        let name =
            step.map_or("irpad.ll".into(), |(n, step)| format!("{}-{}.ll", n + 1, step.pass));
        match self.draft.tab() {
            Tab::Graph => self.desk.save_graph(),
            _ => self.print(Outlet::File(name)),
        }
    }

    fn print(&mut self, outlet: Outlet) {
        let Some(draft) = self.last_good.clone() else {
            self.notice = Some(Notice::NoOutput);
            return;
        };
        let task = Task::Print { is_module: matches!(outlet, Outlet::File(_)) };
        (self.sharing.chore, self.sharing.outlet) = (None, Some(outlet));
        self.workers[Role::Share as usize].submit(Job { task, draft });
    }

    pub(super) fn deliver(&mut self, outlet: Outlet, printed: Result<Product, String>) {
        match (printed, outlet) {
            (Ok(Product::Text(text)), Outlet::File(name)) => host::download(&name, &text),
            (Ok(Product::Text(text)), Outlet::Clipboard) => {
                self.copy(&text, Notice::OutputCopied, Notice::NoClipboard);
            }
            _ => self.notice = Some(Notice::NoOutput),
        }
    }
}
