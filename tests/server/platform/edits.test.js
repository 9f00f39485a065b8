import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { onDatabase } from "../../support/databases.js";
import { committee, policy } from "../../support/models.js";
import { useDirectory } from "../directory/support.js";

onDatabase((database) => {
  const api = useDirectory(database, { ana: {}, ben: {}, cy: {} }, { allowedHosts: ["example.com:443"] });
  const pages = () => servicesOver(api.context);
  const hook = { url: "https://example.com/a", events: ["request.ended"] };
  const account = async () => ({ id: (await api.serviceAccount("erp")) && "erp" });
  const process = async () => {
    const key = await api.publish(committee("budget", policy("all-pass")));
    return { processId: (await api.context.prisma.process.findFirst({ where: { key } })).id };
  };
  const made = (path, body, more) => async () => ({ id: (await api.ok("POST", path, body)).id, ...more });

  // Each row has a field's three values: as the page showed it, as someone else then set it, and as the page wants it.
  test.each([
    ["updatePerson", made("/users", { id: "di", name: "Di" }), "groups", [[], ["a"], ["b"]], { name: "Dee" }],
    ["changeGroup", made("/groups", { id: "g", name: "G", members: [] }), "name", ["G", "H", "I"], { add: ["ana"] }],
    ["updateDepartment", made("/departments", { name: "D" }), "headId", [null, "ana", "ben"], { name: "E" }],
    ["updateServiceAccount", account, "name", ["erp", "One", "Two"], { mayOverride: true }],
    [
      "updateWebhook",
      made("/webhooks", hook),
      "url",
      [hook.url, `${hook.url}b`, `${hook.url}c`],
      { events: ["task.opened"] },
    ],
    ["saveProcessAccess", process, "admins", [[], ["ana"], ["ben"]], { allowOverride: false }],
  ])(
    "%s keeps what it is not given, and refuses to undo an unseen change",
    async (name, make, field, [shown, theirs, mine], other) => {
      const key = await make();
      const save = async (change) => pages()[name](await api.viewer("admin"), { ...key, ...change });
      await save({ [field]: theirs });
      await save(other);
      const conflict = { code: "changed-meanwhile", details: { fields: [field] } };
      await expect(save({ [field]: mine, seen: { [field]: shown } })).rejects.toMatchObject(conflict);
      await save({ [field]: theirs, seen: { [field]: shown } });
      await save({ [field]: mine, seen: { [field]: theirs } });
    },
  );
});
