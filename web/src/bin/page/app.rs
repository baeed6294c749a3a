//! The page's state, and what each event does to it.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use irpad_engine::{Diagnostic, Location, PAGE_INPUT_LIMIT, PassInfo, Report, Subject};
use irpad_web::draft::Draft;
use irpad_web::outcome::Outcome;
use irpad_web::protocol::{Answer, Task};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::checks::Checks;
use crate::editor::Editors;
use crate::examples::{EXAMPLES, Example};
use crate::notice::Notice;
use crate::runner::{self, Failure, Runner, Update};
use crate::{history, host, view};

/// Safari throws when the history is written more than about three times a second.
const SAVE_DELAY_MS: u32 = 400;
/// Each keystroke in a large input would copy all of it, so work waits a millisecond for this much.
const CHARACTERS_PER_DELAY_MS: usize = 10_000;
const LONGEST_DELAY_MS: usize = 500;
/// Chromium opens no longer URL.
const LONGEST_LINK: usize = 2 << 20;

pub enum Message {
    SourceEdited,
    PipelineEdited(String),
    ForgetLlvmVersion,
    OpenExample(&'static Example),
    /// Back, Forward, or a new link in the address bar.
    Navigated,
    Run,
    Save,
    Runner(runner::Event),
    Checker(runner::Event),
    CopyLink,
    Notify(Option<Notice>),
    GoTo(Subject, Location),
    GoToDiagnostic(Box<Diagnostic>),
}

/// What came of the last run that was wanted.
pub enum Status {
    Loading,
    Finished(Outcome),
    TooLarge,
    Failed(Failure),
}

pub struct App {
    /// The input editor owns the source.
    pub editors: Editors,
    pub pipeline: String,
    pub pipeline_field: NodeRef,
    pub llvm_version: Option<u32>,
    pub passes: Vec<PassInfo>,
    pub status: Status,
    /// The draft has changed since `status` was set.
    pub busy: bool,
    pub checks: Checks,
    pub notice: Option<Notice>,
    /// The source is no longer as an example or a link had it.
    typed_in: bool,
    runner: Runner,
    checker: Runner,
    pending_run: Option<Timeout>,
    pending_save: Option<Timeout>,
    _listeners: [EventListener; 2],
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let listen = |name, message: fn() -> Message| {
            let link = link.clone();
            EventListener::new(&window(), name, move |_| link.send_message(message()))
        };
        let mut app = Self {
            editors: Editors::new(link.callback(|()| Message::SourceEdited)),
            pipeline: String::new(),
            pipeline_field: NodeRef::default(),
            llvm_version: None,
            passes: Vec::new(),
            status: Status::Loading,
            busy: true,
            checks: Checks::Unneeded,
            notice: None,
            typed_in: false,
            runner: Runner::new(Task::Run, link.callback(Message::Runner)),
            checker: Runner::new(Task::Check, link.callback(Message::Checker)),
            pending_run: None,
            pending_save: None,
            // `popstate` also fires for all that `hashchange` does.
            _listeners: [
                listen("popstate", || Message::Navigated),
                listen("beforeunload", || Message::Save),
            ],
        };
        let draft = history::current().unwrap_or_else(|error| {
            app.notice = Some(Notice::BadLink(error));
            Some(Draft::default())
        });
        let draft = draft.unwrap_or_else(|| EXAMPLES[0].draft());
        history::fill_if_blank(&draft);
        app.open(draft);
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::SourceEdited => {
                self.typed_in = true;
                self.edited(context);
            }
            Message::PipelineEdited(pipeline) => {
                self.pipeline = pipeline;
                self.edited(context);
            }
            Message::ForgetLlvmVersion => {
                self.llvm_version = None;
                self.edited(context);
            }
            Message::OpenExample(example) => {
                self.save();
                let draft = example.draft();
                history::push(&draft);
                self.notice = self.typed_in.then_some(Notice::TextReplaced);
                self.open(draft);
            }
            Message::Navigated => self.follow_history(),
            Message::Run => self.run(),
            Message::Save => self.save(),
            Message::Runner(event) => match self.runner.handle(event) {
                Some(Update::Passes(passes)) => self.passes = passes,
                Some(Update::Finished(Answer::Ran(outcome))) => {
                    self.check(&outcome.report);
                    self.settle(Status::Finished(outcome));
                }
                Some(Update::Failed(failure)) => self.settle(Status::Failed(failure)),
                _ => return false,
            },
            Message::Checker(event) => match self.checker.handle(event) {
                Some(Update::Finished(Answer::Checked(report))) => {
                    self.checks = Checks::Done(report)
                }
                Some(Update::Failed(_)) if matches!(self.checks, Checks::Pending) => {
                    self.checks = Checks::Failed
                }
                _ => return false,
            },
            Message::CopyLink => self.copy_link(context),
            Message::Notify(notice) => self.notice = notice,
            Message::GoTo(subject, location) => self.go_to(subject, location),
            Message::GoToDiagnostic(diagnostic) => {
                if let Some(location) = diagnostic.output_location {
                    self.editors.output.select(location.start, location.end);
                }
                if let Some(location) = diagnostic.location {
                    self.go_to(diagnostic.subject, location);
                }
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        view::page(self, context.link())
    }
}

impl App {
    /// `None` if the source is above the limit.
    fn draft(&self) -> Option<Draft> {
        let input = &self.editors.input;
        // The cheap test first: text has at least as many bytes as UTF-16 units.
        let source = (input.length() <= PAGE_INPUT_LIMIT).then(|| input.text())?;
        (source.len() <= PAGE_INPUT_LIMIT).then(|| Draft {
            source,
            pipeline: self.pipeline.clone(),
            llvm_version: self.llvm_version,
        })
    }

    fn open(&mut self, draft: Draft) {
        self.editors.input.set_text(&draft.source);
        self.editors.input.scroll_to_top();
        // The last good output belongs to another module.
        self.editors.output.set_text("");
        self.pipeline = draft.pipeline;
        self.llvm_version = draft.llvm_version;
        self.typed_in = false;
        self.pending_save = None;
        self.run();
    }

    fn follow_history(&mut self) {
        match history::current() {
            Ok(Some(draft)) => {
                self.notice = self.typed_in.then_some(Notice::TextReplaced);
                self.open(draft);
            }
            Ok(None) => self.draft().iter().for_each(history::save),
            Err(error) => self.notice = Some(Notice::BadLink(error)),
        }
    }

    fn edited(&mut self, context: &Context<Self>) {
        let after = |milliseconds, message| {
            let link = context.link().clone();
            Some(Timeout::new(milliseconds, move || link.send_message(message)))
        };
        let length = self.editors.input.length();
        let delay = (length / CHARACTERS_PER_DELAY_MS).min(LONGEST_DELAY_MS) as u32;
        self.runner.cancel();
        self.forget_checks();
        self.busy = true;
        self.notice = None;
        self.pending_run = after(delay, Message::Run);
        self.pending_save = after(delay + SAVE_DELAY_MS, Message::Save);
    }

    fn run(&mut self) {
        self.pending_run = None;
        self.forget_checks();
        self.busy = true;
        match self.draft() {
            Some(draft) => self.runner.submit(draft),
            None => {
                self.runner.cancel();
                self.settle(Status::TooLarge);
            }
        }
    }

    /// Checks the steps that changed something, or without a pipeline `@src` against `@tgt`.
    fn check(&mut self, report: &Report) {
        let Some(output) = &report.output else { return };
        let is_pair =
            report.steps.is_empty() && output.contains(" @src") && output.contains(" @tgt");
        if (is_pair || report.steps.iter().any(|step| step.changed))
            && let Some(draft) = self.draft()
        {
            self.checker.submit(draft);
            self.checks = Checks::Pending;
        }
    }

    /// A verdict must never stand beside code that it is not about.
    fn forget_checks(&mut self) {
        self.checker.cancel();
        self.checks = Checks::Unneeded;
    }

    fn settle(&mut self, status: Status) {
        match &status {
            Status::Finished(outcome) => self.editors.show(&outcome.report),
            _ => self.editors.show(&Report::default()),
        }
        self.status = status;
        self.busy = false;
    }

    fn save(&mut self) {
        if self.pending_save.take().is_some()
            && let Some(draft) = self.draft()
        {
            history::save(&draft);
        }
    }

    fn copy_link(&mut self, context: &Context<Self>) {
        let link = self.draft().map(|it| format!("{}#{}", history::page_url(), it.into_link()));
        let Some(link) = link.filter(|link| link.len() <= LONGEST_LINK) else {
            self.notice = Some(Notice::TooLargeToShare);
            return;
        };
        self.save();
        history::show_link(&link);
        let copying = host::copy_to_clipboard(&link);
        context.link().send_future(async move {
            Message::Notify(Some(match copying.await {
                Ok(_) => Notice::Copied { characters: link.len() },
                Err(_) => Notice::CopyByHand(link.into()),
            }))
        });
    }

    fn go_to(&self, subject: Subject, Location { start, end, .. }: Location) {
        if subject == Subject::Source {
            self.editors.input.select(start, end);
            self.editors.input.focus();
        } else if let Some(field) = self.pipeline_field.cast::<HtmlInputElement>() {
            // Neither can fail on a text field.
            let _ = field.focus();
            let _ = field.set_selection_range(start as u32, end as u32);
        }
    }
}
