import { expect, onTestFinished, test, vi } from "vitest";
import { createContext } from "../../../server/boot/context.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { useApi } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { committee, policy, straight, userTask } from "../../support/models.js";

onEachDatabase((database) => {
  const api = useApi(database, { rita: {} });

  /** A node that has just started. */
  function newNode(plugins) {
    const context = createContext({ database, secret: "a secret for tests", plugins });
    onTestFinished(() => context.live.close());
    return { pages: servicesOver(context), compiled: vi.spyOn(context.engine.repository, "compiled") };
  }
  const names = (entries) => entries.map(({ name }) => name);

  test("lists of processes compile none, and go on past those that the viewer may not start", async () => {
    for (const key of ["a1", "a2", "b1", "b2", "b3", "c1"]) await api.upload(straight(key, userTask("do", "admin")));
    await database.sql`update process set everyone_may_start = key not like 'b%'`;
    const [rita, admin] = [await api.viewer("rita"), await api.viewer("admin")];
    const { pages, compiled } = newNode();
    const first = await pages.catalogue(rita, { limit: 1 });
    expect(names([...first, ...(await pages.catalogue(rita, { limit: 2, after: first[0].definitionId }))])).toEqual([
      "a1",
      "a2",
      "c1",
    ]);
    expect(names(await pages.catalogue(admin, { search: "B" }))).toEqual(["b1", "b2", "b3"]);
    expect((await pages.listProcesses(admin, {})).items).toHaveLength(6);
    expect(compiled).not.toHaveBeenCalled();
  });

  test("an admin's processes go by name over the pages, and are found by name or key", async () => {
    const wanted = Array.from({ length: 32 }, (_, index) => `Paged ${index + 10}`);
    for (const [index, name] of wanted.entries())
      await api.upload(straight({ id: `key${99 - index}`, name }, userTask("do", "admin")));
    const admin = await api.viewer("admin");
    const list = (input) => servicesOver(api.context).listProcesses(admin, input);
    const first = await list({ search: "paged" });
    await api.upload(straight({ id: first.items.at(-1).key, name: "Renamed meanwhile" }, userTask("do", "admin")));
    const second = await list({ search: "paged", after: first.next });
    expect([names([...first.items, ...second.items]), second.next]).toEqual([wanted, null]);
    expect(names((await list({ search: "KEY68" })).items)).toEqual(["Paged 41"]);
    expect((await list({ search: "%" })).items).toEqual([]);
  });

  test("what they say of a version follows the plugins, and is worked out once", async () => {
    const plugin = ({ z, registerPolicy }) =>
      registerPolicy({ name: "own", title: "Own", settings: z.object({}), decide: () => ({ verdict: "wait" }) });
    const { context } = api;
    const withPlugin = createContext({ database, secret: "a secret for tests", plugins: [plugin] });
    onTestFinished(() => withPlugin.live.close());
    await withPlugin.engine.deploy({ bytes: Buffer.from(committee("plugged", policy("own"))) });
    const admin = await api.viewer("admin");
    const unbound = async (pages) => (await pages.catalogue(admin, { search: "plugged" }))[0].unbound;
    expect(await unbound(servicesOver(withPlugin))).toEqual([]);
    expect(await unbound(servicesOver(context))).toEqual(["own"]);
    const { pages, compiled } = newNode();
    expect(await unbound(pages)).toEqual(["own"]);
    expect(compiled).not.toHaveBeenCalled();
  });
});
