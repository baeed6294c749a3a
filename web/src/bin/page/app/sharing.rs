//! Making links and exports, and making the draft fit to share.

use gloo::utils::window;
use irpad_engine::Verdict;
use irpad_engine::export::{self, Tool};
use irpad_engine::link::Tab;
use irpad_engine::link::{self, Stamp, State};
use irpad_web::chore::{Chore, Product};
use irpad_web::draft::Draft;
use irpad_web::link::Shared;
use irpad_web::protocol::{Answer, Job, Task};
use irpad_web::snippets;

use super::drafts::Outlet;
use super::{App, Edit, Message, Progress, Role};
use crate::parts::Notice;
use crate::runner::Update;
use crate::{history, host};

/// Chromium opens no longer URL.
pub const MAX_LINK_LENGTH: usize = 2 << 20;

#[derive(Clone, Copy)]
pub enum ShareMessage {
    /// The dialog is being opened.
    Prepare,
    CopyLink,
    SaveFile,
    Perform(Chore),
    Export(Export),
    CopyExport,
    /// From a frame to the whole page.
    OpenElsewhere,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    Report,
    LitTest,
    Alive2Pair,
    CommandLine,
    Element,
    Iframe,
}

/// All of this is about the code as it stands, and goes with the next edit.
#[derive(Default)]
pub struct Sharing {
    pub link: Option<String>,
    pub export: Option<Export>,
    pub exported: Option<String>,
    /// Why the last chore failed, or what to know of its result.
    pub remark: Option<String>,
    pub chore: Option<Chore>,
    /// Where the code that is being printed goes.
    pub outlet: Option<Outlet>,
    /// The inner `None` is for code that the engine does not get through, which can be shared too.
    stamp: Option<Option<Stamp>>,
    /// What waits for the stamp, or for the verdict.
    waiting: Option<ShareMessage>,
    /// What the author of the link that was opened saw.
    pub authors_stamp: Option<Stamp>,
}

impl App {
    pub(super) fn share(&mut self, message: ShareMessage) {
        match message {
            ShareMessage::Perform(chore) => self.perform(chore),
            // A browser opens a window only directly after a click, so this cannot wait.
            ShareMessage::OpenElsewhere => self.share_stamped(message),
            ShareMessage::CopyExport => {
                let text = self.sharing.exported.as_deref().unwrap_or_default();
                self.copy(text, Notice::ExportCopied, Notice::NoClipboard);
            }
            _ => {
                self.sharing.waiting = Some(message);
                if let ShareMessage::Export(export) = message {
                    (self.sharing.export, self.sharing.exported) = (Some(export), None);
                }
                self.go_on_sharing();
            }
        }
    }

    /// Does what has been waiting, if it now can.
    pub(super) fn go_on_sharing(&mut self) {
        let Some(message) = self.sharing.waiting else { return };
        let is_report = matches!(message, ShareMessage::Export(Export::Report));
        if self.sharing.stamp.is_none() && (self.busy || self.outcome().is_some()) {
            if self.sharing.outlet.is_none() {
                self.perform(Chore::Stamp);
            }
        } else if !is_report || !self.busy && self.checks.progress != Progress::UnderWay {
            self.sharing.waiting = None;
            self.share_stamped(message);
        }
    }

    pub(super) fn link_to(&self, draft: Draft, stamp: Option<Stamp>) -> (State, String) {
        let state = Shared { draft, selection: self.desk.selection(), stamp }.into_state();
        let url = format!("{}#{}", history::page_url(), link::encode(&state));
        (state, url)
    }

    fn share_stamped(&mut self, message: ShareMessage) {
        let Some(draft) = self.current_draft() else {
            self.notice = Some(Notice::TooLargeToShare);
            return;
        };
        let (state, url) = self.link_to(draft, self.sharing.stamp.clone().flatten());
        match message {
            ShareMessage::CopyLink if url.len() > MAX_LINK_LENGTH => {
                self.notice = Some(Notice::TooLargeToShare);
            }
            ShareMessage::CopyLink => {
                self.save();
                history::show_link(&url);
                self.address = Some(state.stamp);
                let copied = Notice::Copied { characters: url.len() };
                self.copy(&url, copied, Notice::CopyByHand(url.clone().into()));
            }
            ShareMessage::SaveFile => {
                host::download(&format!("draft.{}", link::FILE_EXTENSION), &format!("{url}\n"));
            }
            ShareMessage::OpenElsewhere => {
                // If the browser refuses, it says so itself.
                let _ = window().open_with_url(&url.replacen(snippets::EMBED_QUERY, "", 1));
            }
            ShareMessage::Export(export) => self.export(export, &state, &url),
            _ => (self.sharing.export, self.sharing.exported) = (None, None),
        }
        self.sharing.link = Some(url);
    }

    fn export(&mut self, export: Export, state: &State, url: &str) {
        let sharing = &mut self.sharing;
        (sharing.export, sharing.exported, sharing.remark) = (Some(export), None, None);
        let diagnostics = self.outcome().map_or(&[][..], |outcome| &outcome.report.diagnostics);
        let text = match export {
            Export::LitTest => return self.perform(Chore::LitTest),
            Export::Alive2Pair => return self.perform(Chore::Alive2Pair),
            Export::Report => export::markdown_report(state, url, diagnostics, &self.checks.steps),
            Export::CommandLine => self.command_line(state),
            Export::Element => snippets::element(&self.draft, &history::site_url()),
            Export::Iframe => snippets::iframe(url),
        };
        self.sharing.exported = Some(text);
    }

    /// The command for what the screen is about: a run, a difference, or else the output.
    fn command_line(&self, state: &State) -> String {
        let view = &self.draft.view;
        let function = self.outcome().and_then(|outcome| view.trial.function(&outcome.functions));
        let launch = function
            .filter(|_| self.draft.tab() == Tab::Run)
            .and_then(|it| view.trial.launch(it).ok());
        let tool = match &launch {
            Some(_) if !view.trial.input.is_empty() => Tool::Replay(view.place.step(&self.items)),
            Some(launch) => Tool::Run(launch),
            None if self.differs() => Tool::Check,
            None => Tool::Opt,
        };
        export::command_line(state, tool)
    }

    pub fn differs(&self) -> bool {
        self.checks.steps.iter().any(|check| check.verdict == Verdict::Differs)
    }

    /// Says so if today's result is not the one that the link's author saw.
    pub(super) fn compare_stamp(&mut self) {
        let is_idle = self.sharing.chore.is_none() && self.sharing.outlet.is_none();
        if self.sharing.authors_stamp.is_some() && is_idle {
            self.perform(Chore::Stamp);
        }
    }

    /// Also offers the release that the author had, if the host keeps it.
    fn warn_of_change(&mut self, authors: Stamp, today: &Stamp) {
        let Some(warning) = authors.warning(today) else { return };
        self.notice = Some(Notice::ResultChanged { warning: warning.clone(), older: None });
        let search = host::find_release(&authors.version);
        let shared = Shared { draft: self.draft.clone(), selection: None, stamp: Some(authors) };
        self.link.send_future_batch(async move {
            let site = search.await.ok()?.as_string()?;
            let older = Some(format!("{site}#{}", link::encode(&shared.into_state())));
            Some(Message::Notify(Some(Notice::ResultChanged { warning, older })))
        });
    }

    fn perform(&mut self, chore: Chore) {
        if self.sharing.chore == Some(chore) {
            return;
        }
        let Some(draft) = self.current_draft() else {
            self.notice = Some(Notice::TooLargeToShare);
            return;
        };
        (self.sharing.chore, self.sharing.outlet) = (Some(chore), None);
        self.workers[Role::Share as usize].submit(Job { task: Task::Chore(chore), draft });
    }

    pub(super) fn hear_of_chore(&mut self, update: Update) {
        let product = match update {
            Update::Finished(Answer::Made(product)) => product,
            _ => Err("the engine gave no answer".to_owned()),
        };
        if let Some(outlet) = self.sharing.outlet.take() {
            return self.deliver(outlet, product);
        }
        match (self.sharing.chore.take(), product) {
            (Some(Chore::Stamp), product) => {
                let stamp =
                    if let Ok(Product::Stamp(stamp)) = product { Some(stamp) } else { None };
                if let Some((authors, today)) =
                    self.sharing.authors_stamp.take().zip(stamp.as_ref())
                {
                    self.warn_of_change(authors, today);
                }
                self.sharing.stamp = Some(stamp);
            }
            (Some(Chore::UpdateChecks), Ok(Product::Text(text))) => {
                self.desk.input(0).set_text(&text);
                self.edit(Edit::Source { is_replaced: false });
            }
            (Some(Chore::UpdateChecks), Err(why)) => self.notice = Some(Notice::NotRewritten(why)),
            (_, Ok(Product::Draft(draft, warning))) => {
                let Draft { pipeline, log, .. } = self.draft.clone();
                self.push(Draft { pipeline, log, ..*draft }.into());
                self.notice = Some(Notice::Rewritten(None));
                self.sharing.remark = warning;
                self.share(ShareMessage::Prepare);
            }
            (_, Ok(Product::Text(text))) => self.sharing.exported = Some(text),
            (_, Ok(Product::Stamp(_))) => {}
            (_, Err(why)) => self.sharing.remark = Some(why),
        }
    }

    pub(super) fn forget_sharing(&mut self) {
        self.workers[Role::Share as usize].cancel();
        self.sharing = Sharing::default();
    }
}
