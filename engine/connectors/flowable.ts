import { typed, type Value } from "../base/value.ts";
import { toText } from "../expressions/operand.ts";
import type { FlowableOptions, HttpComponent } from "../model/component.ts";
import { ComponentFailure } from "./failure.ts";
import { exchange, type HttpResponse, jsonOrText, type Reach } from "./http.ts";
import { requestOf } from "./http-request.ts";
import type { Step } from "./step.ts";

// What Flowable's HTTP and mail tasks make of a call: they set variables by name, and choose which failures count.

function optionsOf(step: Step, { fields }: FlowableOptions) {
  const text = (name: string) => {
    const field = fields.get(name);
    return field ? toText(step.value(field)).trim() : "";
  };
  return { text, isSet: (name: string) => text(name).toLowerCase() === "true" };
}

/** Runs `work`, and with `ignoreException` puts its failure in a variable. The time limits around it still count. */
async function tolerating(step: Step, isIgnored: boolean, variable: string, work: () => Promise<void>) {
  try {
    await work();
  } catch (error) {
    const isOwn = error instanceof ComponentFailure && error.failure.kind !== "thrown" && !step.signal.aborted;
    if (!isIgnored || !isOwn) throw error;
    if (variable) step.set(variable, typed(variable, step.secrets?.hide(error.message) ?? error.message));
  }
}

export function mailAsFlowable(step: Step, flowable: FlowableOptions, send: () => Promise<void>): Promise<void> {
  const { text, isSet } = optionsOf(step, flowable);
  return tolerating(step, isSet("ignoreException"), text("exceptionVariableName"), send);
}

const lines = (headers: [string, string][]) => headers.map(([name, value]) => `${name}: ${value}`).join("\n");

export async function callAsFlowable(step: Step, component: HttpComponent, flowable: FlowableOptions, reach: Reach) {
  const { text, isSet } = optionsOf(step, flowable);
  const prefix = text("resultVariablePrefix") || step.elementId;
  const set = (name: string, value: Value, transient = false) => step.set(name, { ...typed(name, value), transient });
  const { sent, saved: request } = requestOf(step, component, reach.secrets);
  if (isSet("saveRequestVariables")) {
    const saved = {
      Method: request.method,
      Url: request.url,
      Headers: lines(request.headers),
      Body: request.body ?? null,
    };
    for (const [name, value] of Object.entries(saved)) set(`${prefix}Request${name}`, value);
  }

  const save = ({ status, reason, headers, text: body }: HttpResponse) => {
    const transient = isSet("saveResponseParametersTransient");
    const parameters = {
      Protocol: "HTTP/1.1",
      StatusCode: status,
      Reason: reason,
      Headers: lines(Object.entries(headers)),
    };
    if (isSet("saveResponseParameters"))
      for (const [name, value] of Object.entries(parameters)) set(`${prefix}Response${name}`, value, transient);
    const value = isSet("saveResponseVariableAsJson") ? jsonOrText(body) : body || null;
    set(text("responseVariableName") || `${prefix}ResponseBody`, value, transient);
  };
  const timeoutMs = Number(text("requestTimeout"));
  const timer = timeoutMs >= 1 ? AbortSignal.timeout(Math.trunc(Math.min(timeoutMs, 2 ** 30))) : undefined;
  const signal = timer ? AbortSignal.any([step.signal, timer]) : step.signal;
  const follows = !isSet("disallowRedirects");

  await tolerating(step, isSet("ignoreException"), `${prefix}ErrorMessage`, async () => {
    const response = await exchange(sent, reach, signal, { follows: () => follows }).catch((error) => {
      throw timer?.aborted ? new ComponentFailure("timeout", `it took longer than ${timeoutMs} ms`) : error;
    });
    save(response);
    const { status } = response;
    const isIn = (field: string) =>
      status >= (follows ? 400 : 300) &&
      text(field)
        .toUpperCase()
        .split(",")
        .some((code) => [`${status}`, `${Math.trunc(status / 100)}XX`].includes(code.trim()));
    const kind = isIn("handleStatusCodes") ? "thrown" : isIn("failStatusCodes") ? "fatal" : undefined;
    if (kind) throw new ComponentFailure(`HTTP${status}`, `the server answered ${status}`, kind);
  });
}
