//! A finished bundle with its texts taken out, so that a release can store each text once.
//!
//! Putting the texts back is only copying. No wording, model table or tokenizer of today's katalog
//! has a part in it, so the files come back byte for byte.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::json::{BundleJson, ContextJson, SkillFileJson, SkillJson};
use super::prompt::{PromptPart, PromptPartKind, defuse};
use super::restricted::Restricted;
use crate::catalog::{Format, Mode, resolved};
use crate::language::Language;
use crate::llm::RequestFormat;
use crate::order::IntoMap;
use crate::text::fingerprint::Fingerprint;
use crate::text::sha256;
use crate::text::source::Source;

/// The texts of one release, by the paths of their sources.
pub type KeptTexts = BTreeMap<String, Arc<KeptText>>;

#[derive(Debug, PartialEq, Eq)]
pub struct KeptText {
    pub description: Option<String>,
    pub body: String,
    /// The hash of the body alone, as a bundle states it.
    pub sha256: String,
}

/// What a released bundle ships.
#[derive(Debug, Clone)]
pub struct Frozen {
    /// Its agent's folder under `bundles/`.
    pub slug: String,
    pub skeleton: Arc<Skeleton>,
    pub texts: Arc<KeptTexts>,
    /// Who could see its parts when it was promoted.
    pub restricted: Arc<Restricted>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skeleton {
    /// The keys of `bundle.json` that hold no shared text.
    pub bundle: Map<String, Value>,
    prompt: Vec<Stretch>,
    pub context: Vec<FileSlot>,
    pub skills: Vec<SkillSlot>,
    pub requests: BTreeMap<RequestFormat, Request>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Stretch {
    Words(String),
    Part(Part),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Part {
    kind: PromptPartKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(flatten)]
    filling: Filling,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Filling {
    Text(String),
    /// The text, written so that it cannot close its wrapper.
    EscapedText(String),
    /// The text without the backslash of each `\{{`.
    Template(String),
    /// Words that would not survive as a file, for a carriage return or the like.
    Words(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileSlot {
    pub name: String,
    pub mode: Mode,
    #[serde(default, rename = "as", skip_serializing_if = "Option::is_none")]
    pub role: Option<PromptPartKind>,
    pub format: Format,
    pub language: Language,
    pub text: String,
    /// The stated hash, where the prompt does not give the body back exactly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sha256: Option<String>,
    tokens: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SkillSlot {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub translated_into: Option<Language>,
    pub text: String,
    /// Each file's name in the skill, with its text.
    pub files: Vec<(String, String)>,
}

/// A request body, with `null` at each JSON pointer under `holes`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    body: Value,
    holes: BTreeMap<String, Hole>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Hole {
    Prompt,
    /// The prompt up to `cache_end`.
    Cached,
    Uncached,
    Digest,
    CacheKey,
    /// The text of the example message with this number.
    Message(usize),
}

/// A text of a bundle, whose source has to be named.
#[derive(Debug, Clone, Copy)]
pub enum TextOf<'a> {
    File(&'a str, &'a Language),
    Skill(&'a str, Option<&'a Language>),
    SkillFile(&'a str, &'a str),
    Manifest(PromptPartKind, &'a Language),
}

/// A part of a released prompt: a file by its name, or a text of the manifest as that had it.
pub enum Written<'a> {
    File(&'a str),
    Text(PromptPartKind, Cow<'a, str>),
}

impl KeptText {
    pub fn new(description: Option<&str>, body: &str) -> Self {
        Self {
            description: description.map(str::to_owned),
            body: body.to_owned(),
            sha256: sha256(body),
        }
    }
}

impl Skeleton {
    /// Takes the texts out of `json`. `keep` stores each, and gives the path under which it has.
    pub fn of(
        json: &BundleJson<'_>,
        requests: impl Iterator<Item = (RequestFormat, Value)>,
        mut keep: impl FnMut(TextOf<'_>, Option<&str>, &str) -> (String, Arc<KeptText>),
    ) -> Self {
        let (mut context, mut injected) = (Vec::new(), Vec::new());
        for (file, body) in json.bodies() {
            let of = TextOf::File(&file.name, &file.language);
            let (text, kept) = keep(
                of,
                file.description.as_deref(),
                body.as_deref().unwrap_or_default(),
            );
            context.push(FileSlot {
                name: file.name.to_string(),
                mode: file.mode,
                role: file.role,
                format: file.format,
                language: file.language.clone(),
                text: text.clone(),
                sha256: (kept.sha256 != file.sha256).then(|| file.sha256.to_string()),
                tokens: file.tokens,
                paths: file.paths.to_vec(),
            });
            injected.extend((file.mode == Mode::Inject).then_some((text, kept)));
        }
        let (mut prompt, mut copied, mut injected) = (Vec::new(), 0, injected.into_iter());
        for part in json.parts.iter().flatten() {
            let (Some(before), Some(words)) = (
                json.prompt.get(copied..part.start),
                json.prompt.get(part.start..part.end),
            ) else {
                continue;
            };
            let source = json.source_of(part).unwrap_or_default();
            let kept = match part.kind {
                PromptPartKind::File => injected.next(),
                kind => survives_as_file(words)
                    .then(|| keep(TextOf::Manifest(kind, &json.language), None, &source)),
            };
            let filling = match kept {
                Some((path, kept)) if kept.body == words => Filling::Text(path),
                Some((path, kept)) if defuse(&kept.body) == words => Filling::EscapedText(path),
                Some((path, kept)) if kept.body == source => Filling::Template(path),
                _ => Filling::Words(words.to_owned()),
            };
            prompt.extend((!before.is_empty()).then(|| Stretch::Words(before.to_owned())));
            prompt.push(Stretch::Part(Part {
                kind: part.kind,
                name: part.name.as_deref().map(str::to_owned),
                filling,
            }));
            copied = part.end;
        }
        prompt.push(Stretch::Words(json.prompt[copied..].to_owned()));
        let skills = json.skills.iter().map(|skill| SkillSlot {
            name: skill.name.to_string(),
            translated_into: skill.translated_into.clone(),
            text: keep(
                TextOf::Skill(&skill.name, skill.translated_into.as_ref()),
                skill.description.as_deref(),
                &skill.content,
            )
            .0,
            files: (skill.files.iter())
                .map(|file| {
                    (
                        file.path.to_string(),
                        keep(
                            TextOf::SkillFile(&skill.name, &file.path),
                            None,
                            &file.content,
                        )
                        .0,
                    )
                })
                .collect(),
        });
        Self {
            bundle: rest_of(json),
            prompt,
            context,
            skills: skills.collect(),
            requests: requests
                .map(|(format, body)| (format, Request::of(body, json)))
                .into_map(),
        }
    }

    /// The value of a key of `bundle.json` that is a text.
    pub fn word(&self, key: &str) -> &str {
        self.bundle
            .get(key)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    /// The value of a key of `bundle.json`, or the default where that is left out.
    pub fn key<T: DeserializeOwned + Default>(&self, key: &str) -> T {
        self.bundle
            .get(key)
            .and_then(|it| T::deserialize(it).ok())
            .unwrap_or_default()
    }

    /// `bundle.json` without its prompt, its files and its skills.
    pub fn outline(&self) -> Result<BundleJson<'static>, serde_json::Error> {
        let mut all = self.bundle.clone();
        all.extend(
            [
                ("prompt", "".into()),
                ("context", Value::Array(Vec::new())),
                ("skills", Value::Array(Vec::new())),
            ]
            .map(|(key, value)| (key.to_owned(), value)),
        );
        serde_json::from_value(all.into())
    }

    /// Gives its texts the paths in `moved`.
    pub fn move_texts(&mut self, moved: &BTreeMap<String, String>) {
        let follow = |path: &mut String| *path = moved.get(path).unwrap_or(path).clone();
        for stretch in &mut self.prompt {
            if let Stretch::Part(Part {
                filling: Filling::Text(path) | Filling::EscapedText(path) | Filling::Template(path),
                ..
            }) = stretch
            {
                follow(path);
            }
        }
        self.context
            .iter_mut()
            .for_each(|file| follow(&mut file.text));
        for skill in &mut self.skills {
            follow(&mut skill.text);
            skill.files.iter_mut().for_each(|(_, text)| follow(text));
        }
    }

    /// The paths of all its texts.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let in_prompt = self.prompt.iter().filter_map(|stretch| match stretch {
            Stretch::Part(Part {
                filling: Filling::Text(path) | Filling::EscapedText(path) | Filling::Template(path),
                ..
            }) => Some(path),
            _ => None,
        });
        let of_skills = self.skills.iter().flat_map(|skill| {
            skill
                .files
                .iter()
                .map(|(_, text)| text)
                .chain([&skill.text])
        });
        in_prompt
            .chain(self.context.iter().map(|file| &file.text))
            .chain(of_skills)
    }
}

/// A release is used only once it is known to have every text that its skeletons name.
impl Frozen {
    pub fn json(&self) -> BundleJson<'_> {
        let skeleton = &*self.skeleton;
        let text = |path: &String| &*self.texts[path];
        let (mut prompt, mut parts) = (String::new(), Vec::new());
        for stretch in &skeleton.prompt {
            match stretch {
                Stretch::Words(words) => prompt.push_str(words),
                Stretch::Part(Part {
                    kind,
                    name,
                    filling,
                }) => {
                    let start = prompt.len();
                    prompt.push_str(&self.filled(filling));
                    parts.push(PromptPart {
                        kind: *kind,
                        name: name.as_deref().map(Cow::from),
                        start,
                        end: prompt.len(),
                    });
                }
            }
        }
        let context = skeleton.context.iter().map(|file| {
            let kept = text(&file.text);
            ContextJson {
                name: (&file.name).into(),
                mode: file.mode,
                role: file.role,
                format: file.format,
                description: kept.description.as_deref().map(Cow::from),
                language: file.language.clone(),
                sha256: file.sha256.as_ref().unwrap_or(&kept.sha256).into(),
                tokens: file.tokens,
                content: (file.mode != Mode::Inject).then(|| (&kept.body).into()),
                source: file.sha256.is_none().then_some(&kept.body),
                paths: (&file.paths).into(),
            }
        });
        let skills = skeleton.skills.iter().map(|skill| SkillJson {
            name: (&skill.name).into(),
            description: text(&skill.text).description.as_deref().map(Cow::from),
            content: (&text(&skill.text).body).into(),
            translated_into: skill.translated_into.clone(),
            files: (skill.files.iter())
                .map(|(name, path)| SkillFileJson {
                    path: name.into(),
                    content: (&text(path).body).into(),
                })
                .collect(),
        });
        BundleJson {
            prompt,
            parts: Some(parts),
            context: context.collect(),
            skills: skills.collect(),
            ..skeleton
                .outline()
                .expect("a release is read only if this can be")
        }
    }

    /// The parts of the prompt, in their order.
    pub fn parts(&self) -> impl Iterator<Item = Written<'_>> {
        self.skeleton
            .prompt
            .iter()
            .filter_map(|stretch| match stretch {
                Stretch::Words(_) => None,
                Stretch::Part(Part {
                    name: Some(name), ..
                }) => Some(Written::File(name)),
                Stretch::Part(Part {
                    kind,
                    filling: Filling::Template(path),
                    ..
                }) => Some(Written::Text(*kind, (&self.texts[path].body).into())),
                Stretch::Part(part) => Some(Written::Text(part.kind, self.filled(&part.filling))),
            })
    }

    /// Changes with any byte that it ships.
    pub fn fingerprint(&self) -> Fingerprint {
        let tokens = Fingerprint::of_each(self.skeleton.context.iter().map(|file| file.tokens));
        Fingerprint::of((&self.skeleton.bundle, tokens))
    }

    fn filled<'a>(&'a self, filling: &'a Filling) -> Cow<'a, str> {
        match filling {
            Filling::Text(path) => (&self.texts[path].body).into(),
            Filling::EscapedText(path) => defuse(&self.texts[path].body),
            Filling::Template(path) => resolved(&self.texts[path].body, |_| None::<&str>).into(),
            Filling::Words(words) => words.into(),
        }
    }
}

impl Request {
    fn of(mut body: Value, json: &BundleJson<'_>) -> Self {
        let mut holes = BTreeMap::new();
        let mut values = vec![(String::new(), &mut body)];
        while let Some((pointer, value)) = values.pop() {
            let is_it = |hole: &Hole| {
                value
                    .as_str()
                    .is_some_and(|text| !text.is_empty() && text == hole.filling(json))
            };
            // An example message may read like any word of the body, so only its own key counts.
            let is_message = (pointer.starts_with("/messages/")
                || pointer.starts_with("/input/")
                || pointer.starts_with("/contents/"))
                && (pointer.ends_with("/content") || pointer.ends_with("/text"));
            let messages = (0..json.messages.len())
                .filter(|_| is_message)
                .map(Hole::Message);
            let fixed = [
                Hole::Prompt,
                Hole::Cached,
                Hole::Uncached,
                Hole::Digest,
                Hole::CacheKey,
            ];
            if let Some(hole) = fixed.into_iter().chain(messages).find(is_it) {
                holes.insert(pointer, hole);
                *value = Value::Null;
                continue;
            }
            let step =
                |key: &str| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
            match value {
                Value::Array(items) => values.extend(
                    items
                        .iter_mut()
                        .enumerate()
                        .map(|(at, item)| (step(&at.to_string()), item)),
                ),
                Value::Object(keys) => {
                    values.extend(keys.iter_mut().map(|(key, item)| (step(key), item)))
                }
                _ => {}
            }
        }
        Self { body, holes }
    }

    pub fn filled(&self, json: &BundleJson<'_>) -> Value {
        let mut body = self.body.clone();
        for (pointer, hole) in &self.holes {
            if let Some(place) = body.pointer_mut(pointer) {
                *place = hole.filling(json).into();
            }
        }
        body
    }
}

impl Hole {
    fn filling<'a>(self, json: &'a BundleJson<'_>) -> &'a str {
        let (cached, uncached) = json.cut_for_cache();
        match self {
            Self::Prompt => &json.prompt,
            Self::Cached => cached,
            Self::Uncached => uncached,
            Self::Digest => &json.digest,
            Self::CacheKey => json
                .api
                .as_ref()
                .and_then(|it| it.cache_key.as_deref())
                .unwrap_or_default(),
            Self::Message(at) => json.messages.get(at).map_or("", |it| &it.text),
        }
    }
}

fn rest_of(json: &BundleJson<'_>) -> Map<String, Value> {
    let outline = BundleJson {
        prompt: String::new(),
        context: Vec::new(),
        skills: Vec::new(),
        ..json.clone()
    };
    let Ok(Value::Object(mut rest)) = serde_json::to_value(outline) else {
        return Map::new();
    };
    rest.retain(|key, _| !matches!(&**key, "prompt" | "parts" | "context" | "skills"));
    rest
}

fn survives_as_file(words: &str) -> bool {
    !words.contains('\0') && Source::new("", words.to_owned()).text == words
}
