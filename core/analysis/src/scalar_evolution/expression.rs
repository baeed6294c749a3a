//! The expressions, each stored once.

use std::ops::Index;

use irpad_ir::{ApInt, CastOp, Flags, Value};
use rustc_hash::FxHashMap;

use crate::LoopId;

/// An expression. Older ones compare less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scev(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ScevKind {
    Constant(ApInt),
    /// A value that is not looked into.
    Unknown(Value),
    /// A `trunc`, `zext`, `sext` or `ptrtoint` to the expression's width.
    Cast(CastOp, Scev),
    /// Any constant comes first, here and in a product. At most one term is a pointer.
    Add(Vec<Scev>, Flags),
    Mul(Vec<Scev>),
    UDiv(Scev, Scev),
    MinMax(MinMax, Vec<Scev>),
    AddRec(AddRec),
}

/// `{start,+,step}`: `start` in the loop's first iteration, and `step` more in each further one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AddRec {
    pub start: Scev,
    /// Invariant, or a recurrence of the same loop.
    pub step: Scev,
    pub in_loop: LoopId,
    /// `NUW` and `NSW` as for an `add`. `NUSW` is LLVM's `nw`: it never comes round to its start.
    pub flags: Flags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MinMax {
    UMin,
    UMax,
    SMin,
    SMax,
    /// As `UMin`, but a zero hides the poison of the operands after it.
    SequentialUMin,
}

impl MinMax {
    pub fn new(is_max: bool, signed: bool) -> Self {
        [[Self::UMin, Self::SMin], [Self::UMax, Self::SMax]][usize::from(is_max)]
            [usize::from(signed)]
    }

    pub fn is_max(self) -> bool {
        matches!(self, Self::UMax | Self::SMax)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::SMin | Self::SMax)
    }

    pub(super) fn pick(self, a: ApInt, b: ApInt) -> ApInt {
        let order = if self.is_signed() { a.cmp_signed(&b) } else { a.cmp_unsigned(&b) };
        if order.is_gt() == self.is_max() { a } else { b }
    }
}

impl ScevKind {
    pub fn operands(&self) -> Vec<Scev> {
        match self {
            Self::Constant(_) | Self::Unknown(_) => Vec::new(),
            Self::Cast(_, operand) => vec![*operand],
            Self::Add(all, _) | Self::Mul(all) | Self::MinMax(_, all) => all.clone(),
            Self::UDiv(a, b) | Self::AddRec(AddRec { start: a, step: b, .. }) => vec![*a, *b],
        }
    }
}

#[derive(Default)]
pub struct Expressions {
    nodes: Vec<Node>,
    known: FxHashMap<(ScevKind, u32), Scev>,
}

struct Node {
    kind: ScevKind,
    width: u32,
    is_pointer: bool,
    size: u32,
}

impl Index<Scev> for Expressions {
    type Output = ScevKind;

    fn index(&self, scev: Scev) -> &ScevKind {
        &self.nodes[scev.0 as usize].kind
    }
}

impl Expressions {
    pub fn width(&self, scev: Scev) -> u32 {
        self.nodes[scev.0 as usize].width
    }

    pub fn is_pointer(&self, scev: Scev) -> bool {
        self.nodes[scev.0 as usize].is_pointer
    }

    /// The number of its nodes, written out as a tree.
    pub fn size(&self, scev: Scev) -> u32 {
        self.nodes[scev.0 as usize].size
    }

    pub fn as_int(&self, scev: Scev) -> Option<&ApInt> {
        if let ScevKind::Constant(int) = &self[scev] { Some(int) } else { None }
    }

    pub fn is_zero(&self, scev: Scev) -> bool {
        self.as_int(scev).is_some_and(ApInt::is_zero)
    }

    pub fn as_add_rec(&self, scev: Scev) -> Option<AddRec> {
        if let ScevKind::AddRec(rec) = self[scev] { Some(rec) } else { None }
    }

    pub(super) fn intern(&mut self, kind: ScevKind, width: u32) -> Scev {
        let is_pointer = matches!(kind, ScevKind::Add(..) | ScevKind::AddRec(_))
            && kind.operands().into_iter().any(|operand| self.is_pointer(operand));
        self.intern_as(kind, width, is_pointer)
    }

    pub(super) fn intern_as(&mut self, kind: ScevKind, width: u32, is_pointer: bool) -> Scev {
        let nodes = &mut self.nodes;
        *self.known.entry((kind, width)).or_insert_with_key(|(kind, _)| {
            let sizes = kind.operands().into_iter().map(|operand| nodes[operand.0 as usize].size);
            let size = sizes.fold(1, u32::saturating_add);
            nodes.push(Node { kind: kind.clone(), width, is_pointer, size });
            Scev(nodes.len() as u32 - 1)
        })
    }
}
