//! One declaration gives a map's Rust type, its reader and its JSON Schema.

/// Declares a struct that is read from a YAML map. Every field is optional, and a key without a
/// value counts as absent. `else` names the function that is given each unknown key.
macro_rules! record {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* }
        else $unknown:path
    ) => {
        #[derive(Debug, Clone, Default, schemars::JsonSchema)]
        $(#[$attribute])*
        $visibility struct $name { $($(#[$note])* pub $field: Option<$kind>,)* }

        impl $name {
            pub const KEYS: &[&str] = &[$(stringify!($field),)*];

            /// Takes each key that it lacks from `other`.
            #[allow(dead_code, reason = "few records are merged")]
            pub fn or(self, other: Self) -> Self {
                Self { $($field: self.$field.or(other.$field),)* }
            }
        }

        impl $crate::yaml::FromYaml for $name {
            fn from_yaml(
                node: &$crate::yaml::Node,
                reader: &mut $crate::yaml::Reader<'_>,
            ) -> Option<Self> {
                let mut record = Self::default();
                for (key, value) in reader.entries(node)? {
                    match key.as_str() {
                        $(Some(stringify!($field)) => record.$field = reader.field(key, value),)*
                        _ => $unknown(reader, key, value, Self::KEYS),
                    }
                }
                Some(record)
            }
        }
    };
}

pub(crate) use record;

/// Has each enum read as one of its variants' names, in any letter case. The text says what it is.
macro_rules! choice {
    ($($name:ty: $what:literal,)*) => {$(
        impl $crate::yaml::FromYaml for $name {
            fn from_yaml(node: &$crate::yaml::Node, reader: &mut $crate::yaml::Reader<'_>) -> Option<Self> {
                reader.variant(node, $what)
            }
        }
    )*};
}

pub(crate) use choice;
