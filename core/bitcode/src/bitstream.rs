//! LLVM's bitstream: blocks that hold records, abbreviations and further blocks.
//!
//! A block states its length, so each is a slice of the file that can be read later or never. No
//! count from the file is trusted beyond the bits that are left to back it.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::fault::{Fault, OrDamaged, Outcome, lookup, require};
use crate::record::Record;

const END_BLOCK: u64 = 0;
const ENTER_SUBBLOCK: u64 = 1;
const DEFINE_ABBREV: u64 = 2;
const UNABBREV_RECORD: u64 = 3;
const FIRST_ABBREV: u64 = 4;
const SET_BLOCK_ID: u32 = 1;
const MAX_WIDTH: u64 = 32;
/// A literal gives a field for no bits. LLVM's longest abbreviation is far shorter.
const MAX_ABBREVIATION_LENGTH: u64 = 64;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

pub struct Bits<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// `width` is at most [`MAX_WIDTH`].
    #[inline]
    fn fixed(&mut self, width: u32) -> Outcome<u64> {
        let rest = &self.bytes[self.byte()..];
        let word = match rest.first_chunk() {
            Some(&chunk) => u64::from_le_bytes(chunk),
            None => {
                require(u64::from(width) <= self.left(), "a record runs past its block")?;
                rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
            }
        };
        let value = (word >> (self.position % 8)) & ((1 << width) - 1);
        self.position += u64::from(width);
        Ok(value)
    }

    /// A number in chunks whose top bit says that another follows. `width` is at least 2.
    #[inline]
    pub fn vbr(&mut self, width: u32) -> Outcome<u64> {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        loop {
            let chunk = self.fixed(width)?;
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
            shift += width - 1;
            require(shift < 64, "a number has more than 64 bits")?;
        }
    }

    /// How many items follow, each of which takes a bit or more.
    fn count(&mut self) -> Outcome<u64> {
        let count = self.vbr(6)?;
        require(count <= self.left(), "a record runs past its block")?;
        Ok(count)
    }

    /// Bytes with padding to 32 bits before and after them.
    fn aligned_bytes(&mut self, length: u64) -> Option<&'a [u8]> {
        self.align()?;
        let bytes = self.bytes[self.byte()..].get(..usize::try_from(length).ok()?)?;
        self.position += 8 * length;
        self.align().map(|()| bytes)
    }

    fn align(&mut self) -> Option<()> {
        let padding = self.position.wrapping_neg() % 32;
        (padding <= self.left()).then(|| self.position += padding)
    }

    fn byte(&self) -> usize {
        (self.position / 8) as usize
    }

    fn left(&self) -> u64 {
        8 * self.bytes.len() as u64 - self.position
    }
}

#[derive(Clone, Copy)]
enum Scalar {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
}

impl Scalar {
    #[inline]
    fn read(self, bits: &mut Bits) -> Outcome<u64> {
        match self {
            Self::Literal(value) => Ok(value),
            Self::Fixed(width) => bits.fixed(width),
            Self::Vbr(width) => bits.vbr(width),
            Self::Char6 => Ok(CHAR6[bits.fixed(6)? as usize].into()),
        }
    }
}

#[derive(Clone)]
struct Abbreviation {
    code: Scalar,
    fields: Box<[Scalar]>,
    tail: Option<Tail>,
}

#[derive(Clone, Copy)]
enum Tail {
    Array(Scalar),
    Blob,
}

impl Abbreviation {
    fn read(bits: &mut Bits) -> Outcome<Self> {
        const MALFORMED: &str = "an abbreviation is malformed";
        let length = bits.vbr(5)?;
        require(length <= MAX_ABBREVIATION_LENGTH, MALFORMED)?;
        let (mut scalars, mut tail, mut is_array) = (Vec::new(), None, false);
        for left in (0..length).rev() {
            let encoding = if bits.fixed(1)? == 1 { None } else { Some(bits.fixed(3)?) };
            match encoding {
                None => scalars.push(Scalar::Literal(bits.vbr(8)?)),
                Some(encoding @ (1 | 2)) => scalars.push(match (encoding, bits.vbr(5)?) {
                    (_, 0) => Scalar::Literal(0),
                    (1, width @ ..=MAX_WIDTH) => Scalar::Fixed(width as u32),
                    (2, width @ 2..=MAX_WIDTH) => Scalar::Vbr(width as u32),
                    _ => return Err(Fault::damaged(MALFORMED)),
                }),
                Some(3) if left == 1 => is_array = true,
                Some(4) => scalars.push(Scalar::Char6),
                Some(5) if left == 0 && !is_array => tail = Some(Tail::Blob),
                _ => return Err(Fault::damaged(MALFORMED)),
            }
        }
        if is_array {
            tail = scalars.pop().map(Tail::Array);
        }
        let (&code, fields) = scalars.split_first().or_damaged(MALFORMED)?;
        Ok(Self { code, fields: fields.into(), tail })
    }
}

/// The abbreviations that every block with a given id starts with.
#[derive(Default)]
pub struct BlockInfo(FxHashMap<u32, Rc<Vec<Abbreviation>>>);

impl BlockInfo {
    pub fn read(block: Block) -> Outcome<Self> {
        let (mut info, mut subject) = (Self::default(), None);
        let mut cursor = block.open(&info);
        loop {
            let entry = cursor.next()?;
            let id = match entry {
                Some(Entry::Record(mut it)) if it.code == SET_BLOCK_ID => Some(it.next_u32()?),
                Some(_) => subject,
                None => None,
            };
            let is_last = entry.is_none();
            if let Some(subject) = subject {
                Rc::make_mut(info.0.entry(subject).or_default()).append(&mut cursor.own);
            }
            if is_last {
                return Ok(info);
            }
            subject = id;
        }
    }
}

/// A block that has not been opened.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub id: u32,
    /// Where its content starts in the file.
    pub offset: usize,
    pub bytes: &'a [u8],
    abbreviation_width: u32,
}

#[derive(Clone, Copy)]
pub enum Entry<'a, 'r> {
    Record(Record<'r>),
    Block(Block<'a>),
}

impl<'a> Block<'a> {
    /// The block that `bytes` start with, which stand at `offset` in the file and in no other block.
    pub fn outermost(bytes: &'a [u8], offset: usize) -> Outcome<Option<Self>> {
        let mut bits = Bits::new(bytes);
        if bits.fixed(2)? != ENTER_SUBBLOCK {
            return Ok(None);
        }
        let block = Self::enter(&mut bits, offset)?;
        let cut_off = || Fault::cut_off(format!("the block at byte {offset} runs past the end"));
        block.map(Some).ok_or_else(cut_off)
    }

    /// `None` if the block is longer than what is left.
    fn enter(bits: &mut Bits<'a>, base: usize) -> Outcome<Option<Self>> {
        let (id, width) = (bits.vbr(8)? as u32, bits.vbr(4)?);
        require((2..=MAX_WIDTH).contains(&width), "a block's header is malformed")?;
        let Some(words) = bits.align().and_then(|()| bits.fixed(32).ok()) else { return Ok(None) };
        let offset = base + bits.byte();
        let bytes = bits.aligned_bytes(4 * words);
        Ok(bytes.map(|bytes| Self { id, offset, bytes, abbreviation_width: width as u32 }))
    }

    pub fn open(self, info: &BlockInfo) -> Cursor<'a> {
        let shared = info.0.get(&self.id).cloned();
        Cursor { block: self, bits: Bits::new(self.bytes), shared, own: vec![], fields: vec![] }
    }

    /// All the records of a block whose entries refer to later ones.
    pub fn records(self, info: &BlockInfo) -> Outcome<Records<'a>> {
        let (mut cursor, mut heads) = (self.open(info), Vec::new());
        while let Some(item) = cursor.advance()? {
            if let Item::Record(head) = item {
                heads.push(head);
            }
            if cursor.fields.len() as u64 > 64 + cursor.bits.position {
                return Err(Fault::damaged("a block has more fields than bits").at(self.offset));
            }
        }
        Ok(Records { heads, fields: cursor.fields })
    }

    pub fn first_blob(self) -> Outcome<Option<&'a [u8]>> {
        Ok(self.records(&BlockInfo::default())?.heads.first().map(|head| head.blob))
    }
}

pub struct Records<'a> {
    heads: Vec<Head<'a>>,
    fields: Vec<u64>,
}

impl Records<'_> {
    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        self.heads.iter().map(|head| head.with(&self.fields))
    }
}

/// A record whose fields are in a buffer.
struct Head<'a> {
    code: u32,
    offset: usize,
    fields: Range<usize>,
    blob: &'a [u8],
}

impl<'a> Head<'a> {
    fn with(&self, buffer: &'a [u64]) -> Record<'a> {
        let &Self { code, offset, blob, .. } = self;
        Record { code, offset, fields: &buffer[self.fields.clone()], blob }
    }
}

enum Item<'a> {
    Record(Head<'a>),
    Block(Block<'a>),
}

pub struct Cursor<'a> {
    block: Block<'a>,
    bits: Bits<'a>,
    shared: Option<Rc<Vec<Abbreviation>>>,
    own: Vec<Abbreviation>,
    fields: Vec<u64>,
}

impl<'a> Cursor<'a> {
    /// `None` at the end of the block.
    pub fn next(&mut self) -> Outcome<Option<Entry<'a, '_>>> {
        self.fields.clear();
        Ok(self.advance()?.map(|item| match item {
            Item::Record(head) => Entry::Record(head.with(&self.fields)),
            Item::Block(block) => Entry::Block(block),
        }))
    }

    /// Adds a record's fields to the buffer.
    fn advance(&mut self) -> Outcome<Option<Item<'a>>> {
        let offset = self.block.offset + self.bits.byte();
        self.item(offset).map_err(|fault| fault.at(offset))
    }

    #[inline]
    fn item(&mut self, offset: usize) -> Outcome<Option<Item<'a>>> {
        loop {
            match self.bits.fixed(self.block.abbreviation_width)? {
                END_BLOCK => {
                    require(self.bits.left() < 32, "a block ends before its stated length")?;
                    return Ok(None);
                }
                ENTER_SUBBLOCK => {
                    let block = Block::enter(&mut self.bits, self.block.offset)?;
                    return Ok(Some(Item::Block(
                        block.or_damaged("a block runs past its parent")?,
                    )));
                }
                DEFINE_ABBREV => self.own.push(Abbreviation::read(&mut self.bits)?),
                id => return Ok(Some(Item::Record(self.record(id, offset)?))),
            }
        }
    }

    #[inline]
    fn record(&mut self, id: u64, offset: usize) -> Outcome<Head<'a>> {
        let Self { bits, shared, own, fields, .. } = self;
        let start = fields.len();
        let (code, tail) = if id == UNABBREV_RECORD {
            (bits.vbr(6)?, Some(Tail::Array(Scalar::Vbr(6))))
        } else {
            let (shared, index) = (shared.as_deref().map_or(&[][..], |it| it), id - FIRST_ABBREV);
            let found = lookup(shared, index).or_else(|| lookup(own, index - shared.len() as u64));
            let abbreviation = found.or_damaged("a record has an undefined abbreviation")?;
            let code = abbreviation.code.read(bits)?;
            for field in &abbreviation.fields {
                fields.push(field.read(bits)?);
            }
            (code, abbreviation.tail)
        };
        let mut blob = &[][..];
        match tail {
            Some(Tail::Array(element)) => {
                let count = bits.count()?;
                let is_free = count > 0 && matches!(element, Scalar::Literal(_));
                require(!is_free, "an array's elements take no bits")?;
                for _ in 0..count {
                    fields.push(element.read(bits)?);
                }
            }
            Some(Tail::Blob) => {
                let length = bits.count()?;
                blob = bits.aligned_bytes(length).or_damaged("a record runs past its block")?;
            }
            None => {}
        }
        let code = u32::try_from(code).ok().or_damaged("a record's code is out of range")?;
        Ok(Head { code, offset, fields: start..fields.len(), blob })
    }
}
