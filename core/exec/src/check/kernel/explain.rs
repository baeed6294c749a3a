//! Puts a launch and a race into words.

use irpad_ir::{Module, Printer, Type, Value};

use super::explicit_params;
use super::inputs::{Input, Inputs};
use crate::bytes::decode;
use crate::check::pair::{Pair, Side};
use crate::check::verdict::{Counterexample, KernelLaunch};
use crate::host::{Accessor, Given};
use crate::{Byte, Val, show};

/// `extents` tell how much of each buffer matters.
pub fn counterexample(
    pair: &Pair,
    (inputs, input): (&Inputs, &Input),
    extents: &[u64],
    [source, target]: [String; 2],
) -> Counterexample {
    let (module, range) = (pair.source.module, input.schedule.range);
    let text = |(index, given): (usize, &Given)| match (given, inputs.buffers[index]) {
        (Given::Buffer(bytes), Some((element, _))) => {
            buffer(module, element, bytes, extents[index])
        }
        (Given::Value(value), _) => {
            show(module, explicit_params(&pair.source)[index], value, &|_| None)
        }
        (Given::Buffer(_), None) => unreachable!("a buffer is given for a pointer"),
    };
    let texts: Vec<_> = input.arguments.iter().enumerate().map(text).collect();
    let mut printer = Printer::new(module);
    let named = |(index, text)| {
        format!("{} = {text}", printer.value_text(pair.source.function, Value::Param(index)))
    };
    let [global, local] = [range.global_size, range.local_size].map(|size| {
        size[..range.dimensions as usize].iter().map(u32::to_string).collect::<Vec<_>>().join(",")
    });
    let sizes = format!("global size {global}, local size {local}");
    let arguments = [sizes].into_iter().chain((0..).zip(&texts).map(named)).collect();
    let launch = Some(KernelLaunch { range, arguments: texts });
    Counterexample { arguments, source, target, launch, ..Counterexample::default() }
}

fn buffer(module: &Module, element: Type, bytes: &[Byte], extent: u64) -> String {
    let stride = module.alloc_size(element).unwrap_or(1);
    let (count, size) = (extent.div_ceil(stride).max(1), module.store_size(element).unwrap_or(0));
    let ty = |count| format!("[{count} x {}]", module.type_text(element));
    // Once local memory is one block, nothing tells how much of it was this argument's.
    if bytes.iter().all(|byte| *byte == Byte::UNDEF) {
        return format!("{} undef", ty(bytes.len() as u64 / stride));
    }
    let text = |bytes: &[Byte]| {
        let value = decode(module, element, &bytes[..size as usize]).unwrap_or(Val::Poison);
        show(module, element, &value, &|_| None)
    };
    let elements: Vec<_> = bytes.chunks(stride as usize).take(count as usize).map(text).collect();
    format!("{} [{}]", ty(count), elements.join(", "))
}

pub fn race(side: &Side, accesses: [Accessor; 2]) -> String {
    let [first, second] = accesses.map(|it| {
        let (verb, [x, y, z]) = (if it.is_write { "writes" } else { "reads" }, it.item.global_id());
        format!("work-item ({x}, {y}, {z}) {verb} with `{}`", instruction(side, it.place))
    });
    format!("has a race: {first} where {second}")
}

pub fn instruction(side: &Side, (function, inst): (irpad_ir::GlobalId, irpad_ir::Inst)) -> String {
    let line = Printer::new(side.module).inst_text(function, inst);
    line.split(", !").next().unwrap_or_default().trim().to_owned()
}
