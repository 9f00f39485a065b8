import {
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  flow,
  parallel,
  start,
  straight,
  userTask,
} from "../../../support/models.js";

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

const retryCycle = (cycle) => extensions(element("camunda:failedJobRetryTimeCycle", {}, cycle));

/** The job `book`, whose one attempt fails until the variable `ledger` is set. Then the task `file`. */
export const booking = (process) =>
  straight(
    process,
    element(
      "serviceTask",
      { id: "book", "camunda:asyncBefore": true, "camunda:expression": "${ledger}" },
      retryCycle("R1/PT1S"),
    ),
    userTask("file", "clerk"),
  );

/** The task `review`, which gives way to `chase` after an hour. */
export const deadline = (process) =>
  bpmn(
    process,
    start(),
    userTask("review", "ana", { name: "Review" }),
    element(
      "boundaryEvent",
      { id: "late", attachedToRef: "review" },
      element("timerEventDefinition", {}, element("timeDuration", {}, "PT1H")),
    ),
    userTask("chase", "clerk"),
    end(),
    chain("start", "review", "end"),
    chain("late", "chase", "end"),
  );
