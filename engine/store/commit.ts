import type { SigningKey } from "../evidence/signing.ts";
import { signed } from "../evidence/signing.ts";
import type { Changes } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { GroupCommit } from "./group-commit.ts";
import { writeState } from "./state-document.ts";
import { broadcast } from "./subscriptions.ts";
import type { Connection, Statement } from "./table.ts";
import { attachFiles, refuseUnattachable } from "./uploads.ts";
import { versionFrom } from "./version.ts";
import { type Guard, type Outbox, write } from "./write.ts";

interface Committing {
  guard: Guard;
  /** The leases on its signals count from here, and a start may have taken long. */
  now: Date;
  /** Statements that go ahead of the command's own, and after them. If one fails, so does the command. */
  before: Statement[];
  after: Statement[];
  groupCommit: GroupCommit;
  outbox?: Outbox;
  /** Without it, requests are chained but not sealed. */
  signingKey?: SigningKey;
}

/** A larger command would keep the others of its group waiting. */
const mostInGroup = { events: 100, characters: 64 * 2 ** 10 };

/**
 * Writes all that a command changed, and commits, in one round trip. Returns the changes, and the jobs that deliver its
 * signals, which are leased to the caller.
 */
export async function commit(connection: Connection, run: Run, committing: Committing) {
  const { guard, now, before, groupCommit, outbox, signingKey } = committing;
  const changes = run.changes();
  const { instance, broadcasts, events, variables } = changes;
  if (signingKey) seal(changes, signingKey);
  const signals = broadcasts.map((signal) => broadcast(connection, signal, instance, now));
  const after = [...attachFiles(connection, run), ...signals, ...committing.after] as Statement[];
  const state = writeState(instance.state);
  const command = { changes, state, actor: run.ports.actor, guard };

  const characters = variables.reduce((sum, { text }) => sum + text.length, state.length);
  const isSmall = events.length <= mostInGroup.events && characters <= mostInGroup.characters;
  const transaction =
    guard !== "lock" && isSmall && !before.length && !after.length
      ? await groupCommit.add(command)
      : await write(connection, [command], { outbox, before, after }).catch(refuseUnattachable);
  const leased = await Promise.all(signals.filter((_, index) => !broadcasts[index]?.isAsync));
  const version = versionFrom(transaction, instance.state);
  return { changes, state, version, signalJobIds: leased.flat().map(({ id }) => id) };
}

/** Only by the command that ends the request. A later seal would put the server's name to whatever was stored by then. */
function seal({ instance, events }: Changes, key: SigningKey): void {
  const last = events.at(-1);
  if (last && events.some(({ event }) => event.type === "request-ended"))
    instance.state.seal = signed(key, "seal", instance.id, last);
}
