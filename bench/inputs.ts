// Calls of any size, for each kind of input that has a limit.
import { randomBytes } from "node:crypto";
import { limits } from "../engine/base/limits.ts";

export interface Call {
  path: string;
  body: Uint8Array<ArrayBuffer>;
}

interface Input {
  name: string;
  unit: string;
  /** Ten times this is still allowed. */
  usual: number;
  tooLarge: number;
  callOf(size: number): Call;
}

const numbers = (count: number) => Array.from({ length: count }, (_, index) => index);
const call = (path: string, text: string): Call => ({ path, body: Buffer.from(text) });

/** User tasks in a row, the first of them for `assignee`. */
export function publishing(key: string, tasks: number, assignee = "clerk"): Call {
  const steps = numbers(tasks).map(
    (index) => `<userTask id="step${index + 1}" camunda:assignee="${index ? "clerk" : assignee}" />`,
  );
  const flows = numbers(tasks).map(
    (index) => `<sequenceFlow id="flow${index + 1}" sourceRef="step${index + 1}" targetRef="step${index + 2}" />`,
  );
  return model(key, `${[...steps, ...flows].join("\n")}<endEvent id="step${tasks + 1}" />`);
}

/** A process whose start leads to `step1`. */
const model = (key: string, content: string, namespaces = "") =>
  call(
    "/api/v1/processes",
    `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn"
       ${namespaces} targetNamespace="urn:example"><process id="${key}" isExecutable="true"><startEvent id="step0" />
       <sequenceFlow id="flow0" sourceRef="step0" targetRef="step1" />${content}</process></definitions>`,
  );

const conditional = (id: string, from: string, to: string, test: string) =>
  `<sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}"><conditionExpression>\${${test}}</conditionExpression></sequenceFlow>`;

const withExtensions = (markup: string) =>
  `<endEvent id="step1"><extensionElements>${markup}</extensionElements></endEvent>`;

/** A process of one step, whose assignee depends on the variable `notes`. It must be published first. */
export const notesProcess = publishing("notes", 1, "${notes.size() > 0 ? 'clerk' : 'nobody'}");

export const inputs: Input[] = [
  {
    name: "Publishing a model",
    unit: "steps",
    usual: 200,
    tooLarge: Math.ceil(limits.modelBytes / 100),
    callOf: (size) => publishing("long", size),
  },
  {
    name: "Publishing steps that go back",
    unit: "steps",
    usual: 200,
    tooLarge: Math.ceil(limits.modelBytes / 300),
    callOf(size) {
      const steps = numbers(size).map(
        (index) => `<userTask id="step${index + 1}" camunda:assignee="clerk" />
          <exclusiveGateway id="gate${index + 1}" default="on${index + 1}" />
          <sequenceFlow id="to${index + 1}" sourceRef="step${index + 1}" targetRef="gate${index + 1}" />
          <sequenceFlow id="on${index + 1}" sourceRef="gate${index + 1}" targetRef="step${index + 2}" />
          ${conditional(`back${index + 1}`, `gate${index + 1}`, "step1", "!approved")}`,
      );
      return model("back", `${steps.join("")}<endEvent id="step${size + 1}" />`);
    },
  },
  {
    name: "Publishing conditional flows",
    unit: "flows",
    usual: 2000,
    tooLarge: Math.ceil(limits.modelBytes / 100),
    callOf(size) {
      const flows = numbers(size).map((index) => conditional(`way${index}`, "step1", "end", `code == ${index}`));
      return model("fork", `<exclusiveGateway id="step1" />${flows.join("")}<endEvent id="end" />`);
    },
  },
  {
    name: "Publishing XML elements",
    unit: "elements",
    usual: 9000,
    tooLarge: 800_000,
    callOf: (size) => model("marked", withExtensions("<x:a/>".repeat(size)), 'xmlns:x="urn:example"'),
  },
  {
    name: "Publishing namespaces, with 100 elements for each",
    unit: "namespaces",
    usual: 49,
    tooLarge: limits.attributesOfElement + 1,
    callOf(size) {
      const declared = numbers(size).map((index) => `xmlns:n${index}="urn:example:${index}"`);
      return model("named", withExtensions('<x:a xmlns:x="urn:example"/>'.repeat(100 * size)), declared.join(" "));
    },
  },
  {
    name: "Publishing an expression",
    unit: "terms",
    usual: 29,
    tooLarge: limits.expressionSymbols / 2 + 1,
    callOf: (size) =>
      publishing(
        "sum",
        1,
        `\${${numbers(size)
          .map((index) => `amount${index}`)
          .join(" + ")}}`,
      ),
  },
  {
    name: "Starting with many variables",
    unit: "variables",
    usual: 100,
    tooLarge: 200_000,
    callOf(size) {
      const variables = Object.fromEntries(numbers(size).map((index) => [`field${index}`, { value: index }]));
      return call(
        "/engine-rest/process-definition/key/notes/start",
        JSON.stringify({ variables: { ...variables, notes: { value: [] } } }),
      );
    },
  },
  {
    name: "Starting with a large JSON body",
    unit: "kB",
    usual: 100,
    tooLarge: 1049,
    callOf(size) {
      // With its quotes and comma, each is 100 bytes.
      const notes = numbers(10 * size).map((index) => String(index).padEnd(97, " note"));
      return call("/api/v1/requests", JSON.stringify({ process: "notes", variables: { notes } }));
    },
  },
  {
    name: "Starting with 5,000 long numbers",
    unit: "digits each",
    usual: limits.numberDigits / 10,
    tooLarge: limits.numberDigits + 1,
    callOf: (size) =>
      call("/api/v1/requests", `{"process": "notes", "variables": {"notes": [${Array(5000).fill("7".repeat(size))}]}}`),
  },
  {
    name: "Uploading a file",
    unit: "MB",
    usual: 1,
    tooLarge: limits.fileBytes / 2 ** 20 + 1,
    callOf: (size) => ({ path: "/api/v1/files?name=sample.bin", body: randomBytes(size * 2 ** 20) }),
  },
];
