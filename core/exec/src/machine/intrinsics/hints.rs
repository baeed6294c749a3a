//! The intrinsics that speak to the optimiser, and traps.

use irpad_ir::Intrinsic::*;
use irpad_semantics::integers::bound;

use super::Application;
use crate::bytes::width;
use crate::machine::unwind::type_id;
use crate::machine::{Frame, Machine};
use crate::stop::{Outcome, Reason, undefined};
use crate::world::Choice;
use crate::{Pointer, Val};

impl Machine<'_> {
    pub(super) fn hint(
        &mut self,
        Application { intrinsic, arguments, result, .. }: Application,
        frame: &Frame,
    ) -> Outcome<Option<Val>> {
        Ok(Some(match intrinsic {
            Expect
            | ExpectWithProbability
            | Annotation
            | PtrAnnotation
            | SsaCopy
            | ArithmeticFence
            | LaunderInvariantGroup
            | StripInvariantGroup
            | ThreadlocalAddress
            | PreserveStaticOffset => arguments[0].clone(),
            DbgAssign | DbgDeclare | DbgLabel | DbgValue | Donothing | Sideeffect | FakeUse
            | VarAnnotation | CodeviewAnnotation | NoaliasScopeDecl | InvariantEnd | Prefetch
            | Pseudoprobe | Pcmarker | ConvergenceAnchor | ConvergenceEntry | ConvergenceLoop
            | VaEnd => Val::void(),
            InvariantStart => Val::Pointer(Pointer::NULL),
            EhTypeidFor => match &arguments[0] {
                Val::Pointer(type_info) => Val::int(32, type_id(type_info.address)),
                _ => Val::Poison,
            },
            Trap | Ubsantrap => return Err(Reason::Abort.into()),
            Assume => self.assume(&arguments[0], frame).map(|()| Val::void())?,
            // These two answer as code that has not been optimised does.
            IsConstant => {
                self.choices.note(Choice::Knowledge);
                Val::bool(false)
            }
            Objectsize => {
                self.choices.note(Choice::Knowledge);
                let wants_minimum = arguments[1] == Val::bool(true);
                let bits = width(self.module, result);
                Val::Bits(bound(bits, false, wants_minimum))
            }
            _ => return Ok(None),
        }))
    }

    fn assume(&mut self, condition: &Val, frame: &Frame) -> Outcome<()> {
        if *condition != Val::bool(true) {
            return undefined("what it assumes is not true");
        }
        let module = self.module;
        let call = module.call(frame.body, frame.inst).expect("a call");
        let mut inputs = call.bundle_inputs.iter();
        for bundle in &call.site.bundles {
            let own = inputs.by_ref().take(bundle.input_count as usize);
            let values =
                own.map(|&input| self.operand(frame, input)).collect::<Outcome<Vec<_>>>()?;
            let tag = module.names.lossy(bundle.tag);
            if !self.bundle_holds(&tag, &values) {
                return undefined(format!("its assumption \"{tag}\" does not hold"));
            }
        }
        Ok(())
    }

    fn bundle_holds(&mut self, tag: &str, values: &[Val]) -> bool {
        use Val::{Bits, Pointer};
        match (tag, values) {
            ("nonnull", [Pointer(pointer)]) => pointer.address != 0,
            ("align", [Pointer(pointer), Bits(align), offset @ ..]) => {
                let offset = if let [Bits(offset)] = offset {
                    offset.resize_signed(64).low_word()
                } else {
                    0
                };
                let (address, align) = (pointer.address.wrapping_sub(offset), align.low_word());
                if align.is_power_of_two() { address.is_multiple_of(align) } else { address == 0 }
            }
            ("dereferenceable_or_null", [Pointer(pointer), _]) if pointer.address == 0 => true,
            ("dereferenceable" | "dereferenceable_or_null", [Pointer(pointer), Bits(bytes)]) => {
                self.memory.require(*pointer, bytes.low_word())
            }
            ("separate_storage", [Pointer(a), Pointer(b)]) => {
                a.object.is_none() || a.object != b.object
            }
            ("noundef" | "nonnull" | "align" | "dereferenceable", _) => {
                values.iter().all(Val::is_defined)
            }
            _ => true,
        }
    }
}
