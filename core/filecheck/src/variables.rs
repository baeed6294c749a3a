//! The values that directives capture and use.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::numeric::{Block, Format};

#[derive(Default)]
pub struct Variables {
    pub strings: FxHashMap<String, Vec<u8>>,
    pub numbers: FxHashMap<String, i128>,
    /// The string variables whose definitions have been read.
    string_names: FxHashSet<String>,
    /// The numeric variables whose definitions have been read.
    pub formats: FxHashMap<String, Format>,
}

impl Variables {
    /// Takes what follows `-D`: `NAME=TEXT` or `#FORMAT,NAME=EXPRESSION`.
    pub fn define(&mut self, definition: &str) -> Result<(), String> {
        let (name, value) = definition.split_once('=').ok_or("expected NAME=VALUE")?;
        if let Some(name) = name.strip_prefix('#') {
            let block = Block::parse(&format!("{name}:{value}"), None, self)?;
            let value = block.expression.ok_or("expected a value")?.evaluate(self)?;
            self.numbers.extend(block.defines.map(|name| (name, value)));
        } else {
            self.declare_string(name)?;
            self.strings.insert(name.to_owned(), value.into());
        }
        Ok(())
    }

    pub fn declare_string(&mut self, name: &str) -> Result<(), String> {
        check_name(name)?;
        if self.formats.contains_key(name) {
            return Err(format!("'{name}' is already a numeric variable"));
        }
        self.string_names.insert(name.to_owned());
        Ok(())
    }

    pub fn declare_number(&mut self, name: &str, format: Format) -> Result<(), String> {
        check_name(name)?;
        if self.string_names.contains(name) {
            return Err(format!("'{name}' is already a string variable"));
        }
        match self.formats.insert(name.to_owned(), format) {
            Some(earlier) if earlier != format => {
                Err(format!("'{name}' had another format before"))
            }
            _ => Ok(()),
        }
    }

    pub fn forget_locals(&mut self) {
        self.strings.retain(|name, _| name.starts_with('$'));
        self.numbers.retain(|name, _| name.starts_with('$'));
    }
}

/// The variable's name that `text` starts with, which may be empty, and the rest.
pub fn split_name(text: &str) -> (&str, &str) {
    let bare = text.strip_prefix('$').unwrap_or(text);
    let rest = match bare.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        true => bare.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_'),
        false => text,
    };
    text.split_at(text.len() - rest.len())
}

pub fn check_name(name: &str) -> Result<(), String> {
    let is_valid = !name.is_empty() && split_name(name).1.is_empty();
    if is_valid { Ok(()) } else { Err(format!("invalid variable name '{name}'")) }
}

pub fn undefined(name: &str) -> String {
    format!("undefined variable: {name}")
}
