//! The dumps that Intel's compiler writes of the kernels in `kernels/`. In CI a missing `ocloc`
//! fails these tests; elsewhere they are listed as ignored.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use irpad_engine::log::{Log, Reader, STEP_BUDGET};
use irpad_engine::{Ending, INPUT_LIMIT, Launch, Request, Verdict, interpret};
use libtest_mimic::{Arguments, Trial};

const GLOBAL_SIZE: usize = 32;
const LOCAL_SIZE: usize = 16;
const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// A file's name and its text.
type Dump = (String, String);

fn main() {
    let is_skipped =
        Command::new("ocloc").arg("--help").output().is_err() && env::var_os("CI").is_none();
    let test = |name: String, body: Box<dyn FnOnce() + Send>| {
        let run = || {
            body();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(is_skipped)
    };
    let mut trials = Vec::new();
    for device in ["skl", "dg2"] {
        let name =
            |kernel| format!("every dump of {kernel}.cl for {device} leaves the same buffers");
        let (settings, local) =
            ("%struct.Settings { i32 3, float 0.0, i64 9 }", "[16 x i32] undef");
        let memory =
            move || all_leave(&compile("memory", device), &[settings, local, local], memory);
        let lanes =
            move || all_leave(&compile("lanes", device), &[&(FACTOR as i64).to_string()], lanes);
        trials
            .extend([test(name("memory"), Box::new(memory)), test(name("lanes"), Box::new(lanes))]);
    }
    trials.push(test("an honest compile passes".into(), Box::new(an_honest_compile_passes)));
    trials.push(test("a lost barrier is a race".into(), Box::new(a_lost_barrier_is_a_race)));
    trials.push(test("a wrong lowering differs".into(), Box::new(a_wrong_lowering_differs)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// In the order in which they were written.
fn compile(kernel: &str, device: &str) -> Vec<Dump> {
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("kernels/{kernel}.cl"));
    let mut ocloc = Command::new("ocloc");
    ocloc.args(["compile", "-device", device, "-options", "-cl-std=CL2.0", "-file"]).arg(source);
    ocloc.envs([("IGC_ShaderDumpEnable", "1"), ("IGC_ShaderDumpEnableAll", "1")]);
    let output = ocloc.env("IGC_DumpToCustomDir", folder.path()).current_dir(&folder).output();
    assert!(output.as_ref().is_ok_and(|it| it.status.success()), "{output:?}");
    let files = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name());
    let names: Vec<_> = files.map(|it| it.into_string().unwrap()).collect();
    let order = Reader::order(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let read =
        |name: &String| (name.clone(), fs::read_to_string(folder.path().join(name)).unwrap());
    order.into_iter().map(|at| read(&names[at])).collect()
}

fn input(id: usize) -> u32 {
    (id as u32 + 1).wrapping_mul(2_654_435_761) >> 6
}

fn memory(id: usize) -> u32 {
    let (start, x) = (id - id % LOCAL_SIZE, input(id));
    let mirror = LOCAL_SIZE - 1 - id % LOCAL_SIZE;
    let (other, largest) = (input(start + mirror), (start..start + LOCAL_SIZE).map(input).max());
    let constants = [2, 3, 5, 7][x as usize & 3] + 100 * (x % 3 + 1) + 5 + 9;
    other + other % 100 * 3 + mirror as u32 + largest.unwrap() + constants
}

fn lanes(id: usize) -> u32 {
    let start = id - id % 8;
    let largest = (start..start + 8).map(input).max().unwrap();
    let sum = (start..=id).map(input).sum::<u32>() + largest + input(start + 3);
    let wide = (u64::from(input(id)).wrapping_mul(FACTOR) >> 32) as u32;
    let lost = 8_u32.saturating_sub((wide >> 1).leading_zeros());
    let parts = [sum, wide, wide >> 1 >> lost << lost, (id % LOCAL_SIZE / 8) as u32];
    parts.into_iter().fold(0, u32::wrapping_add) ^ 370_001
}

fn buffer(element: fn(usize) -> u32) -> String {
    let elements: Vec<_> =
        (0..GLOBAL_SIZE).map(|id| format!("i32 {}", element(id) as i32)).collect();
    format!("[{GLOBAL_SIZE} x i32] [{}]", elements.join(", "))
}

/// `rest` are the arguments after `in` and `out`.
fn all_leave(dumps: &[Dump], rest: &[&str], expected: fn(usize) -> u32) {
    let mut launch = Launch::default();
    (launch.global_size, launch.local_size) = (vec![GLOBAL_SIZE as u32], vec![LOCAL_SIZE as u32]);
    launch.arguments = vec![buffer(input), buffer(|_| 0)];
    launch.arguments.extend(rest.iter().map(|&it| it.to_owned()));
    let mut whole: Vec<_> = dumps.iter().filter(|it| it.1.contains("\ntarget triple")).collect();
    assert!(whole.len() > 150);
    // The heading has the file's name.
    whole.dedup_by_key(|it| it.1.split_once("\ntarget ").unwrap().1);
    for (name, text) in whole {
        let run = interpret(text.as_bytes(), &Request::default(), &launch);
        assert_eq!(run.ending, Ending::Returned, "{name}: {:#?}", run.diagnostics);
        assert_eq!(run.buffers[1].contents, buffer(expected), "{name}");
    }
}

fn log_of(dumps: &[Dump]) -> Log {
    let mut reader = Reader::new(INPUT_LIMIT);
    dumps.iter().for_each(|(name, text)| reader.add_file(name, text.as_bytes()));
    reader.finish()
}

fn an_honest_compile_passes() {
    let log = log_of(&compile("lanes", "dg2"));
    let changed = log.summary().steps.iter().enumerate().filter(|it| it.1.changed);
    let checks: Vec<_> =
        changed.map(|it| log.examine(it.0, STEP_BUDGET / 4).unwrap().check).collect();
    let others: Vec<_> = checks.iter().filter(|it| it.verdict < Verdict::Tested).collect();
    assert!(others.iter().all(|it| it.verdict == Verdict::Unknown), "{others:#?}");
    assert!(checks.len() >= 20 && others.len() <= checks.len() / 10, "{others:#?}");
}

/// Spoils the dump after a pass, and gives what the target then does. The launch must show it too.
fn planted(kernel: &str, pass: &str, spoil: fn(&str) -> String) -> String {
    let dumps = compile(kernel, "dg2");
    let at = dumps.iter().position(|it| it.0.contains(pass)).unwrap();
    let pair = [dumps[at - 1].clone(), (dumps[at].0.clone(), spoil(&dumps[at].1))];
    let check = log_of(&pair).examine(0, STEP_BUDGET).unwrap().check;
    assert_eq!(check.verdict, Verdict::Differs, "{check:#?}");
    let example = check.functions.into_iter().find_map(|it| it.counterexample).unwrap();
    let launch = example.launch.unwrap();
    let [before, after] = pair.map(|it| interpret(it.1.as_bytes(), &Request::default(), &launch));
    assert_eq!([before.ending, after.ending], [Ending::Returned; 2]);
    assert_ne!(before.buffers, after.buffers);
    example.after
}

fn a_lost_barrier_is_a_race() {
    let barrier =
        |text: &str| text.replace("  call void @llvm.genx.GenISA.threadgroupbarrier()", ";");
    let after = planted("memory", "Emu64Ops", barrier);
    assert!(after.starts_with("has a race: work-item (0, 0, 0) "), "{after}");
}

fn a_wrong_lowering_differs() {
    for pass in ["AddImplictArgs", "WIFuncResolution", "StatelessToStateful"] {
        let after = planted("lanes", pass, |text| text.replace("370001", "370003"));
        assert!(after.ends_with(" in %out[0]"), "{after}");
    }
}
