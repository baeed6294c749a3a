//! dyck-aa's points-to graph: a node for each cell, with the pointers that have it.

use irpad_analysis::alias::dyck::{Cell, Dyck, Reach};
use irpad_ir::{Module, Printer, Span, Value};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use super::{left_out, line};
use crate::{Context, Edge, Graph, Listing, Node};

/// Of cells that pointers have. Those that are only held in memory come on top.
const MAX_NODES: usize = 200;
/// In one label.
const MAX_NAMES: usize = 8;
const MAX_OFFSETS: usize = 4;
/// A longer period only says that addresses wrap around.
const MAX_SHOWN_PERIOD: i64 = 1 << 30;

struct Drawing<'a> {
    dyck: &'a Dyck,
    places: FxHashMap<Cell, usize>,
    nodes: Vec<Members>,
    /// How many pointers found no room.
    dropped: usize,
}

struct Members {
    cell: Cell,
    names: Vec<String>,
    spans: Vec<Span>,
}

pub fn show(module: &Module, dyck: &Dyck, context: &mut Context) {
    let mut drawing = Drawing { dyck, places: FxHashMap::default(), nodes: Vec::new(), dropped: 0 };
    drawing.add_pointers(module);
    let edges = drawing.connect();
    let mut lines = Vec::new();
    let mut nodes = Vec::new();
    for (place, members) in drawing.nodes.iter().enumerate() {
        let words = drawing.words(members);
        lines.push(line(0, format!("#{place}: {}", words.join(", ")), members.spans.clone()));
        for edge in edges.iter().filter(|edge| edge.from == place) {
            let spans = drawing.nodes[edge.to].spans.clone();
            lines.push(line(1, format!("{} -> #{}", edge.label, edge.to), spans));
        }
        nodes.push(Node { label: words.join("\n"), spans: members.spans.clone() });
    }
    let mut title = "points-to graph".to_owned();
    if drawing.dropped > 0 {
        lines.push(left_out(drawing.dropped, "pointer"));
        title += " (in part)";
    }
    context.list(Listing { title: title.clone(), lines });
    context.draw(Graph { title, file_name: None, nodes, edges });
}

impl Drawing<'_> {
    fn add_pointers(&mut self, module: &Module) {
        let mut printer = Printer::new(module);
        let mut functions = Vec::new();
        for id in module.globals() {
            if module.global(id).as_function().is_some() {
                functions.push(id);
            } else {
                self.add(self.dyck.global_cell(id), module.global(id).span, &mut || {
                    printer.global_text(id)
                });
            }
        }
        for (id, body) in module.bodies() {
            let params = body.params().map(|param| (param, module.global(id).span));
            let insts = body.all_insts().map(|inst| (Value::Inst(inst), body.origin(inst).span));
            for (value, span) in params.chain(insts) {
                let mut name =
                    || format!("{} in {}", printer.value_text(id, value), printer.global_text(id));
                self.add(self.dyck.cell(id, value), span, &mut name);
            }
        }
        self.add_targets();
        // A function is of interest only where a pointer leads to it.
        for id in functions {
            let cell = self.dyck.global_cell(id).map(|cell| self.dyck.classes.find(cell).0);
            let cell = cell.filter(|cell| self.places.contains_key(cell));
            self.add(cell, module.global(id).span, &mut || printer.global_text(id));
        }
    }

    fn add(&mut self, cell: Option<Cell>, span: Span, name: &mut dyn FnMut() -> String) {
        let Some(cell) = cell else { return };
        let Some(place) = self.place(cell, MAX_NODES) else { return self.dropped += 1 };
        let members = &mut self.nodes[place];
        members.spans.push(span);
        members.names.extend((members.names.len() < MAX_NAMES).then(name));
    }

    /// Adds what the pointers in memory point to.
    fn add_targets(&mut self) {
        let mut next = 0;
        while let Some(&Members { cell, .. }) = self.nodes.get(next) {
            for field in &self.dyck.classes.find(cell).1.fields {
                if let Some(target) = field.target {
                    self.place(target, 2 * MAX_NODES);
                }
            }
            next += 1;
        }
    }

    /// The node of `cell`, which is made if there are fewer than `most`.
    fn place(&mut self, cell: Cell, most: usize) -> Option<usize> {
        let cell = self.dyck.classes.find(cell).0;
        if self.nodes.len() < most && !self.places.contains_key(&cell) {
            self.places.insert(cell, self.nodes.len());
            self.nodes.push(Members { cell, names: Vec::new(), spans: Vec::new() });
        }
        self.places.get(&cell).copied()
    }

    /// A field edge from the first node of a class to each other, and the dereference edges.
    fn connect(&self) -> Vec<Edge> {
        let mut edges = Vec::new();
        let mut firsts = FxHashMap::default();
        for (place, &Members { cell, .. }) in self.nodes.iter().enumerate() {
            let first = *firsts.entry(cell.class).or_insert(place);
            if first == place {
                self.connect_fields(place, &mut edges);
            } else {
                let label = format!("{:+}", self.distance(self.nodes[first].cell, cell.offset));
                edges.push(Edge { from: first, to: place, label });
            }
        }
        edges
    }

    /// A field that has no node is dereferenced from the first of its class.
    fn connect_fields(&self, first: usize, edges: &mut Vec<Edge>) {
        let start = self.nodes[first].cell;
        let mut fields = self.dyck.classes.find(start).1.fields.clone();
        sort_by_key(&mut fields, |field| self.distance(start, field.offset));
        let mut nameless: Vec<(usize, Vec<String>)> = Vec::new();
        for field in fields {
            let target = field.target.map(|target| self.dyck.classes.find(target).0);
            let Some(&to) = target.and_then(|target| self.places.get(&target)) else { continue };
            let offset = format!("{:+}", self.distance(start, field.offset));
            if let Some(&from) = self.places.get(&Cell { offset: field.offset, ..start }) {
                edges.push(Edge { from, to, label: "*".into() });
            } else if let Some((_, offsets)) = nameless.iter_mut().find(|(it, _)| *it == to) {
                offsets.push(offset);
            } else {
                nameless.push((to, vec![offset]));
            }
        }
        for (to, mut offsets) in nameless {
            if offsets.len() > MAX_OFFSETS {
                offsets.splice(MAX_OFFSETS - 1.., ["...".into()]);
            }
            edges.push(Edge { from: first, to, label: format!("*({})", offsets.join(", ")) });
        }
    }

    fn distance(&self, from: Cell, to: i64) -> i64 {
        let class = self.dyck.classes.find(from).1;
        let ahead = class.reduce(to - from.offset);
        let is_behind = class.period > MAX_SHOWN_PERIOD && ahead > class.period / 2;
        if is_behind { ahead - class.period } else { ahead }
    }

    fn words(&self, members: &Members) -> Vec<String> {
        let class = self.dyck.classes.find(members.cell).1;
        let mut words = members.names.clone();
        match members.spans.len() - words.len() {
            0 if words.is_empty() => words.push("(no name)".into()),
            0 => {}
            more => words.push(format!("and {more} more")),
        }
        match class.period {
            1 => words.push("(any offset)".into()),
            period @ 2..=MAX_SHOWN_PERIOD => words.push(format!("(every {period} bytes)")),
            _ => {}
        }
        match class.reach {
            Reach::Private => {}
            Reach::Escaped => words.push("(escapes)".into()),
            Reach::Unknown => words.push("(anything that escapes)".into()),
        }
        words
    }
}
