//! Pairs the items of two sequences, in order, by keys that go from strict to lenient.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// The items that one key leaves unpaired are tried with the next.
pub fn align<const KEYS: usize>(before: &[[u64; KEYS]], after: &[[u64; KEYS]]) -> Vec<[usize; 2]> {
    let mut pairs: Vec<[usize; 2]> = Vec::new();
    for key in 0..KEYS {
        let (mut refined, mut next) = (Vec::new(), [0, 0]);
        for pair in pairs.into_iter().chain([[before.len(), after.len()]]) {
            let gap = [next[0]..pair[0], next[1]..pair[1]];
            if !gap.iter().any(Range::is_empty) {
                let mut input = InternedInput::default();
                input.update_before(before[gap[0].clone()].iter().map(|keys| keys[key]));
                input.update_after(after[gap[1].clone()].iter().map(|keys| keys[key]));
                refined.extend(common(&input).map(|(old, new)| [next[0] + old, next[1] + new]));
            }
            refined.push(pair);
            next = pair.map(|index| index + 1);
        }
        refined.pop();
        pairs = refined;
    }
    pairs
}

fn common(input: &InternedInput<u64>) -> impl Iterator<Item = (usize, usize)> {
    let diff = Diff::compute(Algorithm::Myers, input);
    let old: Vec<usize> =
        (0..input.before.len()).filter(|&it| !diff.is_removed(it as u32)).collect();
    let new = (0..input.after.len()).filter(move |&it| !diff.is_added(it as u32));
    old.into_iter().zip(new)
}
