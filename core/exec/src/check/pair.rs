//! The two functions of a check, and the globals that they share.

use irpad_ir::{GlobalId, GlobalKind, Module, Type};

use super::carry::corresponds;
use super::effects::Claims;
use super::survey::Survey;
use super::version::Version;

pub struct Pair<'a> {
    pub source: Side<'a>,
    pub target: Side<'a>,
    pub globals: Vec<SharedGlobal>,
    /// The target may call this function where the source does not.
    pub added_calls: Option<&'a str>,
    /// Why no mismatch between these two can be trusted to be a difference.
    pub doubt: Option<String>,
    /// Each run keeps the values that it computes.
    pub is_traced: bool,
}

pub struct Side<'a> {
    pub version: &'a Version<'a>,
    pub module: &'a Module,
    pub function: GlobalId,
    pub claims: Claims<'a>,
    pub survey: Survey,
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
}

impl<'a> Pair<'a> {
    /// Fails with the reason why the two cannot be compared.
    pub fn new(
        source: (&'a Version<'a>, GlobalId),
        target: (&'a Version<'a>, GlobalId),
        added_calls: Option<&'a str>,
    ) -> Result<Self, String> {
        let (source, target) = (Side::new(source), Side::new(target));
        let (old, new) = (source.module, target.module);
        let layouts = [old, new].map(|module| module.data_layout().text());
        if layouts[0] != layouts[1] {
            return Err("the two modules have different data layouts".to_owned());
        }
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
        let doubt = source.survey.unmodelled.as_ref();
        let doubt = doubt.map(|promise| format!("the source {promise}, which is not modelled"));
        let mut pair =
            Self { source, target, globals: Vec::new(), added_calls, doubt, is_traced: false };
        pair.share_globals();
        Ok(pair)
    }

    fn share_globals(&mut self) {
        let (source, target) = (&self.source, &self.target);
        let old = source.survey.reached.iter().map(|&id| (Some(id), source.version.partner(id)));
        let new = target.survey.reached.iter().map(|&id| (target.version.partner(id), Some(id)));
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
        let is_addressed = present.iter().any(|(side, id)| side.survey.addressed.contains(id));
        if !is_addressed || old.kind == Kind::Alias || new.kind == Kind::Alias {
            return;
        }
        let is_constant = old.is_constant || new.is_constant;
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
            is_anonymous: is_constant && is_replaceable && old.kind == Kind::Variable,
            is_hidden: source.is_some_and(|id| self.source.version.is_hidden(id)),
        });
    }
}

impl<'a> Side<'a> {
    fn new((version, function): (&'a Version<'a>, GlobalId)) -> Self {
        let module = version.module;
        let (claims, survey) =
            (Claims::of_function(module, function), Survey::of(version, function));
        Self { version, module, function, claims, survey }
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
            align: (global
                .align
                .or(variable.and_then(|_| module.preferred_align(global.value_type))))
            .map_or(1, |align| align.bytes()),
            is_constant: variable.is_none_or(|variable| variable.constant),
            is_fixed: variable.is_some_and(|it| {
                it.constant && it.initializer.is_some() && !it.externally_initialized
            }) && !global.linkage.is_interposable(),
        }
    }
}
