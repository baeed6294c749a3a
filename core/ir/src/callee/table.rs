//! The functions of the C and C++ libraries, one row each.
//!
//! In a prototype, `int`, `long` and `size` are C's types on the module's target, and `real` is any
//! floating-point type. `F` is `double`, or `float` or `long double` where the name ends in an
//! extra `f` or `l`. The other columns are described by the methods of [`LibFunc`].

use super::lib_func::Contents::{Moved, Uninitialised, Zeroed};
use super::lib_func::Row;
use crate::Intrinsic as I;

macro_rules! lib_funcs {
    ($($variant:ident = $name:literal, $prototype:literal $(.$column:ident $values:tt)*;)*) => {
        /// A function of the C or C++ library.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum LibFunc {
            $($variant,)*
        }

        pub static ROWS: &[Row] =
            &[$(Row::new(LibFunc::$variant, $name, $prototype)$(.$column $values)*,)*];
    };
}

lib_funcs! {
    // The heap.
    Malloc = "malloc", "ptr (size)" .allocates(&[0], Uninitialised);
    Calloc = "calloc", "ptr (size, size)" .allocates(&[0, 1], Zeroed);
    Realloc = "realloc", "ptr (ptr, size)" .allocates(&[1], Moved);
    AlignedAlloc = "aligned_alloc", "ptr (size, size)" .allocates_aligned(&[1], 0);
    Free = "free", "void (ptr)" .frees();
    Memalign = "memalign", "ptr (size, size)";
    PosixMemalign = "posix_memalign", "int (ptr, size, size)";
    Valloc = "valloc", "ptr (size)";
    Pvalloc = "pvalloc", "ptr (size)";
    VecMalloc = "vec_malloc", "ptr (size)";
    VecCalloc = "vec_calloc", "ptr (size, size)";
    Reallocf = "reallocf", "ptr (ptr, size)";
    VecRealloc = "vec_realloc", "ptr (ptr, size)";
    Reallocarray = "reallocarray", "ptr (ptr, size, size)";
    VecFree = "vec_free", "void (ptr)";
    Strdup = "strdup", "ptr (ptr)" .scans(&[0], None);
    Strndup = "strndup", "ptr (ptr, size)";

    // C++'s `new` and `delete`.
    New = "_Znwm", "ptr (i64)" .allocates(&[0], Uninitialised);
    New32 = "_Znwj", "ptr (i32)" .allocates(&[0], Uninitialised);
    NewNothrow = "_ZnwmRKSt9nothrow_t", "ptr (i64, ptr)" .allocates(&[0], Uninitialised);
    NewAligned = "_ZnwmSt11align_val_t", "ptr (i64, i64)" .allocates_aligned(&[0], 1);
    NewArray = "_Znam", "ptr (i64)" .allocates(&[0], Uninitialised);
    NewArray32 = "_Znaj", "ptr (i32)" .allocates(&[0], Uninitialised);
    NewArrayNothrow = "_ZnamRKSt9nothrow_t", "ptr (i64, ptr)" .allocates(&[0], Uninitialised);
    NewArrayAligned = "_ZnamSt11align_val_t", "ptr (i64, i64)" .allocates_aligned(&[0], 1);
    Delete = "_ZdlPv", "void (ptr)" .frees();
    DeleteSized = "_ZdlPvm", "void (ptr, i64)" .frees();
    DeleteSized32 = "_ZdlPvj", "void (ptr, i32)" .frees();
    DeleteAligned = "_ZdlPvSt11align_val_t", "void (ptr, size)" .frees();
    DeleteSizedAligned = "_ZdlPvmSt11align_val_t", "void (ptr, i64, i64)" .frees();
    DeleteArray = "_ZdaPv", "void (ptr)" .frees();
    DeleteArraySized = "_ZdaPvm", "void (ptr, i64)" .frees();
    DeleteArraySized32 = "_ZdaPvj", "void (ptr, i32)" .frees();
    DeleteArrayAligned = "_ZdaPvSt11align_val_t", "void (ptr, size)" .frees();
    DeleteArraySizedAligned = "_ZdaPvmSt11align_val_t", "void (ptr, i64, i64)" .frees();

    // Bytes and strings.
    Memcpy = "memcpy", "ptr (ptr, ptr, size)" .spans(&[0, 1], 2).writes_destination().like(I::Memcpy);
    Memmove = "memmove", "ptr (ptr, ptr, size)" .spans(&[0, 1], 2).writes_destination().like(I::Memmove);
    Memset = "memset", "ptr (ptr, int, size)" .spans(&[0], 2).writes_destination().like(I::Memset);
    Strcpy = "strcpy", "ptr (ptr, ptr)" .scans(&[0, 1], None).writes_destination();
    Stpcpy = "stpcpy", "ptr (ptr, ptr)" .scans(&[0, 1], None).writes_destination();
    Strcat = "strcat", "ptr (ptr, ptr)" .scans(&[0, 1], None).writes_destination();
    Strncpy = "strncpy", "ptr (ptr, ptr, size)" .scans(&[0, 1], Some(2)).writes_destination();
    Stpncpy = "stpncpy", "ptr (ptr, ptr, size)" .scans(&[0, 1], Some(2)).writes_destination();
    Strncat = "strncat", "ptr (ptr, ptr, size)" .scans(&[0, 1], Some(2)).writes_destination();
    Mempcpy = "mempcpy", "ptr (ptr, ptr, size)" .spans(&[0, 1], 2).writes_destination();
    Memcmp = "memcmp", "int (ptr, ptr, size)" .spans(&[0, 1], 2);
    Bcmp = "bcmp", "int (ptr, ptr, size)" .spans(&[0, 1], 2);
    Strncmp = "strncmp", "int (ptr, ptr, size)" .scans(&[0, 1], Some(2));
    Strncasecmp = "strncasecmp", "int (ptr, ptr, size)";
    Strcmp = "strcmp", "int (ptr, ptr)" .scans(&[0, 1], None);
    Strcasecmp = "strcasecmp", "int (ptr, ptr)" .scans(&[0, 1], None);
    Strlen = "strlen", "size (ptr)" .scans(&[0], None);
    Wcslen = "wcslen", "size (ptr)";
    Strnlen = "strnlen", "size (ptr, size)" .scans(&[0], Some(1));
    Memchr = "memchr", "ptr (ptr, int, size)" .scans(&[0], Some(2));
    Memrchr = "memrchr", "ptr (ptr, int, size)" .spans(&[0], 2);
    Strchr = "strchr", "ptr (ptr, int)" .scans(&[0], None);
    Strrchr = "strrchr", "ptr (ptr, int)" .scans(&[0], None);
    Strstr = "strstr", "ptr (ptr, ptr)" .scans(&[0, 1], None);
    Strpbrk = "strpbrk", "ptr (ptr, ptr)" .scans(&[0, 1], None);
    Strspn = "strspn", "size (ptr, ptr)";
    Strcspn = "strcspn", "size (ptr, ptr)";
    Strlcpy = "strlcpy", "size (ptr, ptr, size)";
    Strlcat = "strlcat", "size (ptr, ptr, size)";
    Memccpy = "memccpy", "ptr (ptr, ptr, int, size)";
    Bcopy = "bcopy", "void (ptr, ptr, size)";
    MemsetPattern16 = "memset_pattern16", "void (ptr, ptr, size)";
    Bzero = "bzero", "void (ptr, size)";
    MemcpyChk = "__memcpy_chk", "ptr (ptr, ptr, size, size)" .fortifies(LibFunc::Memcpy);
    MemmoveChk = "__memmove_chk", "ptr (ptr, ptr, size, size)" .fortifies(LibFunc::Memmove);
    StrncpyChk = "__strncpy_chk", "ptr (ptr, ptr, size, size)" .fortifies(LibFunc::Strncpy);
    StpncpyChk = "__stpncpy_chk", "ptr (ptr, ptr, size, size)" .fortifies(LibFunc::Stpncpy);
    MemsetChk = "__memset_chk", "ptr (ptr, int, size, size)" .fortifies(LibFunc::Memset);
    StrcpyChk = "__strcpy_chk", "ptr (ptr, ptr, size)" .fortifies(LibFunc::Strcpy);
    StpcpyChk = "__stpcpy_chk", "ptr (ptr, ptr, size)" .fortifies(LibFunc::Stpcpy);

    // Maths.
    Sqrt = "sqrt", "F (F)" .like(I::Sqrt);
    Fabs = "fabs", "F (F)" .exactly(I::Fabs);
    Sin = "sin", "F (F)" .like(I::Sin);
    Cos = "cos", "F (F)" .like(I::Cos);
    Tan = "tan", "F (F)" .like(I::Tan);
    Asin = "asin", "F (F)" .like(I::Asin);
    Acos = "acos", "F (F)" .like(I::Acos);
    Atan = "atan", "F (F)" .like(I::Atan);
    Sinh = "sinh", "F (F)" .like(I::Sinh);
    Cosh = "cosh", "F (F)" .like(I::Cosh);
    Tanh = "tanh", "F (F)" .like(I::Tanh);
    Exp = "exp", "F (F)" .like(I::Exp);
    Exp2 = "exp2", "F (F)" .like(I::Exp2);
    Exp10 = "exp10", "F (F)" .like(I::Exp10);
    Log = "log", "F (F)" .like(I::Log);
    Log2 = "log2", "F (F)" .like(I::Log2);
    Log10 = "log10", "F (F)" .like(I::Log10);
    Floor = "floor", "F (F)" .exactly(I::Floor);
    Ceil = "ceil", "F (F)" .exactly(I::Ceil);
    Trunc = "trunc", "F (F)" .exactly(I::Trunc);
    Rint = "rint", "F (F)" .exactly(I::Rint);
    Nearbyint = "nearbyint", "F (F)" .exactly(I::Nearbyint);
    Round = "round", "F (F)" .exactly(I::Round);
    Roundeven = "roundeven", "F (F)" .exactly(I::Roundeven);
    Lrint = "lrint", "long (F)" .like(I::Lrint);
    Lround = "lround", "long (F)" .like(I::Lround);
    Llrint = "llrint", "i64 (F)" .like(I::Llrint);
    Llround = "llround", "i64 (F)" .like(I::Llround);
    Pow = "pow", "F (F, F)" .like(I::Pow);
    Atan2 = "atan2", "F (F, F)" .like(I::Atan2);
    Copysign = "copysign", "F (F, F)" .exactly(I::Copysign);
    Fmin = "fmin", "F (F, F)" .like(I::Minnum);
    Fmax = "fmax", "F (F, F)" .like(I::Maxnum);
    Fma = "fma", "F (F, F, F)" .like(I::Fma);
    Ldexp = "ldexp", "F (F, int)" .like(I::Ldexp);
    Scalbn = "scalbn", "F (F, int)" .like(I::Ldexp);
    Cbrt = "cbrt", "F (F)";
    Expm1 = "expm1", "F (F)";
    Log1p = "log1p", "F (F)";
    Asinh = "asinh", "F (F)";
    Acosh = "acosh", "F (F)";
    Atanh = "atanh", "F (F)";
    Erf = "erf", "F (F)";
    Erfc = "erfc", "F (F)";
    Tgamma = "tgamma", "F (F)";
    Lgamma = "lgamma", "F (F)";
    Logb = "logb", "F (F)";
    Hypot = "hypot", "F (F, F)";
    Fmod = "fmod", "F (F, F)";
    Remainder = "remainder", "F (F, F)";
    Fdim = "fdim", "F (F, F)";
    Nextafter = "nextafter", "F (F, F)";
    FminimumNum = "fminimum_num", "F (F, F)";
    FmaximumNum = "fmaximum_num", "F (F, F)";
    Nexttoward = "nexttoward", "F (F, real)";
    Scalbln = "scalbln", "F (F, long)";
    Frexp = "frexp", "F (F, ptr)";
    Modf = "modf", "F (F, ptr)";
    Remquo = "remquo", "F (F, F, ptr)";
    Sincos = "sincos", "void (F, ptr, ptr)";
    Ilogb = "ilogb", "int (F)";
    Nan = "nan", "F (ptr)";
    Cabs = "cabs", "F (F, F)";

    // Integers, and numbers from text.
    Abs = "abs", "int (int)";
    Ffs = "ffs", "int (int)";
    Fls = "fls", "int (int)";
    Isascii = "isascii", "int (int)";
    Isdigit = "isdigit", "int (int)";
    Toascii = "toascii", "int (int)";
    Labs = "labs", "long (long)";
    Llabs = "llabs", "i64 (i64)";
    Ffsl = "ffsl", "int (long)";
    Flsl = "flsl", "int (long)";
    Ffsll = "ffsll", "int (i64)";
    Flsll = "flsll", "int (i64)";
    Htonl = "htonl", "i32 (i32)";
    Ntohl = "ntohl", "i32 (i32)";
    Htons = "htons", "i16 (i16)";
    Ntohs = "ntohs", "i16 (i16)";
    Atoi = "atoi", "int (ptr)";
    Atol = "atol", "long (ptr)";
    Atoll = "atoll", "i64 (ptr)";
    Atof = "atof", "real (ptr)";
    Strtol = "strtol", "long (ptr, ptr, int)";
    Strtoul = "strtoul", "long (ptr, ptr, int)";
    Strtoll = "strtoll", "i64 (ptr, ptr, int)";
    Strtoull = "strtoull", "i64 (ptr, ptr, int)";
    Strtod = "strtod", "real (ptr, ptr)";
    Strtof = "strtof", "real (ptr, ptr)";
    Strtold = "strtold", "real (ptr, ptr)";

    // Input and output.
    Printf = "printf", "int (ptr, ...)" .scans(&[0], None).prints();
    Fprintf = "fprintf", "int (ptr, ptr, ...)" .prints();
    Iprintf = "iprintf", "int (ptr, ...)";
    Sprintf = "sprintf", "int (ptr, ptr, ...)" .scans(&[0, 1], None);
    Siprintf = "siprintf", "int (ptr, ptr, ...)";
    Fiprintf = "fiprintf", "int (ptr, ptr, ...)";
    Snprintf = "snprintf", "int (ptr, size, ptr, ...)" .scans(&[0], Some(1));
    Vprintf = "vprintf", "int (ptr, any)";
    Vfprintf = "vfprintf", "int (ptr, ptr, any)";
    Vsprintf = "vsprintf", "int (ptr, ptr, any)";
    Vsnprintf = "vsnprintf", "int (ptr, size, ptr, any)";
    Puts = "puts", "int (ptr)" .scans(&[0], None);
    Fputs = "fputs", "int (ptr, ptr)";
    Putchar = "putchar", "int (int)";
    Putc = "putc", "int (int, ptr)";
    Fputc = "fputc", "int (int, ptr)";
    Fread = "fread", "size (ptr, size, size, ptr)";
    Fwrite = "fwrite", "size (ptr, size, size, ptr)";
    Perror = "perror", "void (ptr)";
    Read = "read", "size (int, ptr, size)" .opaque();
    Write = "write", "size (int, ptr, size)" .opaque();
    Fopen = "fopen", "ptr (ptr, ptr)" .opaque();
    Fclose = "fclose", "int (ptr)" .opaque();
    Fflush = "fflush", "int (ptr)" .opaque();
    Fgetc = "fgetc", "int (ptr)" .opaque();
    Getc = "getc", "int (ptr)" .opaque();
    Getchar = "getchar", "int ()" .opaque();
    Fgets = "fgets", "ptr (ptr, int, ptr)" .opaque();
    Scanf = "scanf", "int (ptr, ...)" .opaque();
    Fscanf = "fscanf", "int (ptr, ptr, ...)" .opaque();
    Sscanf = "sscanf", "int (ptr, ptr, ...)" .opaque();

    // The process.
    Exit = "exit", "void (int)";
    ExitAtOnce = "_Exit", "void (int)";
    PosixExit = "_exit", "void (int)";
    Abort = "abort", "void ()";
    Atexit = "atexit", "int (ptr)";
    CxaAtexit = "__cxa_atexit", "int (ptr, ptr, ptr)";
    Qsort = "qsort", "void (ptr, size, size, ptr)";
    AssertFail = "__assert_fail", "void (ptr, ptr, int, ptr)" .opaque();
    Getenv = "getenv", "ptr (ptr)" .opaque();
    Setjmp = "setjmp", "int (ptr)" .opaque();
    BsdSetjmp = "_setjmp", "int (ptr)" .opaque();
    Longjmp = "longjmp", "void (ptr, int)" .opaque();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::callee::Callee;

    #[test]
    fn only_maths_functions_take_a_suffix() {
        let names = ["sinf", "modf", "modff", "erfl", "ffsl", "freef", "llvm.genx.GenISA.simdSize"];
        let [sin, modf, erf, ffsl] =
            [LibFunc::Sin, LibFunc::Modf, LibFunc::Erf, LibFunc::Ffsl].map(Callee::LibFunc);
        let expected = [sin, modf, modf, erf, ffsl, Callee::Unknown, Callee::GenISA];
        assert_eq!(names.map(|name| Callee::from_name(name.as_bytes())), expected);
    }
}
