//! Turns a launch into a function and its arguments, or says what is wrong with it.

use irpad_exec::{Argument, Entry, Range};
use irpad_ir::{
    Const, Diagnostic, Global, GlobalId, GlobalKind, Module, Printer, Span, Type, Variable,
    closest_match, verify,
};
use irpad_syntax::parse_constant;

use super::Launch;

/// The constants of the arguments are added to `module`.
pub fn prepare(module: &mut Module, launch: &Launch) -> Result<(GlobalId, Entry), String> {
    let function = choose_function(module, launch.function.as_deref())?;
    let has_range = !launch.global_size.is_empty() || !launch.local_size.is_empty();
    let entry = if has_range || module.is_kernel(function) {
        let range = range(launch, module.required_local_size(function))?;
        Entry::Kernel(arguments(module, function, &launch.arguments)?, range)
    } else if is_c_main(module, function) {
        Entry::Main(
            ["main".to_owned()].into_iter().chain(launch.arguments.iter().cloned()).collect(),
        )
    } else {
        Entry::Function(arguments(module, function, &launch.arguments)?)
    };
    Ok((function, entry))
}

pub fn choose_function(module: &Module, wanted: Option<&str>) -> Result<GlobalId, String> {
    let (defined, mut printer) = (module.definitions(), Printer::new(module));
    let names: Vec<String> = defined.iter().map(|&id| printer.global_text(id)).collect();
    let name = wanted.map_or("main", |name| name.strip_prefix('@').unwrap_or(name));
    let is_named = |&(&id, text): &(&GlobalId, &String)| {
        module.global_name(id) == name.as_bytes() || text[1..] == *name
    };
    if let Some((&found, _)) = defined.iter().zip(&names).find(is_named) {
        return Ok(found);
    }
    if wanted.is_some() {
        let similar = closest_match(&format!("@{name}"), &names)
            .map(|name| format!("; did you mean '{name}'?"));
        return Err(format!(
            "the module defines no function '@{name}'{}",
            similar.unwrap_or_default()
        ));
    }
    // IGC adds an empty kernel to hang its symbol table on.
    let is_kernel = |&id: &GlobalId| {
        module.is_kernel(id) && module.global_name(id) != b"Intel_Symbol_Table_Void_Program"
    };
    let kernels: Vec<_> = defined.iter().copied().filter(is_kernel).collect();
    match (&kernels[..], &defined[..]) {
        (&[only], _) | (_, &[only]) => Ok(only),
        (_, []) => Err("the module defines no function".to_owned()),
        _ => {
            let more = if names.len() > 8 { ", ..." } else { "" };
            Err(format!(
                "there is no '@main', so name the function to run: {}{more}",
                names[..names.len().min(8)].join(", ")
            ))
        }
    }
}

pub fn is_c_main(module: &Module, function: GlobalId) -> bool {
    let (types, signature) = (&module.types, module.signature(function));
    let are_pointers = |rest: &[Type]| rest.iter().all(|&ty| types.address_space(ty).is_some());
    module.global_name(function) == b"main"
        && (signature.result == Type::VOID || types.int_width(signature.result).is_some())
        && match &signature.params[..] {
            [] => true,
            [Type::I32, rest @ ..] => matches!(rest.len(), 1 | 2) && are_pointers(rest),
            _ => false,
        }
}

fn range(launch: &Launch, required: Option<[u32; 3]>) -> Result<Range, String> {
    let or = |first: &[u32], second: &[u32]| {
        if first.is_empty() { second.to_vec() } else { first.to_vec() }
    };
    let required = required
        .as_ref()
        .map_or(&[][..], |size| &size[..=size.iter().rposition(|&length| length > 1).unwrap_or(0)]);
    let local = or(&launch.local_size, required);
    let (global, local) = (or(&launch.global_size, &local), or(&local, &launch.global_size));
    let dimensions = global.len().max(local.len()).max(1);
    let [global_size, local_size] =
        [global, local].map(|size| [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(1)));
    if dimensions > 3 || global_size.contains(&0) || local_size.contains(&0) {
        return Err("a size is one to three numbers, each at least 1".to_owned());
    }
    if global_size.iter().zip(local_size).any(|(global, local)| global % local != 0) {
        return Err("the local size must divide the global size".to_owned());
    }
    Ok(Range { dimensions: dimensions as u32, global_size, local_size })
}

fn arguments(
    module: &mut Module,
    function: GlobalId,
    texts: &[String],
) -> Result<Vec<Argument>, String> {
    let params =
        module.signature(function).params[..module.explicit_param_count(function)].to_vec();
    let name = Printer::new(module).global_text(function);
    if params.len() != texts.len() {
        let types: Vec<_> = params.iter().map(|&ty| module.type_text(ty)).collect();
        return Err(format!(
            "'{name}' takes ({}), so it needs {} and not {}",
            types.join(", "),
            count(params.len()),
            texts.len()
        ));
    }
    let read = |(index, (ty, text)): (usize, (Type, &String))| {
        argument(module, ty, text)
            .map_err(|why| format!("argument {} of '{name}': {why}", index + 1))
    };
    params.into_iter().zip(texts).enumerate().map(read).collect()
}

fn count(arguments: usize) -> String {
    format!("{arguments} argument{}", if arguments == 1 { "" } else { "s" })
}

/// A constant may have its type before it. For a pointer, that makes it the buffer's contents.
pub fn argument(module: &mut Module, ty: Type, text: &str) -> Result<Argument, String> {
    let is_pointer = module.types.address_space(ty).is_some();
    let bare = match parse_constant(module, text.as_bytes(), Some(ty)) {
        Ok(constant) => return verified(module, constant).map(Argument::Value),
        Err(error) => error,
    };
    match parse_constant(module, text.as_bytes(), None) {
        Ok(constant) if is_pointer => verified(module, constant).map(Argument::Buffer),
        Ok(constant) if module.constants[constant].ty == ty => verified(module, constant).map(Argument::Value),
        Ok(_) => Err(format!("expected a constant of type '{}'", module.type_text(ty))),
        // The reading that got further is the one that was meant.
        Err(typed) if typed.span.end > bare.span.end => Err(typed.message),
        Err(_) if is_pointer && !text.starts_with('@') => {
            Err("a pointer needs its buffer's contents with their type, such as '[4 x i32] zeroinitializer'".to_owned())
        }
        Err(_) => Err(bare.message),
    }
}

/// The verifier sees only the constants that a module uses.
fn verified(module: &Module, constant: Const) -> Result<Const, String> {
    let mut module = module.clone();
    let kind =
        GlobalKind::Variable(Variable { initializer: Some(constant), ..Variable::default() });
    module.add_global(Global::new(None, module.constants[constant].ty, kind, Span::default()));
    verify(&module)
        .into_iter()
        .find(Diagnostic::is_error)
        .map_or(Ok(constant), |error| Err(error.message))
}
