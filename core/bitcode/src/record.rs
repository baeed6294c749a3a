//! A record, and the ways in which its fields spell numbers.

use irpad_ir::{Align, ApInt, MAX_INT_WIDTH};

use crate::fault::{OrDamaged, Outcome, require};

const TOO_SHORT: &str = "a record is too short";

#[derive(Clone, Copy)]
pub struct Record<'r> {
    pub code: u32,
    /// In bytes from the start of the file.
    pub offset: usize,
    /// Those that have not been taken yet.
    pub fields: &'r [u64],
    pub blob: &'r [u8],
}

impl<'r> Record<'r> {
    #[inline]
    pub fn next(&mut self) -> Outcome<u64> {
        self.optional().or_damaged(TOO_SHORT)
    }

    #[inline]
    pub fn optional(&mut self) -> Option<u64> {
        self.fields.split_off_first().copied()
    }

    /// A field that older writers leave out.
    #[inline]
    pub fn next_or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    pub fn next_u32(&mut self) -> Outcome<u32> {
        u32::try_from(self.next()?).ok().or_damaged("a number is out of range")
    }

    pub fn next_bool(&mut self) -> Outcome<bool> {
        Ok(self.next()? != 0)
    }

    pub fn next_signed(&mut self) -> Outcome<i64> {
        self.next().map(signed)
    }

    pub fn take(&mut self, count: u64) -> Outcome<&'r [u64]> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.fields.split_off(..count).or_damaged(TOO_SHORT)
    }

    /// An integer in `count` words, each with its own sign.
    pub fn wide_int(&mut self, width: u64, count: u64) -> Outcome<ApInt> {
        let width = int_width(width)?;
        let bytes = self.take(count)?.iter().flat_map(|&word| signed(word).to_le_bytes());
        Ok(ApInt::from_le_bytes(width, &bytes.collect::<Vec<_>>()))
    }

    /// The bounds of a `ConstantRange`.
    pub fn range(&mut self, width: u64) -> Outcome<[ApInt; 2]> {
        if width > 64 {
            let counts = self.next()?;
            return Ok([
                self.wide_int(width, counts & 0xffff_ffff)?,
                self.wide_int(width, counts >> 32)?,
            ]);
        }
        let width = int_width(width)?;
        Ok([self.next_signed()?, self.next_signed()?].map(|bound| ApInt::from_i64(width, bound)))
    }

    /// A range of byte offsets.
    pub fn offsets(&mut self, width: u64) -> Outcome<(i64, i64)> {
        let [low, high] = self.range(width)?;
        low.to_i64().zip(high.to_i64()).or_damaged("an offset is out of range")
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// The rest, as a string.
    pub fn text(&self) -> Vec<u8> {
        text(self.fields)
    }
}

pub fn text(fields: &[u64]) -> Vec<u8> {
    fields.iter().map(|&field| field as u8).collect()
}

/// The sign is the lowest bit, and minus zero stands for the least number.
fn signed(field: u64) -> i64 {
    match (field & 1, (field >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}

pub fn int_width(field: u64) -> Outcome<u32> {
    require((1..=MAX_INT_WIDTH.into()).contains(&field), "an integer's width is out of range")?;
    Ok(field as u32)
}

pub fn address_space(field: u64) -> Outcome<u32> {
    require(field < 1 << 24, "an address space is out of range")?;
    Ok(field as u32)
}

/// One more than the logarithm, or zero for none.
pub fn alignment(field: u64) -> Outcome<Option<Align>> {
    require(field <= 33, "an alignment is out of range")?;
    Ok(Align::new((1 << field) >> 1))
}
