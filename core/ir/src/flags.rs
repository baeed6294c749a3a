//! The flags that make an instruction's result poison, or relax its floating-point rules.

use crate::{BinaryOp, CastOp, Op};

bitflags::bitflags! {
    /// Dropping any of these keeps a program right.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const INBOUNDS = 1;
        const NUSW = 1 << 1;
        const NUW = 1 << 2;
        const NSW = 1 << 3;
        const EXACT = 1 << 4;
        const DISJOINT = 1 << 5;
        const NNEG = 1 << 6;
        const SAMESIGN = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        const FAST = 0x7f << 8;
    }
}

impl Flags {
    /// In the order that LLVM prints them; `fast` stands for all that follow it.
    pub const KEYWORDS: [(&str, Self); 16] = [
        ("inbounds", Self::INBOUNDS),
        ("nusw", Self::NUSW),
        ("nuw", Self::NUW),
        ("nsw", Self::NSW),
        ("exact", Self::EXACT),
        ("disjoint", Self::DISJOINT),
        ("nneg", Self::NNEG),
        ("samesign", Self::SAMESIGN),
        ("fast", Self::FAST),
        ("reassoc", Self::REASSOC),
        ("nnan", Self::NNAN),
        ("ninf", Self::NINF),
        ("nsz", Self::NSZ),
        ("arcp", Self::ARCP),
        ("contract", Self::CONTRACT),
        ("afn", Self::AFN),
    ];

    pub fn from_keyword(word: &[u8]) -> Option<Self> {
        Self::KEYWORDS.iter().find(|(keyword, _)| keyword.as_bytes() == word).map(|&(_, flag)| flag)
    }

    /// The flags that the given LLVM release reads on `op`.
    pub fn allowed_on(op: Op, version: u32) -> Self {
        use BinaryOp::{AShr, Add, LShr, Mul, Or, SDiv, Shl, Sub, UDiv};
        let since = |first: u32, flags| if version >= first { flags } else { Self::empty() };
        match op {
            Op::Binary(Add | Sub | Mul | Shl) => Self::NUW | Self::NSW,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Self::EXACT,
            Op::Binary(Or) => since(18, Self::DISJOINT),
            Op::Binary(op) if op.is_float() => Self::FAST,
            Op::FNeg | Op::FCmp(_) | Op::Select | Op::Phi | Op::Call(_) => Self::FAST,
            Op::Cast(CastOp::ZExt) => since(18, Self::NNEG),
            Op::Cast(CastOp::UIToFP) => since(19, Self::NNEG),
            Op::Cast(CastOp::Trunc) => since(19, Self::NUW | Self::NSW),
            Op::Cast(CastOp::FPTrunc | CastOp::FPExt) => since(20, Self::FAST),
            Op::ICmp(_) => since(20, Self::SAMESIGN),
            Op::Gep { .. } => Self::INBOUNDS | since(19, Self::NUSW | Self::NUW),
            _ => Self::empty(),
        }
    }
}
