import { expect, onTestFinished, test, vi } from "vitest";
import { createContext } from "../../../server/boot/context.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { committee, element, policy, straight, userTask } from "../../support/models.js";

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

  test("a category and an icon outlive an upload, and the catalogue finds a process by them in either language", async () => {
    const file = (name) => straight({ id: name.slice(0, 3), name }, userTask("do", "admin"));
    await api.publish(file("Café order"), { everyoneMayStart: true });
    await api.publish(file("Secret plan"));
    const look = { category: { en: "Kitchen", "zh-CN": "厨房" }, icon: "cart" };
    expect((await api.call("admin", "PATCH", "/processes/Caf/access", look)).body).toMatchObject(look);
    await api.call("admin", "PATCH", "/processes/Sec/access", { category: { en: "Takeover" } });
    expect(await problemOf(api.call("admin", "PATCH", "/processes/Caf/access", { icon: "x" }))).toBe(
      "400 invalid-input",
    );
    await api.upload(file("Café order"));

    const [pages, rita] = [servicesOver(api.context), await api.viewer("rita")];
    for (const input of [{ search: "厨房" }, { search: "ORDER cafe" }, { category: "Kitchen" }, { category: "厨房" }])
      expect(await pages.catalogue(rita, input)).toMatchObject([{ name: "Café order", ...look }]);
    expect(await pages.catalogueCategories(rita)).toEqual([look.category]);
    expect(await pages.recentlyFiled(rita)).toEqual([]);
    await api.start("Caf", {}, "rita");
    expect(names(await pages.recentlyFiled(rita))).toEqual(["Café order"]);
  });

  test("an archived process starts by no door and leaves the lists, and its requests go on", async () => {
    await api.publish(straight("old", userTask("do", "admin")), { everyoneMayStart: true });
    await api.publish(straight("caller", element("callActivity", { id: "call", calledElement: "old" })));
    const request = await api.start("old");
    const [pages, admin] = [servicesOver(api.context), await api.viewer("admin")];
    const whereIsIt = async () => [
      names(await pages.catalogue(admin, { search: "old" })),
      names((await pages.listProcesses(admin, { search: "old" })).items),
      names((await pages.listProcesses(admin, { search: "old", archived: "yes" })).items),
    ];
    expect(await problemOf(api.post("rita", "/processes/old/archive"))).toBe("403 forbidden");
    expect(await problemOf(api.post("admin", "/processes/old/archive"))).toBe("409 still-called");
    for (const key of ["caller", "old", "old"])
      expect((await api.post("admin", `/processes/${key}/archive`)).status).toBe(200);
    await api.upload(straight("old", userTask("do", "admin")));

    expect(await whereIsIt()).toEqual([[], [], ["old"]]);
    expect(await problemOf(api.post("admin", "/requests", { process: "old" }))).toBe("409 suspended");
    expect((await api.post("admin", `${request.task("admin")}/complete`)).status).toBe(200);
    await api.post("admin", "/processes/old/unarchive");
    expect(await whereIsIt()).toEqual([["old"], ["old"], []]);
    await api.start("old");
    const { items } = (await api.get("admin", "/audit-log")).body;
    expect(
      items.filter(({ action }) => /archived/.test(action)).map(({ action, subject }) => [action, subject]),
    ).toEqual([
      ["process.unarchived", "old"],
      ["process.archived", "old"],
      ["process.archived", "caller"],
    ]);
  });
});
