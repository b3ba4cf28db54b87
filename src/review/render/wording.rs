//! What a report says, in the words that both of its forms share.

use super::reasons::{self, Mark, quote};
use crate::bundle::{Spend, totals};
use crate::catalog::layout::InputFolder;
use crate::catalog::{Eval, EvalTrigger};
use crate::review::{
    BundleChange, Change, FileChange, Guard, Kind, LoweredGuard, Report, Rollout, SettingChange,
    Shipment,
};
use crate::text::diff::LineKind;
use crate::text::numbers::{counted, dollars, grouped};

pub(super) const COLUMNS: [&str; 5] = [
    "Agent",
    "Language",
    "Prompt tokens",
    "Per 1,000 turns",
    "Why",
];

pub(super) struct Wording<'a> {
    pub report: &'a Report,
    pub mark: Mark,
}

pub(super) struct Section {
    pub title: &'static str,
    pub lines: Vec<String>,
}

impl Wording<'_> {
    pub fn headline(&self) -> String {
        let report = self.report;
        let place = report
            .environment
            .as_ref()
            .map(|name| format!(" in {}", self.quote(name)));
        let (bundles, place) = (report.agents.len(), place.unwrap_or_default());
        let agents = counted(self.by_agent().count(), "agent");
        match bundles {
            0 if !report.environments.is_empty() && !report.rollout.is_empty() => {
                let names: Vec<_> = report
                    .environments
                    .iter()
                    .map(|name| self.quote(name))
                    .collect();
                format!("What ships in {} changes", names.join(", "))
            }
            0 => format!("No bundle changes{place}"),
            1 => format!("1 bundle changes{place}"),
            _ => format!("{} of {agents} change{place}", counted(bundles, "bundle")),
        }
    }

    /// The cells under [`COLUMNS`].
    pub fn rows(&self) -> Vec<[String; 5]> {
        let row = |bundle: &BundleChange, agent: String| {
            [
                agent,
                bundle.language.to_string(),
                tokens(bundle.tokens_before, bundle.tokens_after),
                price(bundle.price_before, bundle.price_after),
                self.why(bundle),
            ]
        };
        let has_row = |it: &BundleChange| {
            self.visible().any(|base| {
                (&base.digest_before, &base.digest_after) == (&it.digest_before, &it.digest_after)
            })
        };
        let overridden = self
            .overridden()
            .filter(|it| !has_row(it))
            .map(|it| row(it, self.in_environment(it)));
        self.visible()
            .map(|it| row(it, self.quote(&it.agent)))
            .chain(overridden)
            .collect()
    }

    /// Those that have something to say, the most pressing first.
    pub fn sections(&self) -> Vec<Section> {
        let report = self.report;
        let budgets = report.budgets.iter().map(|crossing| {
            let agent = if crossing.restricted {
                "A restricted agent".to_owned()
            } else {
                format!("{} ({})", self.quote(&crossing.agent), crossing.language)
            };
            let limit = match (crossing.over, crossing.budget.map(grouped)) {
                (true, Some(budget)) => format!("over its budget of {budget}"),
                (false, Some(budget)) => format!("within its budget of {budget} again"),
                (_, None) => "and has no budget any more".to_owned(),
            };
            format!(
                "{agent} starts a turn with {} tokens, {limit}",
                crossing.turn
            )
        });
        let base_errors = (report.base_errors > 0).then(|| {
            let errors = counted(report.base_errors, "error");
            format!("It has {errors}, and is compared as far as it can be read")
        });
        let stale = report.stale_translations.iter().map(|stale| {
            let is_inline = InputFolder::Agents.holds(&stale.path.as_str().into());
            self.quote(&stale.path)
                + &if is_inline {
                    format!(" in {}", stale.language)
                } else {
                    String::new()
                }
        });
        let settings = report.settings.iter().flat_map(|agent| {
            let changes = agent.settings.iter();
            changes.map(|change| format!("{}, {}", self.quote(&agent.agent), self.setting(change)))
        });
        let entered = report.settings.iter().flat_map(|agent| &agent.environments);
        let reached = self.visible().flat_map(|bundle| &bundle.environments);
        let mut environments = crate::review::sorted(reached.chain(entered));
        environments.retain(|_| report.rollout.is_empty());
        let waiting = report
            .rollout
            .iter()
            .filter(|it| !it.waiting.is_empty())
            .map(|it| {
                let agents: Vec<_> = it.waiting.iter().map(|agent| self.quote(agent)).collect();
                format!("{}: {}", self.quote(&it.environment), agents.join(", "))
            });
        let uneven = report.uneven.iter().map(|edit| {
            let [changed, unchanged] = [&edit.changed, &edit.unchanged]
                .map(|all| Vec::from_iter(all.iter().map(|it| it.as_str())).join(", "));
            format!(
                "{}, {}: edited in {changed}, but not in {unchanged}",
                self.quote(&edit.agent),
                edit.key
            )
        });
        let disclosed = (report.disclosed > 0).then(|| {
            format!(
                "{} that readers of this report could not see before",
                counted(report.disclosed, "text")
            )
        });
        let promoted = report.settings.iter().flat_map(|agent| {
            agent
                .evals
                .iter()
                .map(|eval| self.eval(&agent.agent, "promoted", eval))
        });
        let due = self.evals(EvalTrigger::Change).into_iter().chain(promoted);
        let all = |names: &[String]| names.iter().map(|name| self.quote(name)).collect();
        let sections = [
            ("The base did not build", base_errors.into_iter().collect()),
            ("No longer restricted", disclosed.into_iter().collect()),
            (
                "Guards lowered",
                report
                    .guards
                    .iter()
                    .map(|guard| self.guard(guard))
                    .collect(),
            ),
            ("Budgets crossed", budgets.collect()),
            ("Cost per month", self.months()),
            ("Translations made stale", stale.collect()),
            ("Edited in some languages only", uneven.collect()),
            ("Agent settings", settings.collect()),
            ("Changed in katalog.yaml", all(&report.project_settings)),
            ("Evals to run now", due.collect()),
            (
                "Evals that wait for promotion",
                self.evals(EvalTrigger::Promotion),
            ),
            (
                "Reaches on merge",
                report
                    .rollout
                    .iter()
                    .flat_map(|it| self.on_merge(it))
                    .collect(),
            ),
            ("Waits for a promotion", waiting.collect()),
            ("Environments reached", all(&environments)),
            ("Owners to tell", all(&report.owners)),
            ("Withheld", self.withheld()),
        ];
        let sections = sections
            .into_iter()
            .map(|(title, lines)| Section { title, lines });
        sections
            .filter(|section| !section.lines.is_empty())
            .collect()
    }

    pub fn file(&self, file: &FileChange) -> String {
        let part = match (file.kind, &file.language) {
            (Kind::Suffix, Some(language)) => format!(", suffix in {language},"),
            (Kind::Instructions, Some(language)) => format!(", instructions in {language},"),
            (_, Some(language)) if file.path == file.name => format!(" in {language}"),
            _ => String::new(),
        };
        let lines = match (
            file.text.count(LineKind::Added),
            file.text.count(LineKind::Removed),
        ) {
            _ if file.text_withheld => {
                " (its text may have moved into or out of a restricted file, and is withheld)"
                    .to_owned()
            }
            (0, 0) => String::new(),
            (added, removed) => format!(" (+{} −{})", grouped(added), grouped(removed)),
        };
        format!("{}{part} {}{lines}", self.quote(&file.path), file.change)
    }

    pub fn setting(&self, change: &SettingChange) -> String {
        let (before, after) = (self.value(&change.before), self.value(&change.after));
        format!("{}: {before} → {after}", change.key)
    }

    fn visible(&self) -> impl Iterator<Item = &BundleChange> {
        self.report
            .agents
            .iter()
            .filter(|bundle| !bundle.restricted)
    }

    fn overridden(&self) -> impl Iterator<Item = &BundleChange> {
        self.report
            .overridden
            .iter()
            .filter(|bundle| !bundle.restricted)
    }

    fn in_environment(&self, bundle: &BundleChange) -> String {
        format!(
            "{} in {}",
            self.quote(&bundle.agent),
            self.quote(&bundle.environments.concat())
        )
    }

    fn by_agent(&self) -> impl Iterator<Item = &[BundleChange]> {
        self.report.agents.chunk_by(|a, b| a.agent == b.agent)
    }

    fn why(&self, bundle: &BundleChange) -> String {
        if bundle.change != Change::Modified {
            return format!("bundle {}", bundle.change);
        }
        reasons::marked(&bundle.reasons, self.mark)
    }

    fn evals(&self, when: EvalTrigger) -> Vec<String> {
        let mut lines = Vec::new();
        let promoted = self
            .report
            .settings
            .iter()
            .filter(|agent| !agent.evals.is_empty());
        let promoted: Vec<_> = promoted.map(|agent| &agent.agent).collect();
        let still_waits = |bundles: &&[BundleChange]| {
            when == EvalTrigger::Change || !promoted.contains(&&bundles[0].agent)
        };
        let overridden = self.report.overridden.chunk_by(|a, b| a.agent == b.agent);
        let overridden =
            overridden.filter(|it| self.visible().all(|base| base.agent != it[0].agent));
        for bundles in self.by_agent().chain(overridden).filter(still_waits) {
            let due = bundles
                .iter()
                .filter(|bundle| !bundle.restricted && !bundle.evals.is_empty());
            let mut languages = Vec::new();
            for bundle in due.clone() {
                let language = bundle.language.as_str();
                if !languages.contains(&language) {
                    languages.push(language);
                }
            }
            for bundle in due.take(1) {
                lines.extend(
                    bundle
                        .evals
                        .iter()
                        .filter(|eval| eval.when == when)
                        .map(|eval| self.eval(&bundle.agent, &languages.join(", "), eval)),
                );
            }
        }
        lines
    }

    fn eval(&self, agent: &str, occasion: &str, eval: &Eval) -> String {
        let [agent, name, run] = [agent, &eval.name, &eval.run].map(|text| self.quote(text));
        format!("{agent} ({occasion}), {name}: {run}")
    }

    /// The agents that the table explains are only named.
    fn on_merge(&self, rollout: &Rollout) -> Vec<String> {
        let environment = self.quote(&rollout.environment);
        let (mut named, mut lines) = (Vec::new(), Vec::new());
        for bundles in rollout
            .on_merge
            .chunk_by(|a, b| (&a.agent, a.change, &a.reasons) == (&b.agent, b.change, &b.reasons))
        {
            let Shipment {
                agent,
                change,
                reasons,
                ..
            } = &bundles[0];
            if !rollout.has_releases && self.visible().any(|it| it.agent == *agent) {
                named.push(self.quote(agent));
                continue;
            }
            let languages: Vec<_> = bundles.iter().map(|it| it.language.as_str()).collect();
            let why = if reasons.is_empty() {
                change.to_string()
            } else {
                reasons::marked(reasons, self.mark)
            };
            lines.push(format!(
                "{environment}: {} ({}), {why}",
                self.quote(agent),
                languages.join(", ")
            ));
        }
        named.dedup();
        named.extend(
            (rollout.restricted_agents > 0)
                .then(|| counted(rollout.restricted_agents, "restricted agent")),
        );
        lines.extend((!named.is_empty()).then(|| format!("{environment}: {}", named.join(", "))));
        lines
    }

    fn months(&self) -> Vec<String> {
        let signed =
            |amount: f64| format!("{}{}", if amount < 0.0 { "" } else { "+" }, dollars(amount));
        let line = |who: String, change: Spend| {
            let cached = change
                .cached
                .map(|cached| format!(", or {} with caching", signed(cached)));
            format!(
                "{who}: {}{}",
                signed(change.uncached),
                cached.unwrap_or_default()
            )
        };
        let usual = self.visible().map(|it| (self.quote(&it.agent), it));
        let all = usual.chain(self.overridden().map(|it| (self.in_environment(it), it)));
        let mut agents = totals(all.filter_map(|(who, it)| Some((who, it.monthly_change()?))));
        agents.retain(|_, change| {
            change.uncached != 0.0 || change.cached.is_some_and(|it| it != 0.0)
        });
        let total = self
            .report
            .usd_per_month
            .filter(|total| agents.len() > 1 && agents.values().all(|it| it != total))
            .map(|total| line("In all".to_owned(), total));
        total
            .into_iter()
            .chain(
                agents
                    .into_iter()
                    .map(|(agent, change)| line(agent, change)),
            )
            .collect()
    }

    fn withheld(&self) -> Vec<String> {
        let counts = [
            (self.report.restricted_files, "restricted file"),
            (self.report.restricted_agents, "restricted agent"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        counts
            .map(|(count, what)| format!("changes to {}", counted(count, what)))
            .collect()
    }

    fn value(&self, text: &str) -> String {
        match text {
            "" => "none".to_owned(),
            text => self.quote(text),
        }
    }

    pub fn quote(&self, text: &str) -> String {
        quote(text, self.mark)
    }

    fn guard(&self, guard: &LoweredGuard) -> String {
        let place = guard
            .path
            .as_ref()
            .map_or("something restricted".to_owned(), |path| self.quote(path));
        let what = match &guard.guard {
            Guard::Check {
                code,
                before,
                after,
            } => format!("the check `{code}` goes from {before} to {after}"),
            Guard::Credentials {
                pattern: Some(pattern),
            } => format!("credentials are allowed in {}", self.quote(pattern)),
            Guard::Credentials { pattern: None } => {
                "credentials are allowed in a further place".to_owned()
            }
            Guard::Access => "more teams may see it".to_owned(),
            Guard::PinnedAgain => "pinned again, text unchanged".to_owned(),
            Guard::PinRemoved => "its pin is removed, so it never goes stale".to_owned(),
        };
        format!("{place}: {what}")
    }
}

fn tokens(before: Option<usize>, after: Option<usize>) -> String {
    let difference = before
        .zip(after)
        .filter(|(before, after)| before != after)
        .map(|(before, after)| {
            let sign = if after > before { '+' } else { '−' };
            format!(" ({sign}{})", grouped(before.abs_diff(after)))
        });
    from_to(before.map(grouped), after.map(grouped)) + &difference.unwrap_or_default()
}

fn price(before: Option<Spend>, after: Option<Spend>) -> String {
    let uncached = |price: Spend| dollars(price.uncached);
    from_to(before.map(uncached), after.map(uncached))
}

fn from_to(before: Option<String>, after: Option<String>) -> String {
    let [before, after] = [before, after].map(|value| value.unwrap_or_else(|| "–".to_owned()));
    if before == after {
        after
    } else {
        format!("{before} → {after}")
    }
}
