import type { defineAmounts } from "./guest-amounts.ts";
import type { defineDecimal } from "./guest-decimal.ts";
import type { defineValues } from "./guest-values.ts";
import type { Answer, Question, Wire, Write } from "./wire.ts";

/**
 * Makes a script's globals, and returns what writes its answer. It is sent into the sandbox as source text, so it can
 * use nothing from outside itself. No function of the host is ever in there: a script gets data and gives back data.
 * @internal
 */
export function prepare(
  makeDecimal: typeof defineDecimal,
  makeAmounts: typeof defineAmounts,
  makeValues: typeof defineValues,
  questionText: string,
) {
  const question: Question = JSON.parse(questionText);
  const amounts = makeAmounts(makeDecimal(), question.marksZero ? -0 : 0);
  const { Decimal } = amounts;
  const { read, write } = makeValues(amounts, question.limits.depth);
  const { stringify } = JSON;
  const values = new Map(question.variables.map(([name, wire]) => [name, read(wire)]));
  const locals = new Set(question.locals);
  const writes = new Map<string, Answer["writes"][number]>();
  /** The lists, maps and dates that the script has had in hand, each as it was last written or first seen. */
  const watched = new Map<string, { text: string; scope: Write["scope"] }>();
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

  const written = (name: string, value: unknown) => write(`the variable "${name}"`, value);

  function get(name: string): unknown {
    const value = values.get(name) ?? null;
    if (typeof value === "object" && !watched.has(name))
      watched.set(name, { text: stringify(written(name, value)), scope: "in-place" });
    return value;
  }

  /** Assigning to the name changes it for the script alone, as in the peers, unless its globals are stored. */
  function expose(name: string): void {
    if (Object.hasOwn(globalThis, name)) return;
    const set = (value: unknown) =>
      question.storesGlobals ? variableMethods.setVariable(name, value) : define(name, value);
    Object.defineProperty(globalThis, name, { get: () => get(name), set, configurable: true });
  }

  /** Only those that the script made are enumerable. */
  const isOwnGlobal = (name: string) => Object.prototype.propertyIsEnumerable.call(globalThis, name);

  /** Records what has changed with no call to tell of it. */
  function noteChanges(): void {
    for (const [name, value] of question.storesGlobals ? Object.entries(globalThis) : []) {
      const isData = value !== undefined && typeof value !== "function" && value !== execution && value !== task;
      if (isData && value !== values.get(name)) variableMethods.setVariable(name, value);
    }
    for (const [name, last] of watched) {
      const wire = written(name, values.get(name));
      const text = stringify(wire);
      if (text !== last.text) record(name, last.scope, wire);
      last.text = text;
    }
  }

  function record(name: unknown, scope: Write["scope"], value?: Wire): string {
    if (typeof name !== "string" || !name) throw new TypeError("a variable's name must be text");
    writes.delete(`${scope} ${name}`);
    writes.set(`${scope} ${name}`, { name, scope, value });
    return name;
  }

  const setter = (scope: Write["scope"]) => (given: unknown, value: unknown) => {
    const wire = written(`${given}`, value);
    const name = record(given, scope, wire);
    values.set(name, value ?? null);
    watched.set(name, { text: stringify(wire), scope });
    if (question.storesGlobals && isOwnGlobal(name)) Reflect.set(globalThis, name, value);
    if (scope === "local") locals.add(name);
    expose(name);
  };
  const remover = (scope: Write["scope"]) => (given: unknown) => {
    const name = record(given, scope);
    if (!locals.delete(name) && scope === "local") return;
    values.delete(name);
    watched.delete(name);
    if (question.storesGlobals && isOwnGlobal(name)) Reflect.set(globalThis, name, undefined);
  };
  const variableMethods = {
    getVariable: get,
    getVariableLocal: (name: string) => (locals.has(name) ? get(name) : null),
    getVariables: () => Object.fromEntries([...values.keys()].map((name) => [name, get(name)])),
    hasVariable: (name: string) => values.has(name),
    hasVariableLocal: (name: string) => locals.has(name),
    setVariable: setter("nearest"),
    setVariableLocal: setter("local"),
    setTransientVariable: setter("transient"),
    setVariables(map: object) {
      for (const [name, value] of map instanceof Map ? map : Object.entries(map))
        variableMethods.setVariable(name, value);
    },
    removeVariable: remover("nearest"),
    removeVariableLocal: remover("local"),
  };

  /** Each property also has Java's getter. Assigning to one calls its setter, as in the peers, or fails if it has none. */
  function engineObject(noun: string, properties: [string, Wire][], methods: object, asked: string[] = []) {
    const object: Record<string, unknown> = { ...variableMethods, ...methods };
    const capital = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);
    for (const [name, wire] of properties) {
      object[name] = read(wire);
      object[`get${capital(name)}`] = () => object[name];
    }
    for (const method of asked) {
      object[method] = (argument: unknown) => {
        taskCalls.push({ method, argument: write(`what ${method} was given`, argument) });
        if (method.startsWith("set")) object[method.slice(3).toLowerCase()] = argument;
      };
    }
    return new Proxy(object, {
      set(_, name: string, value) {
        const method = `set${capital(name)}`;
        if (!asked.includes(method)) throw new TypeError(`${noun}.${name} cannot be set`);
        (object[method] as (argument: unknown) => void)(value);
        return true;
      },
    });
  }

  const setters = ["setAssignee", "setName", "setDescription", "setPriority"];
  const adders = ["addCandidateUser", "addCandidateUsers", "addCandidateGroup", "addCandidateGroups"];
  const execution = engineObject("execution", question.execution, { start });
  const task =
    question.task &&
    engineObject("task", question.task, { execution, getExecution: () => execution }, [...setters, ...adders]);

  function start(flow: unknown, from: unknown = execution): void {
    if (typeof flow !== "string" || !flow) throw new TypeError("start() needs the key of a flow");
    if (starts.length >= question.limits.starts)
      throw new RangeError(`a script may start at most ${question.limits.starts} flows`);
    noteChanges();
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
    noteChanges();
    return stringify({
      writes: [...writes.values()],
      result: question.wantsResult && !thrown ? write("the result", value) : null,
      thrown: thrown && { code: thrown.errorCode, message: thrown.message || undefined },
      starts,
      taskCalls,
      hasZeroAmounts: amounts.hasMadeZero(),
    } satisfies Answer);
  };
}
