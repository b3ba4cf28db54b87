//! The paragraphs of all prose that reaches a model, each with its signature.

use std::ops::Range;

use rayon::prelude::*;
use similar::{DiffOp, DiffTag};
use xxhash_rust::xxh3::xxh3_64;

use crate::catalog::{Agent, Catalog, Text};
use crate::coding_tools::exported;
use crate::diagnostic::Location;
use crate::markdown::regions;
use crate::text::source::lines;

/// Shorter paragraphs coincide by chance.
const FEWEST_WORDS: usize = 15;
/// The share of word pairs that two copies have in common.
const LEAST_SIMILARITY: f64 = 0.6;
/// With two hashes a band, a pair at the least similarity is missed once in a thousand times.
pub const BANDS: usize = 16;

#[derive(Clone, Copy)]
enum Home<'a> {
    Text(&'a Text),
    Instructions(&'a Agent),
}

pub struct Paragraph<'a> {
    /// The same for all languages of one file or agent.
    pub owner: usize,
    home: Home<'a>,
    start: usize,
    text: &'a str,
    /// Sorted hashes of its word pairs.
    pairs: Vec<u32>,
    pub bands: [u64; BANDS],
}

pub fn paragraphs(catalog: &Catalog) -> Vec<Paragraph<'_>> {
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
        .map(|file| file.texts().map(|text| body(text)).collect());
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
    let owners: Vec<Vec<_>> = files.chain(skills).chain(agents).collect();
    let paragraphs = owners
        .par_iter()
        .enumerate()
        .flat_map_iter(|(owner, texts)| {
            texts.iter().flat_map(move |&(home, text)| {
                let spans = prose_spans(text).into_iter();
                spans.filter_map(move |span| Paragraph::new(owner, home, span.start, &text[span]))
            })
        });
    paragraphs.collect()
}

/// The stretches between blank lines, headings and code, which is alike by nature.
fn prose_spans(text: &str) -> Vec<Range<usize>> {
    let has_fences = text.contains("```") || text.contains("~~~");
    let code = if has_fences {
        regions::fenced_blocks(text)
    } else {
        Vec::new()
    };
    let (mut spans, mut start, mut end) = (Vec::new(), 0, 0);
    for line in lines(text).map(|(_, line)| line).chain([""]) {
        let content = line.trim();
        if content.is_empty() || content.starts_with('#') || regions::holds(&code, end) {
            spans.extend((start < end).then_some(start..end));
            start = end + line.len();
        }
        end += line.len();
    }
    spans
}

impl<'a> Paragraph<'a> {
    fn new(owner: usize, home: Home<'a>, start: usize, text: &'a str) -> Option<Self> {
        // Tags and addresses are markup, and would make unlike paragraphs look alike.
        let is_markup = |word: &str| {
            let mut signs = word.bytes().enumerate();
            signs.any(|(at, sign)| {
                matches!(sign, b'=' | b'<' | b'>') || sign == b':' && word[at..].starts_with("://")
            })
        };
        let lower = text.to_lowercase();
        let prose = lower.split_whitespace().filter(|word| !is_markup(word));
        let prose: Vec<_> = prose
            .map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()))
            .filter(|word| !word.is_empty())
            .map(|word| xxh3_64(word.as_bytes()))
            .collect();
        if prose.len() < FEWEST_WORDS {
            return None;
        }
        let pair = |words: &[u64]| (words[0].rotate_left(17) ^ words[1]) as u32;
        let mut pairs: Vec<_> = prose.windows(2).map(pair).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let min_hash = |seed: usize| {
            let multiplier = xxh3_64(&(seed as u64).to_le_bytes()) as u32 | 1;
            let hashes = pairs.iter().map(|pair| pair.wrapping_mul(multiplier));
            u64::from(hashes.min().unwrap_or_default())
        };
        let bands = std::array::from_fn(|band| min_hash(2 * band) << 32 | min_hash(2 * band + 1));
        Some(Self {
            owner,
            home,
            start,
            text,
            pairs,
            bands,
        })
    }

    pub fn resembles(&self, other: &Self) -> bool {
        let shared = self
            .pairs
            .iter()
            .filter(|pair| other.pairs.binary_search(pair).is_ok())
            .count();
        shared as f64 >= LEAST_SIMILARITY * (self.pairs.len() + other.pairs.len() - shared) as f64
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
        let changes = crate::text::diff::between_words(&old, &new);
        changes
            .into_iter()
            .find(|change| change.tag() != DiffTag::Equal)
    }
}
