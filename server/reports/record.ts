import { portable } from "../../engine/base/json.ts";
import { nameIn } from "../../engine/base/language.ts";
import { decode } from "../../engine/base/stored-value.ts";
import { withDecimals } from "../../engine/forms/decimals.ts";
import { attachmentsIn } from "../../engine/forms/files.ts";
import { peopleNamed } from "../directory/names.ts";
import { requireVisible, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";
import { ruleView } from "../processes/rule-view.ts";
import { requestRows } from "../requests/lists/rows.ts";
import { type Inspection, inspect } from "../requests/views/inspection.ts";
import { isFile } from "../requests/views/integration-files.ts";
import { peopleIn, shownField } from "../requests/views/shown.ts";
import { timelineOf } from "../requests/views/timeline.ts";
import { valuesOf } from "../requests/views/values.ts";
import { votesOf } from "../requests/views/votes.ts";

export type RequestRecord = Awaited<ReturnType<typeof requestRecord>>;

/** All that is on file about one request, for anyone who may read it, without the fields that are hidden from them. */
export async function requestRecord(context: Context, asker: Viewer, id: string) {
  const requestId = parseInput(reference, id);
  const { viewer } = await requireVisible(context, asker, { requestId });
  const inspection = await inspect(context, viewer, requestId);
  const { request, instance, person } = inspection;
  const row = (await requestRows(context, viewer, [requestId])).get(requestId);
  if (!row) throw new Error(`The request ${requestId} has no row.`);
  const definition = await context.prisma.definition.findUniqueOrThrow({ where: { id: instance.definitionId } });

  const votes = votesOf(inspection).map(({ definitionId, ...vote }) => ({
    ...vote,
    name: request.stepOf({ definitionId, step: vote.step }).name ?? vote.step,
    actor: vote.actor === null ? null : person(vote.actor),
    for: vote.for === null ? null : person(vote.for),
  }));
  const revisions = await revisionsOf(context, inspection);
  const files = revisions.flatMap(({ number, fields }) =>
    fields.flatMap(({ label, files }) => files.map((file) => ({ ...file, label, revision: number }))),
  );
  return {
    ...row,
    process: request.model.name ?? definition.name,
    version: definition.version,
    endedAt: instance.endedAt,
    readAt: context.clock.now(),
    reader: nameIn(viewer, context.language),
    ...valuesOf(inspection),
    rounds: await everyRound(context, inspection),
    votes,
    revisions,
    /** Each with the revision that brought it. Those that were replaced since are here too. */
    files: files.filter((file) => file === files.find(({ id }) => id === file.id)),
    timeline: timelineOf(inspection),
  };
}

async function everyRound(context: Context, { request, instance, rounds }: Inspection) {
  const views = [];
  for (const round of rounds) {
    const { id, step, number, state, tally, standing } = round;
    const { name = step, countersign, multiInstance, settings } = request.stepOf(round);
    const { veto, hearEveryone } = settings;
    views.push({
      id,
      step,
      name,
      number,
      state,
      isSuperseded: request.isSuperseded(round),
      tally,
      standing,
      rule: countersign?.rule && (await ruleView(context, instance.tenant, countersign.rule)),
      sequential: multiInstance?.sequential ?? false,
      veto: veto === "anyone" ? veto : veto.map(await peopleNamed(context, instance.tenant, veto)),
      hearsEveryone: hearEveryone,
    });
  }
  return views;
}

/** Each revision holds only the values that it changed. */
async function revisionsOf(context: Context, inspection: Inspection) {
  const { instance, events } = inspection;
  const stored = await inspection.revisions();
  const revisions = stored.map(({ number, fields }) => ({
    number,
    values: fields
      .filter(({ type }) => !(number === 1 && type === "Null"))
      .map((each) => ({
        name: each.name,
        field: inspection.fields.find(({ name }) => name === each.name),
        typed: each.type === "Deleted" ? { value: null, declared: undefined } : decode(each),
      })),
  }));
  const mentioned = revisions.flatMap(({ values }) =>
    values.flatMap(({ field, typed }) => peopleIn(field, typed.value)),
  );
  const person = await peopleNamed(context, instance.tenant, mentioned);
  return revisions.map(({ number, values }) => {
    const [submitted, corrected] = ["data-submitted", "data-corrected"].map((type) =>
      events.find((event) => event.type === type && event.revision === number),
    );
    return {
      number,
      at: new Date(submitted?.at ?? instance.startedAt),
      actor: submitted?.actor ? inspection.person(submitted.actor) : null,
      reason: (corrected?.type === "data-corrected" && corrected.comment) || null,
      fields: values.map(({ name, field, typed }) => ({
        ...shownField(name, field, typed, person),
        json: isFile(typed.declared) ? null : portable(withDecimals(field, typed.value)),
        files: field ? attachmentsIn(field, typed.value) : [],
      })),
    };
  });
}
