//! SPIR-V's spellings of built-ins, and IGC's `__builtin_spirv_*`, under the names that the rest
//! of the device knows.

/// The name, and whether the first argument is signed. `None` if the name stays as it is.
pub fn respell(name: &str) -> Option<(String, bool)> {
    let name = match name.strip_prefix("__builtin_spirv_") {
        Some(name) => without_types(name),
        None => name.strip_prefix("__spirv_")?,
    };
    if let Some(name) = name.strip_prefix("OpenCL_") {
        let bare = name.strip_prefix("s_").or(name.strip_prefix("u_")).unwrap_or(name);
        return Some((bare.to_owned(), !name.starts_with("u_")));
    }
    let name = name.strip_prefix("Op").unwrap_or(name);
    let (instruction, decorations) = name.split_once('_').unwrap_or((name, ""));
    let convert = |to: &str, is_signed| {
        // `_Rint4` is the type of the result.
        let words = decorations.split('_').map(str::to_ascii_lowercase);
        let modes = words.filter(|word| word == "sat" || word.starts_with("rt"));
        Some((modes.fold(format!("convert_{to}"), |name, mode| name + "_" + &mode), is_signed))
    };
    let opencl = match instruction {
        "ConvertFToS" | "ConvertSToF" | "SConvert" | "FConvert" => return convert("int", true),
        "ConvertFToU" | "ConvertUToF" | "UConvert" => return convert("uint", false),
        "SatConvertSToU" => return convert("uint_sat", true),
        "SatConvertUToS" => return convert("int_sat", false),
        "IsNan" => "isnan",
        "IsInf" => "isinf",
        "IsFinite" => "isfinite",
        "IsNormal" => "isnormal",
        "SignBitSet" => "signbit",
        "Ordered" => "isordered",
        "Unordered" => "isunordered",
        "LessOrGreater" => "islessgreater",
        "Any" => "any",
        "All" => "all",
        "Dot" => "dot",
        "BitCount" => "popcount",
        _ => return Some((format!("__spirv_{instruction}"), true)),
    };
    Some((opencl.to_owned(), true))
}

/// IGC ends a name with the types, as in `_v4f32_p1i32`.
fn without_types(mut name: &str) -> &str {
    let is_type = |word: &str| {
        let letters: String = word.chars().filter(|it| !it.is_ascii_digit()).collect();
        word.ends_with(|it: char| it.is_ascii_digit())
            && matches!(letters.trim_start_matches(['p', 'v']), "i" | "f")
    };
    while let Some((rest, _)) = name.rsplit_once('_').filter(|it| is_type(it.1)) {
        name = rest;
    }
    name
}
