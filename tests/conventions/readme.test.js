import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readmeCommands } from "../support/readme.js";

test("each command of the README is run by a test, or is the one that CI runs them with", () => {
  const specs = readdirSync("tests", { recursive: true }).filter((file) => file.endsWith(".spec.js"));
  const run = specs.flatMap((file) =>
    [...readFileSync(`tests/${file}`, "utf8").matchAll(/fromReadme\("(.+?)"\)/g)].map(([, command]) => command),
  );
  const [, inCi] = /else (npm .+?);/.exec(readFileSync(".ci/run", "utf8"));
  expect(new Set([...run, inCi])).toEqual(new Set(readmeCommands().keys()));
});
