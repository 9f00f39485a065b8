import { Counter, Histogram, Registry } from "prom-client";
import type { EventRow } from "../../engine/host.ts";

// What this process has done. Labels come from short fixed lists, so that no caller can make the series grow.

export const counted = new Registry();

const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
  new Counter({ name: `countersign_${name}_total`, help, labelNames, registers: [counted] });

const started = counter("requests_started", "Requests started");
const ended = counter("requests_ended", "Requests ended", "status");
const votes = counter("votes", "Approvals and rejections", "decision");

// A series that first appears at 1 hides that increase from Prometheus.
for (const status of ["approved", "rejected", "withdrawn", "cancelled", "completed"]) ended.inc({ status }, 0);
for (const decision of ["approved", "rejected"]) votes.inc({ decision }, 0);

/** Given what a command has committed, so that a refused or repeated call counts nothing. */
export function countEvents(events: Pick<EventRow, "event">[]): void {
  for (const { event } of events) {
    if (event.type === "request-started") started.inc();
    else if (event.type === "request-ended") ended.inc({ status: event.status });
    else if (event.type === "task-decided" && event.decision !== "completed") votes.inc({ decision: event.decision });
  }
}

export const httpSeconds = new Histogram({
  name: "countersign_http_request_duration_seconds",
  help: "Time to answer a call or serve a page",
  labelNames: ["method", "route", "status"],
  buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
  registers: [counted],
});
