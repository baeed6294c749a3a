//! Only as much of the engine as shows a pipeline's result and makes a demo's link, built for size,
//! so that the first result need not wait for the checker, the interpreter or the reducer.

use irpad_web::chore::{Chore, link_to};
use irpad_web::draft::Draft;
use irpad_web::link::Shared;
use irpad_web::protocol::{Answer, Job, Reply, Task};
use irpad_web::serve::{self, send};
use irpad_web::workbench::Workbench;
use wasm_bindgen::prelude::wasm_bindgen;

const REHEARSAL: &str = "define i128 @f(ptr %p) {
  %x = load i128, ptr %p, align 8
  %y = add i128 %x, 1
  ret i128 %y
}";

fn main() {}

#[wasm_bindgen]
pub fn serve() {
    let mut workbench = Workbench::default();
    // A browser compiles each function at its first call, and the page is still loading.
    let (source, pipeline) = (REHEARSAL.into(), "expand-large-integers,igc-verify".into());
    workbench.show(Draft { source, pipeline, ..Draft::default() }, &|| 0.0);
    serve::serve(move |Job { task, draft }, _, clock| {
        send(Reply::Done(match task {
            Task::Show => workbench.show(draft, clock),
            Task::Chore(Chore::Link) => {
                Answer::Made(Ok(link_to(&Shared::from(draft).into_state())))
            }
            _ => panic!("this job needs the whole engine"),
        }));
    });
}
