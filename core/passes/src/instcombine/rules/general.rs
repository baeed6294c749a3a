//! Rules for any operation on numbers: before its own, and after them.

use irpad_ir::{Const, ConstKind, InstData};

use super::select::is_lane_wise;
use super::*;
use crate::simplify::simplify_operation;

/// The most edges that a phi may have for an operation to move into it.
const MAX_EDGES: usize = 32;

rules! { c;
    EARLY {
        simpler_to_the_right: _ => {simpler_to_the_right(c)?};
        operate_on_choice: (on SELECT ZEXT SEXT) => {operate_on_choice(c)?};
    }

    LATE {
        operate_on_one_arm: (on SELECT) => {operate_on_one_arm(c)?};
        regroup_to_simplify: (on ADD MUL AND OR XOR) => {regroup(c)?};
        operate_on_phi: (on PHI) => {operate_on_phi(c)?};
    }
}

/// A constant is simplest, and then comes an operation on one value.
fn simpler_to_the_right(c: &mut Site) -> Option<Inst> {
    let root = c.root;
    let is = |value, number| c.constant(value).is_some_and(|it| it == number);
    let complexity = |value| match c.definition(value) {
        _ if matches!(value, Value::Const(_)) => 0,
        Some((Op::Cast(_) | FNEG, _)) => 1,
        Some((SUB, &[x, _])) if is(x, 0) => 1,
        Some((XOR, &[_, y])) if is(y, -1) => 1,
        _ => 2,
    };
    let (op, &[x, y]) = c.definition(root.into())? else { return None };
    let op = mirrored(op).filter(|_| complexity(x) < complexity(y))?;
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

/// What the root gives if the operand at `place` is `value`, if that is at hand.
fn simplified_for(c: &mut Site, place: usize, value: Value) -> Option<Value> {
    let (data, mut operands) = (c.data(c.root), c.operands(c.root).to_vec());
    operands[place] = value;
    let is_expression =
        |c: &Site, it: Const| matches!(c.module.constants[it].kind, ConstKind::Expr(_));
    simplify_operation(c, data, &operands)
        .filter(|it| it.as_const().is_none_or(|it| !is_expression(c, it)))
}

/// `f(b ? k : x)` is `b ? f(k) : f(x)`.
fn operate_on_one_arm(c: &mut Site) -> Option<Value> {
    let (place, choice) = variable(c)?;
    let (SELECT, &[b, x, y]) = c.definition(c.used_once(choice.into())?)? else { return None };
    require(
        c.ty(choice) != Type::I1 && c.type_of(b) == Type::I1 && c.module.is_speculatable(c, c.root),
    )?;
    let results = [x, y].map(|arm| simplified_for(c, place, arm));
    require(results.iter().flatten().any(|it| it.as_const().is_some()))?;
    let [x, y] = [(x, results[0]), (y, results[1])].map(|(arm, result)| {
        result.unwrap_or_else(|| {
            let (data, mut operands) = (c.data(c.root), c.operands(c.root).to_vec());
            operands[place] = arm;
            c.insert(data, &operands).into()
        })
    });
    Some(c.select(b, x, y))
}

/// `(x op y) op z` is `x op w`, if `y op z` is a value `w` that exists.
fn regroup(c: &mut Site) -> Option<Value> {
    let (op @ (ADD | MUL | AND | OR | XOR), &[a, b]) = c.definition(c.root.into())? else {
        return None;
    };
    let data = InstData::new(op, c.ty(c.root));
    [(a, b), (b, a)].into_iter().filter(|it| it.1.as_const().is_none()).find_map(|(inner, z)| {
        let (_, &[x, y]) = c.definition(inner).filter(|it| it.0 == op)? else { return None };
        [(x, y), (y, x)].into_iter().find_map(|(x, y)| {
            let joined = simplify_operation(c, data, &[y, z])?;
            Some(result!(c, (op x joined)))
        })
    })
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
    let root = c.root;
    let is_twin = |user| c.data(user) == c.data(root) && c.operands(user) == c.operands(root);
    require(
        c.uses(phi.into()).enumerate().all(|(count, it)| count < MAX_EDGES && is_twin(it.user)),
    )?;
    let mut incoming: Vec<(Value, Block)> = c.incoming(phi).collect();
    let mut computed = None;
    for (edge, (value, from)) in incoming.iter_mut().enumerate() {
        if let Some(result) = simplified_for(c, place, *value).filter(|&it| it != phi.into()) {
            *value = result;
            continue;
        }
        // Moved along a back edge, the operation could go round for ever.
        let jump = c.terminator(*from).filter(|&jump| c.op(jump) == Op::Br)?;
        require(c.operands(jump).len() == 1 && c.flow.leads_forward(*from, block))?;
        require(c.module.is_speculatable(c, root) && computed.replace((edge, jump)).is_none())?;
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
    for twin in c.uses(phi.into()).map(|it| it.user).filter(|&it| it != root).collect::<Vec<_>>() {
        c.replace_other(twin, result.into());
    }
    Some(result)
}
