//! Which lowering each call gets, if any.

use irpad_ir::Intrinsic::{self, *};
use irpad_ir::attributes::AttrKind;
use irpad_ir::metadata::Attachments;
use irpad_ir::target::intel_gen::accepted_intrinsics;
use irpad_ir::{Body, FloatKind, GlobalId, Inst, Module, Op, TailKind, Type, Value};
use rustc_hash::FxHashSet;

use super::call::IntrinsicCall;
use super::{bits, exponents, floats, hints, integers, library, masked, memory, vectors};
use crate::integers::{MAX_LANES, MAX_WIDTH};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// It has a C library, and wants as few intrinsics as can be.
    Hosted,
    /// The same, but with no back end at all: it takes a constant for what only that could answer.
    Klee,
    /// Intel's GPUs: they have no library, and take the intrinsics that `igc-verify` lists.
    Gen,
}

#[derive(Clone, Copy)]
pub enum Lowering {
    /// The call just goes.
    Nothing,
    Value(fn(&mut IntrinsicCall) -> Value),
    Effect(fn(&mut IntrinsicCall)),
    /// It may split the call's block.
    Branching(fn(&mut IntrinsicCall) -> Option<Value>),
    /// This number, or null, stands for what only a back end knows.
    StandIn(i64),
    Abort,
}

pub struct Chooser {
    target: Target,
    accepted: FxHashSet<&'static str>,
    /// In a funclet, a call of anything but an intrinsic would need a bundle.
    has_funclets: bool,
    /// A loop without a side effect may be undefined.
    must_progress: bool,
}

impl Chooser {
    pub fn new(module: &Module, target: Target) -> Self {
        let accepted = match target {
            Target::Hosted | Target::Klee => FxHashSet::default(),
            Target::Gen => accepted_intrinsics(module),
        };
        Self { target, accepted, has_funclets: false, must_progress: false }
    }

    /// Calls in `function` are asked about from now on.
    pub fn enter(&mut self, module: &Module, function: GlobalId) {
        let Some(body) = module.body(function) else { return };
        let is_funclet = |inst| matches!(body.op(inst), Op::CatchPad | Op::CleanupPad);
        let may_mark_loop = |inst| body.attachments(inst) != Attachments::NONE;
        self.has_funclets = body.all_insts().any(is_funclet);
        self.must_progress = [AttrKind::MustProgress, AttrKind::WillReturn]
            .iter()
            .any(|&kind| module.function_has(function, kind))
            || body.blocks().filter_map(|block| body.terminator(block)).any(may_mark_loop);
    }

    pub fn lowers(&self, module: &Module, body: &Body, inst: Inst) -> bool {
        self.lowering(module, body, inst).is_some()
    }

    pub(super) fn lowering(&self, module: &Module, body: &Body, inst: Inst) -> Option<Lowering> {
        let is_klee = self.target == Target::Klee;
        match body.op(inst) {
            Op::DebugRecord(_) => return (self.target != Target::Gen).then_some(Lowering::Nothing),
            Op::Call(_) | Op::DebugCall(_) => {}
            _ => return None,
        }
        let (callee, call) = (module.direct_callee(body, inst)?, module.call(body, inst)?);
        let Some(intrinsic) = module.intrinsic(callee) else {
            // What `llvm.get.rounding` was called up to LLVM 15.
            let asks_rounding =
                module.global_name(callee) == b"llvm.flt.rounds" && body.ty(inst) == Type::I32;
            return (is_klee && asks_rounding).then_some(Lowering::StandIn(1));
        };
        let is_plain = call.site.tail != Some(TailKind::MustTail)
            && (call.site.bundles.is_empty() || intrinsic == Assume);
        if !is_plain || self.accepted.contains(intrinsic.name()) {
            return None;
        }
        if let Some(lowering) = self.hint(intrinsic) {
            return Some(lowering);
        }
        let types = Overloads::of(module, callee)?;
        let own = match self.target {
            Target::Hosted => self.for_hosted(module, body, inst, intrinsic),
            Target::Klee => {
                stand_in(intrinsic).or_else(|| self.for_hosted(module, body, inst, intrinsic))
            }
            Target::Gen => for_gen(intrinsic, &types),
        };
        own.or_else(|| for_any(intrinsic, &types))
    }

    fn hint(&self, intrinsic: Intrinsic) -> Option<Lowering> {
        Some(match intrinsic {
            Assume | CodeviewAnnotation | DbgAssign | DbgDeclare | DbgLabel | DbgValue
            | Donothing | FakeUse | InvariantEnd | LifetimeEnd | LifetimeStart
            | NoaliasScopeDecl | Pcmarker | Prefetch | Pseudoprobe | VarAnnotation => {
                Lowering::Nothing
            }
            Sideeffect if !self.must_progress => Lowering::Nothing,
            Annotation
            | Expect
            | ExpectWithProbability
            | LaunderInvariantGroup
            | PreserveStaticOffset
            | PtrAnnotation
            | SsaCopy
            | StripInvariantGroup => Lowering::Value(|call| call.arguments[0]),
            ThreadlocalAddress if self.target == Target::Gen => {
                Lowering::Value(|call| call.arguments[0])
            }
            ArithmeticFence => Lowering::Value(hints::arithmetic_fence),
            InvariantStart | IsConstant => Lowering::Value(hints::zero),
            AllowRuntimeCheck | AllowUbsanCheck | WidenableCondition => {
                Lowering::Value(|call| call.int(Type::I1, 1))
            }
            Objectsize => Lowering::Value(hints::unknown_size),
            _ => return None,
        })
    }

    fn for_hosted(
        &self,
        module: &Module,
        body: &Body,
        inst: Inst,
        intrinsic: Intrinsic,
    ) -> Option<Lowering> {
        Some(match intrinsic {
            VaCopy if memory::list_form(module).is_some() => Lowering::Effect(memory::va_copy),
            _ if self.has_funclets => return None,
            _ => return library::lowering(module, body, inst, intrinsic),
        })
    }
}

/// KLEE's answers. They are wrong in a program that is compiled and run.
fn stand_in(intrinsic: Intrinsic) -> Option<Lowering> {
    Some(match intrinsic {
        Addressofreturnaddress
        | Frameaddress
        | GetDynamicAreaOffset
        | Readcyclecounter
        | Returnaddress
        | Stacksave => Lowering::StandIn(0),
        EhTypeidFor | GetRounding => Lowering::StandIn(1),
        Stackrestore => Lowering::Nothing,
        _ => return None,
    })
}

/// What the table of intrinsics leaves open about a signature.
struct Overloads<'m> {
    module: &'m Module,
    params: &'m [Type],
    /// Each field, if the result is a struct.
    results: Vec<Type>,
}

impl<'m> Overloads<'m> {
    /// `None` if a vector is scalable, or a type so large that the lowering would be.
    fn of(module: &'m Module, callee: GlobalId) -> Option<Self> {
        let (types, signature) = (&module.types, module.signature(callee));
        let results = types.fields(signature.result).unwrap_or(&[signature.result]).to_vec();
        let is_modest = |&ty: &Type| {
            types.shape(ty).is_none_or(|(lanes, scalable)| !scalable && lanes <= MAX_LANES)
                && types.int_width(types.scalar(ty)).is_none_or(|width| width <= MAX_WIDTH)
        };
        let params = &signature.params[..];
        params.iter().chain(&results).all(is_modest).then_some(Self { module, params, results })
    }

    /// The format of the first argument, if it has at most 64 bits.
    fn float(&self) -> Option<FloatKind> {
        let types = &self.module.types;
        types.float_kind(types.scalar(*self.params.first()?)).filter(|kind| kind.bits() <= 64)
    }

    fn is_lanewise(&self) -> bool {
        let shape = |&ty: &Type| self.module.types.shape(ty);
        self.params.iter().chain(&self.results).all(|ty| shape(ty) == shape(&self.results[0]))
    }

    fn is_scalar(&self, index: usize) -> bool {
        !self.module.types.is_vector(self.params[index])
    }

    fn have_same_lane(&self, first: Type, second: Type) -> bool {
        self.module.types.scalar(first) == self.module.types.scalar(second)
    }
}

/// Lowerings that make sense only where other intrinsics are welcome.
fn for_gen(intrinsic: Intrinsic, types: &Overloads) -> Option<Lowering> {
    if let MemcpyInline | MemsetInline = intrinsic {
        return Some(Lowering::Effect(memory::not_inline));
    }
    types.float().filter(|_| types.is_lanewise())?;
    Some(Lowering::Value(match intrinsic {
        Round => floats::round,
        Nearbyint | Rint | Roundeven => floats::round_to_even,
        Llrint | Lrint => floats::round_to_integer,
        Modf => floats::modf,
        Frexp => exponents::frexp,
        Ldexp => exponents::ldexp,
        Exp => exponents::exp,
        Exp10 => exponents::exp10,
        Log | Log10 => exponents::logarithm,
        Sincos => floats::sincos,
        Tan => floats::tan,
        _ => return None,
    }))
}

fn for_any(intrinsic: Intrinsic, types: &Overloads) -> Option<Lowering> {
    let (module, is_float) = (types.module, types.float().is_some());
    Some(Lowering::Value(match intrinsic {
        Bitreverse => bits::reverse_bits,
        Bswap => bits::reverse_bytes,
        Clmul => bits::carryless_product,
        Ctlz => bits::leading_zeros,
        Ctpop => bits::ones,
        Cttz => bits::trailing_zeros,
        Abs | Fshl | Fshr | SaddSat | Scmp | Smax | Smin | SshlSat | SsubSat | UaddSat | Ucmp
        | Umax | Umin | UshlSat | UsubSat => integers::in_own_width,
        SaddWithOverflow | SmulWithOverflow | SsubWithOverflow | UaddWithOverflow
        | UmulWithOverflow | UsubWithOverflow => integers::with_overflow,
        SdivFix | SdivFixSat | SmulFix | SmulFixSat | UdivFix | UdivFixSat | UmulFix
        | UmulFixSat => integers::fixed_point,

        Fmuladd => floats::multiply_add,
        Powi if is_float && types.is_scalar(1) => {
            return Some(Lowering::Branching(exponents::powi));
        }
        Maximum | Maximumnum | Minimum | Minimumnum if is_float => floats::extremum,
        FptosiSat | FptouiSat if is_float && types.is_lanewise() => floats::to_int_saturating,
        IsFpclass if is_float => floats::is_in_class,
        ConvertToFp16 if floats::is_wider_than_half(module, types.params[0]) => floats::to_half,
        ConvertFromFp16 if floats::is_wider_than_half(module, types.results[0]) => {
            floats::from_half
        }

        VectorReduceFmaximum | VectorReduceFminimum if !is_float => return None,
        _ if intrinsic.reduction_step().is_some() => vectors::reduce,
        VectorInterleave2 | VectorReverse | VectorSpliceLeft | VectorSpliceRight => {
            vectors::rearrange
        }
        VectorExtract if types.have_same_lane(types.params[0], types.results[0]) => {
            vectors::rearrange
        }
        VectorInsert if types.have_same_lane(types.params[0], types.params[1]) => vectors::insert,
        VectorDeinterleave2 => vectors::deinterleave,
        Stepvector if module.types.int_width(module.types.scalar(types.results[0])).is_some() => {
            vectors::steps
        }
        GetActiveLaneMask if types.is_scalar(0) => vectors::active_lanes,

        Ptrmask if types.is_lanewise() && memory::is_whole_mask(module, types.params) => {
            memory::masked_pointer
        }
        MaskedExpandload | MaskedGather | MaskedLoad => {
            return masked::lowering(module, types.results[0]);
        }
        MaskedCompressstore | MaskedScatter | MaskedStore => {
            return masked::lowering(module, types.params[0]);
        }
        _ => return None,
    }))
}
