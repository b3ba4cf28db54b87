//! Carries a [`Service`] over the protocol, in every revision that rmcp knows.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ResourceContents, Role,
    ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use super::{Arguments, Service};
use crate::name;

type Context = RequestContext<RoleServer>;
/// Every list comes whole, so there is never a next page to ask for.
type Page = Option<PaginatedRequestParams>;

/// Returns when the client closes standard input.
pub fn serve(service: impl Service) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let server = Server(Mutex::new(service));
    let outcome = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            // A client may leave as soon as it has seen what is on offer.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    outcome
}

struct Server<S>(Mutex<S>);

impl<S: Service> Server<S> {
    fn service(&self) -> MutexGuard<'_, S> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn refreshed(&self) -> MutexGuard<'_, S> {
        let mut service = self.service();
        service.refresh();
        service
    }
}

impl<S: Service> ServerHandler for Server<S> {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_resources()
            .enable_tools();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("katalog", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.service().instructions())
    }

    async fn list_tools(&self, _: Page, _: Context) -> Result<ListToolsResult, ErrorData> {
        let service = self.refreshed();
        let tools = service.tools().into_iter().map(|tool| {
            let hints = ToolAnnotations::new()
                .read_only(!service.writes(&tool.name))
                .destructive(false)
                .open_world(false);
            let parameters = tool.parameters.as_object().cloned().unwrap_or_default();
            model::Tool::new(tool.name, tool.description, parameters).annotate(hints)
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut service = self.refreshed();
        let tools = service.tools();
        let names = tools.iter().map(|tool| tool.name.as_str());
        if !names.clone().any(|name| name == request.name) {
            return Err(no_such("tool", &request.name, names));
        }
        let arguments = Arguments(request.arguments.unwrap_or_default());
        let result = match service.call(&request.name, &arguments) {
            Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Err(refusal) => CallToolResult::error(vec![ContentBlock::text(refusal)]),
        };
        Ok(result.into())
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Result<ListPromptsResult, ErrorData> {
        let service = self.refreshed();
        let prompts = (service.prompts().into_iter()).map(|prompt| {
            let arguments = prompt.arguments.iter().map(|it| {
                let mut argument =
                    model::PromptArgument::new(it.name).with_required(it.is_required);
                argument.description = it.description.map(str::to_owned);
                argument
            });
            let arguments = Some(Vec::from_iter(arguments)).filter(|all| !all.is_empty());
            model::Prompt::new(prompt.name, Some(prompt.description), arguments)
        });
        Ok(ListPromptsResult::with_all_items(prompts.collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let service = self.refreshed();
        let prompts = service.prompts();
        let Some(prompt) = prompts.iter().find(|prompt| prompt.name == request.name) else {
            let names = prompts.iter().map(|prompt| prompt.name);
            return Err(no_such("prompt", &request.name, names));
        };
        let text = service.prompt(&Arguments(request.arguments.unwrap_or_default()));
        // The protocol has no system role.
        let message = PromptMessage::new_text(
            Role::User,
            text.map_err(|why| ErrorData::invalid_params(why, None))?,
        );
        let result = GetPromptResult::new(vec![message]).with_description(&prompt.description);
        Ok(result.into())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Result<ListResourcesResult, ErrorData> {
        let service = self.refreshed();
        let resources = service.resources().into_iter().map(|resource| {
            let mut listed = model::Resource::new(resource.uri, resource.name)
                .with_mime_type(resource.mime_type)
                .with_size(resource.text.len() as u64);
            listed.description = resource.description.map(str::to_owned);
            listed
        });
        Ok(ListResourcesResult::with_all_items(resources.collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let service = self.refreshed();
        let resources = service.resources();
        let Some(found) = resources.iter().find(|known| known.uri == request.uri) else {
            let message = "there is no such resource; `resources/list` names them all";
            return Err(ErrorData::resource_not_found(message, None));
        };
        let contents =
            ResourceContents::text(found.text, &found.uri).with_mime_type(found.mime_type);
        Ok(ReadResourceResult::new(vec![contents]).into())
    }
}

fn no_such<'a>(what: &str, typed: &str, known: impl Iterator<Item = &'a str>) -> ErrorData {
    let hint = name::suggestion(typed, known);
    ErrorData::invalid_params(format!("there is no such {what}; {hint}"), None)
}
