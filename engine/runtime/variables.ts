import { limits } from "../base/limits.ts";
import { itemsInJson } from "../base/read-json.ts";
import { Refusal } from "../base/refusal.ts";
import { remembered } from "../base/remembered.ts";
import type { StoredValue } from "../base/stored-value.ts";
import { decode, encode } from "../base/stored-value.ts";
import { isStorableText, sizeOf, type TypedValue } from "../base/value.ts";
import type { Variable } from "./records.ts";
import type { NamedValue } from "./state.ts";

/** A request's variables by scope. A value is decoded only when it is read, so a long list costs a vote nothing. */
export class Variables {
  readonly #changed = new Map<string, Variable>();
  readonly #scopes = new Map<string, Map<string, Variable>>();
  /** They hide stored variables of the same name until the command ends. */
  readonly #transient = new Map<string, Map<string, TypedValue>>();
  readonly #decoded = new WeakMap<Variable, TypedValue>();
  #growth = 0;

  /** Set while the command has not read every scope. */
  isUnread?: (scopeId: string) => boolean;

  constructor(rows: Variable[]) {
    this.adopt(rows);
  }

  adopt(rows: Variable[]): void {
    for (const row of rows) entriesOf(this.#scopes, row.scopeId).set(row.name, row);
  }

  get changed(): Variable[] {
    return [...this.#changed.values()];
  }

  get live(): Variable[] {
    return [...this.#scopes.values()].flatMap((scope) => [...scope.values()]);
  }

  get transient(): TypedValue[] {
    return [...this.#transient.values()].flatMap((scope) => [...scope.values()]);
  }

  /** The number in the fullest scope. */
  get count(): number {
    let count = 0;
    for (const scope of this.#scopes.values()) count = Math.max(count, scope.size);
    return count;
  }

  /** By how much this command has made them larger, as `sizeOf` counts. */
  get growth(): number {
    return this.#growth;
  }

  /** Whether they have more than `size` in all. */
  exceeds(size: number): boolean {
    const rows = this.live;
    const sum = (measure: (row: Variable) => number) => rows.reduce((total, row) => total + measure(row), 0);
    // An item takes two characters at least, so most requests need no count.
    return sum(({ text }) => text.length) * (1 + limits.itemSize / 2) > size && sum(sizeOfRow) > size;
  }

  has(scopeId: string, name: string): boolean {
    return Boolean(this.#rowsOf(scopeId)?.has(name) || this.#transient.get(scopeId)?.has(name));
  }

  get(scopeId: string, name: string): TypedValue | undefined {
    const row = this.#rowsOf(scopeId)?.get(name);
    if (row && !this.#decoded.has(row)) this.#decoded.set(row, decode(row));
    return this.#transient.get(scopeId)?.get(name) ?? (row && this.#decoded.get(row));
  }

  /** As it is stored, which costs no decoding. */
  stored(scopeId: string, name: string): StoredValue | undefined {
    const { type, text, declared } = this.#rowsOf(scopeId)?.get(name) ?? {};
    return type === undefined || text === undefined ? undefined : { type, text, ...(declared && { declared }) };
  }

  /** Those of these names that a scope holds. */
  rowsIn(scopeId: string, names: string[]): NamedValue[] {
    return names.flatMap((name) => {
      const value = this.stored(scopeId, name);
      return value ? { name, ...value } : [];
    });
  }

  /** Answers with the value's size. */
  set(place: Pick<Variable, "instanceId" | "scopeId" | "name" | "createdAt">, value: TypedValue): number {
    const { scopeId, name } = place;
    if (name.length > limits.idLength || !isStorableText(name)) {
      const shown = JSON.stringify(name.slice(0, 60));
      throw new Refusal("invalid-input", `The variable name ${shown} is too long, or cannot be stored.`, { name });
    }
    if (value.transient) {
      entriesOf(this.#transient, scopeId).set(name, value);
      return sizeOf(value.value);
    }
    this.#transient.get(scopeId)?.delete(name);
    const row = { ...place, ...encode(value), live: true, deleted: false };
    const scope = this.#rowsOf(scopeId) ?? entriesOf(this.#scopes, scopeId);
    const before = scope.get(name);
    this.#growth += sizeOfRow(row) - (before ? sizeOfRow(before) : 0);
    scope.set(name, row);
    this.#write(row);
    return sizeOfRow(row);
  }

  delete(scopeId: string, name: string): void {
    this.#transient.get(scopeId)?.delete(name);
    const row = this.#rowsOf(scopeId)?.get(name);
    if (row) this.#retire(row, { deleted: true });
    this.#rowsOf(scopeId)?.delete(name);
  }

  namesIn(scopeId: string): string[] {
    return [...new Set([this.#scopes, this.#transient].flatMap((kind) => [...(kind.get(scopeId)?.keys() ?? [])]))];
  }

  endScope(scopeId: string): void {
    for (const row of this.#rowsOf(scopeId)?.values() ?? []) this.#retire(row);
    this.#scopes.delete(scopeId);
    this.#transient.delete(scopeId);
  }

  #retire(row: Variable, more?: { deleted: true }): void {
    this.#growth -= sizeOfRow(row);
    this.#write({ ...row, live: false, ...more });
  }

  #rowsOf(scopeId: string): Map<string, Variable> | undefined {
    if (this.isUnread?.(scopeId)) throw new Error(`The variables of ${scopeId} have not been read.`);
    return this.#scopes.get(scopeId);
  }

  #write(row: Variable): void {
    this.#changed.set(`${row.scopeId} ${row.name}`, row);
  }
}

const itemsIn = remembered(({ text }: Variable) => itemsInJson(text));
const sizeOfRow = (row: Variable) => row.text.length + (row.type === "Json" ? itemsIn(row) * limits.itemSize : 0);

function entriesOf<T>(scopes: Map<string, Map<string, T>>, id: string): Map<string, T> {
  const scope = scopes.get(id) ?? new Map();
  scopes.set(id, scope);
  return scope;
}
