//! Function headers and blocks.

use smallvec::SmallVec;

use super::{Entity, Printer, Sink};
use crate::{Block, Function, GlobalId, IdMap, Name, Op, Value};

/// Where LLVM starts the comment after a label.
const PREDECESSORS_COLUMN: usize = 50;

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn function(&mut self, id: GlobalId, sink: Sink) {
        let Some(function) = self.module.global(id).as_function() else { return };
        self.enter(id);
        self.attributes_comment(self.module.attributes[function.attributes].function);
        self.report(sink, Entity::Global(id), |printer| printer.function_header(id, function));
        let Some(body) = self.module.body(id) else { return };

        let mut predecessors = IdMap::<Block, SmallVec<[Block; 4]>>::default();
        for block in body.blocks() {
            body.successors(block).for_each(|successor| predecessors[successor].push(block));
        }
        self.push(" {\n");
        for block in body.blocks() {
            let is_entry = block == body.entry();
            if !is_entry || body.name(block.into()).is_some() {
                self.push_if(!is_entry, "\n");
                self.report(sink, Entity::Block(id, block), |printer| {
                    printer.label(block, (!is_entry).then(|| &predecessors[block][..]));
                });
                self.push("\n");
            }
            for inst in body.insts_with_debug(block) {
                self.push("  ");
                self.push_if(matches!(body.op(inst), Op::DebugRecord(_)), "  ");
                self.report(sink, Entity::Inst(id, inst), |printer| printer.inst(inst));
                self.push("\n");
            }
        }
        self.push("}");
    }

    fn label(&mut self, block: Block, predecessors: Option<&[Block]>) {
        let start = self.out.len();
        self.local(block.into());
        self.push(":");
        let Some(predecessors) = predecessors else { return };
        self.out.resize((start + PREDECESSORS_COLUMN).max(self.out.len() + 1), b' ');
        self.push(if predecessors.is_empty() { "; No predecessors!" } else { "; preds = " });
        self.list(predecessors.iter().rev().map(|&block| block.into()), Self::value);
    }

    fn function_header(&mut self, id: GlobalId, function: &Function) {
        let (global, signature) = (self.module.global(id), self.module.signature(id));
        let attributes = &self.module.attributes[function.attributes];
        let is_definition = self.module.body(id).is_some();
        if is_definition {
            self.word("define");
        } else {
            self.push("declare");
            self.attachments(global.attachments, " ");
            self.push(" ");
        }
        self.linkage(global);
        self.out.pop();
        self.convention(function.convention);
        self.attributes(attributes.result);
        self.push(" ");
        self.ty(signature.result);
        self.push(" ");
        self.global_name(id);
        self.push("(");
        self.list(signature.params.iter().enumerate(), |printer, (index, &ty)| {
            printer.ty(ty);
            printer.attributes(attributes.param(index));
            if is_definition {
                printer.push(" ");
                printer.value(Value::Param(index as u32));
            }
        });
        self.ellipsis(signature.varargs, signature.params.len());
        self.push(")");

        if let Some(unnamed_addr) = global.unnamed_addr {
            self.push(" ");
            self.push(unnamed_addr.keyword());
        }
        self.code_address_space(global.address_space);
        self.group_reference(attributes.function);
        self.optional_string(" section ", global.section);
        self.optional_string(" partition ", global.partition);
        self.comdat_reference(global, " ");
        if let Some(align) = global.align {
            self.push(" align ");
            self.number(align.bytes());
        }
        self.optional_string(" gc ", function.gc);
        let constants = [
            (" prefix ", function.prefix),
            (" prologue ", function.prologue),
            (" personality ", function.personality),
        ];
        for (keyword, constant) in constants {
            if let Some(constant) = constant {
                self.push(keyword);
                self.typed_constant(constant);
            }
        }
        if is_definition {
            self.attachments(global.attachments, " ");
        }
    }

    pub(super) fn convention(&mut self, convention: Option<Name>) {
        if let Some(convention) = convention {
            self.push(" ");
            self.verbatim(convention);
        }
    }

    /// The address space of a function or callee, unless both it and the default are zero.
    pub(super) fn code_address_space(&mut self, space: u32) {
        if space != 0 || self.module.data_layout().program_space != 0 {
            self.push(" ");
            self.address_space(space);
        }
    }
}
