//! Steps through the choices of a run.

use irpad_ir::ApInt;

use crate::Choice;
use crate::world::Choices;

/// Whether trying every value at each choice tries every behaviour.
pub fn is_enumerable(choices: &Choices) -> bool {
    choices.kinds.iter().all(|&kind| matches!(kind, Choice::Freeze | Choice::ZeroSign))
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
