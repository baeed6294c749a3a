//! What an instruction or a constant expression does, apart from its operands.

use crate::{Align, CallSiteId, Name, Type};

/// An opcode with its immediate details. Each variant lists the operands that go with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `[]` or `[value]`
    Ret,
    /// `[target]` or `[condition, if true, if false]`
    Br,
    /// `[value, default, (case, target)...]`
    Switch,
    /// `[address, target...]`
    IndirectBr,
    /// The operands of a call, then `[normal, unwind]`.
    Invoke(CallSiteId),
    /// The operands of a call, then `[fall through, indirect target...]`.
    CallBr(CallSiteId),
    /// `[exception]`
    Resume,
    /// `[parent, handler...]`, then the unwind target unless that is the caller.
    CatchSwitch {
        unwinds_to_caller: bool,
    },
    /// `[pad, target]`
    CatchRet,
    /// `[pad]` or `[pad, unwind target]`
    CleanupRet,
    Unreachable,
    /// `[value]`
    FNeg,
    /// `[lhs, rhs]`
    Binary(BinaryOp),
    /// `[lhs, rhs]`
    ICmp(IntPredicate),
    /// `[lhs, rhs]`
    FCmp(FloatPredicate),
    /// `[value]`
    Cast(CastOp),
    /// `[condition, if true, if false]`
    Select,
    /// `[(value, predecessor)...]`
    Phi,
    /// `[value]`
    Freeze,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[first, second, constant mask]`
    ShuffleVector,
    /// `[aggregate]`
    ExtractValue(IndexPath),
    /// `[aggregate, member]`
    InsertValue(IndexPath),
    /// `[count]`
    Alloca {
        allocated: Type,
        align: Align,
        inalloca: bool,
        swifterror: bool,
    },
    /// `[address]`
    Load(Access),
    /// `[value, address]`
    Store(Access),
    /// `[base, index...]`
    Gep {
        source: Type,
    },
    Fence {
        ordering: Ordering,
        scope: Option<Name>,
    },
    /// `[address, expected, new]`
    CmpXchg {
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    /// `[address, value]`
    AtomicRmw(RmwOp, Access),
    /// `[list]`
    VaArg,
    /// `[callee, argument..., bundle input...]`; see [`CallOperands`](crate::CallOperands).
    Call(CallSiteId),
    /// `[clause...]`: a filter if it is an array, else a catch.
    LandingPad {
        cleanup: bool,
    },
    /// `[catchswitch, argument...]`
    CatchPad,
    /// `[parent, argument...]`
    CleanupPad,
    /// `#dbg_value(...)` and its kin: `[metadata...]`, without the location.
    DebugRecord(RecordKind),
    /// A call of `llvm.dbg.*`, with the operands of a call.
    DebugCall(CallSiteId),
    /// `[value...]`: what a [`Value::Wrapper`](crate::Value::Wrapper) holds. Never in a block.
    Wrap {
        arg_list: bool,
    },
}

id! {
    /// The indices of an `extractvalue` or `insertvalue`, in [`Module::paths`](crate::Module::paths).
    pub struct IndexPath
}

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Align,
    pub volatile: bool,
    /// Set if the access is atomic.
    pub ordering: Option<Ordering>,
    /// The `syncscope`, unless it is the whole system.
    pub scope: Option<Name>,
}

impl Access {
    /// Neither volatile nor atomic.
    pub fn plain(align: Align) -> Self {
        Self { align, volatile: false, ordering: None, scope: None }
    }

    pub fn is_simple(self) -> bool {
        !self.volatile && self.ordering.is_none()
    }
}

impl Op {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Ret => "ret",
            Self::Br => "br",
            Self::Switch => "switch",
            Self::IndirectBr => "indirectbr",
            Self::Invoke(_) => "invoke",
            Self::CallBr(_) => "callbr",
            Self::Resume => "resume",
            Self::CatchSwitch { .. } => "catchswitch",
            Self::CatchRet => "catchret",
            Self::CleanupRet => "cleanupret",
            Self::Unreachable => "unreachable",
            Self::FNeg => "fneg",
            Self::Binary(op) => op.keyword(),
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Cast(op) => op.keyword(),
            Self::Select => "select",
            Self::Phi => "phi",
            Self::Freeze => "freeze",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::Gep { .. } => "getelementptr",
            Self::Fence { .. } => "fence",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::AtomicRmw(..) => "atomicrmw",
            Self::VaArg => "va_arg",
            Self::Call(_) | Self::DebugCall(_) => "call",
            Self::LandingPad { .. } => "landingpad",
            Self::CatchPad => "catchpad",
            Self::CleanupPad => "cleanuppad",
            Self::DebugRecord(kind) => kind.keyword(),
            Self::Wrap { .. } => "metadata",
        }
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Self::Ret
                | Self::Br
                | Self::Switch
                | Self::IndirectBr
                | Self::Invoke(_)
                | Self::CallBr(_)
                | Self::Resume
                | Self::CatchSwitch { .. }
                | Self::CatchRet
                | Self::CleanupRet
                | Self::Unreachable
        )
    }

    /// An instruction that exceptions arrive at. It stands first in its block, after the phis.
    pub fn is_exception_pad(self) -> bool {
        matches!(
            self,
            Self::LandingPad { .. } | Self::CatchSwitch { .. } | Self::CatchPad | Self::CleanupPad
        )
    }

    /// A debug record or intrinsic. Walks over a block pass these by.
    #[inline]
    pub fn is_debug(self) -> bool {
        matches!(self, Self::DebugRecord(_) | Self::DebugCall(_))
    }

    /// Whether that LLVM release still has the operation as a constant expression.
    pub fn is_constant_expression_in(self, version: u32) -> bool {
        use BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
        use CastOp::{FPExt, FPToSI, FPToUI, FPTrunc, SExt, SIToFP, UIToFP, ZExt};
        let last = match self {
            Self::Binary(Add | Sub | Xor) => return true,
            Self::Binary(Mul) => 20,
            Self::Binary(Shl) | Self::ICmp(_) | Self::FCmp(_) => 18,
            Self::Binary(And | Or | LShr | AShr) => 17,
            Self::Cast(ZExt | SExt | FPTrunc | FPExt | FPToUI | FPToSI | UIToFP | SIToFP) => 17,
            Self::Select => 16,
            Self::FNeg => 15,
            Self::Binary(_) | Self::ExtractValue(_) | Self::InsertValue(_) => 14,
            _ => return true,
        };
        version <= last
    }

    #[inline]
    pub fn call_site(self) -> Option<CallSiteId> {
        match self {
            Self::Call(site) | Self::Invoke(site) | Self::CallBr(site) | Self::DebugCall(site) => {
                Some(site)
            }
            _ => None,
        }
    }

    /// The same kind of call with another site; any other operation itself.
    pub fn with_call_site(mut self, new: CallSiteId) -> Self {
        if let Self::Call(site) | Self::Invoke(site) | Self::CallBr(site) | Self::DebugCall(site) =
            &mut self
        {
            *site = new;
        }
        self
    }

    pub fn access(mut self) -> Option<Access> {
        self.access_mut().copied()
    }

    pub fn access_mut(&mut self) -> Option<&mut Access> {
        match self {
            Self::Load(access)
            | Self::Store(access)
            | Self::CmpXchg { access, .. }
            | Self::AtomicRmw(_, access) => Some(access),
            _ => None,
        }
    }
}

keywords! {
    pub enum BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul",
        UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr",
        And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

keywords! {
    pub enum CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext",
        FPTrunc = "fptrunc", FPExt = "fpext",
        FPToUI = "fptoui", FPToSI = "fptosi", UIToFP = "uitofp", SIToFP = "sitofp",
        PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
        Bitcast = "bitcast", AddrSpaceCast = "addrspacecast",
    }
}

keywords! {
    pub enum IntPredicate {
        Eq = "eq", Ne = "ne",
        Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

impl IntPredicate {
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}

keywords! {
    pub enum FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge",
        Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge",
        Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

keywords! {
    pub enum Ordering {
        Unordered = "unordered", Monotonic = "monotonic",
        Acquire = "acquire", Release = "release", AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

keywords! {
    pub enum RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub",
        And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin",
        FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin",
        FMaximum = "fmaximum", FMinimum = "fminimum",
        UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
    }
}

keywords! {
    pub enum RecordKind {
        Value = "#dbg_value", Declare = "#dbg_declare", DeclareValue = "#dbg_declare_value",
        Assign = "#dbg_assign", Label = "#dbg_label",
    }
}

impl RecordKind {
    /// Without the location, which the text has last.
    pub fn operand_count(self) -> usize {
        match self {
            Self::Label => 1,
            Self::Assign => 6,
            Self::Value | Self::Declare | Self::DeclareValue => 3,
        }
    }
}
