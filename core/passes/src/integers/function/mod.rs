//! Rewrites one function.
//!
//! Instructions are visited with definitions before uses. One that computes on rewritten integers
//! is replaced, but stays in place until the end, as the key to its chunks. One that only passes
//! them on, or only points at them, is changed where it stands.

mod calls;
mod casts;
mod debug;
mod forms;
mod instructions;
mod intrinsics;
mod kept;
mod memory;
mod prepare;
mod values;

use irpad_ir::{
    Body, DomTree, GlobalId, IdMap, Inst, Module, Name, Op, Type, Value, reverse_post_order,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub use kept::beyond_limits;

use super::arithmetic::{Arithmetic, Dividers, Int};
use super::lowering::Lowering;
use super::tidy::tidy;
use crate::Context;
use kept::Kept;

pub fn rewrite(
    module: &mut Module,
    function: GlobalId,
    lowering: &mut Lowering,
    dividers: &mut Dividers,
    context: &mut Context,
) {
    let mut editor = module.edit(function);
    prepare::unfold_constants(&mut editor, lowering);
    let reserved = prepare::reserve_phis_for_pads(&mut editor, lowering);
    let mut order = definitions_first(&editor);
    order.retain(|&inst| kept::is_concerned(&editor, lowering, inst));
    let kept = Kept::find(&editor, lowering, &order, &reserved, context);
    prepare::split_result_edges(&mut editor, lowering, &kept, &order);

    let (first_new, start) = (editor.next_inst(), editor.start_of(editor.entry()));
    let results = order.iter().map(|&inst| Value::Inst(inst));
    let types = editor.params().chain(results).map(|value| (value, editor.type_of(value)));
    let source_types = types.filter(|&(_, ty)| lowering.affects(ty)).collect();
    let origin = editor.module.global(function).span.into();
    let mut rewriter = Rewriter {
        math: Arithmetic::new(editor.at(start, origin), lowering.target, dividers),
        lowering,
        kept,
        source_types,
        ints: FxHashMap::default(),
        values: FxHashMap::default(),
        carriers: FxHashSet::default(),
        overflows: FxHashMap::default(),
        dominators: None,
        replaced: Vec::new(),
        unused: Vec::new(),
    };
    rewriter.run(&order);
    let unused = rewriter.unused;
    tidy(&mut editor, first_new, &unused);
}

/// Every instruction. Only in a phi or in unreachable code does a use come before its definition.
fn definitions_first(body: &Body) -> Vec<Inst> {
    let mut blocks = reverse_post_order(body);
    let mut is_reachable = IdMap::default();
    blocks.iter().for_each(|&block| is_reachable[block] = true);
    blocks.extend(body.blocks().filter(|&block| !is_reachable[block]));
    blocks.into_iter().flat_map(|block| body.insts(block)).collect()
}

struct Rewriter<'a> {
    math: Arithmetic<'a>,
    lowering: &'a mut Lowering,
    kept: Kept,
    /// The types that affected values had, since some are changed in place.
    source_types: FxHashMap<Value, Type>,
    /// What each rewritten integer has become.
    ints: FxHashMap<Value, Int>,
    /// What each other value has become.
    values: FxHashMap<Value, Value>,
    /// The parameters and results that can be passed on just as they came.
    carriers: FxHashSet<Value>,
    /// The two members of each `with.overflow`.
    overflows: FxHashMap<Value, (Int, Value)>,
    dominators: Option<DomTree>,
    replaced: Vec<Inst>,
    /// What stands for results that the source never used, and that its author may want to see.
    unused: Vec<Value>,
}

impl Rewriter<'_> {
    fn run(&mut self, order: &[Inst]) {
        self.receive_parameters();
        for &inst in order {
            self.math.b.move_before(inst);
            self.instruction(inst);
            self.math.name_after(self.stem(inst), &[]);
        }
        for &inst in order {
            if self.math.b.op(inst) == Op::Phi {
                self.complete_phi(inst);
            }
        }
        self.rewrite_debug_values();
        for inst in std::mem::take(&mut self.replaced) {
            match self.values.get(&inst.into()) {
                Some(&value) => self.math.b.replace(inst, value),
                None => self.math.b.remove(inst),
            }
        }
    }

    /// What the pieces of an instruction are named after: its result, or else an operand.
    fn stem(&self, inst: Inst) -> Option<Name> {
        let b = &self.math.b;
        match (b.op(inst), b.operands(inst)) {
            _ if b.ty(inst) != Type::VOID => b.name(inst.into()),
            (Op::Store(_), &[_, address]) => b.name(address),
            (Op::Ret | Op::Switch, &[value, ..]) => b.name(value),
            _ => None,
        }
    }

    /// Replaces an instruction that gives an integer, legal or not.
    fn define_int(&mut self, inst: Inst, x: Int) {
        if !self.is_rewritten(inst.into()) {
            return self.define(inst, x.low());
        }
        let x = self.without_undef(&x);
        self.retire(inst, &x.chunks);
        self.ints.insert(inst.into(), x);
    }

    /// Replaces an instruction that gives anything but a rewritten integer.
    fn define(&mut self, inst: Inst, value: Value) {
        self.retire(inst, &[value]);
        self.values.insert(inst.into(), value);
        // At once, so that folding sees through it.
        if !self.source_types.contains_key(&inst.into()) {
            self.math.b.replace_all(inst.into(), value);
        }
    }

    fn retire(&mut self, inst: Inst, heirs: &[Value]) {
        self.math.name_after(self.stem(inst), heirs);
        if !self.math.b.is_used(inst.into()) {
            self.unused.extend(heirs);
        }
        self.replaced.push(inst);
    }
}
