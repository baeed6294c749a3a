//! Names what is built after the value that it computes: `%x.lo`, `%x.hi.lo`, `%x.hi.hi` for the
//! chunks, as in Beignet, and `%x.carry` or `%x.shl` for the steps on the way.

use irpad_ir::{Name, Op, Type, Value};

use super::Arithmetic;

impl Arithmetic<'_> {
    /// Says what a step is for. One without a label is called after its operation.
    pub fn label(&mut self, value: Value, label: &str) -> Value {
        if self.is_unnamed(value) && self.b.name(value).is_none() {
            let label = self.b.module.names.intern(label);
            self.b.set_name(value, Some(label));
        }
        value
    }

    /// Names everything built since the last call. Values that were there before keep their
    /// names, and a result that has only a number leaves its pieces with numbers too.
    pub fn name_after(&mut self, stem: Option<Name>, chunks: &[Value]) {
        for inst in self.b.insts_since(self.first_unnamed) {
            let name = stem.filter(|_| self.b.ty(inst) != Type::VOID).map(|stem| {
                let names = &self.b.module.names;
                let label = self.b.name(inst.into()).map(|label| names.lossy(label));
                let suffix = format!(".{}", label.as_deref().unwrap_or(step(self.b.op(inst))));
                self.b.module.names.with_suffix(stem, &suffix)
            });
            self.b.set_name(inst.into(), name);
        }
        // From the top down, so that a value which is several chunks is named for the lowest.
        for (index, &chunk) in chunks.iter().enumerate().rev() {
            if let Some(stem) = stem.filter(|_| self.is_unnamed(chunk)) {
                let name = self.b.module.names.with_suffix(stem, &suffix(index, chunks.len()));
                self.b.set_name(chunk, Some(name));
            }
        }
        self.first_unnamed = self.b.next_inst();
    }

    fn is_unnamed(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| inst >= self.first_unnamed)
    }
}

/// What is added to a name for one of `count` chunks.
pub(super) fn suffix(index: usize, count: usize) -> String {
    ".hi".repeat(index) + if index + 1 < count { ".lo" } else { "" }
}

fn step(op: Op) -> &'static str {
    match op {
        Op::Gep { .. } => "gep",
        Op::ExtractElement | Op::ExtractValue(_) => "part",
        Op::InsertElement | Op::InsertValue(_) => "pack",
        _ => op.keyword(),
    }
}
