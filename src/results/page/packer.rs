//! Writes data into the page, in elements that the script unpacks only when it needs them.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use crate::base::Fault;

/// Answers, or questions, in one element.
pub const CHUNK: usize = 256;
/// Above this many trials the data is compressed. Below it the file can be searched as text.
const PLAIN: usize = 2000;

pub struct Packer<'a> {
    put: &'a mut dyn FnMut(&str) -> Result<(), Fault>,
    compress: bool,
}

impl<'a> Packer<'a> {
    pub fn new(trials: usize, put: &'a mut dyn FnMut(&str) -> Result<(), Fault>) -> Self {
        Self { put, compress: trials > PLAIN }
    }

    pub fn pack(&mut self, id: &str, value: &impl Serialize) -> Result<(), Fault> {
        if !self.compress {
            return self.plain(id, value);
        }
        let json = serde_json::to_vec(value).map_err(Fault::new)?;
        let mut gzip = GzEncoder::new(Vec::new(), Compression::new(3));
        let packed = gzip.write_all(&json).and_then(|()| gzip.finish()).map_err(Fault::new)?;
        self.element("gzip", id, &BASE64_STANDARD.encode(packed))
    }

    /// As JSON that cannot end the `script` element around it, nor start a comment there.
    pub fn plain(&mut self, id: &str, value: &impl Serialize) -> Result<(), Fault> {
        let json = serde_json::to_string(value).map_err(Fault::new)?;
        self.element("json", id, &json.replace('<', "\\u003c"))
    }

    fn element(&mut self, kind: &str, id: &str, body: &str) -> Result<(), Fault> {
        (self.put)(&format!("<script type=\"application/{kind}\" id=\"{id}\">{body}</script>\n"))
    }
}
