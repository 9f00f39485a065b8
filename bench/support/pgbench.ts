// Records what the engine sends for one request, and has pgbench send the same for requests of its own.
import assert from "node:assert/strict";
import { realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import postgres, { type Sql } from "postgres";
import { findPostgres } from "../../tests/support/postgres.js";
import { poolSize } from "../workload.ts";
import { countingProxy } from "./counting-proxy.ts";
import { runToEnd, temporaryFolder } from "./programs.ts";

interface Sent {
  text: string;
  values: unknown[];
}

type Recording = (sql: Sql, record: (work: () => Promise<void>) => Promise<void>) => Promise<void>;

/** The statements that were sent during `record`, by round trip. */
export async function recordTrips(url: string, recording: Recording): Promise<Sent[][]> {
  const proxy = await countingProxy(url);
  const trips = new Map<number, Sent[]>();
  let isRecording = false;
  const debug = (_: number, text: string, values: unknown[]) => {
    if (isRecording) trips.set(proxy.trips(), [...(trips.get(proxy.trips()) ?? []), { text, values }]);
  };
  const sql = postgres(proxy.url, { max: 1, debug });
  try {
    await recording(sql, async (work) => {
      isRecording = true;
      await work();
      isRecording = false;
    });
  } finally {
    await sql.end();
    await proxy.close();
  }
  return [...trips.values()];
}

/** The part of an id that is its time. */
const timeOfId = /\b1[\da-v]{8}(?=([\da-v]{11})\b)/g;
const marker = "@@";

/**
 * pgbench has no way to make text, so the server puts a number of 9 digits in place of each id's time. Like the time,
 * it rises, which keeps writes at the end of each index. `sharedId` is the one id that stays as it is.
 */
function scriptOf(trips: Sent[][], sharedId: string) {
  const variables: string[] = [];
  const parameter = (value: unknown) => {
    if (value === null) return "null";
    const text = value instanceof Date ? value.toISOString() : Array.isArray(value) ? `{${value}}` : String(value);
    // pgbench has no empty variables.
    if (!text) return "''";
    const marked = text.replace(timeOfId, (time, rest) => (sharedId.includes(time + rest) ? time : marker));
    const name = `value${variables.length}`;
    variables.push(`--define=${name}=${marked}`);
    return marked === text ? `:${name}` : `replace(:${name}, '${marker}', :request)`;
  };
  const statement = ({ text, values }: Sent) => {
    const written = values.map(parameter);
    // In a pipeline it cannot keep an answer, so it checks a request's version against the recorded one, which none has.
    return `${text.replace("= version for no key", "<> version for no key").replace(/\$(\d+)/g, (_, number) => String(written[number - 1]))};`;
  };
  const lines = trips.flatMap((trip) => ["\\startpipeline", ...trip.map(statement), "\\endpipeline"]);
  const numbering = ["\\set count :count + 1", "\\set request :count * 10 + :client_id"];
  return { script: [...numbering, ...lines, ""].join("\n"), variables };
}

/** Its connections are new in each run, and have yet to plan their statements. */
const warmUpSeconds = 2;

/** Gives back a function that runs it, with as many connections as the engine's pool has. */
export async function pgbenchOf(url: string, trips: Sent[][], sharedId: string) {
  const { script, variables } = scriptOf(trips, sharedId);
  const file = join(await temporaryFolder(), "request.sql");
  await writeFile(file, script);
  // It is installed beside the server, which may be on the path only as a link.
  const program = join(await realpath(join(String(findPostgres()), "postgres")), "..", "pgbench");
  let runs = 0;
  return async (seconds: number) => {
    // Its last second may go unreported.
    const output = await runToEnd(program, [
      ...[
        "--no-vacuum",
        "--protocol=prepared",
        `--client=${poolSize}`,
        "--progress=1",
        `--time=${warmUpSeconds + seconds + 1}`,
        `--file=${file}`,
      ],
      ...[`--define=count=${2 * 10 ** 7 + runs++ * 10 ** 5}`, ...variables, url],
    ]);
    const [, count] = /actually processed: (\d+)/.exec(output) ?? [];
    const rates = [...output.matchAll(/progress: ([\d.]+) s, ([\d.]+) tps/g)]
      .filter(([, at]) => Number(at) > warmUpSeconds + 0.5)
      .map(([, , rate]) => Number(rate));
    assert.ok(count && rates.length, output);
    return { count: Number(count), rate: rates.reduce((sum, rate) => sum + rate) / rates.length };
  };
}
