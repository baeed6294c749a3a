//! `call`, `invoke` and `callbr`.

use irpad_ir::upgrade::name_asm_pointees;
use irpad_ir::{Bundle, CallSite, CallSiteId, ConstKind, InstData, Op, TailKind, Type, Value};
use smallvec::SmallVec;

use super::Operands;
use crate::fault::{OrDamaged, Outcome, lookup, require};
use crate::reader::Reader;
use crate::record::Record;

const CONVENTION_MASK: u64 = 0x3ff;
const TAIL: u64 = 1;
const MUST_TAIL: u64 = 1 << 14;
const EXPLICIT_TYPE: u64 = 1 << 15;
const NO_TAIL: u64 = 1 << 16;
const HAS_FAST_MATH_FLAGS: u64 = 1 << 17;
const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;
/// In a bundle, the next field is the distance to metadata.
const METADATA_MARKER: u64 = 1 << 31;

/// What a record says before the callee.
struct Prelude {
    attributes: u64,
    convention: u64,
    tail: Option<TailKind>,
    /// Since LLVM 3.7, the function type comes next.
    has_type: bool,
}

impl Prelude {
    fn new(attributes: u64, markers: u64) -> Self {
        let kinds =
            [(MUST_TAIL, TailKind::MustTail), (NO_TAIL, TailKind::NoTail), (TAIL, TailKind::Tail)];
        let tail = kinds.into_iter().find(|(bit, _)| markers & bit != 0).map(|(_, kind)| kind);
        let convention = markers >> 1 & CONVENTION_MASK;
        Self { attributes, convention, tail, has_type: markers & EXPLICIT_TYPE != 0 }
    }
}

impl Reader<'_> {
    pub(super) fn bundle(&mut self, record: &mut Record) -> Outcome {
        let tag = lookup(&self.bundle_tags, record.next()?).copied();
        let mut bundle =
            Bundle { tag: tag.or_damaged("a bundle's tag is not defined")?, input_count: 0 };
        while let Some(&first) = record.fields.first() {
            let input = if first == METADATA_MARKER {
                record.next()?;
                self.operand(record, Type::METADATA)?
            } else {
                self.typed_operand(record)?
            };
            self.function.bundle_inputs.push(input);
            bundle.input_count += 1;
        }
        self.function.bundles.push(bundle);
        Ok(())
    }

    pub(super) fn call(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<InstData> {
        let (attributes, markers) = (record.next()?, record.next()?);
        let flags = if markers & HAS_FAST_MATH_FLAGS != 0 { record.next()? } else { 0 };
        let (site, ty) = self.call_site(Prelude::new(attributes, markers), record, list)?;
        let callee = list[0].as_const().and_then(|callee| self.module.as_global(callee));
        let is_debug =
            callee.is_some_and(|id| self.module.global_name(id).starts_with(b"llvm.dbg."));
        let op = if is_debug && ty == Type::VOID { Op::DebugCall(site) } else { Op::Call(site) };
        Ok(InstData { op, flags: self.flags(op, flags), ty })
    }

    pub(super) fn invoke(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<InstData> {
        let (attributes, markers) = (record.next()?, record.next()?);
        let targets = [self.target(record)?, self.target(record)?];
        let (convention, has_type) =
            (markers & CONVENTION_MASK, markers & INVOKE_EXPLICIT_TYPE != 0);
        let prelude = Prelude { attributes, convention, tail: None, has_type };
        let (site, ty) = self.call_site(prelude, record, list)?;
        list.extend(targets);
        Ok(InstData::new(Op::Invoke(site), ty))
    }

    pub(super) fn call_branch(
        &mut self,
        record: &mut Record,
        list: &mut Operands,
    ) -> Outcome<InstData> {
        let prelude = Prelude { tail: None, ..Prelude::new(record.next()?, record.next()?) };
        let mut targets = vec![self.target(record)?];
        for _ in 0..record.next()? {
            targets.push(self.target(record)?);
        }
        let (site, ty) = self.call_site(prelude, record, list)?;
        list.extend(targets);
        Ok(InstData::new(Op::CallBr(site), ty))
    }

    /// Reads the callee and the arguments, and takes the bundles. Also gives the result's type.
    fn call_site(
        &mut self,
        prelude: Prelude,
        record: &mut Record,
        list: &mut Operands,
    ) -> Outcome<(CallSiteId, Type)> {
        const NO_FUNCTION: &str = "a callee is not a function";
        let written = prelude.has_type.then(|| self.types.get(record.next()?)).transpose()?;
        let callee = self.typed_operand(record)?;
        let (types, callee_type) = (&self.module.types, self.type_of(callee));
        let signature = written.or(types.pointee(callee_type)).or_damaged(NO_FUNCTION)?;
        let found = types.signature(signature).or_damaged(NO_FUNCTION)?;
        let (result, varargs) = (found.result, found.varargs);
        let mut argument_types = SmallVec::<[Type; 8]>::from_slice(&found.params);
        list.push(callee);
        for &ty in &argument_types {
            list.push(self.operand(record, ty)?);
        }
        require(varargs || record.is_empty(), "a call has too many arguments")?;
        while !record.is_empty() {
            list.push(self.typed_operand(record)?);
            argument_types.push(self.type_of(list[list.len() - 1]));
        }
        let mut attributes = self.attribute_list(prelude.attributes, &argument_types)?;
        if let Value::Const(callee) = callee
            && let ConstKind::InlineAsm(asm) = &self.module.constants[callee].kind
        {
            let asm = asm.clone();
            attributes = name_asm_pointees(&mut self.module, &asm, &argument_types, attributes);
        }
        list.extend(self.function.bundle_inputs.drain(..));
        let site = CallSite {
            signature,
            argument_count: argument_types.len() as u32,
            convention: self.convention(prelude.convention)?,
            tail: prelude.tail,
            attributes,
            bundles: self.function.bundles.drain(..).collect(),
        };
        Ok((self.module.call_sites.intern(site), result))
    }
}
