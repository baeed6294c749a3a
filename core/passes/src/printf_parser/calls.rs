//! Checks one call against its format, and says what its record holds.

use irpad_ir::{Editor, GlobalId, Inst, Op, TailKind, Type, Value};

use super::CONSTANT_SPACE;
use super::buffer::MAX_RECORD_BYTES;
use super::format::{Fit, conversions};
use super::strings::literals;
use crate::Context;

const STAYS: &str = "the call stays as it is";

pub struct Record {
    /// `None` if the format is chosen at run time. It is then the first of the values.
    pub format: Option<GlobalId>,
    pub values: Vec<Value>,
    /// A packed struct of the format's number and the values.
    pub ty: Type,
}

/// `None`, after a warning, if the call cannot be lowered.
pub fn check(f: &mut Editor, inst: Inst, context: &mut Context) -> Option<Record> {
    let call = f.module.call(f, inst)?;
    let refuse = |context: &mut Context, f: &Editor, why: &str| {
        context.report(f.warning(inst, why).with_help(STAYS));
        None
    };
    let is_in_funclet = call.site.bundles.iter().any(|it| &f.module.names[it.tag] == b"funclet");
    if !matches!(f.op(inst), Op::Call(_))
        || call.site.tail == Some(TailKind::MustTail)
        || is_in_funclet
    {
        return refuse(context, f, "only a plain call of printf is lowered");
    }
    if f.ty(inst) != Type::VOID && f.module.types.int_width(f.ty(inst)).is_none() {
        return refuse(context, f, "the result of printf must be an integer");
    }
    let pointer = call.arguments.first().copied();
    let pointer = pointer.filter(|&it| f.module.types.address_space(f.type_of(it)).is_some());
    let formats = pointer.and_then(|pointer| literals(f, pointer)).unwrap_or_default();
    let texts: Option<Vec<&[u8]>> = formats.iter().map(|it| it.text(f.module)).collect();
    let Some(texts) = texts.filter(|texts| !texts.is_empty()) else {
        return refuse(context, f, "the format of printf is not a string literal");
    };

    let (arguments, mut most_used, mut is_sound) = (&call.arguments[1..], 0, true);
    for (format, text) in formats.iter().zip(texts) {
        let span = f.module.global(format.variable).span;
        let warning = |message| f.warning(inst, message).with_note(span, "this is the format");
        match match_arguments(f, text, arguments, &mut |it| context.report(warning(it))) {
            Ok(used) => most_used = most_used.max(used),
            Err(fault) => {
                context.report(warning(fault).with_help(STAYS));
                is_sound = false;
            }
        }
    }
    if !is_sound {
        return None;
    }
    if most_used < arguments.len() {
        let message = format!("the format does not use argument {}", most_used + 2);
        context.report(f.warning(inst, message));
    }

    let format = match formats[..] {
        [only] if only.offset == 0 => Some(only.variable),
        _ => None,
    };
    let values = call.arguments[format.is_some().into()..=most_used].to_vec();
    let fields = [Type::I32].into_iter().chain(values.iter().map(|&it| f.type_of(it)));
    let fields: Vec<Type> = fields.collect();
    let ty = f.module.types.structure(&fields, true);
    if f.module.store_size(ty) > Some(MAX_RECORD_BYTES) {
        return refuse(context, f, &format!("a record has {MAX_RECORD_BYTES} bytes at most"));
    }
    Some(Record { format, values, ty })
}

/// How many arguments `format` uses, or its first fault. Messages count the format as argument 1.
fn match_arguments(
    f: &Editor,
    format: &[u8],
    arguments: &[Value],
    warn: &mut dyn FnMut(String),
) -> Result<usize, String> {
    let mut used = 0;
    for conversion in conversions(format) {
        if let Some(fault) = conversion.fault() {
            return Err(format!("{conversion} {fault}"));
        }
        let Some([amounts @ .., value]) = arguments.get(used..=used + conversion.stars) else {
            return Err(format!("no argument is left for {conversion}"));
        };
        let mismatch = |wanted: &str, index: usize| {
            let ty = f.module.type_text(f.type_of(arguments[index]));
            format!("{conversion} takes {wanted}, but argument {} is '{ty}'", index + 2)
        };
        if let Some(place) = amounts.iter().position(|&it| f.type_of(it) != Type::I32) {
            return Err(mismatch("'i32' for its '*'", used + place));
        }
        used += amounts.len();
        match conversion.fit(f.module, f.type_of(*value)) {
            Fit::Exact => {}
            Fit::OtherWidth => warn(mismatch(&conversion.wanted(), used)),
            Fit::Wrong => return Err(mismatch(&conversion.wanted(), used)),
        }
        // The host reads the string once the kernel has ended.
        if conversion.letter == b's' && !is_constant(f, *value) {
            let place = used + 2;
            return Err(format!("{conversion} needs argument {place} to be a constant string"));
        }
        conversion.liberty().into_iter().for_each(|it| warn(format!("{conversion} {it}")));
        used += 1;
    }
    Ok(used)
}

fn is_constant(f: &Editor, pointer: Value) -> bool {
    f.module.types.address_space(f.type_of(pointer)) == Some(CONSTANT_SPACE)
        || literals(f, pointer).is_some()
}
