//! A trial as text that people can read and edit, and that loses nothing.
//!
//! ```text
//! %p = &%mem1+4
//! %mem1 = [01 00*7] at 0x1000
//! @g = [f4 01 00 00] at 0x10
//! call 1 writes [07] at argument 1+0
//! call 1 returns i32 5
//! ```

mod read;

use irpad_ir::{ApInt, FloatKind, Printer, Type, Value};

use super::compare::number;
use super::explain::object_name;
use super::pair::Pair;
use super::trial::{CallScript, Destination, Response, Trial};
use crate::{Byte, ObjectId, Pointer, Val};
pub use read::read;

/// `script` has the target's choices. Unless `is_whole`, the addresses of the globals that nothing
/// else mentions are left out, as is the seed.
pub fn write(pair: &Pair, trial: &Trial, script: &[ApInt], is_whole: bool) -> String {
    let (side, writer) = (&pair.source, Writer { pair, trial });
    let mut printer = Printer::new(side.module);
    let mut lines = Vec::new();
    for ((value, &ty), index) in trial.arguments.iter().zip(side.params()).zip(0..) {
        let name = printer.value_text(side.function, Value::Param(index));
        lines.push(format!("{name} = {}", writer.value(value, Some(ty))));
    }
    let calls: Vec<String> =
        trial.calls.iter().zip(1..).flat_map(|(call, number)| writer.call(call, number)).collect();
    let given = trial.arguments.iter().flat_map(Val::objects);
    let mentioned: Vec<ObjectId> = given.chain(trial.public_objects()).collect();
    for (id, object) in trial.ids().zip(&trial.objects) {
        let mut line = object_name(pair, trial, id);
        let is_needed = mentioned.contains(&id) || calls.iter().any(|it| it.contains(&line));
        match &object.bytes {
            Some(bytes) => line += &format!(" = {}", writer.bytes(bytes)),
            None if !is_whole && !is_needed => continue,
            None => {}
        }
        line += &format!(" at {:#x}", object.address);
        if object.global.is_none() && object.space != 0 {
            line += &format!(" addrspace {}", object.space);
        }
        if object.global.is_none() && !object.is_writable {
            line += " read-only";
        }
        lines.push(line);
    }
    lines.extend(calls);
    lines.extend(script.iter().map(|bits| format!("target chooses {}", integer(bits))));
    lines.extend((is_whole && trial.seed != 0).then(|| format!("seed {}", trial.seed)));
    lines.join("\n")
}

struct Writer<'a> {
    pair: &'a Pair<'a>,
    trial: &'a Trial,
}

impl Writer<'_> {
    fn call(&self, call: &CallScript, number: usize) -> Vec<String> {
        let write = |(destination, bytes): &(Destination, Vec<Byte>)| {
            let place = match *destination {
                Destination::At(pointer) => self.pointer(pointer),
                Destination::Argument(index, offset) => format!("argument {}+{offset}", index + 1),
            };
            format!("writes {} at {place}", self.bytes(bytes))
        };
        let response = match &call.response {
            Response::Plain => None,
            Response::Value(value) => Some(format!("returns {}", self.value(value, None))),
            Response::Argument(index) => Some(format!("returns argument {}", index + 1)),
            Response::Unwind(it) => Some(format!("unwinds {:#x} {:#x}", it.address, it.type_info)),
            Response::Halt => Some("halts".to_owned()),
        };
        let deeds = call.writes.iter().map(write).chain(response);
        deeds.map(|deed| format!("call {number} {deed}")).collect()
    }

    /// Without its type, a float is written as the integer of its bits.
    fn value(&self, value: &Val, ty: Option<Type>) -> String {
        let types = &self.pair.source.module.types;
        match value {
            Val::Poison => "poison".to_owned(),
            Val::Bits(bits) => ty
                .and_then(|ty| decimal(types.float_kind(ty)?, bits))
                .unwrap_or_else(|| integer(bits)),
            Val::Undef(it) if it.undef.is_all_ones() => format!("i{} undef", it.undef.width()),
            Val::Undef(it) => {
                format!("{} undef {:#x}", integer(&it.bits), it.undef.to_unsigned())
            }
            Val::Pointer(pointer) => self.pointer(*pointer),
            Val::List(members) => {
                let member =
                    |(member, index)| self.value(member, ty.and_then(|ty| types.member(ty, index)));
                format!("<{}>", members.iter().zip(0..).map(member).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn pointer(&self, Pointer { object, address, .. }: Pointer) -> String {
        let Some(id) = object else {
            return if address == 0 { "null".to_owned() } else { format!("ptr {address:#x}") };
        };
        match address.wrapping_sub(self.trial.object(id).map_or(0, |it| it.address)) as i64 {
            0 => format!("&{}", self.name(id)),
            offset => format!("&{}+{offset}", self.name(id)),
        }
    }

    /// An object that a run makes goes by its number among those, and has no address of its own.
    fn name(&self, id: ObjectId) -> String {
        match id.index().checked_sub(self.trial.objects.len()) {
            Some(index) => format!("%new{}", index + 1),
            None => object_name(self.pair, self.trial, id),
        }
    }

    fn bytes(&self, mut bytes: &[Byte]) -> String {
        let mut words: Vec<String> = Vec::new();
        while let [first, ..] = bytes {
            let (word, length) = self.whole_pointer(bytes).unwrap_or_else(|| {
                match bytes.iter().take_while(|&byte| byte == first).count() {
                    count @ 4.. => (format!("{}*{count}", self.byte(*first)), count),
                    _ => (self.byte(*first), 1),
                }
            });
            words.push(word);
            bytes = &bytes[length..];
        }
        format!("[{}]", words.join(" "))
    }

    /// The pointer that the bytes start with, and its size.
    fn whole_pointer(&self, bytes: &[Byte]) -> Option<(String, usize)> {
        let id = bytes[0].object?;
        let bytes = bytes.get(..pointer_size(self.pair, self.trial, id))?;
        let is_whole = bytes.iter().all(|it| it.object == Some(id) && it.undef | it.poison == 0);
        let address = number(bytes, self.pair.source.module.data_layout().big_endian).low_word();
        is_whole.then(|| (self.pointer(Pointer::new(Some(id), address)), bytes.len()))
    }

    fn byte(&self, byte: Byte) -> String {
        let Byte { bits, undef, poison, object, .. } = byte;
        let word = match (undef, poison) {
            (0, 0) => format!("{bits:02x}"),
            (0xff, 0) => "undef".to_owned(),
            (0, 0xff) => "poison".to_owned(),
            _ => format!("{bits:02x}/{undef:02x}/{poison:02x}"),
        };
        object.iter().fold(word, |word, &id| format!("{word} of {}", self.name(id)))
    }
}

fn pointer_size(pair: &Pair, trial: &Trial, id: ObjectId) -> usize {
    let space = trial.object(id).map_or(0, |object| object.space);
    pair.source.module.data_layout().pointer_bits(space).div_ceil(8).min(8) as usize
}

fn integer(bits: &ApInt) -> String {
    let number = if bits.width() == 1 { bits.to_unsigned() } else { bits.to_signed() };
    format!("i{} {number}", bits.width())
}

/// A NaN has no decimal that keeps its payload.
fn decimal(kind: FloatKind, bits: &ApInt) -> Option<String> {
    let (single, double) =
        (f32::from_bits(bits.low_word() as u32), f64::from_bits(bits.low_word()));
    match kind {
        FloatKind::Float if !single.is_nan() => Some(format!("float {single:?}")),
        FloatKind::Double if !double.is_nan() => Some(format!("double {double:?}")),
        _ => None,
    }
}
