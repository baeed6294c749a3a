//! Instructions: their common frame, and those that only compute.

use irpad_ir::metadata::Attachment;
use irpad_ir::{Flags, InstData, Label, Op, Origin, RecordKind, Span, Type, Value};
use nom::Parser;
use nom::combinator::cut;
use nom::sequence::{delimited, preceded, separated_pair};
use rustc_hash::FxHashSet;

use super::attributes::Groups;
use super::combinators::{List, is_at_more, more};
use super::expressions::{flags, index_path, leading_type, opcode, operand_count, result_type};
use super::types::{parameter_type, ty};
use super::values::{block, operand, type_of, value};
use super::{calls, memory, metadata, terminators};
use crate::cursor::{Cursor, Step};
use crate::lexer::Kind;

/// An instruction that has been read, but is not yet in its block.
pub struct Draft {
    pub data: InstData,
    pub operands: List<Value>,
    pub groups: Groups,
    /// It accesses memory, and was given no alignment.
    pub unaligned: bool,
}

impl Draft {
    #[inline(always)]
    pub fn new<const N: usize>(op: Op, ty: Type, operands: [Value; N]) -> Self {
        Self::with_list(op, ty, List::from_slice(&operands))
    }

    #[inline(always)]
    pub fn with_list(op: Op, ty: Type, operands: List<Value>) -> Self {
        Self { data: InstData::new(op, ty), operands, groups: Vec::new(), unaligned: false }
    }

    pub fn with_flags(mut self, flags: Flags) -> Self {
        self.data.flags = flags;
        self
    }
}

/// `%name = operation, !kind !0`
pub fn instruction(start: Cursor) -> Step<()> {
    if let [b'#', ..] = start.word()
        && let Some(kind) = RecordKind::from_keyword(start.word())
    {
        return metadata::record(start, kind);
    }
    let (i, name) = result_name(start)?;
    let (mut i, draft) = operation(i)?;
    if name.is_some() && draft.data.ty == Type::VOID {
        return Err(start.error("this instruction gives no value, so it cannot have a name"));
    }
    let mut attachments = List::<Attachment>::new();
    let mut debug_location = None;
    while i.is_at(',') {
        let is_location = i.advance().text() == b"!dbg";
        let attachment;
        (i, attachment) = metadata::attachment(i.advance())?;
        if is_location {
            debug_location = Some(attachment.node);
        } else {
            attachments.push(attachment);
        }
    }
    if attachments.len() > 1 {
        // Of one kind, the last counts.
        let mut seen = FxHashSet::default();
        attachments.reverse();
        attachments.retain(|attachment| seen.insert(attachment.kind));
        attachments.reverse();
    }
    let origin = Origin { span: start.span_to(i), debug_location };
    let mut state = i.state();
    let inst = state.define_inst(name, draft.data, &draft.operands, origin);
    if !attachments.is_empty() {
        let attachments = state.module.metadata.attachments(&attachments);
        state.scope.body.set_attachments(inst, attachments);
    }
    if let Some(global) = state.scope.function {
        state.use_groups(global, Some(inst), &draft.groups);
        if draft.unaligned {
            state.unaligned.push((global, inst));
        }
    }
    Ok((i, ()))
}

#[inline]
fn result_name(i: Cursor) -> Step<Option<(Label, Span)>> {
    if i.kind() != Kind::Local {
        return Ok((i, None));
    }
    Ok(('='.parse(i.advance())?.0, Some((i.label()?, i.span()))))
}

fn operation(start: Cursor) -> Step<Draft> {
    let i = start.advance();
    match start.word() {
        b"load" => memory::load(i, false),
        b"store" => memory::store(i, false),
        b"volatile" => memory::volatile_first(i),
        b"alloca" => memory::alloca(i),
        b"fence" => memory::fence(i),
        b"cmpxchg" => memory::compare_exchange(start),
        b"atomicrmw" => memory::read_modify_write(i),
        b"call" | b"tail" | b"musttail" | b"notail" => calls::call(start),
        b"invoke" => calls::invoke(i),
        b"callbr" => calls::call_branch(i),
        b"ret" => terminators::ret(i),
        b"br" => terminators::branch(i),
        b"switch" => terminators::switch(i),
        b"indirectbr" => terminators::indirect_branch(i),
        b"unreachable" => Ok((i, Draft::new(Op::Unreachable, Type::VOID, []))),
        b"resume" => operand.map(|thrown| Draft::new(Op::Resume, Type::VOID, [thrown])).parse(i),
        b"landingpad" => terminators::landing_pad(i),
        b"catchswitch" => terminators::catch_switch(i),
        b"catchpad" => terminators::pad(i, Op::CatchPad),
        b"cleanuppad" => terminators::pad(i, Op::CleanupPad),
        b"catchret" => terminators::catch_return(i),
        b"cleanupret" => terminators::cleanup_return(i),
        b"phi" => phi(i),
        b"freeze" => {
            operand.map(|value| Draft::new(Op::Freeze, type_of(i, value), [value])).parse(i)
        }
        b"va_arg" => {
            let (i, (list, ty)) = separated_pair(operand, ',', parameter_type).parse(i)?;
            Ok((i, Draft::new(Op::VaArg, ty, [list])))
        }
        _ => computation(start),
    }
}

/// An instruction that could be a constant expression too.
fn computation(start: Cursor) -> Step<Draft> {
    let (i, Some((mut op, flags))) = opcode(start)? else {
        return start.expected("an instruction");
    };
    let mut i = i;
    if let Op::Gep { source } = &mut op {
        (i, *source) = leading_type(i)?;
    }
    let (mut i, first) = operand(i)?;
    let mut operands = List::from_slice(&[first]);
    match (op, operand_count(op)) {
        (Op::Cast(_), _) => {
            let (i, ty) = preceded("to", ty).parse(i)?;
            return Ok((i, Draft::with_list(op, ty, operands).with_flags(flags)));
        }
        (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), _) => {
            let (rest, second) = preceded(',', |i| value(i, type_of(i, first))).parse(i)?;
            operands.push(second);
            i = rest;
        }
        (_, Some(count)) => {
            for _ in 1..count {
                let (rest, next) = preceded(',', operand).parse(i)?;
                operands.push(next);
                i = rest;
            }
        }
        (_, None) => {
            while is_at_more(i) {
                let (rest, index) = operand(i.advance())?;
                operands.push(index);
                i = rest;
            }
        }
    }
    if let Op::ExtractValue(path) | Op::InsertValue(path) = &mut op {
        (i, *path) = index_path(i)?;
    }
    let ty = result_type(start, i, op, &operands)?;
    Ok((i, Draft::with_list(op, ty, operands).with_flags(flags)))
}

fn phi(i: Cursor) -> Step<Draft> {
    let (i, (flags, ty)) = (|i| flags(i, Op::Phi), parameter_type).parse(i)?;
    let incoming =
        |i| delimited('[', cut(separated_pair(|i| value(i, ty), ',', block)), ']').parse(i);
    // A phi in a block without predecessors has no entries.
    if !i.is_at('[') {
        return Ok((i, Draft::new(Op::Phi, ty, []).with_flags(flags)));
    }
    let (i, (first, rest)) = (incoming, more(incoming)).parse(i)?;
    let operands = std::iter::once(first).chain(rest).flat_map(<[Value; 2]>::from);
    Ok((i, Draft::with_list(Op::Phi, ty, operands.collect()).with_flags(flags)))
}
