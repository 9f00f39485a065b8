import { z } from "zod";
import type { Page } from "../../platform/paging.ts";
import { type ControlException, exceptionFilters, exceptionKinds, listExceptions } from "../../reports/exceptions.ts";
import { exportCsv, exportFilters } from "../../reports/export.ts";
import { reportFilters } from "../../reports/period.ts";
import { type RequestRecord, requestRecord } from "../../reports/record.ts";
import { type Report, readReport } from "../../reports/summary.ts";
import { authenticate } from "../authenticate.ts";
import { byKey, paged, withProcessId } from "./operations.ts";
import { type Mount, refusedResponse, route } from "./route.ts";
import { pageSchema, requestSchema } from "./schemas.ts";

const name = z.string();
const text = name.nullable();
const time = z.iso.datetime();
const count = z.int();
const seconds = z.number();
const { status } = requestSchema.shape;
const idOf = (person: { id: string } | null) => person?.id ?? null;

const summary = route({
  method: "get",
  path: "/reports/summary",
  summary: "Volume, outcomes, time in each step, and backlog by person",
  query: reportFilters.extend(byKey),
  answer: z.object({
    period: z.object({ from: name, until: name, zone: name }),
    volume: z.object({ unit: name, buckets: z.array(z.object({ day: name, started: count, ended: count })) }),
    outcomes: z.array(z.object({ status, count, medianSeconds: seconds.nullable() })),
    steps: z.array(
      z.object({ process: name, step: name, name, visits: count, medianSeconds: seconds, p90Seconds: seconds }),
    ),
    backlog: z.array(z.object({ person: text, open: count, overdue: count, oldest: time })),
  }),
  run: async ({ context, viewer, query }) => readReport(context, viewer, await withProcessId(context, viewer, query)),
  present: ({ period: { from, until, zone }, volume, outcomes, steps, backlog }: Report) => ({
    period: { from, until, zone },
    ...{ volume, outcomes, steps },
    backlog: backlog.map((row) => ({ ...row, person: idOf(row.person), oldest: row.oldest.toISOString() })),
  }),
});

const exceptions = route({
  method: "get",
  path: "/reports/exceptions",
  summary: "List control exceptions, newest first",
  query: exceptionFilters.extend({ ...byKey, ...paged }),
  answer: pageSchema(
    z.object({
      ...{ kind: z.enum(exceptionKinds), at: time, requestId: name, sequence: count, step: text },
      ...{ actor: text, holder: text, to: text, decision: text, rule: text, fields: z.array(name), comment: text },
    }),
  ),
  run: async ({ context, viewer, query }) =>
    listExceptions(context, viewer, await withProcessId(context, viewer, query)),
  present: ({ items, next }: Page<ControlException>) => ({
    items: items.map(({ request, at, actor, holder, to, ...rest }) => ({
      ...{ ...rest, requestId: request.id, at: at.toISOString() },
      ...{ actor: idOf(actor), holder: idOf(holder), to: idOf(to) },
    })),
    next,
  }),
});

const record = route({
  method: "get",
  path: "/requests/{id}/record",
  summary: "Every round, vote, revision and file hash of a request, without the fields that are hidden from the caller",
  answer: z.object({
    ...{ id: name, number: name, process: name, version: count, status, requester: text },
    rounds: z.array(
      z.object({ step: name, number: count, state: name, policy: text, share: text, approved: count, seats: count }),
    ),
    votes: z.array(
      z.object({
        ...{ sequence: count, at: time, step: name, round: count.nullable(), actor: text, for: text, decision: name },
        ...{ override: z.boolean(), automatic: text, revision: count, fate: text, comment: text },
      }),
    ),
    revisions: z.array(
      z.object({ number: count, at: time, actor: text, reason: text, variables: requestSchema.shape.variables }),
    ),
    files: z.array(z.object({ id: name, name, size: count, sha256: name, revision: count })),
  }),
  run: ({ context, viewer, id }) => requestRecord(context, viewer, id),
  present: ({ id, number, process, version, status, requester, rounds, votes, revisions, files }: RequestRecord) => ({
    ...{ id, number, process, version, status, requester: idOf(requester) },
    rounds: rounds.map(({ step, number, state, rule, tally: { approved, seats } }) => ({
      ...{ step, number, state, approved, seats },
      ...{ policy: rule?.policy ?? null, share: rule?.share ?? null },
    })),
    votes: votes.map(({ sequence, step, round, decision, override, automatic, revision, fate, comment, ...vote }) => ({
      ...{ sequence, step, round, decision, override, automatic, revision, fate, comment },
      ...{ at: vote.at.toISOString(), actor: idOf(vote.actor), for: idOf(vote.for) },
    })),
    revisions: revisions.map(({ number, at, actor, reason, fields }) => ({
      ...{ number, at: at.toISOString(), actor: idOf(actor), reason },
      variables: Object.fromEntries(fields.map(({ name, json }) => [name, json])),
    })),
    files: files.map(({ label: _, ...file }) => file),
  }),
});

const exports = (["requests", "votes", "exceptions"] as const).map(
  (sheet): Mount =>
    (app, context) => {
      const path = `/reports/${sheet}.csv`;
      app.openAPIRegistry.registerPath({
        method: "get",
        path,
        summary: `Export ${sheet} for a spreadsheet`,
        security: [{ basic: [] }, { bearer: [] }],
        request: { query: exportFilters.extend(byKey) },
        responses: {
          200: { description: "UTF-8, with a byte order mark", content: { "text/csv": { schema: z.string() } } },
          "4XX": refusedResponse,
        },
      });
      app.get(path, async ({ req }) => {
        const viewer = await authenticate(context, req.raw);
        return exportCsv(context, viewer, { ...(await withProcessId(context, viewer, req.query())), sheet });
      });
    },
);

export const reportRoutes = [summary, exceptions, record, ...exports];
