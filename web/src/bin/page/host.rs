//! Bindings to `web/ts/host.ts`. The bundler resolves the module's name.

use wasm_bindgen::prelude::*;
use web_sys::js_sys::Promise;
use web_sys::{Element, Worker};

#[wasm_bindgen(raw_module = "irpad:host")]
extern "C" {
    #[wasm_bindgen(catch, js_name = spawnWorker)]
    pub fn spawn_worker() -> Result<Worker, JsValue>;

    #[wasm_bindgen(js_name = copyToClipboard)]
    pub fn copy_to_clipboard(text: &str) -> Promise;

    pub type CodeEditor;

    #[wasm_bindgen(static_method_of = CodeEditor)]
    pub fn input(on_edit: &JsValue) -> CodeEditor;

    #[wasm_bindgen(static_method_of = CodeEditor)]
    pub fn output() -> CodeEditor;

    #[wasm_bindgen(method, getter)]
    pub fn element(this: &CodeEditor) -> Element;

    /// In UTF-16 units, and without building the text.
    #[wasm_bindgen(method, getter)]
    pub fn length(this: &CodeEditor) -> usize;

    #[wasm_bindgen(method)]
    pub fn text(this: &CodeEditor) -> String;

    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &CodeEditor, text: &str);

    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &CodeEditor, marks: JsValue);

    #[wasm_bindgen(method, js_name = scrollToTop)]
    pub fn scroll_to_top(this: &CodeEditor);

    #[wasm_bindgen(method)]
    pub fn select(this: &CodeEditor, start: usize, end: usize);

    #[wasm_bindgen(method)]
    pub fn focus(this: &CodeEditor);
}
