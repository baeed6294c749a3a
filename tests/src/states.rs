//! Small states of the playground, for the tests of links and exports.

use irpad_engine::link::State;

pub const BEFORE: &str = "define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n";
pub const AFTER: &str = "define i8 @f(i8 %x) {\n  %y = or i8 %x, 1\n  ret i8 %y\n}\n";

pub fn piped(source: impl AsRef<[u8]>, pipeline: &str) -> State {
    let mut state = State::default();
    (state.source, state.pipeline) = (source.as_ref().into(), pipeline.into());
    state
}

pub fn pair(before: &str, after: &str) -> State {
    let mut state = piped(before, "");
    state.later_source = Some(after.into());
    state
}
