import { engineSql, type Status } from "../../../engine/host.ts";
import { fieldsIn } from "../../../engine/model/graph.ts";
import type { Messages } from "../../../messages/index.ts";
import { peopleNamed } from "../../directory/names.ts";
import { tenantOf } from "../../platform/access.ts";
import { type Cell, requireRoomFor } from "../../platform/workbook.ts";
import { bytesOfValues } from "../../requests/projection.ts";
import { fieldColumns } from "./field-columns.ts";
import { personCells, requestBatches, type Sheet } from "./sheet.ts";

interface More {
  status: Status;
  requester: string | null;
  businessKey: string | null;
  endedAt: Date | null;
  revision: number;
}

export const requestSheet: Sheet = async function* (order) {
  const { context, viewer, isWorkbook, zone, t, timeOf } = order;
  const { sql } = context;
  // A step's own answer is a vote, and votes have a file of their own.
  const fields = await fieldColumns(order, (model) => fieldsIn(model).filter(({ isAnswer }) => !isAnswer));
  const titles = (...names: Exclude<keyof Messages["csv"], "range" | "sheets">[]) =>
    names.map((name) => t(`csv.${name}`, { zone }));
  // Programs read the CSV file's columns by their places, so there the department comes last.
  const row = (first: Cell[], department: Cell, rest: Cell[]) =>
    isWorkbook ? [...first, department, ...rest] : [...first, ...rest, department];
  const header = row(
    titles("number", "process", "version", "status", "requester", "requesterId"),
    t("csv.department"),
    [...titles("started", "ended", "businessKey", "revision"), ...fields.titles],
  );
  if (isWorkbook) {
    const cells = fields.requests * (header.length - fields.titles.length);
    requireRoomFor({ cells });
    requireRoomFor({ cells: cells + (await fields.cells()) });
  }
  yield [header];
  yield* fields.lineHeaders;

  const more = sql`${sql.unsafe(engineSql.status)} as status, requester, business_key as "businessKey",
    ended_at as "endedAt", ${sql.unsafe(engineSql.revision)} as revision`;
  const known = { ...order, chosen: sql`${order.chosen} and ${fields.hasColumns}` };
  for await (const requests of requestBatches<More>(known, more, bytesOfValues(sql))) {
    const { cells, lines } = await fields.read(requests);
    const person = await peopleNamed(
      context,
      tenantOf(viewer),
      requests.map(({ requester }) => requester),
    );
    yield requests.map(({ id, number, process, version, status, requester, department, ...request }) =>
      row(
        [
          { digits: number },
          process,
          version,
          t(`statuses.${status}`),
          ...personCells(requester === null ? null : person(requester)),
        ],
        department,
        [
          timeOf(request.startedAt),
          timeOf(request.endedAt),
          request.businessKey,
          request.revision,
          ...(cells.get(id) ?? []),
        ],
      ),
    );
    yield* lines;
  }
};
