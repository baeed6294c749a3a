//! The pane that shows the selected step: as code, a diff, a graph or a run.

use irpad_engine::link::Tab;
use irpad_engine::timeline::Filter;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{checkbox, choice, run, small_button};
use crate::app::{App, Message};

pub fn pane(app: &App) -> Html {
    let (view, shown) = (&app.draft.view, app.draft.tab());
    let is_stale = app.outcome().is_none_or(|outcome| !outcome.has_run());
    let tabs =
        Tab::ALL.map(|tab| (name(tab), shown == tab, app.on_look(move |it| it.tab = Some(tab))));
    let is_of_module = shown == Tab::Graph && view.shows_points_to;
    html! {
        <section class={classes!("output", is_stale.then_some("stale"))} aria-label="Output">
            <header>
                { choice("View", tabs) }
                if !is_of_module { { function_picker(app) }{ filters(app) } }
                if is_stale && app.desk.output().length() > 0 {
                    <span>{ "from the last run that worked" }</span>
                }
                <span class="actions">{ actions(app) }</span>
            </header>
            <div class="body">
                if shown == Tab::Run { { run::panel(app) } }
                { Html::VRef(app.desk.stage().into()) }
            </div>
        </section>
    }
}

fn function_picker(app: &App) -> Html {
    let Some(outcome) = app.outcome().filter(|it| it.functions.len() > 1) else { return html! {} };
    let options = outcome.functions.iter().map(|function| {
        html! {
            <option
                key={function.name.as_str()}
                value={function.name.clone()}
                selected={outcome.function.as_ref() == Some(&function.name)}
            >
                { &function.name }{ if function.is_changed { " (changed)" } else { "" } }
            </option>
        }
    });
    let onchange = app.link.callback(|event: Event| {
        let name = event.target_unchecked_into::<HtmlSelectElement>().value();
        Message::look(|view| view.filter.function = Some(name).filter(|name| !name.is_empty()))
    });
    html! {
        <select aria-label="Function" {onchange}>
            if app.draft.tab() != Tab::Graph {
                <option value="" selected={outcome.function.is_none()}>{ "All functions" }</option>
            }
            <>{ for options }</>
        </select>
    }
}

fn filters(app: &App) -> Html {
    type Switch = fn(&mut Filter) -> &mut bool;
    let switches: [(&str, Switch); 3] = [
        ("Metadata", |filter| &mut filter.hide_metadata),
        ("Attributes", |filter| &mut filter.hide_attributes),
        ("Debug info", |filter| &mut filter.hide_debug_info),
    ];
    let mut filter = app.draft.view.filter.clone();
    let hidden = switches.iter().filter(|(_, switch)| *switch(&mut filter)).count();
    let boxes = switches.map(|(name, switch)| {
        checkbox(
            name,
            *switch(&mut filter),
            app.on_look(move |view| *switch(&mut view.filter) ^= true),
        )
    });
    let summary = if hidden > 0 { format!("Hide ({hidden})") } else { "Hide…".to_owned() };
    html! {
        <details class="filters">
            <summary>{ summary }</summary>
            <div>{ for boxes }</div>
        </details>
    }
}

fn actions(app: &App) -> Html {
    let view = &app.draft.view;
    let button = |name: &str, message: fn() -> Message| small_button(name, app.on(message));
    let wrap = checkbox("Wrap", view.is_wrapped, app.on_look(|view| view.is_wrapped ^= true));
    match app.draft.tab() {
        Tab::Code | Tab::Run => Html::from_iter([
            wrap,
            button("Copy", || Message::CopyOutput),
            button("Download", || Message::Download),
        ]),
        Tab::Diff => {
            let layout = |name, is_side_by_side| {
                let choose = app.on_look(move |view| view.is_side_by_side = is_side_by_side);
                (name, view.is_side_by_side == is_side_by_side, choose)
            };
            Html::from_iter([
                wrap,
                choice("Layout", [layout("Unified", false), layout("Side by side", true)]),
            ])
        }
        Tab::Graph => {
            let graph = |name, shows_points_to| {
                let choose = app.on_look(move |view| view.shows_points_to = shows_points_to);
                (name, view.shows_points_to == shows_points_to, choose)
            };
            html! {
                <>
                    { choice("Graph", [graph("Control flow", false), graph("Points-to", true)]) }
                    { button("Save SVG", || Message::Download) }
                </>
            }
        }
    }
}

fn name(tab: Tab) -> &'static str {
    match tab {
        Tab::Code => "IR",
        Tab::Diff => "Diff",
        Tab::Graph => "Graph",
        Tab::Run => "Run",
    }
}
