//! What became of each `RUN:` line of a lit test.

use irpad_engine::lit::{Failure, Outcome, RunLine};
use irpad_web::chore::Chore;
use yew::prelude::*;

use super::small_button;
use crate::app::{App, Message, ShareMessage};

/// Of the output, so many lines are shown on each side of the nearest.
const CONTEXT: usize = 3;

/// For the line that sums up the messages.
pub fn alarm(app: &App) -> Option<Html> {
    let fails = |run: &RunLine| matches!(run.outcome, Outcome::Failed(_));
    let test = app.test.as_ref().filter(|test| test.lines.iter().any(fails))?;
    let text = if test.is_expected_to_fail {
        "The test fails, as its XFAIL expects"
    } else {
        "The test fails"
    };
    Some(html! { <span class="error">{ text }</span> })
}

pub fn table(app: &App) -> Option<Html> {
    let test = app.test.as_ref().filter(|test| !test.lines.is_empty())?;
    let row = |run: &RunLine| {
        let (word, class, detail) = match &run.outcome {
            Outcome::Passed => ("passes", "good", Html::default()),
            Outcome::Failed(failure) => ("fails", "error", explanation(app, failure)),
            Outcome::Unsupported(why) => {
                ("not run", "warning", html! { <p class="detail">{ why }</p> })
            }
        };
        html! {
            <div role="row">
                <span role="cell" class={classes!("kind", class)}>{ word }</span>
                <div role="cell"><p>{ place(app, run.line) }<code>{ &run.command }</code></p>{ detail }</div>
            </div>
        }
    };
    let update = app.on(|| Message::Share(ShareMessage::Perform(Chore::UpdateChecks)));
    Some(html! {
        <>
            <div class="checks" role="table" aria-label="RUN lines">{ for test.lines.iter().map(row) }</div>
            if test.lines.iter().any(|run| run.command.contains("FileCheck")) {
                <p class="footer">{ small_button("Rewrite the CHECK lines", update) }</p>
            }
        </>
    })
}

fn explanation(app: &App, failure: &Failure) -> Html {
    let output = failure.output_line.map(|nearest| {
        let lines = (1..)
            .zip(failure.output.lines())
            .filter(|it: &(usize, _)| it.0.abs_diff(nearest) <= CONTEXT);
        let line = |(number, text): (usize, &str)| match number == nearest {
            true => html! { <mark>{ text }{ "\n" }</mark> },
            false => html! { <>{ text }{ "\n" }</> },
        };
        html! { <dl><dt>{ "output" }</dt><dd>{ for lines.map(line) }</dd></dl> }
    });
    html! { <><p>{ failure.line.map(|line| place(app, line)) }{ &failure.message }</p>{ output }</> }
}

fn place(app: &App, line: usize) -> Html {
    let onclick = app.on(move || Message::GoToLine { input: 0, line });
    html! { <><button class="position" {onclick}>{ "line " }{ line }</button>{ " " }</> }
}
