//! Makes a module of what people paste. Only a text that cannot be read as it is comes here.
//!
//! Each repair edits the text and leaves a warning. Every byte remembers where it came from, so
//! that positions still point into what the user has.

mod demangled;
mod loose;
mod pair;
mod surroundings;

use std::ops::Range;

use irpad_ir::{Diagnostic, Module, Span};
use irpad_syntax::without_bom;
use tiny_sort::stable::sort_by_key;

use crate::Request;

/// Nobody pastes more, and each byte takes five here.
const MAX_PASTE_BYTES: usize = 8 << 20;

type Edit = (Range<usize>, Vec<u8>);

#[derive(Clone)]
pub struct Paste {
    pub text: Vec<u8>,
    /// The offset in the source of each byte, and of the end.
    origins: Vec<u32>,
    notes: Vec<Diagnostic>,
}

impl Paste {
    /// `None` if there is nothing to repair.
    pub fn repair(source: &[u8], request: &Request) -> Option<Self> {
        let text = without_bom(Some(source).filter(|it| it.len() <= MAX_PASTE_BYTES)?).to_vec();
        let origins = ((source.len() - text.len()) as u32..=source.len() as u32).collect();
        let mut paste = Self { text, origins, notes: Vec::new() };
        surroundings::remove_margin(&mut paste);
        surroundings::keep_fenced_block(&mut paste);
        surroundings::remove_prompts(&mut paste);
        surroundings::remove_gutter(&mut paste);
        demangled::quote(&mut paste);
        pair::join(&mut paste);
        loose::wrap(&mut paste, request);
        (!paste.notes.is_empty()).then_some(paste)
    }

    /// Points all that was read from the repaired text at the source, and adds the notes.
    pub fn restore(self, module: Option<&mut Module>, diagnostics: &mut Vec<Diagnostic>) {
        for diagnostic in diagnostics.iter_mut() {
            diagnostic.span = self.origin(diagnostic.span.range());
            diagnostic.notes.iter_mut().for_each(|note| note.0 = self.origin(note.0.range()));
        }
        module.into_iter().for_each(|module| self.restore_module(module));
        diagnostics.splice(..0, self.notes);
    }

    fn restore_module(&self, module: &mut Module) {
        let restore = |span: &mut Span| *span = self.origin(span.range());
        for id in module.metadata.nodes() {
            restore(&mut module.metadata.node_mut(id).span);
        }
        for id in module.globals().collect::<Vec<_>>() {
            restore(&mut module.global_mut(id).span);
        }
        for function in module.definitions() {
            let mut body = module.edit(function);
            for inst in body.inst_ids() {
                let mut origin = body.origin(inst);
                restore(&mut origin.span);
                body.set_origin(inst, origin);
            }
            for block in body.blocks().collect::<Vec<_>>() {
                let span = self.origin(body.block_span(block).range());
                body.set_block_span(block, span);
            }
        }
    }

    fn origin(&self, range: Range<usize>) -> Span {
        let [start, end] = [range.start, range.end].map(|it| self.origins[it.min(self.text.len())]);
        Span { start, end }
    }

    /// Makes the edits and, if there are any, says so at the first.
    fn repair_with(&mut self, edits: Vec<Edit>, note: &str) -> Option<&mut Diagnostic> {
        let first = edits.first().map(|edit| self.origin(edit.0.clone()))?;
        self.apply(edits);
        self.notes.push(Diagnostic::warning(first, note));
        self.notes.last_mut()
    }

    /// An edit that overlaps an earlier one is left out.
    fn apply(&mut self, mut edits: Vec<Edit>) {
        sort_by_key(&mut edits, |edit| edit.0.start);
        let (mut text, mut origins, mut done) = (Vec::new(), Vec::new(), 0);
        for (range, replacement) in edits {
            let Some(kept) = self.text.get(done..range.start) else { continue };
            text.extend_from_slice(kept);
            text.extend_from_slice(&replacement);
            origins.extend_from_slice(&self.origins[done..range.start]);
            origins.resize(text.len(), self.origins[range.start]);
            done = range.end;
        }
        text.extend_from_slice(&self.text[done..]);
        origins.extend_from_slice(&self.origins[done..]);
        (self.text, self.origins) = (text, origins);
    }

    /// Each line without its end, and where it is.
    fn lines(&self) -> Vec<(&[u8], Range<usize>)> {
        let (mut lines, mut start) = (Vec::new(), 0);
        for line in self.text.split(|byte| matches!(byte, b'\n' | b'\r')) {
            lines.push((line, start..start + line.len()));
            start += line.len() + 1;
        }
        lines
    }
}

/// `starts` are separated by `|`.
fn starts_with_any(line: &[u8], starts: &str) -> bool {
    starts.split('|').any(|start| line.trim_ascii_start().starts_with(start.as_bytes()))
}

fn find(text: &[u8], piece: &str) -> Option<usize> {
    memchr::memmem::find(text, piece.as_bytes())
}
