//! The answers of the tools that only read. They come from a view, so they hold nothing restricted.

use serde_json::{Value, json};

use crate::catalog::Delivery;
use crate::catalog::{Agent, Document, FileId, Text, View};
use crate::language::Language;
use crate::name;
use crate::usage::Readable;

/// A page of a list ends once it is this long, so that it fits a model's window.
const PAGE_BYTES: usize = 40_000;
const CARRIERS_NAMED: usize = 20;

pub(super) fn list_context(view: &View, query: &str, start: &str) -> String {
    let query = name::fold(query);
    let matches = |file: &Document| {
        let texts = file
            .texts()
            .flat_map(|text| [text.description().unwrap_or_default(), text.body()]);
        let all = || name::fold(&texts.chain([&*file.name]).collect::<Vec<_>>().join("\n"));
        query.trim().is_empty() || holds_all(&all(), &query)
    };
    let files = view.files().filter(|(_, file)| matches(file));
    list(files.map(|it| (&*it.1.name, it)), start, |(id, file)| {
        describe(view, id, file)
    })
}

fn holds_all(text: &str, words: &str) -> bool {
    words.split_whitespace().all(|word| text.contains(word))
}

fn describe(view: &View, id: FileId, file: &Document) -> Value {
    let carriers = view
        .carriers(id)
        .take(CARRIERS_NAMED)
        .map(|carrier| json!({ "agent": carrier.agent.id, "mode": carrier.binding.mode }));
    json!({
        "name": file.name,
        "description": file.original.description(),
        "owner": file.access.owner,
        "format": file.format,
        "languages": file.texts().map(|text| &text.language).collect::<Vec<_>>(),
        "agents": view.carriers(id).count(),
        "used_by": carriers.collect::<Vec<_>>(),
    })
}

pub(super) fn text<'a>(
    view: &'a View,
    raw: &str,
    language: Option<&Language>,
) -> Result<&'a Text, String> {
    let (_, file) = view.find_file(raw).ok_or_else(|| {
        let hint = name::suggestion(raw, view.files().map(|(_, file)| &*file.name));
        format!("There is no such file; {hint}")
    })?;
    let language = language.unwrap_or(&file.original.language);
    let text = file.text_in(language);
    Ok(text.ok_or_else(|| format!("`{}` has no text in `{language}`.", file.name))?)
}

pub(super) fn list_agents(view: &View, start: &str) -> String {
    list(view.agents().map(|it| (&*it.id, it)), start, |agent| {
        summary(view, agent)
    })
}

pub(super) fn read_agent(view: &View, raw: &str) -> Result<String, String> {
    let agent = (view
        .agents()
        .find(|agent| name::fold(&agent.id) == name::fold(raw)))
    .ok_or_else(|| {
        let hint = name::suggestion(raw, view.agents().map(|agent| &*agent.id));
        format!("There is no such agent; {hint}")
    })?;
    let bindings = agent
        .bindings
        .iter()
        .filter(|binding| binding.delivery.is_on());
    let context: Vec<_> = (bindings.clone())
        .filter_map(|binding| {
            Some(json!({ "name": view.file(binding.file)?.name, "mode": binding.mode }))
        })
        .collect();
    let instructions = agent.inline.written_instructions();
    let mut details = summary(view, agent);
    details["instructions"] = instructions
        .map(|(language, text)| (language.as_str(), text))
        .collect();
    details["restricted_files"] = (bindings.count() - context.len()).into();
    details["context"] = context.into();
    let mut usage = Vec::new();
    for traffic in view.settings().usage.of_agent(&agent.id) {
        let files = agent
            .bindings
            .iter()
            .filter(|it| it.delivery == Delivery::Linked);
        let files = files.filter_map(|it| Some((Readable::File, &view.file(it.file)?.name)));
        let skills = agent
            .skills
            .iter()
            .filter_map(|id| Some((Readable::Skill, &view.skill(*id)?.name)));
        let mut own = json!(traffic);
        own["readings"] = files
            .chain(skills)
            .map(|(kind, name)| (name, json!(traffic.reading(kind, name))))
            .collect();
        // A name that a model has guessed may be close to that of a restricted file.
        let is_open = agent.bindings.iter().all(|it| view.file(it.file).is_some());
        own["missing"] = json!(is_open.then_some(&traffic.missing));
        usage.push(own);
    }
    if !usage.is_empty() {
        details["usage"] = usage.into();
    }
    Ok(details.to_string())
}

fn summary(view: &View, agent: &Agent) -> Value {
    json!({
        "id": agent.id,
        "description": agent.description.get(view.settings().source_language()),
        "owner": agent.access.owner,
        "languages": agent.languages,
    })
}

pub(super) fn list_proposals(view: &View, start: &str) -> String {
    list(
        view.proposals().map(|it| (&*it.source.path, it)),
        start,
        |proposal| {
            json!({
                "id": proposal.id,
                "revision": proposal.revision,
                "name": proposal.file.ok().and_then(|id| view.file(id)).map(|file| &file.name),
                "language": proposal.language,
                "rationale": proposal.rationale,
                "runs": proposal.runs,
            })
        },
    )
}

pub(super) fn read_proposal(view: &View, id: &str) -> Result<String, String> {
    let proposal = view.proposals().find(|proposal| proposal.id == id);
    let proposal =
        proposal.ok_or("No such proposal is waiting; `list_proposals` names them all.")?;
    Ok(proposal.body().to_owned())
}

/// The page of `items` from the key `start` on. Where more follow, its last entry has the next key,
/// so an edit between two pages skips nothing.
fn list<'a, T>(
    items: impl Iterator<Item = (&'a str, T)>,
    start: &str,
    describe: impl Fn(T) -> Value,
) -> String {
    let (mut entries, mut bytes) = (Vec::new(), 0);
    for (key, item) in items.skip_while(|(key, _)| *key < start) {
        if bytes > PAGE_BYTES {
            entries.push(json!({ "next_cursor": key }).to_string());
            break;
        }
        let entry = describe(item).to_string();
        bytes += entry.len();
        entries.push(entry);
    }
    format!("[{}]", entries.join(","))
}
