import { adding, boundary, chain, element, end, straight, timeDuration, userTask } from "../support/models.js";
import { card, expect, openProcess, test } from "./fixtures.js";

const inner = element(
  "subProcess",
  { id: "inner", name: "Payment" },
  element("startEvent", { id: "in" }),
  userTask("pay", "ana"),
  chain("in", "pay"),
);

test("a drawing as Activiti's designer saves it shows a subprocess's steps, and labels beside their flows", async ({
  app,
  as,
}) => {
  const bounds = (x, y, width, height) => element("dc:Bounds", { x, y, width, height });
  const shape = (bpmnElement, ...box) =>
    element("d:BPMNShape", { id: `${bpmnElement}_d`, bpmnElement }, bounds(...box));
  const edge = element(
    "d:BPMNEdge",
    { id: "edge", bpmnElement: "inner-end" },
    [500, 700].map((x) => element("di:waypoint", { x, y: 100 })),
    element("d:BPMNLabel", {}, bounds(10, 0, 60, 14)),
  );
  const shapes = [shape("inner", 200, 0, 300, 200), shape("pay", 300, 60, 100, 80), shape("end", 700, 82, 36, 36)];
  const namespaces = {
    "xmlns:d": "http://www.omg.org/spec/BPMN/20100524/DI",
    "xmlns:dc": "http://www.omg.org/spec/DD/20100524/DC",
    "xmlns:di": "http://www.omg.org/spec/DD/20100524/DI",
  };
  const drawing = element(
    "d:BPMNDiagram",
    { id: "drawing", ...namespaces },
    element("d:BPMNPlane", { id: "plane", bpmnElement: "drawn" }, shapes, edge),
  );
  const xml = straight({ id: "drawn", name: "Drawn" }, inner).replace('id="inner-end"', '$& name="Paid"');
  await app.ok("POST", "/processes", xml.replace("</process>", `$&${drawing}`));
  const admin = await as("admin");
  await openProcess(admin, "Drawn");
  const drawn = (id) => admin.locator(`[data-element-id="${id}"]`);
  await expect(drawn("pay")).toBeVisible();
  expect((await drawn("inner-end_label").boundingBox()).x).toBeGreaterThan((await drawn("pay").boundingBox()).x);
});

test("a file with no drawing is laid out with its subprocess as one step, and its timer on it", async ({ app, as }) => {
  const timed = adding(
    straight({ id: "bare", name: "Bare" }, inner),
    boundary("late", "inner", timeDuration("P1D")),
    end("gone"),
    chain("late", "gone"),
  );
  await app.ok("POST", "/processes", timed);
  const admin = await as("admin");
  await openProcess(admin, "Bare");
  await expect(card(admin, "Diagram").locator("svg").getByText("Payment", { exact: true })).toBeVisible();
  await expect(card(admin, "Diagram").getByText("pay", { exact: true })).toBeHidden();
  await expect(card(admin, "Diagram").locator(".djs-connection")).toHaveCount(3);
});
