//! The driver, its snapshots, and the origins that outlast it.

use irpad_ir::{Entity, Module, Position};
use irpad_passes::{Care, Context, Invocation, Pass, parse_pipeline};

static REMOVES_TERMINATORS: Pass = Pass::new("broken", remove_terminators);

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

static GROWS: Pass = Pass::new("grows", |module, _| {
    let mut editor = module.edit(module.definitions()[0]);
    let end = editor.terminator(editor.entry()).unwrap();
    let (data, origin) = (editor.data(end), editor.origin(end));
    for _ in 0..1_100_000 {
        let copy = editor.at(Position::Before(end), origin).insert(data, &[]);
        editor.remove(copy);
    }
});

#[test]
fn a_pipeline_that_keeps_making_instructions_is_stopped() {
    let source = b"define void @f() { ret void }";
    let mut module = irpad_syntax::parse(source, Default::default()).module.unwrap();
    let pipeline = vec![Invocation { pass: &GROWS, options: Vec::new() }; 100];
    let steps = irpad_passes::run(&mut module, &pipeline, Care::AtTheEnd, &|| 0.0);
    assert_eq!(Vec::from_iter(steps.iter().map(|step| step.failed)), [false, true]);
    assert!(steps[1].diagnostics[0].message.contains("more than 2000100 instructions"));
}

#[test]
fn origins_lead_from_the_output_back_to_the_source() {
    let source = "define void @f(ptr %p, i128 %a, i128 %b) {
        %sum = add i128 %a, %b
        %less = icmp ult i128 %sum, %a
        store i1 %less, ptr %p
        ret void
    }";
    let mut module = irpad_syntax::parse(source.as_bytes(), Default::default()).module.unwrap();
    let pipeline = parse_pipeline("expand-large-integers").unwrap();
    irpad_passes::run(&mut module, &pipeline, Care::AtTheEnd, &|| 0.0);

    let mut printed = Vec::new();
    let output = module.print_with(&mut |entity, range| printed.push((entity, range)));
    let sources_of = |start: &str| {
        let found = printed.iter().find(|(_, range)| output[range.clone()].starts_with(start));
        let Some(&(Entity::Inst(function, inst), _)) = found else {
            panic!("no {start} in {output}")
        };
        let spans = module.body(function).unwrap().spans(inst);
        spans.map(|span| &source[span.range()]).collect::<Vec<_>>()
    };
    let (sum, less) = ("%sum = add i128 %a, %b", "%less = icmp ult i128 %sum, %a");
    assert_eq!(sources_of("%sum.hi"), [sum]);
    // The carry and the comparison of the low chunks are one instruction.
    assert_eq!(sources_of("%sum.overflowed"), [sum, less]);
}
