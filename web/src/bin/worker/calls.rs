//! The functions of the npm package. Their types are in `web/ts/package/types.ts`.

use irpad_engine::link::{self, Stamp, State};
use irpad_engine::{CHECK_BUDGET, PAGE_INPUT_LIMIT, Request};
use irpad_web::draft::escape_invalid_bytes;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Date;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Work {
    #[serde(deserialize_with = "crate::long_text::deserialize")]
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    later_source: Option<String>,
    pipeline: String,
    fragment: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    llvm_version: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    disable_undef_input: bool,
    #[serde(skip_serializing)]
    print_changes: bool,
    #[serde(skip_serializing)]
    budget: Option<u64>,
    #[serde(skip_serializing)]
    link: String,
}

/// Gives `[true, result]`, or `[false, why not]`. It throws only if the engine crashes.
#[wasm_bindgen]
pub fn call(name: &str, arguments: JsValue) -> Vec<JsValue> {
    let work = serde_wasm_bindgen::from_value(arguments);
    match work.map_err(|error| error.to_string()).and_then(|work| perform(name, work)) {
        Ok(result) => vec![true.into(), result],
        Err(why) => vec![false.into(), why.into()],
    }
}

fn perform(name: &str, work: Work) -> Result<JsValue, String> {
    let (source, later) = (work.source.as_bytes(), work.later_source.as_deref().map(str::as_bytes));
    if source.len() + later.map_or(0, <[u8]>::len) > PAGE_INPUT_LIMIT {
        return Err(format!("the input is larger than {} MB", PAGE_INPUT_LIMIT >> 20));
    }
    let mut request = Request::default();
    request.pipeline.clone_from(&work.pipeline);
    (request.fragment, request.llvm_version) = (work.fragment, work.llvm_version);
    request.disable_undef_input = work.disable_undef_input;
    request.print.changes = work.print_changes;
    let budget = work.budget.unwrap_or(CHECK_BUDGET);
    match (name, later) {
        ("run", _) => plain(&irpad_engine::run(source, &request, &Date::now)),
        ("check", None) => plain(&irpad_engine::check(source, &request, budget)),
        ("check", Some(later)) => {
            plain(&irpad_engine::check_against(source, later, &request, budget))
        }
        ("encodeLink", _) => Ok(encode(work).into()),
        ("decodeLink", _) => plain(&decode(&work.link).map_err(|error| error.to_string())?),
        ("passes", _) => plain(&[irpad_engine::presets(), irpad_engine::passes()].concat()),
        _ => Err(format!("there is no function '{name}'")),
    }
}

fn encode(work: Work) -> String {
    let mut state = State::default();
    (state.source, state.later_source) = (work.source.into(), work.later_source.map(Into::into));
    (state.pipeline, state.fragment) = (work.pipeline, work.fragment);
    state.llvm_version = work.llvm_version;
    state.disable_undef_input = work.disable_undef_input;
    state.stamp = Some(Stamp::of(&state));
    link::encode(&state)
}

fn decode(url: &str) -> Result<Work, link::Error> {
    let state = link::decode(url, PAGE_INPUT_LIMIT)?;
    Ok(Work {
        source: escape_invalid_bytes(&state.source),
        later_source: state.later_source.as_deref().map(escape_invalid_bytes),
        pipeline: state.pipeline,
        fragment: state.fragment,
        llvm_version: state.llvm_version,
        disable_undef_input: state.disable_undef_input,
        ..Work::default()
    })
}

fn plain(data: &impl Serialize) -> Result<JsValue, String> {
    data.serialize(&Serializer::json_compatible()).map_err(|error| error.to_string())
}
