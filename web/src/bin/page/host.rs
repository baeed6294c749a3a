//! Bindings to `web/ts/host.ts`. The bundler resolves the module's name.

use wasm_bindgen::prelude::*;
use web_sys::js_sys::Promise;
use web_sys::{Element, Worker};

#[wasm_bindgen(raw_module = "irpad:host")]
extern "C" {
    #[wasm_bindgen(catch, js_name = spawnWorker)]
    pub fn spawn_worker(is_viewer: bool) -> Result<Worker, JsValue>;

    #[wasm_bindgen(js_name = pageRoot)]
    pub fn page_root() -> Element;

    #[wasm_bindgen(js_name = showPage)]
    pub fn show_page();

    #[wasm_bindgen(js_name = finishLoading)]
    pub fn finish_loading();

    #[wasm_bindgen(js_name = copyToClipboard)]
    pub fn copy_to_clipboard(text: &str) -> Promise;

    /// Resolves to the address of that release on this host, if it is there.
    #[wasm_bindgen(js_name = findRelease)]
    pub fn find_release(version: &str) -> Promise;

    pub fn download(name: &str, text: &str);

    /// `is_log` is asked about the first bytes of a paste. `on_files` gets an array of `File`s, or
    /// a string that says why there are none.
    #[wasm_bindgen(js_name = acceptFiles)]
    pub fn accept_files(head_length: usize, is_log: &JsValue, on_files: &JsValue);

    /// Scrolls to the element without giving it the focus.
    pub fn reveal(selector: &str);

    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files();

    /// Clicks the element, which for a menu's button opens the menu.
    pub fn click(selector: &str);

    pub fn focus(selector: &str);

    #[wasm_bindgen(js_name = syncSelects)]
    pub fn sync_selects();

    pub type Desk;

    /// `on_edit` is told whether all of a text was replaced.
    #[wasm_bindgen(constructor)]
    pub fn new(on_edit: &JsValue, on_block: &JsValue) -> Desk;

    /// 0 is the source, and 1 the target of a comparison.
    #[wasm_bindgen(method)]
    pub fn input(this: &Desk, index: usize) -> CodeEditor;

    #[wasm_bindgen(method, getter)]
    pub fn output(this: &Desk) -> CodeEditor;

    #[wasm_bindgen(method, getter)]
    pub fn before(this: &Desk) -> CodeEditor;

    /// Where the picture is shown.
    #[wasm_bindgen(method, getter)]
    pub fn stage(this: &Desk) -> Element;

    #[wasm_bindgen(method)]
    pub fn show(this: &Desk, display: &JsValue);

    #[wasm_bindgen(method)]
    pub fn clear(this: &Desk);

    #[wasm_bindgen(method)]
    pub fn keep(this: &Desk);

    #[wasm_bindgen(method, js_name = setWrapped)]
    pub fn set_wrapped(this: &Desk, is_wrapped: bool);

    #[wasm_bindgen(method, js_name = setGlossary)]
    pub fn set_glossary(this: &Desk, glossary: &str);

    /// An editor's place in `desk::EDITORS`, and the first and last line that are selected in it.
    #[wasm_bindgen(method, js_name = selectedLines)]
    pub fn selected_lines(this: &Desk) -> Vec<u32>;

    #[wasm_bindgen(method, js_name = selectLines)]
    pub fn select_lines(this: &Desk, editor: usize, first: u32, last: u32);

    #[wasm_bindgen(method, js_name = saveGraph)]
    pub fn save_graph(this: &Desk);

    pub type CodeEditor;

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

    #[wasm_bindgen(method, js_name = setRemarks)]
    pub fn set_remarks(this: &CodeEditor, remarks: JsValue);

    #[wasm_bindgen(method, js_name = scrollToTop)]
    pub fn scroll_to_top(this: &CodeEditor);

    #[wasm_bindgen(method)]
    pub fn select(this: &CodeEditor, start: usize, end: usize);

    /// Lines count from 1.
    #[wasm_bindgen(method, js_name = selectLine)]
    pub fn select_line(this: &CodeEditor, line: usize);

    #[wasm_bindgen(method)]
    pub fn focus(this: &CodeEditor);
}
