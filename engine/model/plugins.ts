import { z } from "zod";
import type { Value } from "../base/value.ts";
import { builtInPolicies } from "../policies/built-in/index.ts";
import type { Policy } from "../policies/policy.ts";

export interface ListenerContext {
  /** `execute` when it stands for a service task. */
  event: string;
  requestId: string;
  elementId: string;
  /** Who made the call that led here. */
  actor: string | null;
  /** Set when a job runs it. A job may be attempted more than once, always with this id: use it as an idempotency key. */
  jobId: string | null;
  /** The listener's `field` elements, evaluated. */
  fields: Record<string, Value>;
  getVariable(name: string): Value | undefined;
  setVariable(name: string, value: Value): void;
  setVariableLocal(name: string, value: Value): void;
  /** Starts a flow once this call has committed, with these variables or else all that can be seen from here. */
  start(flow: string, variables?: Record<string, Value>): void;
  /** Ends a service task with a BPMN error, which a boundary event can catch. In a listener it is a failure. */
  throwError(code: string, message?: string): never;
  /** In task listeners only. */
  task?: {
    readonly id: string;
    readonly assignee: string | null;
    setAssignee(person: string | null): void;
    addCandidateUser(person: string): void;
    addCandidateGroup(group: string): void;
  };
}

/** Runs inside the command, with the request locked. If it throws, the whole command is undone. */
export interface PluginListener {
  /** The `class` or `delegateExpression` bean that models name. */
  name: string;
  /** The variables that it sets, so that no inferred form asks a person for them. */
  sets?: string[];
  notify(context: ListenerContext): void | Promise<void>;
}

/** Stands for a bean's method or a function in an expression. It cannot wait, so it does no I/O. */
export interface PluginFunction {
  /** As models write it, such as `rates.convert` or `tax:rate`, or any name for an admin to bind to. */
  name: string;
  /** An argument such as `execution` arrives as null: the context stands for it. */
  call(
    context: Pick<ListenerContext, "requestId" | "elementId" | "actor" | "getVariable" | "setVariable">,
    ...args: Value[]
  ): Value | undefined;
}

export interface PluginApi {
  /** The engine's own zod, so that a plugin file needs no dependencies. */
  z: typeof z;
  registerPolicy<Settings>(policy: Policy<Settings>): void;
  registerListener(listener: PluginListener): void;
  registerFunction(definition: PluginFunction): void;
}

export type Plugin = (api: PluginApi) => void;

const callable = z.custom((value) => typeof value === "function", "must be a function");
const policyShape = z.object({
  name: z.string().min(1),
  title: z.union([z.string(), z.object({ en: z.string() })]),
  settings: z.instanceof(z.ZodObject, { error: "must be made with z.object()" }),
  decide: callable,
});
const listenerShape = z.object({ name: z.string().min(1), sets: z.array(z.string()).optional(), notify: callable });
const functionShape = z.object({ name: z.string().min(1), call: callable });

export class Registry {
  readonly policies = new Map<string, Policy>(builtInPolicies.map((policy) => [policy.name, policy]));
  readonly listeners = new Map<string, PluginListener>();
  readonly functions = new Map<string, PluginFunction>();

  constructor(plugins: Plugin[]) {
    for (const plugin of plugins) {
      plugin({
        z,
        registerPolicy: (policy) => register("policy", this.policies, policyShape, policy),
        registerListener: (listener) => register("listener", this.listeners, listenerShape, listener),
        registerFunction: (definition) => register("function", this.functions, functionShape, definition),
      });
    }
  }

  /** The same names, with `instead` called in place of all that may have an effect outside. Policies have none. */
  withheld(instead: () => never): Registry {
    if (!this.listeners.size && !this.functions.size) return this;
    const registry = new Registry([]);
    for (const [name, policy] of this.policies) registry.policies.set(name, policy);
    for (const [name, each] of this.listeners) registry.listeners.set(name, { ...each, notify: instead });
    for (const [name, each] of this.functions) registry.functions.set(name, { ...each, call: instead });
    return registry;
  }
}

function register<T extends { name: string }>(kind: string, table: Map<string, T>, shape: z.ZodType, item: T): void {
  const { error } = shape.safeParse(item);
  if (error) throw new Error(`A plugin's ${kind} is malformed: ${z.prettifyError(error)}`);
  if (table.has(item.name)) throw new Error(`A ${kind} named "${item.name}" is already registered.`);
  table.set(item.name, item);
}
