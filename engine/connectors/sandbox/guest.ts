import type { defineDecimal } from "./guest-decimal.ts";
import type { defineValues } from "./guest-values.ts";
import type { Answer, Question, Wire, Write } from "./wire.ts";

/**
 * Makes a script's globals, and returns what writes its answer. It is sent into the sandbox as source text, so it can
 * use nothing from outside itself. No function of the host is ever in there: a script gets data and gives back data.
 */
export function prepare(makeDecimal: typeof defineDecimal, makeValues: typeof defineValues, questionText: string) {
  const question: Question = JSON.parse(questionText);
  const Decimal = makeDecimal();
  const { read, write } = makeValues(Decimal, question.limits.depth);
  const { stringify } = JSON;
  const values = new Map(question.variables.map(([name, wire]) => [name, read(wire)]));
  const locals = new Set(question.locals);
  const writes = new Map<string, Answer["writes"][number]>();
  const starts: Answer["starts"] = [];
  const taskCalls: Answer["taskCalls"] = [];

  class BpmnError extends Error {
    errorCode: string;

    constructor(code: unknown, message?: string) {
      super(message);
      this.errorCode = `${code}`;
    }
  }

  const define = (name: string, value: unknown) =>
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  const delegate = { delegate: { BpmnError } };
  const drop = () => {};
  /** A variable of the same name hides one of these. */
  const conveniences: Record<string, unknown> = {
    start,
    print: drop,
    console: { log: drop, info: drop, warn: drop, error: drop },
    org: { flowable: { engine: delegate }, activiti: { engine: delegate }, camunda: { bpm: { engine: delegate } } },
  };

  /** Assigning to the name changes it for the script alone, as in the peers. */
  function expose(name: string): void {
    if (Object.hasOwn(globalThis, name)) return;
    const set = (value: unknown) => define(name, value);
    Object.defineProperty(globalThis, name, { get: () => values.get(name) ?? null, set, configurable: true });
  }

  function record(name: unknown, scope: Write["scope"], value?: Wire): string {
    if (typeof name !== "string" || !name) throw new TypeError("a variable's name must be text");
    writes.delete(`${scope} ${name}`);
    writes.set(`${scope} ${name}`, { name, scope, value });
    return name;
  }

  const setter = (scope: Write["scope"]) => (given: unknown, value: unknown) => {
    const name = record(given, scope, write(`the variable "${given}"`, value));
    values.set(name, value ?? null);
    if (scope === "local") locals.add(name);
    expose(name);
  };
  const remover = (scope: Write["scope"]) => (given: unknown) => {
    const name = record(given, scope);
    if (locals.delete(name) || scope !== "local") values.delete(name);
  };
  const variableMethods = {
    getVariable: (name: string) => values.get(name) ?? null,
    getVariableLocal: (name: string) => (locals.has(name) ? values.get(name) : null),
    getVariables: () => Object.fromEntries(values),
    hasVariable: (name: string) => values.has(name),
    hasVariableLocal: (name: string) => locals.has(name),
    setVariable: setter("nearest"),
    setVariableLocal: setter("local"),
    setTransientVariable: setter("transient"),
    setVariables(map: object) {
      for (const [name, value] of Object.entries(map)) variableMethods.setVariable(name, value);
    },
    removeVariable: remover("nearest"),
    removeVariableLocal: remover("local"),
  };

  /** Each property also has Java's getter. */
  function engineObject(properties: [string, Wire][], methods: object) {
    const object: Record<string, unknown> = { ...variableMethods, ...methods };
    for (const [name, wire] of properties) {
      object[name] = read(wire);
      object[`get${name.charAt(0).toUpperCase()}${name.slice(1)}`] = () => object[name];
    }
    return object;
  }

  const execution = engineObject(question.execution, { start });
  const task = question.task && engineObject(question.task, { execution, getExecution: () => execution });
  const setters = ["setAssignee", "setName", "setDescription", "setPriority"];
  const adders = ["addCandidateUser", "addCandidateUsers", "addCandidateGroup", "addCandidateGroups"];
  for (const method of [...setters, ...adders]) {
    if (!task) break;
    task[method] = (argument: unknown) => {
      taskCalls.push({ method, argument: write(`what ${method} was given`, argument) });
      if (setters.includes(method)) task[method.slice(3).toLowerCase()] = argument;
    };
  }

  function start(flow: unknown, from: unknown = execution): void {
    if (typeof flow !== "string" || !flow) throw new TypeError("start() needs the key of a flow");
    if (starts.length >= question.limits.starts)
      throw new RangeError(`a script may start at most ${question.limits.starts} flows`);
    if (from === execution || from === task) return void starts.push({ flow, writes: [...writes.values()] });
    const given = write("what start() was given", from);
    if (given === null || typeof given !== "object" || Array.isArray(given) || !("map" in given))
      throw new TypeError("start() takes execution, or an object of variables");
    starts.push({ flow, variables: given.map, writes: [] });
  }

  for (const [name, value] of Object.entries({ execution, task, Decimal, BpmnError })) if (value) define(name, value);
  for (const name of values.keys()) expose(name);
  for (const [name, value] of Object.entries(conveniences)) if (!values.has(name)) define(name, value);

  /** `value` is the script's last value, or what it threw. */
  return (hasThrown: boolean, value: unknown): string => {
    if (hasThrown && !(value instanceof BpmnError)) throw value;
    const thrown = value instanceof BpmnError && hasThrown ? value : undefined;
    return stringify({
      writes: [...writes.values()],
      result: question.wantsResult && !thrown ? write("the result", value) : null,
      thrown: thrown && { code: thrown.errorCode, message: thrown.message || undefined },
      starts,
      taskCalls,
    } satisfies Answer);
  };
}
