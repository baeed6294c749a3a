//! The input editor, or the two of a comparison.

use yew::prelude::*;

use crate::app::{App, Message};

pub fn pane(app: &App) -> Html {
    let editor = |index| Html::VRef(app.desk.input(index).element().into());
    let compares = app.draft.target.is_some();
    let title = if compares { "Before" } else { "Input" };
    html! {
        <div class="inputs">
            <section aria-label={title}>
                <header><h2>{ title }</h2>{ run_line(app) }{ llvm_version(app) }</header>
                { editor(0) }
            </section>
            if compares {
                <section aria-label="After">

                    <header><h2>{ "After" }</h2>{ findings_switch(app) }</header>

                    { editor(1) }
                </section>
            }
        </div>
    }
}

fn findings_switch(app: &App) -> Html {
    let checked = app.draft.view.shows_findings;
    let onchange = app.on_look(|view| view.shows_findings ^= true);
    html! { <label><input type="checkbox" {checked} {onchange} />{ "Gen findings" }</label> }
}

fn run_line(app: &App) -> Option<Html> {
    let offered = app.outcome()?.report.offered_pipeline.as_ref()?;
    let pipeline = offered.clone();
    let onclick = app.on(move || Message::PipelineEdited(pipeline.clone()));
    (offered != app.draft.pipeline.trim()).then(|| {
        html! {
            <button class="small" title={offered.clone()} {onclick}>
                { "Use the RUN line: " }<code>{ offered }</code>
            </button>
        }
    })
}

fn llvm_version(app: &App) -> Option<Html> {
    let version = app.draft.llvm_version?;
    Some(html! {
        <button
            class="small"
            title="The link set the output's LLVM release. Click to follow the input."
            onclick={app.on(|| Message::ForgetLlvmVersion)}
        >
            { format!("for LLVM {version} ×") }
        </button>
    })
}
