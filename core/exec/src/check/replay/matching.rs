//! Finds the recorded call that a call of the target stands for.

use irpad_ir::Type;

use super::claims::added_claim;
use super::{Attempt, LIBRARY, LIMITED, Replayer};
use crate::check::carry::{backward, corresponds};
use crate::check::compare::{Flaw, Matcher, Mismatch};
use crate::check::event::Event;
use crate::check::explain::{bytes_text, call_text, callee_text, ending_text};
use crate::check::library;
use crate::stop::Outcome;
use crate::{Call, Callee, Machine};

impl<'a> Replayer<'a> {
    /// The event's place in the record.
    pub(super) fn find_event(
        &mut self,
        machine: &mut Machine,
        attempt: &Attempt,
    ) -> Outcome<Result<usize, Mismatch>> {
        let (call, events) = (attempt.call, &self.record.events);
        let is_pure = !attempt.effects.memory.anywhere().writes() && attempt.effects.may_return;
        let is_its = |&at: &usize| self.is_same_callee(events[at].callee, call.callee);
        let pure = (0..events.len()).filter(|&at| events[at].is_pure()).filter(is_its);
        let next = self.ordered.get(self.done).copied().filter(is_its);
        let candidates: Vec<usize> = match is_pure {
            true => pure.chain(next).collect(),
            false => next.into_iter().chain(pure).collect(),
        };
        let (mut matches, mut nearest) = (Vec::new(), None::<(&Event, Mismatch)>);
        let lanes = call.arguments.iter().map(|it| it.scalars().len() as u64).sum::<u64>();
        for index in candidates {
            let (event, mut matcher) = (&events[index], self.matcher.clone());
            let memory = event.seen.iter().map(|seen| seen.bytes.len() as u64 / 4).sum::<u64>();
            machine.spend(10 + lanes / 8 + memory)?;
            match self.compare_call(&mut matcher, machine, attempt, event) {
                Ok(()) => matches.push((index, matcher)),
                // A call that may match one event is no difference for failing to match another.
                Err(other)
                    if nearest
                        .as_ref()
                        .is_none_or(|it| it.1.doubt.is_none() && other.doubt.is_some()) =>
                {
                    nearest = Some((event, other));
                }
                Err(_) => {}
            }
        }
        if matches.len() > 1 {
            let name = callee_text(self.pair, self.trial, &self.pair.target, call.callee);
            self.doubt = Some(format!("a call of {name} may stand for several of the source's"));
        }
        let best = matches.into_iter().min_by_key(|it| events[it.0].arguments != call.arguments);
        let Some((index, matcher)) = best else {
            return Ok(Err(match nearest {
                Some((event, mismatch)) => Mismatch {
                    source: self.event_text(event) + &mismatch.source,
                    target: self.call_text(call) + &mismatch.target,
                    ..mismatch
                },
                None => self.unexpected(attempt, is_pure),
            }));
        };
        self.matcher = matcher;
        Ok(Ok(index))
    }

    fn is_same_callee(&self, old: Callee, new: Callee) -> bool {
        let (source, target) = (&self.pair.source, &self.pair.target);
        match (old, new) {
            (Callee::Function(old), Callee::Function(new)) => {
                target.version.partner(new) == Some(old)
            }
            (Callee::Address(old), Callee::Address(new)) => old.address == new.address,
            (Callee::InlineAsm(_), Callee::InlineAsm(_)) => {
                callee_text(self.pair, self.trial, source, old)
                    == callee_text(self.pair, self.trial, target, new)
            }
            _ => false,
        }
    }

    /// A mismatch has only what follows the text of each call, which is too slow to make for every
    /// candidate.
    fn compare_call(
        &self,
        matcher: &mut Matcher,
        machine: &Machine,
        attempt: &Attempt,
        event: &Event,
    ) -> Result<(), Mismatch> {
        let (call, old, new) = (attempt.call, self.pair.source.module, machine.module);
        let between = |flaw: Flaw, source: &str, target: &str| {
            flaw.between(source.to_owned(), target.to_owned())
        };
        let agree = |(&a, &b): (&Type, &Type)| corresponds((old, a), (new, b));
        let copied = |copies: &[(usize, Vec<_>)]| {
            copies.iter().map(|it| (it.0, it.1.len())).collect::<Vec<_>>()
        };
        if event.arguments.len() != call.arguments.len()
            || !event.argument_types.iter().zip(call.argument_types).all(agree)
            || !agree((&event.result_type, &call.result_type))
            || copied(&event.copies) != copied(&attempt.copies)
        {
            return Err(between(Flaw::Doubtful("the type of a call has changed"), "", ""));
        }
        let soften = |flaw: Flaw, is_number: bool| match flaw {
            Flaw::Certain if event.effects.is_library => {
                let is_printed = is_number && library::prints_its_numbers(new, call);
                if is_printed { flaw } else { Flaw::Doubtful(LIBRARY) }
            }
            Flaw::Certain if !event.is_pure() && !event.is_opaque() && self.ordered.len() > 1 => {
                Flaw::Doubtful(LIMITED)
            }
            _ => flaw,
        };
        // A number is blamed last, so that it is known to be printed under the same format.
        let mut numbers = Ok(());
        for (index, &ty) in event.argument_types.iter().enumerate() {
            if event.copies.iter().any(|copy| copy.0 == index) {
                continue;
            }
            let is_number = old.types.address_space(ty).is_none();
            let given =
                backward(&call.arguments[index], (old, ty), (new, call.argument_types[index]));
            let outcome = matcher.value(ty, &event.arguments[index], &given);
            let outcome = outcome.map_err(|flaw| between(soften(flaw, is_number), "", ""));
            if is_number { numbers = numbers.and(outcome) } else { outcome? }
        }
        for ((_, before), (_, after)) in event.copies.iter().zip(&attempt.copies) {
            matcher.bytes(before, after).map_err(|(flaw, _)| {
                let [source, target] = [before, after]
                    .map(|it| format!(" with a copy of {}", bytes_text(self.pair, self.trial, it)));
                soften(flaw, false).between(source, target)
            })?;
        }
        for seen in &event.seen {
            if let Err(it) = matcher.object((seen.id, seen.address, &seen.bytes), &machine.memory) {
                let flaw = if self.has_alias_tags(event) {
                    Flaw::Doubtful("aliasing metadata limits what the callee reads")
                } else {
                    soften(Flaw::Certain, false)
                };
                let outer =
                    flaw.between(format!(" with {}", it.source), format!(" with {}", it.target));
                return Err(Mismatch { doubt: it.doubt.or(outer.doubt), ..outer });
            }
        }
        numbers?;
        if !event.sees_epoch(self.epoch) {
            return Err(between(
                soften(Flaw::Certain, false),
                "",
                " on the other side of a call that writes",
            ));
        }
        added_claim(self.pair, event, attempt)
    }

    fn has_alias_tags(&self, event: &Event) -> bool {
        let (module, (function, inst)) = (self.pair.source.module, event.place);
        module
            .body(function)
            .is_some_and(|it| module.alias_tags(it.attachments(inst)) != Default::default())
    }

    /// The mismatch of a call that no event could be.
    fn unexpected(&self, Attempt { call, effects, .. }: &Attempt, is_pure: bool) -> Mismatch {
        let next =
            self.ordered.get(self.done).filter(|_| !is_pure).map(|&at| &self.record.events[at]);
        let is_opaque = effects.memory.inaccessible().is_all() || !effects.may_return;
        let is_assembly = |callee| matches!(callee, Callee::InlineAsm(_));
        let flaw = match next {
            _ if effects.is_library || next.is_some_and(|it| it.effects.is_library) => {
                Flaw::Doubtful(LIBRARY)
            }
            Some(next) if is_assembly(next.callee) && is_assembly(call.callee) => {
                Flaw::Doubtful("inline assembly has changed, and may mean the same")
            }
            Some(next) if !(next.is_opaque() && is_opaque) => Flaw::Doubtful(LIMITED),
            _ => Flaw::Certain,
        };
        let source = match next {
            Some(next) => self.event_text(next),
            None if is_pure => "makes no such call".to_owned(),
            None => ending_text(self.pair, self.trial, &self.pair.source, &self.record.run),
        };
        flaw.between(source, self.call_text(call))
    }

    fn event_text(&self, event: &Event) -> String {
        let (pair, arguments) = (self.pair, (&event.argument_types[..], &event.arguments[..]));
        format!("calls {}", call_text(pair, self.trial, &pair.source, event.callee, arguments))
    }

    fn call_text(&self, call: &Call) -> String {
        let (pair, arguments) = (self.pair, (call.argument_types, call.arguments));
        format!("calls {}", call_text(pair, self.trial, &pair.target, call.callee, arguments))
    }
}
