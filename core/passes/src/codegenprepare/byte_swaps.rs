//! The ways in which C libraries swap bytes in inline assembly.

use irpad_ir::{ConstKind, Editor, InlineAsm, Inst, Intrinsic, Module};
use tiny_sort::stable::sort;

/// Replaces `inst` with `llvm.bswap` if that is what it does.
pub fn replace(f: &mut Editor, inst: Inst) -> Option<()> {
    let call = f.module.call(f, inst)?;
    let ConstKind::InlineAsm(asm) = &f.module.constants[call.callee.as_const()?].kind else {
        return None;
    };
    let &[argument] = call.arguments else { return None };
    let width = f.module.types.int_width(f.ty(inst))?;
    if f.type_of(argument) != f.ty(inst) || !swaps_bytes(f.module, asm, width) {
        return None;
    }
    let (swapped, name) =
        (f.before(inst).intrinsic(Intrinsic::Bswap, &[argument]), f.name(inst.into()));
    f.set_name(swapped, name);
    f.replace(inst, swapped);
    Some(())
}

fn swaps_bytes(module: &Module, asm: &InlineAsm, width: u32) -> bool {
    const ROTATE_WORD: &str = "rorw $$8 ${0:w}";
    let triple = module.header().triple.map(|name| module.names.lossy(name)).unwrap_or_default();
    let may_be = |prefixes: &str| {
        triple.is_empty() || prefixes.split(' ').any(|prefix| triple.starts_with(prefix))
    };
    let is_x86_32 = may_be("i386 i486 i586 i686");
    let is_x86 = is_x86_32 || may_be("x86_64 amd64");

    let constraints = module.names.lossy(asm.constraints);
    let (mut clobbers, operands): (Vec<&str>, Vec<&str>) =
        constraints.split(',').partition(|constraint| constraint.starts_with('~'));
    sort(&mut clobbers);
    // A memory clobber makes the statement a barrier as well.
    if asm.intel_dialect || clobbers.contains(&"~{memory}") {
        return false;
    }
    let is_in_place = is_x86 && matches!(operands[..], ["=r" | "=q", "0"]);
    let may_rotate = is_in_place && clobbers == ["~{cc}", "~{dirflag}", "~{flags}", "~{fpsr}"];

    let statements = statements(&module.names.lossy(asm.text));
    match statements.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [ROTATE_WORD | "rolw $$8 ${0:w}"] => may_rotate && width == 16,
        [ROTATE_WORD, "rorl $$16 $0", ROTATE_WORD] => may_rotate && width == 32,
        ["bswap %eax", "bswap %edx", "xchgl %eax %edx"] => {
            is_x86_32 && operands == ["=A", "0"] && width == 64
        }
        ["rev $0 $1"] => may_be("arm thumb") && operands == ["=l", "l"] && width == 32,
        [only] => {
            let words = only.split_once(' ');
            matches!(words, Some(("bswap" | "bswapl" | "bswapq", "$0" | "${0:q}")))
                && is_in_place
                && width.is_multiple_of(16)
        }
        _ => false,
    }
}

/// Each with one space between its words, and no commas.
fn statements(text: &str) -> Vec<String> {
    let tidied = text.split([';', '\n']).map(|statement| {
        let words = statement.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join(" ")
    });
    tidied.filter(|statement| !statement.is_empty()).collect()
}
