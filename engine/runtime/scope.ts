import type { Environment, Expression } from "../expressions/expression.ts";
import { cannotBe, Host, type Operand, operandOfTyped, toText, typedOperand } from "../expressions/operand.ts";
import { ExpressionError, UnknownVariable } from "../expressions/syntax.ts";
import { type Element, label } from "../model/graph.ts";
import { Refusal } from "../refusal.ts";
import type { TypedValue } from "../variables/value.ts";
import { allReplaced, nextSeqIdOf } from "./carried.ts";
import type { Run } from "./run.ts";
import type { Token } from "./state.ts";

/** A seat has no token. Its element variable and counters are worked out when needed, not stored. */
export interface SeatLocals {
  id: string;
  values: Map<string, TypedValue>;
}

/** The variables and expressions of one place: a seat, a token, or the process itself. */
export class Scope {
  readonly run: Run;
  readonly #seat: SeatLocals | undefined;
  /** Innermost first. */
  readonly #tokens: Token[] = [];
  readonly #ids: string[];

  constructor(run: Run, token?: Token, seat?: SeatLocals) {
    this.run = run;
    this.#seat = seat;
    for (let each = token; each; each = run.tokens.parentOf(each)) this.#tokens.push(each);
    this.#ids = [...(seat ? [seat.id] : []), ...this.#tokens.map(({ id }) => id), run.instance.id];
  }

  /** That of the innermost scope, which local variables belong to. */
  get id(): string {
    return this.#ids[0] ?? this.run.instance.id;
  }

  /** The process instance that this place is in. */
  get instance(): { instanceId: string; definitionId: string } {
    const { id, definitionId } = this.run.instance;
    return { instanceId: id, definitionId };
  }

  getLocal(name: string): TypedValue | undefined {
    return this.#local(this.id, name);
  }

  /** Every variable that can be seen from here, or the innermost scope's alone. */
  all({ local = false } = {}): Map<string, TypedValue> {
    const stored = (local ? [this.id] : this.#ids).flatMap((id) => this.run.variables.namesIn(id));
    const names = new Set([...(this.#seat?.values.keys() ?? []), ...stored]);
    return new Map([...names].map((name) => [name, (local ? this.getLocal(name) : this.get(name)) as TypedValue]));
  }

  get(name: string): TypedValue | undefined {
    const carried =
      name === "nextSeqId" ? nextSeqIdOf(this.#tokens.find((token) => token.carried)?.carried) : undefined;
    if (carried !== undefined) return { type: "String", value: carried };
    const owner = this.#ownerOf(name);
    return owner === undefined ? undefined : this.#local(owner, name);
  }

  /** Writes to the nearest scope that has the name, or else to the process. */
  set(name: string, value: TypedValue): void {
    if (name === "nextSeqId") for (const token of this.#tokens) token.carried = allReplaced(token.carried);
    this.#write(this.#ownerOf(name) ?? this.instance.instanceId, name, value);
  }

  setLocal(name: string, value: TypedValue): void {
    this.#write(this.id, name, value);
  }

  delete(name: string, { local = false } = {}): void {
    this.run.variables.delete((local ? undefined : this.#ownerOf(name)) ?? this.id, name);
  }

  evaluate(expression: Expression, at: Element, task?: Host): Operand {
    return this.read(expression, at, (operand) => operand, task);
  }

  /** Evaluates and converts, and blames the element for a failure of either. */
  read<T>(expression: Expression, at: Element, convert: (operand: Operand) => T, task?: Host): T {
    try {
      return convert(expression.evaluate(this.#environment(at, task)));
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      const details = { element: label(at), elementId: at.id, expression: expression.source, reason: error.message };
      const message = `At ${details.element}, ${expression.source} cannot be evaluated: ${error.message}.`;
      if (!(error instanceof UnknownVariable)) throw new Refusal("expression-failed", message, details);
      throw new Refusal("unknown-variable", message, { ...details, variable: error.variable });
    }
  }

  /** Only a real boolean will do: not null, and not the text "true". */
  holds(condition: Expression, at: Element): boolean {
    return this.read(condition, at, (result) =>
      typeof result === "boolean" ? result : cannotBe("true or false", result),
    );
  }

  /** What `execution` and `task` share in an expression. */
  variableMethods(): Host["methods"] {
    const operand = (value: TypedValue | undefined) => (value ? operandOfTyped(value) : null);
    return {
      getVariable: (name = null) => operand(this.get(toText(name))),
      getVariableLocal: (name = null) => operand(this.getLocal(toText(name))),
      hasVariable: (name = null) => this.get(toText(name)) !== undefined,
      setVariable: (name = null, value = null) => void this.set(toText(name), typedOperand(toText(name), value)),
      setVariableLocal: (name = null, value = null) =>
        void this.setLocal(toText(name), typedOperand(toText(name), value)),
    };
  }

  #write(scopeId: string, name: string, value: TypedValue): void {
    const { instanceId } = this.instance;
    this.run.variables.set({ instanceId, scopeId, name, createdAt: this.run.ports.now }, value);
  }

  #ownerOf(name: string): string | undefined {
    return this.#ids.find((id) => this.#local(id, name));
  }

  #local(id: string, name: string): TypedValue | undefined {
    return this.run.variables.get(id, name) ?? (id === this.#seat?.id ? this.#seat.values.get(name) : undefined);
  }

  #environment(at: Element, task: Host | undefined): Environment {
    const { instance, ports } = this.run;
    return {
      verdictOf: (id) => instance.state.steps.find(({ step }) => step === id)?.verdict ?? null,
      resolve: (name) => {
        if (name === "execution") return this.#execution(at);
        if (name === "task" && task) return task;
        if (name === "authenticatedUserId") return ports.actor;
        if (name === "currentTenantId") return instance.tenant;
        const value = this.get(name);
        return value && operandOfTyped(value);
      },
    };
  }

  #execution(at: Element): Host {
    const { instance } = this.run;
    const properties = {
      id: () => this.id,
      processBusinessKey: () => instance.businessKey,
      processInstanceBusinessKey: () => instance.businessKey,
      businessKey: () => instance.businessKey,
      processInstanceId: () => instance.id,
      processDefinitionId: () => instance.definitionId,
      tenantId: () => instance.tenant,
      currentActivityId: () => at.id,
    };
    return new Host(properties, this.variableMethods());
  }
}
