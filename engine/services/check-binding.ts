import { isRefusal, Refusal } from "../base/refusal.ts";
import { givenValue } from "../compile/infer/route-fields.ts";
import { checkScript, ScriptError } from "../connectors/sandbox/run-script.ts";
import { functions } from "../expressions/functions.ts";
import { propertyOfGetter } from "../expressions/members.ts";
import { valueMethodNames } from "../expressions/methods.ts";
import { parse } from "../expressions/parser.ts";
import { descendantsOf, ExpressionError, type Syntax } from "../expressions/syntax.ts";
import { builtInNames } from "../expressions/variable-reads.ts";
import {
  type Binding,
  type HostCode,
  kindsOf,
  type PolicyBinding,
  pluginsFor,
  type RouteField,
  suits,
} from "../model/bindings.ts";
import type { ProcessModel } from "../model/graph.ts";
import type { Registry } from "../model/plugins.ts";
import { Rule } from "../policies/rule.ts";
import { trial } from "../policies/trial.ts";

/** `problem` names the kind, for translated messages, and `subject` is what is at fault. */
export interface BindingProblem {
  problem: keyof typeof reasons;
  subject?: string;
}

const reasons = {
  "not-named": () => "this process does not name it",
  "wrong-kind": (kinds: string) => `where it is used, only these kinds will do: ${kinds}`,
  "one-person": () => "it stands for an assignee, who is one person",
  "unknown-person": (id: string) => `"${id}" is nobody who can act here`,
  "unknown-plugin": (name: string) => `no plugin registers "${name}" for such a place`,
  "unknown-policy": (name: string) => `there is no policy "${name}"`,
  "unknown-flow": (id: string) => `"${id}" is not a flow of the fork after its step`,
  "both-flows": () => "an acceptance can take only one of a fork's two flows",
  "verdict-unused": () =>
    "nothing after its step would look at the verdict. Name the flow that an acceptance takes or, where there is none, let a rejection end the request",
  "unknown-call": (name: string) => `there is no function or method "${name}"`,
  "plain-text": () => "an expression is written inside ${…}",
  unreadable: (message: string) => message.replace(/\.$/, ""),
};

export function bindingRefusal(name: string, { problem, subject = "" }: BindingProblem): Refusal {
  const reason = reasons[problem](subject);
  return new Refusal("invalid-binding", `"${name}" cannot be bound: ${reason}.`, { name, reason, problem, subject });
}

/** Refuses a binding that could not run where the model uses the name. */
export function checkBinding(
  { hostCode, routeFields }: ProcessModel,
  registry: Registry,
  name: string,
  binding: Binding | null,
): void {
  const code = hostCode.find((each) => each.name === name);
  if (!code) throw bindingRefusal(name, { problem: "not-named" });
  const asked = routeFields.find((each) => each.name === name);
  const problem =
    asked && binding?.kind === "value"
      ? problemOfValue(asked, binding.value)
      : binding && problemOf(code, binding, registry);
  if (problem) throw bindingRefusal(name, problem);
}

/** Refuses a policy among `changes` whose verdict nothing would read. `model` is compiled with those changes. */
export function checkVerdictsAreUsed({ hostCode }: ProcessModel, changes: Map<string, Binding | null>): void {
  const idle = hostCode.find(({ name, isBound }) => !isBound && changes.get(name)?.kind === "policy");
  if (idle) throw bindingRefusal(idle.name, { problem: "verdict-unused" });
}

/** Apart from the other checks, since it waits for the sandbox. */
export async function checkBoundScript(name: string, source: string): Promise<void> {
  await checkScript(source).catch((error) => {
    throw error instanceof ScriptError
      ? bindingRefusal(name, { problem: "unreadable", subject: error.message })
      : error;
  });
}

function problemOf(code: HostCode, binding: Binding, registry: Registry): BindingProblem | undefined {
  const kinds = kindsOf(code);
  if (!kinds.includes(binding.kind)) return { problem: "wrong-kind", subject: kinds.join(", ") };
  if (!code.uses.every((use) => suits(binding, use))) return { problem: "one-person" };
  if (binding.kind === "plugin" && !pluginsFor(code, registry).includes(binding.name))
    return { problem: "unknown-plugin", subject: binding.name };
  try {
    if (binding.kind === "policy") return problemOfPolicy(code, binding, registry);
    return binding.kind === "expression" ? problemOfExpression(binding.expression, registry) : undefined;
  } catch (error) {
    if (!isRefusal(error) && !(error instanceof ExpressionError)) throw error;
    return { problem: "unreadable", subject: error.message };
  }
}

function problemOfValue({ field, canBeGiven }: RouteField, value: unknown): BindingProblem | undefined {
  if (!canBeGiven) return { problem: "wrong-kind", subject: "requester" };
  try {
    givenValue(field, value);
    return undefined;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { problem: "unreadable", subject: error.message };
  }
}

function problemOfPolicy({ uses }: HostCode, binding: PolicyBinding, registry: Registry): BindingProblem | undefined {
  const policy = registry.policies.get(binding.policy);
  if (!policy) return { problem: "unknown-policy", subject: binding.policy };
  // Throws for bad settings, and for a plugin's rule that would decide with no vote.
  trial(new Rule(policy, binding.settings), ["first", "second", "third"], []);
  const { acceptedFlows = [] } = binding;
  const forks = uses.flatMap(({ fork }) => (fork ? [fork.map(({ flowId }) => flowId)] : []));
  const stray = acceptedFlows.find((id) => !forks.flat().includes(id));
  if (stray) return { problem: "unknown-flow", subject: stray };
  return forks.some((fork) => fork.every((id) => acceptedFlows.includes(id))) ? { problem: "both-flows" } : undefined;
}

function problemOfExpression(source: string, registry: Registry): BindingProblem | undefined {
  // Without its braces it is only text, and a listener bound to text would quietly do nothing.
  if (!/[$#]\{/.test(source)) return { problem: "plain-text" };
  const isUnknown = (syntax: Syntax) => {
    if (syntax.kind === "function") return !functions.has(syntax.name) && !registry.functions.has(syntax.name);
    if (syntax.kind !== "method" || valueMethodNames.has(syntax.name) || propertyOfGetter(syntax.name)) return false;
    return !descendantsOf(syntax.target).some((part) => part.kind === "name" && builtInNames.has(part.name));
  };
  const unknown = descendantsOf(parse(source)).find(isUnknown);
  return unknown && "name" in unknown ? { problem: "unknown-call", subject: unknown.name } : undefined;
}
