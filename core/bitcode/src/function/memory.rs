//! Instructions that allocate, read, write or order memory.

use irpad_ir::{Access, Align, InstData, Name, Op, Ordering, RmwOp, Type};

use super::Operands;
use crate::codes::function as code;
use crate::fault::{OrDamaged, Outcome, decode, lookup};
use crate::reader::Reader;
use crate::record::{Record, address_space, alignment};

const SINGLE_THREAD_SCOPE: u64 = 0;
const SYSTEM_SCOPE: u64 = 1;

impl Reader<'_> {
    pub(super) fn alloca(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<InstData> {
        let (ty, count_type) = (self.value_type(record.next()?)?, self.value_type(record.next()?)?);
        list.push(self.value(record.next_u32()?, count_type)?);
        let bits = record.next()?;
        let [inalloca, names_allocated, swifterror] = [5, 6, 7].map(|bit| bits >> bit & 1 == 1);
        let allocated = if names_allocated { Some(ty) } else { self.module.types.pointee(ty) };
        let allocated = allocated.or_damaged("an alloca has no type")?;
        let align = alignment(bits & 31 | (bits >> 8 & 7) << 5)?;
        let align = align.or_else(|| self.module.preferred_align(allocated)).unwrap_or(Align::ONE);
        let default_space = self.module.data_layout().alloca_space;
        let space = record.optional().map_or(Ok(default_space), address_space)?;
        let op = Op::Alloca { allocated, align, inalloca, swifterror };
        Ok(InstData::new(op, self.module.pointer_to(allocated, space)))
    }

    pub(super) fn load(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<InstData> {
        list.push(self.typed_operand(record)?);
        let ty = self.value_type(record.next()?)?;
        Ok(InstData::new(Op::Load(self.access(record, ty)?), ty))
    }

    pub(super) fn store(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<InstData> {
        let (address, value) = (self.typed_operand(record)?, self.typed_operand(record)?);
        list.extend([value, address]);
        Ok(InstData::new(Op::Store(self.access(record, self.type_of(value))?), Type::VOID))
    }

    pub(super) fn fence(&mut self, record: &mut Record) -> Outcome<InstData> {
        let op = Op::Fence { ordering: ordering(record)?, scope: self.sync_scope(record)? };
        Ok(InstData::new(op, Type::VOID))
    }

    pub(super) fn compare_exchange(
        &mut self,
        record: &mut Record,
        list: &mut Operands,
    ) -> Outcome<InstData> {
        let (address, expected) = (self.typed_operand(record)?, self.typed_operand(record)?);
        let ty = self.type_of(expected);
        list.extend([address, expected, self.operand(record, ty)?]);
        let (volatile, success) = (record.next_bool()?, ordering(record)?);
        let (scope, failure) = (self.sync_scope(record)?, ordering(record)?);
        let (weak, align) = (record.next_bool()?, self.atomic_alignment(record, ty)?);
        let access = Access { align, volatile, ordering: Some(success), scope };
        let pair = self.module.types.structure(&[ty, Type::I1], false);
        Ok(InstData::new(Op::CmpXchg { access, failure, weak }, pair))
    }

    pub(super) fn read_modify_write(
        &mut self,
        record: &mut Record,
        list: &mut Operands,
    ) -> Outcome<InstData> {
        use RmwOp::*;
        #[rustfmt::skip]
        let all = [
            Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, FAdd, FSub, FMax, FMin,
            UIncWrap, UDecWrap, USubCond, USubSat, FMaximum, FMinimum,
        ];
        let address = self.typed_operand(record)?;
        let value = if record.code == code::ATOMICRMW_OLD {
            let pointee = self.module.types.pointee(self.type_of(address));
            self.operand(record, pointee.or_damaged("an atomicrmw has no type")?)?
        } else {
            self.typed_operand(record)?
        };
        list.extend([address, value]);
        let (ty, op) = (self.type_of(value), decode(&all, record.next()?, "atomic operation")?);
        let (volatile, ordering) = (record.next_bool()?, Some(ordering(record)?));
        let (scope, align) = (self.sync_scope(record)?, self.atomic_alignment(record, ty)?);
        Ok(InstData::new(Op::AtomicRmw(op, Access { align, volatile, ordering, scope }), ty))
    }

    /// The end of a load or a store.
    fn access(&mut self, record: &mut Record, ty: Type) -> Outcome<Access> {
        let align = alignment(record.next()?)?.or_else(|| self.module.abi_align(ty));
        let mut access = Access::plain(align.unwrap_or(Align::ONE));
        access.volatile = record.next_bool()?;
        if let code::LOADATOMIC | code::STOREATOMIC = record.code {
            (access.ordering, access.scope) = (Some(ordering(record)?), self.sync_scope(record)?);
        }
        Ok(access)
    }

    fn atomic_alignment(&self, record: &mut Record, ty: Type) -> Outcome<Align> {
        let natural = || self.module.store_size(ty).map(Align::covering);
        Ok(alignment(record.next_or_zero())?.or_else(natural).unwrap_or(Align::ONE))
    }

    fn sync_scope(&mut self, record: &mut Record) -> Outcome<Option<Name>> {
        Ok(match record.next()? {
            SYSTEM_SCOPE => None,
            SINGLE_THREAD_SCOPE => Some(self.module.names.intern("singlethread")),
            id => Some(*lookup(&self.sync_scopes, id).or_damaged("a syncscope is not defined")?),
        })
    }
}

fn ordering(record: &mut Record) -> Outcome<Ordering> {
    let found = lookup(Ordering::ALL, record.next()?.wrapping_sub(1));
    found.copied().or_damaged("an atomic ordering is invalid")
}
