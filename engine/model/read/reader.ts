import { Expression } from "../../expressions/expression.ts";
import { ExpressionError } from "../../expressions/syntax.ts";
import type { Registry } from "../../plugins.ts";
import { type Finding, type FindingRule, findingAt } from "../finding.ts";
import { attribute, children } from "../namespaces.ts";
import type { XmlElement } from "../xml.ts";

/** Collects what is wrong with one element, so that a whole file's faults are reported at once. */
export class Reader {
  readonly registry: Registry;
  readonly #root: XmlElement;
  readonly #findings: Finding[];
  readonly #id: string | undefined;

  constructor(registry: Registry, root: XmlElement, findings: Finding[], id: string | undefined) {
    this.registry = registry;
    this.#root = root;
    this.#findings = findings;
    this.#id = id;
  }

  get targetNamespace(): string | undefined {
    return attribute(this.#root, "targetNamespace");
  }

  for(id: string | undefined): Reader {
    return new Reader(this.registry, this.#root, this.#findings, id);
  }

  /** The file's `<error>`, or the like, that a reference names. A reference may carry a namespace prefix. */
  declared(name: string, ref: string | undefined): XmlElement | undefined {
    const ids = ref ? [ref, ref.slice(ref.indexOf(":") + 1)] : [];
    return children(this.#root, name).find((each) => ids.includes(attribute(each, "id") ?? ""));
  }

  /** Tries a value that is known already, so that a mistake in it shows now and not in a running request. */
  check(at: XmlElement, what: string, attempt: () => unknown): void {
    try {
      attempt();
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      this.error("invalid-attribute", at, what, `Its ${what} cannot be used: ${error.message}.`);
    }
  }

  error(rule: FindingRule, at: XmlElement, subject: string, message: string): undefined {
    this.#findings.push(findingAt({ id: this.#id, line: at.line }, { rule, severity: "error", subject, message }));
  }

  warn(rule: FindingRule, at: XmlElement, subject: string, message: string): undefined {
    this.#findings.push(findingAt({ id: this.#id, line: at.line }, { rule, severity: "warning", subject, message }));
  }

  unsupported(at: XmlElement, what: string): undefined {
    this.error("unsupported", at, what, `${what} is not supported yet.`);
  }

  expression(at: XmlElement, written: string | undefined): Expression | undefined {
    // Indentation around ${...} would turn its value into text.
    const source = written?.trim();
    if (!source) return undefined;
    try {
      return new Expression(source);
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      const shown = source.length > 200 ? `${source.slice(0, 200)}…` : source;
      return this.error("invalid-expression", at, shown, `The expression ${shown} cannot be read: ${error.message}.`);
    }
  }

  condition(at: XmlElement | undefined): Expression | undefined {
    if (!at) return undefined;
    const language = at.attributes.find(({ name }) => name === "language")?.value;
    if (language && language.toLowerCase() !== "juel") return this.unsupported(at, `A condition in ${language}`);
    const condition = this.expression(at, at.text);
    if (condition && (condition.fixedText !== undefined || condition.syntax.kind === "template")) {
      const { source } = condition;
      this.warn(
        "invalid-condition",
        at,
        source,
        `The condition ${source} is text, so it will fail. Put all of it in \${…}.`,
      );
    }
    return condition;
  }
}
