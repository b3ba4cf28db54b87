//! The stable code of each diagnostic, with its kind, its level and its explanation.
//!
//! The doc comments here are what `check --explain` prints and what `docs/checks.md` is made from.

use std::collections::BTreeMap;

use strum::EnumMessage;

use crate::name::{apply, keywords};

#[apply(keywords)]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

/// The levels that a project or a file sets.
pub type Levels = BTreeMap<Code, Level>;

/// What a diagnostic is about. A command decides by this whether an error stands in its way.
#[apply(keywords)]
#[derive(EnumMessage)]
pub enum Kind {
    /// A file is not read as its author meant it
    Input,
    /// A name leads nowhere
    Reference,
    /// Someone would see what they should not
    Access,
    /// A text is damaged, weak or out of date
    Text,
    /// A request would be wrong or refused
    Request,
    /// A turn is too large or too dear
    Cost,
    /// A release cannot ship as it is
    Release,
    /// A coding tool does not get what was meant
    CodingTool,
    /// The site cannot show something
    Site,
}

macro_rules! codes {
    (@level Fixed) => { None };
    (@level $level:ident) => { Some(Level::$level) };
    ($($kind:ident { $($(#[$explanation:meta])+ $code:ident: $level:ident,)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        #[derive(strum::Display, EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case", const_into_str)]
        pub enum Code { $($($(#[$explanation])+ $code,)*)* }

        impl Code {
            pub fn kind(self) -> Kind {
                match self { $($(Self::$code)|* => Kind::$kind,)* }
            }

            /// The level that `checks` can change. Without one, the code is always an error.
            pub fn adjustable_level(self) -> Option<Level> {
                match self { $($(Self::$code => codes!(@level $level),)*)* }
            }
        }
    };
}

impl Code {
    pub fn default_level(self) -> Level {
        self.adjustable_level().unwrap_or(Level::Error)
    }

    /// What the check finds, and why that matters.
    pub fn explanation(self) -> String {
        self.get_documentation()
            .unwrap_or_default()
            .trim()
            .replace('\n', " ")
    }

    /// The codes whose level `checks` can set.
    pub fn adjustable() -> impl Iterator<Item = Self> {
        let all = <Self as strum::VariantArray>::VARIANTS.iter().copied();
        all.filter(|code| code.adjustable_level().is_some())
    }
}

impl Kind {
    pub fn heading(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}

codes! {
    Input {
        /// A file or folder cannot be read, so nobody knows what it holds. The exit code is 2.
        Unreadable: Fixed,
        /// A file is not encoded as UTF-8. Guessing its encoding could garble what a model reads.
        NotUtf8: Fixed,
        /// Input is past one of katalog's limits, which keep a build quick.
        Limit: Fixed,
        /// A symbolic link leads out of the project, nowhere or into a loop, or the clone has only the
        /// link's path in its place. A build would depend on the machine, or ship that path as a text.
        UnsafeLink: Fixed,
        /// A file's name holds a control character or is not UTF-8, so no page or manifest could name it.
        InvalidName: Fixed,
        /// Two files would have the same name or id on some operating system, or two agents the same
        /// folder. One would replace the other.
        NameClash: Fixed,
        /// Settings are not valid YAML, or those between `+++` lines are not valid TOML. None of them
        /// takes effect.
        InvalidYaml: Fixed,
        /// A key is set twice, a file is bound twice, or two tools have the same name. Only one could count.
        DuplicateKey: Fixed,
        /// `katalog.yaml` or a manifest has a key that katalog does not know, or front matter misspells
        /// `visibility`, `grants` or `enabled`. The setting would have no effect.
        UnknownKey: Fixed,
        /// A value is of the wrong type, or is not one of the choices.
        InvalidValue: Fixed,
        /// It is not clear who may see a file, so nobody is shown it.
        UnclearVisibility: Fixed,
        /// A file has a `source_sha`, but the file that it translates does not exist. It would stand in
        /// for that file, without its restrictions.
        MissingSource: Fixed,
        /// `en/x.md` stands beside `de/x.md`, and `translation_layout` does not say whether one translates
        /// the other. It is only a warning while no agent gets both and both are restricted alike.
        UnclearLayout: Fixed,
        /// A `.meta.yaml` has no file to belong to, or a `.meta.yaml` or `katalog.yaml` is misnamed. A
        /// restriction in it would not hold.
        StraySettings: Fixed,
        /// A language is not among those of the project or of the agent, so nothing is built for it.
        UnknownLanguage: Fixed,
        /// A tokenizer file cannot be read, so its model's tokens cannot be counted.
        InvalidTokenizer: Fixed,
        /// A package has not been pulled, or differs from what was pulled. An edit to it would be lost
        /// at the next pull.
        InvalidPackage: Fixed,
        /// A command was stopped while it wrote several files, so only some of them are new. `check --fix`
        /// writes the rest.
        UnfinishedChange: Fixed,
        /// The folder holds no project, and no coding tool's files.
        NothingToBuild: Fixed,
        /// Front matter stands below a comment or other text. It would reach the model, and set nothing.
        MisplacedSettings: Error,
        /// A file in the project's folders is not read, or a committed file matches `.gitignore`. Code,
        /// hidden files and unused images get only a note.
        IgnoredFile: Warning,
        /// A setting has no effect. Examples are `descripton`, another tool's `draft: true` in a context
        /// file, `grants` on a private file, `mode` in a translation, and the `#1` of `ticket #1`, which
        /// YAML takes for a comment.
        IgnoredSetting: Warning,
        /// A file such as `x.fr.md` stands beside `x.md`, and `fr` is not among the project's languages.
        /// The file is left out.
        UnconfiguredLanguage: Note,
    }
    Reference {
        /// A manifest binds a context file that does not exist.
        UnknownFile: Fixed,
        /// A manifest names a skill that does not exist.
        UnknownSkill: Fixed,
        /// A hand-off, `extends` or `export` names an agent that does not exist.
        UnknownAgent: Fixed,
        /// A setting names a file by its path, and no such file exists.
        MissingFile: Fixed,
        /// A pattern matches no file that the agent's owner may see, as after a folder was moved, so the
        /// agent would ship without those files. It is a warning for a draft, for a coding tool's glob,
        /// and for a pattern that starts with `*` or is `off`.
        EmptyPattern: Error,
        /// A hand-off leads to an agent that is a draft, or that lacks one of this agent's
        /// environments. The conversation would end there.
        BrokenHandoff: Error,
        /// A hand-off leads to an agent that lacks one of this agent's languages. The conversation goes on
        /// with that agent's first language.
        HandoffLanguage: Note,
        /// A link, an image or an entry of `nav` leads to no file or heading.
        BrokenLink: Warning,
        /// A proposal is for a file that has since been edited or deleted, so it cannot be applied.
        OutdatedProposal: Warning,
    }
    Access {
        /// An agent binds something that its owner may not see.
        NotGranted: Fixed,
        /// A translation of a restricted file does not state its visibility. It would be published once
        /// its source is gone. `check --fix` adds the line.
        MissingVisibility: Fixed,
        /// A text holds a private key, a token or a password, which readers and models would get to see.
        Credential: Error,
        /// A link leads to a file or image that some readers of the page may not see, and shows them its name.
        RestrictedLink: Warning,
        /// A text has invisible characters, or some that change its direction. A model reads what a
        /// reviewer does not see. The parts of emoji, soft hyphens and the marks that a script needs are allowed.
        HiddenCharacters: Warning,
        /// katalog's block in `CODEOWNERS` is not what the files' owners give, so the wrong people are
        /// asked to review. `check --fix` writes it anew.
        OutdatedCodeowners: Warning,
    }
    Text {
        /// A manifest has no settings at all, so its agent would have no prompt.
        EmptyManifest: Fixed,
        /// A line outside a code block starts with `<<<<<<<` or `>>>>>>>`. The model would get both sides.
        MergeConflict: Error,
        /// A Git LFS pointer stands in place of a text or an image.
        LfsPointer: Error,
        /// JSON or YAML does not parse, or CSV has an unclosed quote or a row with more cells than its
        /// heading. The file may have been cut short. A row with fewer cells is a warning.
        InvalidData: Error,
        /// A context file or a translation is empty. The source text stands in for such a translation.
        EmptyText: Warning,
        /// A file of the instructions, or a text that a manifest gives for each language, lacks one of the
        /// agent's languages. That bundle gets another language's text.
        MissingInstructions: Warning,
        /// A linked file or a skill has no description, which is all that a model chooses it by.
        MissingDescription: Warning,
        /// A linked file's description has under four words or repeats the title, so a model may pass it over.
        ThinDescription: Warning,
        /// Two files that one agent links have the same description, so its model cannot choose.
        SameDescription: Warning,
        /// A translation's source has changed since it was pinned. Agents get the source text in its place.
        StaleTranslation: Warning,
        /// A translation's heading ids, written as `{ #id }`, are not those of its source. A link to one
        /// works in only some languages.
        HeadingIdsDiffer: Warning,
        /// The same paragraph, or nearly the same, stands in several files, skills or agents. An edit
        /// will reach only one of them.
        PastedCopy: Warning,
        /// A Mermaid diagram cannot be drawn, or is too large. Its page shows it as code.
        BrokenDiagram: Warning,
        /// No agent gets an enabled file, in any environment.
        UnusedFile: Note,
        /// Translations have no `source_sha`, so they will never be marked stale. The note counts them.
        UnpinnedTranslations: Note,
    }
    Request {
        /// A provider would refuse a tool or an output schema.
        InvalidSchema: Fixed,
        /// An agent with `variables` has a `{{placeholder}}` that is not among them, so nothing fills it.
        UndeclaredVariable: Fixed,
        /// The prompt has a variable in one language and not in another, as when its name was translated.
        MissingVariable: Error,
        /// The agent's API does not have one of its parameters, so the request would go without it.
        UnsupportedParameter: Error,
        /// By the model table, the model refuses a parameter, its value, or that parameter beside another.
        RefusedParameter: Error,
        /// The agent's model would refuse its request body for Chat Completions.
        RefusedFormat: Error,
        /// A text has a mark that nothing fills, and that reaches the model as it stands: `{{name}}` in
        /// the instructions of an agent without `variables`, a declared variable in another file,
        /// `{% if %}`, or the `system:` line of a Prompty file.
        UnfilledPlaceholder: Warning,
        /// A variable is declared and never used.
        UnusedVariable: Warning,
        /// An agent has `read_tool: false`, so its model can never read a file that it links.
        UnreachableFile: Warning,
        /// An agent has no `model`, although `formats` asks for request bodies that need to name one.
        MissingModel: Warning,
        /// The provider has retired the model, or will. The warning stays while a release runs on it.
        RetiredModel: Warning,
        /// A build writes request bodies in the format of another provider than the agent's, which only a
        /// gateway takes. It is a note if the agent also gets a body in its own provider's format.
        ForeignFormat: Warning,
        /// The model is not in the model table, so it has no window and no price.
        UnknownModel: Note,
    }
    Cost {
        /// A turn starts with more tokens than the budget allows. For a draft, this is a warning.
        OverBudget: Fixed,
        /// A turn starts with more tokens than the model's context window holds. For a draft, this is a warning.
        OverWindow: Fixed,
        /// A turn starts with more tokens than the part of the model's window that works well.
        OverEffectiveLimit: Warning,
        /// An injected file has over 4,000 tokens, which every turn pays for.
        LongInjectedFile: Warning,
        /// A variable stands so early in the prompt that it keeps over 500 tokens out of the provider's cache.
        EarlyVariable: Warning,
        /// By the recorded usage, nearly every conversation reads a linked file, and injecting it would cost less.
        OftenReadFile: Note,
        /// No recorded conversation has read a linked file or a skill, so its description may not say when it helps.
        NeverReadFile: Note,
        /// Models keep asking for a file that does not exist.
        WantedFile: Note,
        /// Little of an agent's input comes from the provider's cache, although its prompt and its traffic would allow that.
        CacheMissed: Note,
        /// On the last recorded day, a runtime answered with a bundle that its environment does not ship.
        UnshippedDigest: Note,
    }
    Release {
        /// The files under `releases/` are not what katalog wrote, some are missing, or their environment
        /// has no `releases: true`. It is unclear what was approved.
        InvalidRelease: Fixed,
        /// A release holds something whose source is gone, switched off or hidden from the agent's
        /// owner, or it hands off to an agent that is not released. It must not go on shipping.
        RevokedRelease: Fixed,
        /// Agents in one environment hold different versions of a text, so they may contradict each other.
        MixedVersions: Warning,
        /// A text under `releases/` belongs to no release, as after a merge. `check --fix` deletes it.
        UnusedRelease: Warning,
        /// Releases are stored in version 1 of their format, which repeats each text. `check --fix`
        /// migrates them, and changes no byte that ships.
        OldReleaseFormat: Note,
    }
    CodingTool {
        /// Something stands where an export has to write. `export --check` and `codeowners --check` also
        /// report a file that is out of date with this code.
        InvalidExport: Fixed,
        /// The coding tools' files are not what their sources give, so the tools work from old rules. The
        /// site withholds the exported text until then. `check --fix` exports again.
        OutdatedExport: Warning,
        /// A file is meant for a coding tool, but the tool skips it in silence.
        NeverLoaded: Warning,
        /// One coding tool gets a text twice, and pays for it twice.
        LoadedTwice: Warning,
        /// An export leaves a text out, or the text does not reach one of the tools.
        NotExported: Warning,
        /// An `@path` import leads to no file, or the tool does not follow it.
        BrokenImport: Warning,
        /// A file or a chain of imports is past a coding tool's limit, or a skill's name or description
        /// breaks the Agent Skills specification. The tool cuts or skips it.
        ToolLimit: Warning,
        /// katalog leaves an import out, because its file is personal, ignored, restricted or outside the
        /// repository. The tool's real cost is higher.
        PrivateImport: Note,
    }
    Site {
        /// One of the project's templates, themes or locales does not work.
        BrokenTemplate: Fixed,
        /// `history: true` is set in a shallow clone or outside git, where there is no full history to show.
        NoHistory: Warning,
        /// A docs page has a component that katalog does not know, a block that is never closed, or a formula
        /// with an error. The page keeps its text and its links.
        UnknownMarkup: Note,
    }
}
