//! Floating-point arithmetic. Only `log2_of_half` may change a number.

use irpad_ir::attributes::AttrSets;

use super::*;
use crate::transform::merge::change_call;

rules! { c;
    FLOAT {
        fsub_from_negative_zero: (FSUB [float -0.0] x) => (FNEG.{c.root_flags()} x);
        fsub_negation: (FSUB x (FNEG y)) => (FADD.{c.root_flags()} x y);
        fadd_negation: (FADD x (FNEG y)) => (FSUB.{c.root_flags()} x y);
        fmul_by_minus_one: (FMUL x [float -1.0]) => (FNEG.{c.root_flags()} x);
        float_of_negations: (op:[FMUL FDIV] (FNEG x) (FNEG y)) => (op.{c.root_flags()} x y);
        log2_of_half: (FMUL.FAST x (once v @ call Log2 (once FMUL.FAST y [float 0.5])))
            if c.flags_of(v).contains(FAST)
            => (FSUB.FAST (FMUL.FAST x {with_argument(c, v.as_inst()?, y)}) x);
    }

    FLOAT_INTRINSIC {
        fabs_of_negation: (call Fabs (FNEG x)) => {with_argument(c, c.root, x)};
    }

    FLOAT_TEST {
        not_float_comparison: _ => {opposite_comparison(c)?};
    }
}

/// Gives a call of one argument another, and drops the attributes of the old one.
fn with_argument(c: &mut Site, call: Inst, argument: Value) -> Inst {
    change_call(c, call, |module, site| {
        let function = module.attributes[site.attributes].function;
        site.attributes = module.attributes.list(AttrSets { function, ..AttrSets::default() });
    });
    c.change_operand(call, 1, argument)
}

fn opposite_comparison(c: &mut Site) -> Option<Value> {
    pattern!(c, c.root.into(), (XOR test [-1]));
    let (op @ Op::FCmp(_), &[x, y]) = c.definition(c.used_once(test)?)? else { return None };
    Some(result!(c, ({opposite(op)}.{c.flags_of(test)} x y)))
}
