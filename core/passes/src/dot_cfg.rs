//! `dot-cfg` and `dot-cfg-only`: each function's blocks and the edges between them, as a graph.

use std::ops::Range;

use irpad_ir::{Block, Body, Entity, GlobalId, IdMap, Inst, Module, Op, Printer};
use rustc_hash::FxHashMap;

use crate::{Context, DenseMap, Edge, Graph, Group, Node, Pass};

pub const PASS: Pass = Pass {
    group: Group::Analyse,
    summary: "Write each function's control-flow graph to .NAME.dot, for Graphviz",
    origin: "LLVM. Ours does not colour blocks by frequency, and escapes whatever in a \
             function's name is not safe in a file's.",
    examples: &[example!("dot-cfg")],
    ..Pass::new("dot-cfg", |module, context| draw_all(module, context, true))
};

pub const ONLY: Pass = Pass {
    group: Group::Analyse,
    summary: "As dot-cfg, with only the names of the blocks",
    origin: "LLVM. Ours differs as dot-cfg does.",
    examples: &[example!("dot-cfg-only")],
    ..Pass::new("dot-cfg-only", |module, context| draw_all(module, context, false))
};

/// File systems stop at 255 bytes.
const MAX_STEM: usize = 200;

/// The graph of one function, with a node for each block in the order of the text. A declaration
/// has no nodes. Showing the instructions takes as long as printing the module.
pub fn control_flow_graph(module: &Module, function: GlobalId, with_instructions: bool) -> Graph {
    Drawer::new(module, with_instructions).graph(function)
}

fn draw_all(module: &Module, context: &mut Context, with_instructions: bool) {
    let mut drawer = Drawer::new(module, with_instructions);
    let mut taken = FxHashMap::default();
    for function in module.definitions() {
        let number = drawer.printer.global_text(function);
        let name = module.global_name(function);
        let name = if name.is_empty() { &number.as_bytes()[1..] } else { name };
        let file_name = Some(file_name(name, &mut taken));
        context.draw(Graph { file_name, ..drawer.graph(function) });
    }
}

/// `.NAME.dot`, with `%XX` for each unsafe byte. A name that is `taken`, even in another case or
/// only once it is cut short, gets `~2`, `~3` and so on.
fn file_name(function: &[u8], taken: &mut FxHashMap<String, u32>) -> String {
    let mut stem = String::new();
    for &byte in function {
        if byte.is_ascii_alphanumeric() || b"_.-$".contains(&byte) {
            stem.push(byte.into());
        } else {
            stem += &format!("%{byte:02X}");
        }
    }
    stem.truncate(MAX_STEM);
    let count = taken.entry(stem.to_ascii_lowercase()).or_default();
    *count += 1;
    if *count == 1 { format!(".{stem}.dot") } else { format!(".{stem}~{count}.dot") }
}

struct Drawer<'m> {
    module: &'m Module,
    printer: Printer<'m>,
    /// The printed module, so that attributes and metadata have the numbers that they have there.
    text: String,
    /// Empty if the instructions are not shown.
    places: DenseMap<Entity, Range<usize>>,
}

impl<'m> Drawer<'m> {
    fn new(module: &'m Module, with_instructions: bool) -> Self {
        let (mut text, mut places) = (String::new(), DenseMap::default());
        if with_instructions {
            text = module.print_with(&mut |entity, range| {
                places.insert(entity, range);
            });
        }
        Self { module, printer: Printer::new(module), text, places }
    }

    fn graph(&mut self, function: GlobalId) -> Graph {
        let title = format!("CFG for '{}' function", &self.printer.global_text(function)[1..]);
        let mut graph = Graph { title, ..Graph::default() };
        let Some(body) = self.module.body(function) else { return graph };
        let mut indices = IdMap::<Block, usize>::default();
        for block in body.blocks() {
            indices[block] = graph.nodes.len();
            let label = self.node_label(function, body, block);
            graph.nodes.push(Node { label, spans: vec![body.block_span(block)] });
        }
        for block in body.blocks() {
            let Some(branch) = body.terminator(block) else { continue };
            for (nth, target) in body.successors(block).enumerate() {
                let label = self.edge_label(function, body, branch, nth);
                graph.edges.push(Edge { from: indices[block], to: indices[target], label });
            }
        }
        graph
    }

    fn node_label(&mut self, function: GlobalId, body: &Body, block: Block) -> String {
        let mut label = self.printer.value_text(function, block.into()).split_off(1);
        if !self.places.is_empty() {
            label += ":";
            for inst in body.insts(block) {
                label += "\n  ";
                label += &self.text[self.places[&Entity::Inst(function, inst)].clone()];
            }
        }
        label
    }

    fn edge_label(&mut self, function: GlobalId, body: &Body, branch: Inst, nth: usize) -> String {
        let operands = body.operands(branch);
        match (body.op(branch), nth) {
            (Op::Br, 0) if operands.len() == 3 => "T".into(),
            (Op::Br, 1) => "F".into(),
            (Op::Switch, 0) => "def".into(),
            (Op::Switch, _) => self.printer.value_text(function, operands[2 * nth]),
            (Op::Invoke(_), 1) => "unwind".into(),
            _ => String::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn file_names_are_distinct_and_name_no_folder() {
        let mut taken = Default::default();
        let mut name = |function: &[u8]| file_name(function, &mut taken);
        assert_eq!(name(b"main"), ".main.dot");
        assert_eq!(name(b"Main"), ".Main~2.dot");
        assert_eq!(name(b"Main~2"), ".Main%7E2.dot");
        assert_eq!(name(b"./a\\b:\0\xff"), "..%2Fa%5Cb%3A%00%FF.dot");
        assert_eq!(name(&[b'x'; 300]), format!(".{}.dot", "x".repeat(200)));
        assert_eq!(name(&[b'x'; 301]), format!(".{}~2.dot", "x".repeat(200)));
    }
}
