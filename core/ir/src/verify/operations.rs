//! The types of the operations that instructions and constant expressions share.

use super::checker::{BodyChecker, Checker, Verdict};
use crate::{Body, CastOp, ConstKind, Dialect, Flags, Inst, InstData, Op, Type, TypeKind, Value};

/// An instruction or a constant expression.
pub struct Operation<'a> {
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub operands: &'a [Value],
    /// `None` for a constant expression.
    pub body: Option<&'a Body>,
}

impl BodyChecker<'_, '_> {
    pub fn operation(&self, inst: Inst) -> Operation<'_> {
        let InstData { op, flags, ty } = self.body.data(inst);
        Operation { op, flags, ty, operands: self.body.operands(inst), body: Some(self.body) }
    }
}

impl Checker<'_> {
    pub fn computation(&self, it: &Operation) -> Verdict {
        let operand = |index| self.operand_type(it, index);
        match it.op {
            Op::FNeg => {
                self.takes(it, operand(0), "floating-point values", self.holds_floats(operand(0)))?;
                self.gives(it, it.ty == operand(0))
            }
            Op::Binary(op) => {
                let ty = self.common_type(it, 0, 1)?;
                if op.is_float() {
                    self.takes(it, ty, "floating-point values", self.holds_floats(ty))?;
                } else {
                    self.takes(it, ty, "integers", self.holds_ints(ty))?;
                }
                self.gives(it, it.ty == ty)
            }
            Op::ICmp(_) | Op::FCmp(_) => self.comparison(it),
            Op::Cast(op) => self.cast(op, operand(0), it.ty),
            Op::Select => self.select(it),
            Op::Freeze => self.gives(it, it.ty == operand(0)),
            Op::ExtractElement | Op::InsertElement => self.lane_access(it),
            Op::ShuffleVector => self.shuffle(it),
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.member_access(it, &self.module.paths[path])
            }
            Op::Gep { source } => self.gep(it, source),
            Op::VaArg => self.gives(it, it.ty != Type::VOID && !self.is_function(it.ty)),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn flags(&self, it: &Operation) -> Verdict {
        if it.flags.is_empty() { Ok(()) } else { self.some_flags(it) }
    }

    fn some_flags(&self, it: &Operation) -> Verdict {
        let stray = it.flags - Flags::allowed_on(it.op, Dialect::NEWEST.version);
        if !stray.is_empty()
            && let Some((flag, _)) = Flags::KEYWORDS.iter().find(|(_, flag)| stray.contains(*flag))
        {
            refuse!("'{}' cannot have the flag '{flag}'", it.op.keyword());
        }
        require!(
            !matches!(it.op, Op::Select | Op::Phi | Op::Call(_)) || self.is_float_like(it.ty),
            "fast-math flags need a floating-point result, but this '{}' gives {}",
            it.op.keyword(),
            self.type_text(it.ty)
        );
        Ok(())
    }

    fn comparison(&self, it: &Operation) -> Verdict {
        let ty = self.common_type(it, 0, 1)?;
        if matches!(it.op, Op::ICmp(_)) {
            let fits = self.holds_ints(ty) || self.holds_pointers(ty);
            self.takes(it, ty, "integers or pointers", fits)?;
        } else {
            self.takes(it, ty, "floating-point values", self.holds_floats(ty))?;
        }
        self.gives(it, self.is_mask_for(it.ty, ty))
    }

    fn select(&self, it: &Operation) -> Verdict {
        let (condition, ty) = (self.operand_type(it, 0), self.common_type(it, 1, 2)?);
        require!(ty != Type::TOKEN, "'select' cannot choose between tokens");
        require!(
            condition == Type::I1 || self.is_mask_for(condition, ty),
            "the condition of a 'select' of {} must be i1{}, not {}",
            self.type_text(ty),
            if self.types.is_vector(ty) { " or have an i1 for each lane" } else { "" },
            self.type_text(condition)
        );
        self.gives(it, it.ty == ty)
    }

    fn cast(&self, op: CastOp, from: Type, to: Type) -> Verdict {
        let Some(need) = self.unmet_need_of_cast(op, from, to) else { return Ok(()) };
        refuse!(
            "'{}' cannot turn {} into {}: it needs {need}",
            op.keyword(),
            self.type_text(from),
            self.type_text(to)
        )
    }

    fn unmet_need_of_cast(&self, op: CastOp, from: Type, to: Type) -> Option<&'static str> {
        let types = self.types;
        let scalars = [types.scalar(from), types.scalar(to)];
        let ints = scalars.map(|ty| types.int_width(ty));
        let floats = scalars.map(|ty| types.float_kind(ty).map(|kind| kind.bits()));
        let spaces = scalars.map(|ty| types.address_space(ty));
        let narrows = |pair: [Option<u32>; 2]| matches!(pair, [Some(from), Some(to)] if from > to);
        let widens = |pair: [Option<u32>; 2]| matches!(pair, [Some(from), Some(to)] if from < to);
        let (holds, need) = match op {
            CastOp::Bitcast => return self.unmet_need_of_bitcast(from, to),
            CastOp::Trunc => (narrows(ints), "an integer and a narrower one"),
            CastOp::ZExt | CastOp::SExt => (widens(ints), "an integer and a wider one"),
            CastOp::FPTrunc => (narrows(floats), "a floating-point type and a narrower one"),
            CastOp::FPExt => (widens(floats), "a floating-point type and a wider one"),
            CastOp::FPToUI | CastOp::FPToSI => {
                (floats[0].and(ints[1]).is_some(), "a floating-point value and an integer type")
            }
            CastOp::UIToFP | CastOp::SIToFP => {
                (ints[0].and(floats[1]).is_some(), "an integer and a floating-point type")
            }
            CastOp::PtrToInt => (spaces[0].and(ints[1]).is_some(), "a pointer and an integer type"),
            CastOp::PtrToAddr => {
                let bits = spaces[0].map(|space| self.module.data_layout().index_bits(space));
                (bits.is_some() && bits == ints[1], "a pointer and an integer of its index width")
            }
            CastOp::IntToPtr => (ints[0].and(spaces[1]).is_some(), "an integer and a pointer type"),
            CastOp::AddrSpaceCast => {
                (narrows(spaces) || widens(spaces), "pointers in different address spaces")
            }
        };
        if !holds {
            return Some(need);
        }
        (types.shape(from) != types.shape(to)).then_some("the same lanes on both sides")
    }

    fn unmet_need_of_bitcast(&self, from: Type, to: Type) -> Option<&'static str> {
        let types = self.types;
        let lanes = |ty| types.shape(ty).unwrap_or((1, false));
        match [from, to].map(|ty| types.address_space(types.scalar(ty))) {
            _ if types.is_aggregate(from) || types.is_aggregate(to) => {
                Some("types that are not structs or arrays")
            }
            [None, None] => (self.plain_bits(from) != self.plain_bits(to))
                .then_some("the same number of bits on both sides"),
            [None, _] | [_, None] => Some("pointers on both sides or on neither"),
            [a, b] if a != b => Some("one address space; 'addrspacecast' changes it"),
            _ => (lanes(from) != lanes(to)).then_some("the same lanes on both sides"),
        }
    }

    /// The size that needs no data layout, and whether `vscale` multiplies it.
    pub fn plain_bits(&self, ty: Type) -> (u64, bool) {
        let (lanes, scalable) = self.types.shape(ty).unwrap_or((1, false));
        let bits = match self.types[self.types.scalar(ty)] {
            TypeKind::Int(width) => width,
            TypeKind::Float(kind) => kind.bits(),
            TypeKind::X86Mmx => 64,
            TypeKind::X86Amx => 8192,
            _ => 0,
        };
        (u64::from(bits) * u64::from(lanes), scalable)
    }

    fn lane_access(&self, it: &Operation) -> Verdict {
        let vector = self.operand_type(it, 0);
        let index = self.operand_type(it, it.operands.len() - 1);
        self.takes(it, vector, "a vector", self.types.is_vector(vector))?;
        self.takes(it, index, "an integer index", self.types.int_width(index).is_some())?;
        self.reads_or_writes(it, self.types.scalar(vector))
    }

    fn member_access(&self, it: &Operation, path: &[u32]) -> Verdict {
        let aggregate = self.operand_type(it, 0);
        match self.types.member_at_path(aggregate, path).filter(|_| !path.is_empty()) {
            Some(member) => self.reads_or_writes(it, member),
            None => refuse!("{} has no member at {path:?}", self.type_text(aggregate)),
        }
    }

    fn reads_or_writes(&self, it: &Operation, member: Type) -> Verdict {
        if matches!(it.op, Op::ExtractElement | Op::ExtractValue(_)) {
            return self.gives(it, it.ty == member);
        }
        let (whole, inserted) = (self.operand_type(it, 0), self.operand_type(it, 1));
        require!(
            inserted == member,
            "'{}' puts {} where {} has {}",
            it.op.keyword(),
            self.type_text(inserted),
            self.type_text(whole),
            self.type_text(member)
        );
        self.gives(it, it.ty == whole)
    }

    fn shuffle(&self, it: &Operation) -> Verdict {
        let (types, module) = (self.types, self.module);
        let (vector, mask_type) = (self.common_type(it, 0, 1)?, self.operand_type(it, 2));
        self.takes(it, vector, "vectors", types.is_vector(vector))?;
        let (lanes, scalable) = types.shape(vector).unwrap_or_default();
        let is_mask = types.scalar(mask_type) == Type::I32
            && types.shape(mask_type).is_some_and(|shape| shape.1 == scalable);
        let wanted = if scalable { "a scalable mask of i32" } else { "a fixed mask of i32" };
        self.takes(it, mask_type, wanted, is_mask)?;
        let Some(mask) = it.operands[2].as_const() else {
            refuse!("the mask of 'shufflevector' must be a constant");
        };
        let mask = &module.constants[mask].kind;
        if let ConstKind::Aggregate(_) | ConstKind::Splat(_) = mask {
            require!(!scalable, "a scalable mask must be zeroinitializer, undef or poison");
            let limit = 2 * u64::from(lanes);
            let picks = mask.operands().iter().filter_map(|&pick| module.as_int(pick));
            if let Some(pick) = picks.into_iter().find(|pick| pick.low_word() >= limit) {
                refuse!("the mask picks lane {pick}, but the two vectors have {limit} in all");
            }
        }
        let same_lanes = types.shape(it.ty) == types.shape(mask_type);
        self.gives(it, same_lanes && types.scalar(it.ty) == types.scalar(vector))
    }

    fn gep(&self, it: &Operation, source: Type) -> Verdict {
        let types = self.types;
        let base = self.operand_type(it, 0);
        self.takes(it, base, "a pointer", self.holds_pointers(base))?;
        self.points_to(it, types.scalar(base), source)?;
        if it.body.is_some() || it.operands.len() > 1 {
            self.has_size(it, source)?;
        }
        require!(
            !self.sizes.is_scalable(source) || types.fields(source).is_none(),
            "'getelementptr' cannot step over {}, which holds a scalable vector",
            self.type_text(source)
        );
        let (mut shaped, mut reached) = (base, source);
        for (place, index) in it.operands.iter().enumerate().skip(1) {
            let ty = self.operand_type(it, place);
            self.takes(it, ty, "integer indices", self.holds_ints(ty))?;
            if !types.is_vector(shaped) {
                shaped = ty;
            }
            require!(
                !types.is_vector(ty) || types.shape(ty) == types.shape(shaped),
                "the vectors of a 'getelementptr' must have the same lanes, unlike {} and {}",
                self.type_text(shaped),
                self.type_text(ty)
            );
            if place > 1 {
                let Some(member) = self.module.indexed_member(reached, index.as_const()) else {
                    refuse!("index {place} names no member of {}", self.type_text(reached));
                };
                reached = member;
            }
        }
        let pointer = types.scalar(it.ty);
        self.gives(
            it,
            types.shape(it.ty) == types.shape(shaped)
                && types.address_space(pointer) == types.address_space(types.scalar(base))
                && types.pointee(pointer).is_none_or(|pointee| pointee == reached),
        )
    }
}

/// The pieces that rules about operations are made of.
impl Checker<'_> {
    #[inline]
    pub fn operand_type(&self, it: &Operation, index: usize) -> Type {
        match (it.operands[index], it.body) {
            (Value::Const(constant), _) => self.module.constants[constant].ty,
            (value, body) => body.map_or(Type::VOID, |body| self.module.type_of(body, value)),
        }
    }

    pub fn common_type(&self, it: &Operation, first: usize, second: usize) -> Verdict<Type> {
        let (first, second) = (self.operand_type(it, first), self.operand_type(it, second));
        require!(
            first == second,
            "'{}' needs two values of one type, not {} and {}",
            it.op.keyword(),
            self.type_text(first),
            self.type_text(second)
        );
        Ok(first)
    }

    #[inline]
    pub fn takes(&self, it: &Operation, found: Type, wanted: &str, fits: bool) -> Verdict {
        require!(fits, "'{}' needs {wanted}, not {}", it.op.keyword(), self.type_text(found));
        Ok(())
    }

    #[inline]
    pub fn gives(&self, it: &Operation, fits: bool) -> Verdict {
        require!(fits, "this '{}' cannot give {}", it.op.keyword(), self.type_text(it.ty));
        Ok(())
    }

    pub fn has_size(&self, it: &Operation, ty: Type) -> Verdict {
        self.takes(it, ty, "a type that has a size", self.sizes.is_sized(ty))
    }

    /// Always holds where pointers are opaque.
    pub fn points_to(&self, it: &Operation, pointer: Type, wanted: Type) -> Verdict {
        require!(
            self.types.pointee(pointer).is_none_or(|pointee| pointee == wanted),
            "this '{}' needs a pointer to {}, not {}",
            it.op.keyword(),
            self.type_text(wanted),
            self.type_text(pointer)
        );
        Ok(())
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        self.types.address_space(ty).is_some()
    }

    pub fn is_function(&self, ty: Type) -> bool {
        self.types.signature(ty).is_some()
    }

    /// Like its two kin, this holds for a scalar and for a vector.
    pub fn holds_ints(&self, ty: Type) -> bool {
        self.types.int_width(self.types.scalar(ty)).is_some()
    }

    pub fn holds_floats(&self, ty: Type) -> bool {
        self.types.float_kind(self.types.scalar(ty)).is_some()
    }

    pub fn holds_pointers(&self, ty: Type) -> bool {
        self.is_pointer(self.types.scalar(ty))
    }

    /// Floats, arrays of them, or a literal struct of equal fields that are floats.
    pub fn is_float_like(&self, mut ty: Type) -> bool {
        if let TypeKind::Struct { fields, .. } = &self.types[ty] {
            let is_like_first = |&field| field == fields[0] && self.holds_floats(field);
            return self.may_be(20) && !fields.is_empty() && fields.iter().all(is_like_first);
        }
        while let TypeKind::Array { element, .. } = self.types[ty] {
            ty = element;
        }
        self.holds_floats(ty)
    }

    fn is_mask_for(&self, mask: Type, ty: Type) -> bool {
        self.types.scalar(mask) == Type::I1 && self.types.shape(mask) == self.types.shape(ty)
    }
}
