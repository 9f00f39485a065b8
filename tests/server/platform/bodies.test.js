import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Intake } from "../../../server/platform/bodies.ts";
import { refusalOf } from "../../support/office.js";

const megabyte = 2 ** 20;
const limit = 10 * megabyte;
const sent = (sender, size, more) => ({ sender, limit, chunks: [Buffer.alloc(size, sender)], ...more });
const sizeOf = async (body) => (await body.whole()).length;

/** Sends all but the end of a body. `answer` is what its call comes to. */
async function stalled(intake, sender, size) {
  const rest = new PassThrough();
  let hasPaused;
  const paused = new Promise((resolve) => (hasPaused = resolve));
  async function* chunks() {
    yield Buffer.alloc(size);
    hasPaused();
    yield* rest;
  }
  const answer = intake.receive({ sender, limit, chunks: chunks() }, sizeOf).catch(({ code }) => code);
  await paused;
  return { answer, rest };
}

/** Calls that keep their bodies in memory until they are let go. */
function holding(intake) {
  const inHand = [];
  const send = (...body) =>
    new Promise((arrived) => {
      void intake.receive(sent(...body), async (received) => {
        const whole = received.whole();
        arrived();
        await whole;
        await new Promise((letGo) => inHand.push({ sender: body[0], letGo }));
      });
    });
  const served = (count) => vi.waitFor(() => expect(inHand).toHaveLength(count), { interval: 1 });
  return { inHand, send, served };
}

test("slow senders hold up nobody", async () => {
  const intake = new Intake();
  const slow = await Promise.all([..."abcdef"].map((sender) => stalled(intake, sender, 4 * megabyte)));
  expect(await intake.receive(sent("a", 4 * megabyte), sizeOf)).toBe(4 * megabyte);
  for (const { rest } of slow) rest.end("!");
  expect(new Set(await Promise.all(slow.map(({ answer }) => answer)))).toEqual(new Set([4 * megabyte + 1]));
});

test("when the disk's share is full, whoever has most of it loses their oldest body", async () => {
  const intake = new Intake(4 * megabyte);
  const slow = [];
  for (const sender of ["ana", "ben", "ben", "ben"]) slow.push(await stalled(intake, sender, megabyte));
  expect(await intake.receive(sent("cy", megabyte), sizeOf)).toBe(megabyte);
  for (const { rest } of slow) rest.end();
  expect(await Promise.all(slow.map(({ answer }) => answer))).toEqual([megabyte, "busy", megabyte, megabyte]);
});

test("large bodies take turns in memory by sender, and small ones and long polls pass them", async () => {
  const intake = new Intake();
  const { inHand, send, served } = holding(intake);
  for (const sender of ["ana", "ana", "ana", "ben", "ben", "cy"]) await send(sender, 3 * megabyte);
  await served(2);
  expect(await intake.receive(sent("ana", 100), sizeOf)).toBe(100);
  expect(await intake.receive(sent("ana", megabyte, { kind: "poll" }), sizeOf)).toBe(megabyte);
  for (let done = 0; done < 6; done++) {
    await served(Math.min(done + 2, 6));
    inHand[done].letGo();
    await setImmediate();
  }
  const order = inHand.map(({ sender }) => sender);
  expect(order.indexOf("cy")).toBeLessThan(order.lastIndexOf("ana"));
});

test("a body that finds no room within a minute is refused, and the next gets its turn", async () => {
  const intake = new Intake();
  const { inHand, send, served } = holding(intake);
  await send("ana", 4 * megabyte);
  await served(1);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const waiting = intake.receive(sent("ana", megabyte), (body) => {
    const whole = body.whole();
    vi.advanceTimersByTime(60_000);
    return whole;
  });
  expect((await refusalOf(waiting)).code).toBe("busy");
  inHand[0].letGo();
  expect(await intake.receive(sent("ana", 4 * megabyte), sizeOf)).toBe(4 * megabyte);
});

test("a body that is cut off, too long or has no folder to go to is refused", async () => {
  const intake = new Intake();
  const { answer, rest } = await stalled(intake, "ana", megabyte);
  rest.destroy(new Error("aborted"));
  expect(await answer).toBe("invalid-input");
  expect((await refusalOf(intake.receive(sent("ana", limit + 1), sizeOf))).code).toBe("too-large");
  expect((await refusalOf(intake.receive(sent("ana", 1, { stated: `${limit + 1}` }), sizeOf))).code).toBe("too-large");
  vi.stubEnv("TMPDIR", "/no/such/folder");
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await refusalOf(intake.receive(sent("ana", megabyte), sizeOf))).code).toBe("busy");
});
