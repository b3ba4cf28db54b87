// What the library throws.

export class KatalogError extends Error {
  override name = this.constructor.name;
}

/** The bundles cannot be read, or are not all of one build. */
export class LoadError extends KatalogError {}

/** The caller has named something that the bundles lack, or has left out what they need. */
export class UsageError extends KatalogError {}

export function unknown(what: string, name: string, known: Iterable<string>): UsageError {
  return new UsageError(`${what} '${name}'; it has ${[...known].sort().join(", ") || "none"}`);
}
