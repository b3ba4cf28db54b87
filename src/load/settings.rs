//! Reads `katalog.yaml`.

use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};

use super::mkdocs::MkDocsFile;
use super::package_settings::{self, PackageSettings};
use super::values::Translatable;
use super::{Input, tokenizers};
use crate::catalog::Gate;
use crate::catalog::layout::InputFolder;
use crate::catalog::{
    Agent, AgentOrigin, Catalog, CodingTool, Export, Labels, NavEntry, Settings, TranslationLayout,
};
use crate::diagnostic::{Code, Diagnostic, Levels, Location};
use crate::files::Files;
use crate::language::Language;
use crate::llm::{Encoding, ModelSettings, ModelTable, RequestFormat, TokenizerSettings};
use crate::order::{IntoMap, IntoSet, Order};
use crate::text::source::Source;
use crate::usage::Usage;
use crate::yaml::{Entries, List, Reader, Spanned, record};

record! {
    /// The settings of a katalog project. Each has a default.
    #[schemars(title = "katalog.yaml", deny_unknown_fields)]
    pub struct SettingsFile {
        /// The site's title, as one text or a map of language to text.
        title: Translatable,
        /// The site's languages. The originals are written in the first, the source language.
        /// Default: `[en, de, pl]`.
        languages: List<Language>,
        /// How translations are named: `suffix` (the default) or `folders`.
        translation_layout: TranslationLayout,
        /// The tokenizer in which files are counted: `o200k_base` (the default) or `cl100k_base`.
        encoding: Encoding,
        /// The site's address, for the sitemap and `hreflang` links.
        base_url: Spanned<String>,
        /// Where a file is edited. `{path}` stands for its path in the project.
        edit_url: Spanned<String>,
        /// A built-in theme, or a folder in `themes/`. Default: `default`.
        theme: String,
        /// The order and the groups of the docs pages.
        nav: List<NavEntry>,
        /// Whether pages show their git history.
        history: bool,
        /// The translated names of tags, teams and sections.
        labels: LabelSettings,
        /// Who reviews each team's files. Default: the team of that name.
        reviewers: Entries<String, List<String>>,
        /// The token budget of agents that have none of their own.
        budget: Spanned<usize>,
        /// Models to add, and changes to built-in ones.
        models: Entries<String, ModelSettings>,
        /// The files or ratios of tokenizers that katalog lacks.
        tokenizers: Entries<String, TokenizerSettings>,
        /// The APIs for which a build writes request bodies.
        formats: List<RequestFormat>,
        /// The coding tools whose files are read too.
        sources: List<CodingTool>,
        /// Folders such as `docs` that are the repository's own. Only their subfolder `katalog/` is read.
        exclude: List<InputFolder>,
        /// The projects whose files `katalog pull` copies here, by name.
        packages: Entries<Spanned<String>, Spanned<PackageSettings>>,
        /// What `katalog export` writes.
        export: Spanned<ExportSettings>,
        /// Which environments ship only releases, and which require evals.
        environments: Entries<Spanned<String>, Option<EnvironmentSettings>>,
        /// The level of each check.
        checks: Levels,
        /// Globs of the paths that may hold what looks like a credential.
        allow_credentials: List<Spanned<String>>,
    } else Reader::reject_key
}

record! {
    #[schemars(deny_unknown_fields)]
    pub struct EnvironmentSettings {
        /// It ships only what `katalog promote` has written to `releases/`.
        releases: bool,
        /// Only an agent that has evals can be promoted, and `--skip-evals` is refused.
        require_evals: Spanned<bool>,
    } else Reader::reject_key
}

record! {
    #[schemars(deny_unknown_fields)]
    pub struct ExportSettings {
        /// The agent that becomes the tools' own files.
        agent: Spanned<String>,
        tools: List<CodingTool>,
    } else Reader::reject_key
}

record! {
    #[schemars(deny_unknown_fields)]
    pub struct LabelSettings {
        tags: Entries<String, Translatable>,
        teams: Entries<String, Translatable>,
        /// Translations of the titles in `nav`, and of the names of folders.
        sections: Entries<String, Translatable>,
    } else Reader::reject_key
}

/// Gives a catalogue that holds only the settings so far.
pub(super) fn read(input: &Input<'_>, diagnostics: &mut Vec<Diagnostic>) -> Catalog {
    let file = input
        .found
        .iter()
        .find(|file| &*file.path == Settings::FILE);
    if input.files.file("katalog.yml").is_some() {
        let stray = Diagnostic::new(
            Code::StraySettings,
            "settings are not read from `katalog.yml`",
        );
        diagnostics.push(
            stray
                .at(Location::file("katalog.yml"))
                .hint("move them into `katalog.yaml`, and delete this file"),
        );
    }
    let source = file.and_then(|file| {
        input
            .files
            .source(file)
            .map_err(|e| diagnostics.push(e))
            .ok()
    });
    let empty = Source::new(Settings::FILE, String::new());
    let mut reader = Reader {
        source: source.as_ref().unwrap_or(&empty),
        diagnostics,
    };
    let file: SettingsFile = reader.read(0..reader.source.text.len()).unwrap_or_default();
    let mkdocs = source
        .as_ref()
        .and_then(|_| MkDocsFile::read(input.files, file.languages.is_none(), reader.diagnostics));
    let mut catalog = Catalog {
        settings: Arc::new(file.resolve(input.files, mkdocs.as_ref(), &mut reader)),
        ..Catalog::default()
    };
    catalog.manifests.extend(
        source
            .into_iter()
            .chain(mkdocs.map(|it| it.source))
            .map(|source| (source.path.clone(), Arc::new(source))),
    );
    catalog
}

impl SettingsFile {
    fn resolve(
        self,
        files: &Files,
        mkdocs: Option<&MkDocsFile>,
        reader: &mut Reader<'_>,
    ) -> Settings {
        let mut languages = Vec::new();
        let stated = self.languages.map(|it| it.0);
        for language in stated
            .or_else(|| mkdocs.map(MkDocsFile::languages))
            .unwrap_or_default()
        {
            if !languages.contains(&language) {
                languages.push(language);
            }
        }
        if languages.is_empty() {
            languages = Language::defaults();
        }
        let mut models = ModelTable::built_in();
        for (name, settings) in self.tokenizers.unwrap_or_default().0 {
            let file = tokenizers::file(files, &settings, reader);
            models.add_tokenizer(&name, settings, file, reader);
        }
        models.add_models(self.models.unwrap_or_default(), reader);
        let counts = tokenizers::counts(files).map_err(|found| reader.diagnostics.push(found));
        let ledger = super::usage::ledger(files).map_err(|found| reader.diagnostics.push(found));
        let mut formats = self.formats.unwrap_or_default().0;
        formats.order();
        formats.dedup();
        let base_url = self.base_url.and_then(|url| web_address(url, reader));
        let edit_url = self.edit_url.and_then(|url| web_address(url, reader));
        let LabelSettings {
            tags,
            teams,
            sections,
        } = self.labels.unwrap_or_default();
        let [tags, teams, sections] = [tags, teams, sections].map(|labels| {
            labels
                .unwrap_or_default()
                .0
                .into_iter()
                .map(|(key, label)| (key, label.resolve(&languages, reader)))
                .into_map()
        });
        let mut translated = mkdocs.map(MkDocsFile::sections).unwrap_or_default();
        translated.extend(sections);
        let title = self.title.map(|title| title.resolve(&languages, reader));
        Settings {
            mkdocs: mkdocs.map(|it| it.settings(self.nav.is_none())),
            nav: (self.nav.map(|it| it.0))
                .or_else(|| Some(mkdocs?.nav(reader.diagnostics)))
                .unwrap_or_default(),
            history: self.history.unwrap_or_default(),
            labels: Labels {
                tags,
                teams,
                sections: translated,
            },
            reviewers: self
                .reviewers
                .unwrap_or_default()
                .0
                .into_iter()
                .map(|(team, names)| (team, names.0))
                .into_map(),
            title: title
                .or_else(|| Some(mkdocs?.title(&languages[0])))
                .unwrap_or_default(),
            languages,
            translation_layout: self
                .translation_layout
                .or_else(|| mkdocs?.translation_layout()),
            encoding: self.encoding.unwrap_or_default(),
            base_url: base_url.map(|url| format!("{}/", url.trim_end_matches('/'))),
            edit_url: edit_url.map(|url| {
                if url.contains("{path}") {
                    url
                } else {
                    format!("{}/{{path}}", url.trim_end_matches('/'))
                }
            }),
            theme: self.theme.unwrap_or_else(|| "default".to_owned()),
            budget: self.budget,
            models,
            counts: counts.unwrap_or_default(),
            usage: Usage::of(&ledger.unwrap_or_default()).into(),
            formats,
            exclude: self.exclude.unwrap_or_default().0,
            sources: self.sources.unwrap_or_default().0,
            packages: self
                .packages
                .unwrap_or_default()
                .0
                .into_iter()
                .filter_map(|(name, settings)| package_settings::resolve(name, settings, reader))
                .into_map(),
            export: self.export.and_then(|settings| export(settings, reader)),
            environments: self
                .environments
                .unwrap_or_default()
                .0
                .into_iter()
                .filter_map(|(name, settings)| environment(name, settings, reader))
                .into_map(),
            levels: self.checks.unwrap_or_default(),
            allow_credentials: globs(self.allow_credentials.unwrap_or_default(), reader),
        }
    }
}

fn export(settings: Spanned<ExportSettings>, reader: &mut Reader<'_>) -> Option<Export> {
    let Some((agent, tools)) = settings.value.agent.zip(settings.value.tools) else {
        let incomplete =
            Diagnostic::new(Code::InvalidValue, "`export` needs an `agent` and `tools`");
        reader.report(
            &settings.span,
            incomplete.hint("write it as `{agent: coding, tools: [claude-code, codex]}`"),
        );
        return None;
    };
    Some(Export {
        agent,
        tools: tools.0.into_set(),
    })
}

pub(super) fn unknown_export(catalog: &Catalog) -> Option<Diagnostic> {
    let raw = &catalog.settings.export.as_ref()?.agent;
    let has_manifest = |agent: &&Arc<Agent>| agent.origin == AgentOrigin::Manifest;
    if catalog
        .find_agent(&raw.value)
        .filter(has_manifest)
        .is_some()
    {
        return None;
    }
    let open = catalog
        .agents
        .iter()
        .filter(has_manifest)
        .filter(|it| !it.access.is_restricted());
    let unknown = Diagnostic::new(
        Code::UnknownAgent,
        format!("there is no manifest for `{}`", raw.value),
    )
    .quoting(&raw.value);
    Some(
        unknown
            .at(catalog.in_manifest(&Settings::FILE.into(), &raw.span))
            .hint(crate::name::suggestion(&raw.value, open.map(|it| &*it.id))),
    )
}

/// Its name becomes that of a folder.
fn environment(
    name: Spanned<String>,
    settings: Option<EnvironmentSettings>,
    reader: &mut Reader<'_>,
) -> Option<(String, Gate)> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-' || letter == '_';
    if name.value.is_empty() || !name.value.chars().all(is_plain) {
        let invalid = Diagnostic::new(
            Code::InvalidValue,
            format!("`{}` cannot be the name of an environment", name.value),
        );
        reader.report(
            &name.span,
            invalid.hint("use letters a to z, digits, `-` and `_`"),
        );
        return None;
    }
    let EnvironmentSettings {
        releases,
        require_evals,
    } = settings.unwrap_or_default();
    let (releases, require_evals) = (
        releases.unwrap_or_default(),
        require_evals.filter(|it| it.value),
    );
    if let Some(idle) = require_evals.as_ref().filter(|_| !releases) {
        let message = "without releases, this environment gets every change whatever the evals say";
        reader.report(
            &idle.span,
            Diagnostic::new(Code::InvalidValue, message).hint("add `releases: true`"),
        );
    }
    Some((
        name.value,
        Gate {
            releases,
            require_evals: require_evals.is_some(),
        },
    ))
}

/// Addresses become links on every page, so no other scheme will do.
fn web_address(url: Spanned<String>, reader: &mut Reader<'_>) -> Option<String> {
    let address = url.value.trim();
    let rest = address
        .strip_prefix("https://")
        .or(address.strip_prefix("http://"));
    if rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(char::is_control)) {
        return Some(address.to_owned());
    }
    let invalid = Diagnostic::new(
        Code::InvalidValue,
        format!("`{address}` is not a web address"),
    );
    reader.report(&url.span, invalid.hint("start it with `https://`"));
    None
}

fn globs(patterns: List<Spanned<String>>, reader: &mut Reader<'_>) -> Vec<GlobMatcher> {
    let globs = patterns.0.iter().filter_map(|pattern| {
        let glob = GlobBuilder::new(pattern.value.trim_start_matches("./"))
            .literal_separator(true)
            .build();
        glob.map_err(|error| {
            let invalid = Diagnostic::new(Code::InvalidValue, error.to_string());
            reader.report(
                &pattern.span,
                invalid.hint("write a path such as `context/samples/*.md`"),
            );
        })
        .ok()
    });
    globs.map(|glob| glob.compile_matcher()).collect()
}
