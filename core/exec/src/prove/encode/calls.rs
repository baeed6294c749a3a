//! Sorts calls into intrinsics, defined functions, which are inlined, and external ones.

use irpad_ir::attributes::{AttrKind, AttrList, AttrView, Payload, Position};
use irpad_ir::metadata::Metadata;
use irpad_ir::{Align, Body, CallSite, ConstKind, GlobalId, Inst, Intrinsic, TailKind, Value};

use super::attributes::refuse_foreign;
use super::globals::{is_interposable, label};
use super::locals::Local;
use super::usage::intrinsic_access;
use super::{Encoder, Typed};
use crate::Obstacle;
use crate::abi::Abi;
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::{Change, Origins, Place, Provenance, Tag};
use crate::prove::scalar::{Lanes, Scalar};

/// The most functions that are run inside one another.
const MAX_DEPTH: usize = 5;

/// A function that is being run.
pub struct Activation<'t> {
    pub function: GlobalId,
    pub attributes: AttrView<'t>,
    pub locals: Vec<Provenance<'t>>,
}

impl<'t> Encoder<'_, 't> {
    /// Runs the function that is to be proved, or a callee with the attributes of its call `site`.
    pub(super) fn run(
        &mut self,
        function: GlobalId,
        site: Option<AttrList>,
        mut arguments: Vec<Lanes<'t>>,
    ) -> Result<Lanes<'t>> {
        let (module, signature) = (self.module, self.module.signature(function));
        let body = module
            .body(function)
            .ok_or_else(|| Obstacle::Incomparable("a declaration has no code to prove".into()))?;
        let attributes = module.attributes_of_call(Some(function), site.unwrap_or_default());
        self.enter(function, attributes)?;
        self.check_promises(body, attributes)?;
        arguments.truncate(signature.params.len());
        for (index, (argument, &ty)) in arguments.iter_mut().zip(&signature.params).enumerate() {
            let value = Typed { ty, lanes: std::mem::take(argument) };
            *argument = self.with_attributes(attributes, Position::Param(index), value)?;
            if site.is_some() {
                self.copy_if_by_value(body, attributes, index, argument)?;
            }
        }
        let outer = self.unwinding.take();
        let lanes = self.run_body(body, arguments.clone(), signature.result)?;
        let original =
            self.shared.source.attributes_of(self.shared.functions[Side::Source as usize]);
        for (position, kind, _) in attributes.all() {
            match (position, kind) {
                (_, AttrKind::NoReturn) => self.undefined_if(self.terms.bool(true)),
                (Position::Param(index), AttrKind::Returned) if self.side == Side::Target => {
                    self.check_returned(&arguments[index], &lanes)?;
                }
                (Position::Result, AttrKind::NoAlias) if self.side == Side::Target => {
                    let origins: Origins = lanes.iter().map(|it| it.provenance.origins).collect();
                    let is_fresh = (Origins::HEAP - self.state.escapes.readable).contains(origins);
                    if site.is_some() || !is_fresh && !original.result_has(kind) {
                        return unmodelled("`noalias` on the target's result");
                    }
                }
                _ => {}
            }
        }
        let (locals, thrown) = (
            self.stack.pop().expect("it was entered").locals,
            std::mem::replace(&mut self.unwinding, outer),
        );
        if let Some(thrown) = thrown {
            let returned = std::mem::replace(&mut self.state, thrown.state);
            self.release(&locals);
            match attributes.has(AttrKind::NoUnwind) {
                true => self.undefined_if(self.terms.bool(true)),
                false => self.throw(self.terms.bool(true), thrown.values[0][0].bits),
            }
            self.state = returned;
        }
        self.release(&locals);
        self.with_attributes(attributes, Position::Result, Typed { ty: signature.result, lanes })
    }

    /// Nothing looks at the locals of the function itself once that has ended.
    fn release(&mut self, locals: &[Provenance<'t>]) {
        for &local in locals.iter().take(if self.stack.is_empty() { 0 } else { usize::MAX }) {
            self.set_alive(local, false);
        }
    }

    pub(super) fn call(
        &mut self,
        body: &'t Body,
        inst: Inst,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let module = self.module;
        let (call, callee) =
            (module.call(body, inst).expect("a call"), module.direct_callee(body, inst));
        if let Some(intrinsic) = callee.and_then(|callee| self.modelled_intrinsic(callee)) {
            return self.intrinsic(intrinsic, body, inst, operands);
        }
        if !call.site.bundles.is_empty() {
            return unmodelled("operand bundles");
        }
        let named = call.callee.as_const().and_then(|callee| module.as_global(callee));
        if let Some(function) = named.and_then(|id| module.global(id).as_function())
            && (callee.is_none() || function.convention != call.site.convention)
        {
            return unmodelled("calls that do not match their callee's type or convention");
        }
        let is_pure =
            module.attributes_of_call(callee, call.site.attributes).memory().anywhere().is_empty();
        let maths = self.lib_func(inst).filter(|it| it.is_maths());
        if let Some(intrinsic) =
            maths.and_then(|it| if is_pure { it.intrinsic() } else { it.exact_intrinsic() })
        {
            return self.intrinsic(intrinsic, body, inst, &operands[1..]);
        }
        let result = match callee.filter(|&callee| self.is_known_function(callee)) {
            Some(callee) => {
                if module.alias_tags(body.attachments(inst)) != Default::default() {
                    self.ignore_promise("aliasing metadata on a call of a defined function")?;
                }
                self.inline(callee, call.site, operands)?
            }
            None => self.external_call(body, inst, operands[0].lanes[0], &operands[1..])?,
        };
        if !body.flags(inst).is_empty() && self.is_inlined(callee) {
            self.ignore_promise("fast-math flags on a call of a defined function")?;
            return Ok(result);
        }
        self.with_fast_math(body.data(inst), result)
    }

    /// Whether a call of it is encoded by what it does.
    pub(super) fn is_known_function(&self, function: GlobalId) -> bool {
        self.modelled_intrinsic(function).is_some() || self.is_inlined(Some(function))
    }

    /// Those that the attributes describe well enough are external calls. So is any `llvm.*` name
    /// that irpad does not know.
    pub(super) fn modelled_intrinsic(&self, function: GlobalId) -> Option<Intrinsic> {
        use Intrinsic::*;
        let found = self.module.intrinsic(function).or_else(|| self.old_reduction(function));
        found.filter(|it| {
            !matches!(
                it,
                Trap | Debugtrap
                    | Ubsantrap
                    | VaStart
                    | VaCopy
                    | VaEnd
                    | IsConstant
                    | Objectsize
                    | Prefetch
                    | Sideeffect
                    | FakeUse
                    | Ptrmask
            )
        })
    }

    fn is_inlined(&self, callee: Option<GlobalId>) -> bool {
        callee.is_some_and(|id| {
            // A call of the function itself is right by induction.
            self.module.body(id).is_some()
                && !is_interposable(self.module.global(id).linkage)
                && id != self.shared.functions[self.side as usize]
                && !self.shared.is_opaque(self.side, id)
        })
    }

    /// Up to LLVM 11, reductions were `llvm.experimental.*`. The verifier has not seen to their type.
    fn old_reduction(&self, function: GlobalId) -> Option<Intrinsic> {
        let (module, signature) = (self.module, self.module.signature(function));
        let rest =
            module.global_name(function).strip_prefix(b"llvm.experimental.vector.reduce.")?;
        let intrinsic = Intrinsic::from_name(&[b"llvm.vector.reduce.", rest].concat())?;
        let fits = matches!(*signature.params, [vector] if module.types.scalar(vector) == signature.result);
        (fits && module.types.int_width(signature.result).is_some()).then_some(intrinsic)
    }

    fn enter(&mut self, function: GlobalId, attributes: AttrView<'t>) -> Result<()> {
        let module = self.module;
        if self.stack.iter().any(|activation| activation.function == function) {
            return unmodelled(format!("the recursion of {}", label(module, function)));
        }
        if self.stack.len() == MAX_DEPTH {
            return unmodelled(format!("calls nested more than {} deep", MAX_DEPTH - 1));
        }
        if module.attributes_of(function).null_is_valid() != self.shared.objects.is_null_valid(0) {
            return unmodelled("functions that differ in `null_pointer_is_valid`");
        }
        let details = module.global(function).as_function().expect("a function");
        if details.gc.is_some() || details.prologue.is_some() {
            return unmodelled("functions with a collector or a prologue");
        }
        self.stack.push(Activation { function, attributes, locals: Vec::new() });
        refuse_foreign(attributes)
    }

    fn inline(
        &mut self,
        callee: GlobalId,
        site: &CallSite,
        arguments: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let (module, signature) = (self.module, self.module.signature(callee));
        if is_tail(site) {
            let given = origins_of(arguments);
            self.check_tail(given | self.held_by(given) | self.state.escapes.readable)?;
        }
        let used = Abi::of_call(
            module,
            site,
            module.attributes_of_call(Some(callee), site.attributes),
            signature.result,
            &signature.params,
        );
        if signature.varargs || used != Abi::of_function(module, callee) {
            return unmodelled(format!("the way in which {} is called", label(module, callee)));
        }
        self.run(
            callee,
            Some(site.attributes),
            arguments.iter().map(|it| it.lanes.clone()).collect(),
        )
    }

    fn copy_if_by_value(
        &mut self,
        body: &Body,
        attributes: AttrView,
        index: usize,
        argument: &mut [Scalar<'t>],
    ) -> Result<()> {
        let find = |wanted| attributes.at(Position::Param(index)).find(|it| it.0 == wanted);
        let Some((_, Payload::Type(ty))) = find(AttrKind::ByVal) else { return Ok(()) };
        let align = match find(AttrKind::Align) {
            Some((_, Payload::Int(bytes))) => Align::new(bytes),
            _ => self.module.abi_align(ty),
        };
        let parameter = Value::Param(index as u32);
        let local = Local {
            name: self.name_of(body, parameter),
            space: self.space_of(body.param_type(index as u32)),
            size: self.stride(ty)?,
            align: align.unwrap_or(Align::ONE),
            alloca: None,
            is_started: false,
        };
        if self.stack[0].attributes.param_with(AttrKind::NoAlias).is_some() {
            self.ignore_promise("`noalias` beside `byval` calls")?;
        }
        let (copy, length) = (self.allocate(&local)?, argument[0].bits.like(local.size));
        let (from, _) = self.locate(argument[0], local.space, length);
        let to = Place { object: copy.provenance, offset: length.like(0) };
        self.change(Change::Copy { to, length, from }, Tag::NONE);
        argument[0] = copy;
        Ok(())
    }

    fn check_returned(&mut self, argument: &[Scalar<'t>], result: &[Scalar<'t>]) -> Result<()> {
        if argument.len() != result.len() {
            return unmodelled("`returned` with a change of type");
        }
        for (argument, &result) in argument.iter().zip(result) {
            self.undefined_if(!(argument.is_refined_by(result) & result.is_refined_by(*argument)));
        }
        Ok(())
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        body: &Body,
        inst: Inst,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let (data, call) = (body.data(inst), self.module.call(body, inst).expect("a call"));
        let site = self.module.attributes_of_call(None, call.site.attributes);
        let (arguments, inputs) = operands.split_at(call.arguments.len());
        refuse_foreign(site)?;
        self.check_intrinsic_promises(intrinsic, site)?;
        if call.site.convention.is_some() {
            self.ignore_promise("a calling convention on an intrinsic")?;
        }
        if intrinsic != Intrinsic::Assume && !call.site.bundles.is_empty() {
            return unmodelled("operand bundles");
        }
        let arguments = self.pass(site, arguments)?;
        if is_tail(call.site) && intrinsic_access(intrinsic, 0).is_some() {
            self.check_tail(origins_of(&arguments))?;
        }
        let lanes = match intrinsic {
            Intrinsic::EhTypeidFor => Ok(vec![self.type_id(arguments[0].lanes[0])]),
            Intrinsic::Assume => {
                self.assume(arguments[0].lanes[0], &call.site.bundles, inputs).map(|()| Vec::new())
            }
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => self
                .mark_lifetime(&arguments, intrinsic == Intrinsic::LifetimeStart)
                .map(|()| Vec::new()),
            _ if intrinsic_access(intrinsic, 0).is_some() => {
                self.copy_or_fill(intrinsic, body, inst, &arguments).map(|()| Vec::new())
            }
            _ => self.pure_intrinsic(intrinsic, data, &arguments),
        }?;
        self.with_attributes(site, Position::Result, Typed { ty: data.ty, lanes })
    }

    /// The arguments of a call, as its attributes leave them.
    pub(super) fn pass(
        &mut self,
        attributes: AttrView,
        arguments: &[Typed<'t>],
    ) -> Result<Vec<Typed<'t>>> {
        let pass = |(index, argument): (usize, &Typed<'t>)| {
            let lanes =
                self.with_attributes(attributes, Position::Param(index), argument.clone())?;
            Ok(Typed { ty: argument.ty, lanes })
        };
        arguments.iter().enumerate().map(pass).collect()
    }

    /// For a `tail` call of code that is looked at, and that may access these objects.
    pub(super) fn check_tail(&mut self, accessed: Origins) -> Result<()> {
        match accessed.meets(self.frame()) {
            true => self.ignore_promise("`tail` on a call that may access an alloca"),
            false => Ok(()),
        }
    }

    /// Outside of loops, the first declaration of a scope changes nothing.
    pub(super) fn declare_scopes(&mut self, list: Value) -> Result<()> {
        let graph = &self.module.metadata;
        let Some(&ConstKind::Metadata(Metadata::Node(list))) =
            list.as_const().map(|it| &self.module.constants[it].kind)
        else {
            return unmodelled("this declaration of a scope");
        };
        let region = self.cuts.last().map_or(0, |it| it.id.0 + 1);
        for scope in graph[list].values().filter_map(|it| it.as_node()) {
            self.scope_instances.entry(scope).and_modify(|it| *it += 1).or_insert(region << 16);
        }
        Ok(())
    }
}

pub fn origins_of(values: &[Typed]) -> Origins {
    values.iter().flat_map(|it| &it.lanes).map(|it| it.provenance.origins).collect()
}

pub fn is_tail(site: &CallSite) -> bool {
    matches!(site.tail, Some(TailKind::Tail | TailKind::MustTail))
}
