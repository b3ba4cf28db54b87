//! What a change breaks or lowers.

use super::wording::{Section, Wording, sections};
use crate::catalog::layout::InputFolder;
use crate::review::{
    Break, Broken, BudgetCrossing, Guard, LoweredGuard, StaleTranslation, UnevenEdit,
};
use crate::text::numbers::{counted, grouped};

impl Wording<'_> {
    /// The most pressing come first.
    pub fn risks(&self) -> Vec<Section> {
        let report = self.report;
        let if_any = |count: usize, noun, line: &dyn Fn(String) -> String| {
            Vec::from_iter((count > 0).then(|| line(counted(count, noun))))
        };
        let settings = report.settings.iter().flat_map(|agent| {
            agent
                .settings
                .iter()
                .map(|change| format!("{}, {}", self.quote(&agent.agent), self.setting(change)))
        });
        let files = report
            .rollout
            .iter()
            .map(|it| it.restricted_files)
            .fold(report.restricted_files, usize::max);
        let withheld = [
            (files, "restricted file"),
            (report.restricted_agents, "restricted agent"),
        ];
        sections([
            (
                "The base did not build",
                if_any(report.base_errors, "error", &|errors| {
                    format!("It has {errors}, and is compared as far as it can be read")
                }),
            ),
            (
                "No longer restricted",
                if_any(report.disclosed, "text", &|texts| {
                    format!("{texts} that readers of this report could not see before")
                }),
            ),
            ("Breaks callers", self.breaks()),
            (
                "Guards lowered",
                report.guards.iter().map(|it| self.guard(it)).collect(),
            ),
            (
                "Budgets crossed",
                report.budgets.iter().map(|it| self.budget(it)).collect(),
            ),
            (
                "Translations made stale",
                report
                    .stale_translations
                    .iter()
                    .map(|it| self.stale(it))
                    .collect(),
            ),
            (
                "Edited in some languages only",
                report.uneven.iter().map(|it| self.uneven(it)).collect(),
            ),
            ("Agent settings", settings.collect()),
            (
                "Changed in katalog.yaml",
                self.names(&report.project_settings),
            ),
            (
                "Withheld",
                withheld
                    .into_iter()
                    .flat_map(|(count, noun)| {
                        if_any(count, noun, &|what| format!("changes to {what}"))
                    })
                    .collect(),
            ),
        ])
    }

    pub fn breaks(&self) -> Vec<String> {
        self.report
            .breaks
            .iter()
            .map(|it| self.broken(it))
            .collect()
    }

    fn broken(
        &self,
        Break {
            agent,
            what,
            environment,
        }: &Break,
    ) -> String {
        let named = |kind, name: &str, change| format!("the {kind} {} {change}", self.quote(name));
        let what = match what {
            Broken::AgentRemoved => "the agent is gone".to_owned(),
            Broken::LanguageRemoved(language) => named("language", language.as_str(), "is gone"),
            Broken::VariantRemoved(name) => named(
                "variant",
                name,
                "is gone, so who asks for it may get the base",
            ),
            Broken::VariableRemoved(name) => named("variable", name, "is gone"),
            Broken::VariableRequired(name) => named("variable", name, "now needs a value"),
            Broken::ToolAdded(name) => named("tool", name, "is new, and needs a function"),
            Broken::ToolRemoved(name) => named("tool", name, "is gone"),
            Broken::ToolParameters(name) => named("tool", name, "has other parameters"),
            Broken::HandoffAdded(id) => {
                let target = id
                    .as_ref()
                    .map_or("a restricted agent".to_owned(), |id| self.quote(id));
                format!("it now hands off to {target}, whose variables and tools it needs too")
            }
            Broken::OutputSchema => "its answers have another schema".to_owned(),
        };
        let place = environment
            .as_ref()
            .map(|name| format!(" in {}", self.quote(name)));
        format!("{}{}: {what}", self.quote(agent), place.unwrap_or_default())
    }

    fn budget(&self, crossing: &BudgetCrossing) -> String {
        let agent = if crossing.restricted {
            "A restricted agent".to_owned()
        } else {
            format!("{} ({})", self.quote(&crossing.agent), crossing.language)
        };
        let place = crossing
            .environment
            .as_ref()
            .map(|name| format!(" in {}", self.quote(name)))
            .unwrap_or_default();
        let limit = match (crossing.over, crossing.budget.map(grouped)) {
            (true, Some(budget)) => format!("over its budget of {budget}"),
            (false, Some(budget)) => format!("within its budget of {budget} again"),
            (_, None) => "and has no budget any more".to_owned(),
        };
        format!(
            "{agent}{place} starts a turn with {} tokens, {limit}",
            crossing.turn
        )
    }

    fn stale(&self, stale: &StaleTranslation) -> String {
        let path = self.quote(&stale.path);
        if InputFolder::Agents.holds(&stale.path.as_str().into()) {
            format!("{path} in {}", stale.language)
        } else {
            path
        }
    }

    fn uneven(&self, edit: &UnevenEdit) -> String {
        let [changed, unchanged] = [&edit.changed, &edit.unchanged]
            .map(|all| Vec::from_iter(all.iter().map(|it| it.as_str())).join(", "));
        format!(
            "{}, {}: edited in {changed}, but not in {unchanged}",
            self.quote(&edit.agent),
            edit.key
        )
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
            Guard::EvalRemoved { eval: Some(name) } => {
                format!("the eval {} is removed", self.quote(name))
            }
            Guard::EvalRemoved { eval: None } => "an eval is removed".to_owned(),
            Guard::GateOpened { environment } => format!(
                "{} no longer has releases, and gets every edit",
                self.quote(environment)
            ),
            Guard::EvalsOptional { environment } => {
                format!("{} no longer requires evals", self.quote(environment))
            }
            Guard::EvalsSkipped => "promoted without running its evals".to_owned(),
            Guard::Uncommitted => "promoted from edits that were not committed".to_owned(),
        };
        format!("{place}: {what}")
    }
}
