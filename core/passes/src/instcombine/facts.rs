//! What a rule can ask about values and the target.

use irpad_analysis::{Facts, implies_poison};
use irpad_ir::callee::LibFunc;
use irpad_ir::target::intel_gen::INTEGER_BITS;
use irpad_ir::{Flags, Op, Value};

use super::int::Int;
use super::ops::{ADD, NSW, NUW, SUB, only_if};
use super::site::{Operand, Site};

impl Site<'_> {
    /// The width of an integer or of its lanes; 0 for anything else.
    pub fn width_of(&self, value: Value) -> u32 {
        let types = &self.module.types;
        types.int_width(types.scalar(self.type_of(value))).unwrap_or(0)
    }

    pub fn width(&self) -> u32 {
        self.width_of(self.root.into())
    }

    /// All ones, as wide as the root.
    pub fn ones(&self) -> Option<Int> {
        Int::ones(self.width())
    }

    pub fn same_type(&self, a: Value, b: Value) -> bool {
        self.type_of(a) == self.type_of(b)
    }

    pub fn has_root_type(&self, value: Value) -> bool {
        self.same_type(value, self.root.into())
    }

    /// Whether arithmetic may move from the type of `from` to that of `to`.
    pub fn may_move(&self, from: Value, to: Value) -> bool {
        self.module.types.is_vector(self.type_of(from)) && !self.is_gen
            || self.may_resize(self.width_of(from), self.width_of(to))
    }

    /// Never from a width that the target has to one that it lacks, unless that is a common one.
    pub fn may_resize(&self, from: u32, to: u32) -> bool {
        if self.is_gen {
            return INTEGER_BITS.contains(&to) || !INTEGER_BITS.contains(&from);
        }
        let is_common = |width| matches!(width, 8 | 16 | 32);
        to == 1
            || self.is_native(to)
            || to < from && (is_common(to) || !self.is_native(from) && !is_common(from))
    }

    pub fn is_native(&self, width: u32) -> bool {
        self.module.data_layout().native_widths.contains(&width)
    }

    pub fn is_pointer(&self, value: Value) -> bool {
        self.module.types.address_space(self.type_of(value)).is_some()
    }

    pub fn is_null(&self, value: Value) -> bool {
        self.is_pointer(value) && value.as_const().is_some_and(|it| self.module.is_zero(it))
    }

    /// Whether null is no object's address in the space of `pointer`.
    pub fn null_is_nowhere(&self, pointer: Value) -> bool {
        let space = self.module.types.address_space(self.type_of(pointer));
        space.is_some_and(|space| !self.module.null_is_valid(self.function(), space))
    }

    /// Whether `second` may be computed although `first` has decided.
    pub fn adds_no_poison(&self, second: Value, first: Value) -> bool {
        self.same_type(first, second) && implies_poison(self.view(), second, first)
    }

    /// The library function that the root calls. A Gen GPU has none.
    pub fn called_function(&self) -> Option<LibFunc> {
        *self.lib_func.get_or_init(|| self.view().lib_func(self.root).filter(|_| !self.is_gen))
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts {
            f: self.view(),
            dominators: &self.flow.dominators,
            at: self.root,
            with_branches: true,
        }
    }

    /// The least and the greatest number that the known bits of `value` allow.
    pub fn bounds(&self, value: Value, signed: bool) -> Option<(i128, i128)> {
        let (zeros, ones) = self.known(value)?;
        let open_sign = if signed { ones.sign_bit() & !(zeros | ones) } else { ones.like(0) };
        let (least, most) =
            ((ones | open_sign).number(signed)?, (!zeros ^ open_sign).number(signed)?);
        if open_sign == 0 {
            return Some((least, most));
        }
        let limit = (!ones.sign_bit()).signed() >> (self.facts().sign_bits(value) - 1);
        Some((least.max(!limit), most.min(limit)))
    }

    /// Those of `nuw` and `nsw` that hold of the sum, difference or product of `x` and `y`.
    pub fn never_wraps(
        &self,
        op: Op,
        x: Value,
        y: impl Into<Operand> + Copy,
        wanted: Flags,
    ) -> Flags {
        let fits = |signed| {
            let (c, d) = match y.into() {
                Operand::Value(y) => self.bounds(y, signed)?,
                Operand::Int(k) => (k.number(signed)?, k.number(signed)?),
                Operand::Number(k) => (k.into(), k.into()),
            };
            let ((a, b), model) = (self.bounds(x, signed)?, Int::ones(self.width_of(x))?);
            let apply = match op {
                ADD => i128::checked_add,
                SUB => i128::checked_sub,
                _ => i128::checked_mul,
            };
            [(a, c), (a, d), (b, c), (b, d)]
                .into_iter()
                .try_for_each(|(x, y)| model.exactly(apply(x, y)?, signed).map(drop))
        };
        let holds = |flag| only_if(wanted.contains(flag) && fits(flag == NSW).is_some(), flag);
        holds(NUW) | holds(NSW)
    }

    /// The bits that are known to be zero, and those known to be one.
    pub fn known(&self, value: Value) -> Option<(Int, Int)> {
        match self.constant(value) {
            Some(int) => Some((!int, int)),
            None => self.recent_bits.of(self.facts(), value),
        }
    }

    /// The bits that may be set, which is also the greatest value.
    pub fn possible(&self, value: Value) -> Option<Int> {
        Some(!self.known(value)?.0)
    }

    pub fn is_non_negative(&self, value: Value) -> bool {
        self.possible(value).is_some_and(|bits| !bits.is_negative())
    }

    /// Whether the integer `value` is the extension of its lowest `width` bits.
    pub fn fits(&self, value: Value, width: u32, signed: bool) -> bool {
        match signed {
            true => self.facts().sign_bits(value) + width > self.width_of(value),
            false => self.possible(value).and_then(|bits| bits.narrowed(width, false)).is_some(),
        }
    }
}
