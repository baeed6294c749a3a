//! A worker's side of the [protocol](crate::protocol): takes jobs from the page or from a demo.

use gloo::events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync, MessageEvent, js_sys};

use crate::log::Files;
use crate::protocol::{Display, Job, Reply};
use crate::workbench::catalogue;

const CHUNK_BYTES: f64 = 4e6;

/// Hands each job to `work`, with its files and a clock. A panic there is reported: the hook tells
/// the page, which replaces the worker.
pub fn serve(mut work: impl FnMut(Job, &dyn Files, &dyn Fn() -> f64) + 'static) {
    std::panic::set_hook(Box::new(|panic| send(Reply::Panicked(panic.to_string()))));
    let performance = scope().performance().expect("workers have a clock");
    EventListener::new(&scope(), "message", move |event| {
        let message = event.unchecked_ref::<MessageEvent>().data();
        let files = Attached(js_sys::Reflect::get(&message, &"files".into()).unwrap_or_default());
        let job = serde_wasm_bindgen::from_value(message).expect("the page sends jobs");
        work(job, &files, &|| performance.now());
    })
    .forget();
    send(Reply::Ready(catalogue()));
}

/// An array of `File`s, for a job about a log.
struct Attached(JsValue);

impl Attached {
    fn files(&self) -> impl Iterator<Item = File> {
        js_sys::Array::from(&self.0).into_iter().map(JsCast::unchecked_into)
    }
}

impl Files for Attached {
    fn names(&self) -> Vec<String> {
        self.files().map(|file| file.name()).collect()
    }

    fn read(&self, index: usize, take: &mut dyn FnMut(&[u8], f64)) -> Result<(), String> {
        let file = self.files().nth(index).expect("one of the named files");
        let unreadable = |_| format!("{} could not be read; it may have changed", file.name());
        let (reader, mut start) = (FileReaderSync::new().map_err(unreadable)?, 0.0);
        while start < file.size() {
            let end = file.size().min(start + CHUNK_BYTES);
            let chunk = file.slice_with_f64_and_f64(start, end).map_err(unreadable)?;
            let buffer = reader.read_as_array_buffer(&chunk).map_err(unreadable)?;
            take(&js_sys::Uint8Array::new(&buffer).to_vec(), end / file.size());
            start = end;
        }
        Ok(())
    }
}

pub fn send(reply: Reply<Display>) {
    let message = serde_wasm_bindgen::to_value(&reply).expect("a reply is plain data");
    scope().post_message(&message).expect("plain data can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
