//! `irpad link` and `irpad open`

use irpad_engine::{PAGE_INPUT_LIMIT, link};

use crate::arguments::{Link, Open};
use crate::{Failure, files, opt, render};

/// The source is not checked: a link to IR that is rejected is a fine bug report.
pub fn make(Link { input, base }: Link) -> Result<(), Failure> {
    opt::check_pipeline(&input.request())?;
    let source = files::read(input.file.as_deref())?;
    if source.bytes.len() > PAGE_INPUT_LIMIT {
        let limit = PAGE_INPUT_LIMIT >> 20;
        return Err(Failure::Message(format!(
            "{} is larger than the page's {limit} MB",
            source.name
        )));
    }
    let mut state = link::State::default();
    (state.source, state.pipeline) = (source.bytes, input.passes);
    (state.fragment, state.llvm_version) = (input.fragment, input.llvm_version);
    let page = base.split('#').next().unwrap_or_default();
    files::write(None, format!("{page}#{}\n", link::encode(&state)).as_bytes())
}

pub fn open(Open { link }: Open) -> Result<(), Failure> {
    // A link can be longer than a command line may be.
    let link = match link.as_str() {
        "-" => String::from_utf8_lossy(&files::read(None)?.bytes).into_owned(),
        _ => link,
    };
    let state = link::decode(link.trim(), PAGE_INPUT_LIMIT);
    let state = state.map_err(|error| Failure::Message(error.to_string()))?;
    if !state.pipeline.is_empty() {
        render::note(&format!("the link's pipeline is {}", state.pipeline));
    }
    files::write(None, &state.source)
}
