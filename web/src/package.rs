//! What the functions of the npm package take. A test generates their TypeScript types.

use serde::{Deserialize, Serialize};

/// All that any function takes. `decodeLink` gives the fields that a link holds.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct Arguments {
    /// The IR.
    pub source: String,
    /// A target to check against the source, in place of running a pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub later_source: Option<String>,
    /// Passes with their options, as in `sroa,igc-verify<strict>`.
    pub pipeline: String,
    /// Fill in the declarations that a function copied out of a dump left behind.
    pub fragment: bool,
    /// The LLVM release that must read the output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llvm_version: Option<u32>,
    /// Take no argument to be undef.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disable_undef_input: bool,
    /// Give the module after each step that changes it.
    #[serde(skip_serializing)]
    pub print_changes: bool,
    /// The steps that the check of each changed function may take.
    #[serde(skip_serializing)]
    pub budget: Option<u64>,
    /// A whole link, or the part after its `#`.
    #[serde(skip_serializing)]
    pub link: String,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::{env, fs};

    use irpad_engine::{CheckReport, PassInfo, Report};
    use ts_rs::{Config, TS, TypeVisitor};

    use super::Arguments;

    const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ts/package/generated.ts");
    const HEADING: &str =
        "// Generated from the Rust types by `BLESS=1 cargo test -p irpad-web`.\n";

    /// Of each type that is visited and all that it refers to, by name.
    #[derive(Default)]
    struct Declarations(BTreeMap<String, String>);

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            let config = Config::new().with_large_int("number");
            if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
                let text =
                    format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
                self.0.insert(T::ident(&config), text.replace(" \n", "\n"));
                T::visit_dependencies(self);
            }
        }
    }

    #[test]
    fn the_typescript_types_are_up_to_date() {
        let mut all = Declarations::default();
        all.visit::<Arguments>();
        all.visit::<Report>();
        all.visit::<CheckReport>();
        all.visit::<PassInfo>();
        let text = all.0.values().fold(HEADING.to_owned(), |text, next| text + next);
        if env::var_os("BLESS").is_some() {
            fs::write(PATH, &text).unwrap();
        }
        assert!(fs::read_to_string(PATH).unwrap() == text, "{PATH} is stale: run with BLESS=1");
    }
}
