//! The examples. Their IR is in `www/examples`.

use irpad_web::draft::Draft;

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    pipeline: &'static str,
    source: &'static str,
}

/// The page opens on the first.
pub static EXAMPLES: [Example; 8] = [
    Example {
        title: "128-bit arithmetic",
        summary: "An i128 kernel in 64-bit chunks, carries and comparisons included.",
        pipeline: "expand-large-integers,igc-verify<strict>",
        source: include_str!("../../../../www/examples/wide-integers.ll"),
    },
    Example {
        title: "Gen verifier findings",
        summary: "A kernel with typed pointers, and all that IGC's verifier has against it.",
        pipeline: "igc-verify<strict>",
        source: include_str!("../../../../www/examples/gen-findings.ll"),
    },
    Example {
        title: "Static allocas",
        summary: "Allocas move to the entry block, and one move changes the program.",
        pipeline: "igc-move-static-allocas,igc-verify<strict>",
        source: include_str!("../../../../www/examples/static-allocas.ll"),
    },
    Example {
        title: "Tracing memory accesses",
        summary: "A printf of the address and type before each load and store.",
        pipeline: "inject-printf<all>,igc-verify",
        source: include_str!("../../../../www/examples/inject-printf.ll"),
    },
    Example {
        title: "A wrong comparison",
        summary: "Beignet's icmp ne, and an input on which it fails.",
        pipeline: "",
        source: include_str!("../../../../www/examples/check/icmp-ne.ll"),
    },
    Example {
        title: "A shift by zero",
        summary: "Beignet's shl by 0 gives poison.",
        pipeline: "",
        source: include_str!("../../../../www/examples/check/shl-by-zero.ll"),
    },
    Example {
        title: "A lost phi",
        summary: "Beignet loses the upper bits of an i192 in a loop.",
        pipeline: "",
        source: include_str!("../../../../www/examples/check/lost-phi.ll"),
    },
    Example {
        title: "A hoisted alloca",
        summary: "Iterations that compare addresses see that they share a slot.",
        pipeline: "",
        source: include_str!("../../../../www/examples/check/hoisted-alloca.ll"),
    },
];

impl Example {
    pub fn draft(&self) -> Draft {
        Draft { source: self.source.into(), pipeline: self.pipeline.into(), llvm_version: None }
    }
}
