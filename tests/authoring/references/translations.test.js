import { expect, test } from "vitest";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { translationsIn, withGlossary } from "../../../authoring/edits/translations.ts";
import { withRenamed } from "../../../authoring/references/fields.ts";
import { designOf, text } from "../cards/support.js";

const kind = text("kind", { label: "Kind", hint: "Which", type: "choice", options: [{ value: "a", label: "Taxi" }] });
const fields = [text("items", { label: "Items", type: "lines", columns: [kind] }), text("items2", { label: "Spare" })];
const glossary = new Map(Object.entries({ Items: "明细", Kind: "类别", Which: "哪种", Taxi: "出租车", Spare: "备用" }));
const xml = withGlossary(writeDesign(designOf("claim", { fields })), "zh-CN", glossary);

const reworded = (file) => file.replace(/("(?:label|hint)": ?")/g, "$1New ");

test.for([[["items"]], [["items", "kind"]], [["items", "kind", "a"]]])(
  "translations outlive a new name for %j together with new wording, in either order",
  ([path]) => {
    for (const file of [reworded(withRenamed(xml, path, "fresh")), withRenamed(reworded(xml), path, "fresh")]) {
      expect(file).toContain('"fresh"');
      const translated = translationsIn(file)
        .wordings("zh-CN")
        .filter(({ translation }) => translation);
      expect(translated.map(({ text, translation }) => [text, translation])).toEqual(
        [...glossary].map(([original, translation]) => [`New ${original}`, translation]),
      );
    }
  },
);
