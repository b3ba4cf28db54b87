//! Leaves one record of each call and of each read, however many instrumentors have seen it.

use foldhash::{HashMap, HashSet};

use super::spans::{Call, Labels, Node, Spans};
use crate::order::Order;

/// A longer line of ancestors goes round in a circle.
const DEEPEST: usize = 256;
/// The twin of a call is looked for among so many before it.
const NEAREST: usize = 64;

impl Spans {
    /// Drops what has ended after that time, and gives the number of such calls. The newest day sets
    /// the period, so one wrong clock would hide all else.
    pub fn drop_after(&mut self, unix_nanoseconds: u64) -> usize {
        let all = self.calls.len();
        self.calls.retain(|it| it.place.end <= unix_nanoseconds);
        self.reads.retain(|it| it.place.end <= unix_nanoseconds);
        all - self.calls.len()
    }

    pub(super) fn settle(&mut self) {
        self.nodes.sort_unstable_by_key(|it| it.key);
        self.nodes.dedup_by_key(|it| it.key);
        self.calls.sort_unstable_by_key(|it| it.place.key);
        self.calls.dedup_by_key(|it| it.place.key);
        self.date_logged_reads();
        self.keep_innermost_calls();
        self.merge_twins();
        self.keep_surest_reads();
    }

    /// The labels and the conversation of a span. The innermost one often has them only from above.
    pub(super) fn whose(&self, key: u64) -> (Labels, u64) {
        let (mut all, mut conversation) = (Labels::default(), 0);
        for node in self.line(key) {
            let own = self.labels[node.labels];
            // After a hand-off, the bundle that a span further up names is another agent's.
            if all.prompt == 0 && (all.agent == 0 || own.agent == 0 || own.agent == all.agent) {
                (all.prompt, all.digest, all.language) = (own.prompt, own.digest, own.language);
            }
            if all.agent == 0 {
                all.agent = own.agent;
            }
            if conversation == 0 {
                conversation = node.conversation;
            }
        }
        (all, conversation)
    }

    /// The span with this key, and then its ancestors.
    fn line(&self, key: u64) -> impl Iterator<Item = &Node> {
        let node =
            |key| Some(&self.nodes[self.nodes.binary_search_by_key(&key, |it| it.key).ok()?]);
        std::iter::successors(node(key), move |it| node(it.parent)).take(DEEPEST)
    }

    fn call_at(&self, key: u64) -> Option<usize> {
        self.calls
            .binary_search_by_key(&key, |it| it.place.key)
            .ok()
    }

    fn date_logged_reads(&mut self) {
        let mut reads = std::mem::take(&mut self.reads);
        for read in reads.iter_mut().filter(|it| it.place.end == 0) {
            read.place.end = self
                .call_at(read.place.key)
                .map_or(0, |at| self.calls[at].place.end);
        }
        reads.retain(|it| it.place.end > 0);
        self.reads = reads;
    }

    /// Of calls inside one another, the innermost with tokens is the real one.
    fn keep_innermost_calls(&mut self) {
        let mut is_kept = vec![true; self.calls.len()];
        for (at, call) in self.calls.iter().enumerate() {
            for outer in self
                .line(call.place.key)
                .skip(1)
                .filter_map(|it| self.call_at(it.key))
            {
                let is_only_outer = call.tokens.is_none() && self.calls[outer].tokens.is_some();
                is_kept[if is_only_outer { at } else { outer }] = false;
            }
        }
        self.keep_calls(is_kept);
    }

    /// Two instrumentors of one program may each make a trace of their own. Of such twins, the one
    /// that says more is kept.
    fn merge_twins(&mut self) {
        self.calls
            .sort_unstable_by_key(|it| (it.place.program, it.start, it.place.key));
        let (mut is_kept, mut is_paired) =
            (vec![true; self.calls.len()], vec![false; self.calls.len()]);
        for (at, call) in self.calls.iter().enumerate() {
            let mut earlier = (at.saturating_sub(NEAREST)..at).rev();
            if let Some(twin) =
                earlier.find(|&it| !is_paired[it] && are_twins(&self.calls[it], call))
            {
                let worth = |&it: &usize| {
                    let Call { tokens, place, .. } = self.calls[it];
                    let (labels, conversation) = self.whose(place.key);
                    (
                        tokens.is_some(),
                        labels.prompt != 0,
                        labels.agent != 0,
                        conversation != 0,
                    )
                };
                is_kept[std::cmp::min_by_key(at, twin, worth)] = false;
                (is_paired[at], is_paired[twin]) = (true, true);
            }
        }
        self.keep_calls(is_kept);
    }

    fn keep_calls(&mut self, is_kept: Vec<bool>) {
        let mut is_kept = is_kept.into_iter();
        self.calls.retain(|_| is_kept.next() == Some(true));
    }

    /// One read shows in the reply, in the tool's span and in a mark, so each program is taken at
    /// its word in one of these ways only.
    fn keep_surest_reads(&mut self) {
        let mut seen = HashSet::default();
        self.reads
            .retain(|it| seen.insert((it.place.key, it.evidence, it.kind, it.name)));
        let mut counts = HashMap::<_, usize>::default();
        for read in &self.reads {
            *counts
                .entry((
                    read.place.program,
                    read.kind,
                    read.evidence,
                    read.place.scope,
                ))
                .or_default() += 1;
        }
        let mut best = HashMap::default();
        for ((program, kind, evidence, scope), count) in counts {
            let own = (count, evidence, scope);
            best.entry((program, kind))
                .and_modify(|it| *it = own.max(*it))
                .or_insert(own);
        }
        self.reads.retain(|it| {
            let (_, evidence, scope) = best[&(it.place.program, it.kind)];
            (it.evidence, it.place.scope) == (evidence, scope)
        });
        self.reads.order_by_key(|it| it.place.end);
    }
}

/// `earlier` has started no later than `call`.
fn are_twins(earlier: &Call, call: &Call) -> bool {
    let counts = |it: &Call| it.tokens.map(|[input, _, _, output]| (input, output));
    let is_alike = || {
        counts(earlier)
            .zip(counts(call))
            .is_none_or(|(a, b)| a == b)
    };
    earlier.place.program == call.place.program
        && earlier.place.scope != call.place.scope
        && match (earlier.response, call.response) {
            (0, _) | (_, 0) => call.start <= earlier.place.end && is_alike(),
            (a, b) => a == b,
        }
}
