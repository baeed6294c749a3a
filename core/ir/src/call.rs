//! The details of a call, and how its operands divide.

use crate::attributes::AttrList;
use crate::{Body, GlobalId, Inst, Module, Name, Type, Value};

id! {
    /// An entry of [`Module::call_sites`].
    pub struct CallSiteId
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    /// The function type that the call assumes, which need not be the callee's.
    pub signature: Type,
    pub argument_count: u32,
    /// As it is spelled; `None` for the C convention.
    pub convention: Option<Name>,
    pub tail: Option<TailKind>,
    pub attributes: AttrList,
    pub bundles: Box<[Bundle]>,
}

/// An operand bundle. Its inputs are among the call's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: Name,
    pub input_count: u32,
}

keywords! {
    pub enum TailKind {
        Tail = "tail", MustTail = "musttail", NoTail = "notail",
    }
}

/// A view of a `call`, `invoke` or `callbr`.
#[derive(Clone, Copy, Debug)]
pub struct CallOperands<'a> {
    pub site: &'a CallSite,
    pub callee: Value,
    pub arguments: &'a [Value],
    pub bundle_inputs: &'a [Value],
    pub targets: &'a [Value],
}

impl Module {
    #[inline]
    pub fn call<'a>(&'a self, body: &'a Body, inst: Inst) -> Option<CallOperands<'a>> {
        let site = &self.call_sites[body.op(inst).call_site()?];
        let (&callee, rest) = body.operands(inst).split_first()?;
        let (arguments, rest) = rest.split_at(site.argument_count as usize);
        let inputs = site.bundles.iter().map(|bundle| bundle.input_count as usize).sum();
        let (bundle_inputs, targets) = rest.split_at(inputs);
        Some(CallOperands { site, callee, arguments, bundle_inputs, targets })
    }

    /// The function that `inst` calls by name, with the type that the function has.
    #[inline]
    pub fn direct_callee(&self, body: &Body, inst: Inst) -> Option<GlobalId> {
        self.callee_at(body.op(inst).call_site()?, body, inst)
    }

    /// Apart, so that the answer for what is no call is small enough to inline.
    #[inline(never)]
    fn callee_at(&self, site: CallSiteId, body: &Body, inst: Inst) -> Option<GlobalId> {
        self.named_callee(&self.call_sites[site], *body.operands(inst).first()?)
    }

    pub(crate) fn named_callee(&self, site: &CallSite, callee: Value) -> Option<GlobalId> {
        let id = self.as_global(callee.as_const()?)?;
        let callee = self.global(id);
        (callee.as_function().is_some() && callee.value_type == site.signature).then_some(id)
    }
}
