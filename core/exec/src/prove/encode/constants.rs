//! The values of constants.

use irpad_ir::{Const, ConstKind, InstData};

use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::memory::Provenance;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::{Cell, Kind};

impl<'t> Encoder<'_, 't> {
    pub(super) fn constant(&mut self, constant: Const) -> Result<Lanes<'t>> {
        let lanes = self.evaluate(constant)?;
        self.load_initialisers()?;
        Ok(lanes)
    }

    /// Leaves the initialisers of the globals that it names for later, so that the recursion is no
    /// deeper than the constant's own nesting.
    pub(super) fn evaluate(&mut self, constant: Const) -> Result<Lanes<'t>> {
        let (terms, constant) = (self.terms, &self.module.constants[constant]);
        let shape = self.shape(constant.ty)?;
        Ok(match &constant.kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => {
                vec![Scalar::defined(terms.constant(bits.clone()))]
            }
            ConstKind::Zero => shape.lanes().map(|cell| self.zero(cell)).collect(),
            ConstKind::Undef => {
                let undef =
                    |cell: Cell| Scalar { undef: terms.ones(cell.width), ..self.blank(cell) };
                shape.lanes().map(undef).collect()
            }
            ConstKind::Poison => {
                shape.lanes().map(|cell| self.blank(cell).poisoned_if(terms.bool(true))).collect()
            }
            ConstKind::Bytes(bytes) => {
                bytes.iter().map(|&byte| Scalar::defined(terms.int(8, byte.into()))).collect()
            }
            ConstKind::Splat(element) => self.evaluate(*element)?.repeat(shape.lane_count()),
            ConstKind::Aggregate(members) => {
                members.iter().map(|&it| self.evaluate(it)).collect::<Result<Vec<_>>>()?.concat()
            }
            ConstKind::Global(id) => vec![self.global(*id)?],
            ConstKind::Expr(expr) => {
                let mut operands = Vec::new();
                for &operand in &expr.operands {
                    let ty = self.module.constants[operand].ty;
                    operands.push(Typed { ty, lanes: self.evaluate(operand)? });
                }
                let data = InstData { op: expr.op, flags: expr.flags, ty: constant.ty };
                let lanes = self.operation(data, &operands)?;
                if let Some(range) = &expr.in_range {
                    self.behaviour.in_ranges.push((lanes[0].bits, format!("{range:?}")));
                }
                lanes
            }
            // The call says what it is.
            ConstKind::InlineAsm(_) => shape.lanes().map(|cell| self.blank(cell)).collect(),
            _ => return unmodelled("block addresses, signed pointers and their like"),
        })
    }

    fn zero(&self, cell: Cell) -> Scalar<'t> {
        let zero = self.terms.int(cell.width, 0);
        match cell.kind {
            Kind::Pointer { space } => Scalar::pointer(zero, self.exposed_at(zero, space)),
            _ => Scalar::defined(zero),
        }
    }

    /// Zero bits that, if they are a pointer, point to nothing.
    fn blank(&self, cell: Cell) -> Scalar<'t> {
        let is_pointer = self.terms.bool(matches!(cell.kind, Kind::Pointer { .. }));
        Scalar::pointer(
            self.terms.int(cell.width, 0),
            Provenance::null(self.terms).only_if(is_pointer),
        )
    }
}
