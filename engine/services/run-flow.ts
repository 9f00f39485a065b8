import { later } from "../base/clock.ts";
import { typedEntries, type ValueMap } from "../base/value.ts";
import { start } from "../commands/start.ts";
import { withMoney } from "../forms/decimals.ts";
import { withReports } from "../logic/component-runs.ts";
import { defaultLeaseMs } from "../runtime/new-job.ts";
import type { ComponentReport } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { query } from "../store/table.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Jobs } from "./jobs/jobs.ts";
import { requestChannel } from "./jobs/wakeups.ts";
import type { Reader } from "./reader.ts";
import { requestOf, type Status } from "./request.ts";
import type { Call, Runner } from "./runner.ts";

export interface FlowResult {
  /** The id of the request that it ran as. */
  id: string;
  status: Status;
  /** Null while it is still running. */
  outputs: ValueMap | null;
}

export interface FlowCall extends Call<FlowResult> {
  process: string;
  tenant?: string;
  businessKey?: string;
  /** Set as they are, except that what its start form calls money becomes a Decimal. */
  variables?: ValueMap;
  /** What a person entered. It is checked against the start form. */
  form?: ValueMap;
  /** How long to wait for a flow that delays or listens. Its components have timeouts of their own. */
  waitMs?: number;
}

export const defaultWaitMs = 30_000;
/** What ends a run on another node rings no wake-up here. */
const lookEveryMs = 200;

export async function runFlow(
  dependencies: Dependencies,
  { runner, reader, jobs }: { runner: Runner; reader: Reader; jobs: Jobs },
  call: FlowCall,
): Promise<FlowResult> {
  const { process: key, tenant = call.actor?.tenant ?? "", variables = {}, businessKey, waitMs = defaultWaitMs } = call;
  let reports: ComponentReport[] = [];
  const starting = runner.create({ tenant, key }, call, async (run) => {
    reports = run.componentRuns;
    // A run is nobody's request, so it is in nobody's list and notifies nobody. Its history still names the caller.
    run.instance.requester = null;
    run.manager = null;
    await start(run, {
      typed: withMoney(run.model.start?.form ?? [], typedEntries(variables)),
      form: call.form,
      businessKey,
    });
    return resultOf(run);
  });
  const started = await starting.catch((error) => Promise.reject(withReports(error, reports)));
  if (started.outputs) return started;
  await seeThrough(dependencies, jobs, started.id, later(dependencies.clock.now(), waitMs));
  return resultOf((await reader.withTasks(started.id)).run);
}

function resultOf(run: Run): FlowResult {
  const { id, status, variables } = requestOf(run, []);
  if (run.instance.status === "running") return { id, status, outputs: null };
  const listed = run.model.flow?.outputs?.map((name) => [name, run.variables.get(id, name)?.value ?? null]);
  return { id, status, outputs: listed ? Object.fromEntries(listed) : variables };
}

/** Does the run's own jobs, so that it needs no worker, for as long as it may end by the deadline with no person's help. */
async function seeThrough({ sql, clock, wakeups }: Dependencies, jobs: Jobs, requestId: string, deadline: Date) {
  const watch = wakeups.watch(requestChannel(requestId));
  try {
    while (clock.now() < deadline && !wakeups.closed) {
      const [job] = await jobs.claim(1, defaultLeaseMs, { requestId });
      if (job) {
        await jobs.attemptAlone(job);
        continue;
      }
      const [hope] = await query(
        sql,
        `select from instance where id = $1 and status = 'running' and not suspended
           and not exists (select from task where root_id = $1 and state = 'open')
           and not exists (select from job where root_id = $1 and retries = 0)
           and (exists (select from job where root_id = $1 and due_at <= $2::timestamptz)
             or exists (select from subscription where root_id = $1) or exists (select from external_task where root_id = $1))`,
        ...[requestId, deadline],
      );
      if (!hope) return;
      await watch.sleepUntil(later(clock.now(), lookEveryMs));
    }
  } finally {
    watch.end();
  }
}
