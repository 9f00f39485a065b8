import { readFile } from "node:fs/promises";
import { readDefinitions } from "../../../engine/compile/read/definitions.ts";
import { unboundIn } from "../../../engine/host.ts";
import { plainName } from "../../../engine/model/component-settings.ts";
import type { Finding } from "../../../engine/model/finding.ts";
import { Registry } from "../../../engine/model/plugins.ts";
import { loadPlugins } from "../../platform/plugins.ts";
import { readSettings, type Settings } from "../../platform/settings.ts";
import { findingsIn, type Means } from "../../processes/checks/index.ts";
import type { Invocation } from "./command.ts";
import { fileProblem } from "./files.ts";

interface Report {
  file: string;
  /** Why it could not be read at all. */
  error?: string;
  findings: Finding[];
  unbound: string[];
}

/** The settings that checks read. A mistake in any other is no reason to stop, nor to log among the findings. */
const isRead = (name: string) => /^COUNTERSIGN_(PLUGINS|ALLOWED_HOSTS|(DATA_SOURCE|SECRET)_.+)$/.test(name);

export async function run({ operands, options }: Invocation): Promise<number> {
  const variables = Object.entries(process.env).filter(([name]) => isRead(name));
  const settings = readSettings(Object.fromEntries(variables) as NodeJS.ProcessEnv);
  const registry = new Registry(await loadPlugins(settings.plugins));
  const reports: Report[] = [];
  for (const file of operands) {
    const report = await reportOn(file, registry, meansIn(settings));
    reports.push(report);
    if (!options.json) console.log(linesOf(report).join("\n"));
  }
  if (options.json) console.log(JSON.stringify(reports, null, 2));
  const fails = ({ error, findings }: Report) =>
    error || findings.some(({ severity }) => severity === "error" || options.strict);
  return reports.some(fails) ? 1 : 0;
}

/** A run that is given none of a server's settings, as in a model's own CI, cannot tell that one is missing there. */
function meansIn({ dataSources = {}, secrets = {}, allowedHosts = [] }: Settings): Means {
  const names = (values: object) => Object.keys(values).map(plainName);
  const settings = {
    dataSources: names(dataSources),
    secrets: names(secrets),
    allowedHosts,
    hasMail: Boolean(process.env.COUNTERSIGN_SMTP_URL),
  };
  const isGiven = settings.hasMail || settings.dataSources.length + settings.secrets.length + allowedHosts.length > 0;
  return isGiven ? { settings } : {};
}

async function reportOn(file: string, registry: Registry, means: Means): Promise<Report> {
  try {
    const { processes, findings } = readDefinitions(await readFile(file), registry);
    const models = processes.map(({ model }) => model);
    return { file, findings: await findingsIn({ findings, models }, means), unbound: unboundIn(models) };
  } catch (error) {
    return { file, error: fileProblem(error), findings: [], unbound: [] };
  }
}

function linesOf({ file, error, findings, unbound }: Report): string[] {
  if (error) return [`${file}: error: ${error}`];
  const lines = findings.map(({ severity, message, rule }) => `${file}: ${severity}: ${message} [${rule}]`);
  if (unbound.length) lines.push(`${file}: note: These need a binding or a plugin: ${unbound.join(", ")}`);
  return lines.length ? lines : [`${file}: no findings`];
}
