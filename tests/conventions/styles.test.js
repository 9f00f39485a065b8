import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("no text is sized in pixels, which a reader's default size would not reach", () => {
  const files = ["app", "components"].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).flatMap((name) => (/\.(css|tsx)$/.test(name) ? `${folder}/${name}` : [])),
  );
  const inPixels = /(font|font-size|line-height): [\d.]+px|fontSize(: |=\{?)("[\d.]+px"|\d)/g;
  const found = files.flatMap((file) =>
    (readFileSync(file, "utf8").match(inPixels) ?? []).map((each) => `${file}: ${each}`),
  );
  expect(found).toEqual([]);
});
