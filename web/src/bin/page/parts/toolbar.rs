//! The bar at the top.

use irpad_engine::Subject;
use irpad_web::outcome::Kind;
use yew::prelude::*;

use super::{choice, menus, share, typed};
use crate::app::{App, Edit, Message, ShareMessage};
use crate::host;

pub fn toolbar(app: &App) -> Html {
    let compares = app.draft.target.is_some();
    let copy_link = app.on(|| Message::Share(ShareMessage::CopyLink));
    html! {
        <header class="toolbar">
            <h1>{ "irpad" }</h1>
            { menus::examples(app) }
            <button onclick={|_| host::pick_files()}>{ "Open" }</button>
            { menus::recent(app) }
            { choice("Mode", [
                ("Passes", !compares, app.on_edit(Edit::Compare(false))),
                ("Compare", compares, app.on_edit(Edit::Compare(true))),
            ]) }
            <div class="pipeline">
                if !compares {
                    { pipeline_field(app) }
                    { menus::passes(app) }
                } else {
                    <input
                        value={app.draft.title.clone()}
                        placeholder="Title"
                        aria-label="Title"
                        autocomplete="off"
                        oninput={app.link.callback(|event| Message::Edit(Edit::Title(typed(&event))))}
                    />
                }
            </div>
            { share::dialog(app) }
            <button class="primary" onclick={copy_link}>{ "Copy link" }</button>
            <a href="passes.html" target="_blank" title="The pass reference">{ "Reference" }</a>
            <menus::Shortcuts />
        </header>
    }
}

/// All that stands for the toolbar in a frame.
pub fn way_out(app: &App) -> Html {
    let onclick = app.on(|| Message::Share(ShareMessage::OpenElsewhere));
    let draft = &app.draft;
    html! {
        <header class="embedded">
            <code class="title">{ if draft.target.is_some() { &draft.title } else { &draft.pipeline } }</code>
            <button class="small" {onclick}>{ "Open in playground" }</button>
        </header>
    }
}

fn pipeline_field(app: &App) -> Html {
    let mut diagnostics = app.outcome().into_iter().flat_map(|it| &it.report.diagnostics);
    let is_invalid =
        diagnostics.any(|it| it.subject == Subject::Pipeline && Kind::of(it) == Kind::Error);
    html! {
        <input
            id="pipeline"
            ref={&app.pipeline_field}
            value={app.draft.pipeline.clone()}
            placeholder="Pipeline, such as sroa,instcombine"
            aria-label="Pipeline"
            aria-invalid={is_invalid.to_string()}
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            oninput={app.link.callback(|event| Message::Edit(Edit::TypedPipeline(typed(&event))))}
        />
    }
}
