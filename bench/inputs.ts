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
  const flows = numbers(tasks + 1).map(
    (index) => `<sequenceFlow id="flow${index}" sourceRef="step${index}" targetRef="step${index + 1}" />`,
  );
  return call(
    "/api/v1/processes",
    `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn"
       targetNamespace="urn:example"><process id="${key}" isExecutable="true"><startEvent id="step0" />
       ${[...steps, ...flows].join("\n")}<endEvent id="step${tasks + 1}" /></process></definitions>`,
  );
}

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
    name: "Uploading a file",
    unit: "MB",
    usual: 1,
    tooLarge: limits.fileBytes / 2 ** 20 + 1,
    callOf: (size) => ({ path: "/api/v1/files?name=sample.bin", body: randomBytes(size * 2 ** 20) }),
  },
];
