//! The aliasing metadata of accesses, in terms that are the same for both modules.

use indexmap::IndexSet;
use irpad_ir::metadata::{AliasTags, Metadata, NodeId};
use irpad_ir::{MAX_NESTING, Module};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::prove::choices::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tag(usize);

/// One of the ways in which a tag says that an access is apart from others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Type,
    Scopes,
    Invariance,
}

pub struct Tags {
    tags: IndexSet<Meaning, FxBuildHasher>,
    /// What nodes say. Equal ones have one number, whichever module they are from.
    descriptions: IndexSet<Description, FxBuildHasher>,
    numbers: FxHashMap<(Side, NodeId), usize>,
    taken: FxHashSet<(Side, usize)>,
    /// The `!tbaa` tags of each side, and of each two of them that they exclude each other.
    type_tags: [IndexSet<NodeId, FxBuildHasher>; 2],
    exclusions: FxHashMap<(usize, usize), Option<bool>>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Meaning {
    tbaa: Option<usize>,
    scopes: Vec<Scope>,
    noalias: Vec<Scope>,
    is_invariant: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope {
    domain: usize,
    number: usize,
    /// Each run of its `llvm.experimental.noalias.scope.decl` makes it another scope.
    instance: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum Description {
    Text(Vec<u8>),
    Number(u64),
    List(Vec<usize>),
    /// The how-manieth node of its module with this name. Any one-to-one match would be sound.
    Distinct(Vec<u8>, usize),
    Unique(Side, NodeId),
}

type Owner<'m> = (Side, &'m Module);

impl Tag {
    pub const NONE: Self = Self(0);
}

impl Default for Tags {
    fn default() -> Self {
        let (descriptions, numbers, taken, type_tags, exclusions) = Default::default();
        Self {
            tags: IndexSet::from_iter([Meaning::default()]),
            descriptions,
            numbers,
            taken,
            type_tags,
            exclusions,
        }
    }
}

impl Tags {
    pub fn tag(
        &mut self,
        (side, module): Owner,
        tags: AliasTags,
        is_invariant: bool,
        instance: impl Fn(NodeId) -> usize,
    ) -> Tag {
        let mut scopes = |list: Option<NodeId>| {
            let members = list
                .into_iter()
                .flat_map(|list| module.metadata[list].values())
                .filter_map(Metadata::as_node);
            let scope = |node: NodeId| {
                let domain = module.metadata[node].values().nth(1)?.as_node()?;
                Some(Scope {
                    domain: self.distinct((side, module), domain),
                    number: self.distinct((side, module), node),
                    instance: instance(node),
                })
            };
            members.filter_map(scope).collect()
        };
        let (scopes, noalias) = (scopes(tags.scopes), scopes(tags.noalias));
        let is_invariant =
            is_invariant || tags.tbaa.is_some_and(|tag| module.is_immutable_access(tag));
        let tbaa = tags.tbaa.map(|node| self.type_tag((side, module), node));
        Tag(self.tags.insert_full(Meaning { tbaa, scopes, noalias, is_invariant }).0)
    }

    pub fn is_invariant(&self, tag: Tag) -> bool {
        self.tags[tag.0].is_invariant
    }

    /// What holds of it between different iterations of a loop.
    pub fn without_scopes(&mut self, tag: Tag) -> Tag {
        Tag(self.tags.insert_full(Meaning { tbaa: self.tags[tag.0].tbaa, ..Meaning::default() }).0)
    }

    /// Whether two accesses of one function cannot overlap, if either writes.
    pub fn excludes(&self, a: Tag, b: Tag) -> bool {
        a != Tag::NONE
            && b != Tag::NONE
            && [Aspect::Type, Aspect::Scopes]
                .into_iter()
                .any(|it| self.may_exclude(it, a, b) == Some(true))
    }

    /// `None` for tags that are not understood.
    pub fn may_exclude(&self, aspect: Aspect, a: Tag, b: Tag) -> Option<bool> {
        let (a, b) = (&self.tags[a.0], &self.tags[b.0]);
        let lists = |noalias: &[Scope], scopes: &[Scope]| {
            scopes.iter().any(|scope| {
                scopes.iter().all(|peer| peer.domain != scope.domain || noalias.contains(peer))
            })
        };
        match (aspect, a.tbaa.zip(b.tbaa)) {
            (Aspect::Type, None) => Some(false),
            (Aspect::Type, Some((a, b))) => {
                self.exclusions.get(&(a.min(b), a.max(b))).copied().flatten()
            }
            (Aspect::Scopes, _) => {
                Some(lists(&a.noalias, &b.scopes) || lists(&b.noalias, &a.scopes))
            }
            (Aspect::Invariance, _) => Some(false),
        }
    }

    /// Whether `strong` says at least what `weak` does.
    pub fn implies(&self, aspect: Aspect, strong: Tag, weak: Tag) -> bool {
        let (strong, weak) = (&self.tags[strong.0], &self.tags[weak.0]);
        match aspect {
            Aspect::Type => weak.tbaa.is_none_or(|weak| {
                strong.tbaa.is_some_and(|it| it == weak || self.is_more_generic(weak, it))
            }),
            Aspect::Scopes => {
                let keeps_domain = |scope: &Scope| {
                    let mut peers =
                        strong.scopes.iter().filter(|it| it.domain == scope.domain).peekable();
                    peers.peek().is_some() && peers.all(|peer| weak.scopes.contains(peer))
                };
                weak.noalias.iter().all(|it| strong.noalias.contains(it))
                    && weak.scopes.iter().all(keeps_domain)
            }
            Aspect::Invariance => strong.is_invariant || !weak.is_invariant,
        }
    }

    /// Whether a tag has no path, and its type is that which another accesses or a parent of that.
    fn is_more_generic(&self, generic: usize, special: usize) -> bool {
        let field = |node: usize, at: usize| match &self.descriptions[node] {
            Description::List(fields) => fields.get(at).copied(),
            _ => None,
        };
        let mut types = std::iter::successors(field(special, 1), |&ty| field(ty, 1));
        field(generic, 0) == field(generic, 1) && types.any(|ty| Some(ty) == field(generic, 1))
    }

    fn type_tag(&mut self, (side, module): Owner, node: NodeId) -> usize {
        let number = self.structural((side, module), node, MAX_NESTING);
        if self.type_tags[side as usize].insert(node) {
            for &other in &self.type_tags[side as usize] {
                let its = self.numbers[&(side, other)];
                self.exclusions.insert(
                    (number.min(its), number.max(its)),
                    module.types_may_alias(node, other).map(|it| !it),
                );
            }
        }
        number
    }

    fn structural(&mut self, (side, module): Owner, node: NodeId, depth: u32) -> usize {
        if let Some(&number) = self.numbers.get(&(side, node)) {
            return number;
        }
        let mut field = |value| {
            let leaf = match value {
                Metadata::Node(inner) => {
                    return Some(self.structural((side, module), inner, depth - 1));
                }
                Metadata::String(name) => Description::Text(module.names[name].into()),
                Metadata::Const(constant) => {
                    Description::Number(module.as_int(constant)?.to_u64()?)
                }
                Metadata::Null | Metadata::Literal(_) => return None,
            };
            Some(self.descriptions.insert_full(leaf).0)
        };
        let is_plain = depth > 0
            && !module.metadata[node].distinct
            && module.metadata[node].values().all(|it| it != Metadata::Node(node));
        let fields =
            is_plain.then(|| module.metadata[node].values().map(&mut field).collect::<Option<_>>());
        self.number(
            side,
            node,
            fields.flatten().map_or(Description::Unique(side, node), Description::List),
        )
    }

    fn distinct(&mut self, (side, module): Owner, node: NodeId) -> usize {
        if let Some(&number) = self.numbers.get(&(side, node)) {
            return number;
        }
        let text = |value| {
            if let Metadata::String(name) = value { Some(&module.names[name]) } else { None }
        };
        let name = module.metadata[node].values().find_map(text).unwrap_or_default();
        let is_free = |it: &Description| {
            self.descriptions.get_index_of(it).is_none_or(|at| !self.taken.contains(&(side, at)))
        };
        let description = (0..).map(|at| Description::Distinct(name.into(), at)).find(is_free);
        self.number(side, node, description.expect("only so many are taken"))
    }

    fn number(&mut self, side: Side, node: NodeId, description: Description) -> usize {
        let number = self.descriptions.insert_full(description).0;
        self.numbers.insert((side, node), number);
        self.taken.insert((side, number));
        number
    }
}
