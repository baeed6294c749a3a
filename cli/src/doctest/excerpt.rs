//! Text that was taken out of a file, and knows where each part of it stood.

use std::ops::Range;

use html_escape::decode_html_entities;

#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// Where each piece starts in `text`, and the range of the file that it stands for.
    pieces: Vec<(usize, Range<usize>)>,
}

impl Excerpt {
    pub fn push(&mut self, text: &str, origin: Range<usize>) {
        self.pieces.push((self.text.len(), origin));
        self.text += text;
    }

    /// Adds a range of another excerpt.
    pub fn copy(&mut self, other: &Self, range: Range<usize>) {
        let later = other.pieces.partition_point(|piece| piece.0 <= range.start);
        let cuts = other.pieces[later..].iter().map(|piece| piece.0);
        let mut start = range.start;
        for end in cuts.take_while(|&cut| cut < range.end).chain([range.end]) {
            self.push(&other.text[start..end], other.origin(start..end));
            start = end;
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut slice = Self::default();
        slice.copy(self, range);
        slice
    }

    /// The range of the file that a range of the text comes from.
    pub fn origin(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let first = self.pieces.partition_point(|piece| piece.0 <= start);
        let last = self.pieces.partition_point(|piece| piece.0 < end).max(first);
        self.within(first, start)..self.within(last, end)
    }

    /// The file's offset for one of the text, which is in the last of the first `count` pieces.
    fn within(&self, count: usize, offset: usize) -> usize {
        let piece = self.pieces[..count].last();
        piece.map_or(0, |(start, origin)| origin.end.min(origin.start + offset - start))
    }

    /// The range of the first line, without its ending, and where the second starts.
    pub fn first_line(&self) -> (Range<usize>, usize) {
        let line = self.text.split_inclusive('\n').next().unwrap_or_default();
        (0..line.trim_end().len(), line.len())
    }
}

/// With each character reference, such as `&lt;`, replaced by its character.
pub fn unescape(html: &Excerpt) -> Excerpt {
    let (mut plain, mut position) = (Excerpt::default(), 0);
    for (start, _) in html.text.match_indices('&') {
        let name = html.text[start + 1..].bytes();
        let length = name.take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
        let range = start..start + length + 2;
        if let Some(reference) = html.text.get(range.clone()).filter(|it| it.ends_with(';')) {
            plain.copy(html, position..start);
            position = range.end;
            plain.push(&decode_html_entities(reference), html.origin(range));
        }
    }
    plain.copy(html, position..html.text.len());
    plain
}
