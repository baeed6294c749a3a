//! `loop-idiom`: a loop that fills or copies consecutive elements does so by one call.
//!
//! ```llvm
//! loop:                                                %bytes = shl i64 %n, 2
//!   %slot = getelementptr i32, ptr %p, i64 %i    =>    call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %bytes, i1 false)
//!   store i32 0, ptr %slot
//! ```

use irpad_analysis::alias::{AliasAnalysis, Iteration, MemoryLocation, ModRef};
use irpad_analysis::memory::is_plain_access;
use irpad_analysis::pointer::fixed_store_size;
use irpad_analysis::scalar_evolution::{Comparison, Memo, Scev};
use irpad_ir::attributes::{AttrKind, Attribute, Key, Payload};
use irpad_ir::{
    Align, ConstKind, Editor, Inst, IntPredicate, Intrinsic, Module, Op, Position, Type, Value,
};

use super::expander::Expander;
use super::{REMARKS, SimpleLoop, falls_through, for_each_loop, remark};
use crate::transform::bytes::call_memory_intrinsic;
use crate::transform::dead::remove_if_dead;
use crate::transform::merge::change_call;
use crate::{Context, Pass};

pub const PASS: Pass = Pass {
    summary: "Turn loops that fill or copy memory into `memset` and `memcpy`",
    origin: "LLVM. Ours knows only single stores and `memset`s of a constant length, and neither `memmove`, `strlen` nor the \
             bit-counting idioms.",
    options: &[REMARKS],
    examples: &[example!("loop-idiom")],
    ..Pass::new("loop-idiom", run)
};

/// A loop with more accesses is left alone, since each store is compared with all.
const MAX_ACCESSES: usize = 250;

fn run(module: &mut Module, context: &mut Context) {
    let aliases = context.alias_analysis(module);
    for_each_loop(module, &mut |f, it| {
        let stores = it.natural.own_blocks.iter().flat_map(|&block| f.insts(block));
        let stores: Vec<Inst> = stores.filter(|&inst| written_value(f, inst).is_some()).collect();
        let mut accesses = it.insts(f);
        if stores.is_empty() || !accesses.iter().all(|&inst| falls_through(f, inst)) {
            return;
        }
        accesses.retain(|&inst| !f.module.effects(f, inst).memory().is_empty());
        if accesses.len() > MAX_ACCESSES {
            return;
        }
        let mut finder = Finder {
            it,
            aliases: &aliases,
            accesses,
            memo: Memo::default(),
            expander: Expander::new(it),
        };
        let mut unused = Vec::new();
        for store in stores {
            if let Some(intrinsic) = finder.replace(f, store) {
                remark(context, f, store, format_args!("this store became a {}", intrinsic.name()));
                unused.extend_from_slice(f.operands(store));
                f.remove(store);
                finder.accesses.retain(|&inst| inst != store);
            }
        }
        unused.into_iter().for_each(|value| _ = remove_if_dead(f, value));
    });
}

struct Finder<'a> {
    it: &'a SimpleLoop<'a>,
    aliases: &'a AliasAnalysis,
    accesses: Vec<Inst>,
    memo: Memo,
    expander: Expander<'a>,
}

/// The memory that an access goes through in all iterations.
struct Sweep {
    lowest: Scev,
    bytes: Scev,
    stride: Scev,
    align: Align,
}

impl Finder<'_> {
    /// Puts a call that does the work of `store` in the preheader.
    fn replace(&mut self, f: &mut Editor, store: Inst) -> Option<Intrinsic> {
        let (it, home, value) = (self.it, f.block_of(store)?, written_value(f, store)?);
        let always_runs =
            it.exiting(f).into_iter().chain([it.latch]).all(|block| it.tree.dominates(home, block));
        let to = always_runs.then(|| self.sweep(f, store))??;
        self.is_alone(f, store, ModRef::all()).then_some(())?;
        let (intrinsic, from, from_align) =
            match repeated_byte(f, value).filter(|_| it.is_invariant(f, value)) {
                Some(byte) => (is_available(f, "memset").then_some(Intrinsic::Memset)?, byte, None),
                None => {
                    let load = value.as_inst().filter(|&it| {
                        matches!(f.op(it), Op::Load(_)) && is_available(f, "memcpy")
                    })?;
                    let from = self.sweep(f, load).filter(|from| from.stride == to.stride)?;
                    self.is_alone(f, load, ModRef::WRITE).then_some(())?;
                    (
                        Intrinsic::Memcpy,
                        self.expander.expand(f, &self.memo, from.lowest),
                        Some(from.align),
                    )
                }
            };
        let [lowest, bytes] =
            [to.lowest, to.bytes].map(|scev| self.expander.expand(f, &self.memo, scev));
        let (position, origin) = (Position::Before(it.entry(f)), f.origin(store));
        let call =
            call_memory_intrinsic(&mut f.at(position, origin), intrinsic, lowest, from, bytes);
        change_call(f, call, |module, site| {
            let mut sets = module.attributes[site.attributes].clone();
            let aligned = |align: Align| Attribute {
                key: Key::Known(AttrKind::Align),
                payload: Payload::Int(align.bytes()),
            };
            sets.params = [to.align]
                .into_iter()
                .chain(from_align)
                .map(|it| module.attributes.set(&[aligned(it)]))
                .collect();
            site.attributes = module.attributes.list(sets);
        });
        Some(intrinsic)
    }

    fn sweep(&mut self, f: &Editor, access: Inst) -> Option<Sweep> {
        let (id, (pointer, size, align)) = (self.it.natural.id(), extent(f, access)?);
        let mut evolution = self.it.evolution(f, &mut self.memo);
        let count =
            evolution.backedge_taken_count(id).exact.filter(|&count| !evolution.is_zero(count))?;
        let address = evolution.of(pointer)?;
        let rec = evolution.affine(address, id)?;
        let stride =
            evolution.as_int(rec.step)?.to_i64().filter(|stride| stride.unsigned_abs() == size)?;
        let lowest = if stride < 0 { evolution.at_iteration(rec, count)? } else { rec.start };
        // One more than `n - 1` is simply `n`, if the addition cannot wrap.
        let (width, size) =
            (evolution.width(address), evolution.number_like(address, stride.abs()));
        let has_room = Comparison {
            predicate: IntPredicate::Ne,
            lhs: count,
            rhs: evolution.number_like(count, -1),
        };
        let count = if evolution.holds_in(has_room, self.it.preheader) {
            count
        } else {
            evolution.resize(count, width, false)
        };
        let trips = evolution.add_number(count, 1);
        let trips = evolution.resize(trips, width, false);
        let bytes = evolution.mul(trips, size);
        [lowest, bytes]
            .into_iter()
            .all(|scev| self.expander.can_expand(f, &self.memo, scev))
            .then_some(())?;
        Some(Sweep { lowest, bytes, stride: rec.step, align })
    }

    /// Whether nothing else does any of `effects` to the object that `access` is in.
    fn is_alone(&self, f: &Editor, access: Inst, effects: ModRef) -> bool {
        let Some((pointer, ..)) = extent(f, access) else { return false };
        let object = MemoryLocation { pointer, size: None };
        let mut others = self.accesses.iter().filter(|&&other| other != access);
        others.all(|&other| {
            self.aliases.are_tagged_apart(f.view(), access, other, Iteration::Any)
                || !self
                    .aliases
                    .mod_ref_at(f.view(), other, object, Iteration::Any)
                    .intersects(effects)
        })
    }
}

/// What a store writes, or the byte of a `memset`.
fn written_value(f: &Editor, inst: Inst) -> Option<Value> {
    match f.view().called_intrinsic(f.op(inst), f.operands(inst)) {
        Some((Intrinsic::Memset, &[_, byte, _, is_volatile])) => {
            f.as_int(is_volatile)?.is_zero().then_some(byte)
        }
        _ => matches!(f.op(inst), Op::Store(_)).then(|| f.operands(inst)[0]),
    }
}

/// The address, size and alignment of a `memset`, or of a plain access without padding bits.
fn extent(f: &Editor, access: Inst) -> Option<(Value, u64, Align)> {
    let op = f.op(access);
    let (pointer, ty) = match (op, f.operands(access)) {
        (Op::Load(_), &[pointer]) => (pointer, f.ty(access)),
        (Op::Store(_), &[value, pointer]) => (pointer, f.type_of(value)),
        (Op::Call(_), &[_, pointer, _, length, _]) => {
            let align = match f.module.argument_attribute(f, access, 0, AttrKind::Align) {
                Some(Payload::Int(bytes)) => Align::new(bytes)?,
                _ => Align::ONE,
            };
            return Some((pointer, f.as_int(length)?.to_u64()?, align));
        }
        _ => return None,
    };
    let size = fixed_store_size(f.module, ty)
        .filter(|size| f.module.bit_size(ty) == size.checked_mul(8))?;
    is_plain_access(op).then_some((pointer, size, op.access()?.align))
}

/// The call may become one of the C library, so it is not made within that very function.
fn is_available(f: &Editor, name: &str) -> bool {
    let (module, forbidding) = (&f.module, format!("no-builtin-{name}"));
    let Some(function) = module.global(f.function()).as_function() else { return false };
    let forbids = |attribute: &Attribute| matches!(attribute.key, Key::Text(key) if [&b"no-builtins"[..], forbidding.as_bytes()].contains(&&module.names[key]));
    module.global_name(f.function()) != name.as_bytes()
        && !module.attributes[module.attributes[function.attributes].function].iter().any(forbids)
}

/// The `i8` that each byte of `value` is.
fn repeated_byte(f: &mut Editor, value: Value) -> Option<Value> {
    if f.type_of(value) == Type::I8 {
        return Some(value);
    }
    let byte = match &f.module.constants[value.as_const()?].kind {
        ConstKind::Zero => 0,
        ConstKind::Int(bits) | ConstKind::Float(bits) => {
            let bytes = bits.to_le_bytes();
            bytes.iter().all(|&byte| byte == bytes[0]).then_some(bytes[0])?
        }
        _ => return None,
    };
    Some(f.module.const_signed(Type::I8, byte.into()).into())
}
