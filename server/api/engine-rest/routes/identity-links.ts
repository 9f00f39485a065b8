import { z } from "zod";
import type { Call } from "../call.ts";
import { identifier, optional } from "../fields.ts";
import { findColumns } from "../query/read.ts";
import { route } from "../route.ts";
import { tasks } from "../tables/tasks.ts";
import { ifUnknown, taskCall } from "./tasks.ts";

type People = { assignee: string | null; users: string[]; groups: string[] };

async function links(call: Call) {
  const { type } = call.query(z.object({ type: optional(identifier) }));
  const columns = { assignee: "task.assignee", users: "task.candidate_users", groups: "task.candidate_groups" };
  const { assignee, users, groups } = await findColumns<People>(call, tasks, call.param("id"), columns);
  return [
    ...(assignee === null ? [] : [{ type: "assignee", userId: assignee, groupId: null }]),
    ...users.map((userId) => ({ type: "candidate", userId, groupId: null })),
    ...groups.map((groupId) => ({ type: "candidate", userId: null, groupId })),
  ].filter((link) => link.type === (type ?? link.type));
}

const link = z
  .object({
    type: z.enum(["candidate", "assignee"], "must be candidate or assignee; other types are not supported yet"),
    userId: optional(identifier),
    groupId: optional(identifier),
  })
  .refine(({ userId, groupId }) => !userId !== !groupId, "Give exactly one of userId and groupId")
  .refine(({ type, groupId }) => type === "candidate" || !groupId, "A group cannot be the assignee");

const changing = (change: "addCandidates" | "removeCandidates") => async (call: Call) => {
  const { type, userId, groupId } = await call.body(link);
  const edit =
    type === "assignee"
      ? { assignee: change === "addCandidates" ? userId : null }
      : { [change]: { users: userId ? [userId] : [], groups: groupId ? [groupId] : [] } };
  await call.context.engine.integration.editTask({ ...taskCall(call), ...edit });
};

export const identityLinkRoutes = [
  route("GET", "/task/:id/identity-links", links, ifUnknown),
  route("POST", "/task/:id/identity-links", changing("addCandidates"), ifUnknown),
  route("POST", "/task/:id/identity-links/delete", changing("removeCandidates"), ifUnknown),
];
