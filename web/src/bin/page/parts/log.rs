//! The timeline of an imported log.

use irpad_engine::log::{Outcome, Remark};
use yew::prelude::*;

use super::{checks, fold_button, small_button, steps, typed};
use crate::app::{App, LogMessage, Message, OpenLog, Pane};

/// A log has thousands of steps. So many on each side of the selected one are drawn.
const NEIGHBOURS: usize = 100;

pub fn pane(app: &App, log: &OpenLog) -> Html {
    let filter = log.filter.trim().to_ascii_lowercase();
    let is_listed = |&index: &usize| {
        let step = &log.summary.steps[index];
        match filter.as_str() {
            "" => app.is_unfolded || step.changed || log.selected == Some(index),
            _ => step.title().to_ascii_lowercase().contains(&filter),
        }
    };
    let listed: Vec<usize> = (0..log.summary.steps.len()).filter(is_listed).collect();
    let at = listed.iter().position(|&step| log.selected == Some(step)).unwrap_or(0);
    let (start, end) = (at.saturating_sub(NEIGHBOURS), listed.len().min(at + NEIGHBOURS));
    let more = |key: &str, count: usize, step: Option<&usize>| {
        let onclick = select(app, *step?);
        let button = html! { <button tabindex="-1" {onclick}>{ count }{ " " }{ key }</button> };
        Some(html! { <li {key} class="folded">{ button }</li> })
    };
    let earlier = more("earlier", start, listed[..start].last());
    let later = more("later", listed.len() - end, listed.get(end));
    let stage = |&step: &usize| log.summary.steps[step].stage();
    let rows = listed[start..end].chunk_by(|a, b| stage(a) == stage(b)).flat_map(|steps| {
        let heading =
            stage(&steps[0]).map(|name| steps::heading(format!("stage {}", steps[0]), name));
        heading.into_iter().chain(steps.iter().map(|&step| row(app, log, step)))
    });
    let rows: Html = earlier.into_iter().chain(rows).chain(later).collect();
    let oninput = app.link.callback(|event| Message::Log(LogMessage::Filter(typed(&event))));
    let (done, all) = (log.examined.iter().flatten().count(), log.changes().count());
    html! {
        <section class="steps log" aria-label="Timeline">
            <header>
                <h2>{ "Log" }</h2>
                { steps::unfold_button(app) }
                { small_button("Close", app.on(|| Message::Log(LogMessage::Close))) }
                { fold_button(app, Pane::Steps, "steps") }
            </header>
            <div class="summary" tabindex="0" role="group" aria-label="Summary of the log">
                if done < all {
                    <progress aria-label="Steps checked" value={done.to_string()} max={all.to_string()} />
                }
                if !log.summary.steps.is_empty() { { conclusion(app, log) } }
            </div>
            <input type="search" aria-label="Filter the steps" placeholder="Filter" value={log.filter.clone()} {oninput} />
            <ol aria-label="Steps" onkeydown={keys(app, listed, at)}>{ rows }</ol>
        </section>
    }
}

pub fn progress(log: &OpenLog) -> Option<String> {
    if let Some(percent) = log.percent_read {
        return Some(format!("Reading the log, {percent}%…"));
    }
    let next = log.next_to_examine().filter(|_| !log.is_paused)?;
    Some(format!("Checking step {} of {}…", next + 1, log.summary.steps.len()))
}

/// The last lines of `irpad check`, with the verdict first.
fn conclusion(app: &App, log: &OpenLog) -> Html {
    let (conclusion, is_settled) = log.conclusion();
    let remark = |Remark { text, index, .. }: &Remark| {
        let step = index.map(|step| {
            let (onclick, title) = (select(app, step), log.summary.steps[step].title());
            html! { <>{ " " }<button class="position" {title} {onclick}>{ "step " }{ step + 1 }</button></> }
        });
        html! { <>{ text }{ step }</> }
    };
    html! {
        <>
            if is_settled {
                <p class={classes!("headline", checks::class(conclusion.verdict))}>
                    <b>{ "Verdict: " }{ remark(&conclusion.headline) }</b>
                </p>
            }
            { for conclusion.notes.iter().map(|note| html! { <p class="warning">{ remark(note) }</p> }) }
            { for conclusion.counts.iter().map(|line| html! { <p>{ line }</p> }) }
            if log.is_paused && log.next_to_examine().is_some() {
                <button class="small" onclick={app.on(|| Message::Log(LogMessage::Resume))}>
                    { "Go on checking" }
                </button>
            }
        </>
    }
}

fn row(app: &App, log: &OpenLog, index: usize) -> Html {
    let (step, is_selected) = (&log.summary.steps[index], log.selected == Some(index));
    let is_guilty = log.examined[index].is_some_and(|it| it.outcome == Outcome::Differs);
    let facts = log.examined[index].map(|found| {
        let growth = found.instructions.map(|[before, after]| steps::growth(before, after));
        let class = classes!("badge", checks::class(found.outcome.verdict()));
        html! {
            <>
                <span class="changed">{ growth }</span>{ " " }
                if found.new_findings > 0 {
                    <span class="finding">{ format!("+{} Gen", found.new_findings) }</span>{ " " }
                }
                if found.takes_liberty { <span class="badge">{ "liberty" }</span>{ " " } }
                <span {class} title={checks::meaning(found.outcome.verdict())}>{ found.outcome.label() }</span>
            </>
        }
    });
    let class = classes!(is_selected.then_some("selected"), is_guilty.then_some("guilty"));
    html! {
        <li key={index} {class}>
            <button
                class="step"
                title={step.title()}
                aria-current={is_selected.then_some("step")}
                tabindex={if is_selected { "0" } else { "-1" }}
                onclick={select(app, index)}
            >
                <code>{ index + 1 }{ " " }{ step.name() }</code>{ " " }
                <span class="facts">
                    <span class="function">{ step.function.clone() }</span>{ " " }
                    if !step.changed { <span>{ "unchanged" }</span> }
                    { facts }
                </span>
            </button>
        </li>
    }
}

fn select(app: &App, step: usize) -> Callback<MouseEvent> {
    app.on(move || Message::Log(LogMessage::Select(step)))
}

fn keys(app: &App, listed: Vec<usize>, at: usize) -> Callback<KeyboardEvent> {
    app.link.batch_callback(move |event: KeyboardEvent| {
        let step = *steps::walk(&event.key(), &listed, at)?;
        event.prevent_default();
        Some(Message::Log(LogMessage::Select(step)))
    })
}
