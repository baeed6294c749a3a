//! The worker: the only code in the browser that links the compiler.

use gloo::events::EventListener;
use irpad_engine::{CHECK_BUDGET, CheckReport};
use irpad_web::draft::Draft;
use irpad_web::outcome::Outcome;
use irpad_web::protocol::{Answer, Job, Reply, Task};
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, js_sys};

// A panic here is reported: the hook tells the page, which replaces the worker.
fn main() {
    std::panic::set_hook(Box::new(|panic| send(&Reply::Panicked(panic.to_string()))));
    EventListener::new(&scope(), "message", |event| {
        let message = event.unchecked_ref::<MessageEvent>().data();
        let Job { task, draft } =
            serde_wasm_bindgen::from_value(message).expect("the page sends jobs");
        send(&Reply::Done(match task {
            Task::Run => Answer::Ran(run(&draft)),
            Task::Check => Answer::Checked(check(&draft)),
        }));
    })
    .forget();
    send(&Reply::Ready(irpad_engine::passes()));
}

fn run(draft: &Draft) -> Outcome {
    let performance = scope().performance().expect("workers have a clock");
    let clock = || performance.now();
    Outcome::new(irpad_engine::run(draft.source.as_bytes(), &draft.request(), &clock), draft)
}

fn check(draft: &Draft) -> CheckReport {
    let mut report = irpad_engine::check(draft.source.as_bytes(), &draft.request(), CHECK_BUDGET);
    // The page has these from the run.
    report.diagnostics.clear();
    report
}

fn send(reply: &Reply) {
    let message = serde_wasm_bindgen::to_value(reply).expect("a reply is plain data");
    scope().post_message(&message).expect("plain data can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
