//! Random functions that match the pattern of a rule: small widths, any flags, edge constants, and
//! operands of which some bits are known.

use std::collections::HashMap;

use fastrand::Rng;

const WIDTHS: [u32; 8] = [1, 3, 4, 4, 5, 8, 8, 16];
/// Arithmetic may move between any of the widths.
const LAYOUT: &str = "target datalayout = \"n3:4:5:8:16\"\n";
const COMPARISONS: [&str; 10] =
    ["EQ", "NE", "ULT", "ULE", "UGT", "UGE", "SLT", "SLE", "SGT", "SGE"];
/// What may stand for a variable, besides a parameter.
const OPERANDS: [&str; 8] = [
    "(AND _ [k])",
    "(OR _ [k])",
    "(op:[LSHR ASHR SHL] _ [amount n])",
    "(op:[ZEXT SEXT TRUNC] _)",
    "(op:[ZEXT SEXT] _)",
    "(op:[ADD SUB MUL XOR UDIV UREM] _ _)",
    "(SELECT _ [j] [k])",
    "(call Freeze _)",
];

/// `None` if the random types do not fit, or the pattern is not about integers.
pub fn of(pattern: &str, random: &mut Rng) -> Option<String> {
    let pattern = spaced(pattern);
    let width = if random.u8(..3) == 0 { 1 } else { pick(random, &WIDTHS) };
    let mut instance = Instance {
        is_vector: random.u8(..8) == 0,
        other_width: pick(random, &WIDTHS),
        nesting: random.u32(..3),
        is_masked: random.u8(..4) == 0,
        random,
        params: Vec::new(),
        body: String::new(),
        bound: HashMap::new(),
        constants: Vec::new(),
    };
    let result = instance.value(&mut pattern.split_whitespace().peekable(), width)?;
    let (ty, Instance { params, body, .. }) = (instance.ty(width), instance);
    Some(format!("{LAYOUT}define {ty} @f({}) {{\n{body}  ret {ty} {result}\n}}", params.join(", ")))
}

/// With spaces between all its tokens.
fn spaced(pattern: &str) -> String {
    let space = |text: String, mark| text.replace(mark, &format!(" {mark} "));
    "()[]{}:.@".chars().fold(pattern.replace("- ", "-"), space)
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

type Tokens<'a> = std::iter::Peekable<std::str::SplitWhitespace<'a>>;

struct Instance<'r> {
    random: &'r mut Rng,
    is_vector: bool,
    /// The likely width of what is cast or compared, so that two such operands often agree.
    other_width: u32,
    /// How many more operands may be instructions.
    nesting: u32,
    /// Every parameter has some bits cleared.
    is_masked: bool,
    params: Vec<String>,
    body: String,
    /// Each variable's value and width.
    bound: HashMap<String, (String, u32)>,
    constants: Vec<i64>,
}

impl Instance<'_> {
    fn ty(&self, width: u32) -> String {
        if self.is_vector { format!("<2 x i{width}>") } else { format!("i{width}") }
    }

    fn value(&mut self, tokens: &mut Tokens, width: u32) -> Option<String> {
        // A pattern need not name every operand.
        match tokens.next_if(|&token| token != ")").unwrap_or("_") {
            "(" => self.instruction(tokens, width),
            "[" => {
                let words: Vec<&str> = tokens.take_while(|&token| token != "]").collect();
                let number = match words[..] {
                    ["amount", _] => self.amount(width),
                    [word] => word.parse().unwrap_or_else(|_| self.constant(width)),
                    _ => return None,
                };
                self.constants.push(number);
                let number = number << (64 - width) >> (64 - width);
                let splat = format!("splat (i{width} {number})");
                Some(if self.is_vector { splat } else { number.to_string() })
            }
            "{" => {
                let (value, its_width) = self.bound[tokens.next()?].clone();
                tokens.next();
                (its_width == width).then_some(value)
            }
            variable => {
                let value = self.operand(width)?;
                self.bound.insert(variable.to_owned(), (value.clone(), width));
                Some(value)
            }
        }
    }

    fn amount(&mut self, width: u32) -> i64 {
        let width = i64::from(width);
        let (any, last) = (self.random.i64(..).rem_euclid(width), self.constants.last());
        let last = last.copied().unwrap_or(any);
        pick(self.random, &[any, any, width - 1, last, width - last]).rem_euclid(width)
    }

    fn constant(&mut self, width: u32) -> i64 {
        let (any, bit, sign) =
            (self.random.i64(-200..200), 1 << self.amount(width), 1 << (width - 1));
        let last = self.constants.last().copied().unwrap_or(any);
        let small = any % 4;
        pick(
            self.random,
            &[any, any, small, bit, -bit, bit - 1, sign, sign - 1, last, !last, last + 1],
        )
    }

    fn operand(&mut self, width: u32) -> Option<String> {
        if self.random.u8(..12) == 0 {
            return self.value(&mut "[ amount n ]".split_whitespace().peekable(), width);
        }
        let earlier = self.bound.values().filter(|(_, its_width)| *its_width == width).min();
        if let Some((value, _)) = earlier.filter(|_| self.random.u8(..6) == 0) {
            return Some(value.clone());
        }
        if self.nesting > 0 && self.random.bool() {
            self.nesting -= 1;
            let pattern = spaced(pick(self.random, &OPERANDS));
            return self.value(&mut pattern.split_whitespace().peekable(), width);
        }
        let name = format!("%p{}", self.params.len());
        self.params.push(format!("{} {name}", self.ty(width)));
        if !self.is_masked {
            return Some(name);
        }
        let mask = self.value(&mut "[ k ]".split_whitespace().peekable(), width)?;
        Some(self.define(&format!("and {} {name}, {mask}", self.ty(width))))
    }

    fn define(&mut self, text: &str) -> String {
        let value = format!("%v{}", self.body.lines().count());
        self.body += &format!("  {value} = {text}\n");
        value
    }

    fn another_width(&mut self) -> u32 {
        if self.random.u8(..4) == 0 { pick(self.random, &WIDTHS) } else { self.other_width }
    }

    fn instruction(&mut self, tokens: &mut Tokens, width: u32) -> Option<String> {
        tokens.next_if_eq(&"once");
        let (mut head, mut name) = (tokens.next()?, None);
        if tokens.next_if_eq(&"@").is_some() {
            (name, head) = (Some(head), tokens.next()?);
        }
        if tokens.next_if_eq(&":").is_some() {
            head = match tokens.next()? {
                "ICMP" => pick(self.random, &COMPARISONS),
                _ => pick(self.random, &tokens.take_while(|&it| it != "]").collect::<Vec<_>>()),
            };
        }
        let needed = tokens.next_if_eq(&".").and_then(|_| tokens.next());
        let text = match head {
            "call" => self.call(tokens, width)?,
            _ => self.operation(head, needed, tokens, width)?,
        };
        tokens.next_if_eq(&")")?;
        let value = self.define(&text);
        self.bound.extend(name.map(|name| (name.to_owned(), (value.clone(), width))));
        Some(value)
    }

    fn typed(&mut self, tokens: &mut Tokens, width: u32) -> Option<String> {
        Some(format!("{} {}", self.ty(width), self.value(tokens, width)?))
    }

    fn call(&mut self, tokens: &mut Tokens, width: u32) -> Option<String> {
        let mut name = tokens.next()?;
        if tokens.next_if_eq(&":").is_some() {
            tokens.next();
            name = pick(self.random, &tokens.take_while(|&it| it != "]").collect::<Vec<_>>());
        }
        let (name, ty) = (name.to_lowercase().replace("sat", ".sat"), self.ty(width));
        let first = self.typed(tokens, width)?;
        let rest = match name.as_str() {
            "freeze" => return Some(format!("freeze {first}")),
            "abs" | "ctlz" | "cttz" => {
                // The flag is no vector, and a pattern that spells it out has `[0]`.
                let is_spelled = tokens.next_if_eq(&"[").is_some();
                while tokens.next_if(|&token| token != ")").is_some() {}
                format!(", i1 {}", !is_spelled && self.random.bool())
            }
            "ctpop" | "bitreverse" => String::new(),
            "bswap" if width == 16 => String::new(),
            "smin" | "smax" | "umin" | "umax" | "uadd.sat" | "sadd.sat" | "usub.sat"
            | "ssub.sat" => {
                format!(", {}", self.typed(tokens, width)?)
            }
            "fshl" | "fshr" => {
                format!(", {}, {}", self.typed(tokens, width)?, self.typed(tokens, width)?)
            }
            _ => return None,
        };
        let suffix = if self.is_vector { "v2" } else { "" };
        Some(format!("call {ty} @llvm.{name}.{suffix}i{width}({first}{rest})"))
    }

    fn operation(
        &mut self,
        head: &str,
        needed: Option<&str>,
        tokens: &mut Tokens,
        width: u32,
    ) -> Option<String> {
        let is_comparison = COMPARISONS.contains(&head);
        let allowed: &[&str] = match head {
            "ADD" | "SUB" | "MUL" | "SHL" | "TRUNC" => &["NUW", "NSW"],
            "UDIV" | "SDIV" | "LSHR" | "ASHR" => &["EXACT"],
            "OR" => &["DISJOINT"],
            "ZEXT" => &["NNEG"],
            "AND" | "XOR" | "UREM" | "SREM" | "SEXT" | "SELECT" => &[],
            _ if is_comparison => &["SAMESIGN"],
            _ => return None,
        };
        let flags =
            allowed.iter().filter(|&&flag| Some(flag) == needed || self.random.u8(..3) == 0);
        let flags: String = flags.map(|flag| format!("{flag} ")).collect();
        let (keyword, operands) = match head {
            "TRUNC" | "ZEXT" | "SEXT" => {
                let from = self.another_width();
                (from != width && (from > width) == (head == "TRUNC")).then_some(())?;
                self.other_width = if self.random.bool() { width } else { self.other_width };
                let operand = self.typed(tokens, from)?;
                self.other_width = from;
                (format!("{head} {flags}"), format!("{operand} to {}", self.ty(width)))
            }
            "SELECT" => {
                self.other_width = if self.random.bool() { width } else { self.other_width };
                let b = self.typed(tokens, 1)?;
                let (x, y) = (self.typed(tokens, width)?, self.typed(tokens, width)?);
                ("select ".to_owned(), format!("{b}, {x}, {y}"))
            }
            _ if is_comparison => {
                let compared = Some(self.another_width()).filter(|_| width == 1)?;
                let (x, y) = (self.typed(tokens, compared)?, self.value(tokens, compared)?);
                self.other_width = compared;
                (format!("icmp {flags}{head} "), format!("{x}, {y}"))
            }
            _ => {
                let (x, y) = (self.typed(tokens, width)?, self.value(tokens, width)?);
                (format!("{head} {flags}"), format!("{x}, {y}"))
            }
        };
        Some(keyword.to_lowercase() + &operands)
    }
}
