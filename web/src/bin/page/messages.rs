//! The panel under the editors: the verdict, and each diagnostic with a way to reach or remove it.

use irpad_engine::{Diagnostic, Location, PAGE_INPUT_LIMIT, Report, Subject};
use irpad_web::outcome::{Kind, Outcome};
use irpad_web::pipeline;
use yew::html::Scope;
use yew::prelude::*;

use crate::app::{App, Message, Status};
use crate::runner::Failure;

pub fn panel(app: &App, link: &Scope<App>) -> Html {
    let not_run = html! { <span class="error">{ "No result" }</span> };
    let (summary, rows) = match &app.status {
        Status::Loading => (Html::default(), Html::default()),
        Status::Finished(outcome) => (verdict(outcome), diagnostics(app, outcome, link)),
        Status::TooLarge => (not_run, too_large()),
        Status::Failed(failure) => (not_run, engine_failure(failure, link)),
    };
    html! {
        <section class="messages" aria-label="Messages">
            <header>
                <h2>{ "Messages" }</h2>
                <span class="verdict" role="status" aria-label="Verdict">{ summary }</span>
                <span class="working">{ "Working…" }</span>
            </header>
            <div class="rows"><ul>{ rows }</ul>{ app.checks.table() }</div>
        </section>
    }
}

fn verdict(outcome: &Outcome) -> Html {
    let counts = Kind::ALL.into_iter().filter(|&kind| outcome.count(kind) > 0).map(|kind| {
        let count = outcome.count(kind);
        let plural = if count == 1 { "" } else { "s" };
        html! { <span class={kind.name()}>{ format!("{count} {}{plural}", kind.name()) }</span> }
    });
    // Passes after the Gen verifier may have made code that it never saw.
    let mut steps = outcome.report.steps.iter().rev().take_while(|step| !step.changed);
    let gen_verified = steps.any(|step| step.pass == "igc-verify");
    html! {
        <>
            if outcome.count(Kind::Error) + outcome.count(Kind::Finding) == 0 {
                <span class="good">
                    { if gen_verified { "Valid IR, no Gen findings" } else { "Valid IR" } }
                </span>
            }
            { for counts }
        </>
    }
}

fn diagnostics(app: &App, outcome: &Outcome, link: &Scope<App>) -> Html {
    let report = &outcome.report;
    html! {
        <>
            { for report.diagnostics.iter().map(|it| diagnostic(app, report, it, link)) }
            if outcome.unlisted() > 0 {
                <li class="unlisted">
                    { outcome.unlisted() }{ " more are not listed; " }
                    <code>{ "irpad opt" }</code>{ " prints them all." }
                </li>
            }
        </>
    }
}

fn diagnostic(app: &App, report: &Report, diagnostic: &Diagnostic, link: &Scope<App>) -> Html {
    let subject = diagnostic.subject;
    let place = match (diagnostic.location, diagnostic.output_location) {
        (Some(location), _) => Some(position(subject, location)),
        (None, Some(location)) => Some(format!("output {}", location.line)),
        (None, None) => None,
    };
    let place = place.map(|place| {
        let target = Box::new(diagnostic.clone());
        let onclick = link.callback(move |_| Message::GoToDiagnostic(target.clone()));
        html! { <button class="position" {onclick}>{ place }</button> }
    });
    let notes = diagnostic.notes.iter().map(|note| {
        let location = note.location;
        let onclick = link.callback(move |_| Message::GoTo(subject, location));
        html! {
            <p class="detail">
                <button class="position" {onclick}>{ position(subject, location) }</button>
                { " " }{ &note.message }
            </p>
        }
    });
    let body = html! {
        <>
            <p>
                { &diagnostic.message }
                if let Some(finding) = &diagnostic.finding {
                    { " " }<code class="tag" title="The rule">{ &finding.rule }</code>
                    if finding.ours {
                        { " " }
                        <span class="tag" title="irpad's own rule: IGC's verifier lets this through">
                            { "ours" }
                        </span>
                    }
                }
                { " " }{ for remedy(app, report, diagnostic, link) }
            </p>
            { for notes }
            if let Some(help) = &diagnostic.help {
                <p class="detail">{ help }</p>
            }
        </>
    };
    row(Kind::of(diagnostic), place.unwrap_or_default(), body)
}

fn position(subject: Subject, location: Location) -> String {
    match subject {
        Subject::Pipeline => "pipeline".into(),
        _ => format!("{}:{}", location.line, location.column),
    }
}

/// The button that adds the pass that removes a finding.
fn remedy(app: &App, report: &Report, diagnostic: &Diagnostic, link: &Scope<App>) -> Option<Html> {
    let pass = diagnostic.finding.as_ref()?.removed_by.as_ref()?;
    let (verifier, earlier) = report.steps.get(..=diagnostic.step?)?.split_last()?;
    let earlier_uses = earlier.iter().filter(|step| step.pass == verifier.pass).count();
    let mended = pipeline::insert_before(&app.pipeline, pass, &verifier.pass, earlier_uses);
    let onclick = link.callback(move |_| Message::PipelineEdited(mended.clone()));
    // While a run is under way, the report may be about another pipeline.
    Some(html! {
        <button class="small" disabled={app.busy} {onclick}>{ "Add " }<code>{ pass }</code></button>
    })
}

fn too_large() -> Html {
    let megabytes = PAGE_INPUT_LIMIT >> 20;
    let text = format!(
        "The input is larger than {megabytes} MB, the page's limit. The command line takes more."
    );
    row(Kind::Error, Html::default(), html! { <p>{ text }</p> })
}

fn engine_failure(failure: &Failure, link: &Scope<App>) -> Html {
    let text = match failure {
        Failure::DidNotStart => {
            "The engine could not be loaded. Check the connection, or reload the page.".into()
        }
        Failure::Crashed(_) => {
            "The engine crashed and was restarted. This is a bug in irpad.".into()
        }
        Failure::Hung { seconds } => {
            format!("The engine gave no answer in {seconds} seconds and was restarted.")
        }
    };
    let body = html! {
        <>
            <p>
                { text }{ " Your text is unchanged. " }
                <button class="small" onclick={link.callback(|_| Message::Run)}>{ "Try again" }</button>
            </p>
            if let Failure::Crashed(reason) = failure {
                <p class="detail">{ reason }</p>
            }
        </>
    };
    row(Kind::Error, Html::default(), body)
}

fn row(kind: Kind, place: Html, body: Html) -> Html {
    html! {
        <li>
            <span class={classes!("kind", kind.name())}>{ kind.name() }</span>
            <span>{ place }</span>
            <div>{ body }</div>
        </li>
    }
}
