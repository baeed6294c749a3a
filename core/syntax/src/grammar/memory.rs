//! Instructions that allocate, read, write or order memory.

use irpad_ir::{Access, Align, InstData, Name, Op, Ordering, RmwOp, Type, Value};
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cond, opt};
use nom::sequence::{preceded, separated_pair};

use super::combinators::{
    address_space, after, alignment, flag, is_at_more, keyword, parenthesised, string,
};
use super::expressions::leading_type;
use super::insts::Draft;
use super::types::parameter_type;
use super::values::{operand, type_of};
use crate::cursor::{Cursor, Step};

pub fn alloca(i: Cursor) -> Step<Draft> {
    let (mut i, (inalloca, swifterror, allocated)) =
        (flag("inalloca"), flag("swifterror"), parameter_type).parse(i)?;
    let (mut count, mut align, mut space) = (None, None, None);
    while is_at_more(i) {
        match i.advance().word() {
            b"align" if align.is_none() && space.is_none() => {
                (i, align) = preceded((',', "align"), alignment).parse(i)?
            }
            b"addrspace" if space.is_none() => {
                (i, space) = address_space.map(Some).parse(i.advance())?
            }
            _ if (count, align, space) == (None, None, None) => {
                (i, count) = operand.map(Some).parse(i.advance())?
            }
            _ => break,
        }
    }
    let module = &mut i.state().module;
    let count = count.unwrap_or_else(|| module.const_signed(Type::I32, 1).into());
    let op = Op::Alloca { allocated, align: align.unwrap_or(Align::ONE), inalloca, swifterror };
    let draft = Draft::new(op, module.pointer_to(allocated, space.unwrap_or(0)), [count]);
    Ok((i, Draft { unaligned: align.is_none(), ..draft }))
}

/// Until LLVM 3.0, `volatile` came before the opcode.
pub fn volatile_first(i: Cursor) -> Step<Draft> {
    alt((preceded("load", |i| load(i, true)), preceded("store", |i| store(i, true)))).parse(i)
}

pub fn load(i: Cursor, volatile: bool) -> Step<Draft> {
    let (i, (atomic, marked, ty, address)) =
        (flag("atomic"), flag("volatile"), leading_type, operand).parse(i)?;
    let (i, order) = cond(atomic, ordering).parse(i)?;
    access(i, volatile || marked, order, |access| Draft::new(Op::Load(access), ty, [address]))
}

pub fn store(i: Cursor, volatile: bool) -> Step<Draft> {
    let (i, (atomic, marked, value, _, address)) =
        (flag("atomic"), flag("volatile"), operand, ',', operand).parse(i)?;
    let (i, order) = cond(atomic, ordering).parse(i)?;
    let draft = |access| Draft::new(Op::Store(access), Type::VOID, [value, address]);
    access(i, volatile || marked, order, draft)
}

pub fn fence(i: Cursor) -> Step<Draft> {
    let fence = |(scope, ordering)| Draft::new(Op::Fence { ordering, scope }, Type::VOID, []);
    ordering.map(fence).parse(i)
}

pub fn read_modify_write(start: Cursor) -> Step<Draft> {
    let operation = keyword(RmwOp::from_keyword, "an operation such as 'add'");
    let (i, (volatile, op, (address, value), order)) =
        (flag("volatile"), operation, separated_pair(operand, ',', operand), ordering)
            .parse(start)?;
    let since = match op {
        RmwOp::FMax | RmwOp::FMin => 15,
        RmwOp::UIncWrap | RmwOp::UDecWrap => 16,
        RmwOp::USubCond | RmwOp::USubSat => 20,
        RmwOp::FMaximum | RmwOp::FMinimum => 21,
        _ => 14,
    };
    i.state().evidence.needs(since, start.span());
    let ty = type_of(i, value);
    access(i, volatile, Some(order), |access| {
        Draft::new(Op::AtomicRmw(op, access), ty, [address, value])
    })
}

pub fn compare_exchange(start: Cursor) -> Step<Draft> {
    let operands =
        (operand, preceded(',', operand), preceded(',', operand)).map(<[Value; 3]>::from);
    let (i, (weak, volatile, operands, order, given_failure)) =
        (flag("weak"), flag("volatile"), operands, ordering, opt(bare_ordering))
            .parse(start.advance())?;
    let failure = given_failure.unwrap_or(match order.1 {
        Ordering::Release => Ordering::Monotonic,
        Ordering::AcqRel => Ordering::Acquire,
        success => success,
    });
    let ty = type_of(i, operands[1]);
    let pair = i.state().module.types.structure(&[ty, Type::I1], false);
    let exchange = |access| Draft::new(Op::CmpXchg { access, failure, weak }, pair, operands);
    let (i, exchange) = access(i, volatile, Some(order), exchange)?;
    if given_failure.is_some() {
        return Ok((i, exchange));
    }

    // Until LLVM 3.5 it had one ordering, and gave only the old value.
    let mut state = i.state();
    state.evidence.note_before_3_7();
    let inst = state.insert_helper(exchange.data, &exchange.operands, start.span_to(i), "pair");
    let function = state.scope.function;
    state.unaligned.extend(function.map(|function| (function, inst)));
    let first = Op::ExtractValue(state.module.paths.intern([0].into()));
    Ok((i, Draft::new(first, ty, [inst.into()])))
}

/// Reads the `, align 4` that ends an access, and makes the instruction.
#[inline(always)]
fn access(
    i: Cursor,
    volatile: bool,
    order: Option<(Option<Name>, Ordering)>,
    make: impl FnOnce(Access) -> Draft,
) -> Step<Draft> {
    let (rest, align) = after((',', "align"), alignment).map(Option::flatten).parse(i)?;
    let (scope, ordering) = order.unzip();
    let access =
        Access { align: align.unwrap_or(Align::ONE), volatile, ordering, scope: scope.flatten() };
    let draft = Draft { unaligned: align.is_none(), ..make(access) };
    if let InstData { op: Op::Load(_) | Op::Store(_), .. } = draft.data
        && draft.unaligned
        && ordering.is_some()
    {
        return rest.expected("', align' and a number, which an atomic access needs");
    }
    Ok((rest, draft))
}

/// `syncscope("name") seq_cst`
fn ordering(i: Cursor) -> Step<(Option<Name>, Ordering)> {
    let before_llvm_5 = "singlethread".map(|word: Cursor| Some(word.name()));
    let scope = alt((before_llvm_5, after("syncscope", parenthesised(string))));
    let (i, (scope, ordering)) = (scope, bare_ordering).parse(i)?;
    Ok((i, (scope.filter(|&name| !i.state().module.names[name].is_empty()), ordering)))
}

fn bare_ordering(i: Cursor) -> Step<Ordering> {
    keyword(Ordering::from_keyword, "an ordering such as 'seq_cst'").parse(i)
}
