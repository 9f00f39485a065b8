import type { MessagePort } from "node:worker_threads";
import type * as QuickJS from "quickjs-emscripten";
import type { Question } from "./wire.ts";

export interface ThreadSettings {
  /** Source text of a function that takes the question, makes the globals, and returns what writes the answer. */
  guest: string;
  memoryBytes: number;
  stackBytes: number;
  output: number;
}

export interface Order {
  source: string;
  /** Without one, the source is only compiled. */
  question?: string;
  /** Set if its `var` must be global, to be stored. */
  storesGlobals?: boolean;
  timeoutMs: number;
  /** What the script's `Date` counts on from. */
  now?: number;
  timeZone?: string;
}

export type Limit = "timeout" | "memory" | "stack" | "output";

export type Reply =
  { answer: string } | { failure: Limit | "syntax" | "exception"; reason?: string; line?: number | undefined };

/**
 * A worker thread's whole program. Node.js cannot load TypeScript, and a bundle has no second file, so it is sent as
 * source text and can use nothing from outside itself.
 */
export async function serve(port: MessagePort, quickjs: typeof QuickJS, settings: ThreadSettings): Promise<void> {
  const page = 65_536;
  // QuickJS's own memory limit let a process grow to 1.5 GB. The size of its WebAssembly memory cannot be passed.
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: settings.memoryBytes / page });
  const engine = await quickjs.newQuickJSWASMModuleFromVariant(
    quickjs.newVariant(quickjs.RELEASE_SYNC, { wasmMemory }),
  );

  // QuickJS does not tell of a promise that is rejected unseen, so a failure inside one would pass for success.
  const noPromises = "a script cannot use async, await or a Promise. It has nothing to wait for, so leave them out";

  // QuickJS asks this thread's `Date` for local time, which is otherwise the machine's.
  const offsets = new Map<string, Intl.DateTimeFormat>();
  let timeZone = "UTC";
  Date.prototype.getTimezoneOffset = function () {
    if (timeZone === "UTC" || Number.isNaN(+this)) return 0;
    const format = offsets.get(timeZone) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    offsets.set(timeZone, format);
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(this)) ?? [];
    return (sign === "+" ? -1 : 1) * (+hours * 60 + +minutes);
  };

  function failureOf(error: unknown, failure: "syntax" | "exception"): Reply {
    const { name, message, stack } = Object(error);
    // With no memory left to make an error, QuickJS throws null.
    const isFull = error === null && wasmMemory.buffer.byteLength > settings.memoryBytes * 0.9;
    if (isFull || (name === "InternalError" && /out of memory|string too long/.test(message)))
      return { failure: "memory" };
    const line = Number(/\bscript:(\d+)/.exec(`${stack}`)?.[1]) || undefined;
    if (message === "stack overflow") return { failure: "stack", line };
    const text = typeof message === "string" ? message : typeof error === "string" ? error : JSON.stringify(error);
    const isNamed = failure === "exception" && typeof name === "string" && name !== "Error";
    return { failure, reason: `${isNamed ? `${name}: ` : ""}${text}`.slice(0, 1000), line };
  }

  function evaluate(
    scope: QuickJS.Scope,
    context: QuickJS.QuickJSContext,
    { source, question, storesGlobals }: Order,
  ): Reply {
    const run = (code: string, compileOnly = false) =>
      scope.manage(context.evalCode(code, "script", { type: "global", compileOnly }));
    // An amount of zero is a number, which `new` cannot give. Text that quotes these words is left alone.
    let program = source.replace(/(["'`])(?:\\.|(?!\1)[^\\\n])*\1|\bnew(?= +Decimal *\()/g, (part) =>
      part === "new" ? "   " : part,
    );
    let compiled = run(program, true);
    // A script's value is its last statement's, as in the peers, or what it returns.
    if (compiled.error && context.dump(compiled.error)?.message === "return not in a function") {
      if (storesGlobals && /\bvar\s/.test(source))
        return {
          failure: "syntax",
          reason: "with a return, autoStoreVariables cannot store a var. Leave out one of the two",
        };
      program = `(() => {${program}\n})()`;
      compiled = run(program, true);
    }
    if (compiled.error) return failureOf(context.dump(compiled.error), "syntax");
    // Under another name, `async` compiles only where it was no keyword.
    if (/\basync\b/.test(program) && run(program.replace(/\basync\b/g, "async_word"), true).error)
      return { failure: "syntax", reason: noPromises };
    if (question === undefined) return { answer: "" };

    const call = (callee: QuickJS.QuickJSHandle, ...args: QuickJS.QuickJSHandle[]) =>
      scope.manage(context.callFunction(callee, context.undefined, args));
    const prepare = scope.manage(context.evalCode(settings.guest, "guest", { type: "global", strict: true }).unwrap());
    const finish = call(prepare, scope.manage(context.newString(question)));
    if (finish.error) return failureOf(context.dump(finish.error), "exception");
    run(`Object.defineProperty(globalThis, "Promise", { get() { throw "${noPromises}" } })`);
    const ended = run(program);
    if (context.runtime.hasPendingJob()) return { failure: "exception", reason: noPromises };
    const answer = ended.error
      ? call(finish.value, context.true, ended.error)
      : call(finish.value, context.false, ended.value);
    if (answer.error) return failureOf(context.dump(answer.error), "exception");
    const text = context.getString(answer.value);
    return text.length > settings.output ? { failure: "output" } : { answer: text };
  }

  function replyTo(order: Order): Reply {
    const deadline = performance.now() + order.timeoutMs;
    timeZone = order.timeZone ?? "UTC";
    const offset = (order.now ?? 0) - performance.now();
    // QuickJS asks this thread's `Date` for the time.
    Date.now = () => Math.floor(offset + performance.now());
    let isLate = false;
    const scope = new quickjs.Scope();
    // A runtime of its own, so that nothing of one script is left for the next.
    const runtime = scope.manage(engine.newRuntime({ maxStackSizeBytes: settings.stackBytes }));
    runtime.setInterruptHandler(() => (isLate ||= performance.now() > deadline));
    const reply = evaluate(scope, scope.manage(runtime.newContext()), order);
    const hasMetLimit = isLate || ("failure" in reply && ["memory", "stack"].includes(reply.failure));
    // After a limit QuickJS may fail to free its objects, and abort. The pool ends such a thread.
    if (!hasMetLimit) scope.dispose();
    return isLate ? { failure: "timeout" } : reply;
  }

  // WebAssembly is compiled as it is first used, which must not count as the first script's time.
  const blank = { variables: [], locals: [], execution: [], wantsResult: true, limits: { depth: 1, starts: 0 } };
  replyTo({ source: "1", question: JSON.stringify(blank satisfies Question), timeoutMs: Number.POSITIVE_INFINITY });
  port.on("message", (order: Order) => port.postMessage(replyTo(order)));
  port.postMessage("ready");
}
