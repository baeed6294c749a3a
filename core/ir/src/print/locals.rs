//! The names and numbers of a function's parameters, blocks and results.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use crate::{Block, Body, GlobalId, IdMap, Inst, Name, Names, Type, Value};

/// For a value without a name, its number. For a named one, the number added to tell it from an
/// older value of that name, or zero.
#[derive(Default)]
pub(super) struct Locals {
    params: Vec<u32>,
    blocks: IdMap<Block, u32>,
    insts: IdMap<Inst, u32>,
    /// The last walk over a function in which each name was taken, counting from 1.
    taken_in: IdMap<Name, u32>,
    round: u32,
}

impl Locals {
    fn assign(&mut self, body: &Body, names: &Names) {
        self.round += 1;
        self.params.clear();
        self.params.resize(body.params().len(), 0);
        self.blocks.clear();
        self.insts.clear();
        if self.number_unnamed(body) {
            self.tell_namesakes_apart(body, names);
        }
    }

    /// Whether any two of the others have the same name.
    fn number_unnamed(&mut self, body: &Body) -> bool {
        let (mut next, mut has_namesakes) = (0, false);
        let mut note = |value| match body.name(value) {
            Some(name) => has_namesakes |= !self.take(name),
            None => {
                self.set(value, next);
                next += 1;
            }
        };
        body.params().for_each(&mut note);
        for block in body.blocks() {
            note(block.into());
            let results = body.insts_with_debug(block).filter(|&inst| body.ty(inst) != Type::VOID);
            results.for_each(|inst| note(inst.into()));
        }
        has_namesakes
    }

    /// Whether the name was still free.
    fn take(&mut self, name: Name) -> bool {
        std::mem::replace(&mut self.taken_in[name], self.round) != self.round
    }

    /// The oldest value keeps the bare name, so that passes never rename what the user wrote.
    fn tell_namesakes_apart(&mut self, body: &Body, names: &Names) {
        self.round += 1;
        let insts = body.inst_ids().filter(|&inst| body.block_of(inst).is_some()).map(Value::Inst);
        let mut namesakes = Vec::new();
        for value in body.params().chain(insts).chain(body.blocks().map(Value::Block)) {
            if let Some(name) = body.name(value)
                && !self.take(name)
            {
                namesakes.push((value, name));
            }
        }
        let mut last_suffix = FxHashMap::<Name, u32>::default();
        let mut made = FxHashSet::default();
        for (value, name) in namesakes {
            let suffix = last_suffix.entry(name).or_default();
            loop {
                *suffix += 1;
                let text = with_suffix(&names[name], *suffix);
                let taken = names.find(&text).is_some_and(|n| self.taken_in[n] == self.round);
                if !taken && made.insert(text) {
                    break;
                }
            }
            self.set(value, *suffix);
        }
    }

    #[inline]
    fn set(&mut self, value: Value, number: u32) {
        match value {
            Value::Param(index) => self.params[index as usize] = number,
            Value::Block(block) => self.blocks[block] = number,
            Value::Inst(inst) => self.insts[inst] = number,
            Value::Const(_) | Value::Wrapper(_) => {}
        }
    }

    #[inline]
    fn get(&self, value: Value) -> u32 {
        match value {
            Value::Param(index) => self.params[index as usize],
            Value::Block(block) => self.blocks[block],
            Value::Inst(inst) => self.insts[inst],
            Value::Const(_) | Value::Wrapper(_) => 0,
        }
    }
}

fn with_suffix(name: &[u8], suffix: u32) -> Vec<u8> {
    [name, itoa::Buffer::new().format(suffix).as_bytes()].concat()
}

impl<'m> Printer<'m> {
    /// Makes the locals of `function` the ones that are printed.
    pub(super) fn enter(&mut self, function: GlobalId) {
        if self.function.is_none_or(|(current, _)| current != function)
            && let Some(body) = self.module.body(function)
        {
            self.function = Some((function, body));
            self.locals.assign(body, &self.module.names);
        }
    }

    pub(super) fn body(&self) -> &'m Body {
        self.function.expect("a function has been entered").1
    }

    /// A local without its `%`.
    pub(super) fn local(&mut self, value: Value) {
        match (self.body().name(value), self.locals.get(value)) {
            (None, number) => self.small_number(number.into()),
            (Some(name), 0) => self.identifier(name),
            (Some(name), suffix) => {
                self.identifier_text(&with_suffix(&self.module.names[name], suffix));
            }
        }
    }
}
