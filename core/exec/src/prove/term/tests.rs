//! Random terms, each built beside its value as `ApInt` computes it.

use fastrand::Rng;
use irpad_ir::{ApInt, BinaryOp, FloatKind};
use irpad_semantics::{Function, Ieee, softfloat};

use super::{Model, Node, Operator, Term, Terms, circuit, lemmas};
use crate::prove::budget::Budget;
use crate::prove::sat::{Precision, Solver};

type Valued<'t> = (Term<'t>, ApInt);

const WIDTHS: [u32; 6] = [1, 2, 3, 8, 13, 70];

fn random_value(rng: &mut Rng, width: u32) -> ApInt {
    match rng.u8(0..6) {
        0 => ApInt::zero(width),
        1 => ApInt::all_ones(width),
        2 => ApInt::new(width, 1).shl(rng.u32(0..width)),
        3 => ApInt::new(width, rng.u64(0..5)),
        _ => ApInt::from_i64(width, rng.i64(..)),
    }
}

fn flag(value: bool) -> ApInt {
    ApInt::new(1, value.into())
}

fn shifted(operator: Operator, value: &ApInt, amount: &ApInt) -> ApInt {
    let width = value.width();
    let amount = (amount.low_word() % u64::from(width.next_power_of_two())) as u32;
    match operator {
        Operator::AShr => value.ashr(amount.min(width - 1)),
        _ if amount >= width => ApInt::zero(width),
        Operator::LShr => value.lshr(amount),
        _ => value.shl(amount),
    }
}

/// An operation on recent terms, so that it often meets the same operand twice.
fn random_term<'t>(rng: &mut Rng, pool: &[Valued<'t>], width: u32) -> Valued<'t> {
    let mut pick = |width| {
        let (term, value) =
            &pool[pool.len() - 1 - rng.usize(..pool.len()).min(rng.usize(..pool.len()))];
        (term.resize(width), value.resize(width))
    };
    let ((x, a), (mut y, mut b), (condition, holds)) = (pick(width), pick(width), pick(1));
    if rng.u8(0..4) == 0 {
        b = random_value(rng, width);
        y = x.terms.constant(b.clone());
    }
    match rng.u8(0..21) {
        0 => (!x, a.not()),
        1 => (x & y, a.and(&b)),
        2 => (x | y, a.or(&b)),
        3 => (x ^ y, a.xor(&b)),
        4 | 5 => (x + y, a.add(&b)),
        6 | 7 => (x - y, a.sub(&b)),
        8 => (x * y, a.mul(&b)),
        9 => (x.udiv(y), a.udiv_rem(&b).map_or(ApInt::all_ones(width), |both| both.0)),
        10 => (x.urem(y), a.udiv_rem(&b).map_or(a, |both| both.1)),
        11 => {
            let operator = [Operator::Shl, Operator::LShr, Operator::AShr][rng.usize(..3)];
            (x.shift(operator, y), shifted(operator, &a, &b))
        }
        12 => (x.equals(y), flag(a == b)),
        13 => (x.below(y), flag(a.cmp_unsigned(&b).is_lt())),
        14 => (x.less(y), flag(a.cmp_signed(&b).is_lt())),
        15 | 16 => (condition.select(x, y), if holds.is_zero() { b } else { a }),
        17 => (x.resize_signed(width + 5), a.resize_signed(width + 5)),
        18 => {
            let offset = rng.u32(0..width);
            let length = rng.u32(1..=width - offset);
            (x.extract(offset, length), a.extract(offset, length))
        }
        19 => ((x & y) | (x & !y), a),
        _ => (x.terms.join([x, y]), b.resize(2 * width).shl(width).or(&a.resize(2 * width))),
    }
}

/// Three variables, and then terms over them.
fn random_terms(terms: &Terms, seed: u64) -> Vec<Valued<'_>> {
    let mut rng = Rng::with_seed(seed);
    let width = WIDTHS[rng.usize(..WIDTHS.len())];
    let mut pool: Vec<Valued> =
        (0..3).map(|_| (terms.variable(width), random_value(&mut rng, width))).collect();
    for _ in 0..20 {
        let width = if rng.u8(0..4) == 0 { WIDTHS[rng.usize(..WIDTHS.len() - 1)] } else { width };
        pool.push(random_term(&mut rng, &pool, width));
    }
    pool
}

fn is_right<'t>((term, value): &Valued<'t>) -> Term<'t> {
    term.equals(term.terms.constant(value.clone()))
}

#[test]
fn simplifying_keeps_values() {
    for seed in 0..3000 {
        let terms = Terms::new(Budget::new(u64::MAX));
        let (pool, mut model) = (random_terms(&terms, seed), Model::default());
        for (variable, value) in &pool[..3] {
            model.assign(*variable, terms.constant(value.clone()));
        }
        for (index, (term, value)) in pool.iter().enumerate() {
            assert_eq!(model.value(*term).as_ref(), Ok(value), "seed {seed}, term {index}");
        }
    }
}

#[test]
fn clauses_allow_the_right_values_and_no_others() {
    for seed in 0..200 {
        let terms = Terms::new(Budget::new(u64::MAX));
        let (pool, mut solver) =
            (random_terms(&terms, seed), Solver::new(&terms, Precision::Exact));
        solver.require(terms.all(pool[..3].iter().map(is_right))).unwrap();
        let all_right = terms.all(pool.iter().map(is_right));
        assert!(solver.solve(all_right).unwrap().is_some(), "seed {seed}");
        assert!(solver.solve(!all_right).unwrap().is_none(), "seed {seed}");
    }
}

#[test]
fn what_is_plainly_equal_is_one_term() {
    let terms = Terms::new(Budget::new(u64::MAX));
    let [x, y, z] = [(); 3].map(|()| terms.variable(32));
    assert!((x + y) + z == x + (z + y));
    assert!((x + y).plus(4) - x == y.plus(4));
    assert!(x * y == y * x);
    assert!((x * y) * z == x * (z * y));
    assert!((x + y).plus(1) * z == z * y + z + x * z);
    assert!((x + y) * z != x * z + y);
    assert!(x + x == x.shift(Operator::Shl, x.like(1)));
    assert!(x.reversed(8).reversed(8) == x);
}

#[test]
fn a_function_has_one_result_for_one_argument() {
    let terms = Terms::new(Budget::new(u64::MAX));
    let [x, y] = [(); 2].map(|()| terms.variable(8));
    let mut solver = Solver::new(&terms, Precision::Exact);
    solver.require(!terms.apply("f", &[x], 8).equals(terms.apply("f", &[y], 8))).unwrap();
    assert!(solver.solve(x.equals(y)).unwrap().is_none());
    let mut model = solver.solve(terms.bool(true)).unwrap().unwrap();
    assert_ne!(model.value(x), model.value(y));
}

#[test]
fn lemmas_hold_for_all_small_operands() {
    let terms = Terms::new(Budget::new(u64::MAX));
    let [x, y, z] = [(); 3].map(|()| terms.variable(5));
    let constants = [1, 3, 4, 6, 12, 16, 29, 31].map(|value| x.like(value));
    let mut dividends = vec![x, x * y, x.udiv(y), x.udiv(x.like(4)), x.udiv(x.like(3))];
    dividends.extend(constants.map(|factor| x * factor));
    let mut all = vec![x * y, (x * y) * z];
    for dividend in dividends {
        for divisor in constants.into_iter().chain([z, x.like(0)]) {
            all.extend([dividend.udiv(divisor), dividend.magnitude().urem(divisor)]);
        }
    }
    all.retain(|it| {
        matches!(it.node(), Node::Binary(Operator::Mul | Operator::UDiv | Operator::URem, ..))
    });
    assert!(all.len() > 150);
    // At this width the solver has the circuits from the start, and uses no lemma.
    for (index, &term) in all.iter().enumerate() {
        assert!(
            Solver::new(&terms, Precision::Exact).solve(!lemmas(term)).unwrap().is_none(),
            "term {index}"
        );
    }
}

const FORMATS: [FloatKind; 5] =
    [FloatKind::Half, FloatKind::BFloat, FloatKind::Float, FloatKind::Double, FloatKind::Fp128];

/// Often at the edge of a class, near one, or with few digits, so that ties and cancelling occur.
fn random_float(rng: &mut Rng, kind: FloatKind) -> ApInt {
    let (width, point) = (kind.bits(), kind.fraction_bits());
    let most = (1 << (width - 1 - point)) - 1;
    let exponent = match rng.u8(0..8) {
        0 => rng.u64(0..2),
        1 => most - rng.u64(0..2),
        2 => rng.u64(0..=most),
        3 | 4 => most / 2 + rng.u64(0..3) - 1,
        _ => (most / 2 + rng.u64(0..2 * u64::from(point))).saturating_sub(point.into()).min(most),
    };
    let bits = ApInt::from_le_bytes(point, &rng.u128(..).to_le_bytes());
    let fraction = match rng.u8(0..4) {
        0 => random_value(rng, point),
        1 => bits.shl(rng.u32(0..point)),
        _ => bits,
    };
    let high = ApInt::new(width, exponent + rng.u64(0..2) * (most + 1));
    high.shl(point).or(&fraction.resize(width))
}

/// An operation, and operands for it.
fn random_ieee(rng: &mut Rng) -> (Ieee, Vec<ApInt>) {
    use BinaryOp::{FAdd, FDiv, FMul, FRem, FSub};
    use Function::*;
    let [kind, to] = [(); 2].map(|()| FORMATS[rng.usize(..FORMATS.len())]);
    let (width, signed) = ([1, 8, 16, 32, 64, 130][rng.usize(..6)], rng.bool());
    let binary = [FAdd, FSub, FMul, FDiv, FRem].map(Binary);
    let conversions =
        [Convert(to), FromInt { signed }, ToInt { width, signed }, FitsInt { width, signed }];
    let others = [Fma, Sqrt, Floor, Ceil, Trunc, Round, RoundEven, Scale, Fraction, Exponent];
    let function = rng.choice([&binary[..], &conversions, &others].concat()).unwrap();
    let kind = if function == Sqrt && kind == FloatKind::Fp128 { FloatKind::Half } else { kind };
    let mut operands: Vec<ApInt> = (0..3).map(|_| random_float(rng, kind)).collect();
    match function {
        FromInt { .. } => operands = vec![random_value(rng, width).ashr(rng.u32(0..width))],
        Scale => {
            operands = vec![
                operands.remove(0),
                ApInt::from_i64(32, rng.i64(-1 << 19..1 << 19) >> rng.u32(0..20)),
            ]
        }
        Fma if rng.bool() => {
            let product = softfloat::arithmetic(FMul, kind, &operands[0], &operands[1]);
            operands[2] = product.xor(&ApInt::signed_min(kind.bits()));
        }
        Fma => {}
        Binary(_) => operands.truncate(2),
        _ => operands.truncate(1),
    }
    (Ieee { function, kind }, operands)
}

fn assert_same(operation: Ieee, operands: &[ApInt], found: &ApInt) {
    let expected = operation.evaluate(operands);
    let is_nan = |bits| operation.result_kind().is_some_and(|kind| softfloat::is_nan(kind, bits));
    assert!(
        *found == expected || is_nan(found) && is_nan(&expected),
        "{operation:?} {operands:x?}: {found:x?}"
    );
}

#[test]
fn float_circuits_agree_with_apfloat() {
    for seed in 0..40_000 {
        let terms = Terms::new(Budget::new(u64::MAX));
        let (operation, operands) = random_ieee(&mut Rng::with_seed(seed));
        if operation.function != Function::Binary(BinaryOp::FSub) {
            let argument = terms.join(operands.iter().map(|it| terms.constant(it.clone())));
            let found = circuit(operation, argument);
            assert_same(operation, &operands, &found.as_constant().expect("constants fold"));
            assert!(found == terms.ieee_node(operation, argument), "another NaN for seed {seed}");
        }
    }
}

/// The operands are constants, variables or extended, and the result may be truncated.
#[test]
fn simplifying_floats_keeps_values() {
    for seed in 0..40_000 {
        let (terms, mut rng) = (Terms::new(Budget::new(u64::MAX)), Rng::with_seed(seed));
        let (mut model, (operation, mut values)) = (Model::default(), random_ieee(&mut rng));
        let (kind, narrow) = (operation.kind, FORMATS[rng.usize(..FORMATS.len())]);
        let convert = |kind, to| Ieee { function: Function::Convert(to), kind };
        let takes_floats =
            !matches!(operation.function, Function::FromInt { .. } | Function::Scale);
        let operand = |value: &mut ApInt| {
            let style = rng.u8(if takes_floats { 0..8 } else { 0..2 });
            match style {
                2 => {
                    *value = softfloat::from_f64(kind, [1.0, -0.0, 0.0, -4.0, 3.0][rng.usize(..5)])
                }
                3.. => *value = random_float(&mut rng, narrow),
                _ => {}
            }
            let variable = terms.variable(value.width());
            model.assign(variable, terms.constant(value.clone()));
            match style {
                0 | 2 => terms.constant(value.clone()),
                1 => variable,
                _ => {
                    *value = softfloat::convert(narrow, kind, value);
                    terms.ieee(convert(narrow, kind), &[variable])
                }
            }
        };
        let mut operands: Vec<Term> = values.iter_mut().map(operand).collect();
        if takes_floats && operands.len() > 1 && seed % 4 == 0 {
            (operands[1], values[1]) = (operands[0], values[0].clone());
        }
        let result = terms.ieee(operation, &operands);
        assert_same(operation, &values, &model.value(result).unwrap());
        if let Some(wide) = operation.result_kind() {
            let truncated = model.value(terms.ieee(convert(wide, narrow), &[result])).unwrap();
            assert_same(convert(wide, narrow), &[operation.evaluate(&values)], &truncated);
        }
    }
}

#[test]
fn the_solver_finds_the_true_result_of_a_float_operation_and_no_other() {
    for seed in 0..100 {
        let terms = Terms::new(Budget::new(u64::MAX));
        let (operation, values) = random_ieee(&mut Rng::with_seed(seed));
        if operation.kind.bits() > 16 {
            continue;
        }
        let constants: Vec<Term> = values.into_iter().map(|it| terms.constant(it)).collect();
        let variables: Vec<Term> = constants.iter().map(|it| terms.variable(it.width())).collect();
        let mut solver = Solver::new(&terms, Precision::Exact);
        solver
            .require(terms.all(variables.iter().zip(&constants).map(|(x, &y)| x.equals(y))))
            .unwrap();
        let [found, expected] = [variables, constants].map(|it| terms.ieee(operation, &it));
        if operation
            .result_kind()
            .is_none_or(|kind| !softfloat::is_nan(kind, &expected.as_constant().unwrap()))
        {
            assert!(solver.solve(!found.equals(expected)).unwrap().is_none(), "seed {seed}");
            assert!(solver.solve(found.equals(expected)).unwrap().is_some(), "seed {seed}");
        }
    }
}
