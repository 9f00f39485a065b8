import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useCasesByName } from "../../../../server/api/use-cases.ts";

const root = new URL("../../../../", import.meta.url);

/** Each name that a file of this folder imports from a server feature, as `[file, name]`. */
function importsIn(folder) {
  const files = readdirSync(new URL(folder, root), { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  return files.flatMap((file) => {
    const source = readFileSync(new URL(folder + file, root), "utf8");
    return [...source.matchAll(/^import \{([^}]*)\} from "(?:\.\.\/|@\/server\/)(?!.*\bengine\/).*";$/gm)].flatMap(
      ([, names]) => names.match(/\w+/g).map((name) => [folder + file, name]),
    );
  });
}

// The function behind a use case leaves its right to the declaration, so a door that called it would let anyone in.
test.for(["app/", "server/api/"])("%s reaches use cases only through their declarations", (folder) => {
  const imports = importsIn(folder);
  expect(imports).not.toEqual([]);
  expect(imports.filter(([, name]) => useCasesByName.has(name))).toEqual([]);
});
