//! The names of a module: globals, types, metadata nodes and comdats. Any may be used before it is
//! defined, so each gets its id when it is first seen.

use std::hash::Hash;

use irpad_ir::metadata::{Node, NodeId};
use irpad_ir::{
    Comdat, Const, ConstKind, Diagnostic, Global, GlobalId, Label, Name, Span, Type, TypeKind,
};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use super::{State, next_number, redefinition};

pub(super) struct Symbols<K, V>(FxHashMap<K, Symbol<V>>);

#[derive(Clone, Copy)]
pub(super) struct Symbol<V> {
    pub value: V,
    /// The definition, or until then the first use.
    pub span: Span,
    pub defined: bool,
}

impl<K, V> Default for Symbols<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Symbols<K, V> {
    pub fn get(&self, key: K) -> Option<Symbol<V>> {
        self.0.get(&key).copied()
    }

    #[inline]
    pub fn get_or_make(&mut self, key: K, span: Span, make: impl FnOnce() -> V) -> Symbol<V> {
        *self.0.entry(key).or_insert_with(|| Symbol { value: make(), span, defined: false })
    }

    pub fn define(&mut self, key: K, value: V, span: Span) {
        self.0.insert(key, Symbol { value, span, defined: true });
    }

    pub fn defined(&self) -> impl Iterator<Item = K> {
        self.0.iter().filter(|(_, symbol)| symbol.defined).map(|(&key, _)| key)
    }

    /// In the order of their first uses.
    pub fn undefined(&self) -> Vec<(K, Symbol<V>)> {
        let all = self.0.iter().map(|(&key, &symbol)| (key, symbol));
        let mut undefined: Vec<_> = all.filter(|(_, symbol)| !symbol.defined).collect();
        sort_by_key(&mut undefined, |(_, symbol)| symbol.span);
        undefined
    }
}

/// The blocks of one function that `blockaddress` names, each with its slot.
#[derive(Default)]
pub(super) struct AddressedLabels {
    slots: FxHashMap<Label, u32>,
    pub labels: Vec<(Label, Span)>,
}

/// The type of a global whose address nothing has given a type yet.
pub(super) const UNTYPED: Type = Type::VOID;

/// Globals.
impl State {
    pub fn use_global(&mut self, label: Label, ty: Type, span: Span) -> Const {
        let symbol = self.globals.get_or_make(label, span, || (self.module.reserve_global(), ty));
        let (id, known) = symbol.value;
        if known == UNTYPED && !symbol.defined {
            self.globals.0.insert(label, Symbol { value: (id, ty), span, defined: false });
        } else if known != ty {
            if known != UNTYPED {
                let name = self.spell('@', label);
                self.report(self.type_mismatch(&name, (known, symbol.span), (ty, span)));
            }
            return self.module.const_poison(ty);
        }
        self.module.constant(ty, ConstKind::Global(id))
    }

    pub fn define_global(&mut self, label: Label, span: Span, global: Global) -> GlobalId {
        let ty = self.module.pointer_to(global.value_type, global.address_space);
        let label = self.number_if_empty(label);
        let symbol = self.globals.get_or_make(label, span, || (self.module.reserve_global(), ty));
        let (id, used_as) = symbol.value;
        if symbol.defined {
            self.reject(redefinition(&self.spell('@', label), span, symbol.span));
            return self.module.add_global(global);
        }
        if let Label::Number(number) = label
            && let Some(error) =
                next_number(&format!("@{number}"), number, &mut self.next_global, span)
        {
            self.report(error);
        }
        if used_as != ty && used_as != UNTYPED {
            let name = self.spell('@', label);
            self.reject(self.type_mismatch(&name, (ty, span), (used_as, symbol.span)));
        }
        self.globals.define(label, (id, ty), span);
        self.module.define_global(id, global);
        self.module.rename_global(id, label.name());
        id
    }

    /// Keeps the uses of a global whose definition had an error from being errors too.
    pub fn excuse_global(&mut self, label: Label, span: Span) {
        let symbol =
            self.globals.get_or_make(label, span, || (self.module.reserve_global(), UNTYPED));
        if !symbol.defined {
            self.globals.define(label, (symbol.value.0, UNTYPED), span);
        }
    }

    pub fn block_address(&mut self, function: (Label, Span), block: (Label, Span)) -> ConstKind {
        let reserve = || (self.module.reserve_global(), UNTYPED);
        let function = self.globals.get_or_make(function.0, function.1, reserve).value.0;
        let AddressedLabels { slots, labels } = self.addressed.entry(function).or_default();
        let slot = *slots.entry(block.0).or_insert_with(|| {
            labels.push(block);
            labels.len() as u32 - 1
        });
        ConstKind::BlockAddress { function, slot }
    }

    /// The id of a global that has been used or defined.
    pub fn global_id(&self, name: &str) -> Option<GlobalId> {
        Some(self.globals.get(Label::Name(self.module.names.find(name)?))?.value.0)
    }

    pub fn defined_global(&self, label: Label) -> Option<GlobalId> {
        self.globals.get(label).filter(|symbol| symbol.defined).map(|symbol| symbol.value.0)
    }

    /// `@""` is a global without a name.
    fn number_if_empty(&self, label: Label) -> Label {
        let is_empty = label.name().is_some_and(|name| self.module.names[name].is_empty());
        if is_empty { Label::Number(self.next_global) } else { label }
    }
}

/// Types.
impl State {
    pub fn use_type(&mut self, label: Label, span: Span) -> Type {
        self.types.get_or_make(label, span, || self.module.types.declare_struct(label)).value
    }

    /// `body` is a literal struct, or `None` for `opaque`.
    pub fn define_struct(&mut self, label: Label, span: Span, body: Option<Type>) {
        let symbol =
            self.types.get_or_make(label, span, || self.module.types.declare_struct(label));
        if symbol.defined {
            return self.reject(redefinition(&self.spell('%', label), span, symbol.span));
        }
        self.types.define(label, symbol.value, span);
        self.module.types.define_struct(symbol.value, body, span);
    }

    /// `%name = type i32` only gives another type a second name, which is not kept.
    pub fn define_type_alias(&mut self, label: Label, span: Span, ty: Type) {
        if let Some(earlier) = self.types.get(label) {
            let name = self.spell('%', label);
            self.reject(if earlier.defined {
                redefinition(&name, span, earlier.span)
            } else {
                Diagnostic::error(
                    span,
                    format!("'{name}' is used before this, so it must be a struct"),
                )
                .with_note(earlier.span, "used here")
            });
        }
        self.types.define(label, ty, span);
    }

    /// Keeps the uses of a type whose definition had an error from being errors too.
    pub fn excuse_type(&mut self, label: Label, span: Span) {
        let ty = self.use_type(label, span);
        self.types.define(label, ty, span);
    }

    /// Whether `ty` is a named struct that no definition has been seen for.
    pub fn is_undefined_struct(&self, ty: Type) -> bool {
        let TypeKind::Named(id) = self.module.types[ty] else { return false };
        let symbol = self.types.get(self.module.types.struct_label(id));
        self.module.types.struct_body(id).is_none() && symbol.is_some_and(|symbol| !symbol.defined)
    }
}

/// Metadata nodes and comdats.
impl State {
    pub fn use_node(&mut self, number: u32, span: Span) -> NodeId {
        let placeholder = || Node { number: Some(number), ..Node::tuple([], span) };
        self.nodes.get_or_make(number, span, || self.module.metadata.add(placeholder())).value
    }

    pub fn define_node(&mut self, number: u32, span: Span, node: Node) {
        if let Some(earlier) = self.nodes.get(number).filter(|symbol| symbol.defined) {
            return self.reject(redefinition(&format!("!{number}"), span, earlier.span));
        }
        let id = self.use_node(number, span);
        self.nodes.define(number, id, span);
        *self.module.metadata.node_mut(id) = Node { number: Some(number), ..node };
    }

    /// Keeps the uses of a node whose definition had an error from being errors too.
    pub fn excuse_node(&mut self, number: u32, span: Span) {
        let id = self.use_node(number, span);
        self.nodes.define(number, id, span);
    }

    pub fn use_comdat(&mut self, name: Name, span: Span) {
        self.comdats.get_or_make(name, span, || ());
    }

    pub fn define_comdat(&mut self, comdat: Comdat, span: Span) {
        if let Some(earlier) = self.comdats.get(comdat.name).filter(|symbol| symbol.defined) {
            let name = self.spell('$', Label::Name(comdat.name));
            return self.report(redefinition(&name, span, earlier.span));
        }
        self.comdats.define(comdat.name, (), span);
        self.module.header_mut().comdats.push(comdat);
    }
}
