//! Random programs that move pointers about in every way, and stay free of undefined behaviour.
//!
//! An object of level 0 holds data, and one of level `n` holds pointers into objects of level
//! `n - 1`. Each pointer is known to have so many bytes of its object on either side.

use fastrand::Rng;

/// Starts the lines that print what is accessed. Without it they are code; with it, comments.
pub const PROBE: &str = ";probe ";

const OBJECT_SIZE: i64 = 64;
/// The room of every pointer that is stored or passed.
const BEFORE: i64 = 8;
const AFTER: i64 = 24;
const ITERATIONS: i64 = 3;
const STATEMENT_KINDS: usize = 18;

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

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let kinds = (0..rng.usize(2..7)).map(|_| rng.usize(..STATEMENT_KINDS)).collect();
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
        emit!(self, "%odd = trunc i64 %i to i1\n%next = add nsw i64 %i, 1");
        emit!(self, "%walked = getelementptr inbounds i8, ptr %walker, i64 {stride}");
        self.add("%carried".into(), level, BEFORE, AFTER);
        self.add("%walker".into(), 0, 0, OBJECT_SIZE - stride * (ITERATIONS - 1));
        for _ in 0..self.rng.usize(4..14) {
            let kind = self.kinds[self.rng.usize(..self.kinds.len())];
            self.statement(kind);
            self.touch_data();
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

    fn statement(&mut self, kind: usize) {
        let level = [0, 0, 0, 1, 1, 2][self.rng.usize(..6)];
        let table_level = level.max(1);
        match kind {
            0 => self.constant_step(level),
            1 | 2 => self.variable_step(level),
            3 | 4 => self.choice(level, kind == 3),
            5 | 6 => {
                let slot = self.accessed(table_level, 8);
                let name = value!(self, "load ptr, ptr {slot}");
                self.add(name, table_level - 1, BEFORE, AFTER);
            }
            7 => {
                let (stored, slot) =
                    (self.passable(table_level - 1), self.accessed(table_level, 8));
                emit!(self, "store ptr {stored}, ptr {slot}");
                self.statement(5);
            }
            8 | 9 => self.copy_slots(table_level),
            10 if self.function == "@main" => {
                let (data, table) = (self.passable(0), self.passable(1));
                emit!(self, "call void @work(ptr {data}, ptr {table})");
            }
            11 => {
                let (a, b) = (self.passable(level), self.passable(level));
                let index = value!(self, "and i64 %i, 1");
                let slot = value!(self, "getelementptr inbounds ptr, ptr @callees, i64 {index}");
                let callee = value!(self, "load ptr, ptr {slot}");
                let name = value!(self, "call ptr {callee}(ptr {a}, ptr {b})");
                self.add(name, level, BEFORE, AFTER);
            }
            12 => self.wrapping_step(),
            _ => self.disguise(level, kind),
        }
    }

    fn constant_step(&mut self, level: usize) {
        let (base, unit) = (self.pick(level), if level == 0 { 1 << self.rng.u8(..4) } else { 8 });
        let offset = self.rng.i64(-base.before / unit..=(base.after - 8) / unit) * unit;
        self.moved(&base, offset);
    }

    /// Adds `stride * (i + addend)`, with the index computed in one of several ways.
    fn variable_step(&mut self, level: usize) {
        let strides: &[i64] = if level == 0 { &[1, 2, 4, 6, 12] } else { &[8, 16] };
        let (stride, addend) = (strides[self.rng.usize(..strides.len())], self.rng.i64(0..2));
        let reach = stride * (ITERATIONS - 1 + addend);
        let base = self.with_room(level, reach + 8);
        let flag = ["", "nsw", "nuw"][self.rng.usize(..3)];
        let counter = match self.rng.u8(..3) {
            0 => value!(self, "sub i64 {}, %i", ITERATIONS - 1),
            _ => "%i".into(),
        };
        let index = if self.rng.bool() {
            value!(self, "add {flag} i64 {counter}, {addend}")
        } else {
            let narrow = value!(self, "trunc i64 {counter} to i32");
            let sum = value!(self, "add {flag} i32 {narrow}, {addend}");
            let extension = ["sext", "zext"][self.rng.usize(..2)];
            value!(self, "{extension} i32 {sum} to i64")
        };
        let flag = self.inbounds();
        let name =
            value!(self, "getelementptr {flag} [{stride} x i8], ptr {}, i64 {index}", base.name);
        self.add(name, level, base.before + stride * addend, base.after - reach);
        self.constant_step(level);
    }

    /// Steps that come back only because their arithmetic wraps.
    fn wrapping_step(&mut self) {
        let base = self.with_room(0, 12);
        let largest = value!(self, "load i8, ptr @largest");
        let smallest = value!(self, "add i8 {largest}, 1");
        for (offset, index) in [(-127, largest), (128, smallest)] {
            let away = value!(self, "getelementptr i8, ptr {}, i64 {offset}", base.name);
            let name = value!(self, "getelementptr i8, ptr {away}, i8 {index}");
            self.add(name, 0, base.before, base.after);
        }
        let third = value!(self, "load i64, ptr @third");
        let name = value!(self, "getelementptr [12 x i8], ptr {}, i64 {third}", base.name);
        self.add(name, 0, base.before + 4, base.after - 4);
        self.moved(&base, 4);
    }

    /// Two choices on one condition.
    fn choice(&mut self, level: usize, is_select: bool) {
        let label = self.fresh_name().replace('%', "b");
        let from = self.block.clone();
        if !is_select {
            emit!(self, "br i1 %odd, label %{label}, label %{label}.join\n{label}:");
            emit!(self, "br label %{label}.join\n{label}.join:");
            self.block = format!("%{label}.join");
        }
        for [a, b] in [(); 2].map(|()| [self.pick(level), self.pick(level)]) {
            let name = match is_select {
                true => value!(self, "select i1 %odd, ptr {}, ptr {}", a.name, b.name),
                false => value!(self, "phi ptr [{}, %{label}], [{}, {from}]", a.name, b.name),
            };
            self.add(name, level, a.before.min(b.before), a.after.min(b.after));
        }
    }

    fn copy_slots(&mut self, level: usize) {
        let way = self.rng.u8(..4);
        let size = if way < 2 { 8 * self.rng.i64(1..4) } else { 8 };
        let (from, to) = (self.accessed(level, size), self.accessed(level, size));
        match way {
            0 => self.copy(&to, &from, size),
            1 => emit!(self, "call ptr @memmove(ptr {to}, ptr {from}, i64 {size})"),
            _ => {
                let ty = ["i64", "{ ptr }", "<1 x ptr>"][self.rng.usize(..3)];
                let bits = value!(self, "load {ty}, ptr {from}");
                emit!(self, "store {ty} {bits}, ptr {to}");
            }
        }
        let name = value!(self, "load ptr, ptr {to}");
        self.add(name, level - 1, BEFORE, AFTER);
    }

    /// The same pointer again, by a detour.
    fn disguise(&mut self, level: usize, kind: usize) {
        let Pointer { name, before, after, .. } = self.pick(level);
        let name = match kind {
            13 => {
                let number = value!(self, "ptrtoint ptr {name} to i64");
                value!(self, "inttoptr i64 {number} to ptr")
            }
            14 => {
                let pair = value!(self, "insertvalue {{ i8, ptr }} zeroinitializer, ptr {name}, 1");
                value!(self, "extractvalue {{ i8, ptr }} {pair}, 1")
            }
            15 => value!(self, "call ptr (i32, ...) @variadic(i32 0, ptr {name})"),
            16 if self.rng.bool() => value!(self, "call ptr @visible(ptr {name})"),
            16 => value!(self, "call ptr @memmove(ptr {name}, ptr {name}, i64 0)"),
            _ => value!(self, "freeze ptr {name}"),
        };
        self.add(name, level, before, after);
    }

    fn touch_data(&mut self) {
        for _ in 0..self.rng.u8(1..4) {
            let size = 1 << self.rng.u8(..4);
            let (pointer, ty) = (self.accessed(0, size), format!("i{}", size * 8));
            if self.rng.bool() {
                let number = self.rng.u8(..128);
                emit!(self, "store {ty} {number}, ptr {pointer}, align 1");
            } else {
                let mut loaded = value!(self, "load {ty}, ptr {pointer}, align 1");
                if size < 8 {
                    loaded = value!(self, "zext {ty} {loaded} to i64");
                }
                let scaled = value!(self, "mul i64 {}, 31", self.sum);
                self.sum = value!(self, "add i64 {scaled}, {loaded}");
            }
        }
    }

    fn copy(&mut self, to: &str, from: &str, size: i64) {
        emit!(self, "call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {from}, i64 {size}, i1 0)");
    }

    /// A pointer to `size` bytes, with a probe.
    fn accessed(&mut self, level: usize, size: i64) -> String {
        let pointer = self.with_room(level, size).name;
        let (site, address) = (self.sites.len(), self.fresh_name());
        emit!(self, "{PROBE}{address} = ptrtoint ptr {pointer} to i64");
        emit!(self, "{PROBE}call i32 (ptr, ...) @printf(ptr @probe, i32 {site}, i64 {address})");
        self.sites.push(Site {
            function: self.function,
            pointer: pointer.clone(),
            size: size as u64,
        });
        pointer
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
        if self.rng.u8(..5) == 0 { "" } else { "internal" }
    }

    fn inbounds(&mut self) -> &'static str {
        if self.rng.u8(..4) == 0 { "" } else { "inbounds" }
    }
}
