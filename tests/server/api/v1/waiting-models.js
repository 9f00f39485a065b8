// Processes that wait for something other than a person, or fail by themselves.
import { bpmn, chain, element, end, extensions, field, start, straight, userTask } from "../../../support/models.js";

const timer = (kind, text) => element("timerEventDefinition", {}, element(kind, {}, text));
const once = extensions(element("flowable:failedJobRetryTimeCycle", {}, "R1/PT1S"));

export const coolingOff = (process) =>
  straight(process, element("intermediateCatchEvent", { id: "pause" }, timer("timeDuration", "P2D")));

export const timeLimited = (process, cancelActivity = true) =>
  bpmn(
    process,
    start(),
    userTask("review", "ana", { name: "Review" }),
    element("boundaryEvent", { id: "late", attachedToRef: "review", cancelActivity }, timer("timeDuration", "PT1H")),
    end(),
    end("dropped"),
    chain("start", "review", "end"),
    chain("late", "dropped"),
  );

export const paidOutside = (process, topic) =>
  straight(
    process,
    element("serviceTask", { id: "pay", name: "Pay out", "camunda:type": "external", "camunda:topic": topic }),
  );

/** Its one attempt fails until the variable `ledger` is set. */
export const booking = (process) =>
  bpmn(
    process,
    start(field("note")),
    element(
      "serviceTask",
      { id: "book", name: "Book it", "flowable:async": true, "flowable:expression": "${ledger}" },
      once,
    ),
    end(),
    chain("start", "book", "end"),
  );

export const scheduled = (process, cycle, step = userTask("close", "ana", { name: "Close the day" })) =>
  bpmn(
    process,
    element("startEvent", { id: "start" }, timer("timeCycle", cycle)),
    step,
    end(),
    chain("start", "close", "end"),
  );
