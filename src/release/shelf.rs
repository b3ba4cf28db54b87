//! One copy of each text for all the releases that are made together. Hundreds of agents may hold it.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::store;
use crate::bundle::frozen::KeptText;
use crate::text::fingerprint::Fingerprint;

/// A text with its version.
pub(super) type Versioned = (String, Arc<KeptText>);

#[derive(Default)]
pub struct Shelf(Mutex<HashMap<Fingerprint, Versioned>>);

impl Shelf {
    pub(super) fn keep(&self, description: Option<&str>, body: &str) -> Versioned {
        let key = Fingerprint::of((description, body));
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().get(&key).cloned();
        known.unwrap_or_else(|| {
            let text = KeptText::new(description, body);
            let new = (store::version_of(&text), Arc::new(text));
            all().entry(key).or_insert(new).clone()
        })
    }
}
