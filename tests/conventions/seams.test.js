import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ownSettings } from "../../authoring/cards/form.ts";
import { allTypes, computedTypes, declaredTypes } from "../../engine/forms/types/index.ts";
import { builtInPolicies } from "../../engine/policies/built-in/index.ts";
import { messages } from "../../messages/index.ts";

const namesIn = (folder) =>
  readdirSync(folder)
    .map((file) => file.replace(/\.ts$/, ""))
    .filter((name) => name !== "index")
    .sort();

/** What a pattern's group matches, in all the source under a folder. */
function foundIn(folder, pattern) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const found = files.flatMap((name) => [...readFileSync(`${folder}/${name}`, "utf8").matchAll(pattern)]);
  expect(found).not.toEqual([]);
  return found.map(([, match]) => match);
}

test("every field type and every built-in policy is registered, under its file's name", () => {
  expect(Object.keys(allTypes).sort()).toEqual(namesIn("engine/forms/types"));
  expect(builtInPolicies.map(({ name }) => name).sort()).toEqual(namesIn("engine/policies/built-in"));
});

describe.each(Object.entries(messages))("in %s", (locale, all) => {
  const isMissing = (key) => typeof key.split(".").reduce((tree, part) => tree?.[part], all) !== "string";

  test("every field type has its messages", () => {
    const keys = [
      ...Object.keys(declaredTypes).map((type) => `builder.form.types.${type}`),
      ...Object.keys(allTypes).flatMap((type) => (type in computedTypes ? [] : `compare.types.${type}`)),
      ...ownSettings.map((setting) => `compare.field.${setting}`),
      ...foundIn("engine/forms", /new Problem\(\s*"([^"]+)"/g).map((code) => `fieldProblems.${code}`),
    ];
    expect(keys.filter(isMissing)).toEqual([]);
  });

  test("every built-in policy has its messages", () => {
    const keys = [
      ...builtInPolicies.flatMap(({ name }) =>
        ["rules", "policy.sentences", "builder.sentences"].map((place) => `${place}.${name}`),
      ),
      ...foundIn("engine/policies", /\bkey: "([^"]+)"/g).map((key) => `tally.phrases.${key}`),
    ];
    expect(keys.filter(isMissing)).toEqual([]);
    expect(builtInPolicies.filter(({ title, description }) => !title[locale] || !description[locale])).toEqual([]);
  });
});
