//! Terms and `ApInt`s are two kinds of word for one semantics. On small integers, the prover and
//! the interpreter must agree on the result of every operation for all operands.

use irpad_ir::Module;

use super::{BUDGET, parsed};
use crate::machine::{Limits, Machine, Progress};
use crate::prove::{Proof, prove};
use crate::stop::Outcome;
use crate::value::Val;
use crate::world::{Call, Reply, World};

const WIDTH: u32 = 3;

struct NoCalls;

impl World for NoCalls {
    fn call(&mut self, _: &mut Machine, _: &Call) -> Outcome<Reply> {
        panic!("an external call")
    }
}

/// The terminator that ends a function as the interpreter ended this one.
fn interpreted(module: &Module, result: &str, a: u64, b: u64) -> String {
    let mut machine = Machine::new(module, Limits { steps: 1000, bytes: 1 << 16 });
    let arguments = vec![Val::int(WIDTH, a), Val::int(WIDTH, b)];
    let mut thread = machine.start(module.definitions()[0], arguments).expect("a definition");
    match machine.run(&mut thread, &mut NoCalls) {
        Ok(Progress::Returned(Val::Bits(bits))) => format!("ret {result} {}", bits.low_word()),
        Ok(Progress::Returned(Val::Poison)) => format!("ret {result} poison"),
        Ok(_) => panic!("neither a number nor poison"),
        Err(_) => "unreachable".into(),
    }
}

/// Proves `code`, which computes `%r` from `%a` and `%b`, equal to a table of the interpreter's.
fn check(result: &str, code: &str) {
    let head = format!("define {result} @f(i3 noundef %a, i3 noundef %b)");
    let direct = parsed(&format!("{head} {{\n{code}\nret {result} %r\n}}"));
    let (mut cases, mut blocks) = (String::new(), String::new());
    for both in 0..1 << (2 * WIDTH) {
        let ending = interpreted(&direct, result, both >> WIDTH, both % (1 << WIDTH));
        cases += &format!("i8 {both}, label %case{both}\n");
        blocks += &format!("case{both}:\n{ending}\n");
    }
    let both =
        "%x = zext i3 %a to i8\n%y = zext i3 %b to i8\n%z = shl i8 %x, 3\n%both = or i8 %z, %y";
    let table =
        parsed(&format!("{head} {{\n{both}\nswitch i8 %both, label %case0 [{cases}]\n{blocks}}}"));
    let (direct, table) = ((&direct, direct.definitions()[0]), (&table, table.definitions()[0]));
    assert_eq!(prove(direct, table, BUDGET), Proof::Proved, "{code}");
    assert_eq!(prove(table, direct, BUDGET), Proof::Proved, "{code}");
}

#[test]
fn instructions() {
    let flagged: [(&[&str], &[&str]); 4] = [
        (&["add", "sub", "mul", "shl"], &["", "nuw", "nsw", "nuw nsw"]),
        (&["udiv", "sdiv", "lshr", "ashr"], &["", "exact"]),
        (&["or"], &["", "disjoint"]),
        (&["urem", "srem", "and", "xor"], &[""]),
    ];
    for (ops, flags) in flagged {
        for (op, flag) in ops.iter().flat_map(|op| flags.iter().map(move |flag| (op, flag))) {
            for operand in ["%b", "0", "1", "2", "3", "-4", "-1"] {
                check("i3", &format!("%r = {op} {flag} i3 %a, {operand}"));
            }
        }
    }
}

#[test]
fn comparisons_and_casts() {
    for predicate in ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"] {
        check("i1", &format!("%r = icmp {predicate} i3 %a, %b"));
        check("i1", &format!("%r = icmp samesign {predicate} i3 %a, %b"));
    }
    for (cast, to) in
        [("trunc nuw", "i2"), ("trunc nsw", "i2"), ("zext nneg", "i5"), ("sext", "i5")]
    {
        check(to, &format!("%r = {cast} i3 %a to {to}"));
    }
}

#[test]
fn intrinsics() {
    let call =
        |name: &str, rest: &str| check("i3", &format!("%r = call i3 @llvm.{name}(i3 %a{rest})"));
    for sign in ["u", "s"] {
        for name in ["min", "max", "add.sat", "sub.sat", "shl.sat", "cmp.i3"] {
            call(&format!("{sign}{name}.i3"), ", i3 %b");
        }
        for name in ["add", "sub", "mul"] {
            let both =
                format!("%s = call {{i3, i1}} @llvm.{sign}{name}.with.overflow.i3(i3 %a, i3 %b)");
            check("i3", &format!("{both}\n%r = extractvalue {{i3, i1}} %s, 0"));
            check("i1", &format!("{both}\n%r = extractvalue {{i3, i1}} %s, 1"));
        }
    }
    for name in ["abs.i3", "ctlz.i3", "cttz.i3"] {
        call(name, ", i1 false");
        call(name, ", i1 true");
    }
    call("clmul.i3", ", i3 %b");
    call("ctpop.i3", "");
    call("bitreverse.i3", "");
    call("fshl.i3", ", i3 5, i3 %b");
    call("fshr.i3", ", i3 5, i3 %b");
}

#[test]
fn reductions() {
    let vector = "%u = insertelement <3 x i3> splat (i3 3), i3 %a, i32 0
        %v = insertelement <3 x i3> %u, i3 %b, i32 2";
    for name in ["add", "mul", "and", "or", "xor", "umin", "umax", "smin", "smax"] {
        check(
            "i3",
            &format!("{vector}\n%r = call i3 @llvm.vector.reduce.{name}.v3i3(<3 x i3> %v)"),
        );
    }
}

#[test]
fn float_comparisons() {
    let floats = "<8 x half> <half 0xH0000, half 0xH8000, half 0xH0001, half 0xHBC00, half 0xHC000,
        half 0xH7C00, half 0xHFC00, half 0xH7E00>";
    let picks = format!("%x = extractelement {floats}, i3 %a\n%y = extractelement {floats}, i3 %b");
    for predicate in irpad_ir::FloatPredicate::ALL {
        check("i1", &format!("{picks}\n%r = fcmp {} half %x, %y", predicate.keyword()));
    }
    for class in (0..10).map(|bit| 1 << bit) {
        check("i1", &format!("{picks}\n%r = call i1 @llvm.is.fpclass.f16(half %x, i32 {class})"));
    }
}
