//! What `!tbaa`, `!alias.scope` and `!noalias` say of two accesses.

use super::{Attachments, Metadata, NodeId};
use crate::{MAX_NESTING, Module};

/// The aliasing metadata of one access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AliasTags {
    pub tbaa: Option<NodeId>,
    pub scopes: Option<NodeId>,
    pub noalias: Option<NodeId>,
}

/// A `!tbaa` tag: an access of a type at an offset in a base type.
#[derive(Clone, Copy)]
struct AccessTag {
    base: NodeId,
    access: NodeId,
    offset: u64,
    is_immutable: bool,
}

impl Module {
    pub fn alias_tags(&self, list: Attachments) -> AliasTags {
        let [tbaa, scopes, noalias] = ["tbaa", "alias.scope", "noalias"]
            .map(|kind| self.metadata.attached(&self.names, list, kind));
        AliasTags { tbaa, scopes, noalias }
    }

    /// The parts of an access of `size` bytes, each with its offset, size and tags. The
    /// `!tbaa.struct` of a `memcpy` gives each field a type.
    pub fn tagged_parts(&self, list: Attachments, size: u64) -> Vec<(u64, u64, AliasTags)> {
        let tags = self.alias_tags(list);
        let mut parts = vec![(0, size, tags)];
        if let Some(fields) = self.metadata.attached(&self.names, list, "tbaa.struct") {
            parts.extend((0..self.metadata[fields].fields.len()).step_by(3).filter_map(|at| {
                let (offset, length) =
                    self.integer(fields, at).zip(self.integer(fields, at + 1))?;
                let tbaa = Some(self.operand(fields, at + 2).as_node()?);
                (offset.checked_add(length)? <= size).then_some((
                    offset,
                    length,
                    AliasTags { tbaa, ..tags },
                ))
            }));
        }
        parts
    }

    /// Whether accesses with these `!tbaa` tags may overlap. `None` for tags that give sizes,
    /// which only `-new-struct-path-tbaa` writes.
    pub fn types_may_alias(&self, first: NodeId, second: NodeId) -> Option<bool> {
        if first == second {
            return Some(true);
        }
        let (first, second) = (self.access_tag(first)?, self.access_tag(second)?);
        let is_common =
            |&ty: &NodeId| self.ancestors(second.access).any(|it| self.is_same_type(it, ty));
        let Some(common) = self.ancestors(first.access).find(is_common) else { return Some(true) };
        let nested = self.contains_access(first, second, common);
        Some(nested.or_else(|| self.contains_access(second, first, common)).unwrap_or(false))
    }

    /// Whether a `!tbaa` tag says that the memory never changes.
    pub fn is_immutable_access(&self, tag: NodeId) -> bool {
        self.access_tag(tag).is_some_and(|tag| tag.is_immutable)
    }

    /// Whether accesses with these scopes may overlap.
    pub fn scopes_may_alias(&self, first: AliasTags, second: AliasTags) -> bool {
        !self.excludes(first.noalias, second.scopes) && !self.excludes(second.noalias, first.scopes)
    }

    /// Whether, in some domain, `noalias` lists all the scopes that `scopes` does.
    fn excludes(&self, noalias: Option<NodeId>, scopes: Option<NodeId>) -> bool {
        let Some((noalias, scopes)) = noalias.zip(scopes) else { return false };
        let members = |list: NodeId| self.metadata[list].values().filter_map(Metadata::as_node);
        let domain = |scope| self.operand(scope, 1);
        members(scopes).any(|scope| {
            let mut peers = members(scopes).filter(|&peer| domain(peer) == domain(scope));
            peers.all(|peer| members(noalias).any(|listed| listed == peer))
        })
    }

    /// `None` unless `inner` may be an access to a part of what `outer` accesses; else whether
    /// they may be the same part.
    fn contains_access(&self, outer: AccessTag, inner: AccessTag, common: NodeId) -> Option<bool> {
        if self.is_same_type(outer.access, outer.base) && self.is_same_type(outer.access, common) {
            return Some(true);
        }
        let (mut ty, mut offset) = (outer.base, outer.offset);
        for _ in 0..MAX_NESTING {
            if self.is_same_type(ty, inner.base) {
                let is_whole =
                    self.is_same_type(ty, outer.access) || self.is_same_type(ty, inner.access);
                return Some(offset == inner.offset || is_whole);
            }
            let fields = (1..self.metadata[ty].fields.len()).step_by(2);
            let start = |field: usize| self.integer(ty, field + 1).unwrap_or(0);
            let field = fields.take_while(|&field| start(field) <= offset).last()?;
            (ty, offset) = (self.operand(ty, field).as_node()?, offset - start(field));
        }
        Some(true)
    }

    fn access_tag(&self, tag: NodeId) -> Option<AccessTag> {
        // Before tags had paths, a scalar type was its own tag.
        let Some(base) = self.operand(tag, 0).as_node() else {
            let is_immutable = self.integer(tag, 2) == Some(1);
            return Some(AccessTag { base: tag, access: tag, offset: 0, is_immutable });
        };
        let access = self.operand(tag, 1).as_node()?;
        let (offset, is_immutable) = (self.integer(tag, 2)?, self.integer(tag, 3) == Some(1));
        let has_sizes = self.operand(access, 0).as_node().is_some();
        (!has_sizes).then_some(AccessTag { base, access, offset, is_immutable })
    }

    /// A scalar type, and its parents up to the root.
    fn ancestors(&self, ty: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(ty), |&ty| self.operand(ty, 1).as_node())
            .take(MAX_NESTING as usize)
    }

    /// LLVM merges equal nodes as it reads them, so a name is as good as an id.
    fn is_same_type(&self, a: NodeId, b: NodeId) -> bool {
        let is_named =
            matches!(self.operand(a, 0), Metadata::String(name) if !self.names[name].is_empty());
        a == b || is_named && self.operand(a, 0) == self.operand(b, 0)
    }

    fn operand(&self, node: NodeId, index: usize) -> Metadata {
        self.metadata[node].fields.get(index).map_or(Metadata::Null, |field| field.value)
    }

    fn integer(&self, node: NodeId, index: usize) -> Option<u64> {
        let Metadata::Const(constant) = self.operand(node, index) else { return None };
        self.as_int(constant)?.to_u64()
    }
}
