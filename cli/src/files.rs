//! Reading the input and writing the result.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use irpad_engine::INPUT_LIMIT;

use crate::Failure;

const CHUNK_LENGTH: u64 = 1 << 20;

type Fill<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub struct Source {
    /// What diagnostics call it.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// An input that is being read.
pub struct Stream {
    name: String,
    /// Its length, if that is known.
    expected: u64,
    start: Vec<u8>,
    rest: Box<dyn Read>,
}

/// Reads a file, or standard input for `-` or none.
pub fn read(path: Option<&Path>) -> Result<Source, Failure> {
    Stream::open(path)?.read_all()
}

impl Stream {
    /// A file, or standard input for `-` or none.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let path = path.filter(|path| *path != Path::new("-"));
        let name = path.map_or("<stdin>".into(), |path| path.display().to_string());
        let (expected, rest): (u64, Box<dyn Read>) = match path {
            Some(path) => {
                let file = File::open(path).map_err(|error| unreadable(&name, error))?;
                (file.metadata().map_or(0, |metadata| metadata.len()), Box::new(file))
            }
            None => (0, Box::new(io::stdin())),
        };
        Ok(Self { name, expected, start: Vec::new(), rest })
    }

    /// The first `length` bytes of the text, or all of a shorter one.
    pub fn peek(&mut self, length: usize) -> Result<Vec<u8>, Failure> {
        // In UTF-16 it takes twice as many.
        let mut start = self.rest.by_ref().take(2 * length as u64 + 2);
        start.read_to_end(&mut self.start).map_err(|error| unreadable(&self.name, error))?;
        Ok(from_utf16(&self.start).unwrap_or_else(|| self.start.clone()))
    }

    pub fn read_all(self) -> Result<Source, Failure> {
        let Self { name, expected, start, rest } = self;
        let bytes = read_within_limit(expected, start.as_slice().chain(rest));
        let bytes = bytes.map_err(|error| unreadable(&name, error))?;
        Ok(Source { name, bytes: from_utf16(&bytes).unwrap_or(bytes) })
    }

    /// Hands over a text of any length, piece by piece. It has been [peeked](Self::peek) at.
    pub fn for_each_chunk(mut self, mut take: impl FnMut(&[u8])) -> Result<(), Failure> {
        let mut decoder = utf16(&self.start).map(Encoding::new_decoder);
        let mut chunk = self.start;
        while !chunk.is_empty() {
            if let Some(decoder) = &mut decoder {
                let mut text = String::with_capacity(2 * chunk.len() + 16);
                let _all_read = decoder.decode_to_string(&chunk, &mut text, false);
                chunk = text.into_bytes();
            }
            take(&chunk);
            chunk.clear();
            let read = self.rest.by_ref().take(CHUNK_LENGTH).read_to_end(&mut chunk);
            read.map_err(|error| unreadable(&self.name, error))?;
        }
        Ok(())
    }
}

pub fn unreadable(name: &str, error: io::Error) -> Failure {
    Failure::Message(format!("cannot read {name}: {error}"))
}

/// PowerShell's `>` writes UTF-16. Anything else stays bytes, since IR need not be UTF-8.
fn from_utf16(bytes: &[u8]) -> Option<Vec<u8>> {
    Some(utf16(bytes)?.decode(bytes).0.into_owned().into_bytes())
}

fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8)
}

fn read_within_limit(expected: u64, reader: impl Read) -> io::Result<Vec<u8>> {
    if expected <= INPUT_LIMIT as u64 {
        let mut bytes = Vec::with_capacity(expected as usize + 1);
        if reader.take(INPUT_LIMIT as u64 + 1).read_to_end(&mut bytes)? <= INPUT_LIMIT {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!(
        "it is larger than {} MB, which is irpad's limit",
        INPUT_LIMIT >> 20
    )))
}

/// Writes a file, or standard output for `-` or none.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
    write_with(path, &|file| file.write_all(bytes))
}

/// The same as [`write`], for contents that are made as they are written.
pub fn write_with(path: Option<&Path>, fill: Fill) -> Result<(), Failure> {
    let path = path.filter(|path| *path != Path::new("-"));
    let written = match path {
        Some(path) => write_file(path, fill),
        None => fill(&mut io::stdout()).and_then(|()| io::stdout().flush()),
    };
    written.map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::PipeClosed,
        _ => {
            let name = path.map_or("standard output".into(), |path| path.display().to_string());
            Failure::Message(format!("cannot write {name}: {error}"))
        }
    })
}

/// A regular file is replaced whole or not at all. A device, a pipe, or the name of an open
/// descriptor such as `/dev/stdout` is written to directly.
fn write_file(path: &Path, fill: Fill) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let names_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|p| path.starts_with(p));
    if names_descriptor {
        return fill(&mut File::options().append(true).open(path)?);
    }
    let is_dangling_link = existing.is_none() && path.is_symlink();
    if is_dangling_link || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fill(&mut File::create(path)?);
    }
    // A symbolic link stays a link: what it points at is replaced.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(Path::new("/"));
    // Made as any new file is, since a temporary one would be private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    fill(&mut draft)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.persist(&target).map(drop).map_err(|failure| failure.error)
}
