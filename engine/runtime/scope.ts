import { Refusal } from "../base/refusal.ts";
import { encode, type StoredValue } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import type { Expression } from "../expressions/expression.ts";
import { cannotBe, type Operand } from "../expressions/operand.ts";
import { ExpressionError, UnknownVariable } from "../expressions/syntax.ts";
import { type Element, label } from "../model/graph.ts";
import { valueBeforeAdjusting } from "./adjustments.ts";
import { variableChanged } from "./conditions.ts";
import { noteOrigin } from "./doubts.ts";
import { noteSetting } from "./edits.ts";
import { type Extras, environmentOf } from "./environment.ts";
import { beginExpressions } from "./origins.ts";
import { repeatsVerdict } from "./overruling.ts";
import { supersedeVerdicts, verdictValue } from "./path-verdicts.ts";
import { keyOf, noteExpression, noteOverwriting } from "./readings.ts";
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
  readonly token: Token;
  readonly #seat: SeatLocals | undefined;
  /** Innermost first, up to the process instance: a called process sees nothing of its caller. */
  readonly #line: Token[] = [];
  readonly #ids: string[];

  constructor(run: Run, token = run.tokens.root, seat?: SeatLocals) {
    this.run = run;
    this.token = token;
    this.#seat = seat;
    for (let each = token; !this.#line.at(-1)?.process; each = run.tokens.parentOf(each)) this.#line.push(each);
    this.#ids = [...(seat ? [seat.id] : []), ...this.#line.map(({ id }) => id)];
  }

  /** The id of the innermost scope, which local variables belong to. */
  get id(): string {
    return this.#seat?.id ?? this.token.id;
  }

  /** The process instance that this place is in. */
  get instance(): { instanceId: string; definitionId: string } {
    return this.run.placeOf(this.token);
  }

  getLocal(name: string): TypedValue | undefined {
    return this.#local(this.id, name);
  }

  /** Every variable that can be seen from here, or the innermost scope's alone. */
  names({ local = false } = {}): string[] {
    const stored = (local ? [this.id] : this.#ids).flatMap((id) => this.run.variables.namesIn(id));
    return [...new Set([...(this.#seat?.values.keys() ?? []), ...stored])];
  }

  all({ local = false } = {}): Map<string, TypedValue> {
    const names = this.names({ local });
    return new Map(names.map((name) => [name, (local ? this.getLocal(name) : this.get(name)) as TypedValue]));
  }

  get(name: string): TypedValue | undefined {
    const unadjusted = this.run.instance.state.adjustments && valueBeforeAdjusting(this, name);
    if (unadjusted) return unadjusted;
    const owner = this.#ownerOf(name);
    const onPath = name === "nextSeqId" || this.isShared(name) ? verdictValue(this.token, name) : undefined;
    return onPath ?? (owner === undefined ? undefined : this.#local(owner, name));
  }

  has(name: string): boolean {
    return this.#ownerOf(name) !== undefined;
  }

  /** As `get` finds it, in the form in which it is stored. */
  stored(name: string): StoredValue | undefined {
    const row = this.run.variables.stored(this.#ownerOf(name) ?? "", name);
    const value = row && !verdictValue(this.token, name) ? undefined : this.get(name);
    return value ? encode(value) : row;
  }

  /** Names the variable that is read here, or that would be once it is set. */
  keyOf(name: string): string {
    return keyOf(this.run, this.#ownerOf(name) ?? this.instance.instanceId, name);
  }

  /** Whether it is the process instance's, which parallel paths can overwrite. */
  isShared(name: string): boolean {
    return this.#ownerOf(name) === this.#ids.at(-1);
  }

  /** Writes to the nearest scope that has the name, or else to the process. With `outside`, never to the innermost. */
  set(name: string, value: TypedValue, { outside = false } = {}): void {
    const isolating = this.#line.find((token) => this.#isolates(token));
    const ids = this.#ids.slice(outside ? 1 : 0, isolating && this.#ids.indexOf(isolating.id) + 1);
    this.#write(ids.find((id) => this.#has(id, name)) ?? ids.at(-1) ?? this.id, name, value);
    // Mappings of all variables copy a verdict back as it was.
    if ((name === "nextSeqId" || this.isShared(name)) && !repeatsVerdict(this.token, name, value))
      supersedeVerdicts(this.token, name);
  }

  setLocal(name: string, value: TypedValue): void {
    this.#write(this.id, name, value);
    if (this.isShared(name)) supersedeVerdicts(this.token, name);
  }

  /** In the peers one execution walks a whole path, so what is local to it is still there at the next element. */
  setOnPath(name: string, value: TypedValue): void {
    this.setLocal(name, value);
    const { token } = this;
    if (this.#seat || token.process || token.kept?.includes(name)) return;
    const { inputs, outputs, type } = this.run.nodeOf(token);
    if (type !== "subProcess" && !inputs.length && !outputs.length) token.kept = [...(token.kept ?? []), name];
  }

  delete(name: string, { local = false } = {}): void {
    const scopeId = (local ? undefined : this.#ownerOf(name)) ?? this.id;
    if (!this.run.variables.get(scopeId, name)) return;
    if (this.isShared(name)) supersedeVerdicts(this.token, name);
    noteOverwriting(this, scopeId, name);
    this.run.variables.delete(scopeId, name);
    variableChanged(this.run, scopeId, name, "delete");
  }

  /** After a join, stores the verdicts that won, so that the request shows what its route was chosen by. */
  storeVerdicts(): void {
    for (const name of new Set(this.token.verdicts?.filter(({ verdict }) => verdict).map(({ name }) => name))) {
      const value = verdictValue(this.token, name);
      const isOutdated = value?.value !== "" && value?.value !== this.#local(this.instance.instanceId, name)?.value;
      if (value && isOutdated && this.isShared(name)) this.#write(this.instance.instanceId, name, value);
    }
  }

  evaluate(expression: Expression, at: Element, extras?: Extras): Operand {
    return this.read(expression, at, (operand) => operand, extras);
  }

  /** Evaluates and converts, and blames the element for a failure of either. */
  read<T>(expression: Expression, at: Element, convert: (operand: Operand) => T, extras?: Extras): T {
    noteExpression(this, expression, at);
    beginExpressions(this, at.id, [expression]);
    try {
      return convert(expression.evaluate(environmentOf(this, at, extras)));
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      const details = { element: label(at), elementId: at.id, expression: expression.source, reason: error.message };
      const message = `At ${details.element}, ${expression.source} cannot be evaluated: ${error.message}.`;
      if (!(error instanceof UnknownVariable)) throw new Refusal("expression-failed", message, details);
      throw new Refusal("unknown-variable", message, { ...details, variable: error.variable });
    }
  }

  /** Only a real boolean will do: not null, and not the text "true". */
  holds(condition: Expression, at: Element, extras?: Extras): boolean {
    const toTruth = (result: Operand) => (typeof result === "boolean" ? result : cannotBe("true or false", result));
    return this.read(condition, at, toTruth, extras);
  }

  #write(scopeId: string, name: string, value: TypedValue): void {
    const { run } = this;
    const change = run.variables.has(scopeId, name) ? "update" : "create";
    if (!value.transient) noteOverwriting(this, scopeId, name);
    noteOrigin(this, name);
    if (!noteSetting(this, scopeId, name, value)) return;
    const place = { instanceId: this.instance.instanceId, scopeId, name, createdAt: run.ports.now };
    run.allowance.spendOnVariable(run.variables.set(place, value));
    variableChanged(run, scopeId, name, change);
  }

  #isolates(token: Token): boolean {
    if (token.index === undefined) return false;
    return this.run.nodeOf(token).multiInstance?.aggregations.some(({ isolates }) => isolates) ?? false;
  }

  #ownerOf(name: string): string | undefined {
    return this.#ids.find((id) => this.#has(id, name));
  }

  #has(id: string, name: string): boolean {
    return this.run.variables.has(id, name) || (id === this.#seat?.id && this.#seat.values.has(name));
  }

  #local(id: string, name: string): TypedValue | undefined {
    return this.run.variables.get(id, name) ?? (id === this.#seat?.id ? this.#seat.values.get(name) : undefined);
  }
}
