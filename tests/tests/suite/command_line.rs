//! The `irpad` binary as a shell sees it: streams, files and exit statuses.

use std::fs;
use std::io::Write;
use std::process::{Output, Stdio};

use irpad_tests::irpad;

const KERNEL: &str = "define i32 @f(ptr %p) {\n  %x = load i32, ptr %p, align 4\n  ret i32 %x\n}\n";

fn run(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = irpad();
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A command that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn exit_statuses() {
    let fence = "define void @f() {\n  fence seq_cst\n  ret void\n}\n";
    let cases: [(&[&str], &str, i32, &str); 8] = [
        (&["opt", "-S", "-"], KERNEL, 0, KERNEL),
        (&["opt", "-passes", "function(verify)", "-verify-each", "-disable-output"], KERNEL, 0, ""),
        (&["opt", "--igc-verify"], fence, 1, fence),
        (&["opt"], "define", 1, ""),
        (&["opt", "no/such/file.ll"], "", 1, ""),
        (&["opt", "-passes=nothing"], KERNEL, 2, ""),
        (&["opt", "--llvm-version", "9"], KERNEL, 2, ""),
        (&["optimise"], KERNEL, 2, ""),
    ];
    for (arguments, input, status, printed) in cases {
        let output = run(arguments, input.as_bytes());
        assert_eq!(
            (output.status.code(), text(&output.stdout)),
            (Some(status), printed),
            "{arguments:?}"
        );
    }
}

#[test]
fn the_pointer_flags_of_igc_opt_choose_the_dialect() {
    let opaque = run(&["opt", "--opaque-pointers"], KERNEL.replace("ptr", "i32*").as_bytes());
    assert_eq!(text(&opaque.stdout), KERNEL);
    let typed =
        run(&["opt", "--typed-pointers", "--inject-printf"], b"define void @f() { ret void }");
    assert!(text(&typed.stdout).contains("@printf(i8 addrspace(2)*, ...)"));
}

#[test]
fn changes_and_times_go_to_standard_error() {
    let passes = "-passes=strip-debug,inject-printf";
    let output = run(&["opt", passes, "-print-changed", "-time-passes"], KERNEL.as_bytes());
    let expected = format!(
        "*** IR Dump At Start ***\n{KERNEL}\
         *** IR Dump After strip-debug on [module] omitted because no change ***\n\
         *** IR Dump After inject-printf on [module] ***\n{}",
        text(&output.stdout)
    );
    let times = text(&output.stderr).strip_prefix(&expected).unwrap();
    let names: Vec<_> = times.lines().map(|line| line.split_once(" ms  ").unwrap().1).collect();
    assert_eq!(names, ["strip-debug", "inject-printf", "total"]);
}

#[test]
fn a_rejected_input_leaves_the_output_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.ll");
    let arguments = ["opt", "-o", path.to_str().unwrap()];
    assert!(run(&arguments, KERNEL.as_bytes()).status.success());
    assert!(!run(&arguments, b"define").status.success());
    assert_eq!(fs::read_to_string(&path).unwrap(), KERNEL);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_error_of_a_pass_leaves_every_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, source) =
        (folder.path().join("a.ll"), "; Mine.\ndefine void @f() { fence seq_cst ret void }");
    fs::write(&path, source).unwrap();
    for arguments in
        [["-passes=dot-cfg,igc-verify", "-o", "a.ll"], ["-passes=dot-cfg", "-o", "no/a.ll"]]
    {
        let output =
            irpad().current_dir(&folder).args(["opt", "a.ll"]).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(fs::read_to_string(&path).unwrap(), source);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn two_versions_are_written_to_two_files_or_to_none() {
    let folder = tempfile::tempdir().unwrap();
    let [before, after] = [1, 2].map(|it| format!("; Mine.\ndefine i8 @f() {{ ret i8 {it} }}"));
    fs::write(folder.path().join("a.ll"), &before).unwrap();
    fs::write(folder.path().join("b.ll"), after).unwrap();
    std::os::unix::fs::symlink("x", folder.path().join("link")).unwrap();
    for (first, second, status) in
        [("x", "x", 2), ("x", "./x", 2), ("link", "x", 2), ("a.ll", "no/b.ll", 1)]
    {
        let arguments = ["reduce", "a.ll", "b.ll", "--differs", "-o", first, "-o", second];
        let output = irpad().current_dir(&folder).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{first} {second}");
        assert_eq!(fs::read_to_string(folder.path().join("a.ll")).unwrap(), before);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }
}

#[test]
fn a_link_with_too_many_steps_gives_its_source_and_runs_none() {
    let mut state = irpad_engine::link::State::default();
    (state.source, state.pipeline) = (KERNEL.into(), "beignet,".repeat(5000));
    let opened = run(&["open", &irpad_engine::link::encode(&state)], b"");
    assert_eq!(text(&opened.stdout), KERNEL);
    assert!(text(&opened.stderr).contains("more than 1000 steps"));
}

#[cfg(unix)]
#[test]
fn links_and_pipes_are_written_through_and_not_replaced() {
    use std::os::unix::fs::{FileTypeExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [target, link, pipe] =
        ["target.ll", "link.ll", "pipe"].map(|name| folder.path().join(name));
    fs::write(&target, "old").unwrap();
    symlink(&target, &link).unwrap();
    run(&["opt", "-o", link.to_str().unwrap()], KERNEL.as_bytes());
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), KERNEL);

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        move || fs::read_to_string(pipe).unwrap()
    });
    run(&["opt", "-o", pipe.to_str().unwrap()], KERNEL.as_bytes());
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), KERNEL);
}

#[test]
fn a_closed_pipe_is_no_error_and_leaves_the_exit_status_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let function = |name, result| format!("define i8 @{name}() {{\n  ret i8 {result}\n}}\n");
    let files = [
        ("pair.ll", function("src", 0) + &function("tgt", 1)),
        ("main.ll", function("main", 7)),
        ("fence.ll", "define void @f() {\n  fence seq_cst\n  ret void\n}\n".to_owned()),
        ("log", include_str!("../../logs/planted.log").to_owned()),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let commands = [
        ("passes", 0),
        ("check log", 1),
        ("check log --json", 1),
        ("check log --step 8", 0),
        ("check pair.ll", 1),
        ("check main.ll", 3),
        ("run main.ll", 7),
        ("opt fence.ll -passes=igc-verify", 1),
    ];
    for (command, status) in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut irpad = irpad();
        let output =
            irpad.args(command.split(' ')).current_dir(&folder).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{command}");
        assert!(!text(&output.stderr).contains("pipe"), "{command}");
    }
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 40).unwrap();
    let output = run(&["opt", file.path().to_str().unwrap()], b"");
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("larger than 256 MB"));
}

#[test]
fn utf_16_is_read() {
    let marked = || "\u{feff}".encode_utf16().chain(KERNEL.encode_utf16());
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = marked().flat_map(order).collect();
        assert_eq!(text(&run(&["opt"], &bytes).stdout), KERNEL);
    }
}

#[test]
fn a_link_gives_back_its_source_byte_for_byte() {
    let source = b"; caf\xe9\r\nnot even IR";
    let made = run(&["link", "-igc-verify", "--base", "https://example.org/pad/#old"], source);
    let link = text(&made.stdout).trim();
    assert!(link.starts_with("https://example.org/pad/#") && !link.contains("#old"));
    for opened in [run(&["open", link], b""), run(&["open", "-"], &made.stdout)] {
        assert_eq!(opened.stdout, source);
        assert!(text(&opened.stderr).contains("igc-verify"));
    }
    let cut_off = run(&["open", &link[..link.len() - 5]], b"");
    assert_eq!((cut_off.status.code(), cut_off.stdout.len()), (Some(1), 0));
}

#[test]
fn every_pass_is_listed() {
    let listing = run(&["passes"], b"").stdout;
    for pass in irpad_engine::passes() {
        assert!(text(&listing).lines().any(|line| line.split(", ").next() == Some(&pass.name)));
    }
}

#[test]
fn only_the_first_remarks_of_each_step_are_shown() {
    let stores = "store i32 0, ptr %p\n".repeat(26);
    let input = format!("define void @f(ptr %p) {{\n{stores}ret void\n}}");
    let output = run(&["opt", "-passes=dse"], input.as_bytes());
    let log = text(&output.stderr);
    assert_eq!(log.lines().filter(|line| line.starts_with("remark")).count(), 20);
    assert!(log.ends_with("note: 20 of this step's 25 remarks are shown\n"), "{log}");
}

#[test]
fn completions_are_made_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let output = run(&["completions", shell], b"");
        let script = text(&output.stdout);
        assert!(script.contains("doctest") && script.contains("verify-each"), "{shell}");
    }
    assert_eq!(run(&["completions", "csh"], b"").status.code(), Some(2));
}

#[test]
#[cfg(unix)]
fn bash_completes_an_option() {
    let script = run(&["completions", "bash"], b"").stdout;
    let press_tab = "COMP_WORDS=(irpad doctest --bl) COMP_CWORD=2; _irpad irpad --bl doctest";
    let program = format!("{}\n{press_tab}; echo \"${{COMPREPLY[@]}}\"", text(&script));
    let output = std::process::Command::new("bash").args(["-c", &program]).output().unwrap();
    assert_eq!(text(&output.stdout), "--bless\n");
}
