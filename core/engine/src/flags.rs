//! The ways in which the command lines of opt and igc_opt name passes.

const PRINTF_KEY: &str = "InjectPrintfFlag=";
/// The options of `inject-printf`, by the value of its key.
const PRINTF_OPTIONS: [&str; 4] = ["none", "loads", "stores", "all"];

/// The pipeline that `-passes=LIST`, `-name` and `-regkey KEY=VALUE` arguments stand for, in order.
/// Registry keys that no pass of ours reads are passed over.
pub fn pipeline_of_flags(arguments: &[&str]) -> Result<String, String> {
    let (mut passes, mut printf_option) = (Vec::new(), None);
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let flag = argument.trim_start_matches('-');
        let (name, attached) =
            flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let mut value = || {
            attached
                .or_else(|| arguments.next().copied())
                .ok_or(format!("'{argument}' needs a value"))
        };
        match name {
            "passes" | "p" => passes.push(value()?),
            "regkey" => {
                for number in value()?.split(',').filter_map(|key| key.strip_prefix(PRINTF_KEY)) {
                    let option = number.parse().ok().and_then(|n: usize| PRINTF_OPTIONS.get(n));
                    printf_option = Some(option.ok_or(format!("{PRINTF_KEY} takes 0, 1, 2 or 3"))?);
                }
            }
            _ => passes.push(flag),
        }
    }
    let with_option = |pass: &str| match printf_option {
        Some(option) if pass == "inject-printf" => format!("{pass}<{option}>"),
        _ => pass.to_owned(),
    };
    Ok(passes
        .iter()
        .flat_map(|list| list.split(','))
        .map(with_option)
        .collect::<Vec<_>>()
        .join(","))
}

#[cfg(test)]
mod tests {
    use super::pipeline_of_flags;

    #[test]
    fn reads_the_spellings_of_opt_and_igc_opt() {
        let cases = [
            ("-passes=a,b<x=1;y> --passes c -d", Ok("a,b<x=1;y>,c,d")),
            ("--inject-printf -regkey A=1,InjectPrintfFlag=2", Ok("inject-printf<stores>")),
            ("-regkey=InjectPrintfFlag=0 -p inject-printf,a", Ok("inject-printf<none>,a")),
            ("-regkey InjectPrintfFlag=4", Err("InjectPrintfFlag= takes 0, 1, 2 or 3")),
            ("-passes", Err("'-passes' needs a value")),
        ];
        for (line, expected) in cases {
            let pipeline = pipeline_of_flags(&line.split(' ').collect::<Vec<_>>());
            assert_eq!(pipeline.as_deref().map_err(String::as_str), expected);
        }
    }
}
