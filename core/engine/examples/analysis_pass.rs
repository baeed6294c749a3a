//! Writes a pass that asks an analysis, and proves the result right.

use irpad_analysis::known_bits;
use irpad_exec::{Descent, Verdict, check_modules};
use irpad_ir::{BinaryOp, Module, Op};
use irpad_passes::{Care, Context, Invocation, Pass};

static UNSIGNED_DIVISION: Pass = Pass::new("unsigned-division", unsigned_division);

/// `sdiv` becomes `udiv` where neither operand can be negative.
fn unsigned_division(module: &mut Module, _: &mut Context) {
    for function in module.definitions() {
        let mut editor = module.edit(function);
        for inst in editor.all_insts().collect::<Vec<_>>() {
            let f = editor.view();
            if f.op(inst) == Op::Binary(BinaryOp::SDiv)
                && f.operands(inst).iter().all(|&operand| known_bits(f, operand).is_non_negative())
            {
                editor.set_op(inst, Op::Binary(BinaryOp::UDiv));
            }
        }
    }
}

const SOURCE: &str = "
define i8 @thirds(i8 %x) {
  %half = lshr i8 %x, 1
  %a = sdiv i8 %half, 3
  %b = sdiv i8 %x, 3
  %sum = add i8 %a, %b
  ret i8 %sum
}";

fn main() {
    let parsed = irpad_syntax::parse(SOURCE.as_bytes(), Default::default());
    let source = parsed.module.expect("the source can be read");
    let mut target = source.clone();
    let pipeline = [Invocation { pass: &UNSIGNED_DIVISION, options: Vec::new() }];
    irpad_passes::run(&mut target, &pipeline, Care::EachStep, &|| 0.0);

    let text = target.print();
    assert!(text.contains("%a = udiv") && text.contains("%b = sdiv"));
    print!("{text}");

    let checks = check_modules(&source, &target, Descent::Step, 1_000_000);
    assert!(matches!(checks[0].verdict, Verdict::Proved(_)));
}
