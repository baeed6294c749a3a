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
mod toolbar;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::App;
use crate::history;
pub use notice::Notice;

pub fn page(app: &App) -> Html {
    html! {
        <>
            { if history::is_embedded() { toolbar::way_out(app) } else { toolbar::toolbar(app) } }
            <main aria-busy={app.busy.to_string()}>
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
