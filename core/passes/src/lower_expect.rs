//! `lower-expect`: turns `__builtin_expect` into the weights of branches.
//!
//! ```llvm
//! %e = call i1 @llvm.expect.i1(i1 %c, i1 false)
//! br i1 %e, label %rare, label %usual       =>    br i1 %c, label %rare, label %usual, !prof !0
//! ```

use irpad_ir::metadata::{Metadata, Node};
use irpad_ir::{
    ApInt, BinaryOp, Block, CastOp, ConstKind, Editor, Inst, IntPredicate, Intrinsic, Module, Op,
    Value,
};

use crate::simplifycfg::profile::attach;
use crate::{Context, Group, Pass, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Turn calls of llvm.expect into branch weights",
    origin: "LLVM, with its weights of 2000 to 1.",
    options: &[remarks::OPTION],
    examples: &[example!("lower-expect")],
    ..Pass::new("lower-expect", run)
};

const LIKELY: u32 = 2000;
/// The first release that marks such weights as `"expected"`.
const MARKED_SINCE: u32 = 19;
/// How many casts and negations to look through for a phi.
const MAX_STEPS: usize = 8;

fn run(module: &mut Module, context: &mut Context) {
    if !module.globals().any(|id| is_expect(module.intrinsic(id))) {
        return;
    }
    for function in crate::optimisable(module) {
        let f = &mut module.edit(function);
        let insts: Vec<Inst> = f.all_insts().collect();
        for &inst in &insts {
            if weigh_choice(f, inst).is_some() {
                context.explain(f, inst, "this gets the weights that llvm.expect asks for");
            }
        }
        for inst in insts {
            if is_expect(f.module.intrinsic_call(f, inst)) {
                weigh_edges_into_phi(f, inst);
                f.replace(inst, f.operands(inst)[1]);
            }
        }
    }
}

fn is_expect(intrinsic: Option<Intrinsic>) -> bool {
    matches!(intrinsic, Some(Intrinsic::Expect | Intrinsic::ExpectWithProbability))
}

struct Expectation {
    value: ApInt,
    probability: Option<f64>,
}

impl Expectation {
    fn of(f: &Editor, call: Value) -> Option<Self> {
        let call = call.as_inst().filter(|&it| is_expect(f.module.intrinsic_call(f, it)))?;
        let arguments = f.module.call(f, call)?.arguments;
        let probability = arguments.get(2).and_then(|it| it.as_const());
        let probability = probability.and_then(|it| match &f.module.constants[it].kind {
            ConstKind::Float(bits) => Some(f64::from_bits(bits.low_word()).clamp(0.0, 1.0)),
            _ => None,
        });
        Some(Self { value: f.as_int(arguments[1])?.clone(), probability })
    }

    /// Gives `inst` a weight for each of its `ways`, of which one is expected.
    fn weigh(&self, f: &mut Editor, inst: Inst, ways: usize, expected: usize) {
        let scale = |share: f64| (share * f64::from(i32::MAX - 1) + 1.0).ceil() as u32;
        let (likely, unlikely) = match self.probability {
            Some(share) => (scale(share), scale((1.0 - share) / (ways - 1).max(1) as f64)),
            None => (LIKELY, 1),
        };
        let mut values = vec![Metadata::String(f.module.names.intern("branch_weights"))];
        if f.module.dialect().version >= MARKED_SINCE {
            values.push(Metadata::String(f.module.names.intern("expected")));
        }
        for way in 0..ways {
            let weight = if way == expected { likely } else { unlikely };
            values.push(Metadata::Const(f.module.const_int(ApInt::new(32, weight.into()))));
        }
        let node = Node::tuple(values, f.origin(inst).span);
        let node = f.module.metadata.add(node);
        attach(f, inst, "prof", node);
    }
}

/// A branch, select or switch on the result of a call, or on a test of it for equality.
fn weigh_choice(f: &mut Editor, inst: Inst) -> Option<()> {
    let (expectation, ways, expected) = match (f.op(inst), f.operands(inst)) {
        (Op::Br | Op::Select, &[condition, _, _]) => {
            let (call, against, if_equal) = match f.definition(condition)? {
                (Op::ICmp(it @ (IntPredicate::Eq | IntPredicate::Ne)), &[call, against]) => {
                    (call, f.as_int(against)?.clone(), it == IntPredicate::Eq)
                }
                _ => (condition, ApInt::zero(1), false),
            };
            let expectation = Expectation::of(f, call)?;
            let holds = (expectation.value == against) == if_equal;
            (expectation, 2, usize::from(!holds))
        }
        (Op::Switch, [call, _, cases @ ..]) => {
            let expectation = Expectation::of(f, *call)?;
            let is_expected = |case: &[Value]| f.as_int(case[0]) == Some(&expectation.value);
            let expected = cases.chunks(2).position(is_expected).map_or(0, |case| case + 1);
            (expectation, cases.len() / 2 + 1, expected)
        }
        _ => return None,
    };
    expectation.weigh(f, inst, ways, expected);
    Some(())
}

/// In `expect(a && b, 1)`, the edge that brings `false` to the phi is unlikely.
fn weigh_edges_into_phi(f: &mut Editor, call: Inst) -> Option<()> {
    let expectation = Expectation::of(f, call.into())?;
    let (mut steps, mut phi) = (Vec::new(), f.operands(call)[1].as_inst()?);
    while f.op(phi) != Op::Phi {
        steps.push(phi);
        phi = f.operands(phi).first()?.as_inst().filter(|_| steps.len() < MAX_STEPS)?;
    }
    let apply = |f: &Editor, int: ApInt, step: Inst| {
        let width = f.module.types.int_width(f.ty(step))?;
        match f.op(step) {
            Op::Cast(CastOp::ZExt) => Some(int.resize(width)),
            Op::Cast(CastOp::SExt) => Some(int.resize_signed(width)),
            Op::Binary(BinaryOp::Xor) => Some(int.xor(f.as_int(f.operands(step)[1])?)),
            _ => None,
        }
    };
    let (join, is_likely) = (f.block_of(phi)?, expectation.probability.is_none_or(|it| it > 0.5));
    for (value, from) in f.incoming(phi).collect::<Vec<_>>() {
        let Some(int) = f.as_int(value).cloned() else { continue };
        let result = steps.iter().rev().try_fold(int, |int, &step| apply(f, int, step))?;
        if (result == expectation.value) != is_likely
            && let Some((branch, side)) = deciding_branch(f, from, join)
        {
            expectation.weigh(f, branch, 2, if is_likely { 1 - side } else { side });
        }
    }
    Some(())
}

/// The conditional branch in or just above `from`, and its side that leads that way to `join`.
fn deciding_branch(f: &Editor, from: Block, join: Block) -> Option<(Inst, usize)> {
    let side_of = |head: Block, target: Block| {
        let branch = f.terminator(head).filter(|&it| f.op(it) == Op::Br)?;
        Some((branch, f.operands(branch)[1..].iter().position(|&it| it == target.into())?))
    };
    let mut above = f.predecessors(from);
    side_of(from, join).or_else(|| side_of(above.next().filter(|_| above.next().is_none())?, from))
}
