import { canonicalJson } from "../base/json.ts";
import type { Value } from "../base/value.ts";
import { storableText } from "../base/value.ts";
import type { ComponentType, ShownValue } from "../model/component-settings.ts";
import type { ComponentReport } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";

/** Listed for users in docs/flows.md. */
const most = { valueLength: 2000, sideLength: 8000, values: 50, runsPerCommand: 1000 };

const placeOf = (run: Run, token: Token) => ({ ...run.placeOf(token), elementId: token.elementId, tokenId: token.id });

export function newReport(
  run: Run,
  token: Token,
  type: ComponentType,
  status: ComponentReport["status"],
): ComponentReport {
  const { newId, now } = run.ports;
  const empty = { durationMs: 0, inputs: [], outputs: [], error: null };
  return { id: newId(), ...placeOf(run, token), type, status, startedAt: now.toISOString(), ...empty };
}

export function show(side: ShownValue[], name: string, value: Value): void {
  if (side.length === most.values) return;
  const used = side.reduce((sum, { text }) => sum + text.length, 0);
  const room = Math.max(0, Math.min(most.valueLength, most.sideLength - used));
  const text = canonicalJson(value);
  // A copy, since a slice would keep the whole text in memory.
  const shown = text.length > room ? structuredClone(`${storableText(text, room)}…`) : text;
  side.push({ name: storableText(name, 255), text: shown });
}

/** A job's report was made in a rehearsal, whose tokens had other ids. */
export function addReport(run: Run, token: Token, report: ComponentReport): void {
  run.componentRuns.push(Object.assign(report, placeOf(run, token)));
  const { componentRuns: reports } = run;
  if (reports.length >= 2 * most.runsPerCommand) reports.splice(0, reports.length, ...worthKeeping(reports));
}

/** A long loop keeps its first runs and its last, which is where it failed if it did. */
export function worthKeeping(reports: ComponentReport[]): ComponentReport[] {
  const half = most.runsPerCommand / 2;
  return reports.length > most.runsPerCommand ? [...reports.slice(0, half), ...reports.slice(-half)] : reports;
}

const reportsByError = new WeakMap<object, ComponentReport[]>();

/** A command that fails writes nothing, so what its components did travels with its error. */
export function withReports(error: unknown, reports: ComponentReport[]): unknown {
  if (error instanceof Error && reports.length) reportsByError.set(error, worthKeeping(reports));
  return error;
}

export const reportsOf = (error: unknown): ComponentReport[] => reportsByError.get(Object(error)) ?? [];
