use crate::Request;
use crate::timeline::{Filter, Timeline};

/// The changed lines of a unified diff, with `[` and `]` round the marks.
fn changes(timeline: Option<Timeline>) -> Vec<String> {
    let sheet = timeline.unwrap().diff(0, 1, &Filter::default()).unified();
    let mut text = sheet.text;
    for mark in sheet.marks.chunks(2).rev() {
        text.insert(mark[1] as usize, ']');
        text.insert(mark[0] as usize, '[');
    }
    let lines = sheet.changes.chars().zip(text.lines()).filter(|line| line.0 != ' ');
    lines.map(|(change, line)| format!("{change}{}", line.trim())).collect()
}

fn of_pair(before: &str, after: &str) -> Vec<String> {
    let function = |body| format!("define i8 @f(i8, i8) {{\n{body}\n}}").into_bytes();
    changes(Timeline::of_pair(&function(before), &function(after), &Request::default()).1)
}

fn of_pass(source: &str, pipeline: &str) -> Vec<String> {
    let request = Request { pipeline: pipeline.to_owned(), ..Request::default() };
    changes(Timeline::of_pipeline(source.as_bytes(), &request, &|| 0.0).1)
}

#[test]
fn renumbered_values_and_blocks_are_not_changes() {
    let before =
        "%3 = add i8 %0, 1\n%4 = add i8 %1, 1\nbr label %5\n5:\n%6 = mul i8 %4, %4\nret i8 %6";
    let after = "%3 = add i8 %1, 1\nbr label %4\n4:\n%5 = mul i8 %3, %3\nret i8 %5";
    assert_eq!(of_pair(before, after), ["-%3 = add i8 %0, 1"]);
    let source = format!("define i8 @f(i8, i8) {{\n{before}\n}}");
    assert_eq!(of_pass(&source, "dce"), ["-%3 = add i8 %0, 1"]);
}

#[test]
fn another_operand_is_a_change_whatever_its_number() {
    let changed = of_pair("%3 = sub i8 %0, %1\nret i8 %3", "%3 = sub nsw i8 %1, %1\nret i8 %3");
    assert_eq!(changed, ["-%3 = sub i8 [%0], %1", "+%3 = sub [nsw] i8 [%1], %1"]);
    let same_text =
        of_pair("%3 = add i8 %0, 1\n%4 = mul i8 %1, 2\nret i8 %3", "%3 = mul i8 %1, 2\nret i8 %3");
    assert_eq!(same_text, ["-%3 = add i8 %0, 1", "-ret i8 [%3]", "+ret i8 [%3]"]);
}

#[test]
fn names_that_differ_in_a_digit_are_told_apart() {
    let code = |result| format!("%x1 = add i8 %0, 1\n%x2 = add i8 %0, 2\nret i8 {result}");
    assert_eq!(of_pair(&code("%x1"), &code("%x2")), ["-ret i8 [%x1]", "+ret i8 [%x2]"]);
}

#[test]
fn a_long_diff_leaves_out_what_is_far_from_a_change() {
    let fences = "fence seq_cst\n".repeat(100);
    let source = format!("define void @f() {{\n{fences}%x = add i8 1, 1\n{fences}ret void\n}}");
    let expected = ["=; 96 unchanged lines", "-%x = add i8 1, 1", "=; 98 unchanged lines"];
    assert_eq!(of_pass(&source, "dce"), expected);
}
