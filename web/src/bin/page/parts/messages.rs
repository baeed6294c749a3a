//! The panel under the editors: the verdict, and each diagnostic with a way to reach or remove it.

use irpad_engine::link::Place;
use irpad_engine::{
    Diagnostic, Finding, Listing, Location, PAGE_INPUT_LIMIT, Remedy, Report, Subject,
};
use irpad_web::outcome::{Kind, Outcome};
use irpad_web::pipeline;
use yew::prelude::*;

use super::{checks, log, small_button, test};
use crate::app::{App, Edit, Message, Progress, Runs, Status};
use crate::runner::Failure;

const LISTED_PLACES: usize = 4;
const MAX_INDENT: u32 = 30;

pub fn pane(app: &App) -> Html {
    let not_run = html! { <span class="error">{ "No result" }</span> };
    let (summary, rows) = match &app.status {
        Status::Loading => (Html::default(), Html::default()),
        Status::Finished(outcome) => (verdict(outcome), diagnostics(app, outcome)),
        Status::TooLarge => (not_run, too_large()),
        Status::Cancelled => (not_run, stopped(app, "The run was cancelled.", None)),
        Status::Failed(failure) => (not_run, engine_failure(app, failure)),
    };
    let listings = app.outcome().into_iter().flat_map(|outcome| &outcome.listings);
    html! {
        <section class="messages" aria-label="Messages">
            <header>
                <h2>{ "Messages" }</h2>
                <span class="verdict" role="status" aria-label="Verdict">
                    { summary }{ checks::alarm(app) }{ test::alarm(app) }
                </span>
                { progress(app) }
                { checks::undef_switch(app) }
            </header>
            <div class="rows" tabindex="0" role="group" aria-label="Details">
                <ul>{ rows }</ul>
                { test::table(app) }
                { checks::table(app) }
                { for listings.map(|it| listing(app, it)) }
            </div>
        </section>
    }
}

fn progress(app: &App) -> Option<Html> {
    let steps = app.outcome().map_or(0, |outcome| outcome.report.steps.len());
    let text = if app.busy {
        "Working…".to_owned()
    } else if app.reducing.is_under_way {
        "Reducing…".to_owned()
    } else if let Some(text) = app.log.as_ref().and_then(log::progress) {
        text
    } else if matches!(app.runs, Runs::UnderWay) {
        "Running…".to_owned()
    } else if app.checks.progress != Progress::UnderWay {
        return None;
    } else if steps > 1 {
        format!("Checking step {} of {steps}…", (app.checks.steps.len() + 1).min(steps))
    } else {
        "Checking…".to_owned()
    };
    Some(html! {
        <span class="working">
            { text }<button class="small" onclick={app.on(|| Message::Cancel)}>{ "Cancel" }</button>
        </span>
    })
}

fn listing(app: &App, listing: &Listing) -> Html {
    let lines = listing.lines.iter().map(|answer| {
        let places = answer.locations.iter().take(LISTED_PLACES).map(|&Location { line, .. }| {
            let onclick = app.on(move || Message::GoToLine { input: 0, line });
            let label = format!("Line {line}");
            html! {
                <>{ " " }<button class="position" aria-label={label} {onclick}>{ line }</button></>
            }
        });
        let indent = "  ".repeat(answer.depth.min(MAX_INDENT) as usize);
        html! { <p>{ indent }{ &answer.text }{ for places }</p> }
    });
    html! { <div class="listing"><h3>{ &listing.title }</h3>{ for lines }</div> }
}

fn verdict(outcome: &Outcome) -> Html {
    let kinds = Kind::ALL.into_iter().filter(|&kind| outcome.count(kind) > 0);
    let counts = kinds.map(
        |kind| html! { <span class={kind.name()}>{ kind.counted(outcome.count(kind)) }</span> },
    );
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

fn diagnostics(app: &App, outcome: &Outcome) -> Html {
    let report = &outcome.report;
    html! {
        <>
            { for report.diagnostics.iter().map(|it| diagnostic(app, report, it)) }
            if outcome.unlisted > 0 {
                <li class="unlisted">
                    { outcome.unlisted }{ " more are not listed; " }
                    <code>{ "irpad opt" }</code>{ " prints them all." }
                </li>
            }
            { elsewhere(app, outcome.elsewhere) }
            { strictness(app, outcome.stricter_findings) }
        </>
    }
}

fn elsewhere(app: &App, count: usize) -> Option<Html> {
    let text = format!("Other steps have {count} message{}.", if count == 1 { "" } else { "s" });
    (count > 0).then(|| {
        aside(text, small_button("Show them", app.on_look(|view| view.place = Place::Result)))
    })
}

/// IGC's own verifier lets wide integers through, which surprises those who came for them.
fn strictness(app: &App, count: usize) -> Option<Html> {
    let mut items = Some(&app.items).filter(|_| count > 0)?.clone();
    let lax = items.iter_mut().rfind(|item| item.is_on && item.text == "igc-verify")?;
    (lax.text, lax.part_of) = ("igc-verify<strict>".to_owned(), None);
    let text = format!(
        "igc-verify is IGC's, and lets through {count} more that Gen cannot compile, such as an i128."
    );
    Some(aside(
        text,
        small_button("Use igc-verify<strict>", app.on_edit(Edit::Items(items, Place::Result))),
    ))
}

fn aside(text: String, action: Html) -> Html {
    html! { <li class="unlisted">{ text }{ " " }{ action }</li> }
}

fn diagnostic(app: &App, report: &Report, diagnostic: &Diagnostic) -> Html {
    let subject = diagnostic.subject;
    let place = match (diagnostic.location, diagnostic.output_location) {
        (Some(location), _) => Some(position(subject, location)),
        (None, Some(location)) => Some(format!("output {}", location.line)),
        (None, None) => None,
    };
    let place = place.map(|place| {
        let target = Box::new(diagnostic.clone());
        let onclick = app.on(move || Message::GoToDiagnostic(target.clone()));
        html! { <button class="position" {onclick}>{ place }</button> }
    });
    let notes = diagnostic.notes.iter().map(|note| {
        let location = note.location;
        let onclick = app.on(move || Message::GoTo(subject, location));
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
                        <span class="tag" title="irpad's own rule: IGC lets this through">
                            { "ours" }
                        </span>
                    }
                    { " " }{ introduction(app, report, finding) }
                }
                { " " }{ for remedy(app, report, diagnostic) }
            </p>
            { for notes }
            if let Some(help) = &diagnostic.help {
                <p class="detail">{ help }</p>
            }
        </>
    };
    row(Kind::of(diagnostic), place.unwrap_or_default(), body)
}

/// Where a finding comes from.
fn introduction(app: &App, report: &Report, finding: &Finding) -> Html {
    match finding.introduced_by.and_then(|index| Some((index, report.steps.get(index)?))) {
        Some((index, step)) => {
            let place = Place::of_step(index, &app.items);
            let onclick = app.on_look(move |view| view.place = place);
            html! { <button class="position" {onclick}>{ "introduced by " }{ &step.text }</button> }
        }
        None if finding.introduced_by.is_some() => html! { <span class="tag">{ "new" }</span> },
        None if app.draft.target.is_some() => html! { <span class="tag">{ "also before" }</span> },
        None => html! { <span class="tag">{ "in the input" }</span> },
    }
}

fn position(subject: Subject, location: Location) -> String {
    match subject {
        Subject::Pipeline => "pipeline".into(),
        Subject::LaterSource => format!("after {}:{}", location.line, location.column),
        _ => format!("{}:{}", location.line, location.column),
    }
}

/// The button that adds the pass that removes a finding, or the cause of a warning.
fn remedy(app: &App, report: &Report, diagnostic: &Diagnostic) -> Option<Html> {
    if diagnostic.remedy == Some(Remedy::DropOptnone) {
        let mended = pipeline::prepend(&app.draft.pipeline, "strip-optnone");
        return Some(small_button("Drop optnone", app.on_edit(Edit::Pipeline(mended))));
    }
    let Some(pass) = &diagnostic.finding.as_ref()?.removed_by else {
        return Some(html! { <span class="tag">{ "no pass removes it" }</span> });
    };
    let (verifier, earlier) = report.steps.get(..=diagnostic.step?)?.split_last()?;
    let earlier_uses = earlier.iter().filter(|step| step.pass == verifier.pass).count();
    let mended = pipeline::insert_before(&app.draft.pipeline, pass, &verifier.pass, earlier_uses);
    let onclick = app.on_edit(Edit::Pipeline(mended));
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

fn engine_failure(app: &App, failure: &Failure) -> Html {
    let text: String = match failure {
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
    stopped(app, &text, if let Failure::Crashed(reason) = failure { Some(reason) } else { None })
}

fn stopped(app: &App, text: &str, detail: Option<&str>) -> Html {
    let body = html! {
        <>
            <p>
                { text }{ " Your text is unchanged. " }
                <button class="small" onclick={app.on(|| Message::Show)}>{ "Try again" }</button>
            </p>
            if let Some(detail) = detail {
                <p class="detail">{ detail }</p>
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
