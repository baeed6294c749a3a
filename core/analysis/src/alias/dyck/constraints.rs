//! What each global, instruction and constant says about cells.
//!
//! Only scalar pointers are followed. One that goes into any other value escapes, and one that
//! comes out of any other value is unknown.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    Body, CastOp, Const, ConstKind, Flags, GlobalId, GlobalKind, Inst, Module, Op, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{Cell, Classes, MAX_BYTES, Reach};
use super::{Dyck, key};
use crate::pointer::{Operation, fixed_store_size};

pub fn solve(module: &Module) -> Dyck {
    let dyck = Dyck {
        classes: Classes::default(),
        cells: FxHashMap::default(),
        globals: FxHashMap::default(),
    };
    let allows_null = |id| {
        module.global(id).as_function().is_some_and(|function| {
            let set = module.attributes[function.attributes].function;
            module.attributes.has(set, AttrKind::NullPointerIsValid)
        })
    };
    let null_is_valid = module.globals().any(allows_null);
    let mut solver =
        Solver { module, dyck, scope: None, null_is_valid, escaped_data: FxHashSet::default() };
    module.globals().for_each(|id| solver.global(id));
    for (id, body) in module.bodies() {
        solver.scope = Some((id, body));
        solver.parameters(id, body);
        body.all_insts().for_each(|inst| solver.instruction(id, body, inst));
    }
    solver.dyck
}

pub struct Solver<'m> {
    pub module: &'m Module,
    pub dyck: Dyck,
    /// The function that is being read.
    scope: Option<(GlobalId, &'m Body)>,
    /// In address space 0, for some function.
    null_is_valid: bool,
    escaped_data: FxHashSet<Const>,
}

impl Solver<'_> {
    fn global(&mut self, id: GlobalId) {
        let (global, cell) = (self.module.global(id), self.global_cell(id));
        // The linker can name the bounds of a section.
        let mut is_visible = !global.linkage.is_local() || global.section.is_some();
        match &global.kind {
            GlobalKind::Variable(variable) => {
                is_visible |= variable.externally_initialized;
                variable.initializer.into_iter().for_each(|value| self.initialise(cell, value));
            }
            &GlobalKind::Alias { aliasee } if !global.linkage.is_interposable() => {
                self.flow(aliasee.into(), cell);
            }
            kind => {
                global.constants().for_each(|constant| self.escape(constant.into()));
                if !matches!(kind, GlobalKind::Function(_)) {
                    self.dyck.classes.mark(cell, Reach::Unknown);
                }
            }
        }
        if is_visible {
            self.dyck.classes.mark(cell, Reach::Escaped);
        }
    }

    fn initialise(&mut self, cell: Cell, value: Const) {
        let module = self.module;
        let (ty, kind) = (module.constants[value].ty, &module.constants[value].kind);
        let is_small = module.alloc_size(ty).is_some_and(|size| size < MAX_BYTES);
        match kind {
            ConstKind::Aggregate(members) if is_small && !module.types.is_vector(ty) => {
                let stride = module.alloc_size(module.constants[members[0]].ty).unwrap_or(0);
                let layout = module.struct_layout(ty);
                for (index, &member) in members.iter().enumerate() {
                    let offset = layout.map_or(stride * index as u64, |it| it.offsets[index]);
                    self.initialise(cell.plus(offset as i64), member);
                }
            }
            _ => self.store(value.into(), cell),
        }
    }

    fn instruction(&mut self, function: GlobalId, body: &Body, inst: Inst) {
        match (body.op(inst), body.operands(inst)) {
            (Op::Alloca { .. }, operands) => {
                self.cell(inst.into());
                operands.iter().for_each(|&count| self.escape(count));
            }
            (Op::Load(_), &[address]) => {
                let (address, ty) = (self.address(address), body.ty(inst));
                let target = self.cell(inst.into());
                self.dyck.classes.access(address, fixed_store_size(self.module, ty), target);
                // Zeros in memory are not followed.
                if self.is_null_an_address(ty) {
                    self.make_unknown(inst.into());
                }
            }
            (Op::Store(_), &[value, address]) => {
                let address = self.address(address);
                self.store(value, address);
            }
            (Op::AtomicRmw(..) | Op::CmpXchg { .. }, &[address, ref values @ ..]) => {
                let (address, ty) = (self.address(address), self.type_of(values[0]));
                self.dyck.classes.access(address, fixed_store_size(self.module, ty), None);
                values.iter().for_each(|&value| self.escape(value));
                self.make_unknown(inst.into());
            }
            (Op::Ret, &[value]) => self.result(function, value),
            (Op::Call(_) | Op::Invoke(_) | Op::CallBr(_), _) => self.call(body, inst),
            _ => self.operation(inst.into(), Operation::of_inst(body, inst)),
        }
    }

    fn operation(&mut self, value: Value, operation: Operation) {
        let is_pointer = |this: &Self, value| this.is_pointer(this.type_of(value));
        let is_copy = match operation.op {
            Op::Cast(CastOp::Bitcast) => operation.operands().all(|it| is_pointer(self, it)),
            op => matches!(op, Op::Phi | Op::Select | Op::Freeze),
        };
        let cell = self.cell(value);
        for (place, operand) in operation.operands().enumerate() {
            match cell.filter(|_| is_pointer(self, operand)) {
                Some(cell) if is_copy => self.flow(operand, cell),
                Some(cell) if place == 0 && matches!(operation.op, Op::Gep { .. }) => {
                    self.gep(cell, operation, operand);
                }
                _ if matches!(operation.op, Op::ICmp(_)) && is_pointer(self, operand) => {
                    self.cell(operand);
                }
                _ => self.escape(operand),
            }
        }
        if !is_copy && !matches!(operation.op, Op::Gep { .. }) {
            self.make_unknown(value);
        }
    }

    fn gep(&mut self, result: Cell, gep: Operation, base: Value) {
        let (space, base) =
            (self.module.types.address_space(self.type_of(base)), self.address(base));
        let classes = &mut self.dyck.classes;
        let mut fold = |_, stride: i64| {
            classes.fold(base, stride.unsigned_abs());
            Some(())
        };
        let offset =
            gep.gep_offset(self.module, &mut fold).filter(|it| it.unsigned_abs() < MAX_BYTES);
        if offset.is_none() {
            classes.fold(base, 1);
        } else if !gep.flags.intersects(Flags::INBOUNDS | Flags::NUSW) {
            // It may wrap around the address space.
            let bits = self.module.data_layout().index_bits(space.unwrap_or(0));
            classes.fold(base, 1 << bits.min(MAX_BYTES.ilog2()));
        }
        classes.unify(result, base.plus(offset.unwrap_or(0)));
    }

    fn store(&mut self, value: Value, address: Cell) {
        if self.is_blank(value) {
            return;
        }
        let target = self.cell(value);
        if target.is_none() {
            self.escape(value);
        }
        self.dyck.classes.access(
            address,
            fixed_store_size(self.module, self.type_of(value)),
            target,
        );
    }

    /// `value` may end up in `cell`, where it is used as a pointer.
    pub fn flow(&mut self, value: Value, cell: Cell) {
        if let Some(own) = self.cell(value) {
            self.dyck.classes.unify(own, cell);
        } else if !self.is_pointer(self.type_of(value)) {
            self.escape(value);
            self.dyck.classes.mark(cell, Reach::Unknown);
        }
    }

    /// Every address in `value` is known outside.
    pub fn escape(&mut self, value: Value) {
        if let Some(cell) = self.cell(value) {
            self.dyck.classes.mark(cell, Reach::Escaped);
        } else if let Value::Const(constant) = value {
            let parts = self.module.constants[constant].kind.operands();
            if !parts.is_empty() && self.escaped_data.insert(constant) {
                parts.iter().for_each(|&part| self.escape(part.into()));
            }
        }
    }

    pub fn make_unknown(&mut self, value: Value) {
        if let Some(cell) = self.cell(value) {
            self.dyck.classes.mark(cell, Reach::Unknown);
        }
    }

    /// The cell of a pointer that is used to reach memory. An offset from null is an integer.
    pub fn address(&mut self, pointer: Value) -> Cell {
        self.cell(pointer).unwrap_or_else(|| {
            let cell = self.dyck.classes.fresh();
            self.dyck.classes.mark(cell, Reach::Unknown);
            cell
        })
    }

    /// `None` unless `value` is a pointer that may point to something.
    pub fn cell(&mut self, value: Value) -> Option<Cell> {
        let ty = self.type_of(value);
        if !self.is_pointer(ty) || self.is_blank(value) && !self.is_null_an_address(ty) {
            return None;
        }
        let key = key(self.scope.map(|(function, _)| function), value);
        if let Some(&cell) = self.dyck.cells.get(&key) {
            return Some(cell);
        }
        let module = self.module;
        let global = value.as_const().and_then(|constant| module.as_global(constant));
        let cell = match global {
            Some(id) => self.global_cell(id),
            None => self.dyck.classes.fresh(),
        };
        self.dyck.cells.insert(key, cell);
        if let Some(constant) = value.as_const().filter(|_| global.is_none()) {
            if let Some(operation) = Operation::of_constant(module, constant) {
                self.operation(value, operation);
            } else {
                let parts = module.constants[constant].kind.operands();
                parts.iter().for_each(|&part| self.escape(part.into()));
                self.dyck.classes.mark(cell, Reach::Unknown);
            }
        }
        Some(cell)
    }

    pub fn global_cell(&mut self, id: GlobalId) -> Cell {
        *self.dyck.globals.entry(id).or_insert_with(|| self.dyck.classes.fresh())
    }

    /// Zeros, or no value at all.
    pub fn is_blank(&self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| {
            let kind = &self.module.constants[constant].kind;
            matches!(kind, ConstKind::Undef | ConstKind::Poison) || self.module.is_zero(constant)
        })
    }

    fn is_null_an_address(&self, ty: Type) -> bool {
        self.module.types.address_space(ty).is_some_and(|space| space != 0 || self.null_is_valid)
    }

    fn is_pointer(&self, ty: Type) -> bool {
        self.module.types.address_space(ty).is_some()
    }

    fn type_of(&self, value: Value) -> Type {
        match (value, self.scope) {
            (Value::Const(constant), _) => self.module.constants[constant].ty,
            (_, Some((_, body))) => self.module.type_of(body, value),
            (_, None) => Type::VOID,
        }
    }
}
