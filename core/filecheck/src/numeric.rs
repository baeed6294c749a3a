//! Numeric substitution blocks: `[[#%.4x,NAME: == EXPRESSION]]`.

use crate::variables::{Variables, split_name, undefined};

const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// `u`, `d`, `x` or `X`.
    conversion: char,
    precision: u8,
    has_0x: bool,
}

impl Format {
    const UNSIGNED: Self = Self { conversion: 'u', precision: 0, has_0x: false };

    /// The conversion may be left out.
    fn parse(text: &str) -> Option<(Option<char>, u8, bool)> {
        let text = text.trim().strip_prefix('%')?;
        let bare = text.strip_prefix('#').unwrap_or(text);
        let conversion = bare.chars().next_back().filter(|&c| "udxX".contains(c));
        let precision = match &bare[..bare.len() - usize::from(conversion.is_some())] {
            "" => 0,
            precision => precision.strip_prefix('.')?.parse().ok()?,
        };
        let has_0x = bare != text;
        (!has_0x || matches!(conversion, Some('x' | 'X')))
            .then_some((conversion, precision, has_0x))
    }

    /// A regular expression for any number in this format.
    pub fn wildcard(self) -> String {
        let (sign, letters) = match self.conversion {
            'd' => ("-?", ""),
            'x' => ("", "a-f"),
            'X' => ("", "A-F"),
            _ => ("", ""),
        };
        let digits = match self.precision {
            0 => format!("[0-9{letters}]+"),
            least => format!("([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{least}}}"),
        };
        format!("{sign}{}{digits}", self.prefix())
    }

    pub fn write(self, value: i128) -> Result<String, String> {
        if value < 0 && self.conversion != 'd' {
            return Err(format!("{value} is negative, and its format is not %d"));
        }
        let (magnitude, width) = (value.unsigned_abs(), usize::from(self.precision));
        let digits = match self.conversion {
            'x' => format!("{magnitude:0width$x}"),
            'X' => format!("{magnitude:0width$X}"),
            _ => format!("{magnitude:0width$}"),
        };
        Ok(format!("{}{}{digits}", if value < 0 { "-" } else { "" }, self.prefix()))
    }

    pub fn read(self, text: &[u8]) -> Result<i128, String> {
        let text = String::from_utf8_lossy(&text[self.prefix().len()..]);
        let radix = if matches!(self.conversion, 'x' | 'X') { 16 } else { 10 };
        i128::from_str_radix(&text, radix).map_err(|_| format!("{text} has more than 127 bits"))
    }

    fn prefix(self) -> &'static str {
        if self.has_0x { "0x" } else { "" }
    }
}

pub struct Block {
    pub format: Format,
    pub defines: Option<String>,
    pub expression: Option<Expression>,
}

impl Block {
    /// `text` is what follows the `#`, and `line` the value of `@LINE`.
    pub fn parse(text: &str, line: Option<usize>, names: &mut Variables) -> Result<Self, String> {
        let ((conversion, precision, has_0x), text) = match text.split_once(',') {
            Some((format, rest)) if !format.contains('(') => {
                (Format::parse(format).ok_or_else(|| format!("invalid format '{format}'"))?, rest)
            }
            _ => ((None, 0, false), text),
        };
        let (defines, text) =
            text.split_once(':').map_or((None, text), |(name, rest)| (Some(name.trim()), rest));
        let mut parser = Parser { rest: text, line, names, terms: Vec::new(), formats: Vec::new() };
        if parser.eat("==") || !parser.rest.trim().is_empty() {
            parser.sum(0)?;
        }
        let Parser { rest, terms, formats, .. } = parser;
        if !rest.trim().is_empty() {
            return Err(format!("expected '+' or '-', found '{}'", rest.trim()));
        }
        let format = match (conversion, formats.first()) {
            (Some(conversion), _) => Format { conversion, precision, has_0x },
            (None, Some(&first)) if formats.iter().all(|&it| it == first) => first,
            (None, Some(_)) => return Err("the variables' formats differ, so give one".to_owned()),
            (None, None) => Format { precision, ..Format::UNSIGNED },
        };
        defines.map(|name| names.declare_number(name, format)).transpose()?;
        let expression =
            (!terms.is_empty()).then(|| Expression { text: text.trim().into(), terms });
        Ok(Self { format, defines: defines.map(str::to_owned), expression })
    }
}

type Operation = fn(i128, i128) -> Option<i128>;

enum Term {
    Number(i128),
    Variable(String),
    Apply(Operation),
}

pub struct Expression {
    pub text: String,
    /// In postfix order.
    terms: Vec<Term>,
}

impl Expression {
    pub fn uses(&self, name: &str) -> bool {
        self.terms.iter().any(|term| matches!(term, Term::Variable(used) if used == name))
    }

    pub fn evaluate(&self, variables: &Variables) -> Result<i128, String> {
        let mut stack = Vec::new();
        for term in &self.terms {
            let value = match term {
                Term::Number(number) => *number,
                Term::Variable(name) => {
                    *variables.numbers.get(name).ok_or_else(|| undefined(name))?
                }
                Term::Apply(operation) => {
                    let result = stack.pop().zip(stack.pop()).and_then(|(b, a)| operation(a, b));
                    result.ok_or_else(|| format!("'{}' overflows or divides by 0", self.text))?
                }
            };
            stack.push(value);
        }
        Ok(stack[0])
    }
}

struct Parser<'a> {
    rest: &'a str,
    line: Option<usize>,
    names: &'a Variables,
    terms: Vec<Term>,
    /// Of each variable that is used.
    formats: Vec<Format>,
}

impl Parser<'_> {
    fn sum(&mut self, depth: usize) -> Result<(), String> {
        if depth > MAX_DEPTH {
            return Err("the expression is nested too deeply".to_owned());
        }
        self.operand(depth)?;
        loop {
            let operation: Operation = if self.eat("+") {
                i128::checked_add
            } else if self.eat("-") {
                i128::checked_sub
            } else {
                return Ok(());
            };
            self.operand(depth)?;
            self.terms.push(Term::Apply(operation));
        }
    }

    fn operand(&mut self, depth: usize) -> Result<(), String> {
        if self.eat("(") {
            self.sum(depth + 1)?;
            return self.expect(")");
        }
        let term = if self.eat("@LINE") {
            self.formats.push(Format::UNSIGNED);
            Term::Number(self.line.ok_or_else(|| undefined("@LINE"))? as i128)
        } else {
            let name;
            (name, self.rest) = split_name(self.rest);
            if name.is_empty() {
                Term::Number(self.number()?)
            } else if self.eat("(") {
                Term::Apply(self.call(name, depth + 1)?)
            } else {
                self.formats.push(self.names.formats.get(name).map_or(Format::UNSIGNED, |it| *it));
                Term::Variable(name.to_owned())
            }
        };
        self.terms.push(term);
        Ok(())
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<Operation, String> {
        let operation: Operation = match name {
            "add" => i128::checked_add,
            "sub" => i128::checked_sub,
            "mul" => i128::checked_mul,
            "div" => i128::checked_div,
            "max" => |a, b| Some(a.max(b)),
            "min" => |a, b| Some(a.min(b)),
            _ => return Err(format!("unknown function '{name}'")),
        };
        for end in [",", ")"] {
            self.sum(depth)?;
            self.expect(end)?;
        }
        Ok(operation)
    }

    fn number(&mut self) -> Result<i128, String> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let (radix, text) = match self.rest.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &self.rest[2..]),
            [b'0', b'b' | b'B', ..] => (2, &self.rest[2..]),
            [b'0', b'0'..=b'9', ..] => (8, self.rest),
            _ => (10, self.rest),
        };
        let rest = text.trim_start_matches(|c: char| c.is_digit(radix));
        let number = i128::from_str_radix(&text[..text.len() - rest.len()], radix);
        let number = number.map_err(|_| format!("expected an operand, found '{}'", self.rest))?;
        self.rest = rest;
        Ok(sign * number)
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        if self.eat(text) { Ok(()) } else { Err(format!("expected '{text}' in the expression")) }
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }
}
