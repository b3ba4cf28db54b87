//! Saves a question among an agent's evals.

use super::texts;
use super::yaml_edit::{Yaml, scalar};
use crate::catalog::{Question, Words};
use crate::error::Error;
use crate::files::Change;
use crate::project::Project;
use crate::yaml::Value;

const KEY: &str = "evals";

pub fn save_question(
    project: &Project,
    agent: &str,
    name: &str,
    question: &Question,
) -> Result<Change, Error> {
    let agent = texts::agent(project, agent)?;
    if agent.evals.iter().any(|it| it.name == name) {
        let message = format!("`{}` has an eval `{name}` already", agent.id);
        return Err(Error::refused(
            message,
            "choose another name, or delete that one first",
        ));
    }
    let source = project.catalog.manifests.get(&agent.path);
    let yaml = source.and_then(|it| Yaml::parse(it, 0..it.text.len()));
    if !agent.evals.is_empty() && yaml.as_ref().is_some_and(|it| it.get(KEY).is_none()) {
        return Err(Error::refused(
            format!(
                "`{}` has its evals from its base, and a list of its own would replace them",
                agent.id
            ),
            "save the question for the base, or copy the base's `evals` into this manifest first",
        ));
    }
    let entries = entries(name, question);
    let flow = format!("{{{}}}", entries.join(", "));
    let edit = source.zip(yaml).and_then(|(source, yaml)| {
        let edit = match yaml.get(KEY) {
            None => yaml.add(
                &format!("{KEY}:\n  - {}", entries.join("\n    ")),
                &format!("{KEY}: [{flow}]"),
            ),
            Some(entry @ (_, all)) => match all.value {
                Value::Null => yaml.set(entry, &format!("[{flow}]")),
                Value::List(_) => yaml.append(all, &flow),
                _ => return None,
            },
        };
        let is_right = |all: &crate::yaml::Node| all.to_json()[agent.evals.len()]["name"] == name;
        Some((source, yaml.verified(edit, KEY, is_right)?))
    });
    let (source, edit) =
        edit.ok_or_else(|| Error::cannot_edit(&agent.path, &format!("- {flow}")))?;
    let mut change = Change::default();
    change.edit(&project.files, source, vec![edit])?;
    Ok(change)
}

/// The keys of the eval, each with its value on one line.
fn entries(
    name: &str,
    Question {
        ask,
        variables,
        tools,
        expect,
    }: &Question,
) -> Vec<String> {
    fn map<'a>(all: impl Iterator<Item = (&'a str, &'a String)>) -> String {
        let all = all.map(|(key, text)| format!("{}: {}", scalar(key), scalar(text)));
        format!("{{{}}}", Vec::from_iter(all).join(", "))
    }
    let list = |all: Vec<String>| format!("[{}]", all.join(", "));
    let names = |all: &[String]| list(all.iter().map(|it| scalar(it)).collect());
    let words = |it: &Words| match it {
        Words::Any(text) => scalar(text),
        Words::Each(all) => map(all.iter().map(|(language, text)| (language.as_str(), text))),
    };
    let turns = Vec::from_iter(ask.iter().map(words));
    let ask = if turns.len() == 1 {
        turns.concat()
    } else {
        list(turns)
    };
    let mut entries = vec![format!("name: {}", scalar(name)), format!("ask: {ask}")];
    for (key, all) in [("variables", variables), ("tools", tools)] {
        let own = all.iter().map(|(name, text)| (&**name, text));
        entries.extend((!all.is_empty()).then(|| format!("{key}: {}", map(own))));
    }
    entries.extend(expect.iter().map(|it| {
        let target = it
            .hands_off
            .as_ref()
            .and_then(Option::as_deref)
            .map_or("null".to_owned(), scalar);
        let (reads, calls) = (
            names(&it.reads),
            names(it.calls.as_deref().unwrap_or_default()),
        );
        let contains = list(it.contains.iter().map(words).collect());
        format!(
            "expect: {{contains: {contains}, reads: {reads}, calls: {calls}, hands_off: {target}}}"
        )
    }));
    entries
}
