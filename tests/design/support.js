import { approvers, element, extensions, policy } from "../support/models.js";

/** An approval whose rejection ends the request. `rule` is a policy's name and settings. */
export const approval = (id, name, asked, rule = ["all-pass"], ...more) =>
  element(
    "userTask",
    { id, name },
    extensions(policy(rule[0], rule[1], { rejectionEndsRequest: true }), approvers(...asked), more),
    element("multiInstanceLoopCharacteristics"),
  );
