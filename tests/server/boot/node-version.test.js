import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

function checkAs(version) {
  const program = `Object.defineProperty(process.versions, "node", { value: "${version}" }); import("./bin/node-version.mjs")`;
  return spawnSync(process.execPath, ["-e", program], { encoding: "utf8" });
}

test("the versions of Node.js that are admitted are Prisma's", () => {
  const rangeOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8")).engines.node;
  expect(rangeOf(".")).toBe(rangeOf("node_modules/@prisma/client"));
  const versions = ["20.18.3", "20.19.0", "21.7.3", "22.11.0", "22.12.0", "23.11.1", "24.0.0"];
  expect(versions.filter((version) => checkAs(version).status === 0)).toEqual(["20.19.0", "22.12.0", "24.0.0"]);
  expect(checkAs("23.11.1").stderr).toContain("24 or newer");
});
