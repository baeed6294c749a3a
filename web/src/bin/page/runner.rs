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
/// For work that shows its progress, so that the user can say when it has taken too long.
const WATCHED_SECONDS: u32 = 24 * 60 * 60;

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
    Starting,
    Idle,
    Running,
    /// Running something that nobody wants any more.
    Superseded,
}

pub struct Runner {
    /// Sent along with each job.
    pub files: JsValue,
    events: Callback<Event>,
    /// `None` after a failure to start, until the next submission tries again.
    worker: Option<Connection>,
    phase: Phase,
    /// When the current phase has lasted too long.
    deadline: Option<Timeout>,
    /// The deadline is that of a cancelled job, which later cancellations must not put off.
    is_in_grace: bool,
    waiting: Option<Job>,
}

impl Runner {
    pub fn new(events: Callback<Event>) -> Self {
        Self {
            files: JsValue::UNDEFINED,
            events,
            worker: None,
            phase: Phase::Idle,
            deadline: None,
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
        self.waiting = Some(job);
        if self.phase == Phase::Running {
            self.phase = Phase::Superseded;
        }
        if self.worker.is_none() {
            self.replace_worker();
        } else if self.phase == Phase::Idle {
            self.start_waiting_run();
        }
    }

    /// No result of anything submitted so far will be reported.
    pub fn cancel(&mut self) {
        self.waiting = None;
        if matches!(self.phase, Phase::Running | Phase::Superseded) && !self.is_in_grace {
            self.enter(Phase::Superseded, GRACE_MS, Event::GraceOver);
        }
    }

    /// Ends the worker, and so frees all that it keeps.
    pub fn dismiss(&mut self) {
        *self = Self::new(self.events.clone());
    }

    pub fn handle(&mut self, event: Event) -> Option<Update> {
        match event {
            Event::Replied(Reply::Ready(catalogue)) => {
                self.start_waiting_run();
                Some(Update::Ready(catalogue))
            }
            Event::Replied(Reply::Progress(progress)) => {
                (self.phase == Phase::Running).then_some(Update::Progress(*progress))
            }
            Event::Replied(Reply::Done(answer)) => {
                let wanted = self.phase == Phase::Running;
                self.start_waiting_run();
                wanted.then_some(Update::Finished(answer))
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

    fn fail(&mut self, failure: Failure) -> Option<Update> {
        if self.phase == Phase::Starting {
            // Replacing it at once would loop for as long as the network is down.
            (self.worker, self.deadline) = (None, None);
            return Some(Update::Failed(Failure::DidNotStart));
        }
        let wanted = self.phase == Phase::Running;
        self.replace_worker();
        wanted.then_some(Update::Failed(failure))
    }

    fn replace_worker(&mut self) {
        self.worker = Connection::open(&self.events);
        let seconds = if self.worker.is_some() { STARTUP_SECONDS } else { 0 };
        self.enter(Phase::Starting, seconds * 1000, Event::TimedOut { seconds });
    }

    fn start_waiting_run(&mut self) {
        (self.phase, self.deadline) = (Phase::Idle, None);
        let (Some(job), Some(worker)) = (self.waiting.take(), &self.worker) else { return };
        let base = match job.task {
            Task::Show | Task::Chore(Chore::Stamp) => SHOW_SECONDS,
            Task::Check { budget } => BUDGETED_SECONDS * (budget / CHECK_BUDGET) as u32,
            Task::Run | Task::Chore(_) => BUDGETED_SECONDS,
            Task::Reduce(_) | Task::Log { .. } => WATCHED_SECONDS,
        };
        let seconds = base + SECONDS_PER_MEGABYTE * (job.draft.source.len() >> 20) as u32;
        let sent = worker.send(&job, &self.files);
        self.enter(Phase::Running, seconds * 1000, Event::TimedOut { seconds });
        if sent.is_err() {
            self.events.emit(Event::Crashed("the input could not be sent to it".into()));
        }
    }

    fn enter(&mut self, phase: Phase, limit_ms: u32, overdue: Event) {
        let events = self.events.clone();
        (self.phase, self.is_in_grace) = (phase, matches!(overdue, Event::GraceOver));
        self.deadline = Some(Timeout::new(limit_ms, move || events.emit(overdue)));
    }
}

/// A live worker. Dropping this ends it, and nothing more is heard from it.
struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Connection {
    fn open(events: &Callback<Event>) -> Option<Self> {
        let worker = host::spawn_worker().ok()?;
        let listen = |name, read: fn(&web_sys::Event) -> Event| {
            let events = events.clone();
            EventListener::new(&worker, name, move |event| events.emit(read(event)))
        };
        let _listeners = [listen("message", read_reply), listen("error", read_error)];
        Some(Self { worker, _listeners })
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
