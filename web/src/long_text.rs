//! Takes a string from JavaScript in one copy. wasm-bindgen goes through it character by character,
//! which for megabytes takes twice as long.

use serde::de::{Deserializer, Error};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::JsString;

const MAX_BYTES_PER_UNIT: usize = 3;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, bytes: &mut [u8]) -> Progress;

    type Progress;

    /// In UTF-16 units.
    #[wasm_bindgen(method, getter)]
    fn read(this: &Progress) -> u32;

    #[wasm_bindgen(method, getter)]
    fn written(this: &Progress) -> usize;
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let value: JsValue = serde_wasm_bindgen::preserve::deserialize(deserializer)?;
    let Some(text) = value.dyn_ref::<JsString>() else {
        return serde_wasm_bindgen::from_value(value).map_err(Error::custom);
    };
    let (mut bytes, mut units) = (Vec::new(), 0);
    // The first round is the only one for ASCII.
    for bytes_per_unit in [1, MAX_BYTES_PER_UNIT] {
        let (start, rest) = (bytes.len(), text.slice(units, text.length()));
        bytes.resize(start + bytes_per_unit * rest.length() as usize, 0);
        let progress = TextEncoder::new().encode_into(&rest, &mut bytes[start..]);
        bytes.truncate(start + progress.written());
        units += progress.read();
    }
    String::from_utf8(bytes).map_err(Error::custom)
}
