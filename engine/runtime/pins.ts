import { isDeepStrictEqual } from "node:util";
import { encode } from "../variables/stored.ts";
import { fromNamed, toNamed } from "./parameters.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";

// A parallel path can change a variable while a job's transaction runs. The replay must still take the route that was
// committed, so inside the transaction such a variable keeps its earlier value.

export function pin(run: Run, owner: Token): void {
  const { calls } = run;
  if (!calls?.job || owner.process || run.nodeOf(owner).type !== "subProcess") return;
  const scope = new Scope(run, owner);
  calls.job.journal.seen ??= toNamed(scope.all());
  for (const [name, value] of fromNamed(calls.job.journal.seen)) {
    const current = scope.get(name);
    if (scope.getLocal(name) || (current && isDeepStrictEqual(encode(current), encode(value)))) continue;
    scope.setLocal(name, { ...value, transient: true });
    calls.pinned.push(name);
  }
}

/** What the transaction has set itself goes where it would have gone. */
export function unpin(run: Run, owner: Token): void {
  if (run.calls?.job?.tokenId !== owner.id) return;
  const scope = new Scope(run, owner);
  for (const name of run.calls.pinned.splice(0)) {
    const value = scope.getLocal(name);
    scope.delete(name, { local: true });
    if (value && !value.transient) scope.set(name, value);
  }
}
