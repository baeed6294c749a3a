//! A copy reads what an earlier copy or fill was made from.

use irpad_analysis::alias::MemoryLocation;
use irpad_analysis::pointer::{fixed_alloc_size, known_alignment, object_size, underlying_object};
use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::{Align, Builder, Flags, Inst, Intrinsic, MemoryIntrinsic, Type, Value};

use super::fills::byte_of;
use super::{Optimiser, Transfer, build_transfer};

impl Optimiser<'_, '_> {
    pub(super) fn transfer(&self, inst: Inst, kind: Intrinsic) -> Option<MemoryIntrinsic> {
        self.f
            .module
            .memory_intrinsic(&self.f, inst)
            .filter(|it| it.intrinsic == kind && !it.volatile)
    }

    pub(super) fn bytes(&self, length: Value) -> Option<u64> {
        self.f.as_int(length)?.to_u64()
    }

    /// The offset of the `length` bytes at `pointer`, if `writer` writes all of them.
    fn offset_within(
        &self,
        writer: &MemoryIntrinsic,
        pointer: Value,
        length: Value,
    ) -> Option<u64> {
        let offset = u64::try_from(self.distance(writer.destination, pointer)?).ok()?;
        let fits = || Some(offset.checked_add(self.bytes(length)?)? <= self.bytes(writer.length)?);
        (offset == 0 && length == writer.length || fits()?).then_some(offset)
    }

    /// `memcpy(b, a); memcpy(c, b)` copies `a` to `c`.
    pub(super) fn copy_from_origin(
        &mut self,
        copy: &Transfer,
        length: Value,
        writer: Inst,
    ) -> Option<()> {
        let earlier = self.transfer(writer, Intrinsic::Memcpy)?;
        let (origin, offset) =
            (earlier.source?, self.offset_within(&earlier, copy.from.pointer, length)?);
        let read =
            MemoryLocation { pointer: origin, size: copy.from.size.map(|size| size + offset) };
        if self.distance(origin, earlier.destination).is_some_and(|it| it == 0)
            || !self.is_unchanged_between(writer, copy.write, read)
        {
            return None;
        }
        self.context.explain(
            &self.f,
            copy.write,
            "this copies a copy, so it now reads the original",
        );
        if self.distance(origin, copy.to.pointer) != offset.try_into().ok() {
            let overlaps = self.may_overlap(read, copy.to)
                && !self.aliases.is_constant_memory(self.f.view(), read);
            let kind = if overlaps { Intrinsic::Memmove } else { Intrinsic::Memcpy };
            let mut b = self.f.before(copy.write);
            let from = (advance(&mut b, origin, offset), earlier.source_align.at_offset(offset));
            build_transfer(&mut b, kind, (copy.to.pointer, copy.to_align), from, length);
        }
        self.remove_copy(copy);
        Some(())
    }

    /// `memset(a, x); memcpy(b, a)` fills `b`.
    pub(super) fn copy_from_fill(
        &mut self,
        copy: &Transfer,
        length: Value,
        writer: Inst,
    ) -> Option<()> {
        let earlier = self.transfer(writer, Intrinsic::Memset)?;
        self.offset_within(&earlier, copy.from.pointer, length)?;
        self.fill_instead(copy, earlier.fill?, length);
        Some(())
    }

    pub(super) fn copy_from_constant(&mut self, copy: &Transfer, length: Value) -> Option<()> {
        let (f, object) = (self.f.view(), underlying_object(self.f.view(), copy.from.pointer));
        let variable = f.module.global(f.module.as_global(object.as_const()?)?).as_variable()?;
        let is_fixed = variable.constant
            && !variable.externally_initialized
            && object_size(f, object).is_some();
        let contents = variable.initializer.filter(|_| is_fixed)?;
        let byte = byte_of(&mut self.f, contents.into())?;
        self.fill_instead(copy, byte, length);
        Some(())
    }

    fn fill_instead(&mut self, copy: &Transfer, byte: Value, length: Value) {
        self.context.explain(
            &self.f,
            copy.write,
            "every byte of the source is the same, so this becomes a memset",
        );
        let to = (copy.to.pointer, copy.to_align);
        build_transfer(
            &mut self.f.before(copy.write),
            Intrinsic::Memset,
            to,
            (byte, Align::ONE),
            length,
        );
        self.remove_copy(copy);
    }

    /// `memset(a, x, 64); memcpy(a, b, 16)` fills only what is not copied over.
    pub(super) fn trim_fill(&mut self, copy: &Transfer) -> Option<()> {
        let writer = self.writing_inst(copy.write, copy.to)?;
        let set = self.transfer(writer, Intrinsic::Memset)?;
        let (filled, copied) = (self.bytes(set.length)?, copy.to.size?);
        let (span, whole) =
            (self.between(writer, copy.write)?, MemoryLocation { size: Some(filled), ..copy.to });
        if self.distance(set.destination, copy.to.pointer)? != 0
            || self.may_overlap(copy.from, copy.to)
            || span.iter().any(|&it| self.touches(it, whole))
            || self.is_seen_on_unwind(copy.to.pointer, &span)
        {
            return None;
        }
        self.context.explain(
            &self.f,
            writer,
            "a memcpy overwrites the start of this memset, or all of it",
        );
        if filled > copied {
            let align = set.destination_align.max(copy.to_align).at_offset(copied);
            let mut b = self.f.before(copy.write);
            let (rest, length) =
                (advance(&mut b, copy.to.pointer, copied), b.int_like(set.length, filled - copied));
            build_transfer(
                &mut b,
                Intrinsic::Memset,
                (rest, align),
                (set.fill?, Align::ONE),
                length,
            );
        }
        self.f.remove(writer);
        Some(())
    }

    /// A call that only reads a copy, or copies it again, is given the original.
    pub(super) fn pass_original(&mut self, call: Inst, index: usize) -> Option<()> {
        let argument = self.f.operands(call)[index + 1];
        let attribute = |kind| self.f.module.argument_attribute(&self.f, call, index, kind);
        let (size, align, is_copied) =
            match (attribute(AttrKind::ByVal), attribute(AttrKind::Align)) {
                (Some(Payload::Type(ty)), Some(Payload::Int(align))) => {
                    (fixed_alloc_size(self.f.module, ty), Align::new(align)?, true)
                }
                (None, _) => {
                    let (_, align) = self.static_alloca(argument)?;
                    let only_reads = attribute(AttrKind::NoAlias).is_some()
                        && !self.f.module.argument_access(&self.f, call, index).writes()
                        && self.is_not_captured(call, index)
                        && self.f.module.intrinsic_call(&self.f, call).is_none();
                    (object_size(self.f.view(), argument), only_reads.then_some(align)?, false)
                }
                _ => return None,
            };
        let writer = self.writing_inst(call, MemoryLocation { pointer: argument, size })?;
        let earlier = self.transfer(writer, Intrinsic::Memcpy)?;
        let origin = MemoryLocation { pointer: earlier.source?, size };
        let own = self.static_alloca(origin.pointer);
        let is_aligned =
            earlier.source_align.max(known_alignment(self.f.view(), origin.pointer)) >= align;
        let is_sound = earlier.destination == argument
            && origin.pointer != argument
            && self.bytes(earlier.length)? >= size?
            && self.f.type_of(origin.pointer) == self.f.type_of(argument)
            && (is_aligned || own.is_some())
            && (is_copied || !self.aliases.mod_ref(self.f.view(), call, origin).writes())
            && self.is_unchanged_between(writer, call, origin);
        is_sound.then(|| {
            self.context.explain(
                &self.f,
                call,
                "this call is given the original in place of a copy",
            );
            own.into_iter().for_each(|(alloca, _)| self.raise_alignment(alloca, align));
            self.f.set_operand(call, index + 1, origin.pointer);
            self.forget_aliasing(call);
        })
    }
}

fn advance(b: &mut Builder, pointer: Value, bytes: u64) -> Value {
    if bytes == 0 {
        return pointer;
    }
    let offset = b.int(Type::I64, bytes as i64);
    b.gep(Type::I8, pointer, &[offset], Flags::INBOUNDS)
}
