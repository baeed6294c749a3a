//! Gathers the lines under one banner into items, up to the first line that is not IR.

use rustc_hash::FxHashSet;

use super::store::{Store, Text};
use super::words::{contains, defined_name, is_name_byte, is_slot, names};

/// What was under a banner.
pub enum Dump {
    Module {
        items: Vec<Text>,
        definitions: Vec<Text>,
    },
    Functions(Vec<Text>),
    Loop,
    Machine,
    /// The old pass manager's node of the call graph for what is outside the module.
    OutsideWorld,
    Nothing,
    /// A diff, as `-print-changed=diff` writes them, or other output.
    Foreign,
    /// It stops in the middle.
    Torn,
    TooLarge,
}

pub struct Gatherer {
    items: Vec<Text>,
    definitions: Vec<Text>,
    /// The lines so far of an item that has several.
    open: Vec<u8>,
    is_in_body: bool,
    is_module: bool,
    /// The rest is other output.
    is_over: bool,
    /// What it is, if that is not IR that can be used.
    verdict: Option<Dump>,
    room: usize,
    mark: usize,
}

impl Gatherer {
    pub fn new(limit: usize, store: &Store) -> Self {
        let (items, definitions, open, verdict) = Default::default();
        let (is_in_body, is_module, is_over) = Default::default();
        let (room, mark) = (limit, store.mark());
        Self { items, definitions, open, is_in_body, is_module, is_over, verdict, room, mark }
    }

    /// Whether the line is a part of the dump's IR.
    pub fn take(&mut self, line: &[u8], store: &mut Store) -> bool {
        if self.is_over {
            return false;
        }
        let is_taken = match self.is_in_body {
            true => self.take_in_body(line, store),
            false => self.take_outside(line, store),
        };
        self.is_over |= !is_taken;
        match self.room.checked_sub(line.len() + 1) {
            Some(room) => self.room = room,
            None if is_taken => self.refuse(Dump::TooLarge),
            None => {}
        }
        is_taken
    }

    /// Whether the lines so far end within a function.
    pub fn is_in_function(&self) -> bool {
        self.is_in_body && !self.is_over
    }

    /// Gives up on the dump, unless it is over already.
    pub fn refuse(&mut self, why: Dump) {
        if !std::mem::replace(&mut self.is_over, true) {
            self.verdict = Some(why);
        }
    }

    fn take_in_body(&mut self, line: &[u8], store: &mut Store) -> bool {
        let label = line.iter().take_while(|&&byte| is_name_byte(byte)).count();
        let is_label = line[label..]
            .strip_prefix(b":")
            .is_some_and(|rest| rest.trim_ascii().first().is_none_or(|&byte| byte == b';'));
        if !is_label && !matches!(line.first(), None | Some(b' ' | b'\t' | b';' | b'"' | b'}')) {
            return false;
        }
        self.add(line);
        if line.starts_with(b"}") {
            self.is_in_body = false;
            self.close(store);
            self.definitions.extend(self.items.last());
        }
        true
    }

    fn take_outside(&mut self, line: &[u8], store: &mut Store) -> bool {
        let starts = |starts: &[&str]| starts.iter().any(|it| line.starts_with(it.as_bytes()));
        let is_first = self.items.is_empty();
        if is_first && starts(&["; Preheader:", "; Loop:"]) {
            self.refuse(Dump::Loop);
        } else if is_first && starts(&["# Machine code"]) {
            self.refuse(Dump::Machine);
        } else if is_first && starts(&["Printing <null> Function"]) {
            self.refuse(Dump::OutsideWorld);
        } else if starts(&["; ModuleID = "]) {
            // A second module is the compiler's own output.
            if !is_first {
                return false;
            }
            self.is_module = true;
            self.add(line);
            self.close(store);
        } else if starts(&["; Function Attrs: "]) {
            self.add(line);
        } else if starts(&["define "]) {
            self.is_in_body = true;
            self.add(line);
        } else if starts(&["declare "]) {
            self.add(line);
            self.close(store);
        } else if starts(&["source_filename = ", "target datalayout = ", "target triple = "])
            || starts(&["module asm ", "attributes #", "@", "%", "$", "!"])
                && (line[0] == b'm' || contains(line, " = "))
                && (self.is_module || self.definitions.is_empty())
        {
            self.is_module = true;
            self.add(line);
            self.close(store);
        } else {
            return line.is_empty()
                || starts(&[";", "uselistorder"])
                || is_first && starts(&[" (loop: "]);
        }
        true
    }

    fn add(&mut self, line: &[u8]) {
        self.open.extend_from_slice(line);
        self.open.push(b'\n');
    }

    fn close(&mut self, store: &mut Store) {
        self.items.push(store.keep(&self.open));
        self.open.clear();
    }

    /// `may_be_torn` if the compiler may have stopped between two items.
    pub fn finish(self, may_be_torn: bool, store: &mut Store) -> Dump {
        let is_torn = !self.open.is_empty()
            || may_be_torn && self.is_module && lacks_something(&self.items, store);
        if let Some(verdict) = self.verdict.or(is_torn.then_some(Dump::Torn)) {
            store.forget_since(self.mark);
            verdict
        } else if self.is_module {
            Dump::Module { items: self.items, definitions: self.definitions }
        } else if self.definitions.is_empty() {
            if self.is_over { Dump::Foreign } else { Dump::Nothing }
        } else {
            Dump::Functions(self.definitions)
        }
    }
}

fn lacks_something(items: &[Text], store: &Store) -> bool {
    let defined: FxHashSet<_> = items.iter().filter_map(|&it| defined_name(&store[it])).collect();
    let mut used = items.iter().flat_map(|&item| names(&store[item]));
    used.any(|name| (name[0] == b'@' || is_slot(name)) && !defined.contains(name))
}
