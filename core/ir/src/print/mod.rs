//! Prints a module as LLVM does. The output is ASCII.
//!
//! Unlike LLVM it keeps the source's order of types, attributes and fields, and its numbers for
//! metadata, so that a diff shows only what a pass did.

mod attributes;
mod constants;
mod functions;
mod globals;
mod insts;
mod locals;
mod memory;
mod metadata;
mod text;
mod types;

use std::fmt;
use std::ops::Range;

use crate::attributes::AttrSet;
use crate::metadata::NodeId;
use crate::{ApInt, Block, Body, GlobalId, GlobalKind, Id, IdMap, Inst, Module, Type, Value};
pub use constants::MAX_SPELLED_LANES;
use locals::Locals;
use memory::Memory;
use metadata::NodeNumbers;

/// Something whose place in the output the printer reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    /// Without the body of a function.
    Global(GlobalId),
    /// The line of the label.
    Block(GlobalId, Block),
    Inst(GlobalId, Inst),
    Node(NodeId),
}

/// A generous guess, which spares copying the output as it grows.
const USUAL_LINE_LENGTH: usize = 72;

/// Enough to be worth a write, and little enough to stay in the cache.
const PIECE_LENGTH: usize = 1 << 17;
const ASCII: &str = "the printer escapes all but ASCII";

/// May take away what has been printed so far.
type Drain<'a> = &'a mut dyn FnMut(&mut Vec<u8>);
type Sink<'a> = &'a mut dyn FnMut(Entity, Range<usize>);

/// Prints a whole module, or pieces of it for messages.
pub struct Printer<'m> {
    module: &'m Module,
    out: Vec<u8>,
    /// Only for a whole module, since its tables are as long as the module's.
    memory: Option<Memory>,
    global_numbers: IdMap<GlobalId, u32>,
    /// The function whose locals are numbered.
    function: Option<(GlobalId, &'m Body)>,
    locals: Locals,
    /// The labels of the blocks that `blockaddress` names, for each function that has any.
    addressed_labels: IdMap<GlobalId, Vec<Vec<u8>>>,
    groups: Vec<AttrSet>,
    group_numbers: IdMap<AttrSet, Option<u32>>,
    nodes: NodeNumbers,
}

impl Module {
    pub fn print(&self) -> String {
        self.print_with(&mut |_, _| {})
    }

    /// Prints, telling `sink` the bytes of the output that each entity takes.
    pub fn print_with(&self, sink: &mut dyn FnMut(Entity, Range<usize>)) -> String {
        let insts: usize = self.bodies().map(|(_, body)| body.next_inst().index()).sum();
        let mut printer = Printer::new(self);
        printer.out.reserve(insts * USUAL_LINE_LENGTH);
        printer.text(|printer| printer.whole_module(sink, &mut |_| {}))
    }

    /// A type as the IR spells it.
    pub fn type_text(&self, ty: Type) -> String {
        Printer::for_types(self).text(|printer| printer.ty(ty))
    }

    /// An integer, or the float of type `ty` with these bits, as the IR spells it.
    pub fn number_text(&self, ty: Type, bits: &ApInt) -> String {
        Printer::for_types(self).text(|printer| match self.types.float_kind(ty) {
            Some(_) => printer.float(ty, bits),
            None => printer.int(bits),
        })
    }

    /// A named struct with its body, as in `%S = type { i32 }`; any other type as it is spelled.
    pub fn type_definition_text(&self, ty: Type) -> String {
        Printer::for_types(self).text(|printer| printer.type_definition(ty))
    }
}

/// The same text as [`Module::print`], a piece at a time, so that it is never all in memory.
impl fmt::Display for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut printer, mut result) = (Printer::new(self), Ok(()));
        let mut write = |out: &mut Vec<u8>| {
            result = result.and_then(|()| formatter.write_str(str::from_utf8(out).expect(ASCII)));
            out.clear();
        };
        printer.whole_module(&mut |_, _| {}, &mut |out| {
            if out.len() >= PIECE_LENGTH {
                write(out);
            }
        });
        write(&mut printer.out);
        result
    }
}

impl<'m> Printer<'m> {
    /// Takes time in proportion to the number of globals, so make one for many messages.
    pub fn new(module: &'m Module) -> Self {
        let mut printer = Self::for_types(module);
        let unnamed = globals_in_print_order(module).filter(|&id| module.global(id).name.is_none());
        for (number, id) in unnamed.enumerate() {
            printer.global_numbers[id] = number as u32;
        }
        for (id, body) in module.bodies().filter(|(_, body)| !body.addressed_blocks().is_empty()) {
            printer.enter(id);
            let label = |&block: &Block| printer.text(|p| p.value(block.into())).into_bytes();
            printer.addressed_labels[id] = body.addressed_blocks().iter().map(label).collect();
        }
        printer
    }

    /// `@name`
    pub fn global_text(&mut self, id: GlobalId) -> String {
        self.text(|printer| printer.global_name(id))
    }

    /// An operand in `function` without its type: `%x`, `7`, `@g`.
    pub fn value_text(&mut self, function: GlobalId, value: Value) -> String {
        self.enter(function);
        self.text(|printer| printer.value(value))
    }

    /// An instruction of `function`, as it stands on its line.
    pub fn inst_text(&mut self, function: GlobalId, inst: crate::Inst) -> String {
        self.enter(function);
        self.text(|printer| printer.inst(inst))
    }

    fn for_types(module: &'m Module) -> Self {
        Self {
            module,
            out: Vec::new(),
            memory: None,
            global_numbers: IdMap::default(),
            function: None,
            locals: Locals::default(),
            addressed_labels: IdMap::default(),
            groups: Vec::new(),
            group_numbers: IdMap::default(),
            nodes: NodeNumbers::default(),
        }
    }

    fn text(&mut self, print: impl FnOnce(&mut Self)) -> String {
        print(self);
        String::from_utf8(std::mem::take(&mut self.out)).expect(ASCII)
    }

    fn whole_module(&mut self, sink: Sink, drain: Drain) {
        let module = self.module;
        self.memory = Some(Memory::default());
        self.number_attribute_groups();
        self.header(drain);
        self.section(drain, module.types.named_structs(), |printer, (ty, _)| {
            printer.type_definition(ty)
        });
        for comdat in &module.header().comdats {
            self.section(drain, [comdat], Self::comdat);
        }
        for rank in 0..FUNCTION_RANK {
            let globals = module.globals().filter(|&id| print_rank(module, id) == rank);
            self.section(drain, globals, |printer, id| {
                printer.report(sink, Entity::Global(id), |printer| printer.global(id));
            });
        }
        for id in module.globals().filter(|&id| print_rank(module, id) == FUNCTION_RANK) {
            self.section(drain, [id], |printer, id| printer.function(id, sink));
        }
        self.section(drain, self.groups.clone(), Self::attribute_group);
        self.section(drain, module.metadata.named(), Self::named_metadata);
        let nodes = self.reached_nodes();
        self.section(drain, nodes, |printer, node| {
            printer.report(sink, Entity::Node(node), |printer| printer.node_definition(node));
        });
        self.section(drain, &module.header().summaries, |printer, &text| printer.verbatim(text));
    }

    /// Each item on a line, after a blank line.
    fn section<T>(
        &mut self,
        drain: Drain,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            self.push_if(index == 0 && !self.out.is_empty(), "\n");
            drain(&mut self.out);
            print(self, item);
            self.push("\n");
        }
    }

    #[inline]
    fn report(&mut self, sink: Sink, entity: Entity, print: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        print(self);
        sink(entity, start..self.out.len());
    }
}

const FUNCTION_RANK: u8 = 3;

fn print_rank(module: &Module, id: GlobalId) -> u8 {
    match module.global(id).kind {
        GlobalKind::Variable(_) => 0,
        GlobalKind::Alias { .. } => 1,
        GlobalKind::IFunc { .. } => 2,
        GlobalKind::Function(_) => FUNCTION_RANK,
    }
}

fn globals_in_print_order(module: &Module) -> impl Iterator<Item = GlobalId> {
    (0..=FUNCTION_RANK)
        .flat_map(move |rank| module.globals().filter(move |&id| print_rank(module, id) == rank))
}
