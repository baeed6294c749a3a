//! Sorts calls into intrinsics, defined functions, which are inlined, and external ones.

use irpad_ir::attributes::{AttrKind, AttrList, Payload};
use irpad_ir::{Align, Body, CallSite, GlobalId, Inst, Intrinsic, TailKind, Value};

use super::attributes::{Attributed, Position, abi_of, null_is_valid};
use super::globals::{is_interposable, label};
use super::locals::Local;
use super::usage::{Root, Usage, intrinsic_access, roots};
use super::{Encoder, Typed};
use crate::Obstacle;
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::{Change, Place, Provenance};
use crate::prove::scalar::{Lanes, Scalar};

/// The most functions that are run inside one another.
const MAX_DEPTH: usize = 5;

/// A function that is being run.
pub struct Activation<'t> {
    pub function: GlobalId,
    pub attributes: Attributed<'t>,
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
        let attributes = Attributed::new(module, Some(function), site);
        self.enter(function, attributes)?;
        self.check_promises(body, attributes)?;
        arguments.truncate(signature.params.len());
        for (index, (argument, &ty)) in arguments.iter_mut().zip(&signature.params).enumerate() {
            let value = Typed { ty, lanes: std::mem::take(argument) };
            *argument = self.with_attributes(attributes, Position::Parameter(index), value)?;
            if site.is_some() {
                self.copy_if_by_value(body, attributes, index, argument)?;
            }
        }
        let lanes = self.run_body(body, arguments.clone(), signature.result)?;
        for (position, kind, _) in attributes.all(arguments.len()) {
            match (position, kind) {
                (_, AttrKind::NoReturn) => self.undefined_if(self.terms.bool(true)),
                (Position::Parameter(index), AttrKind::Returned) if self.side == Side::Target => {
                    self.check_returned(&arguments[index], &lanes)?;
                }
                _ => {}
            }
        }
        let activation = self.stack.pop().expect("it was entered");
        for local in activation.locals {
            self.set_alive(local, false);
        }
        self.with_attributes(attributes, Position::Result, Typed { ty: signature.result, lanes })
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
        let result = match callee.filter(|&callee| self.is_known_function(callee)) {
            Some(callee) => self.inline(callee, call.site, operands)?,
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

    /// The traps are external calls. So is any `llvm.*` name that irpad does not know.
    pub(super) fn modelled_intrinsic(&self, function: GlobalId) -> Option<Intrinsic> {
        use Intrinsic::{Debugtrap, Trap, Ubsantrap};
        let found = self.module.intrinsic(function).or_else(|| self.old_reduction(function));
        found.filter(|intrinsic| !matches!(intrinsic, Trap | Debugtrap | Ubsantrap))
    }

    /// Whether a call says that it leaves the allocas of its caller alone, and there are some.
    pub(super) fn promises_tail(&self, site: &CallSite) -> bool {
        let outermost = self.stack[0].attributes;
        let count = self.module.signature(self.stack[0].function).params.len();
        let has_copies = outermost.all(count).any(|(_, kind, _)| kind == AttrKind::ByVal);
        is_tail(site) && (self.locals.any_is_shared || has_copies)
    }

    fn is_inlined(&self, callee: Option<GlobalId>) -> bool {
        callee.is_some_and(|id| {
            self.module.body(id).is_some() && !is_interposable(self.module.global(id).linkage)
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

    fn enter(&mut self, function: GlobalId, attributes: Attributed<'t>) -> Result<()> {
        let module = self.module;
        if self.stack.iter().any(|activation| activation.function == function) {
            return unmodelled(format!("the recursion of {}", label(module, function)));
        }
        if self.stack.len() == MAX_DEPTH {
            return unmodelled(format!("calls nested more than {} deep", MAX_DEPTH - 1));
        }
        if null_is_valid(module, function) != self.shared.objects.is_null_valid(0) {
            return unmodelled("functions that differ in `null_pointer_is_valid`");
        }
        let details = module.global(function).as_function().expect("a function");
        if details.gc.is_some() || details.prologue.is_some() {
            return unmodelled("functions with a collector or a prologue");
        }
        self.stack.push(Activation { function, attributes, locals: Vec::new() });
        attributes.refuse_foreign(module.signature(function).params.len())
    }

    fn inline(
        &mut self,
        callee: GlobalId,
        site: &CallSite,
        arguments: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let (module, signature) = (self.module, self.module.signature(callee));
        if self.promises_tail(site) {
            self.ignore_promise("`tail` on a call of a defined function beside allocas")?;
        }
        let declared = abi_of(module, callee);
        let used = Attributed::new(module, None, Some(site.attributes))
            .abi(signature.result, &signature.params);
        if signature.varargs || used.iter().any(|attribute| !declared.contains(attribute)) {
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
        attributes: Attributed,
        index: usize,
        argument: &mut [Scalar<'t>],
    ) -> Result<()> {
        let find = |wanted| attributes.at(Position::Parameter(index)).find(|it| it.0 == wanted);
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
            usage: Usage {
                is_started: false,
                ..Usage::of(self.module, body, parameter, &self.terms.budget)?
            },
        };
        if !self.restricted.parameters.is_empty() {
            self.ignore_promise("`noalias` beside `byval` calls")?;
        }
        let (copy, length) = (self.allocate(body, &local)?, argument[0].bits.like(local.size));
        let (from, _) = self.locate(argument[0], local.space, length);
        let to = Place { object: copy.provenance, offset: length.like(0) };
        self.change(Change::Copy { to, length, from });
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
        let site = Attributed::new(self.module, None, Some(call.site.attributes));
        let (arguments, inputs) = operands.split_at(call.arguments.len());
        site.refuse_foreign(arguments.len())?;
        self.check_intrinsic_promises(intrinsic, site, arguments.len())?;
        if call.site.convention.is_some() {
            self.ignore_promise("a calling convention on an intrinsic")?;
        }
        if intrinsic != Intrinsic::Assume && !call.site.bundles.is_empty() {
            return unmodelled("operand bundles");
        }
        let arguments = self.pass(site, arguments)?;
        let lanes = match intrinsic {
            Intrinsic::Assume => {
                self.assume(arguments[0].lanes[0], &call.site.bundles, inputs).map(|()| Vec::new())
            }
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {
                self.check_tail(body, inst)?;
                self.mark_lifetime(&arguments, intrinsic == Intrinsic::LifetimeStart)
                    .map(|()| Vec::new())
            }
            _ if intrinsic_access(intrinsic, 0).is_some() => {
                self.check_tail(body, inst)?;
                self.copy_or_fill(intrinsic, body, inst, &arguments).map(|()| Vec::new())
            }
            _ => self.pure_intrinsic(intrinsic, data, &arguments),
        }?;
        self.with_attributes(site, Position::Result, Typed { ty: data.ty, lanes })
    }

    /// The arguments of a call, as its attributes leave them.
    pub(super) fn pass(
        &mut self,
        attributes: Attributed,
        arguments: &[Typed<'t>],
    ) -> Result<Vec<Typed<'t>>> {
        let pass = |(index, argument): (usize, &Typed<'t>)| {
            let lanes =
                self.with_attributes(attributes, Position::Parameter(index), argument.clone())?;
            Ok(Typed { ty: argument.ty, lanes })
        };
        arguments.iter().enumerate().map(pass).collect()
    }

    fn check_tail(&self, body: &Body, inst: Inst) -> Result<()> {
        let call = self.module.call(body, inst).expect("a call");
        for &argument in call.arguments.iter().filter(|_| is_tail(call.site)) {
            let roots = roots(self.module, body, argument, &self.terms.budget)?;
            if roots.contains(&Root::Local) || self.promises_tail(call.site) {
                self.ignore_promise("`tail` on an intrinsic that may access an alloca")?;
            }
        }
        Ok(())
    }
}

fn is_tail(site: &CallSite) -> bool {
    matches!(site.tail, Some(TailKind::Tail | TailKind::MustTail))
}
