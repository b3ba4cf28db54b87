//! Reads `proposals/`. Each proposal is one Markdown file: settings in front, then the new text.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::front_matter::{self, FrontMatter};
use super::walk::{self, Found};
use crate::catalog::{Catalog, FileId, FileIndex, Proposal, Verdict};
use crate::diagnostic::{self, Code, Diagnostic, Location};
use crate::language::Language;
use crate::source::Source;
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
        verdict: Verdict,
        /// The SHA-256 of the text that the verdict is about.
        checked: String,
    } else Reader::reject_key
}

/// A proposal as its file has it, whether or not it can still be applied.
#[derive(Debug, Clone)]
pub struct StoredProposal {
    /// Its path under `proposals/`, without `.md`.
    pub id: String,
    /// The name of the context file.
    pub file: Spanned<String>,
    pub language: Language,
    pub revision: usize,
    /// The SHA-256 of the body that it was written against.
    pub base: Spanned<String>,
    pub rationale: String,
    pub runs: Vec<String>,
    /// `None` unless the evals were run on this very text.
    pub verdict: Option<Verdict>,
    pub source: Arc<Source>,
    body_span: Range<usize>,
}

/// Why a proposal can no longer be applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outdated {
    Gone,
    Edited(FileId),
}

/// Only proposals that can be applied join the catalogue. The text of any other may be that of a
/// file that was restricted, and there is no telling any more.
pub(super) fn read(found: &[Found], catalog: &mut Catalog, diagnostics: &mut Vec<Diagnostic>) {
    let stored = read_all(found, diagnostics);
    if stored.is_empty() {
        return;
    }
    let names = FileIndex::new(&catalog.files);
    for stored in stored {
        match stored.resolve(catalog, &names) {
            Ok(proposal) => catalog.proposals.push(Arc::new(proposal)),
            Err(outdated) => diagnostics.push(stored.warning(outdated)),
        }
    }
}

/// Every readable proposal of the project in `root`, sorted by path.
pub fn stored_proposals(root: &Path) -> Vec<StoredProposal> {
    let wanted = |path: &str| {
        path.split('/').next() == Some(StoredProposal::FOLDER) && !super::root::is_litter(path)
    };
    // What is wrong with the others is for `load` to report.
    let mut diagnostics = Vec::new();
    let found = walk::walk(
        root,
        wanted,
        walk::MOST_INPUT_FILES,
        &mut BTreeSet::new(),
        &mut diagnostics,
    );
    read_all(&found, &mut diagnostics)
}

fn read_all(found: &[Found], diagnostics: &mut Vec<Diagnostic>) -> Vec<StoredProposal> {
    let is_proposal = |file: &&Found| {
        file.path.ends_with(".md") && !file.path.eq_ignore_ascii_case("proposals/README.md")
    };
    let read = |file: &Found| {
        let source = super::read::source(file).map_err(|unreadable| vec![unreadable]);
        (source.and_then(StoredProposal::parse))
            .map_err(|mistakes| diagnostics.extend(mistakes))
            .ok()
    };
    found.iter().filter(is_proposal).filter_map(read).collect()
}

impl StoredProposal {
    pub const FOLDER: &str = "proposals";
    /// The version of the file format.
    pub const SCHEMA: usize = 1;

    pub fn parse(source: Source) -> Result<Self, Vec<Diagnostic>> {
        let invalid = |message: &str| {
            Diagnostic::new(Code::InvalidValue, message)
                .at(Location::file(&source.path))
                .hint("delete it, and write it again with `katalog proposal new`")
        };
        let is_ours = |key: &str| ProposalSettings::KEYS.contains(&key);
        let FrontMatter::Closed { settings, rest } = front_matter::split(&source.text, is_ours)
        else {
            return Err(vec![invalid("this proposal has no front matter")]);
        };
        let mut mistakes = Vec::new();
        let mut reader = Reader {
            source: &source,
            diagnostics: &mut mistakes,
        };
        let settings: ProposalSettings = reader.read(settings).unwrap_or_default();
        if let Some(schema) = &settings.schema
            && schema.value != Self::SCHEMA
        {
            let message = format!("this katalog reads proposals of schema {}", Self::SCHEMA);
            let unknown = Diagnostic::new(Code::InvalidValue, message)
                .at(Location::span(&source, schema.span.clone()));
            return Err(vec![unknown.hint("update katalog")]);
        }
        if diagnostic::has_errors(&mistakes) {
            return Err(mistakes);
        }
        let ProposalSettings {
            schema: Some(_),
            file: Some(file),
            language: Some(language),
            revision: Some(revision),
            base: Some(base),
            rationale,
            runs,
            verdict,
            checked,
        } = settings
        else {
            let message = "a proposal needs `schema`, `file`, `language`, `revision` and `base`";
            return Err(vec![invalid(message)]);
        };
        let (_, name) = source.path.split_once('/').unwrap_or_default();
        let body_span = source.body_from(rest);
        let is_checked =
            |_: &_| checked == Some(hex::encode(Sha256::digest(&source.text[body_span.clone()])));
        Ok(Self {
            verdict: verdict.filter(is_checked),
            id: name.strip_suffix(".md").unwrap_or(name).to_owned(),
            file,
            language,
            revision,
            base,
            rationale: rationale.unwrap_or_default().trim().to_owned(),
            runs: runs.unwrap_or_default().0,
            body_span,
            source: Arc::new(source),
        })
    }

    pub fn body(&self) -> &str {
        &self.source.text[self.body_span.clone()]
    }

    /// Ties it to its file. `names` is the index of the catalogue's files.
    pub fn resolve(&self, catalog: &Catalog, names: &FileIndex) -> Result<Proposal, Outdated> {
        let file = names.find(&self.file.value).ok_or(Outdated::Gone)?;
        let text = catalog.file(file).text_in(&self.language);
        let base = text.ok_or(Outdated::Gone)?.sha256();
        if !base.eq_ignore_ascii_case(self.base.value.trim()) {
            return Err(Outdated::Edited(file));
        }
        Ok(Proposal {
            id: self.id.clone(),
            file,
            language: self.language.clone(),
            revision: self.revision,
            base: base.to_owned(),
            rationale: self.rationale.clone(),
            runs: self.runs.clone(),
            verdict: self.verdict,
            source: self.source.clone(),
            body_span: self.body_span.clone(),
        })
    }

    fn warning(&self, outdated: Outdated) -> Diagnostic {
        let (name, language) = (&self.file.value, &self.language);
        let (message, span) = match outdated {
            Outdated::Gone => (
                format!("there is no file `{name}` in `{language}` any more"),
                &self.file.span,
            ),
            Outdated::Edited(_) => (
                format!("`{name}` was edited after this proposal was written"),
                &self.base.span,
            ),
        };
        let hint = format!(
            "propose it again, or run `katalog proposal discard \"{}\" --revision {}`",
            self.id, self.revision
        );
        Diagnostic::new(Code::OutdatedProposal, message)
            .at(Location::span(&self.source, span.clone()))
            .hint(hint)
    }
}
