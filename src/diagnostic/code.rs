//! The stable codes of all diagnostics, and how serious each is.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

/// The levels that a project or a file sets.
pub type Levels = BTreeMap<Code, Level>;

macro_rules! codes {
    (fixed { $($fixed:ident $fixed_name:literal,)* }
     adjustable { $($code:ident $name:literal $level:ident,)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $($fixed,)* $($code,)* }

        impl Code {
            /// Always errors: with one of these, no output would be right.
            pub const FIXED: &[Self] = &[$(Self::$fixed,)*];
            /// Those whose level `checks:` can set.
            pub const ADJUSTABLE: &[Self] = &[$(Self::$code,)*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$fixed => $fixed_name,)* $(Self::$code => $name,)* }
            }

            pub fn default_level(self) -> Level {
                match self { $(Self::$fixed => Level::Error,)* $(Self::$code => Level::$level,)* }
            }
        }
    };
}

codes! {
    fixed {
        Unreadable "unreadable",
        NotUtf8 "not-utf8",
        Limit "limit",
        UnsafeLink "unsafe-link",
        InvalidName "invalid-name",
        NameClash "name-clash",
        InvalidYaml "invalid-yaml",
        DuplicateKey "duplicate-key",
        UnknownKey "unknown-key",
        InvalidValue "invalid-value",
        UnclearVisibility "unclear-visibility",
        MissingVisibility "missing-visibility",
        MissingSource "missing-source",
        UnclearLayout "unclear-layout",
        EmptyManifest "empty-manifest",
        StraySettings "stray-settings",
        UnknownFile "unknown-file",
        UnknownSkill "unknown-skill",
        UnknownLanguage "unknown-language",
        NotGranted "not-granted",
        OverBudget "over-budget",
        OverWindow "over-window",
        BrokenTemplate "broken-template",
        NothingToBuild "nothing-to-build",
    }
    adjustable {
        Credential "credential" Error,
        MergeConflict "merge-conflict" Error,
        LfsPointer "lfs-pointer" Error,
        InvalidData "invalid-data" Error,
        MisplacedSettings "misplaced-settings" Error,
        EmptyText "empty-text" Warning,
        IgnoredFile "ignored-file" Warning,
        IgnoredSetting "ignored-setting" Warning,
        EmptyPattern "empty-pattern" Warning,
        MissingInstructions "missing-instructions" Warning,
        MissingDescription "missing-description" Warning,
        MissingModel "missing-model" Warning,
        UnreachableFile "unreachable-file" Warning,
        StaleTranslation "stale-translation" Warning,
        OverEffectiveLimit "over-effective-limit" Warning,
        BrokenLink "broken-link" Warning,
        RestrictedLink "restricted-link" Warning,
        HeadingIdsDiffer "heading-ids-differ" Warning,
        PastedCopy "pasted-copy" Warning,
        ThinDescription "thin-description" Warning,
        SameDescription "same-description" Warning,
        LongInjectedFile "long-injected-file" Warning,
        HiddenCharacters "hidden-characters" Warning,
        OutdatedProposal "outdated-proposal" Warning,
        NeverLoaded "never-loaded" Warning,
        BrokenImport "broken-import" Warning,
        ToolLimit "tool-limit" Warning,
        PrivateImport "private-import" Note,
        UnusedFile "unused-file" Note,
        UnknownModel "unknown-model" Note,
        UnpinnedTranslations "unpinned-translations" Note,
        UnconfiguredLanguage "unconfigured-language" Note,
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
