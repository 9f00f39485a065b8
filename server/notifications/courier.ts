import { setTimeout } from "node:timers/promises";
import { later } from "../../engine/base/clock.ts";
import type { Watch } from "../../engine/host.ts";
import { defaultLeaseMs, isOutage, mostUnfinished, UnfinishedAttempts } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import { log } from "../platform/log.ts";
import { deliveriesChannel } from "../platform/wakeups.ts";
import { logAttempt } from "./call-log.ts";
import { fanOut } from "./fan-out.ts";
import { sendMail } from "./mail.ts";
import { gatherMs } from "./outbox.ts";
import {
  type Batch,
  claim,
  type Delivery,
  fail,
  finish,
  idsOf,
  newsAtOnce,
  nextDue,
  reasonIn,
  renew,
  StoppedItsNode,
} from "./queue.ts";
import { callWebhook } from "./webhook-call.ts";

export interface CourierOptions {
  /** The product's public address, for links. */
  url: string;
  leaseMs?: number;
}

const mailsAtOnce = 3;
const afterErrorMs = 1000;

/** Works off the queue of deliveries: fan-outs, mail and webhook calls. Any number of couriers may share a database. */
export class Courier {
  readonly #context: Context;
  readonly #url: string;
  readonly #leaseMs: number;
  readonly #inHand = new Map<Batch, Promise<void>>();
  readonly #unfinished: UnfinishedAttempts;
  #watch?: Watch;
  #working?: Promise<void>;
  #isStopping = false;

  constructor(context: Context, { url, leaseMs = defaultLeaseMs }: CourierOptions) {
    this.#context = context;
    this.#unfinished = new UnfinishedAttempts(context.sql, "delivery");
    this.#url = url;
    this.#leaseMs = leaseMs;
  }

  start(): void {
    this.#watch = this.#context.engine.wakeups.watch(deliveriesChannel);
    this.#working = this.#work(this.#watch);
  }

  /** Takes no more deliveries, and waits for those it has. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    this.#watch?.wake();
    await this.#working;
    // The process may be ended before they are done, which is not their doing.
    this.#unfinished.excuse([...this.#inHand.keys()].flat());
    await this.#unfinished
      .writeExcuses()
      .catch((err) => log.warn({ err }, "The deliveries in hand may count this stop as an attempt"));
    await Promise.all(this.#inHand.values());
    this.#watch?.end();
  }

  /** Instead of `start`: attempts what is due, and what that leads to, and then returns. */
  async deliverDue(): Promise<void> {
    while (await this.#claim()) await Promise.all(this.#inHand.values());
  }

  async #work(watch: Watch): Promise<void> {
    const { sql, clock } = this.#context;
    while (!this.#isStopping) {
      try {
        if (!(await this.#claim())) await watch.sleepUntil(await nextDue(sql, this.#fullLanes()));
      } catch (err) {
        log.error({ err }, "Notifications could not be claimed; it will be tried again");
        await watch.sleepUntil(later(clock.now(), afterErrorMs));
      }
    }
  }

  #fullLanes(): string[] {
    const busy = [...this.#inHand.keys()].map(([{ lane }]) => lane);
    const others = busy.filter((lane) => lane !== "mail");
    const hasRoom = this.#context.settings.mail && busy.length - others.length < mailsAtOnce;
    return hasRoom ? others : [...others, "mail"];
  }

  async #claim(): Promise<number> {
    const { sql, clock } = this.#context;
    await this.#unfinished.writeExcuses();
    const inHand = [...this.#inHand.keys()].flatMap(idsOf);
    const claimed = await claim(sql, { closed: this.#fullLanes(), inHand }, clock.now(), this.#leaseMs);
    for (const name of new Set(claimed.map(({ lane }) => lane))) {
      const batch = claimed.filter(({ lane }) => lane === name) as Batch;
      const attempt = this.#holding(batch)
        .catch((err) => {
          this.#unfinished.excuse(batch);
          log.error({ err }, "A delivery's outcome was not recorded; it runs again when its lease ends");
        })
        .finally(() => {
          this.#inHand.delete(batch);
          this.#watch?.wake();
        });
      this.#inHand.set(batch, attempt);
    }
    return claimed.length;
  }

  async #holding(batch: Batch): Promise<void> {
    const callOff = this.#keepLease(batch);
    await this.#isolated(batch).finally(callOff);
    // Unless there is a backlog, news is left to gather, so that under load many commands share the statements.
    if (this.#watch && batch[0].lane === "fan-out" && batch.length < newsAtOnce.commands) await setTimeout(gatherMs);
  }

  /** A last attempt is made alone, so that news which kills its node takes no other news with it. */
  async #isolated(batch: Batch): Promise<void> {
    const isLast = ({ unfinished }: Delivery) => unfinished >= mostUnfinished - 1;
    const parts = [...batch.filter(isLast).map((each) => [each]), batch.filter((each) => !isLast(each))];
    const attempts = parts
      .filter((part): part is Batch => part.length > 0)
      .map((part) =>
        this.#context.engine.isolation.run(Math.max(...part.map(({ unfinished }) => unfinished)), async () => {
          await this.#unfinished.begin(part);
          await this.#attempt(part);
        }),
      );
    await Promise.allSettled(attempts);
    await Promise.all(attempts);
  }

  async #attempt(batch: Batch): Promise<void> {
    const context = this.#context;
    const [delivery] = batch;
    const began = performance.now();
    const isCall = delivery.lane !== "fan-out" && delivery.lane !== "mail";
    // Ahead of the queue's own change, so that an attempt which is made again after a crash is in the log both times.
    const logged = (answer: string, isDelivered: boolean) => {
      const outcome = { answer, isDelivered, durationMs: Math.round(performance.now() - began) };
      return logAttempt(context.sql, delivery, outcome, context.clock.now());
    };
    try {
      if (delivery.unfinished >= mostUnfinished) throw new StoppedItsNode();
      if (delivery.lane === "fan-out") return await fanOut(context, batch, this.#url);
      if (isCall) await logged(await callWebhook(context, delivery), true);
      else await sendMail(context, delivery, this.#url);
      await finish(context.sql, batch);
    } catch (err) {
      // Retries are hours apart, so a failure of our own database does not count as an attempt. Nodemailer's errors name their SMTP command.
      if (isOutage(err) && !("command" in (err as Error))) throw err;
      if (batch.length > 1) {
        // One by one, so that only the one at fault waits for a retry.
        for (const each of batch) await this.#attempt([each]);
        return;
      }
      log.warn({ err, delivery: delivery.id, lane: delivery.lane }, "A delivery failed");
      if (isCall) await logged(reasonIn(err as Error), false);
      await fail(context.sql, delivery, err as Error, context.clock.now());
    }
  }

  #keepLease(batch: Batch): () => void {
    const { sql, clock } = this.#context;
    const setAlarm = (): (() => void) =>
      clock.alarm(later(clock.now(), this.#leaseMs / 3), () => {
        callOff = setAlarm();
        renew(sql, batch, later(clock.now(), this.#leaseMs)).catch((err) =>
          log.warn({ err }, "A delivery's lease was not renewed"),
        );
      });
    let callOff = setAlarm();
    return () => callOff();
  }
}
