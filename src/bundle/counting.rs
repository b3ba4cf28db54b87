//! Counts a bundle, part by part.

use super::cost::{Cost, Part, PartKind};
use super::prompt::{Piece, PromptPartKind};
use super::{Bundle, Entry, rendering};
use crate::catalog::{AgentOrigin, PassageKind, Role, Settings, SkillFile, placeholders};
use crate::language::Language;
use crate::llm::{
    Basis, Counter, Depth, Model, Provider, RawCount, RequestFormat, Tokenizer, Tokens,
};

impl Bundle {
    pub(super) fn count(&self, settings: &Settings, counter: &Counter) -> Cost {
        let agent = &self.agent;
        let tokenizer = agent.tokenizer(settings);
        let mut every_turn = self.count_prompt(&tokenizer, counter);
        let tools = self.offered_tools();
        // A coding tool reads files by itself. Ours are only for serving its bundle.
        if !tools.is_empty() && !agent.origin.is_tool() {
            let provider = agent.provider().unwrap_or_default();
            let json = serde_json::to_string(&tools).expect("tools have texts for keys");
            let counted = counter.count(tokenizer.encoding(), &json);
            let mut tokens = tokenizer.measure(
                &rendering::tools(&tools, provider),
                &self.wording().language(),
                counter,
            );
            if agent.model.is_some() && provider != Provider::Other {
                tokens.basis = tokens.basis.max(Basis::Reconstructed);
            }
            every_turn.push(Part {
                kind: PartKind::Tools,
                tokens: Tokens { counted, ..tokens },
            });
        }
        if let Some(file) = &agent.runtime.output_schema {
            let tokens = tokenizer.measure(
                &file.value.schema.to_string(),
                &Language::english(),
                counter,
            );
            // No provider says how it shows a schema to its models.
            let tokens = Tokens {
                basis: tokens.basis.max(Basis::Estimate),
                ..tokens
            };
            every_turn.push(Part {
                kind: PartKind::OutputSchema,
                tokens,
            });
        }
        let examples = self.count_messages(&tokenizer, counter);
        every_turn.extend(examples.map(|tokens| Part {
            kind: PartKind::Messages,
            tokens,
        }));
        // A coding tool sends a prompt of its own, to which the frame belongs.
        let model = agent
            .model
            .as_deref()
            .filter(|_| agent.origin == AgentOrigin::Manifest);
        let added = model.map(|model| {
            added(
                model,
                &agent.apis(&settings.formats),
                !every_turn.is_empty(),
                !tools.is_empty(),
            )
        });
        every_turn.extend(added.filter(|it| it.high > 0).map(|tokens| Part {
            kind: PartKind::Provider,
            tokens,
        }));

        let budget = agent.budget.as_ref().or(settings.budget.as_ref());
        let mut cost = Cost {
            encoding: tokenizer.encoding(),
            tokenizer: tokenizer.name.clone(),
            model: agent.model.clone(),
            budget: budget.map(|budget| budget.value),
            turns_per_month: agent.turns_in(&self.language, &settings.usage),
            every_turn,
            on_demand: self.count_on_demand(&tokenizer, counter, counter.depth),
            compaction: agent.runtime.compact.as_ref().map(|tokens| tokens.value),
            ..Cost::default()
        };
        if agent.variables.is_some() || agent.inline.suffix.get(&self.language).is_some() {
            let layout = self.layout();
            let rest = &layout.prompt[layout.cache_end.unwrap_or(layout.prompt.len())..];
            cost.varying = tokenizer.measure(&self.sampled(rest), &self.language, counter);
            let suffix = layout
                .parts
                .iter()
                .find(|part| part.kind == PromptPartKind::Suffix);
            let above =
                &rest[..rest.len() - suffix.map_or(0, |part| layout.prompt.len() - part.start)];
            let lost: Vec<_> = above
                .split_inclusive('\n')
                .filter(|line| placeholders(line).next().is_none())
                .collect();
            cost.lost_to_variables = tokenizer.measure(&lost.concat(), &self.language, counter);
        }
        // The messages follow the mark at which the cache ends.
        cost.varying = cost.varying + examples.unwrap_or_default();
        cost.from_provider = self.on_file(settings, cost.estimate());
        cost
    }

    /// Each pair of messages is framed as the user's own and the start of its answer are.
    fn count_messages(&self, tokenizer: &Tokenizer, counter: &Counter) -> Option<Tokens> {
        let inline = &self.agent.inline;
        let frame = self.agent.model.as_ref().map(|it| it.overhead.frame(false));
        let messages = inline.messages.iter().filter_map(|(role, texts)| {
            let (language, text) = inline.delivered(texts, &self.language)?;
            let frame = frame.filter(|_| *role == Role::User).unwrap_or_default();
            Some(tokenizer.measure(&self.sampled(text), language, counter) + frame)
        });
        (!inline.messages.is_empty()).then(|| messages.sum())
    }

    /// All that the model can ask for, also where its cost has left that out.
    pub fn on_demand(&self, settings: &Settings, counter: &Counter) -> Tokens {
        let on_demand = self.count_on_demand(&self.agent.tokenizer(settings), counter, Depth::All);
        Cost {
            on_demand,
            ..Cost::default()
        }
        .on_demand_total()
    }

    fn count_on_demand(&self, tokenizer: &Tokenizer, counter: &Counter, depth: Depth) -> Vec<Part> {
        let counts_all = depth == Depth::All;
        let linked = self.linked().map(
            |Entry {
                 id, text, paths, ..
             }| {
                let counts = (counts_all || depth == Depth::Turns && !paths.is_empty())
                    .then(|| text.counts(tokenizer, counter));
                Part {
                    kind: PartKind::File(*id),
                    tokens: tokenizer.tokens(counts.unwrap_or_default(), &text.language),
                }
            },
        );
        let skills = self
            .skills
            .iter()
            .filter(|_| counts_all)
            .map(|(id, skill)| {
                let main = skill.delivered(&self.language);
                let texts = skill
                    .files
                    .iter()
                    .map(SkillFile::content)
                    .chain([main.body()]);
                let counts = sum(texts.map(|text| tokenizer.count(&[text], counter)));
                Part {
                    kind: PartKind::Skill(*id),
                    tokens: tokenizer.tokens(counts, &main.language),
                }
            });
        let extras = &self.agent.extras;
        let rules = extras
            .passages
            .iter()
            .filter(|it| it.kind == PassageKind::Exported && !it.globs.is_empty());
        let exported = [
            (
                PartKind::ExportedRules,
                Vec::from_iter(rules.map(|it| &it.text)),
            ),
            (PartKind::Exported, Vec::from_iter(&extras.exported_offers)),
        ];
        let exported = exported
            .into_iter()
            .filter(|(_, texts)| counts_all && !texts.is_empty())
            .map(|(kind, texts)| Part {
                kind,
                tokens: tokenizer.tokens(
                    sum(texts.iter().map(|it| tokenizer.count(&[it], counter))),
                    &self.language,
                ),
            });
        linked.chain(skills).chain(exported).collect()
    }

    /// The parts add up to the count of the whole prompt, as the framing is whatever the others
    /// leave.
    fn count_prompt(&self, tokenizer: &Tokenizer, counter: &Counter) -> Vec<Part> {
        let count = |text: &str| tokenizer.count(&[text], counter);
        let pieces = self.pieces();
        let mut parts = Vec::<(PartKind, RawCount, &Language)>::new();
        let mut groups = [PartKind::Repeats, PartKind::Exported, PartKind::SkillList]
            .map(|kind| (kind, Vec::new()));
        let [(_, repeats), (_, exported), (_, listed)] = &mut groups;
        for piece in &pieces {
            match piece {
                Piece::Instructions(text, language) => {
                    let own = count(&self.sampled(text));
                    match parts.iter_mut().find(|it| it.0 == PartKind::Instructions) {
                        Some((_, earlier, _)) => *earlier = earlier.plus(own),
                        None => parts.push((PartKind::Instructions, own, language)),
                    }
                }
                Piece::Suffix(text, language) => {
                    parts.push((PartKind::Suffix, count(&self.sampled(text)), language));
                }
                Piece::Opening(Entry { id, text, .. }) => parts.push((
                    PartKind::File(*id),
                    count(&self.sampled(text.body())),
                    &text.language,
                )),
                Piece::Preloaded(id, text) => {
                    parts.push((PartKind::Skill(*id), count(text), &self.language))
                }
                Piece::Block(Entry { id, text, .. }) | Piece::Sent(Entry { id, text, .. }, _) => {
                    parts.push((
                        PartKind::File(*id),
                        text.counts(tokenizer, counter),
                        &text.language,
                    ))
                }
                Piece::Repeated(entry, _) => repeats.push(entry.text.body()),
                Piece::Passage(passage) => match passage.kind {
                    PassageKind::Repeated => repeats.push(&*passage.text),
                    PassageKind::Listed => listed.push(&*passage.text),
                    PassageKind::Exported => exported.push(&*passage.text),
                },
                Piece::Frame(_) => {}
            }
        }
        for (kind, texts) in groups.iter().filter(|(_, texts)| !texts.is_empty()) {
            parts.push((*kind, tokenizer.count(texts, counter), &self.language));
        }
        let texts = pieces.iter().flat_map(|piece| {
            piece.stretches().map(|text| {
                if piece.takes_variables() && self.agent.variables.is_some() {
                    self.sampled(&text).into_owned().into()
                } else {
                    text
                }
            })
        });
        let texts: Vec<_> = texts.collect();
        let whole = tokenizer.count(&Vec::from_iter(texts.iter().map(|text| &**text)), counter);
        let known = sum(parts.iter().map(|(_, counts, _)| *counts));
        if let Some((_, largest, _)) = parts.iter_mut().max_by_key(|(_, counts, _)| counts.common) {
            // Two texts may share a token where they meet.
            *largest = largest.minus(known.minus(whole));
        }
        let extras = &self.agent.extras;
        for (_, counts, _) in parts.iter_mut().filter(|it| it.0 == PartKind::SkillList) {
            *counts = counts.minus(RawCount::both(extras.displaced));
        }
        let (framing, our_language) = (
            whole.minus(known).plus(extras.own_words),
            self.wording().language(),
        );
        if framing != RawCount::default() {
            parts.push((PartKind::Framing, framing, &our_language));
        }
        let part = |(kind, counts, language)| Part {
            kind,
            tokens: tokenizer.tokens(counts, language),
        };
        parts.into_iter().map(part).collect()
    }

    /// What `katalog.counts.json` says of this request, or of an earlier one of the same agent.
    fn on_file(&self, settings: &Settings, estimate: Tokens) -> Option<Tokens> {
        let model = self.agent.model.as_ref()?;
        let counts = settings.counts.of(&model.api_id);
        counts.clone().next()?;
        let request = self.counted_request()?.hash();
        let count = counts.clone().find(|count| count.request == request);
        let Some(count) = count else {
            // Each environment may have a count, and the nearest says most about this request.
            let own = counts.filter(|it| it.agent == self.agent.id && it.language == self.language);
            let nearest = own.min_by_key(|it| estimate.high.abs_diff(it.estimate[1] as usize));
            return Some(nearest?.calibrated(estimate));
        };
        // OpenAI counts a request to Responses, and Chat Completions adds more to tools.
        let mut tokens = count.measured(estimate);
        if self.agent.apis(&settings.formats) == [RequestFormat::OpenaiChat]
            && !self.offered_tools().is_empty()
        {
            let [responses, chat] =
                [false, true].map(|is_chat| model.overhead.tool_prompt(is_chat));
            tokens.low = (tokens.low + chat.low).saturating_sub(responses.high);
            tokens.high = (tokens.high + chat.high).saturating_sub(responses.low);
            tokens.basis = Basis::Estimate;
        }
        Some(tokens)
    }
}

/// Where the model may be called through two APIs, the range holds for both.
fn added(model: &Model, apis: &[RequestFormat], has_system: bool, has_tools: bool) -> Tokens {
    let apis = apis.iter().filter(|_| has_tools);
    let prompts = apis.map(|&api| model.overhead.tool_prompt(api == RequestFormat::OpenaiChat));
    model.overhead.frame(has_system) + prompts.reduce(Tokens::spanning).unwrap_or_default()
}

fn sum(all: impl Iterator<Item = RawCount>) -> RawCount {
    all.fold(RawCount::default(), RawCount::plus)
}
