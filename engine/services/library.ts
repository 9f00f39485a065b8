import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "postgres";
import { poolForEngine } from "../store/own-pool.ts";
import { assemble, type Engine, type EngineOptions } from "./engine.ts";

const retryMs = 1000;

/** Only the database can say where the tables are, so the first call asks it, and all calls wait for the answer. */
export function createEngine(options: EngineOptions): Engine {
  let pool = options.sql;
  let finding: Promise<void> | undefined;
  const found = () => {
    finding ??= poolForEngine(options.sql).then(
      (sql) => {
        pool = sql;
      },
      (error) => {
        finding = undefined;
        throw error;
      },
    );
    return finding;
  };
  const sql = new Proxy(options.sql, {
    get: (_, name) => pool[name as keyof Sql],
    apply: (_, self, parts) => Reflect.apply(pool, self, parts),
  });
  const { onError = (error, message) => console.error(message, error) } = options;
  const onClockFault = options.onError && ((message: string) => onError(new Error(message), message));
  const { engine, clock } = assemble({ ...options, sql, onError, onClockFault });
  const { startWorker, ...calls } = engine;
  const waiting = Object.entries(calls).map(([name, call]) => [
    name,
    async (input: never) => {
      await found();
      // The library has no timer of its own that could keep its clock right. A worker sees to that itself.
      await clock.check?.();
      return call(input);
    },
  ]);

  return {
    ...(Object.fromEntries(waiting) as typeof calls),
    startWorker(settings) {
      let isStopped = false;
      const started = (async () => {
        while (!isStopped) {
          try {
            await found();
            return isStopped ? undefined : startWorker(settings);
          } catch (error) {
            onError(error, "The worker could not start; it will try again");
            await sleep(retryMs);
          }
        }
      })();
      return {
        async stop() {
          isStopped = true;
          await (await started)?.stop();
        },
      };
    },
  };
}
