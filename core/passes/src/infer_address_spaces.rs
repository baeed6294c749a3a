//! `infer-address-spaces`: accesses memory through its own address space, not the generic one.
//!
//! ```llvm
//! %flat = addrspacecast ptr addrspace(3) %p to ptr
//! %q = getelementptr float, ptr %flat, i64 %i     =>    %q = getelementptr float, ptr addrspace(3) %p, i64 %i
//! %v = load float, ptr %q                               %v = load float, ptr addrspace(3) %q
//! ```

use irpad_ir::{
    CastOp, Const, ConstKind, Editor, GlobalId, IdMap, Inst, InstData, Module, Op, Position, Type,
    TypeKind, Use, Value,
};

use crate::transform::dead::remove_if_dead;
use crate::transform::merge::change_call;
use crate::{Context, Group, Pass, PassOption, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Access memory through the address space that a generic pointer was cast from",
    origin: "LLVM. The generic space is 0 on AMDGPU and NVPTX, and 4 on SPIR, SPIR-V and Gen. Ours \
             goes by casts alone, where LLVM also asks the target about allocas and kernel arguments.",
    options: &[
        PassOption { name: "flat=N", summary: "Take N for the generic space, whatever the triple" },
        remarks::OPTION,
    ],
    examples: &[example!("infer-address-spaces")],
    ..Pass::new("infer-address-spaces", run)
};

/// By the start of the triple.
const FLAT_SPACES: [(&str, u32); 4] = [("amdgcn", 0), ("nvptx", 0), ("spir", 4), ("igil", 4)];

fn run(module: &mut Module, context: &mut Context) {
    let known = FLAT_SPACES.iter().find(|(arch, _)| module.triple().starts_with(arch.as_bytes()));
    let Some(flat) = context.number("flat").or(known.map(|it| it.1)) else { return };
    for function in crate::optimisable(module) {
        let f = module.edit(function);
        let mut inference =
            Inference { f, flat, spaces: IdMap::default(), twins: IdMap::default() };
        let (roots, expressions) = inference.collect();
        inference.solve(&expressions);
        inference.rewrite(&roots, expressions, context);
    }
}

struct Inference<'m> {
    f: Editor<'m>,
    flat: u32,
    /// For each address expression: `Some(None)` until an operand has a space.
    spaces: IdMap<Inst, Option<Option<u32>>>,
    /// The same address in its own space.
    twins: IdMap<Inst, Option<Value>>,
}

impl Inference<'_> {
    fn space_of_type(&self, value: Value) -> Option<u32> {
        self.f.module.types.address_space(self.f.type_of(value))
    }

    /// Whether the user would do the same with the pointer in another space.
    fn accepts_any_space(&self, Use { user, index }: Use) -> bool {
        let is_plain = self.f.op(user).access().is_some_and(|it| !it.volatile);
        match self.f.op(user) {
            Op::Store(_) => is_plain && index == 1,
            Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => is_plain && index == 0,
            Op::ICmp(_) | Op::Cast(CastOp::AddrSpaceCast) => true,
            _ => {
                index > 0
                    && self.f.module.memory_intrinsic(&self.f, user).is_some_and(|it| !it.volatile)
            }
        }
    }

    /// The operands whose address `inst` passes on.
    fn inputs(&self, inst: Inst) -> Vec<usize> {
        let end = self.f.block_of(inst).and_then(|it| self.f.terminator(it));
        match self.f.op(inst) {
            Op::Gep { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => vec![0],
            Op::Select => vec![1, 2],
            // No cast could follow such a phi.
            Op::Phi if end.is_some_and(|it| self.f.op(it).is_exception_pad()) => Vec::new(),
            Op::Phi => (0..self.f.operands(inst).len()).step_by(2).collect(),
            _ => Vec::new(),
        }
    }

    /// The uses of generic pointers that could change, and the expressions behind them.
    fn collect(&mut self) -> (Vec<Use>, Vec<Inst>) {
        let mut roots = Vec::new();
        for user in self.f.all_insts() {
            for (index, &operand) in self.f.operands(user).iter().enumerate() {
                let is_flat = self.space_of_type(operand) == Some(self.flat);
                roots.extend(
                    Some(Use { user, index }).filter(|&it| is_flat && self.accepts_any_space(it)),
                );
            }
        }
        let mut pending: Vec<Value> =
            roots.iter().map(|it| self.f.operands(it.user)[it.index]).collect();
        let mut expressions = Vec::new();
        while let Some(value) = pending.pop() {
            let Some(inst) = value.as_inst().filter(|&it| self.spaces[it].is_none()) else {
                continue;
            };
            let inputs = self.inputs(inst);
            let is_pointer =
                |&index: &usize| self.space_of_type(self.f.operands(inst)[index]).is_some();
            if self.space_of_type(value) == Some(self.flat)
                && inputs.first().is_some_and(is_pointer)
            {
                pending.extend(inputs.iter().map(|&index| self.f.operands(inst)[index]));
                self.spaces[inst] = Some(None);
                expressions.push(inst);
            }
        }
        (roots, expressions)
    }

    /// `None` for a value that fits any space, or of which nothing is known yet.
    fn space(&self, value: Value) -> Option<u32> {
        let own = self.space_of_type(value);
        match value {
            Value::Inst(inst) => self.spaces[inst].unwrap_or(own),
            Value::Const(constant) if own == Some(self.flat) => match &self.f.module.constants
                [constant]
                .kind
            {
                ConstKind::Undef | ConstKind::Poison => None,
                ConstKind::Expr(expr) if is_address_step(expr.op) && expr.in_range.is_none() => {
                    self.space(expr.operands[0].into()).or(own)
                }
                _ => own,
            },
            _ => own,
        }
    }

    fn solve(&mut self, expressions: &[Inst]) {
        let inputs = |this: &Self, inst: Inst| {
            let spaces = this
                .inputs(inst)
                .into_iter()
                .filter_map(|it| this.space(this.f.operands(inst)[it]));
            spaces.reduce(|a, b| if a == b { a } else { this.flat })
        };
        // What the first sweep leaves without a space is made of undef alone, and stays generic.
        for fallback in [None, Some(self.flat)] {
            let first = |&inst: &Inst| Some((inst, inputs(self, inst).or(fallback)?));
            let mut pending: Vec<(Inst, u32)> = expressions.iter().filter_map(first).collect();
            while let Some((inst, space)) = pending.pop() {
                let Some(old) = self.spaces[inst] else { continue };
                let new = if old.is_none_or(|old| old == space) { space } else { self.flat };
                if old != Some(new) {
                    self.spaces[inst] = Some(Some(new));
                    pending.extend(self.f.uses(inst.into()).map(|it| (it.user, new)));
                }
            }
        }
    }

    fn in_space(&mut self, ty: Type, space: u32) -> Type {
        let pointee = self.f.module.types.pointee(ty);
        self.f.module.types.intern(TypeKind::Pointer { space, pointee })
    }

    fn twin(&mut self, value: Value, space: u32) -> Value {
        match value {
            Value::Const(constant) => self.constant_twin(constant, space).into(),
            _ => value.as_inst().and_then(|it| self.twins[it]).unwrap_or(value),
        }
    }

    fn constant_twin(&mut self, constant: Const, space: u32) -> Const {
        let old = self.f.module.constants[constant].clone();
        let ty = self.in_space(old.ty, space);
        match old.kind {
            _ if ty == old.ty => constant,
            ConstKind::Expr(mut expr) => {
                expr.operands[0] = self.constant_twin(expr.operands[0], space);
                self.f.module.const_expr(within_one_space(expr.op), expr.flags, ty, &expr.operands)
            }
            kind => self.f.module.constant(ty, kind),
        }
    }

    fn rewrite(&mut self, roots: &[Use], mut expressions: Vec<Inst>, context: &mut Context) {
        let flat = self.flat;
        let specific = |this: &Self, value| this.space(value).filter(|&it| it != flat);
        expressions.retain(|&inst| specific(self, inst.into()).is_some());
        let mut copies = Vec::new();
        for &inst in &expressions {
            let (old, operands) = (self.f.data(inst), self.f.operands(inst).to_vec());
            let space = self.space(inst.into()).unwrap_or(flat);
            let data =
                InstData { op: within_one_space(old.op), ty: self.in_space(old.ty, space), ..old };
            let copy = self.f.before(inst).insert(data, &operands);
            let name = self.f.name(inst.into());
            self.f.set_name(copy.into(), name);
            self.twins[inst] = Some(copy.into());
            copies.push((copy, space));
        }
        for &(copy, space) in &copies {
            for index in self.inputs(copy) {
                let input = self.twin(self.f.operands(copy)[index], space);
                self.f.set_operand(copy, index, input);
            }
        }
        for &Use { user, index } in roots {
            let pointer = self.f.operands(user)[index];
            let is_flat = self.space_of_type(pointer) == Some(flat);
            if let Some(space) = specific(self, pointer).filter(|_| is_flat)
                && self.retarget(Use { user, index }, space).is_some()
            {
                context.explain(&self.f, user, &format!("this now uses address space {space}"));
            }
        }
        self.retire(&expressions);
        let users = roots.iter().map(|it| it.user);
        for inst in copies.into_iter().map(|it| it.0).chain(users) {
            if let (Some(_), Op::Cast(CastOp::Bitcast), &[source]) =
                (self.f.block_of(inst), self.f.op(inst), self.f.operands(inst))
                && self.f.type_of(source) == self.f.ty(inst)
            {
                self.f.replace(inst, source);
            }
        }
    }

    fn retarget(&mut self, Use { user, index }: Use, space: u32) -> Option<()> {
        match self.f.op(user) {
            Op::ICmp(_) => {
                let other = Some(self.f.operands(user)[1 - index])
                    .filter(|&it| self.space(it) == Some(space))?;
                let other = self.twin(other, space);
                self.f.set_operand(user, 1 - index, other);
            }
            Op::Cast(_) => {
                self.space_of_type(user.into()).filter(|&it| it == space)?;
                self.f.set_op(user, Op::Cast(CastOp::Bitcast));
            }
            _ => {}
        }
        let pointer = self.twin(self.f.operands(user)[index], space);
        self.f.set_operand(user, index, pointer);
        if let Some(intrinsic) = self.f.module.intrinsic_call(&self.f, user) {
            let types = self.f.operands(user)[1..4].iter().map(|&it| self.f.type_of(it));
            let is_fill = self.f.type_of(self.f.operands(user)[2]) == Type::I8;
            let overloads: Vec<Type> =
                types.enumerate().filter(|it| !(is_fill && it.0 == 1)).map(|it| it.1).collect();
            let span = self.f.origin(user).span;
            let callee = self.f.module.declare_intrinsic(intrinsic, &overloads, span);
            call_instead(&mut self.f, user, callee);
        }
        Some(())
    }

    /// What still needs a generic pointer gets a cast of the new one.
    fn retire(&mut self, expressions: &[Inst]) {
        let is_cast = |&it: &Inst| self.f.op(it) == Op::Cast(CastOp::AddrSpaceCast);
        let (casts, others): (Vec<Inst>, Vec<Inst>) =
            expressions.iter().partition(|it| is_cast(it));
        others.iter().for_each(|&inst| self.f.truncate_operands(inst, 0));
        for inst in others {
            if let Some(twin) = self.twins[inst].filter(|_| self.f.is_used(inst.into())) {
                let (place, ty) = (Position::Before(inst), self.f.ty(inst));
                let place = if self.f.op(inst) == Op::Phi {
                    self.f.after_phis(self.f.block_at(place))
                } else {
                    place
                };
                let cast =
                    self.f.at(place, self.f.origin(inst)).cast(CastOp::AddrSpaceCast, twin, ty);
                self.f.replace_all(inst.into(), cast);
            }
            self.f.remove(inst);
        }
        casts.into_iter().for_each(|cast| _ = remove_if_dead(&mut self.f, cast.into()));
    }
}

fn is_address_step(op: Op) -> bool {
    matches!(op, Op::Gep { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast))
}

fn within_one_space(op: Op) -> Op {
    if op == Op::Cast(CastOp::AddrSpaceCast) { Op::Cast(CastOp::Bitcast) } else { op }
}

fn call_instead(f: &mut Editor, call: Inst, callee: GlobalId) {
    let address = f.module.const_global(callee);
    f.set_operand(call, 0, address.into());
    change_call(f, call, |module, site| site.signature = module.global(callee).value_type);
}
