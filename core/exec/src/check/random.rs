//! Seeded numbers, and values that lean towards the edges where code goes wrong.

use irpad_ir::{ApInt, FloatKind, Module, Type};

use crate::bytes::width;

/// SplitMix64. It is ours so that no update of a library can change a verdict.
pub struct Random(pub u64);

impl Random {
    /// A generator that depends on each of the words.
    pub fn from_words(words: impl IntoIterator<Item = u64>) -> Self {
        Self(words.into_iter().fold(0, |state, word| Self(state ^ word).word()))
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.word() % limit.max(1)
    }

    pub fn one_in(&mut self, chances: u64) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u64) as usize)
    }

    pub fn among<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N as u64) as usize]
    }

    pub fn bits(&mut self, width: u32) -> ApInt {
        self.by_words(width, Self::word)
    }

    fn by_words(&mut self, width: u32, word: impl Fn(&mut Self) -> u64) -> ApInt {
        if width <= 64 {
            return ApInt::new(width, word(self));
        }
        let bytes: Vec<u8> =
            (0..width.div_ceil(64)).flat_map(|_| word(self).to_le_bytes()).collect();
        ApInt::from_le_bytes(width, &bytes)
    }

    /// Made of halves that carry, borrow or change sign when anything is added.
    fn edge_word(&mut self) -> u64 {
        let mut half = || {
            let any = self.word() >> 32;
            self.among([
                0,
                0,
                0,
                1,
                0x7fff_ffff,
                0x8000_0000,
                0xffff_ffff,
                0xffff_ffff,
                0xffff_ffff,
                any,
            ])
        };
        half() << 32 | half()
    }
}

/// Draws the integers and floats of one trial.
pub struct Numbers<'a> {
    pub random: Random,
    /// Those of the code.
    constants: &'a [ApInt],
    drawn: Vec<ApInt>,
    /// Keep integers small, so that they serve as counts and indices.
    is_modest: bool,
}

impl<'a> Numbers<'a> {
    pub fn new(random: Random, constants: &'a [ApInt], is_modest: bool) -> Self {
        Self { is_modest, random, constants, drawn: Vec::new() }
    }

    /// The bits of an integer or a float.
    pub fn scalar(&mut self, module: &Module, ty: Type) -> ApInt {
        let value = match module.types.float_kind(ty) {
            Some(kind) => self.float(kind),
            None => self.integer(width(module, ty)),
        };
        if self.drawn.len() < 16 {
            self.drawn.push(value.clone());
        }
        value
    }

    pub fn integer(&mut self, width: u32) -> ApInt {
        if self.is_modest && !self.random.one_in(8) {
            let limit = self.random.among([2, 4, 10, 20]);
            return ApInt::new(width, self.random.below(limit));
        }
        let value = self.edge(width);
        match self.random.below(16) {
            0 | 1 => value.add(&ApInt::new(width, 1)),
            2 | 3 => value.sub(&ApInt::new(width, 1)),
            4 => value.neg(),
            5 => value.not(),
            6 => value.add(&self.edge(width)),
            7 => value.sub(&self.edge(width)),
            _ => value,
        }
    }

    fn edge(&mut self, width: u32) -> ApInt {
        let random = &mut self.random;
        let place = random.below(width.into()) as u32;
        let known = match random.below(16) {
            0 => Some(ApInt::zero(width)),
            1 => Some(ApInt::from_i64(width, random.below(9) as i64 - 4)),
            2 => Some(random.among([ApInt::signed_min, ApInt::signed_max, ApInt::all_ones])(width)),
            3 => Some(ApInt::new(width, 1).shl(place)),
            // As shift amounts, these reach every place and favour the bounds of chunks.
            4 => Some(ApInt::new(width, place.into())),
            5 => Some(ApInt::new(width, (place + 1).next_multiple_of(32).min(width).into())),
            6..=8 => random.pick(self.constants).map(|constant| constant.resize_signed(width)),
            9 | 10 => random.pick(&self.drawn).map(|drawn| drawn.resize(width)),
            11 | 12 if width > 32 => Some(random.by_words(width, Random::edge_word)),
            13 => Some(random.bits(width).lshr(place)),
            _ => None,
        };
        known.unwrap_or_else(|| random.bits(width))
    }

    fn float(&mut self, kind: FloatKind) -> ApInt {
        let (random, width) = (&mut self.random, kind.bits());
        let known = match random.below(8) {
            0 => random.pick(self.constants),
            1 => random.pick(&self.drawn),
            _ => None,
        };
        let sign = if random.one_in(3) { ApInt::signed_min(width) } else { ApInt::zero(width) };
        if let Some(known) = known.filter(|known| known.width() == width) {
            return known.xor(&sign);
        }
        let bias = kind.bias() as u64;
        let highest = 2 * bias + 1;
        let (near, far, any) =
            (bias + random.below(5), bias + random.below(70), random.below(highest));
        let exponent = random
            .among([0, 0, 1, bias - 1, bias, near, near, far, any, highest - 1, highest])
            .min(highest);
        let digits = width - 1 - highest.count_ones();
        let mut fraction = match random.below(8) {
            0..=3 => ApInt::zero(digits),
            4 => ApInt::from_i64(digits, random.among([1, -1])),
            5 => random.bits(digits).shl(digits - 3),
            _ => random.bits(digits),
        };
        if kind == FloatKind::X86Fp80 {
            let whole = ApInt::new(digits, (exponent != 0).into()).shl(digits - 1);
            fraction = fraction.lshr(1).or(&whole);
        }
        ApInt::new(width, exponent).shl(digits).or(&fraction.resize(width)).or(&sign)
    }
}
