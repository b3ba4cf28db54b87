//! One agent of a conversation, ready to be called.

use std::collections::BTreeMap;
use std::time::Instant;

use serde_json::Value;

use super::error::Error;
use crate::bundle::{Bundle, BundleJson};
use crate::catalog::Settings;
use crate::llm::endpoint::Endpoint;
use crate::llm::reply::Reply;
use crate::llm::{Piece, RequestFormat};

pub(super) struct Member<'a> {
    pub bundle: &'a Bundle,
    /// It has its variables filled.
    pub json: BundleJson<'a>,
    pub format: RequestFormat,
    pub endpoint: Endpoint,
    model: String,
    headers: Vec<(String, String)>,
}

impl<'a> Member<'a> {
    pub fn new(
        bundle: &'a Bundle,
        settings: &Settings,
        values: &BTreeMap<String, String>,
    ) -> Result<Self, Error> {
        let (id, target) = (|| bundle.agent.id.clone(), bundle.agent.target());
        let json = bundle
            .json()
            .with_trial_values(values)
            .map_err(|it| Error::Unfilled(id(), it))?;
        let model = json
            .api_model
            .as_deref()
            .ok_or_else(|| Error::NoModel(id()))?
            .to_owned();
        let (own, written) = (target.formats(), bundle.formats(settings));
        let format = *own
            .iter()
            .find(|it| written.contains(it))
            .unwrap_or(&own[0]);
        let endpoint =
            Endpoint::of_model(target, format).map_err(|why| Error::Unreachable(id(), why))?;
        Ok(Self {
            headers: json.api(format, target).headers.into_iter().collect(),
            bundle,
            json,
            format,
            endpoint,
            model,
        })
    }

    pub fn reply(
        &self,
        history: impl Iterator<Item = Value>,
        deadline: Instant,
        show: &mut dyn FnMut(Piece<'_>),
    ) -> Result<Reply, Error> {
        let mut body = self.bundle.request(&self.json, self.format);
        self.format.append(&mut body, history);
        let reply = self.endpoint.reply(
            (self.format, &self.model, &self.headers),
            body,
            deadline,
            show,
        );
        reply.map_err(|it| Error::Refused {
            host: self.endpoint.host.clone(),
            message: it.message,
        })
    }
}
