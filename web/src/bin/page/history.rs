//! Keeps drafts in the tab's history, so that Back, Forward and a reload lose nothing.
//!
//! An entry holds either a link, in its address, or a draft, in its state. So the address bar never
//! shows a link to anything but what is on screen, and holds no IR until the user asks for a link.

use gloo::utils::{history, window};
use irpad_engine::{PAGE_INPUT_LIMIT, link};
use irpad_web::draft::Draft;
use irpad_web::link::Shared;
use irpad_web::snippets::EMBED_QUERY;
use wasm_bindgen::JsValue;

/// What the current entry holds, if anything.
pub fn current() -> Result<Option<Shared>, link::Error> {
    if let Some(fragment) = fragment() {
        return Ok(Some(link::decode(&fragment, PAGE_INPUT_LIMIT)?.into()));
    }
    let draft = history().state().ok().and_then(|it| serde_wasm_bindgen::from_value(it).ok());
    Ok(draft.map(|draft: Draft| draft.into()))
}

/// Updates the current entry, unless that is a link, which stays one step back.
pub fn save(draft: &Draft) {
    match fragment() {
        Some(_) => push(draft),
        None => store(draft, web_sys::History::replace_state_with_url),
    }
}

/// Looking at a link in another way is no reason to leave it.
pub fn is_link() -> bool {
    fragment().is_some()
}

/// Starts a new entry.
pub fn push(draft: &Draft) {
    store(draft, web_sys::History::push_state_with_url);
}

/// Saves `draft` if the current entry is still blank, as on a first visit.
pub fn fill_if_blank(draft: &Draft) {
    if current() == Ok(None) {
        save(draft);
    }
}

/// Turns the current entry into `link`.
pub fn show_link(link: &str) {
    // If the browser refuses, the address is merely not the link.
    let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(link));
}

/// The page's address without its fragment.
pub fn page_url() -> String {
    let url = window().location().href().unwrap_or_default();
    url.split('#').next().unwrap_or_default().to_owned()
}

/// The folder that the page is in, with its last slash.
pub fn site_url() -> String {
    let url = page_url();
    let path = url.split('?').next().unwrap_or_default();
    path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned()
}

/// In a frame the history is the host page's, and not ours to add to.
pub fn is_embedded() -> bool {
    window().location().search().is_ok_and(|query| query == EMBED_QUERY)
}

fn fragment() -> Option<String> {
    window().location().hash().ok().filter(|fragment| !fragment.is_empty())
}

type Write = fn(&web_sys::History, &JsValue, &str, Option<&str>) -> Result<(), JsValue>;

fn store(draft: &Draft, write: Write) {
    if !is_embedded()
        && let Ok(state) = serde_wasm_bindgen::to_value(draft)
    {
        // Browsers cap an entry's size. A draft above the cap still has the editor's undo.
        let _ = write(&history(), &state, "", Some(&page_url()));
    }
}
