import { expect, test } from "vitest";
import { problemOf, useApi } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { committee, element, executionListener, policy, straight, userTask } from "../../support/models.js";
import { inGbk } from "../../support/reading.js";

const leave = straight("leave", userTask("check", "admin", { name: "审批" }));

onDatabase((database) => {
  const api = useApi(database, {});

  test("each upload is the next version, and its bytes are read in their declared encoding", async () => {
    expect((await api.upload(leave)).body).toEqual({
      processes: [{ key: "leave", version: 1 }],
      findings: [],
      unbound: [],
    });
    expect(await api.upload(inGbk(leave))).toMatchObject({ status: 201, body: { processes: [{ version: 2 }] } });
    expect((await api.start("leave")).tasks).toMatchObject([{ name: "审批" }]);
  });

  test("warnings and unbound names come with the answer", async () => {
    const listeners = [policy("percentage", { share: "0.67" }), executionListener("end", "org.acme.Ledger")];
    expect(await api.upload(committee("budget", listeners))).toMatchObject({
      status: 201,
      body: {
        findings: [
          { rule: "rounded-share", severity: "warning", elementId: "vote", message: expect.stringContaining("2/3") },
          { rule: "unknown-person", severity: "warning", elementId: "pay" },
        ],
        unbound: ["org.acme.Ledger"],
      },
    });
  });

  test.each([
    ["truncated-xml", leave.slice(0, -40)],
    ["not-xml", ""],
    ["not-bpmn", "<html />"],
    ["unsupported", straight("leave", element("choreographyTask", { id: "call" }))],
    ["invalid-policy", committee("leave", policy("percentage", { share: "150%" }))],
  ])("a file with the finding %s is refused, and nothing is stored", async (rule, file) => {
    const before = await everyRow(database);
    const answer = await api.upload(file);
    expect(await problemOf(answer)).toBe("400 invalid-model");
    expect(answer.body.findings).toMatchObject([
      { rule, severity: "error", message: expect.stringMatching(/^Line \d/) },
    ]);
    expect(await everyRow(database)).toEqual(before);
  });

  test("a file of 5 MB is taken, and one byte more is too large", async () => {
    const padded = (size) => Buffer.concat([Buffer.from(leave), Buffer.alloc(size, " ")], size);
    expect((await api.upload(padded(5 * 2 ** 20))).status).toBe(201);
    expect(await problemOf(api.upload(padded(5 * 2 ** 20 + 1)))).toBe("413 too-large");
  });
});
