import { describe, expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { scriptTask } from "../logic-flows/models.js";
import { useRest } from "./engine-rest/rest.js";

const asking = (key, ...steps) =>
  m.bpmn(
    key,
    m.element(
      "startEvent",
      { id: "start" },
      m.extensions(
        m.form(
          { name: "firstDay", label: "First day", type: "date" },
          { name: "trips", label: "Trips", type: "lines", columns: [{ name: "on", label: "On", type: "date" }] },
        ),
      ),
    ),
    steps,
    m.userTask("check", "admin"),
    m.chain("start", ...steps.map((step) => /id="(\w+)"/.exec(step)[1]), "check"),
  );
const setting = (name, expression) =>
  m.element("serviceTask", { id: name, "flowable:expression": expression, "flowable:resultVariable": name });

describe.each([
  ["America/Los_Angeles", "-08:00"],
  ["Asia/Shanghai", "+08:00"],
])("in %s", (timeZone, offset) =>
  onDatabase((database) => {
    const rest = useRest(database, {}, { timeZone });
    const { api } = rest;
    const at = (time) => new Date(`${time}${offset}`);
    async function start(...steps) {
      await api.publish(asking("trip", ...steps));
      const variables = { firstDay: "2030-03-01", trips: [{ on: "2030-03-02" }] };
      const { status, body } = await api.post("admin", "/requests", { process: "trip", variables });
      expect(status, body.detail).toBe(201);
      return body;
    }
    const dueOf = async ({ id }) => new Date((await rest.get("/job", { processInstanceId: id }))[0].dueDate);

    test.each([
      [m.timeDate("${firstDay}"), "2030-03-01T00:00"],
      [m.timeDate("${copy}"), "2030-03-01T00:00"],
      [m.timeDate("${firstDay.minusDays(1)}"), "2030-02-28T00:00"],
      [m.timeDate("${firstDay.plusHours(8)}"), "2030-03-01T08:00"],
      [m.timeDate("${firstDay}T09:00"), "2030-03-01T09:00"],
      [m.timeDate("${trips[0].on}"), "2030-03-02T00:00"],
      [m.timeCycle("R2/${firstDay}/P1D"), "2030-03-01T00:00"],
    ])("a form's date begins in the zone: %s", async (timer, time) => {
      const request = await start(setting("copy", "${firstDay}"), m.catchEvent("wait", timer));
      expect(await dueOf(request)).toEqual(at(time));
    });

    test("a data object's time is in the zone", async () => {
      const value = m.extensions(m.element("flowable:value", {}, "2030-03-01T09:00:00"));
      const data = m.element("dataObject", { id: "data", name: "when", itemSubjectRef: "xsd:datetime" }, value);
      const instance = await rest.run(m.adding(m.straight("dated", m.catchEvent("wait", m.timeDate("${when}"))), data));
      expect(await dueOf(instance)).toEqual(at("2030-03-01T09:00"));
    });

    test("a moment that happens to be midnight in UTC stays that moment", async () => {
      const due = m.userTask("check", "admin", { "flowable:dueDate": "${when}" });
      const definition = await rest.deploy(m.straight("moment", m.catchEvent("wait", m.timeDate("${when}")), due));
      const variables = { when: { type: "Date", value: "2030-03-01T00:00:00.000+0000" } };
      const instance = await rest.post(`/process-definition/${definition.id}/start`, { variables });
      expect(await dueOf(instance)).toEqual(new Date("2030-03-01T00:00Z"));
      expect(await rest.get(`/process-instance/${instance.id}/variables`)).toMatchObject(variables);
    });

    test.each([
      ["2030-02-28T23:59", false],
      ["2030-03-01T00:01", true],
    ])("conditions and scripts see whether the day has begun at %s", async (time, hasBegun) => {
      rest.clock.set(at(time));
      const { variables } = await start(
        setting("a", "${now() >= firstDay}"),
        setting("b", "${firstDay.before(now())}"),
        setting("c", "${vars:lt(firstDay, now())}"),
        setting("d", "${now().after(trips[0].on.minusDays(1)) and now() >= '2030-03-01'}"),
        scriptTask("e", `firstDay < new Date("${at(time).toISOString()}")`, { "flowable:resultVariable": "e" }),
        setting("same", "${firstDay == '2030-03-01' and firstDay le '2030-03-01'}"),
      );
      expect(variables).toMatchObject({ a: hasBegun, b: hasBegun, c: hasBegun, d: hasBegun, e: hasBegun, same: true });
    });

    test("a script reads the same day, and can move it", async () => {
      const source = `execution.setVariable("seen", [firstDay.getDate(), firstDay.getHours(), firstDay.toISOString().slice(0, 10)]);
        firstDay.setDate(firstDay.getDate() + 1)`;
      const { variables } = await start(scriptTask("move", source));
      expect(variables).toMatchObject({ seen: [1, 0, "2030-03-01"], firstDay: `2030-03-02T00:00:00.000${offset}` });
    });

    test("both APIs give the day's start in the zone, find it by that, and take it back as the same day", async () => {
      const { id, variables } = await start();
      expect(variables.firstDay).toBe(`2030-03-01T00:00:00.000${offset}`);
      const { value } = await rest.get(`/process-instance/${id}/variables/firstDay`);
      expect(value).toBe(`2030-03-01T00:00:00.000${offset.replace(":", "")}`);
      const filter = { processInstanceIds: [id], variables: [{ name: "firstDay", operator: "eq", value }] };
      expect(await rest.post("/process-instance/count", filter)).toEqual({ count: 1 });
      for (const sent of [value, "2030-03-01T00:00:00.000+0000"]) {
        await rest.put(`/process-instance/${id}/variables/firstDay`, { type: "Date", value: sent });
        expect((await api.get("admin", `/requests/${id}`)).body).toMatchObject({ revision: 1, variables });
      }
      const again = await api.post("admin", "/requests", {
        process: "trip",
        variables: { firstDay: variables.firstDay },
      });
      expect(again.body.variables.firstDay).toBe(variables.firstDay);
    });
  }),
);
