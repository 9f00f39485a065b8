import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { checks, structureChecks } from "../../engine/compile/checks/index.ts";

test("every file in engine/compile/checks is registered, under its own name", () => {
  const files = readdirSync("engine/compile/checks").filter((name) => name !== "index.ts");
  const registered = [...structureChecks, ...checks].map(
    ({ name }) => `${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}.ts`,
  );
  expect(registered.sort()).toEqual(files.sort());
});
