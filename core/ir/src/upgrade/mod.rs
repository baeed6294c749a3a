//! Brings the forms of old releases up to LLVM 14's, as LLVM's AutoUpgrade does. A reader calls it.

mod debug_info;

use crate::attributes::{AttrKind, AttrList, Attribute, Key, Payload};
use crate::{CastOp, Const, ConstKind, GlobalKind, IdMap, InlineAsm, Module, Op, Remap, Type};
pub use debug_info::{FIRST_OLD_KEY, OLD_FIELDS};

/// What can be upgraded only once the whole module is there.
pub fn module(module: &mut Module, is_before_3_7: bool) {
    for name in ["llvm.global_ctors", "llvm.global_dtors"] {
        add_structor_data(module, name);
    }
    debug_info::upgrade(module);
    if is_before_3_7 {
        SpaceCasts::default().apply(module);
        for function in module.definitions() {
            let mut editor = module.edit(function);
            for inst in editor.all_insts().collect::<Vec<_>>() {
                if let &[value] = editor.operands(inst)
                    && crosses_spaces(
                        editor.module,
                        editor.op(inst),
                        editor.type_of(value),
                        editor.ty(inst),
                    )
                {
                    editor.set_op(inst, Op::Cast(CastOp::AddrSpaceCast));
                }
            }
        }
    }
}

/// Until LLVM 3.4, which brought `addrspacecast`, a bitcast could do its work.
fn crosses_spaces(module: &Module, op: Op, from: Type, to: Type) -> bool {
    let [from, to] = [from, to].map(|ty| module.types.address_space(module.types.scalar(ty)));
    op == Op::Cast(CastOp::Bitcast) && from.zip(to).is_some_and(|(from, to)| from != to)
}

#[derive(Default)]
struct SpaceCasts(IdMap<Const, Option<Const>>);

impl Remap for SpaceCasts {
    fn ty(&mut self, _: &mut Module, ty: Type) -> Type {
        ty
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        if let Some(known) = self.0[constant] {
            return known;
        }
        let mut new = self.rebuild(module, constant);
        let ty = module.constants[new].ty;
        if let ConstKind::Expr(expr) = module.constants[new].kind.clone()
            && crosses_spaces(module, expr.op, module.constants[expr.operands[0]].ty, ty)
        {
            new =
                module.const_expr(Op::Cast(CastOp::AddrSpaceCast), expr.flags, ty, &expr.operands);
        }
        *self.0[constant].insert(new)
    }
}

/// Until LLVM 14, an indirect operand of inline asm took its type from the pointer.
pub fn name_asm_pointees(
    module: &mut Module,
    asm: &InlineAsm,
    arguments: &[Type],
    mut list: AttrList,
) -> AttrList {
    let constraints = module.names.lossy(asm.constraints).into_owned();
    let takes_argument = |text: &&str| !text.starts_with(['~', '!', '=']) || text.starts_with("=*");
    for (index, (constraint, &ty)) in
        constraints.split(',').filter(takes_argument).zip(arguments).enumerate()
    {
        if let Some(pointee) = module.types.pointee(ty).filter(|_| constraint.contains('*'))
            && !module.attributes.has(module.attributes[list].param(index), AttrKind::ElementType)
        {
            let attribute = Attribute {
                key: Key::Known(AttrKind::ElementType),
                payload: Payload::Type(pointee),
            };
            list = module.attributes.with_param(list, index, attribute);
        }
    }
    list
}

/// Until LLVM 9, a constructor or destructor could leave out the data that it belongs to.
fn add_structor_data(module: &mut Module, name: &str) -> Option<()> {
    let id = module.find_global(name)?;
    let (list_type, list) =
        (module.global(id).value_type, module.global(id).as_variable()?.initializer?);
    let &[priority, function] = module.types.fields(module.types.member(list_type, 0)?)? else {
        return None;
    };
    let data = module.pointer_to(Type::I8, 0);
    module.types.pointee(function)?;
    let entry_type = module.types.structure(&[priority, function, data], false);
    let mut entries = Vec::new();
    for entry in module.constants[list].kind.operands().to_vec() {
        let fields = [
            module.const_member(entry, 0)?,
            module.const_member(entry, 1)?,
            module.constant(data, ConstKind::Zero),
        ];
        entries.push(module.const_aggregate(entry_type, &fields));
    }
    let list_type = module.types.array(entry_type, entries.len() as u64);
    let list = module.const_aggregate(list_type, &entries);
    let global = module.global_mut(id);
    global.value_type = list_type;
    if let GlobalKind::Variable(variable) = &mut global.kind {
        variable.initializer = Some(list);
    }
    Some(())
}
