//! The constraints of inline assembly, against the call that runs it.

use super::checker::{BodyChecker, Verdict, counted};
use crate::attributes::AttrKind;
use crate::{CallOperands, InlineAsm, Op, Signature, Type};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Output,
    Input,
    Label,
    Clobber,
}

struct Constraint {
    role: Role,
    /// `*`: the operand is passed by address, even if it is an output.
    indirect: bool,
}

impl BodyChecker<'_, '_> {
    pub fn inline_asm(
        &self,
        op: Op,
        call: CallOperands,
        asm: &InlineAsm,
        signature: &Signature,
    ) -> Verdict {
        let constraints = parse(&self.module.names.lossy(asm.constraints))?;
        let count = |role| constraints.iter().filter(|it| it.role == role && !it.indirect).count();
        require!(!signature.varargs, "inline assembly cannot take variable arguments");
        require!(!asm.unwind || !matches!(op, Op::CallBr(_)), "'callbr' cannot unwind");
        let outputs = count(Role::Output);
        let results = match self.types.fields(signature.result) {
            Some(fields) => Some(fields.len()).filter(|&count| count > 1),
            None => Some(usize::from(signature.result != Type::VOID)),
        };
        require!(
            results == Some(outputs) || (results, outputs) == (Some(0), 1),
            "the constraints name {}, but the call gives {}",
            counted(outputs, "output"),
            self.type_text(signature.result)
        );
        let passed = || constraints.iter().filter(|it| it.role == Role::Input || it.indirect);
        require!(
            passed().count() == call.arguments.len(),
            "the constraints name {}, but the call passes {}",
            counted(passed().count(), "input"),
            call.arguments.len()
        );
        let list = &self.module.attributes[call.site.attributes];
        for (index, constraint) in passed().enumerate() {
            let number = index + 1;
            let has_type = self.module.attributes.has(list.param(index), AttrKind::ElementType);
            // Before LLVM 14 the pointee said what `elementtype` says now.
            let is_described = has_type || self.module.dialect().is_typed();
            require!(
                !constraint.indirect || self.is_pointer(signature.params[index]) && is_described,
                "argument {number} has a '*' constraint, so it must be a pointer with 'elementtype'"
            );
            require!(
                constraint.indirect || !has_type,
                "argument {number} has 'elementtype', so its constraint must have a '*'"
            );
        }
        let labels = count(Role::Label);
        let targets = if let Op::CallBr(_) = op { call.targets.len() - 1 } else { 0 };
        // LLVM 14 passes the labels as `blockaddress` arguments instead.
        require!(
            labels == targets || labels == 0 && !self.is_at_least(15),
            "the constraints name {}, but the call has {}",
            counted(labels, "label"),
            counted(targets, "indirect target")
        );
        Ok(())
    }
}

fn parse(text: &str) -> Verdict<Vec<Constraint>> {
    let mut constraints: Vec<Constraint> = Vec::new();
    let (mut past_outputs, mut in_clobbers) = (false, false);
    for piece in text.split(',').filter(|_| !text.is_empty()) {
        let (role, rest) = match piece.split_at_checked(1) {
            Some(("=", rest)) => (Role::Output, rest),
            Some(("~", rest)) => (Role::Clobber, rest),
            Some(("!", rest)) => (Role::Label, rest),
            _ => (Role::Input, piece),
        };
        let codes = rest.trim_start_matches(['*', '&', '%']);
        require!(
            !codes.is_empty()
                && (role == Role::Output || !rest.starts_with('&'))
                && !rest.starts_with("&&")
                && codes.rfind('{') <= codes.rfind('}')
                && (role != Role::Clobber || rest.starts_with('{')),
            "{piece:?} is not a constraint"
        );
        if let Ok(tied) = codes.parse::<usize>() {
            require!(
                role == Role::Input
                    && constraints.get(tied).is_some_and(|other| other.role == Role::Output),
                "the constraint {piece:?} must be an input that is tied to an earlier output"
            );
        }
        require!(
            (role == Role::Clobber || !in_clobbers) && (role != Role::Output || !past_outputs),
            "the constraint {piece:?} is out of order: outputs come first and clobbers last"
        );
        past_outputs |= role != Role::Output;
        in_clobbers |= role == Role::Clobber;
        constraints.push(Constraint { role, indirect: rest.starts_with('*') });
    }
    Ok(constraints)
}
