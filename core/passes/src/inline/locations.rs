//! The debug locations and other metadata of copied code.

use irpad_ir::metadata::{Attachment, Attachments, Field, Metadata, Node, NodeId, NodeKind};
use irpad_ir::{
    Body, Const, ConstKind, Editor, GlobalId, Inst, Intrinsic, Module, Op, Origin, Type,
};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

/// Alias scopes hold within one call of the callee, so two copies could not share them.
const SCOPED: [&[u8]; 2] = [b"alias.scope", b"noalias"];

pub struct Locations {
    /// What a copy gets that has no location of its own.
    fallback: Option<NodeId>,
    /// The call's location, if both functions have debug info. Otherwise the callee's is dropped.
    inlined_at: Option<NodeId>,
    copies: FxHashMap<NodeId, NodeId>,
}

impl Locations {
    pub fn new(f: &mut Editor, call: Inst, callee: GlobalId) -> Self {
        let at_call = f.origin(call).debug_location;
        let inlined_at = at_call.filter(|_| subprogram(f.module, callee).is_some());
        let inlined_at = inlined_at.map(|location| duplicate(f.module, location, true));
        let fallback = at_call.or_else(|| {
            let scope = Metadata::Node(subprogram(f.module, f.function())?);
            let mut node = Node::tuple([], f.origin(call).span);
            node.kind = NodeKind::Location;
            set_field(&mut node, "scope", scope);
            Some(f.module.metadata.add(node))
        });
        Self { fallback, inlined_at, copies: FxHashMap::default() }
    }

    /// Whether `inst` is not to be copied.
    pub fn drops(&self, f: &Editor, callee: &Body, inst: Inst) -> bool {
        if callee.op(inst).is_debug() {
            return self.inlined_at.is_none();
        }
        f.module.intrinsic_call(callee, inst) == Some(Intrinsic::NoaliasScopeDecl)
    }

    pub fn origin(&mut self, f: &mut Editor, callee: &Body, inst: Inst) -> Origin {
        let Origin { span, debug_location } = callee.origin(inst);
        let own = debug_location.and_then(|location| self.inlined(f.module, location));
        let takes_fallback = !matches!(callee.op(inst), Op::Alloca { .. } | Op::Phi);
        Origin { span, debug_location: own.or(self.fallback.filter(|_| takes_fallback)) }
    }

    pub fn copy_attachments(&mut self, f: &mut Editor, list: Attachments, new: Inst) {
        let mut copied = f.module.metadata[list].to_vec();
        copied.retain(|attachment| !SCOPED.contains(&&f.module.names[attachment.kind]));
        for Attachment { kind, node } in &mut copied {
            match &f.module.names[*kind] {
                b"DIAssignID" => *node = self.assignment(f.module, *node),
                b"llvm.loop" => *node = self.loop_id(f.module, *node),
                _ => {}
            }
        }
        let list = f.module.metadata.attachments(&copied);
        f.set_attachments(new, list);
    }

    /// Debug records name the assignment that they describe among their operands.
    pub fn operand(&mut self, f: &mut Editor, constant: Const) -> Const {
        match f.module.constants[constant].kind {
            ConstKind::Metadata(Metadata::Node(id))
                if f.module.metadata[id].kind == NodeKind::AssignId =>
            {
                let id = Metadata::Node(self.assignment(f.module, id));
                f.module.constant(Type::METADATA, ConstKind::Metadata(id))
            }
            _ => constant,
        }
    }

    /// The same place, with the call at the end of its chain of `inlinedAt`.
    fn inlined(&mut self, module: &mut Module, location: NodeId) -> Option<NodeId> {
        let (mut outer, mut chain) = (self.inlined_at?, Vec::new());
        let mut link = Some(location);
        while let Some(node) = link.filter(|&it| module.metadata[it].kind == NodeKind::Location) {
            if let Some(&copy) = self.copies.get(&node) {
                outer = copy;
                break;
            }
            let copy = duplicate(module, node, module.metadata[node].distinct);
            self.copies.insert(node, copy);
            chain.push(copy);
            link = module.metadata[node].field("inlinedAt").as_node();
        }
        for copy in chain.into_iter().rev() {
            set_field(module.metadata.node_mut(copy), "inlinedAt", Metadata::Node(outer));
            outer = copy;
        }
        Some(outer)
    }

    fn assignment(&mut self, module: &mut Module, id: NodeId) -> NodeId {
        *self.copies.entry(id).or_insert_with(|| duplicate(module, id, true))
    }

    /// A loop's node names itself, and may hold the locations where the loop starts and ends.
    fn loop_id(&mut self, module: &mut Module, id: NodeId) -> NodeId {
        if let Some(&copy) = self.copies.get(&id) {
            return copy;
        }
        let copy = duplicate(module, id, true);
        let fields = module.metadata[id].fields.clone().into_iter().filter_map(|field| {
            let node = match field.value.as_node() {
                Some(node) if node == id => copy,
                Some(node) if module.metadata[node].kind == NodeKind::Location => {
                    self.inlined(module, node)?
                }
                _ => return Some(field),
            };
            Some(Field { value: Metadata::Node(node), ..field })
        });
        module.metadata.node_mut(copy).fields = fields.collect();
        self.copies.insert(id, copy);
        copy
    }
}

fn subprogram(module: &Module, function: GlobalId) -> Option<NodeId> {
    module.metadata.attached(&module.names, module.global(function).attachments, "dbg")
}

fn duplicate(module: &mut Module, id: NodeId, distinct: bool) -> NodeId {
    module.metadata.add(Node { distinct, number: None, ..module.metadata[id].clone() })
}

fn set_field(node: &mut Node, name: &str, value: Metadata) {
    let key = node.kind.fields().iter().position(|spec| spec.name == name).expect("a field") as u8;
    let others = node.fields.iter().copied().filter(|field| field.key != key);
    let mut fields: Vec<Field> = others.chain([Field { key, value }]).collect();
    sort_by_key(&mut fields, |field| field.key);
    node.fields = fields.into();
}
