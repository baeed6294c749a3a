//! Writes a pass, runs it beside one of irpad's, and proves the result right.

use irpad_exec::{Descent, Verdict, check_modules};
use irpad_ir::{BinaryOp, Module, Op, verify};
use irpad_passes::{Care, Context, Invocation, Pass, parse_pipeline};

static DOUBLE_BY_SHIFT: Pass = Pass::new("double-by-shift", double_by_shift);

/// `x + x` becomes `x << 1`, except in one bit, where that shift would be poison.
fn double_by_shift(module: &mut Module, _: &mut Context) {
    for function in module.definitions() {
        let mut editor = module.edit(function);
        for inst in editor.all_insts().collect::<Vec<_>>() {
            if let (Op::Binary(BinaryOp::Add), &[x, y]) = (editor.op(inst), editor.operands(inst))
                && x == y
                && editor.before(inst).lane_width(x) > 1
            {
                let shifted = editor.before(inst).shl(x, 1);
                editor.replace(inst, shifted);
            }
        }
    }
}

const SOURCE: &str = "
define i32 @twice(i32 %x) {
  %unused = mul i32 %x, %x
  %sum = add i32 %x, %x
  ret i32 %sum
}";

fn main() {
    let parsed = irpad_syntax::parse(SOURCE.as_bytes(), Default::default());
    let before = parsed.module.expect("the source can be read");
    assert!(parsed.diagnostics.is_empty() && verify(&before).is_empty());

    let mut pipeline = parse_pipeline("dce").expect("dce is in the table");
    pipeline.push(Invocation { pass: &DOUBLE_BY_SHIFT, options: Vec::new() });
    let mut after = before.clone();
    let steps = irpad_passes::run(&mut after, &pipeline, Care::EachStep, &|| 0.0);
    assert!(steps.iter().all(|step| step.changed && !step.failed));

    let text = after.print();
    assert!(text.contains("shl i32 %x, 1"));
    print!("{text}");

    let checks = check_modules(&before, &after, Descent::Step, 1_000_000);
    assert!(matches!(checks[0].verdict, Verdict::Proved(_)));
}
