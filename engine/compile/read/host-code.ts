import { Expression } from "../../expressions/expression.ts";
import { functions } from "../../expressions/functions.ts";
import { propertyOfGetter } from "../../expressions/members.ts";
import { valueMethodNames } from "../../expressions/methods.ts";
import { parse } from "../../expressions/parser.ts";
import { type Literal, type Syntax, withChildren } from "../../expressions/syntax.ts";
import { builtInNames } from "../../expressions/variable-reads.ts";
import { count } from "../../model/analysis.ts";
import {
  type Binding,
  type Bindings,
  type HostCode,
  type HostUse,
  pluginsAt,
  runsAsWritten,
  suits,
  type ValuePlace,
} from "../../model/bindings.ts";
import type { Code } from "../../model/graph.ts";
import type { Registry } from "../../model/plugins.ts";
import { descendants, type XmlElement } from "../../xml/document.ts";
import { attribute } from "../../xml/namespaces.ts";

const literal = (value: Literal): Syntax => ({ kind: "literal", value });
const call = (name: string, args: Syntax[] = []): Syntax => ({ kind: "function", name, args });
const onTask = (name: string, argument: Syntax): Syntax => ({
  kind: "method",
  target: { kind: "name", name: "task" },
  name,
  args: [argument],
});

/** Notes the host code that one process names, and puts what is bound in its place, so the runtime never sees a binding. */
export class HostCodeReader {
  readonly #found = new Map<string, HostCode>();
  readonly #byElement = new Map<string, { code: HostCode; use: HostUse }[]>();
  readonly #registry: Registry;
  readonly #bindings: Bindings;
  readonly #variables: Set<string>;
  readonly #userTasks: Set<string | undefined>;

  constructor(registry: Registry, bindings: Bindings, process: XmlElement) {
    this.#registry = registry;
    this.#bindings = bindings;
    this.#variables = variablesIn(process);
    const userTasks = descendants(process).filter(({ name }) => name === "userTask");
    this.#userTasks = new Set(userTasks.map((task) => attribute(task, "id")));
  }

  get found(): HostCode[] {
    return [...this.#found.values()];
  }

  usesAt(elementId: string): { code: HostCode; use: HostUse }[] {
    return this.#byElement.get(elementId) ?? [];
  }

  /** A binding from an earlier version may not suit the place where this one uses the name. */
  bindingOf(name: string, use: HostUse, listedAs = name): Binding | undefined {
    const stored = this.#bindings.get(name);
    const plugins = pluginsAt(use.place, this.#registry);
    const own: Binding | undefined =
      runsAsWritten(use) && !plugins.has(name) ? { kind: "script", source: use.source ?? "" } : undefined;
    const binding = stored && suits(stored, use) ? stored : own;
    const isBound =
      use.place === "holder" ||
      (use.isBuiltIn && !binding) ||
      (binding && binding.kind !== "plugin") ||
      plugins.has(binding?.name ?? name);
    const entry = this.#found.get(name) ?? { name, listedAs, uses: [], binding: stored, isBound };
    entry.isBound &&= isBound;
    entry.uses.push(use);
    const here = this.usesAt(use.elementId);
    here.push({ code: entry, use });
    this.#byElement.set(use.elementId, here);
    this.#found.set(name, entry);
    return binding;
  }

  /** What a listener or a service runs. Policies and topics are for the caller to apply. */
  code(name: string, binding: Binding | undefined, fields: Map<string, Expression>): Code {
    if (!binding || binding.kind === "plugin") return { kind: "plugin", name: binding?.name ?? name, fields };
    if (binding.kind === "script") return { kind: "script", name, source: binding.source };
    const people = peopleOf(binding);
    const value = this.#valueOf(name, binding, []);
    const syntax = people ? onTask(people.length > 1 ? "addCandidateUsers" : "setAssignee", value) : value;
    return {
      kind: "expression",
      expression: new Expression(binding.kind === "expression" ? binding.expression : name, syntax),
    };
  }

  /** The value of a script. */
  script(name: string, { place, ...use }: HostUse & { place: ValuePlace }): Expression {
    const whole = this.#placeOf(place, use.elementId);
    return new Expression(name, this.#valueAt(whole, name, this.bindingOf(name, { ...use, place: whole }), []));
  }

  /** `place` is that of the whole expression. A call inside it is only part of a value, or of a condition. */
  expression(source: string, elementId: string, place: ValuePlace = "call"): Expression {
    const whole = parse(source);
    const inner = place === "condition" || place === "completion" ? "condition" : "call";
    const replace = (written: Syntax): Syntax => {
      count("modelSymbols", 1);
      const syntax = withChildren(written, replace);
      const name = this.#hostNameOf(written);
      if (!name || !("args" in syntax)) return syntax;
      const listedAs = written.kind === "method" ? (name.split(".")[0] ?? name) : name;
      const at = written === whole ? this.#placeOf(place, elementId) : inner;
      return this.#valueAt(at, name, this.bindingOf(name, { place: at, elementId, source }, listedAs), syntax.args);
    };
    return new Expression(source, replace(whole));
  }

  /** What the call that is all of a service task's expression is bound to. */
  serviceCallAt(elementId: string): Binding | undefined {
    return this.usesAt(elementId).find(({ use }) => use.place === "service-call")?.code.binding;
  }

  /** Who gets a step in place of whom it names, if an admin has said so. */
  holders(name: string, use: Omit<HostUse, "place">): Expression[] | undefined {
    const binding = this.bindingOf(name, { ...use, place: "holder" });
    if (binding?.kind === "expression") return [new Expression(binding.expression)];
    return binding && peopleOf(binding)?.map((syntax) => new Expression(name, syntax));
  }

  /** Only a user task can have a policy in place of its completion condition. */
  #placeOf(place: ValuePlace, elementId: string): ValuePlace {
    return place === "completion" && !this.#userTasks.has(elementId) ? "condition" : place;
  }

  #valueAt(place: ValuePlace, name: string, binding: Binding | undefined, args: Syntax[]): Syntax {
    // With nothing to end it early, a step waits for everyone.
    if (place === "completion" && binding?.kind === "nothing") return literal(false);
    const people = place === "collection" && binding && peopleOf(binding);
    return people ? call("countersign:list", people) : this.#valueOf(name, binding, args);
  }

  #valueOf(name: string, binding: Binding | undefined, args: Syntax[]): Syntax {
    if (!binding || binding.kind === "plugin") return call(binding?.name ?? name, args);
    const people = peopleOf(binding);
    if (people) return people.length > 1 ? call("countersign:list", people) : (people[0] ?? literal(null));
    if (binding.kind !== "expression") return literal(null);
    const fill = (syntax: Syntax): Syntax => {
      const [, position] = (syntax.kind === "name" && /^arg([1-9]\d?)$/.exec(syntax.name)) || [];
      return position ? (args[Number(position) - 1] ?? literal(null)) : withChildren(syntax, fill);
    };
    return fill(parse(binding.expression));
  }

  #hostNameOf(syntax: Syntax): string | undefined {
    if (syntax.kind === "function") return functions.has(syntax.name) ? undefined : syntax.name;
    if (syntax.kind !== "method") return undefined;
    const path = pathOf(syntax.target);
    const [root] = path ?? [];
    if (!path || !root || builtInNames.has(root)) return undefined;
    const name = [...path, syntax.name].join(".");
    if (this.#bindings.has(name) || this.#registry.functions.has(name)) return name;
    const readsVariable = this.#variables.has(root) && !syntax.args.length && propertyOfGetter(syntax.name);
    // `orders.get(execution)` is no list's method: only a bean is handed the engine's own objects.
    const isGivenEngine = syntax.args.some(
      (each) => each.kind === "name" && (each.name === "execution" || each.name === "task"),
    );
    return (valueMethodNames.has(syntax.name) && !isGivenEngine) || readsVariable ? undefined : name;
  }
}

function peopleOf(binding: Binding): Syntax[] | undefined {
  if (binding.kind === "manager" || binding.kind === "requester") return [call(`countersign:${binding.kind}`)];
  return binding.kind === "people" ? binding.people.map(literal) : undefined;
}

/** The names in a chain such as `a.b.c`. */
function pathOf(syntax: Syntax): string[] | undefined {
  if (syntax.kind === "name") return [syntax.name];
  if (syntax.kind !== "member" || syntax.key.kind !== "literal") return undefined;
  const path = pathOf(syntax.target);
  return path && [...path, String(syntax.key.value)];
}

/** Names that the model itself declares as variables, and that therefore are not beans. */
function variablesIn(process: XmlElement): Set<string> {
  const declaring = /^(formProperty|formField|inputParameter|outputParameter|dataObject|inputDataItem)$/;
  const names = descendants(process).flatMap((element) =>
    element.attributes.filter(({ name }) =>
      declaring.test(element.name)
        ? /^(id|name|variable)$/.test(name)
        : /^(elementVariable|resultVariable(Name)?|target)$/.test(name),
    ),
  );
  return new Set(names.map(({ value }) => value.trim()));
}
