import type { Actor } from "../../approvals/actor.ts";
import { continueFrom } from "../../commands/continue-job.ts";
import { hasCommitted } from "../../connectors/transaction.ts";
import { Calls, Rehearsed } from "../../logic/calls.ts";
import { withReports } from "../../logic/component-runs.ts";
import { refusalOf } from "../../logic/failures.ts";
import { Journal } from "../../logic/journal.ts";
import { withCalls } from "../../logic/transactions.ts";
import type { Kept } from "../../runtime/records.ts";
import type { Run } from "../../runtime/run.ts";
import { checkActive } from "../../runtime/run.ts";
import { settle } from "../../runtime/settle.ts";
import { replaceData, type StoredJob } from "../../store/jobs.ts";
import type { Dependencies } from "../dependencies.ts";
import type { Reader } from "../reader.ts";
import { commitUnknown } from "./failure.ts";
import { Superseded } from "./leases.ts";

type CallJob = StoredJob & { kind: "call" };

/** Makes a job's calls with no lock held, then has `underLock` apply what came of them. `logic/calls.ts` says how. */
export async function performCalls(
  dependencies: Dependencies,
  reader: Reader,
  job: CallJob,
  actor: Actor | undefined,
  underLock: (command: (run: Run) => Promise<void>) => Promise<void>,
): Promise<void> {
  const journal = await journalOf(dependencies, job);
  const tokenId = job.tokenId ?? "";
  const callsFor = (isReplay: boolean) => new Calls(dependencies, job.id, { job: { tokenId, journal, isReplay } });
  const resume = async (run: Run) => {
    checkActive(run);
    await continueFrom(run, job);
    await settle(run);
  };
  try {
    const copy = await reader.forRehearsal(job.rootId ?? "", { actor, jobId: job.id });
    if (!copy.tokens.find(tokenId)?.waits?.some(({ id }) => id === job.id)) throw new Superseded();
    await withCalls(copy, callsFor(false), () => resume(copy)).catch((error) => {
      if (!(error instanceof Rehearsed)) throw error;
    });
    await underLock((run) => withCalls(run, callsFor(true), () => resume(run)));
  } catch (error) {
    // If this fails too, the next attempt asks the data sources instead.
    await journal.save().catch(() => {});
    throw withReports(
      error,
      [...journal.outcomes.values()].flatMap(({ report }) => report ?? []),
    );
  }
}

/** A job's journal, holding the outcomes that its earlier attempts have committed. */
async function journalOf({ sql, connectors }: Dependencies, job: CallJob): Promise<Journal> {
  let stored = JSON.stringify(job.data);
  // Failing here stops the commit: the request was cancelled meanwhile, or another attempt is ahead.
  const store = async (kept: Kept[]) => {
    const data = JSON.stringify({ ...job.data, kept });
    if (!(await replaceData(sql, job, stored, data))) throw new Superseded();
    stored = data;
  };
  const committed: Kept[] = [];
  let inDoubt: string | undefined;
  for (const { proof, ...kept } of job.data.kept ?? []) {
    const isCommitted = !proof || (await hasCommitted(connectors.dataSources, proof));
    if (isCommitted) committed.push(kept);
    else if (isCommitted === undefined) inDoubt = proof?.source;
  }
  if (!inDoubt) return new Journal(committed, store);
  // To guess would lose a write or double it. The doubt is dropped here, so that a person's retry is their answer.
  await store(committed);
  const reason = `the data source "${inDoubt}" can no longer say whether its write was committed. Look there first: a retry writes it again`;
  throw refusalOf({ id: job.elementId ?? "" }, { code: commitUnknown, message: reason });
}
