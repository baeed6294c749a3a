//! The outside of a file: Apple's wrapper, the producer's name, the module and its string table.

use std::fmt;

use crate::bitstream::{Block, BlockInfo};
use crate::codes::{block, identification};
use crate::fault::{Fault, OrDamaged, Outcome};

const MAGIC: &[u8] = b"BC\xc0\xde";
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";
const BLOCK_HEADER_LENGTH: usize = 8;
const MAX_PRODUCER_LENGTH: usize = 80;

pub struct Container<'a> {
    pub producer: Producer,
    /// In bytes.
    pub length: usize,
    pub module: Block<'a>,
    /// The names of globals, since LLVM 5.
    pub string_table: Option<&'a [u8]>,
}

/// Such as `LLVM19.1.7` or `APPLE_1_1500.3.9.4_0`. Empty before LLVM 3.8.
#[derive(Default)]
pub struct Producer {
    name: String,
    /// Changes when LLVM gives up reading older bitcode, which it has not done yet.
    pub epoch: u64,
}

impl<'a> Container<'a> {
    pub fn open(file: &'a [u8]) -> Outcome<Self> {
        let (start, stream) = unwrap(file)?;
        let mut rest = stream.strip_prefix(MAGIC).or_damaged("it lacks the magic number")?;
        let mut offset = start + MAGIC.len();
        let (mut producer, mut module, mut string_table) = (Producer::default(), None, None);
        // Archivers and Apple's wrapper pad the end.
        while rest.len() >= BLOCK_HEADER_LENGTH {
            let found = Block::outermost(rest, offset).map_err(|fault| fault.at(offset))?;
            let Some(found) = found else { break };
            match found.id {
                block::IDENTIFICATION => producer = Producer::read(found)?,
                block::MODULE if module.is_some() => {
                    let advice = "it holds several modules, which llvm-modextract takes apart";
                    return Err(Fault::past_limit(advice));
                }
                block::MODULE => module = Some(found),
                block::STRTAB => string_table = found.first_blob()?,
                _ => {}
            }
            let end = found.offset + found.bytes.len();
            (rest, offset) = (&rest[end - offset..], end);
        }
        let module = module.ok_or_else(|| match rest.len() {
            ..BLOCK_HEADER_LENGTH => Fault::cut_off("it ends before its module"),
            _ => Fault::damaged("there is no module").at(offset),
        })?;
        Ok(Self { producer, length: stream.len(), module, string_table })
    }
}

/// The bitstream, and where it starts in the file.
fn unwrap(file: &[u8]) -> Outcome<(usize, &[u8])> {
    if !file.starts_with(WRAPPER_MAGIC) {
        return Ok((0, file));
    }
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let place = word(8).zip(word(12));
    let stream = place.and_then(|(start, length)| Some((start, file.get(start..)?.get(..length)?)));
    stream.ok_or_else(|| Fault::cut_off("it is shorter than its wrapper says"))
}

impl Producer {
    fn read(block: Block) -> Outcome<Self> {
        let mut producer = Self::default();
        for mut record in block.records(&BlockInfo::default())?.iter() {
            match record.code {
                identification::STRING => {
                    let name = record.text();
                    let shown = name.escape_ascii().take(MAX_PRODUCER_LENGTH);
                    producer.name = shown.map(char::from).collect();
                }
                identification::EPOCH => producer.epoch = record.next_or_zero(),
                _ => {}
            }
        }
        Ok(producer)
    }

    pub fn release(&self) -> Option<u32> {
        self.name.strip_prefix("LLVM")?.split('.').next()?.parse().ok()
    }
}

impl fmt::Display for Producer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.name.as_str() {
            "" => out.write_str("an LLVM older than 3.8"),
            name => write!(out, "'{name}'"),
        }
    }
}
