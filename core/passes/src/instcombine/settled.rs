//! Arithmetic that no rule applied to in the pipeline's last `instcombine`, and around which nothing
//! has changed since. It need not be tried again. LLVM skips whole functions for the same reason.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU64;

use irpad_analysis::is_tested;
use irpad_ir::{CastOp, ConstKind, FunctionView, GlobalId, IdMap, Inst, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHasher};

/// No rule looks further through operands, with the analyses that it asks.
const REACH: u8 = 16;
const MAX_USERS: usize = 32;

/// For each instruction that a run left alone, a hash of it and its users.
type Fingerprints = IdMap<Inst, Option<NonZeroU64>>;

/// Of each function, from one run to the next.
pub type LastRun = FxHashMap<GlobalId, Fingerprints>;

pub struct Settled {
    last: Fingerprints,
    pub now: Fingerprints,
    /// How many operands away the nearest change is, for what has been visited.
    distances: IdMap<Inst, Option<u8>>,
    /// What else the rules go by.
    seed: FxHasher,
    first_new: Inst,
}

impl Settled {
    pub fn new(f: FunctionView, last: Fingerprints, is_gen: bool) -> Self {
        let mut seed = FxHasher::default();
        (f.module.global(f.function()).as_function().map(|it| it.attributes), is_gen)
            .hash(&mut seed);
        Self { last, now: f.inst_map(), distances: f.inst_map(), seed, first_new: f.next_inst() }
    }

    /// Takes note of each visit. The first comes after that of each operand.
    pub fn contains(&mut self, f: FunctionView, inst: Inst) -> bool {
        let is_arithmetic = match f.op(inst) {
            Op::Cast(op) => op != CastOp::PtrToInt,
            op => matches!(op, Op::Binary(_) | Op::Gep { .. }),
        };
        if !is_arithmetic && !matches!(f.op(inst), Op::Load(_)) {
            self.distances[inst] = Some(0);
            return false;
        }
        let print = self.fingerprint(f, inst);
        let is_same = self.distances[inst].is_none() || self.now[inst] == print;
        self.now[inst] = print.filter(|_| is_same && inst < self.first_new);
        let distance_of = |&operand: &Value| match operand {
            Value::Inst(it) => self.distances[it].unwrap_or(0),
            Value::Const(it) if !matches!(f.module.constants[it].kind, ConstKind::Expr(_)) => {
                u8::MAX
            }
            Value::Param(_) if !is_tested(f, operand) => u8::MAX,
            _ => 0,
        };
        let distance = if self.now[inst].is_none() || self.now[inst] != self.last[inst] {
            0
        } else {
            let operands = f.operands(inst).iter().filter(|_| is_arithmetic);
            operands.map(distance_of).min().unwrap_or(u8::MAX).saturating_add(1)
        };
        self.distances[inst] = Some(distance);
        is_arithmetic && distance > REACH
    }

    /// `None` if branches or assumptions may say something of the value.
    fn fingerprint(&self, f: FunctionView, inst: Inst) -> Option<NonZeroU64> {
        let mut hasher = self.seed.clone();
        (f.data(inst), f.operands(inst), f.attachments(inst)).hash(&mut hasher);
        f.uses(inst.into()).take(MAX_USERS).for_each(|it| it.user.hash(&mut hasher));
        NonZeroU64::new(hasher.finish())
            .filter(|_| f.ty(inst) != Type::I1 && !is_tested(f, inst.into()))
    }
}
