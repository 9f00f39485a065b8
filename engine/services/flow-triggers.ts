import { newId } from "../base/ids.ts";
import { Refusal } from "../base/refusal.ts";
import { typedEntries, type ValueMap } from "../base/value.ts";
import { type Moment, toDate } from "../expressions/calendar.ts";
import { firstOccurrence, type Occurrence } from "../expressions/schedule.ts";
import { ExpressionError } from "../expressions/syntax.ts";
import { requireStartable } from "../runtime/containers.ts";
import { newJob, timerBody } from "../runtime/new-job.ts";
import { toNamed } from "../runtime/parameters.ts";
import { findDefinition } from "../store/definitions.ts";
import { type FlowTrigger, insertTrigger, removeTrigger } from "../store/flow-triggers.ts";
import { jobs } from "../store/tables.ts";
import type { Dependencies } from "./dependencies.ts";
import { jobsChannel } from "./jobs/wakeups.ts";
import type { Call } from "./runner.ts";

export type AddedTrigger = FlowTrigger & { nextAt: Date | null };

type Adding = Call<AddedTrigger> & Pick<FlowTrigger, "tenant" | "kind" | "on"> & { key: string; variables?: ValueMap };

/** Ways to start a process that are no part of its model, and so come and go without a new version. */
export function flowTriggersOver(dependencies: Dependencies) {
  const { sql, clock, repository, wakeups } = dependencies;
  return {
    async add({ tenant, key, kind, on, variables = {}, actor, alongside }: Adding): Promise<AddedTrigger> {
      const definition = await findDefinition(sql, { tenant, key });
      if (!definition) throw new Refusal("not-found", `There is no process "${key}".`);
      const { definitionId, processId } = definition;
      requireStartable((await repository.compiled(definitionId)).model);
      const now = clock.now();
      const first = kind === "schedule" ? firstOf(on, { now, timeZone: dependencies.timeZone }) : undefined;
      const trigger = {
        id: newId(),
        tenant,
        processId,
        kind,
        on,
        createdBy: actor?.id ?? null,
        createdAt: now,
        variables: toNamed(typedEntries(variables)),
        nextAt: first?.dueAt ?? null,
      };
      const due = first && newJob(timerBody("schedule", first), now, { definitionId, dueAt: first.dueAt });
      await sql.batch([
        insertTrigger(sql, trigger),
        ...jobs.write(sql, { tenant, id: null }, due ? [{ ...due, id: trigger.id }] : []),
        ...(alongside?.(sql, trigger) ?? []),
      ]);
      if (due) wakeups.announce(jobsChannel);
      return trigger;
    },

    /** A start that it has already ordered still happens. */
    async remove(id: string): Promise<void> {
      await sql.batch(removeTrigger(sql, id));
    },
  };
}

/** Takes whatever a timer event does: a cycle, a cron pattern, a duration or a date. */
export function firstOf(text: string, moment: Moment): Occurrence {
  const refusal = (reason: string) => new Refusal("invalid-input", `when: ${reason}.`, { fields: ["when"] });
  try {
    const isDate = /^\d{4}-[^/[]*(\[.*\])?$/.test(text);
    const first = isDate ? { dueAt: toDate(text, moment) } : firstOccurrence(text, moment);
    if (first && first.dueAt >= moment.now) return first;
  } catch (error) {
    throw error instanceof ExpressionError ? refusal(error.message) : error;
  }
  throw refusal("all of its times have passed");
}
