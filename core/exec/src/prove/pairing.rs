//! Guesses which allocas and loops of the two functions stand for each other. A wrong guess only
//! loses the proof.

use irpad_analysis::{Loop, LoopInfo};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, Body, GlobalId, Inst, Module, Op, Value};
use rustc_hash::FxHashMap;

use super::budget::{Budget, Result};

#[derive(Default)]
pub struct Pairing {
    /// The target's for each of the source's.
    pub allocas: FxHashMap<Inst, Inst>,
    pub has_lost_allocas: bool,
    /// In the source and in the target.
    pub loops: Vec<[Cut; 2]>,
}

#[derive(Clone, Copy)]
pub struct Cut {
    pub block: Block,
    /// How many iterations lie between two visits of the cut.
    pub stride: usize,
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
        Ok(Self { allocas, has_lost_allocas, loops: loops([source, target], budget)? })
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

fn loops(sides: [Function; 2], budget: &Budget) -> Result<Vec<[Cut; 2]>> {
    let infos = sides.map(|it| LoopInfo::of(it.2));
    let loops = [0, 1].map(|at| {
        let headed = |block| infos[at].loop_for(block).filter(|it| it.header() == block);
        sides[at].2.blocks().filter_map(headed).collect::<Vec<_>>()
    });
    let likenesses = [0, 1].map(|at| {
        let likeness = |it: &&Loop| {
            let insts = infos[at].blocks(it).flat_map(|block| sides[at].2.insts(block));
            Likeness::new(sides[at], Some(it.depth.into()), it.header().into(), insts)
        };
        loops[at].iter().map(likeness).collect()
    });
    let cuts = |(old, new): (usize, usize)| {
        let (old, new) = (loops[0][old], loops[1][new]);
        let is_rotated = second_block(sides[1].2, &infos[1], new).is_none();
        let rotated = second_block(sides[0].2, &infos[0], old)
            .filter(|_| is_rotated && leaves_at_latch(sides[1].2, &infos[1], new));
        let exits = |at: usize, it| {
            infos[at]
                .blocks(it)
                .filter(|&block| {
                    sides[at].2.successors(block).any(|next| !infos[at].contains(it, next))
                })
                .count()
        };
        let size = |at: usize, it| {
            infos[at].blocks(it).map(|block| sides[at].2.insts(block).count()).sum::<usize>()
        };
        // Unrolling copies the body with its exits.
        let copies = exits(1, new) / exits(0, old).max(1);
        let stride =
            if copies > 1 && 2 * size(1, new) > (copies + 1) * size(0, old) { copies } else { 1 };
        let may_spin = |side, it| !must_progress(side, it);
        (may_spin(sides[1], new) || !may_spin(sides[0], old)).then(|| {
            [
                Cut { block: rotated.unwrap_or(old.header()), stride },
                Cut { block: new.header(), stride: 1 },
            ]
        })
    };
    Ok(matches(&likenesses, false, budget)?.into_iter().filter_map(cuts).collect())
}

fn must_progress((module, function, body): Function, it: &Loop) -> bool {
    let attributes = module.attributes_of(function);
    attributes.has(AttrKind::MustProgress)
        || attributes.has(AttrKind::WillReturn)
        || module.loop_must_progress(body, &it.latches)
}

fn leaves_at_latch(body: &Body, info: &LoopInfo, it: &Loop) -> bool {
    it.latches.iter().any(|&latch| body.successors(latch).any(|next| !info.contains(it, next)))
}

/// Of a loop that tests first, the block that rotation would make its header.
fn second_block(body: &Body, info: &LoopInfo, it: &Loop) -> Option<Block> {
    let is_own =
        |block: &Block| info.loop_for(*block).is_some_and(|inner| inner.header() == it.header());
    match body.successors(it.header()).filter(|&next| info.contains(it, next)).collect::<Vec<_>>()[..]
    {
        [next] if body.successors(it.header()).count() > 1 && !leaves_at_latch(body, info, it) => {
            Some(next).filter(is_own)
        }
        _ => None,
    }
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
}
