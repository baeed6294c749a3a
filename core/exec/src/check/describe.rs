//! Describes the parts of a module in words that hold no id of its own tables.
//!
//! Equal descriptions get equal numbers, which then stand for the part in larger descriptions.
//! Local names, debug info and pointee types are left out, since they have no meaning.

use irpad_ir::attributes::{AttrList, AttrSet, Key, Payload};
use irpad_ir::metadata::{Attachments, Metadata, NodeId, NodeKind};
use irpad_ir::{
    Body, Const, ConstKind, GlobalId, GlobalKind, IdMap, Inst, Module, Name, Op, Type, TypeKind,
    Value,
};
use rustc_hash::FxHashMap;

use super::version::Version;

pub type Numbers = FxHashMap<String, usize>;

pub struct Describer<'a> {
    version: &'a Version<'a>,
    module: &'a Module,
    is_target: bool,
    numbers: &'a mut Numbers,
    types: IdMap<Type, Option<usize>>,
    constants: IdMap<Const, Option<usize>>,
    /// The nodes that the current global has reached, in order, and the place of each.
    nodes: Vec<NodeId>,
    node_places: FxHashMap<NodeId, usize>,
}

impl<'a> Describer<'a> {
    pub fn new(version: &'a Version<'a>, is_target: bool, numbers: &'a mut Numbers) -> Self {
        let (types, constants, nodes, node_places) = Default::default();
        let module = version.module;
        Self { version, module, is_target, numbers, types, constants, nodes, node_places }
    }

    fn number(&mut self, description: impl std::fmt::Debug) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(format!("{description:?}")).or_insert(next)
    }

    pub fn global(&mut self, id: GlobalId) -> usize {
        let global = self.module.global(id);
        let kind = match &global.kind {
            GlobalKind::Variable(it) => self.number((it.constant, it.externally_initialized)),
            GlobalKind::Function(it) => {
                let attributes = self.attribute_list(it.attributes);
                let held = [it.prefix, it.prologue].map(|constant| constant.is_some());
                self.number((self.text(it.convention), self.text(it.gc), attributes, held))
            }
            GlobalKind::Alias { .. } => self.number("alias"),
            GlobalKind::IFunc { .. } => self.number("ifunc"),
        };
        let held: Vec<_> = global.constants().map(|constant| self.constant(constant)).collect();
        let body = self.module.body(id).map(|body| self.body(body));
        let (ty, attached) = (self.ty(global.value_type), self.attachments(global.attachments));
        let place = (global.address_space, global.align, global.thread_local, global.unnamed_addr);
        let nodes = self.reached_nodes();
        self.number((kind, ty, global.linkage, place, held, body, attached, nodes))
    }

    /// The instruction without its operands, and then with those that are constants.
    pub fn instruction(&mut self, body: &Body, inst: Inst) -> (usize, usize) {
        let (op, ty, operands) =
            (self.op(body.op(inst)), self.ty(body.ty(inst)), body.operands(inst));
        let mut constants = Vec::new();
        for constant in operands.iter().filter_map(|operand| operand.as_const()) {
            let global = self.module.as_global(constant).map(|id| self.module.global(id));
            let held = global.and_then(|it| it.as_variable().filter(|it| it.constant)?.initializer);
            constants.push((self.constant(constant), held.map(|it| self.constant(it))));
        }
        let (attached, nodes) = (self.attachments(body.attachments(inst)), self.reached_nodes());
        let shape = self.number((op, body.flags(inst).bits(), ty, operands.len(), attached, nodes));
        let whole = self.number((shape, constants));
        // Most instructions are told apart by their constants, which helps to align them.
        (if matches!(body.op(inst), Op::Phi | Op::Switch) { shape } else { whole }, whole)
    }

    fn body(&mut self, body: &Body) -> Vec<usize> {
        let locals = body.blocks().map(Value::Block).chain(body.all_insts().map(Value::Inst));
        let places: FxHashMap<Value, usize> = locals.zip(0..).collect();
        let addressed = body.addressed_blocks().iter().map(|&block| places.get(&block.into()));
        let mut parts = vec![self.number(addressed.collect::<Vec<_>>())];
        for inst in body.all_insts() {
            let operand = |&operand: &Value| match operand {
                Value::Const(constant) => ('c', self.constant(constant)),
                Value::Param(index) => ('p', index as usize),
                Value::Wrapper(_) => ('w', 0),
                local => ('l', places[&local]),
            };
            let operands: Vec<_> = body.operands(inst).iter().map(operand).collect();
            let (op, ty) = (self.op(body.op(inst)), self.ty(body.ty(inst)));
            let attached = self.attachments(body.attachments(inst));
            parts.push(self.number((op, body.flags(inst).bits(), ty, operands, attached)));
        }
        parts
    }

    fn op(&mut self, mut op: Op) -> usize {
        let (module, keyword) = (self.module, op.keyword());
        let scope = op.access_mut().and_then(|access| access.scope.take());
        if let Some(site) = op.call_site().map(|site| &module.call_sites[site]) {
            let (ty, attributes) = (self.ty(site.signature), self.attribute_list(site.attributes));
            let bundles: Vec<_> =
                site.bundles.iter().map(|it| (&module.names[it.tag], it.input_count)).collect();
            let manner = (self.text(site.convention), site.tail, site.argument_count);
            return self.number((keyword, ty, attributes, bundles, manner));
        }
        match op {
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.number((keyword, &module.paths[path]))
            }
            Op::Alloca { allocated, align, inalloca, swifterror } => {
                let ty = self.ty(allocated);
                self.number((keyword, ty, align, inalloca, swifterror))
            }
            Op::Gep { source } => {
                let ty = self.ty(source);
                self.number((keyword, ty))
            }
            Op::Fence { ordering, scope } => self.number((keyword, ordering, self.text(scope))),
            _ => self.number((op, self.text(scope))),
        }
    }

    fn ty(&mut self, ty: Type) -> usize {
        if let Some(known) = self.types[ty] {
            return known;
        }
        let types = &self.module.types;
        let resolved = types.resolve(ty);
        let shape = match &types[resolved] {
            TypeKind::Pointer { space, .. } => return self.number(("ptr", space)),
            TypeKind::Vector { lanes, scalable, .. } => self.number(("vector", lanes, scalable)),
            TypeKind::Array { length, .. } => self.number(("array", length)),
            TypeKind::Struct { packed, .. } => self.number(("struct", packed)),
            TypeKind::Function(signature) => self.number(("function", signature.varargs)),
            _ => self.number(self.module.type_text(resolved)),
        };
        let parts: Vec<_> = types.parts(resolved).map(|part| self.ty(part)).collect();
        let number = self.number((shape, parts));
        *self.types[ty].insert(number)
    }

    fn constant(&mut self, constant: Const) -> usize {
        if let Some(known) = self.constants[constant] {
            return known;
        }
        let kind = &self.module.constants[constant].kind;
        let shape = match kind {
            ConstKind::Global(id) => self.number(("global", self.source_id(*id))),
            ConstKind::BlockAddress { function, slot } => {
                self.number(("block", self.source_id(*function), slot))
            }
            ConstKind::Expr(expr) => {
                let op = self.op(expr.op);
                self.number((op, expr.flags.bits(), expr.in_range))
            }
            ConstKind::InlineAsm(it) => {
                let texts = [it.text, it.constraints].map(|name| self.text(Some(name)));
                self.number((texts, it.side_effect, it.align_stack, it.intel_dialect, it.unwind))
            }
            // A node's place depends on the global that reaches it, so it is not remembered.
            ConstKind::Metadata(value) => return self.metadata(*value),
            _ if kind.operands().is_empty() => self.number(kind),
            _ => self.number(std::mem::discriminant(kind)),
        };
        let parts: Vec<_> = kind.operands().iter().map(|&part| self.constant(part)).collect();
        let ty = self.ty(self.module.constants[constant].ty);
        let number = self.number((ty, shape, parts));
        *self.constants[constant].insert(number)
    }

    fn attribute_list(&mut self, list: AttrList) -> Vec<usize> {
        let sets = &self.module.attributes[list];
        let all = [&sets.function, &sets.result].into_iter().chain(&sets.params);
        all.map(|&set| self.attribute_set(set)).collect()
    }

    fn attribute_set(&mut self, set: AttrSet) -> usize {
        let mut parts = Vec::new();
        for attribute in &self.module.attributes[set] {
            let key = match attribute.key {
                Key::Known(kind) => self.number(kind),
                Key::Text(name) => self.number(self.text(Some(name))),
            };
            let payload = match attribute.payload {
                Payload::Type(ty) => [self.ty(ty), 0],
                Payload::Range(low, high) => [low, high].map(|bound| self.constant(bound)),
                Payload::Ranges(list) => [self.number(&self.module.attributes.ranges[list]), 0],
                Payload::Text(name) | Payload::Word(name) => {
                    [self.number(self.text(Some(name))), 0]
                }
                plain => [self.number(plain), 0],
            };
            parts.push((key, payload));
        }
        parts.sort_unstable();
        self.number(parts)
    }

    fn attachments(&mut self, list: Attachments) -> Vec<(&'a [u8], usize)> {
        let module = self.module;
        let meant = module.metadata[list].iter().filter(|it| !self.is_debug_info(it.node));
        let meant: Vec<_> = meant.collect();
        let describe = |it: &irpad_ir::metadata::Attachment| {
            (&module.names[it.kind], self.metadata(Metadata::Node(it.node)))
        };
        meant.into_iter().map(describe).collect()
    }

    /// Nodes form cycles, so one is described by its place here and by its fields afterwards.
    fn metadata(&mut self, value: Metadata) -> usize {
        match value {
            Metadata::Node(node) if !self.is_debug_info(node) => {
                let place = *self.node_places.entry(node).or_insert_with(|| {
                    self.nodes.push(node);
                    self.nodes.len()
                });
                self.number(("node", place))
            }
            Metadata::Null | Metadata::Node(_) => self.number("nothing"),
            Metadata::String(text) | Metadata::Literal(text) => self.number(self.text(Some(text))),
            Metadata::Const(constant) => self.constant(constant),
        }
    }

    fn reached_nodes(&mut self) -> Vec<Vec<usize>> {
        let (graph, mut described) = (&self.module.metadata, Vec::new());
        while let Some(&node) = self.nodes.get(described.len()) {
            described.push(graph[node].values().map(|value| self.metadata(value)).collect());
        }
        self.nodes.clear();
        self.node_places.clear();
        described
    }

    fn is_debug_info(&self, node: NodeId) -> bool {
        self.module.metadata[node].kind != NodeKind::Tuple
    }

    fn source_id(&self, id: GlobalId) -> Option<GlobalId> {
        if self.is_target { self.version.partner(id) } else { Some(id) }
    }

    fn text(&self, name: Option<Name>) -> Option<&'a [u8]> {
        name.map(|name| &self.module.names[name])
    }
}
