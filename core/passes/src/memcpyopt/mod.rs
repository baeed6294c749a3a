//! `memcpyopt`: fewer copies of memory, and `memset` in place of many stores.
//!
//! ```llvm
//! call void @make(ptr sret(%T) %temporary)                  call void @make(ptr sret(%T) %result)
//! call void @llvm.memcpy(ptr %result, ptr %temporary)  =>
//! ```

mod copies;
mod fills;
mod slots;
mod walk;

use irpad_analysis::alias::{AliasAnalysis, MemoryLocation};
use irpad_analysis::memory::{Fuel, is_plain_access};
use irpad_analysis::pointer::underlying_object;
use irpad_ir::attributes::{AttrKind, Attribute, Key, Payload};
use irpad_ir::{
    Align, Builder, Editor, IdMap, Inst, Intrinsic, Module, Op, Type, Value, reverse_post_order,
};

use crate::transform::bytes::call_memory_intrinsic;
use crate::transform::merge::change_call;
use crate::{Context, Group, Pass, alias_options, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove copies of memory, and merge stores into memset",
    origin: "LLVM. Ours lets a call write the destination of a copy only if it cannot keep the \
             pointer, and merges two allocas only if they have one size.",
    options: &alias_options::after::<6>(&[remarks::OPTION]),
    examples: &[example!("memcpyopt")],
    ..Pass::new("memcpyopt", run)
};

/// A change seldom opens up another that lies before it.
const MAX_ROUNDS: usize = 4;

fn run(module: &mut Module, context: &mut Context) {
    let aliases = context.alias_analysis(module);
    for function in crate::optimisable(module) {
        let (fuel, is_scanned) = Default::default();
        let mut optimiser =
            Optimiser { f: module.edit(function), context, aliases: &aliases, fuel, is_scanned };
        _ = (0..MAX_ROUNDS).all(|_| optimiser.round());
    }
}

struct Optimiser<'a, 'c> {
    f: Editor<'a>,
    context: &'a mut Context<'c>,
    aliases: &'a AliasAnalysis,
    fuel: Fuel,
    /// An earlier store has already looked for a `memset` to make with it.
    is_scanned: IdMap<Inst, bool>,
}

/// A `memcpy`, or a load whose only use is a store.
struct Transfer {
    read: Inst,
    write: Inst,
    from: MemoryLocation,
    to: MemoryLocation,
    to_align: Align,
}

impl Optimiser<'_, '_> {
    /// Says whether anything changed.
    fn round(&mut self) -> bool {
        let revision = self.f.module.revision();
        self.is_scanned.clear();
        let blocks = reverse_post_order(&self.f);
        let insts = blocks.iter().flat_map(|&block| self.f.insts(block));
        let is_candidate =
            |&it: &Inst| matches!(self.f.op(it), Op::Store(_) | Op::Call(_) | Op::Invoke(_));
        for inst in insts.filter(is_candidate).collect::<Vec<_>>() {
            if self.f.block_of(inst).is_some() {
                self.visit(inst);
            }
        }
        self.f.module.revision() != revision
    }

    fn visit(&mut self, inst: Inst) -> Option<()> {
        if matches!(self.f.op(inst), Op::Store(_)) {
            return self
                .stored_load(inst)
                .or_else(|| self.merge_fills(inst))
                .or_else(|| self.fill_aggregate(inst));
        }
        match self.f.module.intrinsic_call(&self.f, inst) {
            Some(Intrinsic::Memset) => self.merge_fills(inst),
            Some(Intrinsic::Memcpy) => self.memcpy(inst),
            Some(Intrinsic::Memmove) => self.memmove(inst),
            Some(_) => None,
            None => (0..self.f.module.call(&self.f, inst)?.arguments.len())
                .find_map(|it| self.pass_original(inst, it)),
        }
    }

    fn as_copy(&self, inst: Inst, kind: Intrinsic) -> Option<(Transfer, Value)> {
        let call = self.transfer(inst, kind)?;
        let [from, to] = [call.source?, call.destination]
            .map(|pointer| MemoryLocation { pointer, size: self.bytes(call.length) });
        Some((
            Transfer { read: inst, write: inst, from, to, to_align: call.destination_align },
            call.length,
        ))
    }

    fn memcpy(&mut self, inst: Inst) -> Option<()> {
        let (copy, length) = self.as_copy(inst, Intrinsic::Memcpy)?;
        if copy.to.size == Some(0) || self.distance(copy.from.pointer, copy.to.pointer) == Some(0) {
            self.context.explain(&self.f, inst, "this copy changes nothing");
            self.remove_copy(&copy);
            return Some(());
        }
        if self.copy_from_constant(&copy, length).is_some() {
            return Some(());
        }
        self.trim_fill(&copy);
        let forwarded = self.writing_inst(inst, copy.from).and_then(|writer| {
            self.use_call_slot(&copy, writer)
                .or_else(|| self.copy_from_origin(&copy, length, writer))
                .or_else(|| self.copy_from_fill(&copy, length, writer))
        });
        if forwarded.is_none() && self.is_uninitialised(inst, copy.from) {
            self.context.explain(&self.f, inst, "this copies memory that nothing has written");
            self.remove_copy(&copy);
            return Some(());
        }
        forwarded.or_else(|| self.merge_allocas(&copy))
    }

    fn memmove(&mut self, inst: Inst) -> Option<()> {
        let (copy, length) = self.as_copy(inst, Intrinsic::Memmove)?;
        if self.may_overlap(copy.from, copy.to)
            && !self.aliases.is_constant_memory(self.f.view(), copy.from)
        {
            return None;
        }
        self.context.explain(
            &self.f,
            inst,
            "the source and the destination are apart, so this becomes a memcpy",
        );
        let from = (copy.from.pointer, self.transfer(inst, Intrinsic::Memmove)?.source_align);
        build_transfer(
            &mut self.f.before(inst),
            Intrinsic::Memcpy,
            (copy.to.pointer, copy.to_align),
            from,
            length,
        );
        self.remove_copy(&copy);
        Some(())
    }

    fn stored_load(&mut self, write: Inst) -> Option<()> {
        let f = self.f.view();
        let read = f.operands(write)[0].as_inst().filter(|&it| matches!(f.op(it), Op::Load(_)))?;
        let is_pair = [read, write].iter().all(|&it| is_plain_access(f.op(it)))
            && f.uses(read.into()).nth(1).is_none()
            && f.block_of(read) == f.block_of(write);
        let (from, to) =
            (MemoryLocation::of(f, read).filter(|_| is_pair)?, MemoryLocation::of(f, write)?);
        let copy = Transfer { read, write, from, to, to_align: f.op(write).access()?.align };
        if f.module.types.is_aggregate(f.ty(read)) && self.copy_aggregate(&copy).is_some() {
            return Some(());
        }
        self.static_alloca(underlying_object(self.f.view(), from.pointer))?;
        let writer = self.writing_inst(read, from);
        writer
            .and_then(|call| self.use_call_slot(&copy, call))
            .or_else(|| self.merge_allocas(&copy))
    }

    fn copy_aggregate(&mut self, copy: &Transfer) -> Option<()> {
        let (size, from_align) = (copy.from.size?, self.f.op(copy.read).access()?.align);
        if !self.is_unchanged_between(copy.read, copy.write, copy.from) {
            return None;
        }
        self.context.explain(
            &self.f,
            copy.write,
            "this load and store of an aggregate become one copy",
        );
        let kind = if self.may_overlap(copy.from, copy.to) {
            Intrinsic::Memmove
        } else {
            Intrinsic::Memcpy
        };
        let mut b = self.f.before(copy.write);
        let length = b.int(Type::I64, size as i64);
        build_transfer(
            &mut b,
            kind,
            (copy.to.pointer, copy.to_align),
            (copy.from.pointer, from_align),
            length,
        );
        self.remove_copy(copy);
        Some(())
    }

    fn remove_copy(&mut self, copy: &Transfer) {
        self.f.remove(copy.write);
        if copy.read != copy.write {
            self.f.remove(copy.read);
        }
    }
}

/// For a `memset`, `from` is the byte.
fn build_transfer(
    b: &mut Builder,
    kind: Intrinsic,
    to: (Value, Align),
    from: (Value, Align),
    length: Value,
) -> Inst {
    let call = call_memory_intrinsic(b, kind, to.0, from.0, length);
    let pointers = if kind == Intrinsic::Memset { 1 } else { 2 };
    change_call(b, call, |module, site| {
        for (index, (_, align)) in [to, from].into_iter().take(pointers).enumerate() {
            let align = Attribute {
                key: Key::Known(AttrKind::Align),
                payload: Payload::Int(align.bytes()),
            };
            site.attributes = module.attributes.with_param(site.attributes, index, align);
        }
    });
    call
}
