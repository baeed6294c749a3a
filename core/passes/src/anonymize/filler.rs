//! Meaningless text of a given length. Equal texts get equal filler, and others different filler as
//! far as their length allows.

use rustc_hash::FxHashMap;

const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";

#[derive(Default)]
pub struct Filler {
    /// Each text's number among those with as many places to fill.
    numbers: FxHashMap<Vec<u32>, usize>,
    counts: FxHashMap<usize, usize>,
}

impl Filler {
    /// Control characters, such as the terminator, and printf's conversions stay.
    pub fn string(&mut self, characters: &mut [u32]) {
        let length = before_padding(characters).len();
        let ascii: Vec<u8> = characters[..length].iter().map(|&it| it.min(0x80) as u8).collect();
        let (mut places, mut at) = (Vec::new(), 0);
        while at < length {
            let conversion = conversion_length(&ascii[at..]);
            places.extend((conversion.is_none() && !ascii[at].is_ascii_control()).then_some(at));
            at += conversion.unwrap_or(1);
        }
        let letters = self.spell(characters[..length].to_vec(), places.len(), LETTERS);
        places.into_iter().zip(letters).for_each(|(at, letter)| characters[at] = letter.into());
    }

    /// A comment, or blanks where there is no room for one, so that it still assembles.
    pub fn assembly(&mut self, text: &[u8]) -> Vec<u8> {
        let key = text.iter().map(|&byte| byte.into()).collect();
        match text.len() {
            length @ ..=4 => self.spell(key, length, b" \t"),
            length => [b"/*", &self.spell(key, length - 4, LETTERS)[..], b"*/"].concat(),
        }
    }

    /// The alphabet over and over, each letter shifted by one digit of the text's number.
    fn spell(&mut self, text: Vec<u32>, length: usize, alphabet: &[u8]) -> Vec<u8> {
        let mut number = *self.numbers.entry(text).or_insert_with(|| {
            let count = self.counts.entry(length).or_default();
            std::mem::replace(count, *count + 1)
        });
        let letter = |place: usize| {
            let digit = number % alphabet.len();
            number /= alphabet.len();
            alphabet[(place + digit) % alphabet.len()]
        };
        (0..length).map(letter).collect()
    }
}

/// Without the zeros at its end.
pub fn before_padding(characters: &[u32]) -> &[u32] {
    &characters[..characters.iter().rposition(|&it| it != 0).map_or(0, |last| last + 1)]
}

/// Of the conversion of C, POSIX or OpenCL with which `text` starts.
fn conversion_length(text: &[u8]) -> Option<usize> {
    fn skip<'a>(text: &'a [u8], set: &[u8], most: usize) -> &'a [u8] {
        &text[text.iter().take(most).take_while(|byte| set.contains(byte)).count()..]
    }
    let mut rest = text.strip_prefix(b"%")?;
    if rest.starts_with(b"%") {
        return Some(2);
    }
    rest = skip(rest, b"-+ #'*$.0123456789", 16);
    if let [b'v', lanes @ ..] = rest {
        rest = skip(lanes, b"0123456789", 2);
    }
    rest = skip(rest, b"hljztLq", 2);
    b"diouxXfFeEgGaAcspn".contains(rest.first()?).then(|| text.len() - rest.len() + 1)
}

#[cfg(test)]
mod tests {
    use super::Filler;

    #[test]
    fn only_conversions_and_control_characters_stay() {
        let cases = [
            ("key %-8.3lld=%s%%\n\0\0", "abcd%-8.3llde%s%%\n\0\0"),
            ("%2$*1$d,%v4hlf", "%2$*1$da%v4hlf"),
            ("5%ways %", "abcdefgh"),
            ("%[key]é", "abcdefg"),
        ];
        for (text, expected) in cases {
            let mut characters: Vec<u32> = text.chars().map(u32::from).collect();
            Filler::default().string(&mut characters);
            assert_eq!(characters, Vec::from_iter(expected.chars().map(u32::from)), "{text}");
        }
    }

    #[test]
    fn equal_texts_stay_equal_and_others_apart() {
        let mut filler = Filler::default();
        let texts = ["call a", "call b", "call a", "nop", "cli"];
        let filled = texts.map(|text| String::from_utf8(filler.assembly(text.as_bytes())).unwrap());
        assert_eq!(filled, ["/*ab*/", "/*bb*/", "/*ab*/", " \t ", "\t\t "]);
    }
}
