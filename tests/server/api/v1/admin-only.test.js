import { beforeAll, describe, expect, test } from "vitest";
import { servicesOver } from "../../../../server/boot/services.ts";
import { callerByToken } from "../../../../server/directory/tokens.ts";
import { useApi } from "../../../support/api.js";
import { everyRow, onDatabase } from "../../../support/databases.js";
import { booking } from "./waiting-models.js";

/** Each use case's input, aimed at the tenant `east`, and how another tenant's admin is refused. */
const useCases = [
  ["createServiceAccount", () => ({ id: "new", name: "New", tenant: "east" }), "forbidden"],
  ["updateServiceAccount", () => ({ id: "erp", name: "Ledger", mayOverride: true }), "not-found"],
  ["createToken", () => ({ accountId: "erp", name: "spare", scope: "full" }), "not-found"],
  ["revokeToken", ({ tokenId }) => tokenId, "not-found"],
  ["retryStep", ({ requestId }) => ({ requestId, elementId: "book", reason: "Fixed" }), "not-found"],
  ["setRequestSuspended", ({ requestId }) => ({ requestId, suspended: true, comment: "Audit" }), "not-found"],
  [
    "setProcessSuspended",
    ({ processId }) => ({ processId, suspended: true, includeRequests: true, comment: "Audit" }),
    "not-found",
  ],
  ["retryStart", ({ processId }) => ({ processId, reason: "Fixed" }), "not-found"],
];

onDatabase((database) => {
  const api = useApi(database, {
    member: { tenant: "east" },
    auditor: { tenant: "east", roles: ["auditor"] },
    eastern: { tenant: "east", roles: ["admin"] },
    western: { tenant: "west", roles: ["admin"] },
  });
  const viewers = {};
  let pages;
  let ids;
  beforeAll(async () => {
    pages = servicesOver(api.context);
    for (const id of ["member", "auditor", "eastern", "western"]) viewers[id] = await api.viewer(id);
    const token = await api.serviceAccount("erp", { tenant: "east", mayOverride: true });
    viewers.service = (await callerByToken(api.context, token.secret)).viewer;
    await api.serviceAccount("everywhere");
    const { processes } = await pages.uploadProcess(viewers.eastern, { bytes: Buffer.from(booking("booking")) });
    await pages.saveProcessAccess(viewers.eastern, { processId: processes[0].processId, recuseRequester: false });
    const request = await api.start("booking", {}, "eastern");
    await api.context.engine.runDueJobs();
    ids = { tokenId: token.id, requestId: request.id, processId: processes[0].processId };
  });

  test("only its own tenant's admin lists an account, or counts a failure", async () => {
    const listed = async (viewer) => (await pages.listServiceAccounts(viewer, {})).items.map(({ id }) => id);
    expect([await listed(viewers.eastern), await listed(viewers.western)]).toEqual([["erp"], []]);
    for (const who of ["member", "auditor", "service"])
      await expect(listed(viewers[who])).rejects.toThrow("Only an admin");
    const counts = ["eastern", "western", "member"].map((who) => pages.countFailed(viewers[who]));
    expect(await Promise.all(counts)).toEqual([1, 0, 0]);
  });

  test("a tenant's admin gets no account that reaches further", async () => {
    const spare = { accountId: "everywhere", name: "spare", scope: "full" };
    await expect(pages.createToken(viewers.western, spare)).rejects.toMatchObject({ code: "not-found" });
    await pages.createServiceAccount(viewers.western, { id: "own", name: "Own", tenant: "" });
    expect((await pages.listServiceAccounts(viewers.western, {})).items).toMatchObject([{ id: "own", tenant: "west" }]);
  });

  describe.each(useCases)("%s", (name, input, toStrangers) => {
    const outcome = (who) =>
      pages[name](viewers[who], input(ids)).then(
        () => "done",
        (error) => error.code ?? error,
      );

    test("is for its tenant's admin alone", async () => {
      const before = await everyRow(database);
      const refusals = await Promise.all(["member", "auditor", "service", "western"].map(outcome));
      expect(refusals).toEqual(["forbidden", "forbidden", "forbidden", toStrangers]);
      expect(await everyRow(database)).toEqual(before);
      expect(await outcome("eastern")).toBe("done");
    });
  });
});
