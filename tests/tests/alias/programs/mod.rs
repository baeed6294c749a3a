//! Random programs that move pointers about in every way, and stay free of undefined behaviour.
//!
//! An object of level 0 holds data, and one of level `n` holds pointers into objects of level
//! `n - 1`. Each pointer is known to have so many bytes of its object on either side.

macro_rules! emit {
    ($program:ident, $($text:tt)*) => {{
        let line = format!($($text)*);
        $program.text += &format!("{line}\n");
    }};
}

/// Emits an instruction and gives its name.
macro_rules! value {
    ($program:ident, $($text:tt)*) => {{
        let (line, name) = (format!($($text)*), $program.fresh_name());
        emit!($program, "{name} = {line}");
        name
    }};
}

mod statements;

use fastrand::Rng;

/// Starts the lines that print what is accessed. Without it they are code; with it, comments.
pub const PROBE: &str = ";probe ";

const OBJECT_SIZE: i64 = 64;
/// The room of every pointer that is stored or passed.
const BEFORE: i64 = 8;
const AFTER: i64 = 24;
const ITERATIONS: i64 = 3;

const PRELUDE: &str = r#"
@probe = private constant [8 x i8] c"%d %ld\0A\00"
@number = private constant [5 x i8] c"%ld\0A\00"
@largest = global i8 127
@third = global i64 -6148914691236517205
@callees = internal global [2 x ptr] [ptr @first, ptr @second]
declare i32 @printf(ptr, ...)
declare noalias ptr @malloc(i64)
declare ptr @memmove(ptr, ptr, i64)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
define internal ptr @first(ptr %a, ptr %b) { ret ptr %a }
define internal ptr @second(ptr %a, ptr %b) { ret ptr %b }
define ptr @visible(ptr %a) { ret ptr %a }
define internal ptr @variadic(i32 %n, ...) {
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, ptr
  call void @llvm.va_end.p0(ptr %list)
  ret ptr %a
}
"#;

/// A place in the program that accesses memory. Its probe prints its index and the address.
pub struct Site {
    pub function: &'static str,
    pub pointer: String,
    pub size: u64,
}

#[derive(Clone)]
struct Pointer {
    name: String,
    level: usize,
    before: i64,
    after: i64,
}

#[derive(Default)]
pub struct Program {
    pub text: String,
    pub sites: Vec<Site>,
    rng: Rng,
    /// Each program has only some kinds of statement, or all of its pointers would escape.
    kinds: Vec<usize>,
    pointers: Vec<Pointer>,
    function: &'static str,
    block: String,
    sum: String,
    names: usize,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let kinds = (0..rng.usize(2..7)).map(|_| rng.usize(..statements::KINDS)).collect();
        let mut program = Self { text: PRELUDE.into(), rng, kinds, ..Self::default() };
        program.globals();
        let globals = program.pointers.clone();
        let linkage = program.linkage();
        program.function(&format!("{linkage} void @work(ptr %data, ptr %table)"), "@work");
        program.pointers = globals;
        program.function("i32 @main()", "@main");
        program
    }

    fn globals(&mut self) {
        for (number, level) in [0, 0, 0, 1, 1, 2].into_iter().enumerate() {
            let contents = if level == 0 {
                format!("[{OBJECT_SIZE} x i8] zeroinitializer")
            } else {
                let (target, offset) = (self.pick(level - 1).name, self.rng.i64(1..6) * 8);
                let mut slots =
                    vec![format!("ptr getelementptr inbounds (i8, ptr {target}, i64 {offset})"); 8];
                let other = self.pick(level - 1).name;
                slots[self.rng.usize(..8)] = format!("ptr getelementptr (i8, ptr {other}, i64 16)");
                format!("[8 x ptr] [{}]", slots.join(", "))
            };
            let linkage = self.linkage();
            emit!(self, "@g{number} = {linkage} global {contents}, align 8");
            self.add(format!("@g{number}"), level, 0, OBJECT_SIZE);
        }
    }

    fn function(&mut self, header: &str, name: &'static str) {
        (self.function, self.block, self.sum) = (name, "%loop".into(), "%sum".into());
        emit!(self, "define {header} {{\nentry:");
        if name == "@main" {
            (0..4).for_each(|number| self.local(number % 2));
        } else {
            self.add("%data".into(), 0, BEFORE, AFTER);
            self.add("%table".into(), 1, BEFORE, AFTER);
        }
        let (level, stride) = (self.rng.usize(..2), 8 * self.rng.i64(1..3));
        let (carried, walker) = (self.passable(level), self.with_room(0, OBJECT_SIZE));
        emit!(self, "br label %loop\nloop:\n%i = phi i64 [0, %entry], [%next, %latch]");
        emit!(self, "%sum = phi i64 [0, %entry], [%total, %latch]");
        emit!(self, "%carried = phi ptr [{carried}, %entry], [%kept, %latch]");
        emit!(self, "%walker = phi ptr [{}, %entry], [%walked, %latch]", walker.name);
        emit!(self, "%lagging = phi ptr [@g0, %entry], [%ahead, %latch]");
        emit!(self, "%odd = trunc i64 %i to i1\n%next = add nsw i64 %i, 1");
        emit!(self, "%walked = getelementptr inbounds i8, ptr %walker, i64 {stride}");
        emit!(self, "%here = getelementptr inbounds i64, ptr @g1, i64 %i");
        emit!(self, "%ahead = getelementptr inbounds i64, ptr @g1, i64 %next");
        // Whole objects are accessed too, so that any pointer into one meets an access.
        for object in self.pointers.clone() {
            if object.level == 0 && object.after == OBJECT_SIZE {
                self.probe(&object.name, OBJECT_SIZE);
                emit!(self, "load <{OBJECT_SIZE} x i8>, ptr {}, align 1", object.name);
            }
        }
        let mut touched = self.pointers.len();
        if self.rng.u8(..4) == 0 {
            for name in ["%lagging", "%here", "%ahead"] {
                self.add(name.into(), 0, 0, 8);
            }
        }
        self.add("%carried".into(), level, BEFORE, AFTER);
        self.add("%walker".into(), 0, 0, OBJECT_SIZE - stride * (ITERATIONS - 1));
        for _ in 0..self.rng.usize(3..10) {
            let kind = self.kinds[self.rng.usize(..self.kinds.len())];
            self.statement(kind);
            let old = self.pick(0);
            self.touch(&old);
            for pointer in self.pointers.clone().split_off(touched) {
                self.touch(&pointer);
            }
            touched = self.pointers.len();
        }
        let kept = self.passable(level);
        emit!(self, "%kept = getelementptr inbounds i8, ptr {kept}, i64 0");
        emit!(self, "%total = add i64 {}, 0\nbr label %latch\nlatch:", self.sum);
        emit!(self, "%again = icmp slt i64 %next, {ITERATIONS}");
        emit!(self, "br i1 %again, label %loop, label %exit\nexit:");
        emit!(self, "call i32 (ptr, ...) @printf(ptr @number, i64 %total)");
        emit!(self, "ret {}\n}}", if name == "@main" { "i32 0" } else { "void" });
    }

    fn local(&mut self, level: usize) {
        let name = match self.rng.u8(..4) {
            0 => value!(self, "call ptr @malloc(i64 {OBJECT_SIZE})"),
            _ => value!(self, "alloca [{OBJECT_SIZE} x i8], align 8"),
        };
        if level == 0 {
            emit!(self, "call void @llvm.memset.p0.i64(ptr {name}, i8 1, i64 {OBJECT_SIZE}, i1 0)");
        } else {
            self.copy(&name, "@g3", OBJECT_SIZE);
        }
        self.add(name, level, 0, OBJECT_SIZE);
    }

    /// Data is written, or read into the checksum.
    fn touch(&mut self, pointer: &Pointer) {
        let size = if pointer.level == 0 { 1 << self.rng.u8(..4) } else { 8 };
        let (name, ty) = (&pointer.name, format!("i{}", size * 8));
        self.probe(name, size);
        if pointer.level > 0 {
            emit!(self, "load ptr, ptr {name}");
        } else if self.rng.bool() {
            let number = self.rng.u8(..128);
            emit!(self, "store {ty} {number}, ptr {name}, align 1");
        } else {
            let mut loaded = value!(self, "load {ty}, ptr {name}, align 1");
            if size < 8 {
                loaded = value!(self, "zext {ty} {loaded} to i64");
            }
            let scaled = value!(self, "mul i64 {}, 31", self.sum);
            self.sum = value!(self, "add i64 {scaled}, {loaded}");
        }
    }

    fn copy(&mut self, to: &str, from: &str, size: i64) {
        emit!(self, "call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {from}, i64 {size}, i1 0)");
    }

    /// A pointer to `size` bytes, with a probe.
    fn accessed(&mut self, level: usize, size: i64) -> String {
        let pointer = self.with_room(level, size).name;
        self.probe(&pointer, size);
        pointer
    }

    fn probe(&mut self, pointer: &str, size: i64) {
        let (site, address) = (self.sites.len(), self.fresh_name());
        emit!(self, "{PROBE}{address} = ptrtoint ptr {pointer} to i64");
        emit!(self, "{PROBE}call i32 (ptr, ...) @printf(ptr @probe, i32 {site}, i64 {address})");
        self.sites.push(Site {
            function: self.function,
            pointer: pointer.into(),
            size: size as u64,
        });
    }

    /// A pointer with the room that is assumed of one that is loaded or passed in.
    fn passable(&mut self, level: usize) -> String {
        let base = self.with_room(level, AFTER + BEFORE);
        if base.before >= BEFORE { base.name } else { self.moved(&base, BEFORE) }
    }

    fn moved(&mut self, base: &Pointer, offset: i64) -> String {
        let flag = self.inbounds();
        let name = value!(self, "getelementptr {flag} i8, ptr {}, i64 {offset}", base.name);
        self.add(name.clone(), base.level, base.before + offset, base.after - offset);
        name
    }

    fn pick(&mut self, level: usize) -> Pointer {
        self.with_room(level, 8)
    }

    /// Favours new pointers. The globals have room for anything.
    fn with_room(&mut self, level: usize, after: i64) -> Pointer {
        let fits = |it: &&Pointer| it.level == level && it.after >= after;
        let fitting: Vec<_> = self.pointers.iter().filter(fits).collect();
        fitting[self.rng.usize(..fitting.len()).max(self.rng.usize(..fitting.len()))].clone()
    }

    fn add(&mut self, name: String, level: usize, before: i64, after: i64) {
        self.pointers.push(Pointer { name, level, before, after });
    }

    fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn linkage(&mut self) -> &'static str {
        if self.rng.u8(..10) == 0 { "" } else { "internal" }
    }

    fn inbounds(&mut self) -> &'static str {
        if self.rng.u8(..4) == 0 { "" } else { "inbounds" }
    }
}
