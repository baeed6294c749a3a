//! What passes can ask about a function. Nothing here changes one.

pub mod alias;
pub mod known_bits;
pub mod memory;
pub mod pointer;
pub mod range;

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
