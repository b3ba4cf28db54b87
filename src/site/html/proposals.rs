//! The changes that wait for a decision, each with the report that `proposal show` prints.

use serde::Serialize;

use super::diff::Diff;
use super::pager::{self, PROPOSALS, Step};
use crate::catalog::{Proposal, Verdict};
use crate::language::Language;
use crate::llm::Tokens;
use crate::markdown::Target;
use crate::name;
use crate::review::{BundleChange, Reason, Report};
use crate::site::context::{PageContext, Reference, Rendered};

const BUNDLES_SHOWN: usize = 30;

#[derive(Hash, Serialize)]
pub struct ProposalData<'a> {
    /// The proposal's id as one word of a shell command.
    command_id: String,
    file: Reference<'a>,
    lang: &'a Language,
    revision: usize,
    verdict: Option<Verdict>,
    rationale: &'a str,
    /// Each run has whether it is a web address.
    runs: Vec<(&'a str, bool)>,
    diffs: Vec<(&'a str, Diff<'a>)>,
    agents_reached: usize,
    /// The translations into these languages would go stale.
    stale: Vec<&'a Language>,
    impact: Vec<Change<'a>>,
    more_impact: usize,
}

#[derive(Hash, Serialize)]
struct Change<'a> {
    agent: Reference<'a>,
    language: &'a Language,
    environments: &'a [String],
    /// Each of these two has the count before, and the count after.
    every_turn: [Option<Tokens>; 2],
    on_demand: [Option<Tokens>; 2],
    /// The bundle would get the file in this other language.
    falls_back_to: Option<&'a Language>,
    over_budget: bool,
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
    let site = page.site;
    let proposals = PROPOSALS.part(site.view.proposals().zip(&site.reviews), number);
    let described = proposals.filter_map(|(proposal, report)| {
        // A review uses rayon, which would deadlock inside `get_or_init`, so it may be made twice.
        if report.get().is_none() {
            let _ = report.set(site.reviewer.review(proposal));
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
    // An override may be all that binds the file.
    let is_new = |it: &&BundleChange| {
        report
            .agents
            .iter()
            .all(|usual| usual.digest_after != it.digest_after)
    };
    let mut bundles: Vec<_> = report
        .agents
        .iter()
        .chain(report.overridden.iter().filter(is_new))
        .filter(|bundle| !bundle.restricted)
        .collect();
    bundles.sort_by_key(|it| &it.agent);
    Some(ProposalData {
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
        diffs: Diff::of_each(report.files.iter()),
        agents_reached: bundles.chunk_by(|a, b| a.agent == b.agent).count(),
        stale: report
            .stale_translations
            .iter()
            .map(|stale| &stale.language)
            .collect(),
        impact: bundles
            .iter()
            .take(BUNDLES_SHOWN)
            .filter_map(|bundle| change(page, report, bundle))
            .collect(),
        more_impact: bundles.len().saturating_sub(BUNDLES_SHOWN),
    })
}

fn change<'a>(
    page: &PageContext<'a>,
    report: &Report,
    bundle: &'a BundleChange,
) -> Option<Change<'a>> {
    let agent = page.site.view.agent(&bundle.agent)?;
    Some(Change {
        agent: page.agent_reference(agent),
        language: &bundle.language,
        environments: if report.agents.iter().any(|it| std::ptr::eq(it, bundle)) {
            &agent.environments
        } else {
            &bundle.environments
        },
        every_turn: [bundle.turn_before, bundle.turn_after],
        on_demand: [bundle.on_demand_before, bundle.on_demand_after],
        falls_back_to: bundle.reasons.iter().find_map(|reason| match reason {
            Reason::Language { after, .. } => Some(after),
            _ => None,
        }),
        over_budget: report
            .budgets
            .iter()
            .any(|it| it.over && it.agent == bundle.agent && it.language == bundle.language),
    })
}
