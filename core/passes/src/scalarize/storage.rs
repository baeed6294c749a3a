//! Gives memory that holds vectors of illegal length a type with the same layout and arrays in
//! their place: `{ i8, <17 x i8> }` becomes `<{ i8, [31 x i8], [32 x i8] }>`.

use irpad_ir::{
    CastOp, Const, ConstKind, Editor, Flags, GlobalId, GlobalKind, Inst, InstData, Module, Op,
    Remap, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;

use super::shapes::{MAX_PARTS, Shapes};

struct Storage<'a> {
    shapes: &'a mut Shapes,
    types: FxHashMap<Type, Type>,
    /// For each struct, the new index of each field.
    fields: FxHashMap<Type, Vec<usize>>,
}

pub fn retype_memory(module: &mut Module, shapes: &mut Shapes) {
    let mut storage = Storage { shapes, types: FxHashMap::default(), fields: FxHashMap::default() };
    let mut addresses = Addresses::default();
    for id in module.globals().collect::<Vec<_>>() {
        let old = module.const_global(id);
        if storage.variable(module, id).is_some() {
            let (ty, new) = (module.constants[old].ty, module.const_global(id));
            let cast = module.const_expr(Op::Cast(CastOp::Bitcast), Flags::empty(), ty, &[new]);
            addresses.0.insert(old, cast);
        }
    }
    if module.dialect().is_typed() && !addresses.0.is_empty() {
        addresses.apply(module);
    }
    for id in module.definitions() {
        let mut f = module.edit(id);
        for inst in f.all_insts().collect::<Vec<_>>() {
            storage.instruction(&mut f, inst);
        }
    }
}

impl Storage<'_> {
    fn of(&mut self, module: &mut Module, ty: Type) -> Type {
        let Some(size) = self.shapes.holds(module, ty).then(|| module.alloc_size(ty)).flatten()
        else {
            return ty;
        };
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let storage = match module.types[module.types.resolve(ty)] {
            TypeKind::Vector { element, .. } => {
                let (unit, bytes) =
                    lane_bytes(module, ty).map_or((Type::I8, 1), |it| (element, it));
                module.types.array(unit, size / bytes)
            }
            TypeKind::Array { element, length } => {
                let element = self.of(module, element);
                module.types.array(element, length)
            }
            _ => self.packed_struct(module, ty, size),
        };
        self.types.insert(ty, storage);
        storage
    }

    /// An array is less aligned than a vector, so the padding is spelled out.
    fn packed_struct(&mut self, module: &mut Module, ty: Type, size: u64) -> Type {
        let old = module.types.fields(ty).unwrap_or_default().to_vec();
        let offsets = module.struct_layout(ty).map(|it| it.offsets.to_vec()).unwrap_or_default();
        let ends = offsets.iter().skip(1).chain([&size]);
        let (mut fields, mut indices) = (Vec::new(), Vec::new());
        for ((field, start), end) in old.into_iter().zip(&offsets).zip(ends) {
            indices.push(fields.len());
            fields.push(self.of(module, field));
            let gap = (end - start).saturating_sub(module.alloc_size(field).unwrap_or(0));
            fields.extend((gap > 0).then(|| module.types.array(Type::I8, gap)));
        }
        self.fields.insert(ty, indices);
        module.types.structure(&fields, true)
    }

    fn variable(&mut self, module: &mut Module, id: GlobalId) -> Option<()> {
        let old = module.global(id).value_type;
        let initializer = module.global(id).as_variable()?.initializer;
        let new = Some(self.of(module, old)).filter(|&new| new != old)?;
        let initializer = match initializer {
            Some(constant) => Some(self.constant(module, constant)?),
            None => None,
        };
        let align = module.preferred_align(old);
        let global = module.global_mut(id);
        (global.value_type, global.align) = (new, global.align.or(align));
        if let GlobalKind::Variable(variable) = &mut global.kind {
            variable.initializer = initializer;
        }
        Some(())
    }

    /// Padding is zero, as it is in an object file.
    fn constant(&mut self, module: &mut Module, constant: Const) -> Option<Const> {
        let old = module.constants[constant].ty;
        let new = self.of(module, old);
        match module.constants[constant].kind.clone() {
            _ if new == old => return Some(constant),
            kind @ (ConstKind::Zero | ConstKind::Undef | ConstKind::Poison) => {
                return Some(module.constant(new, kind));
            }
            _ if module.types.lanes(old).is_some_and(|lanes| u64::from(lanes) > MAX_PARTS) => {
                return None;
            }
            _ if module.types.is_vector(old) => drop(lane_bytes(module, old)?),
            _ => {}
        }
        let zero = module.const_zero(new);
        let members = (0..module.types.member_count(new)?).map(|it| module.const_member(zero, it));
        let mut members: Vec<Const> = members.collect::<Option<_>>()?;
        for index in 0..module.types.member_count(old)? {
            let member = module.const_member(constant, index)?;
            let place = self.fields.get(&old).map_or(index as usize, |new| new[index as usize]);
            members[place] = self.constant(module, member)?;
        }
        Some(module.const_aggregate(new, &members))
    }

    fn instruction(&mut self, f: &mut Editor, inst: Inst) -> Option<()> {
        let (mut op, ty) = (f.op(inst), f.ty(inst));
        let (Op::Alloca { allocated: memory, .. } | Op::Gep { source: memory }) = &mut op else {
            return None;
        };
        let old = *memory;
        let new = Some(self.of(f.module, old)).filter(|&new| new != old)?;
        *memory = new;
        let (mut operands, flags) = (f.operands(inst).to_vec(), f.flags(inst));
        let mut b = f.before(inst);
        let address = if let Op::Gep { .. } = op {
            self.renumber(&mut b, old, operands.get_mut(2..).unwrap_or_default())?;
            b.gep(new, operands[0], &operands[1..], flags)
        } else {
            let space = b.module.types.address_space(ty)?;
            let pointer = b.module.pointer_to(new, space);
            b.insert(InstData::new(op, pointer), &operands).into()
        };
        let (name, attachments) = (b.name(inst.into()), b.attachments(inst));
        b.set_name(address, name);
        b.set_attachments(address.as_inst()?, attachments);
        let address = b.bitcast(address, ty);
        f.replace(inst, address);
        Some(())
    }

    /// Makes the indices into a `ty` fit its storage, unless they lead to a lane that has no
    /// element there.
    fn renumber(&mut self, f: &mut Editor, mut ty: Type, indices: &mut [Value]) -> Option<()> {
        for index in indices {
            if !self.shapes.holds(f.module, ty) {
                break;
            }
            let member = f.module.indexed_member(ty, index.as_const())?;
            if f.module.types.is_vector(ty) {
                lane_bytes(f.module, ty)?;
            } else if let Some(fields) = self.fields.get(&ty) {
                let field = fields[f.int_or_splat(*index)?.low_word() as usize];
                *index = f.module.const_signed(f.type_of(*index), field as i64).into();
            }
            ty = member;
        }
        Some(())
    }
}

/// The size of a lane, if an array of such elements can be laid out as the vector is.
fn lane_bytes(module: &Module, vector: Type) -> Option<u64> {
    let element = module.types.scalar(vector);
    let bytes = module.alloc_size(element)?;
    let fits = module.bit_size(element)? == bytes * 8 && module.alloc_size(vector)? % bytes == 0;
    fits.then_some(bytes)
}

/// With typed pointers, the address of a retyped variable is cast back to the type that it had.
#[derive(Default)]
struct Addresses(FxHashMap<Const, Const>);

impl Remap for Addresses {
    fn ty(&mut self, _: &mut Module, ty: Type) -> Type {
        ty
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        if let Some(&known) = self.0.get(&constant) {
            return known;
        }
        let new = self.rebuild(module, constant);
        self.0.insert(constant, new);
        new
    }
}
