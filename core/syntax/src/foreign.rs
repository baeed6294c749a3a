//! Recognises what people bring instead of IR text, and says how to get IR from it.

use irpad_ir::{Diagnostic, Span};
use memchr::memmem::find;

/// The start of a file tells enough.
const SAMPLE: usize = 1 << 16;

/// Binary formats, which are not worth trying to parse.
pub fn binary(source: &[u8]) -> Option<Diagnostic> {
    let (what, remedy) = match source {
        // Pasting turns the last two bytes of the magic number into other characters.
        [b'B', b'C', 0x80..=0xff, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            ("LLVM bitcode", "run 'irpad opt FILE.bc' or llvm-dis; pasting damages bitcode")
        }
        [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => {
            ("a SPIR-V binary", "run 'llvm-spirv -r FILE.spv', then llvm-dis on the .bc")
        }
        [0x7f, b'E', b'L', b'F', ..] => ("an ELF file", "compile its source with '-S -emit-llvm'"),
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..=0x7f, 0, 1..=0x7f, 0, ..]
        | [0, 1..=0x7f, 0, 1..=0x7f, ..] => ("UTF-16", "save it as UTF-8"),
        _ => return None,
    };
    Some(complaint(what, remedy))
}

/// Other languages, for a text that did not parse.
pub fn language(source: &[u8]) -> Option<Diagnostic> {
    let sample = &source[..source.len().min(SAMPLE)];
    let lines = || sample.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let starts_a_line =
        |starts: &[&str]| lines().any(|line| starts.iter().any(|s| line.starts_with(s.as_bytes())));
    let is_c_header = |line: &[u8]| {
        let starts =
            ["void ", "int ", "unsigned ", "long ", "float ", "double ", "static ", "kernel "];
        starts.iter().any(|start| line.starts_with(start.as_bytes())) && line.contains(&b'(')
    };
    let (what, remedy) = if starts_a_line(&[
        "--- |",
        "tracksRegLiveness:",
        "body:  ",
        "body: |",
        "# Machine code for",
    ]) {
        (
            "machine IR (MIR)",
            "take the IR between '--- |' and '...', or compile the source with '-S -emit-llvm'",
        )
    } else if starts_a_line(&["define ", "declare ", "@", "target "]) {
        return None;
    } else if find(sample, b"OpCapability").or(find(sample, b"OpFunction")).is_some() {
        ("SPIR-V assembly", "run spirv-as, then 'llvm-spirv -r', then llvm-dis")
    } else if starts_a_line(&["#include", "#define", "#pragma", "__kernel", "typedef "])
        || lines().any(is_c_header)
    {
        (
            "C, C++ or OpenCL source",
            "run 'clang -S -emit-llvm FILE'; for OpenCL add '-target spir64'",
        )
    } else {
        return None;
    };
    Some(complaint(what, remedy))
}

fn complaint(what: &str, remedy: &str) -> Diagnostic {
    Diagnostic::error(Span::default(), format!("this looks like {what}, not LLVM IR text"))
        .with_help(format!("to get a .ll file, {remedy}"))
}
