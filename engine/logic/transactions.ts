import { isDeepStrictEqual } from "node:util";
import { encode } from "../base/stored-value.ts";
import { ComponentFailure } from "../connectors/failure.ts";
import { label } from "../model/graph.ts";
import { mayUseDatabase, sourcesWrittenIn } from "../model/transactions.ts";
import { containerOf } from "../runtime/containers.ts";
import { fromNamed, toNamed } from "../runtime/parameters.ts";
import type { CallOutcome } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { elementOf } from "../runtime/time-limits.ts";
import { type Calls, callsAt, callsIn, type OpenTransaction } from "./calls.ts";
import { fail, refusalOf } from "./failures.ts";

// A transaction on data sources begins with the first database component under its token, commits when that token's last
// path ends, and rolls back when the token is cancelled.

function isScope(run: Run, token: Token): boolean {
  if (token.process) return Boolean(run.modelOf(token).flow?.transactional);
  return !token.loop && !token.undoing && mayUseDatabase(run.nodeOf(token));
}

/** The transactions that a token is in, innermost first. */
export const scopesAround = (run: Run, token: Token) => run.tokens.lineOf(token).filter((each) => isScope(run, each));

/** A transaction subprocess is independent. A transactional flow joins the transaction that it is called in. */
const ownerAmong = (scopes: Token[]) => scopes.find(({ process }) => !process) ?? scopes.at(-1);

/** The transaction that a component is in, if any. `joined` are the flows between them. */
export function transactionAt(
  run: Run,
  calls: Calls,
  token: Token,
): { open: OpenTransaction; joined: Token[] } | undefined {
  const scopes = scopesAround(run, token);
  const owner = ownerAmong(scopes);
  const container = owner && containerOf(run, owner);
  if (!container) return undefined;
  const open = calls.open.get(owner) ?? {
    transaction: calls.begin(run, sourcesWrittenIn(container)),
    reports: [],
    joined: new Set(),
  };
  calls.open.set(owner, open);
  return { open, joined: scopes.slice(0, scopes.indexOf(owner)) };
}

/** For a scope whose work is done. Returns whether it goes on, which it does not if its commit failed. */
export async function commitAt(run: Run, token: Token): Promise<boolean> {
  const calls = isScope(run, token) ? callsAt(run, token) : undefined;
  // A start commits its own flow last of all, when nothing else can fail it.
  if (!calls || (token === run.tokens.root && !calls.job)) return true;
  for (const { joined } of calls.open.values()) joined.delete(token);
  const name = calls.nextName(run, token);
  const outcome = await calls.outcomeOf(name, () => commit(calls, token, name));
  calls.ended(token);
  unfreezeVariables(run, token);
  if (outcome?.failure) await fail(run, token, outcome.failure);
  return !outcome?.failure;
}

async function commit(calls: Calls, owner: Token, name: string): Promise<CallOutcome> {
  const transaction = calls.open.get(owner)?.transaction;
  if (!transaction) return {};
  const { job } = calls;
  try {
    if (!job) await transaction.commit();
    else {
      const seen = job.tokenId === owner.id ? (job.journal.seen ?? []) : undefined;
      const outcomes = { ...calls.outcomesUnder(owner), [name]: {} };
      await job.journal.around({ outcomes, seen }, (announce) => transaction.commit(announce));
    }
    calls.open.delete(owner);
    return {};
  } catch (error) {
    await rollBack(calls, owner);
    if (error instanceof ComponentFailure) return { failure: error.failure };
    throw error;
  }
}

/** For a token whose work is broken off. */
export async function rollBackAt(run: Run, calls: Calls, token: Token): Promise<void> {
  for (const { transaction, joined } of calls.open.values()) {
    // Paths take turns on the one connection, so its writes cannot be taken back alone.
    if (joined.has(token)) transaction.doom(`the flow ${label(elementOf(run, token))} wrote in it and was broken off`);
  }
  await rollBack(calls, token);
}

async function rollBack({ open }: Calls, owner: Token): Promise<void> {
  await open.get(owner)?.transaction.rollBack();
  for (const report of open.get(owner)?.reports ?? []) report.status = "undone";
  open.delete(owner);
}

/** Runs a command that makes calls, and leaves no transaction open behind it. */
export async function withCalls<Result>(run: Run, calls: Calls, command: () => Promise<Result>): Promise<Result> {
  run.calls = calls;
  try {
    const result = await command();
    const { root } = run.tokens;
    const hasEnded = !calls.job && run.instance.status !== "running";
    const { failure } = hasEnded ? await commit(calls, root, "") : {};
    if (failure) throw refusalOf(run.model, failure);
    // Only a called process can bring a wait into a transaction unseen.
    for (const [owner, { transaction }] of calls.open) {
      const message = "it came to wait while its database transaction was open";
      if (transaction.isOpen) throw refusalOf(elementOf(run, owner), { code: "transaction-failed", message });
    }
    return result;
  } finally {
    for (const owner of calls.open.keys()) await rollBack(calls, owner);
  }
}

// A parallel path can change a variable while a job's transaction runs. The replay must still take the route that was
// committed, so inside the transaction such a variable keeps its earlier value.

export function freezeVariables(run: Run, owner: Token): void {
  const calls = callsIn(run);
  if (!calls?.job || owner.process || run.nodeOf(owner).type !== "subProcess") return;
  const scope = new Scope(run, owner);
  calls.job.journal.seen ??= toNamed(scope.all());
  for (const [name, value] of fromNamed(calls.job.journal.seen)) {
    const current = scope.get(name);
    if (scope.getLocal(name) || (current && isDeepStrictEqual(encode(current), encode(value)))) continue;
    scope.setLocal(name, { ...value, transient: true });
    calls.frozen.push(name);
  }
}

/** What the transaction has set itself goes where it would have gone. */
export function unfreezeVariables(run: Run, owner: Token): void {
  const calls = callsIn(run);
  if (calls?.job?.tokenId !== owner.id) return;
  const scope = new Scope(run, owner);
  for (const name of calls.frozen.splice(0)) {
    const value = scope.getLocal(name);
    scope.delete(name, { local: true });
    if (value && !value.transient) scope.set(name, value);
  }
}
