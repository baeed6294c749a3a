//! Unwinding. An exception is known by its address, and which clauses take it is left open.

use irpad_ir::{Body, Inst, Op};

use super::external::EXCEPTION_WIDTH;
use super::globals::label;
use super::state::Arrival;
use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::memory::Provenance;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::Kind;
use crate::prove::term::Term;

const SELECTOR_WIDTH: u32 = 32;

impl<'t> Encoder<'_, 't> {
    pub(super) fn throw(&mut self, condition: Term<'t>, exception: Term<'t>) {
        let values = vec![vec![Scalar::defined(exception.resize(EXCEPTION_WIDTH))]];
        Arrival { state: self.state.only_if(condition), values }
            .join(&mut self.shared.history, &mut self.unwinding);
    }

    pub(super) fn resume(&mut self, value: &[Scalar<'t>]) -> Result<()> {
        let Some(&address) = value.first() else {
            return unmodelled("a `resume` without an exception");
        };
        self.demand(address)?;
        self.throw(self.terms.bool(true), address.bits);
        Ok(())
    }

    /// What `llvm.eh.typeid.for` gives.
    pub(super) fn type_id(&self, type_info: Scalar<'t>) -> Scalar<'t> {
        Scalar::defined(self.terms.apply("type id", &[type_info.bits], SELECTOR_WIDTH))
            .poisoned_if(type_info.poison)
    }

    /// Whether a pad takes an exception, and the value that it then has.
    pub(super) fn landing_pad(
        &mut self,
        body: &Body,
        pad: Inst,
        clauses: &[Typed<'t>],
        exception: Term<'t>,
    ) -> Result<(Term<'t>, Lanes<'t>)> {
        let (module, terms) = (self.module, self.terms);
        let Op::LandingPad { cleanup } = body.op(pad) else { return unmodelled("funclets") };
        let function = module.global(self.stack.last().expect("a function is being run").function);
        let personality = function
            .as_function()
            .and_then(|it| module.as_global(it.personality?))
            .map(|id| label(module, id));
        let ask = |question, lanes: &[Scalar<'t>], width| {
            let key: Vec<_> = lanes.iter().map(|it| it.bits).chain([exception]).collect();
            terms.apply(&format!("{question} {personality:?}"), &key, width)
        };
        let (mut is_taken, mut selector) = (terms.bool(cleanup), terms.int(SELECTOR_WIDTH, 0));
        for clause in clauses.iter().rev() {
            let (matches, own) = match clause.lanes[..] {
                [caught] if !module.types.is_aggregate(clause.ty) => {
                    (caught.bits.is_zero() | ask("catch", &[caught], 1), self.type_id(caught).bits)
                }
                ref allowed => (
                    ask("filter", allowed, 1) | terms.bool(allowed.is_empty()),
                    ask("selector", allowed, SELECTOR_WIDTH),
                ),
            };
            (is_taken, selector) = (is_taken | matches, matches.select(own, selector));
        }
        let object = Provenance::any(
            self.foreign_origins(),
            terms.apply("exception", &[exception], Provenance::WIDTH),
        );
        match self.shape(body.ty(pad))?.lanes().collect::<Vec<_>>()[..] {
            [address, number]
                if matches!(address.kind, Kind::Pointer { .. })
                    && number.width == SELECTOR_WIDTH =>
            {
                Ok((
                    is_taken,
                    vec![
                        Scalar::pointer(exception.resize(address.width), object),
                        Scalar::defined(selector),
                    ],
                ))
            }
            _ => unmodelled("a `landingpad` of this type"),
        }
    }
}
