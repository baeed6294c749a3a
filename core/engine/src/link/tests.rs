use super::*;

const LIMIT: usize = 1 << 20;

fn sample() -> State {
    State {
        source: b"; caf\xe9\ndefine i128 @f(i128 %x) {\n  ret i128 %x\n}\n".to_vec(),
        pipeline: "expand-large-integers,igc-verify<strict>".into(),
        fragment: true,
        llvm_version: Some(14),
        ..State::default()
    }
}

#[test]
fn undef_inputs_stay_on_or_off() {
    for disable_undef_input in [false, true] {
        let state = State { disable_undef_input, ..sample() };
        assert_eq!(decode(&encode(&state), LIMIT), Ok(state));
    }
}

fn comparison() -> State {
    let mut view = View {
        place: Place::Step(200),
        tab: Some(Tab::Graph),
        is_side_by_side: true,
        shows_findings: true,
        trial: Trial {
            function: Some("@f".into()),
            arguments: vec!["1".into(), String::new(), "<i8 1, i8 2>".into()],
            global_size: "8,4".into(),
            local_size: "2".into(),
            ..Trial::default()
        },
        selection: Some(Selection { editor: Editor::LaterSource, first: 2, last: 300 }),
        ..View::default()
    };
    (view.filter.function, view.filter.hide_attributes) = (Some("@g".into()), true);
    State {
        later_source: Some(b"define i128 @f(i128 %x) {\n  ret i128 0\n}\n".to_vec()),
        title: "InstCombinePass on f".into(),
        stamp: Some(Stamp { version: "0.1.0".into(), hash: 0x0123_4567 }),
        view,
        ..sample()
    }
}

fn link_with_fields(fields: &[u8]) -> String {
    envelope::seal(deflate::compress(DICTIONARY, fields))
}

#[test]
fn states_round_trip_in_letters_digits_and_two_dashes() {
    let noise = |length| (0..length).map(|i: u32| (i.wrapping_mul(0x9e37_79b9) >> 13) as u8);
    let sized = (0..300).map(|length| State { source: noise(length).collect(), ..sample() });
    for state in sized.chain([State::default(), comparison()]) {
        let link = encode(&state);
        assert_eq!(link.replace(|c: char| c.is_ascii_alphanumeric(), ""), "--");
        assert!(!link.ends_with('-'));
        assert_eq!(decode(&link, LIMIT), Ok(state));
    }
}

#[test]
fn base62_holds_the_largest_group_of_each_length() {
    for length in 0..=29 {
        let bytes = vec![0xff; length];
        assert_eq!(base62::decode(base62::encode(&bytes).as_bytes()), Some(bytes));
    }
}

#[test]
fn surroundings_and_wrapping_are_ignored() {
    let link = encode(&sample());
    let (head, tail) = link.split_at(30);
    for text in [
        format!("#{link}"),
        format!("{LOCAL_URL}any/path?query#{link}"),
        format!("(<{LOCAL_URL}#{link}>)."),
        format!(" {head}\r\n  {tail}\n"),
        format!("{head}%20{tail}"),
    ] {
        assert_eq!(decode(&text, LIMIT), Ok(sample()), "{text}");
    }
}

#[test]
fn every_cut_is_called_a_cut() {
    let link = encode(&sample());
    for end in "v1".len()..link.len() {
        assert_eq!(decode(&link[..end], LIMIT), Err(Error::Truncated), "{}", &link[..end]);
    }
}

#[test]
fn every_changed_character_is_called_damage() {
    let link = encode(&sample());
    for at in "v1-".len()..link.len() {
        for wrong in ["0", "9", "z", "_", "é"] {
            let changed = format!("{}{wrong}{}", &link[..at], &link[at + 1..]);
            if changed != link {
                assert_eq!(decode(&changed, LIMIT), Err(Error::Damaged), "{changed}");
            }
        }
    }
}

#[test]
fn other_fragments_are_told_from_newer_formats() {
    for text in ["", "#", LOCAL_URL, "#verify", "v0-1-a", "#é"] {
        assert_eq!(decode(text, LIMIT), Err(Error::NotALink), "{text}");
    }
    assert_eq!(decode("#v3-anything", LIMIT), Err(Error::NewerFormat { version: 3 }));
}

#[test]
fn malformed_contents_under_a_good_checksum_are_damage() {
    let overlong = [0xff; 12];
    for fields in [&b"\x01"[..], b"\x01\x05ab", b"\x02\x01\xff", b"\x04\x01x", &overlong] {
        assert_eq!(decode(&link_with_fields(fields), LIMIT), Err(Error::Damaged), "{fields:?}");
    }
    assert_eq!(decode(&envelope::seal(b"not deflate".to_vec()), LIMIT), Err(Error::Damaged));
}

#[test]
fn the_limit_is_exact_for_the_source_and_bounds_the_other_fields() {
    let too_large = Err(Error::TooLarge { limit: 1000 });
    let with_source = |length| State { source: vec![b' '; length], ..sample() };
    assert_eq!(decode(&encode(&with_source(1000)), 1000), Ok(with_source(1000)));
    assert_eq!(decode(&encode(&with_source(1001)), 1000), too_large);
    let pair = |length| State { later_source: Some(vec![b' '; length]), ..with_source(400) };
    assert_eq!(decode(&encode(&pair(600)), 1000), Ok(pair(600)));
    assert_eq!(decode(&encode(&pair(601)), 1000), too_large);
    let long_pipeline = State { pipeline: " ".repeat(2 * ROOM_BESIDE_SOURCE), ..sample() };
    assert_eq!(decode(&encode(&long_pipeline), 1000), too_large);
}

#[test]
fn a_tab_or_an_editor_of_a_later_release_is_ignored() {
    let link = link_with_fields(b"\x09\x01\x63\x10\x03\x63\x01\x02\x0a\x02\x80\x01");
    assert_eq!(decode(&link, LIMIT), Ok(State::default()));
}

#[test]
fn a_saved_file_is_told_from_ir() {
    let link = encode(&sample());
    for file in
        [format!("{LOCAL_URL}#{link}\n"), format!("\u{feff}{link}\r\n"), format!(" #{link}")]
    {
        assert!(is_saved(file.as_bytes()), "{file}");
        assert_eq!(decode(&file, LIMIT), Ok(sample()));
    }
    for file in [format!("; {LOCAL_URL}#{link}"), format!(";{LOCAL_URL}#{link}"), "v1:".into()] {
        assert!(!is_saved(file.as_bytes()), "{file}");
    }
}

#[test]
fn a_stamp_follows_the_result_and_not_the_spelling() {
    let stamp = |source: &str, pipeline: &str| {
        Stamp::of(&State { source: source.into(), pipeline: pipeline.into(), ..State::default() })
    };
    let source = "define void @f(i8 %x) {\n  %y = add i8 %x, 1\n  call void @g()\n  ret void\n}\n";
    let seen = stamp(source, "dce");
    assert_eq!(seen.warning(&stamp(&source.replace('\n', " ; why\r\n"), "dce,verify")), None);
    for today in [stamp(source, ""), stamp(&source.replace("@g", "@h"), "dce"), stamp("x", "dce")] {
        assert!(seen.warning(&today).is_some());
    }
    let fence = "define void @f() {\n  fence seq_cst\n  ret void\n}\n";
    assert_ne!(stamp(fence, "igc-verify"), stamp(fence, "verify"));
}

#[test]
fn the_dictionary_is_frozen() {
    assert_eq!(crate::checksum::CRC32.checksum(DICTIONARY), 0x11b4e06e);
}

/// The files in `frozen/` are never edited: somebody has links like them.
#[test]
fn frozen_links_still_open() {
    let kernel = State {
        source: include_bytes!("frozen/v1-kernel.ll").to_vec(),
        pipeline: "expand-large-integers,igc-verify".into(),
        ..State::default()
    };
    let mut run = State { disable_undef_input: true, ..State::default() };
    (run.view.is_wrapped, run.view.trial.width) = (true, Some(17));
    run.view.trial.input = "@g = [f4 01] at 0x10\n".into();
    for (link, state) in [
        (include_str!("frozen/v2-run-input.link"), run),
        (include_str!("frozen/v1-empty.link"), State::default()),
        (include_str!("frozen/v1-kernel.link"), kernel.clone()),
        (include_str!("frozen/v2-kernel.link"), kernel),
        (include_str!("frozen/v2-every-field.link"), comparison()),
        (include_str!("frozen/v2-unknown-fields.link"), sample()),
        (include_str!("frozen/v1-every-field.link"), sample()),
        (include_str!("frozen/v1-unknown-fields.link"), sample()),
    ] {
        assert_eq!(decode(link, LIMIT), Ok(state), "{link}");
    }
}
