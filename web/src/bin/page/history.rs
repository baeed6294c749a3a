//! The tab's history. An entry holds either a link, in its address, or the key of a draft in the
//! browser's store, so the address holds no IR until the user asks for a link.

use gloo::utils::{history, window};
use irpad_engine::{PAGE_INPUT_LIMIT, link};
use irpad_web::draft::Draft;
use irpad_web::link::Shared;
use irpad_web::snippets::EMBED_QUERY;
use wasm_bindgen::JsValue;

use crate::desk::to_js;
use crate::store;

/// What the address holds, if it has a fragment.
pub fn link() -> Option<Result<Shared, link::Error>> {
    let fragment = window().location().hash().ok().filter(|fragment| !fragment.is_empty())?;
    Some(link::decode(&fragment, PAGE_INPUT_LIMIT).map(Shared::from))
}

/// Stores the draft under the key of the entry that it was opened in.
pub fn save(draft: &Draft) {
    let label = (!draft.is_given).then(|| draft.label());
    store::save_draft(&to_js(draft), label, draft.log.as_ref().map(|log| log.key.clone()));
}

/// Starts a new entry.
pub fn push(draft: &Draft) {
    store::push_entry(None);
    save(draft);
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

pub fn is_embedded() -> bool {
    window().location().search().is_ok_and(|query| query == EMBED_QUERY)
}
