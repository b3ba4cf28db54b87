//! Carries a [`Service`] over the protocol, in every revision that rmcp knows.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ResourceContents, Role,
    ServerCapabilities, ServerConfig, SubscriptionFilter, ToolAnnotations,
};
use rmcp::service::{
    NotificationContext, RequestContext, ServerInitializeError, SubscriptionContext,
};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use super::{Arguments, Service};
use crate::name;
use crate::text::fingerprint::Fingerprint;

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

/// Only this list can grow long.
const RESOURCES_PER_PAGE: usize = 200;
/// So often, the lists are compared with those that the client was told of.
const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
enum List {
    Tools,
    Prompts,
    Resources,
}

/// Returns when the client closes standard input.
pub fn serve(service: Box<dyn Service>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let server = Server(Arc::new(Mutex::new(service)));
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

struct Server(Arc<Mutex<Box<dyn Service>>>);

impl Server {
    fn service(&self) -> MutexGuard<'_, Box<dyn Service>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn refreshed(&self) -> MutexGuard<'_, Box<dyn Service>> {
        let mut service = self.service();
        service.refresh();
        service
    }

    fn lists(&self) -> [(List, Fingerprint); 3] {
        let service = self.refreshed();
        let resources = Vec::from_iter(
            service
                .resources()
                .into_iter()
                .map(|it| (it.uri, it.description)),
        );
        let tools = Vec::from_iter(service.tools().into_iter().map(|it| it.name));
        [
            (List::Tools, Fingerprint::of(tools)),
            (List::Prompts, Fingerprint::of(service.prompts())),
            (List::Resources, Fingerprint::of(resources)),
        ]
    }

    /// Waits until some lists are no longer as `known`, and gives those.
    async fn changes(&self, known: &mut [(List, Fingerprint); 3]) -> Vec<List> {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let before = std::mem::replace(known, self.lists());
            let changed = Vec::from_iter(
                known
                    .iter()
                    .zip(before)
                    .filter(|(now, then)| now.1 != then.1)
                    .map(|(now, _)| now.0),
            );
            if !changed.is_empty() {
                return changed;
            }
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_prompts_list_changed()
            .enable_resources()
            .enable_resources_list_changed()
            .enable_tools()
            .enable_tool_list_changed();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("katalog", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.service().instructions())
    }

    /// Up to the revision 2025-11-25, a client is told of changes without asking.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let (server, mut known) = (Self(self.0.clone()), self.lists());
        tokio::spawn(async move {
            loop {
                for list in server.changes(&mut known).await {
                    // This fails only once the client has left, and the server ends then.
                    let _ = match list {
                        List::Tools => context.peer.notify_tool_list_changed().await,
                        List::Prompts => context.peer.notify_prompt_list_changed().await,
                        List::Resources => context.peer.notify_resource_list_changed().await,
                    };
                }
            }
        });
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let (sink, mut known) = (context.sink(), self.lists());
        while let Some(changed) = context
            .request_context()
            .ct
            .run_until_cancelled(self.changes(&mut known))
            .await
        {
            for list in changed {
                // The sink refuses what the client has not asked for.
                let _ = match list {
                    List::Tools => sink.notify_tool_list_changed().await,
                    List::Prompts => sink.notify_prompt_list_changed().await,
                    List::Resources => sink.notify_resource_list_changed().await,
                };
            }
        }
        Ok(())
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

    async fn list_resources(
        &self,
        page: Page,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let service = self.refreshed();
        // A cursor is the address that its page starts at, so an edit between two pages skips
        // nothing.
        let (mut all, cursor) = (service.resources(), page.and_then(|it| it.cursor));
        let start = cursor.map_or(Some(0), |cursor| all.iter().position(|it| it.uri == cursor));
        let start = start.ok_or_else(|| {
            ErrorData::invalid_params("this cursor no longer holds; start the list again", None)
        })?;
        let next_cursor = all.get(start + RESOURCES_PER_PAGE).map(|it| it.uri.clone());
        let resources = all.drain(start..).take(RESOURCES_PER_PAGE).map(|resource| {
            let mut listed = model::Resource::new(resource.uri, resource.name)
                .with_mime_type(resource.mime_type)
                .with_size(resource.text.len() as u64);
            listed.description = resource.description.map(str::to_owned);
            listed
        });
        let mut result = ListResourcesResult::with_all_items(resources.collect());
        result.next_cursor = next_cursor;
        Ok(result)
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

fn no_such<'a>(what: &str, raw: &str, known: impl Iterator<Item = &'a str>) -> ErrorData {
    let hint = name::suggestion(raw, known);
    ErrorData::invalid_params(format!("there is no such {what}; {hint}"), None)
}
