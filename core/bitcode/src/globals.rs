//! The records of variables, functions, aliases, ifuncs and comdats.

use irpad_ir::{
    Comdat, ComdatKind, Const, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, Name,
    Sanitizer, Span, ThreadLocal, Type, UnnamedAddr, Value, Variable, Visibility,
};
use rustc_hash::FxHashSet;

use crate::codes::module as code;
use crate::fault::{Fault, OrDamaged, Outcome, decode, lookup, require};
use crate::module::FORMAT_WITH_STRING_TABLE;
use crate::reader::Reader;
use crate::record::{Record, address_space, alignment, text};

#[derive(Default)]
pub struct GlobalTables {
    pub sections: Vec<Name>,
    pub collectors: Vec<Name>,
    /// The functions that have a body, in the order of those.
    pub definitions: Vec<GlobalId>,
    comdat_names: FxHashSet<Name>,
    /// The ids of each global's constants, which come after all globals.
    held: Vec<(GlobalId, Held)>,
}

/// In the order of [`Global::constants`].
type Held = [Option<u64>; 3];

impl Reader<'_> {
    pub fn comdat(&mut self, mut record: Record) -> Outcome {
        let name = self.leading_name(&mut record)?;
        let kind = optional(ComdatKind::ALL, record.next()?, "kind of comdat")?;
        let name = if self.format < FORMAT_WITH_STRING_TABLE {
            let length = record.next()?;
            self.module.names.intern(text(record.take(length)?))
        } else {
            name.unwrap_or_else(|| self.module.names.intern(""))
        };
        let name = self.identifier(name)?;
        require(self.globals.comdat_names.insert(name), "two comdats have one name")?;
        let comdat = Comdat { name, kind: kind.unwrap_or(ComdatKind::Any) };
        self.module.header_mut().comdats.push(comdat);
        Ok(())
    }

    pub fn variable(&mut self, mut record: Record) -> Outcome {
        let name = self.leading_name(&mut record)?;
        let (ty, flags) = (self.value_type(record.next()?)?, record.next()?);
        let names_value_type = flags & 2 != 0;
        let (ty, space) =
            if names_value_type { (ty, address_space(flags >> 2)?) } else { self.pointed_at(ty)? };
        let is_valid = ty != Type::TOKEN && self.module.types.signature(ty).is_none();
        require(is_valid, "a variable has a type that none can have")?;
        let mut variable = Variable { constant: flags & 1 != 0, ..Variable::default() };
        let mut global = blank(ty, space);
        let initializer = record.next()?.checked_sub(1);
        global.linkage = linkage(record.next()?)?;
        global.align = alignment(record.next()?)?;
        global.section = optional(&self.globals.sections, record.next()?, "section")?;
        global.visibility = visibility(&mut record)?;
        global.thread_local = thread_local(&mut record)?;
        global.unnamed_addr = unnamed_addr(&mut record)?;
        variable.externally_initialized = record.next_or_zero() != 0;
        global.dll_storage = dll_storage(&mut record)?;
        global.comdat = self.comdat_reference(&mut record)?;
        let attributes = self.attribute_list(record.next_or_zero(), &[])?;
        variable.attributes = self.module.attributes[attributes].function;
        global.dso_local = record.next_or_zero() != 0;
        global.partition = self.table_name(&mut record)?;
        let bits = record.next_or_zero();
        let sanitizers = Sanitizer::ALL.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1);
        variable.sanitizers = sanitizers.map(|(&sanitizer, _)| sanitizer).collect();
        let models = ["tiny", "small", "kernel", "medium", "large"];
        let model = optional(&models, record.next_or_zero(), "code model")?;
        variable.code_model = model.map(|model| self.module.names.intern(model));
        global.kind = GlobalKind::Variable(variable);
        self.add_global(name, global, [initializer, None, None]).map(drop)
    }

    pub fn function_header(&mut self, mut record: Record) -> Outcome {
        let name = self.leading_name(&mut record)?;
        let ty = self.types.get(record.next()?)?;
        // Until LLVM 3.7 this was the type of the function's address.
        let ty = self.module.types.pointee(ty).unwrap_or(ty);
        let signature = self.module.types.signature(ty).cloned();
        let params = signature.or_damaged("a function's type is not that of a function")?.params;
        self.spend(params.len() as u64)?;
        let (mut global, mut function) = (blank(ty, 0), Function::default());
        function.convention = self.convention(record.next()?)?;
        let is_declaration = record.next_bool()?;
        global.linkage = linkage(record.next()?)?;
        function.attributes = self.attribute_list(record.next()?, &params)?;
        global.align = alignment(record.next()?)?;
        global.section = optional(&self.globals.sections, record.next()?, "section")?;
        global.visibility = visibility(&mut record)?;
        function.gc = optional(&self.globals.collectors, record.next_or_zero(), "collector")?;
        global.unnamed_addr = unnamed_addr(&mut record)?;
        let prologue = record.next_or_zero().checked_sub(1);
        global.dll_storage = dll_storage(&mut record)?;
        global.comdat = self.comdat_reference(&mut record)?;
        let prefix = record.next_or_zero().checked_sub(1);
        let personality = record.next_or_zero().checked_sub(1);
        global.dso_local = record.next_or_zero() != 0;
        let program_space = self.module.data_layout().program_space;
        global.address_space = record.optional().map_or(Ok(program_space), address_space)?;
        global.partition = self.table_name(&mut record)?;
        global.kind = GlobalKind::Function(function);
        let id = self.add_global(name, global, [prefix, prologue, personality])?;
        self.globals.definitions.extend((!is_declaration).then_some(id));
        Ok(())
    }

    pub fn indirect_symbol(&mut self, mut record: Record) -> Outcome {
        let name = self.leading_name(&mut record)?;
        let ty = self.types.get(record.next()?)?;
        let (ty, space) = match record.code {
            code::ALIAS_OLD => self.pointed_at(ty)?,
            _ => (ty, address_space(record.next()?)?),
        };
        require(ty != Type::VOID, "an alias has no type")?;
        let (mut global, target) = (blank(ty, space), record.next()?);
        let unresolved = self.module.const_poison(Type::I1);
        global.linkage = linkage(record.next()?)?;
        global.visibility = visibility(&mut record)?;
        if record.code == code::IFUNC {
            global.kind = GlobalKind::IFunc { resolver: unresolved };
        } else {
            global.kind = GlobalKind::Alias { aliasee: unresolved };
            global.dll_storage = dll_storage(&mut record)?;
            global.thread_local = thread_local(&mut record)?;
            global.unnamed_addr = unnamed_addr(&mut record)?;
        }
        global.dso_local = record.next_or_zero() != 0;
        global.partition = self.table_name(&mut record)?;
        self.add_global(name, global, [Some(target), None, None]).map(drop)
    }

    pub fn resolve_held_constants(&mut self) -> Outcome {
        for (id, held) in std::mem::take(&mut self.globals.held) {
            let [first, second, third] = held.map(|it| it.map(|it| self.constant(it)).transpose());
            let (first, second, third) = (first?, second?, third?);
            match &mut self.module.global_mut(id).kind {
                GlobalKind::Variable(variable) => variable.initializer = first,
                GlobalKind::Function(it) => {
                    (it.prefix, it.prologue, it.personality) = (first, second, third)
                }
                GlobalKind::Alias { aliasee: target } | GlobalKind::IFunc { resolver: target } => {
                    *target = first.unwrap_or(*target)
                }
            }
        }
        Ok(())
    }

    /// The constant with this absolute id.
    pub fn constant(&self, id: u64) -> Outcome<Const> {
        let value = lookup(&self.values, id).copied().and_then(Value::as_const);
        value.or_damaged("a constant is not defined")
    }

    pub fn name_global(&mut self, id: GlobalId, name: Name) -> Outcome {
        let is_taken =
            self.module.find_global(&self.module.names[self.identifier(name)?]).is_some();
        require(!is_taken, "two globals have one name")?;
        self.module.rename_global(id, Some(name).filter(|&it| !self.module.names[it].is_empty()));
        Ok(())
    }

    fn add_global(&mut self, name: Option<Name>, global: Global, held: Held) -> Outcome<GlobalId> {
        let id = self.module.add_global(global);
        if let Some(name) = name {
            self.name_global(id, name)?;
        }
        self.values.push(self.module.const_global(id).into());
        self.globals.held.push((id, held));
        Ok(id)
    }

    fn leading_name(&mut self, record: &mut Record) -> Outcome<Option<Name>> {
        if self.format < FORMAT_WITH_STRING_TABLE { Ok(None) } else { self.table_name(record) }
    }

    /// An offset and a length in the string table.
    fn table_name(&mut self, record: &mut Record) -> Outcome<Option<Name>> {
        let (start, length) = (record.next_or_zero(), record.next_or_zero());
        if length == 0 {
            return Ok(None);
        }
        let table = self.container.string_table;
        let table = table.ok_or_else(|| Fault::cut_off("it ends before its table of names"))?;
        let range = usize::try_from(start).ok().zip(usize::try_from(length).ok());
        let name = range.and_then(|(start, length)| table.get(start..)?.get(..length));
        let name = name.or_damaged("a name lies outside the table of names")?;
        self.spend(length)?;
        Ok(Some(self.module.names.intern(name)))
    }

    fn comdat_reference(&self, record: &mut Record) -> Outcome<Option<Name>> {
        let Some(index) = record.next_or_zero().checked_sub(1) else { return Ok(None) };
        let comdat = lookup(&self.module.header().comdats, index);
        Ok(Some(comdat.or_damaged("a comdat is not defined")?.name))
    }

    fn pointed_at(&self, pointer: Type) -> Outcome<(Type, u32)> {
        let types = &self.module.types;
        types.pointee(pointer).zip(types.address_space(pointer)).or_damaged("a global has no type")
    }
}

fn blank(value_type: Type, address_space: u32) -> Global {
    let kind = GlobalKind::Variable(Variable::default());
    let mut global = Global::new(None, value_type, kind, Span::default());
    global.address_space = address_space;
    global
}

/// Zero stands for none, and the table starts at 1.
fn optional<T: Copy>(table: &[T], code: u64, what: &str) -> Outcome<Option<T>> {
    let found = |index| lookup(table, index).copied().ok_or_else(|| Fault::unknown(what, code));
    code.checked_sub(1).map(found).transpose()
}

fn linkage(code: u64) -> Outcome<Linkage> {
    Ok(match code {
        0 | 5 | 6 => Linkage::External,
        2 => Linkage::Appending,
        3 => Linkage::Internal,
        7 => Linkage::ExternWeak,
        8 => Linkage::Common,
        9 | 13 | 14 => Linkage::Private,
        12 => Linkage::AvailableExternally,
        1 | 16 => Linkage::Weak,
        10 | 17 => Linkage::WeakOdr,
        4 | 18 => Linkage::LinkOnce,
        11 | 15 | 19 => Linkage::LinkOnceOdr,
        _ => return Err(Fault::unknown("linkage", code)),
    })
}

fn visibility(record: &mut Record) -> Outcome<Visibility> {
    decode(Visibility::ALL, record.next_or_zero(), "visibility")
}

fn dll_storage(record: &mut Record) -> Outcome<Option<DllStorage>> {
    optional(DllStorage::ALL, record.next_or_zero(), "DLL storage class")
}

fn thread_local(record: &mut Record) -> Outcome<Option<ThreadLocal>> {
    optional(ThreadLocal::ALL, record.next_or_zero(), "thread-local model")
}

fn unnamed_addr(record: &mut Record) -> Outcome<Option<UnnamedAddr>> {
    optional(UnnamedAddr::ALL, record.next_or_zero(), "kind of unnamed_addr")
}
