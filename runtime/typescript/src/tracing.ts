// Marks OpenTelemetry's spans with the bundle that is at work. No mark holds a text.

import { createRequire } from "node:module";
import type * as OpenTelemetry from "@opentelemetry/api";
import type { Answer } from "./reading.js";

export type Marks = Record<string, string>;

// A model may ask for anything, so only what looks like a name is recorded.
const NAME = /^[\p{L}\p{N}_./-]{1,100}$/u;

let api: typeof OpenTelemetry | undefined;
try {
  api = createRequire(import.meta.url)("@opentelemetry/api") as typeof OpenTelemetry;
} catch {
  // A program without the package has no traces to mark.
}

export function mark(marks: Marks): void {
  api?.trace.getActiveSpan()?.setAttributes(marks);
}

/** Runs `work` in a span with these marks, which holds for all spans below it. */
export async function marking<T>(marks: Marks, work: () => PromiseLike<T>): Promise<T> {
  if (!api) return work();
  const tracer = api.trace.getTracer("katalog-runtime");
  return tracer.startActiveSpan("katalog.turn", { attributes: marks }, async (span) => {
    try {
      return await work();
    } finally {
      span.end();
    }
  });
}

export function noteRead(marks: Marks, tool: string, { name, missing = "" }: Answer): void {
  const isFile = tool === "read_context";
  const key = isFile ? "katalog.context.name" : "katalog.skill.name";
  if (!name && !(isFile && NAME.test(missing))) return;
  const attributes = { ...marks, [name ? key : "katalog.context.missing"]: name ?? missing };
  api?.trace.getTracer("katalog-runtime").startSpan("katalog.read", { attributes }).end();
}
