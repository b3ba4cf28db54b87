//! Whom a change reaches, where, and with which evals.

use std::collections::BTreeMap;

use super::reasons;
use super::wording::{Section, Wording, sections};
use crate::catalog::{Eval, EvalTrigger};
use crate::language::Language;
use crate::review::{BundleChange, Change, Promotion, Reason, Rollout, sorted};
use crate::text::numbers::counted;

impl Wording<'_> {
    pub fn reach(&self) -> Vec<Section> {
        let report = self.report;
        let entered = report.settings.iter().flat_map(|agent| &agent.environments);
        let environments = sorted(
            self.visible()
                .flat_map(|bundle| &bundle.environments)
                .chain(entered)
                .filter(|_| report.rollout.is_empty()),
        );
        let waiting = report.rollout.iter().filter(|it| !it.waiting.is_empty());
        let waiting = waiting.map(|it| {
            format!(
                "{}: {}",
                self.quote(&it.environment),
                self.names(&it.waiting).join(", ")
            )
        });
        let bundles = self
            .bundles()
            .into_iter()
            .map(|(agent, it)| (agent, &it.language, self.why(it.change, &it.reasons)));
        let promotions = report.rollout.iter().flat_map(|it| {
            it.promotions
                .iter()
                .map(|promotion| self.promotion(&it.environment, promotion))
        });
        let moved = report.settings.iter().flat_map(|agent| {
            agent
                .evals
                .iter()
                .map(|eval| self.eval(&agent.agent, "promoted", eval))
        });
        sections([
            ("Agents reached", grouped(bundles)),
            (
                "Reaches on merge",
                report
                    .rollout
                    .iter()
                    .flat_map(|it| self.on_merge(it))
                    .collect(),
            ),
            ("Waits for a promotion", waiting.collect()),
            ("Environments reached", self.names(&environments)),
            ("Owners to tell", self.names(&report.owners)),
            ("Evals at the promotion", promotions.collect()),
            (
                "Evals to run now",
                self.evals(EvalTrigger::Change)
                    .into_iter()
                    .chain(moved)
                    .collect(),
            ),
            (
                "Evals that wait for promotion",
                self.evals(EvalTrigger::Promotion),
            ),
        ])
    }

    pub fn why(&self, change: Change, reasons: &[Reason]) -> String {
        if reasons.is_empty() {
            format!("bundle {change}")
        } else {
            reasons::marked(reasons, self.mark)
        }
    }

    /// The agents whose reasons are told above are only named.
    fn on_merge(&self, rollout: &Rollout) -> Vec<String> {
        let told = foldhash::HashSet::from_iter(
            self.visible()
                .filter(|_| !rollout.has_releases)
                .map(|it| &it.agent),
        );
        let (told, others): (Vec<_>, Vec<_>) = rollout
            .on_merge
            .iter()
            .partition(|it| told.contains(&it.agent));
        let mut named = self.names(&sorted(told.iter().map(|it| &it.agent)));
        named.extend(
            (rollout.restricted_agents > 0)
                .then(|| counted(rollout.restricted_agents, "restricted agent")),
        );
        let why = |change: Change, reasons: &[Reason]| {
            if reasons.is_empty() {
                change.to_string()
            } else {
                self.why(change, reasons)
            }
        };
        let mut lines = grouped(others.into_iter().map(|it| {
            (
                self.quote(&it.agent),
                &it.language,
                why(it.change, &it.reasons),
            )
        }));
        lines.extend((!named.is_empty()).then(|| named.join(", ")));
        lines
            .into_iter()
            .map(|line| format!("{}: {line}", self.quote(&rollout.environment)))
            .collect()
    }

    fn promotion(
        &self,
        environment: &str,
        Promotion {
            agent,
            commit,
            evals,
            is_rollback,
            ..
        }: &Promotion,
    ) -> String {
        let outcomes = [("passed", &evals.passed), ("skipped", &evals.skipped)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty());
        let outcomes = Vec::from_iter(
            outcomes.map(|(outcome, names)| format!("{} {outcome}", self.names(names).join(", "))),
        );
        let outcomes = if outcomes.is_empty() {
            "no eval ran".to_owned()
        } else {
            outcomes.join("; ")
        };
        let commit = commit
            .as_ref()
            .map(|commit| format!(" from {}", self.quote(commit)))
            .unwrap_or_default();
        let (environment, agent) = (self.quote(environment), self.quote(agent));
        if *is_rollback {
            format!("{environment}: {agent} is rolled back to its release{commit}; no eval ran now")
        } else {
            format!("{environment}: {agent}{commit}, {outcomes}")
        }
    }

    fn evals(&self, when: EvalTrigger) -> Vec<String> {
        let has_moved = |id: &String| {
            self.report
                .settings
                .iter()
                .any(|it| it.agent == *id && !it.evals.is_empty())
        };
        let mut languages = BTreeMap::<_, (&Eval, Vec<_>)>::new();
        for BundleChange {
            agent,
            language,
            evals,
            ..
        } in self.visible().chain(self.overridden())
        {
            for (at, eval) in evals.iter().enumerate().filter(|(_, it)| {
                it.when == when
                    && it.line(language).is_some()
                    && (when == EvalTrigger::Change || !has_moved(agent))
            }) {
                let (_, known) = languages
                    .entry((agent, at, eval.command()))
                    .or_insert((eval, Vec::new()));
                known.extend((!known.contains(&language.as_str())).then_some(language.as_str()));
            }
        }
        languages
            .into_iter()
            .map(|((agent, ..), (eval, languages))| self.eval(agent, &languages.join(", "), eval))
            .collect()
    }

    fn eval(&self, agent: &str, occasion: &str, eval: &Eval) -> String {
        let [agent, name] = [agent, &eval.name].map(|text| self.quote(text));
        let run = eval
            .command()
            .map_or("a saved question".to_owned(), |it| self.quote(it));
        format!("{agent} ({occasion}), {name}: {run}")
    }
}

/// One line for all agents that change for the same reasons in the same languages.
pub(super) fn grouped<'a>(
    bundles: impl Iterator<Item = (String, &'a Language, String)>,
) -> Vec<String> {
    let mut languages = BTreeMap::<_, Vec<_>>::new();
    bundles.for_each(|(agent, language, why)| {
        languages
            .entry((agent, why))
            .or_default()
            .push(language.as_str())
    });
    let mut agents = BTreeMap::<_, Vec<_>>::new();
    languages.into_iter().for_each(|((agent, why), languages)| {
        agents.entry((why, languages)).or_default().push(agent)
    });
    let lines = agents.into_iter().flat_map(|((why, languages), agents)| {
        Vec::from_iter(
            agents
                .chunks(AGENTS_IN_A_LINE)
                .map(|agents| format!("{} ({}), {why}", agents.join(", "), languages.join(", "))),
        )
    });
    sorted(&Vec::from_iter(lines))
}

/// A comment cuts a long list between its lines.
const AGENTS_IN_A_LINE: usize = 20;
