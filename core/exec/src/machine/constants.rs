//! Constants, and the objects of globals. Each is made when it is first needed.

use irpad_ir::{
    Align, ApInt, Const, ConstKind, Constant, GlobalId, GlobalKind, InstData, Linkage, Printer,
};

use super::Machine;
use crate::bytes::{encode, filled, width};
use crate::memory::Storage;
use crate::stop::{Outcome, unsupported};
use crate::{Byte, ObjectId, Pointer, Val};

impl Machine<'_> {
    #[inline]
    pub fn constant(&mut self, constant: Const) -> Outcome<Val> {
        if let Some(known) = &self.constants[constant] {
            return Ok(known.clone());
        }
        let value = self.evaluate(constant)?;
        self.initialise_globals()?;
        Ok(value)
    }

    /// The address of a global, with its initialiser in place.
    pub fn global(&mut self, id: GlobalId) -> Outcome<Pointer> {
        let pointer = self.allocate_global(id)?;
        self.initialise_globals()?;
        Ok(pointer)
    }

    /// Globals may point at each other in long chains, so they wait here and are not recursed into.
    fn initialise_globals(&mut self) -> Outcome<()> {
        while let Some(id) = self.uninitialised.pop() {
            let (Some(variable), Some(object)) = (
                self.module.global(id).as_variable(),
                self.globals[id].and_then(|pointer| pointer.object),
            ) else {
                continue;
            };
            if let Some(initializer) = variable.initializer {
                self.write_constant(object, 0, initializer)?;
            }
            if let Some(object) = self.memory.object_mut(object) {
                object.writable = !variable.constant;
            }
        }
        Ok(())
    }

    /// Member by member, since a large array need not fit in one value. Padding stays zero,
    /// except that of a member which is undef or poison.
    fn write_constant(&mut self, object: ObjectId, offset: u64, constant: Const) -> Outcome<()> {
        let module = self.module;
        let Constant { ty, kind } = &module.constants[constant];
        let size = module.store_size(*ty).unwrap_or(0) as usize;
        let bytes = match kind {
            ConstKind::Zero => return Ok(()),
            ConstKind::Undef => vec![Byte::UNDEF; module.alloc_size(*ty).unwrap_or(0) as usize],
            ConstKind::Poison => vec![Byte::POISON; module.alloc_size(*ty).unwrap_or(0) as usize],
            ConstKind::Bytes(bytes) => bytes.iter().copied().map(Byte::from).collect(),
            ConstKind::Aggregate(members) if module.types.is_aggregate(*ty) => {
                let layout = module.struct_layout(*ty);
                return members.iter().enumerate().try_for_each(|(index, &member)| {
                    let stride = || module.alloc_size(module.constants[member].ty).unwrap_or(0);
                    let at = layout
                        .map_or_else(|| index as u64 * stride(), |layout| layout.offsets[index]);
                    self.write_constant(object, offset + at, member)
                });
            }
            _ => {
                let mut bytes = vec![Byte::UNDEF; size];
                encode(module, *ty, &self.evaluate(constant)?, &mut bytes)?;
                bytes
            }
        };
        if let Some(object) = self.memory.object_mut(object) {
            object.bytes[offset as usize..][..bytes.len()].copy_from_slice(&bytes);
        }
        Ok(())
    }

    fn evaluate(&mut self, constant: Const) -> Outcome<Val> {
        if let Some(known) = &self.constants[constant] {
            return Ok(known.clone());
        }
        let module = self.module;
        let Constant { ty, kind } = &module.constants[constant];
        self.reserve_value(*ty)?;
        let parts =
            kind.operands().iter().map(|&part| self.evaluate(part)).collect::<Outcome<Vec<_>>>()?;
        let value = match kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => Val::Bits(bits.clone()),
            ConstKind::Zero => {
                filled(module, *ty, &mut |ty| match module.types.address_space(ty) {
                    Some(_) => Val::Pointer(Pointer::NULL),
                    None => Val::Bits(ApInt::zero(width(module, ty))),
                })?
            }
            ConstKind::Undef => filled(module, *ty, &mut |ty| Val::undef(width(module, ty)))?,
            ConstKind::Poison => filled(module, *ty, &mut |_| Val::Poison)?,
            ConstKind::Splat(_) => filled(module, *ty, &mut |_| parts[0].clone())?,
            ConstKind::Aggregate(_) => parts.into_iter().collect(),
            ConstKind::Bytes(bytes) => bytes.iter().map(|&byte| Val::int(8, byte.into())).collect(),
            ConstKind::Global(id) => Val::Pointer(self.allocate_global(*id)?),
            ConstKind::BlockAddress { function, slot } => {
                let body = module.body(*function).expect("a defined function");
                let storage = Storage::Block(*function, body.addressed_blocks()[*slot as usize]);
                Val::Pointer(self.memory.allocate(storage, 0, Align::ONE, width(module, *ty))?)
            }
            ConstKind::DsoLocalEquivalent(_) | ConstKind::NoCfi(_) => parts[0].clone(),
            ConstKind::Expr(expr) => {
                let data = InstData { op: expr.op, flags: expr.flags, ty: *ty };
                self.compute(data, module.constants[expr.operands[0]].ty, &parts)?
            }
            ConstKind::Metadata(_) => Val::void(),
            ConstKind::PtrAuth(_) => return unsupported("signed pointers"),
            ConstKind::InlineAsm(_) => return unsupported("inline assembly"),
        };
        Ok(self.constants[constant].insert(value).clone())
    }

    fn allocate_global(&mut self, mut id: GlobalId) -> Outcome<Pointer> {
        let module = self.module;
        while let GlobalKind::Alias { aliasee } = module.global(id).kind
            && let Some(target) = module.as_global(aliasee)
        {
            id = target;
        }
        if let Some(known) = self.globals[id] {
            return Ok(known);
        }
        let global = module.global(id);
        let pointer_bits = module.data_layout().pointer_bits(global.address_space);
        let pointer = match &global.kind {
            _ if self.is_whole_program && global.linkage == Linkage::ExternWeak => Pointer::NULL,
            GlobalKind::Variable(variable)
                if self.is_whole_program && variable.initializer.is_none() =>
            {
                let name = Printer::new(module).global_text(id);
                return unsupported(format!("the variable '{name}', which is only declared"));
            }
            GlobalKind::Variable(variable) => {
                let size = module.alloc_size(global.value_type).unwrap_or(0);
                let align = module.known_align(id);
                let pointer =
                    self.memory.allocate(Storage::Global(id), size, align, pointer_bits)?;
                self.spend(size / 16)?;
                if variable.initializer.is_some()
                    && let Some(object) = pointer.object.and_then(|id| self.memory.object_mut(id))
                {
                    object.bytes.fill(0.into());
                }
                self.uninitialised.push(id);
                pointer
            }
            GlobalKind::Function(_) => self.memory.allocate(
                Storage::Function(id),
                0,
                module.known_align(id),
                pointer_bits,
            )?,
            GlobalKind::Alias { aliasee } => match self.evaluate_alias(*aliasee)? {
                Val::Pointer(pointer) => pointer,
                _ => return unsupported("an alias of poison"),
            },
            GlobalKind::IFunc { .. } => return unsupported("an ifunc"),
        };
        Ok(*self.globals[id].insert(pointer))
    }

    /// An alias of an expression of an alias is the one chain that is recursed along.
    fn evaluate_alias(&mut self, aliasee: Const) -> Outcome<Val> {
        const DEEPEST: u32 = 16;
        if self.alias_depth == DEEPEST {
            return unsupported("so long a chain of aliases");
        }
        self.alias_depth += 1;
        let value = self.evaluate(aliasee);
        self.alias_depth -= 1;
        value
    }
}
