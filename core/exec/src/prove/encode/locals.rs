//! Allocas and their lifetimes.
//!
//! An alloca is paired with one of the other function where possible, and is then the same object:
//! the source chooses the address that the target got.

use std::rc::Rc;

use irpad_ir::{Align, Body, Inst, Op, Value};

use super::usage::Usage;
use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::{Bytes, Change, Identity, Object, Origins, Place, Provenance, Tag};
use crate::prove::scalar::Scalar;
use crate::prove::shape::pointer_width;
use crate::prove::term::Term;

/// What an object on the stack is like.
pub struct Local<'a> {
    pub name: &'a [u8],
    /// Its `alloca`, if it is in the function itself.
    pub alloca: Option<Inst>,
    pub space: u32,
    pub size: u64,
    pub align: Align,
    /// It is dead until a lifetime marker starts it.
    pub is_started: bool,
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn alloca(
        &mut self,
        body: &Body,
        inst: Inst,
        count: Scalar<'t>,
    ) -> Result<Scalar<'t>> {
        let Op::Alloca { allocated, align, inalloca: false, swifterror: false } = body.op(inst)
        else {
            return unmodelled("`inalloca` and `swifterror`");
        };
        if self.stack.len() == 1 && !self.cuts.is_empty() {
            return unmodelled("an alloca in a loop");
        }
        self.demand(count)?;
        let count = match count.bits.as_u64() {
            Some(count) => count,
            None if self.side == Side::Source && !body.is_used(inst.into()) => 0,
            None => return unmodelled("allocas of variable size"),
        };
        let local = Local {
            name: self.name_of(body, inst.into()),
            alloca: (self.stack.len() == 1).then_some(inst),
            space: self.space_of(body.ty(inst)),
            size: self.stride(allocated)?.saturating_mul(count),
            align,
            is_started: Usage::of(self.module, body, inst.into(), &self.terms.budget)?.is_started,
        };
        self.allocate(&local)
    }

    pub(super) fn name_of(&self, body: &Body, value: Value) -> &'t [u8] {
        body.name(value).map_or(&[], |name| &self.module.names[name])
    }

    pub(super) fn allocate(&mut self, local: &Local) -> Result<Scalar<'t>> {
        let (is_lasting, alloca) = (
            self.stack.len() == 1 && !local.is_started,
            local.alloca.filter(|_| self.side == Side::Target),
        );
        let Object { provenance, extent, .. } = *match self.partner(local) {
            Some(index) => &mut self.shared.objects.listed[index],
            None => self.shared.objects.add(
                Identity::Local { name: local.name.into(), alloca, is_lasting, is_paired: false },
                (local.space, pointer_width(self.module, local.space)?),
                (local.size, local.align.bytes()),
            )?,
        };
        self.stack.last_mut().expect("a function is being run").locals.push(provenance);
        match local.is_started {
            true => self.set_alive(provenance, false),
            false => self.note_life(provenance, true),
        }
        Ok(Scalar::pointer(extent.base, provenance))
    }

    /// `llvm.lifetime.start` or `.end`, with or without the size that older releases have.
    pub(super) fn mark_lifetime(&mut self, arguments: &[Typed<'t>], starts: bool) -> Result<()> {
        let pointer = arguments[arguments.len() - 1].lanes[0];
        if pointer.poison.is_always() {
            return Ok(());
        }
        let covers = |object: &Object<'t>| {
            let is_whole =
                |size: Term| size.is_always() || size.as_u64() == Some(object.least_size);
            (pointer.bits, pointer.is_ill_defined().is_never()) == (object.extent.base, true)
                && arguments[..arguments.len() - 1].iter().all(|size| is_whole(size.lanes[0].bits))
        };
        if !self.is_on_stack(pointer.provenance).is_always()
            || !self.shared.objects.find(pointer.provenance).is_some_and(covers)
        {
            return unmodelled("lifetime markers other than a start and end of a whole alloca");
        }
        self.set_alive(pointer.provenance, starts);
        self.behaviour.lifetime_markers.push((pointer.provenance.origins, starts));
        Ok(())
    }

    /// Either way, what the object held is gone.
    pub(super) fn set_alive(&mut self, object: Provenance<'t>, is_alive: bool) {
        self.note_life(object, is_alive);
        let length = self.shared.objects.find(object).expect("a local is listed").extent.size;
        let to = Place { object, offset: length.like(0) };
        let mut byte = Bytes::undef(self.terms, 1);
        byte.bits.poison = self.terms.bool(!is_alive).spread(8);
        self.change(Change::Fill { to, length, byte }, Tag::NONE);
    }

    fn note_life(&mut self, object: Provenance<'t>, is_alive: bool) {
        self.terms.budget.spend(self.state.lives.len() as u64 / 2);
        Rc::make_mut(&mut self.state.lives)
            .insert(object.number().expect("a local"), self.terms.bool(is_alive));
    }

    /// Outside its lifetime, such an object may still be read, and gives poison.
    pub(super) fn is_on_stack(&self, object: Provenance<'t>) -> Term<'t> {
        self.terms.any(
            self.stack
                .iter()
                .flat_map(|it| &it.locals)
                .filter(|it| it.origins.meets(object.origins))
                .map(|&it| object.is_same_object(it)),
        )
    }

    pub(super) fn is_alive(&self, object: Provenance<'t>) -> Term<'t> {
        self.state.is_alive(&self.shared.objects, object)
    }

    /// The objects that go when the running function returns.
    pub(super) fn frame(&self) -> Origins {
        let activation = self.stack.last().expect("a function is being run");
        let is_copy = |&at: &usize| {
            self.stack.len() == 1
                && activation.attributes.param_has(at, irpad_ir::attributes::AttrKind::ByVal)
        };
        let copies = activation
            .attributes
            .params()
            .filter(is_copy)
            .map(|at| Origins::parameter(at).unwrap_or(Origins::OUTSIDE));
        activation.locals.iter().map(|it| it.origins).chain(copies).collect()
    }

    /// Claims the target's object that the pairing names. Inlining moves an alloca from a callee to
    /// the caller, and then the name or the size must do.
    fn partner(&mut self, local: &Local) -> Option<usize> {
        let (pairing, objects) = (&self.shared.pairing.allocas, &mut self.shared.objects);
        self.terms.budget.spend(self.inherited_objects as u64);
        let wanted = local.alloca.and_then(|it| pairing.get(&it).copied());
        let candidates = objects.listed[..self.inherited_objects].iter().enumerate().filter_map(
            |(index, object)| {
                let Identity::Local { name, alloca, is_paired: false, .. } = &object.identity
                else {
                    return None;
                };
                let is_free = || {
                    alloca.is_none_or(|it| {
                        local.alloca.is_none() && pairing.values().all(|&taken| taken != it)
                    })
                };
                let suits = (object.extent.space, object.least_size) == (local.space, local.size)
                    && object.align >= local.align.bytes()
                    && if wanted.is_some() { *alloca == wanted } else { is_free() };
                suits.then_some((name != local.name, index))
            },
        );
        let (_, index) = candidates.min()?;
        if let Identity::Local { is_paired, .. } = &mut objects.listed[index].identity {
            *is_paired = true;
        }
        Some(index)
    }
}
