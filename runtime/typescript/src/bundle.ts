// The keys of `bundle.json` and `index.json` that the library reads.

export type Format = "anthropic" | "openai" | "openai-chat" | "gemini";
export type Json = Record<string, unknown>;

/** Its positions are bytes of UTF-8. */
export interface Place {
  start: number;
  end: number;
}

export interface Tool {
  name: string;
  description: string;
  parameters: Json;
  strict?: boolean;
}

export interface Handoff extends Tool {
  agent: string;
  language?: string;
}

export interface ContextFile {
  name: string;
  description: string | null;
  mode: "inject" | "link";
  sha256: string;
  content?: string;
  paths?: string[];
}

export interface Skill {
  name: string;
  description: string | null;
  content: string;
  files: { path: string; content: string }[];
}

export interface Bundle {
  schema: number;
  agent: string;
  language: string;
  version: string;
  digest: string;
  api_model?: string | null;
  provider?: string;
  host?: string;
  variant?: { of: string; name: string; within?: string[] };
  prompt: string;
  cache_end?: number;
  variables?: Record<string, { default?: string; places: Place[] }>;
  messages?: { role: "user" | "assistant"; text: string; places?: Record<string, Place[]> }[];
  tools: Tool[];
  handoff_tools?: Handoff[];
  output_schema?: Json;
  metadata?: unknown;
  context: ContextFile[];
  skills: Skill[];
  api?: {
    format: Format;
    settings: Json;
    headers?: Record<string, string>;
    cache_key?: string;
    cache_mark?: Json;
    tools: Tool[];
  };
  files?: Record<string, string>;
}

export interface Index {
  schema: number;
  formats?: Format[] | null;
  bundles: { path: string; version: string; digest: string }[];
}
