import { createHash, randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { saveDraft } from "../../../server/requests/filing/drafts.ts";
import { forgetUnusedUploads } from "../../../server/requests/uploads.ts";
import { basic, problemOf, useApi } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { bpmn, chain, extensions, form, start, stepSettings, userTask } from "../../support/models.js";

const columns = [
  { name: "amount", type: "money", currency: "EUR" },
  { name: "receipt", type: "files" },
];
const model = bpmn(
  "claim",
  start(
    form(
      { name: "title", type: "text" },
      { name: "papers", type: "files", accept: [".pdf"] },
      { name: "lines", type: "lines", columns },
    ),
  ),
  userTask("check", "ana", {}, extensions(stepSettings({ fields: [{ name: "papers", access: "editable" }] }))),
  chain("start", "check"),
);

onEachDatabase((database) => {
  let time = Date.UTC(2031, 0, 1);
  const api = useApi(database, { rita: {}, ana: {}, sam: {}, tess: {} }, { now: () => new Date(time) });
  const post = (person, name, bytes, headers) =>
    api.post(person, `/files?name=${encodeURIComponent(name)}`, bytes, headers);
  const upload = async (person, name = "a.pdf", bytes = "%PDF") => (await post(person, name, bytes)).body;
  const download = (person, { id }) =>
    api.app.request(`/api/v1/files/${id}`, { headers: { authorization: basic(person) } });
  const statuses = async (file, ...people) =>
    Promise.all(people.map(async (each) => (await download(each, file)).status));
  const begin = (person, variables) => api.post(person, "/requests", { process: "claim", variables });

  test("a file is its uploader's until it is submitted, and then its request's", async () => {
    await api.publish(model, { everyoneMayStart: true });
    const bytes = Buffer.alloc(10 * 2 ** 20, "\0\xff\\x", "latin1");
    const file = await upload("rita", "发票.PDF", bytes);
    expect(file).toMatchObject({ size: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex") });
    expect(await statuses(file, "ana", "admin")).toEqual([404, 404]);

    const request = await api.start("claim", { lines: [{ amount: 12.5, receipt: [file] }] }, "rita");
    expect((await api.get("ana", request.path)).body.variables.lines).toEqual([{ amount: "12.5", receipt: [file] }]);
    expect(bytes.equals(Buffer.from(await (await download("ana", file)).arrayBuffer()))).toBe(true);
    expect(await statuses(file, "sam")).toEqual([404]);
  });

  test("nobody attaches another's upload, one that is in use, or one under a false name or hash", async () => {
    const [own, others, used] = [await upload("rita"), await upload("sam"), await upload("rita")];
    const request = await api.start("claim", { papers: [used] }, "rita");
    for (const file of [others, used, { ...own, sha256: "0".repeat(64) }, { ...own, name: "b.pdf" }]) {
      expect(await problemOf(begin("rita", { papers: [own, file] }))).toBe("400 file-unavailable");
    }
    expect(await problemOf(begin("rita", { lines: [{ receipt: [others] }] }))).toBe("400 file-unavailable");
    expect(await problemOf(begin("rita", { papers: [await upload("rita", "a.exe")] }))).toBe("400 invalid-form");

    const edit = (papers) => api.post("ana", `${request.task("ana")}/complete`, { variables: { papers } });
    expect(await problemOf(edit([used, own]))).toBe("400 file-unavailable");
    const added = await upload("ana");
    expect((await edit([used, added])).status).toBe(200);
    expect(await statuses(added, "rita")).toEqual([200]);
    const both = await Promise.all([begin("rita", { papers: [own] }), begin("rita", { papers: [own] })]);
    expect(both.map(({ status }) => status).sort()).toEqual([201, 400]);
  });

  test("a file that is replaced after a return makes a new revision, and both stay readable", async () => {
    const [first, second] = [await upload("rita"), await upload("rita", "a.pdf", "%PDF, changed")];
    const request = await api.start("claim", { papers: [first] }, "rita");
    await api.post("ana", `${request.task("ana")}/return`, { to: "requester", comment: "Unsigned" });
    const { id } = (await api.get("rita", "/inbox")).body.items[0];
    await api.post("rita", `/tasks/${id}/complete`, { variables: { papers: [second] } });
    const { revision, variables } = (await api.get("ana", request.path)).body;
    expect([revision, variables.papers]).toEqual([request.revision + 1, [second]]);
    expect([await statuses(first, "ana"), await statuses(second, "ana")]).toEqual([[200], [200]]);
  });

  test.each([
    ["page.html", "application/octet-stream", "attachment; filename*=UTF-8''page.html"],
    ["logo.svg", "application/octet-stream", "attachment; filename*=UTF-8''logo.svg"],
    ["票.JPG", "image/jpeg", "inline; filename*=UTF-8''%E7%A5%A8.JPG"],
    ['a";\r\nx: (\u202ey)', "application/octet-stream", "attachment; filename*=UTF-8''a%22%3Bx%3A%20%28y%29"],
  ])("%j is never served as active content", async (name, type, disposition) => {
    const { body } = await post("rita", name, "<script>alert(1)</script>", { "content-type": "text/html" });
    expect(Object.fromEntries((await download("rita", body)).headers)).toMatchObject({
      "content-type": type,
      "content-disposition": disposition,
      "x-content-type-options": "nosniff",
      "content-security-policy": expect.stringMatching(/^sandbox;/),
    });
  });

  test("an upload that is empty, nameless, too large or past a person's share is refused", async () => {
    expect(await problemOf(post("rita", "a.pdf", ""))).toBe("400 invalid-input");
    expect(await problemOf(post("rita", " ", "x"))).toBe("400 invalid-input");
    expect(await problemOf(post("rita", "a.pdf", Buffer.alloc(10 * 2 ** 20 + 1)))).toBe("413 too-large");
    await api.context.prisma.upload.update({
      where: { id: (await upload("admin")).id },
      data: { size: 200 * 2 ** 20 },
    });
    expect(await problemOf(post("admin", "a.pdf", "x"))).toBe("413 too-many-uploads");
  });

  test("a file that is stored in one row, as earlier releases did, downloads whole", async () => {
    const bytes = randomBytes(700_000);
    await database.sql`insert into upload (id, tenant, uploader, name, size, sha256, bytes, created_at)
      values ('whole', '', 'ana', 'old.pdf', ${bytes.length}, '', ${bytes}, now())`;
    const response = await download("ana", { id: "whole" });
    expect(response.headers.get("content-length")).toBe("700000");
    expect(bytes.equals(Buffer.from(await response.arrayBuffer()))).toBe(true);
  });

  test("a repeated upload stores one file, and its key fits no other", async () => {
    const [bytes, key] = [randomBytes(600_000), { "idempotency-key": "scan" }];
    const [first, second] = await Promise.all([
      post("ana", "twice.pdf", bytes, key),
      post("ana", "twice.pdf", bytes, key),
    ]);
    expect([first.status, second.body]).toEqual([201, first.body]);
    expect(await api.context.prisma.upload.count({ where: { name: "twice.pdf" } })).toBe(1);
    bytes[599_999]++;
    expect(await problemOf(post("ana", "twice.pdf", bytes, key))).toBe("409 idempotency-key-reused");
  });

  test("a person's share holds when their uploads arrive together", async () => {
    const { id } = await upload("tess");
    await api.context.prisma.upload.update({ where: { id }, data: { size: 197 * 2 ** 20 } });
    const answers = await Promise.all(Array.from({ length: 8 }, () => post("tess", "a.pdf", Buffer.alloc(2 ** 20))));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 201, 201, 413, 413, 413, 413, 413]);
  });

  test("a draft keeps its files from being cleared", async () => {
    const { context } = api;
    const [rita, admin] = [await api.viewer("rita"), await api.viewer("admin")];
    const { id: definitionId, processId } = await context.prisma.definition.findFirstOrThrow();
    const [kept, dropped, used] = [await upload("rita"), await upload("rita"), await upload("rita")];
    await api.start("claim", { papers: [used] }, "rita");
    const save = (viewer, id, variables) =>
      saveDraft(context, viewer, {
        form: { processId, definitionId },
        key: id,
        draft: { id, seen: [] },
        stamp: id,
        variables,
      });
    await save(rita, "own", { lines: [{ amount: "1,2", receipt: [kept] }] });
    await save(admin, "others", { papers: [dropped] });

    time += 25 * 3_600_000;
    const fresh = await upload("rita");
    await forgetUnusedUploads(context);
    const left = await Promise.all([kept, used, fresh, dropped].map((file) => statuses(file, "rita")));
    expect(left.flat()).toEqual([200, 200, 200, 404]);
  });
});
