//! The grammar of OpenCL's formats, `%[flags][width][.precision][vN][length]letter`, and the types
//! that their conversions take.

use irpad_ir::{FloatKind, Module, Type};

const VECTOR_LANES: [&[u8]; 5] = [b"2", b"3", b"4", b"8", b"16"];

pub struct Conversion<'a> {
    /// From the `%` to the letter.
    text: &'a [u8],
    /// How many of the width and the precision are `*`, and so take an argument.
    pub stars: usize,
    lanes: Option<&'a [u8]>,
    length: &'a [u8],
    pub letter: u8,
}

/// How well an argument suits its conversion.
#[derive(PartialEq, Eq)]
pub enum Fit {
    Exact,
    /// It is the right kind of value in another width.
    OtherWidth,
    Wrong,
}

/// The conversions of a format that take arguments.
pub fn conversions(format: &[u8]) -> Vec<Conversion<'_>> {
    let (mut all, mut rest) = (Vec::new(), format);
    loop {
        take_while(&mut rest, |byte| byte != b'%');
        let start = rest;
        if !take(&mut rest, b'%') {
            return all;
        }
        take_while(&mut rest, |byte| b"-+ #0".contains(&byte));
        let mut stars = amount(&mut rest);
        if take(&mut rest, b'.') {
            stars += amount(&mut rest);
        }
        let lanes = take(&mut rest, b'v').then(|| digits(&mut rest));
        let length = take_while(&mut rest, |byte| b"hljztLq".contains(&byte));
        let letter = rest.split_off_first().copied().unwrap_or(0);
        let text = &start[..start.len() - rest.len()];
        all.extend((text != b"%%").then_some(Conversion { text, stars, lanes, length, letter }));
    }
}

impl std::fmt::Display for Conversion<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "'{}'", self.text.escape_ascii())
    }
}

impl Conversion<'_> {
    /// Why it means nothing in OpenCL.
    pub fn fault(&self) -> Option<&'static str> {
        let is_number = self.is_integer() || self.is_float();
        Some(match self.letter {
            0 => "is cut off by the end of the format",
            b'n' => "is reserved in OpenCL",
            _ if !is_number && !b"csp".contains(&self.letter) => "is not a conversion",
            _ if !is_number && self.lanes.is_some() => "cannot print a vector",
            _ if !is_number && !self.length.is_empty() => "cannot have a length modifier",
            _ if self.lanes.is_some_and(|lanes| !VECTOR_LANES.contains(&lanes)) => {
                "must have 2, 3, 4, 8 or 16 lanes"
            }
            _ => return None,
        })
    }

    /// Where it strays from OpenCL but is still clear, given its argument.
    pub fn liberty(&self) -> Option<&'static str> {
        Some(match (self.length, self.lanes) {
            (b"", Some(_)) => "needs a length modifier for its vector: hh, h, hl or l",
            (b"hl", None) => "has 'hl', which is for vectors only",
            (b"hh", _) | (b"h", None) if self.is_float() => "has a length modifier for integers",
            (b"" | b"hh" | b"h" | b"hl" | b"l", _) => return None,
            _ => "has a length modifier that OpenCL lacks",
        })
    }

    /// What it takes, in words.
    pub fn wanted(&self) -> String {
        let lane = match (self.lane_bits(), self.is_float()) {
            _ if matches!(self.letter, b's' | b'p') => return "a pointer".to_owned(),
            (Some(16), true) => "half".to_owned(),
            (Some(32), true) => "float".to_owned(),
            (_, true) if self.lanes.is_none() => "double".to_owned(),
            (Some(64), true) => "double".to_owned(),
            (Some(bits), false) => format!("i{bits}"),
            (_, is_float) => if is_float { "float" } else { "i32" }.to_owned(),
        };
        match self.lane_count() {
            Some(lanes) => format!("'<{lanes} x {lane}>'"),
            None => format!("'{lane}'"),
        }
    }

    pub fn fit(&self, module: &Module, ty: Type) -> Fit {
        let types = &module.types;
        let lane = types.scalar(ty);
        if types.shape(ty) != self.lane_count().map(|lanes| (lanes, false)) {
            return Fit::Wrong;
        }
        let bits = match self.letter {
            b's' | b'p' if types.address_space(ty).is_some() => return Fit::Exact,
            b's' | b'p' => None,
            _ if self.is_float() => {
                types.float_kind(lane).filter(|&it| it != FloatKind::BFloat).map(FloatKind::bits)
            }
            _ => types.int_width(lane),
        };
        let Some(bits @ (8 | 16 | 32 | 64)) = bits else { return Fit::Wrong };
        // Not every front end promotes a scalar, and a device may have no double to promote it to.
        let is_unpromoted = self.lanes.is_none() && bits < 32 && self.lane_bits() == Some(32);
        match self.lane_bits() {
            Some(wanted) if wanted != bits && !is_unpromoted => Fit::OtherWidth,
            _ => Fit::Exact,
        }
    }

    /// `None` where the conversion leaves that open.
    fn lane_bits(&self) -> Option<u32> {
        match (self.length, self.lanes) {
            (_, None) if self.is_float() => None,
            (b"" | b"hh" | b"h", None) | (b"hl", _) => Some(32),
            (b"hh", _) if !self.is_float() => Some(8),
            (b"h", _) => Some(16),
            (b"l" | b"ll", _) => Some(64),
            _ => None,
        }
    }

    fn lane_count(&self) -> Option<u32> {
        std::str::from_utf8(self.lanes?).ok()?.parse().ok()
    }

    fn is_integer(&self) -> bool {
        b"diouxX".contains(&self.letter)
    }

    fn is_float(&self) -> bool {
        b"fFeEgGaA".contains(&self.letter)
    }
}

/// Skips a width or a precision, and says how many arguments it takes.
fn amount(rest: &mut &[u8]) -> usize {
    let is_star = take(rest, b'*');
    if !is_star {
        digits(rest);
    }
    is_star.into()
}

fn digits<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    take_while(rest, |byte| byte.is_ascii_digit())
}

fn take(rest: &mut &[u8], byte: u8) -> bool {
    rest.strip_prefix(&[byte]).map(|after| *rest = after).is_some()
}

fn take_while<'a>(rest: &mut &'a [u8], is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let (taken, after) = rest.split_at(rest.iter().take_while(|&&byte| is_wanted(byte)).count());
    *rest = after;
    taken
}
