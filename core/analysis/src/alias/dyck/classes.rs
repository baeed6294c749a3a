//! Classes of objects that are merged by union-find, each at an offset from the others.

use num_integer::gcd;

/// The largest offset or size that is tracked, so that no sum of them overflows.
pub const MAX_BYTES: u64 = 1 << 31;
/// A class with more fields gets one, which keeps a merge cheap.
const MAX_FIELDS: usize = 64;

/// The addresses at one offset in the objects of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub class: u32,
    pub offset: i64,
}

impl Cell {
    pub fn plus(self, offset: i64) -> Self {
        Self { offset: self.offset + offset, ..self }
    }
}

/// What code outside the module, or an integer, has to do with a class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Private,
    /// Its objects can be reached from there.
    Escaped,
    /// Its pointers may also come from there, and so point anywhere in any escaped object.
    Unknown,
}

/// Bytes of a class that are accessed. The fields of a class do not overlap.
#[derive(Clone, Copy)]
pub struct Field {
    pub offset: i64,
    pub size: i64,
    /// Where the pointers in them point; `None` if they are only accessed as other types.
    pub target: Option<Cell>,
}

#[derive(Default)]
pub struct Class {
    /// Where its offset 0 lies in the class that it was merged into.
    parent: Option<Cell>,
    rank: u8,
    /// Offsets that differ by a multiple of this are not told apart; 0 if all are.
    pub period: i64,
    pub reach: Reach,
    pub fields: Vec<Field>,
    /// Of the functions in it: the result, then the parameters.
    slots: Vec<Cell>,
    /// The first slot that one of them reads with `va_arg`.
    first_variadic: Option<usize>,
}

impl Class {
    /// Where the second range starts, counting from the first, if they have a byte in common.
    pub fn overlap(&self, first: (i64, i64), second: (i64, i64)) -> Option<i64> {
        let ahead = self.reduce(second.0 - first.0);
        [ahead, ahead - self.period]
            .into_iter()
            .find(|start| (1 - second.1..first.1).contains(start))
    }

    pub fn reduce(&self, offset: i64) -> i64 {
        if self.period == 0 { offset } else { offset.rem_euclid(self.period) }
    }
}

enum Task {
    Unify(Cell, Cell),
    Fold(Cell, u64),
    Access(Cell, i64, Option<Cell>),
}

#[derive(Default)]
pub struct Classes {
    all: Vec<Class>,
    /// What follows from the merges so far.
    tasks: Vec<Task>,
}

impl Classes {
    pub fn fresh(&mut self) -> Cell {
        self.all.push(Class::default());
        Cell { class: self.all.len() as u32 - 1, offset: 0 }
    }

    /// The one name of `cell`, and its class. Merging by rank keeps the way there short.
    pub fn find(&self, mut cell: Cell) -> (Cell, &Class) {
        loop {
            let class = &self.all[cell.class as usize];
            match class.parent {
                Some(parent) => cell = parent.plus(cell.offset),
                None => return (Cell { offset: class.reduce(cell.offset), ..cell }, class),
            }
        }
    }

    fn find_mut(&mut self, cell: Cell) -> (Cell, &mut Class) {
        let cell = self.find(cell).0;
        (cell, &mut self.all[cell.class as usize])
    }

    pub fn mark(&mut self, cell: Cell, reach: Reach) {
        let class = self.find_mut(cell).1;
        class.reach = class.reach.max(reach);
    }

    /// A pointer may be either.
    pub fn unify(&mut self, a: Cell, b: Cell) {
        self.settle(Task::Unify(a, b));
    }

    /// A pointer may be any multiple of `stride` away from `cell`.
    pub fn fold(&mut self, cell: Cell, stride: u64) {
        self.settle(Task::Fold(cell, stride));
    }

    /// The `size` bytes at `cell` are read or written: as a pointer to `target`, or else as data.
    pub fn access(&mut self, cell: Cell, size: Option<u64>, target: Option<Cell>) {
        match size {
            Some(0) => {}
            Some(size @ ..MAX_BYTES) => self.settle(Task::Access(cell, size as i64, target)),
            _ => {
                self.fold(cell, 1);
                self.settle(Task::Access(cell, MAX_BYTES as i64, target));
            }
        }
    }

    /// The result (0) or a parameter (from 1) of the functions at `callee`.
    pub fn slot(&mut self, callee: Cell, index: usize) -> Cell {
        while self.find(callee).1.slots.len() <= index {
            let slot = self.fresh();
            self.find_mut(callee).1.slots.push(slot);
        }
        self.find(callee).1.slots[index]
    }

    pub fn set_variadic(&mut self, callee: Cell, first: usize) {
        let class = self.find_mut(callee).1;
        class.first_variadic = class.first_variadic.into_iter().chain([first]).min();
    }

    /// Outside code reads and writes what it can reach, and calls it.
    pub fn spread_reach(&mut self) {
        let roots = (0..).zip(&self.all).filter(|(_, class)| class.parent.is_none());
        let mut pending: Vec<u32> = roots.map(|(root, _)| root).collect();
        let mut exposed = Vec::new();
        while let Some(root) = pending.pop() {
            let class = &self.all[root as usize];
            if class.reach == Reach::Private {
                exposed.extend(class.slots.iter().skip(class.first_variadic.unwrap_or(usize::MAX)));
            } else {
                exposed.extend(class.fields.iter().filter_map(|field| field.target));
                exposed.extend(&class.slots);
            }
            for cell in exposed.drain(..) {
                let (cell, class) = self.find_mut(cell);
                if std::mem::replace(&mut class.reach, Reach::Unknown) == Reach::Private {
                    pending.push(cell.class);
                }
            }
        }
    }

    fn settle(&mut self, first: Task) {
        self.tasks.push(first);
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Unify(a, b) => self.merge(a, b),
                Task::Fold(cell, stride) => self.shorten_period(cell, stride),
                Task::Access(cell, size, target) => self.add_field(cell, size, target),
            }
        }
    }

    fn merge(&mut self, a: Cell, b: Cell) {
        let ((a, first), (b, second)) = (self.find(a), self.find(b));
        if a.class == b.class {
            return self.shorten_period(a, a.offset.abs_diff(b.offset));
        }
        let (kept, dropped) = if first.rank >= second.rank { (a, b) } else { (b, a) };
        let start = kept.plus(-dropped.offset);
        let forward = Class { parent: Some(start), ..Class::default() };
        let mut old = std::mem::replace(&mut self.all[dropped.class as usize], forward);
        let class = &mut self.all[kept.class as usize];
        class.rank = class.rank.max(old.rank + 1);
        class.reach = class.reach.max(old.reach);
        class.first_variadic = class.first_variadic.into_iter().chain(old.first_variadic).min();
        if class.slots.len() < old.slots.len() {
            std::mem::swap(&mut class.slots, &mut old.slots);
        }
        self.tasks.extend(class.slots.iter().zip(old.slots).map(|(&a, b)| Task::Unify(a, b)));
        self.add_fields_later(start, old.fields);
        self.shorten_period(kept, old.period as u64);
    }

    fn shorten_period(&mut self, cell: Cell, stride: u64) {
        let (cell, class) = self.find_mut(cell);
        let period = match gcd(class.period as u64, stride) {
            huge if huge > MAX_BYTES => gcd(huge, MAX_BYTES),
            period => period,
        } as i64;
        if std::mem::replace(&mut class.period, period) != period {
            let fields = std::mem::take(&mut class.fields);
            self.add_fields_later(Cell { offset: 0, ..cell }, fields);
        }
    }

    fn add_fields_later(&mut self, start: Cell, fields: Vec<Field>) {
        let task = |field: Field| Task::Access(start.plus(field.offset), field.size, field.target);
        self.tasks.extend(fields.into_iter().map(task));
    }

    fn add_field(&mut self, cell: Cell, size: i64, target: Option<Cell>) {
        let (cell, class) = self.find(cell);
        // Runs of data are kept as one field, so those that only touch count as well.
        let meets = |(place, old): (usize, &Field)| {
            let margin = i64::from(old.target.is_none() && target.is_none());
            let start =
                class.overlap((old.offset - margin, old.size + 2 * margin), (cell.offset, size));
            Some((place, start? - margin))
        };
        let Some((place, start)) = class.fields.iter().enumerate().find_map(meets) else {
            let overlaps_itself = (1..size).contains(&class.period);
            self.tasks.extend(target.filter(|_| overlaps_itself).map(|it| Task::Fold(it, 1)));
            let fields = &mut self.find_mut(cell).1.fields;
            fields.push(Field { offset: cell.offset, size, target });
            if fields.len() > MAX_FIELDS {
                self.shorten_period(cell, 1);
            }
            return;
        };
        let old = self.find_mut(cell).1.fields.swap_remove(place);
        match (old.target, target) {
            (Some(a), Some(b)) => {
                self.tasks.push(Task::Unify(a, b));
                // Parts of pointers may make up one at any offset.
                self.tasks.extend((start != 0 || size != old.size).then_some(Task::Fold(a, 1)));
            }
            // A pointer that is read as data escapes, and data that is read as one is unknown.
            (Some(pointer), None) | (None, Some(pointer)) => self.mark(pointer, Reach::Unknown),
            (None, None) => {}
        }
        let (low, high) = (start.min(0), old.size.max(start + size));
        let joined = Cell { offset: old.offset + low, ..cell };
        self.tasks.push(Task::Access(joined, high - low, old.target.or(target)));
    }
}
