//! Only as much of the engine as shows a Gen pipeline's result and makes a demo's link, built for
//! size, so that the first result need not wait for the other passes, the checker or the reducer.

use irpad_engine::lacks_a_pass_of;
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
        send(match task {
            Task::Chore(Chore::Link) => {
                Reply::Done(Answer::Made(Ok(link_to(&Shared::from(draft).into_state()))))
            }
            Task::Show if can_show(&draft) => Reply::Done(workbench.show(draft, clock)),
            _ => Reply::Declined(draft.into()),
        });
    });
}

fn can_show(draft: &Draft) -> bool {
    !draft.view.shows_points_to && (draft.target.is_some() || !lacks_a_pass_of(&draft.pipeline))
}
