//! Globals, which are one object if both modules have them.

use irpad_ir::{Const, GlobalId, GlobalKind, Linkage, Module};
use rustc_hash::FxHashSet;

use super::Encoder;
use super::access::bytes_of;
use crate::prove::budget::{Result, unmodelled};
use crate::prove::memory::{Bytes, Identity, Provenance};
use crate::prove::scalar::Scalar;
use crate::prove::shape::pointer_width;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Name(Vec<u8>),
    /// Its position among the globals without a name.
    Unnamed(usize),
}

#[derive(Default)]
pub struct Globals<'t> {
    seen: FxHashSet<GlobalId>,
    /// Constants whose contents have yet to be worked out.
    pending: Vec<(GlobalId, Provenance<'t>, Const)>,
}

/// What the code may take for granted about a global.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Traits {
    space: u32,
    size: u64,
    align: u64,
    is_writable: bool,
    /// This module's definition is the one that counts.
    is_final: bool,
}

impl Key {
    pub fn of(module: &Module, id: GlobalId) -> Self {
        match module.global_name(id) {
            [] => Self::Unnamed(unnamed(module).take_while(|&other| other != id).count()),
            name => Self::Name(name.into()),
        }
    }

    pub fn find(&self, module: &Module) -> Option<GlobalId> {
        match self {
            Self::Name(name) => module.find_global(name),
            Self::Unnamed(position) => unnamed(module).nth(*position),
        }
    }
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn global(&mut self, id: GlobalId) -> Result<Scalar<'t>> {
        let key = Key::of(self.module, id);
        let provenance = match self.shared.globals.get(&key) {
            Some(&provenance) => provenance,
            None => self.list_global(key)?,
        };
        let global = self.module.global(id);
        if self.globals.seen.insert(id)
            && let Some(variable) = global.as_variable()
            && let Some(initializer) = variable.initializer
            && variable.constant
            && traits(self.module, id)?.is_final
        {
            self.globals.pending.push((id, provenance, initializer));
        }
        let object = self.shared.objects.find(provenance).expect("it is listed");
        Ok(Scalar::pointer(object.extent.base, provenance))
    }

    /// The target's contents stand for both, once they are seen to refine the source's.
    pub(super) fn load_initialisers(&mut self) -> Result<()> {
        while let Some((id, provenance, initializer)) = self.globals.pending.pop() {
            let own = self.contents(initializer)?;
            let index = provenance.number().expect("it is listed") - 1;
            let target =
                self.shared.objects.listed[index].contents.get_or_insert_with(|| own.clone());
            if !own.iter().zip(target).all(|(own, target)| own.is_refined_by(target).is_always()) {
                return unmodelled(format!(
                    "the change to the constant {}",
                    label(self.module, id)
                ));
            }
        }
        Ok(())
    }

    fn contents(&mut self, initializer: Const) -> Result<Vec<Bytes<'t>>> {
        let ty = self.module.constants[initializer].ty;
        let (shape, lanes) = (self.shape(ty)?, self.evaluate(initializer)?);
        let mut contents = vec![Bytes::undef(self.terms, 1); self.stride(ty)? as usize];
        let mut lanes = &lanes[..];
        for &cell in &shape.cells {
            self.terms.budget.charge(12 * u64::from(cell.bytes()))?;
            let own = lanes.split_off(..cell.lanes as usize).expect("the lanes of its shape");
            let bytes = bytes_of(self.module, cell, own);
            for index in 0..cell.bytes() {
                contents[(cell.offset + index) as usize] = bytes.slice(index, 1);
            }
        }
        Ok(contents)
    }

    fn list_global(&mut self, key: Key) -> Result<Provenance<'t>> {
        let (source, target) = (key.find(self.shared.source), key.find(self.shared.target));
        let old = source.map(|id| traits(self.shared.source, id)).transpose()?;
        let new = target.map(|id| traits(self.shared.target, id)).transpose()?;
        let traits = new.or(old).expect("one module names it");
        if let Some((id, old)) = source.zip(old) {
            let align = if old.is_final { old.align.max(traits.align) } else { old.align };
            if traits != (Traits { align, ..old }) {
                return unmodelled(format!("the change to {}", label(self.shared.source, id)));
            }
        }
        let width = pointer_width(self.module, traits.space)?;
        let identity = Identity::Global { source };
        let objects = &mut self.shared.objects;
        let object = objects.add(identity, (traits.space, width), (traits.size, traits.align))?;
        object.is_writable = traits.is_writable;
        if !traits.is_final {
            object.extent.size = self.terms.variable(width);
        }
        self.shared.globals.insert(key, object.provenance);
        Ok(object.provenance)
    }
}

/// Whether another module may replace the definition by one that does something else.
pub fn is_interposable(linkage: Linkage) -> bool {
    use Linkage::{Appending, Common, ExternWeak, LinkOnce, Weak};
    matches!(linkage, Weak | LinkOnce | Common | ExternWeak | Appending)
}

pub fn label(module: &Module, id: GlobalId) -> String {
    match module.global_name(id) {
        [] => "an unnamed global".into(),
        name => format!("@{}", String::from_utf8_lossy(name)),
    }
}

fn unnamed(module: &Module) -> impl Iterator<Item = GlobalId> {
    module.globals().filter(|&id| module.global_name(id).is_empty())
}

fn traits(module: &Module, id: GlobalId) -> Result<Traits> {
    let global = module.global(id);
    let space = global.address_space;
    match &global.kind {
        _ if global.linkage == Linkage::ExternWeak => unmodelled("`extern_weak` globals"),
        _ if module.absolute_range(id).is_some() => unmodelled("`!absolute_symbol`"),
        GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => unmodelled("aliases and ifuncs"),
        GlobalKind::Function(_) => Ok(Traits {
            space,
            size: 0,
            align: module.known_align(id).bytes(),
            is_writable: false,
            is_final: false,
        }),
        GlobalKind::Variable(variable) => Ok(Traits {
            space,
            size: module.alloc_size(global.value_type).unwrap_or(0),
            align: module.known_align(id).bytes(),
            is_writable: !variable.constant,
            is_final: variable.initializer.is_some()
                && !variable.externally_initialized
                && !is_interposable(global.linkage),
        }),
    }
}
