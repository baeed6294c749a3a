//! Copies a callee's body to where it is called.

use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::{
    Align, Block, Body, CastOp, Editor, GlobalKind, IdMap, Inst, InstData, Intrinsic, Module, Name,
    Op, Position, TailKind, Type, Value, reverse_post_order,
};

use super::Callee;
use super::locations::Locations;
use super::unwind::Handler;
use crate::move_static_allocas::is_static_alloca;
use crate::simplify::simplify;
use crate::transform::bytes::call_memory_intrinsic;
use crate::transform::cfg::{fold_terminator, split_block};
use crate::transform::dead::remove_if_dead;
use crate::transform::merge::change_call;

pub fn inline_call(f: &mut Editor, call: Inst, callee: &Callee) {
    adopt_personality(f, callee);
    let handler = Handler::take_over(f, call);
    let first_new = f.next_inst();
    let mut copy = Copy {
        arguments: pass_arguments(f, call, callee),
        locations: Locations::new(f, call, callee.id),
        callee: &callee.body,
        order: reverse_post_order(&callee.body),
        blocks: IdMap::default(),
        insts: IdMap::default(),
    };
    let stack = copy.has_dynamic_alloca().then(|| save_stack(f, call));
    let returns = copy.lay_out_blocks(f, call, callee);
    copy.copy_instructions(f, call);
    let result = copy.join_returns(f, call, &returns);
    if let Some(stack) = stack {
        f.before(call).intrinsic(Intrinsic::Stackrestore, &[stack]);
    }
    if let Some(result) = result {
        f.replace_all(call.into(), result);
    }
    f.remove(call);
    let mut copied: Vec<Inst> = f.insts_since(first_new).collect();
    copied.retain(|&inst| f.block_of(inst).is_some());
    if let Some(handler) = handler {
        handler.cover(f, &copied);
    }
    fold_known_values(f, &copied);
}

struct Copy<'a> {
    callee: &'a Body,
    /// The callee's reachable blocks.
    order: Vec<Block>,
    arguments: Vec<Value>,
    locations: Locations,
    blocks: IdMap<Block, Option<Block>>,
    insts: IdMap<Inst, Option<Inst>>,
}

impl Copy<'_> {
    fn has_dynamic_alloca(&self) -> bool {
        let is_alloca = |inst| matches!(self.callee.op(inst), Op::Alloca { .. });
        self.callee.all_insts().any(|inst| is_alloca(inst) && !self.is_entry_alloca(inst))
    }

    fn is_entry_alloca(&self, inst: Inst) -> bool {
        is_static_alloca(self.callee, inst)
            && self.callee.block_of(inst) == Some(self.callee.entry())
    }

    /// The callee's entry continues the block of the call. If only one block returns, what follows
    /// the call continues that. Gives the `ret`s.
    fn lay_out_blocks(&mut self, f: &mut Editor, call: Inst, callee: &Callee) -> Vec<Inst> {
        let body = self.callee;
        let terminators = self.order.iter().filter_map(|&block| body.terminator(block));
        let returns: Vec<Inst> = terminators.filter(|&it| body.op(it) == Op::Ret).collect();
        let head = f.block_at(Position::Before(call));
        self.blocks[body.entry()] = Some(head);
        if self.order.len() == 1 && returns.len() == 1 {
            return returns;
        }
        let tail = split_block(f, call, "");
        let name = f.module.global(callee.id).name();
        let name = name.map(|name| f.module.names.with_suffix(name, ".exit"));
        f.set_name(tail.into(), name);
        f.remove(f.terminator(head).expect("the jump to the tail"));
        if let [only] = returns[..] {
            self.blocks[body.block_at(Position::Before(only))] = Some(tail);
        }
        let mut is_reachable = IdMap::<Block, bool>::default();
        self.order.iter().for_each(|&block| is_reachable[block] = true);
        let mut previous = head;
        for block in body.blocks().filter(|&block| is_reachable[block]) {
            if self.blocks[block].is_none() {
                let name = self.name_for(f, block.into());
                let new = f.create_block(name, body.block_span(block));
                f.place_block(new, Some(previous));
                (self.blocks[block], previous) = (Some(new), new);
            }
        }
        returns
    }

    /// All but the `ret`s. Operands are filled in last, since a phi may name a later value.
    fn copy_instructions(&mut self, f: &mut Editor, call: Inst) {
        let body = self.callee;
        let (tail, mut allocas) = (f.block_of(call), Vec::new());
        let mut copied = Vec::new();
        for &block in &self.order {
            let home = self.blocks[block].expect("a reachable block");
            let position =
                if Some(home) == tail { Position::Before(call) } else { Position::End(home) };
            for inst in body.insts_with_debug(block) {
                if body.op(inst) == Op::Ret || self.locations.drops(f, body, inst) {
                    continue;
                }
                let origin = self.locations.origin(f, body, inst);
                let new = f.at(position, origin).insert(body.data(inst), &[]);
                let name = self.name_for(f, inst.into());
                f.set_name(new.into(), name);
                body.spans(inst).skip(1).for_each(|span| f.add_span(new, span));
                self.locations.copy_attachments(f, body.attachments(inst), new);
                // `tail` excludes the callee's allocas, but not those of the function it is inlined
                // into.
                change_call(f, new, |_, site| _ = site.tail.take_if(|it| *it == TailKind::Tail));
                allocas.extend(self.is_entry_alloca(inst).then_some(new));
                self.insts[inst] = Some(new);
                copied.push((inst, new));
            }
        }
        for (inst, new) in copied {
            let operands = self.operands(f, inst);
            f.set_operands(new, &operands);
        }
        allocas.into_iter().rev().for_each(|alloca| move_to_entry(f, alloca));
    }

    fn operands(&mut self, f: &mut Editor, inst: Inst) -> Vec<Value> {
        let body = self.callee;
        let old: Vec<Value> = match body.op(inst) {
            Op::Phi => {
                let live = body.incoming(inst).filter(|&(_, from)| self.blocks[from].is_some());
                live.flat_map(|(value, from)| [value, from.into()]).collect()
            }
            _ => body.operands(inst).to_vec(),
        };
        old.into_iter().map(|operand| self.value(f, operand)).collect()
    }

    fn value(&mut self, f: &mut Editor, value: Value) -> Value {
        match value {
            Value::Param(index) => self.arguments[index as usize],
            Value::Block(block) => self.blocks[block].expect("a reachable block").into(),
            Value::Const(constant) => self.locations.operand(f, constant).into(),
            // Only debug info can mention a value from unreachable code.
            Value::Inst(inst) => match self.insts[inst] {
                Some(new) => new.into(),
                None => f.module.const_poison(self.callee.ty(inst)).into(),
            },
            Value::Wrapper(wrapper) => {
                let held = self.operands(f, wrapper);
                Value::Wrapper(f.create(
                    self.callee.data(wrapper),
                    &held,
                    self.callee.origin(wrapper),
                ))
            }
        }
    }

    /// The value that the call gave, unless it is void or never returns.
    fn join_returns(&mut self, f: &mut Editor, call: Inst, returns: &[Inst]) -> Option<Value> {
        if let [only] = *returns {
            return self.operands(f, only).pop();
        }
        let (tail, ty) = (f.block_at(Position::Before(call)), f.ty(call));
        let phi = (ty != Type::VOID && !returns.is_empty()).then(|| f.before(call).phi(ty));
        for &ret in returns {
            let from = self.blocks[self.callee.block_of(ret)?]?;
            let origin = self.locations.origin(f, self.callee, ret);
            f.at(Position::End(from), origin).jump(tail);
            if let Some((phi, value)) = phi.zip(self.operands(f, ret).pop()) {
                f.add_incoming(phi, value, from);
            }
        }
        let name = f.name(call.into());
        phi.map(Value::Inst).inspect(|&phi| f.set_name(phi, name))
    }

    fn name_for(&self, f: &mut Editor, value: Value) -> Option<Name> {
        let name = self.callee.name(value)?;
        let is_marked = f.module.names[name].ends_with(b".i");
        Some(if is_marked { name } else { f.module.names.with_suffix(name, ".i") })
    }
}

fn adopt_personality(f: &mut Editor, callee: &Callee) {
    let personality = |id| f.module.global(id).as_function()?.personality;
    if let (None, Some(adopted)) = (personality(f.function()), personality(callee.id)) {
        let caller = f.function();
        if let GlobalKind::Function(function) = &mut f.module.global_mut(caller).kind {
            function.personality = Some(adopted);
        }
    }
}

/// The callee may write to a `byval` argument, so it gets a copy.
fn pass_arguments(f: &mut Editor, call: Inst, callee: &Callee) -> Vec<Value> {
    let mut arguments = f.module.call(f, call).expect("a call").arguments.to_vec();
    let declared = f.module.global(callee.id).as_function().expect("a function").attributes;
    for (index, argument) in arguments.iter_mut().enumerate() {
        let Some(Payload::Type(ty)) = f.module.argument_attribute(f, call, index, AttrKind::ByVal)
        else {
            continue;
        };
        let set = f.module.attributes[declared].param(index);
        let promised = match f.module.attributes.get(set, AttrKind::Align) {
            Some(Payload::Int(bytes)) => Align::new(bytes),
            _ => None,
        };
        let align = promised.max(f.module.preferred_align(ty)).expect("a sized type");
        *argument = copy_to_stack(f, call, *argument, ty, align);
    }
    arguments
}

fn copy_to_stack(f: &mut Editor, call: Inst, source: Value, ty: Type, align: Align) -> Value {
    let mut b = f.before(call);
    let slot_type = stack_pointer(b.module, ty);
    let op = Op::Alloca { allocated: ty, align, inalloca: false, swifterror: false };
    let one = b.int(Type::I32, 1);
    let slot = b.insert(InstData::new(op, slot_type), &[one]);
    let size = b.module.alloc_size(ty).unwrap_or(0);
    let length = b.int(Type::I64, size as i64);
    call_memory_intrinsic(&mut b, Intrinsic::Memcpy, slot.into(), source, length);
    let passed = b.cast(CastOp::AddrSpaceCast, slot.into(), b.type_of(source));
    move_to_entry(f, slot);
    passed
}

fn stack_pointer(module: &mut Module, pointee: Type) -> Type {
    module.pointer_to(pointee, module.data_layout().alloca_space)
}

fn move_to_entry(f: &mut Editor, alloca: Inst) {
    let top = f.start_of(f.entry());
    f.place(alloca, top);
}

fn save_stack(f: &mut Editor, call: Inst) -> Value {
    let mut b = f.before(call);
    let (ty, span) = (stack_pointer(b.module, Type::I8), b.span());
    let save = b.module.declare_intrinsic(Intrinsic::Stacksave, &[ty], span);
    b.call(save, &[]).into()
}

/// What constant arguments decide. Blocks that this cuts off are removed later.
pub fn fold_known_values(f: &mut Editor, copied: &[Inst]) {
    for &inst in copied {
        let Some(block) = f.block_of(inst) else { continue };
        if f.op(inst).is_terminator() {
            fold_terminator(f, block);
        } else if f.is_used(inst.into())
            && let Some(value) = simplify(f, inst)
        {
            f.replace_all(inst.into(), value);
            remove_if_dead(f, inst.into());
        }
    }
}
