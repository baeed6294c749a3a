//! The driver, with a pass that breaks the module.

use irpad_ir::Module;
use irpad_passes::{Care, Context, Invocation, Pass, parse_pipeline};

static REMOVES_TERMINATORS: Pass =
    Pass { name: "broken", summary: "", origin: "", options: &[], run: remove_terminators };

fn remove_terminators(module: &mut Module, _: &mut Context) {
    for function in module.definitions() {
        let mut editor = module.edit(function);
        let terminator = editor.terminator(editor.entry()).unwrap();
        editor.remove(terminator);
    }
}

#[test]
fn a_step_that_fails_keeps_the_steps_before_it() {
    let source = b"define void @f() { ret void }";
    let mut module = irpad_syntax::parse(source, Default::default()).module.unwrap();
    let untouched = module.clone();
    let mut pipeline = parse_pipeline("strip-debug,inject-printf,verify").unwrap();
    pipeline.insert(2, Invocation { pass: &REMOVES_TERMINATORS, options: Vec::new() });

    let steps = irpad_passes::run(&mut module, &pipeline, Care::EachStep, &|| 0.0);

    let outcomes: Vec<_> = steps.iter().map(|step| (step.changed, step.failed)).collect();
    assert_eq!(outcomes, [(false, false), (true, false), (true, true)]);
    assert!(steps[2].diagnostics[0].message.starts_with("broken left invalid IR"));
    assert_eq!(module.print(), irpad_tests::output(source, "inject-printf"));
    assert_eq!(steps[0].snapshot.as_ref().unwrap().print(), untouched.print());
}
