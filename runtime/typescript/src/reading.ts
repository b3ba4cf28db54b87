// Answers katalog's four tools, in the very words of `katalog mcp`.

import type { Bundle, Json, Skill } from "./bundle.js";

export const TOOLS = ["list_context", "read_context", "list_skills", "read_skill"];
const MOST_NAMED = 50;

export interface Answer {
  text: string;
  /** The file or the skill that was read. */
  name?: string;
  /** The name that was asked for, if nothing has it. */
  missing?: string;
}

class Refusal extends Error {
  missing?: string;
}

export function answer(bundle: Bundle, tool: string, input: Json): Answer {
  const linked = bundle.context.filter((it) => it.mode === "link");
  try {
    if (tool.startsWith("list_")) {
      return { text: (tool === "list_context" ? linked : bundle.skills).map(line).join("\n") };
    }
    if (tool === "read_skill") {
      const file = trimmed(text(input, "file", "")).replace(/^(\.\/)+/, "");
      const skill = pick("skill", text(input, "name"), bundle.skills, (it) => it.name);
      return { text: ofSkill(skill, file), name: skill.name };
    }
    const name = text(input, "name");
    if (bundle.context.some((it) => it.mode === "inject" && it.name === name)) {
      return { text: "That file is part of the agent's prompt: read it there." };
    }
    const file = pick("file", name, linked, (it) => it.name);
    return { text: file.content ?? "", name: file.name };
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    return { text: refusal.message, missing: refusal.missing };
  }
}

function ofSkill({ content, files }: Skill, file: string): string {
  if (file && file !== "SKILL.md") {
    return pick("file of this skill", file, files, (it) => it.path).content;
  }
  const paths = files.map((it) => it.path).join(", ");
  return paths ? `${content}\n\nFiles of this skill: ${paths}` : content;
}

function text(input: Json, key: string, fallback?: string): string {
  const value = input[key] ?? fallback;
  if (typeof value === "string") return value;
  const fault = value === undefined ? "is missing" : "must be a string";
  throw new Refusal(`The argument \`${key}\` ${fault}.`);
}

function line(item: { name: string; description: string | null; paths?: string[] }): string {
  const about = trimmed(item.description ?? "").replace(/\p{White_Space}+/gu, " ");
  const paths = item.paths?.length ? ` (applies to ${item.paths.join(", ")})` : "";
  return `- ${item.name}${about && ": "}${about}${paths}`;
}

function pick<T>(what: string, raw: string, items: T[], nameOf: (item: T) => string): T {
  const found =
    items.find((it) => nameOf(it) === raw) ??
    items.find((it) => fold(nameOf(it)) === fold(trimmed(raw)));
  if (found) return found;
  const names = items.map(nameOf);
  const tolerance = Math.min(Math.max(Math.floor(Array.from(fold(raw)).length / 3), 1), 4);
  const [meant] = names
    .map((name) => ({ name, typos: distance(fold(raw), fold(name), tolerance) }))
    .filter((it) => it.typos <= tolerance)
    .sort((a, b) => a.typos - b.typos || Buffer.from(a.name).compare(Buffer.from(b.name)));
  const guess = meant ? ` Did you mean ${meant.name}?` : "";
  const more = names.length > MOST_NAMED ? ` and ${String(names.length - MOST_NAMED)} more` : "";
  const available = names.slice(0, MOST_NAMED).join(", ") || "none";
  const refusal = new Refusal(`There is no such ${what}.${guess} Available: ${available}${more}`);
  throw Object.assign(refusal, { missing: raw });
}

function trimmed(words: string): string {
  return words.replace(/^\p{White_Space}+|(?<!\p{White_Space})\p{White_Space}+$/gu, "");
}

function fold(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

/** Counts typos, of which two swapped letters are one. So is a wrong folder. */
function distance(raw: string, name: string, tolerance: number): number {
  if (raw.split("/").at(-1) === name.split("/").at(-1)) return 1;
  if (Math.abs(Buffer.byteLength(raw) - Buffer.byteLength(name)) > 2 * tolerance) return Infinity;
  const [a, b] = [Array.from(raw), Array.from(name)];
  const at = (row: number[], column: number): number => row[column] ?? Infinity;
  let [before, above] = [[Infinity], Array.from({ length: b.length + 1 }, (_, column) => column)];
  for (const [i, own] of a.entries()) {
    const row = [i + 1];
    for (const [j, other] of b.entries()) {
      const swap = own === b[j - 1] && other === a[i - 1] ? at(before, j - 1) + 1 : Infinity;
      const step = Math.min(at(above, j + 1), at(row, j)) + 1;
      row.push(Math.min(at(above, j) + Number(own !== other), step, swap));
    }
    [before, above] = [above, row];
  }
  return at(above, b.length);
}
