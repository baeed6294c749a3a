//! What old releases left unsaid, and LLVM 14 has to be told.

use irpad_ir::attributes::{AttrKind, AttrList, Attribute, Key, Payload};
use irpad_ir::{ConstKind, GlobalKind, InlineAsm, Module, Type};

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
pub fn add_structor_data(module: &mut Module, name: &str) -> Option<()> {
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
