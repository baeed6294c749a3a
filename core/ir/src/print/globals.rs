//! The module's header, and globals other than functions.

use super::{Drain, Printer};
use crate::{
    Comdat, Const, ConstKind, Global, GlobalId, GlobalKind, Linkage, ThreadLocal, Variable,
    Visibility,
};

impl Printer<'_> {
    pub(super) fn header(&mut self, drain: Drain) {
        let header = self.module.header();
        let layout = Some(self.module.data_layout().text().as_bytes());
        let text = |name| &self.module.names[name];
        let lines = [
            ("source_filename = ", header.source_filename.map(text)),
            ("target datalayout = ", layout),
            ("target triple = ", header.triple.map(text)),
        ];
        for (start, value) in lines {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                self.push(start);
                self.quoted(value);
                self.push("\n");
            }
        }
        self.section(drain, &header.assembly, |printer, &line| {
            printer.optional_string("module asm ", Some(line));
        });
    }

    pub(super) fn comdat(&mut self, comdat: &Comdat) {
        self.push("$");
        self.identifier(comdat.name);
        self.push(" = comdat ");
        self.push(comdat.kind.keyword());
    }

    pub(super) fn global_name(&mut self, id: GlobalId) {
        self.push("@");
        match self.module.global(id).name {
            Some(name) => self.identifier(name),
            None => self.number(self.global_numbers[id]),
        }
    }

    pub(super) fn global(&mut self, id: GlobalId) {
        let global = self.module.global(id);
        self.global_name(id);
        self.push(" = ");
        let is_declaration = global.as_variable().is_some_and(|v| v.initializer.is_none());
        self.push_if(is_declaration && global.linkage == Linkage::External, "external ");
        self.linkage(global);
        match global.thread_local {
            None => {}
            Some(ThreadLocal::GeneralDynamic) => self.word("thread_local"),
            Some(model) => self.push(&format!("thread_local({}) ", model.keyword())),
        }
        if let Some(unnamed_addr) = global.unnamed_addr {
            self.word(unnamed_addr.keyword());
        }
        match &global.kind {
            GlobalKind::Variable(variable) => self.variable(global, variable),
            GlobalKind::Alias { aliasee } => self.indirect_symbol(global, "alias", *aliasee),
            GlobalKind::IFunc { resolver } => self.indirect_symbol(global, "ifunc", *resolver),
            GlobalKind::Function(_) => unreachable!("functions are printed apart"),
        }
    }

    /// The words that every global starts with, each with a space after it.
    pub(super) fn linkage(&mut self, global: &Global) {
        if global.linkage != Linkage::External {
            self.word(global.linkage.keyword());
        }
        let hidden = global.visibility != Visibility::Default;
        let implied = global.linkage.is_local() || hidden && global.linkage != Linkage::ExternWeak;
        self.push_if(global.dso_local && !implied, "dso_local ");
        if hidden {
            self.word(global.visibility.keyword());
        }
        if let Some(storage) = global.dll_storage {
            self.word(storage.keyword());
        }
    }

    pub(super) fn comdat_reference(&mut self, global: &Global, before: &str) {
        let Some(comdat) = global.comdat else { return };
        self.push(before);
        self.push("comdat");
        if global.name != Some(comdat) {
            self.push("($");
            self.identifier(comdat);
            self.push(")");
        }
    }

    fn variable(&mut self, global: &Global, variable: &Variable) {
        if global.address_space != 0 {
            self.address_space(global.address_space);
            self.push(" ");
        }
        self.push_if(variable.externally_initialized, "externally_initialized ");
        self.word(if variable.constant { "constant" } else { "global" });
        self.ty(global.value_type);
        if let Some(initializer) = variable.initializer {
            self.push(" ");
            self.constant(initializer);
        }
        self.optional_string(", section ", global.section);
        self.optional_string(", partition ", global.partition);
        self.optional_string(", code_model ", variable.code_model);
        for sanitizer in &variable.sanitizers {
            self.push(", ");
            self.push(sanitizer.keyword());
        }
        self.comdat_reference(global, ", ");
        if let Some(align) = global.align {
            self.align(align);
        }
        self.attachments(global.attachments, ", ");
        self.group_reference(variable.attributes);
    }

    fn indirect_symbol(&mut self, global: &Global, keyword: &str, target: Const) {
        self.word(keyword);
        self.ty(global.value_type);
        self.push(", ");
        // LLVM reads these expressions here without a type, and prints them so.
        match &self.module.constants[target].kind {
            ConstKind::Expr(_) => self.constant(target),
            _ => self.typed_constant(target),
        }
        self.optional_string(", partition ", global.partition);
        self.attachments(global.attachments, ", ");
    }
}
