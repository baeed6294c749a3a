//! The keys that work anywhere on the page, and the list of all keys.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use irpad_engine::link::Tab;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;
use yew::html::Scope;

use super::{App, Message, SELECTED_STEP};
use crate::host;

/// Headings, each with keys and what they do.
pub const SHORTCUTS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Anywhere",
        &[
            ("Alt+1 to Alt+4", "IR, Diff, Graph, Run"),
            ("Alt+0", "Go to the steps"),
            ("Ctrl+K", "Add a pass"),
            ("Ctrl+E", "Examples"),
            ("Ctrl+O", "Open a file, or two to compare"),
            ("Ctrl+S", "Download the IR or the graph that is shown"),
            ("Ctrl+Enter", "Run the function"),
            ("F1", "This list"),
        ],
    ),
    (
        "In the steps",
        &[
            ("↑ ↓ Home End", "Walk through them"),
            ("Alt+↑ Alt+↓", "Move the step"),
            ("Space", "Switch it off or on"),
            ("Delete", "Remove it"),
            ("Ctrl+Z", "Undo the last edit of the pipeline"),
        ],
    ),
    (
        "In an editor",
        &[
            ("F12 or Ctrl+click", "Go to the definition"),
            ("Ctrl+I", "Show the type or meaning of the word at the cursor"),
            ("Ctrl+Space", "Complete a name or an opcode"),
            ("Ctrl+F", "Search"),
            ("Ctrl+Shift+[ and ]", "Fold and unfold a function or a block"),
            ("Ctrl+/", "Comment lines out"),
        ],
    ),
    ("In a graph, or on a divider", &[("← ↑ → ↓", "Move it"), ("+ − 0", "Zoom in, zoom out, fit")]),
];

pub fn listen(link: Scope<App>) -> EventListener {
    // Ahead of the editors, which have their own use for some of these keys.
    let options =
        EventListenerOptions { passive: false, ..EventListenerOptions::run_in_capture_phase() };
    EventListener::new_with_options(&window(), "keydown", options, move |event| {
        if event.dyn_ref().is_some_and(|key| perform(key, &link)) {
            event.prevent_default();
            event.stop_propagation();
        }
    })
}

fn perform(event: &KeyboardEvent, link: &Scope<App>) -> bool {
    let is_command = event.ctrl_key() || event.meta_key();
    let key = event.key();
    // Where Alt and a digit type a character that IR needs, such as # or [, they go on doing so.
    let types_text = key.is_ascii() && !key.starts_with(|it: char| it.is_ascii_digit());
    let digit = event.code().strip_prefix("Digit").and_then(|it| it.parse::<usize>().ok());
    match (is_command, event.alt_key(), key.as_str(), digit.filter(|_| !types_text)) {
        _ if event.shift_key() => return false,
        (false, true, _, Some(0)) => host::focus(SELECTED_STEP),
        (false, true, _, Some(number @ 1..=4)) => {
            link.send_message(Message::look(move |view| view.tab = Some(Tab::ALL[number - 1])));
        }
        (true, false, "k", _) => host::click("[popovertarget=passes]"),
        (true, false, "e", _) => host::click("[popovertarget=examples]"),
        (true, false, "o", _) => host::pick_files(),
        (true, false, "s", _) => link.send_message(Message::Download),
        (true, false, "Enter", _) => link.send_message(Message::Run),
        (false, false, "F1", _) => host::click("[popovertarget=shortcuts]"),
        _ => return false,
    }
    true
}
