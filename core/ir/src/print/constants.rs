//! Constants.

use super::Printer;
use crate::{
    ApInt, Const, ConstExpr, ConstKind, Constant, Feature, FloatKind, InRange, InlineAsm, Op, Type,
    TypeKind,
};

/// LLVM spells out some splats lane by lane. We do not where the source cannot have done so.
pub const MAX_SPELLED_LANES: u32 = 1 << 16;

impl Printer<'_> {
    pub(super) fn typed_constant(&mut self, constant: Const) {
        self.ty(self.module.constants[constant].ty);
        self.push(" ");
        self.constant(constant);
    }

    pub(super) fn constant(&mut self, constant: Const) {
        self.once(|memory| &mut memory.constants[constant], |printer| printer.spell(constant));
    }

    #[inline(never)]
    fn spell(&mut self, constant: Const) {
        let Constant { ty, kind } = &self.module.constants[constant];
        match kind {
            ConstKind::Int(int) => self.int(int),
            ConstKind::Float(bits) => self.float(*ty, bits),
            ConstKind::Zero => self.push(match self.module.types[*ty] {
                TypeKind::Pointer { .. } => "null",
                TypeKind::Token => "none",
                _ => "zeroinitializer",
            }),
            ConstKind::Undef => self.push("undef"),
            ConstKind::Poison => self.push("poison"),
            ConstKind::Aggregate(members) => self.aggregate(*ty, members),
            ConstKind::Bytes(bytes) => {
                self.push("c");
                self.quoted(bytes);
            }
            ConstKind::Splat(element) => self.splat(*ty, *element),
            ConstKind::Global(id) => self.global_name(*id),
            ConstKind::BlockAddress { function, slot } => {
                self.push("blockaddress(");
                self.global_name(*function);
                self.push(", ");
                let label = self.addressed_labels[*function].get(*slot as usize);
                self.out.extend_from_slice(label.map_or(b"<badref>", Vec::as_slice));
                self.push(")");
            }
            ConstKind::DsoLocalEquivalent(function) => {
                self.word("dso_local_equivalent");
                self.constant(*function);
            }
            ConstKind::NoCfi(function) => {
                self.word("no_cfi");
                self.constant(*function);
            }
            ConstKind::PtrAuth(operands) => self.enclosed("ptrauth (", operands, ")"),
            ConstKind::Expr(expr) => self.expression(*ty, expr),
            ConstKind::InlineAsm(asm) => self.inline_asm(asm),
            ConstKind::Metadata(metadata) => self.metadata(*metadata),
        }
    }

    pub(super) fn int(&mut self, int: &ApInt) {
        match int.to_i64() {
            _ if int.width() == 1 => self.push(if int.is_zero() { "false" } else { "true" }),
            Some(small) => self.number(small),
            None => self.push(&int.to_string()),
        }
    }

    pub(super) fn float(&mut self, ty: Type, bits: &ApInt) {
        let Some(kind) = self.module.types.float_kind(ty) else { return };
        let low = bits.low_word();
        let high = || bits.lshr(64).low_word();
        let (prefix, words): (_, &[(u64, u32)]) = match kind {
            FloatKind::Float | FloatKind::Double => return self.double(kind.to_double(low)),
            FloatKind::Half => ("0xH", &[(low, 4)]),
            FloatKind::BFloat => ("0xR", &[(low, 4)]),
            FloatKind::X86Fp80 => ("0xK", &[(high(), 4), (low, 16)]),
            FloatKind::Fp128 => ("0xL", &[(low, 16), (high(), 16)]),
            FloatKind::PpcFp128 => ("0xM", &[(low, 16), (high(), 16)]),
        };
        self.push(prefix);
        for &(word, digits) in words {
            self.hex(word, digits);
        }
    }

    /// In decimal if six significant digits give the value back, else its bits.
    fn double(&mut self, value: f64) {
        let decimal = format!("{value:.5e}");
        if let Some((digits, exponent)) = decimal.split_once('e')
            && decimal.parse() == Ok(value)
        {
            let (sign, exponent) = exponent.strip_prefix('-').map_or(('+', exponent), |e| ('-', e));
            self.push(&format!("{digits}0e{sign}{exponent:0>2}"));
        } else {
            let bits = value.to_bits();
            self.push("0x");
            self.hex(bits, 16 - bits.leading_zeros() / 4);
        }
    }

    fn aggregate(&mut self, ty: Type, members: &[Const]) {
        match self.module.types[self.module.types.resolve(ty)] {
            TypeKind::Struct { packed, .. } => self.braces(members, packed, Self::typed_constant),
            TypeKind::Vector { .. } => self.enclosed("<", members, ">"),
            _ => self.enclosed("[", members, "]"),
        }
    }

    fn splat(&mut self, ty: Type, element: Const) {
        let kind = &self.module.constants[element].kind;
        let is_number = matches!(kind, ConstKind::Int(_) | ConstKind::Float(_));
        let has_splat = self.module.dialect().has(Feature::Splat);
        match self.module.types.lanes(ty) {
            Some(lanes) if !(has_splat && (is_number || lanes > MAX_SPELLED_LANES)) => {
                self.each_lane(lanes, element)
            }
            _ => self.enclosed("splat (", &[element], ")"),
        }
    }

    /// LLVM never shortens a mask to a splat.
    pub(super) fn shuffle_mask(&mut self, mask: Const) {
        let Constant { ty, kind } = &self.module.constants[mask];
        self.ty(*ty);
        self.push(" ");
        match (kind, self.module.types.lanes(*ty)) {
            (&ConstKind::Splat(lane), Some(lanes @ ..=MAX_SPELLED_LANES)) => {
                self.each_lane(lanes, lane)
            }
            _ => self.constant(mask),
        }
    }

    fn each_lane(&mut self, lanes: u32, element: Const) {
        self.push("<");
        self.list(0..lanes, |printer, _| printer.typed_constant(element));
        self.push(">");
    }

    fn enclosed(&mut self, open: &str, members: &[Const], close: &str) {
        self.push(open);
        self.list(members.iter().copied(), Self::typed_constant);
        self.push(close);
    }

    fn expression(&mut self, ty: Type, expr: &ConstExpr) {
        self.opcode(expr.op, expr.flags);
        if let Some(InRange::Offsets(start, end)) = expr.in_range {
            self.push(" inrange(");
            self.list([start, end], Self::number);
            self.push(")");
        }
        self.push(" (");
        if let Op::Gep { source } = expr.op {
            self.ty(source);
            self.push(", ");
        }
        self.list(expr.operands.iter().zip(0..), |printer, (&operand, index)| {
            printer.push_if(expr.in_range == Some(InRange::Operand(index)), "inrange ");
            printer.typed_constant(operand);
        });
        self.op_suffix(expr.op, ty);
        self.push(")");
    }

    fn inline_asm(&mut self, asm: &InlineAsm) {
        self.word("asm");
        self.push_if(asm.side_effect, "sideeffect ");
        self.push_if(asm.align_stack, "alignstack ");
        self.push_if(asm.intel_dialect, "inteldialect ");
        self.push_if(asm.unwind, "unwind ");
        self.list([asm.text, asm.constraints], Self::string);
    }
}
