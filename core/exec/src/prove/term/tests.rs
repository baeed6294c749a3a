//! Random terms, each built beside its value as `ApInt` computes it.

use fastrand::Rng;
use irpad_ir::ApInt;

use super::{Model, Operator, Term, Terms};
use crate::prove::budget::Budget;
use crate::prove::sat::Solver;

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
        let (pool, mut solver) = (random_terms(&terms, seed), Solver::new(&terms));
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
    assert!(x + x == x.shift(Operator::Shl, x.like(1)));
    assert!(x.reversed(8).reversed(8) == x);
}

#[test]
fn a_function_has_one_result_for_one_argument() {
    let terms = Terms::new(Budget::new(u64::MAX));
    let [x, y] = [(); 2].map(|()| terms.variable(8));
    let mut solver = Solver::new(&terms);
    solver.require(!terms.apply("f", &[x], 8).equals(terms.apply("f", &[y], 8))).unwrap();
    assert!(solver.solve(x.equals(y)).unwrap().is_none());
    let mut model = solver.solve(terms.bool(true)).unwrap().unwrap();
    assert_ne!(model.value(x), model.value(y));
}
