//! Finds the accesses of a block that lie at known distances and can be brought together.

use irpad_analysis::alias::{AliasAnalysis, MemoryLocation};
use irpad_ir::{Access, Block, Editor, Inst, Op, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::sum::{Sum, Sums};

/// These two bound the questions that one access costs.
const MAX_PASSED: usize = 64;
const MAX_MEMBERS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Loads
    Up,
    /// Stores
    Down,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub inst: Inst,
    pub offset: i64,
    /// Its place in the block.
    pub rank: usize,
}

/// Loads that can each move up to the first, or stores that can each move down to the last.
pub struct Neighbours {
    pub ty: Type,
    pub size: u64,
    pub members: Vec<Member>,
}

/// A group that may still grow.
#[derive(Clone, Copy)]
struct Open {
    number: usize,
    /// The obstacles before this one are not in the way of a new member.
    first_obstacle: usize,
}

pub fn find(f: &Editor, aa: &AliasAnalysis, block: Block, direction: Direction) -> Vec<Neighbours> {
    let mut groups = Vec::<Neighbours>::new();
    if f.insts(block).filter(|&inst| candidate(f, inst, direction).is_some()).nth(1).is_none() {
        return groups;
    }
    let (mut sums, mut open) = (Sums::default(), FxHashMap::<(Sum, Type), Open>::default());
    // What an access may be unable to pass, and how many of those no access can get back over.
    let (mut obstacles, mut barred) = (Vec::new(), 0);
    for (rank, inst) in f.insts(block).enumerate() {
        let effects = f.module.effects(f, inst);
        if let Some((ty, size, location)) = candidate(f, inst, direction)
            && let Some((sum, offset)) = sums.of(f, location.pointer)
        {
            let member = Member { inst, offset, rank };
            let fresh = Open { number: groups.len(), first_obstacle: obstacles.len() };
            let group = open.entry((sum, ty)).or_insert(fresh);
            let passed = &obstacles[group.first_obstacle..];
            let joins = group.first_obstacle >= barred
                && passed.len() <= MAX_PASSED
                && groups.get(group.number).is_some_and(|group| match direction {
                    Direction::Up => can_hoist(f, aa, group, passed, location),
                    Direction::Down => can_sink(f, aa, group, passed, offset),
                });
            if !joins {
                *group = fresh;
                groups.push(Neighbours { ty, size, members: Vec::new() });
            }
            groups[group.number].members.push(member);
            if direction == Direction::Down {
                group.first_obstacle = obstacles.len() + 1;
            }
        }
        let is_barrier = effects.may_unwind() || effects.may_not_return() || orders(f.op(inst));
        if is_barrier || effects.writes() || direction == Direction::Down && effects.reads() {
            obstacles.push(inst);
        }
        if is_barrier {
            barred = obstacles.len();
        }
    }
    groups.retain(|group| group.members.len() > 1);
    groups
}

/// Whether a load can pass these instructions, to stand beside the first load of the group.
fn can_hoist(
    f: &Editor,
    aa: &AliasAnalysis,
    group: &Neighbours,
    passed: &[Inst],
    place: MemoryLocation,
) -> bool {
    (passed.is_empty() || group.members.len() < MAX_MEMBERS)
        && passed.iter().all(|&it| !aa.mod_ref(f.view(), it, place).writes())
}

/// Whether the stores so far can pass more instructions, to stand beside a store at `offset`.
fn can_sink(
    f: &Editor,
    aa: &AliasAnalysis,
    group: &Neighbours,
    passed: &[Inst],
    offset: i64,
) -> bool {
    group.members.len() < MAX_MEMBERS
        && group.members.iter().all(|member| {
            let is_clear =
                |place| passed.iter().all(|&it| aa.mod_ref(f.view(), it, place).is_empty());
            member.offset.abs_diff(offset) >= group.size
                && MemoryLocation::of(f.view(), member.inst).is_some_and(is_clear)
        })
}

fn orders(op: Op) -> bool {
    matches!(op, Op::Fence { .. }) || op.access().is_some_and(|access| !is_plain(access))
}

fn is_plain(access: Access) -> bool {
    !access.volatile && access.ordering.is_none()
}

/// The type, the size and the place of an access of a kind that is merged.
fn candidate(f: &Editor, inst: Inst, direction: Direction) -> Option<(Type, u64, MemoryLocation)> {
    let ty = match (f.op(inst), direction) {
        (Op::Load(access), Direction::Up) if is_plain(access) => f.ty(inst),
        (Op::Store(access), Direction::Down) if is_plain(access) => f.type_of(f.operands(inst)[0]),
        _ => return None,
    };
    let bits = match f.module.types[ty] {
        TypeKind::Int(bits) => bits,
        TypeKind::Float(kind) => kind.bits(),
        _ => return None,
    };
    if !matches!((bits, direction), (32, _) | (8 | 16, Direction::Up)) {
        return None;
    }
    Some((ty, (bits / 8).into(), MemoryLocation::of(f.view(), inst)?))
}
