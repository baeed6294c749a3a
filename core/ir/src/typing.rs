//! The types that operations give, for the parser, the builder and the verifier alike.

use crate::{Const, IdMap, MAX_NESTING, Module, Op, StructId, Type, TypeKind, Types};

impl Types {
    /// The type that `extractvalue` reaches by `path`; `None` if the path leaves the aggregate.
    pub fn member_at_path(&self, aggregate: Type, path: &[u32]) -> Option<Type> {
        path.iter().try_fold(aggregate, |ty, &index| {
            let inside = self.is_aggregate(ty) && u64::from(index) < self.member_count(ty)?;
            inside.then(|| self.member(ty, index.into()))?
        })
    }

    /// Named structs let types nest deeper than their spelling does, or even contain themselves.
    /// A reader refuses the one that this finds.
    pub fn too_deep_struct(&self) -> Option<(Type, StructId)> {
        let mut depths = IdMap::default();
        self.named_structs().find(|&(ty, _)| self.depth(ty, 0, &mut depths).is_none())
    }

    /// How deep members nest in `ty`; `None` if that and `above` pass the limit.
    fn depth(&self, ty: Type, above: u32, known: &mut IdMap<Type, Option<u32>>) -> Option<u32> {
        let ty = self.resolve(ty);
        if known[ty].is_none() && above <= MAX_NESTING {
            let mut members =
                self.parts(ty).filter(|_| !matches!(self[ty], TypeKind::Pointer { .. }));
            known[ty] = members
                .try_fold(0, |most, part| Some(most.max(self.depth(part, above + 1, known)? + 1)));
        }
        known[ty].filter(|depth| above + depth <= MAX_NESTING)
    }
}

impl Module {
    /// The type that one `getelementptr` index after the first steps into. An index that is not a
    /// constant is `None`.
    pub fn indexed_member(&self, ty: Type, index: Option<Const>) -> Option<Type> {
        if self.types.fields(ty).is_none() {
            return self.types.member(ty, 0);
        }
        let field = self.int_or_splat(index?).filter(|field| field.width() == 32)?;
        self.types.member(ty, field.low_word())
    }

    /// The type of an operation other than a cast that only computes, given each operand's type
    /// and, if it is one, constant. `None` if its indices or its mask leave that open.
    pub fn result_type(&mut self, op: Op, operands: &[(Type, Option<Const>)]) -> Option<Type> {
        let (types, first) = (&mut self.types, operands[0].0);
        match op {
            Op::ICmp(_) | Op::FCmp(_) => Some(types.shaped_like(first, Type::I1)),
            Op::Select => Some(operands[1].0),
            Op::ExtractElement => Some(types.scalar(first)),
            Op::ShuffleVector => {
                let (element, mask) = (types.scalar(first), operands[2].0);
                (types.is_vector(first) && types.is_vector(mask))
                    .then(|| types.shaped_like(mask, element))
            }
            Op::Gep { source } => self.gep_result(source, first, &operands[1..]),
            Op::ExtractValue(path) => types.member_at_path(first, &self.paths[path]),
            Op::InsertValue(path) => types.member_at_path(first, &self.paths[path]).map(|_| first),
            _ => Some(first),
        }
    }

    /// The type of a `getelementptr`, given each index's type and, if it is one, constant.
    /// `None` if the base is no pointer or the indices do not fit `source`.
    pub fn gep_result(
        &mut self,
        source: Type,
        base: Type,
        indices: &[(Type, Option<Const>)],
    ) -> Option<Type> {
        let space = self.types.address_space(self.types.scalar(base))?;
        let reached = indices
            .iter()
            .skip(1)
            .try_fold(source, |ty, index| self.indexed_member(ty, index.1))?;
        let pointer = self.pointer_to(reached, space);
        let mut operands = std::iter::once(base).chain(indices.iter().map(|index| index.0));
        let vector = operands.find(|&ty| self.types.is_vector(ty));
        Some(vector.map_or(pointer, |shape| self.types.shaped_like(shape, pointer)))
    }
}
