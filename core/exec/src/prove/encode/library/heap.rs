//! `malloc`, `free` and their kin.

use irpad_ir::ModRef;
use irpad_ir::attributes::{Location, MemoryEffects};
use irpad_ir::callee::{Allocation, Contents, LibFunc};

use super::strings::constant_of;
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::encode::call_sites::Site;
use crate::prove::encode::external::{Signature, Unknown};
use crate::prove::encode::usage::Usage;
use crate::prove::encode::{Arrival, Encoder};
use crate::prove::memory::{Bits, Bytes, Change, Identity, Place, Provenance, Tag};
use crate::prove::scalar::Scalar;
use crate::prove::shape::pointer_width;

impl<'t> Encoder<'_, 't> {
    /// `malloc` and `calloc` are one event. A block that the target does without is none.
    pub(super) fn allocate_block(
        &mut self,
        function: LibFunc,
        site: Site<'_, 't>,
    ) -> Result<Option<Scalar<'t>>> {
        let Allocation { size: factors, contents, .. } = function.allocation().expect("a row");
        let mut factors: Vec<_> = factors.iter().map(|&at| site.argument(at)).collect();
        if let Some(one) =
            factors.iter().position(|&it| factors.len() > 1 && constant_of(it) == Some(1))
        {
            factors.remove(one);
        }
        let constant =
            factors.iter().try_fold(1_u64, |size, &it| size.checked_mul(constant_of(it)?));
        let space = self.space_of(site.body.ty(site.inst));
        let (block, size) = match &factors[..] {
            _ if contents == Contents::Moved => return Ok(None),
            _ if self.is_elided(site, constant.is_some())? => {
                let identity = Identity::Local {
                    name: Vec::new(),
                    alloca: None,
                    is_lasting: false,
                    is_paired: false,
                };
                let width = pointer_width(self.module, space)?;
                let object = self.shared.objects.add(
                    identity,
                    (space, width),
                    (constant.unwrap_or(0), 1),
                )?;
                if constant.is_none() {
                    object.extent.size = self.terms.variable(width);
                }
                let (block, size) =
                    (Scalar::pointer(object.extent.base, object.provenance), object.extent.size);
                self.set_alive(block.provenance, true);
                (block, size)
            }
            &[size] if matches!(function, LibFunc::Malloc | LibFunc::Calloc) => {
                self.demand(size)?;
                (self.allocation_event(site, size)?, size.bits)
            }
            _ => return Ok(None),
        };
        let (to, is_valid): (Place, _) = self.locate(block, space, size);
        self.undefined_if(!block.bits.is_zero() & !is_valid);
        let zero = Bits::of_lanes(&[Scalar::defined(self.terms.int(8, 0))], false);
        let byte = match contents {
            Contents::Zeroed => Bytes::new(zero, |_| Provenance::none(self.terms)),
            _ => Bytes::undef(self.terms, 1),
        };
        self.change(Change::Fill { to, length: size.resize(to.offset.width()), byte }, Tag::NONE);
        Ok(Some(block))
    }

    /// Freeing null is no event, and nor is freeing a block that the target does without.
    pub(super) fn free(&mut self, site: Site<'_, 't>, address: Scalar<'t>) -> Result<()> {
        let pointer = site.argument(0);
        self.demand(pointer)?;
        if self.side == Side::Source
            && self.shared.objects.find(pointer.provenance).is_some()
            && pointer.provenance.is_local().is_always()
        {
            self.set_alive(pointer.provenance, false);
            return Ok(());
        }
        let arrival = |state| Arrival { state, values: Vec::new() };
        let (is_null, mut after) = (pointer.bits.is_zero(), None);
        arrival(self.state.only_if(is_null)).join(&mut self.shared.history, &mut after);
        self.state.reach &= !is_null;
        if !self.state.reach.is_never() {
            self.opaque_call(site, address)?;
            arrival(self.state.clone()).join(&mut self.shared.history, &mut after);
        }
        if let Some(Arrival { state, .. }) = after {
            self.state = state;
        }
        Ok(())
    }

    /// The source may choose that such a block is there. If it is only freed, any size will do.
    fn is_elided(&self, site: Site<'_, 't>, has_constant_size: bool) -> Result<bool> {
        let [before, after] = self.shared.pairing.allocations;
        if self.side == Side::Target
            || after >= before
            || self.stack.len() > 1
            || !self.cuts.is_empty()
        {
            return Ok(false);
        }
        let usage = Usage::of(self.module, site.body, site.inst.into(), &self.terms.budget)?;
        let is_free = |user| self.lib_func(user).is_some_and(LibFunc::frees);
        let is_unused = site.body.uses(site.inst.into()).all(|it| is_free(it.user));
        Ok(is_unused
            || has_constant_size && (after == 0 || !usage.is_captured && !usage.is_returned))
    }

    fn allocation_event(&mut self, site: Site<'_, 't>, size: Scalar<'t>) -> Result<Scalar<'t>> {
        let (ty, memory) =
            (site.body.ty(site.inst), MemoryEffects::only(Location::Inaccessible, ModRef::all()));
        let result = ((*self.shape(ty)?).clone(), ty);
        let signature = Signature::of(format!("allocates {:?}", result.0), vec![size]);
        let event =
            Unknown { allocates: true, ..Unknown::event(signature, memory, Vec::new(), result) };
        Ok(Scalar { poison: self.terms.bool(false), ..self.call_unknown(event)?[0] })
    }
}
