//! `irpad doctest` on Markdown of every shape, and on our own documentation.

use std::fs;
use std::path::{Path, PathBuf};

use irpad_tests::irpad;

const SOURCE: &str = "define i8 @f(i8 %x) {\n  %dead = add i8 %x, 1\n  ret i8 %x\n}\n";
const RESULT: &str = "define i8 @f(i8 %x) {\n  ret i8 %x\n}\n";

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
    /// The file afterwards.
    markdown: String,
}

fn doctest(markdown: &str, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.md");
    fs::write(&path, markdown).unwrap();
    let output =
        irpad().current_dir(&folder).args(["doctest", "page.md"]).args(flags).output().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a file was left behind");
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    let markdown = fs::read_to_string(path).unwrap();
    Run { status: output.status.code().unwrap(), stdout, stderr, markdown }
}

fn demo(attributes: &str, source: &str) -> String {
    format!("```llvm\n; irpad-demo {attributes}\n{source}```\n")
}

fn record(output: &str) -> String {
    format!("```llvm\n; irpad-output\n{output}```\n")
}

/// `stale` fails and is left alone; blessing makes `fresh` of it, which passes.
#[track_caller]
fn assert_blessed(stale: &str, fresh: &str) {
    let checked = doctest(stale, &[]);
    assert_eq!((checked.status, &*checked.markdown), (1, stale), "{}", checked.stderr);
    let blessed = doctest(stale, &["--bless"]);
    assert_eq!((blessed.status, &*blessed.markdown), (0, fresh), "{}", blessed.stderr);
    let again = doctest(fresh, &[]);
    assert_eq!((again.status, &*again.stderr), (0, ""));
}

#[track_caller]
fn assert_output(demo: &str, output: &str) {
    assert_blessed(&format!("{demo}\n{}", record("")), &format!("{demo}\n{}", record(output)));
}

#[test]
fn a_stale_record_fails_with_a_diff() {
    let run = doctest(&(demo(r#"passes="dce""#, SOURCE) + &record(SOURCE)), &[]);
    assert_eq!((run.status, &*run.stdout), (1, "1 demo, 1 failed\n"));
    for part in ["stale", "page.md:9:1", "\n-  %dead = add i8 %x, 1\n"] {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
}

#[test]
fn blessing_keeps_every_other_byte() {
    let source = format!("{SOURCE}\ndeclare void @g()\n");
    let result = format!("{RESULT}\ndeclare void @g()\n");
    let page = |output: &str, prefix: &str, opening: &str, ending: &str| {
        let pair = demo(r#"passes="dce" theme="dark" readonly"#, &source) + "é\n" + &record(output);
        let lines = pair.lines().map(|line| format!("{prefix}{line}").trim_end().to_owned() + "\n");
        let part = opening.to_owned() + &lines.collect::<String>();
        format!("\u{feff}{part}\nProse  \t\n\n{part}\nno last line break").replace('\n', ending)
    };
    let containers = [
        ("", ""),
        ("  ", ""),
        ("> ", ""),
        ("   ", "1. a\n"),
        ("\t", "-\ta\n"),
        (">   > ", "> - a\n"),
    ];
    for (prefix, opening) in containers {
        for ending in ["\n", "\r\n"] {
            for old in ["", "old\n\nlines\n"] {
                let [stale, fresh] = [old, &result].map(|it| page(it, prefix, opening, ending));
                assert_blessed(&stale, &fresh);
            }
        }
    }
}

#[test]
fn a_tight_quote_and_tildes_are_kept() {
    let demo = demo(r#"passes="dce""#, SOURCE);
    let fresh = "> define i8 @f(i8 %x) {\n>   ret i8 %x\n> }\n";
    let [stale, fresh] = ["", fresh].map(|it| format!("{demo}>~~~~\n>; irpad-output\n{it}>~~~~~"));
    assert_blessed(&stale, &fresh);
}

#[test]
fn a_diff_is_recorded_as_one() {
    let diff = " define i8 @f(i8 %x) {\n-  %dead = add i8 %x, 1\n   ret i8 %x\n }\n";
    assert_output(&demo(r#"passes="dce" view="diff""#, SOURCE), diff);
}

#[test]
fn findings_listings_and_warnings_are_output() {
    let source = "define void @f() {\n  fence seq_cst\n  call void @g()\n  ret void\n}\n";
    let page = demo(r#"passes="print<domtree>,igc-verify""#, source) + &record("");
    let run = doctest(&page, &["--bless"]);
    assert_eq!((run.status, &*run.stdout), (0, "1 demo, 0 failed, 1 blessed\n"));
    let (_, comments) = run.markdown.split_once("declare void @g()\n").unwrap();
    assert!(comments.lines().all(|line| line.starts_with("; ") || line == "```"), "{comments}");
    for part in
        ["; DominatorTree for function: f\n", "; line 3: warning: ", "; line 2: error[opcode]: "]
    {
        assert!(comments.contains(part), "{comments}");
    }
    assert_eq!(doctest(&format!("More prose.\n\n{}", run.markdown), &[]).status, 0);
}

#[test]
fn elements_are_demos() {
    let raw = "define <2 x i8> @f() {\n\n  %dead = add i8 1, 1\n  ret <2 x i8> <i8 1, i8 2>\n}\n";
    let result = "define <2 x i8> @f() {\n  ret <2 x i8> <i8 1, i8 2>\n}\n";
    let escaped = raw.replace('<', "&lt;").replace('>', "&#62;");
    for element in [
        format!("<irpad-demo passes=\"dce\">\n{escaped}</irpad-demo>\n"),
        format!(
            "<irpad-demo id=\"a\" passes=\"sroa<modify-cfg>,dce\"><pre>{escaped}</pre></irpad-demo>\n"
        ),
        format!(
            "<div><irpad-demo\n passes=\"sroa&lt;modify-cfg&gt;,dce\">\n<xmp>\n{raw}</xmp>\n</irpad-demo></div>\n"
        ),
    ] {
        assert_output(&element, result);
        assert_output(
            &element.lines().map(|line| format!("> {line}\n")).collect::<String>(),
            result,
        );
    }
}

#[test]
fn what_only_mentions_a_demo_is_none() {
    let page = "`<irpad-demo>`\n\n<!--\n<irpad-demo>\n\n-->\n\n````\n```\n; irpad-demo\nx\n```\n````\n\n\
        ```html\n<irpad-demo>x</irpad-demo>\n```\n\n```\n; irpad-demonstration\n```\n";
    assert_eq!(doctest(page, &[]).stdout, "0 demos, 0 failed\n");
}

#[test]
fn a_record_is_the_very_next_block() {
    let page = demo("", SOURCE) + "```\n```\n" + &record("old\n");
    let run = doctest(&page, &["--bless"]);
    assert_eq!((run.status, run.markdown), (0, page));
    assert!(run.stderr.starts_with("warning: no demo"), "{}", run.stderr);
}

#[test]
fn mistakes_are_placed_in_the_markdown() {
    let quoted = "é\n\n> ```\n> ; irpad-demo\n> define void @f() {\n>   bogus\n> }\n> ```\n";
    let cases = [
        (quoted.to_owned(), "6:5", "bogus"),
        (quoted.replace('\n', "\r\n"), "6:5", "bogus"),
        (demo(r#"passes="dce,nothing""#, SOURCE), "2:26", "nothing"),
        (demo(r#"passes="sroa&lt;""#, SOURCE), "2:22", "sroa&lt"),
        (demo(r#"readonly pases="dce""#, SOURCE), "2:23", "unknown attribute 'pases'"),
        (demo(r#"passes="dce"#, SOURCE), "2:14", "never closed"),
        (demo(r#"view="plot""#, SOURCE), "2:14", "output, diff"),
        (demo("view=run function=g", SOURCE), "3:1", "no function '@g'"),
        (demo("readonly readonly", SOURCE), "2:23", "twice"),
        (demo("", SOURCE) + "```\n; irpad-output\n\nProse.\n", "9:1", "never closed"),
        ("<irpad-demo>\n@g = global &lt;2 x i8&gt; bogus\n</irpad-demo>".into(), "2:28", "bogus"),
        ("<irpad-demo>\n@g = global <1 x i8> <i8 1>\n</irpad-demo>".into(), "2:22", "&lt;"),
        ("<irpad-demo>\n".into(), "1:1", "no </irpad-demo>"),
    ];
    for (page, position, words) in cases {
        let run = doctest(&page, &["--bless"]);
        assert_eq!((run.status, &run.markdown), (1, &page));
        let is_told = run.stderr.contains(&format!("page.md:{position}\n"));
        assert!(is_told && run.stderr.contains(words), "{page}\n{}", run.stderr);
    }
}

#[test]
fn an_unclosed_record_never_takes_the_prose_up_to_a_later_fence() {
    let start = demo("", SOURCE) + "```llvm\n; irpad-output\n\n## Next\n\nProse.\n\n";
    let (named, bare) = ("```sh\nls\n```\n\nEnd.\n", "```\nls\n```\n\nEnd.\n");
    let rests = [named, bare, &bare.repeat(2), &format!("{bare}{named}"), &demo("", SOURCE)];
    for rest in rests {
        for prefix in ["", "> "] {
            let page: String =
                (start.clone() + rest).lines().map(|it| format!("{prefix}{it}\n")).collect();
            let run = doctest(&page, &["--bless"]);
            assert_eq!((run.status, &run.markdown), (1, &page));
            assert!(run.stderr.contains("never closed"), "{}", run.stderr);
        }
    }
}

#[test]
fn one_failure_stops_nothing_else() {
    let page =
        |output| demo("", "bogus\n") + &record("old\n") + &demo("", RESULT) + &record(output);
    let run = doctest(&page(""), &["missing.md", "--bless"]);
    assert_eq!((run.status, &*run.stdout), (1, "2 demos, 1 failed, 1 blessed\n"));
    assert_eq!(run.markdown, page(RESULT));
    assert!(run.stderr.contains("cannot read missing.md"));
}

#[test]
fn a_file_cut_anywhere_is_no_crash() {
    let page = "> <irpad-demo passes=\"é&lt;\"><pre>é&amp;</pre><xmp>é</xmp></irpad-demo>\r\n\n\
        -\t```\n\t; irpad-demo view=\"diff\"\n\t\t; é\n\t```\n\t```\n\t; irpad-output\n\t\té\n\t```";
    let folder = tempfile::tempdir().unwrap();
    let mut command = irpad();
    for (cut, letter) in page.char_indices() {
        let without = format!("{}{}", &page[..cut], &page[cut + letter.len_utf8()..]);
        for (name, text) in [("start", &page[..cut]), ("without", &without)] {
            fs::write(folder.path().join(format!("{name}-{cut}.md")), text).unwrap();
        }
    }
    let files = markdown_files(folder.path());
    let output = command.args(["doctest", "--bless"]).args(files).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
}

fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    irpad_tests::files_with_extension(folder, "md")
}

#[test]
fn our_documentation_is_fresh() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = markdown_files(&root.join("docs"));
    let output = irpad().arg("doctest").arg(root.join("README.md")).args(files).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.is_empty(), "{said}");
    assert!(!output.stdout.starts_with(b"0 demos"));
}

#[test]
fn each_view_has_a_record() {
    let wrong = format!("{SOURCE}; irpad-after\n{}", RESULT.replace("ret i8 %x", "ret i8 0"));
    let cases = [
        ("passes=dce check", SOURCE, "; verdict: proved"),
        ("check", &wrong, "+  ret i8 0\n }\n; @f: differs\n;   %x = i8"),
        ("passes='verify,dce' view=steps", SOURCE, "; after dce\n define"),
        ("passes=dot-cfg", SOURCE, "digraph"),
        (
            "passes=dce view=run function=f args=\"7\"",
            SOURCE,
            "; before: returns i8 7\n; after:  returns i8 7",
        ),
        ("passes=print<domtree> view=listing", SOURCE, "; irpad-output\n; "),
    ];
    for (attributes, source, part) in cases {
        let blessed = doctest(&(demo(attributes, source) + &record("")), &["--bless"]);
        assert!(blessed.markdown.contains(part), "{}{}", blessed.markdown, blessed.stderr);
        assert_eq!(doctest(&blessed.markdown, &[]).status, 0);
    }
}
