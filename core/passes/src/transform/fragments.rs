//! Reads and makes the debug expressions that describe a part of a source variable.

use std::ops::Range;

use irpad_ir::metadata::{Metadata, Node, NodeId, NodeKind};
use irpad_ir::{ConstKind, Module, Span, Type, Value};

const FRAGMENT: &str = "DW_OP_LLVM_fragment";

/// How many typedefs and qualifiers to look through for a size. Metadata can form cycles.
const TYPE_DEPTH: usize = 32;

/// What a debug record's variable and expression stand for.
pub struct Described {
    /// The expression, up to its fragment.
    pub operations: Vec<Metadata>,
    pub fragment: Option<Range<u64>>,
    /// The bits of the fragment, or else of the variable.
    pub size: Option<u64>,
}

impl Described {
    pub fn of(module: &Module, variable: Value, expression: Value) -> Option<Self> {
        let mut operations: Vec<_> = module.metadata[node(module, expression)?].values().collect();
        let (fragment, size) = match operations[..] {
            [.., op, start, size] if is_word(module, op, FRAGMENT) => {
                let (start, size) = (number(module, start)?, number(module, size)?);
                operations.truncate(operations.len() - 3);
                (Some(start..start.checked_add(size)?), Some(size))
            }
            _ => (None, variable_size(module, node(module, variable)?)),
        };
        Some(Self { operations, fragment, size })
    }
}

/// The operand for an expression with these operations, which describes these bits of a variable.
pub fn expression(
    module: &mut Module,
    operations: &[Metadata],
    fragment: Option<Range<u64>>,
    span: Span,
) -> Value {
    let mut words = operations.to_vec();
    if let Some(Range { start, end }) = fragment {
        let texts = [FRAGMENT.to_owned(), start.to_string(), (end - start).to_string()];
        words.extend(texts.map(|text| Metadata::Literal(module.names.intern(text))));
    }
    let node = module.metadata.add(Node { kind: NodeKind::Expression, ..Node::tuple(words, span) });
    module.constant(Type::METADATA, ConstKind::Metadata(Metadata::Node(node))).into()
}

pub fn is_word(module: &Module, value: Metadata, word: &str) -> bool {
    matches!(value, Metadata::Literal(name) if &module.names[name] == word.as_bytes())
}

fn node(module: &Module, operand: Value) -> Option<NodeId> {
    match module.constants[operand.as_const()?].kind {
        ConstKind::Metadata(metadata) => metadata.as_node(),
        _ => None,
    }
}

fn variable_size(module: &Module, variable: NodeId) -> Option<u64> {
    let base = |&ty: &NodeId| module.metadata[ty].field("baseType").as_node();
    let types = std::iter::successors(module.metadata[variable].field("type").as_node(), base);
    types.take(TYPE_DEPTH).find_map(|ty| number(module, module.metadata[ty].field("size")))
}

fn number(module: &Module, value: Metadata) -> Option<u64> {
    let Metadata::Literal(name) = value else { return None };
    module.names.lossy(name).parse().ok()
}
