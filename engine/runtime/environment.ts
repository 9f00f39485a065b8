import { messageOf } from "../base/refusal.ts";
import { copyOf } from "../base/stored-value.ts";
import { type TypedValue, typed } from "../base/value.ts";
import type { Environment } from "../expressions/expression.ts";
import { Host, type Operand, operandOf, operandOfTyped, toText, typedOperand } from "../expressions/operand.ts";
import { ExpressionError } from "../expressions/syntax.ts";
import { type Element, writtenName } from "../model/graph.ts";
import { isDateColumn } from "./days.ts";
import { Scope } from "./scope.ts";
import { verdictOf } from "./step-verdicts.ts";
import { taskHost } from "./task-handle.ts";

/** What only some expressions can see. */
export interface Extras {
  /** A listener's. */
  event?: string;
  names?: Map<string, Operand>;
  /** Hides all but the innermost scope's variables. */
  local?: boolean;
}

/** What an expression can see from one place in a request. */
export function environmentOf(scope: Scope, at: Element, { event, names, local }: Extras = {}): Environment {
  const { run } = scope;
  return {
    moment: run.ports,
    isDateColumn: (name) => isDateColumn(scope, name),
    requester: run.instance.requester,
    manager: run.manager,
    verdictOf: (step) => verdictOf(run, scope.token, step),
    spend: (size) => run.allowance.spend(size),
    resolve(name) {
      if (names?.has(name)) return names.get(name);
      if (name === "execution") return executionHost(scope, at, event);
      if (name === "authenticatedUserId") return run.ports.actor;
      if (name === "currentTenantId") return run.instance.tenant;
      const value = local ? scope.getLocal(name) : scope.get(name);
      return value && operandOfTyped(value);
    },
    task: (id) => (run.ledger.tasks.has(id) ? taskHost(scope, run.ledger.tasks.get(id), "") : null),
    call(name, args) {
      const plugin = run.ports.registry.functions.get(name);
      if (!plugin) return undefined;
      try {
        const values = args.map((each) => (each instanceof Host ? null : copyOf(name, forPlugin(each))));
        return operandOfTyped(typed(name, plugin.call(pluginContext(scope, at), ...values) ?? null));
      } catch (error) {
        throw new ExpressionError(`${name} failed: ${messageOf(error)}`);
      }
    },
  };
}

/** A whole number is a bigint inside an expression, but a plugin expects a number wherever one holds it. */
const forPlugin = (operand: Exclude<Operand, Host>) =>
  typeof operand === "bigint" && Number.isSafeInteger(Number(operand)) ? Number(operand) : operand;

/** What plugins' listeners and functions both get. */
export function pluginContext(scope: Scope, at: Element) {
  return {
    requestId: scope.run.instance.id,
    elementId: at.id,
    actor: scope.run.ports.actor,
    getVariable(name: string) {
      const value = scope.get(name);
      return value && copyOf(name, value.value);
    },
    setVariable: (name: string, value: unknown) => scope.set(name, typed(name, value)),
  };
}

/** What `execution` and `task` share in an expression. */
export function variableMethods(scope: Scope): Host["methods"] {
  const operand = (value: TypedValue | undefined) => (value ? operandOfTyped(value) : null);
  const writer =
    (write: (name: string, value: TypedValue) => void) =>
    (name: Operand = null, value: Operand = null) =>
      void write(toText(name), typedOperand(toText(name), value));
  return {
    getVariable: (name = null) => operand(scope.get(toText(name))),
    getVariableLocal: (name = null) => operand(scope.getLocal(toText(name))),
    getVariables: () => operandOf(Object.fromEntries([...scope.all()].map(([name, { value }]) => [name, value]))),
    hasVariable: (name = null) => scope.get(toText(name)) !== undefined,
    hasVariableLocal: (name = null) => scope.getLocal(toText(name)) !== undefined,
    setVariable: writer((name, value) => scope.set(name, value)),
    setVariableLocal: writer((name, value) => scope.setLocal(name, value)),
    setTransientVariable: writer((name, value) => scope.set(name, { ...value, transient: true })),
    removeVariable: (name = null) => void scope.delete(toText(name)),
    removeVariableLocal: (name = null) => void scope.delete(toText(name), { local: true }),
  };
}

export function executionHost(scope: Scope, at: Element, event?: string): Host {
  const { run } = scope;
  const process = run.tokens.processOf(scope.token);
  const businessKey = () => process.process?.businessKey ?? null;
  const properties: Host["properties"] = {
    id: () => scope.id,
    processBusinessKey: businessKey,
    processInstanceBusinessKey: businessKey,
    businessKey,
    processInstanceId: () => process.id,
    rootProcessInstanceId: () => run.instance.id,
    processInstance: () => executionHost(new Scope(run, process), at, event),
    processDefinitionId: () => scope.instance.definitionId,
    processDefinitionKey: () => run.modelOf(process).id,
    tenantId: () => run.instance.tenant,
    activityId: () => at.id,
    currentActivityId: () => at.id,
    currentActivityName: () => writtenName(at) ?? null,
    eventName: () => event ?? null,
  };
  return new Host(properties, {
    ...variableMethods(scope),
    setVariableLocal: (name = null, value = null) =>
      void scope.setOnPath(toText(name), typedOperand(toText(name), value)),
  });
}
