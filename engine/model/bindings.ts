import { z } from "zod";
import { limits } from "../base/limits.ts";
import type { Field } from "../forms/field.ts";
import type { UserTask } from "./graph.ts";
import type { Registry } from "./plugins.ts";
import { isPlainJavaScript, scriptLimits } from "./scripts.ts";

const name = z.string().trim().min(1).max(limits.idLength);

/** What stands in for a Java class, a bean, a function or a script. Bindings are stored, so a kind never changes. */
export const bindingSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("policy"),
    policy: name,
    settings: z.record(z.string(), z.unknown()).default({}),
    /** Where a step is followed by a fork, the flow that an acceptance takes. A rejection takes the other. */
    acceptedFlows: z.array(name).max(200).optional(),
    rejectionEndsRequest: z.boolean().optional(),
  }),
  z.strictObject({ kind: z.literal("requester") }),
  /** The requester's. */
  z.strictObject({ kind: z.literal("manager") }),
  z.strictObject({ kind: z.literal("people"), people: z.array(name).min(1).max(200) }),
  z.strictObject({ kind: z.literal("topic"), topic: name }),
  z.strictObject({ kind: z.literal("plugin"), name }),
  /** In place of a call, `arg1`, `arg2` and so on are its arguments. */
  z.strictObject({ kind: z.literal("expression"), expression: z.string().trim().min(1).max(limits.expressionLength) }),
  /** JavaScript. */
  z.strictObject({
    kind: z.literal("script"),
    source: z.string().max(scriptLimits.sourceLength).regex(/\S/, "is empty"),
  }),
  z.strictObject({ kind: z.literal("nothing") }),
  /** For a field, written as a form would send it. */
  z.strictObject({ kind: z.literal("value"), value: z.unknown().refine((value) => value !== undefined, "is missing") }),
]);

export type Binding = z.output<typeof bindingSchema>;
export type PolicyBinding = Extract<Binding, { kind: "policy" }>;

/** By `HostCode.name`. */
export type Bindings = Map<string, Binding>;

/** What the model does with the value of a bean's method, a function or a script. */
export type ValuePlace = "call" | "script" | "service-call" | "condition" | "completion" | "assignee" | "collection";

/** Two are no code, and the engine runs without their bindings. `holder` is whom a step names, and `field` is a `RouteField`. */
export type HostPlace = "task-listener" | "execution-listener" | "service" | "holder" | "field" | ValuePlace;

export interface HostUse {
  place: HostPlace;
  elementId: string;
  event?: string;
  source?: string;
  /** What the file says of the code besides its name: a script's lines, a class's fields, a rule task's decision. */
  original?: string[];
  /** A script's language, as the file names it. */
  language?: string;
  /** Flowable's HTTP or mail task, which runs as a component unless it is bound to something else. */
  isBuiltIn?: true;
  /** Whether its step has a policy in the file, which stands before one that is bound. */
  hasOwnPolicy?: boolean;
  /** Where a policy could be bound, the two ways on from its step, as the file has them. */
  fork?: { flowId: string; targetId: string; condition?: string }[];
}

/** One thing that the model names and does not hold. */
export interface HostCode {
  /** A class, a bean, `bean.method`, a function, or for code with no name its kind and element, as in `script:total`. */
  name: string;
  /** As `unbound` lists it: a bean's methods are one entry there. */
  listedAs: string;
  uses: HostUse[];
  binding?: Binding;
  /** By a binding, by a plugin that has its name, or because it is JavaScript that runs as written. */
  isBound: boolean;
}

/** An inferred field that picks the route, and that the requester would be asked for. */
export interface RouteField {
  /** That of its binding. */
  name: string;
  field: Field;
  /** The requester's steps that ask for it. With none, the start form does. */
  steps: UserTask[];
  /** False where other people's steps answer in the same variable. */
  canBeGiven: boolean;
  /** `requester` or `value`. Absent while it is not settled. */
  binding?: Binding;
}

const fieldPrefix = "field:";
export const routeFieldName = (variable: string) => fieldPrefix + variable;
export const namesRouteField = (name: string) => name.startsWith(fieldPrefix);

type Kind = Binding["kind"];

const code: Kind[] = ["plugin", "expression"];
const someone: Kind[] = ["requester", "manager", "people"];

/**
 * Doing nothing gives null, so it is no choice where the model cannot go on without a value. A script runs on another
 * thread, which an expression cannot wait for.
 */
const kindsFor: Record<HostPlace, Kind[]> = {
  "task-listener": [...code, "script", "nothing"],
  "execution-listener": [...code, "script", "nothing"],
  service: [...code, "script", "nothing", "topic"],
  "service-call": [...code, "nothing", "topic"],
  call: [...code, "nothing", ...someone],
  script: [...code, "nothing", ...someone],
  assignee: [...code, "nothing", ...someone],
  collection: [...code, ...someone],
  condition: code,
  completion: [...code, "nothing", "policy"],
  holder: [...someone, "expression"],
  field: ["requester", "value"],
};

export function kindsAt({ place, event = "" }: HostUse): Kind[] {
  if (place !== "task-listener") return kindsFor[place];
  const assigns = ["create", "assignment", "all"].includes(event) ? someone : [];
  return [...kindsFor[place], ...assigns, ...(["complete", "all"].includes(event) ? (["policy"] as const) : [])];
}

/** The kinds that suit every place where the model uses it. */
export function kindsOf({ uses }: HostCode): Kind[] {
  return bindingSchema.options
    .map(({ shape }) => shape.kind.value)
    .filter((kind) => uses.every((use) => kindsAt(use).includes(kind)));
}

export const runsAsWritten = (use: HostUse) =>
  kindsAt(use).includes("script") && isPlainJavaScript(use.language, use.source);

export const namesSomeone = ({ kind }: Binding) => someone.includes(kind);

export const takesOnePerson = ({ place }: HostUse) => place === "assignee";

export function suits(binding: Binding, use: HostUse): boolean {
  const isCrowd = binding.kind === "people" && binding.people.length > 1 && takesOnePerson(use);
  return kindsAt(use).includes(binding.kind) && !isCrowd;
}

export const pluginsAt = (place: HostPlace, registry: Registry) =>
  place === "service" || place.endsWith("listener") ? registry.listeners : registry.functions;

export function pluginsFor({ uses }: HostCode, registry: Registry): string[] {
  const names = new Set([...registry.listeners.keys(), ...registry.functions.keys()]);
  return [...names].filter((name) => uses.every(({ place }) => pluginsAt(place, registry).has(name)));
}
