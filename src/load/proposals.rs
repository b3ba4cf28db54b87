//! Reads `proposals/`. Each proposal is one Markdown file: settings in front, then the new text.

use std::sync::{Arc, OnceLock};

use super::Input;
use crate::catalog::layout::InputFolder;
use crate::catalog::{CarriedTranslation, Catalog, FileIndex, Outdated, Proposal, Verdict};
use crate::diagnostic::{self, Code, Diagnostic, Location};
use crate::language::Language;
use crate::text::source::Source;
use crate::yaml::front_matter::{self, FrontMatter};
use crate::yaml::{List, Reader, Spanned, record};

record! {
    struct ProposalSettings {
        schema: Spanned<usize>,
        file: Spanned<String>,
        language: Language,
        revision: usize,
        base: Spanned<String>,
        rationale: String,
        runs: List<String>,
        translations: List<TranslationSettings>,
        verdict: Verdict,
        /// The verdict is about the text with this SHA-256.
        checked: String,
    } else Reader::reject_key
}

record! {
    struct TranslationSettings {
        language: Language,
        base: String,
        text: String,
    } else Reader::reject_key
}

pub(super) fn read(input: &Input<'_>, catalog: &mut Catalog, diagnostics: &mut Vec<Diagnostic>) {
    let names = OnceLock::new();
    for file in input.under(InputFolder::Proposals) {
        if file.path.extension() != "md" || file.path.below_top().eq_ignore_ascii_case("README.md")
        {
            continue;
        }
        let mut found = Vec::new();
        let source = input
            .files
            .source(file)
            .map_err(|unread| found.push(unread))
            .ok();
        let names = names.get_or_init(|| FileIndex::new(&catalog.files));
        let proposal =
            source.and_then(|source| parse(Arc::new(source), catalog, names, &mut found));
        catalog.proposals.extend(proposal.map(Arc::new));
        diagnostics.append(&mut found);
    }
}

fn parse(
    source: Arc<Source>,
    catalog: &Catalog,
    names: &FileIndex,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Proposal> {
    let invalid = |message: &str| {
        Diagnostic::new(Code::InvalidValue, message)
            .at(Location::file(&source.path))
            .hint("delete it, and write it again with `katalog proposal new`")
    };
    let is_ours = |key: &str| ProposalSettings::KEYS.contains(&key);
    let FrontMatter::Closed { settings, rest } = front_matter::split(&source.text, is_ours) else {
        diagnostics.push(invalid("this proposal has no front matter"));
        return None;
    };
    let mut reader = Reader {
        source: &source,
        diagnostics,
    };
    let settings: ProposalSettings = reader.read(settings).unwrap_or_default();
    if let Some(schema) = settings
        .schema
        .as_ref()
        .filter(|schema| !(1..=Proposal::SCHEMA).contains(&schema.value))
    {
        let message = format!(
            "this katalog reads proposals up to schema {}",
            Proposal::SCHEMA
        );
        // A newer format has keys that this one does not know, and those are no errors of their
        // own.
        reader.diagnostics.clear();
        reader.report(
            &schema.span,
            Diagnostic::new(Code::InvalidValue, message).hint("update katalog"),
        );
    }
    if diagnostic::has_errors(reader.diagnostics) {
        return None;
    }
    let ProposalSettings {
        schema: Some(_),
        file: Some(name),
        language: Some(language),
        revision: Some(revision),
        base: Some(base),
        ..
    } = settings
    else {
        diagnostics.push(invalid(
            "a proposal needs `schema`, `file`, `language`, `revision` and `base`",
        ));
        return None;
    };
    let carried = |it: TranslationSettings| {
        let text = Source::new("", it.text?);
        Some(CarriedTranslation {
            language: it.language.filter(|own| *own != language)?,
            base: it.base?,
            text: text.text[text.body_from(0)].to_owned(),
        })
    };
    let translations = settings
        .translations
        .unwrap_or_default()
        .0
        .into_iter()
        .map(carried);
    let Some(translations) = translations.collect::<Option<Vec<_>>>() else {
        diagnostics.push(invalid(
            "each of a proposal's `translations` needs another `language`, a `base` and a `text`",
        ));
        return None;
    };
    let is_as_read = |id, language, base: &str| {
        let text = catalog.file(id).text_in(language);
        text.is_some_and(|it| it.sha256().eq_ignore_ascii_case(base.trim()))
    };
    let is_current = |id| {
        is_as_read(id, &language, &base.value)
            && translations
                .iter()
                .all(|it| is_as_read(id, &it.language, &it.base))
    };
    let target = names
        .find(&name.value)
        .filter(|id| catalog.file(*id).text_in(&language).is_some());
    let body_span = source.body_from(rest);
    let is_checked = settings.checked
        == Some(Proposal::hash_of(
            &source.text[body_span.clone()],
            &translations,
        ));
    let proposal = Proposal {
        id: source.path.below_top().strip_suffix(".md")?.to_owned(),
        file: match target {
            Some(id) if is_current(id) => Ok(id),
            Some(_) => Err(Outdated::Edited),
            None => Err(Outdated::Gone),
        },
        file_name: name.value,
        file_span: name.span.clone(),
        language,
        revision,
        base: base.value,
        rationale: settings.rationale.unwrap_or_default().trim().to_owned(),
        runs: settings.runs.unwrap_or_default().0,
        verdict: settings.verdict.filter(|_| is_checked),
        translations,
        body_span,
        source: source.clone(),
    };
    if let Err(outdated) = proposal.file {
        let hint = format!(
            "propose it again, or run `katalog proposal discard \"{}\" --revision {revision}`",
            proposal.id
        );
        let warning =
            Diagnostic::new(Code::OutdatedProposal, proposal.why_outdated(outdated)).hint(hint);
        reader.report(
            if outdated == Outdated::Gone {
                &name.span
            } else {
                &base.span
            },
            warning,
        );
    }
    Some(proposal)
}
