//! What becomes of `#dbg_declare` and `llvm.dbg.declare` when their alloca is split or promoted.

use std::ops::Range;

use irpad_ir::{
    Block, Editor, Inst, InstData, Intrinsic, Module, Op, Origin, Position, RecordKind, Type, Value,
};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use crate::transform::fragments::{Described, expression, is_word};

/// A statement that a source variable, or a fragment of one, lives in an alloca.
pub struct Declaration {
    pub inst: Inst,
    is_record: bool,
    origin: Origin,
    variable: Value,
    described: Described,
}

impl Declaration {
    pub fn all_of(f: &Editor, alloca: Inst) -> Vec<Self> {
        let users = f.mentions(alloca.into()).flat_map(|it| f.uses(Value::Wrapper(it.user)));
        let mut all: Vec<Self> = users.filter_map(|it| Self::read(f, it.user)).collect();
        sort_by_key(&mut all, |declaration| declaration.inst);
        all
    }

    fn read(f: &Editor, inst: Inst) -> Option<Self> {
        let module = &*f.module;
        let is_record = f.op(inst) == Op::DebugRecord(RecordKind::Declare);
        let callee = module.direct_callee(f, inst).and_then(|callee| module.intrinsic(callee));
        let &[.., Value::Wrapper(_), variable, expression] = f.operands(inst) else { return None };
        if !is_record && callee != Some(Intrinsic::DbgDeclare) {
            return None;
        }
        let described = Described::of(module, variable, expression)?;
        let origin = f.origin(inst);
        Some(Self { inst, is_record, origin, variable, described })
    }

    /// Declares that `part` holds these bits of what the alloca held.
    pub fn declare_part(&self, f: &mut Editor, part: Inst, bits: Range<u64>) {
        let fragment = match self.described.size {
            _ if !self.is_in_place(f.module) && bits.start > 0 => return,
            Some(size) if self.is_in_place(f.module) && (bits.start > 0 || bits.end < size) => {
                let base = self.described.fragment.as_ref().map_or(0, |fragment| fragment.start);
                Some(base + bits.start.min(size)..base + bits.end.min(size))
            }
            None if bits.start > 0 => return,
            _ => self.described.fragment.clone(),
        };
        if fragment.as_ref().is_none_or(|fragment| !fragment.is_empty()) {
            let expression =
                expression(f.module, &self.described.operations, fragment, self.origin.span);
            self.emit(f, Position::Before(self.inst), RecordKind::Declare, part.into(), expression);
        }
    }

    /// Whether the variable is at the address itself. SPIR names the address space as well.
    fn is_in_place(&self, module: &Module) -> bool {
        match self.described.operations[..] {
            [] => true,
            [constant, _, swap, dereference] => {
                is_word(module, constant, "DW_OP_constu")
                    && is_word(module, swap, "DW_OP_swap")
                    && is_word(module, dereference, "DW_OP_xderef")
            }
            _ => false,
        }
    }

    /// The expression that gives the variable from the alloca's contents, if those are enough.
    fn value_expression(&self, module: &mut Module, contents: Type) -> Option<Value> {
        let bits = module.alloc_size(contents)?.saturating_mul(8);
        let is_scalable = matches!(module.types.shape(contents), Some((_, true)));
        let operations = match self.described.operations[..] {
            [only] if is_word(module, only, "DW_OP_deref") => &self.described.operations[..],
            _ if !self.is_in_place(module) => return None,
            _ if !is_scalable && self.described.size.is_some_and(|size| size > bits) => {
                return None;
            }
            _ => &[],
        };
        Some(expression(module, operations, self.described.fragment.clone(), self.origin.span))
    }

    /// Adds a record or an intrinsic call, whichever this declaration is.
    fn emit(
        &self,
        f: &mut Editor,
        at: Position,
        kind: RecordKind,
        value: Value,
        expression: Value,
    ) {
        let wrap = InstData::new(Op::Wrap { arg_list: false }, Type::METADATA);
        let wrapper = Value::Wrapper(f.create(wrap, &[value], self.origin));
        let operands = [wrapper, self.variable, expression];
        let mut b = f.at(at, self.origin);
        if self.is_record {
            b.insert(InstData::new(Op::DebugRecord(kind), Type::VOID), &operands);
            return;
        }
        let intrinsic =
            if kind == RecordKind::Value { Intrinsic::DbgValue } else { Intrinsic::DbgDeclare };
        let callee = b.module.declare_intrinsic(intrinsic, &[], self.origin.span);
        let call = b.call(callee, &operands);
        if let Op::Call(site) = b.op(call) {
            b.set_op(call, Op::DebugCall(site));
        }
    }
}

/// Turns the declarations of one alloca after another into debug values.
#[derive(Default)]
pub(super) struct Declarations {
    /// Each with its expression for values.
    current: Vec<(Declaration, Value)>,
    /// The last phi or pad of a block, which would take long to find for each of many phis.
    heads: FxHashMap<Block, Inst>,
}

impl Declarations {
    /// Deletes the declarations of `alloca`, and describes their variables from now on.
    pub fn take_from(&mut self, f: &mut Editor, alloca: Inst, contents: Type) {
        self.current.clear();
        for declaration in Declaration::all_of(f, alloca) {
            f.remove(declaration.inst);
            let expression = declaration.value_expression(f.module, contents);
            self.current.extend(expression.map(|expression| (declaration, expression)));
        }
    }

    pub fn describe_store(&self, f: &mut Editor, store: Inst) {
        self.describe(f, Position::Before(store), f.operands(store)[0]);
    }

    pub fn describe_phi(&mut self, f: &mut Editor, phi: Inst) {
        let Some(block) = f.block_of(phi).filter(|_| !self.current.is_empty()) else { return };
        let head = *self.heads.entry(block).or_insert_with(|| {
            let leads = |&inst: &Inst| f.op(inst) == Op::Phi || f.op(inst).is_exception_pad();
            f.insts(block).take_while(leads).last().unwrap_or(phi)
        });
        if !f.op(head).is_terminator() {
            self.describe(f, f.after(head), phi.into());
        }
    }

    fn describe(&self, f: &mut Editor, at: Position, value: Value) {
        for (declaration, expression) in &self.current {
            declaration.emit(f, at, RecordKind::Value, value, *expression);
        }
    }
}
