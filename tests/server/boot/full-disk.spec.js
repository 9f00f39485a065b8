import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { dataFolder, serverUrl, startApp } from "../../support/app.js";
import { straight, userTask } from "../../support/models.js";
import { password } from "../../support/passwords.js";
import { dropDatabase, serverAccount, withConnection } from "../../support/postgres.js";

const asRoot = (...command) => (process.getuid?.() === 0 ? command : ["sudo", "-n", ...command]);

/** Runs `work` on a small disk of its own, or skips the test. */
async function onSmallDisk(work) {
  const disk = dataFolder();
  const [mount, ...options] = asRoot("mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", disk);
  const isMounted = spawnSync(mount, options).status === 0;
  if (!isMounted) console.warn("SKIPPED: the tests of a full disk, which need the right to mount a tmpfs.");
  test.skip(!isMounted, "It needs the right to mount a tmpfs.");
  const filler = join(disk, "filler");
  const fill = (megabytesLeft) => {
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(filler, Buffer.alloc(bavail * bsize - Math.round(megabytesLeft * 2 ** 20)));
  };
  try {
    await work({ disk, fill, makeRoom: () => rmSync(filler) });
  } finally {
    const [umount, ...rest] = asRoot("umount", "--lazy", disk);
    execFileSync(umount, rest);
  }
}

async function upload({ url }) {
  const response = await fetch(`${url}/api/v1/files?name=scan.bin`, {
    method: "POST",
    body: randomBytes(9 * 2 ** 20),
    headers: { authorization: `Basic ${btoa(`admin:${password}`)}`, "content-type": "application/octet-stream" },
  });
  await response.arrayBuffer();
  return response.status;
}

async function startRequest(app) {
  await app.ok("POST", "/processes", straight("note", userTask("read", "admin")));
  return app.ok("POST", "/requests", { process: "note" });
}

test("on a full disk the embedded database answers 503, says why and exits, and has lost nothing", () =>
  onSmallDisk(async ({ disk, fill, makeRoom }) => {
    cpSync(process.env.TEST_EMBEDDED_TEMPLATE, join(disk, "database"), { recursive: true });
    const settings = { COUNTERSIGN_DATA_DIR: disk };
    const app = await startApp(settings);
    let request;
    let code;
    try {
      request = await startRequest(app);
      // Too little for the log's next file of 16 MB. A table that cannot grow would only fail its statement.
      fill(15.9);
      if ((await upload(app)) !== 503) expect(await upload(app)).toBe(503);
      await expect.poll(app.output).toContain('"msg":"Stopped"');
      expect(app.output()).toMatch(/The embedded database has stopped: .*No space left on device/);
    } finally {
      code = await app.stop();
    }
    expect(code).toBe(1);

    makeRoom();
    const again = await startApp(settings);
    try {
      await again.ok("POST", `/tasks/${request.tasks[0].id}/complete`, {});
      expect(await upload(again)).toBe(201);
    } finally {
      await again.stop();
    }
  }));

test("while a server's disk is full a write gets 503 and a log line, and works again once there is room", async () => {
  test.skip(!serverUrl, "It needs a PostgreSQL server.");
  await onSmallDisk(async ({ disk, fill, makeRoom }) => {
    const name = `small_${randomBytes(4).toString("hex")}`;
    const { uid, gid } = serverAccount() ?? { uid: process.getuid(), gid: process.getgid() };
    const [chown, ...rest] = asRoot("chown", `${uid}:${gid}`, disk);
    execFileSync(chown, rest);
    const run = (statement) => withConnection(serverUrl, (sql) => sql.unsafe(statement));
    await run(`create tablespace ${name} location '${disk}'`);
    await run(`create database ${name} template migrated tablespace ${name}`);
    const DATABASE_URL = new URL(name, serverUrl).href;
    const app = await startApp({ DATABASE_URL });
    try {
      const request = await startRequest(app);
      fill(1);
      expect(await upload(app)).toBe(503);
      await expect.poll(app.output).toContain("No space left on device");
      await app.ok("GET", `/requests/${request.id}`);
      makeRoom();
      expect(await upload(app)).toBe(201);
    } finally {
      await app.stop();
      await dropDatabase(DATABASE_URL);
      await run(`drop tablespace ${name}`);
    }
  });
});
