//! Takes the prompt of a built bundle apart again.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

use super::prompt::{TAG, opening_tag};
use super::{BundleJson, ContextJson, Wording};

impl<'a> BundleJson<'a> {
    /// The prompt up to the first thing that katalog adds.
    pub fn instructions(&self) -> &str {
        let wording = Wording::of(&self.language);
        let wrapper = format!("<{TAG}s>\n");
        let ours = [
            wording.reference,
            wording.linked,
            wording.skills,
            "<skill name=\"",
            &wrapper,
        ];
        let prompt = &*self.prompt;
        let mut lines = std::iter::once(0).chain(prompt.match_indices('\n').map(|(at, _)| at + 1));
        let end = lines.find(|&at| ours.iter().any(|start| prompt[at..].starts_with(start)));
        prompt[..end.unwrap_or(prompt.len())].trim_end()
    }

    /// Each file with its body.
    pub fn bodies(&self) -> impl Iterator<Item = (&ContextJson<'a>, Cow<'_, str>)> {
        // Searching on from the last block keeps a tag that a body quotes from being taken for one.
        let mut rest = &self.prompt[self.instructions().len()..];
        self.context.iter().filter_map(move |file| {
            if let Some(content) = &file.content {
                return Some((file, Cow::from(&**content)));
            }
            let (_, block) = rest.split_once(&opening_tag(&file.name, file.format))?;
            let (body, after) = block.split_once(&format!("\n</{TAG}>"))?;
            rest = after;
            Some((file, restored(body, &file.sha256)))
        })
    }
}

/// A body may hold the defused form of its own accord, so its hash decides.
fn restored<'t>(body: &'t str, sha256: &str) -> Cow<'t, str> {
    let defused = format!("<\\/{TAG}");
    match body.contains(&defused) && hex::encode(Sha256::digest(body)) != sha256 {
        true => body.replace(&defused, &format!("</{TAG}")).into(),
        false => body.into(),
    }
}
