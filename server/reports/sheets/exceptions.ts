import { cursor } from "../../platform/paging.ts";
import { departmentOf } from "../../requests/lists/table/selection.ts";
import { exceptionsPage } from "../exceptions.ts";
import { batchSize, personCells, type Sheet } from "./sheet.ts";

export const exceptionSheet: Sheet = async function* ({ context, viewer, period, process, kind, t, timeOf }) {
  const titles = [
    "number",
    "process",
    "at",
    "exception",
    "step",
    "by",
    "byId",
    "holder",
    "holderId",
    "to",
    "toId",
    "decision",
    "automatic",
    "fields",
    "comment",
    "requestersPart",
    "department",
  ] as const;
  yield [titles.map((name) => t(`csv.${name}`, { zone: period.zone }))];
  for (let next: string | null | undefined; next !== null; ) {
    const after = cursor.optional().parse(next);
    const page = await exceptionsPage(context, viewer, { period, process, kind, after }, batchSize);
    const { sql } = context;
    const found = await sql<{ id: string; name: string | null }[]>`select id, ${departmentOf(context, viewer)} as name
      from instance where id = any(${page.items.map(({ request }) => request.id)}::text[])`;
    const departments = new Map(found.map(({ id, name }) => [id, name]));
    yield page.items.map(
      ({ request, at, kind, step, actor, holder, to, decision, rule, fields, comment, access, subject }) => [
        { digits: request.number },
        request.process,
        timeOf(at),
        t(`exceptions.kinds.${kind}`),
        step,
        ...[actor, holder, to].flatMap(personCells),
        decision && t(`states.${decision}`),
        rule && t(`exceptions.rules.${rule}`),
        fields.join("; "),
        comment,
        access ? t(`exceptions.accesses.${access}`) : subject,
        departments.get(request.id) ?? null,
      ],
    );
    next = page.next;
  }
};
