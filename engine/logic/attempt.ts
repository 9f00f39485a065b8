import { type TypedValue, typed, type Value, type ValueMap } from "../base/value.ts";
import type { UsedSecrets } from "../connectors/secrets.ts";
import type { Step } from "../connectors/step.ts";
import type { Expression } from "../expressions/expression.ts";
import { cannotBe, Host, type Operand, operandOf, operandOfTyped } from "../expressions/operand.ts";
import type { Component } from "../model/component.ts";
import type { FlowNode } from "../model/graph.ts";
import { toNamed, valueFrom } from "../runtime/parameters.ts";
import type { CallOutcome, ComponentReport } from "../runtime/records.ts";
import type { Scope } from "../runtime/scope.ts";
import { newReport, show } from "./component-runs.ts";

/** One run of a component. It reads the request and changes nothing in it: what it sets is in its outcome. */
export class Attempt implements Step {
  readonly scope: Scope;
  readonly node: FlowNode;
  readonly idempotencyKey: string;
  readonly signal: AbortSignal;
  readonly outcome: CallOutcome & { report: ComponentReport };
  secrets: UsedSecrets | undefined;
  readonly #component: Component;
  /** Its inputs, its result, and what it has set so far. */
  readonly #known = new Map<string, TypedValue>();
  readonly #names = new Map<string, Operand>();
  readonly #began = performance.now();

  constructor(scope: Scope, node: FlowNode, component: Component, call: Pick<Step, "idempotencyKey" | "signal">) {
    this.scope = scope;
    this.node = node;
    this.idempotencyKey = call.idempotencyKey;
    this.signal = call.signal;
    this.outcome = { report: newReport(scope.run, scope.token, component.type, "done") };
    this.#component = component;
    this.#know("idempotencyKey", typed("idempotencyKey", call.idempotencyKey));
  }

  get elementId(): string {
    return this.node.id;
  }

  value(expression: Expression): Value {
    const toValue = (operand: Operand) => (operand instanceof Host ? cannotBe("a value", operand) : operand);
    return this.scope.read(expression, this.node, toValue, { names: this.#names });
  }

  show(side: "inputs" | "outputs", name: string, value: Value): void {
    show(this.outcome.report[side], name, this.secrets ? this.secrets.hideIn(value) : value);
  }

  set(name: string, value: TypedValue): void {
    this.assume(name, value);
    this.outcome.variables = [...(this.outcome.variables ?? []), ...toNamed([[name, value]])];
  }

  /** Lets its outputs see a variable that will be set. */
  assume(name: string, value: TypedValue): void {
    this.#know(name, value);
    this.show("outputs", name, value.value);
  }

  locals(): ValueMap {
    return Object.fromEntries([...this.#known].map(([name, { value }]) => [name, value]));
  }

  readInputs(): void {
    for (const { name, value } of this.#component.inputs) {
      const input = this.#typed(name, value);
      this.#know(name, input);
      this.show("inputs", name, input.value);
    }
  }

  writeOutputs(result?: Value): void {
    if (result !== undefined) {
      this.#known.delete("result");
      this.#names.set("result", operandOf(result));
    }
    for (const { name, value } of this.#component.outputs) this.set(name, this.#typed(name, value, result));
    if (result !== undefined && result !== null) this.show("outputs", "result", result);
    this.stop();
  }

  stop(): void {
    this.outcome.report.durationMs = Math.round(performance.now() - this.#began);
  }

  #know(name: string, value: TypedValue): void {
    this.#known.set(name, value);
    this.#names.set(name, operandOfTyped(value));
  }

  /** A name of its own hides a variable, which `valueFrom` would copy. */
  #typed(name: string, expression: Expression, result?: Value): TypedValue {
    const own = expression.syntax.kind === "name" && this.#names.has(expression.syntax.name) && expression.syntax.name;
    if (own) return { ...(this.#known.get(own) ?? typed(name, result)), transient: false };
    return valueFrom(this.scope, this.node, name, expression, { names: this.#names });
  }
}
