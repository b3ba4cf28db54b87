//! Why two bundles of one agent differ.

use foldhash::HashMap;

use super::settings::Settings;
use super::side::Comparison;
use super::{Change, Kind, Reason};
use crate::bundle::{ContextJson, SkillJson};
use crate::release::Shipped;

/// Never empty.
pub(super) fn between(comparison: &Comparison, before: Shipped, after: Shipped) -> Vec<Reason> {
    let (old, new) = (before.json(), after.json());
    let mut reasons = Vec::new();
    if old.model != new.model {
        let [before, after] = [&old, &new].map(|json| json.model.as_deref().map(str::to_owned));
        reasons.push(Reason::Model { before, after });
    }
    let instructions = after.instructions().unwrap_or_default();
    let is_edited = match before.instructions() {
        Some(before) => before != instructions,
        None => old.version != new.version && !old.prompt.starts_with(&format!("{instructions}\n")),
    };
    if is_edited {
        reasons.push(Reason::Instructions);
    }

    let files = paired(&old.context, &new.context, |file| &file.name);
    let skills = paired(&old.skills, &new.skills, |skill| &skill.name);
    let of_files = (files.iter())
        .map(|&(name, old, new)| (Kind::Context, name, of_file(comparison, name, old, new)));
    let of_skills =
        (skills.iter()).map(|&(name, old, new)| (Kind::Skill, name, of_skill(name, old, new)));
    let mut is_restricted = false;
    for (kind, name, found) in of_files.chain(of_skills) {
        if comparison.shows_in([before, after].map(Some), kind, name) {
            reasons.extend(found)
        } else {
            is_restricted |= !found.is_empty()
        }
    }
    reasons.extend(is_restricted.then_some(Reason::Restricted));
    if is_reordered(&old.context, &new.context, |file| &file.name)
        || is_reordered(&old.skills, &new.skills, |skill| &skill.name)
    {
        reasons.push(Reason::Order);
    }
    let tools = paired(&old.tools, &new.tools, |tool| &tool.name).into_iter();
    let tools =
        tools.filter(|(name, old, new)| old != new && !crate::llm::Tool::BUILT_IN.contains(name));
    reasons.extend(tools.map(|(name, old, new)| Reason::Tool {
        tool: name.to_owned(),
        change: Change::of(&old, &new),
    }));
    let [old_settings, new_settings] = [&old, &new].map(|json| {
        let variables: Vec<_> = json
            .variables
            .iter()
            .map(|(name, it)| (name, &it.variable))
            .collect();
        Settings::default()
            .and(&json.runtime)
            .and(&serde_json::json!({"suffix": json.suffix(), "variables": variables}))
    });
    reasons.extend(
        old_settings
            .changes_to(&new_settings)
            .into_iter()
            .map(|change| Reason::Setting { key: change.key }),
    );
    if old.knowledge != new.knowledge {
        reasons.push(Reason::Knowledge);
    }
    if reasons.is_empty() {
        reasons.push(Reason::Other);
    }
    reasons
}

fn of_file(
    comparison: &Comparison,
    name: &str,
    old: Option<&ContextJson>,
    new: Option<&ContextJson>,
) -> Vec<Reason> {
    let file = || name.to_owned();
    let (old, new) = match (old, new) {
        (Some(old), Some(new)) => (old, new),
        (None, Some(new)) => {
            return vec![Reason::Bound {
                file: file(),
                mode: new.mode,
            }];
        }
        _ if comparison.exists_now(Kind::Context, name) => {
            return vec![Reason::Unbound { file: file() }];
        }
        _ => return vec![Reason::Deleted { file: file() }],
    };
    let mut reasons = Vec::new();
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

fn of_skill<'a>(
    name: &str,
    old: Option<&SkillJson<'a>>,
    new: Option<&SkillJson<'a>>,
) -> Vec<Reason> {
    let reason = || Reason::Skill {
        skill: name.to_owned(),
        change: Change::of(&old, &new),
    };
    (old != new).then(reason).into_iter().collect()
}

type Paired<'a, T> = (&'a str, Option<&'a T>, Option<&'a T>);

/// In the new order, and then those that are gone.
fn paired<'a, T>(old: &'a [T], new: &'a [T], name: fn(&T) -> &str) -> Vec<Paired<'a, T>> {
    let mut unmatched: HashMap<_, _> = old.iter().map(|item| (name(item), item)).collect();
    let mut pairs: Vec<_> = (new.iter())
        .map(|item| (name(item), unmatched.remove(name(item)), Some(item)))
        .collect();
    let gone = old.iter().filter(|item| unmatched.contains_key(name(item)));
    pairs.extend(gone.map(|item| (name(item), Some(item), None)));
    pairs
}

/// Whether those that are on both sides stand in another order.
fn is_reordered<T>(old: &[T], new: &[T], name: fn(&T) -> &str) -> bool {
    let places: HashMap<_, _> = old.iter().map(name).zip(0..).collect();
    !new.iter()
        .filter_map(|item| places.get(name(item)))
        .is_sorted()
}
