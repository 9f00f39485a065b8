import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import type { Call } from "../call.ts";
import { flag } from "../fields.ts";
import { find, findColumns, list } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { deployments, resources } from "../tables/deployments.ts";
import { download } from "../values/files.ts";
import { deploy } from "./deploy.ts";

async function resourceOf(call: Call) {
  const resource = await find(call, resources, call.param("resourceId"));
  if (resource.deploymentId !== call.param("id"))
    throw new Refusal("not-found", `There is no resource "${resource.id}".`);
  return resource;
}

export const deploymentRoutes = [
  ...queryRoutes("/deployment", deployments),
  route("POST", "/deployment/create", deploy, { megabytes: 20 }),
  route("DELETE", "/deployment/:id", (call) => {
    const { cascade } = call.query(z.object({ cascade: flag }));
    return call.context.engine.definitions.deleteDeployment({
      deploymentId: call.param("id"),
      cascade,
      actor: call.actor,
    });
  }),
  route("GET", "/deployment/:id/resources", async (call) => {
    const { id } = await find(call, deployments, call.param("id"));
    return list(call, resources, { deploymentId: id });
  }),
  route("GET", "/deployment/:id/resources/:resourceId", resourceOf),
  route("GET", "/deployment/:id/resources/:resourceId/data", async (call) => {
    const { id, name } = await resourceOf(call);
    const { bytes } = await findColumns<{ bytes: Uint8Array }>(call, resources, String(id), { bytes: "bytes" });
    return download(bytes, String(name));
  }),
];
