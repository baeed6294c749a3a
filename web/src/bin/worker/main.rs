//! The only wasm that links the compiler. A worker has it serve `jobs`, and the npm package makes
//! `calls` of it.

mod calls;
mod jobs;

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
