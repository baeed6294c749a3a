//! Values as the text of IR constants.

use irpad_ir::{ApInt, Module, Type, TypeKind};

use crate::{ObjectId, Pointer, Val};

/// The name and the address of an object, if it has a name.
type Namer<'a> = &'a dyn Fn(ObjectId) -> Option<(String, u64)>;

/// A value with its type, as in `<2 x i8> <i8 1, i8 poison>`.
///
/// No constant has only some bits undef, so a comment says which they are. A pointer is shown
/// from the start of its object if `name` knows that, and else as a number.
pub fn show(module: &Module, ty: Type, value: &Val, name: Namer) -> String {
    let type_text = module.type_text(ty);
    let text = match value {
        Val::List(members) if members.is_empty() && !module.types.is_aggregate(ty) => {
            return type_text;
        }
        _ if is_all(value, &|scalar| *scalar == Val::Poison) => "poison".to_owned(),
        _ if is_all(
            value,
            &|scalar| matches!(scalar, Val::Undef(it) if it.undef.is_all_ones()),
        ) =>
        {
            "undef".to_owned()
        }
        Val::Bits(bits) => module.number_text(ty, bits),
        Val::Undef(partial) => {
            let (known, undef) =
                (module.number_text(ty, &partial.bits), partial.undef.to_unsigned());
            format!("{known} /* undef bits {undef:#x} */")
        }
        Val::Pointer(pointer) => pointer_text(&type_text, *pointer, name),
        _ => members_text(module, ty, value.lanes(), name),
    };
    format!("{type_text} {text}")
}

fn is_all(value: &Val, holds: &dyn Fn(&Val) -> bool) -> bool {
    match value {
        Val::List(members) => !members.is_empty() && members.iter().all(|it| is_all(it, holds)),
        scalar => holds(scalar),
    }
}

fn pointer_text(ty: &str, Pointer { object, address, .. }: Pointer, name: Namer) -> String {
    match object.and_then(name) {
        Some((name, start)) if start == address => name,
        Some((name, start)) => {
            format!("getelementptr (i8, {ty} {name}, i64 {})", address.wrapping_sub(start) as i64)
        }
        None if address == 0 => "null".to_owned(),
        None => format!("inttoptr (i64 {} to {ty})", ApInt::new(64, address)),
    }
}

fn members_text(module: &Module, ty: Type, members: &[Val], name: Namer) -> String {
    let member =
        |(value, index)| show(module, module.types.member(ty, index).unwrap_or(ty), value, name);
    let list = members.iter().zip(0..).map(member).collect::<Vec<_>>().join(", ");
    match module.types[module.types.resolve(ty)] {
        _ if members.is_empty() => "zeroinitializer".to_owned(),
        TypeKind::Struct { packed: true, .. } => format!("<{{ {list} }}>"),
        TypeKind::Struct { .. } => format!("{{ {list} }}"),
        TypeKind::Vector { .. } => format!("<{list}>"),
        _ => format!("[{list}]"),
    }
}
