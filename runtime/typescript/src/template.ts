// A text whose variables are filled in one pass, at the places that its bundle names.

import type { Place } from "./bundle.js";

// A value must neither close the tag around a file nor open one.
const TAG = /<(?=\/?context-file)/gi;

export class Template {
  readonly text: string;
  readonly names: string[] = [];
  readonly #before: string[] = [];
  readonly #end: string;

  /** It is the part of `text` from the byte `from` on. */
  constructor(text: string, places: [string, Place[]][], from = 0) {
    const bytes = Buffer.from(text);
    this.text = bytes.toString("utf8", from);
    const spans = places.flatMap(([name, own]) => own.map((it) => ({ ...it, name })));
    for (const { start, end, name } of spans.sort((a, b) => a.start - b.start)) {
      this.#before.push(bytes.toString("utf8", from, start));
      this.names.push(name);
      from = end;
    }
    this.#end = bytes.toString("utf8", from);
  }

  fill(values: Map<string, string>): string {
    const value = (at: number): string => values.get(this.names[at] ?? "") ?? "";
    return (
      this.#before.map((text, at) => text + value(at).replace(TAG, "<\\")).join("") + this.#end
    );
  }
}
