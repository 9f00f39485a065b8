import { z } from "zod";
import { limits } from "../../../../engine/base/limits.ts";
import { isRefusal, Refusal } from "../../../../engine/base/refusal.ts";
import type { Bundle } from "../../../../engine/host.ts";
import { reachesTenant } from "../../../../engine/host.ts";
import type { Finding } from "../../../../engine/model/finding.ts";
import { parseInput, tenantName } from "../../../platform/input.ts";
import { publish } from "../../../processes/publish.ts";
import { type Call, parsed } from "../call.ts";
import { parseErrorAnswer } from "../errors.ts";
import { date, flag, identifier, optional, text } from "../fields.ts";
import { find, list } from "../query/read.ts";
import { definitions } from "../tables/definitions.ts";
import { deployments } from "../tables/deployments.ts";

const settings = z.object({
  "deployment-name": optional(text(255)),
  "deployment-source": optional(text(255)),
  "tenant-id": optional(tenantName),
  "enable-duplicate-filtering": flag,
  "deploy-changed-only": flag,
  "deployment-activation-time": optional(date),
});

const mostFiles = 1000;

export async function deploy(call: Call) {
  const bundle = await bundleOf(call);
  try {
    const { deploymentId, processes } = await publish(call.context, { ...bundle, reportsNoFindings: true });
    const deployed = processes.length ? await list(call, definitions, { deploymentId }) : [];
    return {
      ...(await find(call, deployments, deploymentId)),
      links: call.linksTo("deployment", deploymentId),
      deployedProcessDefinitions: deployed.length ? Object.fromEntries(deployed.map((each) => [each.id, each])) : null,
      deployedCaseDefinitions: null,
      deployedDecisionDefinitions: null,
      deployedDecisionRequirementsDefinitions: null,
    };
  } catch (error) {
    if (!isRefusal(error) || error.code !== "invalid-model") throw error;
    const { findings, findingsByFile } = error.details as {
      findings: Finding[];
      findingsByFile?: { name: string; findings: Finding[] }[];
    };
    return parseErrorAnswer(findingsByFile ?? [{ name: bundle.resources[0]?.name ?? "", findings }]);
  }
}

async function bundleOf({ context, actor, anonymous, form }: Call): Promise<Bundle> {
  const fields: Record<string, string | undefined> = {};
  const resources: Bundle["resources"] = [];
  for (const [field, part] of await form()) {
    if (Object.hasOwn(settings.shape, field))
      fields[field] = (typeof part === "string" ? part : await part.text()) || undefined;
    else if (resources.push(await resourceOf(field, part)) > mostFiles)
      throw new Refusal("too-large", `A deployment can have at most ${mostFiles} files.`);
  }
  const given = parseInput(settings, fields);
  const tenant = given["tenant-id"] || actor.tenant || "";
  if (!reachesTenant(actor, tenant)) throw new Refusal("forbidden", "You cannot act in another tenant.");
  const activeFrom = given["deployment-activation-time"];
  const ifDuplicatesAreFiltered = given["enable-duplicate-filtering"] ? "deploy-all" : undefined;
  return {
    resources,
    tenant,
    trustsCallers: true,
    by: anonymous ? undefined : actor.id,
    name: given["deployment-name"],
    source: given["deployment-source"],
    ifChanged: given["deploy-changed-only"] ? "deploy-changed" : ifDuplicatesAreFiltered,
    activeFrom: activeFrom && activeFrom > context.clock.now() ? activeFrom : undefined,
  };
}

async function resourceOf(field: string, part: FormDataEntryValue) {
  if (typeof part === "string") throw new Refusal("invalid-input", `The part "${field}" has no file name.`);
  const name = parsed("A file's name", identifier, part.name);
  const isModel = /(bpmn|bpmn20\.xml)$/.test(name);
  if (isModel && part.size > limits.modelBytes)
    throw new Refusal("too-large", `The model "${name}" can have at most ${limits.modelBytes / 2 ** 20} MB.`);
  return { name, bytes: new Uint8Array(await part.arrayBuffer()), isModel };
}
