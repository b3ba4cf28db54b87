//! Turns the saved context files into ours.

use std::collections::HashSet;

use serde::Serialize;
use uuid::Uuid;

use super::saved_api::{Item, Saved};
use super::{Planned, loss};
use crate::author::new::portable;
use crate::catalog::{Format, Mode, Visibility};
use crate::diagnostic::{Diagnostic, Location};
use crate::language::Language;
use crate::order::Order;
use crate::text::numbers::grouped;
use crate::{name, yaml};

/// A restricted file or agent needs an owner, so this team stands in where the export names none.
pub(super) const UNKNOWN_OWNER: &str = "unknown";

pub(super) struct File {
    pub name: String,
    pub settings: FrontMatter,
    format: Format,
    content: String,
}

#[derive(Serialize)]
pub(super) struct FrontMatter {
    pub id: Uuid,
    /// The name that it had, where it cannot keep that.
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    mode: Mode,
    enabled: bool,
    pub visibility: Visibility,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grants: Vec<String>,
}

pub(super) fn convert(
    saved: &Saved,
    owner: Option<&str>,
    losses: &mut Vec<Diagnostic>,
) -> Vec<File> {
    report_unsaved(saved, losses);
    let mut items: Vec<_> = saved.full.values().collect();
    // Names that can stay have the first pick.
    items.order_by_key(|(_, item)| (!can_stay(&name::normalize(&item.name)), &item.name));
    let mut slugs = HashSet::new();
    let files = items.into_iter().map(|(path, item)| {
        let mut found = Vec::new();
        let listed = saved.listed.get(&item.id).map(|(_, listed)| listed);
        let file = File::new(item, listed, owner, &mut slugs, &mut found);
        losses.extend(found.into_iter().map(|loss| loss.at(Location::file(path))));
        file
    });
    files.collect()
}

impl File {
    fn new(
        item: &Item,
        listed: Option<&Item>,
        owner: Option<&str>,
        slugs: &mut HashSet<String>,
        losses: &mut Vec<Diagnostic>,
    ) -> Self {
        let old = &name::normalize(&item.name);
        let wanted = if can_stay(old) {
            old.clone()
        } else {
            name::slug(&old.replace(['.', '/', '_'], "-"))
        };
        let name = name::numbered(&wanted, |name| slugs.insert(name::slug(name)));
        if name != *old {
            let message =
                format!("{old:?} is now `{name}`, as no file of katalog's can have that name");
            losses.push(loss(
                message,
                "correct any instructions that use the old name",
            ));
        }
        let raw = item.format.as_deref().unwrap_or("md");
        let format =
            Format::from_extension(raw.trim().trim_start_matches('.')).unwrap_or_else(|| {
                let message = format!("`{name}` has the format `{raw}`, and becomes `txt`");
                losses.push(loss(message, "its text is the same"));
                Format::Txt
            });
        let groups = [Some(item), listed].into_iter().flatten();
        if groups
            .flat_map(|item| &item.shared_groups)
            .any(|groups| !groups.is_empty())
        {
            let message = format!("the groups that `{name}` is shared with are not carried over");
            losses.push(loss(
                message,
                "set `visibility: team`, and list them under `grants`",
            ));
        }
        let visibility = visibility(item, listed, losses);
        if let Some(team) = owner.filter(|_| visibility == Visibility::Private) {
            let message = format!("`{name}` was one person's, and now all of `{team}` may see it");
            losses.push(loss(
                message,
                "give it another `owner`, or import without `--owner`",
            ));
        }
        let unknown = (visibility != Visibility::Org).then_some(UNKNOWN_OWNER);
        let owner = owner.or(item.owner_user_id.as_deref()).or(unknown);
        Self {
            settings: FrontMatter {
                id: item.id,
                title: (name != *old).then(|| old.clone()),
                description: item.description.clone(),
                mode: item.mode.unwrap_or_default(),
                enabled: item.enabled.unwrap_or(true),
                visibility,
                owner: owner.map(str::to_owned),
                grants: Vec::new(),
            },
            name,
            format,
            content: item.content.clone().unwrap_or_default(),
        }
    }

    pub fn planned(&self) -> Vec<Planned> {
        let path = format!("context/{}.{}", self.name, self.format.into_str());
        let settings = yaml::to_string(&self.settings);
        let content = format!("{}\n", self.content.trim_end());
        let files = match self.format {
            Format::Md => vec![(path, format!("---\n{settings}---\n\n{content}"))],
            _ => vec![(format!("{path}.meta.yaml"), settings), (path, content)],
        };
        let files = files.into_iter();
        files.map(|(path, text)| Planned { path, text }).collect()
    }
}

/// Whether a file of this name would be read back under it, and not as a translation or settings.
fn can_stay(name: &str) -> bool {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let is_taken = |ending: &str| {
        let language = ending.replace('_', "-").parse::<Language>();
        ending.eq_ignore_ascii_case("meta")
            || language.is_ok_and(|language| language.is_well_known())
    };
    portable(name, "context/").is_ok_and(|portable| portable == name)
        && folder
            .chars()
            .all(|letter| letter.is_alphanumeric() || "/- ".contains(letter))
        && !file.starts_with("~$")
        && !file
            .rsplit_once('.')
            .is_some_and(|(_, ending)| is_taken(ending))
}

/// In doubt `private`, which is also the default of AgenticOS.
fn visibility(item: &Item, listed: Option<&Item>, losses: &mut Vec<Diagnostic>) -> Visibility {
    let stated = item
        .visibility
        .as_deref()
        .or_else(|| listed?.visibility.as_deref());
    let known = [Visibility::Org, Visibility::Team, Visibility::Private];
    known
        .into_iter()
        .find(|known| stated == Some(known.into_str()))
        .unwrap_or_else(|| {
            let message = format!(
                "`{}` states no visibility that katalog knows, and becomes `private`",
                item.name
            );
            losses.push(loss(
                message,
                "set `visibility: org` if everyone may see it",
            ));
            Visibility::Private
        })
}

fn report_unsaved(saved: &Saved, losses: &mut Vec<Diagnostic>) {
    let unsaved = saved.listed.values();
    let unsaved: Vec<_> = unsaved
        .filter(|(_, item)| !saved.full.contains_key(&item.id))
        .collect();
    for (path, item) in &unsaved {
        let message = format!(
            "`{}` is listed, but its text was not saved, so it is left out",
            item.name
        );
        let hint = format!("save `GET /api/v1/context/{}` too", item.id);
        losses.push(loss(message, &hint).at(Location::file(path)));
    }
    let seen = saved.full.len() + unsaved.len();
    if let Some((total, path)) = saved
        .total
        .as_ref()
        .filter(|(total, _)| *total > seen as u64)
    {
        let message = format!(
            "the list counts {total} files, and only {} were saved",
            grouped(seen)
        );
        let hint = "save its other pages too, with `?limit=100&skip=100` and so on";
        losses.push(loss(message, hint).at(Location::file(path)));
    }
}
