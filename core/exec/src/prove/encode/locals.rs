//! Allocas and their lifetimes.
//!
//! An alloca is paired with one of the other function where possible, and is then the same object:
//! the source chooses the address that the target got.

use irpad_ir::{Align, Body, Inst, Op, Value};
use rustc_hash::FxHashSet;

use super::usage::Usage;
use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::{Bytes, Change, Identity, Object, Place, Provenance, Reach};
use crate::prove::scalar::Scalar;
use crate::prove::shape::pointer_width;
use crate::prove::term::Term;

pub struct Locals<'t> {
    /// How many objects the other function had listed.
    inherited: usize,
    /// Alive from their allocation to the end.
    lasting: FxHashSet<Provenance<'t>>,
    /// Those that lifetime markers start and end.
    marked: Vec<Provenance<'t>>,
    /// In the order of any one path: that a place is reached, and an object is then alive or not.
    changes: Vec<(Term<'t>, Provenance<'t>, bool)>,
    pub any_is_shared: bool,
}

/// What an object on the stack is like.
pub struct Local<'a> {
    pub name: &'a [u8],
    pub space: u32,
    pub size: u64,
    pub align: Align,
    pub usage: Usage,
}

impl Locals<'_> {
    pub fn new(inherited: usize) -> Self {
        let (lasting, marked, changes) = Default::default();
        Self { inherited, lasting, marked, changes, any_is_shared: false }
    }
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
        self.demand(count)?;
        let count = match count.bits.as_u64() {
            Some(count) => count,
            None if self.side == Side::Source && !body.is_used(inst.into()) => 0,
            None => return unmodelled("allocas of variable size"),
        };
        let local = Local {
            name: self.name_of(body, inst.into()),
            space: self.space_of(body.ty(inst)),
            size: self.stride(allocated)?.saturating_mul(count),
            align,
            usage: Usage::of(self.module, body, inst.into(), &self.terms.budget)?,
        };
        self.allocate(body, &local)
    }

    pub(super) fn name_of(&self, body: &Body, value: Value) -> &'t [u8] {
        body.name(value).map_or(&[], |name| &self.module.names[name])
    }

    pub(super) fn allocate(&mut self, body: &Body, local: &Local) -> Result<Scalar<'t>> {
        let is_shared = local.usage.is_captured || local.usage.is_passed;
        let is_lasting = self.stack.len() == 1 && !local.usage.is_started;
        let partner = self.partner(body, local, is_shared);
        let Object { provenance, extent, .. } = *match partner {
            Some(index) => &mut self.shared.objects.listed[index],
            None => self.shared.objects.add(
                Identity::Local { name: local.name.into(), is_lasting, is_paired: false },
                if is_shared { Reach::Callees } else { Reach::Nobody },
                (local.space, pointer_width(self.module, local.space)?),
                (local.size, local.align.bytes()),
            )?,
        };
        self.locals.any_is_shared |= is_shared;
        if local.usage.is_started {
            self.locals.marked.push(provenance);
            self.set_alive(provenance, false);
        } else {
            self.locals.changes.push((self.state.reach, provenance, true));
        }
        if is_lasting {
            self.locals.lasting.insert(provenance);
        }
        self.stack.last_mut().expect("a function is being run").locals.push(provenance);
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
            pointer == Scalar::pointer(object.extent.base, object.provenance)
                && arguments[..arguments.len() - 1].iter().all(|size| is_whole(size.lanes[0].bits))
        };
        if !self.locals.marked.contains(&pointer.provenance)
            || !self.shared.objects.find(pointer.provenance).is_some_and(covers)
        {
            return unmodelled("lifetime markers other than a start and end of a whole alloca");
        }
        self.set_alive(pointer.provenance, starts);
        Ok(())
    }

    /// Either way, what the object held is gone.
    pub(super) fn set_alive(&mut self, object: Provenance<'t>, is_alive: bool) {
        self.locals.lasting.remove(&object);
        self.locals.changes.push((self.state.reach, object, is_alive));
        let length = self.shared.objects.find(object).expect("a local is listed").extent.size;
        let to = Place { object, offset: length.like(0) };
        let mut byte = Bytes::undef(self.terms, 1);
        byte.bits.poison = self.terms.bool(!is_alive).spread(8);
        self.change(Change::Fill { to, length, byte });
    }

    /// Outside its lifetime, such an object may still be read, and gives poison.
    pub(super) fn is_marked(&self, object: Provenance<'t>) -> Term<'t> {
        let on_stack = self
            .stack
            .iter()
            .flat_map(|it| &it.locals)
            .filter(|it| self.locals.marked.contains(it));
        self.terms.any(on_stack.map(|&local| object.equals(local)))
    }

    pub(super) fn is_alive(&self, object: Provenance<'t>) -> Term<'t> {
        if self.locals.lasting.contains(&object) {
            return self.terms.bool(true);
        }
        let mut is_alive = !object.is_local();
        if !is_alive.is_always() {
            self.terms.budget.spend(self.locals.changes.len() as u64);
            for &(reach, local, now) in &self.locals.changes {
                is_alive = (reach & object.equals(local)).select(self.terms.bool(now), is_alive);
            }
        }
        is_alive & self.shared.objects.survives(object, self.state.freeing_calls)
    }

    /// Two short-lived objects may share an address in the target and yet overlap in time
    /// in the source, which then could not choose the same addresses.
    pub(super) fn check_short_lived_locals(&self) -> Result<()> {
        let is_risky = |object: &&Object| {
            matches!(object.identity, Identity::Local { is_lasting: false, is_paired: true, .. })
        };
        let count = self.shared.objects.listed.iter().filter(is_risky).count();
        match self.shared.target_observes_locals && count > 1 {
            true => unmodelled("the addresses of several allocas with limited lifetimes"),
            false => Ok(()),
        }
    }

    /// Claims the target's object of the same name, or else one whose name is new.
    fn partner(&mut self, body: &Body, local: &Local, is_shared: bool) -> Option<usize> {
        self.terms.budget.spend(self.locals.inherited as u64);
        let inherited = &self.shared.objects.listed[..self.locals.inherited];
        let candidates = inherited.iter().enumerate().filter_map(|(index, object)| {
            let Identity::Local { name, is_paired: false, .. } = &object.identity else {
                return None;
            };
            let suits = object.provenance.is_private().is_never() == is_shared
                && (object.extent.space, object.least_size) == (local.space, local.size)
                && object.align >= local.align.bytes();
            suits.then_some((index, &name[..]))
        });
        let is_new = |name: &[u8]| {
            let named = body.all_insts().inspect(|_| self.terms.budget.spend(1));
            name.is_empty()
                || named.map(|inst| self.name_of(body, inst.into())).all(|own| own != name)
        };
        let namesake = candidates.clone().find(|&(_, name)| name == local.name);
        let (index, _) = namesake.or_else(|| candidates.clone().find(|&(_, name)| is_new(name)))?;
        if let Identity::Local { is_paired, .. } = &mut self.shared.objects.listed[index].identity {
            *is_paired = true;
        }
        Some(index)
    }
}
