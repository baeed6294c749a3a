//! Attributes and their numbered groups.

use super::{Printer, globals_in_print_order};
use crate::GlobalKind;
use crate::attributes::{AttrKind, AttrSet, Attribute, Key, Payload};

impl Printer<'_> {
    /// As in LLVM, globals get their numbers before any call does.
    pub(super) fn number_attribute_groups(&mut self) {
        for id in globals_in_print_order(self.module) {
            let set = match &self.module.global(id).kind {
                GlobalKind::Variable(variable) => variable.attributes,
                GlobalKind::Function(f) => self.module.attributes[f.attributes].function,
                _ => continue,
            };
            if set != AttrSet::EMPTY {
                self.group_number(set);
            }
        }
    }

    /// ` #0`, unless the set is empty.
    pub(super) fn group_reference(&mut self, set: AttrSet) {
        if set != AttrSet::EMPTY {
            self.push(" #");
            let number = self.group_number(set);
            self.number(number);
        }
    }

    pub(super) fn attribute_group(&mut self, set: AttrSet) {
        self.push("attributes");
        self.group_reference(set);
        self.push(" = {");
        for &attribute in &self.module.attributes[set] {
            self.push(" ");
            match (attribute.key, attribute.payload) {
                (Key::Known(kind @ (AttrKind::Align | AttrKind::AlignStack)), Payload::Int(n)) => {
                    self.push(kind.keyword());
                    self.push("=");
                    self.number(n);
                }
                _ => self.attribute(attribute),
            }
        }
        self.push(" }");
    }

    /// Each attribute, after a space.
    pub(super) fn attributes(&mut self, set: AttrSet) {
        for &attribute in &self.module.attributes[set] {
            self.push(" ");
            self.attribute(attribute);
        }
    }

    /// The line above a function that spells out the keywords of its group.
    pub(super) fn attributes_comment(&mut self, set: AttrSet) {
        let attributes = self.module.attributes[set].iter();
        let mut known = attributes.filter(|found| matches!(found.key, Key::Known(_))).peekable();
        if known.peek().is_some() {
            self.push("; Function Attrs:");
            for &attribute in known {
                self.push(" ");
                self.attribute(attribute);
            }
            self.push("\n");
        }
    }

    fn attribute(&mut self, Attribute { key, payload }: Attribute) {
        match key {
            Key::Known(kind) => self.push(kind.keyword()),
            Key::Text(text) => self.string(text),
        }
        match payload {
            Payload::None => {}
            Payload::Text(value) => self.optional_string("=", Some(value)),
            Payload::Int(bytes) if key == Key::Known(AttrKind::Align) => {
                self.push(" ");
                self.number(bytes);
            }
            Payload::Int(number) => self.parenthesised(|printer| printer.number(number)),
            Payload::Type(ty) => self.parenthesised(|printer| printer.ty(ty)),
            Payload::Word(word) => self.parenthesised(|printer| printer.verbatim(word)),
            Payload::Memory(effects) => self.push(&format!("({effects})")),
            Payload::Captures(info) => self.push(&format!("({info})")),
            Payload::FpClass(classes) => self.push(&format!("({classes})")),
            Payload::AllocKind(kind) => self.push(&format!("({kind})")),
            Payload::Pair(first, None) => self.push(&format!("({first})")),
            Payload::Pair(first, Some(second)) => self.push(&format!("({first},{second})")),
            Payload::Ranges(ranges) => self.parenthesised(|printer| {
                let ranges = printer.module.attributes.ranges[ranges].iter();
                printer
                    .list(ranges, |printer, (low, high)| printer.push(&format!("({low}, {high})")));
            }),
            Payload::Range(low, high) => self.parenthesised(|printer| {
                printer.ty(printer.module.constants[low].ty);
                printer.push(" ");
                let bounds = [low, high].into_iter().filter_map(|b| printer.module.as_int(b));
                printer.list(bounds, |printer, bound| printer.push(&bound.to_string()));
            }),
        }
    }

    fn parenthesised(&mut self, print: impl FnOnce(&mut Self)) {
        self.push("(");
        print(self);
        self.push(")");
    }

    fn group_number(&mut self, set: AttrSet) -> u32 {
        *self.group_numbers[set].get_or_insert_with(|| {
            self.groups.push(set);
            self.groups.len() as u32 - 1
        })
    }
}
