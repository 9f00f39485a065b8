import { once } from "node:events";
import { createRequire } from "node:module";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { realTime } from "../../base/clock.ts";
import { scriptLimits } from "../../model/scripts.ts";
import { prepare } from "./guest.ts";
import { defineAmounts } from "./guest-amounts.ts";
import { defineDecimal } from "./guest-decimal.ts";
import { defineValues } from "./guest-values.ts";
import { type Order, type Reply, serve, type ThreadSettings } from "./thread.ts";
import { Turns } from "./turns.ts";

const idleMs = 60_000;
/** A thread keeps its own time, but cannot look at it inside a slow built-in. This much later it is ended from outside. */
const graceMs = 250;

const idle = new Map<Worker, NodeJS.Timeout>();
/** A listener holds its request's lock and a connection, so it never waits behind components, which may take minutes. */
const turns = { long: new Turns(scriptLimits.threads), brief: new Turns(scriptLimits.listenerThreads) };

export type Lane = keyof typeof turns;

/** Rejects with the signal's reason if it is aborted, in the queue or in mid-script. */
export async function inThread(order: Order, lane: Lane, signal?: AbortSignal): Promise<Reply> {
  await turns[lane].take(signal);
  let thread: Worker | undefined;
  try {
    thread = takeIdle();
    if (!thread) {
      thread = newThread();
      await once(thread, "message", { signal });
    }
    const reply = await ask(thread, order, signal);
    if ("answer" in reply || !["timeout", "memory", "stack"].includes(reply.failure)) {
      rest(thread);
      thread = undefined;
    }
    return reply;
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    await thread?.terminate();
    turns[lane].pass();
  }
}

async function ask(thread: Worker, order: Order, signal: AbortSignal | undefined): Promise<Reply> {
  const done = new AbortController();
  const options = { signal: signal ? AbortSignal.any([signal, done.signal]) : done.signal };
  const overdue = async (): Promise<Reply> => {
    await sleep(Math.min(order.timeoutMs + graceMs, 2 ** 31 - 1), null, options);
    // If this thread was the busy one, an answer that came in time is still to be read.
    await setImmediate();
    return { failure: "timeout" };
  };
  thread.postMessage({ ...order, now: realTime() });
  try {
    return await Promise.race([once(thread, "message", options).then(([reply]) => reply, crashed), overdue()]);
  } finally {
    done.abort();
  }
}

/** Some built-ins recurse or allocate past QuickJS's checks, and take the thread with them. */
function crashed(error: NodeJS.ErrnoException): Reply {
  if (error.name === "AbortError") throw error;
  if (/call stack size/.test(error.message)) return { failure: "stack" };
  if (error.code === "ERR_WORKER_OUT_OF_MEMORY" || error.name === "RuntimeError") return { failure: "memory" };
  throw error;
}

function newThread(): Worker {
  const library = createRequire(import.meta.url).resolve("quickjs-emscripten");
  const guest = `(question) => (${prepare})(${defineDecimal}, ${defineAmounts}, ${defineValues}, question)`;
  const settings: ThreadSettings = { ...scriptLimits, guest };
  const program = `const { parentPort, workerData } = require("node:worker_threads");
    (${serve})(parentPort, require(workerData.library), workerData.settings);`;
  const thread = new Worker(program, {
    eval: true,
    workerData: { library, settings },
    env: {},
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 256 },
  });
  // Whoever is asking hears of an error. With no listener, one that came late would end the process.
  return thread.on("error", () => {});
}

function takeIdle(): Worker | undefined {
  const [thread, timer] = [...idle].at(-1) ?? [];
  if (!thread) return undefined;
  clearTimeout(timer);
  idle.delete(thread);
  thread.ref();
  return thread;
}

function rest(thread: Worker): void {
  thread.unref();
  const retire = () => {
    idle.delete(thread);
    void thread.terminate();
  };
  idle.set(thread, setTimeout(retire, idleMs).unref());
}
