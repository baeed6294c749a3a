//! What may be known of one slot: the things that LLVM's analyses of induction variables, known
//! bits and ranges find.

use irpad_ir::ApInt;

use super::{CutId, Held, Invariants, Slot};
use crate::prove::term::Term;

pub const COUNTER_WIDTH: u32 = 64;

/// Of a value, in relation to what it was before the loop unless they say otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    NotPoison,
    NoNewPoison,
    StaysPoison,
    NotUndef,
    SameObject,
    Unchanged,
    /// In relation to the last iteration. All such slots are multiples of one counter.
    Steps(i64),
    /// The same of its sign extension, which is what lets `indvars` widen it.
    StepsWithoutWrap(i64),
    NonZero,
    AtMost(u64),
    NotNegative,
    SameLowBits(u32),
    SignExtended(u32),
    /// In relation to its start, or else to the nth value that the loop compares with.
    Ordered {
        bound: Option<usize>,
        is_below: bool,
        is_signed: bool,
        is_strict: bool,
    },
}

/// That a fact holds at some place.
#[derive(Clone, Copy)]
pub struct Claim<'t> {
    pub cut: CutId,
    pub slot: Slot,
    pub fact: Fact,
    pub holds: Term<'t>,
}

impl Invariants {
    pub fn is_standing(&self, claim: &Claim) -> bool {
        !self.cuts[&claim.cut].is_refuted(claim.slot, claim.fact)
    }

    pub fn refute(&mut self, claim: &Claim) {
        self.of(claim.cut).slots[&claim.slot].refuted.push(claim.fact);
    }
}

impl Fact {
    /// Those of an induction variable, with the place of each bound and whether it is signed. All
    /// follow one counter, so little need be said of those that the loop does not test.
    pub fn of_counter(
        step: i64,
        width: u32,
        bounds: impl Iterator<Item = (usize, bool)>,
    ) -> Vec<Self> {
        let ordered = |bound: Option<usize>, is_signed, is_strict| {
            let is_below = (step > 0) == bound.is_some();
            Self::Ordered { bound, is_below, is_signed, is_strict }
        };
        let mut facts =
            vec![Self::NoNewPoison, Self::StaysPoison, Self::NonZero, Self::NotNegative];
        for (at, is_signed) in bounds {
            facts.extend([false, true].map(|is_strict| ordered(Some(at), is_signed, is_strict)));
            facts.extend(Some(ordered(None, is_signed, false)).filter(|it| !facts.contains(it)));
        }
        facts.extend((width == 64).then_some(Self::SignExtended(32)));
        facts
    }

    /// Those of any other value, given the constants that the function compares with.
    pub fn of_value(width: u32, compared: &[u64]) -> Vec<Self> {
        let low_bits = (1..=4).filter(|&bits| bits < width).map(Self::SameLowBits);
        let bounds = compared.iter().flat_map(|&it| [it - 1, it]).map(Self::AtMost);
        low_bits.chain([Self::NonZero, Self::NotNegative]).chain(bounds).collect()
    }

    /// `other` is the value that the fact relates to.
    pub fn holds<'t>(self, now: &Held<'t>, other: &Held<'t>) -> Term<'t> {
        let (&Held::Lane(lane), &Held::Lane(old), false) = (now, other, self == Self::Unchanged)
        else {
            return now.is_refined_by(other);
        };
        let (bits, start) = (lane.bits, old.bits);
        let holds = match self {
            Self::NotPoison => return !lane.poison,
            Self::NoNewPoison => return lane.poison.implies(old.poison),
            Self::StaysPoison => return old.poison.implies(lane.poison),
            Self::NotUndef | Self::Unchanged => !lane.has_undef(),
            Self::SameObject => lane.provenance.object.equals(old.provenance.object),
            Self::Steps(step) => {
                bits.equals(start + bits.terms.constant(ApInt::from_i64(bits.width(), step)))
            }
            Self::StepsWithoutWrap(step) => {
                let [now, last] = [bits, start].map(|it| it.resize_signed(COUNTER_WIDTH));
                !old.poison & now.equals(last.plus(step as u64))
            }
            Self::NonZero => !bits.is_zero(),
            Self::AtMost(bound) => bits.at_most(bits.like(bound)),
            Self::NotNegative => !bits.sign(),
            Self::SameLowBits(count) => bits.extract(0, count).equals(start.extract(0, count)),
            Self::SignExtended(width) => {
                bits.extract(0, width).resize_signed(bits.width()).equals(bits)
            }
            Self::Ordered { is_below, is_signed, is_strict, .. } => {
                let (low, high) = if is_below { (bits, start) } else { (start, bits) };
                let less = |a: Term<'t>, b| if is_signed { a.less(b) } else { a.below(b) };
                if is_strict { less(low, high) } else { !less(high, low) }
            }
        };
        lane.poison | holds
    }
}
