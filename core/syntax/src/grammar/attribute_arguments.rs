//! Which words may go together in the parentheses of an attribute.

use irpad_ir::attributes::AttrKind;

/// Whether `text`, whose words are all known to belong to `kind`, has them in a right order.
pub fn is_well_formed(kind: AttrKind, text: &str) -> bool {
    let is_word = |text: &str| !text.is_empty() && !text.contains([' ', ':', ',']);
    match kind {
        AttrKind::UwTable => is_word(text),
        AttrKind::NoFpClass => {
            let has_mask = text.contains(|c: char| c.is_ascii_digit());
            !text.contains([',', ':']) && (!has_mask || matches!(text.parse(), Ok(1..1024u32)))
        }
        AttrKind::Memory => {
            let is_access = |word| ["none", "read", "write", "readwrite"].contains(&word);
            let mut items = text.split(", ").skip_while(|&item| is_access(item));
            items.all(|item| {
                let pair = item.split_once(": ");
                pair.is_some_and(|(at, access)| is_word(at) && !is_access(at) && is_access(access))
            })
        }
        AttrKind::Captures => {
            let is_list = |list: &str| {
                list == "none"
                    || list.split(", ").all(|it| is_word(it) && it != "none" && it != "ret")
            };
            match text.strip_prefix("ret: ").ok_or_else(|| text.split_once(", ret: ")) {
                Ok(returned) => is_list(returned),
                Err(Some((other, returned))) => is_list(other) && is_list(returned),
                Err(None) => is_list(text),
            }
        }
        AttrKind::AllocKind => {
            let words = || text.trim_matches('"').split(',');
            let has = |word| words().any(|it| it == word);
            let count = |group: [_; 3]| group.into_iter().filter(|&word| has(word)).count();
            let (actions, modifiers) =
                (["alloc", "realloc", "free"], ["uninitialized", "zeroed", "aligned"]);
            words().all(|word| actions.contains(&word) || modifiers.contains(&word))
                && count(actions) == 1
                && !(has("free") && count(modifiers) > 0 || has("zeroed") && has("uninitialized"))
        }
        _ => true,
    }
}
