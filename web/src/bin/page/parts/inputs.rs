//! The input editor, or the two of a comparison.

use yew::prelude::*;

use super::{checkbox, fold_button, small_button};
use crate::app::{App, Edit, Pane};

pub fn pane(app: &App) -> Html {
    let compares = app.draft.target.is_some();
    let section = |index: usize, title: &'static str, tools: Html| {
        html! {
            <section aria-label={title}>
                <header>
                    <h2>{ title }</h2>
                    if let Some(name) = app.draft.file_names.get(index) { <code class="title">{ name }</code> }
                    { tools }
                </header>
                { Html::VRef(app.desk.input(index).element().into()) }
            </section>
        }
    };
    let tools = [run_line(app), llvm_version(app), Some(fold_button(app, Pane::Inputs, "input"))];
    let findings = app.on_look(|view| view.shows_findings ^= true);
    let target_tools = [
        small_button("Swap", app.on_edit(Edit::Swap)),
        checkbox("Gen findings", app.draft.view.shows_findings, findings),
    ];
    html! {
        <div class="inputs">
            { section(0, if compares { "Before" } else { "Input" }, tools.into_iter().flatten().collect()) }
            if compares { { section(1, "After", target_tools.into_iter().collect()) } }
        </div>
    }
}

fn run_line(app: &App) -> Option<Html> {
    let report = &app.outcome()?.report;
    let (offered, is_partial) = (report.offered_pipeline.as_ref()?, !report.not_offered.is_empty());
    let title = [offered.clone()].into_iter().chain(report.not_offered.clone()).collect::<Vec<_>>();
    let onclick = app.on_edit(Edit::Pipeline(offered.clone()));
    (offered != app.draft.pipeline.trim()).then(|| {
        html! {
            <button class="small" title={title.join("\n")} {onclick}>
                { if is_partial { "Use a part of the RUN lines: " } else { "Use the RUN line: " } }<code>{ offered }</code>
            </button>
        }
    })
}

fn llvm_version(app: &App) -> Option<Html> {
    let version = app.draft.llvm_version?;
    Some(html! {
        <button
            class="small"
            title="The link or the bitcode set the output's LLVM release. Click to follow the input."
            onclick={app.on_edit(Edit::ForgetLlvmVersion)}
        >
            { format!("for LLVM {version} ×") }
        </button>
    })
}
