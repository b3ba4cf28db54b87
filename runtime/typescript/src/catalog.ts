// The agents of the newest build that could be read whole.

import { type Agent, type AgentTypes, Roster } from "./agent.js";
import { type Read, readBundles, reader } from "./build.js";
import { LoadError } from "./errors.js";

export interface CatalogOptions {
  headers?: Record<string, string>;
  /** The seconds between two looks for a new build. With `null`, there are none. */
  refresh?: number | null;
}

/** Reads the bundles in a folder or at a URL. `katalog types` writes the type `Agents`. */
export class Catalog<Agents extends Record<string, AgentTypes> = Record<string, AgentTypes>> {
  /** Why the last refresh in the background has failed. */
  error: LoadError | undefined;
  readonly #read: Read;
  readonly #timer: NodeJS.Timeout | undefined;
  #index: string | undefined;
  #roster: Roster | undefined;
  #reading: Promise<Roster> | undefined;

  constructor(source: string | URL, { headers = {}, refresh = 60 }: CatalogOptions = {}) {
    this.#read = reader(source, headers);
    // The timer must keep neither the process nor a catalogue alive that nobody else has.
    this.#timer = refresh ? Catalog.#watch(new WeakRef(this), refresh).unref() : undefined;
  }

  /** The agent stays as it is, with all that it hands off to, whatever is deployed later. */
  async agent<Id extends keyof Agents & string>(
    id: Id,
    options: { language?: Agents[Id]["language"]; variant?: Agents[Id]["variant"] } = {},
  ): Promise<Agent<Agents[Id]>> {
    const roster = this.#roster ?? (await this.#newest());
    return roster.agent(id, options.language, options.variant) as Agent<Agents[Id]>;
  }

  /** Reads the newest build now. If that fails, it throws, and the last one stays in use. */
  async refresh(): Promise<void> {
    await this.#reading?.catch(() => undefined);
    await this.#newest();
  }

  /** Ends the refreshing. */
  close(): void {
    clearInterval(this.#timer);
  }

  #newest(): Promise<Roster> {
    return (this.#reading ??= this.#load().finally(() => (this.#reading = undefined)));
  }

  async #load(): Promise<Roster> {
    try {
      const index = await this.#read("index.json");
      if (!this.#roster || index !== this.#index) {
        this.#roster = new Roster(await readBundles(this.#read, index, this.#roster?.files ?? []));
        this.#index = index;
      }
      return this.#roster;
    } catch (cause) {
      if (cause instanceof LoadError) throw cause;
      throw new LoadError(`the bundles cannot be read: ${String(cause)}`, { cause });
    }
  }

  async #poll(): Promise<void> {
    const error = await this.#newest().then(
      () => undefined,
      (failure: unknown) => failure as LoadError,
    );
    if (error && error.message !== this.error?.message) {
      process.emitWarning(`${error.message}; the last good bundles stay in use`, "KatalogWarning");
    }
    this.error = error;
  }

  static #watch<A extends Record<string, AgentTypes>>(
    own: WeakRef<Catalog<A>>,
    seconds: number,
  ): NodeJS.Timeout {
    const timer = setInterval(() => {
      const catalog = own.deref();
      if (catalog) void catalog.#poll();
      else clearInterval(timer);
    }, seconds * 1000);
    return timer;
  }
}
