import { Expression } from "../../expressions/expression.ts";
import { functions } from "../../expressions/functions.ts";
import { propertyOfGetter } from "../../expressions/members.ts";
import { valueMethodNames } from "../../expressions/methods.ts";
import { parse } from "../../expressions/parser.ts";
import { type Literal, type Syntax, withChildren } from "../../expressions/syntax.ts";
import type { Registry } from "../../plugins.ts";
import { type Binding, type Bindings, type HostCode, kindsFor, pluginsAt } from "../bindings.ts";
import { builtInNames } from "../expressions-of.ts";
import type { Code } from "../graph.ts";
import { descendants, type XmlElement } from "../xml.ts";

type Use = HostCode["uses"][number];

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
  readonly #registry: Registry;
  readonly #bindings: Bindings;
  readonly #variables: Set<string>;

  constructor(registry: Registry, bindings: Bindings, process: XmlElement) {
    this.#registry = registry;
    this.#bindings = bindings;
    this.#variables = variablesIn(process);
  }

  get found(): HostCode[] {
    return [...this.#found.values()];
  }

  /** A binding from an earlier version may not suit the place where this one uses the name. */
  bindingOf(name: string, use: Use, listedAs = name): Binding | undefined {
    const stored = this.#bindings.get(name);
    const binding = stored && kindsFor[use.place].includes(stored.kind) ? stored : undefined;
    const plugins = pluginsAt(use.place, this.#registry);
    const isBound = binding && binding.kind !== "plugin" ? true : plugins.has(binding?.name ?? name);
    const entry = this.#found.get(name) ?? { name, listedAs, uses: [], binding: stored, isBound };
    entry.isBound &&= isBound;
    entry.uses.push(use);
    this.#found.set(name, entry);
    return binding;
  }

  /** What a listener or a service runs. Policies and topics are for the caller to apply. */
  code(name: string, binding: Binding | undefined, fields: Map<string, Expression>): Code {
    if (!binding || binding.kind === "plugin") return { kind: "plugin", name: binding?.name ?? name, fields };
    let syntax = this.#valueOf(name, binding, []);
    if (binding.kind === "manager") syntax = onTask("setAssignee", syntax);
    if (binding.kind === "people")
      syntax = onTask(binding.people.length > 1 ? "addCandidateUsers" : "setAssignee", syntax);
    return {
      kind: "expression",
      expression: new Expression(binding.kind === "expression" ? binding.expression : name, syntax),
    };
  }

  /** The value of a script. */
  script(name: string, use: Omit<Use, "place">): Expression {
    return new Expression(name, this.#valueOf(name, this.bindingOf(name, { ...use, place: "script" }), []));
  }

  expression(source: string, elementId: string): Expression {
    const replace = (written: Syntax): Syntax => {
      const syntax = withChildren(written, replace);
      const name = this.#hostNameOf(written);
      if (!name || !("args" in syntax)) return syntax;
      const listedAs = written.kind === "method" ? (name.split(".")[0] ?? name) : name;
      return this.#valueOf(name, this.bindingOf(name, { place: "call", elementId, source }, listedAs), syntax.args);
    };
    return new Expression(source, replace(parse(source)));
  }

  #valueOf(name: string, binding: Binding | undefined, args: Syntax[]): Syntax {
    if (!binding || binding.kind === "plugin") return call(binding?.name ?? name, args);
    if (binding.kind === "manager") return call("countersign:manager");
    if (binding.kind === "people") {
      const people = binding.people.map(literal);
      return people.length > 1 ? call("countersign:list", people) : (people[0] ?? literal(null));
    }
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
