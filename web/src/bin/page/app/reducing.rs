//! Shrinking the draft while it still shows a problem.

use irpad_engine::link::View;
use irpad_engine::reduce::{Condition, Reduction};
use irpad_web::draft::Draft;
use irpad_web::outcome::Kind;
use irpad_web::protocol::{Answer, Job, Progress, Task};

use super::{App, Role, ShareMessage};
use crate::parts::Notice;
use crate::runner::Update;

pub enum ReduceMessage {
    Typed(String),
    Start(Condition),
    Stop,
}

#[derive(Default)]
pub struct Reducing {
    /// The text to keep, once the user has changed it.
    typed: Option<String>,
    pub is_under_way: bool,
    pub best: Option<Reduction>,
    pub refusal: Option<String>,
}

impl App {
    pub(super) fn reduce(&mut self, message: ReduceMessage) {
        match message {
            ReduceMessage::Typed(text) => self.reducing.typed = Some(text),
            ReduceMessage::Start(condition) => {
                let Some(draft) = self.current_draft() else { return };
                let typed = self.reducing.typed.take();
                self.reducing = Reducing { typed, is_under_way: true, ..Reducing::default() };
                let job = Job { task: Task::Reduce(condition), draft };
                self.workers[Role::Reduce as usize].submit(job);
            }
            ReduceMessage::Stop => self.stop_reducing(),
        }
    }

    /// What was typed, or else the most urgent message.
    pub fn message_to_keep(&self) -> String {
        let first = self.outcome().and_then(|outcome| outcome.report.diagnostics.first());
        let first = first.filter(|it| Kind::of(it) != Kind::Remark).map(|it| it.message.clone());
        self.reducing.typed.clone().or(first).unwrap_or_default()
    }

    pub(super) fn hear_of_reducing(&mut self, update: Update) {
        match update {
            Update::Progress(Progress::Reduced(best)) => self.reducing.best = Some(best),
            Update::Finished(Answer::Reduced(Ok(best))) => {
                self.reducing.best = Some(*best);
                self.stop_reducing();
            }
            Update::Finished(Answer::Reduced(Err(why))) => {
                (self.reducing.is_under_way, self.reducing.refusal) = (false, Some(why));
            }
            _ => {
                self.stop_reducing();
                self.reducing.refusal = Some("the engine gave no answer, and was stopped".into());
            }
        }
    }

    /// Opens the best so far.
    pub(super) fn stop_reducing(&mut self) {
        let best = self.reducing.best.take();
        self.forget_reducing();
        let Some(best) = best else { return };
        let target = best.later_source.map(Into::into);
        let view = View { shows_findings: self.draft.view.shows_findings, ..View::default() };
        let pipeline = if target.is_some() { self.draft.pipeline.clone() } else { best.pipeline };
        let draft =
            Draft { source: best.source.into(), pipeline, target, view, ..self.draft.clone() };
        self.push(Draft { is_given: false, hidden_target: None, ..draft }.into());
        let counts = [best.original_size, best.size].map(|size| size.instructions);
        self.notice = Some(Notice::Rewritten(Some(counts)));
        self.share(ShareMessage::Prepare);
    }

    pub(super) fn forget_reducing(&mut self) {
        self.workers[Role::Reduce as usize].dismiss();
        self.reducing = Reducing::default();
    }
}
