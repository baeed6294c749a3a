//! Reads the string of `target datalayout`.

use std::str::FromStr;

use super::{Align, Alignments, DataLayout, PointerLayout};

type Outcome<T = ()> = Result<T, &'static str>;

impl FromStr for DataLayout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut layout = Self { text: text.to_owned(), ..Self::default() };
        for item in text.split('-').filter(|_| !text.is_empty()) {
            layout
                .apply(item)
                .map_err(|why| format!("invalid data layout item '{item}': {why}"))?;
        }
        Ok(layout)
    }
}

impl DataLayout {
    fn apply(&mut self, item: &str) -> Outcome {
        let mut characters = item.chars();
        let letter = characters.next().ok_or("it is empty")?;
        let fields: Vec<&str> = characters.as_str().split(':').collect();
        match (letter, fields.as_slice()) {
            ('e' | 'E', [""]) => self.big_endian = letter == 'E',
            ('A', [space]) => self.alloca_space = address_space(space)?,
            ('P', [space]) => self.program_space = address_space(space)?,
            ('G', [space]) => self.globals_space = address_space(space)?,
            ('i', [size, rest @ ..]) => set(&mut self.ints, bits(size)?, alignments(rest)?),
            ('f', [size, rest @ ..]) => set(&mut self.floats, bits(size)?, alignments(rest)?),
            ('v', [size, rest @ ..]) => set(&mut self.vectors, bits(size)?, alignments(rest)?),
            ('a', ["" | "0", rest @ ..]) => self.aggregate = aggregate_alignments(rest)?,
            ('a', _) => return Err("an aggregate's size must be zero"),
            ('p', [space, size, rest @ ..]) => {
                // LLVM 22 marks unstable and external pointers, and may name the space.
                let space = space.trim_start_matches(['u', 'e']).split('(').next().unwrap_or("");
                let space = if space.is_empty() { 0 } else { address_space(space)? };
                set(&mut self.pointers, space, pointer(size, rest)?);
            }
            ('m', ["", "e" | "l" | "o" | "m" | "x" | "w" | "a"]) | ('s', _) => {}
            ('m', _) => return Err("expected 'm:' and a mangling style"),
            ('n', ["i", spaces @ ..]) => spaces.iter().try_for_each(|n| bits(n).map(drop))?,
            ('n', widths) => {
                self.native_widths =
                    widths.iter().map(|width| bits(width)).collect::<Outcome<_>>()?
            }
            ('S', ["0"]) => {}
            ('S', [stack]) => drop(alignment(stack)?),
            ('F', [kind]) => {
                let bits = kind.strip_prefix(['i', 'n']).ok_or("expected 'Fi' or 'Fn'")?;
                self.function_pointers = (alignment(bits)?, kind.starts_with('n'));
            }
            _ => return Err("it is not of a known form"),
        }
        Ok(())
    }
}

fn set<T>(sorted: &mut Vec<(u32, T)>, key: u32, value: T) {
    match sorted.binary_search_by_key(&key, |entry| entry.0) {
        Ok(place) => sorted[place].1 = value,
        Err(place) => sorted.insert(place, (key, value)),
    }
}

fn pointer(size: &str, rest: &[&str]) -> Outcome<PointerLayout> {
    let size = bits(size)?;
    let (index_bits, rest) = match rest {
        [_, _, index] => (bits(index)?, &rest[..2]),
        _ => (size, rest),
    };
    if index_bits > size {
        return Err("the index is wider than the pointer");
    }
    Ok(PointerLayout { bits: size, index_bits, alignments: alignments(rest)? })
}

fn aggregate_alignments(fields: &[&str]) -> Outcome<Alignments> {
    let one_for_zero = fields.iter().map(|&field| if field == "0" { "8" } else { field });
    alignments(&one_for_zero.collect::<Vec<_>>())
}

fn alignments(fields: &[&str]) -> Outcome<Alignments> {
    let (abi, preferred) = match fields {
        [abi] => (alignment(abi)?, alignment(abi)?),
        // LLVM 14 and older read a preferred alignment of zero as one byte, and ignore more fields.
        [abi, "0", ..] => (alignment(abi)?, Align::ONE),
        [abi, preferred, ..] => (alignment(abi)?, alignment(preferred)?),
        [] => return Err("an alignment is missing"),
    };
    if preferred < abi {
        return Err("the preferred alignment is less than the ABI alignment");
    }
    Ok(Alignments { abi, preferred })
}

fn alignment(bits: &str) -> Outcome<Align> {
    let bits: u16 = bits.parse().map_err(|_| "an alignment must be a 16-bit number")?;
    let align = Align::new(u64::from(bits / 8)).filter(|_| bits.is_multiple_of(8));
    align.ok_or("an alignment must be 8 times a power of two")
}

fn bits(number: &str) -> Outcome<u32> {
    let size = address_space(number).ok().filter(|&size| size > 0);
    size.ok_or("a size must be a 24-bit number other than zero")
}

fn address_space(number: &str) -> Outcome<u32> {
    let space = number.parse().ok().filter(|&space| space < 1 << 24);
    space.ok_or("an address space must be a 24-bit number")
}
