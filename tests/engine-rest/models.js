import { bpmn, chain, element, end, exclusive, flow, parallel, start, straight, userTask } from "../support/models.js";

export const external = (id, topic, attributes = {}, ...children) =>
  element("serviceTask", { id, "camunda:type": "external", "camunda:topic": topic, ...attributes }, children);

export const review = (process, attributes) => straight(process, userTask("review", "ana", attributes));

/** The external task `pay`, then the clerk's task `file`. The BPMN error `no-funds` leads to `chase`. */
export const payout = (process, topic = process) =>
  bpmn(
    process,
    start(),
    external("pay", topic),
    element(
      "boundaryEvent",
      { id: "bounced", attachedToRef: "pay" },
      element("errorEventDefinition", {
        errorRef: "no-funds",
        "camunda:errorCodeVariable": "code",
        "camunda:errorMessageVariable": "reason",
      }),
    ),
    userTask("file", "clerk"),
    userTask("chase", "clerk"),
    end(),
    chain("start", "pay", "file", "end"),
    chain("bounced", "chase", "end"),
  );

/** One of three topics, by the variable `parcels`. */
export const dispatch = (process) =>
  bpmn(
    process,
    start(),
    exclusive("size", "size-truck"),
    ["bike", "van", "truck"].map((id) => [external(id, `${process}.${id}`), flow(id, "end")]),
    end(),
    flow("start", "size"),
    flow("size", "bike", "${parcels == 1}"),
    flow("size", "van", "${parcels > 1 && parcels <= 40}"),
    flow("size", "truck"),
  );

/** These elements side by side. */
export function forked(process, ...elements) {
  const ids = elements.map((xml) => / id="([^"]+)"/.exec(xml)[1]);
  const paths = ids.map((id) => chain("fork", id, "join"));
  const frame = [start(), parallel("fork"), parallel("join"), end(), flow("start", "fork"), flow("join", "end")];
  return bpmn(process, frame, elements, paths);
}
