// Runs the agents that katalog builds.

export { Agent, type AgentTypes, type Message } from "./agent.js";
export type { Bundle, Format } from "./bundle.js";
export { Catalog, type CatalogOptions } from "./catalog.js";
export { Conversation, type Given } from "./conversation.js";
export { KatalogError, LoadError, UsageError } from "./errors.js";
