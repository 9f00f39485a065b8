import type { Actor } from "../approvals/actor.ts";
import { reachesTenant } from "../approvals/actor.ts";
import { limits } from "../base/limits.ts";
import { isRefusal, Refusal } from "../base/refusal.ts";
import type { TypedValue } from "../base/value.ts";
import { start } from "../commands/start.ts";
import { cannotBe, operandOfTyped } from "../expressions/operand.ts";
import { ExpressionError, UnknownVariable } from "../expressions/syntax.ts";
import { type FlowNode, label, triggerOf } from "../model/graph.ts";
import { deliver } from "../runtime/catching.ts";
import { toNamed } from "../runtime/parameters.ts";
import type { Run } from "../runtime/run.ts";
import { checkActive, checkRunning } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { settle } from "../runtime/settle.ts";
import type { Token, Wait } from "../runtime/state.ts";
import { type Addressee, broadcast, type Listening, startsFor, waitingFor } from "../store/subscriptions.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Jobs } from "./jobs/jobs.ts";
import { jobsChannel } from "./jobs/wakeups.ts";
import type { Alongside, Runner } from "./runner.ts";

interface Payload {
  values?: Map<string, TypedValue>;
  /** Set on the waiting token alone. */
  localValues?: Map<string, TypedValue>;
  actor?: Actor;
}

type Sending = Addressee & Payload;
type AtToken = Payload & { requestId: string; tokenId: string };

export interface Received {
  requestId: string;
  instanceId: string;
  definitionId: string;
  definitionKey: string;
  /** Null where it started a request. */
  tokenId: string | null;
  tenant: string;
  businessKey: string | null;
  /** Whether the process instance has run to its end. */
  ended: boolean;
  variables: Map<string, TypedValue>;
}

/** A receiver can move on between the look-up and its lock. */
const mostLookUps = 5;
const hasMovedOn = (error: unknown) =>
  isRefusal(error) && ["not-waiting", "request-ended", "suspended"].includes(error.code);

/** What reaches requests from outside: messages, signals, conditions and triggers. None is kept for later. */
export function messagingOver(dependencies: Dependencies, runner: Runner, jobs: Jobs) {
  const { sql, clock, wakeups, repository } = dependencies;
  /** Undefined for an actor that asks for another tenant than its own. */
  function narrowed<To extends Sending>(to: To): To | undefined {
    const tenant = to.tenant ?? to.actor?.tenant;
    return tenant === undefined || reachesTenant(to.actor, tenant) ? { ...to, tenant } : undefined;
  }

  function atToken(
    { requestId, tokenId, actor, values = new Map(), localValues }: AtToken,
    which: (wait: Wait, own: string) => boolean,
  ) {
    return runner.change({ requestId }, { actor }, async (run) => {
      checkRunning(run);
      checkActive(run);
      const waitOf = (token: Token) => token.waits?.find((each) => which(each, token.elementId));
      const holder = standsFor(run, tokenId).find(waitOf);
      const wait = holder && waitOf(holder);
      if (!holder || !wait) throw new Refusal("not-waiting", "That execution does not wait for this.");
      const process = run.tokens.processOf(holder);
      await deliver(run, holder, wait, values, localValues);
      await settle(run);
      return receivedBy(new Scope(run, process), tokenId);
    });
  }

  function receive({ id, rootId, tokenId, definitionId, elementId }: Listening, sending: Sending): Promise<Received> {
    if (rootId !== null)
      return atToken({ ...sending, requestId: rootId, tokenId: tokenId ?? "" }, (wait) => wait.id === id);
    const { actor, businessKey, values = [], localValues = [] } = sending;
    return runner.create({ definitionId }, { actor }, async (run) => {
      await start(run, { at: elementId, businessKey, typed: new Map([...values, ...localValues]) });
      return receivedBy(new Scope(run), null);
    });
  }

  const starts = async (to: Sending) => (to.name === undefined || to.instanceId ? [] : startsFor(sql, "message", to));

  return {
    /** To exactly one receiver. A waiting token goes before a start event. */
    async correlate(sending: Sending): Promise<Received> {
      const to = narrowed(sending);
      const name = sending.name ?? "";
      for (let lookUps = 1; ; lookUps++) {
        const waiting = to ? await waitingFor(sql, to, 2) : [];
        const [only, second] = waiting.length || !to ? waiting : await starts(to);
        if (!only)
          throw new Refusal(
            "no-receiver",
            `Nothing waits for the message "${name}" with these keys, and no process starts with it.`,
            { name },
          );
        if (second)
          throw new Refusal(
            "several-receivers",
            `More than one receiver matches the message "${name}". Narrow it by a business key or variables.`,
            { name },
          );
        try {
          return await receive(only, sending);
        } catch (error) {
          if (!hasMovedOn(error) || lookUps === mostLookUps) throw error;
        }
      }
    },

    /** To every receiver, each in a transaction of its own. It stops at the first that fails. */
    async correlateAll(sending: Sending): Promise<Received[]> {
      const to = narrowed(sending);
      if (!to) return [];
      const waiting = await waitingFor(sql, to, limits.receivers + 1);
      if (waiting.length > limits.receivers) {
        throw new Refusal("several-receivers", `More than ${limits.receivers} receivers match this message.`, {
          name: to.name ?? "",
        });
      }
      const received: Received[] = [];
      for (const receiver of [...waiting, ...(await starts(to))]) {
        try {
          received.push(await receive(receiver, sending));
        } catch (error) {
          if (!hasMovedOn(error)) throw error;
        }
      }
      return received;
    },

    /** A receiver that fails keeps its job, which is retried and then becomes an incident. */
    async signal(
      sending: Pick<Sending, "tenant" | "values" | "actor"> & { name: string; alongside?: Alongside<void> },
    ): Promise<void> {
      const to = narrowed(sending);
      if (!to) return;
      const signal = { name: to.name, values: toNamed(to.values ?? []), hops: 0, isAsync: false };
      const delivery = broadcast(sql, signal, { tenant: to.tenant }, clock.now());
      const [made] = await sql.batch([delivery, ...(to.alongside?.(sql) ?? [])]);
      wakeups.announce(jobsChannel);
      await jobs.attemptLeased(made.map(({ id }) => id));
    },

    /** A message or a signal for one token. */
    send: (call: AtToken & { kind: "message" | "signal"; name: string }) =>
      atToken(call, ({ kind, name }) => kind === call.kind && name === call.name),

    /** Moves a token on from a receive task or a catch event. A condition is only looked at again. */
    trigger: (call: AtToken) =>
      atToken(
        call,
        ({ kind, elementId }, own) => elementId === own && ["trigger", "message", "signal", "condition"].includes(kind),
      ),

    /** Starts a request at each conditional start event that these values satisfy. */
    async evaluateConditions(sending: Omit<Sending, "name"> & { definitionId?: string }): Promise<Received[]> {
      const to = narrowed(sending);
      const events = (to ? await startsFor(sql, "conditional", to) : []).filter(
        ({ definitionId }) => (sending.definitionId ?? definitionId) === definitionId,
      );
      if (!events.length)
        throw new Refusal("not-waiting", "No process that is deployed has such a conditional start event.");
      const met: Listening[] = [];
      for (const event of events) {
        const node = (await repository.compiled(event.definitionId)).model.nodes.get(event.elementId);
        if (
          node &&
          startsWith(node, sending.values ?? new Map(), { now: clock.now(), timeZone: dependencies.timeZone })
        )
          met.push(event);
      }
      const started: Received[] = [];
      for (const event of met) started.push(await receive(event, sending));
      return started;
    },
  };
}

/** In Camunda a process instance with a single path is that path's execution too, so clients send to the instance's id. */
function standsFor({ tokens }: Run, tokenId: string): Token[] {
  const token = tokens.find(tokenId);
  const children = token?.process ? tokens.childrenOf(token) : [];
  return token ? [token, ...(children.length === 1 ? children : [])] : [];
}

function receivedBy(scope: Scope, tokenId: string | null): Received {
  const { run, token } = scope;
  const { id: requestId, tenant, status } = run.instance;
  const ended = status !== "running" || !run.tokens.isLive(token);
  return {
    requestId,
    ...scope.instance,
    definitionKey: run.modelOf(token).id,
    tokenId,
    tenant,
    businessKey: token.process?.businessKey ?? null,
    ended,
    variables: scope.all(),
  };
}

function startsWith(
  event: FlowNode,
  values: Map<string, TypedValue>,
  moment: Pick<Run["ports"], "now" | "timeZone">,
): boolean {
  const trigger = triggerOf(event);
  if (trigger?.kind !== "conditional" || (trigger.variableName && !values.has(trigger.variableName))) return false;
  const resolve = (name: string) => {
    const value = values.get(name);
    return value && operandOfTyped(value);
  };
  try {
    const result = trigger.condition.evaluate({ resolve, verdictOf: () => null, moment });
    return typeof result === "boolean" ? result : cannotBe("true or false", result);
  } catch (error) {
    if (error instanceof UnknownVariable) return false;
    if (!(error instanceof ExpressionError)) throw error;
    const details = { element: label(event), expression: trigger.condition.source, reason: error.message };
    throw new Refusal(
      "expression-failed",
      `At ${details.element}, ${details.expression} cannot be evaluated: ${error.message}.`,
      details,
    );
  }
}
