//! The functions of the npm package.

use std::io::Read;

use irpad_engine::link::{self, Stamp, State};
use irpad_engine::text::{decode as decode_text, escape_invalid_bytes};
use irpad_engine::{CHECK_BUDGET, PAGE_INPUT_LIMIT, Request, bitcode_release};
use irpad_web::opening::text_of;
use irpad_web::package::Arguments;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Date;

/// Gives `[true, result]`, or `[false, why not]`. It throws only if the engine crashes.
#[wasm_bindgen]
pub fn call(name: &str, arguments: JsValue) -> Vec<JsValue> {
    let arguments = serde_wasm_bindgen::from_value(arguments);
    match arguments
        .map_err(|error| error.to_string())
        .and_then(|arguments| perform(name, arguments))
    {
        Ok(result) => vec![true.into(), result],
        Err(why) => vec![false.into(), why.into()],
    }
}

/// Gives `[true, [text, the release that wrote it if it is bitcode]]`, or `[false, why not]`.
#[wasm_bindgen]
pub fn read(file: &[u8]) -> Vec<JsValue> {
    let mut bytes = Vec::new();
    let text = decode_text(file)
        .read_to_end(&mut bytes)
        .map_err(|it| it.to_string())
        .and_then(|_| text_of(&bytes));
    match text
        .map_err(|why| format!("the file {why}"))
        .and_then(|text| plain(&(text, bitcode_release(&bytes))))
    {
        Ok(result) => vec![true.into(), result],
        Err(why) => vec![false.into(), why.into()],
    }
}

fn perform(name: &str, arguments: Arguments) -> Result<JsValue, String> {
    let (source, target) =
        (arguments.source.as_bytes(), arguments.later_source.as_deref().map(str::as_bytes));
    if source.len() + target.map_or(0, <[u8]>::len) > PAGE_INPUT_LIMIT {
        return Err(format!("the input is larger than {} MB", PAGE_INPUT_LIMIT >> 20));
    }
    let mut request = Request::default();
    request.pipeline.clone_from(&arguments.pipeline);
    (request.fragment, request.llvm_version) = (arguments.fragment, arguments.llvm_version);
    request.disable_undef_input = arguments.disable_undef_input;
    request.print.changes = arguments.print_changes;
    let budget = arguments.budget.unwrap_or(CHECK_BUDGET);
    match (name, target) {
        ("run", _) => plain(&irpad_engine::run(source, &request, &Date::now)),
        ("check", None) => plain(&irpad_engine::check(source, &request, budget)),
        ("check", Some(target)) => {
            plain(&irpad_engine::check_against(source, target, &request, budget))
        }
        ("encodeLink", _) => Ok(encode(arguments).into()),
        ("decodeLink", _) => plain(&decode(&arguments.link).map_err(|error| error.to_string())?),
        ("passes", _) => plain(&[irpad_engine::presets(), irpad_engine::passes()].concat()),
        _ => Err(format!("there is no function '{name}'")),
    }
}

fn encode(arguments: Arguments) -> String {
    let mut state = State::default();
    (state.source, state.later_source) =
        (arguments.source.into(), arguments.later_source.map(Into::into));
    (state.pipeline, state.fragment) = (arguments.pipeline, arguments.fragment);
    state.llvm_version = arguments.llvm_version;
    state.disable_undef_input = arguments.disable_undef_input;
    state.stamp = Some(Stamp::of(&state));
    link::encode(&state)
}

fn decode(url: &str) -> Result<Arguments, link::Error> {
    let state = link::decode(url, PAGE_INPUT_LIMIT)?;
    Ok(Arguments {
        source: escape_invalid_bytes(&state.source),
        later_source: state.later_source.as_deref().map(escape_invalid_bytes),
        pipeline: state.pipeline,
        fragment: state.fragment,
        llvm_version: state.llvm_version,
        disable_undef_input: state.disable_undef_input,
        ..Arguments::default()
    })
}

fn plain(data: &impl Serialize) -> Result<JsValue, String> {
    data.serialize(&Serializer::json_compatible()).map_err(|error| error.to_string())
}
