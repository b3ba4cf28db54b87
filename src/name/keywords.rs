//! Enums whose variants are words in files, in JSON and in messages.

/// Gives such an enum one spelling everywhere, in kebab case. Write `#[apply(keywords)]` above it.
macro_rules! keywords {
    ($item:item) => {
        #[derive(
            Debug,
            Clone,
            Copy,
            PartialEq,
            Eq,
            PartialOrd,
            Ord,
            Hash,
            serde::Serialize,
            serde::Deserialize,
            schemars::JsonSchema,
            strum::Display,
            strum::IntoStaticStr,
            strum::VariantArray,
        )]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case", const_into_str)]
        $item
    };
}

pub(crate) use keywords;
