//! `load-store-opt`: merges scalar accesses of neighbouring addresses into vector accesses.
//!
//! ```llvm
//! %x = load float, ptr %p                      %v = load <2 x float>, ptr %p, align 4
//! %q = getelementptr float, ptr %p, i64 1  =>  %x = extractelement <2 x float> %v, i32 0
//! %y = load float, ptr %q                      %y = extractelement <2 x float> %v, i32 1
//! ```
//!
//! Loads move up to the first of them, and stores down to the last.

mod groups;
mod sum;

use irpad_analysis::pointer::index_bits;
use irpad_ir::{Access, Align, Block, Builder, Editor, Flags, Inst, Module, Type, Value};
use tiny_sort::stable::sort_by_key;

use crate::transform::dead::remove_if_dead;
use crate::transform::merge::{copy_access_metadata, share_spans};
use crate::{Context, Group, Pass};
use groups::{Direction, Member, Neighbours};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Merge a block's scalar loads and stores of adjacent addresses into vector ones",
    origin: "Beignet, with its sizes: up to four 32-bit values, and loads of up to eight 16-bit \
             or sixteen 8-bit ones. Ours takes the addresses in any order, and passes just what \
             alias analysis lets it. Beignet's passes every call, and no access of the other kind.",
    options: crate::alias_options::OPTIONS,
    examples: &[example!("load-store-opt")],
    ..Pass::new("load-store-opt", run)
};

/// The lengths that Gen's vectors have, longest first.
const LENGTHS: [usize; 5] = [16, 8, 4, 3, 2];
const MAX_BYTES: u64 = 16;

fn run(module: &mut Module, context: &mut Context) {
    let aa = context.alias_analysis(module);
    for function in crate::optimisable(module) {
        let f = &mut module.edit(function);
        let mut addresses = Vec::new();
        for block in f.blocks().collect::<Vec<Block>>() {
            // One after the other, or a load and a store that alias could pass each other halfway.
            for direction in [Direction::Up, Direction::Down] {
                for group in groups::find(f, &aa, block, direction) {
                    merge_runs(f, group, direction, &mut addresses);
                }
            }
        }
        for address in addresses {
            remove_if_dead(f, address);
        }
    }
}

/// Adds the addresses that have lost a use to `addresses`.
fn merge_runs(f: &mut Editor, group: Neighbours, direction: Direction, addresses: &mut Vec<Value>) {
    let Neighbours { ty, size, mut members } = group;
    sort_by_key(&mut members, |member| member.offset);
    // Several loads may read one lane.
    let lanes: Vec<&[Member]> = members.chunk_by(|a, b| a.offset == b.offset).collect();
    for mut run in lanes.chunk_by(|a, b| b[0].offset.abs_diff(a[0].offset) == size) {
        while let Some(&length) =
            LENGTHS.iter().find(|&&it| it <= run.len() && it as u64 * size <= MAX_BYTES)
        {
            let (taken, rest) = run.split_at(length);
            let (vector, members) = (f.module.types.vector(ty, length as u32), taken.concat());
            addresses.extend(members.iter().map(|member| address_of(f, member.inst)));
            let merged = match direction {
                Direction::Up => merge_loads(f, vector, size, &members),
                Direction::Down => merge_stores(f, vector, &members),
            };
            if members.iter().all(|it| f.attachments(it.inst) == f.attachments(members[0].inst)) {
                copy_access_metadata(f, members[0].inst, merged);
            }
            for member in members {
                share_spans(f, merged, member.inst);
                f.remove(member.inst);
            }
            run = rest;
        }
    }
}

fn merge_loads(f: &mut Editor, vector: Type, size: u64, members: &[Member]) -> Inst {
    let (lowest, access) = (members[0], access_of(f, members));
    let first = members.iter().copied().min_by_key(|member| member.rank).unwrap_or(lowest);
    let b = &mut f.before(first.inst);
    // The lowest address may not have been computed yet.
    let address = step_back(b, address_of(b, first.inst), first.offset.abs_diff(lowest.offset));
    let load = b.load(vector, address, access);
    for member in members {
        b.move_to(b.position, b.origin(member.inst));
        let lane = b.member(load.into(), (member.offset.abs_diff(lowest.offset) / size) as u32);
        let name = b.name(member.inst.into());
        b.set_name(lane, name);
        b.replace_all(member.inst.into(), lane);
    }
    load
}

fn merge_stores(f: &mut Editor, vector: Type, members: &[Member]) -> Inst {
    let last = members.iter().max_by_key(|member| member.rank).unwrap_or(&members[0]);
    let values: Vec<Value> = members.iter().map(|member| f.operands(member.inst)[0]).collect();
    let (address, access) = (address_of(f, members[0].inst), access_of(f, members));
    let b = &mut f.before(last.inst);
    let value = b.assemble(vector, &values);
    b.store(value, address, access)
}

fn step_back(b: &mut Builder, pointer: Value, bytes: u64) -> Value {
    let Some(width) = index_bits(b.view(), pointer).filter(|_| bytes > 0) else { return pointer };
    let ty = b.module.types.int(width);
    let offset = b.int(ty, -(bytes as i64));
    b.gep(Type::I8, pointer, &[offset], Flags::empty())
}

fn address_of(f: &Editor, access: Inst) -> Value {
    let operands = f.operands(access);
    operands[operands.len() - 1]
}

/// With the best alignment that any of the members implies for the lowest.
fn access_of(f: &Editor, members: &[Member]) -> Access {
    let implied = members.iter().filter_map(|member| {
        Some(f.op(member.inst).access()?.align.at_offset(member.offset.abs_diff(members[0].offset)))
    });
    Access::plain(implied.max().unwrap_or(Align::ONE))
}
