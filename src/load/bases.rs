//! Follows `extends` from manifest to manifest.

use std::ops::Range;

use foldhash::HashMap;

use super::manifest::Manifest;
use crate::catalog::{Access, Catalog, Variant};
use crate::diagnostic::{Code, Diagnostic};
use crate::name;
use crate::order::Order;
use crate::text::source::Source;
use crate::yaml::{FromYaml, Node, Reader, Spanned};

/// A longer line of bases is more likely a mistake than a design.
const LONGEST_LINE: usize = 16;

/// One manifest as its own file has it.
pub(super) struct Written {
    pub id: String,
    pub source: Source,
    pub node: Option<Node>,
    /// It is `None` where the file cannot be read.
    pub manifest: Option<Manifest>,
    pub access: Access,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) struct Bases<'a>(HashMap<String, &'a Written>);

/// The manifests that an agent extends, the nearest first.
#[derive(Default)]
pub(super) struct Line<'a>(pub Vec<&'a Written>);

impl Written {
    pub fn entries(&self) -> impl Iterator<Item = &(Node, Node)> {
        self.node.iter().flat_map(Node::entries)
    }

    fn extends(&self) -> Option<&Spanned<String>> {
        self.manifest.as_ref()?.extends.as_ref()
    }

    /// The manifest as it would be read if all of it stood at `span`. Its own file has the errors.
    pub fn manifest_at(&self, span: &Range<usize>) -> Manifest {
        let mut quiet = Reader {
            source: &self.source,
            diagnostics: &mut Vec::new(),
        };
        let moved = self.node.as_ref().map(|node| node.moved_to(span));
        moved
            .and_then(|node| Manifest::from_yaml(&node, &mut quiet))
            .unwrap_or_default()
    }
}

impl<'a> Bases<'a> {
    pub fn new(all: impl Iterator<Item = &'a Written>) -> Self {
        Self(all.map(|it| (name::fold(&it.id), it)).collect())
    }

    /// Gives `None` where the line does not end in a manifest that can be read, which is an error.
    pub fn of(&self, own: &'a Written, reader: &mut Reader<'_>) -> Option<Line<'a>> {
        let Some(first) = own.extends() else {
            return Some(Line::default());
        };
        let (mut line, mut next) = (Vec::<&Written>::new(), Some(first));
        while let Some(raw) = next {
            let Some(&base) = self.0.get(&name::fold(raw.value.trim())) else {
                if line.is_empty() {
                    reader.report(&first.span, self.unknown(&raw.value));
                }
                return None;
            };
            if base.id == own.id || line.len() == LONGEST_LINE {
                let message = format!(
                    "this leads round in a circle, or through over {LONGEST_LINE} manifests"
                );
                let endless = Diagnostic::new(Code::InvalidValue, message);
                reader.report(&first.span, endless.hint("let one of them extend nothing"));
                return None;
            }
            next = base.manifest.as_ref()?.extends.as_ref();
            line.push(base);
        }
        Some(Line(line))
    }

    fn unknown(&self, raw: &str) -> Diagnostic {
        let open = self
            .0
            .values()
            .filter(|it| it.access.allows(&Default::default()));
        let mut ids = Vec::from_iter(open.map(|it| &*it.id));
        ids.order();
        Diagnostic::new(Code::UnknownAgent, format!("there is no agent `{raw}`"))
            .quoting(raw)
            .hint(pull_hint(raw).unwrap_or_else(|| name::suggestion(raw, ids)))
    }
}

/// The hint for an unknown agent, if it is named as one of a package.
pub(super) fn pull_hint(raw: &str) -> Option<String> {
    let (package, _) = raw.split_once('/')?;
    Some(format!(
        "`katalog pull {package}` fetches it, if that package has it and nothing in it is restricted"
    ))
}

impl Line<'_> {
    /// Who may see the agent `own`. One that says nothing of that is as its base is.
    pub fn access_of(&self, own: &Written, reader: &mut Reader<'_>) -> Access {
        let inherit = |above: Access, below: &Written| match &below.manifest {
            _ if below.access.undetermined || below.access.is_restricted() => {
                below.access.or_owned_by(&above)
            }
            Some(manifest) if manifest.visibility.is_some() => below.access.or_owned_by(&above),
            _ => Access {
                owner: below.access.owner.clone().or(above.owner.clone()),
                ..above
            },
        };
        let mut access = Access::default();
        for below in self.0.iter().rev().copied().chain([own]) {
            let next = inherit(access.clone(), below);
            if !next.is_within(&access) {
                let message =
                    "the agent that this extends is restricted, and more people would see this one";
                let refused =
                    Diagnostic::new(Code::NotGranted, message).hint("restrict this agent alike");
                let is_own = |_: &_| below.id == own.id && !access.undetermined;
                own.extends()
                    .filter(is_own)
                    .into_iter()
                    .for_each(|it| reader.report(&it.span, refused.clone()));
                return Access::undetermined();
            }
            access = next;
        }
        access
    }

    /// A variant of a variant is one of the same agent, so that a runtime names only that.
    pub fn variant(&self, own: &Manifest, reader: &mut Reader<'_>) -> Option<Variant> {
        let name = own.variant.as_ref()?;
        let is_plain = |it: &&&Written| it.manifest.as_ref().is_some_and(|it| it.variant.is_none());
        let Some(base) = self.0.iter().find(is_plain) else {
            let lone = Diagnostic::new(Code::InvalidValue, "this is a variant of no agent");
            reader.report(&name.span, lone.hint("name that agent under `extends`"));
            return None;
        };
        let between = self
            .0
            .iter()
            .map_while(|it| it.manifest.as_ref()?.variant.as_ref());
        let named = |it: &Spanned<String>| name::normalize(it.value.trim());
        Some(Variant {
            of: base.id.clone(),
            name: named(name),
            within: between.map(named).collect(),
        })
    }
}

/// A runtime could not choose between two agents that are the same variant of one.
pub(super) fn doubled_variants(catalog: &Catalog) -> Vec<Diagnostic> {
    let mut first = HashMap::default();
    let variants = catalog.agents.iter().filter(|it| it.is_published());
    let doubled = variants.filter_map(|agent| {
        let Variant { of, name, .. } = agent.variant.as_ref()?;
        let other = first.insert((of, name), agent)?;
        let message = format!("`{}` is the variant `{name}` of `{of}` too", other.id);
        let twice = Diagnostic::new(Code::DuplicateKey, message).about(&other.path);
        Some(
            twice
                .at(catalog.quoted_in_manifest(&agent.path, "variant:"))
                .hint("give this one another `variant`"),
        )
    });
    doubled.collect()
}
