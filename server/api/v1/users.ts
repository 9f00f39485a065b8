import { z } from "zod";
import { deactivatePerson, reactivatePerson } from "../../directory/deactivation.ts";
import { createPasswordLink, type PasswordLink } from "../../directory/password-links.ts";
import { createPerson, personChange, personInput, updatePerson } from "../../directory/people.ts";
import {
  listPeople,
  type PersonDetail,
  type PersonView,
  peopleQuery,
  readOwnAccount,
  readPerson,
} from "../../directory/person-views.ts";
import type { Page } from "../../platform/paging.ts";
import { changePassword, passwordChange } from "../../sign-in/new-password.ts";
import { unlinkProvider } from "../../sign-in/single-sign-on.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing, pageSchema } from "./schemas.ts";

const userSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string().nullable(),
  managerId: z.string().nullable(),
  departmentId: z.string().nullable(),
  groups: z.array(z.string()),
  roles: z.array(z.string()),
  active: z.boolean(),
  tenant: z.string().nullable(),
});

const userOf = ({ id, name, email, manager, department, groups, roles, active, tenant }: PersonView) => ({
  ...{ id, name, email, roles, active },
  managerId: manager?.id ?? null,
  departmentId: department?.id ?? null,
  groups: groups.map((group) => group.id),
  tenant: tenant || null,
});

const answersUser = { answer: userSchema, present: userOf };

const answersDetail = {
  answer: userSchema.extend({ managerChain: z.array(z.string()), departmentHeadId: z.string().nullable() }),
  present: (person: PersonDetail) => ({
    ...userOf(person),
    managerChain: person.managerChain.map(({ id }) => id),
    departmentHeadId: person.departmentHead?.id ?? null,
  }),
};

export const userRoutes: Mount[] = [
  route({
    method: "get",
    path: "/users",
    summary: "List people, by id (admin)",
    query: peopleQuery,
    answer: pageSchema(userSchema),
    present: ({ items, next }: Page<PersonView>) => ({ items: items.map(userOf), next }),
    run: ({ context, viewer, query }) => listPeople(context, viewer, query),
  }),
  route({
    method: "post",
    path: "/users",
    summary: "Add a person (admin)",
    body: personInput,
    status: 201,
    ...answersUser,
    run: ({ context, viewer, body, receipt }) => createPerson(context, viewer, body, receipt),
  }),
  route({
    method: "get",
    path: "/users/{id}",
    summary: "Read a person, with whom they answer to (admin)",
    ...answersDetail,
    run: ({ context, viewer, id }) => readPerson(context, viewer, id),
  }),
  route({
    method: "patch",
    path: "/users/{id}",
    summary: "Change the given fields of a person (admin)",
    body: personChange,
    ...answersUser,
    run: ({ context, viewer, id, body }) => updatePerson(context, viewer, { ...body, id }),
  }),
  route({
    method: "post",
    path: "/users/{id}/deactivate",
    summary: "Shut a person out, and stop choosing them as an approver (admin)",
    ...answersUser,
    run: ({ context, viewer, id, receipt }) => deactivatePerson(context, viewer, id, receipt),
  }),
  route({
    method: "post",
    path: "/users/{id}/reactivate",
    summary: "Undo a deactivation (admin)",
    ...answersUser,
    run: ({ context, viewer, id, receipt }) => reactivatePerson(context, viewer, id, receipt),
  }),
  // This and the change of a password are not POSTs, whose answers an Idempotency-Key would have us store.
  route({
    method: "put",
    path: "/users/{id}/password-link",
    summary: "Make a one-time link for choosing a password, in place of any earlier one (admin)",
    answer: z.object({ url: z.url(), expiresAt: z.iso.datetime() }),
    async run({ context, viewer, id, url }) {
      const link = await createPasswordLink(context, viewer, id);
      return { ...link, url: new URL(link.url, url).href };
    },
    present: ({ url, expiresAt }: PasswordLink) => ({ url, expiresAt: expiresAt.toISOString() }),
  }),
  route({
    method: "delete",
    path: "/users/{id}/single-sign-on",
    summary: "Unlink a person from their account at the OIDC provider (admin)",
    ...answersUser,
    run: ({ context, viewer, id }) => unlinkProvider(context, viewer, id),
  }),
  route({
    method: "get",
    path: "/me",
    summary: "Read the caller's own account",
    ...answersDetail,
    run: ({ context, viewer }) => readOwnAccount(context, viewer),
  }),
  route({
    method: "put",
    path: "/me/password",
    summary: "Change the caller's password",
    body: passwordChange,
    ...answersNothing,
    run: ({ context, viewer, body }) => changePassword(context, viewer, body),
  }),
];
