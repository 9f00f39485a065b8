import { expect, test } from "vitest";
import { commandLine } from "../../../common/audit-actions.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { resetPassword } from "../../../server/sign-in/new-password.ts";
import { basic, problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { committee, policy } from "../../support/models.js";
import { useDirectory } from "../directory/support.js";

// The roles matrix checks that every use case which changes such things writes an entry. These check what entries say.
onDatabase((database) => {
  const people = { boss: {}, ana: { managerId: "boss" }, ben: {}, cy: {} };
  const api = useDirectory(database, people, { allowedHosts: ["chat.example.com:443"] });
  const rest = (method, path, body) =>
    api.app.request(`/engine-rest${path}`, {
      method,
      headers: { authorization: basic("admin"), "content-type": "application/json" },
      body: JSON.stringify(body),
    });

  /** The entries that the change writes, oldest first. */
  async function entriesOf(change) {
    const before = await api.context.prisma.auditEntry.count();
    await change();
    return (await api.ok("GET", "/audit-log")).items.filter(({ sequence }) => sequence > before).reverse();
  }
  const lines = async (change) => (await entriesOf(change)).map(({ action, subject }) => `${action} ${subject}`);

  test("an entry has who, when, and each field before and after, and a refused change has none", async () => {
    expect(await entriesOf(() => api.ok("PATCH", "/users/ben", { name: "ben", roles: ["auditor"] }))).toMatchObject([
      {
        at: expect.any(String),
        actor: "admin",
        subject: "ben",
        changes: { roles: { before: ["member"], after: ["auditor"] } },
      },
    ]);
    expect(await lines(() => problemOf(api.call("admin", "PATCH", "/users/admin", { roles: [] })))).toEqual([]);
  });

  test("an import, a handover and /engine-rest leave the same entries as the pages", async () => {
    const file = "id,name,department,head,groups,active\nben,ben,Legal,yes,desk,\ncy,cy,,,,no\nboss,boss,,,,";
    expect((await lines(() => api.ok("POST", "/users/import", file))).sort()).toEqual([
      expect.stringContaining("department.created"),
      "group.created desk",
      "person.changed ben",
      "person.deactivated cy",
    ]);
    expect(await entriesOf(() => api.ok("POST", "/users/boss/handover", { to: "ben" }))).toMatchObject([
      { subject: "ana", changes: { managerId: { before: "boss", after: "ben" } }, details: { through: "handover" } },
    ]);
    expect(await lines(() => rest("PUT", "/group/desk/members/ana"))).toEqual([
      "group.changed desk",
      "person.changed ana",
    ]);
  });

  test("a version, and the access to its process", async () => {
    const change = async () => {
      await api.upload(committee("budget", policy("all-pass")));
      await api.ok("PATCH", "/processes/budget/access", { recuseRequester: false });
    };
    expect(await entriesOf(change)).toMatchObject([
      { action: "process.version-published", subject: "budget", changes: { version: { after: 1 } } },
      { action: "process.access-changed", changes: { recuseRequester: { before: true, after: false } } },
    ]);
  });

  test("a suspension, one that is set for later and its coming, and a deletion", async () => {
    const { deploymentId } = await (await rest("GET", "/process-definition/key/budget")).json();
    const entries = await entriesOf(async () => {
      const path = "/process-definition/key/budget/suspended";
      await rest("PUT", path, { suspended: true });
      await rest("PUT", path, { suspended: false, executionDate: "2001-01-01T00:00:00.000+0000" });
      await api.context.engine.runDueJobs();
      await rest("DELETE", `/deployment/${deploymentId}`);
    });
    expect(entries).toMatchObject([
      { actor: "admin", action: "process.suspended", subject: "budget", details: { version: 1 } },
      { actor: "admin", action: "process.resumed", details: { dueAt: "2001-01-01T00:00:00.000Z" } },
      { actor: null, action: "process.resumed" },
      { actor: "admin", action: "process.version-deleted", changes: { version: { before: 1, after: null } } },
    ]);
  });

  test("every way to a new password is logged, and no password, link, hash or webhook secret is", async () => {
    const secrets = ["scrypt", "first secret", "second secret", "third secret", "T0P-SECRET"];
    const entries = await entriesOf(async () => {
      await api.ok("PATCH", "/users/ana", { password: "first secret" });
      const token = new URL((await api.ok("PUT", "/users/ana/password-link")).url).searchParams.get("token");
      await servicesOver(api.context).signIn.redeemPasswordLink({ token, password: "second secret" });
      await resetPassword(api.context, "ana", "third secret");
      const hook = { url: "https://chat.example.com/hooks/T0P-SECRET", events: ["request.ended"] };
      const { id, secret } = await api.ok("POST", "/webhooks", hook);
      await api.ok("PUT", `/webhooks/${id}`, { ...hook, url: `${hook.url}-2` });
      secrets.push(token, secret);
    });
    expect(entries.map(({ actor, action }) => `${actor} ${action}`)).toEqual([
      "admin person.password-set",
      "admin person.password-link-made",
      "null person.password-link-used",
      `${commandLine} person.password-set`,
      "admin webhook.created",
      "admin webhook.changed",
    ]);
    for (const secret of secrets) expect(JSON.stringify(entries)).not.toContain(secret);
  });
});
