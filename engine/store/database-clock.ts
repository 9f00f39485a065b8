import type { Sql } from "postgres";
import { type Clock, clockOver, takeRealTimeFrom } from "../base/clock.ts";

const readEveryMs = 10_000;
/** A smaller difference is not worth a line in the log. */
const notableMs = 1000;

const seconds = (ms: number) => `${Math.round(Math.abs(ms) / 1000)} s`;

/**
 * The database's time, which all nodes share. It is read now and then, and counted on from there by the monotonic clock,
 * so telling the time costs no query, and setting the machine's clock changes nothing.
 */
export function databaseClock(sql: Sql, warn: (message: string) => void): Clock {
  const machineOffset = () => Date.now() - performance.now();
  /** What the database's clock, and the machine's, are ahead of the monotonic one. */
  let offset = machineOffset();
  let machine = offset;
  let readAt = Number.NEGATIVE_INFINITY;
  let isTrusted = false;
  let warnedSkew = 0;

  const time = () => Math.floor(offset + performance.now());

  async function read(): Promise<void> {
    const sent = performance.now();
    const text = "select (extract(epoch from clock_timestamp()) * 1000)::float8 as ms";
    const [{ ms }] = await sql.unsafe<[{ ms: number }]>(text, [], { prepare: true });
    // The clock was read between the sending and the answer. An offset that fits stays, so a slow answer does no harm.
    offset = Math.min(Math.max(offset, ms - performance.now()), ms - sent);
  }

  function noteSkew(): void {
    const skew = machineOffset() - offset;
    if (Math.abs(skew - warnedSkew) < notableMs) return;
    warnedSkew = skew;
    const side = skew > 0 ? "ahead of" : "behind";
    if (Math.abs(skew) < notableMs) warn("This machine's clock agrees with the database's again");
    else warn(`This machine's clock is ${seconds(skew)} ${side} the database's. The database's is used`);
  }

  return {
    ...clockOver(() => new Date(time())),
    async check() {
      const jump = machineOffset() - machine;
      // It may be the monotonic clock that is wrong: that stands still while a machine is suspended.
      if (Math.abs(jump) >= notableMs) {
        warn(`This machine's clock jumped ${seconds(jump)} ${jump > 0 ? "forward" : "back"}`);
        isTrusted = false;
      }
      machine += jump;
      if (isTrusted && performance.now() - readAt < readEveryMs) return;
      // Set first, so that other callers go on by the last reading and do not wait for this one.
      readAt = performance.now();
      // The first answer may have waited for a connection, and is then a rough one.
      if (!isTrusted) await read();
      await read();
      isTrusted = true;
      takeRealTimeFrom(time);
      noteSkew();
    },
  };
}
