//! The share dialog: the link and its length, ways to shorten it, and exports.

use gloo::utils::window;
use irpad_engine::reduce::{Condition, Reduction};
use irpad_web::chore::Chore;
use yew::prelude::*;

use super::{choice, typed};
use crate::app::{App, Export, MAX_LINK_LENGTH, Message, ReduceMessage, ShareMessage};

/// The most characters that a message may have in each.
const SERVICES: [(&str, usize); 3] = [("Discord", 2000), ("Slack", 4000), ("GitHub", 8000)];

pub fn dialog(app: &App) -> Html {
    let remark = app.sharing.remark.as_ref().or(app.reducing.refusal.as_ref());
    html! {
        <>
            <button class="opener" popovertarget="share" onclick={on(app, ShareMessage::Prepare)}>
                { "Share" }
            </button>
            <div id="share" class="dialog" popover="auto" role="dialog" aria-label="Share">
                <h2>{ "Link" }</h2>
                <div role="status" aria-label="Length">{ length(app) }</div>
                <p class="buttons">
                    { button(app, "Copy the link", ShareMessage::CopyLink) }
                    { button(app, "Save as a file", ShareMessage::SaveFile) }
                </p>
                <h2>{ "Before you share" }</h2>
                <p class="buttons">
                    { button(app, "Strip metadata", ShareMessage::Perform(Chore::StripMetadata)) }
                    { button(app, "Anonymize", ShareMessage::Perform(Chore::Anonymize)) }
                    { button(app, "Replace names only", ShareMessage::Perform(Chore::AnonymizeKeepingStrings)) }
                </p>
                <h2>{ "Reduce" }</h2>
                if app.reducing.is_under_way { { reducing(app) } } else { { conditions(app) } }
                <h2>{ "Export" }</h2>
                { exports(app) }
                <p class="warning" role="status" aria-label="Remark">{ remark.map(|it| sentence(it)) }</p>
            </div>
        </>
    }
}

fn length(app: &App) -> Html {
    let Some(link) = &app.sharing.link else { return html! { <p>{ "Making the link…" }</p> } };
    let service = |(name, limit): (&str, usize)| {
        let (class, verdict) =
            if link.len() <= limit { ("good", "fits") } else { ("error", "too long") };
        let limit = format!("{},000", limit / 1000);
        html! { <li>{ format!("{name} ({limit}): ") }<span {class}>{ verdict }</span></li> }
    };
    html! {
        <>
            <ul class="lengths">
                <li><b>{ link.len() }{ " characters" }</b></li>
                { for SERVICES.map(service) }
            </ul>
            if link.len() > MAX_LINK_LENGTH {
                <p class="error">{ "Browsers open no link this long. Save it as a file." }</p>
            }
            if is_local() {
                <p class="warning">
                    { "This page is served from your own computer, so the link will not open for \
                       others. A saved file opens in any copy of irpad." }
                </p>
            }
        </>
    }
}

fn is_local() -> bool {
    let host = window().location().hostname().unwrap_or_default();
    ["localhost", "[::1]", "0.0.0.0", ""].contains(&host.as_str())
        || host.ends_with(".localhost")
        || host.starts_with("127.")
}

fn conditions(app: &App) -> Html {
    let start = |condition: Condition| {
        app.on(move || Message::Reduce(ReduceMessage::Start(condition.clone())))
    };
    let text = app.message_to_keep();
    let oninput = app.link.callback(|event| Message::Reduce(ReduceMessage::Typed(typed(&event))));
    html! {
        <div class="conditions">
            <button onclick={start(Condition::Differs)}>{ "Keep the difference" }</button>
            <span>{ if app.differs() { "that the checker found" } else { "(none found so far)" } }</span>
            <button disabled={text.is_empty()} onclick={start(Condition::Diagnostic(text.clone()))}>
                { "Keep the message" }
            </button>
            <input
                aria-label="Text of the message to keep"
                placeholder="a part of its text"
                spellcheck="false"
                value={text}
                {oninput}
            />
        </div>
    }
}

fn reducing(app: &App) -> Html {
    let account = |best: &Reduction| {
        let [from, to] = [best.original_size, best.size].map(|size| size.instructions);
        format!(
            "{to} of {from} instructions left after {} tries; {}…",
            best.candidates, best.trying
        )
    };
    html! {
        <p class="buttons">
            <button onclick={app.on(|| Message::Reduce(ReduceMessage::Stop))}>{ "Stop and keep" }</button>
            <span>{ app.reducing.best.as_ref().map_or("Checking the input…".into(), account) }</span>
        </p>
    }
}

fn exports(app: &App) -> Html {
    let kinds = [
        ("Report", Export::Report),
        ("lit test", Export::LitTest),
        ("Alive2 pair", Export::Alive2Pair),
        ("Command", Export::CommandLine),
        ("Live demo", Export::Element),
        ("iframe", Export::Iframe),
    ];
    let option = |(name, kind)| {
        (name, app.sharing.export == Some(kind), on(app, ShareMessage::Export(kind)))
    };
    html! {
        <>
            <div class="buttons">
                { choice("Export", kinds.map(option)) }
                if app.sharing.exported.is_some() {
                    { button(app, "Copy the text", ShareMessage::CopyExport) }
                }
            </div>
            if let Some(text) = &app.sharing.exported {
                <textarea aria-label="Exported text" readonly=true wrap="off" value={text.clone()} />
            } else if app.sharing.export.is_some() && app.sharing.remark.is_none() {
                <p>{ if app.sharing.chore.is_some() { "Working…" } else { "Waiting for the verdict…" } }</p>
            }
        </>
    }
}

fn button(app: &App, label: &'static str, message: ShareMessage) -> Html {
    html! { <button onclick={on(app, message)}>{ label }</button> }
}

fn on(app: &App, message: ShareMessage) -> Callback<MouseEvent> {
    app.on(move || Message::Share(message))
}

/// The engine's messages start in lower case and have no full stop.
fn sentence(message: &str) -> String {
    let mut letters = message.trim_end_matches('.').chars();
    letters
        .next()
        .map(|first| first.to_ascii_uppercase())
        .into_iter()
        .chain(letters)
        .chain(['.'])
        .collect()
}
