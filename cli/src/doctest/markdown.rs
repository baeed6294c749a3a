//! Finds the demos and records of a Markdown file.

use std::ops::Range;

use irpad_engine::text::without_bom;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::attributes::{self, Syntax};
use super::demo::Demo;
use super::element::Scanner;
use super::excerpt::Excerpt;
use super::mistake::Mistake;
use super::record::Record;

const DEMO_MARKER: &str = "; irpad-demo";
const RECORD_MARKER: &str = "; irpad-output";

pub enum Item {
    Demo(Result<Demo, Mistake>),
    Record(Record),
    /// A fenced block that is neither. It parts a demo from any record after it.
    OtherBlock,
}

/// In the order of the file.
pub fn items(file: &str) -> Vec<Item> {
    let mark = file.len() - without_bom(file.as_bytes()).len();
    let body = &file[mark..];
    let (mut items, mut scanner) = (Vec::new(), Scanner::new(file));
    let (mut block, mut quote_depth) = (None, 0);
    let (mut contents_end, mut unsettled) = (0, 0);
    for (event, range) in Parser::new_ext(body, Options::ENABLE_FOOTNOTES).into_offset_iter() {
        let range = range.start + mark..range.end + mark;
        match event {
            Event::Start(Tag::BlockQuote(_)) => quote_depth += 1,
            Event::End(TagEnd::BlockQuote(_)) => quote_depth -= 1,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                block = (!scanner.has_passed(range.start)).then(Excerpt::default);
                contents_end =
                    file[range.clone()].find('\n').map_or(range.end, |at| range.start + at);
            }
            Event::Text(text) => {
                if let Some(block) = &mut block {
                    contents_end = range.end;
                    block.push(&text, range);
                }
            }
            Event::End(TagEnd::CodeBlock) => {
                let Some(contents) = block.take() else { continue };
                let ending = file.get(contents_end..range.end).unwrap_or_default();
                let runs_on = runs_on(&file[range.clone()], &contents.text, ending);
                items.push(item(contents, range.clone()));
                if runs_on {
                    for item in &mut items[unsettled..] {
                        if let Item::Record(record) = item {
                            record.note_unclosed(range.clone());
                        }
                    }
                    unsettled = items.len();
                }
            }
            Event::Html(_) | Event::InlineHtml(_) => {
                while let Some(demo) = scanner.next_demo(range.clone(), quote_depth) {
                    items.push(Item::Demo(demo));
                }
            }
            _ => {}
        }
    }
    items
}

/// Whether a block lacks a closing fence of its own. It then has none in its `ending`, or has taken
/// that of a later block, whose opening fence is among its `contents`.
fn runs_on(block: &str, contents: &str, ending: &str) -> bool {
    let block = block.trim_start_matches(|c| c != '`' && c != '~');
    let Some(mark) = block.chars().next() else { return false };
    let fence = &block[..block.len() - block.trim_start_matches(mark).len()];
    let opens_block = |line: &str| line.trim_start_matches([' ', '\t', '>']).starts_with(fence);
    !ending.contains(mark) || contents.lines().any(opens_block)
}

/// `range` is that of the whole block, with its fences.
fn item(contents: Excerpt, range: Range<usize>) -> Item {
    let (line, rest) = contents.first_line();
    match contents.text[line.clone()].strip_prefix(DEMO_MARKER) {
        Some(list) if list.chars().next().is_none_or(char::is_whitespace) => {
            let list = contents.slice(DEMO_MARKER.len()..line.end);
            let source = contents.slice(rest..contents.text.len());
            let attributes = attributes::parse(&list, Syntax::Fence);
            Item::Demo(attributes.map(|attributes| Demo { attributes, source }))
        }
        _ if contents.text[line] == *RECORD_MARKER => Item::Record(Record::new(contents, range)),
        _ => Item::OtherBlock,
    }
}
