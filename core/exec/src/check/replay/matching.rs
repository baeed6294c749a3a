//! Finds the recorded call that a call of the target stands for.

use irpad_ir::Type;
use irpad_ir::attributes::AttrKind;

use super::{LIBRARY, LIMITED, Replayer};
use crate::check::carry::{backward, corresponds};
use crate::check::compare::{Flaw, Matcher, Mismatch};
use crate::check::effects::{Claims, Effects, Rights};
use crate::check::event::{Event, rights_under};
use crate::check::explain::{call_text, ending_text};
use crate::check::library;
use crate::check::trial::{objects_in, scalars};
use crate::stop::Outcome;
use crate::{Call, Machine};

impl<'a> Replayer<'a> {
    pub(super) fn find_event(
        &mut self,
        machine: &mut Machine,
        call: &Call,
        claims: Claims,
    ) -> Outcome<Result<&'a Event, Mismatch>> {
        let callee = self.pair.target.version.partner(call.callee);
        let is_pure =
            !claims.effects().intersects(Effects::WRITE) && !claims.has(AttrKind::NoReturn);
        let pure = self.record.events.iter().filter(|it| Some(it.callee) == callee && it.is_pure());
        let next = self.ordered.get(self.done).filter(|next| Some(next.callee) == callee);
        let candidates: Vec<&Event> = match next {
            Some(next) if is_pure => pure.chain([*next]).collect(),
            Some(next) => [*next].into_iter().chain(pure).collect(),
            None => pure.collect(),
        };
        let (mut matches, mut nearest) = (Vec::new(), None::<(&Event, Mismatch)>);
        let lanes = call.arguments.iter().map(|it| scalars(it).len() as u64).sum::<u64>();
        for event in candidates {
            let mut matcher = self.matcher.clone();
            let memory = event.seen.iter().map(|seen| seen.bytes.len() as u64 / 4).sum::<u64>();
            machine.spend(10 + lanes / 8 + memory)?;
            match self.compare_call(&mut matcher, machine, call, claims, event) {
                Ok(()) => matches.push((event, matcher)),
                // A call that may match one event is no difference for failing to match another.
                Err(other)
                    if nearest
                        .as_ref()
                        .is_none_or(|(_, it)| it.doubt.is_none() && other.doubt.is_some()) =>
                {
                    nearest = Some((event, other));
                }
                Err(_) => {}
            }
        }
        if matches.len() > 1 {
            let name = self.pair.target.version.name(call.callee);
            self.doubt = Some(format!("a call of {name} may stand for several earlier ones"));
            matches.sort_by_key(|(event, _)| event.arguments != call.arguments);
        }
        let Some((event, matcher)) = matches.into_iter().next() else {
            return Ok(Err(match nearest {
                Some((event, mismatch)) => Mismatch {
                    source: self.event_text(event) + &mismatch.source,
                    target: self.call_text(call) + &mismatch.target,
                    ..mismatch
                },
                None => self.unexpected(machine, call, claims, is_pure),
            }));
        };
        self.matcher = matcher;
        Ok(Ok(event))
    }

    /// A mismatch has only what follows the text of each call, which is too slow to make for every
    /// candidate.
    fn compare_call(
        &self,
        matcher: &mut Matcher,
        machine: &Machine,
        call: &Call,
        claims: Claims,
        event: &Event,
    ) -> Result<(), Mismatch> {
        let (old, new) = (self.pair.source.module, machine.module);
        let between = |flaw: Flaw, source: &str, target: &str| {
            flaw.between(source.to_owned(), target.to_owned())
        };
        let agree = |(&a, &b): (&Type, &Type)| corresponds((old, a), (new, b));
        if event.arguments.len() != call.arguments.len()
            || !event.argument_types.iter().zip(call.argument_types).all(agree)
            || !agree((&event.result_type, &call.result_type))
        {
            return Err(between(Flaw::Doubtful("the type of a call has changed"), "", ""));
        }
        let soften = |flaw: Flaw, is_number: bool| match flaw {
            Flaw::Certain if event.is_library => {
                let is_printed =
                    is_number && library::prints_its_numbers(new.global_name(call.callee));
                if is_printed { flaw } else { Flaw::Doubtful(LIBRARY) }
            }
            Flaw::Certain if !is_number && claims.first_param_with(AttrKind::ByVal).is_some() => {
                Flaw::Doubtful("a byval argument may be copied from anywhere")
            }
            Flaw::Certain if !event.is_pure() && !event.is_opaque() && self.ordered.len() > 1 => {
                Flaw::Doubtful(LIMITED)
            }
            _ => flaw,
        };
        // A number is blamed last, so that it is known to be printed under the same format.
        let mut numbers = Ok(());
        for (index, &ty) in event.argument_types.iter().enumerate() {
            let is_number = old.types.address_space(ty).is_none();
            let given =
                backward(&call.arguments[index], (old, ty), (new, call.argument_types[index]));
            let outcome = matcher.value(ty, &event.arguments[index], &given);
            let outcome = outcome.map_err(|flaw| between(soften(flaw, is_number), "", ""));
            if is_number { numbers = numbers.and(outcome) } else { outcome? }
        }
        for seen in &event.seen {
            if let Err(it) = matcher.object((seen.id, seen.address, &seen.bytes), &machine.memory) {
                let (source, target) =
                    (format!(" with {}", it.source), format!(" with {}", it.target));
                let outer = between(soften(Flaw::Certain, false), &source, &target);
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
        match self.added_promise(claims, event) {
            Some(what) => Err(between(
                Flaw::Certain,
                &format!(", which may {what}"),
                &format!(" and promises that it will not {what}"),
            )),
            None => Ok(()),
        }
    }

    /// Something that the callee was free to do, and is now said not to.
    fn added_promise(&self, claims: Claims, event: &Event) -> Option<&'static str> {
        let effects = claims.effects()
            & (self.pair.target.claims.effects() | Effects::ARGUMENTS | Effects::OTHER);
        let pointers = (0..event.arguments.len()).filter(|&at| {
            let is_writable = |id| self.trial.object(id).is_none_or(|object| object.is_writable);
            objects_in(&event.arguments[at]).into_iter().any(is_writable)
        });
        let lost_rights =
            pointers.map(|at| event.rights[at] - (claims.rights(at) & rights_under(effects)));
        let (lost_rights, lost) = (lost_rights.collect::<Rights>(), event.effects - effects);
        let promises = [
            (
                lost.intersects(Effects::WRITE_HIDDEN | Effects::WRITE_OTHER),
                "write to other memory",
            ),
            (lost.intersects(Effects::READ_HIDDEN | Effects::READ_OTHER), "read other memory"),
            (lost.contains(Effects::NOT_RETURN), "fail to return"),
            (lost_rights.contains(Rights::WRITE), "write through a pointer"),
            (lost_rights.contains(Rights::READ), "read through a pointer"),
            (lost_rights.contains(Rights::CAPTURE) && event.starts_epoch(), "capture a pointer"),
        ];
        // What an optimiser knows of the library, it may write down as attributes.
        promises.into_iter().find(|promise| promise.0 && !event.is_library).map(|promise| promise.1)
    }

    /// The mismatch of a call that no event could be.
    fn unexpected(
        &self,
        machine: &Machine,
        call: &Call,
        claims: Claims,
        is_pure: bool,
    ) -> Mismatch {
        let next = self.ordered.get(self.done).filter(|_| !is_pure);
        let is_library =
            library::is_known_to_optimisers(machine.module.global_name(call.callee), claims);
        let is_opaque =
            claims.effects().contains(Effects::HIDDEN) || claims.has(AttrKind::NoReturn);
        let flaw = match next {
            _ if is_library || next.is_some_and(|next| next.is_library) => Flaw::Doubtful(LIBRARY),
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
