//! Making links and exports, and making the draft fit to share.

use irpad_engine::Verdict;
use irpad_engine::export::{self, Tool};
use irpad_engine::link::{self, Stamp, State};
use irpad_web::chore::{Chore, Product};
use irpad_web::link::Shared;
use irpad_web::protocol::{Answer, Job, Task};
use irpad_web::view::Tab;

use super::{App, Role};
use crate::parts::Notice;
use crate::runner::Update;
use crate::{history, host};

/// Chromium opens no longer URL.
pub const LONGEST_LINK: usize = 2 << 20;

#[derive(Clone, Copy)]
pub enum ShareMessage {
    /// The dialog is being opened.
    Prepare,
    CopyLink,
    SaveFile,
    Perform(Chore),
    Export(Export),
    CopyExport,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    Report,
    LitTest,
    Alive2Pair,
    CommandLine,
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
    /// The inner `None` is for code that the engine does not get through, which can be shared too.
    stamp: Option<Option<Stamp>>,
    /// What waits for the stamp.
    waiting: Option<ShareMessage>,
    /// What the author of the link that was opened saw.
    authors_stamp: Option<Stamp>,
}

impl App {
    pub(super) fn share(&mut self, message: ShareMessage) {
        match message {
            ShareMessage::Perform(chore) => self.perform(chore),
            ShareMessage::CopyExport => {
                let text = self.sharing.exported.as_deref().unwrap_or_default();
                self.copy(text, Notice::ExportCopied, Notice::NoClipboard);
            }
            _ if self.sharing.stamp.is_none() && (self.busy || self.outcome().is_some()) => {
                self.sharing.waiting = Some(message);
                self.perform(Chore::Stamp);
            }
            _ => self.share_stamped(message),
        }
    }

    fn share_stamped(&mut self, message: ShareMessage) {
        let Some(draft) = self.current_draft() else {
            self.notice = Some(Notice::TooLargeToShare);
            return;
        };
        let (selection, stamp) = (self.desk.selection(), self.sharing.stamp.clone().flatten());
        let state = Shared { draft, selection, stamp }.into_state();
        let url = format!("{}#{}", history::page_url(), link::encode(&state));
        match message {
            ShareMessage::CopyLink if url.len() > LONGEST_LINK => {
                self.notice = Some(Notice::TooLargeToShare);
            }
            ShareMessage::CopyLink => {
                self.save();
                history::show_link(&url);
                let copied = Notice::Copied { characters: url.len() };
                self.copy(&url, copied, Notice::CopyByHand(url.clone().into()));
            }
            ShareMessage::SaveFile => {
                host::download(&format!("draft.{}", link::FILE_EXTENSION), &format!("{url}\n"));
            }
            ShareMessage::Export(export) => self.export(export, &state, &url),
            _ => (self.sharing.export, self.sharing.exported) = (None, None),
        }
        self.sharing.link = Some(url);
    }

    fn export(&mut self, export: Export, state: &State, url: &str) {
        (self.sharing.export, self.sharing.remark) = (Some(export), None);
        let diagnostics = self.outcome().map_or(&[][..], |outcome| &outcome.report.diagnostics);
        self.sharing.exported = match export {
            Export::Report => {
                Some(export::markdown_report(state, url, diagnostics, &self.checks.steps))
            }
            Export::CommandLine => Some(self.command_line(state)),
            Export::LitTest | Export::Alive2Pair => None,
        };
        match export {
            Export::LitTest => self.perform(Chore::LitTest),
            Export::Alive2Pair => self.perform(Chore::Alive2Pair),
            Export::Report | Export::CommandLine => {}
        }
    }

    /// The command for what the screen is about: a run, a difference, or else the output.
    fn command_line(&self, state: &State) -> String {
        let view = &self.draft.view;
        let function = self.outcome().and_then(|outcome| view.trial.function(&outcome.functions));
        let launch =
            function.filter(|_| view.tab == Tab::Run).and_then(|it| view.trial.launch(it).ok());
        let tool = match &launch {
            Some(launch) => Tool::Run(launch),
            None if self.differs() => Tool::Check,
            None => Tool::Opt,
        };
        export::command_line(state, tool)
    }

    pub fn differs(&self) -> bool {
        self.checks.steps.iter().any(|check| check.verdict == Verdict::Differs)
    }

    /// Says so if today's result is not the one with this stamp.
    pub(super) fn compare_stamp(&mut self, authors: Stamp) {
        self.sharing.authors_stamp = Some(authors);
        self.perform(Chore::Stamp);
    }

    fn perform(&mut self, chore: Chore) {
        if self.sharing.chore == Some(chore) {
            return;
        }
        let Some(draft) = self.current_draft() else {
            self.notice = Some(Notice::TooLargeToShare);
            return;
        };
        self.sharing.chore = Some(chore);
        self.workers[Role::Share as usize].submit(Job { task: Task::Chore(chore), draft });
    }

    pub(super) fn hear_of_chore(&mut self, update: Update) {
        let product = match update {
            Update::Finished(Answer::Made(product)) => product,
            _ => Err("the engine gave no answer".to_owned()),
        };
        match (self.sharing.chore.take(), product) {
            (Some(Chore::Stamp), product) => {
                let stamp =
                    if let Ok(Product::Stamp(stamp)) = product { Some(stamp) } else { None };
                let stamps = self.sharing.authors_stamp.take().zip(stamp.as_ref());
                if let Some(warning) = stamps.and_then(|(authors, today)| authors.warning(today)) {
                    self.notice = Some(Notice::ResultChanged(warning));
                }
                self.sharing.stamp = Some(stamp);
                self.sharing.waiting.take().into_iter().for_each(|it| self.share_stamped(it));
            }
            (_, Ok(Product::Draft(draft, warning))) => {
                self.open_as_new_entry((*draft).into());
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
