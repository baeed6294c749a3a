//! Rewrites a function so that it needs less of its module.
//!
//! LLVM numbers attribute groups and metadata anew for each dump, so the `#1` and `!7` of a function
//! that was dumped on its own are not those of an earlier module, and have to go.
//!
//! ```text
//! ; Function Attrs: nounwind
//! define i8 @f(ptr %p) #1 {                        define i8 @f(ptr %p) nounwind {
//!   %v = load i8, ptr %p, !noundef !6, !range !7     %v = load i8, ptr %p, !noundef !{}
//! ```

use super::words::{contains, find, has_word, head, lines, split_at_slots};
use crate::text::name_ranges;

/// Attachments that say all by being there. The checker takes any loop's to ask for progress.
const EMPTY: [&str; 5] = ["noundef", "nonnull", "invariant.load", "llvm.loop", "nosanitize"];
/// Attachments that let a pass do nothing that it could not do without them.
const IDLE: [&str; 8] = [
    "dbg",
    "prof",
    "DIAssignID",
    "annotation",
    "unpredictable",
    "nontemporal",
    "srcloc",
    "heapallocsite",
];

pub struct Detached {
    pub text: Vec<u8>,
    /// The first thing that went and that a pass may have relied on.
    pub lost: Option<String>,
}

/// `strings` are the function's string attributes, which the comment above it leaves out.
pub fn detach(item: &[u8], strings: &[u8]) -> Detached {
    let comment = lines(item).next().and_then(|line| line.strip_prefix(b"; Function Attrs: "));
    let writes = has_word(item, &["store", "call", "invoke", "atomicrmw", "cmpxchg"]);
    let (mut text, mut lost) = (Vec::with_capacity(item.len()), None);
    for line in lines(item).filter(|line| !line.starts_with(b";") && !is_debug_line(line)) {
        if contains(line, "@llvm.experimental.noalias.scope.decl(") {
            continue;
        }
        let is_head = line.starts_with(b"define ");
        for (piece, slot) in split_at_slots(line) {
            let kind = attachment_kind(piece).filter(|_| slot.starts_with(b"!"));
            let is_among = |kinds: &[&str]| kinds.iter().any(|it| Some(it.as_bytes()) == kind);
            match (slot.first(), kind) {
                (None, _) => text.extend(piece),
                (Some(b'#'), _) if is_head => {
                    text.extend([piece, comment.unwrap_or_default(), strings].concat());
                }
                (Some(b'#'), _) => {
                    text.extend(piece.trim_ascii_end());
                    if !contains(line, " @llvm.") {
                        lost.get_or_insert_with(|| "the attributes of a call".to_owned());
                    }
                }
                (_, Some(kind)) if !is_among(&EMPTY) => {
                    let kept = piece[..piece.len() - kind.len() - "! ".len()].trim_ascii_end();
                    text.extend(kept.strip_suffix(b",").unwrap_or(kept));
                    if !is_head && !is_among(&IDLE) && (writes || kind != b"tbaa") {
                        let kind = String::from_utf8_lossy(kind);
                        lost.get_or_insert_with(|| format!("what the function's !{kind} says"));
                    }
                }
                (_, kind) => {
                    text.extend([piece, b"!{}"].concat());
                    if kind.is_none() {
                        lost.get_or_insert_with(|| "the metadata that a call is given".to_owned());
                    }
                }
            }
        }
        text.push(b'\n');
    }
    Detached { text, lost }
}

fn is_debug_line(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    line.strip_prefix(b"tail ").unwrap_or(line).starts_with(b"call void @llvm.dbg.")
        || line.starts_with(b"#dbg_")
}

/// The `kind` of a text that ends in `!kind `.
fn attachment_kind(piece: &[u8]) -> Option<&[u8]> {
    piece.strip_suffix(b" ")?.rsplit(|&byte| byte == b' ').next()?.strip_prefix(b"!")
}

/// The declaration of a function that is defined.
pub fn declaration(item: &[u8]) -> Vec<u8> {
    const LINKAGES: [&str; 7] = [
        "private ",
        "internal ",
        "available_externally ",
        "linkonce ",
        "linkonce_odr ",
        "weak ",
        "weak_odr ",
    ];
    let head = &head(item)["define ".len()..];
    let head = LINKAGES.iter().find_map(|it| head.strip_prefix(it.as_bytes())).unwrap_or(head);
    let name = name_ranges(head).find(|name| head[name.start] == b'@').map_or(0, |name| name.end);
    let ends = [" section \"", " comdat", " prefix ", " prologue ", " personality ", " !"];
    let end = ends.iter().filter_map(|end| find(&head[name..], end)).min().map(|end| name + end);
    let signature = end.map_or(head.strip_suffix(b"{").unwrap_or(head), |end| &head[..end]);
    [b"declare ", signature, b"\n"].concat()
}
