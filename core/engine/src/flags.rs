//! The ways in which the command lines of opt and igc_opt name passes.

use irpad_passes::ALIAS_ANALYSIS_USERS;

use crate::target::Target;

/// The flags that [`pipeline_of_flags`] reads with a value, which may be the next argument.
pub const VALUED_PASS_FLAGS: &[&str] =
    &["passes", "p", "regkey", "aa-pipeline", "inline-threshold", "mtriple", "data-layout"];

/// These ask for what irpad does in any case, or choose among things that no pass of ours reads.
const INERT_FLAGS: &str = "f q disable-verify print-module-scope enable-new-pm \
    bugpoint-enable-legacy-pm verify-analysis-invalidation verify-dom-info verify-loop-info \
    verify-loop-lcssa verify-memoryssa verify-scev inputcs inputocl inputps inputrt";
/// How the names of LLVM's options start, and those of its passes do not.
const OPTION_STARTS: &str = "enable- disable- debug- pass-remarks print-before print-after stats";

const PRINTF_KEY: &str = "InjectPrintfFlag=";
/// The options of `inject-printf`, by the value of its key.
const PRINTF_OPTIONS: [&str; 4] = ["none", "loads", "stores", "all"];

/// The pipeline that `-passes=LIST`, `-name`, `-regkey KEY=VALUE`, `-aa-pipeline=LIST` and
/// `-inline-threshold=N` arguments stand for, in order. The last three become options of the passes
/// that take them. Registry keys that no pass of ours reads are passed over. With `-mtriple` or
/// `-data-layout` the pipeline has the form of flags, which [`Request::pipeline`] takes too.
///
/// [`Request::pipeline`]: crate::Request::pipeline
pub fn pipeline_of_flags(arguments: &[&str]) -> Result<String, String> {
    read(arguments).map(|(passes, target)| target.pipeline(passes))
}

/// A flag's name, and the value after its `=`.
pub(crate) fn split(argument: &str) -> (&str, Option<&str>) {
    let flag = argument.trim_start_matches('-');
    flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)))
}

pub(crate) fn read(arguments: &[&str]) -> Result<(String, Target), String> {
    let (mut passes, mut target, mut analyses) = (Vec::new(), Target::default(), String::new());
    let (mut printf, mut aliasing, mut threshold) = (None, None, None);
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let flag = argument.trim_start_matches('-');
        let (name, attached) = split(argument);
        let mut value = || {
            attached
                .or_else(|| arguments.next().copied())
                .ok_or(format!("'{argument}' needs a value"))
        };
        match name {
            "passes" | "p" => passes.push(value()?.to_owned()),
            "regkey" => printf = printf_option(value()?)?.or(printf),
            "aa-pipeline" => aliasing = Some(alias_options(value()?)?),
            "inline-threshold" => threshold = Some(format!("threshold={}", value()?)),
            "mtriple" => target.triple = Some(value()?.to_owned()),
            "data-layout" => {
                let wrong = |message| format!("-data-layout: {message}");
                target.layout = Some(value()?.parse().map_err(wrong)?);
            }
            // The legacy pass manager asks basic-aa, and each analysis that is named.
            "basic-aa" | "basicaa" => {
                aliasing = Some(alias_options(&format!("basic-aa{analyses}"))?)
            }
            "tbaa" | "scoped-noalias-aa" | "dyck-aa" => {
                analyses += &format!(",{name}");
                aliasing = Some(alias_options(&format!("basic-aa{analyses}"))?);
            }
            _ if name.starts_with("platform") || INERT_FLAGS.split(' ').any(|it| it == name) => {}
            _ if attached.is_some() && !name.contains('<')
                || name == "debug"
                || OPTION_STARTS.split(' ').any(|start| name.starts_with(start)) =>
            {
                return Err(format!("'-{name}' is no pass, and no option that irpad has"));
            }

            "O0" | "O1" | "O2" | "O3" | "Os" | "Oz" => passes.push(format!("default<{name}>")),
            _ => passes.push(flag.to_owned()),
        }
    }
    let with_options = |step: &str| {
        let name = step.rsplit('(').next().unwrap_or(step).trim_end_matches(')');
        let takes_threshold = name == "inline" || name.starts_with("default<");
        let options = [
            printf.filter(|_| name == "inject-printf"),
            threshold.as_deref().filter(|_| takes_threshold),
            aliasing
                .as_deref()
                .filter(|_| !name.is_empty() && ALIAS_ANALYSIS_USERS.contains(&name)),
        ];
        let options = options.into_iter().flatten().collect::<Vec<_>>().join(";");
        if options.is_empty() {
            return step.to_owned();
        }
        let (start, closing) = step.split_at(step.trim_end_matches(')').len());
        match start.strip_suffix('>') {
            Some(open) => format!("{open};{options}>{closing}"),
            None => format!("{start}<{options}>{closing}"),
        }
    };
    let steps = passes.iter().flat_map(|list| list.split(','));
    Ok((steps.map(with_options).collect::<Vec<_>>().join(","), target))
}

fn printf_option(keys: &str) -> Result<Option<&'static str>, String> {
    let number = keys.rsplit(',').find_map(|key| key.strip_prefix(PRINTF_KEY));
    let option = |number: &str| number.parse().ok().and_then(|n: usize| PRINTF_OPTIONS.get(n));
    let wrong = || format!("{PRINTF_KEY} takes 0, 1, 2 or 3");
    number.map(|number| option(number).copied().ok_or_else(wrong)).transpose()
}

fn alias_options(list: &str) -> Result<String, String> {
    let option = |name| match name {
        "" => Ok("no-aa"),
        "default" => Ok("basic-aa;tbaa;scoped-noalias-aa"),
        "basic-aa" | "tbaa" | "scoped-noalias-aa" | "dyck-aa" => Ok(name),
        _ => Err(format!(
            "unknown alias analysis '{name}'; there are basic-aa, tbaa, scoped-noalias-aa and dyck-aa"
        )),
    };
    Ok(list.split(',').map(option).collect::<Result<Vec<_>, _>>()?.join(";"))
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
            (
                "-aa-pipeline=basic-aa,dyck-aa -p function(gvn),dce,beignet",
                Ok("function(gvn<basic-aa;dyck-aa>),dce,beignet<basic-aa;dyck-aa>"),
            ),
            (
                "-dse -aa-pipeline= -inline -inline-threshold 5",
                Ok("dse<no-aa>,inline<threshold=5;no-aa>"),
            ),
            (
                "-aa-pipeline=scev-aa",
                Err(
                    "unknown alias analysis 'scev-aa'; there are basic-aa, tbaa, scoped-noalias-aa and dyck-aa",
                ),
            ),
            ("-f -disable-verify --platformdg2 --basic-aa -gvn", Ok("gvn<basic-aa>")),
            (
                "-mtriple spir64 -dce -data-layout=E",
                Ok("-mtriple=spir64 -data-layout=E -passes='dce'"),
            ),
            (
                "-inline<threshold=5> -mattr=+a",
                Err("'-mattr' is no pass, and no option that irpad has"),
            ),
            ("-O2 -aa-pipeline= -O1", Ok("default<O2;no-aa>,default<O1;no-aa>")),
            ("-passes", Err("'-passes' needs a value")),
        ];
        for (line, expected) in cases {
            let pipeline = pipeline_of_flags(&line.split(' ').collect::<Vec<_>>());
            assert_eq!(pipeline.as_deref().map_err(String::as_str), expected);
        }
    }
}
