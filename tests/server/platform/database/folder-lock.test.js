import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { lockFolder } from "../../../../server/platform/database/folder-lock.ts";
import { temporaryFolder } from "../../../support/folders.js";

test("a folder takes one holder at a time, by any path, however long", async () => {
  const parent = temporaryFolder();
  const folder = join(parent, "long name ".repeat(20));
  mkdirSync(folder);
  symlinkSync(folder, join(parent, "link"));
  const unlock = await lockFolder(folder);
  await expect(lockFolder(folder)).rejects.toThrow(/in use/);
  await expect(lockFolder(join(parent, "link"))).rejects.toThrow(/in use/);
  await unlock();
  await (await lockFolder(folder))();
});

test("of simultaneous starts, no two get the folder", async () => {
  const folder = temporaryFolder();
  const attempts = await Promise.allSettled([1, 2, 3, 4, 5, 6].map(() => lockFolder(folder)));
  const unlocks = attempts.flatMap(({ value }) => value ?? []);
  expect(unlocks.length).toBeLessThan(2);
  for (const { reason } of attempts.filter((each) => each.reason)) expect(reason.message).toMatch(/in use/);
  for (const unlock of unlocks) await unlock();
  await (await lockFolder(folder))();
});

test("another process's lock holds until that process is killed", async () => {
  const folder = temporaryFolder();
  const contents = `import { lockFolder } from "./server/platform/database/folder-lock.ts";
    await lockFolder(process.argv[1]);
    console.log("locked");
    process.stdin.resume();`;
  const bundle = buildSync({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    write: false,
    platform: "node",
    format: "esm",
  });
  const holder = spawn(process.execPath, ["--input-type=module", "-e", bundle.outputFiles[0].text, folder]);
  onTestFinished(() => holder.kill());
  await once(holder.stdout, "data");
  await expect(lockFolder(folder)).rejects.toThrow(/in use/);

  holder.kill("SIGKILL");
  await once(holder, "exit");
  await (await lockFolder(folder))();
});
