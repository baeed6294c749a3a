//! The names of built-in functions: plain, mangled, or as the SPIR-V translator writes them.

pub use super::opencl_table::Family;

/// The types and qualifiers that a built-in's mangled name may spell.
const BUILTIN_TYPES: &str = "AS CLglobal CLlocal CLconstant CLprivate CLgeneric _Atomic __spv \
    memory_order memory_scope ndrange_t";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin<'a> {
    pub name: &'a str,
    pub is_mangled: bool,
    /// Of the first parameter, or of what that points at. The IR's types do not tell.
    pub is_signed: bool,
}

impl<'a> Builtin<'a> {
    /// `None` unless `symbol` is a built-in of OpenCL, SPIR-V or Beignet. An overload for the
    /// program's own type is not one.
    pub fn recognise(symbol: &'a [u8]) -> Option<Self> {
        let symbol = str::from_utf8(symbol).ok()?;
        let (name, mut parameters) =
            symbol.strip_prefix("_Z").and_then(counted).unwrap_or((symbol, ""));
        while let Some((first, rest)) = parameters.split_at_checked(1) {
            let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            parameters = match (first.as_bytes()[0], counted(parameters)) {
                (_, Some((ty, rest))) if is_builtin_type(ty) => rest,
                (b'0'..=b'9', _) => return None,
                // A vector's length and a reference to an earlier type are no lengths of names.
                (b'v' | b'S', _) if after_digits.starts_with('_') => after_digits,
                _ => rest,
            };
        }
        (parameters.is_empty() && Family::of(name).is_some()).then(|| Self::of(symbol))
    }

    /// Whether it is a `printf` that no host program has.
    pub fn is_printf(self) -> bool {
        self.is_mangled && self.name == "printf" || self.name.starts_with("__gen_ocl_printf_stub")
    }

    /// Takes any symbol apart.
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

fn is_builtin_type(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    name.starts_with("ocl_")
        || name.starts_with("__spirv_")
        || BUILTIN_TYPES.split(' ').any(|listed| listed == stem)
}

/// Splits a name with its length before it from what follows.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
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
    fn a_built_in_spells_none_of_the_users_words() {
        let builtins = "get_global_id _Z3maxDv4_jS_ _Z10atomic_minPU3AS1Vjj _Z5atan2Dv16_fS0_ \
            _Z16atomic_fetch_maxPU3AS4VU7_Atomicmm12memory_order _Z17__spirv_ocl_u_maxii \
            _Z20convert_int4_sat_rteDv4_f _Z11read_imagef14ocl_image2d_roDv2_i \
            _Z8lgamma_rfPi _Z17vstorea_half4_rtzDv4_fmPU3AS1Dh _Z28sub_group_scan_inclusive_addi";
        let others = "get_licence _Z3max6Secret _Z3maxPv6Secret _ZN4acme3maxEii _Z99max _Z _ \
            work_load get_order_size _Z9fast_scanPi vload5 convert_int4_ é{";
        for (names, expected) in [(builtins, true), (others, false)] {
            names.split(' ').for_each(|it| {
                assert_eq!(Builtin::recognise(it.as_bytes()).is_some(), expected, "{it}")
            });
        }
    }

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
