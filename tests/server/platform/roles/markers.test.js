import { buffer } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { isRefusal } from "../../../../engine/base/refusal.ts";
import { routes as engineRest } from "../../../../server/api/engine-rest/app.ts";
import { servicesOver } from "../../../../server/boot/services.ts";
import { basic } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";
import { markedModel, markers, markersIn } from "../../../support/markers.js";
import { usePost } from "../../notifications/support.js";
import { routes, useCases } from "./calls.js";
import { thingsOver } from "./things.js";

// `roles.test.js` fails on a call that its table lacks, and shows that members are refused all but the rows used here.
// `tests/app/markers.spec.js` does the same for the pages.

const members = ["holder", "copied", "requester", "member"];
const isForMembers = ([, allowed]) => allowed.some((role) => members.includes(role));
const inputOf = (input, things) => (typeof input === "function" ? input(things) : input);

/** The requester typed the hidden field and sent its file. */
const leaksTo = (role, ...answers) =>
  markersIn(...answers).filter((kind) => role !== "requester" || (kind !== "field" && kind !== "file"));

onDatabase((database) => {
  const east = Object.fromEntries([...members, "colleague"].map((id) => [id, { tenant: "east" }]));
  const api = usePost(database, { ...east, admin: { tenant: "east", roles: ["admin"] } });
  const viewers = {};
  let pages;
  let things;

  beforeAll(async () => {
    for (const id of [...members, "admin"]) viewers[id] = await api.viewer(id);
    pages = servicesOver(api.context);
    const key = await api.publish(markedModel("marked"), { everyoneMayStart: true });
    const { id: processId } = await api.context.prisma.process.findFirstOrThrow({ where: { key } });
    things = Object.assign(thingsOver(api, pages, viewers), {
      process: async () => ({ key, processId }),
      file: async () => (await things.request()).fileId,
      async request() {
        const file = await pages.uploadFile(viewers.requester, {
          name: markers.file,
          bytes: Buffer.from(markers.file),
        });
        const variables = { users: ["holder", "colleague"], salary: markers.field, payslip: [file] };
        const { id, tasks } = await pages.startRequest(viewers.requester, { process: key, variables });
        await pages.performRequestAction(viewers.requester, { requestId: id, action: "copy", users: ["copied"] });
        return { requestId: id, taskId: tasks[0].id, fileId: file.id };
      },
    });
    // So that every list has something to leak.
    await things.request();
  });

  async function fetched(role, method, path, body) {
    const response = await api.app.request(path, { method, body, headers: { authorization: basic(role) } });
    return [[...response.headers], await response.text()];
  }

  const called = (role, name, input) =>
    pages[name](viewers[role], input).then(
      async (answer) => (answer?.pieces ? { ...answer, bytes: await buffer(answer.pieces()) } : answer),
      (error) => (isRefusal(error) ? [error.message, error.details] : Promise.reject(error)),
    );

  test("an admin finds every marker, by the calls that members are tried with", async () => {
    const { requestId, fileId } = await things.request();
    const { processId } = await things.process();
    const ofRequest = ["field", "file", "variable"];
    expect(markersIn(await fetched("admin", "GET", `/api/v1/requests/${requestId}`))).toEqual(ofRequest);
    expect(markersIn(await fetched("admin", "GET", `/engine-rest/process-instance/${requestId}/variables`))).toEqual(
      ofRequest,
    );
    expect(markersIn(await called("admin", "requestDetail", requestId))).toEqual(ofRequest);
    expect(markersIn((await called("admin", "downloadFile", fileId)).bytes)).toEqual(["file"]);
    expect(markersIn(await called("admin", "downloadVersion", { processId, version: 1 }))).toEqual([
      "script",
      "condition",
    ]);
  });

  test.for(routes.filter(isForMembers))("%s gives a member no marker", async ([line, , input, idOf]) => {
    const [method, path] = line.replace("{id}", await idOf?.(things)).split(" ");
    const given = await inputOf(input, things);
    const body = typeof given === "object" ? JSON.stringify(given) : given;
    for (const role of members)
      expect(leaksTo(role, await fetched(role, method, `/api/v1${path}`, body)), role).toEqual([]);
  });

  test.for(useCases.filter(isForMembers))("%s gives a member no marker", async ([name, , input]) => {
    const given = await inputOf(input, things);
    for (const role of members) expect(leaksTo(role, await called(role, name, given)), role).toEqual([]);
  });

  test("/engine-rest gives a member no marker", async () => {
    const { requestId } = await things.request();
    for (const { method, path } of engineRest.filter(({ method }) => method === "GET"))
      expect(
        markersIn(await fetched("holder", method, `/engine-rest${path.replace(/:\w+/g, requestId)}`)),
        path,
      ).toEqual([]);
  });

  test("no list of a member's has a marker, and no search finds one", async () => {
    const found = async (role, tab, search) => (await called(role, "listInbox", { tab, search })).items;
    for (const [role, tab] of [
      ["holder", "todo"],
      ["holder", "done"],
      ["copied", "copied"],
      ["requester", "mine"],
    ]) {
      if (tab === "done")
        await called(role, "decideTask", {
          taskId: (await things.request()).taskId,
          action: "approve",
          override: false,
        });
      const rows = await found(role, tab, "colleague");
      expect([rows.length > 0, leaksTo(role, rows)], tab).toEqual([true, []]);
      const hits = [];
      for (const marker of Object.values(markers)) if ((await found(role, tab, marker)).length) hits.push(marker);
      expect(markersIn(hits), tab).toEqual(role === "requester" ? ["field", "file"] : []);
    }
    expect((await called("admin", "listRequests", { search: markers.variable })).items).not.toEqual([]);
  });

  test("no mail and no notification has a marker, not even the requester's", async () => {
    const readers = ["holder", "copied", "requester"];
    for (const id of readers) await api.update(id, { email: `${id}@example.com` });
    const { requestId, taskId } = await things.request();
    await called("holder", "performRequestAction", {
      requestId,
      action: "comment",
      comment: "Soon",
      mentions: ["requester"],
    });
    await api.deliver();
    await called("holder", "decideTask", { taskId, action: "reject", override: false });
    await api.deliver();
    const mails = api.mailbox.take();
    expect(new Set(mails.flatMap(({ recipients }) => recipients)).size).toBe(readers.length);
    const bells = await Promise.all(readers.map((role) => called(role, "listNotifications", {})));
    expect(bells.filter(({ items }) => !items.length)).toEqual([]);
    expect(markersIn(mails, bells)).toEqual([]);
  });
});
