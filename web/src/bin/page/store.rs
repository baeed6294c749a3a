//! Bindings to `web/ts/store.ts`, which keeps drafts and logs in the browser.

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::{Array, Promise};

/// A row of the list of recent drafts and logs.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recent {
    pub key: String,
    pub label: String,
    /// When it was last changed, in the user's words for dates.
    pub when: String,
    pub is_log: bool,
}

#[wasm_bindgen(raw_module = "irpad:host")]
extern "C" {
    /// Makes the current entry's draft the one that is saved to. If the entry has one, resolves to
    /// it, to `undefined` if it is gone, or to `null` if the entry has been left meanwhile.
    #[wasm_bindgen(js_name = enterEntry)]
    pub fn enter_entry() -> Option<Promise>;

    /// Gives the draft on the screen an entry of its own. A link stays one step back.
    #[wasm_bindgen(js_name = claimEntry)]
    pub fn claim_entry();

    /// Starts an entry for the draft with this key, or for a new one.
    #[wasm_bindgen(js_name = pushEntry)]
    pub fn push_entry(key: Option<String>);

    /// Only a draft with a label is listed.
    #[wasm_bindgen(js_name = saveDraft)]
    pub fn save_draft(draft: &JsValue, label: Option<String>, log: Option<String>);

    /// Gives the key of the log that these `File`s make.
    #[wasm_bindgen(js_name = saveLog)]
    pub fn save_log(files: &Array) -> String;

    /// Resolves to the `File`s, or to `undefined`.
    #[wasm_bindgen(js_name = loadLog)]
    pub fn load_log(key: &str) -> Promise;

    /// Resolves to [`Recent`]s, the newest first.
    #[wasm_bindgen(js_name = listRecent)]
    pub fn list_recent() -> Promise;

    /// Resolves as [`list_recent`] then does.
    #[wasm_bindgen(js_name = deleteRecent)]
    pub fn delete_recent(key: &str) -> Promise;

    /// `listener` is called when the user's work could not be stored.
    #[wasm_bindgen(js_name = onStoreFailure)]
    pub fn on_failure(listener: &JsValue);
}
