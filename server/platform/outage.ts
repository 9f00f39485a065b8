import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "postgres";
import { isOutage } from "../../engine/host.ts";
import { messages } from "../../messages/index.ts";
import type { Context } from "./context.ts";
import { log } from "./log.ts";

export const retryAfterSeconds = 2;
export const outageDetail =
  "The database does not answer. The call may or may not have been carried out: repeat it with the same Idempotency-Key.";

let loggedAt = 0;

/** One line a second, however many callers are turned away. */
export function noteOutage(err: unknown): void {
  if (Date.now() - loggedAt < 1000) return;
  loggedAt = Date.now();
  log.error({ err }, "The database does not answer");
}

const healthMs = 3000;

/** Says within its deadline whether the database answers. Callers share a question, so that a flood of them asks only one. */
export function healthOf(sql: Sql): () => Promise<boolean> {
  let asking: Promise<boolean> | undefined;
  const ask = () =>
    sql`select 1`
      .then(
        () => true,
        () => false,
      )
      .finally(() => (asking = undefined));
  return () => {
    asking ??= Promise.race([ask(), sleep(healthMs, false, { ref: false })]);
    return asking;
  };
}

const notice = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><meta http-equiv="refresh" content="5"><title>Countersign</title>
<main style="font: 16px/1.6 system-ui, sans-serif; max-width: 32em; margin: 30vh auto 0; padding: 0 1em">
${Object.entries(messages)
  .map(([language, { outage }]) => `<p lang="${language}">${outage}</p>`)
  .join("")}</main>`;

/** Runs ahead of a page, because Next could only answer 500 from inside one. When false, it has already answered 503. */
export async function hasDatabase({ sql }: Context, response: ServerResponse): Promise<boolean> {
  const error = await sql`select 1`.then(
    () => undefined,
    (cause: unknown) => cause,
  );
  if (!isOutage(error)) return true;
  noteOutage(error);
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "retry-after": `${retryAfterSeconds}`,
    "cache-control": "no-store",
  };
  response.writeHead(503, headers).end(notice);
  return false;
}
