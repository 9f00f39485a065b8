import { z } from "zod";
import type { RuleView } from "../../common/rule-sentences.ts";
import type { Named } from "../../engine/base/named.ts";
import { groupsNamed, named, peopleNamed } from "../directory/names.ts";
import { actorOf, managesProcess, mayStart, oversees, type Viewer } from "../platform/access.ts";
import { withholdCause } from "../platform/causes.ts";
import type { Context } from "../platform/context.ts";
import { dayOf } from "../platform/days.ts";
import { formValues, parseInput, reference } from "../platform/input.ts";
import { findProcess, noSuchProcess } from "./find.ts";
import { fieldsAwaited, refuseAwaited } from "./route-fields.ts";
import { ruleView } from "./rule-view.ts";

export interface RouteStep {
  id: string;
  name: string;
  rule?: RuleView;
  sequential: boolean;
  /** Null for a seat with nobody to fill it. Absent where it is not known yet, or the task is offered. */
  people?: (Named | null)[];
  offeredTo?: { people: Named[]; groups: Named[] };
  /** Nobody is found, and the step's settings let the request go on. */
  isSkipped: boolean;
  /** False where a value that is not known yet decides whether the request comes this way. */
  isCertain: boolean;
  /** It runs another process, which has steps of its own. */
  isCall: boolean;
  away: Absence[];
}

export interface Absence {
  person: Named;
  /** The last day. */
  until: string;
  /** Who acts for them on this request. Null if their stand-in may not. */
  standIn: Named | null;
}

export const routeQuestion = z.strictObject({ variables: formValues.nullish() });
const asking = routeQuestion.extend({ processId: reference, isUnfinished: z.boolean().optional() });
export type RouteQuestion = z.input<typeof asking>;

/** Who would be asked if the viewer submitted this form now. Nothing is stored. */
export async function routeAhead(context: Context, viewer: Viewer, input: RouteQuestion): Promise<RouteStep[]> {
  const { processId, variables, isUnfinished } = parseInput(asking, input);
  const { process, definition, model } = await findProcess(context, viewer, processId);
  if (!mayStart(viewer, process)) throw noSuchProcess();
  refuseAwaited(await fieldsAwaited(context, viewer, process, model));
  const ref = { definitionId: definition.id };
  const preview = context.engine.previews.route(ref, actorOf(viewer), variables ?? {}, isUnfinished);
  const steps = await (oversees(viewer) || managesProcess(viewer, process.id) ? preview : preview.catch(withholdCause));
  return namedRoute(context, viewer, process.tenant, steps);
}

type StepPreview = Awaited<ReturnType<Context["engine"]["previews"]["route"]>>[number];

/** The engine's preview for the requester, with names, rules and absences. */
export async function namedRoute(context: Context, requester: Viewer, tenant: string, steps: StepPreview[]) {
  const asked = steps.flatMap(({ people, offeredTo, passedOn = [] }) => [
    ...(people ?? offeredTo?.people ?? []),
    ...passedOn.map(({ from }) => from),
  ]);
  const groups = steps.flatMap(({ offeredTo }) => offeredTo?.groups ?? []);
  const [person, group, absent] = await Promise.all([
    peopleNamed(context, tenant, asked),
    groupsNamed(context, tenant, groups),
    absencesOf(context, asked),
  ]);

  async function awayAt({ people = [], passedOn = [], mayStandIn }: StepPreview): Promise<Absence[]> {
    const away: Absence[] = [];
    for (const id of new Set([...passedOn.map(({ from }) => from), ...people])) {
      const absence = absent.get(id ?? "");
      if (!id || !absence) continue;
      const { until, standIn, createdBy } = absence;
      const substitute = passedOn.find(({ from }) => from === id)?.to;
      // A stand-in whom the requester named for someone else counts as none.
      const counts = standIn.active && (createdBy === id || createdBy !== requester.id);
      const acting = counts && (await mayStandIn?.(id, standIn.id)) ? named(standIn, context.language) : null;
      away.push({ person: person(id), until, standIn: substitute ? person(substitute) : acting });
    }
    return away;
  }

  return Promise.all(
    steps.map(async (preview): Promise<RouteStep> => {
      const { step, people, offeredTo, isCertain } = preview;
      const task = step.type === "userTask" ? step : undefined;
      const rule = task?.countersign?.rule;
      return {
        id: step.id,
        name: step.name ?? step.id,
        rule: rule && (await ruleView(context, tenant, rule)),
        sequential: step.multiInstance?.sequential ?? false,
        people: people?.map((id) => (id === null ? null : person(id))),
        offeredTo: offeredTo && { people: offeredTo.people.map(person), groups: offeredTo.groups.map(group) },
        isSkipped:
          task?.settings.whenNobody.kind === "skip" &&
          !rule?.designated.length &&
          Boolean(people?.every((id) => id === null)),
        isCertain,
        isCall: !task,
        away: await awayAt(preview),
      };
    }),
  );
}

/** Of these people, those who are away today. */
async function absencesOf({ prisma, clock, settings }: Context, people: (string | null)[]) {
  const now = clock.now();
  const personId = { in: [...new Set(people)].filter((id) => id !== null) };
  const rows = await prisma.standIn.findMany({
    where: { personId, person: { active: true }, startsAt: { lte: now }, endsAt: { gt: now } },
    include: { standIn: true },
  });
  const lastDay = (endsAt: Date) => dayOf(new Date(endsAt.getTime() - 1), settings.timeZone);
  return new Map(rows.map((row) => [row.personId, { ...row, until: lastDay(row.endsAt) }]));
}
