//! What a mail, a CI or a listing puts before each line: quoting, a timestamp, a number, spaces.

/// The line after its margin, if it has one like `margin`. Any number is like any other, whatever
/// spaces align it. A blank line may lack the spaces that end the margin.
pub fn without_margin<'a>(mut line: &'a [u8], mut margin: &[u8]) -> Option<&'a [u8]> {
    while let Some((&first, rest)) = margin.split_first() {
        (line, margin) = match after_number(margin) {
            Some(rest) => (after_number(line)?, rest),
            None if line.is_empty() && first.is_ascii_whitespace() => (line, rest),
            None => (line.strip_prefix(&[first])?, rest),
        };
    }
    Some(line)
}

fn after_number(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_start();
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &text[digits..])
}

/// No margin is longer.
pub const MAX_MARGIN: usize = 200;
