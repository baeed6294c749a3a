//! The CRC-32 of zlib, from a table small enough for the page.

use crc::{CRC_32_ISO_HDLC, Crc};

pub static CRC32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
