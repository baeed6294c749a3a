//! Steps through the choices of a run.

use irpad_ir::{ApInt, Op};

use super::pair::Side;
use crate::Choice;
use crate::world::Choices;

/// Whether trying every value at each choice tries every behaviour.
pub fn is_enumerable(choices: &Choices) -> bool {
    choices.kinds.iter().all(|&kind| matches!(kind, Choice::Freeze | Choice::ZeroSign))
}

/// Whether a script decides all of them.
pub fn is_scripted(choices: &Choices) -> bool {
    choices
        .kinds
        .iter()
        .all(|&kind| matches!(kind, Choice::Freeze | Choice::ZeroSign | Choice::Undef))
}

/// Whether no value that is computed from undef can be seen twice, so that one choice settles it.
pub fn uses_values_once(side: &Side) -> bool {
    let (module, body) =
        (side.module, side.module.body(side.function).expect("a defined function"));
    let is_used_once = |inst| match body.op(inst) {
        Op::Alloca { .. } => true,
        Op::Store(_) => body.operands(inst)[0].as_const().is_some(),
        Op::ShuffleVector => false,
        Op::Call(_)
            if module.intrinsic_call(body, inst).is_none()
                || module.effects(body, inst).memory().writes() =>
        {
            false
        }
        _ => body.uses(inst.into()).count() <= 1,
    };
    body.blocks().count() == 1 && body.all_insts().all(is_used_once)
}

pub fn open_bit_count(choices: &Choices) -> u64 {
    choices.open_bits.iter().map(|open| open.to_unsigned().magnitude().count_ones()).sum()
}

/// The script after the one that this run followed, or `None` after the last. Later choices may
/// depend on earlier ones, so the last is the one that moves.
pub fn next_script(choices: &Choices) -> Option<Vec<ApInt>> {
    let taken = |(index, open): (usize, &ApInt)| {
        let scripted = choices.script.get(index).map(|bits| bits.resize(open.width()).and(open));
        scripted.unwrap_or_else(|| ApInt::zero(open.width()))
    };
    let mut script: Vec<ApInt> = choices.open_bits.iter().enumerate().map(taken).collect();
    loop {
        let last = script.pop()?;
        let open = &choices.open_bits[script.len()];
        if last != *open {
            script.push(last.sub(open).and(open));
            return Some(script);
        }
    }
}
