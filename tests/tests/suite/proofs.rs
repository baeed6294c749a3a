//! The expansions of wide integers, proved for all inputs.

use irpad_exec::{Proof, prove};
use irpad_ir::Module;
use irpad_tests::output;

const BUDGET: u64 = 10_000_000;

fn parsed(text: &str) -> Module {
    irpad_syntax::parse(text.as_bytes(), Default::default()).module.expect("a module")
}

fn proof(before: &str, after: &str) -> Proof {
    let (before, after) = (parsed(before), parsed(after));
    let function = |module: &Module| module.find_global("f").expect("@f");
    prove((&before, function(&before)), (&after, function(&after)), BUDGET)
}

/// `T` in `instruction` stands for the type of `%a` and `%b`.
fn function(instruction: &str, ty: &str) -> String {
    let result = if instruction.starts_with("icmp") { "i1" } else { ty };
    let instruction = instruction.replace('T', ty);
    format!(
        "define {result} @f({ty} %a, {ty} %b, i1 %c) {{\n%r = {instruction}\nret {result} %r\n}}"
    )
}

fn assert_proved(source: &str, pipeline: &str) {
    let after = output(source, pipeline);
    assert_ne!(after, output(source, ""), "{source}");
    assert_eq!(proof(source, &after), Proof::Proved, "{source}\n{after}");
}

fn assert_expansions_proved(instructions: impl IntoIterator<Item = impl AsRef<str>>) {
    for instruction in instructions {
        for ty in ["i128", "i256"] {
            assert_proved(&function(instruction.as_ref(), ty), "expand-large-integers");
        }
    }
}

#[test]
fn sums_and_differences() {
    assert_expansions_proved(["add T %a, %b", "sub T %a, %b"]);
}

#[test]
fn logic_and_select() {
    assert_expansions_proved(["and", "or", "xor"].map(|op| format!("{op} T %a, %b")));
    assert_expansions_proved(["select i1 %c, T %a, T %b"]);
}

#[test]
fn comparisons() {
    let predicates = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
    assert_expansions_proved(predicates.map(|predicate| format!("icmp {predicate} T %a, %b")));
}

#[test]
fn shifts() {
    for op in ["shl", "lshr", "ashr"] {
        let amounts = ["0", "1", "63", "64", "65", "127", "%b"];
        assert_expansions_proved(amounts.map(|amount| format!("{op} T %a, {amount}")));
    }
}

#[test]
fn odd_widths_vectors_and_big_endian() {
    for instruction in ["add T %a, %b", "ashr T %a, %b"] {
        assert_proved(&function(instruction, "i24"), "promote-integers");
        assert_proved(&function(instruction, "<2 x i5>"), "promote-integers");
        for layout in ["e", "E"] {
            let function = function(instruction, "<2 x i72>");
            assert_proved(
                &format!("target datalayout = \"{layout}\"\n{function}"),
                "expand-large-integers",
            );
        }
    }
}

#[test]
fn memory_and_external_calls() {
    let source = "declare i128 @g(i128)
        define void @f(ptr %p, ptr %q) {
          %x = load i128, ptr %p
          %y = call i128 @g(i128 %x)
          store i128 %y, ptr %q
          ret void
        }";
    for ty in ["i128", "i83"] {
        assert_proved(&source.replace("i128", ty), "expand-large-integers");
    }
}

#[test]
fn a_wrong_expansion_is_not_proved() {
    let wrong =
        output(function("sub T %a, %b", "i256"), "expand-large-integers").replacen("ult", "ule", 1);
    assert!(matches!(proof(&function("sub T %a, %b", "i256"), &wrong), Proof::Suspect(_)));
}

#[test]
fn the_padding_of_a_parameter_may_hold_anything() {
    let trusting = "define i32 @f(i32 %a, i32 %b, i1 %c) {\n%r = lshr i32 %a, 4\nret i32 %r\n}";
    assert!(matches!(proof(&function("lshr T %a, 4", "i24"), trusting), Proof::Suspect(_)));
}
