//! Bitcode that no LLVM of today writes: other producers', and small files that claim to be large.

use irpad_engine::{bitcode_release, disassemble};
use libtest_mimic::Trial;

use crate::trial;

const MODULE: u64 = 8;
const CONSTANTS: u64 = 11;
const FUNCTION: u64 = 12;
const IDENTIFICATION: u64 = 13;
const TYPES: u64 = 17;

/// Bits, in blocks whose abbreviation ids have two.
#[derive(Clone, Default)]
struct Stream(Vec<bool>);

impl Stream {
    fn fixed(mut self, value: u64, width: u32) -> Self {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
        self
    }

    fn vbr(self, value: u64, width: u32) -> Self {
        let more = 1 << (width - 1);
        match value < more {
            true => self.fixed(value, width),
            false => self.fixed(value | more, width).vbr(value / more, width),
        }
    }

    fn aligned(mut self) -> Self {
        self.0.resize(self.0.len().next_multiple_of(32), false);
        self
    }

    fn record(self, code: u64, fields: &[u64]) -> Self {
        let head = self.fixed(3, 2).vbr(code, 6).vbr(fields.len() as u64, 6);
        fields.iter().fold(head, |stream, &field| stream.vbr(field, 6))
    }

    fn block(self, id: u64, content: Self) -> Self {
        let content = content.fixed(0, 2).aligned().0;
        let head = self.fixed(1, 2).vbr(id, 8).vbr(2, 4).aligned();
        Self([head.fixed(content.len() as u64 / 32, 32).0, content].concat())
    }
}

fn stream() -> Stream {
    Stream::default()
}

/// A module in the format before string tables, whose first type is `i32`.
fn module(types: impl FnOnce(Stream) -> Stream) -> Stream {
    stream().record(1, &[1]).block(TYPES, types(stream().record(7, &[32])))
}

fn file(producer: &str, module: Stream) -> Vec<u8> {
    let name: Vec<u64> = producer.bytes().map(u64::from).collect();
    let bits = stream().block(IDENTIFICATION, stream().record(1, &name)).block(MODULE, module).0;
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    b"BC\xc0\xde".iter().copied().chain(bits.chunks(8).map(byte)).collect()
}

/// `@0 = global TYPE VALUE`, where value 0 is the variable itself.
fn variable(module: Stream, ty: u64, value: Option<u64>) -> Stream {
    module.record(7, &[ty, 2, value.map_or(0, |id| id + 1), 0, 0, 0])
}

fn is_refused(module: Stream, why: &str) {
    let error = disassemble(&file("LLVM22.1.0", module)).unwrap_err();
    assert!(error.contains(why), "{error}");
}

pub fn trials() -> Vec<Trial> {
    vec![
        trial("another producer is read, or else named", other_producers),
        trial("a type that doubles is refused", || {
            let doubling =
                |types| (0..60).fold(types, |it: Stream, id| it.record(18, &[0, id, id]));
            is_refused(variable(module(doubling), 60, None), "its text is over 500 times as long");
        }),
        trial("a constant that doubles or contains itself is refused", growing_constants),
        trial("a struct that contains itself is refused", || {
            is_refused(module(|types| types.record(20, &[0, 1])), "a struct contains itself");
        }),
        trial("a count that no bits back is refused", || {
            let endless = stream().fixed(3, 2).vbr(2, 6).vbr(1 << 50, 6);
            is_refused(endless, "a record runs past its block");
            let header =
                module(|types| types.record(21, &[0, 0])).record(8, &[1, 0, 0, 0, 0, 0, 0]);
            is_refused(header.block(FUNCTION, stream().record(1, &[1 << 31])), "number of blocks");
        }),
    ]
}

fn other_producers() {
    let plain = variable(module(|types| types), 0, None);
    for producer in ["LLVM4.0.1", "LLVM99.0.0git", "APPLE_1_1500.3.9.4_0"] {
        let readable = file(producer, plain.clone());
        assert_eq!(disassemble(&readable).unwrap(), "@0 = external global i32\n");
        assert_eq!(bitcode_release(&readable), None);
        let error =
            disassemble(&file(producer, module(|types| types.record(99, &[])))).unwrap_err();
        assert!(error.contains(&format!("from '{producer}' at byte")), "{error}");
        assert!(error.contains("unknown type record 99") && error.contains("llvm-dis"), "{error}");
    }
    assert_eq!(bitcode_release(&file("LLVM19.1.7-rust-1.85.0-stable", plain)), Some(19));
}

fn growing_constants() {
    let sum =
        |last, constants| variable(module(|it| it), 0, Some(last)).block(CONSTANTS, constants);
    let one = || stream().record(4, &[2]);
    let doubling = (1..60).fold(one(), |it, id| it.record(10, &[0, id, id]));
    is_refused(sum(60, doubling), "its text is over 500 times as long");
    let chain = (1..1000).fold(one(), |it, id| it.record(10, &[0, id, 1]));
    is_refused(sum(1000, chain), "nests more than 256 deep");
    is_refused(sum(1, stream().record(10, &[0, 1, 1])), "a constant contains itself");
}
