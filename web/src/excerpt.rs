//! The part of a long result that is worth showing: where it first differs from the other run's.

const MAX_WHOLE_LENGTH: usize = 2_000;
/// Of a longer text, about so many bytes are shown before the difference, and so many in all.
const LEAD: usize = 60;
const LENGTH: usize = 400;

/// The excerpts of two texts are equal only if the texts are.
pub fn excerpt(text: &str, other: &str) -> String {
    if text.len() <= MAX_WHOLE_LENGTH {
        return text.to_owned();
    }
    let common =
        text.bytes().zip(other.bytes()).take_while(|(ours, theirs)| ours == theirs).count();
    let difference = if text == other { 0 } else { common };
    let elements = element_starts(text);
    let before = elements.partition_point(|&start| start <= difference);
    let (start, label) = match before.checked_sub(1) {
        Some(index @ 1..) if difference - elements[index] < LENGTH / 2 => {
            (elements[index], format!("from element {index}: "))
        }
        _ if difference > LEAD => (boundary(text, difference - LEAD), "…".to_owned()),
        _ => (0, String::new()),
    };
    let end = boundary(text, start + LENGTH);
    format!("{label}{}{}", &text[start..end], if end < text.len() { "…" } else { "" })
}

/// Where each element of an array constant starts; nothing for any other text.
fn element_starts(text: &str) -> Vec<usize> {
    let (mut starts, mut depth, mut lists) = (Vec::new(), 0, 0);
    for (at, byte) in text.bytes().enumerate().filter(|_| text.starts_with('[')) {
        let opens = b"[<{(".contains(&byte);
        lists += usize::from(opens && depth == 0);
        depth += i32::from(opens) - i32::from(b"]>})".contains(&byte));
        // The first list is the type.
        if lists == 2 && depth == 1 && (opens || byte == b',') {
            starts.push(at + 1 + usize::from(!opens));
        }
    }
    starts
}

fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::excerpt;

    #[test]
    fn a_long_text_is_shown_at_its_first_difference() {
        let buffer = |last| format!("[9001 x i32] [{}i32 {last}]", "i32 7, ".repeat(9000));
        assert_eq!(excerpt(&buffer(1), &buffer(2)), "from element 9000: i32 1]");
        assert!(excerpt(&buffer(1), &buffer(1)).starts_with("[9001 x i32] [i32 7,"));
        let printed = "é".repeat(30_000);
        let longer = printed.clone() + "!";
        assert!(
            excerpt(&longer, &printed).ends_with("é!") && excerpt(&printed, &longer).ends_with('é')
        );
    }
}
