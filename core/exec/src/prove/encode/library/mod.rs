//! What is known of the C library.
//!
//! Most of it is used only where the two functions call different parts, since a counterexample
//! needs each call to be the event that the interpreter takes it for.

mod heap;
mod output;
mod strings;

use irpad_ir::attributes::{AllocKind, AttrKind, Position};
use irpad_ir::callee::{Accessed, Contents, LibFunc};
use irpad_ir::{Inst, ModRef};
use irpad_semantics::Word;

use super::Encoder;
use super::attributes::{Role, role};
use super::call_sites::Site;
use super::calls::{is_tail, origins_of};
use crate::prove::budget::Result;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::term::Term;

impl<'t> Site<'_, 't> {
    fn argument(&self, index: usize) -> Scalar<'t> {
        self.arguments[index].lanes[0]
    }
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn lib_func(&self, inst: Inst) -> Option<LibFunc> {
        self.module.view(self.stack.last()?.function).lib_func(inst)
    }

    /// The result, where it can be worked out. Otherwise the call is an external one, which is
    /// undefined without the bytes that it surely accesses.
    pub(super) fn library_call(
        &mut self,
        function: LibFunc,
        site: Site<'_, 't>,
        address: Scalar<'t>,
    ) -> Result<Option<Lanes<'t>>> {
        let knows_all = self.shared.setting.knows_library;
        if knows_all && function.frees() {
            return self.free(site, address).map(|()| Some(Vec::new()));
        }
        let result = match function {
            LibFunc::Ffs | LibFunc::Ffsl | LibFunc::Ffsll => Some(self.first_set(site)?),
            LibFunc::Memcmp | LibFunc::Bcmp => self.compare_memory(function, site)?,
            _ if !knows_all => None,
            _ if function.allocation().is_some() => self.allocate_block(function, site)?,
            _ if function.accessed().is_some()
                && !function.prints()
                && function != LibFunc::Puts =>
            {
                self.string_call(function, site)?
            }
            _ => self.print(function, site)?,
        };
        if result.is_some() {
            self.check_library_promises(function, site)?;
        } else if let Some(Accessed { pointers, count, is_whole }) = function.accessed() {
            let count = count.map_or(self.terms.int(64, 1), |at| site.argument(at).bits);
            for &at in pointers {
                let (pointer, space) = (site.argument(at), self.space_of(site.arguments[at].ty));
                let (_, is_valid) =
                    self.locate(pointer, space, if is_whole { count } else { count.like(1) });
                let is_broken = !is_valid | self.is_ill_defined(pointer)?;
                self.undefined_if(!count.is_zero() & is_broken);
            }
        }
        Ok(result.map(|it| vec![it]))
    }

    /// The attributes of a call that is worked out must be true of the function.
    fn check_library_promises(&mut self, function: LibFunc, site: Site<'_, 't>) -> Result<()> {
        use AttrKind as A;
        let Site { attributes, arguments, .. } = site;
        let (contents, is_output) =
            (function.allocation().map(|it| it.contents), output::is_output(function));
        let gives_first = self.module.types.address_space(site.body.ty(site.inst)).is_some()
            && contents.is_none();
        let keeps_to = |at: usize| {
            let is_pointer = self.module.types.address_space(arguments[at].ty).is_some();
            let needed =
                if at == 0 && function.writes_destination() { ModRef::WRITE } else { ModRef::READ };
            !is_pointer
                || attributes.access(at).contains(needed)
                    && (at > 0 || !gives_first || attributes.captures(at).anywhere().is_all())
        };
        let is_true = |position, kind| match kind {
            A::NoReturn => false,
            A::WillReturn | A::NoCallback => !is_output,
            A::NoSync => !is_output && contents.is_none(),
            A::NoFree | A::AllocSize => true,
            A::AllocKind => contents.is_some_and(|it| {
                attributes.alloc_kind().contains(AllocKind::ZEROED) == (it == Contents::Zeroed)
            }),
            A::NoAlias if position == Position::Result => contents.is_some(),
            A::NoAlias => !is_output && function != LibFunc::Memmove,
            A::Returned => position == Position::Param(0) && strings::returns_destination(function),
            A::Captures | A::NoCapture | A::Memory | A::ReadOnly | A::WriteOnly => true,
            _ => kind.is_old_memory_effect() || role(position, kind) != Role::Promise,
        };
        let has_state = is_output || contents.is_some();
        if !(0..arguments.len()).all(keeps_to)
            || !attributes.all().all(|it| is_true(it.0, it.1))
            || has_state && !attributes.memory().inaccessible().is_all()
        {
            self.ignore_promise(format!("these attributes of `{}`", function.name()))?;
        }
        match is_tail(self.module.call(site.body, site.inst).expect("a call").site) {
            true => self.check_tail(origins_of(arguments)),
            false => Ok(()),
        }
    }

    fn result_width(&self, site: Site) -> u32 {
        self.module.types.int_width(site.body.ty(site.inst)).expect("its prototype")
    }

    fn first_set(&mut self, site: Site<'_, 't>) -> Result<Scalar<'t>> {
        let width = self.result_width(site);
        self.compute(&[site.argument(0)], |_, x: &[Term<'t>]| {
            let position = x[0].count_trailing_zeros().plus(1).resize(width);
            Ok(Scalar::defined(x[0].is_zero().select(position.like(0), position)))
        })
    }
}
