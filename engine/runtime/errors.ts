import { fire } from "../elements/catch-event.ts";
import { instanceEnded } from "../elements/multi-instance.ts";
import { type BoundaryEvent, label } from "../model/graph.ts";
import { Refusal } from "../refusal.ts";
import { typed } from "../variables/value.ts";
import { cancelToken } from "./cancel.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import { type Submitted, submit } from "./submit.ts";

export interface Thrown {
  code: string;
  message?: string | null;
  /** Set where the error is caught. */
  values?: Submitted;
}

/** Throws a BPMN error, which the model may catch, from the element that `token` is in. */
export async function throwError(run: Run, token: Token, { code, message = null, values = new Map() }: Thrown) {
  const node = run.nodeOf(token);
  const whole = (token.index === undefined ? undefined : run.tokens.parentOf(token)) ?? token;
  const catching = (wanted: string | undefined) => (boundary: BoundaryEvent) =>
    boundary.trigger.kind === "error" && boundary.trigger.code === wanted;
  const boundary = node.boundaries.find(catching(code)) ?? node.boundaries.find(catching(undefined));
  run.record({ type: "error-thrown", element: node.id, code, caughtBy: boundary?.id ?? null });
  if (boundary?.trigger.kind !== "error") return uncaught(run, token, code);

  const scope = new Scope(run, await fire(run, whole, boundary));
  const { codeVariable, messageVariable } = boundary.trigger;
  submit(scope, values);
  if (codeVariable) scope.set(codeVariable, typed(codeVariable, code));
  if (messageVariable) scope.set(messageVariable, typed(messageVariable, message));
}

async function uncaught(run: Run, token: Token, code: string): Promise<void> {
  const element = label(run.nodeOf(token));
  if (!run.model.dialect.uncaughtErrorEndsPath) {
    throw new Refusal("uncaught-error", `Nothing catches the error "${code}" from ${element}.`, {
      errorCode: code,
      element,
    });
  }
  // Whatever its approvers said, a request that broke off was not carried through.
  run.instance.state.brokenOff = true;
  const body = token.index === undefined ? undefined : run.tokens.parentOf(token);
  await cancelToken(run, token, "cancelled");
  if (body) await instanceEnded(run, body);
}
