//! What a report says, in the words that both of its forms share.

use super::reasons::{Mark, quote};
use crate::review::{BundleChange, FileChange, Kind, Report, SettingChange};
use crate::text::diff::LineKind;
use crate::text::numbers::{counted, grouped, listed};

pub(super) struct Wording<'a> {
    pub report: &'a Report,
    pub mark: Mark,
}

pub(super) struct Section {
    pub title: &'static str,
    pub lines: Vec<String>,
}

/// A changed text, with the gated environment in which it changes, if it is a released one.
pub(super) type Text<'a> = (&'a FileChange, Option<&'a str>);

impl Wording<'_> {
    pub fn headline(&self) -> String {
        let report = self.report;
        let place = report
            .environment
            .as_ref()
            .map(|name| format!(" in {}", self.quote(name)))
            .unwrap_or_default();
        let agents = counted(
            report.agents.chunk_by(|a, b| a.agent == b.agent).count(),
            "agent",
        );
        match report.agents.len() {
            0 if !report.environments.is_empty() && !report.rollout.is_empty() => format!(
                "What ships in {} changes",
                self.names(&report.environments).join(", ")
            ),
            0 if self.overridden().next().is_some() => {
                "Bundles change only through overrides".to_owned()
            }
            0 => format!("No bundle changes{place}"),
            1 => format!("1 bundle changes{place}"),
            bundles => format!("{} of {agents} change{place}", counted(bundles, "bundle")),
        }
    }

    /// The edits to the sources, and then those to releases that say something else.
    pub fn texts(&self) -> Vec<Text<'_>> {
        let sources = &self.report.files;
        let known =
            foldhash::HashSet::from_iter(sources.iter().map(|it| (&it.path, it.text.to_string())));
        let released = self
            .report
            .rollout
            .iter()
            .flat_map(|it| it.files.iter().map(|file| (file, Some(&*it.environment))));
        sources
            .iter()
            .map(|file| (file, None))
            .chain(
                released.filter(|(file, _)| !known.contains(&(&file.path, file.text.to_string()))),
            )
            .collect()
    }

    pub fn file(&self, (file, environment): Text<'_>) -> String {
        let part = match (file.kind, &file.language) {
            (kind, Some(language)) if kind.of_item() == Kind::Instructions => {
                format!(", {kind} in {language},")
            }
            (_, Some(language)) if file.path == file.name => format!(" in {language}"),
            _ => String::new(),
        };
        let change = file.renamed_from.as_ref().map_or_else(
            || file.change.to_string(),
            |path| format!("renamed from {}", self.quote(path)),
        );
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
        let place = environment
            .map(|name| format!(" in {}", self.quote(name)))
            .unwrap_or_default();
        let is_one_of_several =
            !file.agents.is_empty() && file.kind.of_item() != Kind::Instructions;
        let agents = if is_one_of_several {
            format!(", for {}", listed(self.names(&file.agents)))
        } else {
            String::new()
        };
        format!(
            "{}{part} {change}{place}{lines}{agents}",
            self.quote(&file.path)
        )
    }

    pub fn setting(&self, change: &SettingChange) -> String {
        let [before, after] = [&change.before, &change.after].map(|text| {
            if text.is_empty() {
                "none".to_owned()
            } else {
                self.quote(text)
            }
        });
        format!("{}: {before} → {after}", change.key)
    }

    pub fn visible(&self) -> impl Iterator<Item = &BundleChange> {
        self.report
            .agents
            .iter()
            .filter(|bundle| !bundle.restricted)
    }

    pub fn overridden(&self) -> impl Iterator<Item = &BundleChange> {
        self.report
            .overridden
            .iter()
            .filter(|bundle| !bundle.restricted)
    }

    /// Each changed bundle with its agent's name. One that an override leaves as it is stands only
    /// once.
    pub fn bundles(&self) -> Vec<(String, &BundleChange)> {
        let usual = foldhash::HashSet::from_iter(
            self.visible()
                .map(|it| (&it.digest_before, &it.digest_after)),
        );
        let overridden = self
            .overridden()
            .filter(|it| !usual.contains(&(&it.digest_before, &it.digest_after)));
        self.visible()
            .map(|it| (self.quote(&it.agent), it))
            .chain(overridden.map(|it| (self.in_environment(it), it)))
            .collect()
    }

    pub fn in_environment(&self, bundle: &BundleChange) -> String {
        format!(
            "{} in {}",
            self.quote(&bundle.agent),
            self.quote(&bundle.environments.concat())
        )
    }

    pub fn names(&self, names: &[String]) -> Vec<String> {
        names.iter().map(|name| self.quote(name)).collect()
    }

    pub fn quote(&self, text: &str) -> String {
        quote(text, self.mark)
    }
}

/// Those that have something to say.
pub(super) fn sections<const N: usize>(all: [(&'static str, Vec<String>); N]) -> Vec<Section> {
    all.into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(title, lines)| Section { title, lines })
        .collect()
}
