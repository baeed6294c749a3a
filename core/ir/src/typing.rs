//! The types that operations give, for the parser, the builder and the verifier alike.

use crate::{Const, Module, Type, Types};

impl Types {
    /// The type that `extractvalue` reaches by `path`; `None` if the path leaves the aggregate.
    pub fn member_at_path(&self, aggregate: Type, path: &[u32]) -> Option<Type> {
        path.iter().try_fold(aggregate, |ty, &index| {
            let inside = self.is_aggregate(ty) && u64::from(index) < self.member_count(ty)?;
            inside.then(|| self.member(ty, index.into()))?
        })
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
