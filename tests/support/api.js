import { afterAll, beforeAll, expect } from "vitest";
import { readDefinitions } from "../../engine/compile/read/definitions.ts";
import { noSafeguards } from "../../engine/model/safeguards.ts";
import { createApi } from "../../server/api/api.ts";
import { createContext } from "../../server/boot/context.ts";
import { createServiceAccount } from "../../server/directory/service-accounts.ts";
import { createToken } from "../../server/directory/tokens.ts";
import { viewerByPassword } from "../../server/sign-in/accounts.ts";
import { cheapCost, cheapHash } from "./passwords.js";

export const password = "correct horse";
const passwordHash = cheapHash(password);

export const basic = (id, secret = password) => `Basic ${Buffer.from(`${id}:${secret}`).toString("base64")}`;

/** Written into the version itself, before anything has read it, so that a story's versions keep their numbers. */
async function leaveFieldsToRequester({ engine, prisma }, { key, version }) {
  const { tenant } = await prisma.person.findUniqueOrThrow({ where: { id: "admin" } });
  const { id } = await prisma.definition.findFirstOrThrow({ where: { process: { key, tenant }, version } });
  const { bytes, bindings } = await engine.repository.source(id);
  const { processes } = readDefinitions(bytes, engine.registry, new Map([[key, new Map(Object.entries(bindings))]]));
  const { routeFields } = processes.find(({ model }) => model.id === key).model;
  const said = Object.fromEntries(routeFields.map(({ name }) => [name, { kind: "requester" }]));
  await prisma.definition.update({ where: { id }, data: { bindings: { ...said, ...bindings } } });
}

/** The API on the suite's database, with `admin` and these people: `{ ana: { roles, groups, tenant } }`. */
export function useApi(database, people, options) {
  const api = {
    /** A body that is text or bytes is sent as it is. */
    async call(person, method, path, body, headers) {
      const response = await api.app.request(`/api/v1${path}`, {
        method,
        headers: { ...(person && { authorization: basic(person) }), ...headers },
        body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
      });
      return { status: response.status, headers: response.headers, body: await response.json() };
    },
    get: (person, path, headers) => api.call(person, "GET", path, undefined, headers),
    post: (person, path, body, headers) => api.call(person, "POST", path, body, headers),
    upload: (file, by = "admin", query = "") =>
      api.post(by, `/processes${query}`, file, { "content-type": "application/xml" }),

    /** That person, as use cases take them. */
    viewer: (person) => viewerByPassword(api.context, person, password),

    /** Makes a service account with one token. `headers` carry it as Bearer. */
    async serviceAccount(id, { scope = "full", ...account } = {}) {
      const admin = await api.viewer("admin");
      await createServiceAccount(api.context, admin, { id, name: id, ...account });
      const token = await createToken(api.context, admin, { accountId: id, name: "tests", scope });
      return { ...token, headers: { authorization: `Bearer ${token.secret}` } };
    },

    /**
     * `access` is what an admin sets on the process's page. Unless it says so, nobody is recused and overrides are allowed.
     * Where it lets members start, the requester fills in every inferred field.
     */
    async publish(file, access = {}) {
      const { status, body } = await api.upload(file);
      expect(status, body.detail).toBe(201);
      const [{ key }] = body.processes;
      const fresh = body.processes.filter(({ version }) => version === 1).map((each) => each.key);
      await api.context.prisma.process.updateMany({ where: { key: { in: fresh } }, data: noSafeguards });
      await api.context.prisma.process.updateMany({ where: { key }, data: access });
      if (access.everyoneMayStart || access.starterPeople || access.starterGroups)
        for (const published of body.processes) await leaveFieldsToRequester(api.context, published);
      return key;
    },

    /** Answers with the request, and with `task(assignee)`: the path of that person's task. */
    async start(process, variables, by = "admin") {
      const { status, body } = await api.post(by, "/requests", { process, variables });
      expect(status, body.detail).toBe(201);
      const task = (person) => `/tasks/${body.tasks.find(({ assignee }) => assignee === person).id}`;
      return { ...body, path: `/requests/${body.id}`, task };
    },
  };

  beforeAll(async () => {
    api.context = createContext({ database, secret: "a secret for tests", passwordCost: cheapCost, ...options });
    api.app = createApi(api.context);
    const { prisma } = api.context;
    for (const [id, person] of Object.entries({ admin: { roles: ["admin"] }, ...people })) {
      const { roles = ["member"], groups = [], tenant = "", managerId } = person;
      await prisma.person.create({
        data: { id, name: id, roles, tenant, managerId, passwordHash },
      });
      await prisma.group.createMany({ data: groups.map((name) => ({ tenant, id: name, name })), skipDuplicates: true });
      await prisma.membership.createMany({ data: groups.map((groupId) => ({ tenant, groupId, personId: id })) });
    }
  });
  afterAll(() => api.context.live.close());
  return api;
}

/** Like `"404 not-found"`. It also checks that the answer is a problem document. */
export async function problemOf(call) {
  const { status, headers, body } = await call;
  expect(headers.get("content-type"), JSON.stringify(body)).toBe("application/problem+json");
  expect(body).toMatchObject({ status, title: expect.any(String), detail: expect.any(String) });
  return `${status} ${body.code}`;
}
