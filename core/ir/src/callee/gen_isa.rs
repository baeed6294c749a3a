//! The functions of Intel's GPUs that ordinary kernels reach: `llvm.genx.GenISA.*`, and the
//! `__builtin_IB_*` that IGC's library is written in.

use crate::BinaryOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GenIsa {
    /// The function of OpenCL with this name, on signed or unsigned integers.
    Like(&'static str, Sign),
    LocalId(usize),
    /// Its name goes on with the operation, the address space and the type.
    NamedAtomic,
    /// Takes a surface and an offset, or else an address as its second argument. Then come the
    /// operand and the number of the operation, or the two operands of a `cmpxchg`.
    Atomic {
        has_offset: bool,
        compares: bool,
    },
    /// On 64-bit integers that are given and returned as their halves.
    Pair(BinaryOp),
    PtrToPair,
    PairToPtr,
    /// The start of the surface with this number.
    BufferPtr,
    /// Clamps a float to [0, 1].
    Saturate,
    BitReverse,
    /// With the rounding that its name ends in.
    Convert(Sign),
    /// `fadd`, `fmul` or else a fused multiply-add, with the rounding that its name ends in.
    Rounded(Option<BinaryOp>),
    Memcpy,
    /// The local memory that IGC's work-group functions share.
    LocalPool,
    /// Its name goes on with SPIR-V's name for the operation.
    NamedReduce,
    NamedScan,
    WaveAll,
    WaveClustered,
    WavePrefix,
    WaveInverseBallot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

use GenIsa::*;
use Sign::*;

/// The names of the intrinsics, those of the library's built-ins, and what they all mean.
#[rustfmt::skip]
const ROWS: &[(&str, &str, GenIsa)] = &[
    ("", "get_work_dim", Like("get_work_dim", Unsigned)),
    ("", "get_group_id", Like("get_group_id", Unsigned)),
    ("", "get_num_groups", Like("get_num_groups", Unsigned)),
    ("", "get_global_size", Like("get_global_size", Unsigned)),
    ("", "get_global_offset", Like("get_global_offset", Unsigned)),
    ("", "get_local_size get_enqueued_local_size", Like("get_local_size", Unsigned)),
    ("", "get_local_id_x", LocalId(0)),
    ("", "get_local_id_y", LocalId(1)),
    ("", "get_local_id_z", LocalId(2)),
    ("simdLaneId", "get_simd_id", Like("get_sub_group_local_id", Unsigned)),
    ("simdSize", "get_simd_size", Like("get_max_sub_group_size", Unsigned)),
    // One group runs at a time, so a thread's place in it is its place in the device.
    ("hw.thread.id", "get_local_thread_id hw_thread_id", Like("get_sub_group_id", Unsigned)),

    ("threadgroupbarrier", "thread_group_barrier", Like("barrier", Unsigned)),
    ("wavebarrier", "sub_group_barrier", Like("sub_group_barrier", Unsigned)),
    ("memoryfence typedmemoryfence LSCFence", "memfence typedmemfence", Like("mem_fence", Unsigned)),
    ("", "atomic", NamedAtomic),
    ("intatomicraw floatatomicraw", "", Atomic { has_offset: true, compares: false }),
    ("intatomicrawA64 floatatomicrawA64", "", Atomic { has_offset: false, compares: false }),
    ("icmpxchgatomicraw", "", Atomic { has_offset: true, compares: true }),
    ("icmpxchgatomicrawA64", "", Atomic { has_offset: false, compares: true }),
    ("GetBufferPtr", "", BufferPtr),
    ("", "memcpy", Memcpy),
    ("", "AllocLocalMemPool", LocalPool),

    ("add.pair", "", Pair(BinaryOp::Add)),
    ("sub.pair", "", Pair(BinaryOp::Sub)),
    ("mul.pair", "", Pair(BinaryOp::Mul)),
    ("ptr.to.pair", "", PtrToPair),
    ("pair.to.ptr", "", PairToPtr),
    ("imulH", "", Like("mul_hi", Signed)),
    ("umulH", "", Like("mul_hi", Unsigned)),
    ("bfrev", "bfrev", BitReverse),
    ("", "popcount", Like("popcount", Unsigned)),

    ("", "fmin dmin HMIN", Like("fmin", Signed)),
    ("", "fmax dmax HMAX", Like("fmax", Signed)),
    ("", "frnd_ni", Like("floor", Signed)),
    ("", "frnd_pi", Like("ceil", Signed)),
    ("", "frnd_zi", Like("trunc", Signed)),
    ("ROUNDNE", "frnd_ne", Like("rint", Signed)),
    ("", "fma fmah", Like("fma", Signed)),
    ("IEEE.Sqrt", "native_sqrtf native_sqrth native_sqrtd ieee_sqrt", Like("sqrt", Signed)),
    ("IEEE.Divide", "ieee_divide", Like("divide", Signed)),
    ("rsq", "", Like("rsqrt", Signed)),
    ("", "native_exp2f native_exp2h", Like("exp2", Signed)),
    ("", "native_log2f native_log2h", Like("log2", Signed)),
    ("", "native_sinf native_sinh", Like("sin", Signed)),
    ("", "native_cosf native_cosh", Like("cos", Signed)),
    ("", "native_powrf", Like("pow", Signed)),
    ("fsat", "", Saturate),
    ("itof ftoi ftof f32tof16.rtz", "itof ftoh dtof", Convert(Signed)),
    ("uitof ftoui", "uitof", Convert(Unsigned)),
    ("add.rtz add.rte add.rtp add.rtn", "", Rounded(Some(BinaryOp::FAdd))),
    ("mul.rtz", "", Rounded(Some(BinaryOp::FMul))),
    ("fma.rtz fma.rtp fma.rtn", "", Rounded(None)),

    ("simdShuffleDown", "simd_shuffle_down", Like("intel_sub_group_shuffle_down", Unsigned)),
    ("simdShuffleXor", "", Like("sub_group_shuffle_xor", Unsigned)),
    ("WaveShuffleIndex WaveBroadcast", "simd_shuffle simd_broadcast", Like("sub_group_shuffle", Unsigned)),
    ("WaveBallot", "WaveBallot", Like("sub_group_ballot", Unsigned)),
    ("WaveInverseBallot", "", WaveInverseBallot),
    ("", "sub_group_reduce", NamedReduce),
    ("", "sub_group_scan", NamedScan),
    ("WaveAll", "", WaveAll),
    ("WaveClustered", "", WaveClustered),
    ("WavePrefix", "", WavePrefix),
];

impl GenIsa {
    /// The first row with a name that is the symbol's first words. IGC's emulation library calls
    /// intrinsics as `GenISA_add_rtz`.
    pub fn from_name(symbol: &str) -> Option<Self> {
        let intrinsic = symbol.strip_prefix("llvm.genx.GenISA.").or(symbol.strip_prefix("GenISA_"));
        let name = intrinsic.or(symbol.strip_prefix("__builtin_IB_"))?;
        let starts_with = |listed: &str| {
            let mut words = name.split(['.', '_']);
            listed.split(['.', '_']).all(|word| words.next() == Some(word))
        };
        let has_name = |row: &&(&str, &str, Self)| {
            if intrinsic.is_some() { row.0 } else { row.1 }.split_whitespace().any(starts_with)
        };
        ROWS.iter().find(has_name).map(|row| row.2)
    }
}
