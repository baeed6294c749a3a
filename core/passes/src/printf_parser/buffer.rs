//! The buffer, the table of formats, and the code that writes a record.

use irpad_ir::attributes::AttrList;
use irpad_ir::{
    Access, Align, Builder, CallSite, Const, Diagnostic, Editor, Flags, Global, GlobalId,
    GlobalKind, Inst, Module, Printer, Span, Type, Value, Variable,
};
use rustc_hash::FxHashMap;

use super::CONSTANT_SPACE;
use super::calls::Record;
use crate::transform::dead::remove_if_dead;

const BUFFER: &str = "__gen_ocl_printf_buf";
const TABLE: &str = "__gen_ocl_printf_formats";
/// OpenCL's `atomic_add(volatile global uint *, uint)`. Gen has no `atomicrmw`.
const ATOMIC_ADD: &str = "_Z10atomic_addPU3AS1Vjj";

const GLOBAL_SPACE: u32 = 1;
const WORD_BYTES: u64 = 4;

/// The size of the spill area, which takes the records that find no room.
pub const MAX_RECORD_BYTES: u64 = 1024;

pub struct Buffer {
    /// `None` until a call is lowered.
    variable: Option<GlobalId>,
    /// The room for records.
    words: u64,
    entries: Vec<Const>,
    numbers: FxHashMap<Const, usize>,
}

impl Buffer {
    /// Goes on with what an earlier run has made.
    pub fn find(module: &mut Module, bytes: u32) -> Result<Self, Box<Diagnostic>> {
        let words = u64::from(bytes) / WORD_BYTES;
        let mut buffer =
            Self { variable: None, words, entries: Vec::new(), numbers: FxHashMap::default() };
        let (variable, table) = (module.find_global(BUFFER), module.find_global(TABLE));
        if let Some(taken) = variable.or(table)
            && variable
                .zip(table)
                .and_then(|(it, table)| buffer.resume(module, it, table))
                .is_none()
        {
            let name = Printer::new(module).global_text(taken);
            let message = format!("no printf is lowered, because the name '{name}' is taken");
            return Err(Box::new(Diagnostic::warning(module.global(taken).span, message)));
        }
        Ok(buffer)
    }

    fn resume(&mut self, module: &mut Module, variable: GlobalId, table: GlobalId) -> Option<()> {
        let Global { value_type, address_space, .. } = *module.global(variable);
        self.words = module.types.member_count(module.types.member(value_type, 1)?)?;
        let table = module.global(table).as_variable()?.initializer?;
        let count = module.types.fields(module.constants[table].ty)?.len() as u64;
        self.entries =
            (0..count).map(|it| module.const_member(table, it)).collect::<Option<_>>()?;
        self.numbers = self.entries.iter().copied().zip(1..).collect();
        self.variable = Some(variable);
        (value_type == self.ty(module) && address_space == GLOBAL_SPACE).then_some(())
    }

    /// The words that have been asked for, the records, and the spill area.
    fn ty(&self, module: &mut Module) -> Type {
        let [records, spill] =
            [self.words, MAX_RECORD_BYTES / WORD_BYTES].map(|it| module.types.array(Type::I32, it));
        module.types.structure(&[Type::I32, records, spill], false)
    }

    /// Needs no branch: a record that does not fit goes to the spill area, just past the others.
    pub fn lower(&mut self, f: &mut Editor, call: Inst, record: &Record) {
        let mut b = f.before(call);
        let (span, ty) = (b.span(), self.ty(b.module));
        let variable = *self.variable.get_or_insert_with(|| {
            let zero = b.module.const_zero(ty);
            add_variable(b.module, BUFFER, zero, GLOBAL_SPACE, span)
        });
        let buffer = b.module.const_global(variable).into();
        let layout = b.module.struct_layout(record.ty).expect("a struct of numbers and pointers");
        let (words, offsets) = (layout.size.div_ceil(WORD_BYTES), layout.offsets.clone());

        let start = reserve(&mut b, buffer, words);
        let fits = b.icmp_ult(start, (self.words + 1).saturating_sub(words));
        let spill = b.int(Type::I32, self.words as i64);
        let start = b.select(fits, start, spill);
        let [zero, one] = [0, 1].map(|index| b.int(Type::I32, index));
        let address = b.gep(ty, buffer, &[zero, one, start], Flags::INBOUNDS);
        let name = b.module.names.intern("record");
        b.set_name(address, Some(name));
        let address = b.pointer_as(address, record.ty);

        let align = Align::covering(WORD_BYTES);
        for ((field, &value), &offset) in (1..).zip(&record.values).zip(&offsets[1..]) {
            let field = b.int(Type::I32, field);
            let place = b.gep(record.ty, address, &[zero, field], Flags::INBOUNDS);
            b.store(value, place, Access::plain(align.at_offset(offset)));
        }
        let number = self.number(b.module, record);
        let number = b.int(Type::I32, number as i64);
        b.store(number, address, Access::plain(align));

        if b.is_used(call.into()) {
            let ty = b.ty(call);
            let [success, failure] = [0, -1].map(|result| b.int(ty, result));
            let (result, name) = (b.select(fits, success, failure), b.name(call.into()));
            b.set_name(result, name);
            b.replace_all(call.into(), result);
        }
        let format = f.operands(call)[1];
        f.remove(call);
        remove_if_dead(f, format);
    }

    /// The place of the record's entry in the table, counting from 1.
    fn number(&mut self, module: &mut Module, record: &Record) -> usize {
        let null = module.pointer_to(Type::I8, CONSTANT_SPACE);
        let format = match record.format {
            Some(variable) => module.const_global(variable),
            None => module.const_zero(null),
        };
        let members = [format, module.const_zero(record.ty)];
        let entry = literal_struct(module, &members);
        *self.numbers.entry(entry).or_insert_with(|| {
            self.entries.push(entry);
            self.entries.len()
        })
    }

    pub fn write_table(&self, module: &mut Module) {
        let Some(buffer) = self.variable else { return };
        let table = literal_struct(module, &self.entries);
        let Some(id) = module.find_global(TABLE) else {
            add_variable(module, TABLE, table, CONSTANT_SPACE, module.global(buffer).span);
            return;
        };
        let ty = module.constants[table].ty;
        if module.global(id).value_type != ty {
            let global = module.global_mut(id);
            global.value_type = ty;
            global.constants_mut().for_each(|initializer| *initializer = table);
        }
    }
}

/// Takes `words` words of the buffer, and gives the index of the first.
fn reserve(b: &mut Builder, buffer: Value, words: u64) -> Value {
    let counter = b.pointer_as(buffer, Type::I32);
    let counter_type = b.type_of(counter);
    let signature = b.module.types.function(Type::I32, &[counter_type, Type::I32], false);
    let callee = b.module.find_global(ATOMIC_ADD).unwrap_or_else(|| {
        let span = b.span();
        let id = b.module.declare_function(ATOMIC_ADD.as_bytes(), signature, span);
        let is_spir =
            b.module.header().triple.is_some_and(|it| b.module.names[it].starts_with(b"spir"));
        let convention = is_spir.then(|| b.module.names.intern("spir_func"));
        if let GlobalKind::Function(function) = &mut b.module.global_mut(id).kind {
            function.convention = convention;
        }
        id
    });
    let site = CallSite {
        signature,
        argument_count: 2,
        convention: b.module.global(callee).as_function().and_then(|it| it.convention),
        tail: None,
        attributes: AttrList::default(),
        bundles: Box::default(),
    };
    let (callee, words) = (b.module.const_global(callee).into(), b.int(Type::I32, words as i64));
    b.call_with(site, callee, &[counter, words]).into()
}

fn literal_struct(module: &mut Module, members: &[Const]) -> Const {
    let fields: Vec<Type> = members.iter().map(|&it| module.constants[it].ty).collect();
    let ty = module.types.structure(&fields, false);
    module.const_aggregate(ty, members)
}

/// It is external, since the host reads it.
fn add_variable(
    module: &mut Module,
    name: &str,
    contents: Const,
    space: u32,
    span: Span,
) -> GlobalId {
    let constant = space == CONSTANT_SPACE;
    let variable = Variable { constant, initializer: Some(contents), ..Variable::default() };
    let (name, ty) = (module.names.intern(name), module.constants[contents].ty);
    let mut global = Global::new(Some(name), ty, GlobalKind::Variable(variable), span);
    (global.address_space, global.align) =
        (space, (!constant).then(|| Align::covering(WORD_BYTES)));
    module.add_global(global)
}
