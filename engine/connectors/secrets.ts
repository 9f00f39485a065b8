import { isMap, type Value } from "../base/value.ts";
import { plainName } from "../model/component-settings.ts";
import { inHeader, inJsonString, inMarkup, inUrl } from "./escaping.ts";
import { ComponentFailure } from "./failure.ts";
import { noSuch } from "./tenants.ts";

export const byPlainName = <T>(values: Record<string, T>) =>
  new Map(Object.entries(values).map(([name, value]) => [plainName(name), value]));

/** As PHP writes it. */
const inJsonWithSlashes = (text: string) => inJsonString(text).replaceAll("/", "\\/");

export const mask = "•••";

/**
 * The secrets that one call has used. Its record goes through `hide`, since a server may echo them. Its result does not:
 * text that only looks like a secret would be changed too.
 */
export class UsedSecrets {
  readonly #all: Map<string, string>;
  readonly #tenant: string;
  readonly #forms = new Set<string>();

  constructor(all: Map<string, string>, tenant: string) {
    this.#all = all;
    this.#tenant = tenant;
  }

  get isEmpty(): boolean {
    return !this.#forms.size;
  }

  use(name: string): string {
    const value = this.#all.get(plainName(name));
    if (!value) throw new ComponentFailure("http-failed", noSuch("secret", name, this.#tenant), "fatal");
    this.add(value);
    return value;
  }

  add(value: string): void {
    if (value)
      for (const written of [String, inUrl, inJsonString, inJsonWithSlashes, inMarkup, inHeader])
        this.#forms.add(written(value));
  }

  hide(text: string): string {
    const longestFirst = [...this.#forms].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((rest, form) => rest.replaceAll(form, mask), text);
  }

  hideIn(value: Value): Value {
    if (this.isEmpty || value === null || typeof value === "boolean") return value;
    if (Array.isArray(value)) return value.map((item) => this.hideIn(item));
    if (isMap(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.hide(key), this.hideIn(item)]));
    const hidden = this.hide(String(value));
    return hidden === String(value) ? value : hidden;
  }
}
