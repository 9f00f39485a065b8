import { canonicalJson } from "../base/json.ts";
import type { Value } from "../base/value.ts";
import { storableText } from "../base/value.ts";
import type { ComponentRun, ComponentType, ShownValue } from "../model/component-settings.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";

/** Listed for users in docs/flows.md. */
const most = { valueLength: 2000, sideLength: 8000, values: 50, runsPerCommand: 1000 };

/** A component's run as plain JSON, which is how a job keeps it and how it is written. */
export type Report = Omit<ComponentRun, "startedAt"> & { startedAt: string };

const placeOf = (run: Run, token: Token) => ({ ...run.placeOf(token), elementId: token.elementId, tokenId: token.id });

export function newReport(run: Run, token: Token, type: ComponentType, status: Report["status"]): Report {
  const { newId, now } = run.ports;
  const empty = { durationMs: 0, inputs: [], outputs: [], error: null };
  return { id: newId(), ...placeOf(run, token), type, status, startedAt: now.toISOString(), ...empty };
}

export function show(side: ShownValue[], name: string, value: Value): void {
  if (side.length === most.values) return;
  const used = side.reduce((sum, { text }) => sum + text.length, 0);
  const room = Math.max(0, Math.min(most.valueLength, most.sideLength - used));
  const text = canonicalJson(value);
  side.push({ name: storableText(name, 255), text: text.length > room ? `${storableText(text, room)}…` : text });
}

/** A job's report was made in a rehearsal, whose tokens had other ids. */
export function addReport(run: Run, token: Token, report: Report): void {
  run.componentRuns.push(Object.assign(report, placeOf(run, token)));
}

/** A long loop keeps its first runs and its last, which is where it failed if it did. */
export function worthKeeping(reports: Report[]): Report[] {
  const half = most.runsPerCommand / 2;
  return reports.length > most.runsPerCommand ? [...reports.slice(0, half), ...reports.slice(-half)] : reports;
}

const reportsByError = new WeakMap<object, Report[]>();

/** A command that fails writes nothing, so what its components did travels with its error. */
export function withReports(error: unknown, reports: Report[]): unknown {
  if (error instanceof Error && reports.length) reportsByError.set(error, worthKeeping(reports));
  return error;
}

export const reportsOf = (error: unknown): Report[] => reportsByError.get(Object(error)) ?? [];
