//! Reading the input and writing the result.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use irpad_engine::{INPUT_LIMIT, bitcode_release, disassemble, is_bitcode, text};
use tempfile::TempPath;

use crate::failure::Failure;

const CHUNK_LENGTH: usize = 1 << 20;

/// As in Linux.
const MAX_SYMLINKS: usize = 40;

type Fill<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub struct Source {
    /// What diagnostics call it.
    pub name: String,
    pub bytes: Vec<u8>,
    /// The LLVM release that wrote it, if it is the text of bitcode.
    pub release: Option<u32>,
}

impl Source {
    /// Bitcode becomes its text, which locations are then in.
    pub fn into_text(self) -> Result<Self, Failure> {
        if !is_bitcode(&self.bytes) {
            return Ok(self);
        }
        let text = disassemble(&self.bytes);
        let text = text.map_err(|why| Failure::Message(format!("{}: {why}", self.name)))?;
        Ok(Self { release: bitcode_release(&self.bytes), bytes: text.into(), ..self })
    }
}

/// An input that is being read.
pub struct Stream {
    name: String,
    /// Its length, if that is known.
    expected: u64,
    start: Vec<u8>,
    rest: Box<dyn Read>,
}

/// Reads a file as text, or standard input for `-` or none.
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
        Ok(Self { name, expected, start: Vec::new(), rest: Box::new(text::decode(rest)) })
    }

    /// The first `length` bytes of the text, or all of a shorter one.
    pub fn peek(&mut self, length: usize) -> Result<&[u8], Failure> {
        let mut start = self.rest.by_ref().take(length as u64);
        start.read_to_end(&mut self.start).map_err(|error| unreadable(&self.name, error))?;
        Ok(&self.start)
    }

    pub fn read_all(self) -> Result<Source, Failure> {
        self.read_keeping_bitcode()?.into_text()
    }

    pub fn read_keeping_bitcode(self) -> Result<Source, Failure> {
        let Self { name, expected, start, rest } = self;
        let bytes = read_within_limit(expected, start.as_slice().chain(rest));
        Ok(Source { bytes: bytes.map_err(|error| unreadable(&name, error))?, name, release: None })
    }

    /// Hands over a text of any length, piece by piece.
    pub fn for_each_chunk(mut self, mut take: impl FnMut(&[u8])) -> Result<(), Failure> {
        loop {
            take(&self.start);
            self.start.clear();
            if self.peek(CHUNK_LENGTH)?.is_empty() {
                return Ok(());
            }
        }
    }
}

pub fn unreadable(name: &str, error: io::Error) -> Failure {
    Failure::Message(format!("cannot read {name}: {error}"))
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
    write_together([(path.unwrap_or(Path::new("-")), bytes)])
}

/// Replaces no file unless all can be written.
pub fn write_together<'a>(
    files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
) -> Result<(), Failure> {
    let mut batch = Batch::default();
    for (path, bytes) in files {
        batch.add(path, &|file| file.write_all(bytes))?;
    }
    batch.commit()
}

/// Whether writing the second would replace the first.
pub fn are_one_file(first: &Path, second: &Path) -> bool {
    let [first, second] = [first, second].map(|path| regular_target(path).ok().flatten());
    first.is_some() && first == second
}

/// Drafts of files, each beside the file that it is to replace. Dropping it removes them.
#[derive(Default)]
pub struct Batch(Vec<(TempPath, PathBuf)>);

impl Batch {
    /// Standard output, which is `-`, a device or a pipe is written to at once.
    pub fn add(&mut self, path: &Path, fill: Fill) -> Result<(), Failure> {
        let written = regular_target(path).and_then(|target| match target {
            Some(target) => draft(&target, fill).map(|draft| self.0.push((draft, target))),
            None if path == Path::new("-") => {
                fill(&mut io::stdout()).and_then(|()| io::stdout().flush())
            }
            None => fill(&mut File::options().append(true).open(path)?),
        });
        match written {
            // The reader closed the pipe. The command goes on, for the other files and the exit status.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(|error| unwritable(path, error)),
        }
    }

    pub fn commit(self) -> Result<(), Failure> {
        self.0.into_iter().try_for_each(|(draft, target)| {
            draft.persist(&target).map_err(|failure| unwritable(&target, failure.error))
        })
    }
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    let name = if path == Path::new("-") { Path::new("standard output") } else { path };
    Failure::Message(format!("cannot write {}: {error}", name.display()))
}

/// The regular file, perhaps a new one, that `path` leads to. A symbolic link stays a link.
fn regular_target(path: &Path) -> io::Result<Option<PathBuf>> {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    if path == Path::new("-")
        || descriptors.iter().any(|start| path.starts_with(start))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
    {
        return Ok(None);
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_SYMLINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(ErrorKind::NotFound.into());
        };
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Some(fs::canonicalize(folder)?.join(name))),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn draft(target: &Path, fill: Fill) -> io::Result<TempPath> {
    let folder = target.parent().expect("a file is in a folder");
    // Made as any new file is, since a temporary one would be private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(metadata) = fs::metadata(target) {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    fill(draft.as_file_mut())?;
    Ok(draft.into_temp_path())
}
