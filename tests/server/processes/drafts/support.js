import { approvers, element, extensions, policy } from "../../../support/models.js";

export const component = (id, settings) =>
  element(
    "serviceTask",
    { id, name: id },
    extensions(
      element(
        "countersign:component",
        {},
        JSON.stringify(settings).replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`),
      ),
    ),
  );

/** An approval whose rejection ends the request. `rule` is a policy's name and settings. */
export const approval = (id, name, asked, rule = ["all-pass"], ...more) =>
  element(
    "userTask",
    { id, name },
    extensions(policy(rule[0], rule[1], { rejectionEndsRequest: true }), approvers(...asked), more),
    element("multiInstanceLoopCharacteristics"),
  );
