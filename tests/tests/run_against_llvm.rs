//! `irpad run` against lli, and on what clang makes of C and OpenCL.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use irpad_tests::llvm::LLVM_22;
use irpad_tests::{files_folder, irpad};
use libtest_mimic::{Arguments, Failed, Trial};

/// `T` stands for the type, and `A`, `B` and `C` for operands. Each gives `%r`, of type `T`.
const INTEGER_OPERATIONS: &str = "abs(T A, i1 0); ctlz(T A, i1 0); cttz(T A, i1 0); ctpop(T A); \
    bitreverse(T A); smax(T A, T B); smin(T A, T B); umax(T A, T B); umin(T A, T B); \
    scmp(T A, T B); ucmp(T A, T B); fshl(T A, T B, T C); fshr(T A, T B, T C); \
    sadd.sat(T A, T B); uadd.sat(T A, T B); ssub.sat(T A, T B); usub.sat(T A, T B); \
    sshl.sat(T A, T 3); ushl.sat(T A, T 3)";
const FLOAT_OPERATIONS: &str = "fadd T A, B; fsub T A, B; fmul T A, B; fdiv T A, B; frem T A, B; \
    sqrt(T A); fabs(T A); copysign(T A, T B); floor(T A); ceil(T A); trunc(T A); round(T A); \
    rint(T A); minimum(T A, T B); maximum(T A, T B); ldexp(T A, i32 -9)";

fn main() {
    let mut trials = vec![
        Trial::test("integers", || agrees_with_lli(&integer_program())),
        Trial::test("floats", || agrees_with_lli(&float_program())),
    ];
    for level in ["-O0", "-O2"] {
        for name in ["printf.c", "library.c"] {
            let test = move || agrees_with_lli(&compiled(name, &[level]));
            trials.push(Trial::test(format!("{name} {level}"), test));
        }
        trials.push(Trial::test(format!("builtins.cl {level}"), move || kernel_is_right(level)));
    }
    for target in
        ["i386-linux", "wasm32", "armv7-linux", "riscv64", "arm64-apple-macos", "x86_64-windows"]
    {
        let test = move || {
            let source = compiled("variadic.c", &["-target", target]);
            printed(&fed(irpad().arg("run"), &source), "1 2.5 1099511627776 6 x\n")
        };
        trials.push(Trial::test(format!("variadic.c {target}"), test));
    }
    for name in ["floats", "vectors", "private-arrays", "structs", "switch", "wide-integers"] {
        for version in ["CL1.2", "CL2.0"] {
            let test = move || lowering_keeps_results(&format!("kernels/{name}.cl"), version);
            trials.push(Trial::test(format!("{name}.cl {version} lowered for Gen"), test));
        }
    }
    for level in ["-O0", "-O2"] {
        let name = format!("catch.cpp {level} without intrinsics");
        trials.push(Trial::test(name, move || cleaning_keeps_results(level)));
    }
    let trials = trials.into_iter().map(|it| LLVM_22.needed_by(&["lli", "clang"], it)).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn agrees_with_lli(source: &str) -> Result<(), Failed> {
    let (theirs, ours) =
        (fed(LLVM_22.command("lli").arg("-O0"), source), fed(irpad().arg("run"), source));
    assert!(!theirs.stdout.is_empty(), "{}", String::from_utf8_lossy(&theirs.stderr));
    printed(&ours, &String::from_utf8_lossy(&theirs.stdout))?;
    assert_eq!(ours.status, theirs.status);
    Ok(())
}

fn kernel_is_right(level: &str) -> Result<(), Failed> {
    let source = compiled("builtins.cl", &[level, "-target", "spir64", "-fno-discard-value-names"]);
    let floats = "[6 x float] [float -1.5, float 0.5, float 2.5, float 4.0, float 0.0, float 0.0]";
    let arguments = ["run", "--global-size=4", "--", "[4 x i32] zeroinitializer", floats];
    let expected = std::fs::read_to_string(program("builtins.out"))?;
    printed(&fed(irpad().args(arguments), &source), &expected)
}

fn cleaning_keeps_results(level: &str) -> Result<(), Failed> {
    let source = compiled("catch.cpp", &[level]);
    let cleaned = fed(irpad().args(["opt", "-passes=clean-intrinsics"]), &source);
    let run = fed(LLVM_22.command("lli").arg("-O0"), &String::from_utf8(cleaned.stdout)?);
    printed(&run, "int\ndouble\nclass 3\n5000\n")
}

/// The kernel's first line gives its arguments.
fn lowering_keeps_results(name: &str, version: &str) -> Result<(), Failed> {
    let flags = format!("-target spir64 -O0 -Xclang -disable-O0-optnone -cl-std={version}");
    let source = compiled(name, &Vec::from_iter(flags.split(' ')));
    let text = std::fs::read_to_string(program(name))?;
    let line = text.lines().next().and_then(|line| line.strip_prefix("// ARGUMENTS: "));
    let arguments = Vec::from_iter(line.ok_or("no arguments")?.split(" | "));
    let run = |ir: &str| fed(irpad().args(["run", "--global-size=4", "--"]).args(&arguments), ir);
    let expected = run(&source);
    assert!(expected.status.success(), "{}", String::from_utf8_lossy(&expected.stderr));
    // At -O0 clang marks every function noinline, so the second form tries the inliner.
    for source in [source.clone(), source.replace(" noinline ", " ")] {
        let passes = "-passes=beignet,gen-legalize,igc-verify<strict>";
        let lowered = fed(irpad().args(["opt", passes]), &source);
        assert!(lowered.status.success(), "{}", String::from_utf8_lossy(&lowered.stderr));
        let actual = run(&String::from_utf8(lowered.stdout)?);
        printed(&actual, &String::from_utf8_lossy(&expected.stdout))?;
    }
    Ok(())
}

fn printed(output: &Output, expected: &str) -> Result<(), Failed> {
    let [actual, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if actual == expected {
        return Ok(());
    }
    let differing = actual.lines().zip(expected.lines()).filter(|(ours, right)| ours != right);
    let lines = differing.take(20).map(|(ours, right)| format!("{ours}\n{right} is right\n"));
    Err((lines.collect::<String>() + &errors).into())
}

fn integer_program() -> String {
    let mut program = Program::default();
    for width in [5, 8, 32, 64, 80, 128] {
        let top = 1_u128 << (width - 1);
        let edges =
            [0, 1, 3, top - 1, top, top + 1, top - 1 + top, 0x9e37_79b9_7f4a_7c15_f39c_c060 % top];
        let ty = format!("i{width}");
        for operands in triples(&edges.map(|edge| format!("u0x{edge:x}"))) {
            let mut show =
                |label: &str, code: &str| program.show(&ty, width, &operands, label, code);
            for operation in
                INTEGER_OPERATIONS.split("; ").chain((width % 16 == 0).then_some("bswap(T A)"))
            {
                show(operation, &format!("%r = call T @llvm.{operation}"));
            }
            for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
                let call = format!("%p = call {{ T, i1 }} @llvm.{name}.with.overflow(T A, T B)");
                show(
                    name,
                    &format!("{call}\n%o = extractvalue {{ T, i1 }} %p, 1\n%r = zext i1 %o to T"),
                );
            }
        }
    }
    program.text()
}

fn float_program() -> String {
    let mut program = Program::default();
    for (ty, width, fraction) in [("half", 16, 10), ("float", 32, 23), ("double", 64, 52)] {
        let (sign, unit) = (1_u64 << (width - 1), 1_u64 << fraction);
        let (infinity, one) = (sign - unit, sign / 2 - unit);
        let edges = [
            0,
            sign,
            1,
            unit + 1,
            one - unit,
            sign + one + unit + unit / 4,
            one + unit / 3,
            infinity - 1,
            infinity,
            sign - 1,
        ];
        for operands in
            triples(&edges.map(|bits| format!("bitcast (i{width} u0x{bits:x} to {ty})")))
        {
            // A NaN's sign and payload are free, so each is shown as 42.
            let mut show = |label: &str, code: &str| {
                let code =
                    format!("{code}\n%n = fcmp uno T %f, %f\n%r = select i1 %n, T 42.0, T %f");
                program.show(ty, width, &operands, label, &code);
            };
            for operation in
                FLOAT_OPERATIONS.split("; ").chain((width > 16).then_some("fma(T A, T B, T C)"))
            {
                let call = if operation.contains('(') { "call T @llvm." } else { "" };
                show(operation, &format!("%f = {call}{operation}"));
            }
            show("to i32", "%i = call i32 @llvm.fptosi.sat(T A)\n%f = sitofp i32 %i to T");
            show("to u64", "%i = call i64 @llvm.fptoui.sat(T A)\n%f = uitofp i64 %i to T");
        }
    }
    program.text()
}

/// Every pair, each with some third.
fn triples(all: &[String]) -> Vec<[String; 3]> {
    let count = all.len();
    let triple =
        |n: usize| [n / count, n, n / count + 3 * n].map(|index| all[index % count].clone());
    (0..count * count).map(triple).collect()
}

/// Prints the bits of many results. Each operation is a function, so that lli cannot fold it.
#[derive(Default)]
struct Program {
    functions: std::collections::BTreeMap<String, String>,
    calls: String,
}

impl Program {
    fn show(&mut self, ty: &str, width: u32, [a, b, c]: &[String; 3], label: &str, code: &str) {
        let name = format!("{ty} {label}");
        writeln!(self.calls, "call void @\"{name}\"({ty} {a}, {ty} {b}, {ty} {c})").unwrap();
        self.functions.entry(name).or_insert_with_key(|name| {
            let code =
                code.replace('T', ty).replace('A', "%a").replace('B', "%b").replace('C', "%c");
            format!(
                "@\"{name}.\" = constant [{} x i8] c\"{name} %lx %lx\\0A\\00\"
                define void @\"{name}\"({ty} %a, {ty} %b, {ty} %c) {{
                  {code}
                  %bits = bitcast {ty} %r to i{width}
                  %wide = zext i{width} %bits to i192
                  %shifted = lshr i192 %wide, 64
                  %high = trunc i192 %shifted to i64
                  %low = trunc i192 %wide to i64
                  call i32 (ptr, ...) @printf(ptr @\"{name}.\", i64 %high, i64 %low)
                  ret void
                }}\n",
                name.len() + 10
            )
        });
    }

    fn text(self) -> String {
        let functions: String = self.functions.into_values().collect();
        format!(
            "declare i32 @printf(ptr, ...)\n{functions}define i32 @main() {{\n{}ret i32 0\n}}",
            self.calls
        )
    }
}

fn compiled(name: &str, flags: &[&str]) -> String {
    let output = LLVM_22
        .command("clang")
        .args(["-S", "-emit-llvm", "-o-"])
        .args(flags)
        .arg(program(name))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn program(name: &str) -> PathBuf {
    files_folder().with_file_name("programs").join(name)
}

fn fed(command: &mut Command, source: &str) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}
