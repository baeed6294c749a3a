//! The objects that a pointer may lie in, and which objects are certainly apart.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ConstKind, FunctionView, GlobalKind, Op, Value};

use super::escape::{Escapes, is_local_object, passes_address_on};
use crate::pointer::{known_alignment, object_size, underlying_object, value_attribute};

const MAX_OBJECTS: usize = 16;
/// Of all the phis and selects behind one pointer.
const MAX_CHOICES: usize = 48;

/// The underlying objects of a pointer, with the phis and selects that choose among them.
pub struct Objects {
    found: [Value; MAX_OBJECTS],
    count: usize,
    /// Bit `n` is set if `found[n]` is a phi or a select whose choices are there too.
    merges: u32,
}

impl Objects {
    /// If there are too many, the first phi or select stands for them.
    pub fn of(f: FunctionView, pointer: Value) -> Self {
        Self::behind(f, underlying_object(f, pointer))
    }

    /// The same for a pointer whose underlying object is `first`.
    pub fn behind(f: FunctionView, first: Value) -> Self {
        let single = || Self { found: [first; MAX_OBJECTS], count: 1, merges: 0 };
        let mut objects = single();
        if !is_merge(f, first) || objects.expand(f).is_some() { objects } else { single() }
    }

    fn expand(&mut self, f: FunctionView) -> Option<()> {
        let (mut next, mut fuel) = (0, MAX_CHOICES);
        while next < self.count {
            let (choices, stride) = match self.found[next].as_inst().map(|it| (it, f.op(it))) {
                Some((inst, Op::Phi)) => (f.operands(inst), 2),
                Some((inst, Op::Select)) => (f.operands(inst).get(1..)?, 1),
                _ => (&[][..], 1),
            };
            self.merges |= u32::from(!choices.is_empty()) << next;
            for &choice in choices.iter().step_by(stride) {
                fuel = fuel.checked_sub(1)?;
                let object = underlying_object(f, choice);
                if !self.found[..self.count].contains(&object) {
                    *self.found.get_mut(self.count)? = object;
                    self.count += 1;
                }
            }
            next += 1;
        }
        Some(())
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        let places = (0..self.count).filter(|place| self.merges >> place & 1 == 0);
        places.map(|place| self.found[place])
    }
}

pub fn is_merge(f: FunctionView, value: Value) -> bool {
    value.as_inst().is_some_and(|inst| matches!(f.op(inst), Op::Phi | Op::Select))
}

/// Whether no access is made through pointers into both of two underlying objects.
pub fn are_apart(f: FunctionView, escapes: &Escapes, a: Value, b: Value) -> bool {
    // A local object is not what a parameter or a constant points to, nor, unless it escapes,
    // what a load or a call gives.
    let excludes = |local, other| {
        is_local_object(f, local)
            && match other {
                Value::Inst(inst) => {
                    !passes_address_on(f.op(inst)) && !escapes.may_escape(f, local)
                }
                _ => true,
            }
    };
    a != b && (is_identified(f, a) && is_identified(f, b) || excludes(a, b) || excludes(b, a))
}

fn is_identified(f: FunctionView, object: Value) -> bool {
    match object.as_const().and_then(|constant| f.module.as_global(constant)) {
        Some(id) => {
            matches!(f.module.global(id).kind, GlobalKind::Variable(_) | GlobalKind::Function(_))
        }
        None => is_local_object(f, object),
    }
}

/// Whether an access of `size` bytes cannot lie in `object`. It may run on to the alignment.
pub fn is_too_small(f: FunctionView, object: Value, size: Option<u64>) -> bool {
    size.is_some_and(|size| {
        object_size(f, object)
            .is_some_and(|room| room < size && known_alignment(f, object).round_up(room) < size)
    })
}

/// Whether every access through a pointer based on `object` is undefined.
pub fn is_nowhere(f: FunctionView, object: Value) -> bool {
    let Some(constant) = object.as_const().map(|it| &f.module.constants[it]) else { return false };
    let null_is_valid = || {
        f.module.global(f.function()).as_function().is_some_and(|function| {
            let set = f.module.attributes[function.attributes].function;
            f.module.attributes.has(set, AttrKind::NullPointerIsValid)
        })
    };
    match constant.kind {
        ConstKind::Undef | ConstKind::Poison => true,
        ConstKind::Zero => f.module.types.address_space(constant.ty) == Some(0) && !null_is_valid(),
        _ => false,
    }
}

/// Whether nothing may write `object` while the function runs.
pub fn is_constant(f: FunctionView, object: Value) -> bool {
    let has = |kind| value_attribute(f, object, kind).is_some();
    match object {
        Value::Param(_) => has(AttrKind::NoAlias) && has(AttrKind::ReadOnly),
        Value::Const(constant) => f.module.as_global(constant).is_some_and(|id| {
            f.module.global(id).as_variable().is_some_and(|variable| variable.constant)
        }),
        _ => false,
    }
}
