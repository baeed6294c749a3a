//! FileCheck's options, and its command line.

/// How to read and match the checks. Each field is the FileCheck option of that name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Options {
    /// None stands for `CHECK`.
    pub check_prefixes: Vec<String>,
    /// None stands for `COM` and `RUN`.
    pub comment_prefixes: Vec<String>,
    pub implicit_check_not: Vec<String>,
    /// What follows each `-D`.
    pub definitions: Vec<String>,
    pub allow_deprecated_dag_overlap: bool,
    pub allow_empty: bool,
    pub allow_unused_prefixes: bool,
    pub enable_var_scope: bool,
    pub ignore_case: bool,
    pub match_full_lines: bool,
    pub strict_whitespace: bool,
}

impl Options {
    /// The check prefixes, or the default one.
    pub fn prefixes(&self) -> Vec<&str> {
        or_default(&self.check_prefixes, &["CHECK"])
    }

    pub(crate) fn comments(&self) -> Vec<&str> {
        or_default(&self.comment_prefixes, &["COM", "RUN"])
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        let all = [self.prefixes(), self.comments()].concat();
        for (index, prefix) in all.iter().enumerate() {
            if prefix.is_empty() || !prefix.bytes().all(is_part_of_word) {
                return Err(format!("'{prefix}' is no prefix: use letters, digits, '-' and '_'"));
            }
            if all[..index].contains(prefix) {
                return Err(format!("the prefix '{prefix}' is given twice"));
            }
        }
        Ok(())
    }
}

pub fn is_part_of_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

fn or_default<'a>(given: &'a [String], default: &[&'a str]) -> Vec<&'a str> {
    if given.is_empty() { default.to_vec() } else { given.iter().map(String::as_str).collect() }
}

/// A command line of FileCheck.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arguments {
    /// The file with the checks.
    pub check_file: String,
    /// The file to check, in place of standard input.
    pub input_file: Option<String>,
    /// `--dump-input=always` or `--dump-input=fail` was given.
    pub dump_input: Option<String>,
    /// All that bears on the result.
    pub options: Options,
}

impl Arguments {
    /// Reads what follows the program's name. An option may have one dash or two.
    pub fn parse(words: &[impl AsRef<str>]) -> Result<Self, String> {
        let (mut arguments, mut files) = (Self::default(), Vec::new());
        let options = &mut arguments.options;
        let mut words = words.iter().map(AsRef::as_ref);
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches('-');
            if flag == word || flag.is_empty() {
                files.push(word);
                continue;
            }
            let (name, attached) = match flag.strip_prefix('D') {
                Some(definition) => ("D", Some(definition).filter(|it| !it.is_empty())),
                None => flag.split_once('=').map_or((flag, None), |(name, it)| (name, Some(it))),
            };
            let mut value = || {
                let value = attached.or_else(|| words.next()).map(str::to_owned);
                value.ok_or_else(|| format!("'{word}' needs a value"))
            };
            let switch = || match attached {
                None | Some("true" | "True" | "TRUE" | "1") => Ok(true),
                Some("false" | "False" | "FALSE" | "0") => Ok(false),
                Some(_) => Err(format!("'{word}' takes true or false")),
            };
            match name {
                "check-prefix" | "check-prefixes" => {
                    options.check_prefixes.extend(value()?.split(',').map(str::to_owned));
                }
                "comment-prefixes" => {
                    options.comment_prefixes.extend(value()?.split(',').map(str::to_owned));
                }
                "implicit-check-not" => options.implicit_check_not.push(value()?),
                "D" => options.definitions.push(value()?),
                "allow-deprecated-dag-overlap" => options.allow_deprecated_dag_overlap = switch()?,
                "allow-empty" => options.allow_empty = switch()?,
                "allow-unused-prefixes" => options.allow_unused_prefixes = switch()?,
                "enable-var-scope" => options.enable_var_scope = switch()?,
                "ignore-case" => options.ignore_case = switch()?,
                "match-full-lines" => options.match_full_lines = switch()?,
                "strict-whitespace" => options.strict_whitespace = switch()?,
                "input-file" => arguments.input_file = Some(value()?).filter(|it| it != "-"),
                "dump-input" => arguments.dump_input = Some(value()?).filter(|it| it != "never"),
                // These only shape FileCheck's own messages.
                "dump-input-context" | "dump-input-filter" => drop(value()?),
                "v" | "vv" | "color" => {}
                _ => return Err(format!("FileCheck has no option '{word}'")),
            }
        }
        match files[..] {
            [file] => Ok(Self { check_file: file.to_owned(), ..arguments }),
            _ => Err("FileCheck takes one file of checks".to_owned()),
        }
    }
}
