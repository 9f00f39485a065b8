import { BpmnModdle } from "bpmn-moddle";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readDesign } from "../../../authoring/cards/read/read.ts";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { withPolicy } from "../../../authoring/edits/policy.ts";
import { withStepSettings } from "../../../authoring/edits/step-settings.ts";
import { asPart, asXml, extensionFor } from "../../../components/editor/canvas/extensions.ts";
import {
  callRejectionCodec,
  endOutcomes,
  outcomeCodec,
  repeatableCodec,
  summaryFieldsCodec,
  titleFieldCodec,
} from "../../../engine/model/extensions/attributes.ts";
import { extensionsIn, jsonIn } from "../../../engine/model/extensions/codec.ts";
import { formCodec } from "../../../engine/model/extensions/form.ts";
import { blockCodec, componentCodec, logicFlowCodec } from "../../../engine/model/extensions/logic.ts";
import { approversCodec, copyCodec } from "../../../engine/model/extensions/people.ts";
import { defaultRoutes, policyCodec } from "../../../engine/model/extensions/policy.ts";
import { showCodec } from "../../../engine/model/extensions/show.ts";
import { stepCodec } from "../../../engine/model/extensions/step.ts";
import { translationsCodec } from "../../../engine/model/extensions/translations.ts";
import { defaultStepSettings } from "../../../engine/model/step-settings.ts";
import { parseXmlText } from "../../../engine/xml/document.ts";
import { documentOf, element, extensionElements, inline } from "../../../engine/xml/markup.ts";
import { namespaces } from "../../../engine/xml/namespaces.ts";
import { text } from "../../authoring/cards/random-designs.js";
import { straight, userTask } from "../../support/models.js";
import { read } from "../../support/reading.js";

const seeded = { seed: 20_300_107, numRuns: 40 };
const record = (shape, requiredKeys) => fc.record(shape, { requiredKeys, noNullPrototype: true });
const few = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const one = fc.constantFrom;

const sources = few(
  fc.oneof(
    record({ kind: one("person", "group", "field"), id: text }),
    record({ kind: one("manager", "department-head", "chosen") }),
    record({ kind: one("managers"), levels: fc.integer({ min: 1, max: 20 }) }),
  ),
);
const rules = fc.oneof(
  record({ policy: one("all-pass"), settings: one({}) }),
  record({ policy: one("designated"), settings: record({ people: text.map((person) => [person]) }) }),
);
const routes = fc.oneof(
  one(defaultRoutes),
  text.map((name) => ({ accept: `${name}+`, reject: `${name}-` })),
);
const policies = fc
  .tuple(rules, routes, fc.boolean())
  .map(([rule, route, rejectionEndsRequest]) => ({ ...rule, ...route, rejectionEndsRequest }));
const deadline = record({ due: one({ hours: 4 }), reminders: one([], [1]), whenDue: one({ kind: "escalate" }) });
const steps = record({ veto: few(text), keepsVotes: fc.boolean(), guards: one([]), deadline }, []).map((written) => ({
  ...defaultStepSettings,
  ...written,
}));
const pairs = few(record({ name: text, value: text }));
const timeoutMs = fc.integer({ min: 1, max: 1000 });
const fields = few(text).map((labels) => labels.map((label, index) => ({ name: `f${index}`, label, type: "text" })));

const sourcesIn = (codec) => (list) => codec.read(list).map(({ source, fault }) => fault ?? source);
const labelled = (form) => formCodec.read(form).map(({ name, label, type }) => ({ name, label, type }));

const declarations = { xmlns: namespaces.bpmn, "xmlns:countersign": namespaces.countersign };
const fileWith = (attributes, ...extensions) =>
  element("definitions", declarations, [
    element("process", { id: "p", ...attributes }, [extensionElements(...extensions)]),
  ]);
const processIn = (xml) => parseXmlText(xml).root.children[0];
const moddle = new BpmnModdle();
const inEditor = async (xml) => (await moddle.fromXML(xml)).rootElement;

test.each([
  ["a policy", policyCodec, policies],
  ["approvers", approversCodec, sources, sourcesIn(approversCodec)],
  ["a copy", copyCodec, sources, sourcesIn(copyCodec)],
  ["a step's settings", stepCodec, steps, (written) => (written ? stepCodec.read(written) : defaultStepSettings)],
  [
    "a step's unchecked settings",
    stepCodec,
    steps,
    (written) => stepCodec.withDefaults(written ? jsonIn(written) : {}),
  ],
  ["a form", formCodec, fields, labelled],
  ["a component", componentCodec, record({ type: one("script"), source: text, inputs: pairs, outputs: pairs })],
  [
    "the list of shown variables",
    showCodec,
    fc.uniqueArray(
      record({ name: one("budget", "风险"), label: one("Left & <due>"), currency: one("EUR"), to: one("holders") }, [
        "name",
        "label",
      ]),
      { selector: ({ name }) => name, minLength: 1 },
    ),
    (written) => showCodec.read(written).variables,
  ],
  [
    "the list of translations",
    translationsCodec,
    record({ "zh-CN": few(record({ of: text, text, at: few(text) }, ["of", "text"])) }),
  ],
  ["a block", blockCodec, record({ skip: text, timeoutMs }, [])],
  ["a logic flow", logicFlowCodec, record({ transactional: fc.boolean(), outputs: few(text), timeoutMs })],
])(
  "%s is read as it was written, between files and the diagram editor",
  async (_, codec, values, decode = codec.read) => {
    const roundTrip = async (value) => {
      const markup = codec.write(value);
      const file = fileWith({}, markup);
      const inFile = (xml) => decode(extensionsIn(processIn(xml), codec)[0]);
      expect(inFile(documentOf(file))).toEqual(value);
      expect(inFile(inline(file))).toEqual(value);

      const definitions = await inEditor(documentOf(file));
      const [process] = definitions.rootElements;
      expect(decode(extensionFor(process, codec))).toEqual(value);
      if (markup) process.extensionElements.values = [asPart(moddle, markup)];
      // The editor never writes this character raw, since it marks a file in the wrong encoding.
      expect(inFile((await moddle.toXML(definitions)).xml.replaceAll("\uFFFD", "&#65533;"))).toEqual(value);
    };
    await fc.assert(fc.asyncProperty(values, roundTrip), seeded);
  },
);

test.each([
  ["outcome", outcomeCodec, fc.option(one(...endOutcomes), { nil: undefined })],
  ["titleField", titleFieldCodec, fc.option(text, { nil: undefined })],
  ["summaryFields", summaryFieldsCodec, fc.option(few(one("amount", "金额")), { nil: undefined })],
  ["repeatable", repeatableCodec, fc.boolean()],
  ["callRejection", callRejectionCodec, fc.boolean()],
])("the attribute of %s is read as it was written", async (_, codec, values) => {
  const roundTrip = async (value) => {
    const xml = documentOf(fileWith(codec.write(value)));
    expect(codec.read(processIn(xml))).toEqual(value);
    expect(codec.read(asXml((await inEditor(xml)).rootElements[0]))).toEqual(value);
  };
  await fc.assert(fc.asyncProperty(values, roundTrip), seeded);
});

test("the compiler reads what an edit wrote, and again after the cards have written it back", () => {
  const plain = Buffer.from(straight("edited", userTask("vote")));
  const stepIn = (file) => {
    const { countersign, settings, multiInstance } = read(file).processes[0].model.nodes.get("vote");
    const { rule, ...written } = countersign;
    return [{ ...written, settings: rule.settings, sequential: multiInstance?.sequential ?? false }, settings];
  };
  const roundTrip = (policy, approvers, sequential, settings) => {
    const edit = { ...policy, approvers, sequential };
    const bytes = withStepSettings(withPolicy(plain, "vote", edit), "vote", settings);
    expect(stepIn(bytes)).toEqual([edit, settings]);
    const { design, obstacles } = readDesign(Buffer.from(bytes).toString());
    // No card holds routes of a listener's own, so such a file must not open as cards.
    if (policy.accept !== defaultRoutes.accept)
      expect(obstacles.map(({ subject }) => subject)).toEqual(["accept", "reject"]);
    else expect(stepIn(writeDesign(design))).toEqual([edit, settings]);
  };
  const named = sources.map((all) => all.map((each) => (each.kind === "field" ? { kind: "manager" } : each)));
  fc.assert(fc.property(policies, named, fc.boolean(), steps, roundTrip), seeded);
});
