//! How rules are written: `name: pattern let x = e, if guard => result;`
//!
//! | pattern | matches |
//! |---|---|
//! | `x`, `_` | any value |
//! | `{x}` | the value `x` again |
//! | `[k]` | an integer or splat, as an [`Int`](super::int::Int) |
//! | `[amount n]` | one that a shift is defined for, as a `u32` |
//! | `[-1]`, `[float 0.5]` | that number |
//! | `(ADD x y)`, `(call Smax x y)` | an instruction; in either order, if it has a mirror image |
//! | `(ADD.NSW x y)` | one with that flag |
//! | `(op:[AND OR] x y)`, `(p:ICMP x y)` | one of several, and names it |
//! | `(call f:[Smin Smax] x y)` | likewise, of intrinsics |
//! | `(intrinsic)`, `(external)` | as the whole pattern: a call of any intrinsic, or of any other declaration |
//! | `(on PHI SELECT)` | as the whole pattern: anything whose first or second operand is one of these |
//! | `(once ADD x y)` | one with a single use, which dies with the root |
//! | `(v @ ADD x y)` | one that is named |
//!
//! A result is written alike, with Rust in `[constants]` and `{values}`. A constant takes the type
//! of the operand beside it, and a cast that of its second operand; otherwise both take the root's.
//! A result has only the flags that it spells out. It must not use a variable more often than the
//! pattern does, since each use of undef may see another value. A `?` in any part declines.

/// Defines lists of rules, whose Rust parts call their [`Site`](super::site::Site) `$site`.
macro_rules! rules {
    ($site:ident; $($list:ident {$(
        $name:ident: $pattern:tt $(let $local:pat = $value:expr,)* $(if $guard:expr)? => $result:tt;
    )*})*) => {$(
        pub const $list: &[Rule] = &[$(Rule {
            name: stringify!($name),
            pattern: stringify!($pattern),
            filter: filter!($pattern),
            apply: |$site| {
                pattern!($site, Value::Inst($site.root), $pattern);
                $(let $local = $value;)*
                $(require($guard)?;)?
                let result = result!($site, $result);
                Some($site.value(result.into(), $site.root.into()))
            },
        }),*];
    )*};
}

macro_rules! pattern {
    ($c:ident, $v:expr, _) => { let _ = $v; };
    ($c:ident, $v:expr, $x:ident) => { let $x = $v; };
    ($c:ident, $v:expr, {$x:ident}) => { require($v == $x)?; };
    ($c:ident, $v:expr, [$k:ident]) => { let $k = $c.constant($v)?; };
    ($c:ident, $v:expr, [amount $n:ident]) => { let $n = $c.shift_amount($v)?; };
    ($c:ident, $v:expr, [float $n:literal]) => { require($c.is_float($v, $n))?; };
    ($c:ident, $v:expr, [$n:literal]) => { require($c.constant($v)? == $n)?; };
    ($c:ident, $v:expr, (intrinsic)) => {};
    ($c:ident, $v:expr, (external)) => {};
    ($c:ident, $v:expr, (on $($head:ident)*)) => {};
    ($c:ident, $v:expr, (once $($rest:tt)*)) => {
        pattern!($c, $c.used_once($v)?, ($($rest)*));
    };
    ($c:ident, $v:expr, ($x:ident @ $($rest:tt)*)) => {
        let $x = $v;
        pattern!($c, $x, ($($rest)*));
    };
    ($c:ident, $v:expr, (call $called:ident : [$($intrinsic:ident)*] $($operand:tt)*)) => {
        let ($called, operands) = $c.open_call($v, &[$(Intrinsic::$intrinsic),*])?;
        pattern!(@each $c, operands, $($operand)*);
    };
    ($c:ident, $v:expr, (call $intrinsic:ident $($operand:tt)*)) => {
        pattern!($c, $v, (call _called:[$intrinsic] $($operand)*));
    };
    ($c:ident, $v:expr, ($op:ident : [$($head:ident)*] $($operand:tt)*)) => {
        let ($op, operands) = $c.open($v, const { Opcodes::of(&[$($head),*]) })?;
        pattern!(@each $c, operands, $($operand)*);
    };
    ($c:ident, $v:expr, ($op:ident : $opcodes:ident $($operand:tt)*)) => {
        let ($op, operands) = $c.open($v, const { Opcodes::of(&$opcodes) })?;
        pattern!(@each $c, operands, $($operand)*);
    };
    ($c:ident, $v:expr, ($head:ident . $flag:ident $($operand:tt)*)) => {
        let value = $v;
        require($c.flags_of(value).contains($flag))?;
        pattern!($c, value, ($head $($operand)*));
    };
    ($c:ident, $v:expr, ($head:ident $($operand:tt)*)) => {
        let (_, operands) = $c.open($v, const { Opcodes::of(&[$head]) })?;
        pattern!(@each $c, operands, $($operand)*);
    };
    (@each $c:ident, $operands:ident, $first:tt $($second:tt $($third:tt)?)?) => {
        pattern!($c, $operands[0], $first);
        $(pattern!($c, $operands[1], $second); $(pattern!($c, $operands[2], $third);)?)?
    };
}

macro_rules! filter {
    ([$($constant:tt)*]) => { Filter::CONSTANT };
    ((intrinsic)) => { Filter::INTRINSIC };
    ((external)) => { Filter::DECLARED };
    ((on $($head:ident)*)) => { Filter::on(&[$($head),*]) };
    ((once $($rest:tt)*)) => { filter!(($($rest)*)).once() };
    (($x:ident @ $($rest:tt)*)) => { filter!(($($rest)*)) };
    ((call $called:ident : [$($intrinsic:ident)*] $($operand:tt)*)) => {
        filter!((call $called $($operand)*))
    };
    ((call $intrinsic:ident $($operand:tt)*)) => {
        Filter::INTRINSIC.over(&[$(filter!($operand)),*])
    };
    (($op:ident : [$($head:ident)*] $($operand:tt)*)) => {
        Filter::of_opcodes(&[$($head),*]).over(&[$(filter!($operand)),*])
    };
    (($op:ident : $opcodes:ident $($operand:tt)*)) => {
        Filter::of_opcodes(&$opcodes).over(&[$(filter!($operand)),*])
    };
    (($head:ident . $flag:ident $($operand:tt)*)) => { filter!(($head $($operand)*)) };
    (($head:ident $($operand:tt)*)) => { filter!((op:[$head] $($operand)*)) };
    ($any:tt) => { Filter::ANY };
}

macro_rules! result {
    ($c:ident, $x:ident) => { $x };
    ($c:ident, [$constant:expr]) => { $constant };
    ($c:ident, {$value:expr}) => { $value };
    ($c:ident, (call $intrinsic:tt $($operand:tt)*)) => {{
        let arguments = [$(Operand::from(result!($c, $operand))),*];
        $c.make_call(result!($c, $intrinsic), &arguments)
    }};
    ($c:ident, ($head:tt . $flags:tt $($operand:tt)*)) => {{
        let (op, flags) = (result!($c, $head), result!($c, $flags));
        let operands = [$(Operand::from(result!($c, $operand))),*];
        $c.make(op, flags, &operands)
    }};
    ($c:ident, ($head:tt $($operand:tt)*)) => { result!($c, ($head.NONE $($operand)*)) };
}
