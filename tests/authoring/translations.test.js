import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readDesign } from "../../authoring/cards/read/read.ts";
import { templateRoles } from "../../authoring/cards/templates.ts";
import { designIn } from "../../authoring/cards/translated.ts";
import { writeDesign } from "../../authoring/cards/write/write.ts";
import { translationsIn, withGlossary } from "../../authoring/edits/translations.ts";
import { withRenamed } from "../../authoring/references/fields.ts";
import { modelIn } from "../../engine/model/translated.ts";
import { messages } from "../../messages/index.ts";
import { exampleIn } from "../../server/boot/demo/examples.ts";
import { read } from "../support/reading.js";
import { template } from "./cards/support.js";

const other = { en: "zh-CN", "zh-CN": "en" };
const wordsIn = (language) => messages[language].builder.words;

function bilingual(name, own = "en") {
  const glossary = Object.entries(wordsIn(own)).map(([word, text]) => [text, wordsIn(other[own])[word]]);
  return withGlossary(writeDesign(template(name, own)), other[own], new Map(glossary));
}

const leftToDo = (xml, language) =>
  translationsIn(xml)
    .wordings(language)
    .filter(({ translation, was }) => !translation || was)
    .map(({ text }) => text);

test("every template and example is whole in both languages, whichever it is written in", async () => {
  for (const own of ["en", "zh-CN"]) {
    const templates = Object.keys(templateRoles).map((name) => bilingual(name, own));
    const examples = await Promise.all(readdirSync("examples/processes").map((name) => exampleIn(own, name)));
    expect([...templates, ...examples].flatMap((xml) => leftToDo(xml, other[own]))).toEqual([]);
  }
});

test("translations outlive the cards' rewriting, a new variable name and a new wording", () => {
  const rewritten = writeDesign(readDesign(bilingual("leave")).design);
  const renamed = withRenamed(rewritten, ["leaveType"], "kind");
  expect(renamed).toContain('"name":"kind"');
  expect(leftToDo(renamed, "zh-CN")).toEqual([]);

  const reworded = rewritten.replace('"label":"Sick leave"', '"label":"Illness"');
  expect(translationsIn(reworded).wordings("zh-CN")).toContainEqual(
    expect.objectContaining({ text: "Illness", translation: "病假", was: "Sick leave" }),
  );
});

test("a branch that is named by its condition is translated word by word, and keeps its signs", () => {
  const xml = bilingual("leave");
  const names = (model) => model.flows.flatMap(({ name }) => name ?? []);
  const [{ model }] = read(xml).processes;
  expect([names(modelIn(model, "zh-CN")), names(model)]).toEqual([["请假日期 > 5"], ["Dates > 5"]]);
  expect(designIn(readDesign(xml).design, "zh-CN")).toMatchObject({
    name: "请假",
    cards: [{ name: "直属上级" }, {}, {}],
  });
});

test("an edit leaves the rest of a file as it was, and any text stays text", () => {
  const xml = readFileSync("examples/processes/leave.bpmn", "utf8");
  const odd = '</countersign:translations> & "${x}" ]]>';
  const edited = withGlossary(xml, "zh-CN", new Map([["Leave", odd]]));
  const without = (file) => translationsIn(file).with("zh-CN", []);
  expect(without(edited)).toBe(without(xml));
  expect(read(edited).processes[0].model.translations).toEqual({ "zh-CN": { Leave: odd } });
});
