//! The stable codes of all diagnostics, and how serious each is.

use std::collections::BTreeMap;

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

macro_rules! codes {
    (fixed { $($fixed:ident,)* } adjustable { $($code:ident $level:ident,)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, strum::Display, strum::IntoStaticStr)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case", const_into_str)]
        pub enum Code { $($fixed,)* $($code,)* }

        impl Code {
            /// Always errors: with one of these, no output would be right.
            pub const FIXED: &[Self] = &[$(Self::$fixed,)*];
            /// Those whose level `checks:` can set.
            pub const ADJUSTABLE: &[Self] = &[$(Self::$code,)*];

            pub fn default_level(self) -> Level {
                match self { $(Self::$fixed => Level::Error,)* $(Self::$code => Level::$level,)* }
            }
        }
    };
}

codes! {
    fixed {
        Unreadable,
        NotUtf8,
        Limit,
        UnsafeLink,
        InvalidName,
        NameClash,
        InvalidYaml,
        DuplicateKey,
        UnknownKey,
        InvalidValue,
        UnclearVisibility,
        MissingVisibility,
        MissingSource,
        UnclearLayout,
        EmptyManifest,
        StraySettings,
        UnknownFile,
        MissingFile,
        InvalidTokenizer,
        InvalidSchema,
        UnknownAgent,
        UndeclaredVariable,
        InvalidRelease,
        RevokedRelease, InvalidPackage, InvalidExport,
        UnknownSkill,
        UnknownLanguage,
        NotGranted,
        OverBudget,
        OverWindow,
        BrokenTemplate,
        NothingToBuild,
    }
    adjustable {
        Credential Error,
        MergeConflict Error,
        LfsPointer Error,
        InvalidData Error,
        MisplacedSettings Error,
        MissingVariable Error,
        BrokenHandoff Error,
        UnsupportedParameter Error,
        EmptyPattern Error,
        UnusedVariable Warning,
        EarlyVariable Warning,
        UnusedRelease Warning,
        EmptyText Warning,
        IgnoredFile Warning,
        IgnoredSetting Warning,
        UnfilledPlaceholder Warning,
        MissingInstructions Warning,
        MissingDescription Warning,
        MissingModel Warning,
        RetiredModel Warning,
        RefusedFormat Warning,
        UnreachableFile Warning,
        StaleTranslation Warning,
        OverEffectiveLimit Warning,
        BrokenLink Warning,
        BrokenDiagram Warning,
        RestrictedLink Warning,
        HeadingIdsDiffer Warning,
        PastedCopy Warning,
        ThinDescription Warning,
        SameDescription Warning,
        LongInjectedFile Warning,
        HiddenCharacters Warning,
        OutdatedProposal Warning,
        NeverLoaded Warning,
        LoadedTwice Warning,
        NotExported Warning,
        BrokenImport Warning,
        ToolLimit Warning,
        PrivateImport Note,
        NoHistory Warning,
        RefusedParameter Note,
        UnusedFile Note,
        UnknownModel Note,
        UnpinnedTranslations Note,
        UnconfiguredLanguage Note,
    }
}
