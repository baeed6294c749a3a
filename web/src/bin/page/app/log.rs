//! An imported log. Its steps fill the timeline, and the selected one is opened as a comparison.

use irpad_engine::Verdict;
use irpad_engine::link::View;
use irpad_engine::log::{Checked, Conclusion, Pair, Summary};
use irpad_web::draft::{Draft, LogStep};
use irpad_web::log::{Examined, Insight, Question};
use irpad_web::protocol::{Answer, Job, Progress, Task};
use web_sys::js_sys::Array;

use super::{App, Role, SELECTED_STEP};
use crate::history;
use crate::parts::Notice;
use crate::runner::Update;

pub enum LogMessage {
    Select(usize),
    Filter(String),
    Resume,
    Close,
}

#[derive(Default)]
pub struct OpenLog {
    /// Empty until the log has been read.
    pub summary: Summary,
    /// Set while it is being read.
    pub percent_read: Option<u32>,
    /// One for each step.
    pub examined: Vec<Option<Examined>>,
    pub selected: Option<usize>,
    pub is_paused: bool,
    /// Only the steps whose titles have this are listed.
    pub filter: String,
    /// In the browser's store.
    key: String,
    /// The step whose pair is in the editors.
    shown: Option<usize>,
    /// The user has chosen a step, so the selection no longer moves by itself.
    is_chosen: bool,
    asked: Option<Question>,
    /// The settings of the checker have changed since that was asked.
    is_answer_stale: bool,
}

impl OpenLog {
    /// The steps that changed something.
    pub fn changes(&self) -> impl Iterator<Item = usize> {
        self.summary.steps.iter().enumerate().filter(|(_, step)| step.changed).map(|it| it.0)
    }

    pub fn next_to_examine(&self) -> Option<usize> {
        self.changes().find(|&step| self.examined[step].is_none())
    }

    /// What the steps that have been examined come to, and whether its headline is final.
    pub fn conclusion(&self) -> (Conclusion, bool) {
        let found = self.examined.iter().enumerate();
        let outcomes: Vec<_> = found
            .filter_map(|(index, it)| {
                it.map(|Examined { outcome, takes_liberty, .. }| Checked {
                    index,
                    outcome,
                    takes_liberty,
                })
            })
            .collect();
        let conclusion = self.summary.conclude(&outcomes);
        let is_settled = conclusion.verdict == Verdict::Differs || self.next_to_examine().is_none();
        (conclusion, is_settled)
    }

    fn next_question(&self) -> Option<Question> {
        let wanted = self.selected.filter(|_| self.selected != self.shown).map(Question::Pair);
        wanted.or_else(|| self.next_to_examine().filter(|_| !self.is_paused).map(Question::Examine))
    }
}

impl App {
    /// `shown` is the step that the draft comes from.
    pub(super) fn open_log(&mut self, files: Array, key: String, shown: Option<usize>) {
        self.close_log();
        self.workers[Role::Log as usize].files = files.into();
        let (percent_read, selected, is_chosen) = (Some(0), shown, shown.is_some());
        self.log =
            Some(OpenLog { key, percent_read, selected, shown, is_chosen, ..OpenLog::default() });
        self.ask_log(Question::Summary);
    }

    pub(super) fn follow_draft_in_log(&mut self) {
        match (&mut self.log, &self.draft.log) {
            (Some(log), Some(LogStep { key, step })) if log.key == *key => {
                // The user may have gone on to another step while this one was being fetched.
                if log.shown != Some(*step) {
                    (log.selected, log.shown, log.is_chosen) = (Some(*step), Some(*step), true);
                }
            }
            _ => self.close_log(),
        }
    }

    pub(super) fn close_log(&mut self) {
        self.workers[Role::Log as usize].dismiss();
        self.log = None;
    }

    pub(super) fn pause_log(&mut self) {
        match &mut self.log {
            Some(log) if log.summary.steps.is_empty() => self.close_log(),
            Some(log) => log.is_paused = true,
            None => {}
        }
    }

    /// The verdicts so far were made under other settings.
    pub(super) fn examine_log_again(&mut self) {
        let Some(log) = &mut self.log else { return };
        log.examined.fill(None);
        log.is_answer_stale = matches!(log.asked, Some(Question::Examine(_)));
        self.go_on_with_log();
    }

    pub(super) fn browse_log(&mut self, message: LogMessage) {
        let Some(log) = &mut self.log else { return };
        match message {
            LogMessage::Select(step) => {
                (log.selected, log.is_chosen) = (Some(step), true);
                // The step itself comes back in place of what was made of it.
                log.shown.take_if(|_| !self.draft.is_given);
                self.wanted_focus = Some(SELECTED_STEP);
            }
            LogMessage::Resume => log.is_paused = false,
            LogMessage::Filter(text) => log.filter = text,
            LogMessage::Close => {
                self.close_log();
                self.draft.log = None;
                self.save_soon(0);
            }
        }
        self.go_on_with_log();
    }

    pub(super) fn hear_of_log(&mut self, update: Update) {
        let Some(log) = &mut self.log else { return };
        let insight = match (update, log.asked) {
            (Update::Progress(Progress::Read(percent)), _) => {
                log.percent_read = Some(percent);
                return;
            }
            (Update::Finished(Answer::Looked(insight)), _) => insight,
            // One step that the checker fails on must not keep the others from being checked.
            (_, Some(Question::Examine(step))) => {
                Ok(Insight::Examined(vec![(step, Examined::FAILED)]))
            }
            _ => Err("the engine gave no answer".to_owned()),
        };
        (log.asked, log.percent_read) = (None, None);
        let is_stale = std::mem::take(&mut log.is_answer_stale);
        match insight {
            Ok(Insight::Examined(_)) if is_stale => {}
            Ok(Insight::Summary(summary)) if summary.steps.is_empty() => {
                let lack = "there are no two dumps of the same code to compare".to_owned();
                self.refuse_log(
                    summary.cut_off.iter().fold(lack, |lack, why| format!("{lack}: {why}")),
                );
            }
            Ok(Insight::Summary(summary)) => {
                (log.examined, log.summary) = (vec![None; summary.steps.len()], summary);
                let first = log.changes().next();
                log.selected =
                    log.selected.filter(|&it| it < log.examined.len()).or(first).or(Some(0));
            }
            Ok(Insight::Examined(steps)) => {
                steps.into_iter().for_each(|(step, found)| log.examined[step] = Some(found));
                let (conclusion, is_settled) = log.conclusion();
                let may_jump = is_settled && !log.is_chosen && !self.typed_in;
                if let Some(step) = conclusion.headline.index.filter(|_| may_jump) {
                    (log.selected, log.is_chosen) = (Some(step), true);
                    self.wanted_sight = Some(SELECTED_STEP);
                }
            }
            Ok(Insight::Pair(step, pair)) => self.show_pair(step, &pair),
            Err(why) => self.refuse_log(why),
        }
        self.go_on_with_log();
    }

    /// Walking through a log takes one entry of the history, unless the user edits a step.
    fn show_pair(&mut self, step: usize, pair: &Pair) {
        let Some(log) = &mut self.log else { return };
        let is_first = self.draft.log.as_ref().is_none_or(|it| it.key != log.key);
        log.shown = Some(step);
        let mut draft = Draft::of_pair(&pair.before, &pair.after, log.summary.steps[step].title());
        let shows_findings = log.examined[step].is_some_and(|it| it.new_findings > 0);
        let old = if is_first { &draft.view } else { &self.draft.view };
        let shows_findings = shows_findings || old.shows_findings;
        draft.view = View { shows_findings, trial: Default::default(), ..old.clone() };
        draft.view.filter.function.clone_from(&log.summary.steps[step].function);
        draft.view.trial.function.clone_from(&draft.view.filter.function);
        draft.pipeline.clone_from(&self.draft.pipeline);
        draft.disable_undef_input = self.draft.disable_undef_input;
        (draft.log, draft.is_given) = (Some(LogStep { key: log.key.clone(), step }), true);
        if is_first || !self.draft.is_given || self.address.is_some() {
            self.push(draft.into());
        } else {
            history::save(&draft);
            self.open(draft.into());
        }
    }

    fn refuse_log(&mut self, why: String) {
        self.close_log();
        self.notice = Some(Notice::BadFile(why));
    }

    fn go_on_with_log(&mut self) {
        let idle = self.log.as_ref().filter(|log| log.asked.is_none());
        idle.and_then(OpenLog::next_question).into_iter().for_each(|it| self.ask_log(it));
    }

    fn ask_log(&mut self, question: Question) {
        self.log.iter_mut().for_each(|log| log.asked = Some(question));
        let draft =
            Draft { disable_undef_input: self.draft.disable_undef_input, ..Draft::default() };
        let job = Job { task: Task::Log(question), draft };
        self.workers[Role::Log as usize].submit(job);
    }
}
