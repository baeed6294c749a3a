//! Passing news about links, files and history, which the next edit or change of view clears.

use irpad_engine::link;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{App, Message};

pub enum Notice {
    BadLink(link::Error),
    BadFile(String),
    TextReplaced,
    DraftGone,
    NotStored,
    NoOutput,
    NotRewritten(String),
    OutputCopied,
    ExportCopied,
    NoClipboard,
    /// Why the result of a link is not the one that its author saw, and the same link in the
    /// author's release.
    ResultChanged {
        warning: String,
        older: Option<String>,
    },
    /// The code was made fit to share. If it was reduced: from and to how many instructions.
    Rewritten(Option<[usize; 2]>),
    Copied {
        characters: usize,
    },
    CopyByHand(AttrValue),
    TooLargeToShare,
}

/// Always in the page, since screen readers announce only changes to an existing live region.
pub fn area(app: &App) -> Html {
    html! {
        <div class="notices" role="status" aria-label="Notice">
            if let Some(notice) = &app.notice {
                <div class={classes!("notice", notice.is_trouble().then_some("error"))}>
                    <p>{ notice.text() }</p>
                    <button class="small" onclick={app.on(|| Message::Notify(None))}>
                        { "Dismiss" }
                    </button>
                    if let Notice::ResultChanged { older: Some(url), .. } = notice {
                        <a href={url.clone()}>{ "Open it in the author's release" }</a>
                    }
                    if let Notice::CopyByHand(url) = notice {
                        <SelectedLink {url} />
                    }
                </div>
            }
        </div>
    }
}

impl Notice {
    fn is_trouble(&self) -> bool {
        !matches!(
            self,
            Self::TextReplaced
                | Self::OutputCopied
                | Self::ExportCopied
                | Self::Rewritten(_)
                | Self::Copied { .. }
        )
    }

    fn text(&self) -> String {
        match self {
            Self::BadLink(error) => format!("Nothing was opened: {error}."),
            Self::BadFile(why) => format!("Nothing was opened: {why}."),
            Self::DraftGone => "This browser no longer has that draft or log.".into(),
            Self::NotStored => {
                "This browser did not store your work, so it goes with the tab. Save it as a file."
                    .into()
            }
            Self::NotRewritten(why) => format!("Nothing was rewritten: {why}."),
            Self::NoOutput => "There is no IR to give yet: the input has an error.".into(),
            Self::OutputCopied => "IR copied.".into(),
            Self::ExportCopied => "Copied.".into(),
            Self::NoClipboard => {
                "The clipboard is not available. Select the text and copy it.".into()
            }
            Self::ResultChanged { warning, .. } => format!("Take care: {warning}."),
            Self::Rewritten(None) => {
                "The input was rewritten. Back returns to the original.".into()
            }
            Self::Rewritten(Some([from, to])) => {
                format!("Reduced from {from} to {to} instructions. Back returns to the original.")
            }
            Self::TextReplaced => "Undo in the input brings back what you typed.".into(),
            Self::Copied { characters } => format!("Link copied ({characters} characters)."),
            Self::CopyByHand(_) => {
                "The clipboard is not available. Copy the link from here:".into()
            }
            Self::TooLargeToShare => {
                "This input is too large for a link that browsers open. Send it as a file.".into()
            }
        }
    }
}

#[derive(PartialEq, Properties)]
struct SelectedLinkProps {
    url: AttrValue,
}

#[component]
fn SelectedLink(SelectedLinkProps { url }: &SelectedLinkProps) -> Html {
    let field = use_node_ref();
    use_effect_with(field.clone(), |field| {
        if let Some(field) = field.cast::<HtmlInputElement>() {
            // Cannot fail on a text field.
            let _ = field.focus();
            field.select();
        }
    });
    html! { <input ref={field} aria-label="Link" readonly=true value={url} /> }
}
