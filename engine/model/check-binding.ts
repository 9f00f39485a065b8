import { functions } from "../expressions/functions.ts";
import { parse } from "../expressions/parser.ts";
import { descendantsOf } from "../expressions/syntax.ts";
import type { Registry } from "../plugins.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { type Binding, kindsOf, pluginsFor } from "./bindings.ts";
import type { ProcessModel } from "./graph.ts";

/** Refuses a binding that could not run where the model uses the name. */
export function checkBinding(
  { hostCode }: ProcessModel,
  registry: Registry,
  name: string,
  binding: Binding | null,
): void {
  const refusal = (reason: string) =>
    new Refusal("invalid-binding", `"${name}" cannot be bound: ${reason}.`, { name, reason });
  const code = hostCode.find((each) => each.name === name);
  if (!code) throw refusal("this process does not name it");
  if (!binding) return;
  const kinds = kindsOf(code);
  if (!kinds.includes(binding.kind)) throw refusal(`where it is used, only these kinds will do: ${kinds.join(", ")}`);
  if (binding.kind === "plugin" && !pluginsFor(code, registry).includes(binding.name))
    throw refusal(`no plugin registers "${binding.name}" for such a place`);
  if (binding.kind === "policy" && !registry.policies.has(binding.policy))
    throw refusal(`there is no policy "${binding.policy}"`);
  if (binding.kind !== "expression") return;
  const problem = problemIn(binding.expression, registry);
  if (problem) throw refusal(problem);
}

function problemIn(expression: string, registry: Registry): string | undefined {
  try {
    const called = descendantsOf(parse(expression)).flatMap((syntax) =>
      syntax.kind === "function" ? syntax.name : [],
    );
    const unknown = called.find((name) => !functions.has(name) && !registry.functions.has(name));
    return unknown && `there is no function "${unknown}"`;
  } catch (error) {
    return messageOf(error);
  }
}
