import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { StoredValue } from "../base/stored-value.ts";
import { decode, encode } from "../base/stored-value.ts";
import { isStorableText, type TypedValue } from "../base/value.ts";
import type { Variable } from "./records.ts";
import type { NamedValue } from "./state.ts";

/** A request's variables by scope. A value is decoded only when it is read, so a long list costs a vote nothing. */
export class Variables {
  readonly #changed = new Map<string, Variable>();
  readonly #scopes = new Map<string, Map<string, Variable>>();
  /** They hide stored variables of the same name until the command ends. */
  readonly #transient = new Map<string, Map<string, TypedValue>>();
  readonly #decoded = new WeakMap<Variable, TypedValue>();

  constructor(rows: Variable[]) {
    for (const row of rows) entriesOf(this.#scopes, row.scopeId).set(row.name, row);
  }

  get changed(): Variable[] {
    return [...this.#changed.values()];
  }

  get live(): Variable[] {
    return [...this.#scopes.values()].flatMap((scope) => [...scope.values()]);
  }

  /** The number in the fullest scope, and the length of them all. */
  measure(): { count: number; characters: number } {
    let [count, characters] = [0, 0];
    for (const scope of this.#scopes.values()) {
      count = Math.max(count, scope.size);
      for (const { text } of scope.values()) characters += text.length;
    }
    return { count, characters };
  }

  has(scopeId: string, name: string): boolean {
    return Boolean(this.#scopes.get(scopeId)?.has(name) || this.#transient.get(scopeId)?.has(name));
  }

  get(scopeId: string, name: string): TypedValue | undefined {
    const row = this.#scopes.get(scopeId)?.get(name);
    if (row && !this.#decoded.has(row)) this.#decoded.set(row, decode(row));
    return this.#transient.get(scopeId)?.get(name) ?? (row && this.#decoded.get(row));
  }

  /** As it is stored, which costs no decoding. */
  stored(scopeId: string, name: string): StoredValue | undefined {
    const { type, text, declared } = this.#scopes.get(scopeId)?.get(name) ?? {};
    return type === undefined || text === undefined ? undefined : { type, text, ...(declared && { declared }) };
  }

  /** Those of these names that a scope holds. */
  rowsIn(scopeId: string, names: string[]): NamedValue[] {
    return names.flatMap((name) => {
      const value = this.stored(scopeId, name);
      return value ? { name, ...value } : [];
    });
  }

  set(place: Pick<Variable, "instanceId" | "scopeId" | "name" | "createdAt">, value: TypedValue): void {
    const { scopeId, name } = place;
    if (name.length > limits.idLength || !isStorableText(name)) {
      const shown = JSON.stringify(name.slice(0, 60));
      throw new Refusal("invalid-input", `The variable name ${shown} is too long, or cannot be stored.`, { name });
    }
    if (value.transient) {
      entriesOf(this.#transient, scopeId).set(name, value);
      return;
    }
    this.#transient.get(scopeId)?.delete(name);
    const row = { ...place, ...encode(value), live: true, deleted: false };
    entriesOf(this.#scopes, scopeId).set(name, row);
    this.#write(row);
  }

  delete(scopeId: string, name: string): void {
    this.#transient.get(scopeId)?.delete(name);
    const row = this.#scopes.get(scopeId)?.get(name);
    if (row) this.#write({ ...row, live: false, deleted: true });
    this.#scopes.get(scopeId)?.delete(name);
  }

  namesIn(scopeId: string): string[] {
    return [...new Set([this.#scopes, this.#transient].flatMap((kind) => [...(kind.get(scopeId)?.keys() ?? [])]))];
  }

  endScope(scopeId: string): void {
    for (const row of this.#scopes.get(scopeId)?.values() ?? []) this.#write({ ...row, live: false });
    this.#scopes.delete(scopeId);
    this.#transient.delete(scopeId);
  }

  #write(row: Variable): void {
    this.#changed.set(`${row.scopeId} ${row.name}`, row);
  }
}

function entriesOf<T>(scopes: Map<string, Map<string, T>>, id: string): Map<string, T> {
  const scope = scopes.get(id) ?? new Map();
  scopes.set(id, scope);
  return scope;
}
