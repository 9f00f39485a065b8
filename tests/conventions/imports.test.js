import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** Each import under a folder, types included, with the top folder or the package that it reaches. */
function importsUnder(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  return files.flatMap((name) => {
    const file = join(folder, name);
    const found = readFileSync(file, "utf8").matchAll(/\b(?:from|import|require)\s*\(?\s*["']([^"'\s]+)["']/g);
    return [...found].map(([, specifier]) => {
      const path = specifier.startsWith(".") ? join(dirname(file), specifier) : join(specifier.replace(/^@\//, ""));
      return { file, reaches: path.split(sep)[0] };
    });
  });
}

test.each([
  ["engine", "postgres", /^(server|app|components|messages|next(-.*)?|react(-.*)?|@mantine|@prisma|hono)$/],
  ["server", "engine", /^(app|components|react(-.*)?|@mantine)$/],
])("imports point one way: %s", (folder, expected, forbidden) => {
  const imports = importsUnder(folder);
  expect(imports.map(({ reaches }) => reaches)).toContain(expected);
  expect(imports.filter(({ reaches }) => forbidden.test(reaches))).toEqual([]);
});
