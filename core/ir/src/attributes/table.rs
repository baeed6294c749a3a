//! Every attribute that has a keyword.

/// The kind of payload that an attribute takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Flag,
    Int,
    Type,
    Range,
    Arguments,
}

bitflags::bitflags! {
    /// Where an attribute may stand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Places: u8 {
        const FUNCTION = 1;
        const PARAM = 2;
        const RESULT = 4;
    }
}

macro_rules! attributes {
    ($($name:ident = $word:literal, $shape:ident, $($place:ident)|+, $since:literal;)*) => {
        keywords! {
            pub enum AttrKind { $($name = $word,)* }
        }

        impl AttrKind {
            pub fn shape(self) -> Shape {
                [$(Shape::$shape),*][self as usize]
            }

            pub fn places(self) -> Places {
                const PLACES: &[Places] = &[$(Places::empty()$(.union(Places::$place))+),*];
                PLACES[self as usize]
            }

            /// The first LLVM release that reads it, counting from 14.
            pub fn since(self) -> u32 {
                [$($since),*][self as usize]
            }
        }
    };
}

attributes! {
    Align = "align", Int, FUNCTION | PARAM | RESULT, 14;
    AllocAlign = "allocalign", Flag, PARAM, 15;
    AllocKind = "allockind", Arguments, FUNCTION, 15;
    AllocPtr = "allocptr", Flag, PARAM, 15;
    AllocSize = "allocsize", Arguments, FUNCTION, 14;
    AlignStack = "alignstack", Int, FUNCTION | PARAM | RESULT, 14;
    AlwaysInline = "alwaysinline", Flag, FUNCTION, 14;
    ArgMemOnly = "argmemonly", Flag, FUNCTION, 14;
    Builtin = "builtin", Flag, FUNCTION, 14;
    ByRef = "byref", Type, PARAM, 14;
    ByVal = "byval", Type, PARAM, 14;
    Captures = "captures", Arguments, PARAM, 21;
    Cold = "cold", Flag, FUNCTION, 14;
    Convergent = "convergent", Flag, FUNCTION, 14;
    CoroElideSafe = "coro_elide_safe", Flag, FUNCTION, 20;
    CoroOnlyDestroy = "coro_only_destroy_when_complete", Flag, FUNCTION, 18;
    DeadOnReturn = "dead_on_return", Flag, PARAM, 21;
    DeadOnUnwind = "dead_on_unwind", Flag, PARAM, 18;
    Dereferenceable = "dereferenceable", Int, PARAM | RESULT, 14;
    DereferenceableOrNull = "dereferenceable_or_null", Int, PARAM | RESULT, 14;
    DisableSanitizers = "disable_sanitizer_instrumentation", Flag, FUNCTION, 14;
    ElementType = "elementtype", Type, PARAM, 14;
    FnRetThunkExtern = "fn_ret_thunk_extern", Flag, FUNCTION, 15;
    Hot = "hot", Flag, FUNCTION, 14;
    HybridPatchable = "hybrid_patchable", Flag, FUNCTION, 19;
    ImmArg = "immarg", Flag, PARAM, 14;
    InaccessibleOrArgMemOnly = "inaccessiblemem_or_argmemonly", Flag, FUNCTION, 14;
    InaccessibleMemOnly = "inaccessiblememonly", Flag, FUNCTION, 14;
    InAlloca = "inalloca", Type, PARAM, 14;
    Initializes = "initializes", Arguments, PARAM, 19;
    InlineHint = "inlinehint", Flag, FUNCTION, 14;
    InReg = "inreg", Flag, PARAM | RESULT, 14;
    JumpTable = "jumptable", Flag, FUNCTION, 14;
    Memory = "memory", Arguments, FUNCTION, 16;
    MinSize = "minsize", Flag, FUNCTION, 14;
    MustProgress = "mustprogress", Flag, FUNCTION, 14;
    Naked = "naked", Flag, FUNCTION, 14;
    Nest = "nest", Flag, PARAM, 14;
    NoAlias = "noalias", Flag, PARAM | RESULT, 14;
    NoBuiltin = "nobuiltin", Flag, FUNCTION, 14;
    NoCallback = "nocallback", Flag, FUNCTION, 14;
    NoCapture = "nocapture", Flag, PARAM, 14;
    NoCfCheck = "nocf_check", Flag, FUNCTION, 14;
    NoCreateUndefOrPoison = "nocreateundeforpoison", Flag, FUNCTION, 22;
    NoDivergenceSource = "nodivergencesource", Flag, FUNCTION, 20;
    NoDuplicate = "noduplicate", Flag, FUNCTION, 14;
    NoExt = "noext", Flag, PARAM | RESULT, 20;
    NoFpClass = "nofpclass", Arguments, PARAM | RESULT, 17;
    NoFree = "nofree", Flag, FUNCTION | PARAM, 14;
    NoImplicitFloat = "noimplicitfloat", Flag, FUNCTION, 14;
    NoInline = "noinline", Flag, FUNCTION, 14;
    NoMerge = "nomerge", Flag, FUNCTION, 14;
    NonLazyBind = "nonlazybind", Flag, FUNCTION, 14;
    NonNull = "nonnull", Flag, PARAM | RESULT, 14;
    NoProfile = "noprofile", Flag, FUNCTION, 14;
    NoRecurse = "norecurse", Flag, FUNCTION, 14;
    NoRedZone = "noredzone", Flag, FUNCTION, 14;
    NoReturn = "noreturn", Flag, FUNCTION, 14;
    NoSanitizeBounds = "nosanitize_bounds", Flag, FUNCTION, 15;
    NoSanitizeCoverage = "nosanitize_coverage", Flag, FUNCTION, 14;
    NoSync = "nosync", Flag, FUNCTION, 14;
    NoUndef = "noundef", Flag, PARAM | RESULT, 14;
    NoUnwind = "nounwind", Flag, FUNCTION, 14;
    NullPointerIsValid = "null_pointer_is_valid", Flag, FUNCTION, 14;
    OptDebug = "optdebug", Flag, FUNCTION, 18;
    OptForFuzzing = "optforfuzzing", Flag, FUNCTION, 14;
    OptNone = "optnone", Flag, FUNCTION, 14;
    OptSize = "optsize", Flag, FUNCTION, 14;
    Preallocated = "preallocated", Type, FUNCTION | PARAM, 14;
    PresplitCoroutine = "presplitcoroutine", Flag, FUNCTION, 15;
    Range = "range", Range, PARAM | RESULT, 19;
    ReadNone = "readnone", Flag, FUNCTION | PARAM, 14;
    ReadOnly = "readonly", Flag, FUNCTION | PARAM, 14;
    Returned = "returned", Flag, PARAM, 14;
    ReturnsTwice = "returns_twice", Flag, FUNCTION, 14;
    SafeStack = "safestack", Flag, FUNCTION, 14;
    SanitizeAddress = "sanitize_address", Flag, FUNCTION, 14;
    SanitizeAllocToken = "sanitize_alloc_token", Flag, FUNCTION, 22;
    SanitizeHwAddress = "sanitize_hwaddress", Flag, FUNCTION, 14;
    SanitizeMemory = "sanitize_memory", Flag, FUNCTION, 14;
    SanitizeMemtag = "sanitize_memtag", Flag, FUNCTION, 14;
    SanitizeNumerical = "sanitize_numerical_stability", Flag, FUNCTION, 19;
    SanitizeRealtime = "sanitize_realtime", Flag, FUNCTION, 20;
    SanitizeRealtimeBlocking = "sanitize_realtime_blocking", Flag, FUNCTION, 20;
    SanitizeThread = "sanitize_thread", Flag, FUNCTION, 14;
    SanitizeType = "sanitize_type", Flag, FUNCTION, 20;
    ShadowCallStack = "shadowcallstack", Flag, FUNCTION, 14;
    SignExt = "signext", Flag, PARAM | RESULT, 14;
    SkipProfile = "skipprofile", Flag, FUNCTION, 16;
    Speculatable = "speculatable", Flag, FUNCTION, 14;
    SpeculativeLoadHardening = "speculative_load_hardening", Flag, FUNCTION, 14;
    StructRet = "sret", Type, PARAM, 14;
    Ssp = "ssp", Flag, FUNCTION, 14;
    SspReq = "sspreq", Flag, FUNCTION, 14;
    SspStrong = "sspstrong", Flag, FUNCTION, 14;
    StrictFp = "strictfp", Flag, FUNCTION, 14;
    SwiftAsync = "swiftasync", Flag, PARAM, 14;
    SwiftError = "swifterror", Flag, PARAM, 14;
    SwiftSelf = "swiftself", Flag, PARAM, 14;
    UwTable = "uwtable", Arguments, FUNCTION, 14;
    VScaleRange = "vscale_range", Arguments, FUNCTION, 14;
    WillReturn = "willreturn", Flag, FUNCTION, 14;
    Writable = "writable", Flag, PARAM, 18;
    WriteOnly = "writeonly", Flag, FUNCTION | PARAM, 14;
    ZeroExt = "zeroext", Flag, PARAM | RESULT, 14;
}
