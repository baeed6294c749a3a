//! The two functions of a check, and the globals that they share.

use irpad_ir::attributes::{AttrKind, AttrView};
use irpad_ir::{GlobalId, GlobalKind, Module, Type};

use super::carry::corresponds;
use super::summary::Summary;
use super::version::Version;

pub struct Pair<'a> {
    pub source: Side<'a>,
    pub target: Side<'a>,
    pub globals: Vec<SharedGlobal>,
    /// The target may call this function where the source does not.
    pub added_calls: Option<&'a str>,
    /// The source's defined callees whose targets are known to refine them in any caller.
    pub opaque_callees: Vec<GlobalId>,
    /// A function that is checked later calls this one.
    pub is_called: bool,
    /// Why no mismatch between these two can be trusted to be a difference.
    pub doubt: Option<String>,
    /// Each run keeps the values that it computes.
    pub is_traced: bool,
}

pub struct Side<'a> {
    pub version: &'a Version<'a>,
    pub module: &'a Module,
    pub function: GlobalId,
    pub is_source: bool,
    pub attributes: AttrView<'a>,
    pub summary: Summary,
}

/// A variable or function whose address either side may use. It has one address for both.
pub struct SharedGlobal {
    pub name: String,
    pub source: Option<GlobalId>,
    pub target: Option<GlobalId>,
    /// The larger of the two, as is the alignment.
    pub size: u64,
    pub align: u64,
    pub space: u32,
    pub is_constant: bool,
    /// It may hold anything at the call, and not only its initialiser.
    pub is_input: bool,
    /// Another object with the same contents could stand in for it.
    pub is_anonymous: bool,
    /// No pointer in the input points to it.
    pub is_hidden: bool,
    /// The range that `!absolute_symbol` gives its address.
    pub absolute: Option<(u64, u64)>,
}

/// Attributes of the function or its parameters that no run would show to be false.
const UNTRIED: [AttrKind; 7] = {
    use AttrKind::*;
    [Speculatable, NoRecurse, NoSync, NoFree, Writable, DeadOnReturn, DeadOnUnwind]
};

impl SharedGlobal {
    pub fn may_lie_at(&self, address: u64) -> bool {
        let is_within =
            |(low, high): (u64, u64)| address.wrapping_sub(low) < high.wrapping_sub(low);
        address.is_multiple_of(self.align) && self.absolute.is_none_or(is_within)
    }
}

impl<'a> Pair<'a> {
    /// Fails with the reason why the two cannot be compared.
    pub fn new(
        source: (&'a Version<'a>, GlobalId),
        target: (&'a Version<'a>, GlobalId),
        added_calls: Option<&'a str>,
    ) -> Result<Self, String> {
        let mut pair = Self { added_calls, ..Self::of_any_types(source, target) };
        let (source, target) = (&pair.source, &pair.target);
        let (old, new) = (source.module, target.module);
        let (before, after) = (old.signature(source.function), new.signature(target.function));
        let agree = |(&a, &b): (&Type, &Type)| corresponds((old, a), (new, b));
        if before.params.len() != after.params.len()
            || before.varargs != after.varargs
            || !before.params.iter().zip(&after.params).all(agree)
            || !agree((&before.result, &after.result))
        {
            let before = old.type_text(old.global(source.function).value_type);
            let after = new.type_text(new.global(target.function).value_type);
            return Err(format!("the types '{before}' and '{after}' do not correspond"));
        }
        pair.share_globals();
        Ok(pair)
    }

    /// For a check that gives each side its own arguments and globals.
    pub fn of_any_types(
        source: (&'a Version<'a>, GlobalId),
        target: (&'a Version<'a>, GlobalId),
    ) -> Self {
        let (source, target) = (Side::new(source, true), Side::new(target, false));
        let doubt = source.summary.unmodelled.first();
        let doubt = doubt.map(|claim| format!("the source {claim}, which is not modelled"));
        Self {
            source,
            target,
            globals: Vec::new(),
            added_calls: None,
            opaque_callees: Vec::new(),
            is_called: false,
            doubt,
            is_traced: false,
        }
    }

    pub fn with_opaque(self, is_opaque: impl Fn(GlobalId) -> bool) -> Self {
        let callees = self.source.summary.reached[1..].iter().copied();
        Self {
            opaque_callees: callees
                .filter(|&id| self.source.module.body(id).is_some() && is_opaque(id))
                .collect(),
            ..self
        }
    }

    /// Something that only the target claims, and that no run would show to be false.
    pub fn added_claim(&self) -> Option<String> {
        let (source, target) = (&self.source, &self.target);
        let is_added = |&(position, kind, _): &_| {
            UNTRIED.contains(&kind) && source.attributes.get(position, kind).is_none()
        };
        let attribute = target
            .attributes
            .all()
            .find(is_added)
            .map(|it| format!("has the attribute '{}'", it.1.keyword()));
        attribute.or_else(|| {
            target
                .summary
                .unmodelled
                .iter()
                .find(|it| !source.summary.unmodelled.contains(it))
                .cloned()
        })
    }

    /// The width of the narrowest pointer, which every object must be within reach of.
    pub fn pointer_bits(&self) -> u32 {
        self.source.summary.narrowest_pointer.min(self.target.summary.narrowest_pointer)
    }

    /// Where a run's own objects go if their pointers are narrow. The trial's lie below.
    pub fn stack_start(&self) -> u64 {
        1 << (self.pointer_bits().clamp(1, 31) - 1)
    }

    /// The two are read by the same LLVM, even if only one shows which that is.
    pub fn shuffles_undef(&self) -> bool {
        [&self.source, &self.target].iter().any(|side| side.module.dialect().shuffles_undef())
    }

    fn share_globals(&mut self) {
        let (source, target) = (&self.source, &self.target);
        let old = source.summary.reached.iter().map(|&id| (Some(id), source.version.partner(id)));
        let new = target.summary.reached.iter().map(|&id| (target.version.partner(id), Some(id)));
        let mut seen = rustc_hash::FxHashSet::default();
        let all: Vec<_> = old.chain(new).filter(|&ids| seen.insert(ids)).collect();
        all.into_iter().for_each(|(old, new)| self.share(old, new));
    }

    fn share(&mut self, source: Option<GlobalId>, target: Option<GlobalId>) {
        let present = [source.map(|id| (&self.source, id)), target.map(|id| (&self.target, id))];
        let present: Vec<(&Side, GlobalId)> = present.into_iter().flatten().collect();
        let (first, last) = (present[0], present[present.len() - 1]);
        let (name, global) = (first.0.version.name(first.1), first.0.module.global(first.1));
        let [old, new] = [first, last].map(|(side, id)| Shape::of(side.module, id));
        let is_lost = present.len() == 1 && !old.is_constant;
        if is_lost
            || old.kind != new.kind
            || old.is_constant != new.is_constant
            || old.size != new.size && !old.is_constant
        {
            self.doubt.get_or_insert(format!("the global {name} is not the same on both sides"));
        }
        let is_addressed = present.iter().any(|(side, id)| side.summary.addressed.contains(id));
        if !is_addressed || old.kind == Kind::Alias || new.kind == Kind::Alias {
            return;
        }
        let is_constant = old.is_constant
            || new.is_constant
            || first.0.module.is_constant_space(global.address_space);
        let is_replaceable = present.len() == 1 || global.unnamed_addr.is_some();
        self.globals.push(SharedGlobal {
            name: name.to_owned(),
            source,
            target,
            size: old.size.max(new.size),
            align: old.align.max(new.align),
            space: global.address_space,
            is_constant,
            is_input: global.as_variable().is_some()
                && !(old.is_fixed || new.is_fixed || is_lost && global.linkage.is_local()),
            is_anonymous: old.is_constant && is_replaceable && old.kind == Kind::Variable,
            absolute: first.0.module.absolute_range(first.1).filter(|range| range.0 != range.1),
            is_hidden: source.is_some_and(|id| self.source.version.is_hidden(id)),
        });
    }
}

impl<'a> Side<'a> {
    fn new((version, function): (&'a Version<'a>, GlobalId), is_source: bool) -> Self {
        let (module, summary) = (version.module, Summary::of(version, function, is_source));
        Self {
            version,
            module,
            function,
            is_source,
            attributes: module.attributes_of(function),
            summary,
        }
    }

    pub fn params(&self) -> &'a [Type] {
        &self.module.signature(self.function).params
    }

    pub fn result(&self) -> Type {
        self.module.signature(self.function).result
    }
}

#[derive(PartialEq)]
enum Kind {
    Variable,
    Declaration,
    Definition,
    Alias,
}

/// What matters here of one side's global.
struct Shape {
    kind: Kind,
    size: u64,
    align: u64,
    is_constant: bool,
    /// Its contents are known: it is constant, and no other module can replace it.
    is_fixed: bool,
}

impl Shape {
    fn of(module: &Module, id: GlobalId) -> Self {
        let global = module.global(id);
        let kind = match global.kind {
            GlobalKind::Variable(_) => Kind::Variable,
            GlobalKind::Function(_) if module.body(id).is_some() => Kind::Definition,
            GlobalKind::Function(_) => Kind::Declaration,
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => Kind::Alias,
        };
        let variable = global.as_variable();
        Self {
            kind,
            size: variable.and_then(|_| module.alloc_size(global.value_type)).unwrap_or(0),
            align: module.known_align(id).bytes(),
            is_constant: variable.is_none_or(|variable| variable.constant),
            is_fixed: variable.is_some_and(|it| {
                it.constant && it.initializer.is_some() && !it.externally_initialized
            }) && !global.linkage.is_interposable(),
        }
    }
}
