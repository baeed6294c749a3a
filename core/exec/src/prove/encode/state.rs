//! What is known where control is, apart from the values of instructions.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::escapes::Escapes;
use crate::prove::memory::{Change, History, Moment, Objects, Provenance, Tag};
use crate::prove::scalar::{Lanes, select_lanes};
use crate::prove::term::{Term, Terms};

/// The bits of a count of events.
pub const COUNT_WIDTH: u32 = 16;

#[derive(Clone)]
pub struct State<'t> {
    /// That control is here.
    pub reach: Term<'t>,
    pub memory: Moment,
    /// How many events there have been.
    pub events: Term<'t>,
    /// How many there had been at the last one that might free memory.
    pub freeing_events: Term<'t>,
    pub escapes: Escapes,
    /// Of each local, by its number, that it is alive.
    pub lives: Rc<BTreeMap<usize, Term<'t>>>,
}

/// All the paths that have come to one place, with the values that they bring.
#[derive(Clone)]
pub struct Arrival<'t> {
    pub state: State<'t>,
    pub values: Vec<Lanes<'t>>,
}

impl<'t> State<'t> {
    pub fn at_entry(terms: &'t Terms) -> Self {
        let (events, escapes, lives) =
            (terms.int(COUNT_WIDTH, 0), Escapes::default(), Rc::default());
        Self {
            reach: terms.bool(true),
            memory: Moment::START,
            events,
            freeing_events: events,
            escapes,
            lives,
        }
    }

    pub fn only_if(&self, condition: Term<'t>) -> Self {
        Self { reach: self.reach & condition, ..self.clone() }
    }

    pub fn is_alive(&self, objects: &Objects<'t>, object: Provenance<'t>) -> Term<'t> {
        let terms = self.reach.terms;
        if let Some(&is_alive) =
            objects.find(object).and_then(|_| self.lives.get(&object.number()?))
        {
            return is_alive;
        }
        let is_local = object.is_local();
        let lives = self.lives.iter().filter(|_| !is_local.is_never()).filter_map(
            |(&number, &is_alive)| {
                Some(object.is_same_object(objects.numbered(number)?.provenance) & is_alive)
            },
        );
        terms.any(lives) | (!is_local & objects.survives(object, self.freeing_events))
    }

    fn merge(&mut self, history: &mut History<'t>, new: &Self) {
        let (reach, dead) = (new.reach, new.reach.terms.bool(false));
        self.reach |= reach;
        self.memory = history.after(self.memory, Change::Merge(reach, new.memory), Tag::NONE);
        self.events = reach.select(new.events, self.events);
        self.freeing_events = reach.select(new.freeing_events, self.freeing_events);
        self.escapes = self.escapes.union(new.escapes);
        if !Rc::ptr_eq(&self.lives, &new.lives) {
            reach.terms.budget.spend(self.lives.len() as u64);
            let life =
                |state: &Self, number: &usize| state.lives.get(number).copied().unwrap_or(dead);
            let merged =
                |number: &usize| (*number, reach.select(life(new, number), life(self, number)));
            self.lives = Rc::new(self.lives.keys().chain(new.lives.keys()).map(merged).collect());
        }
    }
}

impl<'t> Arrival<'t> {
    pub fn only_if(&self, condition: Term<'t>) -> Self {
        Self { state: self.state.only_if(condition), values: self.values.clone() }
    }

    /// Adds these paths to those that are `waiting`.
    pub fn join(self, history: &mut History<'t>, waiting: &mut Option<Self>) {
        match waiting {
            _ if self.state.reach.is_never() => {}
            None => *waiting = Some(self),
            Some(Self { state, values }) => {
                state.merge(history, &self.state);
                for (old, new) in values.iter_mut().zip(&self.values) {
                    *old = select_lanes(self.state.reach, new, old);
                }
            }
        }
    }
}
