//! The changes that wait for a decision.

use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::pager::{self, PROPOSALS, Step};
use super::{Reference, Rendered};
use crate::bundle::{Cost, Impact};
use crate::catalog::Proposal;
use crate::markdown::Target;
use crate::site::edition::Place;

const DIFF_BYTES: usize = 20_000;
const BUNDLES_SHOWN: usize = 30;

#[derive(Serialize)]
pub struct ProposalData<'a> {
    /// Its id as one word of a shell command.
    command_id: String,
    file: Reference<'a>,
    lang: &'a str,
    revision: usize,
    /// Whether its evals passed, if they were run on this text.
    passed: Option<bool>,
    rationale: &'a str,
    runs: Vec<Run<'a>>,
    diff: Vec<Line>,
    is_cut: bool,
    reach: String,
    impact: Vec<Change<'a>>,
    more_impact: Option<String>,
}

#[derive(Serialize)]
struct Run<'a> {
    text: &'a str,
    is_link: bool,
}

#[derive(Serialize)]
struct Line {
    /// `+`, `-`, a space, or `@` between hunks.
    sign: char,
    text: String,
}

#[derive(Serialize)]
struct Change<'a> {
    agent: Reference<'a>,
    language: &'a str,
    environments: &'a [String],
    /// Before and after.
    every_turn: [String; 2],
    on_demand: [String; 2],
    over_budget: bool,
}

/// The list of all, where the home page cannot hold them.
pub fn page(place: &Place<'_>, template: &str, number: usize) -> Rendered {
    #[derive(Serialize)]
    struct Proposals<'a> {
        proposals: Vec<ProposalData<'a>>,
        pager: Vec<Step>,
    }
    let pager = pager::steps(
        place,
        "proposals",
        number,
        PROPOSALS.parts(place.site.inventory.impacts.len()),
    );
    place.page(
        template,
        place.own_head("proposals"),
        &Proposals {
            proposals: part(place, number),
            pager,
        },
    )
}

pub fn part<'a>(place: &Place<'a>, number: usize) -> Vec<ProposalData<'a>> {
    let site = place.site;
    let proposals = PROPOSALS.part(site.view.proposals().zip(&site.inventory.impacts), number);
    let described = proposals.filter_map(|(proposal, impact)| {
        describe(
            place,
            proposal,
            impact.get_or_init(|| site.bundles.impact(proposal, &site.counter)),
        )
    });
    described.collect()
}

fn describe<'a>(
    place: &Place<'a>,
    proposal: &'a Proposal,
    impact: &'a [Impact],
) -> Option<ProposalData<'a>> {
    let file = place.site.view.file(proposal.file)?;
    let text = file.shown(&proposal.language);
    let (diff, is_cut) = diff(text.body(), proposal.body());
    let runs = proposal.runs.iter().map(|text| Run {
        text,
        is_link: Target::of(text) == Target::External,
    });
    let more = impact.len().saturating_sub(BUNDLES_SHOWN);
    Some(ProposalData {
        command_id: shell_word(&proposal.id),
        file: place.file_reference(file),
        lang: proposal.language.as_str(),
        revision: proposal.revision,
        passed: proposal.verdict.map(|verdict| verdict.passed()),

        rationale: &proposal.rationale,
        runs: runs.collect(),
        diff,
        is_cut,
        reach: place.locale.count(
            "count-reached",
            impact.chunk_by(|a, b| a.agent.id == b.agent.id).count(),
        ),
        impact: impact
            .iter()
            .take(BUNDLES_SHOWN)
            .map(|impact| change(place, impact))
            .collect(),
        more_impact: (more > 0).then(|| place.locale.count("count-more", more)),
    })
}

fn change<'a>(place: &Place<'a>, impact: &'a Impact) -> Change<'a> {
    let both = |part: fn(&Cost) -> _| {
        [&impact.before, &impact.after].map(|cost| place.locale.amount(part(cost)))
    };
    Change {
        agent: place.agent_reference(&impact.agent),
        language: impact.language.as_str(),
        environments: &impact.agent.environments,
        every_turn: both(Cost::turn),
        on_demand: both(Cost::on_demand_total),
        over_budget: impact.after.is_over_budget(),
    }
}

/// The changed lines with two around them, and whether some were left out for their length.
fn diff(before: &str, after: &str) -> (Vec<Line>, bool) {
    let (before, after) = (format!("{before}\n"), format!("{after}\n"));
    let diff = TextDiff::from_lines(&before, &after);
    let mut lines = Vec::new();
    let mut bytes = 0;
    for hunk in diff.grouped_ops(2) {
        if !lines.is_empty() {
            lines.push(Line {
                sign: '@',
                text: String::new(),
            });
        }
        for change in hunk
            .iter()
            .flat_map(|operation| diff.iter_changes(operation))
        {
            // Each line has its markup too.
            bytes += change.value().len() + 16;
            if bytes > DIFF_BYTES {
                return (lines, true);
            }
            let sign = match change.tag() {
                ChangeTag::Insert => '+',
                ChangeTag::Delete => '-',
                ChangeTag::Equal => ' ',
            };
            lines.push(Line {
                sign,
                text: change.value().trim_end_matches('\n').to_owned(),
            });
        }
    }
    (lines, false)
}

fn shell_word(text: &str) -> String {
    match text
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./".contains(c))
    {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
