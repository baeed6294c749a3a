//! A temporary that is filled only to be copied is not needed.

use irpad_analysis::alias::{Iteration, MemoryLocation, ModRef};
use irpad_analysis::pointer::{
    decompose, is_dereferenceable, known_alignment, object_size, underlying_object, value_attribute,
};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Align, CastOp, Inst, Op, Position, Use, Value};
use rustc_hash::FxHashSet;

use super::{Optimiser, Transfer};
use crate::move_static_allocas::is_static_alloca;
use crate::transform::merge::retain_metadata;

/// Of one alloca, as in LLVM.
const MAX_USES: usize = 100;

impl Optimiser<'_, '_> {
    /// The call that fills the source of `copy` fills its destination instead.
    pub(super) fn use_call_slot(&mut self, copy: &Transfer, call: Inst) -> Option<()> {
        let (source, to) = (decompose(self.f.view(), copy.from.pointer), copy.to);
        let (alloca, align) = self.static_alloca(source.0).filter(|_| source.1 == 0)?;
        let size = object_size(self.f.view(), source.0).filter(|&it| Some(it) <= to.size)?;
        let is_call = matches!(self.f.op(call), Op::Call(_))
            && self.f.module.lifetime_marker(&self.f, call).is_none();
        let mut span = self.between(call, copy.write).filter(|_| is_call)?;
        let object = underlying_object(self.f.view(), to.pointer);
        let (late_starts, others): (Vec<Inst>, Vec<Inst>) =
            span.iter().partition(|&&it| self.starts_lifetime_of(it, object));
        span.push(call);
        let is_own = |inst: Inst| {
            inst == call
                || inst == copy.read
                || self.f.module.lifetime_marker(&self.f, inst).is_some()
        };
        let users = self.users_if_private(alloca)?;
        let is_given = |&(inst, _): &(Inst, usize)| inst == call;
        let arguments: Vec<usize> = users.iter().filter(|it| is_given(it)).map(|it| it.1).collect();
        let is_whole = |&index: &usize| {
            let argument = self.f.operands(call)[index];
            decompose(self.f.view(), argument) == source
                && self.f.module.types.address_space(self.f.type_of(argument))
                    == self.f.module.types.address_space(self.f.type_of(to.pointer))
        };
        let owned_align = self.static_alloca(to.pointer);
        let is_sound = !arguments.is_empty()
            && arguments.iter().all(is_whole)
            && users.iter().all(|it| is_own(it.0))
            && !others.iter().chain([&call]).any(|&it| self.touches(it, to))
            && self.is_writable(object)
            && is_dereferenceable(self.f.view(), to.pointer, size, Align::ONE)
            && !self.is_seen_on_unwind(to.pointer, &span)
            && (owned_align.is_some()
                || copy.to_align.max(known_alignment(self.f.view(), to.pointer)) >= align);
        let whole = MemoryLocation { pointer: source.0, size: Some(size) };
        if !is_sound || !self.is_uninitialised(call, whole) {
            return None;
        }
        // What moves above the call must need nothing that stays below it.
        let address = to.pointer.as_inst().filter(|it| span.contains(it));
        let moved: Vec<Inst> = address.into_iter().chain(late_starts).collect();
        let is_ready = |value: &Value| {
            value.as_inst().is_none_or(|it| !span.contains(&it) || Some(it) == address)
        };
        if !moved.iter().all(|&it| self.f.operands(it).iter().all(is_ready)) {
            return None;
        }

        self.context.explain(
            &self.f,
            copy.write,
            "the call that fills the source now fills the destination",
        );
        moved.into_iter().for_each(|inst| self.f.place(inst, Position::Before(call)));
        for index in arguments {
            let ty = self.f.type_of(self.f.operands(call)[index]);
            let pointer = self.f.before(call).bitcast(to.pointer, ty);
            self.f.set_operand(call, index, pointer);
        }
        owned_align.into_iter().for_each(|(slot, _)| self.raise_alignment(slot, align));
        self.forget_aliasing(call);
        self.remove_copy(copy);
        Some(())
    }

    fn is_writable(&self, object: Value) -> bool {
        let has = |kind| value_attribute(self.f.view(), object, kind).is_some();
        self.static_alloca(object).is_some()
            || has(AttrKind::ByVal)
            || has(AttrKind::NoAlias) && has(AttrKind::Writable)
    }

    /// Two allocas of which one is a copy of the other become one, if nothing tells them apart.
    pub(super) fn merge_allocas(&mut self, copy: &Transfer) -> Option<()> {
        let ((source, _), (target, align)) =
            (self.static_alloca(copy.from.pointer)?, self.static_alloca(copy.to.pointer)?);
        let is_whole = |it: Inst| {
            copy.to.size.is_some() && object_size(self.f.view(), it.into()) == copy.to.size
        };
        if source == target
            || self.f.ty(source) != self.f.ty(target)
            || !is_whole(source)
            || !is_whole(target)
        {
            return None;
        }
        let (of_source, of_target) =
            (self.users_if_private(source)?, self.users_if_private(target)?);
        let (home, earlier) = (self.f.block_of(copy.write)?, self.blocks_leading_to(copy.write)?);
        let mut seen = ModRef::empty();
        for (inst, access) in self.accesses(&of_target, copy.to, copy) {
            let block = self.f.block_of(inst)?;
            if earlier.contains(&block) || block == home && !self.is_before(copy.write, inst)? {
                return None;
            }
            seen |= access;
        }
        for (inst, access) in self.accesses(&of_source, copy.from, copy) {
            let block = self.f.block_of(inst)?;
            let is_over = match block == home {
                true => self.is_before(inst, copy.read)?,
                false => earlier.contains(&block) && !earlier.contains(&home),
            };
            if !is_over && (seen.writes() && access.reads() || seen.reads() && access.writes()) {
                return None;
            }
        }

        self.context.explain(
            &self.f,
            copy.write,
            "the source and the destination become one alloca",
        );
        let top = self.f.start_of(self.f.entry());
        if top != Position::Before(source) && !self.is_before(source, target).unwrap_or(false) {
            self.f.place(source, top);
        }
        self.raise_alignment(source, align);
        self.f.replace(target, source.into());
        self.remove_copy(copy);
        for (inst, _) in of_source.into_iter().chain(of_target) {
            match self.f.block_of(inst).and_then(|_| self.f.module.lifetime_marker(&self.f, inst)) {
                Some(_) => self.f.remove(inst),
                None => self.forget_aliasing(inst),
            }
        }
        Some(())
    }

    /// What each user does to `place`, apart from the copy and the lifetime markers.
    fn accesses(
        &self,
        users: &[(Inst, usize)],
        place: MemoryLocation,
        copy: &Transfer,
    ) -> Vec<(Inst, ModRef)> {
        let f = self.f.view();
        let is_other = |&inst: &Inst| {
            inst != copy.read
                && inst != copy.write
                && f.module.lifetime_marker(f.body, inst).is_none()
        };
        let with_access = |inst| (inst, self.aliases.mod_ref_at(f, inst, place, Iteration::Any));
        users
            .iter()
            .map(|it| it.0)
            .filter(is_other)
            .map(with_access)
            .filter(|it| !it.1.is_empty())
            .collect()
    }

    /// Of two instructions of one block.
    fn is_before(&mut self, first: Inst, second: Inst) -> Option<bool> {
        self.between(first, second)
            .map(|_| true)
            .or_else(|| self.between(second, first).map(|_| false))
    }

    pub(super) fn static_alloca(&self, value: Value) -> Option<(Inst, Align)> {
        let inst = value.as_inst().filter(|&it| self.f.block_of(it) == Some(self.f.entry()))?;
        let Op::Alloca { align, inalloca: false, swifterror: false, .. } = self.f.op(inst) else {
            return None;
        };
        is_static_alloca(&self.f, inst).then_some((inst, align))
    }

    /// The accesses through an alloca with their operands' indices, if none learns its address.
    fn users_if_private(&self, alloca: Inst) -> Option<Vec<(Inst, usize)>> {
        let (f, mut users) = (self.f.view(), Vec::new());
        let (mut pending, mut seen) = (vec![alloca], FxHashSet::default());
        while let Some(pointer) = pending.pop() {
            for Use { user, index } in f.uses(pointer.into()) {
                let is_access = match f.op(user) {
                    _ if users.len() + seen.len() > MAX_USES => false,
                    Op::Gep { .. } | Op::Cast(CastOp::Bitcast) | Op::Phi | Op::Select => {
                        pending.extend(seen.insert(user).then_some(user));
                        continue;
                    }
                    Op::Load(access) => !access.volatile,
                    Op::Store(access) => !access.volatile && index == 1,
                    _ => index > 0 && self.is_not_captured(user, index - 1),
                };
                users.push(is_access.then_some((user, index))?);
            }
        }
        Some(users)
    }

    /// Not even its address.
    pub(super) fn is_not_captured(&self, call: Inst, index: usize) -> bool {
        let (f, module) = (self.f.view(), &*self.f.module);
        module.call(f.body, call).is_some_and(|operands| {
            let attributes = module
                .attributes_of_call(module.direct_callee(f.body, call), operands.site.attributes);
            let has = |kind| module.argument_attribute(f.body, call, index, kind).is_some();
            index < operands.arguments.len()
                && !has(AttrKind::Returned)
                && (has(AttrKind::NoCapture) || attributes.captures(index).anywhere().is_empty())
        })
    }

    pub(super) fn raise_alignment(&mut self, alloca: Inst, least: Align) {
        let mut op = self.f.op(alloca);
        if let Op::Alloca { align, .. } = &mut op
            && *align < least
        {
            *align = least;
            self.f.set_op(alloca, op);
        }
    }

    pub(super) fn forget_aliasing(&mut self, inst: Inst) {
        let kinds: [&[u8]; 4] = [b"tbaa", b"tbaa.struct", b"alias.scope", b"noalias"];
        retain_metadata(&mut self.f, inst, |kind| !kinds.contains(&kind));
    }
}
