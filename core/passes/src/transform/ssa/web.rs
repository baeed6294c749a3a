//! The phis that one value may need, worked out on paper so that only the needed ones are made.

use irpad_ir::{Block, Editor, Inst, Name, Op, Origin, Position, Type, Use, Value};
use rustc_hash::FxHashMap;

/// A value, or whatever the join with this number turns out to give.
#[derive(Clone, Copy, PartialEq)]
pub enum Merged {
    Value(Value),
    Join(usize),
}

/// Blocks in which paths meet, each with what comes in on each edge.
#[derive(Default)]
pub struct Web {
    pub joins: Vec<(Block, Vec<(Merged, Block)>)>,
}

impl Web {
    /// Makes the phis, and gives the value of each join.
    pub fn build(
        &self,
        f: &mut Editor,
        ty: Type,
        origin: Origin,
        name: Option<Name>,
    ) -> Vec<Value> {
        let merged = self.without_needless_phis();
        let needed =
            || self.joins.iter().enumerate().filter(|it| merged[it.0] == Merged::Join(it.0));
        let mut phis = vec![None; self.joins.len()];
        for (number, &(block, _)) in needed() {
            let top = f.start_of(block);
            let phi = f.at(top, origin).phi(ty);
            f.set_name(phi.into(), name);
            phis[number] = Some(phi);
        }
        let phi = |number: usize| phis[number].expect("a phi for each join that needs one");
        let value_of = |held| match resolve(&merged, held) {
            Merged::Value(value) => value,
            Merged::Join(number) => phi(number).into(),
        };
        for (number, (_, incoming)) in needed() {
            for &(held, from) in incoming {
                f.add_incoming(phi(number), value_of(held), from);
            }
        }
        (0..self.joins.len()).map(|number| value_of(Merged::Join(number))).collect()
    }

    /// A join that merges only itself and one other thing is that thing.
    fn without_needless_phis(&self) -> Vec<Merged> {
        let mut merged: Vec<Merged> = (0..self.joins.len()).map(Merged::Join).collect();
        loop {
            let mut changed = false;
            for (number, (_, incoming)) in self.joins.iter().enumerate().rev() {
                let own = Merged::Join(number);
                let incoming = incoming.iter().map(|&(held, _)| resolve(&merged, held));
                let mut others = incoming.filter(|&other| other != own);
                if merged[number] == own
                    && let Some(first) = others.next()
                    && others.all(|other| other == first)
                {
                    (merged[number], changed) = (first, true);
                }
            }
            if !changed {
                return merged;
            }
        }
    }
}

fn resolve(merged: &[Merged], mut found: Merged) -> Merged {
    while let Merged::Join(number) = found
        && merged[number] != found
    {
        found = merged[number];
    }
    found
}

/// Now that `copy` stands for `original` on the paths through `block`, gives each use of
/// `original` whichever of them reaches it. Returns how many blocks that took a look at.
pub fn reconcile(f: &mut Editor, original: Inst, copy: Value, block: Block) -> usize {
    let home = f.block_at(Position::Before(original));
    let place = |Use { user, index }| match f.op(user) {
        Op::Phi => f.operands(user)[index + 1].as_block(),
        _ => f.block_of(user),
    };
    let uses = f.uses(original.into()).filter_map(|it| Some((it, place(it)?)));
    let uses: Vec<(Use, Block)> = uses.filter(|it| it.1 != home).collect();
    if uses.is_empty() {
        return 0;
    }
    let (ty, origin, name) = (f.ty(original), f.origin(original), f.name(original.into()));
    let poison = Merged::Value(f.module.const_poison(ty).into());
    let mut at_end = FxHashMap::default();
    at_end.extend([(home, Merged::Value(original.into())), (block, Merged::Value(copy))]);
    let mut web = Web::default();
    let mut find = |web: &mut Web, block| {
        *at_end.entry(block).or_insert_with(|| {
            if !f.is_used(block.into()) {
                return poison;
            }
            web.joins.push((block, Vec::new()));
            Merged::Join(web.joins.len() - 1)
        })
    };
    let reaching: Vec<Merged> = uses.iter().map(|&(_, block)| find(&mut web, block)).collect();
    let mut next = 0;
    while let Some(&(join, _)) = web.joins.get(next) {
        web.joins[next].1 = f.predecessors(join).map(|from| (find(&mut web, from), from)).collect();
        next += 1;
    }
    let values = web.build(f, ty, origin, name);
    for (&(Use { user, index }, _), held) in uses.iter().zip(reaching) {
        let value = match held {
            Merged::Value(value) => value,
            Merged::Join(number) => values[number],
        };
        f.set_operand(user, index, value);
    }
    next
}
