//! Takes a log in chunks of any size, and hands its dumps to the history.

use super::Log;
use super::banner::{Banner, Event, is_spliced};
use super::dump::{Dump, Gatherer};
use super::files::Files;
use super::history::History;
use super::line::{Margin, plain};
use super::words::{contains, find, lines};

/// How much of a text's start [`is_log`] should be given: a build may say much before the first dump.
pub const SNIFF_LENGTH: usize = 1 << 20;

/// Whether a text that starts with these bytes is a log of dumps. A single dump that was copied
/// along with its banner is a function or a module, and no log.
pub fn is_log(first_bytes: &[u8]) -> bool {
    let start = &first_bytes[..first_bytes.len().min(SNIFF_LENGTH)];
    let banners = lines(start).filter(|line| Banner::parse(&plain(line)).is_some());
    match banners.take(2).count() {
        0 => false,
        1 => start.len() == SNIFF_LENGTH || lines(start).any(is_crash),
        _ => true,
    }
}

/// Makes a [`Log`] of a log's text, or of a series of files.
pub struct Reader {
    limit: usize,
    /// The start of a line whose end has not come yet.
    partial: Vec<u8>,
    /// That line is over the limit, and is not kept.
    is_overlong: bool,
    /// The last line ended with CR, so an LF that follows at once ends no other.
    follows_cr: bool,
    margin: Margin,
    current: Option<(Banner, Gatherer)>,
    history: History,
    files: Files,
    has_crashed: bool,
    /// What the stack dump says was running.
    crashed_in: Option<String>,
    lines: usize,
    /// The line at which a second writer shows. Nothing can be told of what follows.
    interleaved_at: Option<usize>,
}

impl Reader {
    /// A dump or a file of more than `limit` bytes is skipped.
    pub fn new(limit: usize) -> Self {
        let (partial, is_overlong, current, history, files) = Default::default();
        let (has_crashed, crashed_in, lines, interleaved_at) = Default::default();
        Self {
            limit,
            partial,
            is_overlong,
            follows_cr: false,
            margin: Margin::default(),
            current,
            history,
            files,
            has_crashed,
            crashed_in,
            lines,
            interleaved_at,
        }
    }

    /// Reads the next bytes of the log. A chunk may end anywhere.
    pub fn feed(&mut self, mut chunk: &[u8]) {
        while let Some(end) = memchr::memchr2(b'\n', b'\r', chunk) {
            let follows_cr = std::mem::replace(&mut self.follows_cr, chunk[end] == b'\r');
            if !self.partial.is_empty() || self.is_overlong {
                self.hold(&chunk[..end]);
                self.release();
            } else if !(follows_cr && chunk[0] == b'\n') {
                self.line(&chunk[..end]);
            }
            chunk = &chunk[end + 1..];
        }
        self.hold(chunk);
    }

    /// Adds a whole module to a series that keeps the order of these calls. [`order`](Self::order)
    /// gives one for files that come in none. A file of `-ir-dump-directory` is a piece of a log.
    pub fn add_file(&mut self, name: &str, bytes: &[u8]) {
        let is_piece =
            ["-before.ll", "-after.ll", "-invalidated.ll"].iter().any(|it| name.ends_with(it));
        if is_piece && lines(bytes).next().is_some_and(|line| Banner::parse(&plain(line)).is_some())
        {
            return self.feed(bytes);
        }
        #[cfg(feature = "bitcode")]
        if let Some(Ok(text)) = crate::is_bitcode(bytes).then(|| crate::disassemble(bytes)) {
            return self.add_file(name, text.as_bytes());
        }
        self.files.add(name, bytes, self.limit, &mut self.history.log);
    }

    /// Which of a folder's files are modules, as indices into `names`, in the order in which a
    /// compiler is likely to have written them: by the numbers in their names, and by IGC's stages.
    pub fn order(names: &[&str]) -> Vec<usize> {
        super::files::order(names)
    }

    /// Ends the input.
    pub fn finish(mut self) -> Log {
        // A pasted log lacks its last newline, but so does one that was cut within a line.
        let last = self.margin.strip(&plain(&self.partial)).to_vec();
        let is_complete = last.is_empty() || last.ends_with(b"}") || last.ends_with(b"***");
        if !is_complete && let Some((_, gatherer)) = &mut self.current {
            let is_ir = gatherer.take(&last, &mut self.history.log.store);
            if is_ir && !last.ends_with(b")") {
                gatherer.refuse(Dump::Torn);
            }
        }
        self.release();
        let first_unread = self.history.log.summary.first_unread.clone();
        let torn = self.close(true);
        if torn.is_some() {
            self.history.log.summary.first_unread = first_unread;
        }
        let mut log = self.history.log;
        let interleaved = self.interleaved_at.map(|line| {
            format!(
                "several threads wrote the log at once (use one job, and rustc's -C \
                 codegen-units=1), so reading stopped at line {line}"
            )
        });
        log.summary.cut_off = match (self.has_crashed, self.crashed_in, torn) {
            _ if interleaved.is_some() => interleaved,
            (true, Some(place), _) => Some(format!("the compiler crashed while running {place}")),
            (true, None, _) => Some("the compiler crashed".to_owned()),
            (false, _, Some(pass)) if pass.is_empty() => {
                Some("the log is cut off in its first dump".to_owned())
            }
            (false, _, pass) => pass.map(|it| format!("the log is cut off in the dump of {it}")),
        };
        self.files.finish(&mut log);
        log
    }

    fn hold(&mut self, part: &[u8]) {
        self.is_overlong |= self.partial.len() + part.len() > self.limit;
        if self.is_overlong {
            self.partial = Vec::new();
        } else {
            self.partial.extend_from_slice(part);
        }
    }

    fn release(&mut self) {
        let line = std::mem::take(&mut self.partial);
        if !std::mem::take(&mut self.is_overlong) {
            self.line(&line);
        } else if let Some((_, gatherer)) = &mut self.current {
            gatherer.refuse(Dump::TooLarge);
        }
    }

    fn line(&mut self, line: &[u8]) {
        if self.interleaved_at.is_some() {
            return;
        }
        self.lines += 1;
        let whole = &*plain(line);
        let line = self.margin.strip(whole);
        let has_star = memchr::memchr(b'*', line).is_some();
        let banner = has_star.then(|| Banner::parse(line)).flatten();
        let is_in_function = self.current.as_ref().is_some_and(|it| it.1.is_in_function());
        if has_star && is_spliced(line) || banner.is_some() && is_in_function {
            // The dump before a spliced banner is whole.
            if !is_in_function && line.strip_prefix(b"; ").unwrap_or(line).starts_with(b"*** IR ") {
                self.close(true);
            }
            return self.stop_at_second_writer();
        }
        let rest = banner.as_ref().map_or(line, |(_, rest)| rest);
        if let Some((banner, _)) = banner {
            self.margin.learn(whole);
            self.close(self.has_crashed);
            if self.interleaved_at.is_some() {
                return;
            }
            self.current = Some((banner, Gatherer::new(self.limit, &self.history.log.store)));
        }
        let store = &mut self.history.log.store;
        if !self.current.as_mut().is_some_and(|(_, gatherer)| gatherer.take(rest, store)) {
            self.has_crashed |= is_crash(line);
            if let Some(at) = find(line, "Running pass ").filter(|_| self.has_crashed) {
                let place = String::from_utf8_lossy(&line[at + "Running ".len()..]);
                self.crashed_in = Some(place.trim_end_matches('.').to_owned());
            }
        }
    }

    fn stop_at_second_writer(&mut self) {
        (self.interleaved_at, self.current) = (Some(self.lines), None);
        self.history.forget_since_second_writer();
    }

    /// Ends the current dump, and gives its pass if it is torn.
    fn close(&mut self, is_last: bool) -> Option<String> {
        let (banner, gatherer) = self.current.take()?;
        let mut dump = gatherer.finish(is_last, &mut self.history.log.store);
        let is_due = matches!(banner.event, Event::Start | Event::Before | Event::After);
        if is_last && is_due && matches!(dump, Dump::Nothing) {
            dump = Dump::Torn;
        }
        if self.history.is_of_another_module(&banner, &dump) {
            self.stop_at_second_writer();
            return None;
        }
        let torn = matches!(dump, Dump::Torn).then(|| banner.pass.clone());
        self.history.add(banner, dump);
        torn
    }
}

fn is_crash(line: &[u8]) -> bool {
    let signs =
        ["PLEASE submit a bug report", "Stack dump:", "LLVM ERROR: ", "UNREACHABLE executed"];
    signs.iter().any(|sign| contains(line, sign))
        || contains(line, ": Assertion `")
        || contains(line, "rustc interrupted by SIG")
}
