import { committee, extensions, policy, stepSettings, userTask } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";

export const admin = { id: "admin", administers: true, mayOverride: true };

export const codeOf = async (call) => (await refusalOf(call)).code;

/** The step `vote` for the people in `users`, then the clerk's task `pay`. */
export const voting = (name, settings, step = {}, options = {}) =>
  committee("vote-on", [policy(name, settings), stepSettings(step)], options);

/** A step for one person, who has its name. A rejection ends the request. */
export const review = (id, step = {}, assignee = id) =>
  userTask(id, assignee, {}, extensions(policy("all-pass", {}, { rejectionEndsRequest: true }), stepSettings(step)));
