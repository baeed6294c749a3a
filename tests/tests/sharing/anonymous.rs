use std::fs;

use irpad_engine::{CHECK_BUDGET, Verdict, check_against, export};
use irpad_tests::{files_folder, output, run};

use crate::{AFTER, BEFORE, pair};

#[test]
fn no_secret_stays_and_a_second_run_changes_nothing() {
    for name in ["anonymize/everywhere.ll", "anonymize/strings.ll"] {
        let anonymous = output(fs::read(files_folder().join(name)).unwrap(), "anonymize");
        assert!(!anonymous.contains("secret") && !anonymous.contains("named_by"), "{anonymous}");
        assert!(!run(anonymous, "anonymize").steps[0].changed);
    }
}

#[test]
fn a_title_or_an_argument_keeps_none_of_the_users_words() {
    for title in ["secret on staging", "secret on f", "SecretPass on staging", "secret"] {
        let mut state = pair(BEFORE, AFTER);
        state.title = title.into();
        let arguments = ["<i8 1, i8 -2>", "[6 x i8] c\"secret\"", "secret", "1.5e-3"];
        state.view.trial.arguments = arguments.map(String::from).into();
        let state = export::anonymized(&state).unwrap().state;
        assert_eq!(state.title, "");
        assert_eq!(state.view.trial.arguments, ["<i8 1, i8 -2>", "", "", "1.5e-3"]);
    }
}

#[test]
fn a_fault_that_goes_or_comes_is_told() {
    let module = |result: &str| {
        format!(
            "@s = private constant [2 x i8] c\"no\"\n\
             define i8 @f() {{\n  %first = load i8, ptr @s\n  ret i8 {result}\n}}\n"
        )
    };
    let warning =
        |result| export::anonymized(&pair(&module("%first"), &module(result))).unwrap().warning;
    assert!(
        warning("97").unwrap().contains("the difference between the two versions no longer shows")
    );
    assert!(warning("110").unwrap().starts_with("anonymizing has brought in the difference"));
    assert_eq!(warning("0"), None);

    let kept = export::anonymized_keeping_strings(&pair(&module("%first"), &module("97"))).unwrap();
    assert_eq!(kept.warning.as_deref(), Some("not anonymized: 1 string constant"));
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
    let target = state.later_source.as_ref().unwrap();
    let step = check_against(&state.source, target, &state.request(), CHECK_BUDGET).steps.remove(0);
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
        let target = state.later_source.as_ref().unwrap();
        let report = check_against(&state.source, target, &state.request(), CHECK_BUDGET);
        assert_eq!(report.verdict, Some(Verdict::Unknown));
        let markdown = export::markdown_report(&state, "", &[], &report.steps);
        assert!(markdown.contains("the two disagree, but"), "{markdown}");
        assert!(export::lit_test(&state).unwrap().contains("CHECK: verdict: unknown"));
        assert!(export::alive2_pair(&state).unwrap().contains("; irpad-doubt: "));
    }
}
