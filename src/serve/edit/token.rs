//! The secret by which a page shows that it was opened from this run's own address.

use std::io;

use subtle::ConstantTimeEq;

/// No page holds it, so that whoever can only read the pages cannot edit.
pub struct Token(String);

impl Token {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        Ok(Self(hex::encode(bytes)))
    }

    /// What ends the address that the user opens. A browser sends a fragment to nobody.
    pub fn fragment(&self) -> String {
        format!("#token={}", self.0)
    }

    pub(in crate::serve) fn is(&self, given: &str) -> bool {
        self.0.as_bytes().ct_eq(given.as_bytes()).into()
    }
}
