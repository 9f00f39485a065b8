import { limits } from "../../base/limits.ts";
import { isRefusal } from "../../base/refusal.ts";
import { isStorableText, typed, type Value, type ValueMap } from "../../base/value.ts";
import { scriptLimits } from "../../model/scripts.ts";
import { inThread, type Lane } from "./pool.ts";
import type { Limit, Order } from "./thread.ts";
import { answerSchema, entriesToWire, type Question, type Write } from "./wire.ts";

export interface ScriptCall {
  source: string;
  variables: ValueMap;
  /** The names of those that belong to the innermost scope. */
  locals?: string[];
  /** Properties of `execution`, such as `processInstanceId`. */
  execution?: ValueMap;
  /** Properties of `task`. Without them a script has no `task`. */
  task?: ValueMap;
  /** If false, the script's last value may be anything, and `result` is null. */
  wantsResult?: boolean;
  /** Flowable's `autoStoreVariables`: each global that it assigns is a variable. */
  storesGlobals?: boolean;
  /** Of its `Date`. UTC by default. */
  timeZone?: string;
  timeoutMs?: number;
  lane?: Lane;
  signal?: AbortSignal;
}

/** What a script did. It is all data: nothing has happened until the caller applies it. */
export interface ScriptOutcome {
  /** In order. One with no `value` removes its variable. */
  writes: Write[];
  result: Value;
  /** A `BpmnError`. What the script did before it still counts. */
  thrown?: { code: string; message?: string };
  starts: { flow: string; variables: ValueMap }[];
  taskCalls: { method: string; argument: Value }[];
}

export class ScriptError extends Error {
  override readonly name = "ScriptError";
  readonly kind: Limit | "input" | "syntax" | "exception";
  readonly line: number | undefined;

  constructor(kind: ScriptError["kind"], reason: string, line?: number) {
    // The reason may be a script's own text, and is stored.
    super(`${line ? `line ${line}: ` : ""}${reason}`.toWellFormed().replaceAll("\0", ""));
    this.kind = kind;
    this.line = line;
  }
}

/** Runs JavaScript with no access to the host. Throws a `ScriptError`, or the signal's reason. */
export async function runScript(call: ScriptCall): Promise<ScriptOutcome> {
  const { source, variables, storesGlobals, timeoutMs = scriptLimits.timeoutMs, lane = "long", signal } = call;
  const asked: Question = {
    variables: entriesToWire(variables),
    locals: call.locals ?? [],
    execution: entriesToWire(call.execution ?? {}),
    task: call.task && entriesToWire(call.task),
    wantsResult: call.wantsResult ?? true,
    storesGlobals,
    limits: { depth: limits.jsonDepth, starts: scriptLimits.starts },
  };
  const question = JSON.stringify(asked);
  if (question.length > scriptLimits.input)
    throw new ScriptError("input", `its variables are longer than ${scriptLimits.input} characters`);
  const order = { source, question, storesGlobals, timeoutMs, timeZone: call.timeZone };
  const text = await answerTo(order, lane, signal);
  const first = checked(text);
  const { starts, hasZeroAmounts, ...answer } =
    first.hasZeroAmounts && /[:,[]0[,\]}]/.test(text)
      ? checked(await withZeroAmounts(text, order, asked, lane, signal))
      : first;
  return {
    ...answer,
    starts: starts.map((start) => ({ flow: start.flow, variables: start.variables ?? after(variables, start.writes) })),
  };
}

/**
 * An amount of zero is the number 0 in a script, so that it is false. A script changes nothing by itself, so a second run,
 * in which such an amount is -0, can tell which zeros in its answer are amounts. Nothing else is taken from that run.
 */
async function withZeroAmounts(text: string, order: Order, asked: Question, lane: Lane, signal?: AbortSignal) {
  const reply = await inThread({ ...order, question: JSON.stringify({ ...asked, marksZero: true }) }, lane, signal);
  const unmarked = (answer: string) => answer.replaceAll('{"decimal":"0"}', "0");
  return "answer" in reply && unmarked(reply.answer) === unmarked(text) ? reply.answer : text;
}

/** Throws a `ScriptError` if it does not compile. None of it runs. */
export async function checkScript(source: string): Promise<void> {
  await answerTo({ source, timeoutMs: scriptLimits.timeoutMs }, "brief");
}

async function answerTo(order: Order, lane: Lane, signal?: AbortSignal): Promise<string> {
  if (order.source.length > scriptLimits.sourceLength)
    throw new ScriptError("input", `it is longer than ${scriptLimits.sourceLength} characters`);
  const reply = await inThread(order, lane, signal);
  if ("answer" in reply) return reply.answer;
  const reasons: Record<string, string> = {
    timeout: `it ran for longer than ${order.timeoutMs} ms`,
    memory: `it needed more than ${scriptLimits.memoryBytes / 2 ** 20} MB of memory`,
    stack: "its calls are nested too deeply",
    output: `what it gives back is longer than ${scriptLimits.output} characters`,
  } satisfies Record<Limit, string>;
  throw new ScriptError(reply.failure, reply.reason ?? `${reasons[reply.failure]}`, reply.line);
}

function checked(text: string) {
  try {
    const answer = answerSchema.parse(JSON.parse(text));
    const { writes, result, thrown, starts, taskCalls } = answer;
    for (const { name, value = null } of [...writes, ...starts.flatMap((start) => start.writes)]) {
      if (!isStorableText(name) || name.length > limits.idLength)
        throw new ScriptError("output", `a variable's name is not text of at most ${limits.idLength} characters`);
      typed(name, value);
    }
    typed("result", result);
    typed("error", [thrown?.code ?? null, thrown?.message ?? null]);
    for (const { flow, variables = {} } of starts) typed("start", [flow, ...Object.entries(variables).flat()]);
    for (const { method, argument } of taskCalls) typed(method, argument);
    return answer;
  } catch (error) {
    if (error instanceof ScriptError) throw error;
    const reason = isRefusal(error)
      ? error.message.replace(/\.$/, "")
      : "it changed the built-ins that write its answer";
    throw new ScriptError("output", reason);
  }
}

function after(variables: ValueMap, writes: Write[]): ValueMap {
  const values = new Map(Object.entries(variables));
  for (const { name, value } of writes) {
    if (value === undefined) values.delete(name);
    else values.set(name, value);
  }
  return Object.fromEntries(values);
}
