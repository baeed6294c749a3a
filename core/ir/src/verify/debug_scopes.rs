//! How code refers to debug info: `!dbg` attachments, debug records and debug intrinsics.

use rustc_hash::FxHashSet;

use super::checker::{BodyChecker, Checker, Verdict, WithNote};
use super::debug_nodes::LOCAL_SCOPES;
use crate::metadata::{Metadata, NodeId, NodeKind};
use crate::{ApInt, ConstKind, Diagnostic, GlobalId, IdMap, Inst, Op, Severity, Span, Type, Value};

/// The only "Debug Info Version" that LLVM reads.
const VERSION: u64 = 3;
const DROPPED: &str = "LLVM accepts the module, but drops all of its debug info";

/// Where the chains of one field end, so that each link is followed once.
#[derive(Default)]
struct ChainEnds {
    /// `Some(None)` while a chain is being followed, and for one that has no end.
    ends: IdMap<NodeId, Option<Option<NodeId>>>,
    path: Vec<NodeId>,
}

impl ChainEnds {
    fn of(&mut self, mut node: NodeId, next: impl Fn(NodeId) -> Option<NodeId>) -> Option<NodeId> {
        let end = loop {
            if let Some(end) = self.ends[node] {
                break end;
            }
            self.ends[node] = Some(None);
            self.path.push(node);
            match next(node) {
                Some(following) => node = following,
                None => break Some(node),
            }
        };
        self.path.drain(..).for_each(|node| self.ends[node] = Some(end));
        end
    }
}

#[derive(Default)]
struct Chains {
    inlined_at: ChainEnds,
    scopes: ChainEnds,
}

impl Checker<'_> {
    pub fn warn_of_debug_info(&self, span: Span, verdict: Verdict) {
        self.record(verdict, |message| Diagnostic::warning(span, message).with_help(DROPPED));
    }

    pub fn check_debug_scopes(&self) {
        let has_debug_info: FxHashSet<_> = self.roots.take().bodies.into_iter().collect();
        let units: FxHashSet<NodeId> = self.named_nodes("llvm.dbg.cu").collect();
        for unit in self.named_nodes("llvm.dbg.cu") {
            self.warn_of_debug_info(self.module.metadata[unit].span, self.listed_unit(unit));
        }
        if let Some(unit) = self.named_nodes("llvm.dbg.cu").next() {
            self.warn_of_debug_info(self.module.metadata[unit].span, self.debug_info_version());
        }
        let (mut chains, mut owners) = (Chains::default(), IdMap::default());
        for id in self.module.globals() {
            let verdict = self.debug_attachment(id, &units, &mut owners);
            self.warn_of_debug_info(self.module.global(id).span, verdict);
            let Some(body) = self.module.body(id) else { continue };
            let subprogram = self.subprogram_of(id);
            if subprogram.is_none() && !has_debug_info.contains(&id) {
                continue;
            }
            let checker = BodyChecker::new(self, id, body);
            // One warning for a function is enough: when one location is wrong, most are.
            let faulty = body.all_insts_with_debug().find_map(|inst| {
                checker.debug_use(inst, subprogram, &mut chains).err().map(|fault| (inst, fault))
            });
            if let Some((inst, fault)) = faulty {
                self.record(Err(fault), |message| {
                    Diagnostic::about(Severity::Warning, id, body, inst, message).with_help(DROPPED)
                });
            }
        }
    }

    fn listed_unit(&self, unit: NodeId) -> Verdict {
        let kind = self.module.metadata[unit].kind;
        require!(kind == NodeKind::CompileUnit, "!llvm.dbg.cu may list only !DICompileUnit nodes");
        Ok(())
    }

    fn debug_info_version(&self) -> Verdict {
        let gives_version = |flag: NodeId| {
            matches!(*self.module.metadata[flag].fields, [_, key, value]
                if self.string_in(key.value) == Some(b"Debug Info Version")
                    && self.int_in(value.value).and_then(ApInt::to_u64) == Some(VERSION))
        };
        require!(
            self.named_nodes("llvm.module.flags").any(gives_version),
            "debug info needs the module flag !{{i32 2, !\"Debug Info Version\", i32 {VERSION}}}"
        );
        Ok(())
    }

    fn debug_attachment(
        &self,
        id: GlobalId,
        units: &FxHashSet<NodeId>,
        owners: &mut IdMap<NodeId, Option<GlobalId>>,
    ) -> Verdict {
        let (global, graph) = (self.module.global(id), &self.module.metadata);
        let name = || self.global_text(id);
        let all = graph[global.attachments].iter();
        let mut attached = all.filter(|it| &self.module.names[it.kind] == b"dbg").map(|it| it.node);
        if global.as_function().is_none() {
            require!(
                attached.all(|node| graph[node].kind == NodeKind::GlobalVariableExpression),
                "the !dbg of {} must be a !DIGlobalVariableExpression",
                name()
            );
        }
        let Some(node) = attached.next() else { return Ok(()) };
        require!(attached.next().is_none(), "{} has more than one !dbg", name());
        let is_defined = self.is_defined(id);
        require!(
            graph[node].kind == NodeKind::Subprogram && graph[node].distinct == is_defined,
            "the !dbg of {} must be a !DISubprogram that is {}'distinct'",
            name(),
            if is_defined { "" } else { "not " }
        );
        if is_defined && let Some(other) = owners[node].replace(id) {
            refuse!("{} has the same !DISubprogram as {}", name(), self.global_text(other));
        }
        require!(
            graph[node].field("unit").as_node().is_none_or(|unit| units.contains(&unit)),
            "the compile unit of {} is not listed in !llvm.dbg.cu",
            name()
        );
        Ok(())
    }

    fn subprogram_of(&self, function: GlobalId) -> Option<NodeId> {
        let (graph, list) = (&self.module.metadata, self.module.global(function).attachments);
        let node = graph.attached(&self.module.names, list, "dbg");
        node.filter(|&node| graph[node].kind == NodeKind::Subprogram)
    }

    /// The subprogram around a location, a variable or a label.
    fn enclosing_subprogram(&self, node: NodeId, chains: &mut Chains) -> Option<NodeId> {
        let graph = &self.module.metadata;
        let outer = |node: NodeId| {
            let inner = Some(&graph[node]).filter(|it| it.kind != NodeKind::Subprogram)?;
            inner.field("scope").as_node().filter(|&it| LOCAL_SCOPES.contains(&graph[it].kind))
        };
        chains.scopes.of(node, outer).filter(|&end| graph[end].kind == NodeKind::Subprogram)
    }
}

impl BodyChecker<'_, '_> {
    /// Debug instructions go with the debug info, so only their constants must be right.
    pub fn note_debug_operands(&self, inst: Inst) {
        for &operand in self.body.operands(inst) {
            match (operand, self.node_in(operand)) {
                (_, Some(node)) => self.roots.borrow_mut().debug.push(node),
                (Value::Const(constant), _) => self.report(inst, self.constant(constant)),
                (Value::Wrapper(wrapper), _) => self.report(inst, self.wrapped_constants(wrapper)),
                _ => {}
            }
        }
    }

    fn debug_use(&self, inst: Inst, subprogram: Option<NodeId>, chains: &mut Chains) -> Verdict {
        let graph = &self.module.metadata;
        // `llvm.dbg.stoppoint` and its kin, from before metadata, are just calls.
        let describes = self.body.op(inst).is_debug()
            && self.body.operands(inst).iter().any(|&it| self.type_of(it) == Type::METADATA);
        let Some(location) = self.body.origin(inst).debug_location else {
            require!(!describes, "this describes a variable or label, so it needs a !dbg");
            require!(
                subprogram.is_none() || !self.calls_described_definition(inst),
                "a call between two functions that have debug info needs a !dbg, for inlining"
            );
            return Ok(());
        };
        require!(graph[location].kind == NodeKind::Location, "!dbg must be a !DILocation");
        if describes {
            self.described_entity(inst, location, chains)?;
        }
        let Some(subprogram) = subprogram else { return Ok(()) };
        let outermost = chains.inlined_at.of(location, |it| graph[it].field("inlinedAt").as_node());
        match outermost.and_then(|it| self.enclosing_subprogram(it, chains)) {
            Some(found) if found != subprogram => {
                self.foreign_location().with_note(graph[found].span, "it lies in this one")
            }
            _ => Ok(()),
        }
    }

    fn foreign_location(&self) -> Verdict {
        refuse!("this !dbg does not lie in the subprogram of {}", self.global_text(self.function))
    }

    fn described_entity(&self, inst: Inst, location: NodeId, chains: &mut Chains) -> Verdict {
        let graph = &self.module.metadata;
        let nodes = self.body.operands(inst).iter().filter_map(|&operand| self.node_in(operand));
        // An empty tuple stands for a value that is gone.
        let mut nodes = nodes.skip_while(|&node| graph[node].kind == NodeKind::Tuple);
        let (entity, expression) = (nodes.next(), nodes.next());
        let kinds = [entity, expression].map(|node| node.map(|node| graph[node].kind));
        require!(
            matches!(
                kinds,
                [Some(NodeKind::LocalVariable), Some(NodeKind::Expression)]
                    | [Some(NodeKind::Label), None]
            ),
            "this must name a !DILocalVariable and a !DIExpression, or else a !DILabel"
        );
        let home = entity.and_then(|entity| self.enclosing_subprogram(entity, chains));
        let here = self.enclosing_subprogram(location, chains);
        require!(
            home.is_none() || here.is_none() || home == here,
            "what this describes is in another subprogram than its !dbg"
        );
        Ok(())
    }

    fn calls_described_definition(&self, inst: Inst) -> bool {
        let is_call = matches!(self.body.op(inst), Op::Call(_) | Op::Invoke(_));
        let callee = self.body.operands(inst).first().filter(|_| is_call);
        let callee = callee.and_then(|callee| self.module.as_global(callee.as_const()?));
        callee.is_some_and(|id| self.module.body(id).is_some() && self.subprogram_of(id).is_some())
    }

    fn node_in(&self, operand: Value) -> Option<NodeId> {
        match self.module.constants[operand.as_const()?].kind {
            ConstKind::Metadata(Metadata::Node(node)) => Some(node),
            _ => None,
        }
    }
}
