//! The names of one function: parameters, results and blocks share them.
//!
//! A value that is used before it is defined gets its instruction at once, and the definition
//! fills that in.

use irpad_ir::{
    Block, Body, Diagnostic, GlobalId, Inst, InstData, Label, Op, Origin, Position, Span, Type,
    Value, closest_match,
};
use tiny_sort::stable::sort_by_key;

use super::locals::{Local, Locals};
use super::{State, next_number, redefinition};

#[derive(Default)]
pub struct Scope {
    pub function: Option<GlobalId>,
    pub body: Body,
    /// The block that has yet to get its terminator.
    pub block: Option<Block>,
    /// An instruction was skipped, so the numbering and the end of its block are in doubt.
    pub damaged: bool,
    locals: Locals,
    undefined: usize,
    next_number: u32,
}

impl State {
    pub fn begin_function(&mut self, function: GlobalId) {
        let scope = &mut self.scope;
        scope.body.clear();
        scope.locals.clear();
        (scope.function, scope.block, scope.damaged) = (Some(function), None, false);
        (scope.undefined, scope.next_number) = (0, 0);
    }

    pub fn end_function(&mut self) {
        let Some(function) = self.scope.function.take() else { return };
        for (label, span) in self.addressed.get(&function).map_or(Vec::new(), |a| a.labels.clone())
        {
            if let Value::Block(block) = self.use_local(label, Type::LABEL, span) {
                self.scope.body.take_address(block);
            }
        }
        if self.scope.undefined > 0 {
            self.report_undefined_locals();
        }
        self.module.set_body(function, self.scope.body.clone());
    }

    #[inline(always)]
    pub fn use_local(&mut self, label: Label, ty: Type, span: Span) -> Value {
        match self.scope.locals.get(label).and_then(|local| local.value) {
            Some(value) if self.module.type_of(&self.scope.body, value) == ty => value,
            _ => self.use_unexpected_local(label, ty, span),
        }
    }

    /// One that is not yet defined, or not with this type.
    fn use_unexpected_local(&mut self, label: Label, ty: Type, span: Span) -> Value {
        let Scope { locals, body, undefined, .. } = &mut self.scope;
        let Some(&local) = locals.get(label) else {
            let value = match ty {
                Type::LABEL => body.create_block(label.name(), span).into(),
                _ => body.create(InstData::new(Op::Unreachable, ty), &[], span.into()).into(),
            };
            *undefined += 1;
            locals.insert(Local { label, value: Some(value), span, defined: false });
            return value;
        };
        if let Some(value) = local.value {
            let known = self.module.type_of(body, value);
            if let (Value::Inst(inst), true) = (value, self.pending_type == Some(known)) {
                body.set_data(inst, InstData { ty, ..body.data(inst) });
                return value;
            }
            self.report(self.type_mismatch(
                &self.spell('%', label),
                (known, local.span),
                (ty, span),
            ));
        }
        self.incomplete |= ty == Type::LABEL;
        self.module.const_poison(ty).into()
    }

    pub fn define_param(&mut self, label: Option<Label>, ty: Type, span: Span) {
        let (label, _) = self.claim(label, ty, span);
        let value = self.scope.body.add_param(ty, label.name());
        self.bind(label, Some(value), span);
    }

    /// Starts a block, which instructions then go into.
    pub fn define_block(&mut self, label: Option<Label>, span: Span) -> Block {
        let (label, promised) = self.claim(label, Type::LABEL, span);
        let body = &mut self.scope.body;
        let promised = promised.and_then(Value::as_block);
        let block = promised.unwrap_or_else(|| body.create_block(label.name(), span));
        body.set_block_span(block, span);
        body.place_block(block, None);
        self.scope.block = Some(block);
        self.bind(label, Some(block.into()), span);
        block
    }

    /// Appends an instruction to the current block, or to a new one without a label.
    pub fn define_inst(
        &mut self,
        name: Option<(Label, Span)>,
        data: InstData,
        operands: &[Value],
        origin: Origin,
    ) -> Inst {
        let block = self.scope.block.unwrap_or_else(|| self.define_block(None, origin.span));
        let span = name.map_or(origin.span, |(_, span)| span);
        let claimed = (data.ty != Type::VOID).then(|| self.claim(name.map(|n| n.0), data.ty, span));
        let body = &mut self.scope.body;
        let inst = match claimed {
            Some((_, Some(Value::Inst(promised)))) => {
                body.set_data(promised, InstData { ty: body.ty(promised), ..data });
                body.set_operands(promised, operands);
                body.set_origin(promised, origin);
                promised
            }
            _ => body.create(data, operands, origin),
        };
        body.place(inst, Position::End(block));
        if let Some((label, _)) = claimed {
            body.set_name(inst.into(), label.name());
            self.bind(label, Some(inst.into()), span);
        }
        if data.op.is_terminator() {
            self.scope.block = None;
        }
        inst
    }

    /// Appends an instruction that an old spelling implies, and that no name in the text refers to.
    pub fn insert_helper(
        &mut self,
        data: InstData,
        operands: &[Value],
        span: Span,
        name: &str,
    ) -> Inst {
        let block = self.scope.block.unwrap_or_else(|| self.define_block(None, span));
        let body = &mut self.scope.body;
        let inst = body.create(data, operands, span.into());
        body.place(inst, Position::End(block));
        body.set_name(inst.into(), Some(self.module.names.intern(name)));
        inst
    }

    /// Keeps the uses of a value whose definition had an error from being errors too.
    pub fn excuse_local(&mut self, label: Label, span: Span) {
        if self.scope.locals.get(label).is_none_or(|local| !local.defined) {
            self.bind(label, None, span);
        }
    }

    /// The label that a definition takes, and the value that earlier uses were given for it.
    #[inline(always)]
    fn claim(&mut self, label: Option<Label>, ty: Type, span: Span) -> (Label, Option<Value>) {
        let is_empty =
            |label: &Label| label.name().is_some_and(|n| self.module.names[n].is_empty());
        let label = label.filter(|label| !is_empty(label));
        let label = label.unwrap_or(Label::Number(self.scope.next_number));
        if let Label::Number(number) = label {
            if number >= self.scope.next_number {
                self.scope.next_number = number.saturating_add(1);
            } else if !self.scope.damaged {
                self.reject_number(number, span);
            }
        }
        (label, self.scope.locals.get(label).copied().and_then(|it| self.redeem(it, ty, span)))
    }

    #[cold]
    fn reject_number(&mut self, number: u32, span: Span) {
        let error = next_number(&format!("%{number}"), number, &mut self.scope.next_number, span);
        error.into_iter().for_each(|error| self.reject(error));
        self.scope.damaged = true;
    }

    /// The value that uses of a label were given, if a definition of this type can take it over.
    fn redeem(&mut self, earlier: Local, ty: Type, span: Span) -> Option<Value> {
        let Local { label, value, span: earlier_span, defined } = earlier;
        let value = value?;
        let used_as = self.module.type_of(&self.scope.body, value);
        if !defined && (used_as == ty || self.pending_type == Some(ty) && used_as != Type::LABEL) {
            return Some(value);
        }
        let name = self.spell('%', label);
        if !defined {
            self.report(self.type_mismatch(&name, (ty, span), (used_as, earlier_span)));
            self.discard_promise(value);
        } else if label.name().is_some() {
            self.reject(redefinition(&name, span, earlier_span));
        }
        None
    }

    #[inline(always)]
    fn bind(&mut self, label: Label, value: Option<Value>, span: Span) {
        let earlier = self.scope.locals.insert(Local { label, value, span, defined: true });
        self.scope.undefined -= usize::from(earlier.is_some_and(|local| !local.defined));
    }

    /// Puts poison where a value was used that will never be defined.
    fn discard_promise(&mut self, value: Value) {
        let ty = self.module.type_of(&self.scope.body, value);
        self.incomplete |= ty == Type::LABEL;
        self.scope.body.replace_all(value, self.module.const_poison(ty).into());
    }

    fn report_undefined_locals(&mut self) {
        let (defined, mut undefined): (Vec<Local>, Vec<Local>) =
            self.scope.locals.all().iter().partition(|local| local.defined);
        sort_by_key(&mut undefined, |local| local.span);
        let is_block = |local: &Local| matches!(local.value, Some(Value::Block(_)));
        for local @ Local { label, .. } in undefined {
            if let Some(value) = local.value {
                let ty = self.module.type_of(&self.scope.body, value);
                self.undefined_locals.push((local.span, self.module.type_text(ty)));
                self.discard_promise(value);
            }
            if self.has_given_up() || self.scope.damaged && label.name().is_none() {
                continue;
            }
            let name = self.spell('%', label);
            let alike = defined.iter().filter(|other| {
                other.label.name().is_some() && is_block(other) == is_block(&local)
            });
            let suggestion = closest_match(&name, alike.map(|it| self.spell('%', it.label)));
            let what = if is_block(&local) { "block" } else { "value" };
            let error =
                Diagnostic::error(local.span, format!("the {what} '{name}' is not defined"));
            self.report(error.with_suggestion(suggestion.filter(|_| label.name().is_some())));
        }
    }
}
