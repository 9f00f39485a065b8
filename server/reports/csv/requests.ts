import type { Field } from "../../../engine/forms/field.ts";
import { engineSql, type Status } from "../../../engine/host.ts";
import { fieldsIn } from "../../../engine/model/graph.ts";
import { peopleNamed } from "../../directory/names.ts";
import { tenantOf } from "../../platform/access.ts";
import { bytesOfValues, project } from "../../requests/projection.ts";
import { peopleIn, shownField } from "../../requests/views/shown.ts";
import type { Cell } from "./cells.ts";
import { type Order, personCells, requestBatches, type Sheet } from "./sheet.ts";
import { valueCell } from "./values.ts";

interface More {
  status: Status;
  requester: string | null;
  businessKey: string | null;
  endedAt: Date | null;
  revision: number;
}

/** A field keeps its column from version to version, unless its currency changes. */
const keyOf = (processId: string, { name, currency }: Field) => JSON.stringify([processId, name, currency]);

async function columnsOf({ context, chosen, t }: Order) {
  const { sql, engine } = context;
  const versions = await sql<{ id: string; processId: string; name: string }[]>`
    select id, process_id as "processId", name from definition where id in (select definition_id from instance where ${chosen})
    order by process_id, version desc`;
  const hasSeveral = versions.some(({ processId }) => processId !== versions[0]?.processId);
  const titles = new Map<string, string>();
  const forms = new Map<string, Map<string, Field>>();
  for (const { id, processId, name } of versions) {
    const form = new Map<string, Field>();
    // A step's own answer is a vote, and votes have a file of their own.
    for (const field of fieldsIn((await engine.repository.compiled(id)).model).filter(({ isAnswer }) => !isAnswer)) {
      const key = keyOf(processId, field);
      const title = field.currency ? `${field.label} (${field.currency})` : field.label;
      if (!form.has(key)) form.set(key, field);
      if (!titles.has(key)) titles.set(key, hasSeveral ? t("inbox.label", { label: name }) + title : title);
    }
    forms.set(id, form);
  }
  return { titles, forms };
}

export const requestSheet: Sheet = async function* (order) {
  const { context, viewer, period, t, timeOf } = order;
  const { sql } = context;
  const { titles, forms } = await columnsOf(order);
  const fixed = [
    "number",
    "process",
    "version",
    "status",
    "requester",
    "requesterId",
    "started",
    "ended",
    "businessKey",
    "revision",
  ] as const;
  yield [[...fixed.map((name) => t(`csv.${name}`, { zone: period.zone })), ...titles.values()]];

  const more = sql`${sql.unsafe(engineSql.status)} as status, requester, business_key as "businessKey",
    ended_at as "endedAt", ${sql.unsafe(engineSql.revision)} as revision`;
  // A version that had its first request after the header was written has no columns.
  const known = { ...order, chosen: sql`${order.chosen} and definition_id = any(${[...forms.keys()]}::text[])` };
  const names = [...new Set([...forms.values()].flatMap((form) => [...form.values()].map(({ name }) => name)))];
  for await (const requests of requestBatches<More>(known, more, bytesOfValues(sql))) {
    const projections = await project(
      context,
      viewer,
      requests.map(({ id }) => id),
    );
    const variable = await projections.variables(names);
    const mentioned = requests.flatMap(({ id, definitionId, requester }) => [
      requester,
      ...[...(forms.get(definitionId)?.values() ?? [])].flatMap((field) =>
        peopleIn(field, variable(id, field.name)?.value),
      ),
    ]);
    const person = await peopleNamed(context, tenantOf(viewer), mentioned);
    yield requests.map((request): Cell[] => [
      { digits: request.number },
      request.process,
      request.version,
      t(`statuses.${request.status}`),
      ...personCells(request.requester === null ? null : person(request.requester)),
      timeOf(request.startedAt),
      timeOf(request.endedAt),
      request.businessKey,
      request.revision,
      ...[...titles.keys()].map((key) => {
        const field = forms.get(request.definitionId)?.get(key);
        const value = field && variable(request.id, field.name);
        return value ? valueCell(order, shownField(field.name, field, value, person).value) : null;
      }),
    ]);
  }
};
