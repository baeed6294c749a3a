//! Bytes to tokens. Tokens hold no values, only their kind and where they are.

use irpad_ir::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

const DIGIT: u8 = 1;
const WORD: u8 = 2;
const NAME: u8 = 4;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT | WORD | NAME,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => WORD | NAME,
            b'-' | b'$' | b'.' => NAME,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Few enough tokens to stay in the cache.
const BATCH: usize = 2048;

pub struct Lexer<'s> {
    source: &'s [u8],
    position: usize,
    /// No label ends before here, which saves scanning a long run of name characters again.
    no_label_before: usize,
    /// Read, but part of the next batch.
    carried: Vec<Token>,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s [u8], position: usize) -> Self {
        Self { source, position, no_label_before: 0, carried: Vec::new() }
    }

    /// Fills `tokens` with some whole top-level items and an [`Kind::End`]. False if none are left.
    pub fn next_batch(&mut self, tokens: &mut Vec<Token>) -> bool {
        tokens.clear();
        tokens.append(&mut self.carried);
        loop {
            let token = self.token();
            tokens.push(token);
            if token.kind == Kind::End {
                return tokens.len() > 1;
            }
            if tokens.len() > BATCH
                && let [.., first, second] = tokens[..]
                && starts_item(self.source, first, second)
            {
                self.carried.extend(tokens.drain(tokens.len() - 2..));
                tokens.push(Token { kind: Kind::End, ..first });
                return true;
            }
        }
    }

    #[inline]
    fn token(&mut self) -> Token {
        let starts_line = self.skip_space();
        let start = self.position;
        let kind = match self.source.get(start) {
            Some(&first) => self.kind(first),
            None => Kind::End,
        };
        Token { kind, starts_line, span: Span { start: start as u32, end: self.position as u32 } }
    }

    /// Whether a line ended.
    #[inline]
    fn skip_space(&mut self) -> bool {
        let mut starts_line = self.position == 0;
        loop {
            let rest = &self.source[self.position..];
            self.position += match rest {
                [b' ' | b'\t' | b'\x0b' | b'\x0c' | 0, ..] => 1,
                [b'\n' | b'\r', ..] => {
                    starts_line = true;
                    1
                }
                [b';', ..] => line_length(rest),
                // Until LLVM 14 the banner of a dump was no comment.
                [b'*', b'*', b'*', b' ', b'I', b'R', ..] => line_length(rest),
                // A terminal's colours.
                [0x1b, b'[', codes @ ..] => {
                    match codes.iter().position(|byte| !b"0123456789;".contains(byte)) {
                        Some(length) if codes[length] == b'm' => length + 3,
                        _ => return starts_line,
                    }
                }
                [b'/', b'*', comment @ ..] => match memchr::memmem::find(comment, b"*/") {
                    Some(length) => length + 4,
                    None => return starts_line,
                },
                // What web pages and editors put for a space: no-break spaces in Latin-1 and in
                // UTF-8, the typographic and zero-width ones, and the byte-order mark.
                [0xa0, ..] => 1,
                [0xc2, 0xa0, ..] => 2,
                [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xe3, 0x80, 0x80, ..] => 3,
                [0xef, 0xbb, 0xbf, ..] => 3,
                _ => return starts_line,
            };
        }
    }

    #[inline]
    fn kind(&mut self, first: u8) -> Kind {
        let start = self.position;
        if CLASSES[first as usize] & NAME != 0 && self.label() {
            return Kind::Label;
        }
        self.position += 1;
        match first {
            b',' | b'=' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'*' | b'|'
            | b':' => Kind::Punctuation(first),
            b'%' => self.name(Kind::Local),
            b'@' => self.name(Kind::Global),
            b'$' => self.name(Kind::Comdat),
            b'i' if self.skip(DIGIT) => Kind::IntType,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                self.skip(WORD);
                Kind::Word
            }
            b'0' if self.eat(b"x") => {
                self.skip(WORD);
                Kind::Float
            }
            b'0'..=b'9' => self.number(),
            b'-' | b'+' if self.is_at(DIGIT) => self.number(),
            b'"' => match self.string(Kind::String) {
                Kind::String if self.eat(b":") => Kind::Label,
                kind => kind,
            },
            b'!' if self.skip(DIGIT) => Kind::MetadataNumber,
            b'!' => {
                while self.skip(NAME) || self.eat(b"\\") {}
                if self.position > start + 1 { Kind::MetadataName } else { Kind::Punctuation(b'!') }
            }
            b'#' if self.skip(DIGIT) => Kind::Group,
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
        }
    }

    #[inline]
    fn label(&mut self) -> bool {
        let start = self.position;
        if start < self.no_label_before {
            return false;
        }
        self.skip(NAME);
        let is_label = self.eat(b":");
        if !is_label {
            (self.no_label_before, self.position) = (self.position, start);
        }
        is_label
    }

    #[inline]
    fn name(&mut self, kind: Kind) -> Kind {
        if self.skip(DIGIT) || self.skip(NAME) {
            kind
        } else if self.eat(b"\"") {
            self.string(kind)
        } else {
            Kind::Invalid
        }
    }

    fn number(&mut self) -> Kind {
        self.skip(DIGIT);
        if !self.eat(b".") {
            return Kind::Int;
        }
        self.skip(DIGIT);
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] =
            self.source[self.position..]
        {
            self.position += 2;
            self.skip(DIGIT);
        }
        Kind::Float
    }

    fn string(&mut self, kind: Kind) -> Kind {
        match memchr::memchr(b'"', &self.source[self.position..]) {
            Some(length) => {
                self.position += length + 1;
                kind
            }
            None => self.unclosed(),
        }
    }

    fn unclosed(&mut self) -> Kind {
        self.position = self.source.len();
        Kind::Unclosed
    }

    #[inline]
    fn is_at(&self, class: u8) -> bool {
        self.source.get(self.position).is_some_and(|&byte| CLASSES[byte as usize] & class != 0)
    }

    /// Passes all bytes of `class`; whether there were any.
    #[inline]
    fn skip(&mut self, class: u8) -> bool {
        let rest = &self.source[self.position..];
        let length = rest.iter().take_while(|&&byte| CLASSES[byte as usize] & class != 0).count();
        self.position += length;
        length > 0
    }

    #[inline]
    fn eat<const N: usize>(&mut self, text: &[u8; N]) -> bool {
        let found = self.source[self.position..].starts_with(text);
        self.position += if found { N } else { 0 };
        found
    }
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// Whether these two tokens can only be the start of a top-level item.
pub fn starts_item(source: &[u8], first: Token, second: Token) -> bool {
    match first.kind {
        Kind::Word => matches!(&source[first.span.range()], b"define" | b"declare" | b"attributes"),
        Kind::Global | Kind::MetadataNumber | Kind::MetadataName | Kind::Comdat | Kind::Summary => {
            second.kind == Kind::Punctuation(b'=')
        }
        _ => false,
    }
}
