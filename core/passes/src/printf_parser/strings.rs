//! Finds the literals that a pointer may point into.

use irpad_analysis::pointer::{Operation, decompose};
use irpad_ir::{CastOp, ConstKind, Editor, GlobalId, Module, Op, Value};

/// The most selects, phis and strings that are looked at for one pointer.
const MAX_VISITED: usize = 256;

/// A place in a constant variable.
#[derive(Clone, Copy)]
pub struct Literal {
    pub variable: GlobalId,
    pub offset: i64,
}

/// `None` if `pointer` may point at anything else.
pub fn literals(f: &Editor, pointer: Value) -> Option<Vec<Literal>> {
    let (mut found, mut pointers, mut next) = (Vec::new(), vec![(pointer, 0_i64)], 0);
    while let Some(&(pointer, offset)) = pointers.get(next) {
        next += 1;
        let (base, step) = decompose(f.view(), pointer);
        let offset = offset.checked_add(step)?;
        let sources: Vec<Value> = match (f.definition(base), uncast(f, base)) {
            (_, Some(source)) => vec![source],
            (Some((Op::Select, operands)), _) => operands[1..].to_vec(),
            (Some((Op::Phi, operands)), _) => operands.iter().copied().step_by(2).collect(),
            _ => {
                let variable = f.module.as_global(base.as_const()?)?;
                f.module.global(variable).as_variable().filter(|it| it.constant)?;
                found.push(Literal { variable, offset });
                continue;
            }
        };
        for source in sources {
            if pointers.len() > MAX_VISITED {
                return None;
            } else if !pointers.contains(&(source, offset)) {
                pointers.push((source, offset));
            }
        }
    }
    Some(found)
}

/// The global that `pointer` points into, and how far.
pub fn global_at(f: &Editor, pointer: Value) -> Option<(GlobalId, i64)> {
    let (base, offset) = decompose(f.view(), pointer);
    Some((f.module.as_global(base.as_const()?)?, offset))
}

fn uncast(f: &Editor, pointer: Value) -> Option<Value> {
    Operation::of(f.view(), pointer)
        .filter(|it| it.op == Op::Cast(CastOp::AddrSpaceCast))?
        .operand(0)
}

impl Literal {
    /// The bytes up to the next zero, if there is one and the linker cannot replace them.
    pub fn text(self, module: &Module) -> Option<&[u8]> {
        let global = module.global(self.variable);
        let variable = global.as_variable().filter(|it| !it.externally_initialized)?;
        let initializer = variable.initializer.filter(|_| !global.linkage.is_interposable())?;
        let offset = usize::try_from(self.offset).ok()?;
        match &module.constants[initializer].kind {
            ConstKind::Bytes(bytes) => {
                let rest = bytes.get(offset..)?;
                Some(&rest[..rest.iter().position(|&byte| byte == 0)?])
            }
            ConstKind::Zero => {
                (Some(offset as u64) < module.store_size(global.value_type)).then_some(&[])
            }
            _ => None,
        }
    }
}
