//! `inject-printf`: prints the address and type of each load and store, as IGC's pass does.
//!
//! ```llvm
//! %x = load i32, ptr %p
//! ```
//! becomes
//! ```llvm
//! %0 = getelementptr inbounds [23 x i8], ptr addrspace(2) @0, i32 0, i32 0
//! %1 = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %0, ptr %p, ptr @1)
//! %x = load i32, ptr %p
//! ```

use irpad_ir::attributes::{AttrKind, AttrList};
use irpad_ir::{
    Align, CallSite, Const, Editor, Flags, Global, GlobalId, GlobalKind, Inst, Linkage, Module, Op,
    Span, Type, UnnamedAddr, Value, Variable,
};

use crate::{Context, Departure, Group, Pass, PassOption};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Print the address and type of each load and store",
    origin: "IGC. Same output; ours defaults to all accesses, not none.",
    options: &[
        PassOption { name: "loads", summary: "Only loads" },
        PassOption { name: "stores", summary: "Only stores" },
        PassOption { name: "all", summary: "Loads and stores (the default)" },
        PassOption { name: "none", summary: "Add only the format strings and printf" },
    ],
    departure: Some(Departure { why: "prints each access", added_calls: Some("printf") }),
    examples: &[example!("inject-printf")],
    ..Pass::new("inject-printf", run)
};

const FORMAT: &str = "Pointer: %p, Type: %s\n";
/// OpenCL's constant memory, where `printf` expects its format.
const CONSTANT_SPACE: u32 = 2;

struct Printf {
    function: GlobalId,
    signature: Type,
    format: GlobalId,
}

fn run(module: &mut Module, context: &mut Context) {
    let all = context.has_no_options() || context.has_option("all");
    let (loads, stores) = (all || context.has_option("loads"), all || context.has_option("stores"));
    for function in module.definitions() {
        // Upstream adds these for every function, whether or not it prints anything.
        let printf = Printf::add(module, module.global(function).span);
        let mut editor = module.edit(function);
        for inst in editor.all_insts().collect::<Vec<_>>() {
            let (address, ty) = match (editor.op(inst), editor.operands(inst)) {
                (Op::Load(_), &[address]) if loads => (address, editor.ty(inst)),
                (Op::Store(_), &[value, address]) if stores => (address, editor.type_of(value)),
                _ => continue,
            };
            if is_swift_error(&editor, address) {
                context.report(
                    editor.warning(inst, "a swifterror address cannot be passed to printf"),
                );
            } else {
                printf.call_before(&mut editor, inst, address, ty);
            }
        }
    }
}

impl Printf {
    fn add(module: &mut Module, span: Span) -> Self {
        let mut format = string_global(module, FORMAT, span);
        (format.linkage, format.address_space) = (Linkage::Internal, CONSTANT_SPACE);
        let format = module.add_global(format);
        let text = module.pointer_to(Type::I8, CONSTANT_SPACE);
        let signature = module.types.function(Type::I32, &[text], true);
        let existing = module.find_global("printf");
        let function =
            existing.unwrap_or_else(|| module.declare_function(b"printf", signature, span));
        Self { function, signature, format }
    }

    fn call_before(&self, editor: &mut Editor, access: Inst, address: Value, ty: Type) {
        let span = editor.origin(access).span;
        let type_name = type_name(editor.module, ty, span);
        let mut b = editor.before(access);
        let format_type = b.module.global(self.format).value_type;
        let format = b.module.const_global(self.format).into();
        let zero = b.int(Type::I32, 0);
        let format = b.gep(format_type, format, &[zero, zero], Flags::INBOUNDS);
        let callee = b.module.const_global(self.function).into();
        let site = CallSite {
            signature: self.signature,
            argument_count: 3,
            convention: None,
            tail: None,
            attributes: AttrList::default(),
            bundles: Box::default(),
        };
        b.call_with(site, callee, &[format, address, type_name.into()]);
    }
}

/// A pointer to the first character of a new string that spells `ty`.
fn type_name(module: &mut Module, ty: Type, span: Span) -> Const {
    let text = module.type_definition_text(ty);
    let mut global = string_global(module, &text, span);
    (global.linkage, global.align) = (Linkage::Private, Some(Align::ONE));
    let source = global.value_type;
    let id = module.add_global(global);
    let array = module.const_global(id);
    if !module.dialect().is_typed() {
        return array;
    }
    let (zero, text) = (module.const_signed(Type::I32, 0), module.pointer_to(Type::I8, 0));
    module.const_expr(Op::Gep { source }, Flags::INBOUNDS, text, &[array, zero, zero])
}

fn string_global(module: &mut Module, text: &str, span: Span) -> Global {
    let bytes = module.const_bytes(&[text.as_bytes(), &[0]].concat());
    let variable = Variable { constant: true, initializer: Some(bytes), ..Variable::default() };
    let mut global =
        Global::new(None, module.constants[bytes].ty, GlobalKind::Variable(variable), span);
    global.unnamed_addr = Some(UnnamedAddr::Global);
    global
}

fn is_swift_error(editor: &Editor, address: Value) -> bool {
    let module = &*editor.module;
    match address {
        Value::Inst(inst) => matches!(editor.op(inst), Op::Alloca { swifterror: true, .. }),
        Value::Param(index) => module.global(editor.function()).as_function().is_some_and(|f| {
            let attributes = module.attributes[f.attributes].param(index as usize);
            module.attributes.has(attributes, AttrKind::SwiftError)
        }),
        _ => false,
    }
}
