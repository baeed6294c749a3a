//! The page's layout. Each part is a function of the state.

mod checks;
mod inputs;
mod log;
mod menus;
mod messages;
mod notice;
mod output;
mod run;
mod share;
mod steps;
mod test;
mod toolbar;
mod widths;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{App, Message, Pane};
use crate::history;
pub use notice::Notice;

pub fn page(app: &App) -> Html {
    let [inputs, steps] = app.folded_panes;
    let class = classes!(inputs.then_some("without-inputs"), steps.then_some("without-steps"));
    html! {
        <>
            { if history::is_embedded() { toolbar::way_out(app) } else { toolbar::toolbar(app) } }
            <main aria-busy={app.busy.to_string()} {class}>
                { inputs::pane(app) }
                { divider("input", "Width of the input") }
                { app.log.as_ref().map_or_else(|| steps::pane(app), |it| log::pane(app, it)) }
                { divider("steps", "Width of the steps") }
                { output::pane(app) }
                { divider("messages", "Height of the messages") }
                { messages::pane(app) }
                { notice::area(app) }
            </main>
        </>
    }
}

/// `web/ts/divider.ts` makes it work.
fn divider(pane: &'static str, label: &'static str) -> Html {
    html! { <pane-divider {pane} aria-label={label} /> }
}

fn fold_button(app: &App, pane: Pane, name: &str) -> Html {
    let (sign, verb) =
        if app.folded_panes[pane as usize] { ("»", "Show") } else { ("«", "Hide") };
    let (label, onclick) = (format!("{verb} the {name}"), app.on(move || Message::Fold(pane)));
    html! { <button class="small fold" aria-label={label.clone()} title={label} {onclick}>{ sign }</button> }
}

fn small_button(label: impl Into<Html>, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="small" {onclick}>{ label.into() }</button> }
}

fn checkbox(label: &'static str, checked: bool, onchange: Callback<Event>) -> Html {
    html! { <label><input type="checkbox" {checked} {onchange} />{ label }</label> }
}

/// Buttons of which one is pressed.
fn choice<const N: usize>(
    label: &'static str,
    options: [(&'static str, bool, Callback<MouseEvent>); N],
) -> Html {
    let button = |(name, is_pressed, onclick): (&str, bool, Callback<MouseEvent>)| {
        html! { <button aria-pressed={is_pressed.to_string()} {onclick}>{ name }</button> }
    };
    html! { <div class="choice" role="group" aria-label={label}>{ for options.map(button) }</div> }
}

/// What is in the field that an event came from.
fn typed(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}
