//! Keeps the proposals that wait applicable, where a move rewrites their file or their own text.

use std::ops::Range;
use std::sync::Arc;

use super::inclusions;
use super::moves::Moves;
use super::spelling::{Speller, scalar_edit};
use crate::catalog::{CarriedTranslation, Catalog, Document, Format, Proposal};
use crate::coding_tools::imports::{self, Dialect};
use crate::error::Error;
use crate::files::{Change, Files};
use crate::language::Language;
use crate::order::Order;
use crate::project::Project;
use crate::text::edit::Edit;
use crate::text::replaced;
use crate::text::source::Source;
use crate::yaml::front_matter::{self, FrontMatter};
use crate::yaml::{self, Node, Value};

pub(super) struct Follower<'a> {
    pub before: &'a Project,
    pub files_after: &'a Files,
    pub after: &'a Catalog,
    pub moves: &'a Moves,
    pub speller: &'a Speller<'a>,
}

impl Follower<'_> {
    /// A link that has followed does not change what a text says, so revisions and verdicts stay.
    pub fn change(&self) -> Result<Change, Error> {
        let mut change = Change::default();
        for (id, old) in self.before.catalog.waiting_proposals() {
            if let Some(new) = self.after.proposals.iter().find(|it| it.id == old.id)
                && let Some(edits) = self.edits(new, self.before.catalog.file(id))
                && !edits.is_empty()
            {
                change.edit(self.files_after, &new.source, edits)?;
            }
        }
        Ok(change)
    }

    /// `proposal` was for `file` before the move.
    fn edits(&self, proposal: &Proposal, file: &Document) -> Option<Vec<Edit>> {
        let source = &*proposal.source;
        let FrontMatter::Closed { settings, .. } = front_matter::split(&source.text, |_| true)
        else {
            return None;
        };
        let settings = yaml::parse(source, settings).ok()?;
        let moved = self
            .after
            .document_at(&self.moves.of(file.original.path()))?;
        let mut edits = Vec::new();
        let mut follow = |keys: &Node, language, text, span| {
            let own = self.of_text(file, language, text)?;
            edits.extend(hash_edit(
                source,
                keys.get("base")?,
                moved.text_in(language)?.sha256(),
            ));
            for edit in &own {
                edits.push(placed(edit, text, source, Range::clone(span))?);
            }
            Some(replaced(text, own.into_iter().map(|it| (it.span, it.text))))
        };
        let body = follow(
            &settings,
            &proposal.language,
            proposal.body(),
            &proposal.body_span,
        )?;
        let entries = match settings.get("translations").map(|it| &it.value) {
            Some(Value::List(entries)) => &entries[..],
            _ => &[],
        };
        let translations = proposal.translations.iter().zip(entries).map(|(it, keys)| {
            let text = follow(keys, &it.language, &it.text, &keys.get("text")?.span)?;
            Some(CarriedTranslation { text, ..it.clone() })
        });
        let hash = Proposal::hash_of(&body, &translations.collect::<Option<Vec<_>>>()?);
        let checked = proposal.verdict.and(settings.get("checked"));
        edits.extend(checked.and_then(|it| hash_edit(source, it, &hash)));
        Some(edits)
    }

    /// What the move would do to `body`, if that were the text of `file` in `language`, in order.
    fn of_text(&self, file: &Document, language: &Language, body: &str) -> Option<Vec<Edit>> {
        if file.format != Format::Md {
            return Some(Vec::new());
        }
        let Project { catalog, files, .. } = self.before;
        let text = file.text_in(language)?;
        let source = Arc::new(Source::new(text.path(), body.to_owned()));
        let links = catalog.links_in(&source, 0..source.text.len(), text.dialect());
        let mut edits = Vec::from_iter(links.iter().filter_map(|it| self.speller.edit(it)));
        let imports = imports::of_files(files, &source.path, &source.text, Dialect::Claude);
        let edit_of = |import| inclusions::of_import(&source, import, files, self.moves)?.1;
        edits.extend(imports.iter().filter_map(edit_of));
        edits.order_by_key(|it| it.span.start);
        Some(edits)
    }
}

fn hash_edit(source: &Source, node: &Node, new: &str) -> Option<Edit> {
    let old = node.as_str().filter(|old| *old != new)?;
    Some(scalar_edit(source, &node.span, old, new))
}

/// `edit` of `text`, for the bytes `span` of `source`, in which YAML may have indented or folded that.
/// Gives `None` where that takes more than copying, as for an escaped character.
fn placed(edit: &Edit, text: &str, source: &Source, span: Range<usize>) -> Option<Edit> {
    let (old, written) = (&text[edit.span.clone()], &source.text[span.clone()]);
    let is_copied = written == text
        || written.matches(old).count() == text.matches(old).count()
            && !edit.text.contains(['"', '\'', '\\', '#', ':']);
    let mut places = text.match_indices(old).zip(written.match_indices(old));
    let (_, (at, _)) = places.find(|((own, _), _)| is_copied && *own == edit.span.start)?;
    let start = span.start + at;
    Some(Edit::replace(start..start + old.len(), &edit.text))
}
