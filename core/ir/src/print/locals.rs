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
    /// The last function in which each name was taken, counting from 1.
    taken_in: IdMap<Name, u32>,
    functions: u32,
}

impl Locals {
    fn assign(&mut self, body: &Body, names: &Names) {
        self.functions += 1;
        self.params = vec![0; body.params().len()];
        self.blocks.clear();
        self.insts.clear();
        self.number_unnamed(body);
        self.tell_namesakes_apart(body, names);
    }

    fn number_unnamed(&mut self, body: &Body) {
        let in_blocks = body.blocks().flat_map(|block| {
            let results = body.insts(block).filter(|&inst| body.ty(inst) != Type::VOID);
            std::iter::once(block.into()).chain(results.map(Value::Inst))
        });
        let unnamed = body.params().chain(in_blocks).filter(|&value| body.name(value).is_none());
        unnamed.enumerate().for_each(|(number, value)| self.set(value, number as u32));
    }

    /// The oldest value keeps the bare name, so that passes never rename what the user wrote.
    fn tell_namesakes_apart(&mut self, body: &Body, names: &Names) {
        let insts = body.inst_ids().filter(|&inst| body.block_of(inst).is_some()).map(Value::Inst);
        let mut namesakes = Vec::new();
        for value in body.params().chain(insts).chain(body.blocks().map(Value::Block)) {
            if let Some(name) = body.name(value)
                && std::mem::replace(&mut self.taken_in[name], self.functions) == self.functions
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
                let taken = names.find(&text).is_some_and(|n| self.taken_in[n] == self.functions);
                if !taken && made.insert(text) {
                    break;
                }
            }
            self.set(value, *suffix);
        }
    }

    fn set(&mut self, value: Value, number: u32) {
        match value {
            Value::Param(index) => self.params[index as usize] = number,
            Value::Block(block) => self.blocks[block] = number,
            Value::Inst(inst) => self.insts[inst] = number,
            Value::Const(_) | Value::Wrapper(_) => {}
        }
    }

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
            (None, number) => self.number(number),
            (Some(name), 0) => self.identifier(name),
            (Some(name), suffix) => {
                self.identifier_text(&with_suffix(&self.module.names[name], suffix));
            }
        }
    }
}
