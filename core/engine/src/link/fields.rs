//! The inner layer: tag, length and value for each field that is not at its default.

use super::{Editor, Place, Selection, Stamp, State, Tab, View};

// A tag keeps its meaning for ever. New fields take new tags, which older releases skip.
const SOURCE: u64 = 1;
const PIPELINE: u64 = 2;
const FRAGMENT: u64 = 3;
const LLVM_VERSION: u64 = 4;
const TARGET: u64 = 5;
const TITLE: u64 = 6;
const STAMP: u64 = 7;
const PLACE: u64 = 8;
const TAB: u64 = 9;
const SWITCHES: u64 = 10;
const SHOWN_FUNCTION: u64 = 11;
const RUN_FUNCTION: u64 = 12;
const ARGUMENT: u64 = 13;
const GLOBAL_SIZE: u64 = 14;
const LOCAL_SIZE: u64 = 15;
const SELECTION: u64 = 16;
const DISABLE_UNDEF_INPUT: u64 = 17;
const RUN_INPUT: u64 = 18;
const WIDTH: u64 = 19;

// A link holds an index into these, so they too grow only at the end.
const EDITORS: [Editor; 4] =
    [Editor::Source, Editor::LaterSource, Editor::Output, Editor::EarlierOutput];

/// An empty argument takes 2 bytes in a link, and many times that in memory.
const MAX_ARGUMENTS: usize = 1 << 16;

/// From the lowest bit up.
fn switches(view: &mut View) -> [&mut bool; 7] {
    [
        &mut view.filter.hide_metadata,
        &mut view.filter.hide_attributes,
        &mut view.filter.hide_debug_info,
        &mut view.is_side_by_side,
        &mut view.shows_points_to,
        &mut view.shows_findings,
        &mut view.is_wrapped,
    ]
}

pub fn write(state: &State) -> Vec<u8> {
    let State {
        source,
        pipeline,
        fragment,
        llvm_version,
        disable_undef_input,
        later_source,
        title,
        stamp,
        view,
    } = state;
    let mut fields = Writer(Vec::new());
    fields.unless_empty(SOURCE, source);
    fields.optional(TARGET, later_source.as_ref());
    fields.unless_empty(PIPELINE, pipeline.as_bytes());
    fields.optional(FRAGMENT, fragment.then_some(""));
    fields.optional(LLVM_VERSION, llvm_version.map(|version| version.to_string()));
    fields.optional(DISABLE_UNDEF_INPUT, disable_undef_input.then_some(""));
    fields.unless_empty(TITLE, title.as_bytes());
    let stamp = stamp.as_ref().map(|it| [&it.hash.to_le_bytes(), it.version.as_bytes()].concat());
    fields.optional(STAMP, stamp);
    write_view(&mut fields, view.clone());
    fields.0
}

fn write_view(fields: &mut Writer, mut view: View) {
    match view.place {
        Place::Input => fields.numbers(PLACE, &[0]),
        Place::Step(index) => fields.numbers(PLACE, &[u64::from(index as u32) + 1]),
        Place::Result => {}
    }
    if let Some(index) = Tab::ALL.iter().position(|&tab| Some(tab) == view.tab) {
        fields.numbers(TAB, &[index as u64]);
    }
    let bits = switches(&mut view).iter().rfold(0, |bits, is_on| bits << 1 | u64::from(**is_on));
    if bits != 0 {
        fields.numbers(SWITCHES, &[bits]);
    }
    fields.optional(SHOWN_FUNCTION, view.filter.function);
    fields.optional(RUN_FUNCTION, view.trial.function);
    view.trial.arguments.iter().for_each(|argument| fields.field(ARGUMENT, argument.as_bytes()));
    fields.unless_empty(GLOBAL_SIZE, view.trial.global_size.as_bytes());
    fields.unless_empty(LOCAL_SIZE, view.trial.local_size.as_bytes());
    fields.unless_empty(RUN_INPUT, view.trial.input.as_bytes());
    view.trial.width.into_iter().for_each(|width| fields.numbers(WIDTH, &[width.into()]));
    if let Some(Selection { editor, first, last }) = view.selection
        && let Some(editor) = EDITORS.iter().position(|&known| known == editor)
    {
        fields.numbers(SELECTION, &[editor as u64, first.into(), last.into()]);
    }
}

/// Returns `None` if a field is malformed.
pub fn read(mut bytes: &[u8]) -> Option<State> {
    let mut state = State::default();
    while !bytes.is_empty() {
        let tag = read_leb128(&mut bytes)?;
        let length = usize::try_from(read_leb128(&mut bytes)?).ok()?;
        read_field(&mut state, tag, bytes.split_off(..length)?)?;
    }
    Some(state)
}

fn read_field(state: &mut State, tag: u64, value: &[u8]) -> Option<()> {
    let text = |bytes| str::from_utf8(bytes).ok().map(str::to_owned);
    let mut numbers = value;
    let mut number = || u32::try_from(read_leb128(&mut numbers)?).ok();
    let view = &mut state.view;
    match tag {
        SOURCE => state.source = value.to_vec(),
        PIPELINE => state.pipeline = text(value)?,
        FRAGMENT => state.fragment = true,
        LLVM_VERSION => state.llvm_version = Some(text(value)?.parse().ok()?),
        DISABLE_UNDEF_INPUT => state.disable_undef_input = true,
        TARGET => state.later_source = Some(value.to_vec()),
        TITLE => state.title = text(value)?,
        STAMP => {
            let (hash, version) = value.split_first_chunk()?;
            state.stamp = Some(Stamp { version: text(version)?, hash: u32::from_le_bytes(*hash) });
        }
        PLACE => view.place = (number()? as usize).checked_sub(1).map_or(Place::Input, Place::Step),
        TAB => view.tab = Tab::ALL.get(number()? as usize).copied(),
        SWITCHES => {
            let bits = number()?;
            (0..).zip(switches(view)).for_each(|(bit, is_on)| *is_on = bits >> bit & 1 != 0);
        }
        SHOWN_FUNCTION => view.filter.function = Some(text(value)?),
        RUN_FUNCTION => view.trial.function = Some(text(value)?),
        ARGUMENT if view.trial.arguments.len() == MAX_ARGUMENTS => return None,
        ARGUMENT => view.trial.arguments.push(text(value)?),
        GLOBAL_SIZE => view.trial.global_size = text(value)?,
        LOCAL_SIZE => view.trial.local_size = text(value)?,
        RUN_INPUT => view.trial.input = text(value)?,
        WIDTH => view.trial.width = Some(number()?),
        SELECTION => {
            let (editor, first, last) = (EDITORS.get(number()? as usize), number()?, number()?);
            view.selection = editor.map(|&editor| Selection { editor, first, last });
        }
        _ => {}
    }
    Some(())
}

struct Writer(Vec<u8>);

impl Writer {
    fn field(&mut self, tag: u64, value: &[u8]) {
        write_leb128(&mut self.0, tag);
        write_leb128(&mut self.0, value.len() as u64);
        self.0.extend_from_slice(value);
    }

    fn optional(&mut self, tag: u64, value: Option<impl AsRef<[u8]>>) {
        if let Some(value) = value {
            self.field(tag, value.as_ref());
        }
    }

    fn unless_empty(&mut self, tag: u64, value: &[u8]) {
        self.optional(tag, Some(value).filter(|value| !value.is_empty()));
    }

    fn numbers(&mut self, tag: u64, numbers: &[u64]) {
        let mut value = Vec::new();
        numbers.iter().for_each(|&number| write_leb128(&mut value, number));
        self.field(tag, &value);
    }
}

fn write_leb128(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_leb128(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..63).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
