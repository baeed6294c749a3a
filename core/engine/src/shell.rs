//! Splits a command line into words, as far as lit tests and pasted commands need. It runs nothing.

/// One program with its arguments.
#[derive(Debug, Default, PartialEq)]
pub struct Command {
    pub words: Vec<String>,
    /// Each operator with its file, in order.
    pub redirections: Vec<(&'static str, String)>,
    /// The `|`, `&&`, `||`, `;` or `&` after it. The last command has none.
    pub joint: &'static str,
}

const JOINTS: [&str; 5] = ["&&", "||", "|", ";", "&"];
const REDIRECTIONS: [&str; 9] = ["2>&", "2>>", "2>", "1>", "&>", ">&", ">>", ">", "<"];

pub fn commands(line: &str) -> Result<Vec<Command>, String> {
    let (mut commands, mut command) = (Vec::new(), Command::default());
    let mut rest = line.trim();
    while !rest.is_empty() {
        let starts = |operator: &&str| rest.starts_with(operator);
        if let Some(operator) = REDIRECTIONS.into_iter().find(starts) {
            rest = rest[operator.len()..].trim_start();
            command.redirections.push((operator, word(&mut rest)?));
        } else if let Some(joint) = JOINTS.into_iter().find(starts) {
            rest = &rest[joint.len()..];
            commands.push(Command { joint, ..std::mem::take(&mut command) });
        } else {
            command.words.push(word(&mut rest)?);
        }
        rest = rest.trim_start();
        // A line that was continued, and then joined.
        rest = rest
            .strip_prefix('\\')
            .filter(|it| it.starts_with(char::is_whitespace))
            .map_or(rest, str::trim_start);
    }
    commands.push(command);
    Ok(commands)
}

fn word(rest: &mut &str) -> Result<String, String> {
    let (mut word, mut quote, mut characters) = (String::new(), None, rest.chars());
    loop {
        *rest = characters.as_str();
        // People leave the quotes off a pipeline, whose options a shell would take for redirections.
        let is_pipeline = word.starts_with("-passes=") || word.starts_with("--passes=");
        match (characters.next(), quote) {
            (None, None) => return Ok(word),
            (None, Some(quote)) => return Err(format!("a {quote} is never closed")),
            (closing, Some(_)) if closing == quote => quote = None,
            (Some('\\'), None) => word.extend(characters.next()),
            (Some('\\'), Some('"')) if characters.as_str().starts_with(['"', '\\']) => {
                word.extend(characters.next());
            }
            (Some(opening @ ('\'' | '"')), None) => quote = Some(opening),
            (Some(c), None) if c.is_whitespace() || "|&".contains(c) => return Ok(word),
            (Some('<' | '>' | ';'), None) if !is_pipeline => return Ok(word),
            (Some(c), _) => word.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::commands;

    #[test]
    fn splits_words_redirections_and_commands() {
        let show = |line| {
            let show =
                |it: super::Command| format!("{:?}{:?}{}", it.words, it.redirections, it.joint);
            commands(line).map(|all| all.into_iter().map(show).collect::<String>())
        };
        assert_eq!(
            show(r#"a 'b |'"\"c\d" \  e\ f<%s 2>&1|g -passes=h<i;j> >k"#).unwrap(),
            r#"["a", "b |\"c\\d", "e f"][("<", "%s"), ("2>&", "1")]|["g", "-passes=h<i;j>"][(">", "k")]"#
        );
        assert_eq!(show("a 'b").unwrap_err(), "a ' is never closed");
    }
}
