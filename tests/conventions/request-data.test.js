import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";

const sources = ["engine", "server", "app"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name).replaceAll(sep, "/")))
  .filter((file) => /\.tsx?$/.test(file) && !file.includes("/generated/"))
  .map((file) => ({ file, text: readFileSync(file, "utf8") }));

const engineTables =
  "instance|task|round|seat|variable|event|history|revision|participant|admission|job|external_?task|subscription|called_?instance|component_?run";

// /engine-rest admits only those who see every variable, and gives them as they are stored.
test.each([
  ["reads the state document in SQL", /\bstate ?(->|#>|@>|@\?|\? ')|jsonb_\w+\(\w*\.?state\b/, ["engine/store/"]],
  [
    "writes the engine's tables",
    new RegExp(
      `(update|insert into|delete from) (${engineTables})\\b(?! ?[.:,])|\\.(${engineTables})\\.(create|update|upsert|delete)`,
      "i",
    ),
    ["engine/"],
  ],
  [
    "reads a request's values",
    /(from|join) (variable|revision)\b|prisma\.(variable|revision)\b|engine\.(view|excerpt|request|requestWithModels|revisions|history)\(/,
    ["engine/", "server/requests/projection.ts", "server/api/engine-rest/"],
  ],
])("only its owner %s", (_, pattern, owners) => {
  const files = sources.filter(({ text }) => pattern.test(text)).map(({ file }) => file);
  for (const owner of owners)
    expect(
      files.some((file) => file.startsWith(owner)),
      owner,
    ).toBe(true);
  expect(files.filter((file) => !owners.some((owner) => file.startsWith(owner)))).toEqual([]);
});
