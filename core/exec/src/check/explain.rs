//! Puts trials and outcomes into words.

use irpad_ir::{Module, Printer, Type, Value};

use super::compare::{Mismatch, number};
use super::event::{Answer, Event};
use super::execute::{Ending, Run};
use super::pair::{Pair, Side};
use super::record::Record;
use super::trial::Trial;
use super::verdict::Counterexample;
use crate::{Byte, Callee, ObjectId, Pointer, Reason, Val, show};

/// Of calls, and of runs of bytes.
const MAX_SHOWN: usize = 48;

pub fn counterexample(
    pair: &Pair,
    trial: &Trial,
    record: &Record,
    mismatch: &Mismatch,
) -> Counterexample {
    let (side, mut printer) = (&pair.source, Printer::new(pair.source.module));
    let argument = |((value, &ty), index)| {
        let name = printer.value_text(side.function, Value::Param(index));
        format!("{name} = {}", value_text(pair, trial, side.module, ty, value))
    };
    let arguments = trial.arguments.iter().zip(side.params()).zip(0..).map(argument).collect();
    let calls = record.events.iter().filter_map(|event| event_text(pair, trial, event));
    let calls: Vec<String> = calls.take(MAX_SHOWN).collect();
    let given = trial.arguments.iter().flat_map(Val::objects);
    let mentioned: Vec<ObjectId> = given.chain(trial.public_objects()).collect();
    let object = |id: ObjectId| {
        let (object, name) = (&trial.objects[id.index()], object_name(pair, trial, id));
        let mut texts = calls.iter().chain([&mismatch.source, &mismatch.target]);
        let is_named =
            mentioned.contains(&id) || object.address == 0 || texts.any(|it| it.contains(&name));
        let bytes = object.bytes.as_ref().filter(|_| object.global.is_some() || is_named)?;
        let access = if object.is_writable { "" } else { ", read-only" };
        Some(format!(
            "{name} = {} (at {:#x}{access})",
            bytes_text(pair, trial, bytes),
            object.address
        ))
    };
    Counterexample {
        launch: None,
        arguments,
        memory: trial.ids().filter_map(object).collect(),
        calls,
        source: mismatch.source.clone(),
        target: mismatch.target.clone(),
        liberty: mismatch.liberty,
    }
}

/// `None` if the callee did nothing but return.
fn event_text(pair: &Pair, trial: &Trial, event: &Event) -> Option<String> {
    let write = |(start, bytes): &(Pointer, Vec<Byte>)| {
        let id = start.object.expect("the object that was written");
        let offset = trial.object(id).map_or(0, |it| start.address - it.address);
        format!(
            "writes {} at {}",
            bytes_text(pair, trial, bytes),
            place_text(pair, trial, id, offset)
        )
    };
    let answer = match &event.answer {
        Answer::Value(value) if event.result_type != Type::VOID => Some(format!(
            "returns {}",
            value_text(pair, trial, pair.source.module, event.result_type, value)
        )),
        Answer::Fresh(_, allocation) => Some(format!("returns {} new bytes", allocation.size)),
        Answer::Argument(index)
            if !event.attributes.param_has(*index, irpad_ir::attributes::AttrKind::Returned) =>
        {
            Some(format!("returns its argument {}", index + 1))
        }
        Answer::Unwind(_) => Some("unwinds".to_owned()),
        Answer::Halt => Some("does not return".to_owned()),
        Answer::Value(_) | Answer::Argument(_) => None,
    };
    let deeds: Vec<String> = event.writes.iter().map(write).chain(answer).collect();
    let call = call_text(
        pair,
        trial,
        &pair.source,
        event.callee,
        (&event.argument_types, &event.arguments),
    );
    (!deeds.is_empty()).then(|| format!("{call} {}", deeds.join(" and ")))
}

pub fn call_text(
    pair: &Pair,
    trial: &Trial,
    side: &Side,
    callee: Callee,
    (types, values): (&[Type], &[Val]),
) -> String {
    let argument = |(&ty, value)| value_text(pair, trial, side.module, ty, value);
    let arguments: Vec<String> = types.iter().zip(values).map(argument).collect();
    format!("{}({})", callee_text(pair, trial, side, callee), arguments.join(", "))
}

pub fn callee_text(pair: &Pair, trial: &Trial, side: &Side, callee: Callee) -> String {
    match callee {
        Callee::Function(id) => side.version.name(id).to_owned(),
        Callee::Address(Pointer { object: Some(id), address, .. }) => place_text(
            pair,
            trial,
            id,
            trial.object(id).map_or(0, |it| address.wrapping_sub(it.address)),
        ),
        Callee::Address(pointer) => format!("{:#x}", pointer.address),
        Callee::InlineAsm(constant) => {
            Printer::new(side.module).value_text(side.function, constant.into())
        }
    }
}

pub fn ending_text(pair: &Pair, trial: &Trial, side: &Side, run: &Run) -> String {
    let stop = match &run.ending {
        Ending::Returned(_) if side.result() == Type::VOID => return "returns".to_owned(),
        Ending::Returned(value) => {
            return format!(
                "returns {}",
                value_text(pair, trial, side.module, side.result(), value)
            );
        }
        Ending::Halted => return "ends in a call that does not return".to_owned(),
        Ending::Endless => return "loops for ever".to_owned(),
        Ending::Stopped(stop) => stop,
    };
    let place = stop.stack.first().and_then(|&(function, inst)| {
        let body = side.module.body(function)?;
        let mut printer = Printer::new(side.module);
        let (keyword, block) = (body.op(inst).keyword(), body.block_of(inst)?);
        let what = match body.ty(inst) {
            Type::VOID => {
                format!("the {keyword} in {}", printer.value_text(function, block.into()))
            }
            _ => format!("the {keyword} {}", printer.value_text(function, inst.into())),
        };
        let is_elsewhere = function != side.function;
        Some(if is_elsewhere {
            format!(" at {what} of {}", side.version.name(function))
        } else {
            format!(" at {what}")
        })
    });
    match &stop.reason {
        Reason::Undefined(why) => format!("is undefined{}: {why}", place.unwrap_or_default()),
        Reason::Exit(status) => format!("exits with status {status}"),
        Reason::Unwind(_) => "unwinds".to_owned(),
        Reason::Abort => "aborts".to_owned(),
        Reason::Unsupported(_) | Reason::OutOfSteps | Reason::OutOfMemory => {
            "could not be run".to_owned()
        }
    }
}

pub fn value_text(pair: &Pair, trial: &Trial, module: &Module, ty: Type, value: &Val) -> String {
    // A local may be gone by now, so a pointer to one is shown without its offset.
    let address_in_value = |id| {
        value.scalars().into_iter().find_map(|scalar| match scalar {
            Val::Pointer(pointer) if pointer.object == Some(id) => Some(pointer.address),
            _ => None,
        })
    };
    show(module, ty, value, &|id| {
        let start =
            trial.object(id).map(|object| object.address).or_else(|| address_in_value(id))?;
        Some((object_name(pair, trial, id), start))
    })
}

pub fn place_text(pair: &Pair, trial: &Trial, id: ObjectId, offset: u64) -> String {
    let name = object_name(pair, trial, id);
    if offset == 0 { name } else { format!("{name}{:+}", offset as i64) }
}

/// In the order of their addresses, as in `[01 00*3 poison*4 &%mem2]`.
pub fn bytes_text(pair: &Pair, trial: &Trial, bytes: &[Byte]) -> String {
    let layout = pair.source.module.data_layout();
    let is_alike =
        |a: &Byte, b: &Byte| if a.object.is_some() { a.object == b.object } else { a == b };
    let run_text = |run: &[Byte]| -> Vec<String> {
        let word = match run[0] {
            Byte { object: Some(id), .. } => {
                let space = trial.object(id).map_or(0, |object| object.space);
                let size = layout.pointer_bits(space).div_ceil(8).min(8) as usize;
                let pointer = |bytes: &[Byte]| {
                    let address = number(bytes, layout.big_endian).low_word();
                    let start = trial
                        .object(id)
                        .filter(|_| bytes.len() == size)
                        .map_or(address, |it| it.address);
                    format!("&{}", place_text(pair, trial, id, address.wrapping_sub(start)))
                };
                return run.chunks(size).take(MAX_SHOWN).map(pointer).collect();
            }
            Byte { poison: 1.., .. } => "poison".to_owned(),
            Byte { undef: 0xff, .. } => "undef".to_owned(),
            Byte { bits, undef: 0, .. } => format!("{bits:02x}"),
            Byte { bits, undef, .. } => format!("{bits:02x}|undef&{undef:02x}"),
        };
        if run.len() > 3 { vec![format!("{word}*{}", run.len())] } else { vec![word; run.len()] }
    };
    let mut words: Vec<String> =
        bytes.chunk_by(is_alike).flat_map(run_text).take(MAX_SHOWN + 1).collect();
    if let Some(last) = words.get_mut(MAX_SHOWN) {
        *last = format!("... of {} bytes", bytes.len());
    }
    format!("[{}]", words.join(" "))
}

pub fn object_name(pair: &Pair, trial: &Trial, id: ObjectId) -> String {
    match (trial.object(id), trial.global(pair, id)) {
        (_, Some(global)) => global.name.clone(),
        (Some(_), None) => {
            format!(
                "%mem{}",
                trial.objects[..=id.index()].iter().filter(|it| it.global.is_none()).count()
            )
        }
        (None, None) => "%local".to_owned(),
    }
}
