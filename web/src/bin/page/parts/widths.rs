//! The verdicts of a fold that is written with `iN`, one for each width.

use irpad_engine::StepCheck;
use irpad_engine::link::Trial;
use yew::prelude::*;

use super::checks;
use crate::app::App;

/// The width whose verdict is spelled out: the chosen one, or else the first of the weakest.
pub fn selected(app: &App) -> Option<u32> {
    let weakest = app.checks.steps.iter().min_by_key(|check| check.verdict)?.width?;
    Some(app.draft.view.trial.width.unwrap_or(weakest))
}

pub fn strip(app: &App) -> Option<Html> {
    let shown = app.outcome()?.width?;
    let selected = selected(app);
    let cell = |check: &StepCheck| {
        let width = check.width?;
        let label = format!("i{width}: {}", check.verdict);
        let onclick =
            app.on_look(move |view| view.trial = Trial { width: Some(width), ..Trial::default() });
        Some(html! {
            <button
                class={check.verdict.to_string()}
                aria-label={label.clone()}
                title={format!("{label}. {}", checks::meaning(check.verdict))}
                aria-pressed={(selected == Some(width)).to_string()}
                {onclick}
            >{ width }</button>
        })
    };
    let note = match app.items.is_empty() {
        true => format!(
            "The output has i{shown} for iN. A width at which the code is invalid is left out."
        ),
        false => {
            format!("The passes run with i{shown} for iN. Empty the pipeline to check every width.")
        }
    };
    Some(html! {
        <div class="widths" role="group" aria-label="Widths">
            { for app.checks.steps.iter().filter_map(cell) }
            <p class="detail">{ note }</p>
        </div>
    })
}
