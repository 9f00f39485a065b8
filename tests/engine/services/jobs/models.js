import { approvers, bpmn, chain, element, extensions, policy, serviceTask, userTask } from "../../../support/models.js";

/** Started by `timer`, or by hand if there is none. It calls the plugin `work`, and then Ana and Ben vote. */
export const scheduled = (key, timer) =>
  bpmn(
    key,
    element("startEvent", { id: "start" }, timer),
    serviceTask("prepare", "work"),
    userTask("vote", undefined, {}, extensions(policy("all-pass"), approvers("ana", "ben"))),
    chain("start", "prepare", "vote"),
  );

/** A change of policy for its step `vote`. */
export const anyOne = {
  policy: "count",
  settings: { count: 1 },
  accept: "accept",
  reject: "reject",
  rejectionEndsRequest: false,
  sequential: false,
  approvers: [{ kind: "person", id: "ana" }],
};
