//! What the workers are asked, and what becomes of their answers.

use std::sync::Once;

use gloo::timers::callback::Timeout;
use irpad_engine::link::{Place, Tab, Trial, View};
use irpad_engine::{CHECK_BUDGET, Report, StepCheck, lit};
use irpad_web::account::{Account, Remark};
use irpad_web::outcome::Outcome;
use irpad_web::protocol::{self, Answer, Job, Task};

use super::{App, Message, Role, SELECTED_STEP, Status};
use crate::desk::Display;
use crate::runner::{self, Update};
use crate::{host, store};

/// An argument is run once it has been left alone this long.
const RUN_DELAY_MS: u32 = 300;
/// Each keystroke in a large input would copy all of it, so work waits a millisecond for this much.
const CHARACTERS_PER_DELAY_MS: usize = 10_000;
const MAX_DELAY_MS: usize = 500;
/// A shorter wait is not worth a timer, which would fire only after the next frame.
const SHORTEST_DELAY_MS: usize = 10;
/// A check would take a processor from the next keystroke, so it waits for a pause in typing.
const CHECK_DELAY_MS: u32 = 500;
/// Chromium lets a terminated worker compute on for two seconds, so slow checks would pile up.
const SLOW_CHECK_DELAY_MS: u32 = 2000;
/// What would hold up the painting of a result waits this long. A hidden tab has no frame to wait for.
const PAINTING_MS: u32 = 50;

#[derive(Default)]
pub struct Checks {
    pub progress: Progress,
    pub budget: u64,
    /// The verdicts so far, one for each step in order.
    pub steps: Vec<StepCheck>,
    /// For each function of each of those, the form that runs its counterexample.
    pub trials: Vec<Vec<Option<Trial>>>,
    /// It counts as under way while it waits to start.
    start: Option<Timeout>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Progress {
    #[default]
    NotStarted,
    UnderWay,
    Done,
    Cancelled,
    Failed,
}

pub enum Runs {
    None,
    UnderWay,
    Done(Vec<Account>),
}

impl Runs {
    pub fn accounts(&self) -> &[Account] {
        match self {
            Self::Done(accounts) => accounts,
            Self::None | Self::UnderWay => &[],
        }
    }
}

impl App {
    /// The code has changed.
    pub(super) fn edited(&mut self) {
        let delay = (self.desk.input(0).length() / CHARACTERS_PER_DELAY_MS).min(MAX_DELAY_MS);
        self.forget_results();
        (self.busy, self.notice, self.is_being_edited) = (true, None, true);
        if delay < SHORTEST_DELAY_MS {
            self.show();
        } else {
            self.pending_show = self.after(delay as u32, Message::Show);
        }
        self.keep_edit(delay as u32);
    }

    pub(super) fn look(&mut self, change: impl FnOnce(&mut View)) {
        let old = self.draft.view.clone();
        change(&mut self.draft.view);
        let new = self.draft.view.clone();
        if (new.place, new.tab, &new.trial) != (old.place, old.tab, &old.trial) {
            self.forget_runs();
        }
        if new.trial != old.trial && self.draft.tab() == Tab::Run {
            self.pending_run = self.after(RUN_DELAY_MS, Message::Run);
        }
        self.notice = None;
        self.wanted_focus = (new.place != old.place).then_some(SELECTED_STEP);
        if self.address.is_none() {
            store::claim_entry();
        }
        self.save_soon(0);
        let trial = Trial { width: old.trial.width, ..new.trial.clone() };
        if new != (View { trial, ..old }) && self.pending_show.is_none() {
            self.show();
        }
    }

    pub(super) fn show(&mut self) {
        (self.pending_show, self.busy) = (None, true);
        match self.current_draft() {
            Some(draft) => self.workers[Role::Show as usize].queue(Job { task: Task::Show, draft }),
            None => self.settle(Status::TooLarge),
        }
    }

    pub(super) fn check(&mut self, budget: u64) {
        self.checks = Checks { budget, ..Checks::default() };
        self.check_further();
    }

    fn check_further(&mut self) {
        let Some(draft) = self.current_draft() else { return };
        let task = Task::Check { budget: self.checks.budget, first: self.checks.steps.len() };
        self.workers[Role::Check as usize].submit(Job { task, draft });
        self.checks.progress = Progress::UnderWay;
    }

    fn check_soon(&mut self, budget: u64) {
        let delay = match (self.is_being_edited, self.is_check_slow) {
            (false, _) => PAINTING_MS,
            (true, false) => CHECK_DELAY_MS,
            (true, true) => SLOW_CHECK_DELAY_MS,
        };
        let start = self.after(delay, Message::Check { budget });
        self.checks = Checks { progress: Progress::UnderWay, budget, start, ..Checks::default() };
    }

    pub(super) fn run(&mut self) {
        if self.draft.tab() != Tab::Run {
            self.look(|view| view.tab = Some(Tab::Run));
        }
        let Some(draft) = self.current_draft() else { return };
        self.workers[Role::Run as usize].submit(Job { task: Task::Run, draft });
        (self.runs, self.pending_run) = (Runs::UnderWay, None);
        self.annotate();
    }

    pub(super) fn replay(&mut self, step: usize, function: usize) {
        let trial = self.checks.trials.get(step).and_then(|trials| trials.get(function)?.clone());
        let Some(trial) = trial else { return };
        let is_of_one_version =
            self.draft.target.is_none() && self.checks.steps[step].pass.is_none();
        let shown = match is_of_one_version {
            true => trial.function.as_ref().map(|name| name.replacen("@src", "@tgt", 1)),
            false => trial.function.clone(),
        };
        let place = Place::of_step(step, &self.items);
        self.look(|view| {
            (view.place, view.tab, view.filter.function, view.trial) =
                (place, Some(Tab::Run), shown, trial);
        });
        self.run();
        self.wanted_focus = Some(".run");
    }

    /// Stops all that is under way.
    pub(super) fn cancel(&mut self) {
        self.pause_log();
        self.forget_sharing();
        self.workers[..=Role::Open as usize].iter_mut().for_each(runner::Runner::cancel);
        if self.busy {
            self.pending_show = None;
            self.settle(Status::Cancelled);
        }
        if self.checks.progress == Progress::UnderWay {
            (self.checks.progress, self.checks.start) = (Progress::Cancelled, None);
        }
        if matches!(self.runs, Runs::UnderWay) {
            self.runs = Runs::None;
        }
        self.pending_run = None;
        // Last, since it opens what it has found.
        self.stop_reducing();
    }

    /// A verdict or a value must never stand beside code that it is not about.
    pub(super) fn forget_results(&mut self) {
        self.workers[Role::Show as usize].cancel();
        self.workers[Role::Check as usize].cancel();
        self.workers[Role::Test as usize].cancel();
        (self.checks, self.test) = (Checks::default(), None);
        self.forget_sharing();
        self.forget_reducing();
        self.forget_runs();
    }

    fn forget_runs(&mut self) {
        self.workers[Role::Run as usize].cancel();
        self.pending_run = None;
        if !matches!(std::mem::replace(&mut self.runs, Runs::None), Runs::None) {
            self.annotate();
        }
    }

    /// Whether there is anything new to draw.
    pub(super) fn hear_from(&mut self, role: Role, event: runner::Event) -> bool {
        if let (runner::Event::GraceOver, Role::Check) = (&event, role) {
            self.is_check_slow = true;
            if self.checks.start.is_some() {
                self.check_soon(self.checks.budget);
            }
        }
        let Some(update) = self.workers[role as usize].handle(event) else { return false };
        if let (Update::Ready(_), Role::Check) = (&update, role) {
            self.workers[Role::Show as usize].note_whole_engine();
        }
        match (update, role) {
            (Update::Ready(catalogue), _) if self.passes.is_empty() => {
                self.desk.set_glossary(&catalogue.glossary);
                self.passes = catalogue.passes;
                return self.open_menu.is_some();
            }
            (Update::Ready(_), _) => return false,
            (update, Role::Share) => self.hear_of_chore(update),
            (update, Role::Reduce) => self.hear_of_reducing(update),
            (update, Role::Open) => self.open_files(update),
            (Update::Finished(Answer::Tested(report)), _) => {
                self.test = Some(report);
                self.annotate();
            }
            (update, Role::Log) => self.hear_of_log(update),
            (Update::Progress(protocol::Progress::Checked(check, trials)), _) => {
                self.checks.steps.push(check);
                self.checks.trials.push(trials);
            }
            (Update::Finished(Answer::Shown(outcome, display)), _) => {
                self.present(outcome, display)
            }
            (Update::Finished(Answer::Checked { is_last: false }), _) => self.check_further(),
            (Update::Finished(Answer::Checked { .. }), _) => {
                (self.checks.progress, self.is_check_slow) = (Progress::Done, false);
            }
            (Update::Finished(Answer::Ran(runs)), _) => {
                (self.runs, self.wanted_sight) = (Runs::Done(runs), Some(".run table"));
                self.annotate();
            }
            (Update::Failed(failure), Role::Show) => self.settle(Status::Failed(failure)),
            (Update::Failed(_), Role::Check) if self.checks.progress == Progress::UnderWay => {
                self.checks.progress = Progress::Failed;
            }
            (Update::Failed(_), Role::Run) if matches!(self.runs, Runs::UnderWay) => {
                let why = "the interpreter gave no answer, and was restarted";
                self.runs = Runs::Done(vec![Account::refusal(why.to_owned())]);
            }
            _ => return false,
        }
        self.go_on_sharing();
        true
    }

    fn present(&mut self, outcome: Box<Outcome>, display: Option<Display>) {
        self.desk.set_wrapped(self.draft.view.is_wrapped);
        self.desk.present(&outcome.report, display);
        if outcome.has_run() {
            self.last_good = Some(self.draft.clone());
        }
        self.wanted_selection.take().into_iter().for_each(|lines| self.desk.restore(lines));
        if let Some(line) = self.wanted_line.take() {
            self.desk.output().select_line(line);
            self.desk.output().focus();
        }
        if let Some(items) = &outcome.items {
            self.items.clone_from(items);
        }
        finish_loading_soon();
        self.compare_stamp();
        if self.checks.progress == Progress::NotStarted && outcome.has_something_to_check() {
            self.check_soon(CHECK_BUDGET);
        }
        if self.test.is_none() && self.draft.target.is_none() && self.draft.source.contains("RUN:")
        {
            self.workers[Role::Test as usize]
                .submit(Job { task: Task::Test, draft: self.draft.clone() });
        }
        (self.status, self.busy) = (Status::Finished(outcome), false);
        if !self.runs.accounts().is_empty() {
            self.annotate();
        }
    }

    fn settle(&mut self, status: Status) {
        self.desk.present(&Report::default(), None);
        finish_loading_soon();
        (self.status, self.busy) = (status, false);
    }

    fn annotate(&self) {
        let lines = self.test.iter().flat_map(|test| &test.lines);
        let failures = lines.filter_map(|run| {
            let lit::Outcome::Failed(failure) = &run.outcome else { return None };
            Some(Remark {
                line: failure.line?,
                name: None,
                text: failure.message.clone(),
                before: None,
            })
        });
        self.desk.annotate(
            self.runs.accounts(),
            self.inputs_of_runs(),
            &failures.collect::<Vec<_>>(),
        );
    }

    /// The inputs that hold the code of the runs before and after, unless a pass made that code.
    pub fn inputs_of_runs(&self) -> [Option<usize>; 2] {
        let steps = self.outcome().map_or(0, |outcome| outcome.report.steps.len());
        let [before, after] = self.draft.view.place.versions(&self.items, steps);
        let target = usize::from(self.draft.target.is_some());
        [(before == 0).then_some(0), (after == 0).then_some(target)]
    }

    pub(super) fn after(&self, milliseconds: u32, message: Message) -> Option<Timeout> {
        let link = self.link.clone();
        Some(Timeout::new(milliseconds, move || link.send_message(message)))
    }
}

fn finish_loading_soon() {
    static FIRST_RESULT: Once = Once::new();
    FIRST_RESULT.call_once(|| _ = Timeout::new(PAINTING_MS, host::finish_loading).forget());
}
