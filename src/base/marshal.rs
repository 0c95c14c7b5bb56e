//! Writes values for Python to read in one call, in version 2 of marshal's format.

#[derive(Default)]
pub struct Encoder(pub Vec<u8>);

impl Encoder {
    pub fn head(&mut self, tag: u8, length: usize) -> &mut Self {
        self.0.push(tag);
        self.0.extend((length as u32).to_le_bytes());
        self
    }

    /// The next `length` values are its elements.
    pub fn list(&mut self, length: usize) -> &mut Self {
        self.head(b'[', length)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.head(b'u', text.len()).0.extend(text.as_bytes());
        self
    }

    pub fn texts(&mut self, texts: &[impl AsRef<str>]) -> &mut Self {
        texts.iter().fold(self.list(texts.len()), |writer, text| writer.text(text.as_ref()))
    }

    pub fn optional(&mut self, text: Option<&str>) -> &mut Self {
        match text {
            Some(text) => return self.text(text),
            None => self.0.push(b'N'),
        }
        self
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.head(b's', bytes.len()).0.extend(bytes);
        self
    }

    pub fn blobs(&mut self, blobs: &[Vec<u8>]) -> &mut Self {
        blobs.iter().fold(self.list(blobs.len()), |writer, blob| writer.bytes(blob))
    }

    pub fn integer(&mut self, integer: u64) -> &mut Self {
        const BITS: u32 = 15;
        let digits = (u64::BITS - integer.leading_zeros()).div_ceil(BITS);
        let digit = |place| (integer >> (BITS * place) & ((1 << BITS) - 1)) as u16;
        self.head(b'l', digits as usize)
            .0
            .extend((0..digits).map(digit).flat_map(u16::to_le_bytes));
        self
    }

    pub fn number(&mut self, number: f64) -> &mut Self {
        self.0.push(b'g');
        self.0.extend(number.to_le_bytes());
        self
    }

    pub fn numbers(&mut self, numbers: &[f64]) -> &mut Self {
        numbers.iter().fold(self.list(numbers.len()), |writer, &number| writer.number(number))
    }

    pub fn flag(&mut self, flag: bool) -> &mut Self {
        self.0.push(if flag { b'T' } else { b'F' });
        self
    }
}
