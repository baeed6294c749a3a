//! The fenced block that holds a demo's output: comparing it, and rewriting it in place.

use std::ops::Range;

use similar::TextDiff;

use super::excerpt::Excerpt;

pub struct Record {
    /// With the marker's line.
    contents: Excerpt,
    /// In the file, from the opening fence to the closing one.
    block: Range<usize>,
    /// The first block from this one on that has no closing fence of its own.
    unclosed: Option<Range<usize>>,
}

/// A range of the file, and what is to stand there.
pub type Edit = (Range<usize>, String);

impl Record {
    pub fn new(contents: Excerpt, block: Range<usize>) -> Self {
        Self { contents, block, unclosed: None }
    }

    pub fn note_unclosed(&mut self, block: Range<usize>) {
        self.unclosed = Some(block);
    }

    pub fn is_unclosed(&self) -> bool {
        self.unclosed.as_ref() == Some(&self.block)
    }

    /// Where a later block starts that is never closed. If this record lacks a fence and has taken
    /// a bare opening one for it, that is the only sign.
    pub fn later_unclosed(&self) -> Option<Range<usize>> {
        self.unclosed.as_ref().map(|block| block.start..block.start + 1)
    }

    /// Where its first line is in the file.
    pub fn marker(&self) -> Range<usize> {
        self.contents.origin(self.contents.first_line().0)
    }

    /// A unified diff, if the record is stale. Editors strip space at the ends of lines, so that
    /// does not count.
    pub fn difference(&self, output: &str) -> Option<String> {
        let recorded = &self.contents.text[self.contents.first_line().1..];
        let [recorded, output] = [recorded, output]
            .map(|text| text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>());
        (recorded != output).then(|| {
            let diff = TextDiff::from_lines(&recorded, &output);
            diff.unified_diff().header("recorded", "now").to_string()
        })
    }

    /// The edits, in order, that make it hold `output`; `None` if it has no closing fence.
    pub fn rewrite(&self, file: &str, output: &str) -> Option<[Edit; 3]> {
        let opening = self.block.start + file[self.block.clone()].find(['`', '~'])?;
        let fence = char::from(file.as_bytes()[opening]);
        let marker = self.marker();
        let start = marker.end + file[marker.end..].find('\n')? + 1;
        let end = self.contents.origin(0..self.contents.text.len()).end;
        let closing = end + file.get(end..self.block.end)?.find(fence)?;

        // What stands before the marker keeps a line within the same lists and quotes.
        let prefix = &file[file[..marker.start].rfind('\n')? + 1..marker.start];
        // Markdown drops one space after the `>` of a block quote.
        let gap = if prefix.ends_with('>') { " " } else { "" };
        let ending = if file[..start].ends_with("\r\n") { "\r\n" } else { "\n" };
        let line = |line| format!("{prefix}{gap}{line}").trim_end().to_owned() + ending;

        let run = |text: &str| text.chars().take_while(|&c| c == fence).count();
        let longest = output.lines().map(|line| run(line.trim_start())).max().unwrap_or(0);
        let more = fence.to_string().repeat((longest + 1).saturating_sub(run(&file[opening..])));
        Some([
            (opening..opening, more.clone()),
            (start..end, output.lines().map(line).collect()),
            (closing..closing, more),
        ])
    }
}

/// `edits` are in the order of the file, and do not overlap.
pub fn apply(file: &str, edits: &[Edit]) -> String {
    let (mut edited, mut position) = (String::new(), 0);
    for (range, text) in edits {
        edited.extend([&file[position..range.start], text]);
        position = range.end;
    }
    edited + &file[position..]
}

#[cfg(test)]
mod tests {
    use super::super::markdown::{Item, items};
    use super::apply;

    #[test]
    fn the_fence_outgrows_the_contents() {
        let (file, output) = ("> ```llvm\n> ; irpad-output\n> old\n> ```\n", " ````\n~~~~~~\n");
        let [Item::Record(record)] = &items(file)[..] else { panic!("one record") };
        let edited = apply(file, &record.rewrite(file, output).unwrap());
        assert_eq!(edited, "> `````llvm\n> ; irpad-output\n>  ````\n> ~~~~~~\n> `````\n");
        let [Item::Record(record)] = &items(&edited)[..] else { panic!("one record") };
        assert_eq!(record.difference(output), None);
    }
}
