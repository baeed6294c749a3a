//! Whether each step kept the program's meaning. A second worker finds out, so typing never waits.

use irpad_engine::{CheckReport, Counterexample, FunctionCheck, StepCheck, Verdict};
use yew::prelude::*;

/// The weakest come first, and nobody reads further.
const LISTED_OF_EACH_STEP: usize = 50;

#[derive(Default)]
pub enum Checks {
    /// The last run has nothing to check.
    #[default]
    Unneeded,
    Pending,
    Done(CheckReport),
    Failed,
}

impl Checks {
    /// The word that goes beside a step which changed something.
    pub fn badge(&self, step: usize) -> Html {
        match self {
            Self::Pending => html! { <span>{ ", checking…" }</span> },
            Self::Done(report) => html! {
                if let Some(check) = report.steps.get(step) {
                    { ", " }<span class={class(check.verdict)}>{ check.verdict.to_string() }</span>
                }
            },
            Self::Unneeded | Self::Failed => Html::default(),
        }
    }

    pub fn table(&self) -> Html {
        let rows = match self {
            Self::Unneeded | Self::Pending => return Html::default(),
            Self::Done(report) => report.steps.iter().map(step_rows).collect(),
            Self::Failed => {
                row(Verdict::Unknown, html! { <p>{ "The checker gave no answer." }</p> })
            }
        };
        html! { <div class="checks" role="table" aria-label="Checks">{ rows }</div> }
    }
}

fn step_rows(step: &StepCheck) -> Html {
    let mut functions: Vec<_> =
        step.functions.iter().filter_map(|function| Some((function.verdict?, function))).collect();
    functions.sort_by_key(|&(verdict, _)| verdict);
    let unlisted = functions.len().saturating_sub(LISTED_OF_EACH_STEP);
    let pass = step.pass.as_ref().map(|pass| html! { <>{ " after " }<code>{ pass }</code></> });
    let listed = functions.into_iter().take(LISTED_OF_EACH_STEP).map(|(verdict, function)| {
        row(verdict, html! {
            <>
                <p><code>{ &function.name }</code>{ pass.clone() }{ account(verdict, function) }</p>
                { for function.counterexample.iter().map(counterexample) }
            </>
        })
    });
    let more = (unlisted > 0)
        .then(|| format!("{unlisted} more are not listed; irpad check prints them all."));
    let footers =
        step.note.iter().cloned().chain(more).map(|text| html! { <p class="detail">{ text }</p> });
    html! { <>{ for listed }{ for footers }</> }
}

fn account(verdict: Verdict, function: &FunctionCheck) -> String {
    let reason = function.reason.as_deref().unwrap_or_default();
    match (verdict, function.inputs) {
        (Verdict::Proved, _) => " keeps its meaning for all inputs".into(),
        (Verdict::Differs, _) => ": the later code does what the earlier cannot".into(),
        (_, Some(inputs)) => format!(" shows no difference on {inputs} inputs. No proof: {reason}"),
        _ => format!(": {reason}"),
    }
}

fn counterexample(example: &Counterexample) -> Html {
    let parts = [
        ("arguments", example.arguments.as_slice()),
        ("memory", &example.memory),
        ("calls", &example.calls),
        ("before", std::slice::from_ref(&example.before)),
        ("after", std::slice::from_ref(&example.after)),
    ];
    let parts = parts.into_iter().filter(|(_, lines)| !lines.is_empty());
    html! {
        <dl>{ for parts.map(|(name, lines)| html! { <><dt>{ name }</dt><dd>{ lines.join("\n") }</dd></> }) }</dl>
    }
}

fn row(verdict: Verdict, body: Html) -> Html {
    html! {
        <div role="row">
            <span role="cell" class={classes!("kind", class(verdict))}>{ verdict.to_string() }</span>
            <div role="cell">{ body }</div>
        </div>
    }
}

fn class(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Proved | Verdict::Tested => "good",
        Verdict::Unknown => "warning",
        Verdict::Differs => "error",
    }
}
