//! The text in metadata, attributes, sections and the module's header. Equal strings stay equal and
//! others stay apart, which is all that type-based aliasing and the like ask of them.

use irpad_ir::attributes::{AttrList, AttrSet, Key, Payload};
use irpad_ir::metadata::{Attachments, Field, Metadata, NodeId, NodeKind};
use irpad_ir::{CallSite, ConstKind, GlobalId, GlobalKind, Module, Name, Type, Value};
use rustc_hash::FxHashMap;

use super::{Pseudonyms, public};

/// These hold the source, or a checksum against which a guess at it could be tested.
const FILE_CONTENTS: [&str; 3] = ["checksumkind", "checksum", "source"];

pub fn replace(module: &mut Module, pseudonyms: &mut Pseudonyms) {
    if module.header().source_filename.is_some() || !module.header().summaries.is_empty() {
        let header = module.header_mut();
        (header.source_filename, header.summaries) = (None, Vec::new());
    }
    let mut walk = Walk { module, pseudonyms, lists: FxHashMap::default() };
    for id in walk.module.globals().collect::<Vec<_>>() {
        walk.global(id);
        walk.body(id);
    }
    for index in 0..walk.module.metadata.named().len() {
        let old = walk.module.metadata.named()[index].name;
        let new = walk.unless(public::is_metadata_name, old, "m");
        if new != old {
            walk.module.metadata.named_mut()[index].name = new;
        }
    }
    walk.module.metadata.nodes().for_each(|node| walk.node(node));
}

/// Writes only what differs.
struct Walk<'a> {
    module: &'a mut Module,
    pseudonyms: &'a mut Pseudonyms,
    lists: FxHashMap<AttrList, AttrList>,
}

impl Walk<'_> {
    fn global(&mut self, id: GlobalId) {
        let mut global = self.module.global(id).clone();
        global.section = global.section.map(|section| self.section(section));
        global.partition = global.partition.map(|partition| self.string(partition));
        global.attachments = self.attachments(global.attachments);
        match &mut global.kind {
            GlobalKind::Function(it) => it.attributes = self.attribute_list(it.attributes),
            GlobalKind::Variable(it) => it.attributes = self.attribute_set(it.attributes),
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => {}
        }
        if global != *self.module.global(id) {
            *self.module.global_mut(id) = global;
        }
    }

    fn body(&mut self, function: GlobalId) {
        let Some(body) = self.module.body(function) else { return };
        for inst in body.all_insts_with_debug().collect::<Vec<_>>() {
            let f = self.module.edit(function);
            let (op, attachments, count) =
                (f.op(inst), f.attachments(inst), f.operands(inst).len());
            let new = self.attachments(attachments);
            if new != attachments {
                self.module.edit(function).set_attachments(inst, new);
            }
            if let Some(id) = op.call_site()
                && let old = self.module.call_sites[id].attributes
                && let attributes = self.attribute_list(old)
                && attributes != old
            {
                let site = CallSite { attributes, ..self.module.call_sites[id].clone() };
                let site = self.module.call_sites.intern(site);
                self.module.edit(function).set_op(inst, op.with_call_site(site));
            }
            for index in 0..count {
                if let Value::Const(constant) = self.module.edit(function).operands(inst)[index]
                    && let ConstKind::Metadata(old) = self.module.constants[constant].kind
                    && let new = self.metadata(old)
                    && new != old
                {
                    let new = self.module.constant(Type::METADATA, ConstKind::Metadata(new));
                    self.module.edit(function).set_operand(inst, index, new.into());
                }
            }
        }
    }

    fn node(&mut self, id: NodeId) {
        let node = self.module.metadata[id].clone();
        let is_contents = |field: &&Field| {
            node.kind == NodeKind::File
                && FILE_CONTENTS.contains(&node.kind.fields()[field.key as usize].name)
        };
        let kept = node.fields.iter().filter(|field| !is_contents(field));
        let fields = kept.map(|&it| Field { value: self.metadata(it.value), ..it }).collect();
        if fields != node.fields {
            self.module.metadata.node_mut(id).fields = fields;
        }
    }

    fn metadata(&mut self, value: Metadata) -> Metadata {
        if let Metadata::String(text) = value { Metadata::String(self.string(text)) } else { value }
    }

    fn attachments(&mut self, attachments: Attachments) -> Attachments {
        let mut list = self.module.metadata[attachments].to_vec();
        list.iter_mut()
            .for_each(|it| it.kind = self.unless(public::is_metadata_name, it.kind, "m"));
        self.module.metadata.attachments(&list)
    }

    fn attribute_list(&mut self, old: AttrList) -> AttrList {
        if let Some(&new) = self.lists.get(&old) {
            return new;
        }
        let mut sets = self.module.attributes[old].clone();
        for set in sets.params.iter_mut().chain([&mut sets.function, &mut sets.result]) {
            *set = self.attribute_set(*set);
        }
        *self.lists.entry(old).or_insert(self.module.attributes.list(sets))
    }

    fn attribute_set(&mut self, set: AttrSet) -> AttrSet {
        let mut attributes = self.module.attributes[set].to_vec();
        for attribute in &mut attributes {
            if let Key::Text(key) = attribute.key
                && !public::is_attribute(&self.module.names[key])
            {
                attribute.key = Key::Text(self.string(key));
                if let Payload::Text(value) = attribute.payload {
                    attribute.payload = Payload::Text(self.string(value));
                }
            }
        }
        self.module.attributes.set(&attributes)
    }

    /// Word by word, since a linker goes by a section's first words and Mach-O by its commas.
    fn section(&mut self, section: Name) -> Name {
        let is_gap = |byte: &u8| b"., $".contains(byte);
        let mut new = Vec::new();
        for piece in self.module.names[section].split_inclusive(is_gap) {
            let gap = usize::from(piece.last().is_some_and(is_gap));
            let (word, gap) = piece.split_at(piece.len() - gap);
            let is_kept = public::is_section_word(word);
            new.extend(if is_kept { word } else { self.pseudonyms.of(word, "s").as_bytes() });
            new.extend(gap);
        }
        self.module.names.intern(new)
    }

    fn string(&mut self, text: Name) -> Name {
        self.unless(public::is_string, text, "s")
    }

    fn unless(&mut self, is_public: fn(&[u8]) -> bool, text: Name, prefix: &'static str) -> Name {
        match is_public(&self.module.names[text]) {
            true => text,
            false => self.pseudonyms.name(&mut self.module.names, text, prefix),
        }
    }
}
