//! Bytes to tokens. A token holds its kind, where it is, and no value but a small number.

use std::ops::Range;
use std::sync::mpsc;

use irpad_ir::Span;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A keyword or the like, `#dbg_value` included.
    Word,
    /// `i32`
    IntType,
    Int,
    /// `1.5` or `0x3FF8000000000000`
    Float,
    String,
    /// `name:`, `7:` or `"name":`
    Label,
    /// `%name`, `%7` or `%"name"`
    Local,
    /// `@name`
    Global,
    /// `$name`
    Comdat,
    /// `!name`
    MetadataName,
    /// `!7`
    MetadataNumber,
    /// `#7`
    Group,
    /// `^7`
    Summary,
    Ellipsis,
    Punctuation(u8),
    /// A string or comment that is never closed.
    Unclosed,
    Invalid,
    /// Closes every batch. Its span is that of the token after the batch.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub starts_line: bool,
    pub span: Span,
    number: u32,
}

impl Token {
    /// The 7 in `7`, `i7`, `%7` and the like, if it has at most nine digits.
    #[inline]
    pub fn small_number(self) -> Option<u32> {
        (self.number != NO_NUMBER).then_some(self.number)
    }
}

const NO_NUMBER: u32 = u32::MAX;

const DIGIT: u8 = 1;
const WORD: u8 = 2;
const NAME: u8 = 4;
const COLON: u8 = 8;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT | WORD | NAME,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => WORD | NAME,
            b'-' | b'$' | b'.' => NAME,
            b':' => COLON,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// What the first byte of a token makes it. So few kinds are told apart in one jump.
#[derive(Clone, Copy)]
enum Start {
    Space,
    Punctuation,
    Local,
    Global,
    LetterI,
    Letter,
    Digit,
    Other,
}

const STARTS: [Start; 256] = {
    let mut starts = [Start::Other; 256];
    let mut byte = 0;
    while byte < starts.len() {
        starts[byte] = match byte as u8 {
            b' ' | b'\n' => Start::Space,
            b',' | b'=' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' => {
                Start::Punctuation
            }
            b'%' => Start::Local,
            b'@' => Start::Global,
            b'i' => Start::LetterI,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Start::Letter,
            b'0'..=b'9' => Start::Digit,
            _ => Start::Other,
        };
        byte += 1;
    }
    starts
};

/// Few enough tokens to stay in the cache.
pub const BATCH: usize = 1024;
/// Enough that waking a thread costs little beside them.
const THREAD_BATCH: usize = 16 * BATCH;
const THREAD_BUFFERS: usize = 3;
const MIN_BYTES_FOR_THREAD: usize = 256 << 10;

/// The kind and the bytes of each token of any text, valid or not. Comments are left out.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut lexer = Lexer::new(text, 0);
    std::iter::from_fn(move || {
        let token = lexer.single_token();
        (token.kind != Kind::End).then(|| (token.kind, token.span.range()))
    })
}

/// The text after its UTF-8 byte-order mark, if it has one.
pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

#[derive(Clone, Copy)]
pub struct Lexer<'s> {
    source: &'s [u8],
    position: usize,
    /// No label ends before here, which saves scanning a long run of name characters again.
    no_label_before: usize,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s [u8], position: usize) -> Self {
        Self { source, position, no_label_before: 0 }
    }

    /// Goes on while `read` gives true. Natively, a long text is lexed on another thread meanwhile.
    pub fn for_each_batch(mut self, read: &mut dyn FnMut(&[Token]) -> bool) {
        if cfg!(target_family = "wasm") || self.source.len() < MIN_BYTES_FOR_THREAD {
            let mut tokens = Vec::new();
            while self.next_batch(&mut tokens, BATCH) && read(&tokens) {}
            return;
        }
        std::thread::scope(|scope| {
            let ((to_lexer, empty), (to_reader, full)) = (mpsc::channel(), mpsc::channel());
            // The same few buffers go round, since memory that another thread frees is slow to be reused.
            for _ in 0..THREAD_BUFFERS {
                _ = to_lexer.send(Vec::with_capacity(2 * THREAD_BATCH));
            }
            scope.spawn(move || {
                empty.into_iter().all(|mut tokens| {
                    self.next_batch(&mut tokens, THREAD_BATCH) && to_reader.send(tokens).is_ok()
                })
            });
            for tokens in full {
                if !read(&tokens) {
                    break;
                }
                _ = to_lexer.send(tokens);
            }
        });
    }

    /// Fills `tokens` with some whole top-level items and an [`Kind::End`]. False if none are left.
    #[inline(never)]
    pub fn next_batch(&mut self, tokens: &mut Vec<Token>, least: usize) -> bool {
        // Locals, which nothing else can see, stay in registers.
        let (mut lexer, mut batch) = (*self, std::mem::take(tokens));
        batch.clear();
        let end = loop {
            let token = lexer.token();
            if token.kind == Kind::End {
                break token;
            } else if token.starts_line && batch.len() > least && lexer.is_in_item_start(token) {
                lexer.position = token.span.start as usize;
                break Token { kind: Kind::End, ..token };
            }
            batch.push(token);
        };
        (*self, *tokens) = (lexer, batch);
        tokens.push(end);
        tokens.len() > 1
    }

    /// Whether `first`, which has just been read, starts a top-level item.
    #[inline(never)]
    fn is_in_item_start(mut self, first: Token) -> bool {
        starts_item(self.source, first, || self.single_token())
    }

    /// For all but the hot loop, so that the lexer's code is there only twice.
    #[inline(never)]
    fn single_token(&mut self) -> Token {
        self.token()
    }

    #[inline(always)]
    fn token(&mut self) -> Token {
        let mut starts_line = false;
        // Taking the usual one space without a branch spares most wrong guesses.
        self.position += usize::from(self.peek() == b' ');
        loop {
            let (start, first) = (self.position, self.peek());
            self.position += 1;
            let (kind, number) = match STARTS[first as usize] {
                Start::Space => {
                    starts_line |= first == b'\n';
                    while self.peek() == b' ' {
                        self.position += 1;
                    }
                    continue;
                }
                Start::Punctuation => (Kind::Punctuation(first), NO_NUMBER),
                Start::Local => self.name(Kind::Local),
                Start::Global => self.name(Kind::Global),
                Start::LetterI if self.is_at(DIGIT) => {
                    let width = self.digits();
                    self.or_label(start, Kind::IntType, width)
                }
                Start::Letter | Start::LetterI => {
                    self.skip(WORD);
                    self.or_label(start, Kind::Word, NO_NUMBER)
                }
                Start::Digit => {
                    self.position = start;
                    let (kind, number) = self.unsigned();
                    self.or_label(start, kind, number)
                }
                _ if first == b'!' && self.is_at(DIGIT) => (Kind::MetadataNumber, self.digits()),
                _ if first == b'#' && self.is_at(DIGIT) => (Kind::Group, self.digits()),
                _ if start == self.source.len() => {
                    self.position = start;
                    (Kind::End, NO_NUMBER)
                }
                _ => {
                    let (lexer, kind) = self.rarity(first);
                    *self = lexer;
                    starts_line |= first == b'\r';
                    let Some(kind) = kind else { continue };
                    (kind, NO_NUMBER)
                }
            };
            let span = Span { start: start as u32, end: self.position as u32 };
            return Token { kind, starts_line, span, number };
        }
    }

    /// The rest of a less common token, or `None` after a comment or an unusual space.
    #[inline(never)]
    fn rarity(mut self, first: u8) -> (Self, Option<Kind>) {
        let start = self.position - 1;
        if let Some(length) = space_length(&self.source[start..]) {
            return (Self { position: start + length, ..self }, None);
        }
        let kind = match first {
            b'*' | b'|' | b':' => Kind::Punctuation(first),
            b'$' => self.name(Kind::Comdat).0,
            b'-' | b'+' if self.is_at(DIGIT) => self.decimal().0,
            b'"' => match self.string(Kind::String) {
                Kind::String if self.eat(b":") => Kind::Label,
                kind => kind,
            },
            b'!' => {
                while self.skip(NAME) || self.eat(b"\\") {}
                if self.position > start + 1 { Kind::MetadataName } else { Kind::Punctuation(b'!') }
            }
            b'#' if self.skip(WORD) => Kind::Word,
            b'^' if self.skip(DIGIT) => Kind::Summary,
            b'.' if self.eat(b"..") => Kind::Ellipsis,
            b'/' if self.eat(b"*") => self.unclosed(),
            _ => {
                let continuation = |byte: &&u8| *byte & 0xc0 == 0x80;
                self.position +=
                    self.source[self.position..].iter().take_while(continuation).count();
                Kind::Invalid
            }
        };
        let may_be_label = CLASSES[first as usize] & NAME != 0;
        let kind = if may_be_label { self.or_label(start, kind, NO_NUMBER).0 } else { kind };
        (self, Some(kind))
    }

    /// The token that has been read from `start`, unless it is only the start of a label.
    #[inline(always)]
    fn or_label(&mut self, start: usize, kind: Kind, number: u32) -> (Kind, u32) {
        if self.is_at(NAME | COLON) && start >= self.no_label_before {
            let end = std::mem::replace(&mut self.position, start);
            self.skip(NAME);
            if self.eat(b":") {
                return (Kind::Label, NO_NUMBER);
            }
            (self.no_label_before, self.position) = (self.position, end);
        }
        (kind, number)
    }

    #[inline(always)]
    fn name(&mut self, kind: Kind) -> (Kind, u32) {
        if self.is_at(DIGIT) {
            (kind, self.digits())
        } else if self.skip(NAME) {
            (kind, NO_NUMBER)
        } else if self.eat(b"\"") {
            (self.string(kind), NO_NUMBER)
        } else {
            (Kind::Invalid, NO_NUMBER)
        }
    }

    #[inline(always)]
    fn unsigned(&mut self) -> (Kind, u32) {
        if !self.eat(b"0x") {
            return self.decimal();
        }
        self.skip(WORD);
        (Kind::Float, NO_NUMBER)
    }

    #[inline(always)]
    fn decimal(&mut self) -> (Kind, u32) {
        let number = self.digits();
        if !self.eat(b".") {
            return (Kind::Int, number);
        }
        self.skip(DIGIT);
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] =
            self.source[self.position..]
        {
            self.position += 2;
            self.skip(DIGIT);
        }
        (Kind::Float, NO_NUMBER)
    }

    #[inline(always)]
    fn digits(&mut self) -> u32 {
        let (start, mut number) = (self.position, 0u32);
        while let digit @ 0..10 = self.peek().wrapping_sub(b'0') {
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            self.position += 1;
        }
        if self.position - start <= 9 { number } else { NO_NUMBER }
    }

    #[inline(always)]
    fn string(&mut self, kind: Kind) -> Kind {
        match memchr::memchr(b'"', &self.source[self.position..]) {
            Some(length) => {
                self.position += length + 1;
                kind
            }
            None => self.unclosed(),
        }
    }

    #[inline(always)]
    fn unclosed(&mut self) -> Kind {
        self.position = self.source.len();
        Kind::Unclosed
    }

    /// The next byte; zero at the end.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.source.get(self.position).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn is_at(&self, class: u8) -> bool {
        CLASSES[self.peek() as usize] & class != 0
    }

    /// Passes all bytes of `class`; whether there were any.
    #[inline(always)]
    fn skip(&mut self, class: u8) -> bool {
        let start = self.position;
        while self.is_at(class) {
            self.position += 1;
        }
        self.position > start
    }

    #[inline(always)]
    fn eat<const N: usize>(&mut self, text: &[u8; N]) -> bool {
        let found = self.source.get(self.position..).and_then(<[u8]>::first_chunk) == Some(text);
        self.position += if found { N } else { 0 };
        found
    }
}

/// How much of the start of `text` is a comment, or a space other than the two usual ones.
fn space_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'\r' | b'\t' | b'\x0b' | b'\x0c' | 0, ..] => Some(1),
        [b';', ..] => Some(line_length(text)),
        // Until LLVM 14 the banner of a dump was no comment.
        [b'*', b'*', b'*', b' ', b'I', b'R', ..] => Some(line_length(text)),
        // A terminal's colours.
        [0x1b, b'[', codes @ ..] => {
            let length = codes.iter().position(|byte| !b"0123456789;".contains(byte))?;
            (codes[length] == b'm').then_some(length + 3)
        }
        [b'/', b'*', comment @ ..] => memchr::memmem::find(comment, b"*/").map(|end| end + 4),
        // What web pages and editors put for a space: no-break spaces in Latin-1 and in UTF-8, the
        // typographic and zero-width ones, and the byte-order mark.
        [0xa0, ..] => Some(1),
        [0xc2, 0xa0, ..] => Some(2),
        [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xe3, 0x80, 0x80, ..] => Some(3),
        [0xef, 0xbb, 0xbf, ..] => Some(3),
        _ => None,
    }
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// Whether these two tokens can only be the start of a top-level item.
#[inline]
pub fn starts_item(source: &[u8], first: Token, second: impl FnOnce() -> Token) -> bool {
    match first.kind {
        Kind::Word => matches!(&source[first.span.range()], b"define" | b"declare" | b"attributes"),
        Kind::Global | Kind::MetadataNumber | Kind::MetadataName | Kind::Comdat | Kind::Summary => {
            second().kind == Kind::Punctuation(b'=')
        }
        _ => false,
    }
}
