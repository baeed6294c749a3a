//! Whether each step kept the program's meaning. A second worker finds out, so typing never waits.

use irpad_engine::link::Place;
use irpad_engine::{CHECK_BUDGET, Counterexample, FunctionCheck, StepCheck, Verdict};
use tiny_sort::stable::sort_by_key;
use yew::prelude::*;

use super::widths;
use crate::app::{App, Edit, Message, Progress};

/// How many functions a step lists, the weakest verdicts first.
const LISTED_OF_EACH_STEP: usize = 50;
/// A longer check has this many times the budget.
const LONGER: u64 = 10;

/// The word that goes beside a step which changed something.
pub fn badge(app: &App, step: usize) -> Html {
    word(app, app.checks.steps.get(step).map(|check| check.verdict))
}

/// The weakest verdict, once that is known.
pub fn overall_badge(app: &App) -> Html {
    let weakest = app.checks.steps.iter().map(|check| check.verdict).min();
    word(app, weakest.filter(|&it| it == Verdict::Differs || app.checks.progress == Progress::Done))
}

/// For the line that sums up the messages, which must not look well while the meaning has changed.
pub fn alarm(app: &App) -> Option<Html> {
    app.differs().then(|| html! { <span class="error">{ "The meaning differs" }</span> })
}

pub fn undef_switch(app: &App) -> Html {
    let (checked, onchange) = (!app.draft.disable_undef_input, app.on_edit(Edit::ToggleUndefInput));
    html! {
        <label title="An argument without noundef may be undef. Off, this is --disable-undef-input.">
            <input type="checkbox" {checked} {onchange} />{ "Undef inputs" }
        </label>
    }
}

fn word(app: &App, verdict: Option<Verdict>) -> Html {
    match verdict {
        Some(verdict) => {
            let class = classes!("badge", class(verdict));
            html! { <span {class} title={meaning(verdict)}>{ verdict.to_string() }</span> }
        }
        None if app.checks.progress == Progress::UnderWay => {
            html! { <span class="badge">{ "checking…" }</span> }
        }
        None => Html::default(),
    }
}

/// The selected step's verdicts. Where several steps are selected, only the troubling ones.
pub fn table(app: &App) -> Html {
    let (checks, place) = (&app.checks, app.draft.view.place);
    let width = widths::selected(app);
    let is_selected = |step: usize| match width {
        Some(_) => checks.steps[step].width == width,
        None => place == Place::Result || place.step(&app.items) == Some(step),
    };
    let selected = checks.steps.iter().enumerate().filter(|it| is_selected(it.0));
    let mut selected: Vec<_> =
        selected.filter(|(_, it)| !it.functions.is_empty() || it.note.is_some()).collect();
    let is_summary = selected.len() > 1;
    sort_by_key(&mut selected, |(_, check)| check.verdict);
    let rows = selected.iter().map(|&(step, check)| step_rows(app, step, check, is_summary));
    let count = |verdict| selected.iter().filter(|it| it.1.verdict == verdict).count();
    let summary = [Verdict::Tested, Verdict::Proved].map(|verdict| {
        let (count, meaning) = (
            count(verdict),
            if verdict == Verdict::Proved { "for all inputs" } else { "on every input tried" },
        );
        let steps =
            if count == 1 { "1 step keeps".to_owned() } else { format!("{count} steps keep") };
        (is_summary && count > 0)
            .then(|| row(verdict, html! { <p>{ format!("{steps} the meaning {meaning}") }</p> }))
    });
    let is_open =
        selected.iter().any(|it| matches!(it.1.verdict, Verdict::Unknown | Verdict::Tested));
    html! {
        <>
            { widths::strip(app) }
            if !selected.is_empty() {
                <div class="checks" role="table" aria-label="Checks">
                    { for rows }{ for summary.into_iter().flatten() }
                </div>
            }
            { offer(app, is_open) }
        </>
    }
}

/// Another check, if this one did not end or has left a question open.
fn offer(app: &App, is_open: bool) -> Option<Html> {
    let budget = app.checks.budget;
    let (why, label, budget) = match app.checks.progress {
        Progress::Cancelled => ("The check was cancelled. ", "Check again", budget),
        Progress::Failed => ("The checker gave no answer. ", "Check again", budget),
        Progress::Done if is_open && budget == CHECK_BUDGET => {
            ("", "Check ten times as long", LONGER * budget)
        }
        _ => return None,
    };
    let onclick = app.on(move || Message::Check { budget });
    Some(html! { <p class="footer">{ why }<button class="small" {onclick}>{ label }</button></p> })
}

fn step_rows(app: &App, step: usize, check: &StepCheck, is_summary: bool) -> Html {
    let functions = check.functions.iter().enumerate();
    let functions = functions.filter_map(|(index, it)| Some((it.verdict?, index, it)));
    let mut functions: Vec<_> = functions
        .filter(|it| !is_summary || it.0 < Verdict::Tested || it.2.note.is_some())
        .collect();
    sort_by_key(&mut functions, |&(verdict, ..)| verdict);
    let unlisted = functions.len().saturating_sub(LISTED_OF_EACH_STEP);
    let place = Place::of_step(step, &app.items);
    let pass = check.pass.as_ref().map(|pass| {
        let onclick = app.on_look(move |view| view.place = place);
        html! { <>{ " after " }<button class="position" {onclick}>{ pass }</button></> }
    });
    let listed = functions.into_iter().take(LISTED_OF_EACH_STEP).map(|(verdict, index, function)| {
        let has_replay = app.checks.trials[step][index].is_some();
        let onclick = app.on(move || Message::Replay { step, function: index });
        row(verdict, html! {
            <>
                <p>
                    <code>{ &function.name }</code>{ pass.clone() }{ check.width.map(|it| format!(" at i{it}")) }{ account(verdict, function) }
                    if has_replay {
                        { " " }<button class="small" {onclick}>{ "Run the counterexample" }</button>
                    }
                </p>
                if let Some(note) = &function.note { <p class="detail">{ format!("Note: {note}") }</p> }
                { for function.counterexample.iter().map(counterexample) }
            </>
        })
    });
    let more = (unlisted > 0)
        .then(|| format!("{unlisted} more are not listed; irpad check prints them all."));
    let note = check.note.clone().filter(|_| !is_summary || check.verdict < Verdict::Tested);
    let footers = note.into_iter().chain(more).map(|text| {
        html! {
            <div role="row"><span role="cell" /><p role="cell" class="detail">{ text }</p></div>
        }
    });
    html! { <>{ for listed }{ for footers }</> }
}

fn account(verdict: Verdict, function: &FunctionCheck) -> String {
    let reason = function.reason.as_deref().unwrap_or_default();
    match (verdict, function.inputs) {
        (Verdict::Proved, _) => " keeps its meaning for all inputs".into(),
        (Verdict::Differs, _) => ": the target does what the source cannot".into(),
        (_, Some(inputs)) => format!(" shows no difference on {inputs} inputs. No proof: {reason}"),
        _ => format!(": {reason}"),
    }
}

fn counterexample(example: &Counterexample) -> Html {
    let parts = [
        ("liberty", example.liberty.as_slice()),
        ("arguments", example.arguments.as_slice()),
        ("memory", &example.memory),
        ("calls", &example.calls),
        ("before", std::slice::from_ref(&example.before)),
        ("after", std::slice::from_ref(&example.after)),
    ];
    let parts = parts.into_iter().filter(|(_, lines)| !lines.is_empty());
    let parts =
        parts.map(|(name, lines)| html! { <><dt>{ name }</dt><dd>{ lines.join("\n") }</dd></> });
    html! { <dl>{ for parts }</dl> }
}

fn row(verdict: Verdict, body: Html) -> Html {
    let class = classes!("kind", class(verdict));
    html! {
        <div role="row">
            <span role="cell" {class} title={meaning(verdict)}>{ verdict.to_string() }</span>
            <div role="cell">{ body }</div>
        </div>
    }
}

pub fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Proved => "The target refines the source for every input and every iteration.",
        Verdict::Tested => "All changed code ran and nothing differed, but there is no proof.",
        Verdict::Unknown => "The checker could not tell. Messages says why.",
        Verdict::Differs => {
            "On some input the target does what the source cannot. Messages has it."
        }
    }
}

pub fn class(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Proved | Verdict::Tested => "good",
        Verdict::Unknown => "warning",
        Verdict::Differs => "error",
    }
}
