//! Runs jobs in a worker, one at a time, and replaces a worker that is slow, hung or dead.
//!
//! The runner's own events go out through a callback and come back to [`Runner::handle`], so it
//! shares no state with its listeners and timers.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use irpad_engine::CHECK_BUDGET;
use irpad_web::chore::Chore;
use irpad_web::protocol::{Answer, Catalogue, Job, Progress, Reply, Task};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::js_sys::Reflect;
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::Callback;

use crate::desk::Display;
use crate::host;

/// How long a superseded run may go on: about what a new worker would take to start.
const GRACE_MS: u32 = 200;
const STARTUP_SECONDS: u32 = 60;
/// A pipeline counts as hung after this long, and the next number more for each megabyte of input.
const SHOW_SECONDS: u32 = 10;
const SECONDS_PER_MEGABYTE: u32 = 5;
/// The budgets of checks and runs are in steps, which a slow machine must have time for.
const BUDGETED_SECONDS: u32 = 120;
const SECONDS_PER_FUNCTION: u32 = 20;
/// For work that shows its progress, so that the user can say when it has taken too long.
const WATCHED_SECONDS: u32 = 24 * 60 * 60;

/// From this much source on, the whole engine's speed is worth the wait for it.
const VIEWER_BYTES: usize = 200_000;

pub enum Event {
    Replied(Reply<Display>),
    Crashed(String),
    TimedOut { seconds: u32 },
    GraceOver,
}

/// What the page needs to hear of.
pub enum Update {
    Ready(Catalogue),
    Progress(Progress),
    Finished(Answer<Display>),
    Failed(Failure),
}

pub enum Failure {
    DidNotStart,
    Crashed(String),
    Hung { seconds: u32 },
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    Running,
    /// Running a job whose result is no longer wanted.
    Superseded,
}

pub struct Runner {
    /// Sent along with each job.
    pub files: JsValue,
    events: Callback<Event>,
    /// `None` after a failure to start, until the next submission tries again.
    worker: Option<Connection>,
    /// The whole engine has been fetched or is needed, so there is nothing to be said for the viewer.
    has_whole_engine: bool,
    phase: Phase,
    /// When starting, or else the current phase, has lasted too long.
    deadline: Option<Timeout>,
    /// What the last job that was sent may take.
    seconds: u32,
    /// The job has been cancelled, and later cancellations must not put off its end.
    is_in_grace: bool,
    waiting: Option<Job>,
}

impl Runner {
    pub fn new(events: Callback<Event>) -> Self {
        Self {
            files: JsValue::UNDEFINED,
            events,
            worker: None,
            has_whole_engine: false,
            phase: Phase::Idle,
            deadline: None,
            seconds: 0,
            is_in_grace: false,
            waiting: None,
        }
    }

    /// Runs `job` in place of anything submitted before.
    pub fn submit(&mut self, job: Job) {
        self.cancel();
        self.queue(job);
    }

    /// As [`submit`](Self::submit), but lets the job under way end, since this one needs its work.
    pub fn queue(&mut self, job: Job) {
        let is_fit = |worker: &Connection| !worker.is_viewer || suits_viewer(&job);
        let has_fit_worker = self.worker.as_ref().is_some_and(is_fit);
        self.waiting = Some(job);
        if !has_fit_worker {
            self.replace_worker();
        } else if self.phase == Phase::Idle {
            self.send_waiting();
        } else {
            self.phase = Phase::Superseded;
        }
    }

    /// No result of anything submitted so far will be reported.
    pub fn cancel(&mut self) {
        self.waiting = None;
        if self.phase != Phase::Idle && !self.is_in_grace {
            (self.phase, self.is_in_grace) = (Phase::Superseded, true);
            self.set_deadline();
        }
    }

    /// Changes from the viewer to the whole engine, which is twice as fast, once it is idle.
    pub fn note_whole_engine(&mut self) {
        self.has_whole_engine = true;
        if self.phase == Phase::Idle && self.has_viewer() {
            self.replace_worker();
        }
    }

    /// Ends the worker, and so frees all that it keeps.
    pub fn dismiss(&mut self) {
        *self = Self::new(self.events.clone());
    }

    pub fn handle(&mut self, event: Event) -> Option<Update> {
        match event {
            Event::Replied(Reply::Ready(catalogue)) => {
                self.worker.iter_mut().for_each(|worker| worker.has_started = true);
                self.set_deadline();
                Some(Update::Ready(catalogue))
            }
            Event::Replied(Reply::Progress(progress)) => {
                (self.phase == Phase::Running).then_some(Update::Progress(*progress))
            }
            Event::Replied(Reply::Done(answer)) => {
                let wanted = self.phase == Phase::Running;
                if self.waiting.is_none() && self.has_whole_engine && self.has_viewer() {
                    self.replace_worker();
                } else {
                    self.send_waiting();
                }
                wanted.then_some(Update::Finished(answer))
            }
            Event::Replied(Reply::Declined(draft)) => {
                if self.phase == Phase::Running {
                    self.waiting = Some(Job { task: Task::Show, draft: *draft });
                }
                self.has_whole_engine = true;
                self.replace_worker();
                None
            }
            Event::Replied(Reply::Panicked(reason)) | Event::Crashed(reason) => {
                self.fail(Failure::Crashed(reason))
            }
            Event::TimedOut { seconds } => self.fail(Failure::Hung { seconds }),
            Event::GraceOver => {
                self.replace_worker();
                None
            }
        }
    }

    fn has_started(&self) -> bool {
        self.worker.as_ref().is_some_and(|worker| worker.has_started)
    }

    fn has_viewer(&self) -> bool {
        self.worker.as_ref().is_some_and(|worker| worker.is_viewer)
    }

    fn fail(&mut self, failure: Failure) -> Option<Update> {
        if !self.has_started() {
            let wanted = self.phase == Phase::Running || self.waiting.is_some();
            // Replacing it at once would loop for as long as the network is down.
            (self.worker, self.deadline, self.phase) = (None, None, Phase::Idle);
            self.has_whole_engine = false;
            return wanted.then_some(Update::Failed(Failure::DidNotStart));
        }
        let wanted = self.phase == Phase::Running;
        self.replace_worker();
        wanted.then_some(Update::Failed(failure))
    }

    fn replace_worker(&mut self) {
        let viewer_would_do = self.waiting.as_ref().map_or(self.has_viewer(), suits_viewer);
        self.worker = Connection::open(&self.events, viewer_would_do && !self.has_whole_engine);
        let seconds = if self.worker.is_some() { STARTUP_SECONDS } else { 0 };
        self.deadline = self.after(seconds * 1000, Event::TimedOut { seconds });
        self.send_waiting();
    }

    /// A worker that is still starting keeps the job until it is ready.
    fn send_waiting(&mut self) {
        (self.phase, self.is_in_grace) = (Phase::Idle, false);
        if let (Some(job), Some(worker)) = (self.waiting.take(), &self.worker) {
            (self.phase, self.seconds) = (Phase::Running, seconds_for(&job));
            if worker.send(&job, &self.files).is_err() {
                self.events.emit(Event::Crashed("the input could not be sent to it".into()));
            }
        }
        self.set_deadline();
    }

    /// A job's time counts only once its worker has started.
    fn set_deadline(&mut self) {
        let seconds = self.seconds;
        self.deadline = match self.phase {
            _ if !self.has_started() => return,
            Phase::Idle => None,
            _ if self.is_in_grace => self.after(GRACE_MS, Event::GraceOver),
            _ => self.after(seconds * 1000, Event::TimedOut { seconds }),
        };
    }

    fn after(&self, milliseconds: u32, overdue: Event) -> Option<Timeout> {
        let events = self.events.clone();
        Some(Timeout::new(milliseconds, move || events.emit(overdue)))
    }
}

fn seconds_for(Job { task, draft }: &Job) -> u32 {
    let base = match task {
        Task::Show | Task::Print { .. } | Task::Chore(Chore::Stamp) => SHOW_SECONDS,
        Task::Check { budget, .. } => {
            seconds_to_check(&draft.source) * (budget / CHECK_BUDGET) as u32
        }
        Task::Chore(_) => seconds_to_check(&draft.source),
        Task::Run | Task::Test | Task::Open => BUDGETED_SECONDS,
        Task::Reduce(_) | Task::Log { .. } => WATCHED_SECONDS,
    };
    base + SECONDS_PER_MEGABYTE * (draft.source.len() >> 20) as u32
}

/// The checker's budget is for each function, and all of them may have changed.
fn seconds_to_check(source: &str) -> u32 {
    let functions = source.lines().filter(|line| line.trim_start().starts_with("define")).count();
    (SECONDS_PER_FUNCTION * functions as u32).clamp(BUDGETED_SECONDS, WATCHED_SECONDS)
}

fn suits_viewer(Job { task, draft }: &Job) -> bool {
    let bytes = draft.source.len() + draft.target.as_ref().map_or(0, |target| target.len());
    matches!(task, Task::Show) && bytes < VIEWER_BYTES
}

/// A live worker. Dropping this ends it, and nothing more is heard from it.
struct Connection {
    worker: Worker,
    /// It is the small one, which can only show.
    is_viewer: bool,
    has_started: bool,
    _listeners: [EventListener; 2],
}

impl Connection {
    fn open(events: &Callback<Event>, is_viewer: bool) -> Option<Self> {
        let worker = host::spawn_worker(is_viewer).ok()?;
        let listen = |name, read: fn(&web_sys::Event) -> Event| {
            let events = events.clone();
            EventListener::new(&worker, name, move |event| events.emit(read(event)))
        };
        let _listeners = [listen("message", read_reply), listen("error", read_error)];
        Some(Self { worker, is_viewer, has_started: false, _listeners })
    }

    fn send(&self, job: &Job, files: &JsValue) -> Result<(), JsValue> {
        let message = serde_wasm_bindgen::to_value(job)?;
        Reflect::set(&message, &"files".into(), files)?;
        self.worker.post_message(&message)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn read_reply(event: &web_sys::Event) -> Event {
    match serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data()) {
        Ok(reply) => Event::Replied(reply),
        Err(error) => Event::Crashed(error.to_string()),
    }
}

/// A stack overflow, or memory running out, skips the panic hook and arrives here.
fn read_error(event: &web_sys::Event) -> Event {
    let reason = event.dyn_ref().map(ErrorEvent::message);
    Event::Crashed(reason.unwrap_or_else(|| "the browser gave no reason".into()))
}
