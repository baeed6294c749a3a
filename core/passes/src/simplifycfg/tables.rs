//! A switch that only chooses constants becomes selects, arithmetic or a load from a table.

use irpad_ir::{
    Access, ApInt, Block, Builder, Const, ConstKind, Editor, Flags, Global, GlobalKind, Inst,
    Linkage, Op, Position, Type, UnnamedAddr, Value, Variable,
};

use super::Simplifier;
use super::switches::Switch;
use crate::transform::edges::is_dead_end;
use crate::transform::registers::widest_register;

const MIN_CASES: usize = 3;
/// The least share of a table's entries that must be cases.
const MIN_DENSITY_PERCENT: u64 = 40;

/// The constants that the phis of one block get from each way out of a switch.
struct Results {
    switch: Switch,
    join: Block,
    phis: Vec<Inst>,
    cases: Vec<Vec<Const>>,
    default: Option<Vec<Const>>,
}

impl Results {
    fn of(s: &Simplifier, head: Block) -> Option<Self> {
        let (f, end) = (&s.f, s.end(head));
        let first = f.operands(end).get(3).filter(|_| f.op(end) == Op::Switch)?.as_block()?;
        let passes_on = |block| s.jump(block).filter(|_| f.insts(block).nth(1).is_none());
        let join = passes_on(first).unwrap_or(first);
        let phis: Vec<Inst> = f.phis(join).collect();
        let brought = |target: Block| -> Option<Vec<Const>> {
            let from = if target == join {
                head
            } else {
                passes_on(target).filter(|&it| it == join).map(|_| target)?
            };
            phis.iter()
                .map(|&phi| {
                    f.incoming_value(phi, from)?.as_const().filter(|&it| fits_in_table(f, it))
                })
                .collect()
        };
        brought(first).filter(|it| !it.is_empty())?;
        let switch = Switch::of(f, end, &super::profile::weights(f, end));
        let cases = switch.cases.iter().map(|case| brought(case.target)).collect::<Option<_>>()?;
        let default = brought(switch.default);
        Some(Self { switch, join, phis, cases, default })
    }

    /// A block that goes to the join with the values that `make` builds for each phi.
    fn add_block(
        &self,
        f: &mut Editor,
        head: Block,
        mut make: impl FnMut(&mut Builder, usize) -> Value,
    ) -> Block {
        let origin = f.origin(f.terminator(head).expect("a whole block"));
        let block = f.add_block("switch.lookup", Some(head), origin.span);
        let mut b = f.at(Position::End(block), origin);
        for (column, &phi) in self.phis.iter().enumerate() {
            let value = make(&mut b, column);
            b.add_incoming(phi, value, block);
        }
        b.jump(self.join);
        block
    }
}

fn fits_in_table(f: &Editor, constant: Const) -> bool {
    match f.module.constants[constant].kind {
        ConstKind::Int(_) | ConstKind::Float(_) => true,
        ConstKind::Zero => f.module.types.address_space(f.module.constants[constant].ty).is_some(),
        ConstKind::Global(id) => {
            f.module.global(id).thread_local.is_none() && f.module.global(id).dll_storage.is_none()
        }
        _ => false,
    }
}

pub(super) fn replace_switch(s: &mut Simplifier, head: Block) -> bool {
    Results::of(s, head).is_some_and(|results| match results.cases.len() {
        ..MIN_CASES => select(s, head, &results).is_some(),
        _ => s.options.computes_results && look_up(s, head, &results).is_some(),
    })
}

fn select(s: &mut Simplifier, head: Block, results: &Results) -> Option<()> {
    let Results { switch, cases, default, .. } = results;
    let is_whole = default.is_some() || is_dead_end(&s.f, switch.default);
    let [first, second] = &cases[..] else { return None };
    let (&[first], &[second]) = (&first[..], &second[..]) else { return None };
    let block = is_whole.then(|| {
        results.add_block(&mut s.f, head, |b, _| {
            let is_case =
                |b: &mut Builder, case: usize| b.icmp_eq(switch.value, switch.cases[case].constant);
            let Some(default) = default else {
                let is_first = is_case(b, 0);
                return b.select(is_first, first.into(), second.into());
            };
            if first == second {
                let tests = [0, 1].map(|case| is_case(b, case));
                let is_either = b.or(tests[0], tests[1]);
                return b.select(is_either, first.into(), default[0].into());
            }
            [(1, second), (0, first)].into_iter().fold(default[0].into(), |rest, (case, result)| {
                let test = is_case(b, case);
                b.select(test, result.into(), rest)
            })
        })
    })?;
    s.jump_to(head, block);
    Some(())
}

fn look_up(s: &mut Simplifier, head: Block, results: &Results) -> Option<()> {
    let (f, switch) = (&s.f, &results.switch);
    let keys = switch.cases.iter().map(|case| f.as_int(case.constant)?.to_i64());
    let keys: Vec<i64> = keys.collect::<Option<_>>()?;
    let (least, width) = (*keys.iter().min()?, f.lane_width(switch.value));
    let size = keys.iter().max()?.abs_diff(least).checked_add(1)?;
    let has_no_default = is_dead_end(f, switch.default);
    let is_forbidden = |(key, value): (&[u8], &[u8])| key == b"no-jump-tables" && value == b"true";
    if size > keys.len() as u64 * 100 / MIN_DENSITY_PERCENT
        || size > keys.len() as u64 && results.default.is_none() && !has_no_default
        || width > 64
    {
        return None;
    }
    let may_load =
        s.options.builds_tables && !f.module.attributes_of(f.function()).texts().any(is_forbidden);
    let table = |column: usize| {
        let mut entries =
            vec![results.default.as_ref().unwrap_or(&results.cases[0])[column]; size as usize];
        for (key, case) in keys.iter().zip(&results.cases) {
            entries[key.abs_diff(least) as usize] = case[column];
        }
        Some(Table::of(f, entries)).filter(|it| may_load || !matches!(it, Table::Array(_)))
    };
    let tables: Vec<Table> = (0..results.phis.len()).map(table).collect::<Option<_>>()?;

    let end = s.end(head);
    let index = s.f.before(end).sub(switch.value, least as u64);
    let block = results.add_block(&mut s.f, head, |b, column| tables[column].read(b, index));
    if has_no_default || width < 64 && size == 1 << width {
        s.jump_to(head, block);
    } else {
        let is_inside = s.f.before(end).icmp_ult(index, size);
        s.rewrite_end(head, Op::Br, &[is_inside, block.into(), switch.default.into()]);
    }
    Some(())
}

enum Table {
    Uniform(Const),
    Line {
        start: ApInt,
        step: ApInt,
    },
    /// The entries side by side in one register, with the width of each.
    Bits(ApInt, u32),
    Array(Vec<Const>),
}

impl Table {
    fn of(f: &Editor, entries: Vec<Const>) -> Self {
        if entries.iter().all(|&it| it == entries[0]) {
            return Self::Uniform(entries[0]);
        }
        let ints: Option<Vec<&ApInt>> = entries.iter().map(|&it| f.module.as_int(it)).collect();
        let Some(ints) = ints else { return Self::Array(entries) };
        let (step, width) = (ints[1].sub(ints[0]), ints[0].width());
        if ints.windows(2).all(|pair| pair[1].sub(pair[0]) == step) {
            return Self::Line { start: ints[0].clone(), step };
        }
        let total = u32::try_from(ints.len() as u64 * u64::from(width)).ok();
        match total.filter(|&total| total <= widest_register(f.module)) {
            Some(total) => {
                let append = |all: ApInt, int: &&ApInt| all.shl(width).or(&int.resize(total));
                Self::Bits(ints.iter().rev().fold(ApInt::zero(total), append), width)
            }
            None => Self::Array(entries),
        }
    }

    fn read(&self, b: &mut Builder, index: Value) -> Value {
        match self {
            Self::Uniform(constant) => (*constant).into(),
            Self::Line { start, step } => {
                let [start, step] =
                    [start, step].map(|it| Value::from(b.module.const_int(it.clone())));
                let index = b.resize(index, b.lane_width(start));
                let scaled = b.mul(index, step);
                b.add(scaled, start)
            }
            Self::Bits(all, width) => {
                let (index, all) = (b.resize(index, all.width()), b.module.const_int(all.clone()));
                let distance = b.mul(index, *width);
                let shifted = b.lshr(all.into(), distance);
                b.resize(shifted, *width)
            }
            Self::Array(entries) => load_entry(b, entries, index),
        }
    }
}

fn load_entry(b: &mut Builder, entries: &[Const], index: Value) -> Value {
    let (element, span, function) = (b.module.constants[entries[0]].ty, b.span(), b.function());
    let module = &mut *b.module;
    let ty = module.types.array(element, entries.len() as u64);
    let initializer = Some(module.const_aggregate(ty, entries));
    let name = [b"switch.table.", module.global_name(function)].concat();
    let kind =
        GlobalKind::Variable(Variable { constant: true, initializer, ..Variable::default() });
    let mut table = Global::new(Some(module.names.intern(name)), ty, kind, span);
    let align = module.abi_align(element).expect("a sized type");
    (table.linkage, table.unnamed_addr, table.align) =
        (Linkage::Private, Some(UnnamedAddr::Global), Some(align));
    table.address_space = module.data_layout().globals_space;
    let table = module.add_global(table);
    let base = module.const_global(table).into();
    let indices = [b.int(Type::I64, 0), b.resize(index, 64)];
    let address = b.gep(ty, base, &indices, Flags::INBOUNDS);
    b.load(element, address, Access::plain(align)).into()
}
