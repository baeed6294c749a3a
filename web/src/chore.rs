//! What sharing needs the compiler for.

use std::ops::ControlFlow;

use irpad_engine::link::{self, Stamp, State};
use irpad_engine::reduce::{self, Condition, Event, Reduction};
use irpad_engine::text::escape_invalid_bytes;
use irpad_engine::{CHECK_BUDGET, check, check_against, export, lit};
use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::link::Shared;

/// Each report of progress is drawn, and copies the code.
const MILLISECONDS_BETWEEN_REPORTS: f64 = 200.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Chore {
    Stamp,
    /// For a demo, which has no codec of its own.
    Link,
    /// For a demo: what `irpad check` prints.
    Verdict,
    Anonymize,
    AnonymizeKeepingStrings,
    StripMetadata,
    /// Gives the source with its CHECK lines rewritten.
    UpdateChecks,
    LitTest,
    Alive2Pair,
}

#[derive(Serialize, Deserialize)]
pub enum Product {
    Stamp(Stamp),
    /// With what the user should know of it.
    Draft(Box<Draft>, Option<String>),
    Text(String),
}

impl Chore {
    pub fn perform(self, draft: Draft) -> Result<Product, String> {
        let state = Shared::from(draft).into_state();
        let as_draft =
            |state: State, warning| Product::Draft(Shared::from(state).draft.into(), warning);
        match self {
            Self::Stamp => Ok(Product::Stamp(Stamp::of(&state))),
            Self::Link => Ok(link_to(&state)),
            Self::Verdict => {
                let (source, request) = (&state.source, state.request());
                let report = match &state.later_source {
                    Some(target) => check_against(source, target, &request, CHECK_BUDGET),
                    None => check(source, &request, CHECK_BUDGET),
                };
                Ok(Product::Text(report.lines().join("\n")))
            }
            Self::Anonymize => export::anonymized(&state).map(|it| as_draft(it.state, it.warning)),
            Self::AnonymizeKeepingStrings => {
                export::anonymized_keeping_strings(&state).map(|it| as_draft(it.state, it.warning))
            }
            Self::StripMetadata => export::without_metadata(&state).map(|it| as_draft(it, None)),
            Self::UpdateChecks => {
                lit::update(&state.source).map(|text| Product::Text(escape_invalid_bytes(&text)))
            }
            Self::LitTest => export::lit_test(&state).map(Product::Text),
            Self::Alive2Pair => export::alive2_pair(&state).map(Product::Text),
        }
    }
}

pub fn link_to(state: &State) -> Product {
    Product::Text(link::encode(state))
}

/// `report` hears of each new best at once, since the worker may be ended at any moment.
pub fn reduce(
    draft: &Draft,
    condition: Condition,
    clock: &dyn Fn() -> f64,
    report: &mut dyn FnMut(&Reduction),
) -> Result<Reduction, String> {
    let mut task = reduce::Task::default();
    (task.request, task.condition) = (draft.request(), condition);
    let mut last_report = clock();
    let mut watcher = |event, best: &Reduction| {
        if event == Event::Improved || clock() - last_report > MILLISECONDS_BETWEEN_REPORTS {
            last_report = clock();
            report(best);
        }
        ControlFlow::Continue(())
    };
    let target = draft.target.as_deref().map(str::as_bytes);
    reduce::reduce(draft.source.as_bytes(), target, &task, &mut watcher)
        .map_err(|it| it.to_string())
}
