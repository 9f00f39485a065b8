import { describe, expect, test } from "vitest";
import { authenticateEngineCall } from "../../../../server/api/authenticate.ts";
import { newName } from "../../../../server/platform/input.ts";
import { basic, useApi } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";

onDatabase((database) => {
  const api = useApi(database, { ana: {}, audrey: { roles: ["auditor"] }, boss: { roles: ["admin"], tenant: "east" } });
  const call = (headers, { worker = false, openEngineRest = false } = {}) =>
    authenticateEngineCall(
      { ...api.context, settings: { ...api.context.settings, openEngineRest } },
      new Request("http://127.0.0.1:3000/engine-rest/task", { headers }),
      { worker },
    ).catch(({ code }) => code);

  test("admins operate and override within their tenant; members and auditors are refused", async () => {
    const rights = { operates: true, mayOverride: true };
    expect(await call({ authorization: basic("admin") })).toMatchObject({
      actor: { ...rights, id: "admin", tenant: undefined },
      scope: "full",
      anonymous: false,
    });
    expect((await call({ authorization: basic("boss") })).actor).toMatchObject({ ...rights, tenant: "east" });
    expect(await call({ authorization: basic("ana") })).toBe("forbidden");
    expect(await call({ authorization: basic("audrey") })).toBe("forbidden");
    expect(await call({})).toBe("unauthenticated");
    expect(await call({ authorization: "undefined" })).toBe("unauthenticated");
  });

  test("a service account has its own tenant and override right, by Bearer or Basic", async () => {
    const erp = await api.serviceAccount("erp");
    const relay = await api.serviceAccount("relay", { tenant: "east", mayOverride: true });
    const plain = { id: "erp", operates: true, mayOverride: false, tenant: undefined };
    expect((await call(erp.headers)).actor).toMatchObject(plain);
    expect((await call({ authorization: basic("erp", erp.secret) })).actor).toMatchObject(plain);
    expect((await call(relay.headers)).actor).toMatchObject({ mayOverride: true, tenant: "east" });
    for (const id of ["relay", "admin", ""])
      expect(await call({ authorization: basic(id, erp.secret) })).toBe("unauthenticated");
  });

  test("a worker's token passes only a worker's call", async () => {
    const { headers } = await api.serviceAccount("worker", { scope: "worker" });
    expect(await call(headers, { worker: true })).toMatchObject({ scope: "worker" });
    expect(await call(headers)).toBe("forbidden");
    expect((await api.get(null, "/inbox", headers)).status).toBe(403);
  });

  describe("when it is open", () => {
    const open = { openEngineRest: true };

    test.each([
      {},
      { authorization: "undefined" },
      { host: "localhost:8080" },
      { host: "[::1]:8080" },
      { origin: "http://127.0.0.1:3000", "sec-fetch-site": "same-origin" },
    ])("%j is an anonymous integration", async (headers) => {
      const { viewer, actor, anonymous } = await call(headers, open);
      expect([anonymous, viewer.roles, actor.operates, actor.mayOverride]).toEqual([true, [], true, false]);
      expect(newName.safeParse(actor.id).success).toBe(false);
    });

    test.each([
      [{ "sec-fetch-site": "cross-site" }, "forbidden"],
      [{ "sec-fetch-site": "same-site" }, "forbidden"],
      [{ origin: "https://shop.example" }, "forbidden"],
      [{ origin: "http://127.0.0.1:4000" }, "forbidden"],
      [{ origin: "null" }, "forbidden"],
      [{ host: "127.0.0.1.shop.example" }, "forbidden"],
      [{ "x-forwarded-for": "192.0.2.1" }, "forbidden"],
      [{ authorization: basic("admin", "not the password") }, "unauthenticated"],
      [{ authorization: "Bearer cs_token_wrong" }, "unauthenticated"],
      [{ authorization: "Bearer" }, "unauthenticated"],
    ])("%j is %s", async (headers, code) => {
      expect(await call(headers, open)).toBe(code);
    });
  });
});
