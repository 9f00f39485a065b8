import {
  approvers,
  bpmn,
  chain,
  end,
  extensions,
  form,
  policy,
  retryCycle,
  serviceTask,
  start,
  stepSettings,
  userTask,
} from "../../support/models.js";

/** The step `id`, at which these people vote. */
export const panel = (id, people, { rule = policy("all-pass"), ...settings } = {}) =>
  userTask(id, undefined, { name: `The ${id}` }, extensions(rule, approvers(...people), stepSettings(settings)));

/** A start form, and these steps in a row. */
export function process(key, fields, ...steps) {
  const ids = steps.map((xml) => / id="([^"]+)"/.exec(xml)[1]);
  return bpmn(key, start(form(...fields)), steps, end(), chain("start", ...ids, "end"));
}

export const note = [{ name: "note", type: "text" }];

/** It fails while `note` is no number. */
export const posting = (key) =>
  process(
    key,
    note,
    serviceTask("post", "${note * 2}", { name: "Post", "flowable:async": true }, extensions(retryCycle("R1/PT1S"))),
  );
