import { grouped } from "../../base/grouped.ts";
import { remembered } from "../../base/remembered.ts";
import { faultsIn } from "../../base/schema-faults.ts";
import type { Expression } from "../../expressions/expression.ts";
import { ExpressionError } from "../../expressions/syntax.ts";
import type { ValuePlace } from "../../model/bindings.ts";
import type { Dialect } from "../../model/dialect.ts";
import { type Finding, type FindingRule, findingAt } from "../../model/finding.ts";
import type { Registry } from "../../model/plugins.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, namespaces } from "../../xml/namespaces.ts";
import type { HostCodeReader } from "./host-code.ts";
import { originalOfScript } from "./original.ts";

export interface Source {
  registry: Registry;
  root: XmlElement;
  dialect: Dialect;
  hostCode: HostCodeReader;
  findings: Finding[];
}

const childrenById = remembered(({ children }: XmlElement) => grouped(children, (each) => attribute(each, "id")));

/** Collects what is wrong with one element, so that a whole file's faults are reported at once. */
export class Reader {
  readonly registry: Registry;
  readonly root: XmlElement;
  readonly dialect: Dialect;
  readonly hostCode: HostCodeReader;
  readonly findings: Finding[];
  readonly #id: string | undefined;

  constructor({ registry, root, dialect, hostCode, findings }: Source, id: string | undefined) {
    this.registry = registry;
    this.root = root;
    this.dialect = dialect;
    this.hostCode = hostCode;
    this.findings = findings;
    this.#id = id;
  }

  get elementId(): string {
    return this.#id ?? "";
  }

  for(id: string | undefined): Reader {
    return new Reader(this, id);
  }

  /** The file's `<error>`, or the like, that a reference names. A reference may carry a namespace prefix. */
  declared(name: string, ref: string | undefined): XmlElement | undefined {
    const ids = ref ? [ref, ref.slice(ref.indexOf(":") + 1)] : [];
    const found = ids.flatMap(
      (id) => this.withId(id).find((each) => each.name === name && each.uri === namespaces.bpmn) ?? [],
    );
    return found.sort((a, b) => a.start - b.start)[0];
  }

  /** Among the children of the file's root. */
  withId(id: string): XmlElement[] {
    return childrenById(this.root).get(id) ?? [];
  }

  error(rule: FindingRule, at: { line: number }, subject: string, message: string): undefined {
    this.findings.push(findingAt({ id: this.#id, line: at.line }, { rule, severity: "error", subject, message }));
  }

  warn(rule: FindingRule, at: { line: number }, subject: string, message: string): undefined {
    this.findings.push(findingAt({ id: this.#id, line: at.line }, { rule, severity: "warning", subject, message }));
  }

  unsupported(at: XmlElement, what: string): undefined {
    this.error("unsupported", at, what, `${what} is not supported.`);
  }

  /** Tries a value that is known already, so that a mistake in it shows now and not in a running request. */
  check<T>(at: XmlElement, what: string, attempt: () => T): T | undefined {
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      return this.error("invalid-attribute", at, what, `Its ${what} cannot be used: ${error.message}.`);
    }
  }

  /** Reads an extension that holds JSON. `what` begins the message if it cannot be read. */
  json<T>(at: XmlElement, what: string, read: (element: XmlElement) => T): T | undefined {
    try {
      return read(at);
    } catch (error) {
      return this.error("invalid-attribute", at, at.tag, `${what} cannot be read: ${faultsIn(error)}`);
    }
  }

  expression(at: XmlElement, written: string | undefined, place?: ValuePlace): Expression | undefined {
    // Indentation around ${...} would turn its value into text.
    const source = written?.trim();
    if (!source) return undefined;
    try {
      return this.hostCode.expression(source, this.elementId, place);
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      const shown = source.length > 200 ? `${source.slice(0, 200)}…` : source;
      return this.error("invalid-expression", at, shown, `The expression ${shown} cannot be read: ${error.message}.`);
    }
  }

  /** JUEL is run. Any other language is host code, named after this element and `suffix`. */
  script(
    at: XmlElement,
    language: string | undefined,
    text: string,
    suffix?: string,
    place: ValuePlace = "script",
  ): Expression | undefined {
    if (isJuel(language) && text.trim()) return this.expression(at, text);
    const { elementId } = this;
    return this.hostCode.script(["script", elementId, suffix ?? []].flat().join(":"), {
      place,
      elementId,
      source: text.trim(),
      original: originalOfScript(at, text),
    });
  }

  condition(at: XmlElement | undefined): Expression | undefined {
    if (!at) return undefined;
    const language = at.attributes.find(({ name }) => name === "language")?.value;
    const place = at.name === "completionCondition" ? "completion" : "condition";
    // Some editors write the schema's default, XPath, on conditions that are JUEL.
    if (language && !language.includes("/") && !isJuel(language))
      return this.script(at, language, at.text, at.name, place);
    const condition = this.expression(at, at.text, place);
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

export const isJuel = (language: string | undefined) => language?.toLowerCase() === "juel";
