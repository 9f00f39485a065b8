import { expect, test } from "vitest";
import {
  bpmn,
  chain,
  definitions,
  element,
  extensions,
  flow,
  start,
  straight,
  userTask,
} from "../../support/models.js";
import { errorsIn, inGbk, lineOf, read } from "../../support/reading.js";

const plain = straight("leave", userTask("check", "ana", { name: "审批" }));
const checkIn = (file) => read(file).processes[0].model.nodes.get("check");
const inUtf16 = (xml) => Buffer.from(`\uFEFF${xml.replace("UTF-8", "UTF-16")}`, "utf16le");

test.each([
  ["a BOM", `\uFEFF${plain}`],
  ["CRLF", plain.replaceAll("\n", "\r\n")],
  ["UTF-16, little-endian", inUtf16(plain)],
  ["UTF-16, big-endian", inUtf16(plain).swap16()],
  ["a declared GBK encoding", inGbk(plain)],
  ["no declaration", plain.replace(/<\?.*\?>/, "")],
  ["character references", plain.replace("审批", "&#x5BA1;&#25209;")],
])("a file with %s reads the same", (_, file) => {
  expect(read(file).findings).toEqual([]);
  expect(checkIn(file)).toMatchObject({ name: "审批", line: lineOf(plain, "<userTask") });
});

test("GBK that claims to be UTF-8 is refused at its line, not garbled", () => {
  const file = Buffer.from(inGbk(plain).toString("latin1").replace("GBK", "UTF-8"), "latin1");
  expect(errorsIn(file)).toMatchObject([{ rule: "wrong-encoding", line: lineOf(plain, "审批") }]);
});

test("a file cut at any byte is called truncated, at its last line", () => {
  const bytes = Buffer.from(plain.trimEnd());
  for (let length = bytes.indexOf(" xmlns"); length < bytes.length; length++) {
    const cut = bytes.subarray(0, length);
    const line = cut.toString().trimEnd().split("\n").length;
    expect(errorsIn(cut), `${length} bytes`).toMatchObject([{ rule: "truncated-xml", line }]);
  }
});

test.each([
  ["nothing", "", "not-xml"],
  ["JSON", '{"process": 1}', "not-xml"],
  ["a picture", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff]), "not-xml"],
  ["a web page", "<html><body>Sign in</body></html>", "not-bpmn"],
  ["another standard's definitions", '<definitions xmlns="urn:other"><process id="a" /></definitions>', "not-bpmn"],
  ["no process", definitions(), "no-process"],
  ["endless nesting", definitions("<a>".repeat(5000) + "</a>".repeat(5000)), "malformed-xml"],
])("a file that holds %s is refused", (_, file, rule) => {
  expect(errorsIn(file)).toMatchObject([{ rule }]);
});

test.each([
  ["a wrong closing tag", plain.replace("</process>", "</prozess>"), "</prozess>"],
  ["an undeclared prefix", plain.replace("flowable:assignee", "mine:assignee"), "mine:"],
  [
    "an entity of its own",
    plain.replace("?>", '?><!DOCTYPE definitions [<!ENTITY x "y">]>').replace("审批", "&x;"),
    "&x;",
  ],
  ["a second root", `${plain}<again />`, "<again"],
])("%s is refused at its line", (_, file, place) => {
  expect(errorsIn(file)).toMatchObject([{ rule: "malformed-xml", line: lineOf(file, place) }]);
});

test.each([
  [
    "duplicate-id",
    "check",
    straight("a", userTask("check", "ana")).replace("</process>", '<task id="check" />$&'),
    "<task",
  ],
  ["broken-reference", "start-gone", bpmn("a", start(), flow("start", "gone")), "<sequenceFlow"],
  ["broken-reference", "check", straight("a", userTask("check", "ana", { default: "gone" })), "<userTask"],
  ["invalid-expression", "check", straight("a", userTask("check", "${boss")), "<userTask"],
  ["start-event", "a", bpmn("a", userTask("check", "ana")), "<process"],
])("%s is reported for %s, with its line", (rule, elementId, file, place) => {
  const line = lineOf(file, place);
  const message = expect.stringContaining(`Line ${line}, "${elementId}"`);
  expect(errorsIn(file)).toMatchObject([{ rule, elementId, line, message }]);
});

test.each([
  ["adHocSubProcess", element("adHocSubProcess", { id: "odd" })],
  [
    "several definitions",
    element("endEvent", { id: "odd" }, element("terminateEventDefinition") + element("cancelEventDefinition")),
  ],
  ["starts a process", element("eventBasedGateway", { id: "odd", instantiate: true })],
  ["caseRef", element("callActivity", { id: "odd", "camunda:caseRef": "claim" })],
  ["mapException", userTask("odd", "ana", {}, extensions(element("flowable:mapException")))],
])("%s is refused by name, not skipped", (name, xml) => {
  const file = bpmn("a", start(), xml, chain("start", "odd"));
  expect(errorsIn(file)).toMatchObject([
    { rule: "unsupported", elementId: "odd", line: lineOf(file, 'id="odd"'), message: expect.stringContaining(name) },
  ]);
});

test("a namespace is known by its URI, whatever its prefix", () => {
  const renamed = plain.replaceAll("flowable:", "x:").replace("xmlns:flowable", "xmlns:x");
  expect(checkIn(renamed).assignee.source).toBe("ana");
  expect(checkIn(plain.replace("http://flowable.org/bpmn", "urn:impostor")).assignee).toBeUndefined();
});

test("text that looks like a number, or like an entity inside CDATA, stays as written", () => {
  const documented = (text) => checkIn(straight("a", userTask("check", "ana", {}, element("documentation", {}, text))));
  expect(documented("007").documentation).toBe("007");
  expect(documented("&amp;lt; <![CDATA[&lt; 1.10]]>").documentation).toBe("&lt; &lt; 1.10");
});
