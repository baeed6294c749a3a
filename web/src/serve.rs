//! A worker's side of the [protocol](crate::protocol): takes jobs from the page or from a demo.

use std::io::{self, BufReader, Read};

use gloo::events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync, MessageEvent, js_sys};

use crate::log::{CHUNK_BYTES, Files};
use crate::protocol::{Display, Job, Reply};
use crate::workbench::catalogue;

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

/// An array of `File`s, for a job that reads them.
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

    fn open(&self, index: usize) -> (Box<dyn Read>, f64) {
        let file = self.files().nth(index).expect("one of the named files");
        let size = file.size();
        (
            Box::new(BufReader::with_capacity(
                CHUNK_BYTES as usize,
                Slices { file, position: 0.0 },
            )),
            size,
        )
    }
}

struct Slices {
    file: File,
    position: f64,
}

impl Read for Slices {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let Self { file, position } = self;
        let slice = file.slice_with_f64_and_f64(*position, *position + bytes.len() as f64);
        let buffer = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        let unreadable =
            |_| io::Error::other(format!("{} could not be read; it may have changed", file.name()));
        let read = js_sys::Uint8Array::new(&buffer.map_err(unreadable)?.into());
        read.copy_to(&mut bytes[..read.length() as usize]);
        *position += f64::from(read.length());
        Ok(read.length() as usize)
    }
}

pub fn send(reply: Reply<Display>) {
    let message = serde_wasm_bindgen::to_value(&reply).expect("a reply is plain data");
    scope().post_message(&message).expect("plain data can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
