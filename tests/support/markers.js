import {
  bpmn,
  chain,
  element,
  end,
  exclusive,
  flow,
  form,
  policy,
  serviceTask,
  start,
  step,
  stepSettings,
} from "./models.js";

/** Each is planted in one kind of place that members must not see. */
export const markers = {
  field: "QZHIDDENFIELD",
  file: "QZHIDDENFILE",
  variable: "QZINTERNAL",
  script: "QZSCRIPT",
  condition: "73519642",
};

/** The kinds of marker that these answers hold. */
export function markersIn(...answers) {
  const readable = (_, value) => {
    if (value?.type === "Buffer") return Buffer.from(value.data).toString();
    if (value instanceof Uint8Array) return Buffer.from(value).toString();
    return typeof value === "bigint" ? String(value) : value instanceof Map ? [...value] : value;
  };
  const text = JSON.stringify(answers, readable);
  return Object.keys(markers).filter((kind) => text.includes(markers[kind]));
}

const shape = (id, index) =>
  `<di:BPMNShape id="${id}_di" bpmnElement="${id}"><dc:Bounds x="${150 * index}" y="0" width="100" height="80"/></di:BPMNShape>`;

/** `users` vote, and do not see `salary` or `payslip`. The script makes the internal variable, whose value its source lacks. */
export function markedModel(key) {
  const hidden = stepSettings({ fields: ["salary", "payslip"].map((name) => ({ name, access: "hidden" })) });
  const source = `const key = "${markers.script}"; execution.setVariable("budget", "${markers.variable.toLowerCase()}".toUpperCase());`;
  const drawing = `<di:BPMNDiagram xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC">
    <di:BPMNPlane bpmnElement="${key}">${["start", "look", "vote", "size", "end"].map(shape).join("")}</di:BPMNPlane></di:BPMNDiagram>`;
  return bpmn(
    key,
    start(
      form({ name: "users", type: "people" }, { name: "salary", type: "text" }, { name: "payslip", type: "files" }),
    ),
    element("scriptTask", { id: "look", scriptFormat: "javascript" }, element("script", {}, source)),
    serviceTask("copy", "${salary}", { "flowable:resultVariable": "copied" }),
    step("vote", [policy("all-pass"), hidden], { name: "Hire at ${salary}" }),
    [exclusive("size", "size-end"), end(), end("large"), chain("start", "look", "copy", "vote", "size", "end")],
    flow("size", "large", `\${users.size() > ${markers.condition}}`),
  )
    .replace("<startEvent", '<startEvent countersign:titleField="salary" countersign:summaryFields="salary users"')
    .replace("</definitions>", `${drawing}</definitions>`);
}
