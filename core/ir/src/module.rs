//! A module: its tables, its globals and their bodies.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::arena::Arena;
use crate::attributes::Attributes;
use crate::intrinsics::NamedIntrinsic;
use crate::metadata::MetadataGraph;
use crate::{
    Body, CallSite, CallSiteId, Comdat, Const, Constant, DataLayout, Dialect, Function, Global,
    GlobalId, GlobalKind, IdMap, IndexPath, Interner, Intrinsic, Name, Names, Signature, Span,
    Type, TypeKind, Types, Value,
};

/// Cloning a module is cheap, and is how a snapshot is taken.
///
/// The public tables only ever grow, so adding to them does not count as a change.
#[derive(Clone, Debug)]
pub struct Module {
    pub names: Names,
    pub types: Types,
    pub constants: Interner<Const, Constant>,
    pub attributes: Attributes,
    pub call_sites: Interner<CallSiteId, CallSite>,
    pub paths: Interner<IndexPath, Box<[u32]>>,
    pub metadata: MetadataGraph,
    dialect: Dialect,
    header: Arc<Header>,
    data_layout: Arc<DataLayout>,
    globals: Arc<Globals>,
    bodies: Arena<GlobalId, Option<Arc<Body>>>,
    revision: u64,
    verified: Verified,
}

/// The last revision in which the verifier found nothing. A copy has its own, as it has its own
/// revisions.
#[derive(Debug)]
struct Verified(AtomicU64);

impl Clone for Verified {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

/// What a module says outside its types, globals and metadata.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub source_filename: Option<Name>,
    pub triple: Option<Name>,
    /// The lines of `module asm`.
    pub assembly: Vec<Name>,
    pub comdats: Vec<Comdat>,
    /// ThinLTO's `^0 = ...` entries, as text.
    pub summaries: Vec<Name>,
}

#[derive(Clone, Debug, Default)]
struct Globals {
    all: Arena<GlobalId, Global>,
    order: Vec<GlobalId>,
    present: IdMap<GlobalId, bool>,
    by_name: FxHashMap<Name, GlobalId>,
    /// What each name stands for. Finding that is a search, and passes ask it of every call.
    intrinsics: IdMap<GlobalId, Option<NamedIntrinsic>>,
}

impl Module {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            names: Names::default(),
            types: Types::default(),
            constants: Interner::with_digest(Constant::digest),
            attributes: Attributes::default(),
            call_sites: Interner::default(),
            paths: Interner::default(),
            metadata: MetadataGraph::default(),
            dialect,
            header: Arc::default(),
            data_layout: Arc::default(),
            globals: Arc::default(),
            bodies: Arena::default(),
            revision: 0,
            verified: Verified(u64::MAX.into()),
        }
    }

    /// Grows with every change, so a pass changed something exactly if this did.
    pub fn revision(&self) -> u64 {
        self.revision + self.metadata.revision()
    }

    /// Whether [`verify()`](crate::verify()) has found nothing to say of this very revision. As
    /// for the revision, what has only been added to the public tables does not count.
    pub fn is_verified(&self) -> bool {
        self.verified.0.load(Relaxed) == self.revision()
    }

    pub(crate) fn note_verified(&self) {
        self.verified.0.store(self.revision(), Relaxed);
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn set_dialect(&mut self, dialect: Dialect) {
        self.revision += u64::from(self.dialect != dialect);
        self.dialect = dialect;
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn header_mut(&mut self) -> &mut Header {
        self.revision += 1;
        Arc::make_mut(&mut self.header)
    }

    pub fn data_layout(&self) -> &DataLayout {
        &self.data_layout
    }

    pub fn set_data_layout(&mut self, layout: DataLayout) {
        self.revision += 1;
        self.data_layout = Arc::new(layout);
        self.types.forget_layouts();
    }

    /// A pointer in this module's dialect, which says whether `pointee` is kept.
    pub fn pointer_to(&mut self, pointee: Type, space: u32) -> Type {
        let pointee = self.dialect.is_typed().then_some(pointee);
        self.types.intern(TypeKind::Pointer { space, pointee })
    }

    #[inline]
    pub fn type_of(&self, body: &Body, value: Value) -> Type {
        match value {
            Value::Inst(inst) => body.ty(inst),
            Value::Param(index) => body.param_type(index),
            Value::Const(constant) => self.constants[constant].ty,
            Value::Block(_) => Type::LABEL,
            Value::Wrapper(_) => Type::METADATA,
        }
    }
}

/// Globals.
impl Module {
    /// Every global, in the order of the output within its kind.
    pub fn globals(&self) -> impl Iterator<Item = GlobalId> {
        self.globals.order.iter().copied().filter(|&id| self.globals.present[id])
    }

    /// The functions that have a body now. The list outlives later changes.
    pub fn definitions(&self) -> Vec<GlobalId> {
        self.globals().filter(|&id| self.bodies[id].is_some()).collect()
    }

    pub fn has_global(&self, id: GlobalId) -> bool {
        self.globals.present[id]
    }

    #[inline]
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals.all[id]
    }

    pub fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals_mut().all[id]
    }

    pub fn find_global(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.globals.by_name.get(&self.names.find(name)?).copied()
    }

    /// The name of a global; empty if it has only a number.
    pub fn global_name(&self, id: GlobalId) -> &[u8] {
        self.global(id).name.map_or(&[], |name| &self.names[name])
    }

    /// The signature of a function.
    pub fn signature(&self, function: GlobalId) -> &Signature {
        self.types.signature(self.global(function).value_type).expect("a function")
    }

    /// Adds a global after all others. A name that is taken gets a number added.
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        let id = self.reserve_global();
        self.define_global(id, global);
        id
    }

    /// Adds an external declaration of a function.
    pub fn declare_function(&mut self, name: &[u8], ty: Type, span: Span) -> GlobalId {
        let name = Some(self.names.intern(name));
        let mut global = Global::new(name, ty, GlobalKind::Function(Function::default()), span);
        global.address_space = self.data_layout.program_space;
        self.add_global(global)
    }

    /// An id to refer to a global by, before [`define_global`](Self::define_global) adds it.
    pub fn reserve_global(&mut self) -> GlobalId {
        let kind = GlobalKind::Function(Function::default());
        self.bodies.push(None);
        self.globals_mut().all.push(Global::new(None, Type::VOID, kind, Span::default()))
    }

    pub fn define_global(&mut self, id: GlobalId, mut global: Global) {
        let name = global.name.take();
        let globals = self.globals_mut();
        globals.all[id] = global;
        globals.order.push(id);
        globals.present[id] = true;
        self.rename_global(id, name);
    }

    /// Gives a global another name. One that is taken gets a number added.
    pub fn rename_global(&mut self, id: GlobalId, name: Option<Name>) {
        let globals = self.globals_mut();
        if let Some(old) = globals.all[id].name.take() {
            globals.by_name.remove(&old);
        }
        globals.intrinsics[id] = None;
        let Some(wanted) = name else { return };
        let mut name = wanted;
        for number in 1.. {
            if !self.globals.by_name.contains_key(&name) {
                break;
            }
            name = self.names.with_suffix(wanted, &format!(".{number}"));
        }
        let intrinsic = Intrinsic::from_name(&self.names[name]).map(|intrinsic| {
            let accepted = Some(self.global(id).value_type);
            let accepted = accepted.filter(|&ty| intrinsic.accepts(&self.types, ty));
            NamedIntrinsic { intrinsic, accepted }
        });
        let globals = self.globals_mut();
        globals.all[id].name = Some(name);
        globals.by_name.insert(name, id);
        globals.intrinsics[id] = intrinsic;
    }

    pub(crate) fn named_intrinsic(&self, id: GlobalId) -> Option<NamedIntrinsic> {
        self.globals.intrinsics[id]
    }

    /// Removes a global that nothing refers to any more.
    pub fn remove_global(&mut self, id: GlobalId) {
        self.rename_global(id, None);
        self.globals_mut().present[id] = false;
        self.bodies[id] = None;
    }

    fn globals_mut(&mut self) -> &mut Globals {
        self.revision += 1;
        Arc::make_mut(&mut self.globals)
    }
}

/// Bodies.
impl Module {
    /// The body of a function; `None` for a declaration or any other global.
    #[inline]
    pub fn body(&self, function: GlobalId) -> Option<&Body> {
        self.bodies.get(function)?.as_deref()
    }

    /// Each defined function with its body.
    pub fn bodies(&self) -> impl Iterator<Item = (GlobalId, &Body)> {
        self.globals().filter_map(|id| Some((id, self.body(id)?)))
    }

    pub fn set_body(&mut self, function: GlobalId, body: Body) {
        self.revision += 1;
        self.bodies[function] = Some(Arc::new(body));
    }

    /// Leaves the function declared. Its linkage is the caller's to mend.
    pub fn remove_body(&mut self, function: GlobalId) {
        self.revision += 1;
        self.bodies[function] = None;
    }

    /// Copies the body first if a snapshot shares it.
    pub(crate) fn body_mut(&mut self, function: GlobalId) -> &mut Body {
        self.revision += 1;
        Arc::make_mut(self.bodies[function].as_mut().expect("a defined function"))
    }
}
