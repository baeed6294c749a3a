//! Random kernels. Each loads `%a` and `%b` of the type `T`, and stores an `%r` of that type.

use fastrand::Rng;
use num_bigint::BigUint;

use crate::numbers::{power, signed};

/// x86-64, SPIR, LLVM's default, and one in which no legal type aligns like a wide integer.
const LAYOUTS: [&str; 4] = ["-i64:64-i128:128", "-i64:64", "", "-i24:8-i64:32-i128:256-v256:32"];

const BINARY: &str = "add sub mul udiv sdiv urem srem and or xor shl lshr ashr";
const PREDICATES: &str = "eq ne ugt uge ult ule sgt sge slt sle";

pub struct Kernel {
    pub text: String,
    pub width: u32,
    pub lanes: u32,
}

impl Kernel {
    /// The size of `T` in memory.
    pub fn bytes(&self) -> usize {
        (self.width * self.lanes).div_ceil(8) as usize
    }

    pub fn random(rng: &mut Rng, width: u32) -> Self {
        let lanes = (rng.u8(..4) == 0).then(|| rng.u32(1..=3));
        let mut writer = Writer { rng, width, lanes, declarations: String::new() };
        let operands = writer.operands();
        let body = operands + &writer.operation();
        writer.finish(&body)
    }

    pub fn binary(rng: &mut Rng, width: u32, op: &str) -> Self {
        let mut writer = Writer { rng, width, lanes: None, declarations: String::new() };
        let body = "%x = freeze T %a\n%y = freeze T %b\n".to_owned() + &writer.binary(op);
        writer.finish(&body)
    }
}

struct Writer<'a> {
    rng: &'a mut Rng,
    width: u32,
    lanes: Option<u32>,
    declarations: String,
}

impl Writer<'_> {
    /// `%x` and `%y`: the operands, or values of which the pass knows something.
    fn operands(&mut self) -> String {
        let mut text = String::new();
        for (name, source) in [("x", "a"), ("y", "b")] {
            let narrow = self.narrow();
            text += &match self.rng.u8(..8) {
                0 | 1 => {
                    let extend = self.pick("zext sext");
                    format!(
                        "%{name}.n = trunc T %{source} to {narrow}\n%{name} = {extend} {narrow} %{name}.n to T\n"
                    )
                }
                2 => format!("%{name} = xor T {}, zeroinitializer\n", self.constant()),
                // The padding of a promoted sum is not clean.
                3 => format!("%{name} = sub T %{source}, {}\n", self.constant()),
                _ => format!("%{name} = bitcast T %{source} to T\n"),
            };
        }
        text
    }

    fn operation(&mut self) -> String {
        match self.rng.u8(..20) {
            0..5 => {
                let op = self.pick(BINARY);
                self.binary(op)
            }
            5 => format!(
                "%c = icmp {} T %x, %y\n%r = select B %c, T %a, T %b",
                self.pick(PREDICATES)
            ),
            6..10 => self.intrinsic(),
            10 => format!(
                "%f = {}itofp T %x to {1}\n{2}",
                self.pick("s u"),
                self.shaped("double"),
                self.observe("%f", "double", 64)
            ),
            11 => format!(
                "%f = {}itofp T %x to {1}\n{2}",
                self.pick("s u"),
                self.shaped("float"),
                self.observe("%f", "float", 32)
            ),
            12 => {
                let (sign, float) = (self.pick("s u"), self.pick("float double"));
                let (float, scale) = (self.shaped(float), self.pick("fneg freeze"));
                let (one, constant) = (self.shaped("i32"), self.splat("i32", "7"));
                format!(
                    "%f = {sign}itofp T %x to {float}\n%d = uitofp {one} {constant} to {float}\n\
                     %q = fdiv {float} %f, %d\n%g = {scale} {float} %q\n%r = fpto{sign}i {float} %g to T"
                )
            }
            13 | 14 => self.bitcast(),
            15 | 16 => self.aggregate(),
            17 => {
                self.declarations =
                    "define T @g(i8 %k, T %x, T %y) {\n%d = sub T %x, %y\nret T %d\n}".into();
                "%r = call T @g(i8 1, T %x, T %y)".into()
            }
            18 => "br label %loop\nloop:\n%p = phi T [%x, %entry], [%q, %loop]\n\
                   %q = phi T [%y, %entry], [%r, %loop]\n%i = phi i8 [0, %entry], [%j, %loop]\n\
                   %r = add T %p, %q\n%j = add i8 %i, 1\n%c = icmp ult i8 %j, 3\n\
                   br i1 %c, label %loop, label %done\ndone:"
                .into(),
            _ if self.lanes.is_some() => self.move_lanes(),
            _ => self.switch(),
        }
    }

    fn binary(&mut self, op: &str) -> String {
        if !op.contains("sh") {
            return format!("%r = {op} T %x, %y");
        }
        let (lane, amount) = (format!("i{}", self.width), self.rng.u32(..self.width).to_string());
        match self.rng.bool() {
            true => format!("%r = {op} T %x, {}", self.splat(&lane, &amount)),
            false => {
                let mask = (self.width.next_power_of_two() - 1).to_string();
                format!("%n = and T %y, {}\n%r = {op} T %x, %n", self.splat(&lane, &mask))
            }
        }
    }

    fn intrinsic(&mut self) -> String {
        let (name, result, arguments, rest) = match self.rng.u8(..8) {
            0 if self.width.is_multiple_of(16) => ("bswap".into(), "T", "T %x", ""),
            0 => (self.pick("ctpop bitreverse").into(), "T", "T %x", ""),
            1 => (self.pick("ctlz cttz abs").into(), "T", "T %x, i1 false", ""),
            2 => (self.pick("smin smax umin umax").into(), "T", "T %x, T %y", ""),
            3 => (self.pick("fshl fshr").into(), "T", "T %a, T %x, T %y", ""),
            4 => (
                format!("{}.sat", self.pick("sadd uadd ssub usub sshl ushl")),
                "T",
                "T %x, T %y",
                "",
            ),
            5 => (format!("{}.M", self.pick("scmp ucmp")), "T", "T %x, T %y", ""),
            _ => (
                format!("{}.with.overflow", self.pick("sadd uadd ssub usub smul umul")),
                "{T, B}",
                "T %x, T %y",
                "%v = extractvalue {T, B} %p, 0\n%o = extractvalue {T, B} %p, 1\n\
                 %m = sext B %o to T\n%r = xor T %v, %m",
            ),
        };
        let params: Vec<&str> = arguments.split(", ").filter_map(|a| a.split(' ').next()).collect();
        self.declarations = format!("declare {result} @llvm.{name}.M({})", params.join(", "));
        let given = if rest.is_empty() { "%r" } else { "%p" };
        format!("{given} = call {result} @llvm.{name}.M({arguments})\n{rest}")
    }

    /// Makes `%r` depend on the bits of a float, as far as it has room for them.
    fn observe(&self, value: &str, float: &str, bits: u32) -> String {
        let (float, int) = (self.shaped(float), self.shaped(&format!("i{bits}")));
        let cast = ["trunc", "bitcast", "zext"][(self.width.cmp(&bits) as i8 + 1) as usize];
        format!("%i = bitcast {float} {value} to {int}\n%r = {cast} {int} %i to T")
    }

    /// Rotates the bits by one lane of another size.
    fn bitcast(&mut self) -> String {
        let total = self.width * self.lanes.unwrap_or(1);
        let sizes: Vec<u32> = (1..=total).filter(|&size| total.is_multiple_of(size)).collect();
        let size = sizes[self.rng.usize(..sizes.len())];
        let lane = match size {
            32 if self.rng.bool() => "float".to_owned(),
            64 if self.rng.bool() => "double".to_owned(),
            80 if self.rng.bool() => "x86_fp80".to_owned(),
            128 if self.rng.bool() => "fp128".to_owned(),
            _ => format!("i{size}"),
        };
        let count = total / size;
        let vector = format!("<{count} x {lane}>");
        let mask: Vec<String> = (1..=count).map(|lane| format!("i32 {}", lane % count)).collect();
        let (narrow, amount) = (self.narrow(), self.rng.u32(..self.width).to_string());
        let amount = self.splat(&format!("i{}", self.width), &amount);
        format!(
            "%v = bitcast T %x to {vector}\n\
             %w = shufflevector {vector} %v, {vector} poison, <{count} x i32> <{}>\n\
             %z = bitcast {vector} %w to T\n%s = lshr T %z, {amount}\n%t = trunc T %s to {narrow}\n\
             %e = zext {narrow} %t to T\n%r = add T %e, %z",
            mask.join(", ")
        )
    }

    /// Reads a member back by value, by field and by its offset in bytes.
    fn aggregate(&mut self) -> String {
        let initial = self.constant();
        self.declarations = format!(
            "%S = type {{i8, [2 x T], i16}}\n@g = global [2 x %S] [%S zeroinitializer, \
             %S {{i8 1, [2 x T] [T zeroinitializer, T {initial}], i16 2}}]"
        );
        "%m = alloca %S\n%s = insertvalue %S zeroinitializer, T %x, 1, 1\nstore %S %s, P(%S) %m\n\
         %e0 = getelementptr %S, P(%S) %m, i32 0, i32 1, i32 0\nstore T %y, P(T) %e0\n\
         %l = load %S, P(%S) %m\n%v0 = extractvalue %S %l, 1, 0\n\
         %e1 = getelementptr %S, P(%S) %m, i32 0, i32 1, i32 1\n%v1 = load T, P(T) %e1\n\
         %v2 = load T, P(T) getelementptr ([2 x %S], P([2 x %S]) @g, i32 0, i32 1, i32 1, i32 1)\n\
         %e2 = getelementptr %S, P(%S) null, i32 1, i32 2\n%offset = ptrtoint P(i16) %e2 to i16\n\
         %byte = trunc i16 %offset to i8\n%out8 = bitcast P(T) %pa to P(i8)\nstore i8 %byte, P(i8) %out8\n\
         %d = sub T %v0, %v1\n%r = xor T %d, %v2"
            .into()
    }

    fn move_lanes(&mut self) -> String {
        let (lanes, lane) = (self.lanes.unwrap_or(1), format!("i{}", self.width));
        let reduction = self.pick("add mul and or xor smin smax umin umax");
        self.declarations = format!("declare {lane} @llvm.vector.reduce.{reduction}.M(T)");
        format!(
            "%i = extractelement T %y, i64 {}\n%j = and {lane} %i, 1\n\
             %e = call {lane} @llvm.vector.reduce.{reduction}.M(T %x)\n\
             %r = insertelement T %y, {lane} %e, {lane} %j",
            self.rng.u32(..lanes)
        )
    }

    fn switch(&mut self) -> String {
        let other = [power(self.width) - 1_u8, power(self.width - 1), 2_u8.into()];
        let other = signed(&other[self.rng.usize(..3)], self.width);
        format!(
            "switch T %x, label %default [T 0, label %done\nT 1, label %one\nT {other}, label %done]\n\
             one:\nbr label %done\ndefault:\nbr label %done\ndone:\n\
             %r = phi T [%b, %entry], [%b, %entry], [1, %one], [%a, %default]"
        )
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
    }

    /// A type like `T` with fewer bits.
    fn narrow(&mut self) -> String {
        let usual = [1, 8, 32, 64].into_iter().filter(|&width| width < self.width);
        let widths: Vec<u32> = usual.chain([self.rng.u32(1..self.width)]).collect();
        let width = self.rng.choice(widths).unwrap();
        self.shaped(&format!("i{width}"))
    }

    fn shaped(&self, lane: &str) -> String {
        self.lanes.map_or(lane.to_owned(), |lanes| format!("<{lanes} x {lane}>"))
    }

    fn splat(&self, lane: &str, number: &str) -> String {
        let Some(lanes) = self.lanes else { return number.to_owned() };
        format!("<{}>", vec![format!("{lane} {number}"); lanes as usize].join(", "))
    }

    fn constant(&mut self) -> String {
        let width = self.width;
        let mut number = || {
            let bits = power(self.rng.u32(..=width));
            let value: BigUint = match self.rng.u8(..3) {
                0 => bits % power(width),
                1 => power(width) - bits,
                _ => bits / 3_u8,
            };
            signed(&value, width).to_string()
        };
        let Some(lanes) = self.lanes else { return number() };
        let lanes: Vec<String> = (0..lanes).map(|_| format!("i{width} {}", number())).collect();
        format!("<{}>", lanes.join(", "))
    }

    /// Fills in `T`, its mask type `B`, its mangling `M`, and `P(type)`, a pointer to a type.
    fn finish(self, body: &str) -> Kernel {
        let text = format!(
            "{}\ndefine void @f(P(T) %pa, P(T) %pb, P(T) %out) {{\nentry:\n\
             %a = load T, P(T) %pa, align 8\n%b = load T, P(T) %pb, align 2\n{body}\n\
             store T %r, P(T) %out, align 4\nret void\n}}\n",
            self.declarations
        );
        let typed = self.rng.bool() && !text.contains("cmp.M");
        let mut pieces = text.split("P(");
        let mut text = pieces.next().unwrap().to_owned();
        for (pointee, rest) in pieces.filter_map(|piece| piece.split_once(')')) {
            text += &if typed { format!("{pointee}*{rest}") } else { format!("ptr{rest}") };
        }
        let lane = format!("i{}", self.width);
        let mangled = self.lanes.map_or(lane.clone(), |lanes| format!("v{lanes}{lane}"));
        let text = text.replace('T', &self.shaped(&lane)).replace('B', &self.shaped("i1"));
        let (order, layout) =
            (if self.rng.bool() { 'e' } else { 'E' }, self.rng.choice(LAYOUTS).unwrap());
        Kernel {
            text: format!(
                "target datalayout = \"{order}{layout}\"\n{}",
                text.replace('M', &mangled)
            ),
            width: self.width,
            lanes: self.lanes.unwrap_or(1),
        }
    }
}
