//! What can be settled only once the whole text has been read.

use irpad_ir::attributes::{AttrKind, AttrList, AttrSet, Attribute, Key, Payload};
use irpad_ir::{Align, Block, CallSite, Diagnostic, GlobalKind, MAX_NESTING, Name, Op};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use super::{GroupUse, MAX_ERRORS, State};
use crate::Parsed;

impl State {
    pub fn finish(mut self) -> Parsed {
        if !self.has_given_up() {
            self.settle_undefined_names();
            self.resolve_block_addresses();
            self.limit_struct_nesting();
        }
        if !self.incomplete && !self.has_given_up() {
            self.apply_attribute_groups();
            self.fill_in_alignments();
            irpad_ir::upgrade::module(&mut self.module, self.evidence.before_3_7);
            self.settle_dialect();
        }
        let gave_up = self.has_given_up();
        sort_by_key(&mut self.diagnostics, |diagnostic| diagnostic.span.start);
        if let Some(last) = self.diagnostics.last().filter(|_| gave_up) {
            let message = format!("reading stopped after {MAX_ERRORS} errors");
            self.diagnostics.push(Diagnostic::remark(last.span, message));
        }
        let module = (!self.incomplete && !gave_up).then_some(self.module);
        Parsed { module, diagnostics: self.diagnostics, undefined_locals: self.undefined_locals }
    }

    /// Those that stood before the end of their function have their blocks already.
    fn resolve_block_addresses(&mut self) {
        for (function, addressed) in std::mem::take(&mut self.addressed) {
            let Some(body) = self.module.body(function) else {
                if self.module.has_global(function) {
                    let message = "only a block of a defined function has an address";
                    self.reject(Diagnostic::error(addressed.labels[0].1, message));
                }
                continue;
            };
            let named = body.blocks().filter_map(|block| Some((body.name(block.into())?, block)));
            let blocks: FxHashMap<Name, Block> = named.collect();
            for &(label, span) in addressed.labels.iter().skip(body.addressed_blocks().len()) {
                let name = self.spell('%', label);
                let message = match label.name().map(|name| blocks.get(&name)) {
                    Some(Some(&block)) => {
                        self.module.edit(function).take_address(block);
                        continue;
                    }
                    Some(None) => format!("the function has no block '{name}'"),
                    None => format!(
                        "the address of '{name}' can be taken only before its function ends"
                    ),
                };
                self.reject(Diagnostic::error(span, message));
            }
        }
    }

    fn limit_struct_nesting(&mut self) {
        let types = &self.module.types;
        if let Some((ty, id)) = types.too_deep_struct() {
            let name = self.module.type_text(ty);
            let message =
                format!("'{name}' contains itself, or nests more than {MAX_NESTING} deep");
            self.reject(Diagnostic::error(types.struct_span(id), message));
        }
    }

    fn apply_attribute_groups(&mut self) {
        let mut sites = FxHashMap::default();
        for GroupUse { global, call, number, .. } in std::mem::take(&mut self.group_uses) {
            if !self.groups.contains_key(&number) {
                continue;
            } else if let Some(inst) = call {
                let op = self.module.edit(global).op(inst);
                let Some(old) = op.call_site() else { continue };
                let new = *sites.entry((old, number)).or_insert_with(|| {
                    let site = self.module.call_sites[old].clone();
                    let attributes =
                        self.list_with_group(site.attributes, self.groups[&number].clone());
                    self.module.call_sites.intern(CallSite { attributes, ..site })
                });
                self.module.edit(global).set_op(inst, op.with_call_site(new));
            } else {
                let mut changed = self.module.global(global).clone();
                let mut group = self.groups[&number].clone();
                match &mut changed.kind {
                    GlobalKind::Variable(v) => {
                        v.attributes = self.set_with_group(v.attributes, group)
                    }
                    GlobalKind::Function(function) => {
                        changed.align = take_alignment(&mut group).or(changed.align);
                        function.attributes = self.list_with_group(function.attributes, group);
                    }
                    GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => {}
                }
                *self.module.global_mut(global) = changed;
            }
        }
    }

    fn list_with_group(&mut self, list: AttrList, group: Vec<Attribute>) -> AttrList {
        let mut sets = self.module.attributes[list].clone();
        sets.function = self.set_with_group(sets.function, group);
        self.module.attributes.list(sets)
    }

    fn set_with_group(&mut self, set: AttrSet, group: Vec<Attribute>) -> AttrSet {
        let all = [self.module.attributes[set].to_vec(), group].concat();
        self.module.attributes.set(&all)
    }

    /// The verifier reports the types that have no size.
    fn fill_in_alignments(&mut self) {
        for (function, inst) in std::mem::take(&mut self.unaligned) {
            let mut editor = self.module.edit(function);
            let mut op = editor.op(inst);
            let operand_type = |index: usize| editor.type_of(editor.operands(inst)[index]);
            let natural = match op {
                Op::Alloca { allocated, .. } => editor.module.preferred_align(allocated),
                Op::Load(_) => editor.module.abi_align(editor.ty(inst)),
                Op::Store(_) => editor.module.abi_align(operand_type(0)),
                _ => editor.module.store_size(operand_type(1)).map(Align::covering),
            };
            if let Op::Alloca { align, .. } = &mut op {
                *align = natural.unwrap_or(Align::ONE);
            } else if let Some(access) = op.access_mut() {
                access.align = natural.unwrap_or(Align::ONE);
            }
            editor.set_op(inst, op);
        }
    }

    fn settle_dialect(&mut self) {
        self.module.set_dialect(self.evidence.dialect(self.options));
        if let (Some(wanted), Some((needed, span))) =
            (self.options.llvm_version, self.evidence.newest_spelling)
            && needed > wanted
        {
            let message =
                format!("this came with LLVM {needed}, so LLVM {wanted} may not read the output");
            let help = "newer flags and splats are written the old way; the rest is kept as it is";
            self.report(Diagnostic::warning(span, message).with_help(help));
        }
    }
}

/// A function's `align` may stand among its attributes, but is not one.
pub fn take_alignment(attributes: &mut Vec<Attribute>) -> Option<Align> {
    let place = attributes.iter().position(|found| found.key == Key::Known(AttrKind::Align))?;
    let Payload::Int(bytes) = attributes.remove(place).payload else { return None };
    Align::new(bytes)
}
