//! Writes a reference anew, in the form in which its author wrote it.

use std::ops::Range;

use foldhash::HashMap;

use super::moves::Moves;
use crate::author::yaml_edit::scalar;
use crate::catalog::{Catalog, Form, Reference};
use crate::markdown::{Address, Local};
use crate::name::ProjectPath;
use crate::text::edit::Edit;
use crate::text::source::Source;

pub(super) struct Speller<'a> {
    /// The catalogue with the files in their new places, and no reference changed yet.
    moved: &'a Catalog,
    moves: &'a Moves,
    names_before: HashMap<&'a ProjectPath, &'a str>,
    names_after: HashMap<&'a ProjectPath, &'a str>,
}

impl<'a> Speller<'a> {
    pub fn new(before: &'a Catalog, moved: &'a Catalog, moves: &'a Moves) -> Self {
        let names = |catalog: &'a Catalog| {
            let documents = catalog
                .documents_and_skills()
                .map(|it| (it.original.path(), &*it.name));
            documents
                .chain(catalog.agents.iter().map(|it| (&it.path, &*it.id)))
                .collect()
        };
        Self {
            moved,
            moves,
            names_before: names(before),
            names_after: names(moved),
        }
    }

    /// Gives `None` for a reference that is right as it is.
    pub fn edit(
        &self,
        Reference {
            source,
            span,
            target,
            form,
        }: &Reference<'_>,
    ) -> Option<Edit> {
        let new = self.moves.of(target);
        let (old_name, new_name) = match form {
            Form::Link(address) => {
                return Some(Edit::replace(
                    span.clone(),
                    address.spelling(&self.address(&source.path, address, target)?),
                ));
            }
            Form::Attachment => (&**target, &*new),
            Form::Pattern => (target.below_top(), new.below_top()),
            Form::Nav if !self.names_before.contains_key(target) => {
                (target.below_top(), new.below_top())
            }
            _ => (
                *self.names_before.get(target)?,
                *self.names_after.get(&new)?,
            ),
        };
        (old_name != new_name).then(|| scalar_edit(source, span, old_name, new_name))
    }

    /// The new path of a link in the file `from`, if it needs one.
    fn address(
        &self,
        from: &ProjectPath,
        address: &Address,
        target: &ProjectPath,
    ) -> Option<String> {
        let (new_from, new_target, written) = (
            self.moves.of(from),
            self.moves.of(target),
            &address.target.path,
        );
        let leads_there = |path: &String| {
            let link = Local {
                path: path.clone(),
                ..address.target.clone()
            };
            let found = self.moved.target_of(&new_from, &link, address.is_image);
            let by_path = || new_from.resolve(path).filter(|_| !link.is_wiki);
            // The new catalogue knows only the images that its old links lead to.
            let is_unlisted = !link.is_wiki && !self.names_after.contains_key(&new_target);
            let mut candidates = self.moved.links.candidates(&new_from, &link);
            found.or_else(by_path).as_ref() == Some(&new_target)
                || is_unlisted && candidates.any(|it| it == new_target)
        };
        // A link that took the shortest way goes on doing so, even where the old way still leads
        // there.
        let was_shortest = from.resolve(written).is_some_and(|it| {
            from.way_to(&it) == written.trim_start_matches("./").trim_end_matches('/')
        });
        if leads_there(written)
            && !(was_shortest && from.folder() != new_from.folder() && !address.target.is_wiki)
        {
            return None;
        }
        let spelled = |ending: &str| {
            let goal = new_target.strip_suffix(ending)?;
            let end = [".html", "/"]
                .into_iter()
                .find(|end| written.ends_with(end) && !target.ends_with(end))
                .unwrap_or_default();
            let way = match written {
                _ if address.target.is_wiki && written.contains('/') => goal
                    .split_once('/')
                    .map_or(goal, |(_, inside)| inside)
                    .to_owned(),
                _ if address.target.is_wiki => goal.rsplit('/').next()?.to_owned(),
                _ if written.starts_with(&format!("/{}/", target.top())) => format!("/{goal}"),
                _ if written.starts_with('/') => {
                    format!("/{}", goal.strip_prefix("docs/").unwrap_or(goal))
                }
                _ if written.starts_with("./") => format!("./{}", new_from.way_to(goal)),
                _ => new_from.way_to(goal),
            };
            Some(way + end).filter(|it| !it.is_empty())
        };
        // A link may leave out the extension, or the name of a folder's own page.
        let last = written
            .trim_end_matches('/')
            .trim_end_matches(".html")
            .rsplit('/')
            .next()
            .unwrap_or_default();
        let endings = [
            String::new(),
            format!(".{}", target.extension()),
            format!("/{}", target.file_name()),
            format!(
                ".{}.{}",
                target.stem().rsplit('.').next().unwrap_or_default(),
                target.extension()
            ),
        ];
        let is_left_out = |ending: &&String| {
            target.strip_suffix(&**ending).is_some_and(|rest| {
                rest.rsplit('/')
                    .next()
                    .is_some_and(|it| it.eq_ignore_ascii_case(last))
            })
        };
        // It may also leave out the language, as `setup.md` does for `setup.en.md`.
        let without_language = || {
            let (_, tag) = target
                .stem()
                .rsplit_once('.')
                .filter(|_| last.ends_with(&endings[1]))?;
            Some(spelled(&format!(".{tag}{}", endings[1]))? + &endings[1])
        };
        let alike = match endings.iter().find(is_left_out) {
            Some(ending) => spelled(ending),
            None => without_language().or_else(|| spelled(&endings[1])),
        };
        let is_unknown_image = address.is_image && address.target.is_wiki;
        let in_full = || {
            if address.target.is_wiki {
                new_target.below_top().to_owned()
            } else {
                new_from.way_to(&new_target)
            }
        };
        Some(
            alike
                .filter(|it| is_unknown_image || leads_there(it))
                .unwrap_or_else(in_full),
        )
        .filter(|it| it != written)
    }
}

/// Puts `new` in place of the name `old` in the YAML scalar at `span`. Its quotes stay, and so does
/// a folder before the name or an ending after it.
pub(super) fn scalar_edit(source: &Source, span: &Range<usize>, old: &str, new: &str) -> Edit {
    let written = &source.text[span.clone()];
    let inside = written.trim_matches(['"', '\'']);
    let starts = [0]
        .into_iter()
        .chain(inside.match_indices('/').map(|(at, _)| at + 1));
    let is_name = |&at: &usize| {
        inside[at..]
            .strip_prefix(old)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    };
    let whole = starts
        .into_iter()
        .find(is_name)
        .map_or(new.to_owned(), |at| {
            [&inside[..at], new, &inside[at + old.len()..]].concat()
        });
    let is_harmless = new
        .chars()
        .all(|letter| letter.is_alphanumeric() || " -_./".contains(letter))
        && new.starts_with(char::is_alphanumeric);
    Edit::replace(
        span.clone(),
        if is_harmless {
            written.replacen(inside, &whole, 1)
        } else {
            scalar(&whole)
        },
    )
}
