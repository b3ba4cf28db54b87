//! What the recorded usage says an agent could do better, and what that is worth.

use super::Subject;
use crate::bundle::Bundle;
use crate::catalog::{Agent, Catalog};
use crate::deployment::Deployments;
use crate::diagnostic::{Code, Diagnostic, Fix, Location};
use crate::name::shell_word;
use crate::text::numbers::{counted, dollars, grouped};
use crate::usage::{Readable, Reading, Traffic};

/// Fewer conversations or calls than this may be chance.
const ENOUGH: u64 = 100;
const ENOUGH_REQUESTS: u64 = 10;
const NEARLY_ALL: f64 = 0.8;
const LITTLE_CACHED: f64 = 0.2;

/// One agent's traffic in one environment.
struct Case<'a> {
    catalog: &'a Catalog,
    agent: &'a Agent,
    /// One of its bundles as the sources give it, which is what advice can change.
    bundle: &'a Bundle,
    traffic: &'a Traffic,
}

pub(super) fn from_usage(
    Subject {
        catalog,
        deployments,
        ..
    }: Subject<'_>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for agent in &catalog.agents {
        for traffic in catalog.settings.usage.of_agent(&agent.id) {
            let own = deployments
                .get(traffic.environment.as_deref())
                .of(&agent.id);
            let Some(bundle) = own.iter().find_map(|it| it.source.as_deref()) else {
                continue;
            };
            let case = Case {
                catalog,
                agent: &bundle.agent,
                bundle,
                traffic,
            };
            found.extend(
                case.linked_files()
                    .chain(case.unread_skills())
                    .chain(case.wanted_files()),
            );
            found.extend(
                case.missed_cache()
                    .into_iter()
                    .chain(case.unshipped(deployments)),
            );
        }
    }
    found
}

impl Case<'_> {
    fn linked_files(&self) -> impl Iterator<Item = Diagnostic> {
        self.agent.bindings.iter().filter_map(|binding| {
            self.bundle.entry(binding.file).filter(|it| !it.injected)?;
            let file = self.catalog.file(binding.file);
            let reading = self.enough(Readable::File, &file.name)?;
            let advice = match reading.reads {
                0 => self.never_read(&file.name, reading, file.original.path()),
                _ => self.often_read(
                    &file.name,
                    reading,
                    self.bundle.cost.of_file(binding.file)?.high,
                )?,
            };
            Some(
                advice
                    .about(file.original.path())
                    .at(self.catalog.in_manifest(&self.agent.path, &binding.span)),
            )
        })
    }

    fn unread_skills(&self) -> impl Iterator<Item = Diagnostic> {
        self.bundle.skills.iter().filter_map(|(_, skill)| {
            let reading = self
                .enough(Readable::Skill, &skill.name)
                .filter(|it| it.reads == 0)?;
            let advice = self.never_read(&skill.name, reading, skill.original.path());
            Some(advice.about(skill.original.path()))
        })
    }

    fn never_read(&self, name: &str, reading: Reading, path: &str) -> Diagnostic {
        let what = format!(
            "read `{name}` in none of {} conversations",
            number(reading.conversations)
        );
        self.note(Code::NeverReadFile, what).hint(format!(
            "a model chooses by the `description` in {path}: say there when to read it, or unbind it"
        ))
    }

    /// Each read takes one more call. Injected, the file is paid for in the conversations that do
    /// not need it, and in the call that would have asked for it.
    fn often_read(&self, name: &str, reading: Reading, tokens: usize) -> Option<Diagnostic> {
        let (sums, price) = (&self.traffic.sums, self.bundle.cost.model.as_ref()?.price?);
        let share = (reading.reads as f64 / reading.conversations as f64).min(1.0);
        let cached = sums.cached_share()?;
        let per_token =
            (price.cached.unwrap_or(price.input) * cached + price.input * (1.0 - cached)) / 1e6;
        let further_calls = sums.calls as f64 * (1.0 - share) + sums.conversations as f64 * share;
        let saved = sums.conversations as f64 * share * sums.usd_per_call()?
            - further_calls * tokens as f64 * per_token;
        let command = format!(
            "katalog bind {} {} --mode inject",
            shell_word(name),
            shell_word(&self.agent.id)
        );
        (share >= NEARLY_ALL && saved > 0.0).then(|| {
            let what = format!(
                "read `{name}` {} times in {} conversations; injecting it would save about {} a month",
                number(reading.reads),
                number(reading.conversations),
                dollars(self.traffic.per_month(saved))
            );
            self.note(Code::OftenReadFile, what).hint(format!("run `{command}`")).fix(Fix::Run { command })
        })
    }

    fn wanted_files(&self) -> impl Iterator<Item = Diagnostic> {
        let is_wanted = |(name, count): &(&String, &u64)| {
            **count >= ENOUGH_REQUESTS && self.catalog.find_file(name).is_none()
        };
        self.traffic.missing.iter().filter(is_wanted).map(|(name, &count)| {
            let wasted = self.traffic.sums.usd_per_call().map(|usd| {
                format!("; those calls cost about {} a month", dollars(self.traffic.per_month(usd * count as f64)))
            });
            let what = format!("asked {} times for `{name}`, which does not exist{}", number(count), wasted.unwrap_or_default());
            let command = format!("katalog new context {}", shell_word(name));
            self.note(Code::WantedFile, what)
                .hint(format!("run `{command}` and link it, or use that word in the description of the file that it means"))
                .fix(Fix::Run { command })
        })
    }

    fn missed_cache(&self) -> Option<Diagnostic> {
        let sums = &self.traffic.sums;
        let share = sums
            .cached_share()
            .filter(|it| *it < LITTLE_CACHED && sums.metered() >= ENOUGH)?;
        // The estimate knows that a short prompt, or one that is seldom sent, gains nothing.
        let month = self
            .bundle
            .cost
            .usage()?
            .per_month(self.traffic.per_month(sums.calls as f64) as usize)?;
        let saved = month.uncached - month.cached?;
        (saved > month.uncached / 2.0).then(|| {
            let what = format!(
                "got {:.0}% of its input from the cache; hitting that would save about {} a month",
                share * 100.0,
                dollars(saved * (1.0 - share))
            );
            self.note(Code::CacheMissed, what).hint(
                "send the bundle's request body or use a runtime library, and put nothing that varies in front of the prompt",
            )
        })
    }

    /// Where nothing is released, any edit would make the recorded digests old.
    fn unshipped(&self, deployments: &Deployments) -> Vec<Diagnostic> {
        let Some(environment) = self
            .traffic
            .environment
            .as_deref()
            .map(|it| deployments.get(Some(it)))
        else {
            return Vec::new();
        };
        let live = Vec::from_iter(
            environment
                .of(&self.agent.id)
                .iter()
                .filter_map(|it| it.live.as_ref()),
        );
        let old = self.traffic.digests.iter().filter(|it| {
            environment.is_gated
                && it.last == self.traffic.to
                && live.iter().all(|own| own.digest() != it.digest)
        });
        let note = |answered: &crate::usage::Answered| {
            let short = answered.short();
            let calls = counted(answered.calls as usize, "call");
            let what = format!(
                "answered {calls} with the digest {short}, up to the last day, which is not shipped there"
            );
            self.note(Code::UnshippedDigest, what).hint(format!(
                "deploy again, or read newer traces; `katalog log {}` says which release that is",
                shell_word(short)
            ))
        };
        old.filter(|it| it.calls >= ENOUGH_REQUESTS)
            .map(note)
            .collect()
    }

    fn enough(&self, kind: Readable, name: &str) -> Option<Reading> {
        self.traffic
            .reading(kind, name)
            .filter(|it| it.conversations >= ENOUGH)
    }

    fn note(&self, code: Code, what: String) -> Diagnostic {
        let Traffic {
            environment,
            from,
            to,
            made_up,
            ..
        } = self.traffic;
        let place = environment
            .as_ref()
            .map(|it| format!(" in `{it}`"))
            .unwrap_or_default();
        let label = if *made_up { ", made up" } else { "" };
        let message = format!("`{}`{place} {what} ({from} to {to}{label})", self.agent.id);
        Diagnostic::new(code, message).at(Location::file(&self.agent.path))
    }
}

fn number(count: u64) -> String {
    grouped(count as usize)
}
