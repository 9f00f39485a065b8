import { z } from "zod";
import { anyViewer, requireOversight } from "../platform/access.ts";
import { type HttpCall, pageQuery, pageSchema, unchanged } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import { workbookType } from "../platform/workbook.ts";
import { byKey, withProcessId } from "../processes/api-shapes.ts";
import { statusSchema as status, variablesSchema } from "../requests/api-shapes.ts";
import { asSent, keysSent, listInput } from "../requests/lists/table/use-cases.ts";
import { exceptionFilters, exceptionKinds, listExceptions } from "./exceptions.ts";
import { exportCsv, exportFilters, exportRequests, exportWorkbook, tableExport } from "./export.ts";
import { reportFilters } from "./period.ts";
import { requestRecord } from "./record.ts";
import { readReport } from "./summary.ts";

const name = z.string();
const text = name.nullable();
const time = z.iso.datetime();
const count = z.int();
const seconds = z.number();
const idOf = (person: { id: string } | null) => person?.id ?? null;

const answers = {
  csv: { type: "text/csv", description: "UTF-8, with a byte order mark" },
  xlsx: { type: workbookType, description: "A workbook with typed cells" },
};

const sheetDownloads = (format: keyof typeof answers) =>
  ["requests", "votes", "exceptions"].map((sheet) => ({
    path: `/reports/${sheet}.${format}`,
    summary: `Export ${sheet} for a spreadsheet`,
    query: (sheet === "exceptions" ? exportFilters : exportFilters.omit({ kind: true })).extend(byKey),
    input: async (call: HttpCall) => ({ ...(await withProcessId(call)), sheet }),
    answer: answers[format],
    respond: unchanged,
  }));

export const reportUseCases = {
  readReport: new UseCase({ right: requireOversight, run: readReport, lane: "reports" }).route({
    method: "get",
    path: "/reports/summary",
    summary: "Volume, outcomes, time in each step, and backlog by person",
    query: reportFilters.extend(byKey),
    input: withProcessId,
    answer: z.object({
      period: z.object({ from: name, until: name, zone: name }),
      volume: z.object({ unit: name, buckets: z.array(z.object({ day: name, started: count, ended: count })) }),
      outcomes: z.array(z.object({ status, count, medianSeconds: seconds.nullable() })),
      steps: z.array(
        z.object({ process: name, step: name, name, visits: count, medianSeconds: seconds, p90Seconds: seconds }),
      ),
      backlog: z.array(z.object({ person: text, open: count, overdue: count, oldest: time })),
    }),
    present: ({ period: { from, until, zone }, volume, outcomes, steps, backlog }) => ({
      period: { from, until, zone },
      volume,
      outcomes,
      steps,
      backlog: backlog.map((row) => ({ ...row, person: idOf(row.person), oldest: row.oldest.toISOString() })),
    }),
  }),

  listExceptions: new UseCase({ right: requireOversight, run: listExceptions, lane: "searches" }).route({
    method: "get",
    path: "/reports/exceptions",
    summary: "List control exceptions, newest first",
    query: exceptionFilters.extend({ ...byKey, ...pageQuery.shape }),
    input: withProcessId,
    answer: pageSchema(
      z.object({
        kind: z.enum(exceptionKinds),
        at: time,
        requestId: name,
        sequence: count,
        step: text,
        actor: text,
        holder: text,
        to: text,
        decision: text,
        rule: text,
        access: text,
        subject: text,
        fields: z.array(name),
        comment: text,
      }),
    ),
    present: ({ items, next }) => ({
      items: items.map(({ request, at, actor, holder, to, ...rest }) => ({
        ...rest,
        requestId: request.id,
        at: at.toISOString(),
        actor: idOf(actor),
        holder: idOf(holder),
        to: idOf(to),
      })),
      next,
    }),
  }),

  exportCsv: new UseCase({ right: requireOversight, run: exportCsv, lane: "reports" }).download(
    ...sheetDownloads("csv"),
  ),
  exportWorkbook: new UseCase({ right: requireOversight, run: exportWorkbook }).download(...sheetDownloads("xlsx")),

  exportRequests: new UseCase({ right: requireOversight, run: exportRequests }).download({
    path: "/requests.xlsx",
    summary: "Export all pages of a list of requests, with line items on sheets of their own",
    query: tableExport.extend({ ...asSent, columns: keysSent, everyColumn: z.enum(["true", "false"]).optional() }),
    input: listInput,
    answer: answers.xlsx,
    respond: unchanged,
  }),

  requestRecord: new UseCase({ right: anyViewer, run: requestRecord }).route({
    method: "get",
    path: "/requests/{id}/record",
    summary:
      "Every round, vote, revision and file hash of a request, without the fields that are hidden from the caller",
    input: ({ id }) => id,
    answer: z.object({
      id: name,
      number: name,
      process: name,
      version: count,
      status,
      requester: text,
      rounds: z.array(
        z.object({ step: name, number: count, state: name, policy: text, share: text, approved: count, seats: count }),
      ),
      votes: z.array(
        z.object({
          sequence: count,
          at: time,
          step: name,
          round: count.nullable(),
          actor: text,
          for: text,
          decision: name,
          override: z.boolean(),
          automatic: text,
          revision: count,
          fate: text,
          comment: text,
        }),
      ),
      revisions: z.array(z.object({ number: count, at: time, actor: text, reason: text, variables: variablesSchema })),
      files: z.array(z.object({ id: name, name, size: count, sha256: name, revision: count })),
    }),
    present: ({ id, number, process, version, status, requester, rounds, votes, revisions, files }) => ({
      id,
      number,
      process,
      version,
      status,
      requester: idOf(requester),
      rounds: rounds.map(({ step, number, state, rule, tally: { approved, seats } }) => ({
        step,
        number,
        state,
        approved,
        seats,
        policy: rule?.policy ?? null,
        share: rule?.share ?? null,
      })),
      votes: votes.map((vote) => ({
        sequence: vote.sequence,
        step: vote.step,
        round: vote.round,
        decision: vote.decision,
        override: vote.override,
        automatic: vote.automatic,
        revision: vote.revision,
        fate: vote.fate,
        comment: vote.comment,
        at: vote.at.toISOString(),
        actor: idOf(vote.actor),
        for: idOf(vote.for),
      })),
      revisions: revisions.map(({ number, at, actor, reason, fields }) => ({
        number,
        at: at.toISOString(),
        actor: idOf(actor),
        reason,
        variables: Object.fromEntries(fields.map(({ name, json }) => [name, json])),
      })),
      files: files.map(({ label: _, ...file }) => file),
    }),
  }),
};
