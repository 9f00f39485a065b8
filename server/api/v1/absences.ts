import { z } from "zod";
import { itemKinds } from "../../../common/handover-item.ts";
import { type Handover, handOverAll, handoverInput, previewHandover } from "../../absences/handover/handover.ts";
import {
  createStandIn,
  endStandIn,
  listStandIns,
  type StandInList,
  type StandInView,
  standInInput,
  standInQuery,
} from "../../absences/stand-ins.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing, pageSchema } from "./schemas.ts";

const standInSchema = standInInput.required().extend({ id: z.string() }).strip();
const standInOf = ({ id, person, standIn, from, until }: StandInView) => ({
  id,
  person: person.id,
  standIn: standIn.id,
  from,
  until,
});

const item = z.object({
  kind: z.enum(itemKinds),
  id: z.string(),
  name: z.string(),
  detail: z.string().nullable(),
  refused: z.string().nullable(),
});

const ofHandover = {
  path: "/users/{id}/handover",
  answer: z.object({ items: z.array(item) }),
  present: ({ items }: Handover) => ({
    items: items.map(({ kind, id, name, detail = null, refused = null }) => ({ kind, id, name, detail, refused })),
  }),
};

export const absenceRoutes: Mount[] = [
  route({
    method: "get",
    path: "/stand-ins",
    summary: "List the caller's stand-ins that have not ended, or everyone's (admin)",
    query: standInQuery,
    answer: pageSchema(standInSchema),
    present: ({ items, next }: StandInList) => ({ items: items.map(standInOf), next }),
    run: ({ context, viewer, query }) => listStandIns(context, viewer, query),
  }),
  route({
    method: "post",
    path: "/stand-ins",
    summary: "Name a stand-in for the caller, or for someone else (admin)",
    body: standInInput,
    status: 201,
    answer: standInSchema,
    present: standInOf,
    run: ({ context, viewer, body, receipt }) => createStandIn(context, viewer, body, receipt),
  }),
  route({
    method: "delete",
    path: "/stand-ins/{id}",
    summary: "End a stand-in (the person who is away, or an admin)",
    ...answersNothing,
    run: ({ context, viewer, id }) => endStandIn(context, viewer, id),
  }),
  route({
    method: "get",
    ...ofHandover,
    summary: "List what depends on a person, and what of it could not go to the successor `to` (admin)",
    query: z.object({ to: z.string().optional() }),
    run: ({ context, viewer, id, query }) => previewHandover(context, viewer, { person: id, to: query.to }),
  }),
  route({
    method: "post",
    ...ofHandover,
    summary: "Move what depends on a person to a successor, with a result for each item (admin)",
    body: handoverInput,
    run: ({ context, viewer, id, body, receipt }) => handOverAll(context, viewer, { ...body, person: id }, receipt),
  }),
];
