//! The whole engine, built for speed. A worker has it serve jobs, and the npm package makes `calls`
//! of it.

mod calls;

use irpad_web::serve::{self, send};
use irpad_web::workbench::Workbench;
use wasm_bindgen::prelude::wasm_bindgen;

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[wasm_bindgen]
pub fn serve() {
    let mut workbench = Workbench::default();
    serve::serve(move |job, files, clock| workbench.work(job, files, clock, &mut send));
}
