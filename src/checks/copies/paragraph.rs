//! The paragraphs of all prose that reaches a model, each with its signature. The translations of
//! files are left out, since they repeat what their originals repeat.

use std::ops::Range;

use similar::{DiffOp, DiffTag};

use super::signature::{Signature, Words, are_alike};
use crate::catalog::{Agent, Catalog, Text};
use crate::coding_tools::exported;
use crate::diagnostic::Location;
use crate::markdown::regions;
use crate::parallel;
use crate::text::source::lines;

#[derive(Clone, Copy)]
enum Home<'a> {
    Text(&'a Text),
    Instructions(&'a Agent),
}

pub struct Paragraph<'a> {
    /// The same for all texts of one agent.
    pub owner: usize,
    home: Home<'a>,
    /// The text that it is from, and where it starts in that.
    pub whole: &'a str,
    pub start: usize,
    text: &'a str,
    pub signature: Signature,
}

/// Those of each owner.
pub fn paragraphs(catalog: &Catalog) -> Vec<Vec<Paragraph<'_>>> {
    fn body(text: &Text) -> (Home<'_>, &str) {
        (Home::Text(text), text.body())
    }
    // An exported copy has its source elsewhere, and a skill that is mirrored for several tools is
    // news only once it drifts.
    let is_written = |text: &Text| {
        !text.body().starts_with(exported::NOTICE)
            && !text
                .body()
                .starts_with(&format!("<!-- {}", exported::BEGIN))
    };
    let files = catalog
        .files
        .iter()
        .filter(|file| is_written(&file.original))
        .map(|file| vec![body(&file.original)]);
    let mut mirrored = foldhash::HashSet::default();
    let skills = catalog
        .skills
        .iter()
        .filter(|it| is_written(&it.original) && mirrored.insert((&it.name, it.original.body())));
    let skills = skills.map(|skill| vec![body(&skill.original)]);
    let agents = catalog.agents.iter().map(|agent| {
        let instructions = agent.inline.written_instructions();
        instructions
            .map(|(_, text)| (Home::Instructions(agent), text))
            .collect()
    });
    let owners = files.chain(skills).chain(agents);
    parallel::map(owners.enumerate(), |(owner, texts)| {
        let (mut words, mut own) = (Words::default(), Vec::new());
        for (home, whole) in texts {
            own.extend(spans(whole).into_iter().filter_map(|span| {
                let (start, text) = (span.start, &whole[span]);
                Some(Paragraph {
                    signature: Signature::of(text, &mut words)?,
                    owner,
                    home,
                    whole,
                    start,
                    text,
                })
            }));
        }
        own
    })
}

/// The stretches between blank lines, headings and what may be a fence.
fn spans(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start, mut end) = (Vec::new(), 0, 0);
    for line in lines(text).map(|(_, line)| line).chain([""]) {
        let content = line.trim_start();
        if content.is_empty() || ["#", "```", "~~~"].iter().any(|it| content.starts_with(it)) {
            spans.extend((start < end).then_some(start..end));
            start = end + line.len();
        }
        end += line.len();
    }
    spans
}

impl Paragraph<'_> {
    pub fn resembles(&self, other: &Self) -> bool {
        self.text == other.text || are_alike(self.text, other.text)
    }

    /// The bytes of the fenced blocks in the text that it is from. Code is alike by nature.
    pub fn code_around(&self) -> Vec<Range<usize>> {
        let has_fences = self.whole.contains("```") || self.whole.contains("~~~");
        if has_fences {
            regions::fenced_blocks(self.whole)
        } else {
            Vec::new()
        }
    }

    /// Without bullets and the marks of a quotation.
    pub fn words(&self) -> Vec<&str> {
        let words = self.text.lines().flat_map(|line| {
            let is_marker = |word: &&str| matches!(*word, "-" | "*" | "+" | ">");
            line.split_whitespace().skip_while(is_marker)
        });
        words.collect()
    }

    /// Its words, such that emphasis and the style of quotes make no difference.
    pub fn wording(&self) -> Vec<String> {
        let plain = |word: &str| word.replace(['*', '`', '\'', '"', '‘', '’', '“', '”', '„'], "");
        self.words().into_iter().map(plain).collect()
    }

    /// Where its word number `word` is.
    pub fn place(&self, catalog: &Catalog, word: usize) -> Location {
        let words = self.words();
        let word = words
            .get(word)
            .or(words.last())
            .copied()
            .unwrap_or(self.text);
        let at = word.as_ptr().addr() - self.text.as_ptr().addr();
        match self.home {
            Home::Text(text) => text.in_body(self.start + at..self.start + at + word.len()),
            // YAML has indented or folded the text, so it is looked for by the rest of its line.
            Home::Instructions(agent) => {
                let rest = self.text[at..].lines().next().unwrap_or_default();
                let manifest = catalog.manifests.get(&agent.path);
                let find = |needle| manifest.and_then(|manifest| manifest.text.find(needle));
                let start = find(rest).or_else(|| find(word)).unwrap_or_default();
                catalog.in_manifest(&agent.path, &(start..start + word.len()))
            }
        }
    }

    /// The first place where it says something else than `original`.
    pub fn drift_from(&self, original: &Self) -> Option<DiffOp> {
        let (old, new) = (original.wording(), self.wording());
        let [old, new] = [&old, &new].map(|words| Vec::from_iter(words.iter().map(String::as_str)));
        let changes = crate::text::diff::steps(&old, &new);
        changes
            .into_iter()
            .find(|change| change.tag() != DiffTag::Equal)
    }
}
