//! basic-aa: what the definitions of two pointers say. Pointers into objects that are apart do not
//! alias. Pointers from one base are compared by offset, for each choice of a phi or a select.

use irpad_ir::{FunctionView, Inst, Op, Value};

use super::address::Address;
use super::escape::Escapes;
use super::objects::{Objects, are_apart, is_merge, is_nowhere, is_too_small};
use super::{AliasResult, Iteration, MemoryLocation};
use crate::pointer::underlying_object;

/// How many choices of phis and selects one question follows.
const FUEL: u32 = 24;

pub fn alias(
    f: FunctionView,
    escapes: &Escapes,
    a: MemoryLocation,
    b: MemoryLocation,
    iteration: Iteration,
) -> AliasResult {
    let mut query = Query { f, escapes, sizes: [a.size, b.size], fuel: FUEL };
    if let Some(answer) = query.by_objects(a.pointer, b.pointer) {
        return answer;
    }
    match (Address::of(f, a.pointer), Address::of(f, b.pointer)) {
        (Some(a), Some(b)) => query.by_addresses([a, b], iteration),
        _ => AliasResult::May,
    }
}

struct Query<'a> {
    f: FunctionView<'a>,
    escapes: &'a Escapes,
    sizes: [Option<u64>; 2],
    fuel: u32,
}

impl Query<'_> {
    /// `None` if the answer depends on their offsets.
    fn by_objects(&self, a: Value, b: Value) -> Option<AliasResult> {
        let (a, b) = (underlying_object(self.f, a), underlying_object(self.f, b));
        if !is_merge(self.f, a) && !is_merge(self.f, b) {
            return self.by_pairs([(a, b)]);
        }
        let (ours, theirs) = (Objects::behind(self.f, a), Objects::behind(self.f, b));
        self.by_pairs(ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))))
    }

    fn by_pairs(&self, objects: impl IntoIterator<Item = (Value, Value)>) -> Option<AliasResult> {
        let mut answer = AliasResult::No;
        for (a, b) in objects {
            if a == b {
                return self.sizes.contains(&None).then_some(AliasResult::May);
            } else if !self.are_apart(a, b) {
                answer = AliasResult::May;
            }
        }
        Some(answer)
    }

    fn are_apart(&self, a: Value, b: Value) -> bool {
        let f = self.f;
        are_apart(f, self.escapes, a, b)
            || is_nowhere(f, a)
            || is_nowhere(f, b)
            || is_too_small(f, a, self.sizes[1])
            || is_too_small(f, b, self.sizes[0])
    }

    fn by_addresses(&mut self, sides: [Address; 2], iteration: Iteration) -> AliasResult {
        let (f, [a, b]) = (self.f, &sides);
        if a.base == b.base && iteration.agrees_on(f, a.base) {
            return match (a.minus(f, b, iteration), self.sizes) {
                (Some(distance), [Some(size), Some(other)]) => distance.overlap(f, size, other),
                _ => AliasResult::May,
            };
        }
        let merges = [a, b].map(|side| side.base.as_inst().filter(|_| is_merge(f, side.base)));
        let (side, merge) = match merges {
            [Some(merge), _] => (0, merge),
            [_, Some(merge)] => (1, merge),
            _ => return AliasResult::May,
        };
        let sibling =
            merges[1].filter(|&it| side == 0 && self.choose_alike(merge, it, &sides, iteration));
        // What comes into a phi may be from an earlier iteration than the other side.
        let is_phi = f.op(merge) == Op::Phi;
        let iteration = if is_phi && sibling.is_none() { Iteration::Any } else { iteration };
        let places =
            (usize::from(!is_phi)..f.operands(merge).len()).step_by(1 + usize::from(is_phi));
        let mut answer = None;
        for place in places {
            let mut chosen = sides;
            chosen[side] = sides[side].rebased(f, f.operands(merge)[place], iteration);
            if let Some(sibling) = sibling {
                chosen[1] = sides[1].rebased(f, f.operands(sibling)[place], iteration);
            }
            answer = match (answer.unwrap_or(AliasResult::May), self.for_choice(chosen, iteration))
            {
                (_, AliasResult::May) => return AliasResult::May,
                (so_far, this) if so_far == this || answer.is_none() => Some(this),
                (AliasResult::No, _) | (_, AliasResult::No) => return AliasResult::May,
                _ => Some(AliasResult::Partial),
            };
        }
        answer.unwrap_or(AliasResult::May)
    }

    fn for_choice(&mut self, sides: [Address; 2], iteration: Iteration) -> AliasResult {
        let Some(fuel) = self.fuel.checked_sub(1) else { return AliasResult::May };
        self.fuel = fuel;
        let answer = self.by_objects(sides[0].base, sides[1].base);
        answer.unwrap_or_else(|| self.by_addresses(sides, iteration))
    }

    /// Whether two phis or selects always take the operand at the same place.
    fn choose_alike(&self, a: Inst, b: Inst, sides: &[Address; 2], iteration: Iteration) -> bool {
        let f = self.f;
        match (f.op(a), f.op(b), f.operands(a), f.operands(b)) {
            (Op::Select, Op::Select, &[ours, ..], &[theirs, ..]) => {
                ours == theirs && iteration.agrees_on(f, ours)
            }
            (Op::Phi, Op::Phi, ours, theirs) => {
                iteration == Iteration::Same
                    && f.block_of(a) == f.block_of(b)
                    && sides.iter().all(Address::is_constant_offset)
                    && ours.len() <= 2 * FUEL as usize
                    && ours.iter().skip(1).step_by(2).eq(theirs.iter().skip(1).step_by(2))
            }
            _ => false,
        }
    }
}
