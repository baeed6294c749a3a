//! What a launch leaves behind, and where two launches disagree on that.

use irpad_ir::{Module, Printer, Type, Value};

use super::inputs::Inputs;
use super::{explicit_params, is_from_igc};
use crate::bytes::decode;
use crate::check::pair::{Pair, Side};
use crate::host::{LOCAL_SPACE, Launched};
use crate::machine::floats::{is_nan, order};
use crate::{Byte, Val, show};

const GLOBAL_SPACE: u32 = 1;

/// A buffer, a variable or the printed text. Its type is one of the source's module.
pub struct Output {
    name: String,
    element: Type,
    bytes: Vec<Byte>,
}

/// An element of one of the outputs.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    output: usize,
    index: usize,
}

/// They are the same, and in the same order, for both sides.
pub fn outputs(pair: &Pair, inputs: &Inputs, side: &Side, launched: &mut Launched) -> Vec<Output> {
    let (source, module) = (&pair.source, pair.source.module);
    let (mut all, mut printer) = (Vec::new(), Printer::new(module));
    for (index, (&ty, buffer)) in explicit_params(source).iter().zip(&inputs.buffers).enumerate() {
        if let Some((element, _)) = *buffer
            && module.types.address_space(ty) != Some(LOCAL_SPACE)
        {
            let name = printer.value_text(source.function, Value::Param(index as u32));
            all.push(Output { name, element, bytes: launched.buffer(index).to_vec() });
        }
    }
    for id in module.globals() {
        let global = module.global(id);
        let is_written = global.as_variable().is_some_and(|it| !it.constant);
        if let Some(partner) = source.version.partner(id)
            && is_written
            && global.address_space <= GLOBAL_SPACE
            && !module.global_name(id).starts_with(b"llvm.")
            && !module.global_name(id).starts_with(b"__spirv_BuiltIn")
        {
            let start = launched.machine.global(if side.is_source { id } else { partner }).ok();
            let size = module.alloc_size(global.value_type).unwrap_or(0);
            let bytes = start.and_then(|it| launched.machine.memory.peek(it, size));
            let (name, bytes) = (source.version.name(id).to_owned(), bytes.unwrap_or_default());
            all.push(Output { name, element: Type::I8, bytes: bytes.to_vec() });
        }
    }
    let printed = launched.stdout.iter().chain(&[0]).map(|&byte| byte.into()).collect();
    all.push(Output { name: "stdout".to_owned(), element: Type::I8, bytes: printed });
    all
}

/// The elements for which the target's value is not one that the source's stands for.
pub fn mismatches(pair: &Pair, source: &[Output], target: &[Output]) -> Vec<Place> {
    let (module, mut places) = (pair.source.module, Vec::new());
    for (output, (old, new)) in source.iter().zip(target).enumerate() {
        let stride = old.stride(module);
        let elements = old.bytes.chunks(stride).zip(new.bytes.chunks(stride)).enumerate();
        for (index, (old_bytes, new_bytes)) in elements.filter(|it| it.1.0 != it.1.1) {
            let is_refined = old_bytes.iter().zip(new_bytes).all(|(old, new)| {
                let lost = (old.bits ^ new.bits | new.undef) & !old.undef | new.poison;
                lost & !old.poison == 0
            });
            let values = [old, new].map(|it| it.value(module, index));
            let is_equal_float = match (module.types.float_kind(old.element), &values) {
                (Some(kind), [Val::Bits(a), Val::Bits(b)]) => {
                    is_nan(kind, a) && is_nan(kind, b)
                        || is_from_igc(pair) && order(kind, a, b).is_some_and(|it| it.is_eq())
                }
                _ => false,
            };
            if !is_refined && !is_equal_float {
                places.push(Place { output, index });
            }
        }
    }
    places
}

impl Output {
    fn stride(&self, module: &Module) -> usize {
        module.alloc_size(self.element).unwrap_or(1) as usize
    }

    fn value(&self, module: &Module, index: usize) -> Val {
        let size = module.store_size(self.element).unwrap_or(0) as usize;
        let bytes = &self.bytes[index * self.stride(module)..][..size];
        decode(module, self.element, bytes).unwrap_or(Val::Poison)
    }
}

impl Place {
    pub fn holds_poison(self, module: &Module, outputs: &[Output]) -> bool {
        outputs[self.output].value(module, self.index).scalars().contains(&&Val::Poison)
    }

    pub fn text(self, module: &Module, outputs: &[Output]) -> String {
        let output = &outputs[self.output];
        let value = show(module, output.element, &output.value(module, self.index), &|_| None);
        format!("leaves {value} in {}[{}]", output.name, self.index)
    }
}
