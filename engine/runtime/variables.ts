import { limits } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { decode, encode } from "../variables/stored.ts";
import { isStorableText, type TypedValue } from "../variables/value.ts";
import type { Variable } from "./records.ts";

/** A request's variables by scope. A value is decoded only when it is read, so a long list costs a vote nothing. */
export class Variables {
  readonly changed = new Set<Variable>();
  readonly #scopes = new Map<string, Map<string, Variable>>();
  readonly #decoded = new WeakMap<Variable, TypedValue>();

  constructor(rows: Variable[]) {
    for (const row of rows) this.#scope(row.scopeId).set(row.name, row);
  }

  get(scopeId: string, name: string): TypedValue | undefined {
    const row = this.#scopes.get(scopeId)?.get(name);
    if (row && !this.#decoded.has(row)) this.#decoded.set(row, decode(row));
    return row && this.#decoded.get(row);
  }

  set(scopeId: string, name: string, value: TypedValue): void {
    if (name.length > limits.idLength || !isStorableText(name)) {
      const shown = JSON.stringify(name.slice(0, 60));
      throw new Refusal("invalid-input", `The variable name ${shown} is too long, or cannot be stored.`, { name });
    }
    const scope = this.#scope(scopeId);
    const row = Object.assign(scope.get(name) ?? { scopeId, name, live: true }, encode(value));
    scope.set(name, row);
    this.#decoded.delete(row);
    this.changed.add(row);
  }

  namesIn(scopeId: string): string[] {
    return [...(this.#scopes.get(scopeId)?.keys() ?? [])];
  }

  endScope(scopeId: string): void {
    for (const row of this.#scopes.get(scopeId)?.values() ?? []) this.changed.add(Object.assign(row, { live: false }));
    this.#scopes.delete(scopeId);
  }

  #scope(id: string): Map<string, Variable> {
    const scope = this.#scopes.get(id) ?? new Map();
    this.#scopes.set(id, scope);
    return scope;
  }
}
