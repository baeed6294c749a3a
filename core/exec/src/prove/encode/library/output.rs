//! The calls that write to a stream. Each is an event that says what is written, whichever
//! function writes it, so that `printf("hello\n")` matches `puts("hello")`.

use irpad_ir::attributes::{CaptureInfo, MemoryEffects};
use irpad_ir::callee::LibFunc;
use irpad_ir::{ModRef, Type};

use super::strings::constant_of;
use crate::prove::budget::Result;
use crate::prove::encode::Encoder;
use crate::prove::encode::call_sites::Site;
use crate::prove::encode::external::{Signature, Unknown};
use crate::prove::scalar::Scalar;
use crate::prove::shape::Shape;

/// With the place of its argument.
#[derive(Clone, Copy, Debug)]
enum Conversion {
    Char(usize),
    String(usize),
}

/// What a call writes: a conversion, if there is one, and then a text.
type Output = (Option<Conversion>, Vec<u8>);

pub fn is_output(function: LibFunc) -> bool {
    stream_of(function).is_some()
}

/// The place of the stream among the arguments, unless it is standard output.
fn stream_of(function: LibFunc) -> Option<Option<usize>> {
    match function {
        LibFunc::Printf | LibFunc::Puts | LibFunc::Putchar => Some(None),
        LibFunc::Fprintf => Some(Some(0)),
        LibFunc::Fputs | LibFunc::Fputc | LibFunc::Putc => Some(Some(1)),
        LibFunc::Fwrite => Some(Some(3)),
        _ => None,
    }
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn print(
        &mut self,
        function: LibFunc,
        site: Site<'_, 't>,
    ) -> Result<Option<Scalar<'t>>> {
        let is_unlimited = site.attributes.memory() == MemoryEffects::UNKNOWN;
        let Some(stream) = stream_of(function).filter(|_| is_unlimited) else { return Ok(None) };
        let Some(output) = self.output(function, site)? else { return Ok(None) };
        let (conversion, text) = self.folded(output, site)?;
        let name = format!("result of {}", function.name());
        let result = self.terms.apply(&name, &[self.state.events], self.result_width(site));
        let (mut operands, mut arguments) = (Vec::new(), Vec::new());
        let string = if let Some(Conversion::String(at)) = conversion { Some(at) } else { None };
        for (at, access) in [(stream, ModRef::all()), (string, ModRef::READ)] {
            let Some(at) = at else { continue };
            operands.push(site.argument(at));
            arguments.push((site.arguments[at].clone(), access, CaptureInfo::NONE));
        }
        if let Some(at) = string {
            self.access_through(site, at, self.terms.int(8, 1), false)?;
        } else if let Some(Conversion::Char(at)) = conversion {
            operands.push(site.argument(at).rearranged(|it| it.resize(8)));
        }
        let widths: Vec<_> = operands.iter().map(|it| it.bits.width()).collect();
        let interface = format!("prints {:?}", (stream.is_some(), string.is_some(), widths, &text));
        let (signature, nothing) =
            (Signature::of(interface, operands), (Shape::default(), Type::VOID));
        let event = Unknown::event(signature, MemoryEffects::UNKNOWN, arguments, nothing);
        if conversion.is_some() || !text.is_empty() {
            self.call_unknown(Unknown { attributes: Some(site.attributes), ..event })?;
        }
        Ok(Some(Scalar::defined(result)))
    }

    fn output(&mut self, function: LibFunc, site: Site<'_, 't>) -> Result<Option<Output>> {
        let format = usize::from(function == LibFunc::Fprintf);
        Ok(match function {
            LibFunc::Puts => Some((Some(Conversion::String(0)), b"\n".into())),
            LibFunc::Fputs => Some((Some(Conversion::String(0)), Vec::new())),
            LibFunc::Putchar | LibFunc::Fputc | LibFunc::Putc => {
                Some((Some(Conversion::Char(0)), Vec::new()))
            }
            LibFunc::Fwrite => {
                let [size, count] = [1, 2].map(|at| constant_of(site.argument(at)));
                let Some(bytes) = size.zip(count).and_then(|it| it.0.checked_mul(it.1)) else {
                    return Ok(None);
                };
                self.constant_text(site, 0, Some(bytes))?.map(|text| (None, text))
            }
            _ => self.constant_text(site, format, None)?.and_then(|text| {
                let (types, at) = (&self.module.types, format + 1);
                let ty = site.arguments.get(at).map(|it| it.ty).unwrap_or(Type::VOID);
                let (conversion, rest) = match &text[..] {
                    [b'%', b'c', rest @ ..] if types.int_width(ty) >= Some(8) => {
                        (Some(Conversion::Char(at)), rest)
                    }
                    [b'%', b's', rest @ ..] if types.address_space(ty).is_some() => {
                        (Some(Conversion::String(at)), rest)
                    }
                    rest => (None, rest),
                };
                (!rest.contains(&b'%')).then(|| (conversion, rest.into()))
            }),
        })
    }

    /// Puts the conversion of a constant into the text.
    fn folded(&mut self, (conversion, text): Output, site: Site<'_, 't>) -> Result<Output> {
        let constant = match conversion {
            Some(Conversion::Char(at)) => constant_of(site.argument(at)).map(|it| vec![it as u8]),
            Some(Conversion::String(at)) => self.constant_text(site, at, None)?,
            None => None,
        };
        Ok(match constant {
            Some(start) => (None, [start, text].concat()),
            None => (conversion, text),
        })
    }
}
