//! Intrinsics under the names and with the operands that LLVM 22 has. The forms that are not
//! handled here stay as they are, and LLVM upgrades them as it reads them.

use std::collections::BTreeMap;

use irpad_ir::attributes::{AttrKind, AttrList, Attribute, Key, Payload};
use irpad_ir::metadata::Metadata;
use irpad_ir::{
    Align, CallSite, CastOp, Dialect, Editor, GlobalId, Inst, Intrinsic, Module, Op, RecordKind,
    Type, Value,
};
use rustc_hash::FxHashSet;

pub fn upgrade(module: &mut Module) {
    let with_intrinsic = module.globals().filter_map(|id| Some((id, module.intrinsic(id)?)));
    let outdated: BTreeMap<GlobalId, Intrinsic> =
        with_intrinsic.filter(|&(id, intrinsic)| !is_current(module, id, intrinsic)).collect();
    // The old names are freed first, since a new form may want the very same one.
    let old_names: Vec<_> = outdated.keys().map(|&id| (id, module.global(id).name())).collect();
    outdated.keys().for_each(|&id| module.rename_global(id, None));

    let mut still_used = FxHashSet::default();
    for function in module.definitions() {
        let mut editor = module.edit(function);
        for inst in editor.all_insts_with_debug().collect::<Vec<_>>() {
            if let Some(callee) = editor.module.direct_callee(&editor, inst)
                && let Some(&intrinsic) = outdated.get(&callee)
                && upgrade_call(&mut editor, inst, intrinsic).is_none()
            {
                still_used.insert(callee);
            }
        }
    }
    let in_metadata = module.metadata.nodes().flat_map(|node| module.metadata[node].values());
    still_used.extend(in_metadata.filter_map(|value| match value {
        Metadata::Const(constant) => module.as_global(constant),
        _ => None,
    }));
    for (id, name) in old_names {
        if still_used.contains(&id) {
            module.rename_global(id, name)
        } else {
            module.remove_global(id)
        }
    }
}

fn is_current(module: &Module, id: GlobalId, intrinsic: Intrinsic) -> bool {
    let overloads =
        intrinsic.overloads(&module.types, module.global(id).value_type, Dialect::NEWEST.version);
    let is_mangled = |overloads: Vec<Type>| {
        module.intrinsic_name(intrinsic, &overloads) == module.global_name(id)
    };
    record_kind(intrinsic).is_none() && overloads.is_some_and(is_mangled)
}

fn upgrade_call(editor: &mut Editor, inst: Inst, intrinsic: Intrinsic) -> Option<()> {
    let call = editor.module.call(editor, inst)?;
    let (site, rest) = (call.site.clone(), [call.bundle_inputs, call.targets].concat());
    let mut call =
        CallArguments { arguments: call.arguments.to_vec(), attributes: site.attributes };
    if let Some(kind) = record_kind(intrinsic) {
        make_record(editor, inst, kind, call.arguments);
        return Some(());
    }
    let no = editor.module.const_zero(Type::I1).into();
    match (intrinsic, call.arguments.len()) {
        (Intrinsic::Ctlz | Intrinsic::Cttz, 1) => call.arguments.push(no),
        (Intrinsic::Objectsize, 2 | 3) => call.arguments.resize(4, no),
        (Intrinsic::Memcpy | Intrinsic::Memmove, 5) => call.move_alignment(editor, 3, &[0, 1]),
        (Intrinsic::Memset, 5) => call.move_alignment(editor, 3, &[0]),
        (Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, 2) => {
            // A marker now takes the alloca itself, and says nothing of other memory.
            let Some(alloca) = alloca_behind(editor, call.arguments[1]) else {
                editor.remove(inst);
                return Some(());
            };
            call.remove(editor.module, 0);
            call.arguments[0] = alloca;
        }
        _ => {}
    }

    let old = editor.module.types.signature(site.signature)?.clone();
    let fixed = if old.varargs { old.params.len() } else { call.arguments.len() };
    let params: Vec<Type> =
        call.arguments[..fixed].iter().map(|&value| editor.type_of(value)).collect();
    let span = editor.origin(inst).span;
    let module = &mut *editor.module;
    let signature = module.types.function(old.result, &params, old.varargs);
    let overloads = intrinsic.overloads(&module.types, signature, Dialect::NEWEST.version)?;
    let callee = module.declare_intrinsic(intrinsic, &overloads, span);
    let callee = module.const_global(callee).into();
    let (argument_count, attributes) = (call.arguments.len() as u32, call.attributes);
    let site = module.call_sites.intern(CallSite { signature, argument_count, attributes, ..site });
    let op = editor.op(inst).with_call_site(site);
    editor.set_op(inst, op);
    editor.set_operands(inst, &[vec![callee], call.arguments, rest].concat());
    Some(())
}

struct CallArguments {
    arguments: Vec<Value>,
    attributes: AttrList,
}

impl CallArguments {
    fn remove(&mut self, module: &mut Module, index: usize) -> Value {
        let mut sets = module.attributes[self.attributes].clone();
        if index < sets.params.len() {
            sets.params.remove(index);
        }
        self.attributes = module.attributes.list(sets);
        self.arguments.remove(index)
    }

    /// An alignment was an argument, and is now an attribute of the pointers.
    fn move_alignment(&mut self, editor: &mut Editor, index: usize, pointers: &[usize]) {
        let argument = self.remove(editor.module, index);
        let Some(align) = editor.as_int(argument).and_then(|bytes| Align::new(bytes.low_word()))
        else {
            return;
        };
        let attribute =
            Attribute { key: Key::Known(AttrKind::Align), payload: Payload::Int(align.bytes()) };
        for &pointer in pointers {
            self.attributes =
                editor.module.attributes.with_param(self.attributes, pointer, attribute);
        }
    }
}

fn alloca_behind(editor: &Editor, mut address: Value) -> Option<Value> {
    // In unreachable code, a cast may be its own operand.
    const MAX_CASTS: usize = 32;
    for _ in 0..MAX_CASTS {
        let inst = address.as_inst()?;
        let is_zero =
            |index: &Value| index.as_const().is_some_and(|index| editor.module.is_zero(index));
        address = match (editor.op(inst), editor.operands(inst)) {
            (Op::Alloca { .. }, _) => return Some(address),
            (Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast), &[base]) => base,
            (Op::Gep { .. }, [base, indices @ ..]) if indices.iter().all(is_zero) => *base,
            _ => return None,
        };
    }
    None
}

fn record_kind(intrinsic: Intrinsic) -> Option<RecordKind> {
    match intrinsic {
        Intrinsic::DbgValue => Some(RecordKind::Value),
        Intrinsic::DbgDeclare => Some(RecordKind::Declare),
        Intrinsic::DbgAssign => Some(RecordKind::Assign),
        Intrinsic::DbgLabel => Some(RecordKind::Label),
        _ => None,
    }
}

/// A call that lacks something which a record needs is dropped, as LLVM drops it.
fn make_record(editor: &mut Editor, inst: Inst, kind: RecordKind, mut operands: Vec<Value>) {
    // Until LLVM 6, `llvm.dbg.value` took an offset too.
    operands.retain(|&operand| editor.as_int(operand).is_none_or(|offset| !offset.is_zero()));
    if operands.len() != kind.operand_count() || editor.origin(inst).debug_location.is_none() {
        return editor.remove(inst);
    }
    editor.set_op(inst, Op::DebugRecord(kind));
    editor.set_operands(inst, &operands);
}
