//! What the attributes of a call say of a callee whose code is not looked at.

use irpad_ir::attributes::{AllocKind, AttrKind, AttrView, Location, Position};
use irpad_ir::{Body, ConstKind, GlobalId, Inst, Intrinsic, ModRef, Type};

use super::attributes::{limits, refuse_foreign};
use super::calls::is_tail;
use super::external::{Signature, Unknown};
use super::globals::Key;
use super::{Encoder, Typed};
use crate::abi::Abi;
use crate::carrier::Carrier;
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::memory::{Origins, Place, Provenance};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::Shape;
use crate::prove::signature::{pack, unpack};
use crate::prove::term::Term;

/// Of a larger `byval` argument, the pointers are compared.
const MAX_COPIED: u64 = 256;
const CONVERGENT: &str = " convergent";
pub const SPECULATABLE: &str = " speculatable";

/// A call, with its arguments as its attributes leave them.
#[derive(Clone, Copy)]
pub struct Site<'a, 't> {
    pub body: &'a Body,
    pub inst: Inst,
    pub attributes: AttrView<'t>,
    pub arguments: &'a [Typed<'t>],
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn external_call(
        &mut self,
        body: &Body,
        inst: Inst,
        address: Scalar<'t>,
        arguments: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let (module, call) = (self.module, self.module.call(body, inst).expect("a call"));
        let callee = module.direct_callee(body, inst);
        let attributes = module.attributes_of_call(callee, call.site.attributes);
        refuse_foreign(attributes)?;
        self.demand(address)?;
        self.shared.sees_free |=
            attributes.alloc_kind().intersects(AllocKind::FREE | AllocKind::REALLOC)
                || callee.and_then(|it| module.lib_func(it)).is_some_and(|it| it.frees());
        let arguments = self.pass(attributes, arguments)?;
        let site = Site { body, inst, attributes, arguments: &arguments };
        let Some(function) = self.lib_func(inst) else { return self.opaque_call(site, address) };
        match self.library_call(function, site, address)? {
            Some(lanes) => self.with_attributes(
                attributes,
                Position::Result,
                Typed { ty: body.ty(inst), lanes },
            ),
            None => self.opaque_call(site, address),
        }
    }

    pub(super) fn opaque_call(
        &mut self,
        site: Site<'_, 't>,
        address: Scalar<'t>,
    ) -> Result<Lanes<'t>> {
        let (module, Site { body, inst, attributes, arguments }) = (self.module, site);
        let call = module.call(body, inst).expect("a call");
        let (signature, result, carrier) =
            self.describe(body, inst, attributes, address, arguments)?;
        let describe = |(index, argument): (usize, &Typed<'t>)| {
            (argument.clone(), attributes.access(index), attributes.captures(index))
        };
        let mut unknown = Unknown {
            signature,
            attributes: Some(attributes),
            memory: attributes.memory(),
            arguments: arguments.iter().enumerate().map(describe).collect(),
            result,
            result_type: body.ty(inst),
            is_event: false,
            may_unwind: !attributes.has(AttrKind::NoUnwind),
            allocates: false,
            spared: Origins::NONE,
            initialized: self.initialized(attributes, arguments),
            freed: None,
            lent: Vec::new(),
        };
        if let Some(ConstKind::InlineAsm(asm)) =
            call.callee.as_const().map(|it| &module.constants[it].kind)
        {
            let [text, constraints] = [asm.text, asm.constraints].map(|it| &module.names[it]);
            let flags = [asm.side_effect, asm.align_stack, asm.intel_dialect, asm.unwind];
            unknown
                .signature
                .interface
                .insert_str(0, &format!("{text:?} {constraints:?} {flags:?}"));
            unknown.may_unwind &= asm.unwind;
            if asm.side_effect {
                unknown.memory = unknown.memory.with(Location::Inaccessible, ModRef::all());
            }
        }
        if self.lib_func(inst).is_some_and(|it| it.frees() && it.allocation().is_none()) {
            unknown.freed = Some(arguments[0].lanes[0].provenance);
        }
        if matches!(
            module.intrinsic_call(body, inst),
            Some(Intrinsic::Objectsize | Intrinsic::IsConstant)
        ) {
            self.behaviour.optimiser_queries += 1;
        }
        self.pass_by_value(body, inst, attributes, &mut unknown)?;
        unknown.is_event =
            unknown.memory.anywhere().writes() || attributes.has(AttrKind::Convergent);
        if is_tail(call.site) {
            self.spare_frame(&mut unknown, attributes)?;
        }
        if self.shared.setting.lends_locals && unknown.is_event {
            self.lend_locals(&mut unknown);
        }
        let result = self.call_unknown(unknown)?;
        let mut lanes = carrier.map_or_else(|| result.clone(), |carrier| pack(carrier, &result));
        if let Some(same) = attributes
            .param_with(AttrKind::Returned)
            .and_then(|at| arguments.get(at))
            .filter(|it| it.ty == body.ty(inst))
        {
            lanes.clone_from(&same.lanes);
        }
        self.assume_allocation(attributes, arguments, &lanes, body.ty(inst));
        self.with_attributes(attributes, Position::Result, Typed { ty: body.ty(inst), lanes })
    }

    /// `tail` says that the callee leaves the caller's allocas alone, as it must where it cannot
    /// know them.
    fn spare_frame(&mut self, unknown: &mut Unknown<'t>, attributes: AttrView) -> Result<()> {
        let (mut known, mut given) = (Origins::NONE, Origins::NONE);
        for (index, (argument, access, _)) in
            unknown.arguments.iter().enumerate().filter(|it| !it.1.1.is_empty())
        {
            let origins = argument.lanes.iter().map(|it| it.provenance.origins).collect();
            given |= origins;
            if !access.is_empty() && !attributes.param_has(index, AttrKind::ByVal) {
                known |= origins;
            }
        }
        if !unknown.memory.other().is_empty() {
            self.escape_contents(given);
            known |= self.state.escapes.readable;
        }
        let is_trivial = !known.meets(self.frame());
        if self.stack.len() > 1 {
            return if is_trivial {
                Ok(())
            } else {
                self.ignore_promise("`tail` in a callee beside allocas")
            };
        }
        if self.side == Side::Source || !is_trivial {
            unknown.signature.limits.push("tail".into());
        }
        if attributes.param_with(AttrKind::ByVal).is_none() {
            unknown.spared = self.frame();
        }
        Ok(())
    }

    /// The callee gets the bytes of a `byval` argument, and not the pointer.
    fn pass_by_value(
        &mut self,
        body: &Body,
        inst: Inst,
        attributes: AttrView,
        unknown: &mut Unknown<'t>,
    ) -> Result<()> {
        let mut next = 1;
        for (at, (argument, access, _)) in unknown.arguments.iter_mut().enumerate() {
            let (size, place) =
                (attributes.dereferenceable_bytes(Position::Param(at), false), next);
            next += argument.lanes.len();
            if attributes.param_has(at, AttrKind::ByVal)
                && (1..=MAX_COPIED).contains(&size)
                && let Some(operand) =
                    unknown.signature.operands.get_mut(place).filter(|it| **it == argument.lanes[0])
            {
                let read = self.access(body, inst, argument, self.terms.int(64, size), false)?;
                let bytes = self.read(read.start, size as u32, read.tag)?;
                self.escape(bytes.origins());
                (*operand, *access) = (Scalar::defined(operand.bits.like(0)), ModRef::empty());
                unknown.signature.interface.insert_str(0, &format!("{size} bytes at {at} "));
                unknown.signature.copied.push(bytes);
            }
        }
        Ok(())
    }

    /// `initializes` holds only where the callee returns.
    fn initialized(
        &mut self,
        attributes: AttrView,
        arguments: &[Typed<'t>],
    ) -> Vec<(usize, Place<'t>, Term<'t>)> {
        let mut all = Vec::new();
        for (at, argument) in
            arguments.iter().enumerate().filter(|_| attributes.has(AttrKind::NoUnwind))
        {
            for &(start, end) in attributes.initializes(at) {
                let length = argument.lanes[0].bits.like(end.abs_diff(start));
                all.push((
                    at,
                    self.locate(argument.lanes[0], self.space_of(argument.ty), length)
                        .0
                        .plus(start as u64),
                    length,
                ));
            }
        }
        all
    }

    /// A callee that cannot keep or compare a pointer to a local, and has no other way to that, cannot
    /// tell it from another with the same contents.
    fn lend_locals(&mut self, unknown: &mut Unknown<'t>) {
        let pointers: Vec<_> =
            unknown.arguments.iter().flat_map(|it| &it.0.lanes).map(|it| it.provenance).collect();
        self.escape_contents(pointers.iter().map(|it| it.origins).collect());
        for (argument, _, captures) in &unknown.arguments {
            let (&[pointer], true) = (&argument.lanes[..], captures.anywhere().is_empty()) else {
                continue;
            };
            let origins = pointer.provenance.origins;
            let is_alone = pointers.iter().filter(|it| it.origins.meets(origins)).count() == 1
                && !origins.meets(self.state.escapes.readable | unknown.spared);
            if let Some(local) = self
                .shared
                .objects
                .find(pointer.provenance)
                .filter(|_| is_alone && Origins::LOCALS.contains(origins))
                && let Some(operand) =
                    unknown.signature.operands.iter_mut().find(|it| **it == pointer)
            {
                *operand = Scalar {
                    bits: pointer.bits - local.extent.base,
                    provenance: Provenance::null(self.terms),
                    ..pointer
                };
                let at = pointers.iter().position(|it| *it == pointer.provenance);
                unknown
                    .signature
                    .interface
                    .insert_str(0, &format!("{:?}", (at, local.least_size, local.align)));
                unknown.lent.push(pointer.provenance);
            }
        }
    }

    /// What `allocsize` and `allocalign` say of a result that is not null.
    fn assume_allocation(
        &mut self,
        attributes: AttrView,
        arguments: &[Typed<'t>],
        result: &[Scalar<'t>],
        ty: Type,
    ) {
        let (&[pointer], Some(space)) = (result, self.module.types.address_space(ty)) else {
            return;
        };
        let number = |index: usize| {
            arguments
                .get(index)?
                .lanes
                .first()
                .filter(|it| it.is_ill_defined().is_never())?
                .bits
                .as_u64()
        };
        let size = attributes.alloc_size().and_then(|factors| {
            factors.into_iter().try_fold(1, |size: u64, at| size.checked_mul(number(at)?))
        });
        let mut holds = self.terms.bool(true);
        if let Some(size) = size.filter(|&size| size > 0) {
            holds &= self.locate(pointer, space, self.terms.int(64, size)).1;
        }
        if let Some(align) = attributes
            .param_with(AttrKind::AllocAlign)
            .and_then(number)
            .and_then(irpad_ir::Align::new)
        {
            holds &= super::access::is_aligned(pointer.bits, align);
        }
        self.undefined_if(!pointer.poison & !pointer.bits.is_zero() & !holds);
    }

    /// The call as it would be in the source module, the shape of its result there, and what
    /// carries that here.
    fn describe(
        &mut self,
        body: &Body,
        inst: Inst,
        attributes: AttrView,
        address: Scalar<'t>,
        arguments: &[Typed<'t>],
    ) -> Result<(Signature<'t>, Shape, Option<Carrier>)> {
        let (module, source) = (self.module, self.shared.source);
        let site = module.call(body, inst).expect("a call").site;
        let original =
            self.original_of(module.direct_callee(body, inst)).map(|it| source.signature(it));
        let as_before = |old: Option<Type>, new: Type| {
            let carried =
                old.and_then(|old| Some((old, Carrier::between((source, old), (module, new))?)));
            match carried {
                Some((old, carrier)) => Ok((Shape::of(source, old)?, Some(carrier))),
                None => Ok((Shape::of(module, new)?, None)),
            }
        };
        let (result, result_carrier) = as_before(original.map(|it| it.result), body.ty(inst))?;
        let (mut shapes, mut operands) = (Vec::new(), vec![Scalar::defined(address.bits)]);
        for (index, argument) in arguments.iter().enumerate() {
            let old = original.and_then(|it| it.params.get(index).copied());
            let (shape, carrier) = as_before(old, argument.ty)?;
            shapes.push(shape);
            operands.extend(
                carrier.map_or_else(|| argument.lanes.clone(), |it| unpack(it, &argument.lanes)),
            );
        }
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty).collect();
        let abi = Abi::of_call(module, site, attributes, body.ty(inst), &types);
        let fixed = module.types.signature(site.signature).map(|it| (it.params.len(), it.varargs));
        let mut interface = format!("{result:?} {shapes:?} {fixed:?} {abi:?}");
        self.terms.budget.charge(interface.len() as u64 / 4)?;
        if attributes.has(AttrKind::Convergent) {
            // Threads meet at such a call, so each must stand for just one of the other side.
            let place = self
                .behaviour
                .calls
                .iter()
                .filter(|it| it.signature.interface.ends_with(CONVERGENT))
                .count();
            interface += &format!(" {place}{CONVERGENT}");
        } else if attributes.has(AttrKind::Speculatable)
            && attributes.memory().anywhere().is_empty()
        {
            interface += SPECULATABLE;
        }
        let mut limits = limits(module, attributes);
        limits.extend(body.flags(inst).iter_names().map(|(name, _)| name.into()));
        let tag = self.tag_of(module.alias_tags(body.attachments(inst)), false)?;
        Ok((
            Signature {
                callee: module.direct_callee(body, inst).map(|_| address.provenance),
                operands,
                copied: Vec::new(),
                interface,
                limits,
                tag,
            },
            result,
            result_carrier,
        ))
    }

    /// The source module's declaration of a function that the target calls.
    fn original_of(&self, callee: Option<GlobalId>) -> Option<GlobalId> {
        let callee = callee.filter(|_| self.side == Side::Target)?;
        let original = Key::of(self.module, callee).find(self.shared.source)?;
        self.shared.source.global(original).as_function().map(|_| original)
    }
}
