use irpad_ir::{BinaryOp, Flags, Intrinsic};

use super::*;

const WIDTH: u32 = 3;

/// Every range, with its members.
fn cases() -> Vec<(ConstantRange, Vec<ApInt>)> {
    let int = |number| ApInt::new(WIDTH, number);
    let case = |low: u64, span: u64| {
        let members = (low..=low + span).map(int).collect();
        (ConstantRange { low: int(low), high: int(low + span) }, members)
    };
    (0..1 << WIDTH).flat_map(|low| (0..1 << WIDTH).map(move |span| case(low, span))).collect()
}

fn each_pair(mut check: impl FnMut(&ConstantRange, &ConstantRange, &ApInt, &ApInt)) {
    let cases = cases();
    for ((a, xs), (b, ys)) in cases.iter().flat_map(|a| cases.iter().map(move |b| (a, b))) {
        xs.iter().for_each(|x| ys.iter().for_each(|y| check(a, b, x, y)));
    }
}

#[test]
fn results_lie_in_the_computed_range() {
    each_pair(|a, b, x, y| {
        for &op in BinaryOp::ALL {
            let Some(result) = scalar::binary(op, x, y) else { continue };
            assert!(a.binary(op, Flags::empty(), b).contains(&result), "{op:?} {a:?} {b:?}");
        }
        let (sum, wide) = (x.add(y), WIDTH + 1);
        for (flag, extend) in [(Flags::NUW, CastOp::ZExt), (Flags::NSW, CastOp::SExt)] {
            let extended = |int| scalar::cast(extend, int, wide).unwrap();
            let overflows = extended(x).add(&extended(y)) != extended(&sum);
            assert!(overflows || a.binary(BinaryOp::Add, flag, b).contains(&sum));
            assert!(a.cast(extend, wide).contains(&extended(x)));
        }
        assert!(a.cast(CastOp::Trunc, WIDTH - 1).contains(&x.resize(WIDTH - 1)));
        assert!(x != y || a.intersection(b).contains(x));
        assert!(a.union(b).contains(x) && a.union(b).contains(y));
    });
}

#[test]
fn exact_operations_keep_just_the_members() {
    let all = || (0..1 << WIDTH).map(|number| ApInt::new(WIDTH, number));
    for (a, _) in cases() {
        for x in all() {
            assert_eq!(a.inverse().is_some_and(|it| it.contains(&x)), !a.contains(&x));
            let test = |(p, bound, offset)| scalar::compare(p, &x.add(&offset), &bound);
            assert_eq!(a.equivalent_compare().is_none_or(test), a.contains(&x), "{a:?}");
        }
        for (b, _) in cases() {
            let union = a.union(&b);
            let is_exact = all().all(|x| union.contains(&x) == (a.contains(&x) || b.contains(&x)));
            assert_eq!(a.exact_union(&b), is_exact.then_some(union), "{a:?} {b:?}");
        }
    }
}

#[test]
fn comparisons_agree_with_those_of_the_members() {
    each_pair(|a, b, x, y| {
        for &predicate in IntPredicate::ALL {
            let holds = scalar::compare(predicate, x, y);
            assert_ne!(a.compare(predicate, b), Some(!holds), "{predicate:?} {a:?} {b:?}");
            let region = ConstantRange::satisfying(predicate, y);
            assert_eq!(region.is_some_and(|region| region.contains(x)), holds);
        }
        assert!(!a.includes(b) || a.contains(y));
    });
}

#[test]
fn overflow_and_flags_agree_with_the_members() {
    use BinaryOp::{Add, Mul, Shl, Sub};
    each_pair(|a, b, x, y| {
        for op in [Add, Sub, Mul, Shl] {
            let Some(result) = scalar::binary(op, x, y) else { continue };
            for (flag, extend) in [(Flags::NUW, CastOp::ZExt), (Flags::NSW, CastOp::SExt)] {
                let wide = |int| scalar::cast(extend, int, 4 * WIDTH).unwrap();
                let rhs = if op == Shl { y.resize(4 * WIDTH) } else { wide(y) };
                let overflows = scalar::binary(op, &wide(x), &rhs) != Some(wide(&result));
                assert_ne!(a.overflows(op, flag == Flags::NSW, b), Some(!overflows));
                assert!(overflows || a.binary(op, flag, b).contains(&result), "{op:?} {a:?} {b:?}");
            }
        }
    });
}

#[test]
fn intrinsics_and_regions_hold_the_members() {
    each_pair(|a, b, x, y| {
        let holds = |intrinsic, int: &ApInt| {
            let range = ConstantRange::of_intrinsic(intrinsic, &[a.clone(), b.clone()], WIDTH);
            assert!(range.unwrap().contains(int), "{intrinsic:?} {a:?} {b:?}");
        };
        let number = |number: u64| ApInt::new(WIDTH, number);
        holds(Intrinsic::Umin, std::cmp::min_by(x, y, |x, y| x.cmp_unsigned(y)));
        holds(Intrinsic::Smax, std::cmp::max_by(x, y, |x, y| x.cmp_signed(y)));
        holds(Intrinsic::UsubSat, &number(x.low_word().saturating_sub(y.low_word())));
        holds(Intrinsic::Ctlz, &number(x.leading_zeros().into()));
        holds(Intrinsic::Cttz, &number(x.trailing_zeros().into()));
        holds(Intrinsic::Ctpop, &number(x.low_word().count_ones().into()));
        assert!(a.abs(false).contains(&if x.is_negative() { x.neg() } else { x.clone() }));
        for &predicate in IntPredicate::ALL {
            let is_allowed = b.allowed_by(predicate).is_some_and(|it| it.contains(x));
            assert!(is_allowed || !scalar::compare(predicate, x, y));
        }
    });
}
