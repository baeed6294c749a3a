//! Pipes, redirections and temporary files, all in memory.

use std::rc::Rc;

use irpad_filecheck::Options;
use rustc_hash::FxHashMap;

use super::tools::{self, Done, Stream};
use super::{Failure, Outcome};
use crate::shell::{self, Command};

const TEST: &str = "%s";
const NOWHERE: &str = "/dev/null";

pub struct Script {
    files: FxHashMap<String, Stream>,
    /// Each input that FileCheck held to the test's own directives, with its options.
    pub checked: Vec<(Options, Stream)>,
}

/// Where standard output or standard error goes.
#[derive(Clone, Copy)]
enum Sink<'a> {
    Pipe,
    File(&'a str),
}

impl Script {
    pub fn new(test: &[u8]) -> Self {
        let test = Stream { bytes: Rc::from(test), is_test: true, ..Stream::default() };
        Self { files: FxHashMap::from_iter([(TEST.to_owned(), test)]), checked: Vec::new() }
    }

    pub fn run(&mut self, line: &str) -> Outcome {
        match self.run_all(line) {
            Ok(None) => Outcome::Passed,
            Ok(Some(failure)) => Outcome::Failed(failure),
            Err(reason) => {
                // It might have changed them.
                self.files.retain(|name, _| name == TEST || !line.contains(name.as_str()));
                Outcome::Unsupported(reason)
            }
        }
    }

    /// The first failure, or why the line is unsupported. That is so whatever else fails in it.
    fn run_all(&mut self, line: &str) -> Result<Option<Failure>, String> {
        if line.contains("%{") || line.contains("%(") {
            return Err("irpad has no substitutions but %s and %t".to_owned());
        }
        let commands = shell::commands(&line.replace("%%", "%"))?;
        for command in &commands {
            tools::ensure_known(command)?;
            if !matches!(command.joint, "" | "|" | "&&") {
                return Err(format!("'{}' needs a shell", command.joint));
            }
        }
        for pipe in commands.split_inclusive(|command| command.joint != "|") {
            let (mut stream, mut first_failure) = (Stream::default(), None);
            for command in pipe {
                let failure;
                (stream, failure) = self.run_one(command, stream)?;
                first_failure = first_failure.or(failure);
            }
            if first_failure.is_some() {
                return Ok(first_failure);
            }
        }
        Ok(None)
    }

    /// Gives what goes down the pipe.
    fn run_one(
        &mut self,
        command: &Command,
        mut input: Stream,
    ) -> Result<(Stream, Option<Failure>), String> {
        let mut sinks = [Sink::Pipe, Sink::File(NOWHERE)];
        for (operator, file) in &command.redirections {
            match (*operator, file.as_str()) {
                ("<", _) => input = self.read(file)?,
                ("2>&", "1") => sinks[1] = sinks[0],
                (">&", "2") => sinks[0] = sinks[1],
                ("&>" | ">&", _) => sinks = [Sink::File(file); 2],
                (">" | "1>" | ">>", _) => sinks[0] = Sink::File(file),
                ("2>" | "2>>", _) => sinks[1] = Sink::File(file),
                _ => return Err(format!("'{operator}{file}' needs a shell")),
            }
            if matches!(*operator, ">" | "1>" | "2>" | "&>" | ">&") && file != "2" {
                self.write(file, Stream::default())?;
            }
        }
        let Done { output, errors, failure } = tools::run(command, input, self)?;
        let mut piped = Stream::default();
        for (stream, sink) in [(errors, sinks[1]), (output, sinks[0])] {
            match sink {
                Sink::Pipe => piped = piped.followed_by(stream),
                Sink::File(file) => self.write(file, self.read(file)?.followed_by(stream))?,
            }
        }
        Ok((piped, failure))
    }

    pub fn read(&self, file: &str) -> Result<Stream, String> {
        match self.files.get(file) {
            Some(stream) => Ok(stream.clone()),
            None if file == NOWHERE => Ok(Stream::default()),
            None if file.starts_with("%t") => {
                Err(format!("no line that irpad can run writes {file}"))
            }
            None => Err(format!("it reads {file}, and irpad has only the test itself")),
        }
    }

    pub fn write(&mut self, file: &str, stream: Stream) -> Result<(), String> {
        if file.starts_with("%t") {
            self.files.insert(file.to_owned(), stream);
        } else if file != NOWHERE {
            return Err(format!("it writes {file}, which is not a temporary file"));
        }
        Ok(())
    }
}
