import { createHash, randomBytes } from "node:crypto";
import { canonicalJson } from "../variables/json.ts";
import { encode } from "../variables/stored.ts";
import type { TypedValue } from "../variables/value.ts";
import type { Scope } from "./scope.ts";

/** Sets the values that a caller sent, and keeps those that are new as the request's next revision. */
export function submit(scope: Scope, values: Map<string, TypedValue>): void {
  const { run } = scope;
  const { state } = run.instance;
  const number = state.revision + 1;
  const fields = [];
  for (const [name, value] of values) {
    const stored = encode(value);
    const before = scope.get(name);
    if (before && before.type === stored.type && encode(before).text === stored.text) continue;
    if (before) state.replaced = [...state.replaced.filter((each) => each.name !== name), { name, revision: number }];
    scope.set(name, value);
    fields.push({ name, ...stored, salt: randomBytes(16).toString("base64url") });
  }
  if (!fields.length) return;
  state.revision = number;
  run.revisions.push({ number, fields });
  const hashOf = (field: Record<string, string>) =>
    createHash("sha256").update(canonicalJson(field)).digest("base64url");
  run.record({ type: "data-submitted", fields: fields.map((field) => ({ name: field.name, hash: hashOf(field) })) });
}
