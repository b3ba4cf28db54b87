//! Holds the little that is needed of each span, since a trace spreads over lines and files.

use std::hash::Hash;
use std::io::{self, BufRead};

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::dialects::{Evidence, Facts};
use super::otlp::{self, Line};
use crate::parallel;
use crate::usage::Readable;

/// So many bytes of lines are parsed side by side.
const BATCH: usize = 8 << 20;
pub const LONGEST_LINE: usize = 64 << 20;

/// The number of a value among [`Numbered`] ones.
pub type Id = u32;

#[derive(Default)]
pub struct Spans {
    pub nodes: Vec<Node>,
    pub calls: Vec<Call>,
    pub reads: Vec<Read>,
    /// The programs whose traces show what is read.
    pub watched: HashSet<Id>,
    pub texts: Numbered<Option<String>>,
    pub labels: Numbered<Labels>,
    pub programs: Numbered<u64>,
}

/// Any span. Its `key` and those below are hashes of ids, of which 0 stands for none.
#[derive(Clone, Copy)]
pub struct Node {
    pub key: u64,
    pub parent: u64,
    pub conversation: u64,
    pub labels: Id,
}

/// What a span says of whose it is, as ids of texts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Labels {
    pub prompt: Id,
    pub agent: Id,
    pub digest: Id,
    pub language: Id,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub key: u64,
    pub trace: u64,
    pub end: u64,
    /// The process that has written it, and the instrumentor in that.
    pub program: Id,
    pub scope: Id,
}

pub struct Call {
    pub place: Place,
    pub start: u64,
    pub response: u64,
    pub model: Id,
    /// Input, cached, written to the cache, and output. Millions of calls have to fit in memory.
    pub tokens: Option<[u32; 4]>,
}

pub struct Read {
    pub place: Place,
    pub evidence: Evidence,
    pub kind: Readable,
    pub name: Id,
}

/// Each value once. The default value has the number 0.
pub struct Numbered<T> {
    pub all: Vec<T>,
    ids: HashMap<T, Id>,
}

pub enum Damage {
    NotJson(serde_json::Error),
    NotOtlp,
    TooLong,
}

/// A span or a log record, whose texts are still those of its line.
struct Parsed<'a> {
    node: Node,
    trace: u64,
    times: Option<(u64, u64)>,
    program: u64,
    scope: std::borrow::Cow<'a, str>,
    facts: Facts<'a>,
}

impl Spans {
    /// `skip` is told of each line that is left out, with its number.
    pub fn read(
        &mut self,
        input: &mut dyn BufRead,
        mut skip: impl FnMut(usize, Damage),
    ) -> io::Result<()> {
        let (mut bytes, mut number) = (Vec::new(), 0);
        loop {
            let mut lines = Vec::new();
            bytes.clear();
            while bytes.len() < BATCH {
                let start = bytes.len();
                match io::Read::take(&mut *input, LONGEST_LINE as u64)
                    .read_until(b'\n', &mut bytes)?
                {
                    0 => break,
                    LONGEST_LINE => {
                        input.skip_until(b'\n')?;
                        lines.push(None);
                    }
                    _ => lines.push(Some(start..bytes.len())),
                }
            }
            if lines.is_empty() {
                return Ok(());
            }
            for line in parallel::map(lines, |it| parse(&bytes[it.ok_or(Damage::TooLong)?])) {
                number += 1;
                match line {
                    Ok(spans) => spans.into_iter().for_each(|it| self.add(it)),
                    Err(damage) => skip(number, damage),
                }
            }
        }
    }

    fn add(
        &mut self,
        Parsed {
            node,
            trace,
            times,
            program,
            scope,
            facts,
        }: Parsed<'_>,
    ) {
        let mut text = |text: Option<&str>| text.map_or(0, |it| self.texts.id(Some(it.to_owned())));
        let (start, end) = times.unwrap_or_default();
        let place = Place {
            key: node.key,
            trace,
            end,
            program: self.programs.id(program),
            scope: text(Some(&scope)),
        };
        self.watched
            .extend(facts.is_watched.then_some(place.program));
        for (evidence, kind, name) in facts.reads {
            self.reads.push(Read {
                place,
                evidence,
                kind,
                name: text(Some(&name)),
            });
        }
        // A log record only adds the reply to its span.
        if times.is_none() {
            return;
        }
        let labels = self.labels.id(Labels {
            prompt: text(facts.prompt.as_deref()),
            agent: text(facts.agent.as_deref()),
            digest: text(facts.digest.as_deref()),
            language: text(facts.language.as_deref()),
        });
        self.nodes.push(Node { labels, ..node });
        if facts.is_call {
            let tokens = facts.tokens.map(|it| {
                [
                    it.input_tokens,
                    it.cached_tokens,
                    it.cache_write_tokens,
                    it.output_tokens,
                ]
                .map(|count| u32::try_from(count).unwrap_or(u32::MAX))
            });
            self.calls.push(Call {
                place,
                start,
                response: hash(facts.response.as_deref(), 0),
                model: text(facts.model.as_deref()),
                tokens,
            });
        }
    }
}

fn parse(line: &[u8]) -> Result<Vec<Parsed<'_>>, Damage> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    if line.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let line: Line<'_> = serde_json::from_slice(line).map_err(Damage::NotJson)?;
    let resources = line
        .resource_spans
        .or(line.resource_metrics.map(|_| Vec::new()));
    let mut all = Vec::new();
    for resource in resources.ok_or(Damage::NotOtlp)? {
        let about = resource.resource.attributes.iter();
        let program = about.fold(0, |sum, it| sum ^ xxh3_64(it.raw().as_bytes()));
        for scope in resource.scope_spans {
            for span in scope.spans.iter().chain(&scope.log_records) {
                let (facts, trace) = (Facts::of(&span.attributes), hash(Some(&span.trace_id), 0));
                let end = otlp::number(span.end_time_unix_nano);
                all.push(Parsed {
                    node: Node {
                        key: hash(Some(&span.span_id), trace),
                        parent: hash(span.parent_span_id.as_deref(), trace),
                        conversation: hash(facts.conversation.as_deref(), 0),
                        labels: 0,
                    },
                    trace,
                    times: end
                        .map(|end| (otlp::number(span.start_time_unix_nano).unwrap_or(end), end)),
                    program,
                    scope: scope.scope.name.clone(),
                    facts,
                });
            }
        }
    }
    Ok(all)
}

/// It ends up in the ledger, so it must be the same in every run.
pub fn hash(id: Option<&str>, seed: u64) -> u64 {
    let id = id.filter(|it| !it.is_empty());
    id.map_or(0, |it| xxh3_64_with_seed(it.as_bytes(), seed))
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn id(&mut self, value: T) -> Id {
        *self.ids.entry(value).or_insert_with_key(|value| {
            self.all.push(value.clone());
            self.all.len() as Id - 1
        })
    }
}

impl<T: Default + Eq + Hash> Default for Numbered<T> {
    fn default() -> Self {
        Self {
            all: vec![T::default()],
            ids: HashMap::from_iter([(T::default(), 0)]),
        }
    }
}

impl<T> std::ops::Index<Id> for Numbered<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.all[id as usize]
    }
}
