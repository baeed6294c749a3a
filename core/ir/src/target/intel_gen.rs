//! What Intel's Gen GPUs take: what IGC's verifier allows, as of August 2026.

use rustc_hash::FxHashSet;

use crate::Module;

pub const OPCODES: &str = "ret br switch unreachable fneg add sub mul udiv sdiv urem srem fadd \
    fsub fmul fdiv frem shl lshr ashr and or xor alloca load store getelementptr trunc zext sext \
    fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast addrspacecast icmp fcmp \
    phi call select extractelement insertelement shufflevector extractvalue insertvalue freeze";

/// By the first LLVM release with which IGC allows them.
const INTRINSICS: [(u32, &str); 3] = [
    (
        14,
        "sqrt fabs copysign ceil floor trunc sin cos exp2 log2 pow fma maxnum minnum canonicalize \
         lround llround ctpop ctlz cttz bswap bitreverse fshl fshr abs smax smin umax umin memcpy \
         memmove memset expect assume stacksave stackrestore lifetime.start lifetime.end \
         dbg.declare dbg.value sadd.with.overflow uadd.with.overflow ssub.with.overflow \
         usub.with.overflow smul.with.overflow umul.with.overflow sadd.sat uadd.sat ssub.sat \
         usub.sat experimental.noalias.scope.decl experimental.constrained.fdiv \
         experimental.constrained.sqrt vector.reduce.and vector.reduce.or vector.reduce.xor \
         vector.reduce.add vector.reduce.mul vector.reduce.fadd vector.reduce.fmul \
         vector.reduce.fmax vector.reduce.fmin vector.reduce.smax vector.reduce.smin \
         vector.reduce.umax vector.reduce.umin",
    ),
    (15, "is.fpclass"),
    (22, "scmp ucmp"),
];

/// The names, without `llvm.` and mangling, of those that a module's dialect may call.
pub fn accepted_intrinsics(module: &Module) -> FxHashSet<&'static str> {
    let known = INTRINSICS.iter().filter(|(since, _)| *since <= module.dialect().newest);
    known.flat_map(|(_, names)| names.split(' ')).collect()
}

/// Whether the triple is SPIR's, SPIR-V's or IGC's own.
pub fn is_target(module: &Module) -> bool {
    ["spir", "igil"].iter().any(|arch| module.triple().starts_with(arch.as_bytes()))
}

pub const FLOAT_BITS: [u32; 3] = [16, 32, 64];
pub const LANES: [u32; 19] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 32, 64, 128];

/// Ours: IGC's verifier takes any width, but its back end does not.
pub const INTEGER_BITS: [u32; 5] = [1, 8, 16, 32, 64];

#[cfg(test)]
mod tests {
    use crate::Intrinsic;

    #[test]
    fn the_lists_are_as_long_as_upstreams_and_name_real_intrinsics() {
        assert_eq!(super::OPCODES.split(' ').count(), 51);
        let names: Vec<_> = super::INTRINSICS.iter().flat_map(|row| row.1.split(' ')).collect();
        assert_eq!(names.len(), 69);
        for name in names {
            let found = Intrinsic::from_name(format!("llvm.{name}").as_bytes());
            assert_eq!(found.map(Intrinsic::name), Some(name));
        }
    }
}
