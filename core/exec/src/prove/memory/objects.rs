//! Where objects lie. Those that the code names are listed here; of all others, place and size are
//! uninterpreted functions of their provenance.

use irpad_ir::{GlobalId, Inst};
use rustc_hash::FxHashSet;

use super::{Bytes, Origins, Provenance};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::term::{Term, Terms};

/// Disjointness is stated pair by pair. Leaving some out loses only proofs.
const MAX_PAIRS: usize = 200;

pub struct Objects<'t> {
    terms: &'t Terms,
    /// Whether an object may lie at address zero in address space 0, as in any other.
    null_is_valid: bool,
    /// The one at index `n` has the number `n + 1`.
    pub listed: Vec<Object<'t>>,
    /// Each unlisted provenance whose extent was asked for, in order.
    pub asked: Vec<(Provenance<'t>, Extent<'t>)>,
    seen: FxHashSet<(Term<'t>, u32)>,
    asked_origins: Origins,
    /// The places of the locals among `listed`.
    locals: Vec<usize>,
    /// The bytes that the listed objects need, alignment included.
    room: u64,
}

#[derive(Clone, Copy)]
pub struct Extent<'t> {
    pub space: u32,
    pub base: Term<'t>,
    pub size: Term<'t>,
}

pub struct Object<'t> {
    pub provenance: Provenance<'t>,
    pub identity: Identity,
    pub extent: Extent<'t>,
    /// Less than the size if another module may define it larger.
    pub least_size: u64,
    pub align: u64,
    pub is_writable: bool,
    /// Of a constant whose initialiser is final.
    pub contents: Option<Vec<Bytes<'t>>>,
}

pub enum Identity {
    Global {
        source: Option<GlobalId>,
    },
    Local {
        name: Vec<u8>,
        /// Its `alloca` in the target function, unless it belongs to a callee or only to the source.
        alloca: Option<Inst>,
        /// It lives until the function returns, so nothing else ever has its address.
        is_lasting: bool,
        /// It stands for an `alloca` of each function.
        is_paired: bool,
    },
}

impl<'t> Objects<'t> {
    pub fn new(terms: &'t Terms, null_is_valid: bool) -> Self {
        let (listed, asked, seen, asked_origins, locals) = Default::default();
        Self { terms, null_is_valid, listed, asked, seen, asked_origins, locals, room: 0 }
    }

    pub fn is_null_valid(&self, space: u32) -> bool {
        self.null_is_valid || space != 0
    }

    /// Lists a writable object of exactly `size` bytes, at any address that suits `align`.
    pub fn add(
        &mut self,
        identity: Identity,
        (space, width): (u32, u32),
        (size, align): (u64, u64),
    ) -> Result<&mut Object<'t>> {
        // Were there no way to place them all, everything would follow from the facts.
        self.room = self.room.saturating_add(size).saturating_add(align);
        if self.room > 1 << (width - 2) {
            return unmodelled("objects that fill a quarter of the address space");
        }
        self.check_count()?;
        let (terms, zeros) = (self.terms, align.trailing_zeros());
        let low = (zeros > 0).then(|| terms.int(zeros, 0));
        let base = terms.join(low.into_iter().chain([terms.variable(width - zeros)]));
        let mut origins = Origins::OUTSIDE;
        if let Identity::Local { .. } = identity {
            origins = Origins::local(self.locals.len());
            self.locals.push(self.listed.len());
        }
        self.listed.push(Object {
            provenance: Provenance::numbered(terms, origins, self.listed.len() + 1),
            identity,
            extent: Extent { space, base, size: terms.int(width, size) },
            least_size: size,
            align,
            is_writable: true,
            contents: None,
        });
        Ok(self.listed.last_mut().expect("it was just added"))
    }

    pub fn numbered(&self, number: usize) -> Option<&Object<'t>> {
        self.listed.get(number.checked_sub(1)?)
    }

    pub fn find(&self, provenance: Provenance<'t>) -> Option<&Object<'t>> {
        self.numbered(provenance.number()?).filter(|it| it.provenance.object == provenance.object)
    }

    pub fn locals(&self) -> impl Iterator<Item = &Object<'t>> + Clone {
        self.locals.iter().map(|&index| &self.listed[index])
    }

    /// Whether an object is one that a pointer with these origins may point to.
    pub fn is_among(&self, object: Provenance<'t>, origins: Origins) -> Term<'t> {
        let common = object.origins & origins.with_aliases();
        if common == object.origins {
            return self.terms.bool(true);
        }
        self.terms.budget.spend(self.locals.len() as u64 / 4);
        let locals = self.locals().filter(|it| it.provenance.origins.meets(common));
        let has = |class| self.terms.bool(common.meets(class));
        (has(Origins::CALLER) & !object.is_local() & !object.is_heap())
            | (has(Origins::HEAP) & object.is_heap())
            | self.terms.any(locals.map(|it| object.is_same_object(it.provenance)))
    }

    /// An object has a place in each address space, and these are unrelated.
    pub fn extent(&mut self, provenance: Provenance<'t>, space: u32, width: u32) -> Extent<'t> {
        if let Some(object) = self.find(provenance).filter(|it| it.extent.space == space) {
            return object.extent;
        }
        if provenance.is_null().is_always() && !self.is_null_valid(space) {
            return Extent {
                space,
                base: self.terms.int(width, 0),
                size: self.terms.int(width, 0),
            };
        }
        let extent = unknown_extent(provenance, space, width);
        self.asked_origins |= provenance.origins;
        if self.seen.insert((provenance.object, space)) {
            self.asked.push((provenance, extent));
        }
        extent
    }

    pub fn is_writable(&self, provenance: Provenance<'t>) -> Term<'t> {
        match self.find(provenance) {
            Some(object) => self.terms.bool(object.is_writable),
            None if !provenance.origins.meets(Origins::CALLER) => self.terms.bool(true),
            None => {
                let is_unlisted_writable = provenance.is_local()
                    | provenance.is_heap()
                    | self.terms.apply("writable", &[provenance.object], 1);
                self.selected_globals(provenance).fold(is_unlisted_writable, |rest, (is_it, it)| {
                    is_it.select(self.terms.bool(it.is_writable), rest)
                })
            }
        }
    }

    /// Whether the object is still there when the first `calls` calls have had the chance to free
    /// it. Calls never free locals.
    pub fn survives(&self, provenance: Provenance<'t>, calls: Term<'t>) -> Term<'t> {
        match self.find(provenance) {
            Some(_) => self.terms.bool(true),
            None if Origins::LOCALS.contains(provenance.origins) => self.terms.bool(true),
            None => {
                let is_global = self.terms.any(self.selected_globals(provenance).map(|it| it.0));
                provenance.is_local() | is_global | calls.below(freed_by(provenance, calls.width()))
            }
        }
    }

    /// The globals that a `phi` or a `select` chooses from, each with when it is the one.
    fn selected_globals(
        &self,
        provenance: Provenance<'t>,
    ) -> impl Iterator<Item = (Term<'t>, &Object<'t>)> {
        provenance.object.constant_cases().into_iter().filter_map(move |object| {
            let found = self.find(Provenance { object, ..provenance })?;
            matches!(found.identity, Identity::Global { .. })
                .then(|| (provenance.object.equals(object), found))
        })
    }

    /// What holds of every placement. Disjointness matters only to code that looks at addresses.
    pub fn facts(&self, no_calls: Term<'t>, with_disjointness: bool) -> Result<Vec<Term<'t>>> {
        self.check_count()?;
        let mut facts = Vec::new();
        for object in &self.listed {
            self.terms.budget.check()?;
            let (Extent { space, base, size }, provenance) = (object.extent, object.provenance);
            facts.push(object.extent.fits() & size.like(object.least_size).at_most(size));
            facts.push(!base.is_zero() | self.terms.bool(self.is_null_valid(space)));
            if !self.asked_origins.may_alias(provenance.origins) {
                continue;
            }
            let unknown = unknown_extent(provenance, space, base.width());
            let mut agrees = unknown.base.equals(base) & unknown.size.equals(size);
            if provenance.is_local().is_never() {
                let is_writable = self.terms.apply("writable", &[provenance.object], 1);
                agrees &= is_writable.equals(self.terms.bool(object.is_writable));
                agrees &= (!freed_by(provenance, no_calls.width())).is_zero();
            }
            self.terms.budget.spend(self.asked.len() as u64);
            facts.push(
                self.terms
                    .any(self.asked.iter().map(|it| it.0.object.equals(provenance.object)))
                    .implies(agrees),
            );
        }
        for &(provenance, extent) in &self.asked {
            self.terms.budget.check()?;
            facts.extend([extent.fits(), provenance.is_null().implies(extent.size.is_zero())]);
            if !self.is_null_valid(extent.space) {
                facts.push(extent.base.is_zero().equals(provenance.is_null()));
            }
        }
        if with_disjointness {
            facts.extend(self.disjointness(no_calls)?);
        }
        Ok(facts)
    }

    /// Constants may be merged, and what is freed or short-lived may lend its place.
    fn disjointness(&self, no_calls: Term<'t>) -> Result<Vec<Term<'t>>> {
        let is_lasting = |object: &&Object| {
            !matches!(object.identity, Identity::Local { is_lasting: false, .. })
        };
        let listed = self.listed.iter().map(|object| (object.provenance, object.extent));
        let others = self.asked.iter().copied().chain(listed);
        let lasting = self.listed.iter().filter(is_lasting).filter(|object| object.is_writable);
        let pairs = lasting.flat_map(|object| others.clone().map(move |other| (object, other)));
        let mut all = Vec::new();
        for (object, (provenance, extent)) in pairs.take(MAX_PAIRS) {
            self.terms.budget.check()?;
            if extent.space == object.extent.space {
                let is_other = !provenance.object.equals(object.provenance.object);
                let coexists = is_other & self.survives(provenance, no_calls);
                all.push(coexists.implies(extent.avoids(object.extent)));
            }
        }
        Ok(all)
    }

    fn check_count(&self) -> Result<()> {
        match self.listed.len() + self.asked.len() < Provenance::MAX_NUMBER / 2 {
            true => Ok(()),
            false => unmodelled("this many objects"),
        }
    }
}

impl<'t> Extent<'t> {
    pub fn avoids(self, other: Self) -> Term<'t> {
        let precedes = |x: Self, y: Self| (x.base + x.size).at_most(y.base) | x.size.is_zero();
        precedes(self, other) | precedes(other, self)
    }

    /// Whether `length` bytes at `offset` are all inside.
    pub fn holds(self, offset: Term<'t>, length: Term<'t>) -> Term<'t> {
        let end = offset + length;
        (!offset.sign() & !length.sign() & end.at_most(self.size)).as_detail()
    }

    /// It takes less than half of the address space, and its end has an address.
    fn fits(self) -> Term<'t> {
        !self.size.sign() & self.size.at_most(!self.base)
    }
}

fn unknown_extent(provenance: Provenance<'_>, space: u32, width: u32) -> Extent<'_> {
    let apply = |what| {
        provenance.object.terms.apply(&format!("{what} {space}"), &[provenance.object], width)
    };
    Extent { space, base: apply("base"), size: apply("size") }
}

/// The call that frees an object, counting from one; zero if it is gone from the start.
fn freed_by(provenance: Provenance<'_>, width: u32) -> Term<'_> {
    provenance.object.terms.apply("freed by", &[provenance.object], width)
}
