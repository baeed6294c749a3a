//! Calling conventions, from their numbers to their spellings.

use irpad_ir::Name;

use crate::fault::{Outcome, require};
use crate::reader::Reader;

const MAX_CONVENTION: u64 = 1023;

/// Runs of conventions: the first one's number, the first and last release that name them, and
/// their names.
#[rustfmt::skip]
const NAMES: [(u64, u32, u32, &str); 17] = [
    (8, 14, u32::MAX, "fastcc coldcc ghccc"),
    (12, 14, 17, "webkit_jscc"),
    (13, 14, u32::MAX, "anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc \
        cfguard_checkcc swifttailcc"),
    (21, 19, u32::MAX, "preserve_nonecc"),
    (64, 14, u32::MAX, "x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc \
        msp430_intrcc x86_thiscallcc ptx_kernel ptx_device"),
    (75, 14, u32::MAX, "spir_func spir_kernel intel_ocl_bicc x86_64_sysvcc win64cc \
        x86_vectorcallcc"),
    (81, 14, 16, "hhvmcc hhvm_ccc"),
    (83, 14, u32::MAX, "x86_intrcc avr_intrcc avr_signalcc"),
    (87, 14, u32::MAX, "amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_kernel x86_regcallcc \
        amdgpu_hs"),
    (95, 14, u32::MAX, "amdgpu_ls amdgpu_es aarch64_vector_pcs aarch64_sve_vector_pcs"),
    (100, 14, u32::MAX, "amdgpu_gfx"),
    (102, 16, u32::MAX, "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2"),
    (104, 17, u32::MAX, "amdgpu_cs_chain amdgpu_cs_chain_preserve"),
    (106, 18, u32::MAX, "m68k_rtdcc graalcc"),
    (110, 19, u32::MAX, "riscv_vector_cc aarch64_sme_preservemost_from_x1"),
    (112, 21, u32::MAX, "riscv_vls_cc(32) riscv_vls_cc(64) riscv_vls_cc(128) riscv_vls_cc(256) \
        riscv_vls_cc(512) riscv_vls_cc(1024) riscv_vls_cc(2048) \
        riscv_vls_cc(4096) riscv_vls_cc(8192) riscv_vls_cc(16384) riscv_vls_cc(32768) \
        riscv_vls_cc(65536)"),
    (124, 22, u32::MAX, "amdgpu_gfx_whole_wave cheriot_compartmentcallcc \
        cheriot_compartmentcalleecc cheriot_librarycallcc"),
];

impl Reader<'_> {
    /// `None` for C's.
    pub fn convention(&mut self, number: u64) -> Outcome<Option<Name>> {
        require(number <= MAX_CONVENTION, "a calling convention is out of range")?;
        let run = NAMES.iter().rfind(|run| run.0 <= number);
        let name = run
            .filter(|(_, first, last, _)| (first..=last).contains(&&self.release))
            .and_then(|(start, _, _, names)| names.split(' ').nth((number - start) as usize));
        Ok(match name {
            Some(name) => Some(self.module.names.intern(name)),
            None => (number != 0).then(|| self.module.names.intern(format!("cc{number}"))),
        })
    }
}
