//! Text that was taken out of a file, and knows where each part of it stood.

use std::ops::Range;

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
