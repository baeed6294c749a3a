use super::*;

const LIMIT: usize = 1 << 20;

fn sample() -> State {
    State {
        source: b"; caf\xe9\ndefine i128 @f(i128 %x) {\n  ret i128 %x\n}\n".to_vec(),
        pipeline: "expand-large-integers,igc-verify<strict>".into(),
        fragment: true,
        llvm_version: Some(14),
    }
}

fn link_with_fields(fields: &[u8]) -> String {
    envelope::seal(compress_to_vec(fields, COMPRESSION_LEVEL))
}

#[test]
fn states_round_trip_in_letters_digits_and_two_dashes() {
    let noise = |length| (0..length).map(|i: u32| (i.wrapping_mul(0x9e37_79b9) >> 13) as u8);
    let sized = (0..300).map(|length| State { source: noise(length).collect(), ..sample() });
    for state in sized.chain([State::default()]) {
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
    assert_eq!(decode("#v2-anything", LIMIT), Err(Error::NewerFormat { version: 2 }));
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
    let long_pipeline = State { pipeline: " ".repeat(2 * ROOM_BESIDE_SOURCE), ..sample() };
    assert_eq!(decode(&encode(&long_pipeline), 1000), too_large);
}

/// The files in `frozen/` are never edited: somebody has links like them.
#[test]
fn frozen_links_still_open() {
    let kernel = State {
        source: include_bytes!("frozen/v1-kernel.ll").to_vec(),
        pipeline: "expand-large-integers,igc-verify".into(),
        ..State::default()
    };
    for (link, state) in [
        (include_str!("frozen/v1-empty.link"), State::default()),
        (include_str!("frozen/v1-kernel.link"), kernel),
        (include_str!("frozen/v1-every-field.link"), sample()),
        (include_str!("frozen/v1-unknown-fields.link"), sample()),
    ] {
        assert_eq!(decode(link, LIMIT), Ok(state), "{link}");
    }
}
