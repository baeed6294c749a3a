//! What is known of the C library.

use irpad_ir::Inst;
use irpad_ir::callee::{Accessed, LibFunc};
use irpad_semantics::Word;

use super::{Encoder, Typed};
use crate::prove::budget::Result;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::term::Term;

/// The longest `memcmp` that is spelled out.
const MAX_COMPARED: u64 = 16;

impl<'t> Encoder<'_, 't> {
    pub(super) fn lib_func(&self, inst: Inst) -> Option<LibFunc> {
        self.module.view(self.stack.last()?.function).lib_func(inst)
    }

    /// The result, where it can be worked out. Otherwise the call is an external one, which is
    /// undefined without the bytes that it surely accesses.
    pub(super) fn library_call(
        &mut self,
        function: LibFunc,
        inst: Inst,
        arguments: &[Typed<'t>],
    ) -> Result<Option<Lanes<'t>>> {
        let body = self
            .module
            .body(self.stack.last().expect("a caller").function)
            .expect("it is being run");
        let width = self.module.types.int_width(body.ty(inst)).unwrap_or(0);
        let lanes: Lanes = arguments.iter().flat_map(|it| it.lanes.first().copied()).collect();
        match (function, &lanes[..]) {
            (LibFunc::Ffs | LibFunc::Ffsl | LibFunc::Ffsll, &[number]) => {
                let first = |_: &mut Self, x: &[Term<'t>]| {
                    let number = x[0];
                    let position = number.count_trailing_zeros().plus(1).resize(width);
                    Ok(Scalar::defined(number.is_zero().select(position.like(0), position)))
                };
                return Ok(Some(vec![self.compute(&[number], first)?]));
            }
            (LibFunc::Memcmp | LibFunc::Bcmp, &[.., count])
                if count.bits.as_u64().is_some_and(|it| it <= MAX_COMPARED) =>
            {
                self.demand(count)?;
                let mut sides = Vec::new();
                for pointer in arguments[..2].iter().filter(|_| !count.bits.is_never()) {
                    let access = self.access(body, inst, pointer, count.bits, false)?;
                    sides.push(
                        self.read(
                            access.start,
                            count.bits.as_u64().expect("a constant") as u32,
                            access.tag,
                        )?
                        .bits
                        .to_lanes(8, false),
                    );
                }
                return Ok(Some(vec![self.compare_bytes(
                    &sides,
                    width,
                    function == LibFunc::Memcmp,
                )?]));
            }
            _ => {}
        }
        let Some(Accessed { pointers, count, is_whole }) = function.accessed() else {
            return Ok(None);
        };
        let count = count.map_or(self.terms.int(64, 1), |at| lanes[at].bits);
        for &at in pointers {
            let length = if is_whole { count } else { count.like(1) };
            let (_, is_valid) = self.locate(lanes[at], self.space_of(arguments[at].ty), length);
            let is_broken = !is_valid | self.is_ill_defined(lanes[at])?;
            self.undefined_if(!count.is_zero() & is_broken);
        }
        Ok(None)
    }

    /// The first bytes that differ decide. C leaves open all of the result but its sign, and of
    /// `bcmp` that too.
    fn compare_bytes(
        &mut self,
        sides: &[Lanes<'t>],
        width: u32,
        is_ordered: bool,
    ) -> Result<Scalar<'t>> {
        let mut result = Scalar::defined(self.terms.int(width, 0));
        let [left, right] = sides else { return Ok(result) };
        let open =
            self.shared.choices.any(self.side, "memcmp", &[left[0].bits, right[0].bits], width);
        let nonzero = open.is_zero().select(open.like(1), open);
        let low = open.extract(0, width - 1).resize(width);
        for (&a, &b) in left.iter().zip(right).rev() {
            let rest = result;
            result = self.compute(&[a, b], |_, x| {
                let ordered = x[0].below(x[1]).select(!low, low.is_zero().select(low.like(1), low));
                Ok(Scalar::select(
                    x[0].equals(x[1]),
                    rest,
                    Scalar::defined(if is_ordered { ordered } else { nonzero }),
                ))
            })?;
        }
        Ok(result)
    }
}
