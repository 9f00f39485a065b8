import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { checks, structureChecks } from "../../engine/model/checks/index.ts";

test("every file in engine/model/checks is registered, under its own name", () => {
  const files = readdirSync("engine/model/checks").filter((name) => name !== "index.ts");
  const registered = [...structureChecks, ...checks].map(
    ({ name }) => `${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}.ts`,
  );
  expect(registered.sort()).toEqual(files.sort());
});
