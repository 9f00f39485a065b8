import { withPolicy } from "../../../authoring/edits/policy.ts";

// The engine's half of publishing, with none of the server's checks between reading and storing.

export const deployBundle = async ({ deployments }, bundle) =>
  deployments.store(bundle, await deployments.read(bundle));

const change = async (engine, definitionId, what) =>
  deployBundle(engine, { ...(await engine.deployments.bundleAfter(definitionId, what)), by: "admin" });

export const changeBindings = (engine, definitionId, bindings) => change(engine, definitionId, { bindings });

export async function changePolicy(engine, definitionId, step, edit) {
  const { bytes } = await engine.repository.source(definitionId);
  return change(engine, definitionId, { step, bytes: withPolicy(bytes, step, edit) });
}
