//! The names of built-in functions: plain, mangled, or as the SPIR-V translator writes them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin<'a> {
    pub name: &'a str,
    pub is_mangled: bool,
    /// Of the first parameter, or of what that points at. The IR's types do not tell.
    pub is_signed: bool,
}

impl<'a> Builtin<'a> {
    pub fn of(symbol: &'a str) -> Self {
        let Some((name, parameters)) = symbol.strip_prefix("_Z").and_then(counted) else {
            return Self { name: symbol, is_mangled: false, is_signed: true };
        };
        let (name, is_signed) = match name.strip_prefix("__spirv_ocl_") {
            Some(name) if name.starts_with("s_") => (&name[2..], true),
            Some(name) if name.starts_with("u_") => (&name[2..], false),
            other => (other.unwrap_or(name), !starts_unsigned(parameters)),
        };
        Self { name, is_mangled: true, is_signed }
    }
}

/// Splits a name with its length before it from what follows.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

fn starts_unsigned(mut parameters: &str) -> bool {
    let inner = |ty| {
        let qualified = || Some(counted(str::strip_prefix(ty, 'U')?)?.1);
        let vector = || Some(str::strip_prefix(ty, "Dv")?.split_once('_')?.1);
        str::strip_prefix(ty, ['P', 'K', 'V', 'r']).or_else(qualified).or_else(vector)
    };
    while let Some(rest) = inner(parameters) {
        parameters = rest;
    }
    parameters.starts_with(['h', 't', 'j', 'm', 'y'])
}

#[cfg(test)]
mod tests {
    use super::Builtin;

    #[test]
    fn finds_the_name_and_the_sign() {
        let cases = [
            ("get_global_id", "get_global_id", true),
            ("_Z3maxDv4_jS_", "max", false),
            ("_Z3maxii", "max", true),
            ("_Z10atomic_minPU3AS1Vjj", "atomic_min", false),
            ("_Z16atomic_fetch_maxPU3AS4VU7_Atomicmm", "atomic_fetch_max", false),
            ("_Z17__spirv_ocl_u_maxii", "max", false),
            ("_Z99short", "_Z99short", true),
        ];
        for (symbol, name, is_signed) in cases {
            let builtin = Builtin::of(symbol);
            assert_eq!((builtin.name, builtin.is_signed), (name, is_signed));
        }
    }
}
