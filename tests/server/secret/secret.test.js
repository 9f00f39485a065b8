import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { migrate } from "../../../engine/index.ts";
import { createApi } from "../../../server/api/api.ts";
import { backUp, restore } from "../../../server/backup/commands.ts";
import { createContext } from "../../../server/boot/context.ts";
import { decryptWebhook } from "../../../server/notifications/stored-webhook.ts";
import { callWebhook } from "../../../server/notifications/webhook-call.ts";
import { changeSecret } from "../../../server/secret/change.ts";
import { claimSecret, watchSecret } from "../../../server/secret/claim.ts";
import { createFirstAdmin } from "../../../server/sign-in/setup.ts";
import { signInWithPassword, viewerOf } from "../../../server/sign-in/sign-in.ts";
import { basic, password } from "../../support/api.js";
import { emptyPostgres, everyRow } from "../../support/databases.js";
import { temporaryFolder } from "../../support/folders.js";
import { straight } from "../../support/models.js";
import { cheapCost } from "../../support/passwords.js";

const [first, second] = ["the first secret, of 32 characters or more", "the second secret, of 32 characters or more"];
const endpoint = { url: "https://hooks.example.com/key-in-the-path", events: ["request.started"] };
const newcomer = { id: "nova", name: "Nova", password: "a password in a body" };
const plainDigest = (path, body) =>
  createHash("sha256")
    .update(JSON.stringify([`/api/v1${path}`, {}]))
    .update(JSON.stringify(body))
    .digest("base64url");
const secretIn = ({ dataDir }) => join(dataDir, "secret");

/** An empty database, with the settings of a node that has a data folder of its own. */
async function place(secret) {
  const database = await emptyPostgres();
  onTestFinished(database.close);
  return { database, sql: database.sql, databaseUrl: database.url, dataDir: temporaryFolder(), secret };
}

/** As a node starts, and then answers the admin. */
async function start(settings) {
  const { database, sql } = settings;
  await migrate(sql);
  const secret = await claimSecret(sql, settings);
  const context = createContext({ database, secret, passwordCost: cheapCost, allowedHosts: ["hooks.example.com:443"] });
  context.live.close();
  await createFirstAdmin(context, { id: "admin", name: "Admin", password });
  const api = createApi(context);
  async function call(path, body, key) {
    const headers = { authorization: basic("admin"), ...(key && { "idempotency-key": key }) };
    const sent = typeof body === "string" ? body : JSON.stringify(body);
    return (await api.request(`/api/v1${path}`, { method: body ? "POST" : "GET", body: sent, headers })).json();
  }
  return { context, secret, call };
}

/** With a sealed request, a webhook, a sign-in and two receipts. */
async function used(settings) {
  const node = await start(settings);
  await node.call("/processes", straight("done"));
  await node.call("/requests", { process: "done" });
  await node.call("/users", newcomer, "person");
  return {
    ...node,
    webhook: await node.call("/webhooks", endpoint, "hook"),
    key: (await node.call("/evidence-key")).key,
    signIn: await signInWithPassword(node.context, "admin", password),
  };
}

function expectNoSecrets(text, { secret, webhook }) {
  const secrets = [secret, webhook.secret, "key-in-the-path", plainDigest("/users", newcomer)];
  expect(secrets.filter((each) => text.includes(each))).toEqual([]);
}

describe.runIf(inject("postgresUrl"))("on PostgreSQL", () => {
  test("of two nodes that would each generate a secret one starts, and the other is told what it needs", async () => {
    const one = await place();
    await migrate(one.sql);
    const nodes = [one, { ...one, dataDir: temporaryFolder() }];
    const results = await Promise.allSettled(nodes.map((node) => claimSecret(one.sql, node)));
    const { value: secret } = results.find(({ value }) => value);
    expect(results.find(({ reason }) => reason).reason.message).toContain("this node has none");
    expect(nodes.filter((node) => existsSync(secretIn(node)))).toHaveLength(1);
    await expect(claimSecret(one.sql, { ...one, secret: second })).rejects.toThrow("is not this database's secret");
    expect(await claimSecret(one.sql, { dataDir: temporaryFolder(), secret })).toBe(secret);
  });

  test("a backup holds no secret, key or plain hash of a password, and with the secret brings back all but sign-ins", async () => {
    const [source, target, file] = [await place(), await place(), join(temporaryFolder(), "backup.gz")];
    const before = await used(source);
    await backUp(source, file);
    expectNoSecrets(gunzipSync(readFileSync(file)).toString(), before);

    expect(await restore(target, file)).toMatchObject({ secret: "to-copy-or-make" });
    writeFileSync(secretIn(target), before.secret);
    const { call, context } = await start(target);
    expect(await call("/evidence-key")).toEqual({ key: before.key, formerKeys: [] });
    expect(await call("/webhooks", endpoint, "hook")).toEqual(before.webhook);
    expect(await call("/users", { ...newcomer, name: "Other" }, "person")).toMatchObject({ status: 409 });
    expect(await viewerOf(context, before.signIn)).toBeUndefined();
    await expect(start({ ...target, dataDir: temporaryFolder() })).rejects.toThrow("this node has none");
  });

  test("a restore whose generated secret is gone starts with a new one, and can still go back to the old", async () => {
    const [source, target, file] = [await place(), await place(), join(temporaryFolder(), "backup.gz")];
    const before = await used(source);
    await backUp(source, file);
    await restore(target, file);
    await expect(start({ ...target, secret: second })).rejects.toThrow("change-secret");
    const { call, context } = await start(target);
    expect((await call("/evidence-key")).formerKeys).toEqual([before.key]);
    expect((await call("/webhooks")).items).toMatchObject([{ url: "https://hooks.example.com" }]);
    await expect(callWebhook(context, { lane: before.webhook.id })).rejects.toThrow("add it again");

    const found = { ...target, secret: before.secret };
    expect(await changeSecret(target.sql, found)).toEqual({ key: before.key, lostWebhooks: 0 });
    expect((await (await start(found)).call("/webhooks")).items).toMatchObject([endpoint]);
  });

  test("a secret that was set is never made up after a restore, until the command says that it is lost", async () => {
    const [source, target, file] = [await place(first), await place(), join(temporaryFolder(), "backup.gz")];
    const before = await used(source);
    await backUp(source, file);
    expect(await restore(target, file)).toMatchObject({ secret: "other" });
    await expect(start(target)).rejects.toThrow("change-secret");
    expect(await changeSecret(target.sql, target, () => undefined)).toMatchObject({ lostWebhooks: 1 });
    expect((await (await start(target)).call("/evidence-key")).formerKeys).toEqual([before.key]);
  });

  test.each([
    ["generated", undefined, undefined],
    ["set", first, second],
  ])(
    "a change of a %s secret keeps webhooks and old keys, ends sign-ins, and lets no repeat act",
    async (_, old, secret) => {
      const source = await place(old);
      const before = await used(source);
      const rotated = await before.call(`/webhooks/${before.webhook.id}/rotate-secret`, {});
      const outdated = vi.fn();
      await watchSecret(source.sql, before.secret, outdated);
      const { key } = await changeSecret(source.sql, { ...source, secret }, () => old);
      await expect.poll(() => outdated.mock.calls.length).toBeGreaterThan(0);
      await expect(start({ ...source, secret: before.secret })).rejects.toThrow("is not this database's secret");

      const { call, context } = await start({ ...source, secret });
      expect(await call("/evidence-key")).toEqual({ key, formerKeys: [before.key] });
      expect(await call("/webhooks", endpoint, "hook")).toMatchObject({
        status: 409,
        detail: expect.stringContaining("was carried out"),
      });
      expect((await call("/webhooks")).items).toMatchObject([endpoint]);
      expect(decryptWebhook(context.settings.secret, await context.prisma.webhook.findFirst())).toMatchObject({
        secret: rotated.secret,
        formerSecrets: [before.webhook.secret],
      });
      expect(await viewerOf(context, before.signIn)).toBeUndefined();
      expect(await context.prisma.auditEntry.count({ where: { action: "server.secret-changed" } })).toBe(1);

      await source.sql`update installation set former_keys = former_keys || '{a forger}'`;
      expect((await call("/evidence-key")).formerKeys).toEqual([]);
    },
  );

  test("a change needs another secret, and the right former one", async () => {
    const source = await place(first);
    await start(source);
    await expect(changeSecret(source.sql, source)).rejects.toThrow("Set it to the new one");
    await expect(changeSecret(source.sql, { ...source, secret: second }, () => "a slip")).rejects.toThrow(
      "That is not",
    );
    await start(source);
  });

  test("the first start protects what an earlier version stored in the clear, and repeats still get their answers", async () => {
    const source = await place(first);
    const before = await used(source);
    const { sql } = source;
    await sql`delete from installation`;
    await sql`update webhook set url = ${endpoint.url}, secret = ${before.webhook.secret}`;
    await sql`update receipt set fingerprint = ${plainDigest("/users", newcomer)} where key = 'person'`;
    await sql`update receipt set fingerprint = ${plainDigest("/webhooks", endpoint)}, body = ${JSON.stringify(before.webhook)} where key = 'hook'`;
    await sql`insert into receipt (person_id, key, fingerprint, status, body) select 'admin', each, 'plain', 200, '{}' from generate_series(1, 1001) each`;

    const { call } = await start(source);
    expectNoSecrets(JSON.stringify(await everyRow(source)), before);
    expect(await sql`select from receipt where fingerprint = 'plain'`).toHaveLength(0);
    expect(await call("/users", newcomer, "person")).toMatchObject({ id: "nova" });
    expect(await call("/webhooks", endpoint, "hook")).toEqual(before.webhook);
    expect((await call("/webhooks")).items).toMatchObject([endpoint]);
  });
});
