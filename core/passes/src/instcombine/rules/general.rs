//! Rules for any operation on numbers: before its own, and after them.

use irpad_ir::{Const, InstData};

use super::select::is_lane_wise;
use super::*;

/// The most edges that a phi may have for an operation to move into it.
const MAX_EDGES: usize = 32;

rules! { c;
    EARLY {
        constant_to_the_right: _ => {constant_to_the_right(c)?};
        operate_on_choice: _ => {operate_on_choice(c)?};
    }

    LATE {
        operate_on_phi: _ => {operate_on_phi(c)?};
    }
}

fn constant_to_the_right(c: &mut Site) -> Option<Inst> {
    let root = c.root;
    let (op, &[x @ Value::Const(_), y]) = c.definition(root.into())? else { return None };
    let op = mirrored(op).filter(|_| y.as_const().is_none())?;
    c.set_op(root, op);
    c.set_operands(root, &[y, x]);
    Some(root)
}

/// The root's only operand that is no constant, and where it stands.
fn variable(c: &Site) -> Option<(usize, Inst)> {
    match *c.operands(c.root) {
        [Value::Inst(x)] | [Value::Inst(x), Value::Const(_)] => Some((0, x)),
        [Value::Const(_), Value::Inst(x)] => Some((1, x)),
        _ => None,
    }
}

/// What the root gives if the operand at `place` is the constant `value`.
fn result_for(c: &mut Site, place: usize, value: Value) -> Option<Const> {
    let (InstData { op, ty, .. }, count) = (c.data(c.root), c.operands(c.root).len());
    let mut operands = [value.as_const()?; 2];
    if count == 2 {
        operands[1 - place] = c.operands(c.root)[1 - place].as_const()?;
    }
    c.module.fold_constants(op, ty, &operands[..count])
}

/// `f(b ? j : k)` is `b ? f(j) : f(k)`. An extended `i1` is such a choice too.
fn operate_on_choice(c: &mut Site) -> Option<Value> {
    let (place, choice) = variable(c)?;
    let (b, if_true, if_false) = match c.definition(choice.into())? {
        (SELECT, &[b, x, y]) => (b, x, y),
        (op @ (ZEXT | SEXT), &[b]) if c.width_of(b) == 1 && c.operands(c.root).len() == 2 => {
            let ty = c.ty(choice);
            (b, c.int(ty, if op == ZEXT { 1 } else { -1 }), c.int(ty, 0))
        }
        _ => return None,
    };
    require(c.width() > 1 || is_lane_wise(c, b))?;
    let (x, y) = (result_for(c, place, if_true)?, result_for(c, place, if_false)?);
    Some(c.select(b, x.into(), y.into()))
}

/// `f(phi(k, x))` is `phi(f(k), f(x))`, if at most one edge is left to compute `f`.
fn operate_on_phi(c: &mut Site) -> Option<Inst> {
    let (place, phi) = variable(c)?;
    let block = c.block_of(phi)?;
    require(c.op(phi) == Op::Phi && c.operands(phi).len() <= 2 * MAX_EDGES)?;
    c.used_once(phi.into())?;
    let mut incoming: Vec<(Value, Block)> = c.incoming(phi).collect();
    let mut computed = None;
    for (edge, (value, from)) in incoming.iter_mut().enumerate() {
        if let Some(result) = result_for(c, place, *value) {
            *value = result.into();
            continue;
        }
        // Moved along a back edge, the operation could go round for ever.
        let jump = c.terminator(*from).filter(|&jump| c.op(jump) == Op::Br)?;
        require(c.operands(jump).len() == 1 && c.flow.leads_forward(*from, block))?;
        require(c.block_of(c.root) == Some(block) && computed.replace((edge, jump)).is_none())?;
    }
    let (data, origin) = (c.data(c.root), c.origin(c.root));
    if let Some((edge, jump)) = computed {
        let mut operands = c.operands(c.root).to_vec();
        operands[place] = incoming[edge].0;
        c.move_to(irpad_ir::Position::Before(jump), origin);
        incoming[edge].0 = c.insert(data, &operands).into();
    }
    c.move_before(phi);
    let result = c.phi(data.ty);
    incoming.into_iter().for_each(|(value, from)| c.add_incoming(result, value, from));
    Some(result)
}
