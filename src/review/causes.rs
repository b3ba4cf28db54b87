//! Why two bundles of one agent differ.

use foldhash::HashMap;

use super::comparison::Comparison;
use super::settings::Settings;
use super::shipped::{Origin, Shipped};
use super::{Change, Kind, Reason};
use crate::bundle::{ContextJson, SkillJson};
use crate::catalog::InlineKey;
use crate::order::IntoMap;

/// Never empty.
pub(super) fn between<'a>(
    comparison: &Comparison<'a>,
    before: Shipped<'a>,
    after: Shipped<'a>,
) -> Vec<Reason> {
    let (old, new) = (before.json(), after.json());
    let mut reasons = Vec::new();
    if old.model != new.model {
        let [before, after] = [&old, &new].map(|json| json.model.as_deref().map(str::to_owned));
        reasons.push(Reason::Model { before, after });
    }
    let instructions = after.inline(InlineKey::Instructions).unwrap_or_default();
    let is_edited = match before.inline(InlineKey::Instructions) {
        Some(before) => before != instructions,
        None => old.version != new.version && !old.prompt.starts_with(&format!("{instructions}\n")),
    };
    reasons.extend(is_edited.then_some(Reason::Instructions));

    let (old_origins, new_origins) = (before.origins(), after.origins());
    let origins = |kind, old: Option<&str>, new: Option<&str>| {
        let origins = [(&old_origins, old), (&new_origins, new)].into_iter();
        origins
            .filter_map(|(all, name)| all.get(&(kind, name?)).copied())
            .collect::<Vec<Origin<'_>>>()
    };
    // Parts are paired by their sources, as a name may have changed on the way.
    let old_source = |kind, name: &str| old_origins.get(&(kind, name)).map_or("", |it| it.name);
    let new_source = |kind, name: &str| {
        new_origins
            .get(&(kind, name))
            .map_or("", |it| comparison.former_name(kind, it.name))
    };
    let files = Pairing::of(
        &old.context,
        |it| old_source(Kind::Context, &it.name),
        &new.context,
        |it| new_source(Kind::Context, &it.name),
    );
    let skills = Pairing::of(
        &old.skills,
        |it| old_source(Kind::Skill, &it.name),
        &new.skills,
        |it| new_source(Kind::Skill, &it.name),
    );
    let of_files = files.pairs.iter().map(|&(source, old, new)| {
        (
            Kind::Context,
            old.map(|it| &*it.name),
            new.map(|it| &*it.name),
            of_file(comparison.exists_now(Kind::Context, source), old, new),
        )
    });
    let of_skills = skills.pairs.iter().map(|&(_, old, new)| {
        (
            Kind::Skill,
            old.map(|it| &*it.name),
            new.map(|it| &*it.name),
            of_skill(old, new),
        )
    });
    let mut is_restricted = false;
    for (kind, old, new, found) in of_files
        .chain(of_skills)
        .filter(|(.., found)| !found.is_empty())
    {
        if origins(kind, old, new)
            .into_iter()
            .all(|part| comparison.shows_part(kind, part))
        {
            reasons.extend(found);
        } else {
            is_restricted = true;
        }
    }
    reasons.extend(before.holds_revoked().then_some(Reason::Revoked));
    reasons.extend(is_restricted.then_some(Reason::Restricted));
    reasons.extend((files.is_reordered || skills.is_reordered).then_some(Reason::Order));
    let tools = Pairing::of(
        &old.tools,
        |tool| &*tool.name,
        &new.tools,
        |tool| &*tool.name,
    )
    .pairs
    .into_iter();
    let tools =
        tools.filter(|(name, old, new)| old != new && !crate::llm::Tool::BUILT_IN.contains(name));
    reasons.extend(tools.map(|(name, old, new)| Reason::Tool {
        tool: name.to_owned(),
        change: Change::of(&old, &new),
    }));
    let [old_settings, new_settings] = [&old, &new].map(|json| {
        let [suffix, messages] =
            [InlineKey::Suffix, InlineKey::Messages].map(|key| json.inline(key));
        let variables = json.variables.iter();
        let variables = variables.map(|(name, it)| (name, &it.variable)).into_map();
        Settings::default()
            .and(&json.runtime)
            .and(&serde_json::json!({
                "suffix": suffix,
                "messages": messages,
                "variables": variables,
                "variant": json.variant,
                "handoffs": (&json.runtime.handoffs, &json.handoff_tools),
            }))
    });
    reasons.extend(
        old_settings
            .changes_to(&new_settings)
            .into_iter()
            .map(|change| Reason::Setting {
                values: matches!(&*change.key, "parameters" | "compact" | "variables")
                    .then_some((change.before, change.after)),
                key: change.key,
            }),
    );
    if old.knowledge != new.knowledge {
        reasons.push(Reason::Knowledge);
    }
    if reasons.is_empty() {
        reasons.push(Reason::Other);
    }
    reasons
}

fn of_file(exists_now: bool, old: Option<&ContextJson>, new: Option<&ContextJson>) -> Vec<Reason> {
    let file = || {
        new.or(old)
            .map(|it| it.name.to_string())
            .unwrap_or_default()
    };
    let (old, new) = match (old, new) {
        (Some(old), Some(new)) => (old, new),
        (None, Some(new)) => {
            return vec![Reason::Bound {
                file: file(),
                mode: new.mode,
            }];
        }
        _ if exists_now => return vec![Reason::Unbound { file: file() }],
        _ => return vec![Reason::Deleted { file: file() }],
    };
    let mut reasons = Vec::from_iter((old.name != new.name).then(|| Reason::Renamed {
        file: file(),
        before: old.name.to_string(),
    }));
    if old.language != new.language {
        let (before, after) = (old.language.clone(), new.language.clone());
        reasons.push(Reason::Language {
            file: file(),
            before,
            after,
        });
    } else if old.sha256 != new.sha256 {
        reasons.push(Reason::Edited {
            file: file(),
            mode: new.mode,
        });
    } else if old.description != new.description {
        reasons.push(Reason::Description { file: file() });
    }
    if old.mode != new.mode {
        reasons.push(Reason::Mode {
            file: file(),
            before: old.mode,
            after: new.mode,
        });
    }
    if (old.format, &old.paths, old.role) != (new.format, &new.paths, new.role) {
        reasons.push(Reason::Attributes { file: file() });
    }
    reasons
}

fn of_skill<'a>(old: Option<&SkillJson<'a>>, new: Option<&SkillJson<'a>>) -> Vec<Reason> {
    let skill = new.or(old).filter(|_| old != new);
    Vec::from_iter(skill.map(|it| Reason::Skill {
        skill: it.name.to_string(),
        change: Change::of(&old, &new),
    }))
}

struct Pairing<'a, T> {
    /// Each name with what has it on either side: in the new order, and then those that are gone.
    pairs: Vec<(&'a str, Option<&'a T>, Option<&'a T>)>,
    /// Those that are on both sides stand in another order.
    is_reordered: bool,
}

impl<'a, T> Pairing<'a, T> {
    fn of(
        old: &'a [T],
        old_name: impl Fn(&'a T) -> &'a str,
        new: &'a [T],
        new_name: impl Fn(&'a T) -> &'a str,
    ) -> Self {
        let mut places: HashMap<_, _> = old.iter().map(&old_name).zip(0..).collect();
        let is_reordered = !new
            .iter()
            .filter_map(|item| places.get(new_name(item)))
            .is_sorted();
        let mut pairs = Vec::from_iter(new.iter().map(|item| {
            (
                new_name(item),
                places.remove(new_name(item)).map(|at: usize| &old[at]),
                Some(item),
            )
        }));
        pairs.extend(
            old.iter()
                .filter(|item| places.contains_key(old_name(item)))
                .map(|item| (old_name(item), Some(item), None)),
        );
        Self {
            pairs,
            is_reordered,
        }
    }
}
