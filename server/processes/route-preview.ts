import { z } from "zod";
import type { RuleView } from "../../common/rule-sentences.ts";
import type { Named } from "../../engine/base/named.ts";
import { groupsNamed, peopleNamed } from "../directory/names.ts";
import { actorOf, managesProcess, mayStart, oversees, type Viewer } from "../platform/access.ts";
import { withholdCause } from "../platform/causes.ts";
import type { Context } from "../platform/context.ts";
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
}

export const routeQuestion = z.strictObject({ variables: formValues.nullish() });
const asking = routeQuestion.extend({ processId: reference });
export type RouteQuestion = z.input<typeof asking>;

/** Who would be asked if the viewer submitted this form now. Nothing is stored. */
export async function routeAhead(context: Context, viewer: Viewer, input: RouteQuestion): Promise<RouteStep[]> {
  const { processId, variables } = parseInput(asking, input);
  const { process, definition, model } = await findProcess(context, viewer, processId);
  if (!mayStart(viewer, process)) throw noSuchProcess();
  refuseAwaited(await fieldsAwaited(context, viewer, process, model));
  const { tenant } = process;
  const preview = context.engine.previews.route({ definitionId: definition.id }, actorOf(viewer), variables ?? {});
  const steps = await (oversees(viewer) || managesProcess(viewer, process.id) ? preview : preview.catch(withholdCause));
  const [person, group] = await Promise.all([
    peopleNamed(
      context,
      tenant,
      steps.flatMap(({ people, offeredTo }) => people ?? offeredTo?.people ?? []),
    ),
    groupsNamed(
      context,
      tenant,
      steps.flatMap(({ offeredTo }) => offeredTo?.groups ?? []),
    ),
  ]);
  return Promise.all(
    steps.map(async ({ step, people, offeredTo }) => {
      const rule = step.countersign?.rule;
      return {
        id: step.id,
        name: step.name ?? step.id,
        rule: rule && (await ruleView(context, tenant, rule)),
        sequential: step.multiInstance?.sequential ?? false,
        people: people?.map((id) => (id === null ? null : person(id))),
        offeredTo: offeredTo && { people: offeredTo.people.map(person), groups: offeredTo.groups.map(group) },
        isSkipped:
          step.settings.whenNobody.kind === "skip" &&
          !rule?.designated.length &&
          Boolean(people?.every((id) => id === null)),
      };
    }),
  );
}
