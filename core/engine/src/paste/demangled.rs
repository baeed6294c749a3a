//! Compiler Explorer demangles names and leaves them unquoted: `@f(int) const(ptr %this)`.

use tiny_sort::stable::sort_by_key;

use super::{Paste, find, starts_with_any};

/// Each is tried at every `@`.
const MAX_NAMES: usize = 5000;

pub fn quote(paste: &mut Paste) {
    let mut names = Vec::new();
    for (line, _) in paste.lines() {
        let name = name_in(line).filter(|name| !name.contains(&b'"'));
        let is_demangled =
            |name: &&[u8]| "(|::|<| for ".split('|').any(|it| find(name, it).is_some());
        if let Some(name) = name.filter(|name| is_demangled(name) && !names.contains(name))
            && names.len() < MAX_NAMES
        {
            names.push(name);
        }
    }
    sort_by_key(&mut names, |name| usize::MAX - name.len());
    let quote = |sigil: usize| {
        let name = names.iter().find(|name| paste.text[sigil + 1..].starts_with(name))?;
        Some((sigil + 1..sigil + 1 + name.len(), [&b"\""[..], name, b"\""].concat()))
    };
    let edits = memchr::memchr2_iter(b'@', b'$', &paste.text).filter_map(quote).collect();
    if let Some(note) = paste.repair_with(edits, "demangled names are read as if they were quoted")
    {
        let help = "for the real names, turn off 'Demangle identifiers' in Compiler Explorer";
        note.help = Some(help.to_owned());
    }
}

/// That of the global which the line defines, declares or calls.
fn name_in(line: &[u8]) -> Option<&[u8]> {
    let (lead, rest) = line.split_at(find(line, "@")?);
    let rest = &rest[1..];
    if lead.trim_ascii().is_empty() {
        return Some(&rest[..find(rest, " = ")?]);
    }
    let is_call = find(lead, "call ").or(find(lead, "invoke ")).is_some();
    if lead.contains(&b';') || !is_call && !starts_with_any(lead, "define |declare ") {
        return None;
    }
    // The arguments are the first list that no part of a C++ name follows.
    let (mut depth, mut angles, mut list) = (0usize, 0usize, 0);
    for (at, &byte) in rest.iter().enumerate() {
        match (byte, depth) {
            (b'(', 0) => (depth, list) = (1, at),
            (b'(', _) => depth += 1,
            (b')', 1) if angles == 0 && !continues_name(&rest[at + 1..]) => {
                return Some(&rest[..list]);
            }
            (b')', _) => depth = depth.checked_sub(1)?,
            (b'<', 0)
                if !rest[..at].ends_with(b"operator") && !rest[..at].ends_with(b"operator<") =>
            {
                angles += 1
            }
            (b'>', 0) => angles = angles.saturating_sub(1),
            (b',', 0) if angles == 0 && !rest[..at].ends_with(b"operator") => return None,
            _ => {}
        }
    }
    None
}

fn continues_name(rest: &[u8]) -> bool {
    starts_with_any(rest, "(|::|&|const|volatile|[clone|[abi")
}
