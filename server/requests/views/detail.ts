import type { ShownField } from "../../../engine/forms/shown.ts";
import { statusOf, stepsAhead } from "../../../engine/host.ts";
import { userTasksOf } from "../../../engine/model/graph.ts";
import { administers, oversees, requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { diagramOf } from "../../processes/diagram.ts";
import { askedBy } from "../../processes/rule-view.ts";
import { changesFor } from "./changes.ts";
import { showsComponents } from "./component-runs.ts";
import { titleOf } from "./heading.ts";
import { hiddenFrom } from "./hidden-fields.ts";
import { type Inspection, inspect } from "./inspection.ts";
import { requestOffers, steers } from "./offers.ts";
import { openTasksOf } from "./open-tasks.ts";
import { roundsOf } from "./rounds.ts";
import { shownField } from "./shown.ts";
import { timelineOf } from "./timeline.ts";
import { waitsOf } from "./waits.ts";

export type RequestDetail = Awaited<ReturnType<typeof requestDetail>>;

export async function requestDetail(context: Context, asker: Viewer, id: string) {
  const requestId = parseInput(reference, id);
  const { takesPart, viewer } = await requireVisible(context, asker, { requestId });
  const inspection = await inspect(context, requestId);
  const hidden = await hiddenFrom(context, viewer, requestId);
  const { run, instance, events, person } = inspection;
  const { tenant, status, suspended, startedAt, requester, definitionId } = instance;
  const select = { number: true, definition: { select: { name: true, version: true } } };
  const { number, definition } = await context.prisma.instance.findUniqueOrThrow({ where: { id: requestId }, select });
  // Read before `stepsAhead`, which plays the run forward.
  const steering = steeringOf(inspection);
  const isShown = (name: string) => !hidden.has(name) && !steering.has(name);
  const fields = fieldsOf(inspection).filter(({ name }) => isShown(name));
  const openTasks = await openTasksOf(viewer, inspection);
  const may = requestOffers(viewer, inspection, takesPart);
  const changes = await changesFor(context, viewer, inspection, openTasks, isShown);
  const rounds = await roundsOf(context, viewer, inspection);
  const timeline = timelineOf(inspection, isShown);
  const rejected = instance.state.steps
    .filter(({ verdict, calls, undone }) => verdict === "rejected" && !calls && !undone)
    .map(({ step }) => step);

  const ahead = [];
  for (const { step, model } of stepsAhead(run)) {
    ahead.push({ id: step.id, name: step.name ?? step.id, asked: await askedBy(context, tenant, model, step) });
  }
  const passed = events.flatMap((event) =>
    !event.instance && (event.type === "element-entered" || event.type === "flow-taken") ? event.element : [],
  );
  return {
    id: requestId,
    number: number.toString(),
    title: titleOf(definition.name, run.model, fields),
    version: definition.version,
    tenant,
    status: statusOf(instance),
    /** Until the requester or the step that it went back to has acted. */
    isReturned: status === "running" && instance.state.returned !== undefined,
    suspended,
    startedAt,
    revision: instance.state.revision,
    /** Grows with everything that happens to it. */
    sequence: instance.state.sequence,
    requester: requester === null ? null : person(requester),
    fields,
    changes,
    rounds,
    openTasks,
    waits: (await waitsOf(context, viewer, [requestId])).get(requestId) ?? [],
    timeline,
    ahead,
    may,
    /** Cancel, suspend, resume and retry. */
    mayManage: steers(viewer, run) && status === "running",
    showsComponents: await showsComponents(context, viewer, requestId),
    isOverseen: oversees(viewer) || administers(viewer),
    diagram: await diagramOf(context, definitionId),
    path: {
      passed: [...new Set(passed)],
      active: [
        ...new Set(
          run.tokens
            .all()
            .filter(({ instanceId }) => !instanceId)
            .map(({ elementId }) => elementId),
        ),
      ],
      rejected,
    },
  };
}

/** The variables that only steer the engine. */
export function steeringOf({ run: { model }, fields }: Inspection) {
  return new Set([
    "nextSeqId",
    model.start?.initiator,
    ...userTasksOf(model).map(({ outcome }) => outcome?.variable),
    // A count that nothing keeps any more would contradict the tally.
    ...userTasksOf(model)
      .flatMap(({ countersign }) => countersign?.supersedes ?? [])
      .filter((name) => !fields.some((field) => field.name === name)),
  ]);
}

/** The forms' fields in their order, then any other variable. */
export function fieldsOf({ run: { variables, instance }, values, fields, person }: Inspection): ShownField[] {
  const names = new Set([...fields.map(({ name }) => name), ...Object.keys(values).sort()]);
  return [...names]
    .filter((name) => Object.hasOwn(values, name))
    .filter((name) => values[name] !== null || !fields.find((field) => field.name === name)?.when)
    .map((name) =>
      shownField(
        name,
        fields.find((field) => field.name === name),
        { value: values[name] ?? null, declared: variables.get(instance.id, name)?.declared },
        person,
      ),
    );
}
