import { z } from "zod";
import { limits } from "../limits.ts";
import type { Registry } from "../plugins.ts";

const name = z.string().trim().min(1).max(limits.idLength);

/** What stands in for a Java class, a bean, a function or a script. Bindings are stored, so a kind never changes. */
export const bindingSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("nothing") }),
  /** In place of a call, `arg1`, `arg2` and so on are its arguments. */
  z.strictObject({ kind: z.literal("expression"), expression: z.string().trim().min(1).max(limits.expressionLength) }),
  z.strictObject({ kind: z.literal("plugin"), name }),
  /** The requester's. */
  z.strictObject({ kind: z.literal("manager") }),
  z.strictObject({ kind: z.literal("people"), people: z.array(name).min(1).max(200) }),
  z.strictObject({ kind: z.literal("policy"), policy: name, settings: z.json() }),
  z.strictObject({ kind: z.literal("topic"), topic: name }),
]);

export type Binding = z.output<typeof bindingSchema>;

/** By `HostCode.name`. */
export type Bindings = Map<string, Binding>;

/** `call` is a bean's method or a function, inside an expression. `script` gives a value, such as a flow's condition. */
export type HostPlace = "task-listener" | "execution-listener" | "service" | "call" | "script";

/** One thing that the model names and does not hold. */
export interface HostCode {
  /** A class, a bean, `bean.method`, a function, or for code with no name its kind and element, as in `script:total`. */
  name: string;
  /** As `unbound` lists it: a bean's methods are one entry there. */
  listedAs: string;
  uses: { place: HostPlace; elementId: string; event?: string; source?: string }[];
  binding?: Binding;
  /** By a binding, or by a plugin that has its name. */
  isBound: boolean;
}

const everywhere: Binding["kind"][] = ["nothing", "expression", "plugin"];

export const kindsFor: Record<HostPlace, Binding["kind"][]> = {
  "task-listener": [...everywhere, "manager", "people", "policy"],
  "execution-listener": everywhere,
  service: [...everywhere, "topic"],
  call: [...everywhere, "manager", "people"],
  script: [...everywhere, "manager", "people"],
};

/** The kinds that suit every place where the model uses it. */
export function kindsOf({ uses }: HostCode): Binding["kind"][] {
  return bindingSchema.options
    .map(({ shape }) => shape.kind.value)
    .filter((kind) => uses.every(({ place }) => kindsFor[place].includes(kind)));
}

export const pluginsAt = (place: HostPlace, registry: Registry) =>
  place === "call" || place === "script" ? registry.functions : registry.listeners;

export function pluginsFor({ uses }: HostCode, registry: Registry): string[] {
  const names = new Set([...registry.listeners.keys(), ...registry.functions.keys()]);
  return [...names].filter((name) => uses.every(({ place }) => pluginsAt(place, registry).has(name)));
}
