//! POSIX matching with back-references, on top of automata that have neither.
//!
//! The match is the leftmost and then the longest, and within it each piece in turn is as long as
//! the rest allows. One automaton finds the start, a second lists the possible ends, and one for
//! each piece divides the match. To the first two, a back-reference is any text that its variable
//! could hold, so only the division can tell that such a candidate is none.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use regex_automata::hybrid::dfa::{Cache, DFA, OverlappingState};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::hir::Hir;
use rustc_hash::FxHashSet;

use crate::ere;

const MAX_AUTOMATON_BYTES: usize = 16 << 20;
/// Of one search. Back-references can take time that is exponential in their number.
const MAX_STEPS: usize = 50_000_000;

pub enum Piece<'a> {
    Text(Cow<'a, [u8]>),
    Regex(&'a Hir),
    /// What an earlier piece matched.
    SameAs(usize),
}

pub struct Search<'a> {
    pub pieces: &'a [Piece<'a>],
    pub input: &'a [u8],
    pub ignore_case: bool,
}

impl Search<'_> {
    /// For pieces without back-references.
    pub fn whole(&self) -> Result<Option<Range<usize>>, String> {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) if !self.ignore_case => Some(text.to_vec()),
            _ => None,
        };
        if let Some(texts) = self.pieces.iter().map(text).collect::<Option<Vec<_>>>() {
            let text = texts.concat();
            return Ok(memmem::find(self.input, &text).map(|start| start..start + text.len()));
        }
        let mut finder = Finder::new(&self.joined())?;
        let Some(start) = finder.start(self.input, 0)? else { return Ok(None) };
        Ok(finder.ends.ends(self.input, start..self.input.len())?.pop().map(|end| start..end))
    }

    /// Where each piece starts, and then where the last ends.
    pub fn by_piece(&self) -> Result<Option<Vec<usize>>, String> {
        let mut finder = Finder::new(&self.joined())?;
        let automaton = |piece: &Piece| match piece {
            Piece::Regex(hir) => Automaton::new(hir, MatchKind::All, false).map(Some),
            _ => Ok(None),
        };
        let mut automata = self.pieces.iter().map(automaton).collect::<Result<Vec<_>, _>>()?;
        let (mut from, mut steps) = (0, 0);
        while let Some(start) = finder.start(self.input, from)? {
            for end in finder.ends.ends(self.input, start..self.input.len())?.into_iter().rev() {
                if let Some(bounds) = self.divide(start..end, &mut automata, &mut steps)? {
                    return Ok(Some(bounds));
                }
            }
            from = start + 1;
        }
        Ok(None)
    }

    fn joined(&self) -> Hir {
        let hir = |piece: &Piece| match piece {
            Piece::Text(text) => ere::literal(text, self.ignore_case),
            Piece::Regex(hir) => (*hir).clone(),
            Piece::SameAs(earlier) => match self.pieces[*earlier] {
                Piece::Regex(hir) if hir.properties().look_set().is_empty() => hir.clone(),
                _ => ere::anything(),
            },
        };
        Hir::concat(self.pieces.iter().map(hir).collect())
    }

    fn divide(
        &self,
        whole: Range<usize>,
        automata: &mut [Option<Automaton>],
        steps: &mut usize,
    ) -> Result<Option<Vec<usize>>, String> {
        let is_reference = |piece: &Piece| matches!(piece, Piece::SameAs(_));
        let last_reference = self.pieces.iter().rposition(is_reference);
        let (mut bounds, mut tried) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![(0, whole.start)];
        while let Some((index, at)) = pending.pop() {
            bounds.truncate(index);
            bounds.push(at);
            let text = match (self.pieces.get(index), automata.get_mut(index)) {
                (None, _) if at == whole.end => return Ok(Some(bounds)),
                (Some(Piece::Text(text)), _) => text,
                (Some(Piece::SameAs(it)), _) => &self.input[bounds[*it]..bounds[it + 1]],
                // With no back-reference to come, the outcome does not depend on the way here.
                (_, Some(Some(automaton)))
                    if Some(index) < last_reference || tried.insert((index, at)) =>
                {
                    let ends = automaton.ends(self.input, at..whole.end)?;
                    *steps += ends.len() + 1;
                    if *steps > MAX_STEPS {
                        return Err("the pattern can match in too many ways for irpad".to_owned());
                    }
                    pending.extend(ends.into_iter().map(|end| (index + 1, end)));
                    continue;
                }
                _ => continue,
            };
            let here = self.input[at..whole.end].get(..text.len());
            if here
                .is_some_and(|it| it == text || self.ignore_case && it.eq_ignore_ascii_case(text))
            {
                pending.push((index + 1, at + text.len()));
            }
        }
        Ok(None)
    }
}

struct Finder {
    forward: Automaton,
    backward: Automaton,
    ends: Automaton,
}

impl Finder {
    fn new(hir: &Hir) -> Result<Self, String> {
        Ok(Self {
            forward: Automaton::new(hir, MatchKind::LeftmostFirst, false)?,
            backward: Automaton::new(hir, MatchKind::All, true)?,
            ends: Automaton::new(hir, MatchKind::All, false)?,
        })
    }

    /// Of the leftmost match that starts at `from` or later.
    fn start(&mut self, text: &[u8], from: usize) -> Result<Option<usize>, String> {
        let (Automaton(forward, cache), input) =
            (&mut self.forward, Input::new(text).range(from..));
        let Some(end) = forward.try_search_fwd(cache, &input).map_err(too_large)? else {
            return Ok(None);
        };
        let Automaton(backward, cache) = &mut self.backward;
        let input = input.range(from..end.offset()).anchored(Anchored::Yes);
        Ok(backward.try_search_rev(cache, &input).map_err(too_large)?.map(|it| it.offset()))
    }
}

struct Automaton(DFA, Cache);

impl Automaton {
    fn new(hir: &Hir, kind: MatchKind, is_reverse: bool) -> Result<Self, String> {
        let config = thompson::Config::new()
            .utf8(false)
            .reverse(is_reverse)
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(MAX_AUTOMATON_BYTES));
        let nfa = thompson::Compiler::new().configure(config).build_from_hir(hir);
        let config = DFA::config().match_kind(kind).skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa.map_err(too_large)?);
        let dfa = dfa.map_err(too_large)?;
        let cache = dfa.create_cache();
        Ok(Self(dfa, cache))
    }

    /// Where each match that starts with `range` and lies within it ends, in ascending order.
    fn ends(&mut self, text: &[u8], range: Range<usize>) -> Result<Vec<usize>, String> {
        let input = Input::new(text).range(range).anchored(Anchored::Yes);
        let (mut state, mut ends) = (OverlappingState::start(), Vec::new());
        loop {
            self.0
                .try_search_overlapping_fwd(&mut self.1, &input, &mut state)
                .map_err(too_large)?;
            let Some(found) = state.get_match() else { return Ok(ends) };
            ends.push(found.offset());
        }
    }
}

fn too_large<E>(_: E) -> String {
    "the regex is too large for irpad".to_owned()
}
