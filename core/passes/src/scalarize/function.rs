//! One function: split each instruction after its operands, then put together what is still
//! wanted whole, and delete what nothing wants.

use irpad_ir::{
    Block, Builder, Editor, IdMap, Inst, Op, Position, Type, Value, reverse_post_order,
};
use rustc_hash::FxHashMap;

use super::parts::Part;
use super::shapes::Shapes;

pub struct Splitter<'a> {
    pub b: Builder<'a>,
    pub shapes: &'a mut Shapes,
    pub parts: FxHashMap<Value, Vec<Part>>,
    pub extracted: FxHashMap<(Value, u32), Value>,
    pub last_extract: FxHashMap<Value, Inst>,
    /// The instructions that their parts now stand for. They keep their places until the end.
    pub is_split: IdMap<Inst, bool>,
}

/// How an instruction is split.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Lanewise,
    /// An `insertelement` or `extractelement` with a constant index. It stays where it works on a
    /// vector that stays.
    FixedLane(u64),
    VariableLane,
    Shuffle,
    Phi,
    /// An `extractvalue` or `insertvalue`.
    Member,
    Intrinsic,
    Reduction,
    Access,
    Reshape,
}

pub fn split(f: &mut Editor, shapes: &mut Shapes) {
    let (first_new, order) = (f.next_inst(), reverse_post_order(f));
    let origin = f.module.global(f.function()).span.into();
    let (parts, extracted, last_extract, is_split) = Default::default();
    let b = f.at(Position::End(order[0]), origin);
    let mut splitter = Splitter { b, shapes, parts, extracted, last_extract, is_split };
    splitter.clear_unreachable(&order);
    let insts: Vec<Inst> = order.iter().flat_map(|&block| splitter.b.insts(block)).collect();
    for &inst in &insts {
        if let Some(rule) = splitter.rule(inst) {
            splitter.b.move_before(inst);
            splitter.apply(rule, inst);
        }
    }
    let split: Vec<Inst> = insts.into_iter().filter(|&inst| splitter.is_split[inst]).collect();
    split.iter().for_each(|&inst| splitter.complete_phi(inst));
    splitter.retire(&split);
    sweep(f, shapes, first_new);
}

impl Splitter<'_> {
    pub fn splits(&mut self, ty: Type) -> bool {
        self.shapes.splits(self.b.module, ty)
    }

    pub fn part_count(&mut self, ty: Type) -> usize {
        self.shapes.part_count(self.b.module, ty) as usize
    }

    pub fn is_split(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.is_split[inst])
    }

    /// Says what `inst` has become.
    pub fn define(&mut self, inst: Inst, parts: Vec<Part>) {
        let ty = self.b.ty(inst);
        if self.splits(ty) {
            self.parts.insert(inst.into(), parts);
            self.is_split[inst] = true;
        } else {
            let whole = self.assemble(ty, &parts);
            self.b.replace(inst, whole);
        }
    }

    fn rule(&mut self, inst: Inst) -> Option<Rule> {
        if !self.shapes.involves(&self.b, inst) || self.shapes.is_too_long(&self.b, inst) {
            return None;
        }
        let (b, only_illegal) = (&self.b, self.shapes.only_illegal);
        let (operands, lanes) = (b.operands(inst), b.module.types.lanes(b.ty(inst)));
        let lanes_of = |value| b.module.types.lanes(b.type_of(value));
        let (rule, applies) = match b.op(inst) {
            Op::Cast(_) if lanes_of(operands[0]) != lanes => {
                (Rule::Reshape, only_illegal && self.can_reshape(inst))
            }
            Op::FNeg | Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Gep { .. } => {
                (Rule::Lanewise, true)
            }
            Op::Select | Op::Freeze => (Rule::Lanewise, only_illegal || lanes.is_some()),
            Op::Phi => (Rule::Phi, (only_illegal || lanes.is_some()) && self.has_room(inst)),
            Op::ExtractElement | Op::InsertElement => {
                let index = b.as_int(operands[operands.len() - 1]);
                let index = index.map(|index| index.to_u64().unwrap_or(u64::MAX));
                (index.map_or(Rule::VariableLane, Rule::FixedLane), true)
            }
            Op::ShuffleVector => (Rule::Shuffle, true),
            Op::ExtractValue(_) | Op::InsertValue(_) => {
                (Rule::Member, only_illegal || self.is_split(operands[0]))
            }
            Op::Load(access) | Op::Store(access) => {
                (Rule::Access, only_illegal && access.ordering.is_none())
            }
            Op::Call(_) => return self.call_rule(inst),
            _ => return None,
        };
        applies.then_some(rule)
    }

    fn apply(&mut self, rule: Rule, inst: Inst) {
        match rule {
            Rule::Lanewise => self.lanewise(inst),
            Rule::FixedLane(lane) => self.fixed_lane(inst, lane),
            Rule::VariableLane => self.variable_lane(inst),
            Rule::Shuffle => self.shuffle(inst),
            Rule::Phi => self.phi(inst),
            Rule::Member => self.member(inst),
            Rule::Intrinsic => self.intrinsic(inst),
            Rule::Reduction => self.reduction(inst),
            Rule::Access => self.access(inst),
            Rule::Reshape => self.reshape(inst),
        }
    }

    /// Whether a phi's values can be taken apart, and the phi put together before its users.
    fn has_room(&self, phi: Inst) -> bool {
        let is_pad = |inst| self.b.op(inst).is_exception_pad();
        let is_cramped = |(value, from): (Value, Block)| {
            self.has_no_room_after(value) || self.b.terminator(from).is_some_and(is_pad)
        };
        !self.has_no_room_after(phi.into())
            && !self.b.incoming(phi).any(is_cramped)
            && !self.b.uses(phi.into()).any(|used| is_pad(used.user))
    }

    /// Code that never runs may use its own results, so it is deleted and not split.
    fn clear_unreachable(&mut self, reachable: &[Block]) {
        let mut is_reachable = IdMap::<Block, bool>::default();
        reachable.iter().for_each(|&block| is_reachable[block] = true);
        let blocks = self.b.blocks().filter(|&block| !is_reachable[block]);
        for inst in blocks.flat_map(|block| self.b.insts(block)).collect::<Vec<_>>() {
            if self.rule(inst).is_some() {
                self.b.remove(inst);
            }
        }
    }

    fn retire(&mut self, split: &[Inst]) {
        split.iter().for_each(|&inst| self.b.truncate_operands(inst, 0));
        let mut after_phis = FxHashMap::default();
        for &inst in split {
            if !self.b.is_used(inst.into()) {
                continue;
            }
            self.b.move_before(inst);
            if self.b.op(inst) == Op::Phi {
                let block = self.b.block_at(self.b.position);
                self.b.position =
                    *after_phis.entry(block).or_insert_with(|| self.b.after_phis(block));
            }
            let (first, parts) = (self.b.next_inst(), self.parts_of(inst.into()));
            let whole = self.assemble(self.b.ty(inst), &parts);
            if whole.as_inst() >= Some(first) {
                let name = self.b.name(inst.into());
                self.b.set_name(whole, name);
            }
            self.b.replace_all(inst.into(), whole);
        }
        split.iter().for_each(|&inst| self.b.remove(inst));
    }
}

/// Deletes the new instructions, insertions and extractions that nothing else needs. Unused lanes
/// of a loop form cycles, so it marks what is needed.
fn sweep(f: &mut Editor, shapes: &mut Shapes, first_new: Inst) {
    let mut is_unneeded = IdMap::<Inst, bool>::default();
    let (mut needed, mut candidates) = (Vec::new(), Vec::new());
    for inst in f.all_insts() {
        let moves_lane = matches!(f.op(inst), Op::InsertElement | Op::ExtractElement);
        is_unneeded[inst] = moves_lane && shapes.involves(f, inst)
            || inst >= first_new && f.module.effects(f, inst).is_removable();
        if is_unneeded[inst] { &mut candidates } else { &mut needed }.push(inst);
    }
    while let Some(inst) = needed.pop() {
        let operands = f.operands(inst).iter().filter_map(|operand| operand.as_inst());
        needed.extend(operands.filter(|&operand| std::mem::take(&mut is_unneeded[operand])));
    }
    candidates.into_iter().rev().filter(|&inst| is_unneeded[inst]).for_each(|inst| f.remove(inst));
}
