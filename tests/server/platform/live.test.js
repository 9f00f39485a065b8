import { randomUUID } from "node:crypto";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Live } from "../../../server/platform/live.ts";
import { log } from "../../../server/platform/log.ts";
import { useApi } from "../../support/api.js";
import { onPostgres } from "../../support/databases.js";
import { straight, userTask } from "../../support/models.js";

onPostgres((database) => {
  const api = useApi(database, { ana: {}, ben: {} });
  beforeAll(() => api.context.live.listen());

  async function watch(person, since) {
    const watcher = { viewer: await api.viewer(person), heard: 0, changed: () => watcher.heard++, closed() {} };
    api.context.live.watch(watcher, since);
    return watcher;
  }

  const hasHeard = (watcher) => expect.poll(() => watcher.heard, { timeout: 15_000 }).toBe(1);

  /** Starts a request, and waits until the node has heard of it. */
  async function markBeforeTaskForAna(id) {
    const process = await api.publish(straight({ id }, userTask("read", "ana")));
    const before = api.context.live.mark();
    const connected = await watch("ana", before);
    await api.start(process);
    await hasHeard(connected);
    return before;
  }

  test("a page hears of what changed between its reading and its connection, if it can see that", async () => {
    const before = await markBeforeTaskForAna("memo");
    const upToDate = await watch("ana", api.context.live.mark());
    const stranger = await watch("ben", before);
    await hasHeard(await watch("ana", before));
    expect([upToDate.heard, stranger.heard]).toEqual([0, 0]);
  });

  test("a page is read again when the node cannot tell what it missed", async () => {
    const { live } = api.context;
    await hasHeard(await watch("ben", new Live(database).mark()));
    await hasHeard(await watch("ben", "nonsense"));
    await hasHeard(await watch("ben", null));

    const before = live.mark();
    const viewer = await api.viewer("ben");
    const late = { viewer, changed: vi.fn(), closed() {} };
    const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 31_000);
    live.watch(late, before)();
    clock.mockRestore();
    expect(late.changed).toHaveBeenCalledOnce();
  });

  test("a page learns nothing of how many requests change that it cannot see, and a mark holds no time", async () => {
    const { live } = api.context;
    const before = live.mark();
    for (let count = 0; count < 500; count++) live.announce(randomUUID());
    await markBeforeTaskForAna("busy");
    const stranger = await watch("ben", before);
    await hasHeard(await watch("ana", before));
    expect(stranger.heard).toBe(0);

    // No part of one mark is in the next, so nobody can read one or make one up.
    const [first, second] = [live.mark(), live.mark()].map((mark) => mark.split(/[^\da-f]/));
    expect(first.filter((part) => part.length > 4 && second.includes(part))).toEqual([]);
  });

  test("pages are read again when the node has not been listening for a while", async () => {
    const before = api.context.live.mark();
    const connected = await watch("ben", before);
    await database.sql`select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and query ilike 'listen%'`;
    await hasHeard(connected);
    await hasHeard(await watch("ben", before));
  });

  test("a change whose look-up failed reaches its pages later, and the others are left alone", async () => {
    const { live } = api.context;
    const request = await api.start(await api.publish(straight("card", userTask("read", "ana"))));
    // Changes are told in order, so a later one shows that the start has been.
    await markBeforeTaskForAna("later");
    const warned = vi.spyOn(log, "warn").mockImplementation(() => {});
    onTestFinished(() => warned.mockRestore());
    const [ana, ben] = [await watch("ana", live.mark()), await watch("ben", live.mark())];
    await database.sql`alter table participant rename to away`;
    try {
      live.announce(request.id);
      await expect.poll(() => warned.mock.calls.length, { timeout: 15_000 }).toBeGreaterThan(0);
    } finally {
      await database.sql`alter table away rename to participant`;
    }
    await expect.poll(() => ana.heard, { timeout: 15_000 }).toBeGreaterThan(0);
    expect(ben.heard).toBe(0);
  });

  test("a page is read again when what it missed cannot be looked up", async () => {
    const before = await markBeforeTaskForAna("note");
    await database.sql`alter table participant rename to away`;
    try {
      await hasHeard(await watch("ben", before));
    } finally {
      await database.sql`alter table away rename to participant`;
    }
  });
});
