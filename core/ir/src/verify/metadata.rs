//! Named metadata, and the walk over every node that the module reaches.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::{Checker, Verdict, WithNote};
use crate::metadata::{Metadata, NamedMetadata, Node, NodeId};
use crate::{ApInt, IdMap, Name, Severity};

/// How the linker merges a module flag.
const REQUIRE: u64 = 3;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

impl Checker<'_> {
    pub fn check_metadata(&self) {
        let graph = &self.module.metadata;
        for named in graph.named() {
            self.check_named(named);
        }
        for id in graph.nodes() {
            self.report_at(graph[id].span, self.debug_node_spelling(&graph[id]));
        }
        let mut roots = self.roots.borrow_mut();
        let (kept, mut debug) = (std::mem::take(&mut roots.kept), std::mem::take(&mut roots.debug));
        for body in roots.bodies.iter().filter_map(|&function| self.module.body(function)) {
            let origins = body.all_insts_with_debug().map(|inst| body.origin(inst));
            debug.extend(origins.filter_map(|origin| origin.debug_location));
        }
        drop(roots);
        let mut seen = IdMap::default();
        self.walk(kept, &mut seen, Severity::Error);
        self.walk(debug, &mut seen, Severity::Warning);
    }

    /// Faults in debug info get `severity`: they are errors only in nodes that LLVM keeps.
    fn walk(&self, mut stack: Vec<NodeId>, seen: &mut IdMap<NodeId, bool>, severity: Severity) {
        while let Some(id) = stack.pop() {
            if std::mem::replace(&mut seen[id], true) {
                continue;
            }
            let node = &self.module.metadata[id];
            for value in node.values() {
                match value {
                    Metadata::Node(child) if !seen[child] => stack.push(child),
                    Metadata::Const(constant) => self.report_at(node.span, self.constant(constant)),
                    _ => {}
                }
            }
            match severity {
                Severity::Error => self.report_at(node.span, self.debug_node(node)),
                _ => self.warn_of_debug_info(node.span, self.debug_node(node)),
            }
        }
    }

    fn check_named(&self, named: &NamedMetadata) {
        let name = self.module.names.lossy(named.name);
        let mut roots = self.roots.borrow_mut();
        let is_debug = name.starts_with("llvm.dbg.") || name == "llvm.gcov";
        if is_debug { &mut roots.debug } else { &mut roots.kept }.extend(&named.nodes);
        drop(roots);
        let nodes = named.nodes.iter().map(|&id| &self.module.metadata[id]);
        match &*name {
            "llvm.ident" | "llvm.commandline" => {
                nodes.for_each(|node| self.report_at(node.span, self.one_string(&name, node)));
            }
            "llvm.module.flags" => {
                let mut flags = FxHashMap::default();
                for node in nodes.clone() {
                    self.report_at(node.span, self.module_flag(node, &mut flags));
                }
                nodes.for_each(|node| self.report_at(node.span, self.requirement(node, &flags)));
            }
            _ => {}
        }
    }

    fn one_string(&self, name: &str, node: &Node) -> Verdict {
        require!(
            matches!(*node.fields, [only] if self.string_in(only.value).is_some()),
            "an entry of !{name} must hold exactly one string"
        );
        Ok(())
    }

    fn module_flag<'n>(&self, flag: &'n Node, flags: &mut FxHashMap<Name, &'n Node>) -> Verdict {
        let [behavior, key, value] = *flag.fields else {
            refuse!("a module flag must hold a behaviour, a name and a value");
        };
        let behavior = self.int_in(behavior.value).and_then(ApInt::to_u64);
        let Some(behavior @ 1..=MIN) = behavior else {
            refuse!("the behaviour of a module flag must be an integer from 1 to {MIN}");
        };
        let Metadata::String(key) = key.value else {
            refuse!("the name of a module flag must be a string");
        };
        let (name, value) = (self.module.names.lossy(key), value.value);
        let (fits, wanted) = match behavior {
            REQUIRE => (self.required_flag(flag).is_some(), "a pair of a flag's name and value"),
            APPEND if name == "CG Profile" => {
                (self.is_call_graph(value), "a list of two functions and a count each")
            }
            APPEND | APPEND_UNIQUE => (value.as_node().is_some(), "a node"),
            MAX => (self.int_in(value).is_some(), "an integer"),
            MIN => (self.int_in(value).is_some_and(|it| !it.is_negative()), "0 or more"),
            _ => {
                let is_number = matches!(&*name, "wchar_size" | "SemanticInterposition");
                (!is_number || self.int_in(value).is_some(), "an integer")
            }
        };
        let earlier = if behavior == REQUIRE { None } else { flags.insert(key, flag) };
        require!(fits, "the value of the module flag {name:?} must be {wanted}");
        let Some(earlier) = earlier else { return Ok(()) };
        let twice = || refuse!("the module flag {name:?} is set twice");
        twice().with_note(earlier.span, "it is first set here")
    }

    fn is_call_graph(&self, list: Metadata) -> bool {
        let fields = |value: Metadata| Some(&*self.module.metadata[value.as_node()?].fields);
        let is_edge = |edge| matches!(fields(edge), Some([_, _, count]) if self.int_in(count.value).is_some());
        fields(list).is_some_and(|edges| edges.iter().all(|edge| is_edge(edge.value)))
    }

    fn requirement(&self, flag: &Node, flags: &FxHashMap<Name, &Node>) -> Verdict {
        let Some((key, wanted)) = self.required_flag(flag) else { return Ok(()) };
        require!(
            flags.get(&key).is_some_and(|it| self.is_same_metadata(it.fields[2].value, wanted)),
            "this requires a value that the module flag {:?} does not have",
            self.module.names.lossy(key)
        );
        Ok(())
    }

    fn required_flag(&self, flag: &Node) -> Option<(Name, Metadata)> {
        let [behavior, _, pair] = *flag.fields else { return None };
        let [key, value] = *self.module.metadata[pair.value.as_node()?].fields else { return None };
        let Metadata::String(key) = key.value else { return None };
        (self.int_in(behavior.value)?.to_u64() == Some(REQUIRE)).then_some((key, value.value))
    }

    /// The nodes of the named metadata called `name`.
    pub fn named_nodes(&self, name: &str) -> impl Iterator<Item = NodeId> {
        let name = self.module.names.find(name);
        let all = self.module.metadata.named().iter();
        all.filter(move |named| Some(named.name) == name).flat_map(|named| &named.nodes).copied()
    }

    /// LLVM merges nodes that are spelled alike and not `distinct`; irpad keeps them apart.
    pub fn is_same_metadata(&self, first: Metadata, second: Metadata) -> bool {
        let (mut assumed, mut pairs) = (FxHashSet::default(), vec![(first, second)]);
        while let Some(pair) = pairs.pop() {
            if pair.0 == pair.1 || !assumed.insert(pair) {
                continue;
            }
            let (Metadata::Node(a), Metadata::Node(b)) = pair else { return false };
            let (a, b) = (&self.module.metadata[a], &self.module.metadata[b]);
            if a.distinct || b.distinct || a.kind != b.kind || a.fields.len() != b.fields.len() {
                return false;
            }
            pairs.extend(a.values().zip(b.values()).rev());
        }
        true
    }

    pub fn int_in(&self, value: Metadata) -> Option<&ApInt> {
        if let Metadata::Const(constant) = value { self.module.as_int(constant) } else { None }
    }

    pub fn string_in(&self, value: Metadata) -> Option<&[u8]> {
        if let Metadata::String(text) = value { Some(&self.module.names[text]) } else { None }
    }
}
