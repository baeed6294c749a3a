//! What can be done to an instruction once the ranges of its operands are known.

use irpad_analysis::ConstantRange;
use irpad_ir::BinaryOp::{AShr, Add, And, LShr, Mul, SDiv, SRem, Shl, Sub, UDiv, URem};
use irpad_ir::CastOp::{SExt, SIToFP, Trunc, UIToFP, ZExt};
use irpad_ir::known_bits::{MAX_ANALYSED_WIDTH, low_bits};
use irpad_ir::{Editor, Flags, Inst, InstData, Op, Position, Type};

use super::merge::retain_metadata;

/// The range of an operand, by its index.
pub type Ranges<'a> = &'a mut dyn FnMut(&mut Editor, usize) -> ConstantRange;

/// Whether the first operand of `inst` is an integer whose range is worth asking for.
pub fn has_ranges(f: &Editor, inst: Inst) -> bool {
    let width = f.operands(inst).first().and_then(|&it| f.module.types.int_width(f.type_of(it)));
    width.is_some_and(|width| width <= MAX_ANALYSED_WIDTH)
}

/// Makes a signed operation unsigned, or adds flags. Says which, for a remark.
pub fn refine(f: &mut Editor, inst: Inst, range: Ranges) -> Option<&'static str> {
    let old = f.data(inst);
    if !matches!(old.op, Op::Binary(_) | Op::Cast(_)) || !has_ranges(f, inst) {
        return None;
    }
    let op = match old.op {
        Op::Cast(SExt) if range(f, 0).is_non_negative() => Op::Cast(ZExt),
        Op::Cast(SIToFP) if range(f, 0).is_non_negative() => Op::Cast(UIToFP),
        Op::Binary(AShr) if range(f, 0).is_non_negative() => Op::Binary(LShr),
        Op::Binary(op @ (SDiv | SRem))
            if range(f, 0).is_non_negative() && range(f, 1).is_non_negative() =>
        {
            Op::Binary(if op == SDiv { UDiv } else { URem })
        }
        op => op,
    };
    let allowed = Flags::allowed_on(op, f.module.dialect().version);
    let gained = if allowed == old.flags { allowed } else { provable_flags(f, inst, op, range) };
    let new = InstData { op, flags: (old.flags | gained) & allowed, ..old };
    if op == old.op && old.flags.contains(new.flags) {
        return None;
    }
    f.set_data(inst, new);
    Some(match op == old.op {
        true => "added flags: the ranges of the operands imply them",
        false => "made this unsigned: no operand is negative",
    })
}

fn provable_flags(f: &mut Editor, inst: Inst, op: Op, range: Ranges) -> Flags {
    let flag = |flag, holds| if holds { flag } else { Flags::empty() };
    match op {
        Op::Cast(ZExt | UIToFP) => flag(Flags::NNEG, range(f, 0).is_non_negative()),
        Op::Cast(Trunc) => {
            let (source, width) = (range(f, 0), f.lane_width(inst.into()));
            let fits =
                |cast| ConstantRange::full(width).cast(cast, source.width()).includes(&source);
            flag(Flags::NUW, fits(ZExt)) | flag(Flags::NSW, fits(SExt))
        }
        Op::Binary(op @ (Add | Sub | Mul | Shl)) => {
            let (a, b) = (range(f, 0), range(f, 1));
            let fits = |signed| a.overflows(op, signed, &b) == Some(false);
            flag(Flags::NUW, fits(false)) | flag(Flags::NSW, fits(true))
        }
        _ => Flags::empty(),
    }
}

/// Whether `inst` is an `and` with a mask of low bits that its first operand has no bits beyond.
pub fn is_needless_mask(f: &mut Editor, inst: Inst, range: Ranges) -> bool {
    let (Op::Binary(And), &[_, mask]) = (f.op(inst), f.operands(inst)) else { return false };
    let Some(mask) = f.as_int(mask).cloned().filter(|_| has_ranges(f, inst)) else { return false };
    mask == low_bits(mask.width(), mask.width() - mask.leading_zeros())
        && range(f, 0).bounds(false).1.cmp_unsigned(&mask).is_le()
}

/// Keeps the cases whose number passes. The caller must then recount the edges.
pub fn retain_cases(f: &mut Editor, switch: Inst, keep: impl Fn(usize) -> bool) {
    let (head, cases) = f.operands(switch).split_at(2);
    let kept = cases.chunks_exact(2).enumerate().filter(|it| keep(it.0)).flat_map(|it| it.1);
    let operands: Vec<_> = head.iter().chain(kept).copied().collect();
    if operands.len() < f.operands(switch).len() {
        f.set_operands(switch, &operands);
        retain_metadata(f, switch, |kind| kind != b"prof");
    }
}

/// Sends the default to a new block with only `unreachable`. The caller must recount the edges.
pub fn give_dead_default(f: &mut Editor, switch: Inst) {
    let origin = f.origin(switch);
    let block = f.add_block("default.unreachable", f.block_of(switch), origin.span);
    f.at(Position::End(block), origin).insert(InstData::new(Op::Unreachable, Type::VOID), &[]);
    f.set_operand(switch, 1, block.into());
}
