//! Reads the text of a trial, which may have been edited, or made for another version of the code.

use irpad_ir::{ApInt, Printer, Type, Value};
use num_bigint::BigInt;

use super::super::pair::Pair;
use super::super::trial::{CallScript, Destination, Response, Trial, TrialObject, free_address};
use super::pointer_size;
use crate::bytes::{filled, width};
use crate::world::Exception;
use crate::{Byte, ObjectId, Pointer, Val};

const MAX_BYTES: usize = 1 << 22;
const MAX_COUNT: u64 = 1 << 16;
const MAX_DEPTH: u32 = 64;

type Read<T> = Result<T, String>;

/// The trial and the target's choices, or what is wrong on which line.
pub fn read(pair: &Pair, text: &str) -> Read<(Trial, Vec<ApInt>)> {
    let (side, mut printer) = (&pair.source, Printer::new(pair.source.module));
    let name = |index| printer.value_text(side.function, Value::Param(index));
    let params: Vec<String> = (0..side.params().len() as u32).map(name).collect();
    let lines = || text.lines().map(words).zip(1..).filter(|(words, _)| !words.is_empty());
    let on_line = |number: usize| move |why| format!("line {number} of the input: {why}");
    let is_object = |words: &[&str]| {
        words[0].starts_with(['%', '@']) && matches!(words, [_, "at", ..] | [_, "=", "[", ..])
    };

    let mut reader =
        Reader { pair, trial: Trial::default(), names: Vec::new(), words: &[], room: MAX_BYTES };
    let all: Vec<_> = lines().collect();
    // Objects come first, since any line may point into any of them.
    for (words, number) in all.iter().filter(|it| is_object(&it.0)) {
        reader.declare(words).map_err(on_line(*number))?;
    }
    reader.add_other_globals()?;
    let (mut arguments, mut script) = (vec![None; params.len()], Vec::new());
    for (words, number) in &all {
        reader.words = &words[1..];
        let read = match (words[0], params.iter().position(|it| it == words[0])) {
            _ if is_object(words) => reader.contents(words[0]),
            (_, Some(index)) => reader.argument(index).map(|it| arguments[index] = Some(it)),
            ("call", _) => reader.call(),
            ("seed", _) => reader.number().map(|seed| reader.trial.seed = seed),
            ("target", _) => reader.choice().map(|bits| script.push(bits)),
            (word, _) => Err(format!("'{word}' is no parameter, object or call")),
        };
        read.and_then(|()| reader.end()).map_err(on_line(*number))?;
    }
    for (argument, name) in arguments.into_iter().zip(params) {
        reader.trial.arguments.push(argument.ok_or(format!("the input has no line for {name}"))?);
    }
    reader.check_addresses()?;
    Ok((reader.trial, script))
}

/// Punctuation stands apart, and a quoted name is one word.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() {
        let mut is_quoted = false;
        let end = rest.find(|c: char| {
            is_quoted ^= c == '"';
            !is_quoted && (c.is_whitespace() || "[]<>,=&+*/".contains(c))
        });
        // Only punctuation, which is one byte, can end a word at its start.
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()).max(1));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

struct Reader<'a> {
    pair: &'a Pair<'a>,
    trial: Trial,
    /// One for each object.
    names: Vec<&'a str>,
    /// The rest of the line.
    words: &'a [&'a str],
    /// How many more bytes may be given.
    room: usize,
}

impl<'a> Reader<'a> {
    fn declare(&mut self, words: &'a [&'a str]) -> Read<()> {
        let name = words[0];
        if self.names.contains(&name) || self.names.len() as u64 > MAX_COUNT {
            return Err(format!("{name} is one object too many"));
        }
        self.words = &words[words.iter().rposition(|&it| it == "at").unwrap_or(words.len())..];
        self.expect("at")?;
        let address = self.number()?;
        let object = match self.pair.globals.iter().position(|global| global.name == name) {
            Some(index) => TrialObject::of_global(self.pair, index, address),
            // The code that used it may have been deleted.
            None => {
                let space = if self.eat("addrspace") { self.number()? as u32 } else { 0 };
                let buffer = TrialObject::buffer(self.pair, space, address, Vec::new());
                TrialObject { is_writable: !self.eat("read-only") && buffer.is_writable, ..buffer }
            }
        };
        self.names.push(name);
        self.trial.objects.push(object);
        self.end()
    }

    fn contents(&mut self, name: &str) -> Read<()> {
        let id = self.object(name)?;
        if self.eat("=") {
            let bytes = self.bytes()?;
            let size = self.trial.global(self.pair, id).map(|global| global.size);
            if let Some(size) = size.filter(|&size| size != bytes.len() as u64) {
                return Err(format!("{name} has {size} bytes, not {}", bytes.len()));
            }
            self.trial.objects[id.index()].bytes = Some(bytes);
        }
        self.words = &[];
        Ok(())
    }

    /// They lie far above small buffers, whose sizes are not known yet.
    fn add_other_globals(&mut self) -> Read<()> {
        for (index, global) in self.pair.globals.iter().enumerate() {
            if self.trial.objects.iter().all(|object| object.global != Some(index)) {
                let width = self.pair.source.module.data_layout().pointer_bits(global.space);
                let least = global.absolute.map_or(3 << (width.min(32) - 3), |it| it.0);
                let address = free_address(self.pair, &self.trial.objects, global, least)
                    .ok_or(format!("there is no room for {}", global.name))?;
                self.names.push(&global.name);
                self.trial.objects.push(TrialObject::of_global(self.pair, index, address));
            }
        }
        Ok(())
    }

    fn check_addresses(&self) -> Read<()> {
        let extent = |(object, &name): (&TrialObject, &&'a str)| {
            (object.address, object.size(self.pair), name)
        };
        let mut extents: Vec<_> = self.trial.objects.iter().zip(&self.names).map(extent).collect();
        extents.sort_unstable();
        let mut end = 0;
        for (address, size, name) in extents {
            end = (address.checked_add(size).filter(|_| address >= end))
                .ok_or(format!("{name} overlaps another object, or the end of memory"))?;
        }
        Ok(())
    }

    fn argument(&mut self, index: usize) -> Read<Val> {
        self.expect("=")?;
        let (value, module) = (self.value(0)?, self.pair.source.module);
        let ty = self.pair.source.params()[index];
        let (scalars, mut fits) = (value.scalars(), true);
        let mut scalars = scalars.into_iter();
        let shaped = filled(module, ty, &mut |ty: Type| {
            let (scalar, space) = (scalars.next(), module.types.address_space(ty));
            let width = width(module, ty);
            fits &= match scalar {
                Some(Val::Poison) => true,
                Some(Val::Pointer(_)) => space.is_some(),
                Some(Val::Bits(bits)) => space.is_none() && bits.width() == width,
                Some(Val::Undef(partial)) => partial.undef.width() == width,
                _ => false,
            };
            scalar.cloned().unwrap_or(Val::Poison)
        });
        let shaped = shaped.ok().filter(|_| fits && scalars.next().is_none());
        shaped.ok_or(format!("expected a value of type '{}'", module.type_text(ty)))
    }

    fn choice(&mut self) -> Read<ApInt> {
        self.expect("chooses")?;
        match self.value(0)? {
            Val::Bits(bits) => Ok(bits),
            _ => Err("expected an integer".to_owned()),
        }
    }

    fn call(&mut self) -> Read<()> {
        let index = self.ordinal()?;
        let count = self.trial.calls.len().max(index + 1);
        self.trial.calls.resize(count, CallScript::default());
        let response = match self.word()? {
            "writes" => {
                let (bytes, ()) = (self.bytes()?, self.expect("at")?);
                let destination = match self.eat("argument") {
                    true => Destination::Argument(self.ordinal()?, self.offset()?),
                    false => Destination::At(self.pointer()?),
                };
                self.trial.calls[index].writes.push((destination, bytes));
                return Ok(());
            }
            "returns" if self.eat("argument") => Response::Argument(self.ordinal()?),
            "returns" => Response::Value(self.value(0)?),
            "unwinds" => {
                Response::Unwind(Exception { address: self.number()?, type_info: self.number()? })
            }
            "halts" => Response::Halt,
            word => return Err(expected("'writes', 'returns', 'unwinds' or 'halts'", word)),
        };
        self.trial.calls[index].response = response;
        Ok(())
    }

    fn value(&mut self, depth: u32) -> Read<Val> {
        if matches!(self.words, ["&" | "null" | "ptr", ..]) {
            return self.pointer().map(Val::Pointer);
        }
        let float = |word: &str| expected("a decimal number", word);
        match self.word()? {
            "poison" => Ok(Val::Poison),
            "<" if depth < MAX_DEPTH => {
                let mut members = Vec::new();
                while !self.eat(">") {
                    members.push(self.value(depth + 1)?);
                    self.eat(",");
                }
                Ok(members.into_iter().collect())
            }
            "float" => {
                let word = self.word()?;
                Ok(Val::int(32, word.parse::<f32>().map_err(|_| float(word))?.to_bits().into()))
            }
            "double" => {
                let word = self.word()?;
                Ok(Val::int(64, word.parse::<f64>().map_err(|_| float(word))?.to_bits()))
            }
            word => {
                let width = word.strip_prefix('i').and_then(|it| it.parse().ok());
                let width = width.filter(|&it: &u32| (1..=MAX_COUNT).contains(&it.into()));
                let width = width.ok_or(expected("a value, such as 'i32 5'", word))?;
                if self.eat("undef") {
                    return Ok(Val::undef(width));
                }
                let bits = self.integer(width)?;
                let undef =
                    if self.eat("undef") { self.integer(width)? } else { ApInt::zero(width) };
                Ok(Val::partial(bits, undef))
            }
        }
    }

    fn pointer(&mut self) -> Read<Pointer> {
        match self.word()? {
            "null" => Ok(Pointer::NULL),
            "ptr" => Ok(Pointer::new(None, self.number()?)),
            "&" => {
                let id = self.word().and_then(|name| self.object(name))?;
                let start = self.trial.object(id).map_or(0, |object| object.address);
                Ok(Pointer::new(Some(id), start).offset(self.offset()?))
            }
            word => Err(expected("a pointer, such as '&%mem1+4'", word)),
        }
    }

    fn object(&self, name: &str) -> Read<ObjectId> {
        let made = name.strip_prefix("%new").and_then(|it| it.parse::<u32>().ok()?.checked_sub(1));
        let index = self.names.iter().position(|&known| known == name);
        let index =
            index.or(made.filter(|&it| it < 1 << 28).map(|it| self.names.len() + it as usize));
        index.map(|it| ObjectId::nth(it as u32)).ok_or(format!("there is no object {name}"))
    }

    fn bytes(&mut self) -> Read<Vec<Byte>> {
        self.expect("[")?;
        let mut bytes = Vec::new();
        while !self.eat("]") {
            let run = match self.words {
                ["&", ..] => self.pointer().map(|it| self.bytes_of(it))?,
                _ => vec![self.byte()?],
            };
            let count = if self.eat("*") { self.number()?.min(1 << 24) as usize } else { 1 };
            self.room = (self.room.checked_sub(count * run.len()))
                .ok_or(format!("the input has more than {} MB", MAX_BYTES >> 20))?;
            bytes.extend(run.repeat(count));
        }
        Ok(bytes)
    }

    fn bytes_of(&self, Pointer { object, address, .. }: Pointer) -> Vec<Byte> {
        let size = object.map_or(0, |id| pointer_size(self.pair, &self.trial, id));
        let byte = |&bits: &u8| Byte { bits, object, ..Byte::default() };
        let mut bytes: Vec<Byte> = address.to_le_bytes()[..size].iter().map(byte).collect();
        if self.pair.source.module.data_layout().big_endian {
            bytes.reverse();
        }
        bytes
    }

    fn byte(&mut self) -> Read<Byte> {
        let hex = |word| u8::from_str_radix(word, 16).map_err(|_| expected("a byte in hex", word));
        let mut byte = match self.word()? {
            "undef" => Byte::UNDEF,
            "poison" => Byte::POISON,
            word => Byte::from(hex(word)?),
        };
        if self.eat("/") {
            byte.undef = hex(self.word()?)?;
            self.expect("/")?;
            byte.poison = hex(self.word()?)? & !byte.undef;
            byte.bits &= !(byte.undef | byte.poison);
        }
        if self.eat("of") {
            byte.object = Some(self.word().and_then(|name| self.object(name))?);
        }
        Ok(byte)
    }

    fn offset(&mut self) -> Read<u64> {
        if self.eat("+") { self.number() } else { Ok(0) }
    }

    /// The index of what is counted from 1.
    fn ordinal(&mut self) -> Read<usize> {
        let index = self.number()?.checked_sub(1).filter(|&it| it < MAX_COUNT);
        index.map(|it| it as usize).ok_or(format!("expected a number from 1 to {MAX_COUNT}"))
    }

    fn number(&mut self) -> Read<u64> {
        Ok(self.integer(64)?.low_word())
    }

    fn integer(&mut self, width: u32) -> Read<ApInt> {
        let word = self.word()?;
        let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |digits| (digits, 16));
        let digits = Some(digits.as_bytes()).filter(|it| it.len() as u64 <= MAX_COUNT);
        let number = digits.and_then(|digits| BigInt::parse_bytes(digits, radix));
        number.map(|it| ApInt::from_big(width, it)).ok_or(expected("a number", word))
    }

    fn word(&mut self) -> Read<&'a str> {
        self.words.split_off_first().copied().ok_or("it ends too soon".to_owned())
    }

    fn eat(&mut self, word: &str) -> bool {
        let is_next = self.words.first() == Some(&word);
        self.words = &self.words[usize::from(is_next)..];
        is_next
    }

    fn expect(&mut self, wanted: &str) -> Read<()> {
        let word = self.words.first().copied().unwrap_or_default();
        if self.eat(wanted) { Ok(()) } else { Err(expected(&format!("'{wanted}'"), word)) }
    }

    fn end(&self) -> Read<()> {
        self.words.first().map_or(Ok(()), |word| Err(expected("the end of the line", word)))
    }
}

fn expected(what: &str, found: &str) -> String {
    format!("expected {what}, found '{found}'")
}
