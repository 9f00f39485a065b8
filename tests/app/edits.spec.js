import { addPeople } from "../support/app.js";
import { button, confirm, expect, test } from "./fixtures.js";

test("a dialog saves only what was changed in it, and reports a change to the same field", async ({ app, as }) => {
  await addPeople(app, [{ id: "dora", name: "Dora Demoted", roles: ["admin"] }]);
  const admin = await as("admin", "/people?search=dora");
  await button(admin, "Dora Demoted").click();
  await app.ok("PATCH", "/users/dora", { roles: ["member"] });
  await admin.getByRole("dialog").getByLabel("Email").fill("dora@example.com");
  await confirm(admin, "Save");
  expect(await app.ok("GET", "/users/dora")).toMatchObject({ email: "dora@example.com", roles: ["member"] });

  await expect(admin.getByRole("row", { name: "Dora Demoted" })).toContainText("Member");
  await button(admin, "Dora Demoted").click();
  await app.ok("PATCH", "/users/dora", { email: "theirs@example.com" });
  await admin.getByRole("dialog").getByLabel("Email").fill("mine@example.com");
  await button(admin, "Save").click();
  await expect(admin.getByRole("dialog")).toContainText("Someone else has changed the same thing");
  await button(admin, "Cancel").click();
  await expect(admin.getByRole("row", { name: "Dora Demoted" })).toContainText("theirs@example.com");
});
