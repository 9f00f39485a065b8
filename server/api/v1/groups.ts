import { z } from "zod";
import { deleteGroup, type GroupView, groupInput, listGroups, readGroup, saveGroup } from "../../directory/groups.ts";
import type { Page } from "../../platform/paging.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing, pageSchema } from "./schemas.ts";

const groupSchema = z.object({
  id: z.string(),
  name: z.string(),
  members: z.array(z.string()),
  tenant: z.string().nullable(),
});

const groupOf = ({ id, name, members, tenant }: GroupView) => ({
  ...{ id, name },
  members: members.map((member) => member.id),
  tenant: tenant || null,
});

const answersGroup = { answer: groupSchema, present: groupOf };
/** Each tenant has its own group ids. */
const oneGroup = { path: "/groups/{id}", query: z.object({ tenant: z.string().optional() }) };

export const groupRoutes: Mount[] = [
  route({
    method: "get",
    path: "/groups",
    summary: "List groups (admin)",
    query: z.object({ after: z.string().optional() }),
    answer: pageSchema(groupSchema),
    present: ({ items, next }: Page<GroupView>) => ({ items: items.map(groupOf), next }),
    run: ({ context, viewer, query }) => listGroups(context, viewer, query),
  }),
  route({
    method: "post",
    path: "/groups",
    summary: "Add a group (admin)",
    body: groupInput,
    status: 201,
    ...answersGroup,
    run: ({ context, viewer, body, receipt }) => saveGroup(context, viewer, { ...body, isNew: true }, receipt),
  }),
  route({
    ...oneGroup,
    method: "get",
    summary: "Read a group (admin)",
    ...answersGroup,
    run: ({ context, viewer, id, query }) => readGroup(context, viewer, { id, tenant: query.tenant }),
  }),
  route({
    ...oneGroup,
    method: "put",
    summary: "Replace a group's name and members (admin)",
    body: groupInput.pick({ name: true, members: true }),
    ...answersGroup,
    run: ({ context, viewer, id, query, body }) =>
      saveGroup(context, viewer, { ...body, id, tenant: query.tenant, isNew: false }),
  }),
  route({
    ...oneGroup,
    method: "delete",
    summary: "Delete a group (admin)",
    ...answersNothing,
    run: ({ context, viewer, id, query }) => deleteGroup(context, viewer, { id, tenant: query.tenant }),
  }),
];
