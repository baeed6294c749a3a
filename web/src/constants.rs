//! Constants cut down to stand beside an instruction, which says their type already.

/// What the address of an object without a name starts with.
pub const ADDRESS: &str = "at 0x";

/// `<2 x i8> <i8 1, i8 2>` becomes `<1, 2>`, and a pointer into a named object `%out+4`.
pub fn brief(constant: &str) -> String {
    let words = split(constant, b' ');
    let is_of_type = |word: &&&str| word.starts_with("addrspace(") || word.starts_with('(');
    let type_length = 1 + words.iter().skip(1).take_while(is_of_type).count();
    let value = words.get(type_length..).unwrap_or_default();
    let short = match value {
        [] => Some(constant.to_owned()),
        ["inttoptr", operands] => address(operands),
        ["getelementptr", operands] => offset(operands),
        [list] => members(list),
        _ => None,
    };
    short.unwrap_or_else(|| value.join(" "))
}

fn address(operands: &str) -> Option<String> {
    let number: i64 = operands.split(' ').nth(1)?.parse().ok()?;
    Some(format!("{ADDRESS}{number:x}"))
}

fn offset(operands: &str) -> Option<String> {
    let operands = split(operands.strip_prefix('(')?.strip_suffix(')')?, b',');
    let ["i8", object, bytes] = operands[..] else { return None };
    Some(format!("{}{:+}", brief(object), brief(bytes).parse::<i64>().ok()?))
}

fn members(list: &str) -> Option<String> {
    let brackets = [("<{ ", " }>"), ("{ ", " }"), ("<", ">"), ("[", "]")];
    let (open, close) = brackets.into_iter().find(|(open, _)| list.starts_with(open))?;
    let members = split(list.strip_prefix(open)?.strip_suffix(close)?, b',');
    Some(format!("{open}{}{close}", members.into_iter().map(brief).collect::<Vec<_>>().join(", ")))
}

/// Splits where `separator` is outside brackets and quotes.
fn split(text: &str, separator: u8) -> Vec<&str> {
    let (mut parts, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted ^= true,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ if byte == separator && depth == 0 => {
                parts.push(text[start..index].trim());
                start = index + 1;
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts
}

#[cfg(test)]
mod tests {
    use super::brief;

    #[test]
    fn types_are_left_out_and_pointers_are_short() {
        for (constant, expected) in [
            ("i8 -1", "-1"),
            ("token", "token"),
            ("i8 1 /* undef bits 0xf0 */", "1 /* undef bits 0xf0 */"),
            ("<2 x i1> <i1 true, i1 poison>", "<true, poison>"),
            ("%\"a b\" { [1 x i8] [i8 1], <{ i1 }> <{ i1 true }> }", "{ [1], <{ true }> }"),
            ("ptr addrspace(1) %\"a, (b\"", "%\"a, (b\""),
            ("void (i8, i8) addrspace(1)* @f", "@f"),
            ("i8* getelementptr (i8, i8* @g, i64 -4)", "@g-4"),
            ("ptr getelementptr (i8, ptr %out, i64 4)", "%out+4"),
            ("ptr inttoptr (i64 4096 to ptr)", "at 0x1000"),
        ] {
            assert_eq!(brief(constant), expected);
        }
    }
}
