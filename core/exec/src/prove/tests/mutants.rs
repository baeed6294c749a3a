//! Edits the targets that are proved, at random. Whatever the prover still proves, the interpreter
//! must find no fault with.

use super::{BUDGET, Proof, prove};
use crate::check::random::Random;
use crate::{Options, Verdict, check_pairs};

const FILES: [&str; 7] = [
    include_str!("pairs/aliasing.ll"),
    include_str!("pairs/calls.ll"),
    include_str!("pairs/events.ll"),
    include_str!("pairs/library.ll"),
    include_str!("pairs/loop_passes.ll"),
    include_str!("pairs/loops.ll"),
    include_str!("pairs/memory.ll"),
];
const MUTANTS_OF_EACH: usize = 12;
const EDITS: [(&str, &str); 22] = [
    (" 1", " 2"),
    (" 0", " 1"),
    (" 2", " 1"),
    ("%p", "%q"),
    ("%q", "%p"),
    ("%i", "%s"),
    ("%next", "%i"),
    ("slt", "sle"),
    ("sgt", "sge"),
    (" eq ", " ne "),
    ("add ", "sub "),
    ("add ", "add nuw "),
    ("i32, ptr", "i8, ptr"),
    ("  call", "  tail call"),
    ("  store", ";"),
    ("  call void", ";"),
    ("!3", "!4"),
    ("volatile ", ""),
    ("noalias ", ""),
    ("ptr %q)", "ptr noalias %q)"),
    ("ptr %p", "ptr readonly %p"),
    (") {", ") nounwind {"),
];

/// The text of each function, with its name.
fn definitions(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.match_indices("define ").map(|(start, _)| {
        let text = &file[start..start + file[start..].find("\n}").expect("an end") + 2];
        (
            &text[text.find('@').expect("a name") + 1..]
                [..text.split_once('@').and_then(|it| it.1.find('(')).expect("parameters")],
            text,
        )
    })
}

fn mutant(text: &str, random: &mut Random) -> String {
    let places: Vec<_> = EDITS
        .iter()
        .flat_map(|&(old, new)| text.match_indices(old).map(move |(at, _)| (at, old, new)))
        .collect();
    let (at, old, new) = places[random.below(places.len() as u64) as usize];
    format!("{}{new}{}", &text[..at], &text[at + old.len()..])
}

#[test]
fn no_mutant_is_both_proved_and_refuted() {
    let (mut random, mut proved, mut refuted) = (Random::from_words([19]), 0, 0);
    for file in FILES {
        for (name, target) in definitions(file).filter(|it| it.0.contains(".proved")) {
            let original = name.split('.').next().expect("a name");
            let (_, source) = definitions(file).find(|it| it.0 == original).expect("the source");
            let source = source.replacen(&format!("@{original}("), "@src(", 1);
            for _ in 0..MUTANTS_OF_EACH {
                let target =
                    mutant(&target.replacen(&format!("@{name}("), "@tgt(", 1), &mut random);
                let parsed = irpad_syntax::parse(
                    format!("{file}\n{source}\n{target}").as_bytes(),
                    Default::default(),
                );
                let is_clean = !parsed.diagnostics.iter().any(|it| it.is_error());
                let Some(module) =
                    parsed.module.filter(|it| is_clean && irpad_ir::verify(it).is_empty())
                else {
                    continue;
                };
                let function = |name| (&module, module.find_global(name).expect("the function"));
                let is_proved =
                    prove(function("src"), function("tgt"), BUDGET / 10) == Proof::Proved;
                // The checker runs tests before it asks the prover.
                let options = Options { undef_input: false, ..Options::from(BUDGET / 4) };
                let verdict = check_pairs(&module, options).remove(0).verdict;
                let is_refuted = matches!(verdict, Verdict::Differs(_));
                assert!(!(is_proved && is_refuted), "{source}\n{target}\n{verdict:#?}");
                (proved, refuted) =
                    (proved + usize::from(is_proved), refuted + usize::from(is_refuted));
            }
        }
    }
    assert!(proved > 50 && refuted > 150, "{proved} proved, {refuted} refuted");
}
