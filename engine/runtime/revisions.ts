import { createHash, randomBytes } from "node:crypto";
import { canonicalJson } from "../base/json.ts";
import type { StoredValue } from "../base/stored-value.ts";
import type { Value } from "../base/value.ts";
import type { Scope } from "./scope.ts";

/** Keeps these values as the request's next revision. `undefined` is a deletion. History gets only their salted hashes. */
export function addRevision({ run, token }: Scope, values: Map<string, StoredValue | undefined>): void {
  const fields = [...values].map(([name, stored]) => ({
    name,
    ...(stored ?? { type: "Deleted" as const, text: "" }),
    salt: randomBytes(16).toString("base64url"),
  }));
  run.revisions.push({ number: ++run.instance.state.revision, fields });
  run.record(
    { type: "data-submitted", fields: fields.map((field) => ({ name: field.name, hash: hashOf(field) })) },
    token,
  );
}

export const hashOf = (field: object) =>
  createHash("sha256")
    .update(canonicalJson(field as Value))
    .digest("base64url");
