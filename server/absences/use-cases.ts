import { z } from "zod";
import { itemKinds } from "../../common/handover-item.ts";
import { requireAdmin, requirePerson } from "../platform/access.ts";
import { answersNothing, pageSchema } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import { type Handover, handOverAll, handoverInput, previewHandover } from "./handover/handover.ts";
import { createStandIn, endStandIn, listStandIns, type StandInView, standInInput, standInQuery } from "./stand-ins.ts";

const standInSchema = standInInput.required().extend({ id: z.string() }).strip();

const presentStandIn = ({ id, person, standIn, from, until }: StandInView) => ({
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

const answersHandover = {
  answer: z.object({ items: z.array(item) }),
  present: ({ items }: Handover) => ({
    items: items.map(({ kind, id, name, detail = null, refused = null }) => ({ kind, id, name, detail, refused })),
  }),
};

export const absenceUseCases = {
  listStandIns: new UseCase({ right: requirePerson, run: listStandIns }).route({
    method: "get",
    path: "/stand-ins",
    summary: "List the caller's stand-ins that have not ended, or everyone's (admin)",
    query: standInQuery,
    input: ({ query }) => query,
    answer: pageSchema(standInSchema),
    present: ({ items, next }) => ({ items: items.map(presentStandIn), next }),
  }),

  createStandIn: new UseCase({ right: requirePerson, run: createStandIn, action: "refreshes-page" }).route({
    method: "post",
    path: "/stand-ins",
    summary: "Name a stand-in for the caller, or for someone else (admin)",
    body: standInInput,
    input: ({ body }) => body,
    status: 201,
    answer: standInSchema,
    present: presentStandIn,
  }),

  endStandIn: new UseCase({ right: requirePerson, run: endStandIn, action: "refreshes-page" }).route({
    method: "delete",
    path: "/stand-ins/{id}",
    summary: "End a stand-in (the person who is away, or an admin)",
    input: ({ id }) => id,
    ...answersNothing,
  }),

  previewHandover: new UseCase({ right: requireAdmin, run: previewHandover }).route({
    method: "get",
    path: "/users/{id}/handover",
    summary: "List what depends on a person, and what of it could not go to the successor `to` (admin)",
    query: z.object({ to: z.string().optional() }),
    input: ({ id, query }) => ({ person: id, to: query.to }),
    ...answersHandover,
  }),

  handOverAll: new UseCase({ right: requireAdmin, run: handOverAll, action: "refreshes-page" }).route({
    method: "post",
    path: "/users/{id}/handover",
    summary: "Move what depends on a person to a successor, with a result for each item (admin)",
    body: handoverInput,
    input: ({ id, body }) => ({ ...body, person: id }),
    ...answersHandover,
  }),
};
