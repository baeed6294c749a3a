//! Replacement constants. One is a literal if it can be lowered without instructions.

use irpad_ir::{
    ApInt, CastOp, Const, ConstExpr, ConstKind, Constant, Flags, Module, Op, Remap, Type,
};

use super::Lowering;
use crate::integers::target::{lane_count, lane_width};

impl Lowering {
    /// Whether there is an affected type anywhere in `constant`.
    pub fn affects_constant(&mut self, module: &Module, constant: Const) -> bool {
        let Constant { ty, kind } = &module.constants[constant];
        if kind.operands().is_empty() {
            return self.affects(*ty);
        }
        if let Some(known) = self.affected_constants[constant] {
            return known;
        }
        let affected = self.affects(*ty)
            || matches!(kind, ConstKind::Expr(expr) if self.affects_op(expr.op))
            || kind.operands().iter().any(|&operand| self.affects_constant(module, operand));
        self.affected_constants[constant] = Some(affected);
        affected
    }

    /// Whether the type that an `alloca` or a `getelementptr` names is affected.
    pub fn affects_op(&self, op: Op) -> bool {
        matches!(op, Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } if self.affects(ty))
    }

    /// `constant` in the lowered type. One that is no literal stays, behind a cast if a pointer.
    pub fn lower_constant(&mut self, module: &mut Module, constant: Const) -> Const {
        if !self.affects_constant(module, constant) {
            return constant;
        }
        if let Some(&known) = self.constants.get(&constant) {
            return known;
        }
        let folded = self.folded(module, constant);
        let lowered = if self.is_literal(module, folded) {
            self.lower_literal(module, folded)
        } else {
            let restored = self.restored(module, constant);
            self.as_lowered_pointer(module, restored)
        };
        self.constants.insert(constant, lowered);
        lowered
    }

    /// `constant` in its old type, with casts around the globals whose type has changed.
    pub fn restored(&mut self, module: &mut Module, constant: Const) -> Const {
        Restore(self).constant(module, constant)
    }

    /// `constant` with the arithmetic on rewritten integers done, as far as it can be.
    pub fn folded(&mut self, module: &mut Module, constant: Const) -> Const {
        Fold(self).constant(module, constant)
    }

    /// Whether a [`folded`](Self::folded) constant can be lowered to a constant.
    pub fn is_literal(&mut self, module: &mut Module, constant: Const) -> bool {
        if !self.affects_constant(module, constant) {
            return true;
        }
        let Constant { ty, kind } = module.constants[constant].clone();
        let is_rewritten = |module: &Module, operand: Const| {
            self.target.rewrites(&module.types, module.constants[operand].ty)
        };
        let is_number = |operand: &Const| module.int_or_splat(*operand).is_some();
        let fits = match &kind {
            _ if is_rewritten(module, constant) => {
                is_plain(module, constant) || self.stored_address(module, constant).is_some()
            }
            ConstKind::Expr(expr) => {
                let mut rewritten = expr.operands.iter().filter(|&&c| is_rewritten(module, c));
                match expr.op {
                    Op::Gep { source } => {
                        let indices: Vec<_> = expr.operands[1..].iter().map(|&c| Some(c)).collect();
                        rewritten.all(is_number)
                            && self.indexed_lane(module, source, &indices).is_none()
                    }
                    Op::Cast(CastOp::IntToPtr) => rewritten.all(is_number),
                    Op::ExtractValue(_) | Op::InsertValue(_) => false,
                    _ => rewritten.next().is_none() && !self.holds_rewritten(ty),
                }
            }
            _ => true,
        };
        fits && kind.operands().iter().all(|&operand| self.is_literal(module, operand))
    }

    pub(super) fn lower_literal(&mut self, module: &mut Module, constant: Const) -> Const {
        if !self.affects_constant(module, constant) {
            return constant;
        }
        let Constant { ty, kind } = module.constants[constant].clone();
        let is_kept = |c| module.as_global(c).is_some_and(|id| self.kept_globals.contains(&id));
        match kind {
            ConstKind::Undef | ConstKind::Poison | ConstKind::Zero => {
                self.rebuild(module, constant)
            }
            _ if self.target.rewrites(&module.types, ty) => self.stored(module, constant),
            _ if is_kept(constant) => self.as_lowered_pointer(module, constant),
            // A vector beyond the limits keeps its type, so its lanes must keep theirs.
            ConstKind::Aggregate(_) | ConstKind::Splat(_)
                if self.target.gives_up_on(&module.types, ty) =>
            {
                self.restored(module, constant)
            }
            ConstKind::Aggregate(members) => self.lower_members(module, ty, &members),
            ConstKind::Expr(expr) => match expr.op {
                Op::Cast(CastOp::Bitcast) if is_kept(expr.operands[0]) => {
                    let ty = self.lower_type(module, ty);
                    cast_pointer(module, expr.operands[0], ty)
                }
                Op::Gep { .. } | Op::Cast(CastOp::IntToPtr) => {
                    self.lower_address(module, ty, *expr)
                }
                _ => self.rebuild(module, constant),
            },
            _ => self.rebuild(module, constant),
        }
    }

    fn lower_members(&mut self, module: &mut Module, ty: Type, members: &[Const]) -> Const {
        let lowered = self.lower_type(module, ty);
        let count = module.types.member_count(lowered).unwrap_or(0);
        let mut placed = vec![None; count as usize];
        for (index, &member) in (0..).zip(members) {
            let member = self.lower_literal(module, member);
            placed[self.field_number(module, ty, index) as usize] = Some(member);
        }
        let all = (0..).zip(placed).map(|(index, member)| {
            let padding = module.types.member(lowered, index).expect("a member");
            member.unwrap_or_else(|| module.const_zero(padding))
        });
        let all: Vec<Const> = all.collect();
        module.const_aggregate(lowered, &all)
    }

    /// A `getelementptr` or an `inttoptr`.
    fn lower_address(&mut self, module: &mut Module, ty: Type, mut expr: ConstExpr) -> Const {
        let space = module.types.address_space(module.types.scalar(ty)).expect("a pointer");
        let layout = module.data_layout();
        let signed = matches!(expr.op, Op::Gep { .. });
        let bits = if signed { layout.index_bits(space) } else { layout.pointer_bits(space) };
        if let Op::Gep { source } = expr.op {
            expr.op = Op::Gep { source: self.lower_type(module, source) };
            let indices: Vec<_> = expr.operands[1..].iter().map(|&index| Some(index)).collect();
            for (place, field) in self.moved_fields(module, source, &indices) {
                expr.operands[1 + place] = field;
            }
        }
        for operand in &mut expr.operands {
            let shape = module.constants[*operand].ty;
            *operand = match module.int_or_splat(*operand) {
                Some(int) if self.affects(shape) => {
                    module.const_shaped(shape, self.address_number(&int, bits, signed))
                }
                _ => self.lower_literal(module, *operand),
            };
        }
        let ty = self.lower_type(module, ty);
        module.constant(ty, ConstKind::Expr(Box::new(expr)))
    }

    /// `int` as one chunk, unless an address of `bits` bits needs more of it.
    pub fn address_number(&self, int: &ApInt, bits: u32, signed: bool) -> ApInt {
        let resize = if signed { ApInt::resize_signed } else { ApInt::resize };
        let chunk = resize(int, self.target.container(int.width().min(self.target.chunk)));
        let exact = resize(int, bits);
        if resize(&chunk, bits) == exact { chunk } else { exact }
    }

    /// The new value of each `getelementptr` index that names a field which has moved.
    pub fn moved_fields(
        &self,
        module: &mut Module,
        source: Type,
        indices: &[Option<Const>],
    ) -> Vec<(usize, Const)> {
        let (mut ty, mut moved) = (source, Vec::new());
        for (place, &index) in indices.iter().enumerate().skip(1) {
            if let Some(index) = index.filter(|_| module.types.fields(ty).is_some()) {
                let old = module.int_or_splat(index).expect("a field number").low_word() as u32;
                let new = self.field_number(module, ty, old);
                moved.push((place, module.const_signed(module.constants[index].ty, new.into())));
            }
            ty = module.indexed_member(ty, index).expect("indices that fit");
        }
        moved
    }

    /// The lane type, if the last index of a `getelementptr` steps into a rewritten vector.
    pub fn indexed_lane(
        &self,
        module: &Module,
        source: Type,
        indices: &[Option<Const>],
    ) -> Option<Type> {
        let between = indices.get(1..indices.len().checked_sub(1)?)?;
        let vector =
            between.iter().try_fold(source, |ty, &index| module.indexed_member(ty, index))?;
        self.target.rewrites(&module.types, vector).then(|| module.types.scalar(vector))
    }

    /// A rewritten integer or vector in its storage. Lanes that are undef or poison become zero.
    fn stored(&mut self, module: &mut Module, constant: Const) -> Const {
        let ty = module.constants[constant].ty;
        let storage = self.storage(module, ty);
        if let Some(pointer) = self.stored_address(module, constant) {
            let (unit, pointer) =
                (module.types.int(storage.unit), self.lower_literal(module, pointer));
            let mut units = vec![module.const_zero(unit); storage.count as usize];
            units[0] =
                module.const_expr(Op::Cast(CastOp::PtrToInt), Flags::empty(), unit, &[pointer]);
            return storage.of_units(module, units);
        }
        let zero = ApInt::zero(lane_width(&module.types, ty));
        let lanes = (0..lane_count(&module.types, ty)).map(|lane| {
            let lane = module.const_member(constant, lane.into()).unwrap_or(constant);
            module.as_int(lane).unwrap_or(&zero).clone()
        });
        let lanes = lanes.collect();
        storage.of_lanes(module, lanes)
    }

    /// The pointer of a `ptrtoint` whose whole address fits in the lowest unit of its storage.
    fn stored_address(&self, module: &mut Module, constant: Const) -> Option<Const> {
        let (pointer, bits) = whole_address(module, constant)?;
        let storage = self.storage(module, module.constants[constant].ty);
        (bits <= storage.unit && storage.slack == 0).then_some(pointer)
    }

    fn as_lowered_pointer(&mut self, module: &mut Module, constant: Const) -> Const {
        let ty = module.constants[constant].ty;
        if module.types.address_space(ty).is_none() {
            return constant;
        }
        let ty = self.lower_type(module, ty);
        cast_pointer(module, constant, ty)
    }
}

/// Whether an integer or vector is free of expressions.
pub fn is_plain(module: &Module, constant: Const) -> bool {
    let kind = &module.constants[constant].kind;
    !matches!(kind, ConstKind::Expr(_)) && kind.operands().iter().all(|&c| is_plain(module, c))
}

/// The pointer and its width, if `constant` is a scalar `ptrtoint` that loses none of its bits.
fn whole_address(module: &Module, constant: Const) -> Option<(Const, u32)> {
    let Constant { ty, kind: ConstKind::Expr(expr) } = &module.constants[constant] else {
        return None;
    };
    let space = module.types.address_space(module.constants[expr.operands[0]].ty)?;
    let bits = module.data_layout().pointer_bits(space);
    let is_whole = expr.op == Op::Cast(CastOp::PtrToInt) && module.types.int_width(*ty)? >= bits;
    is_whole.then_some((expr.operands[0], bits))
}

fn cast_pointer(module: &mut Module, pointer: Const, ty: Type) -> Const {
    module.const_expr(Op::Cast(CastOp::Bitcast), Flags::empty(), ty, &[pointer])
}

struct Restore<'a>(&'a mut Lowering);

impl Remap for Restore<'_> {
    fn ty(&mut self, _: &mut Module, ty: Type) -> Type {
        self.0.kept_types.push(ty);
        ty
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        let Some(id) = module.as_global(constant) else { return self.rebuild(module, constant) };
        let (ty, global) =
            (self.ty(module, module.constants[constant].ty), module.const_global(id));
        cast_pointer(module, global, ty)
    }
}

struct Fold<'a>(&'a mut Lowering);

impl Remap for Fold<'_> {
    fn ty(&mut self, _: &mut Module, ty: Type) -> Type {
        ty
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        if !self.0.affects_constant(module, constant) {
            return constant;
        }
        let rebuilt = self.rebuild(module, constant);
        let Constant { ty, kind: ConstKind::Expr(expr) } = module.constants[rebuilt].clone() else {
            return rebuilt;
        };
        if let Op::Cast(CastOp::ZExt | CastOp::Trunc) = expr.op
            && let Some((pointer, _)) = whole_address(module, expr.operands[0])
        {
            return module.const_expr(Op::Cast(CastOp::PtrToInt), Flags::empty(), ty, &[pointer]);
        }
        module.fold_constants(expr.op, ty, &expr.operands).unwrap_or(rebuilt)
    }
}
