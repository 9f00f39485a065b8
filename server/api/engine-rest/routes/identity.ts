import { z } from "zod";
import { useCases } from "../../use-cases.ts";
import type { Call } from "../call.ts";
import { identifier, optional, text } from "../fields.ts";
import { find } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { groups, users } from "../tables/identity.ts";

const newUser = z.object({
  profile: z.object({
    id: identifier,
    firstName: optional(text()),
    lastName: optional(text()),
    email: optional(text()),
  }),
  credentials: optional(z.object({ password: optional(z.string()) })),
});

async function createUser({ context, viewer, body }: Call) {
  const { profile, credentials } = await body(newUser);
  const { id, firstName, lastName, email } = profile;
  const name = [firstName, lastName].filter(Boolean).join(" ") || id;
  await useCases.createPerson.run(context, viewer, { id, name, email: email || null, password: credentials?.password });
}

async function createGroup({ context, viewer, body }: Call) {
  const { id, name } = await body(z.object({ id: identifier, name: optional(text()) }));
  await useCases.saveGroup.run(context, viewer, { id, name: name || id, members: [], isNew: true });
}

const membership = (method: "PUT" | "DELETE") =>
  route(method, "/group/:id/members/:userId", ({ context, viewer, param }) =>
    useCases.setMembership.run(context, viewer, {
      groupId: param("id"),
      personId: param("userId"),
      isMember: method === "PUT",
    }),
  );

export const identityRoutes = [
  ...queryRoutes("/user", users),
  ...queryRoutes("/group", groups),
  route("GET", "/user/:id/profile", (call) => find(call, users, call.param("id"))),
  route("POST", "/user/create", createUser),
  route("POST", "/group/create", createGroup),
  membership("PUT"),
  membership("DELETE"),
];
