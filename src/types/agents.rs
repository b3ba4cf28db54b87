//! What is declared for each agent, whatever the language.

use std::collections::{BTreeMap, BTreeSet};

use super::shape::{Field, Records, Shape};
use crate::bundle::BundleJson;
use crate::order::IntoSet;

pub(super) struct Types {
    pub records: Records,
    pub agents: Vec<AgentType>,
    /// The name of each variant that some agent has.
    pub variants: BTreeSet<String>,
}

pub(super) struct AgentType {
    pub id: String,
    /// The name of its own type.
    pub name: String,
    pub languages: BTreeSet<String>,
    /// The record of its own variables.
    pub variables: String,
    /// The record of the variables of all agents that its conversations can reach.
    pub conversation: String,
    pub tools: String,
    pub output: Shape,
}

impl Types {
    pub fn of(bundles: &[BundleJson<'_>]) -> Self {
        // A runtime that asks for an agent may get any of its variants.
        let mut forms = BTreeMap::<&str, Vec<_>>::new();
        for bundle in bundles {
            let ids = [&*bundle.agent]
                .into_iter()
                .chain(bundle.variant.as_ref().map(|it| &*it.of));
            ids.for_each(|id| forms.entry(id).or_default().push(bundle));
        }
        let mut records = Records::default();
        let agents = forms.iter().map(|(&id, own)| {
            let mut reached = vec![id];
            for at in 0.. {
                let Some(next) = reached.get(at).map(|id| forms.get(id)) else {
                    break;
                };
                for target in next
                    .into_iter()
                    .flatten()
                    .flat_map(|it| &it.runtime.handoffs)
                {
                    reached.extend((!reached.contains(&&**target)).then_some(&**target));
                }
            }
            let reached = Vec::from_iter(
                reached
                    .iter()
                    .filter_map(|id| forms.get(id))
                    .map(Vec::as_slice),
            );
            AgentType::of(id, own, &reached, &mut records)
        });
        Self {
            agents: agents.collect(),
            variants: bundles
                .iter()
                .filter_map(|it| Some(it.variant.as_ref()?.name.clone()))
                .into_set(),
            records,
        }
    }
}

/// The bundles of one agent, in all its languages and variants.
type Forms<'a> = &'a [&'a BundleJson<'a>];

impl AgentType {
    fn of(id: &str, own: Forms<'_>, reached: &[Forms<'_>], records: &mut Records) -> Self {
        let name = records.claim(&format!("{id} agent"));
        let mut tools = BTreeMap::new();
        for tool in reached
            .iter()
            .copied()
            .flatten()
            .flat_map(|it| &it.tools)
            .filter(|it| !it.is_built_in())
        {
            let is_always_there = |forms: &Forms<'_>| {
                forms
                    .iter()
                    .all(|it| it.tools.iter().any(|it| it.name == tool.name))
            };
            tools.entry(&tool.name).or_insert_with(|| Field {
                name: tool.name.clone(),
                shape: records.function(tool),
                is_required: reached.iter().any(is_always_there),
            });
        }
        let outputs = own.iter().map(|it| match &it.runtime.output_schema {
            Some(schema) => records.of_schema(&format!("{id} output"), schema),
            None => Shape::Text,
        });
        Self {
            id: id.to_owned(),
            name,
            languages: own.iter().map(|it| it.language.to_string()).into_set(),
            output: Shape::any_of(outputs),
            variables: records.add(&format!("{id} variables"), variables(&[own])),
            conversation: records.add(&format!("{id} conversation"), variables(reached)),
            tools: records.add(&format!("{id} tools"), tools.into_values().collect()),
        }
    }
}

/// A variable is required where an agent needs it in all its forms.
fn variables(agents: &[Forms<'_>]) -> Vec<Field> {
    let names = agents
        .iter()
        .copied()
        .flatten()
        .flat_map(|it| it.variables.keys())
        .into_set();
    let field = |name: &String| Field {
        name: name.clone(),
        shape: Shape::Text,
        is_required: agents
            .iter()
            .any(|forms| forms.iter().all(|it| it.requires(name))),
    };
    names.into_iter().map(field).collect()
}
