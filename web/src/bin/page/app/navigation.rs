//! Moving between drafts: links, Back and Forward, and the list of recent ones.

use irpad_web::draft::Draft;
use irpad_web::link::Shared;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::js_sys::Promise;

use super::{App, Message, SELECTED_STEP};
use crate::examples::WELCOME;
use crate::parts::Notice;
use crate::{history, store};

pub enum Navigation {
    /// Back, Forward, or a new link in the address bar.
    Moved,
    /// What [`store::enter_entry`] has found.
    Loaded(JsValue),
    ListRecent,
    Listed(JsValue),
    OpenDraft(String),
    OpenLog(String),
    /// The files of the log with this key, and the step whose pair is on the screen already.
    LogLoaded(JsValue, String, Option<usize>),
    Delete(String),
}

impl App {
    pub(super) fn navigate(&mut self, navigation: Navigation) {
        match navigation {
            Navigation::Moved => {
                // The browser has left the entry, but the store still saves to its draft.
                if self.address.is_none() {
                    self.save();
                }
                self.follow_history();
            }
            Navigation::Loaded(found) if found.is_null() => {}
            Navigation::Loaded(found) => {
                let draft: Option<Draft> = serde_wasm_bindgen::from_value(found).ok();
                let notice = draft.is_none().then_some(Notice::DraftGone);
                self.arrive_at(draft.unwrap_or_default().into());
                self.notice = notice.or(self.notice.take());
            }
            Navigation::ListRecent => {
                self.save();
                (self.open_menu, self.search, self.recent) = (Some("recent"), String::new(), None);
                self.then(store::list_recent(), Navigation::Listed);
            }
            Navigation::Listed(list) => {
                self.recent = Some(serde_wasm_bindgen::from_value(list).unwrap_or_default());
            }
            Navigation::OpenDraft(key) => {
                self.save();
                store::push_entry(Some(key));
                self.follow_history();
            }
            Navigation::OpenLog(key) => self.reopen_log(key, None),
            Navigation::LogLoaded(files, key, step) => match files.dyn_into() {
                Ok(files) => self.open_log(files, key, step),
                Err(_) => self.notice = step.is_none().then_some(Notice::DraftGone),
            },
            Navigation::Delete(key) => self.then(store::delete_recent(&key), Navigation::Listed),
        }
    }

    pub(super) fn open_first_draft(&mut self) {
        if !self.follow_history() {
            self.open(Shared::default());
        }
    }

    /// False if the address is a bad link, which leaves the draft alone.
    fn follow_history(&mut self) -> bool {
        match history::link().transpose() {
            Ok(link) => match (link, store::enter_entry()) {
                (Some(link), _) => {
                    let stamp = link.stamp.clone();
                    self.arrive_at(link);
                    (self.address, self.wanted_sight) = (Some(stamp), Some(SELECTED_STEP));
                }
                (None, Some(loading)) => self.then(loading, Navigation::Loaded),
                (None, None) => self.arrive_at(WELCOME.draft().into()),
            },
            Err(error) => {
                (self.notice, self.address) = (Some(Notice::BadLink(error)), None);
                return false;
            }
        }
        true
    }

    fn arrive_at(&mut self, found: Shared) {
        self.notice = self.typed_in.then_some(Notice::TextReplaced);
        self.open(found);
        if let Some(wanted) = self.draft.log.clone().filter(|_| self.log.is_none()) {
            self.reopen_log(wanted.key, Some(wanted.step));
        }
    }

    fn reopen_log(&self, key: String, step: Option<usize>) {
        self.then(store::load_log(&key), move |files| Navigation::LogLoaded(files, key, step));
    }

    fn then(&self, promise: Promise, next: impl FnOnce(JsValue) -> Navigation + 'static) {
        self.link.send_future(async { Message::Navigate(next(promise.await.unwrap_or_default())) });
    }

    /// The draft that it replaces stays one step back.
    pub(super) fn push(&mut self, new: Shared) {
        self.save();
        history::push(&new.draft);
        self.notice = self.typed_in.then_some(Notice::TextReplaced);
        self.open(new);
    }

    /// Leaves a link, which is no longer what is on the screen, and saves after a pause.
    pub(super) fn keep_edit(&mut self, delay: u32) {
        store::claim_entry();
        (self.address, self.draft.is_given) = (None, false);
        self.save_soon(delay);
    }

    /// Safari throws when the history is written more than about three times a second.
    pub(super) fn save_soon(&mut self, delay: u32) {
        self.pending_save = self.after(delay + 400, Message::Save);
    }

    /// A link in the address follows the view.
    pub(super) fn save(&mut self) {
        let Some(draft) = self.pending_save.take().and_then(|_| self.current_draft()) else {
            return;
        };
        match self.address.clone() {
            Some(stamp) => history::show_link(&self.link_to(draft, stamp).1),
            None => history::save(&draft),
        }
    }
}
