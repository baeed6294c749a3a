//! An error in a Markdown file.

use std::ops::Range;

/// What is wrong with a range of the Markdown file.
pub struct Mistake {
    pub message: String,
    pub range: Range<usize>,
}

impl Mistake {
    pub fn new(message: impl Into<String>, range: Range<usize>) -> Self {
        Self { message: message.into(), range }
    }
}
