//! What a rule sees of the function, and builds with.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};

use irpad_analysis::alias::AliasAnalysis;
use irpad_ir::callee::LibFunc;
use irpad_ir::{Builder, ConstKind, Flags, Inst, InstData, Intrinsic, Op, Type, Value};

use super::filter::{Filter, Opcodes};
use super::flow::Flow;
use super::int::Int;
use super::ops::{SELECT, TRUNC, mirrored};
use super::recent_bits::RecentBits;
use super::scopes::UsedScopes;
use super::worklist::Worklist;

pub struct Rule {
    pub name: &'static str,
    pub pattern: &'static str,
    pub filter: Filter,
    /// What replaces the root, or the root itself if the rule has changed or erased it. A rule
    /// that declines has changed nothing.
    pub apply: fn(&mut Site) -> Option<Value>,
}

/// What rules know of the whole function.
pub struct Surroundings<'a> {
    pub flow: Flow,
    pub aliases: &'a AliasAnalysis,
    pub scopes: UsedScopes,
    pub recent_bits: RecentBits,
    pub is_gen: bool,
}

/// A builder that stands before the instruction that rules are tried on.
pub struct Site<'a> {
    builder: Builder<'a>,
    pub root: Inst,
    pub flow: &'a Flow,
    pub aliases: &'a AliasAnalysis,
    pub scopes: &'a UsedScopes,
    pub is_gen: bool,
    pub recent_bits: &'a RecentBits,
    /// Kept for the next rule, since one that declines has changed nothing.
    pub lib_func: OnceCell<Option<LibFunc>>,
    worklist: &'a mut Worklist,
    /// A bit for each instruction with a mirror image that this attempt meets: set to swap it.
    swaps: u32,
    /// How many of those it has met.
    met: u32,
}

/// An operand of a result.
#[derive(Clone, Copy)]
pub enum Operand {
    Value(Value),
    Int(Int),
    Number(i64),
}

macro_rules! operands {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Operand {
            fn from(operand: $from) -> Self {
                Self::$variant(operand.into())
            }
        }
    )*};
}

operands!(Value => Value, Inst => Value, Int => Int, i32 => Number, u32 => Number, bool => Number);

pub fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl<'a> Deref for Site<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Site<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

/// Matching.
impl<'a> Site<'a> {
    pub fn new(
        builder: Builder<'a>,
        root: Inst,
        around: &'a Surroundings,
        worklist: &'a mut Worklist,
    ) -> Self {
        let Surroundings { ref flow, aliases, ref scopes, ref recent_bits, is_gen } = *around;
        Self {
            builder,
            root,
            flow,
            aliases,
            scopes,
            is_gen,
            recent_bits,
            lib_func: OnceCell::new(),
            worklist,
            swaps: 0,
            met: 0,
        }
    }

    /// Tries `rule` with the operands of what it meets in every order.
    pub fn attempt(&mut self, rule: &Rule) -> Option<Value> {
        let mut most = 0;
        self.swaps = 0;
        while self.swaps < 1 << most {
            self.met = 0;
            if let Some(result) = (rule.apply)(self) {
                return Some(result);
            }
            most = most.max(self.met);
            self.swaps += 1;
        }
        None
    }

    /// The operation and operands of `value`, if it is one of `opcodes`.
    pub fn open(&mut self, value: Value, opcodes: Opcodes) -> Option<(Op, [Value; 3])> {
        let (op, operands) = self.definition(value)?;
        let (mut op, mut operands) = (op, padded(operands)?);
        if operands[1].as_const().is_none()
            && let Some(mirror) = mirrored(op)
            && (opcodes.has(op) || opcodes.has(mirror))
        {
            if self.swaps >> self.met & 1 == 1 {
                op = mirror;
                operands.swap(0, 1);
            }
            self.met += 1;
        }
        opcodes.has(op).then_some((op, operands))
    }

    /// The intrinsic and arguments of `value`, if it calls one of `intrinsics`.
    pub fn open_call(
        &mut self,
        value: Value,
        intrinsics: &[Intrinsic],
    ) -> Option<(Intrinsic, [Value; 3])> {
        let (op, operands) = self.definition(value)?;
        let (called, arguments) = self.view().called_intrinsic(op, operands)?;
        let mut arguments = padded(arguments).filter(|_| intrinsics.contains(&called))?;
        if called.is_commutative() && arguments[1].as_const().is_none() {
            if self.swaps >> self.met & 1 == 1 {
                arguments.swap(0, 1);
            }
            self.met += 1;
        }
        Some((called, arguments))
    }

    pub fn arguments(&self, value: Value, intrinsic: Intrinsic) -> Option<[Value; 3]> {
        let inst = value.as_inst().filter(|&inst| matches!(self.op(inst), Op::Call(_)))?;
        require(self.module.intrinsic_call(self, inst)? == intrinsic)?;
        let call = self.module.call(self, inst)?;
        padded(call.arguments).filter(|_| call.site.bundles.is_empty())
    }

    pub fn constant(&self, value: Value) -> Option<Int> {
        Int::of(&self.int_or_splat(value)?)
    }

    pub fn is_float(&self, value: Value, number: f64) -> bool {
        let Some(mut constant) = value.as_const() else { return false };
        if let ConstKind::Splat(lane) = self.module.constants[constant].kind {
            constant = lane;
        }
        let constant = &self.module.constants[constant];
        let kind = self.module.types.float_kind(constant.ty).filter(|kind| kind.bits() <= 64);
        matches!((kind, &constant.kind), (Some(kind), ConstKind::Float(bits))
            if kind.to_double(bits.low_word()).to_bits() == number.to_bits())
    }

    pub fn is_poison(&self, value: Value) -> bool {
        value.as_const().is_some_and(|it| self.module.constants[it].kind == ConstKind::Poison)
    }

    pub fn used_once(&self, value: Value) -> Option<Value> {
        value.as_inst().and_then(|_| self.uses(value).nth(1).is_none().then_some(value))
    }

    pub fn flags_of(&self, value: Value) -> Flags {
        value.as_inst().map_or(Flags::empty(), |inst| self.flags(inst))
    }

    pub fn root_flags(&self) -> Flags {
        self.flags(self.root)
    }

    /// Whether the root could be given this flag.
    pub fn lacks(&self, flag: Flags) -> bool {
        let InstData { op, flags, .. } = self.data(self.root);
        (Flags::allowed_on(op, self.module.dialect().version) - flags).contains(flag)
    }

    /// The flags that both the root and `value` have.
    pub fn shared_flags(&self, value: Value) -> Flags {
        self.root_flags() & self.flags_of(value)
    }
}

/// Building.
impl Site<'_> {
    /// `operand`, where a constant takes the type of `beside`.
    pub fn value(&mut self, operand: Operand, beside: Value) -> Value {
        let ty = self.type_of(beside);
        match operand {
            Operand::Value(value) => value,
            Operand::Int(int) => self.int_shaped(ty, int.to_ap_int()),
            Operand::Number(number) => self.int(ty, number),
        }
    }

    pub fn null_like(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        self.module.const_zero(ty).into()
    }

    fn values(&mut self, operands: &[Operand]) -> [Value; 3] {
        let as_value = |operand: &Operand| {
            if let Operand::Value(value) = operand { Some(*value) } else { None }
        };
        let beside = operands.iter().rev().take(2).find_map(as_value).unwrap_or(self.root.into());
        std::array::from_fn(|i| {
            operands.get(i).map_or(beside, |&operand| self.value(operand, beside))
        })
    }

    /// Builds `op`, with those of `flags` that the module's LLVM has for it.
    pub fn make(&mut self, op: Op, flags: Flags, operands: &[Operand]) -> Value {
        let values = self.values(operands);
        let (ty, count) = match op {
            Op::Cast(_) if operands.len() == 1 => (self.ty(self.root), 1),
            Op::Cast(_) => (self.type_of(values[1]), 1),
            Op::ICmp(_) | Op::FCmp(_) => {
                let compared = self.type_of(values[0]);
                (self.module.types.shaped_like(compared, Type::I1), 2)
            }
            _ => (self.type_of(values[usize::from(op == SELECT)]), operands.len()),
        };
        let next = self.next_inst();
        let value = self.compute(op, ty, &values[..count]);
        if value == next.into() {
            let flags = flags & Flags::allowed_on(op, self.module.dialect().version);
            self.set_data(next, InstData { op, flags, ty });
        }
        value
    }

    pub fn make_call(&mut self, intrinsic: Intrinsic, operands: &[Operand]) -> Value {
        let values = self.values(operands);
        self.intrinsic(intrinsic, &values[..operands.len()])
    }

    /// The cast that takes `value` to the root's width: `extension`, unless it is too wide.
    pub fn resizing(&self, extension: Op, value: Value) -> Op {
        if self.width_of(value) > self.width() { TRUNC } else { extension }
    }

    /// Gives the root those of `flags` that its LLVM has; declines if none is new.
    pub fn add_flags(&mut self, flags: Flags) -> Option<Inst> {
        let (root, data) = (self.root, self.data(self.root));
        let flags = data.flags | flags & Flags::allowed_on(data.op, self.module.dialect().version);
        require(flags != data.flags)?;
        self.set_data(root, InstData { flags, ..data });
        Some(root)
    }

    pub fn change_operand(&mut self, inst: Inst, index: usize, value: Value) -> Inst {
        self.worklist.set_operand(&mut self.builder, inst, index, value);
        inst
    }

    /// Has `inst` and its users looked at again, after a change in place.
    pub fn revisit(&mut self, inst: Inst) {
        self.worklist.push_users(&self.builder, inst);
        self.worklist.push(&self.builder, inst);
    }

    pub fn erase(&mut self, inst: Inst) -> Inst {
        self.worklist.erase(&mut self.builder, inst);
        self.root
    }

    pub fn replace_other(&mut self, inst: Inst, value: Value) {
        self.worklist.replace(&mut self.builder, inst, value);
    }
}

fn padded(operands: &[Value]) -> Option<[Value; 3]> {
    match *operands {
        [a] => Some([a, a, a]),
        [a, b] => Some([a, b, b]),
        [a, b, c] => Some([a, b, c]),
        _ => None,
    }
}
