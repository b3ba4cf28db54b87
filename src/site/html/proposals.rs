//! The changes that wait for a decision, each with the report that `proposal show` prints.

use std::sync::Arc;

use serde::Serialize;

use super::impact::Impact;
use super::pager::{self, PROPOSALS, Step};
use crate::catalog::{Proposal, Verdict};
use crate::language::Language;
use crate::markdown::Target;
use crate::name;
use crate::review::Report;
use crate::site::context::{PageContext, Reference, Rendered};

#[derive(Hash, Serialize)]
pub struct ProposalData<'a> {
    id: &'a str,
    /// The proposal's id as one word of a shell command.
    command_id: String,
    file: Reference<'a>,
    lang: &'a Language,
    revision: usize,
    verdict: Option<Verdict>,
    rationale: &'a str,
    /// Each run has whether it is a web address.
    runs: Vec<(&'a str, bool)>,
    #[serde(flatten)]
    impact: Impact<'a>,
}

/// The list of all, where the home page cannot hold them.
pub fn page(page: &PageContext<'_>, number: usize) -> Rendered {
    #[derive(Hash, Serialize)]
    struct Proposals<'a> {
        proposals: Vec<ProposalData<'a>>,
        pager: Vec<Step>,
    }
    let pager = pager::steps(
        page,
        "proposals",
        number,
        PROPOSALS.parts(page.site.reviews.len()),
    );
    page.html(
        "proposals.html",
        page.own_head("proposals"),
        Proposals {
            proposals: part(page, number),
            pager,
        },
    )
}

pub fn part<'a>(page: &PageContext<'a>, number: usize) -> Vec<ProposalData<'a>> {
    reviewed(
        page,
        PROPOSALS.part(page.site.view.proposals().enumerate(), number),
    )
}

/// Each of `proposals` comes with its place among the view's.
pub fn reviewed<'a>(
    page: &PageContext<'a>,
    proposals: impl Iterator<Item = (usize, &'a Arc<Proposal>)>,
) -> Vec<ProposalData<'a>> {
    let described = proposals.filter_map(|(at, proposal)| {
        let report = &page.site.reviews[at];
        // A review uses rayon, which would deadlock inside `get_or_init`, so it may be made twice.
        if report.get().is_none() {
            let _ = report.set(page.site.reviewer.review(proposal));
        }
        describe(page, proposal, report.get()?)
    });
    described.collect()
}

fn describe<'a>(
    page: &PageContext<'a>,
    proposal: &'a Proposal,
    report: &'a Report,
) -> Option<ProposalData<'a>> {
    Some(ProposalData {
        id: &proposal.id,
        command_id: name::shell_word(&proposal.id),
        file: page.file_reference(page.site.view.file(proposal.file.ok()?)?),
        lang: &proposal.language,
        revision: proposal.revision,
        verdict: proposal.verdict,
        rationale: &proposal.rationale,
        runs: proposal
            .runs
            .iter()
            .map(|run| (&**run, Target::of(run) == Target::External))
            .collect(),
        impact: Impact::of(page, report),
    })
}
