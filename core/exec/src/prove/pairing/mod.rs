//! Guesses which allocas and loops of the two functions stand for each other. A wrong guess only
//! loses the proof.

mod loops;

use irpad_ir::{Body, GlobalId, Inst, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, Result};
pub use loops::LoopPair;

#[derive(Default)]
pub struct Pairing {
    /// The target's for each of the source's.
    pub allocas: FxHashMap<Inst, Inst>,
    pub has_lost_allocas: bool,
    /// How many calls of each function allocate.
    pub allocations: [usize; 2],
    /// The two do not call the same parts of the C library.
    pub differs_in_library: bool,
    pub calls_library: bool,
    /// In the order in which the target runs them.
    pub loops: Vec<LoopPair>,
}

type Function<'a> = (&'a Module, GlobalId, &'a Body);

/// What an alloca or a loop is recognised by.
struct Likeness<'a> {
    /// Its size or its depth.
    size: Option<u64>,
    name: &'a [u8],
    /// How often each opcode and each callee is among its users, or its instructions.
    parts: FxHashMap<&'a [u8], u64>,
}

impl Pairing {
    pub fn new(sides: [(&Module, GlobalId); 2], budget: &Budget) -> Result<Self> {
        let [Some(source), Some(target)] =
            sides.map(|(module, id)| Some((module, id, module.body(id)?)))
        else {
            return Ok(Self::default());
        };
        let allocas = allocas([source, target], budget)?;
        let has_lost_allocas = source
            .2
            .all_insts()
            .any(|it| matches!(source.2.op(it), Op::Alloca { .. }) && !allocas.contains_key(&it));
        let loops = loops::pairs([source, target], &allocas, budget)?;
        let called = [source, target].map(|(module, id, body)| {
            body.all_insts().filter_map(|it| module.view(id).lib_func(it)).collect::<Vec<_>>()
        });
        let allocations =
            called.each_ref().map(|all| all.iter().filter_map(|it| it.allocation()).count());
        let [old, new] = called.map(FxHashSet::from_iter);
        let (differs_in_library, calls_library) =
            (old != new || allocations[0] > allocations[1], !old.is_empty());
        Ok(Self {
            allocas,
            has_lost_allocas,
            allocations,
            differs_in_library,
            calls_library,
            loops,
        })
    }
}

fn allocas(sides: [Function; 2], budget: &Budget) -> Result<FxHashMap<Inst, Inst>> {
    let allocas = sides.map(|(_, _, body)| {
        body.all_insts().filter(|&it| matches!(body.op(it), Op::Alloca { .. })).collect::<Vec<_>>()
    });
    let likenesses = [0, 1].map(|at| {
        let (module, _, body) = sides[at];
        let likeness = |&alloca: &Inst| {
            let (mut users, mut next) = (vec![alloca], 0);
            while let Some(&user) = users.get(next) {
                if user == alloca || matches!(body.op(user), Op::Gep { .. }) {
                    users.extend(body.uses(user.into()).map(|it| it.user));
                }
                next += 1;
            }
            let size = if let Op::Alloca { allocated, .. } = body.op(alloca) {
                module.alloc_size(allocated)
            } else {
                None
            };
            Likeness::new(sides[at], size, alloca.into(), users)
        };
        allocas[at].iter().map(likeness).collect()
    });
    let pairs = matches(&likenesses, true, budget)?;
    Ok(pairs.into_iter().map(|(old, new)| (allocas[0][old], allocas[1][new])).collect())
}

/// In order, if the lists are alike; else the most similar first.
fn matches(
    [old, new]: &[Vec<Likeness>; 2],
    needs_size: bool,
    budget: &Budget,
) -> Result<Vec<(usize, usize)>> {
    let is_alike = |(a, b): (&Likeness, &Likeness)| (a.size, a.name) == (b.size, b.name);
    if old.len() == new.len() && old.iter().zip(new).all(is_alike) {
        return Ok((0..old.len()).map(|at| (at, at)).collect());
    }
    budget.charge((old.len() * new.len()) as u64 * 4)?;
    let mut all: Vec<_> =
        (0..new.len()).flat_map(|b| (0..old.len()).map(move |a| (a, b))).collect();
    all.retain(|&(a, b)| !needs_size || old[a].size == new[b].size);
    all.sort_by_cached_key(|&(a, b)| std::cmp::Reverse(old[a].similarity(&new[b])));
    let mut is_taken = [vec![false; old.len()], vec![false; new.len()]];
    all.retain(|&(a, b)| {
        let is_free = !is_taken[0][a] && !is_taken[1][b];
        is_taken[0][a] |= is_free;
        is_taken[1][b] |= is_free;
        is_free
    });
    Ok(all)
}

impl<'a> Likeness<'a> {
    fn new(
        (module, _, body): Function<'a>,
        size: Option<u64>,
        value: Value,
        insts: impl IntoIterator<Item = Inst>,
    ) -> Self {
        let mut parts = FxHashMap::default();
        for inst in insts {
            let callee = module.direct_callee(body, inst);
            // A pass is far less likely to remove a call than a load or a store.
            let weight =
                if callee.is_some_and(|it| module.intrinsic(it).is_none()) { 16 } else { 1 };
            *parts
                .entry(
                    callee.map_or(body.op(inst).keyword().as_bytes(), |it| module.global_name(it)),
                )
                .or_default() += weight;
        }
        Self { size, name: body.name(value).map_or(&[], |name| &module.names[name]), parts }
    }

    fn similarity(&self, other: &Self) -> (bool, u64) {
        let common: u64 = self
            .parts
            .iter()
            .map(|(part, &count)| other.parts.get(part).map_or(0, |&it| it.min(count)))
            .sum();
        let all: u64 = self.parts.values().chain(other.parts.values()).sum();
        (!self.name.is_empty() && self.name == other.name, 1000 * common / all.max(1))
    }

    /// Greatest where its parts are a multiple of the other's.
    fn proportionality(&self, other: &Self) -> u128 {
        let product = |x: &Self, y: &Self| -> u128 {
            let with_own = |(part, &count)| Some(u128::from(count * y.parts.get(part)?));
            x.parts.iter().filter_map(with_own).sum()
        };
        100 * product(self, other).pow(2) / (product(self, self) * product(other, other)).max(1)
    }
}
