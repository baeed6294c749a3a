//! What the target says of a call that the source does not.

use irpad_ir::ModRef;
use irpad_ir::attributes::{AttrKind, CaptureComponents};

use super::Attempt;
use crate::abi::Abi;
use crate::check::compare::{Flaw, Mismatch};
use crate::check::event::Event;
use crate::check::pair::Pair;

/// Attributes that limit a callee in ways that no script of one goes beyond.
const UNTRIED: [AttrKind; 11] = {
    use AttrKind::*;
    [
        NoAlias,
        Initializes,
        DeadOnReturn,
        DeadOnUnwind,
        Writable,
        Returned,
        NoFree,
        NoSync,
        NoCallback,
        Speculatable,
        AllocKind,
    ]
};

pub fn added_claim(pair: &Pair, event: &Event, attempt: &Attempt) -> Result<(), Mismatch> {
    // What an optimiser knows of the library, it may write down as attributes.
    if event.effects.is_library {
        return Ok(());
    }
    if let Some(what) = lost_freedom(event, attempt) {
        let (source, target) =
            (format!(", which may {what}"), format!(" and says that it will not {what}"));
        return Err(Flaw::Certain.between(source, target));
    }
    let (call, module) = (attempt.call, pair.target.module);
    let (old, new) = (event.attributes, call.attributes(module));
    let is_added =
        |(position, kind, _)| UNTRIED.contains(&kind) && old.get(position, kind).is_none();
    let mut arguments = event.effects.arguments.iter().zip(&attempt.effects.arguments);
    let keeps_less = arguments.any(|(old, new)| !new.1.contains(old.1))
        && event.effects.memory.anywhere().writes();
    let before =
        Abi::of_call(pair.source.module, event.site, old, event.result_type, &event.argument_types);
    let doubt =
        if before != Abi::of_call(module, call.site, new, call.result_type, call.argument_types) {
            "a call's convention or ABI attributes have changed"
        } else if keeps_less || new.all().any(is_added) {
            "the target has attributes on a call that the source lacks"
        } else if old.has(AttrKind::Convergent) && !new.has(AttrKind::Convergent) {
            "a call is no longer convergent"
        } else {
            return Ok(());
        };
    Err(Flaw::Doubtful(doubt).between(String::new(), String::new()))
}

/// Something that the callee was free to do, and is now said not to.
fn lost_freedom(event: &Event, Attempt { effects: new, .. }: &Attempt) -> Option<&'static str> {
    let (old, lost) = (&event.effects, event.effects.memory - new.memory);
    let elsewhere = lost.other() | lost.inaccessible();
    let arguments = || old.arguments.iter().zip(&new.arguments);
    let through: ModRef = arguments().map(|(old, new)| old.0 - new.0).collect();
    let kept: CaptureComponents = arguments().map(|(old, new)| old.1.other - new.1.other).collect();
    let freedoms = [
        (elsewhere.writes(), "write to other memory"),
        (elsewhere.reads(), "read other memory"),
        (old.may_not_return && !new.may_not_return, "fail to return"),
        (event.reaches_frame && !new.spared.is_empty(), "access an alloca"),
        (through.writes(), "write through a pointer"),
        (through.reads(), "read through a pointer"),
        (kept.has_provenance() && old.writes_elsewhere(), "capture a pointer"),
    ];
    freedoms.into_iter().find(|freedom| freedom.0).map(|freedom| freedom.1)
}
