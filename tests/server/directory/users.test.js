import { expect, test } from "vitest";
import { basic, problemOf, useApi } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";

onDatabase((database) => {
  const api = useApi(database, { mo: {} });
  const inboxAs = (id, secret) => api.get(undefined, "/inbox", { authorization: basic(id, secret) });

  test("a new person signs in with their password, which is neither shown nor stored", async () => {
    const person = { id: "李雷", name: "Li Lei", email: "li@example.com", managerId: "mo", groups: ["legal"] };
    const { status, body } = await api.post("admin", "/users", { ...person, password: "秘密:long enough" });
    expect([status, body]).toEqual([
      201,
      { ...person, roles: ["member"], tenant: null, departmentId: null, active: true },
    ]);
    expect((await inboxAs("李雷", "秘密:long enough")).status).toBe(200);
    expect(await problemOf(inboxAs("李雷", "秘密:long enougH"))).toBe("401 unauthenticated");
    expect(JSON.stringify(await everyRow(database))).not.toContain("long enough");
  });

  test("a person with no password cannot sign in", async () => {
    expect((await api.post("admin", "/users", { id: "nova", name: "Nova" })).status).toBe(201);
    for (const secret of ["", "null"]) expect(await problemOf(inboxAs("nova", secret))).toBe("401 unauthenticated");
  });

  test.each([undefined, "Basic !!!", "Basic", basic("nobody"), basic("mo\0")])(
    "%s is no credential",
    async (header) => {
      const answer = await api.get(undefined, "/inbox", header && { authorization: header });
      expect(await problemOf(answer)).toBe("401 unauthenticated");
      expect(answer.headers.get("www-authenticate")).toMatch(/^Basic /);
    },
  );

  test.each([
    [{ id: "mo" }, "409 already-exists"],
    [{ managerId: "nobody" }, "400 unknown-person"],
    ...[{ managerId: "zed" }, { id: "a:b" }, { id: "a,b" }, { id: " " }, { name: "" }, { password: "short" }]
      .concat([{ email: "zed" }, { roles: ["root"] }, { role: "admin" }, { name: "Z\0" }, { groups: ["a\0"] }])
      .map((change) => [change, "400 invalid-input"]),
  ])("a person with %j is refused", async (change, problem) => {
    const before = await everyRow(database);
    const person = { id: "zed", name: "Zed", groups: ["new"], ...change };
    expect(await problemOf(api.post("admin", "/users", person))).toBe(problem);
    expect(await everyRow(database)).toEqual(before);
  });
});
