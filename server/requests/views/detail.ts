import { actorOf, mayComment, requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { catalogue } from "../../processes/catalogue.ts";
import { diagramOf } from "../../processes/diagram.ts";
import { evidenceKey } from "../audit-pack.ts";
import { seesEverything } from "../projection.ts";
import { changesFor } from "./changes.ts";
import { showsComponents } from "./component-runs.ts";
import { inspectForPage } from "./extent.ts";
import { titleOf } from "./heading.ts";
import { openTasksOf } from "./open-tasks.ts";
import { roundsOf } from "./rounds.ts";
import { stepsOf } from "./steps.ts";
import { valuesOf } from "./values.ts";
import { waitsOf } from "./waits.ts";

export type RequestDetail = Awaited<ReturnType<typeof requestDetail>>;

/** With an id alone, it has as much of a long or wide request as its page shows at first. */
export async function requestDetail(context: Context, asker: Viewer, input: string | { id: string; extent: object }) {
  const { id, extent } = typeof input === "object" ? input : { id: input, extent: {} };
  const requestId = parseInput(reference, id);
  const { takesPart, viewer } = await requireVisible(context, asker, { requestId });
  const inspection = await inspectForPage(context, viewer, requestId, extent);
  const { request, projections, instance, person } = inspection;
  const { tenant, status, isReturned, suspended, startedAt, revision, sequence, requester, definitionId } = instance;
  const select = { number: true, definition: { select: { name: true, version: true, processId: true } } };
  const { number, definition } = await context.prisma.instance.findUniqueOrThrow({ where: { id: requestId }, select });

  const values = valuesOf(inspection);
  const openTasks = await openTasksOf(viewer, inspection);
  const { manage, isRecusedAdmin, ...offers } = await request.offers(actorOf(viewer));
  const comment = mayComment(viewer, takesPart);
  const changes = await changesFor(context, viewer, inspection, openTasks);
  const rounds = await roundsOf(context, viewer, inspection);

  return {
    id: requestId,
    number: number.toString(),
    title: titleOf(request.model.name ?? definition.name, inspection.places[0]?.model ?? request.model, values.fields),
    version: definition.version,
    tenant,
    status,
    isReturned,
    hasEveryApproval: instance.hasEveryApproval,
    suspended,
    startedAt,
    revision,
    sequence,
    requester: requester === null ? null : person(requester),
    ...values,
    changes,
    rounds,
    openTasks,
    waits: (await waitsOf(context, viewer, projections)).get(requestId) ?? [],
    /** How many more tasks are open or waiting. */
    unlistedTasks: inspection.extent.pendingTasks - openTasks.length,
    timeline: inspection.timeline,
    hasEarlier: inspection.hasEarlier,
    lastReturn: isReturned ? inspection.lastReturn : undefined,
    extent: inspection.asked,
    ...(await stepsOf(context, inspection)),
    may: { ...offers, comment, copy: comment && offers.copy },
    /** For its requester, while they can start its process: that process's id. */
    refilesIn:
      requester === viewer.id
        ? (await catalogue(context, viewer, { among: [definition.processId] }))[0]?.id
        : undefined,
    /** Cancel, suspend, resume and correct. */
    mayManage: manage,
    /** For an admin who made the request, and so cannot decide it: where that is set. */
    recusal: isRecusedAdmin ? { processId: definition.processId, isOfProcess: instance.recused !== null } : null,
    showsComponents: await showsComponents(context, viewer, requestId),
    /** For someone who may export the audit pack. */
    evidenceKeys: seesEverything(viewer) ? await evidenceKey(context) : null,
    diagram: await diagramOf(context, definitionId, { withNotes: seesEverything(viewer) }),
    path: request.path(),
  };
}
