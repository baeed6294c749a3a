use std::fs;

use irpad_engine::{CHECK_BUDGET, Verdict, check_against, export};
use irpad_tests::{files_folder, output, run};

use crate::{AFTER, BEFORE, pair};

#[test]
fn only_a_string_constant_keeps_a_secret_and_a_second_run_changes_nothing() {
    let source = fs::read(files_folder().join("anonymize/everywhere.ll")).unwrap();
    let anonymous = output(source, "anonymize");
    assert_eq!(anonymous.matches("secret").count(), 1, "{anonymous}");
    assert!(anonymous.contains("c\"secret\\00\""));
    assert!(!run(anonymous, "anonymize").steps[0].changed);
}

#[test]
fn two_versions_pair_up_whatever_their_order() {
    let function = |name: &str, result: u8| {
        format!("define i8 @{name}(i8 %secret) {{\n  ret i8 {result}\n}}\n")
    };
    let before = [function("secret_a", 1), function("secret_b", 2)].concat();
    let after =
        [function("secret_c", 1), function("secret_b", 3), function("secret_a", 1)].concat();
    let mut state = pair(&before, &after);
    state.title = "GVNPass on secret_b".into();
    state.view.filter.function = Some("@secret_b".into());
    state.view.trial.function = Some("@secret_c".into());
    state.view.trial.arguments = vec!["1".into(), "@secret_a".into()];

    let state = export::anonymized(&state).unwrap().state;
    let sources: Vec<_> = state.sources().map(String::from_utf8_lossy).collect();
    assert!(!format!("{sources:?} {state:?}").contains("secret"));
    assert_eq!((&*state.title, state.view.filter.function.as_deref()), ("GVNPass", Some("@f2")));
    let later = state.later_source.as_ref().unwrap();
    let step = check_against(&state.source, later, &state.request(), CHECK_BUDGET).steps.remove(0);
    let verdicts: Vec<_> = step.functions.iter().map(|it| (&*it.name, it.verdict)).collect();
    assert_eq!(verdicts, [("@f2", Some(Verdict::Differs)), ("@f3", None)]);
}

#[test]
fn a_logs_doubt_outlives_the_comments_and_loses_its_names() {
    let doubt = "; irpad-doubt: the log does not show @secret\n";
    let hint = "!acme = !{!0}\n!0 = !{!\"hint\"}\n";
    let state = pair(&format!("; a remark\n{doubt}{BEFORE}{hint}"), AFTER);
    let stripped = export::without_metadata(&state).unwrap();
    assert_eq!(stripped.source, format!("{doubt}{BEFORE}").as_bytes());
    let anonymous = export::anonymized(&state).unwrap().state;
    assert!(anonymous.sources().all(|source| !String::from_utf8_lossy(source).contains("secret")));
    for state in [stripped, anonymous] {
        let later = state.later_source.as_ref().unwrap();
        let report = check_against(&state.source, later, &state.request(), CHECK_BUDGET);
        assert_eq!(report.verdict, Some(Verdict::Unknown));
        let markdown = export::markdown_report(&state, "", &[], &report.steps);
        assert!(markdown.contains("the two disagree, but"), "{markdown}");
        assert!(export::lit_test(&state).unwrap().contains("CHECK: verdict: unknown"));
        assert!(export::alive2_pair(&state).unwrap().contains("; irpad-doubt: "));
    }
}
