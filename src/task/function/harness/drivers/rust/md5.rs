// The crate `md5` (RFC 1321).
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(pub [u8; 16]);

pub fn compute(data: impl AsRef<[u8]>) -> Digest {
    const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];
    let mut padded = [data.as_ref(), &[0x80]].concat();
    padded.resize((padded.len() + 8).div_ceil(64) * 64 - 8, 0);
    padded.extend((data.as_ref().len() as u64 * 8).to_le_bytes());
    let mut state = [0x67452301_u32, 0xefcdab89, 0x98badcfe, 0x10325476];
    for block in padded.chunks(64) {
        let [mut a, mut b, mut c, mut d] = state;
        for step in 0..64 {
            let mix = [b & c | !b & d, d & b | !d & c, b ^ c ^ d, c ^ (b | !d)][step / 16];
            let at = [step, 5 * step + 1, 3 * step + 5, 7 * step][step / 16] % 16 * 4;
            let word = u32::from_le_bytes(block[at..at + 4].try_into().unwrap());
            let sine = ((step as f64 + 1.0).sin().abs() * 2f64.powi(32)) as u32;
            let sum = a.wrapping_add(mix).wrapping_add(word).wrapping_add(sine);
            (a, b, c, d) = (d, b.wrapping_add(sum.rotate_left(SHIFTS[step / 16][step % 4])), b, c);
        }
        state = std::array::from_fn(|at| state[at].wrapping_add([a, b, c, d][at]));
    }
    Digest(std::array::from_fn(|at| state[at / 4].to_le_bytes()[at % 4]))
}

#[derive(Default)]
pub struct Context(Vec<u8>);

impl Context {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn consume(&mut self, data: impl AsRef<[u8]>) {
        self.0.extend(data.as_ref());
    }

    pub fn compute(self) -> Digest {
        compute(self.0)
    }
}

impl std::ops::Deref for Digest {
    type Target = [u8; 16];

    fn deref(&self) -> &[u8; 16] {
        &self.0
    }
}

impl fmt::LowerHex for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::LowerHex::fmt(self, out)
    }
}
