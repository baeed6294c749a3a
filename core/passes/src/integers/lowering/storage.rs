//! The legal type that stands for a rewritten integer, or a vector of them, in memory.

use irpad_ir::target::intel_gen::LANES;
use irpad_ir::{ApInt, Const, Module, Type};

use super::Lowering;
use crate::integers::target::{lane_count, lane_width};

/// One integer or vector, or an array of them, that covers the value and its tail padding.
#[derive(Clone, Copy)]
pub struct Storage {
    pub ty: Type,
    /// The width and number of the integers that it comes down to.
    pub unit: u32,
    pub count: u32,
    /// The bits below the value when all units are read as one number: in big-endian memory, the
    /// tail padding.
    pub slack: u32,
}

impl Lowering {
    pub fn storage(&self, module: &mut Module, ty: Type) -> Storage {
        let measured = (module.alloc_size(ty), module.store_size(ty), module.abi_align(ty));
        let (Some(size), Some(stored), Some(align)) = measured else {
            unreachable!("an integer has a size")
        };
        let chunk = self.target.for_width(lane_width(&module.types, ty)).chunk;
        let widths = [64, 32, 16, 8].into_iter().filter(|&width| width <= chunk);
        let mut elements: Vec<Type> = widths.map(|width| module.types.int(width)).collect();
        let lanes = (8 * align.bytes() / u64::from(chunk)) as u32;
        if lanes > 1 && LANES.contains(&lanes) {
            elements.insert(1, module.types.vector(elements[0], lanes));
        }
        elements.retain(|&element| {
            let bytes = module.store_size(element);
            module.alloc_size(element) == bytes && bytes.is_some_and(|b| size.is_multiple_of(b))
        });
        let aligned = elements.iter().find(|&&element| module.abi_align(element) == Some(align));
        let element = *aligned.unwrap_or(&elements[0]);

        let unit = lane_width(&module.types, element);
        let count = (8 * size) as u32 / unit;
        let length = count / lane_count(&module.types, element);
        Storage {
            ty: if length == 1 { element } else { module.types.array(element, length.into()) },
            unit,
            count,
            slack: if module.data_layout().big_endian { 8 * (size - stored) as u32 } else { 0 },
        }
    }
}

impl Storage {
    /// The constant whose bytes are those of an integer or vector with these lanes.
    pub(super) fn of_lanes(self, module: &mut Module, mut lanes: Vec<ApInt>) -> Const {
        if module.data_layout().big_endian {
            lanes.reverse();
        }
        let mut units = vec![0; self.count as usize];
        let mut place = self.slack;
        for lane in lanes {
            let number = lane.to_unsigned();
            for bit in 0..lane.width() {
                units[(place / self.unit) as usize] |=
                    u64::from(number.bit(bit.into())) << (place % self.unit);
                place += 1;
            }
        }
        let units = units.into_iter().map(|unit| module.const_int(ApInt::new(self.unit, unit)));
        let units = units.collect();
        self.of_units(module, units)
    }

    /// The constant with these units, lowest first.
    pub(super) fn of_units(self, module: &mut Module, mut units: Vec<Const>) -> Const {
        if module.data_layout().big_endian {
            units.reverse();
        }
        for ty in self.layers(module) {
            let length = module.types.member_count(ty).unwrap_or(1) as usize;
            units =
                units.chunks(length).map(|members| module.const_aggregate(ty, members)).collect();
        }
        units[0]
    }

    /// The vector and the array that the units are in, as far as there are any, innermost first.
    pub fn layers(self, module: &Module) -> Vec<Type> {
        let inwards = std::iter::successors(Some(self.ty), |&ty| module.types.member(ty, 0));
        let mut layers: Vec<Type> = inwards.collect();
        layers.pop();
        layers.reverse();
        layers
    }
}
