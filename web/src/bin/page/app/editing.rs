//! What the user does to the code, the pipeline and the title.

use irpad_engine::PipelineItem;
use irpad_engine::link::{Place, View};
use irpad_web::pipeline;

use super::{App, SELECTED_STEP};

#[derive(Clone)]
pub enum Edit {
    Source {
        is_replaced: bool,
    },
    TypedPipeline(String),
    Pipeline(String),
    /// The pipeline was edited as a list. This row is to be selected.
    Items(Vec<PipelineItem>, Place),
    AddPass(String),
    UndoPipeline,
    Title(String),
    ForgetLlvmVersion,
    ToggleUndefInput,
    /// Starts or ends a comparison of two versions.
    Compare(bool),
    Swap,
}

impl App {
    pub(super) fn edit(&mut self, edit: Edit) {
        let was_typing = std::mem::take(&mut self.is_typing_pipeline);
        match edit {
            Edit::Source { is_replaced } => {
                (self.typed_in, self.is_typed_ahead, self.open_menu) = (true, true, None);
                if is_replaced || !self.draft.has_own_title {
                    self.draft.title.clear();
                }
                if is_replaced {
                    (self.draft.hidden_target, self.draft.file_names) = Default::default();
                }
            }
            Edit::TypedPipeline(text) => {
                self.set_pipeline(text, Place::Result);
                self.earlier_pipelines
                    .truncate(self.earlier_pipelines.len() - usize::from(was_typing));
                self.is_typing_pipeline = true;
            }
            Edit::Pipeline(text) => self.set_pipeline(text, Place::Result),
            Edit::Items(items, place) => {
                self.set_pipeline(pipeline::with_items(&self.draft.pipeline, &items), place);
                (self.items, self.wanted_focus) = (items, Some(SELECTED_STEP));
            }
            Edit::AddPass(step) => {
                self.set_pipeline(pipeline::add(&self.draft.pipeline, &step), Place::Result)
            }
            Edit::UndoPipeline => {
                let Some(earlier) = self.earlier_pipelines.pop() else { return };
                (self.draft.pipeline, self.draft.view.place) = (earlier, Place::Result);
                self.wanted_focus = Some(SELECTED_STEP);
            }
            Edit::Title(title) => {
                (self.draft.title, self.draft.has_own_title) = (title, true);
                self.forget_sharing();
                return self.keep_edit(0);
            }
            Edit::ForgetLlvmVersion => self.draft.llvm_version = None,
            Edit::ToggleUndefInput => {
                self.draft.disable_undef_input ^= true;
                self.examine_log_again();
            }
            Edit::Compare(compares) if compares == self.draft.target.is_some() => return,
            Edit::Compare(compares) => self.compare(compares),
            Edit::Swap => {
                let texts = [0, 1].map(|index| self.desk.input(index).text());
                [1, 0]
                    .into_iter()
                    .zip(texts)
                    .for_each(|(index, text)| self.desk.input(index).set_text(&text));
                self.draft.file_names.reverse();
                self.draft.title.clear();
                self.is_typed_ahead = true;
            }
        }
        self.edited();
    }

    fn set_pipeline(&mut self, text: String, place: Place) {
        self.earlier_pipelines.push(std::mem::replace(&mut self.draft.pipeline, text));
        self.draft.view.place = place;
    }

    /// The target comes back as it was hidden. At first it is a copy of the input.
    fn compare(&mut self, compares: bool) {
        self.current_draft();
        let draft = &mut self.draft;
        (draft.hidden_target, draft.target) = match compares {
            true => (None, Some(draft.hidden_target.take().unwrap_or(draft.source.clone()))),
            false => (draft.target.take(), None),
        };
        draft.target.iter().for_each(|target| self.desk.input(1).set_text(target));
        (draft.view, draft.log, self.last_good) = (View::default(), None, None);
        self.close_log();
        self.desk.clear();
    }
}
