//! The worker: the only code in the browser that links the compiler.

use gloo::events::EventListener;
use irpad_web::protocol::{Display, Reply};
use irpad_web::workbench::{Workbench, catalogue};
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, js_sys};

// A panic here is reported: the hook tells the page, which replaces the worker.
fn main() {
    std::panic::set_hook(Box::new(|panic| send(&Reply::Panicked(panic.to_string()))));
    let performance = scope().performance().expect("workers have a clock");
    let mut workbench = Workbench::default();
    EventListener::new(&scope(), "message", move |event| {
        let message = event.unchecked_ref::<MessageEvent>().data();
        let job = serde_wasm_bindgen::from_value(message).expect("the page sends jobs");
        workbench.work(job, &|| performance.now(), &mut |reply| send(&reply));
    })
    .forget();
    send(&Reply::Ready(catalogue()));
}

fn send(reply: &Reply<Display>) {
    let message = serde_wasm_bindgen::to_value(reply).expect("a reply is plain data");
    scope().post_message(&message).expect("plain data can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
