//! What a timeline says of its versions, and the runs that come with a counterexample.

use irpad_engine::timeline::{Filter, Timeline};
use irpad_engine::{Counterexample, Ending, Execution, Launch, Replay, Report, Request};

const BUDGET: u64 = 2_000_000;

fn request(pipeline: &str) -> Request {
    let mut request = Request::default();
    request.pipeline = pipeline.into();
    request
}

fn timeline(source: &str, pipeline: &str) -> (Report, Timeline) {
    let (report, timeline) = Timeline::of_pipeline(source.as_bytes(), &request(pipeline), &|| 0.0);
    let timeline = timeline.unwrap_or_else(|| panic!("{:?}", report.diagnostics));
    (report, timeline)
}

fn pair(before: &str, after: &str) -> Timeline {
    let (report, timeline) = Timeline::of_pair(before.as_bytes(), after.as_bytes(), &request(""));
    timeline.unwrap_or_else(|| panic!("{:?}", report.diagnostics))
}

fn refuted(timeline: &Timeline) -> (Counterexample, Replay) {
    let mut functions = timeline.checks(BUDGET).flat_map(|step| step.functions);
    let mut found = functions.find_map(|function| function.counterexample).expect("a difference");
    let replay = *found.replay.take().expect("its replay");
    (found, replay)
}

/// `@f` with each of two bodies, which start on line 2.
fn refuted_bodies(signature: &str, bodies: [&str; 2], rest: &str) -> (Counterexample, Replay) {
    let [before, after] = bodies.map(|body| format!("define {signature} {{\n{body}\n}}\n{rest}"));
    refuted(&pair(&before, &after))
}

fn values(run: &Execution) -> Vec<String> {
    run.trace.iter().map(|it| format!("{}: {} = {}", it.location.line, it.name, it.value)).collect()
}

fn stop(run: &Execution) -> (Ending, Option<usize>) {
    (run.ending, run.diagnostics.last().and_then(|it| Some(it.location?.line)))
}

fn only(function: &str) -> Filter {
    let mut filter = Filter::default();
    filter.function = Some(function.into());
    filter
}

const SRC_AND_TGT: &str = "define i1 @src(i8 %x) {
  %next = add i8 %x, 1
  %grew = icmp sgt i8 %next, %x
  ret i1 %grew
}
define i1 @tgt(i8 %x) {
  %yes = icmp eq i8 %x, %x
  ret i1 %yes
}";

#[test]
fn src_and_tgt_are_replayed_and_can_be_launched() {
    let timeline = timeline(SRC_AND_TGT, "").1;
    let replay = refuted(&timeline).1;
    assert_eq!(values(&replay.before), ["2: %next = i8 -128", "3: %grew = i1 false"]);
    assert_eq!(values(&replay.after), ["7: %yes = i1 true"]);
    assert_eq!([&replay.before_function, &replay.after_function], ["@src", "@tgt"]);

    let mut launch = Launch::default();
    (launch.function, launch.arguments) = (Some("@src".into()), replay.arguments.unwrap());
    assert_eq!(launch.arguments, ["127"]);
    assert_eq!(timeline.interpret(0, &launch).result, replay.before.result);
}

#[test]
fn a_plain_check_finds_the_same_without_a_replay() {
    let report = irpad_engine::check(SRC_AND_TGT.as_bytes(), &request(""), BUDGET);
    let found = refuted(&timeline(SRC_AND_TGT, "").1).0;
    assert_eq!(report.steps[0].functions[0].counterexample, Some(found));
}

#[test]
fn a_step_is_replayed_between_its_own_versions() {
    let source = "define i1 @f() {
entry:
  %unused = add i8 1, 1
  br label %loop
loop:
  %last = phi ptr [ null, %entry ], [ %slot, %loop ]
  %slot = alloca i8
  %is_first = icmp eq ptr %last, null
  br i1 %is_first, label %loop, label %exit
exit:
  %same = icmp eq ptr %last, %slot
  ret i1 %same
}";
    let replay = refuted(&timeline(source, "dce,igc-move-static-allocas").1).1;
    let [before, after] = [&replay.before, &replay.after].map(values);
    assert_eq!([&before[0], &after[0]], ["6: %last = ptr null", "7: %slot = ptr %slot"]);
    let last = [before, after].map(|values| values[values.len() - 1].clone());
    assert_eq!(last, ["11: %same = i1 false", "11: %same = i1 true"]);
}

#[test]
fn each_of_two_sources_is_located_in_its_own_text() {
    let bodies = ["ret i8 0", "\n\n%q = udiv i8 0, %x\nret i8 %q"];
    let replay = refuted_bodies("i8 @f(i8 noundef %x)", bodies, "").1;
    assert_eq!(replay.before.result.as_deref(), Some("i8 0"));
    assert_eq!(stop(&replay.after), (Ending::UndefinedBehaviour, Some(4)));
    assert_eq!(replay.arguments.unwrap(), ["0"]);
}

#[test]
fn aliasing_is_replayed_and_cannot_be_launched() {
    let stores = "store i8 1, ptr %p\nstore i8 2, ptr %q\n%at = getelementptr i8, ptr %p, i64 0";
    let bodies =
        [&format!("{stores}\n%v = load i8, ptr %at\nret i8 %v"), &format!("{stores}\nret i8 1")];
    let (found, replay) = refuted_bodies("i8 @f(ptr %p, ptr %q)", bodies.map(String::as_str), "");
    let pointer = found.arguments[0].strip_prefix("%p = ").unwrap();
    assert!(pointer.contains("%mem"), "{pointer}");
    assert_eq!(values(&replay.before), [&format!("4: %at = {pointer}"), "5: %v = i8 2"]);
    assert_eq!(replay.after.buffers[0].contents, "[02]");
    assert_eq!(replay.arguments, None);
}

#[test]
fn a_buffer_of_its_own_can_be_launched() {
    let bodies = ["store i8 1, ptr %p\nret void", "store i8 2, ptr %p\nret void"];
    let replay = refuted_bodies("void @f(ptr %p)", bodies, "").1;
    let left = [&replay.before, &replay.after].map(|run| &run.buffers[0].contents);
    assert_eq!(left, ["[01]", "[02]"]);
    assert_eq!(replay.arguments.unwrap(), ["[1 x i8] zeroinitializer"]);
}

#[test]
fn a_global_holds_what_the_counterexample_says() {
    let bodies = ["%v = load i8, ptr @g\n%is = icmp eq i8 %v, 7\nret i1 %is", "ret i1 false"];
    let replay = refuted_bodies("i1 @f()", bodies, "@g = global i8 0").1;
    assert_eq!(values(&replay.before), ["2: %v = i8 7", "3: %is = i1 true"]);
    assert_eq!(replay.arguments, None);
}

#[test]
fn the_targets_run_ends_at_a_call_that_differs() {
    let bodies =
        ["call void @g(i8 1)\nret void", "%two = add i8 1, 1\ncall void @g(i8 %two)\nret void"];
    let replay = refuted_bodies("void @f()", bodies, "declare void @g(i8)").1;
    assert_eq!(values(&replay.after), ["2: %two = i8 2"]);
    assert_eq!(stop(&replay.after), (Ending::Diverged, Some(3)));
}

#[test]
fn a_call_that_does_not_return_is_located() {
    let bodies = ["call void @g()\nunreachable", "br label %again\nagain:\nbr label %again"];
    let replay = refuted_bodies("void @f()", bodies, "declare void @g() noreturn").1;
    assert_eq!(stop(&replay.before), (Ending::Halted, Some(2)));
    assert_eq!(replay.after.ending, Ending::Endless);
}

#[test]
fn freeze_chooses_what_showed_the_difference() {
    let bodies = ["ret i1 false", "%any = freeze i1 poison\nret i1 %any"];
    let replay = refuted_bodies("i1 @f()", bodies, "").1;
    assert_eq!(values(&replay.after), ["2: %any = i1 true"]);
    assert_eq!(replay.arguments, None);
}

#[test]
fn a_broken_promise_is_undefined_behaviour() {
    let before = "define i8 @f(i8 %x) {\nret i8 0\n}";
    let (found, replay) = refuted(&pair(before, &before.replace("i8 %x", "i8 returned %x")));
    assert!(found.after.starts_with("is undefined"), "{}", found.after);
    assert_eq!(replay.after.ending, Ending::UndefinedBehaviour);
}

#[test]
fn a_long_trace_is_cut_and_the_run_goes_on() {
    let counting = "br label %loop\nloop:\n%i = phi i32 [0, %0], [%next, %loop]
        %next = add i32 %i, 1\n%done = icmp eq i32 %next, 900
        br i1 %done, label %end, label %loop\nend:\nret i32 %next";
    let run = refuted_bodies("i32 @f()", ["ret i32 0", counting], "").1.after;
    assert_eq!((run.trace.len(), run.result.as_deref()), (2000, Some("i32 900")));
    assert_eq!(run.diagnostics[0].message, "the trace ends after 2000 values");
}

#[test]
fn a_pointer_into_an_alloca_is_named_after_it() {
    let body = "%slot = alloca i32\n%high = getelementptr i8, ptr %slot, i64 2\nret i8 0";
    let expected = ["2: %slot = ptr %slot", "3: %high = ptr getelementptr (i8, ptr %slot, i64 2)"];
    assert_eq!(values(&refuted_bodies("i8 @f()", [body, "ret i8 1"], "").1.before), expected);

    let mut launch = Launch::default();
    launch.trace = true;
    let timeline = timeline(&format!("define i8 @f() {{\n{body}\n}}"), "").1;
    assert_eq!(values(&timeline.interpret(0, &launch)), expected);
}

#[test]
fn replays_end_as_the_counterexamples_of_the_file_tests_say() {
    let mut count = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/files/check")).unwrap() {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
        if !source.starts_with("; RUN") || !source.contains("@tgt") {
            continue;
        }
        for function in timeline(&source, "").1.checks(BUDGET).flat_map(|step| step.functions) {
            let Some(found) = function.counterexample else { continue };
            let (name, replay) = (function.name, found.replay.expect("a replay"));
            for (said, run) in [(found.before, replay.before), (found.after, replay.after)] {
                let is_undefined = run.ending == Ending::UndefinedBehaviour;
                assert_eq!(said.starts_with("is undefined"), is_undefined, "{name} {said}");
                if said.starts_with("returns ") && !said.contains("%local") {
                    assert_eq!(said.strip_prefix("returns "), run.result.as_deref(), "{name}");
                }
            }
            count += 1;
        }
    }
    assert!(count > 20, "only {count} counterexamples");
}

#[test]
fn a_finding_names_the_step_that_introduced_it() {
    let source = "define void @f(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %count = add i32 1, 1
  %unused = add i32 %old, 1
  br label %late
late:
  %slot = alloca i8, i32 %count
  store ptr %slot, ptr %p
  store i32 %old, ptr %slot
  ret void
}";
    let report = timeline(source, "dce,sccp,verify,igc-verify<strict>").0;
    let found = report.diagnostics.iter();
    let found =
        found.filter_map(|it| Some((it.location?.line, it.finding.as_ref()?.introduced_by)));
    assert_eq!(found.collect::<Vec<_>>(), [(2, None), (7, Some(1))]);
}

const TWO_FUNCTIONS: &str = "define i32 @pick(i1 %c, i32 %x) nounwind {
entry:
  %unused = add i32 %x, 1
  br i1 %c, label %yes, label %no, !note !0
yes:
  ret i32 %x
no:
  ret i32 0
}
define spir_kernel void @fill(ptr %out, float %with) {
  store float %with, ptr %out
  ret void
}
!0 = !{}";

#[test]
fn each_line_has_its_origin() {
    let (mut report, timeline) = timeline(TWO_FUNCTIONS, "dce");
    let sheet = timeline.sheet(1, &Filter::default(), &mut report);
    let origins = |text: &str| -> Vec<&[u32]> {
        let line = sheet.text.lines().position(|line| line.contains(text)).unwrap() as u32 + 1;
        sheet.origins.chunks(4).filter(|it| it[0] == line).map(|it| &it[1..]).collect()
    };
    assert_eq!(origins("br i1"), [[0, 4, 4]]);
    assert_eq!(origins("store"), [[0, 11, 11]]);

    let timeline = pair("define i8 @f() {\nret i8 0\n}", "\n\ndefine i8 @f() {\nret i8 1\n}");
    let sheet = timeline.sheet(1, &only("@f"), &mut Report::default());
    assert_eq!(sheet.origins.chunks(4).last().unwrap(), [2, 1, 4, 4]);
}

#[test]
fn a_filter_hides_only_what_it_names() {
    let (mut report, timeline) = timeline(TWO_FUNCTIONS, "");
    let mut shown = |change: fn(&mut Filter)| {
        let mut filter = Filter::default();
        change(&mut filter);
        let text = timeline.sheet(0, &filter, &mut report).text;
        ["@pick", "@fill", "!note", "nounwind"].map(|word| text.contains(word))
    };
    assert_eq!(shown(|_| ()), [true; 4]);
    assert_eq!(shown(|it| it.hide_debug_info = true), [true; 4]);
    assert_eq!(shown(|it| it.hide_metadata = true), [true, true, false, true]);
    assert_eq!(shown(|it| it.hide_attributes = true), [true, true, true, false]);
    assert_eq!(shown(|it| *it = only("@fill")), [false, true, false, false]);
    assert_eq!(shown(|it| *it = only("@absent")), [false; 4]);
}

#[test]
fn debug_info_is_hidden_apart_from_other_metadata() {
    let source = r#"define void @f() !dbg !3 {
  ret void, !dbg !4, !note !5
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !6, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !{}
!6 = !DISubroutineType(types: !5)"#;
    let (mut report, timeline) = timeline(source, "");
    for hides_debug_info in [true, false] {
        let mut filter = Filter::default();
        (filter.hide_debug_info, filter.hide_metadata) = (hides_debug_info, !hides_debug_info);
        let text = timeline.sheet(0, &filter, &mut report).text;
        assert_eq!(text.contains("!DI"), !hides_debug_info, "{text}");
        assert_eq!(text.contains("!note"), hides_debug_info, "{text}");
    }
}

#[test]
fn each_node_of_a_graph_has_the_line_of_its_block() {
    let (mut report, timeline) = timeline(TWO_FUNCTIONS, "dce");
    for version in [0, 1] {
        let (graph, lines) = timeline.control_flow(version, &only("@pick")).unwrap();
        let text = timeline.sheet(version, &only("@pick"), &mut report).text;
        let label = |&line: &u32| text.lines().nth(line as usize - 1)?.split(':').next();
        assert_eq!(lines.iter().filter_map(label).collect::<Vec<_>>(), ["entry", "yes", "no"]);
        let edges: Vec<_> = graph.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        assert_eq!((graph.nodes.len(), edges), (3, vec![(0, 1), (0, 2)]));
    }
    assert_eq!(timeline.control_flow(0, &only("@fill")).unwrap().1, [2]);
    assert!(timeline.control_flow(0, &Filter::default()).is_none());
}

#[test]
fn functions_say_what_changed_and_what_they_take() {
    let timeline = timeline(TWO_FUNCTIONS, "dce").1;
    let functions = timeline.functions(0, 1);
    let facts: Vec<_> =
        functions.iter().map(|it| (&*it.name, it.is_changed, it.is_kernel)).collect();
    assert_eq!(facts, [("@pick", true, false), ("@fill", false, true)]);
    assert_eq!(functions[1].parameters[1].text, "float %with");
    for function in functions {
        let mut launch = Launch::default();
        launch.arguments = function.parameters.into_iter().map(|it| it.example).collect();
        launch.function = Some(function.name);
        assert_eq!(timeline.interpret(1, &launch).ending, Ending::Returned);
    }
}
