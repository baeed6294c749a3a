//! Each use must come after its definition on every path from the entry.

use super::checker::{BodyChecker, Verdict, WithNote};
use super::structure::BodyFacts;
use crate::{Block, DomTree, IdMap, Inst, Op, Value};

struct Dominance<'a, 'm> {
    checker: &'a BodyChecker<'a, 'm>,
    positions: &'a IdMap<Inst, u32>,
    /// `None` for a body of one block.
    tree: Option<DomTree>,
    /// How many edges lead into a block from blocks that it does not dominate.
    ways_in: IdMap<Block, Option<usize>>,
}

impl BodyChecker<'_, '_> {
    pub fn check_dominance(&self, BodyFacts { positions, distant_users, .. }: &BodyFacts) {
        let body = self.body;
        let mut users = distant_users.iter().filter(|&&user| !body.op(user).is_debug()).peekable();
        let tree = users.peek().and(body.blocks().nth(1)).map(|_| DomTree::afresh(body));
        let mut dominance = Dominance { checker: self, positions, tree, ways_in: IdMap::default() };
        for (user, block) in users.filter_map(|&user| Some((user, body.block_of(user)?))) {
            if dominance.tree.as_ref().is_none_or(|tree| tree.is_reachable(block)) {
                dominance.check_uses(user, block);
            }
        }
    }

    fn not_dominated(&self, definition: Inst, user: Inst, edge_from: Option<Block>) -> Verdict {
        let name = self.text(definition);
        if let Some(from) = edge_from {
            refuse!(
                "{name} does not dominate this use: it is not defined on every path through {}",
                self.text(from)
            );
        }
        require!(definition != user, "{name} uses itself, which only a phi may do");
        require!(
            self.body.block_of(definition) != self.body.block_of(user),
            "{name} is used before it is defined"
        );
        refuse!("{name} does not dominate this use: it is not defined on every path to here")
    }
}

impl Dominance<'_, '_> {
    fn check_uses(&mut self, user: Inst, block: Block) {
        let checker = self.checker;
        let operands = checker.body.operands(user);
        let is_phi = matches!(checker.body.op(user), Op::Phi);
        for (index, operand) in operands.iter().enumerate() {
            let Value::Inst(definition) = *operand else { continue };
            let edge_from = if is_phi { operands[index + 1].as_block() } else { None };
            if !self.reaches(definition, user, block, edge_from) {
                let verdict = checker.not_dominated(definition, user, edge_from);
                let note = match checker.body.op(definition) {
                    Op::Invoke(_) => "it is defined here, and only if the call returns normally",
                    _ => "it is defined here",
                };
                checker.report(user, verdict.with_note(checker.span(definition), note));
            }
        }
    }

    /// A phi uses its value on the edge from a predecessor, after all of that block.
    fn reaches(
        &mut self,
        definition: Inst,
        user: Inst,
        block: Block,
        edge_from: Option<Block>,
    ) -> bool {
        let body = self.checker.body;
        let Some(home) = body.block_of(definition) else { return false };
        let used_in = edge_from.unwrap_or(block);
        if let Op::Invoke(_) = body.op(definition)
            && let &[.., Value::Block(normal), Value::Block(unwind)] = body.operands(definition)
            && normal != unwind
        {
            return edge_from == Some(home) && block == normal
                || self.tree.as_ref().is_some_and(|tree| !tree.is_reachable(used_in))
                || self.edge_dominates(home, normal, used_in);
        }
        if home == used_in {
            return edge_from.is_some() || self.positions[definition] < self.positions[user];
        }
        self.tree.as_ref().is_some_and(|tree| tree.dominates(home, used_in))
    }

    fn edge_dominates(&mut self, from: Block, to: Block, block: Block) -> bool {
        let Some(tree) = &self.tree else { return false };
        let ways_in = *self.ways_in[to].get_or_insert_with(|| {
            self.checker.predecessors(to).filter(|&source| !tree.dominates(to, source)).count()
        });
        ways_in == 1 && !tree.dominates(to, from) && tree.dominates(to, block)
    }
}
