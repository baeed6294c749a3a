//! What a value is compared with, which is what decides where the run goes.

use std::rc::Rc;

use irpad_ir::{ApInt, BinaryOp, CastOp, ConstKind, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Site;

/// How many values that are computed from one are looked at.
const MAX_FOLLOWED: usize = 32;

#[derive(Default)]
pub struct Hint {
    pub constants: Vec<ApInt>,
    pub meets_null: bool,
    /// It is compared with another pointer, or taken from one.
    pub meets_pointer: bool,
}

#[derive(Default)]
pub struct Hints(FxHashMap<Site, Rc<Hint>>);

impl Hints {
    pub fn at(&mut self, module: &Module, site: Site) -> Rc<Hint> {
        self.0.entry(site).or_insert_with(|| Rc::new(Hint::of(module, site))).clone()
    }
}

impl Hint {
    fn of(module: &Module, (function, start): Site) -> Self {
        let body = module.body(function).expect("a function that is running");
        let bits = |value: &Value| match &module.constants[value.as_const()?].kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => Some(bits),
            _ => None,
        };
        // Each value is followed with what has been added to it.
        let (mut hint, mut pending, mut seen) =
            (Self::default(), vec![(start, 0)], FxHashSet::default());
        while let Some((value, added)) = pending.pop().filter(|_| seen.len() < MAX_FOLLOWED) {
            let users = body.uses(value).map(|it| it.user).take(MAX_FOLLOWED);
            for user in users.filter(|_| !seen.contains(&value)) {
                let operands = body.operands(user);
                let constants = operands.iter().filter_map(bits);
                let undone =
                    constants.clone().map(|it| it.sub(&ApInt::from_i64(it.width(), added)));
                match body.op(user) {
                    Op::ICmp(_) | Op::FCmp(_) | Op::Switch => {
                        hint.constants.extend(undone);
                        let is_null =
                            |it: &Value| it.as_const().is_some_and(|it| module.is_zero(it));
                        hint.meets_null |= operands.iter().any(is_null);
                        hint.meets_pointer |= !operands.iter().any(is_null);
                    }
                    Op::Binary(BinaryOp::Add) => {
                        let more = { constants }.next().and_then(ApInt::to_i64).unwrap_or(0);
                        pending.push((user.into(), added.wrapping_add(more)));
                    }
                    Op::Binary(BinaryOp::And | BinaryOp::Or) => {
                        hint.constants.extend(undone);
                        pending.push((user.into(), added));
                    }
                    Op::Cast(CastOp::PtrToInt) => hint.meets_pointer = true,
                    Op::Cast(_) | Op::Freeze | Op::Phi | Op::Select | Op::ExtractValue(_) => {
                        pending.push((user.into(), added))
                    }
                    // Unoptimised code keeps its variables in allocas.
                    Op::Store(_) if operands[0] == value && operands[1].as_inst().is_some() => {
                        let loads = body
                            .uses(operands[1])
                            .filter(|it| matches!(body.op(it.user), Op::Load(_)));
                        pending.extend(loads.take(MAX_FOLLOWED).map(|it| (it.user.into(), added)));
                    }
                    _ => {}
                }
            }
            seen.insert(value);
        }
        hint
    }
}
