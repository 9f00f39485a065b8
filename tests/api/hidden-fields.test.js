import { expect, test } from "vitest";
import { useApi } from "../support/api.js";
import { onEmbedded } from "../support/databases.js";
import { bpmn, chain, end, extensions, field, start, stepSettings, userTask } from "../support/models.js";

const hiding = (...names) => extensions(stepSettings({ fields: names.map((name) => ({ name, access: "hidden" })) }));

onEmbedded((database) => {
  const api = useApi(database, { rita: {}, ana: {}, ben: {}, cy: {}, dee: {}, audrey: { roles: ["auditor"] } });

  test("a field is seen by those whom one of their own steps shows it", async () => {
    const model = bpmn(
      "offer",
      start(field("role"), field("salary"), field("health")),
      userTask("team", "ana", {}, hiding("salary", "health")),
      userTask("pay", "ben", {}, hiding("health")),
      end(),
      chain("start", "team", "pay", "end"),
    );
    await api.publish(model, { everyoneMayStart: true });
    const request = await api.start("offer", { role: "Cook", salary: "high", health: "fine" }, "rita");
    await api.post("ana", `${request.task("ana")}/complete`);
    const pay = (await api.get("ben", "/inbox")).body.items[0].id;
    await api.post("admin", `/tasks/${pay}/transfer`, { to: "cy" });
    await api.context.prisma.participant.create({
      data: { tenant: "", rootId: request.id, kind: "person", name: "dee" },
    });

    const seen = {};
    for (const person of ["rita", "audrey", "ana", "ben", "cy", "dee"]) {
      const { initiator: _, ...variables } = (await api.get(person, request.path)).body.variables;
      seen[person] = Object.keys(variables).sort().join();
    }
    expect(seen).toEqual({
      rita: "health,role,salary",
      audrey: "health,role,salary",
      ana: "role",
      ben: "role,salary",
      cy: "role,salary",
      dee: "role",
    });
  });
});
