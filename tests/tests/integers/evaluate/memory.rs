//! Objects and addresses, and values as bits and bytes.

use irpad_ir::{Align, Type};
use num_bigint::BigUint;

use super::{Byte, Datum, Machine, OFFSET_BITS};

impl Machine<'_> {
    pub(super) fn allocate(&mut self, bytes: Vec<Byte>, align: Align) -> Datum {
        self.objects.push((bytes, align));
        Datum::known(BigUint::from(self.objects.len() - 1) << OFFSET_BITS)
    }

    pub(super) fn memory(
        &mut self,
        pointer: &Datum,
        ty: Type,
        align: Align,
    ) -> Option<&mut [Byte]> {
        let (address, size) = (pointer.number()?, self.module.store_size(ty)? as usize);
        let (bytes, aligned) = &mut self.objects[address >> OFFSET_BITS];
        let offset = address % (1 << OFFSET_BITS);
        bytes.get_mut(offset..offset + size).filter(|_| aligned.at_offset(offset as u64) >= align)
    }

    pub(super) fn address(&self, source: Type, data: &[Datum]) -> Datum {
        let number = |datum: &Datum| datum.number().unwrap();
        let mut address =
            number(&data[0]) + number(&data[1]) * self.module.alloc_size(source).unwrap() as usize;
        let mut ty = source;
        for index in &data[2..] {
            let (offset, member) = self.place(ty, number(index));
            (address, ty) = (address + offset, member);
        }
        Datum::known(address)
    }

    /// The offset and the type of a member of an aggregate.
    fn place(&self, ty: Type, index: usize) -> (usize, Type) {
        let member = self.module.types.member(ty, index as u64).unwrap();
        let in_array = index as u64 * self.module.alloc_size(member).unwrap();
        (
            self.module.struct_layout(ty).map_or(in_array, |layout| layout.offsets[index]) as usize,
            member,
        )
    }

    /// Turns the order of lanes or addresses into that of significance, or back.
    fn by_significance<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        if self.module.data_layout().big_endian {
            items.reverse();
        }
        items
    }

    /// The bits of a scalar or vector, lowest first.
    pub(super) fn spread(&self, datum: &Datum, ty: Type) -> Vec<Option<bool>> {
        let (lanes, width) = (self.by_significance(datum.members()), self.lane_bits(ty).into());
        lanes.iter().flat_map(|lane| (0..width).map(|bit| Some(lane.bits()?.bit(bit)))).collect()
    }

    pub(super) fn gather(&self, bits: &[Option<bool>], ty: Type) -> Datum {
        let bits = &bits[..self.module.bit_size(ty).unwrap() as usize];
        let lanes = self.by_significance(bits.chunks(self.lane_bits(ty) as usize));
        self.lanes(ty, |lane| {
            let digits: Option<Vec<u8>> = lanes[lane].iter().map(|bit| bit.map(u8::from)).collect();
            Datum::Scalar(digits.and_then(|digits| BigUint::from_radix_le(&digits, 2)))
        })
    }

    /// Padding is poison, so that nothing can get away with reading it.
    pub(super) fn encode(&self, datum: &Datum, ty: Type) -> Vec<Byte> {
        if !self.module.types.is_aggregate(ty) {
            let bits = self.spread(datum, ty);
            let byte = |bits: &[Option<bool>]| {
                bits.iter().rev().try_fold(0, |byte, &bit| Some(2 * byte + u8::from(bit?)))
            };
            return self.by_significance(
                bits.chunks(8).map(|bits| byte(bits).map_or(Byte::Poison, Byte::Known)),
            );
        }
        let mut bytes = vec![Byte::Poison; self.module.store_size(ty).unwrap() as usize];
        for (index, member) in datum.members().iter().enumerate() {
            let (offset, ty) = self.place(ty, index);
            let own = self.encode(member, ty);
            bytes[offset..offset + own.len()].copy_from_slice(&own);
        }
        bytes
    }

    pub(super) fn decode(&self, bytes: &[Byte], ty: Type) -> Datum {
        if self.module.types.is_aggregate(ty) {
            return self.lanes(ty, |index| {
                let (offset, member) = self.place(ty, index);
                self.decode(
                    &bytes[offset..][..self.module.store_size(member).unwrap() as usize],
                    member,
                )
            });
        }
        let bits =
            self.by_significance(bytes).into_iter().flat_map(|&byte| {
                (0..8).map(move |bit| {
                    if let Byte::Known(byte) = byte { Some(byte >> bit & 1 == 1) } else { None }
                })
            });
        self.gather(&bits.collect::<Vec<_>>(), ty)
    }
}
