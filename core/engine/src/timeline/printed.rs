//! One version as lines of text, each of which knows what it shows and where that came from.

use std::ops::Range;

use irpad_ir::attributes::AttrList;
use irpad_ir::{CallSite, Entity, GlobalId, GlobalKind, Module, Printer, Span, Type};
use serde::{Deserialize, Serialize};

use crate::locate::Locator;

/// What to leave out of a version. Start from [`Filter::default`], which leaves out nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Filter {
    /// Only this function, named with its `@`.
    pub function: Option<String>,
    /// All but debug info.
    pub hide_metadata: bool,
    /// Attributes of functions, parameters and calls.
    pub hide_attributes: bool,
    /// Debug records, intrinsics and locations, and the list of compile units.
    pub hide_debug_info: bool,
}

impl Filter {
    /// The module without what is hidden, and the function if the module defines it.
    pub(super) fn apply(&self, module: &Module) -> (Module, Option<GlobalId>) {
        let function = self.function.as_ref().and_then(|name| {
            let mut printer = Printer::new(module);
            module.definitions().into_iter().find(|&id| printer.global_text(id) == *name)
        });
        let shown = match self.function {
            Some(_) => Vec::from_iter(function),
            None => module.globals().collect(),
        };
        let mut module = module.clone();
        for id in shown {
            if self.hide_debug_info {
                module.strip_debug_info(id);
            }
            if self.hide_metadata {
                hide_metadata(&mut module, id);
            }
            if self.hide_attributes {
                hide_attributes(&mut module, id);
            }
        }
        let units = module.names.find("llvm.dbg.cu");
        module.metadata.named_mut().retain(|list| match Some(list.name) == units {
            true => !self.hide_debug_info,
            false => !self.hide_metadata,
        });
        (module, function)
    }
}

fn hide_metadata(module: &mut Module, id: GlobalId) {
    module.retain_global_attachments(id, |module, found| &module.names[found.kind] == b"dbg");
    if module.body(id).is_some() {
        module.edit(id).retain_attachments(|_, _| false);
    }
}

fn hide_attributes(module: &mut Module, id: GlobalId) {
    if let GlobalKind::Function(function) = &mut module.global_mut(id).kind {
        function.attributes = AttrList::default();
    }
    let insts = module.body(id).map(|body| body.all_insts_with_debug().collect::<Vec<_>>());
    for inst in insts.unwrap_or_default() {
        let mut f = module.edit(id);
        if let Some(site) = f.op(inst).call_site() {
            let bare =
                CallSite { attributes: AttrList::default(), ..f.module.call_sites[site].clone() };
            let op = f.op(inst).with_call_site(f.module.call_sites.intern(bare));
            f.set_op(inst, op);
        }
    }
}

pub struct Printed {
    pub module: Module,
    /// Which of the timeline's sources the origins are in.
    pub source: u32,
    text: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    range: Range<usize>,
    /// What the line shows, and which of that entity's lines it is.
    pub entity: Option<(Entity, u32)>,
    /// The first and last line of each piece of source that it stands for.
    pub origins: Vec<[u32; 2]>,
}

impl Printed {
    pub fn new(module: &Module, filter: &Filter, source: usize, locator: &mut Locator) -> Self {
        let (module, function) = filter.apply(module);
        let mut entities = Vec::new();
        let mut text = module.print_with(&mut |entity, range| entities.push((entity, range)));
        if filter.function.is_some() {
            entities.retain(|&(entity, _)| function.is_some() && owner(entity) == function);
            let start = entities.first().map_or(0, |(_, range)| range.start);
            let end = entities.last().map_or(0, |(_, range)| range.end + "\n}\n".len());
            text = text[start..end].to_owned();
            entities
                .iter_mut()
                .for_each(|(_, range)| *range = range.start - start..range.end - start);
        }
        let mut entities = entities.into_iter().peekable();
        let (mut lines, mut start, mut nth) = (Vec::new(), 0, 0);
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            while entities.next_if(|(_, range)| range.end <= start).is_some() {
                nth = 0;
            }
            let entity = entities.peek().filter(|(_, range)| range.start < end).map(|it| it.0);
            let spans = entity.map(|entity| spans(&module, entity)).unwrap_or_default();
            let origins = spans.into_iter().filter_map(|span| locator.lines(span)).collect();
            lines.push(Line { range: start..end, entity: entity.map(|it| (it, nth)), origins });
            (start, nth) = (end + 1, nth + u32::from(entity.is_some()));
        }
        Self { module, source: source as u32, text, lines }
    }

    pub fn text(&self, line: usize) -> &str {
        &self.text[self.lines[line].range.clone()]
    }

    /// The type of the value that a line defines.
    pub fn type_at(&self, line: usize) -> Option<Type> {
        let (Entity::Inst(function, inst), 0) = self.lines[line].entity? else { return None };
        Some(self.module.body(function)?.ty(inst)).filter(|&ty| ty != Type::VOID)
    }

    /// The first line of each entity, without its indentation.
    pub fn ranges(&self) -> impl Iterator<Item = (Entity, Range<usize>)> {
        self.lines.iter().enumerate().filter_map(|(index, line)| {
            let (entity, 0) = line.entity? else { return None };
            Some((entity, line.range.end - self.text(index).trim_start().len()..line.range.end))
        })
    }

    /// For each block of a function in order, the line that it starts on, from 1.
    pub fn block_lines(&self, function: GlobalId) -> Vec<u32> {
        let mut starts: Vec<(_, u32)> = Vec::new();
        for (line, number) in self.lines.iter().zip(1..) {
            let block = match line.entity {
                Some((Entity::Block(id, block), _)) if id == function => Some(block),
                Some((Entity::Inst(id, inst), _)) if id == function => {
                    self.module.body(id).and_then(|body| body.block_of(inst))
                }
                _ => None,
            };
            if block.is_some() && starts.last().is_none_or(|last| last.0 != block) {
                starts.push((block, number));
            }
        }
        starts.into_iter().map(|(_, line)| line).collect()
    }
}

fn owner(entity: Entity) -> Option<GlobalId> {
    match entity {
        Entity::Global(id) | Entity::Block(id, _) | Entity::Inst(id, _) => Some(id),
        Entity::Node(_) => None,
    }
}

fn spans(module: &Module, entity: Entity) -> Vec<Span> {
    let body = owner(entity).and_then(|id| module.body(id));
    match entity {
        Entity::Global(id) => vec![module.global(id).span],
        Entity::Block(_, block) => Vec::from_iter(body.map(|body| body.block_span(block))),
        Entity::Inst(_, inst) => body.into_iter().flat_map(|body| body.spans(inst)).collect(),
        Entity::Node(node) => vec![module.metadata[node].span],
    }
}
