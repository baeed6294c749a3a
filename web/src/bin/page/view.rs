//! The page's layout.

use irpad_engine::{Report, Step, Subject};
use irpad_web::outcome::Kind;
use web_sys::HtmlInputElement;
use yew::html::Scope;
use yew::prelude::*;

use crate::app::{App, Message, Status};
use crate::{menus, messages, notice};

pub fn page(app: &App, link: &Scope<App>) -> Html {
    let report = match &app.status {
        Status::Finished(outcome) => Some(&outcome.report),
        _ => None,
    };
    html! {
        <>
            { toolbar(app, report, link) }
            <main aria-busy={app.busy.to_string()}>
                { input_pane(app, report, link) }
                { output_pane(app, report) }
                { messages::panel(app, link) }
                { notice::area(app.notice.as_ref(), link) }
            </main>
        </>
    }
}

fn toolbar(app: &App, report: Option<&Report>, link: &Scope<App>) -> Html {
    let mut diagnostics = report.iter().flat_map(|report| &report.diagnostics);
    let invalid = diagnostics.any(|diagnostic| {
        diagnostic.subject == Subject::Pipeline && Kind::of(diagnostic) == Kind::Error
    });
    let oninput = link.callback(|event: InputEvent| {
        Message::PipelineEdited(event.target_unchecked_into::<HtmlInputElement>().value())
    });
    html! {
        <header class="toolbar">
            <h1>{ "irpad" }</h1>
            { menus::examples(link) }
            <div class="pipeline">
                <label for="pipeline">{ "Pipeline" }</label>
                <input
                    id="pipeline"
                    ref={&app.pipeline_field}
                    value={app.pipeline.clone()}
                    placeholder="pass,pass<option>"
                    aria-invalid={invalid.to_string()}
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    {oninput}
                />
                { menus::passes(&app.passes, &app.pipeline, link) }
            </div>
            <button class="primary" onclick={link.callback(|_| Message::CopyLink)}>
                { "Copy link" }
            </button>
        </header>
    }
}

fn input_pane(app: &App, report: Option<&Report>, link: &Scope<App>) -> Html {
    let offered = report.and_then(|report| report.offered_pipeline.as_ref());
    let offer = offered.filter(|&offered| offered != app.pipeline.trim()).map(|offered| {
        let pipeline = offered.clone();
        let onclick = link.callback(move |_| Message::PipelineEdited(pipeline.clone()));
        html! {
            <button class="small" title={offered.clone()} {onclick}>
                { "Use the RUN line: " }<code>{ offered }</code>
            </button>
        }
    });
    html! {
        <section class="pane" aria-label="Input">
            <header><h2>{ "Input" }</h2>{ for offer }
                if let Some(version) = app.llvm_version {
                    <button
                        class="small"
                        title="The link set the output's LLVM release. Click to follow the input."
                        onclick={link.callback(|_| Message::ForgetLlvmVersion)}
                    >
                        { format!("for LLVM {version} ×") }
                    </button>
                }
            </header>
            { Html::VRef(app.editors.input.element().into()) }
        </section>
    }
}

fn output_pane(app: &App, report: Option<&Report>) -> Html {
    let stale = report.is_none_or(|report| report.output.is_none());
    let steps = report.iter().flat_map(|report| &report.steps).enumerate();
    let steps = steps.map(|(index, it)| step(it, it.changed.then(|| app.checks.badge(index))));
    html! {
        <section class={classes!("pane", stale.then_some("stale"))} aria-label="Output">
            <header>
                <h2>{ "Output" }</h2>
                if !stale {
                    <ol class="steps" aria-label="Steps">{ for steps }</ol>
                } else if app.editors.output.length() > 0 {
                    <span>{ "from the last run that worked" }</span>
                }
            </header>
            { Html::VRef(app.editors.output.element().into()) }
        </section>
    }
}

fn step(step: &Step, verdict: Option<Html>) -> Html {
    let result = match step {
        Step { failed: true, .. } => "failed",
        Step { changed: true, .. } => "changed",
        _ => "unchanged",
    };
    html! {
        <li class={result} title={format!("{} ms", step.milliseconds.ceil() as u32)}>
            <code>{ &step.text }</code>{ " " }{ result }{ verdict }
        </li>
    }
}
