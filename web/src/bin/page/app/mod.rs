//! The page's state, and what each event does to it.

mod drafts;
mod editing;
mod log;
mod navigation;
mod reducing;
mod sharing;
mod shortcuts;
mod work;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use irpad_engine::link::{Selection, Stamp, Tab, View};
use irpad_engine::lit::TestReport;
use irpad_engine::log::{SNIFF_LENGTH, is_log};
use irpad_engine::{Diagnostic, Location, PassInfo, PipelineItem, Subject};
use irpad_web::draft::Draft;
use irpad_web::outcome::Outcome;
use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;
use web_sys::HtmlInputElement;
use yew::html::Scope;
use yew::prelude::*;

use crate::examples;
use crate::host::{self, Desk};
use crate::parts::{self, Notice};
use crate::runner::{self, Failure, Runner};
use crate::store::{self, Recent};
pub use editing::Edit;
pub use log::{LogMessage, OpenLog};
pub use navigation::Navigation;
pub use reducing::{ReduceMessage, Reducing};
pub use sharing::{Export, MAX_LINK_LENGTH, ShareMessage, Sharing};
pub use shortcuts::SHORTCUTS;
pub use work::{Checks, Progress, Runs};

const SELECTED_STEP: &str = ".steps [aria-current]";

pub enum Message {
    Edit(Edit),
    /// By its place in the menu.
    OpenExample(usize),
    Files(JsValue),
    Navigate(Navigation),
    Look(Box<dyn FnOnce(&mut View)>),
    /// Shows the timeline's unchanged steps, or folds them again.
    Unfold(bool),
    /// Folds a pane away, or brings it back.
    Fold(Pane),
    /// By its id.
    OpenMenu(&'static str),
    Search(String),
    Show,
    Check {
        budget: u64,
    },
    Run,
    /// Shows the runs of a counterexample, by its place among the checks.
    Replay {
        step: usize,
        function: usize,
    },
    Cancel,
    Save,
    Worker(Role, runner::Event),
    Share(ShareMessage),
    Reduce(ReduceMessage),
    Log(LogMessage),
    CopyOutput,
    Download,
    Notify(Option<Notice>),
    GoTo(Subject, Location),
    GoToLine {
        input: usize,
        line: usize,
    },
    GoToDiagnostic(Box<Diagnostic>),
    /// From the graph to this line of the code.
    GoToBlock(usize),
}

#[derive(Clone, Copy)]
pub enum Pane {
    Inputs,
    Steps,
}

/// What a worker is for. Each has its own, started when it is first needed, so that typing
/// never waits.
#[derive(Clone, Copy)]
pub enum Role {
    Show,
    Check,
    Run,
    Test,
    Open,
    Share,
    Reduce,
    Log,
}

/// What came of the last pipeline that was wanted.
pub enum Status {
    Loading,
    Finished(Box<Outcome>),
    TooLarge,
    Cancelled,
    Failed(Failure),
}

pub struct App {
    pub link: Scope<Self>,
    pub desk: Desk,
    /// The editors own the texts. These are copies, which `is_typed_ahead` may have outdated.
    pub draft: Draft,
    pub pipeline_field: NodeRef,
    /// The steps of the last pipeline that was valid.
    pub items: Vec<PipelineItem>,
    pub passes: Vec<PassInfo>,
    /// The id of the last menu to be opened since the source was edited.
    pub open_menu: Option<&'static str>,
    /// What is typed into the open menu.
    pub search: String,
    pub is_unfolded: bool,
    /// By [`Pane`].
    pub folded_panes: [bool; 2],
    /// What the menu of recent drafts lists, once that has been read.
    pub recent: Option<Vec<Recent>>,
    /// The pipelines that undo goes back to, the last first.
    pub earlier_pipelines: Vec<String>,
    pub status: Status,
    /// The draft or the view has changed since `status` was set.
    pub busy: bool,
    pub checks: Checks,
    pub runs: Runs,
    /// What became of the `RUN:` lines of the source.
    pub test: Option<TestReport>,
    pub sharing: Sharing,
    pub reducing: Reducing,
    pub log: Option<OpenLog>,
    pub notice: Option<Notice>,
    is_typed_ahead: bool,
    /// The last edit of the pipeline was typed, so more typing is the same step of undo.
    is_typing_pipeline: bool,
    /// Set while the address is a link to the draft: the stamp that it has.
    address: Option<Option<Stamp>>,
    /// What Copy and Download give while the input has an error.
    last_good: Option<Draft>,
    /// The source is no longer as an example or a link had it.
    typed_in: bool,
    /// The code has changed since it was opened, and may well change again at once.
    is_being_edited: bool,
    /// A check had to be ended with its worker, and none has finished since.
    is_check_slow: bool,
    /// The line to select once the code is shown.
    wanted_line: Option<usize>,
    /// The lines of a link, to select once its result is shown.
    wanted_selection: Option<Selection>,
    /// The selector of what takes the focus once it is drawn.
    wanted_focus: Option<&'static str>,
    /// The selector of what is scrolled into view once it is drawn.
    wanted_sight: Option<&'static str>,
    workers: [Runner; 8],
    pending_show: Option<Timeout>,
    pending_save: Option<Timeout>,
    pending_run: Option<Timeout>,
    _listeners: [EventListener; 4],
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
        let handler = |message: fn(JsValue) -> Message| {
            let link = link.clone();
            Closure::<dyn Fn(JsValue)>::new(move |it| link.send_message(message(it)))
                .into_js_value()
        };
        let on_block = handler(|line| Message::GoToBlock(line.as_f64().unwrap_or(1.0) as usize));
        let is_log = Closure::<dyn Fn(Vec<u8>) -> bool>::new(|head: Vec<u8>| is_log(&head));
        let on_files = handler(Message::Files);
        host::accept_files(SNIFF_LENGTH, &is_log.into_js_value(), &on_files);
        store::on_failure(&handler(|_| Message::Notify(Some(Notice::NotStored))));
        let on_edit = handler(|all| Message::Edit(Edit::Source { is_replaced: all.is_truthy() }));
        let worker = |role| Runner::new(link.callback(move |event| Message::Worker(role, event)));
        let mut app = Self {
            link: link.clone(),
            desk: Desk::new(&on_edit, &on_block),
            draft: Draft::default(),
            pipeline_field: NodeRef::default(),
            items: Vec::new(),
            passes: Vec::new(),
            open_menu: None,
            search: String::new(),
            is_unfolded: false,
            folded_panes: [false; 2],
            recent: None,
            earlier_pipelines: Vec::new(),
            status: Status::Loading,
            busy: true,
            checks: Checks::default(),
            runs: Runs::None,
            test: None,
            sharing: Sharing::default(),
            reducing: Reducing::default(),
            log: None,
            notice: None,
            is_typed_ahead: false,
            is_typing_pipeline: false,
            address: None,
            last_good: None,
            typed_in: false,
            is_being_edited: false,
            is_check_slow: false,
            wanted_line: None,
            wanted_selection: None,
            wanted_focus: None,
            wanted_sight: None,
            workers: [
                Role::Show,
                Role::Check,
                Role::Run,
                Role::Test,
                Role::Open,
                Role::Share,
                Role::Reduce,
                Role::Log,
            ]
            .map(worker),
            pending_show: None,
            pending_save: None,
            pending_run: None,
            // `popstate` also fires for all that `hashchange` does.
            _listeners: [
                listen("popstate", || Message::Navigate(Navigation::Moved)),
                listen("beforeunload", || Message::Save),
                // On a phone, this is the last that a page hears.
                listen("visibilitychange", || Message::Save),
                shortcuts::listen(link.clone()),
            ],
        };
        app.open_first_draft();
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Edit(edit) => self.edit(edit),
            Message::OpenExample(index) => {
                let draft = examples::all(&self.passes).nth(index).map(|example| example.draft());
                draft.into_iter().for_each(|draft| self.push(draft.into()));
            }
            Message::Files(intake) => self.ask_about_files(intake),
            Message::Navigate(navigation) => self.navigate(navigation),
            Message::Look(change) => self.look(change),
            Message::Unfold(is_unfolded) => self.is_unfolded = is_unfolded,
            Message::Fold(pane) => self.folded_panes[pane as usize] ^= true,
            Message::OpenMenu(id) => (self.open_menu, self.search) = (Some(id), String::new()),
            Message::Search(text) => self.search = text,
            Message::Show => self.show(),
            Message::Check { budget } => self.check(budget),
            Message::Run => self.run(),
            Message::Replay { step, function } => self.replay(step, function),
            Message::Cancel => self.cancel(),
            Message::Save => self.save(),
            Message::Worker(role, event) => return self.hear_from(role, event),
            Message::Share(message) => self.share(message),
            Message::Reduce(message) => self.reduce(message),
            Message::Log(message) => self.browse_log(message),
            Message::CopyOutput => self.copy_output(),
            Message::Download => self.download(),
            Message::Notify(notice) => self.notice = notice,
            Message::GoTo(subject, location) => self.go_to(subject, location),
            Message::GoToLine { input, line } => {
                self.desk.input(input).select_line(line);
                self.desk.input(input).focus();
            }
            Message::GoToDiagnostic(diagnostic) => {
                if let Some(location) = diagnostic.output_location {
                    self.desk.output().select(location.start, location.end);
                }
                if let Some(location) = diagnostic.location {
                    self.go_to(diagnostic.subject, location);
                }
            }
            Message::GoToBlock(line) => {
                let function = self.outcome().and_then(|outcome| outcome.function.clone());
                self.wanted_line = Some(line);
                self.look(|view| (view.tab, view.filter.function) = (Some(Tab::Code), function));
            }
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        parts::page(self)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if !self.busy {
            host::show_page();
        }
        if let Some(selector) = self.wanted_focus.take() {
            host::focus(selector);
        }
        if let Some(selector) = self.wanted_sight.take_if(|_| !self.busy) {
            host::reveal(selector);
        }
        host::sync_selects();
    }
}

impl App {
    pub fn outcome(&self) -> Option<&Outcome> {
        if let Status::Finished(outcome) = &self.status { Some(outcome) } else { None }
    }

    /// A handler that sends what `message` makes, whatever the event.
    pub fn on<E>(&self, message: impl Fn() -> Message + 'static) -> Callback<E> {
        self.link.callback(move |_| message())
    }

    pub fn on_edit<E>(&self, edit: Edit) -> Callback<E> {
        self.on(move || Message::Edit(edit.clone()))
    }

    /// A handler that changes the view.
    pub fn on_look<E>(&self, change: impl Fn(&mut View) + Clone + 'static) -> Callback<E> {
        self.on(move || Message::look(change.clone()))
    }

    fn go_to(&self, subject: Subject, Location { start, end, .. }: Location) {
        if subject != Subject::Pipeline {
            let editor = self.desk.input(usize::from(subject == Subject::LaterSource));
            editor.select(start, end);
            editor.focus();
        } else if let Some(field) = self.pipeline_field.cast::<HtmlInputElement>() {
            // Neither can fail on a text field.
            let _ = field.focus();
            let _ = field.set_selection_range(start as u32, end as u32);
        }
    }
}

impl Message {
    pub fn look(change: impl FnOnce(&mut View) + 'static) -> Self {
        Self::Look(Box::new(change))
    }
}
