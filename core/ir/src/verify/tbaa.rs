//! The access tags of type-based alias analysis, and the type nodes that they lead through.

use super::checker::{Checker, Verdict};
use crate::MAX_NESTING;
use crate::metadata::{Field, Metadata, NodeId};

/// How a type node lays out its operands.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    /// `!{name, (member, offset)...}`; a scalar's one member is its parent.
    Plain,
    /// `!{parent, size, name, (member, offset, size)...}`
    Sized,
}

impl Checker<'_> {
    pub fn access_tag(&self, tag: NodeId) -> Verdict {
        let fields = self.fields_of(tag);
        // Anything else is a bare scalar type, from before tags had paths.
        let (Some(Metadata::Node(base)), 3..) = (fields.first().map(|it| it.value), fields.len())
        else {
            return self.bare_type(tag);
        };
        let Some(access) = fields[1].value.as_node() else {
            refuse!("the second operand of a !tbaa tag must be the node of the accessed type");
        };
        let (format, count) = match self.fields_of(access) {
            [Field { value: Metadata::Node(_), .. }, _, _, ..] => (Format::Sized, 4),
            _ => (Format::Plain, 3),
        };
        require!(
            (count..=count + 1).contains(&fields.len()),
            "this !tbaa tag must have {count} or {} operands, not {}",
            count + 1,
            fields.len()
        );
        let numbers: Option<Vec<u64>> = fields[2..].iter().map(|it| self.number_in(it)).collect();
        let Some(numbers) = numbers else {
            refuse!("a !tbaa tag must have only integers after its two types");
        };
        require!(
            numbers.get(count - 2).is_none_or(|&immutable| immutable <= 1),
            "the last operand of this !tbaa tag says whether memory is constant: it must be 0 or 1"
        );
        if format == Format::Plain {
            self.scalar_type(access)?;
        }
        self.access_path(base, access, numbers[0], format)
    }

    fn bare_type(&self, node: NodeId) -> Verdict {
        let fields = self.fields_of(node);
        let is_named = fields.first().is_some_and(|name| self.string_in(name.value).is_some());
        match fields.get(1).and_then(|parent| parent.value.as_node()) {
            Some(parent) if is_named && self.is_root(parent) => Ok(()),
            Some(parent) if is_named => self.scalar_type(parent),
            _ => refuse!("a !tbaa tag must hold a base type, an accessed type and an offset"),
        }
    }

    fn scalar_type(&self, start: NodeId) -> Verdict {
        let mut node = start;
        for _ in 0..MAX_NESTING {
            let parent = match self.fields_of(node) {
                [name, parent, rest @ ..]
                    if self.string_in(name.value).is_some()
                        && rest.len() <= 1
                        && rest.iter().all(|offset| self.number_in(offset) == Some(0)) =>
                {
                    parent.value.as_node()
                }
                _ => None,
            };
            let Some(parent) = parent else {
                refuse!("the type that !tbaa accesses must be a scalar: a name and a parent type");
            };
            require!(parent != start, "a !tbaa type cannot be its own ancestor");
            if self.is_root(parent) {
                break;
            }
            node = parent;
        }
        Ok(())
    }

    /// Descends from `base` through the member at `offset`, which must come by `access`.
    fn access_path(
        &self,
        base: NodeId,
        access: NodeId,
        mut offset: u64,
        format: Format,
    ) -> Verdict {
        let mut path = Vec::new();
        let mut node = base;
        while !self.is_root(node) && path.len() < MAX_NESTING as usize {
            require!(!path.contains(&node), "a !tbaa type cannot contain itself");
            path.push(node);
            self.passed.type_nodes.once(node, || self.type_node(node, format))?;
            if self.is_same_metadata(Metadata::Node(node), Metadata::Node(access)) {
                require!(offset == 0, "the offset of this !tbaa tag is inside the accessed type");
                return Ok(());
            }
            let Some((member, start)) = self.member_at(node, offset, format) else { break };
            (node, offset) = (member, offset - start);
        }
        require!(
            path.len() == MAX_NESTING as usize,
            "the base type of this !tbaa tag does not have the accessed type at that offset"
        );
        Ok(())
    }

    fn type_node(&self, node: NodeId, format: Format) -> Verdict {
        let fields = self.fields_of(node);
        if format == Format::Plain && fields.len() == 2 {
            return self.scalar_type(node);
        }
        let (first, stride) = format.members();
        let is_member = |member: &[Field]| {
            member.len() == stride
                && member[0].value.as_node().is_some()
                && member[1..].iter().all(|number| self.number_in(number).is_some())
        };
        let members = fields.get(first..).map(|rest| rest.chunks(stride));
        require!(
            members.clone().is_some_and(|mut members| members.all(is_member))
                && (format == Format::Sized || self.string_in(fields[0].value).is_some()),
            "a !tbaa struct type must hold a name, and a type and an offset for each member"
        );
        require!(
            members.into_iter().flatten().is_sorted_by_key(|member| self.number_in(&member[1])),
            "the members of a !tbaa struct type must be in the order of their offsets"
        );
        Ok(())
    }

    /// The last member that starts at or before `offset`, or else a scalar's parent.
    fn member_at(&self, node: NodeId, offset: u64, format: Format) -> Option<(NodeId, u64)> {
        let (fields, (first, stride)) = (self.fields_of(node), format.members());
        if fields.len() < first + stride {
            let parent = if format == Format::Plain { 1 } else { 0 };
            return Some((fields[parent].value.as_node()?, 0));
        }
        let start = |member: usize| self.number_in(&fields[first + member * stride + 1]);
        let (mut low, mut high) = (0, (fields.len() - first) / stride);
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if start(middle)? <= offset { &mut low } else { &mut high }) = middle;
        }
        let member = fields[first + low * stride].value.as_node()?;
        Some((member, start(low).filter(|&start| start <= offset)?))
    }

    fn is_root(&self, node: NodeId) -> bool {
        self.fields_of(node).len() < 2
    }

    fn fields_of(&self, node: NodeId) -> &[Field] {
        &self.module.metadata[node].fields
    }

    fn number_in(&self, field: &Field) -> Option<u64> {
        self.int_in(field.value).map(|int| int.low_word())
    }
}

impl Format {
    /// Where the members start, and how many operands each has.
    fn members(self) -> (usize, usize) {
        match self {
            Self::Plain => (1, 2),
            Self::Sized => (3, 3),
        }
    }
}
