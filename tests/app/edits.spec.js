import { addPeople } from "../support/app.js";
import { button, confirm, expect, test } from "./fixtures.js";

test("a dialog saves only what was changed in it, and reports a change to the same field", async ({ app, as }) => {
  await addPeople(app, [{ id: "demoted", name: "Demi Demoted", roles: ["admin"] }]);
  const admin = await as("admin", "/people?search=demoted");
  await button(admin, "Demi Demoted").click();
  await app.ok("PATCH", "/users/demoted", { roles: ["member"] });
  await admin.getByRole("dialog").getByLabel("Email").fill("demoted@example.com");
  await confirm(admin, "Save");
  expect(await app.ok("GET", "/users/demoted")).toMatchObject({ email: "demoted@example.com", roles: ["member"] });

  await expect(admin.getByRole("row", { name: "Demi Demoted" })).toContainText("Member");
  await button(admin, "Demi Demoted").click();
  await app.ok("PATCH", "/users/demoted", { email: "theirs@example.com" });
  await admin.getByRole("dialog").getByLabel("Email").fill("mine@example.com");
  await button(admin, "Save").click();
  await expect(admin.getByRole("dialog")).toContainText("Someone else has changed the same thing");
  await button(admin, "Cancel").click();
  await expect(admin.getByRole("row", { name: "Demi Demoted" })).toContainText("theirs@example.com");
});
