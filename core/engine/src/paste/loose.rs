//! Instructions or blocks without a `define` get a function around them.
//!
//! ```llvm
//! define i1 @paste(i8 %x) {      ; a value that is only used is a parameter
//! paste:
//!   %c = icmp eq i8 %x, 0        ; the paste
//!   ret i1 %c                    ; the last result, which keeps the code alive
//! }
//! ```
//!
//! A block that is only branched to calls `@paste.exit` and returns. One that only a phi names
//! branches to the phi's block.

use std::ops::Range;

use irpad_ir::{Module, Op, Severity, Type};
use irpad_syntax::{Options, TokenKind, tokens};

use super::pair::is_arrow;
use super::{Edit, Paste, find, starts_with_any};
use crate::Request;
use crate::load::options_of;

const MAX_FREE_NAMES: usize = 1000;
const FIRST_BLOCK: &str = "paste";
const TERMINATORS: &str = "ret |br |switch |unreachable|resume |indirectbr |to label |]";

/// One function that is to be made.
struct Side {
    name: &'static str,
    range: Range<usize>,
    /// It ends with a terminator.
    is_closed: bool,
    result_type: String,
    /// It returns the last result that it has.
    returns_last: bool,
}

/// A name that is used and not defined.
struct Free {
    name: String,
    /// `label` for a block.
    ty: String,
    /// For a block that a phi names, the phi's block.
    successor: Option<String>,
}

impl Free {
    fn is_exit(&self) -> bool {
        self.ty == "label" && self.successor.is_none()
    }
}

pub fn wrap(paste: &mut Paste, request: &Request) {
    let Some((mut sides, mut edits)) = sides_of(paste) else { return };
    let mut options = options_of(request);
    options.fragment = true;
    let read = |sides: &[Side], free: &[Free]| {
        let mut trial = paste.clone();
        trial.apply([wrapping(paste, sides, free), edits.clone()].concat());
        read(&trial.text, options)
    };
    let free = read(&sides, &[]).1;
    if let Some(module) = read(&sides, &free).0 {
        sides.iter_mut().for_each(|side| side.choose_result(&module));
    }
    edits.splice(..0, wrapping(paste, &sides, &free));
    let note = match sides.len() {
        1 => "these instructions are read as a function, whose parameters are their free values",
        _ => "the two sides of '=>' are read as @src and @tgt, of their free values",
    };
    if let Some(note) =
        paste.repair_with(edits, note).filter(|_| !request.fragment && sides.len() == 1)
    {
        (note.severity, note.message) =
            (Severity::Error, "these instructions have no 'define'".into());
        note.help = Some("with --fragment they are read as a function of their free values".into());
    }
}

/// The instructions, or those before and after an arrow, and edits that remove what is in the way.
fn sides_of(paste: &Paste) -> Option<(Vec<Side>, Vec<Edit>)> {
    let (mut sides, mut edits) = (Vec::<Side>::new(), Vec::new());
    let (mut has_code, mut is_open) = (false, false);
    for (line, range) in paste.lines() {
        let is_item = starts_with_any(line, "declare |attributes |target |source_filename |@|!|$")
            || find(line, " = type ").is_some();
        if starts_with_any(line, "define ") {
            return None;
        } else if is_arrow(line) || line.trim_ascii() == b"}" {
            is_open &= !is_arrow(line);
            edits.push((range, Vec::new()));
        } else if !is_item && tokens(line).next().is_some() {
            has_code |= starts_with_any(line, "%|store |call |tail call |br |ret ");
            if !std::mem::replace(&mut is_open, true) {
                let (name, result_type) = (*["paste", "tgt"].get(sides.len())?, "void".to_owned());
                sides.iter_mut().for_each(|first| first.name = "src");
                sides.push(Side {
                    name,
                    range: range.clone(),
                    is_closed: false,
                    result_type,
                    returns_last: false,
                });
            }
            let side = sides.last_mut()?;
            (side.range.end, side.is_closed) = (range.end, starts_with_any(line, TERMINATORS));
        }
    }
    has_code.then_some((sides, edits))
}

fn read(text: &[u8], options: Options) -> (Option<Module>, Vec<Free>) {
    let (parsed, mut free) = (irpad_syntax::parse(text, options), Vec::<Free>::new());
    let spell = |range: Range<usize>| String::from_utf8_lossy(&text[range]).into_owned();
    for (span, ty) in parsed.undefined_locals.into_iter().take(MAX_FREE_NAMES) {
        let name = spell(span.range());
        if !free.iter().any(|it| it.name == name) {
            free.push(Free { name, ty, successor: None });
        }
    }
    let (mut block, mut last) = (0..0, 0..0);
    for (kind, range) in tokens(text) {
        if kind == TokenKind::Label {
            block = range.start..range.end - 1;
        } else if kind == TokenKind::Punctuation(b']')
            && !text[..last.start].ends_with(b"label ")
            && let Some(from) = free.iter_mut().find(|it| it.name.as_bytes() == &text[last.clone()])
        {
            from.successor = Some(spell(block.clone()));
        }
        last = range;
    }
    (parsed.module, free)
}

impl Side {
    fn choose_result(&mut self, module: &Module) {
        let Some(body) = module.find_global(self.name).and_then(|id| module.body(id)) else {
            return;
        };
        let (mut returned, mut last) = (None, None);
        for inst in body.all_insts() {
            match (body.op(inst), body.operands(inst)) {
                (Op::Ret, &[value]) => returned = Some(module.type_of(body, value)),
                (op, _) if !op.is_terminator() && body.ty(inst) != Type::VOID => last = Some(inst),
                _ => {}
            }
        }
        // Only in a single block is the last result sure to reach the end.
        let last =
            last.filter(|_| returned.is_none() && !self.is_closed && body.blocks().count() == 1);
        self.result_type =
            module.type_text(returned.or(last.map(|it| body.ty(it))).unwrap_or(Type::VOID));
        self.returns_last = last.is_some();
    }
}

/// A parameter or an added block may not have just any number, so a free number becomes a name.
fn named(name: &str) -> String {
    let bare = &name[1..];
    if bare.starts_with(|c: char| c.is_ascii_digit()) {
        format!("free.{bare}")
    } else {
        bare.to_owned()
    }
}

fn wrapping(paste: &Paste, sides: &[Side], free: &[Free]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for side in sides {
        let (Range { start, end }, text) = (side.range.clone(), &paste.text[side.range.clone()]);
        let spell = |range: Range<usize>| String::from_utf8_lossy(&text[range]).into_owned();
        let first = tokens(text).next().filter(|token| token.0 == TokenKind::Label);
        let label = first.map(|(_, range)| spell(0..range.end - 1));
        edits.push((start..start, header(side, label.as_deref().map(str::trim), free).into()));
        let (mut result, mut last) = ("zeroinitializer".to_owned(), 0..0);
        for (kind, range) in tokens(text) {
            let name = spell(range.clone());
            if kind == TokenKind::Local && free.iter().any(|it| it.name == name) {
                edits.push((start + range.start + 1..start + range.end, named(&name).into()));
            } else if name == "=" && side.returns_last {
                result = spell(last);
            }
            last = range;
        }
        edits.push((end..end, trailer(side, &result, free).into()));
    }
    if free.iter().any(Free::is_exit) {
        edits.push((
            paste.text.len()..paste.text.len(),
            b"\ndeclare void @paste.exit(i32)".to_vec(),
        ));
    }
    edits
}

/// `label` is that of the first block.
fn header(side: &Side, label: Option<&str>, free: &[Free]) -> String {
    let first = label.unwrap_or(FIRST_BLOCK);
    let (mut parameters, mut ways_in, mut blocks) = (Vec::new(), Vec::new(), String::new());
    for Free { name, ty, successor } in free {
        match successor {
            Some(successor) => {
                blocks += &format!("{}: br label %{successor}\n", named(name));
                ways_in.push(named(name));
            }
            None if ty == "label" => {}
            None => parameters.push(format!("{ty} %{}", named(name))),
        }
    }
    if !free.iter().any(|it| it.successor.as_deref() == Some(first)) {
        ways_in.insert(0, first.to_owned());
    }
    let entry = match &ways_in[..] {
        // A block with a label may be a loop's, and so cannot be the entry.
        [_] if label.is_none() || !blocks.is_empty() => String::new(),
        [only] => format!("paste.entry: br label %{only}\n"),
        _ => {
            parameters.push("i32 %paste.from".to_owned());
            let case = |(index, block)| format!("i32 {index}, label %{block} ");
            let cases: String = ways_in.iter().enumerate().skip(1).map(case).collect();
            format!("paste.entry: switch i32 %paste.from, label %{} [{cases}]\n", ways_in[0])
        }
    };
    blocks.extend(label.is_none().then(|| format!("{FIRST_BLOCK}:\n")));
    format!(
        "define {} @{}({}) {{\n{entry}{blocks}",
        side.result_type,
        side.name,
        parameters.join(", ")
    )
}

fn trailer(side: &Side, result: &str, free: &[Free]) -> String {
    let ret = match side.result_type.as_str() {
        "void" => "ret void\n".to_owned(),
        ty => format!("ret {ty} {result}\n"),
    };
    let mut text = format!("\n{}", if side.is_closed { "" } else { &ret });
    for (index, exit) in free.iter().filter(|it| it.is_exit()).enumerate() {
        text += &format!("{}: call void @paste.exit(i32 {index})\n{ret}", named(&exit.name));
    }
    text + "}"
}
