import { expect, test } from "vitest";
import { password } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";
import { useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);

  test("a new user can sign in, and joins and leaves a group", async () => {
    const profile = { id: "uma", firstName: "Uma", lastName: "van Dam", email: "uma@example.com" };
    await rest.post("/user/create", { profile, credentials: { password } });
    expect(await rest.get("/user/uma/profile")).toEqual(profile);
    expect((await rest.api.get("uma", "/inbox")).status).toBe(200);
    expect(await rest.refusal("POST", "/user/create", { profile })).toMatch(/^500 .*uma/);

    await rest.post("/group/create", { id: "buyers", name: "Buyers", type: "WORKFLOW" });
    for (let time = 0; time < 2; time++) await rest.put("/group/buyers/members/uma");
    expect(await rest.get("/user", { memberOfGroup: "buyers" })).toEqual([profile]);
    expect(await rest.get("/group", { member: "uma" })).toEqual([{ id: "buyers", name: "Buyers", type: null }]);
    await rest.delete("/group/buyers/members/uma");
    expect(await rest.get("/group", { member: "uma" })).toEqual([]);
    expect(await rest.refusal("PUT", "/group/buyers/members/nobody")).toMatch(/^404 .*"nobody"/);
  });

  test("a service account changes nobody, and is not a user", async () => {
    const erp = await rest.asService("erp");
    await rest.post("/group/create", { id: "board" });
    expect(await erp.refusal("POST", "/user/create", { profile: { id: "vic" } })).toMatch(/^403 /);
    expect(await erp.refusal("POST", "/group/create", { id: "mine" })).toMatch(/^403 /);
    expect(await erp.refusal("PUT", "/group/board/members/admin")).toMatch(/^403 /);
    expect(await rest.get("/user", { id: "erp" })).toEqual([]);
  });
});
