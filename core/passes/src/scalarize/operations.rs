//! The instructions that compute on lanes, or move them.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ApInt, ConstKind, Editor, Inst, InstData, Op, Position, Value};
use tiny_sort::stable::sort;

use super::function::Splitter;
use super::parts::{Part, ready};

/// The first release in which a shuffle's unset lanes are poison and not undef.
const POISON_MASKS_SINCE: u32 = 17;

/// How many instructions to look through for a source of undef.
const UNDEF_DEPTH: u32 = 4;

impl Splitter<'_> {
    pub fn lanewise(&mut self, inst: Inst) {
        let (data, operands) = (self.b.data(inst), self.b.operands(inst).to_vec());
        let types = self.part_types(data.ty);
        let columns = self.columns(&operands, types.len());
        let mut row = Vec::new();
        let mut parts = Vec::new();
        for (index, ty) in types.into_iter().enumerate() {
            row.clear();
            row.extend(columns.iter().map(|column| column[index]));
            let first = self.b.next_inst();
            let value = self.b.compute(data.op, ty, &row);
            if let Some(new) = value.as_inst().filter(|&new| new >= first) {
                self.inherit(new, inst, index);
            }
            parts.push(Part::Ready(value));
        }
        self.define(inst, parts);
    }

    /// For each operand, what it gives to each of `count` parts.
    pub fn columns(&mut self, operands: &[Value], count: usize) -> Vec<Vec<Value>> {
        let column = |&operand: &Value| match self.splits(self.b.type_of(operand)) {
            true => self.values_of(operand),
            false if count == 1 => vec![operand],
            false => vec![self.settled(operand); count],
        };
        operands.iter().map(column).collect()
    }

    /// Gives `part` the flags, metadata and name of `whole`.
    pub fn inherit(&mut self, part: Inst, whole: Inst, index: usize) {
        let data = InstData { flags: self.b.flags(whole), ..self.b.data(part) };
        let attachments = self.b.attachments(whole);
        self.b.set_data(part, data);
        self.b.set_attachments(part, attachments);
        self.name_part(part, whole.into(), index);
    }

    pub fn phi(&mut self, inst: Inst) {
        let types = self.part_types(self.b.ty(inst));
        let new_phi = |(index, ty)| {
            let phi = self.b.phi(ty);
            self.inherit(phi, inst, index);
            Value::Inst(phi)
        };
        let parts = ready(types.into_iter().enumerate().map(new_phi));
        self.define(inst, parts);
    }

    /// If `inst` is a phi, gives its parts their values, which all exist by now.
    pub fn complete_phi(&mut self, inst: Inst) {
        if self.b.op(inst) != Op::Phi {
            return;
        }
        let phis = self.values_of(inst.into());
        let mut incoming: Vec<_> = self.b.incoming(inst).map(|(it, from)| (from, it)).collect();
        let order = incoming.clone();
        // A phi may name a block twice, and must have the same value for both.
        sort(&mut incoming);
        incoming.dedup();
        let take_apart = |&(from, value)| {
            let exit = self.b.terminator(from).expect("a predecessor");
            self.b.move_to(Position::Before(exit), self.b.origin(inst));
            self.values_of(value)
        };
        let rows: Vec<Vec<Value>> = incoming.iter().map(take_apart).collect();
        for entry in order {
            let row = &rows[incoming.partition_point(|&other| other < entry)];
            for (phi, &value) in phis.iter().filter_map(|phi| phi.as_inst()).zip(row) {
                self.b.add_incoming(phi, value, entry.0);
            }
        }
    }

    pub fn fixed_lane(&mut self, inst: Inst, lane: u64) {
        let (vector, ty) = (self.b.operands(inst)[0], self.b.ty(inst));
        if lane >= self.part_count(self.b.type_of(vector)) as u64 {
            let poison = self.b.module.const_poison(ty);
            return self.b.replace(inst, poison.into());
        }
        if self.b.op(inst) == Op::ExtractElement {
            if let Some(parts) = self.parts.get(&vector) {
                self.define(inst, vec![parts[lane as usize]]);
            }
        } else if !self.has_no_room_after(vector) {
            // A phi still needs its parts, to complete them.
            let is_phi = matches!(self.b.definition(vector), Some((Op::Phi, _)));
            let mut parts = if is_phi { self.parts_of(vector) } else { self.take_parts(vector) };
            parts[lane as usize] = Part::Ready(self.b.operands(inst)[1]);
            self.parts.insert(inst.into(), parts);
            self.is_split[inst] = self.is_split(vector);
        }
    }

    /// An index that is out of range gives poison, so any lane will do for it.
    pub fn variable_lane(&mut self, inst: Inst) {
        let operands = self.b.operands(inst).to_vec();
        let mut lanes = self.values_of(operands[0]);
        let index = self.settled(operands[operands.len() - 1]);
        let width = self.b.lane_width(index);
        let reachable = lanes.len().min(1 << width.min(16));
        let choose = |this: &mut Self, lane: usize, if_chosen, otherwise| {
            let lane = this.b.module.const_int(ApInt::new(width, lane as u64));
            let is_chosen = this.b.icmp_eq(index, Value::Const(lane));
            this.b.select(is_chosen, if_chosen, otherwise)
        };
        if let [_, element, _] = operands[..] {
            (0..reachable).for_each(|lane| lanes[lane] = choose(self, lane, element, lanes[lane]));
        } else {
            let step = |rest, lane| choose(self, lane, lanes[lane], rest);
            lanes = vec![(1..reachable).fold(lanes[0], step)];
        }
        self.define(inst, ready(lanes));
    }

    pub fn shuffle(&mut self, inst: Inst) {
        let &[first, second, mask] = self.b.operands(inst) else { return };
        let sources = [self.parts_of(first), self.parts_of(second)].concat();
        let module = &mut *self.b.module;
        let is_poison = module.dialect().version >= POISON_MASKS_SINCE;
        let unset = if is_poison { ConstKind::Poison } else { ConstKind::Undef };
        let lane_type = self.b.module.types.scalar(self.b.ty(inst));
        let unset = Part::Ready(self.b.module.constant(lane_type, unset).into());
        let choices = self.b.members(mask);
        let chosen = |choice| {
            let lane = usize::try_from(self.b.as_int(choice)?.to_u64()?).ok()?;
            sources.get(lane).copied()
        };
        let parts = choices.into_iter().map(|choice| chosen(choice).unwrap_or(unset)).collect();
        self.define(inst, parts);
    }

    pub fn member(&mut self, inst: Inst) {
        let (Op::ExtractValue(path) | Op::InsertValue(path)) = self.b.op(inst) else { return };
        let (aggregate, inserted) =
            (self.b.operands(inst)[0], self.b.operands(inst).get(1).copied());
        let (module, mut ty) = (&*self.b.module, self.b.type_of(aggregate));
        // The path may go on into a member that is one part.
        let path = module.paths[path].clone();
        let mut depth = 0;
        while depth < path.len() && self.shapes.splits(module, ty) {
            ty = module.types.member(ty, path[depth].into()).expect("a path to a member");
            depth += 1;
        }
        let (outer, inner) = path.split_at(depth);
        let first = self.shapes.first_part(module, self.b.type_of(aggregate), outer);
        let own = first..first + self.part_count(ty);
        if let Some(mut member) = inserted {
            let mut parts = self.parts_of(aggregate);
            if !inner.is_empty() {
                let part = self.value(parts[first]);
                member = self.b.insert_value(part, member, inner);
            }
            parts.splice(own, self.member_parts(member));
            self.define(inst, parts);
        } else if let Some(parts) = self.parts.get(&aggregate).map(|all| all[own].to_vec()) {
            if self.splits(ty) {
                return self.define(inst, parts);
            }
            let part = self.value(parts[0]);
            let member = if inner.is_empty() { part } else { self.b.extract_value(part, inner) };
            self.b.replace(inst, member);
        }
    }

    /// `value`, such that all of its uses see the same.
    fn settled(&mut self, value: Value) -> Value {
        if may_be_undef(&self.b, value, UNDEF_DEPTH) { self.b.freeze(value) } else { value }
    }
}

fn may_be_undef(f: &Editor, value: Value, depth: u32) -> bool {
    let module = &*f.module;
    match value {
        Value::Const(constant) => {
            let kind = &module.constants[constant].kind;
            *kind == ConstKind::Undef
                || kind.operands().iter().any(|&part| may_be_undef(f, part.into(), depth))
        }
        Value::Param(index) => !module.global(f.function()).as_function().is_some_and(|it| {
            let attributes = module.attributes[it.attributes].param(index as usize);
            module.attributes.has(attributes, AttrKind::NoUndef)
        }),
        Value::Inst(inst) => match f.op(inst) {
            Op::Freeze | Op::Alloca { .. } => false,
            Op::Binary(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Cast(_)
            | Op::Select
            | Op::Gep { .. } => {
                depth == 0 || f.operands(inst).iter().any(|&it| may_be_undef(f, it, depth - 1))
            }
            Op::Call(_) => module.result_attribute(f, inst, AttrKind::NoUndef).is_none(),
            _ => true,
        },
        Value::Block(_) | Value::Wrapper(_) => false,
    }
}
