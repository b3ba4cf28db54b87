//! Finds things whose names, URLs or ids would be one on some system.

use std::hash::Hash;

use foldhash::HashMap;

use crate::catalog::{Access, Catalog};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::{self, ProjectPath};
use crate::text::sha256;

/// Gives `C++` and `C#` a page each. Of the names that share a slug, one keeps it, so that an
/// address in use stays. Names that differ only in letter case keep their clash, as they are one on
/// some systems.
pub(super) fn separate_slugs<T>(
    items: &mut [T],
    parts: impl Fn(&mut T) -> (&String, &Access, &mut String),
) {
    let mut keepers = HashMap::<String, (bool, bool, String)>::default();
    for (name, access, slug) in items.iter_mut().map(&parts) {
        let folded = name::fold(name);
        let claim = (access.is_restricted(), folded != *slug, folded);
        let keeper = keepers.entry(slug.clone()).or_insert_with(|| claim.clone());
        *keeper = claim.min(std::mem::take(keeper));
    }
    if keepers.len() == items.len() {
        return;
    }
    for (name, _, slug) in items.iter_mut().map(&parts) {
        let folded = name::fold(name);
        if keepers[slug].2 != folded {
            *slug = format!("{slug}-{}", &sha256(folded)[..6]);
        }
    }
}

pub(super) fn report(catalog: &Catalog, diagnostics: &mut Vec<Diagnostic>) {
    const SAME_URL: &str = "would have the same URL";
    for documents in [&catalog.files, &catalog.docs] {
        let slugs = documents
            .iter()
            .map(|document| (&document.slug, document.original.path()));
        diagnostics.extend(repeats(slugs, SAME_URL));
    }
    let ids = catalog
        .files
        .iter()
        .map(|file| (file.id, file.original.path()));
    diagnostics.extend(
        repeats(ids, "have the same `id`").map(|clash| clash.hint("remove `id` from the copy")),
    );
    let agents = catalog
        .agents
        .iter()
        .map(|agent| (agent.slug.to_lowercase(), &agent.path));
    diagnostics.extend(repeats(agents, SAME_URL));
    let skills = catalog
        .skills
        .iter()
        .map(|skill| (&skill.slug, skill.original.path()));
    diagnostics.extend(repeats(skills, SAME_URL));
}

fn repeats<'a, K: Hash + Eq>(
    paths_by_key: impl Iterator<Item = (K, &'a ProjectPath)>,
    why: &str,
) -> impl Iterator<Item = Diagnostic> {
    let mut seen = HashMap::default();
    paths_by_key.filter_map(move |(key, path)| Some(clash(seen.insert(key, path)?, path, why)))
}

pub(super) fn clash(first: &ProjectPath, second: &ProjectPath, why: &str) -> Diagnostic {
    Diagnostic::new(Code::NameClash, format!("`{first}` and `{second}` {why}"))
        .at(Location::file(second))
        .about(first)
        .hint("rename one of them")
}
