//! Taking metadata off instructions and globals.

use super::Editor;
use crate::metadata::{Attachment, Attachments};
use crate::{GlobalId, Module, Origin};

/// Attachments other than `!dbg` that hold debug info.
const DEBUG_KINDS: [&[u8]; 3] = [b"dbg", b"DIAssignID", b"heapallocsite"];

impl Module {
    pub fn retain_global_attachments(
        &mut self,
        id: GlobalId,
        keep: impl Fn(&Module, Attachment) -> bool,
    ) {
        let old = self.global(id).attachments;
        let new = self.retained(old, keep);
        if new != old {
            self.global_mut(id).attachments = new;
        }
    }

    /// Takes the debug info off a global, and out of its body if it has one.
    pub fn strip_debug_info(&mut self, id: GlobalId) {
        let keep =
            |module: &Module, found: Attachment| !DEBUG_KINDS.contains(&&module.names[found.kind]);
        self.retain_global_attachments(id, keep);
        let Some(body) = self.body(id) else { return };
        let insts: Vec<_> = body.all_insts_with_debug().collect();
        let mut editor = self.edit(id);
        editor.retain_attachments(keep);
        for inst in insts {
            if editor.op(inst).is_debug() {
                editor.remove(inst);
            } else if let Origin { span, debug_location: Some(_) } = editor.origin(inst) {
                editor.set_origin(inst, span.into());
            }
        }
    }

    fn retained(
        &mut self,
        list: Attachments,
        keep: impl Fn(&Module, Attachment) -> bool,
    ) -> Attachments {
        let kept: Vec<_> =
            self.metadata[list].iter().copied().filter(|&found| keep(self, found)).collect();
        self.metadata.attachments(&kept)
    }
}

impl Editor<'_> {
    /// Filters the attachments of every instruction. Debug locations are not among those.
    pub fn retain_attachments(&mut self, keep: impl Fn(&Module, Attachment) -> bool) {
        for inst in self.all_insts_with_debug().collect::<Vec<_>>() {
            let old = self.attachments(inst);
            let new = self.module.retained(old, &keep);
            if new != old {
                self.set_attachments(inst, new);
            }
        }
    }
}
