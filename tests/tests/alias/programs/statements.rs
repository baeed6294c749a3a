//! The ways in which a program comes by a new pointer.

use super::{AFTER, BEFORE, ITERATIONS, Pointer, Program};

pub const KINDS: usize = 18;

impl Program {
    pub(super) fn statement(&mut self, kind: usize) {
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
}
