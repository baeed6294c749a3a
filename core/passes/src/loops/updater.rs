//! LLVM's `SSAUpdater`: finds the value of a variable that has several definitions, and makes the
//! phis for it. It needs no dominator tree, so it works in the middle of a change to the edges.

use irpad_ir::{Block, Editor, Inst, Name, Op, Position, Type, Use, Value};
use rustc_hash::FxHashMap;

/// Each sweep sees through one more level of nesting. A phi that is left over does no harm.
const MAX_SWEEPS: usize = 32;
/// How many of a block's phis are compared with a new one.
const MAX_PHIS_COMPARED: usize = 64;

pub struct SsaUpdater {
    ty: Type,
    name: Option<Name>,
    defined: FxHashMap<Block, Value>,
    entering: FxHashMap<Block, Value>,
    /// Those that it has made.
    pub phis: Vec<Inst>,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Known(Value),
    /// Whatever enters the block of this node.
    Node(usize),
}

struct Node {
    block: Block,
    incoming: Vec<(Source, Block)>,
    /// The node itself, as long as it may need a phi.
    source: Source,
}

impl SsaUpdater {
    pub fn new(ty: Type, name: Option<Name>) -> Self {
        let (defined, entering) = Default::default();
        Self { ty, name, defined, entering, phis: Vec::new() }
    }

    /// The variable is `value` at the end of `block`. All definitions come before any question.
    pub fn define(&mut self, block: Block, value: Value) {
        self.defined.insert(block, value);
    }

    /// Gives the use what enters its block; or, in a phi, what leaves the predecessor.
    pub fn rewrite(&mut self, f: &mut Editor, used: Use) {
        let block = block_of_use(f, used);
        let defined = self.defined.get(&block).filter(|_| f.op(used.user) == Op::Phi).copied();
        let value = defined.unwrap_or_else(|| self.entering(f, block));
        f.set_operand(used.user, used.index, value);
    }

    pub fn entering(&mut self, f: &mut Editor, block: Block) -> Value {
        if let Some(&value) = self.entering.get(&block) {
            return value;
        }
        let mut nodes = self.nodes_above(f, block);
        let poison = Source::Known(f.module.const_poison(self.ty).into());
        for _ in 0..MAX_SWEEPS {
            if !merge_trivial(&mut nodes, poison) {
                break;
            }
        }
        self.make_phis(f, &mut nodes);
        self.entering[&block]
    }

    /// The blocks from which `block` is reached without passing a definition.
    fn nodes_above(&self, f: &Editor, block: Block) -> Vec<Node> {
        let node = |block, place| Node { block, incoming: Vec::new(), source: Source::Node(place) };
        let (mut nodes, mut places) = (vec![node(block, 0)], FxHashMap::from_iter([(block, 0)]));
        let mut next = 0;
        while next < nodes.len() {
            for from in f.predecessors(nodes[next].block) {
                let source = match self.defined.get(&from).or_else(|| self.entering.get(&from)) {
                    Some(&value) => Source::Known(value),
                    None => Source::Node(*places.entry(from).or_insert_with(|| {
                        nodes.push(node(from, nodes.len()));
                        nodes.len() - 1
                    })),
                };
                nodes[next].incoming.push((source, from));
            }
            next += 1;
        }
        nodes
    }

    fn make_phis(&mut self, f: &mut Editor, nodes: &mut [Node]) {
        let mut made = Vec::new();
        for place in (0..nodes.len()).rev() {
            if nodes[place].source == Source::Node(place) {
                let block = nodes[place].block;
                let phi = existing_phi(f, nodes, place).unwrap_or_else(|| {
                    let (top, span) = (f.start_of(block), f.block_span(block));
                    let phi = f.at(top, span.into()).phi(self.ty);
                    f.set_name(phi.into(), self.name);
                    made.push((place, phi));
                    phi
                });
                nodes[place].source = Source::Known(phi.into());
            }
        }
        let value = |nodes: &mut [Node], source| match resolve(nodes, source) {
            Source::Known(value) => value,
            Source::Node(_) => unreachable!("every join has its phi"),
        };
        for (place, phi) in made {
            for (source, from) in std::mem::take(&mut nodes[place].incoming).into_iter().rev() {
                f.add_incoming(phi, value(nodes, source), from);
            }
            self.phis.push(phi);
        }
        for place in 0..nodes.len() {
            self.entering.insert(nodes[place].block, value(nodes, Source::Node(place)));
        }
    }
}

/// Where a use needs its value: for a phi, that is at the end of a predecessor.
pub fn block_of_use(f: &Editor, Use { user, index }: Use) -> Block {
    match f.op(user) {
        Op::Phi => f.operands(user)[index + 1].as_block().expect("a predecessor"),
        _ => f.block_at(Position::Before(user)),
    }
}

/// Points each node that has only one source at that.
fn merge_trivial(nodes: &mut [Node], poison: Source) -> bool {
    let mut changed = false;
    for place in (0..nodes.len()).rev() {
        let own = Source::Node(place);
        if nodes[place].source != own {
            continue;
        }
        let mut only = None;
        let is_trivial = (0..nodes[place].incoming.len()).all(|edge| {
            let source = resolve(nodes, nodes[place].incoming[edge].0);
            source == own || *only.get_or_insert(source) == source
        });
        if is_trivial {
            (nodes[place].source, changed) = (only.unwrap_or(poison), true);
        }
    }
    changed
}

/// Follows the sources to their end, halving the path on the way.
fn resolve(nodes: &mut [Node], mut source: Source) -> Source {
    while let Source::Node(place) = source
        && nodes[place].source != source
    {
        if let Source::Node(next) = nodes[place].source {
            nodes[place].source = nodes[next].source;
        }
        source = nodes[place].source;
    }
    source
}

fn existing_phi(f: &Editor, nodes: &mut [Node], place: usize) -> Option<Inst> {
    f.phis(nodes[place].block).take(MAX_PHIS_COMPARED).find(|&phi| {
        (0..nodes[place].incoming.len()).all(|edge| {
            let (source, from) = nodes[place].incoming[edge];
            f.incoming_value(phi, from).map(Source::Known) == Some(resolve(nodes, source))
        })
    })
}
