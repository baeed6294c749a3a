//! The formats of `printf`: C's as glibc writes them, and OpenCL's for vectors.

use irpad_ir::{Access, Align, ApInt, FloatKind, Type};

use super::arguments::{misdeclared, not_defined};
use super::digits::Magnitude;
use crate::bytes::width;
use crate::machine::Machine;
use crate::machine::floats::supported;
use crate::stop::{Outcome, Reason, undefined, unsupported};
use crate::world::Call;
use crate::{Pointer, Val};

/// The longest text that one call may make.
const MAX_BYTES: u32 = 1 << 24;

/// One conversion, such as `%-8.3v4hlf`.
struct Conversion<'a> {
    flags: Vec<u8>,
    width: u32,
    precision: Option<u32>,
    lanes: Option<u32>,
    length: &'a [u8],
    letter: u8,
}

struct Formatter<'a, 'm> {
    machine: &'a mut Machine<'m>,
    arguments: &'a [Val],
    types: &'a [Type],
    next_argument: usize,
    out: Vec<u8>,
}

/// The text for a call whose argument at `index` is the format.
pub fn format(machine: &mut Machine, call: &Call, index: usize) -> Outcome<Vec<u8>> {
    format_values(machine, call.pointer(index)?, call.arguments, call.argument_types, index + 1)
}

/// The text for a format that takes `arguments` from `next_argument` on.
pub fn format_values(
    machine: &mut Machine,
    format: Pointer,
    arguments: &[Val],
    types: &[Type],
    next_argument: usize,
) -> Outcome<Vec<u8>> {
    let format = machine.c_string(format, u64::MAX)?;
    let mut formatter = Formatter { machine, arguments, types, next_argument, out: Vec::new() };
    let mut rest = &format[..];
    loop {
        formatter.out.extend(take_while(&mut rest, |byte| byte != b'%'));
        if !take(&mut rest, b'%') {
            return Ok(formatter.out);
        }
        let conversion = formatter.read_conversion(&mut rest)?;
        formatter.convert(&conversion)?;
    }
}

impl<'a> Formatter<'a, '_> {
    fn read_conversion<'f>(&mut self, rest: &mut &'f [u8]) -> Outcome<Conversion<'f>> {
        let mut flags = take_while(rest, |byte| b"-+ #0'".contains(&byte)).to_vec();
        let width = self.amount(rest)?;
        flags.extend((width < 0).then_some(b'-'));
        let precision =
            take(rest, b'.').then(|| self.amount(rest)).transpose()?.filter(|&it| it >= 0);
        let lanes = take(rest, b'v').then(|| self.amount(rest)).transpose()?;
        let length = take_while(rest, |byte| b"hljztLq".contains(&byte));
        let letter = rest.split_off_first().copied().unwrap_or(0);
        let bounded = |amount: i64| match u32::try_from(amount.unsigned_abs()) {
            Ok(amount @ ..MAX_BYTES) => Ok(amount),
            _ => Err(Reason::OutOfMemory),
        };
        let (precision, lanes) =
            (precision.map(bounded).transpose()?, lanes.map(bounded).transpose()?);
        Ok(Conversion { flags, width: bounded(width)?, precision, lanes, length, letter })
    }

    /// Digits, or `*` for an argument.
    fn amount(&mut self, rest: &mut &[u8]) -> Outcome<i64> {
        if take(rest, b'*') {
            let (Val::Bits(bits), _) = self.take_argument()? else { return misdeclared() };
            return Ok((bits.low_word() as i32).into());
        }
        let digits = take_while(rest, |byte| byte.is_ascii_digit());
        Ok(digits
            .iter()
            .fold(0, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into())))
    }

    fn take_argument(&mut self) -> Outcome<(&'a Val, Type)> {
        let index = self.next_argument;
        self.next_argument += 1;
        match self.arguments.get(index) {
            None => undefined("its format needs more arguments than it has"),
            Some(value) if value.is_defined() => Ok((value, self.types[index])),
            Some(_) => not_defined(index),
        }
    }

    fn convert(&mut self, conversion: &Conversion) -> Outcome<()> {
        if conversion.letter == b'%' {
            self.out.push(b'%');
            return Ok(());
        }
        if !b"diuoxXcspnfFeEgGaA".contains(&conversion.letter) {
            return undefined("its format has a conversion that C does not know");
        }
        let ((value, ty), types) = (self.take_argument()?, &self.machine.module.types);
        if conversion.lanes != types.lanes(ty) || types.is_aggregate(ty) {
            return unsuited(conversion);
        }
        value.lanes().iter().enumerate().try_for_each(|(place, lane)| {
            self.out.extend((place > 0).then_some(b','));
            self.scalar(conversion, lane, types.scalar(ty))
        })
    }

    fn scalar(&mut self, conversion: &Conversion, value: &Val, ty: Type) -> Outcome<()> {
        match (conversion.letter, value, self.machine.module.types.float_kind(ty)) {
            (b'c' | b's', ..) if conversion.length == b"l" => unsupported("wide characters"),
            (b'd' | b'i' | b'u' | b'o' | b'x' | b'X', Val::Bits(bits), None) => {
                self.integer(conversion, bits)
            }
            (
                b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A',
                Val::Bits(bits),
                Some(kind),
            ) => self.float(conversion, supported(Some(kind))?, bits),
            (b'c', Val::Bits(bits), None) => {
                self.pad(conversion, "", &[bits.low_word() as u8], false)
            }
            (b's', Val::Pointer(text), _) => {
                let text = self
                    .machine
                    .c_string(*text, conversion.precision.map_or(u64::MAX, u64::from))?;
                self.pad(conversion, "", &text, false)
            }
            (b'p', Val::Pointer(pointer), _) => {
                let text = if pointer.address == 0 {
                    "(nil)".into()
                } else {
                    format!("{:#x}", pointer.address)
                };
                self.pad(conversion, "", text.as_bytes(), false)
            }
            (b'n', Val::Pointer(_), _) => {
                let module = self.machine.module;
                let ty = match conversion.length {
                    b"hh" => Type::I8,
                    b"h" => Type::I16,
                    b"" => Type::I32,
                    b"l" | b"z" | b"t" if module.data_layout().pointer_bits(0) == 32 => Type::I32,
                    _ => Type::I64,
                };
                let count = Val::int(width(module, ty), self.out.len() as u64);
                self.machine.store(ty, &count, value, Access::plain(Align::ONE))
            }
            _ => unsuited(conversion),
        }
    }

    /// An argument that is narrower than the format says is taken at its own width.
    fn integer(&mut self, conversion: &Conversion, bits: &ApInt) -> Outcome<()> {
        let most = match conversion.length {
            b"hh" => 8,
            b"h" => 16,
            b"" | b"hl" => 32,
            _ => 64,
        };
        let bits = bits.resize(bits.width().clamp(2, most));
        let is_signed = matches!(conversion.letter, b'd' | b'i');
        let is_negative = is_signed && bits.is_negative();
        let number = if is_negative { bits.neg() } else { bits }.low_word();
        let digits = match conversion.letter {
            _ if number == 0 => String::new(),
            b'o' => format!("{number:o}"),
            b'x' => format!("{number:x}"),
            b'X' => format!("{number:X}"),
            _ => number.to_string(),
        };
        let zeros = (conversion.precision.unwrap_or(1) as usize).saturating_sub(digits.len());
        let prefix = match conversion.letter {
            _ if is_signed => conversion.sign(is_negative),
            b'o' if conversion.has(b'#') && zeros == 0 => "0",
            b'x' if conversion.has(b'#') && number != 0 => "0x",
            b'X' if conversion.has(b'#') && number != 0 => "0X",
            _ => "",
        };
        let text = "0".repeat(zeros) + &digits;
        self.pad(conversion, prefix, text.as_bytes(), conversion.precision.is_none())
    }

    fn float(&mut self, conversion: &Conversion, kind: FloatKind, bits: &ApInt) -> Outcome<()> {
        let (precision, alternate) = (conversion.precision.unwrap_or(6), conversion.has(b'#'));
        let magnitude = Magnitude::of(kind, bits);
        let words = (4 * u64::from(precision) + magnitude.as_ref().map_or(0, Magnitude::span)) / 64;
        self.machine.spend(64 + words * words)?;
        let mut prefix = conversion.sign(bits.is_negative()).to_owned();
        let mut text = match (&magnitude, conversion.letter.to_ascii_lowercase()) {
            (Err(name), _) => (*name).to_owned(),
            (Ok(magnitude), b'f') => magnitude.fixed(precision, alternate),
            (Ok(magnitude), b'e') => magnitude.scientific(precision, alternate),
            (Ok(magnitude), b'g') => magnitude.general(precision, alternate),
            _ if kind.bits() > 64 => return unsupported("'%a' for floats wider than a double"),
            (Ok(magnitude), _) => {
                prefix.push_str("0x");
                magnitude.hexadecimal(conversion.precision, alternate)
            }
        };
        if conversion.letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            text.make_ascii_uppercase();
        }
        self.pad(conversion, &prefix, text.as_bytes(), magnitude.is_ok())
    }

    fn pad(
        &mut self,
        conversion: &Conversion,
        prefix: &str,
        text: &[u8],
        may_use_zeros: bool,
    ) -> Outcome<()> {
        let gap = (conversion.width as usize).saturating_sub(prefix.len() + text.len());
        let (before, zeros, after) =
            match (conversion.has(b'-'), conversion.has(b'0') && may_use_zeros) {
                (true, _) => (0, 0, gap),
                (false, true) => (0, gap, 0),
                (false, false) => (gap, 0, 0),
            };
        self.machine.spend((gap + text.len()) as u64 / 16)?;
        let run = std::iter::repeat_n;
        let all = run(b' ', before).chain(prefix.bytes()).chain(run(b'0', zeros));
        self.out.extend(all.chain(text.iter().copied()).chain(run(b' ', after)));
        if self.out.len() > MAX_BYTES as usize { Err(Reason::OutOfMemory.into()) } else { Ok(()) }
    }
}

impl Conversion<'_> {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.has(b'+') => "+",
            false if self.has(b' ') => " ",
            false => "",
        }
    }
}

fn unsuited<T>(conversion: &Conversion) -> Outcome<T> {
    undefined(format!(
        "an argument does not have the type that its '%{}' needs",
        char::from(conversion.letter)
    ))
}

fn take(rest: &mut &[u8], byte: u8) -> bool {
    rest.strip_prefix(&[byte]).map(|after| *rest = after).is_some()
}

fn take_while<'a>(rest: &mut &'a [u8], is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let (taken, after) = rest.split_at(rest.iter().take_while(|&&byte| is_wanted(byte)).count());
    *rest = after;
    taken
}
