// Reads one build whole, and refuses one whose files do not belong together.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Bundle, Index, Json } from "./bundle.js";
import { LoadError } from "./errors.js";

const SCHEMA = 1;
const TIMEOUT_MS = 30_000;
const AT_ONCE = 8;

export type Read = (path: string) => Promise<string>;

/** The files of one bundle. */
export interface Files {
  bundle: Bundle;
  bodies: Map<string, Json>;
}

export function reader(source: string | URL, headers: Record<string, string>): Read {
  if (!/^https?:\/\//.test(String(source))) {
    const folder = source instanceof URL ? fileURLToPath(source) : resolve(source);
    return (path) => readFile(join(folder, path), "utf8");
  }
  // A redirect must not take a token to another host.
  const redirect = Object.keys(headers).length > 0 ? "error" : "follow";
  return async (path) => {
    const url = new URL(source);
    url.pathname = `${url.pathname.replace(/\/$/, "")}/${encodeURI(path)}`;
    const response = await fetch(url, {
      headers: { "Cache-Control": "no-cache", ...headers },
      signal: AbortSignal.timeout(TIMEOUT_MS),
      redirect,
    });
    if (!response.ok) throw new LoadError(`${path} has the status ${String(response.status)}`);
    return response.text();
  };
}

/** `known` has the bundles that need not be read again. */
export async function readBundles(read: Read, text: string, known: Files[]): Promise<Files[]> {
  const index = parsed("index.json", text) as Index;
  const formats = index.formats ?? [];
  const byDigest = new Map(known.map((it) => [it.bundle.digest, it]));
  const [all, queue] = [new Array<Files>(), index.bundles.entries()];
  const work = async (): Promise<void> => {
    for (const [at, { path, digest, version }] of queue) {
      const old = byDigest.get(digest);
      const isKnown = old?.bundle.version === version && formats.every((it) => old.bodies.has(it));
      all[at] = isKnown ? old : await readOne(read, path, digest, formats);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return all;
}

async function readOne(
  read: Read,
  path: string,
  digest: string,
  formats: string[],
): Promise<Files> {
  ensure(!path.split("/").includes(".."), path);
  const bundle = parsed(path, await read(path)) as Bundle;
  const { files: hashes, context, prompt } = bundle;
  ensure(bundle.digest === digest && (!hashes || hash(prompt) === hashes["prompt.md"]), path);
  ensure(
    context.every((it) => it.content === undefined || hash(it.content) === it.sha256),
    path,
  );
  const names = hashes ? Object.keys(hashes) : formats.map((it) => `${it}.json`);
  const bodies = new Map<string, Json>();
  for (const name of names.filter((it) => it !== "prompt.md")) {
    const own = path.replace(/bundle\.json$/, name);
    // A checkout may have given the file other line ends.
    const body = (await read(own)).replaceAll("\r\n", "\n");
    // A bundle of katalog 0.1 states no hashes, so only its prompt tells.
    ensure(hashes ? hash(body) === hashes[name] : holds(body, bundle), own);
    bodies.set(name.replace(/\.json$/, ""), JSON.parse(body) as Json);
  }
  return { bundle, bodies };
}

function parsed(path: string, text: string): unknown {
  const json = JSON.parse(text.replace(/^\ufeff/, "")) as { schema: number };
  if (json.schema === SCHEMA) return json;
  throw new LoadError(`${path} has schema ${String(json.schema)}: upgrade katalog-runtime`);
}

function holds(body: string, { prompt, cache_end = 0 }: Bundle): boolean {
  const bytes = Buffer.from(prompt);
  const blocks = [bytes.toString("utf8", 0, cache_end), bytes.toString("utf8", cache_end)];
  return blocks.every((it) => body.includes(JSON.stringify(it).slice(1, -1)));
}

function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function ensure(isIntact: boolean, path: string): void {
  if (!isIntact) throw new LoadError(`${path} was edited, or is of another build than index.json`);
}
