import type { Connectors } from "../../engine/host.ts";
import { hostAndPort } from "../../engine/host.ts";
import { type Component, type HttpComponent, isSecret, usesDatabase } from "../../engine/model/component.ts";
import { plainName } from "../../engine/model/component-settings.ts";
import { type Finding, warning } from "../../engine/model/finding.ts";
import { componentOf, type ProcessModel } from "../../engine/model/graph.ts";

/** Without these, a setting that is missing would first show after the last vote. */
export function findingsAboutConnectors(connectors: Connectors, model: ProcessModel): Finding[] {
  if (!model.executable) return [];
  return [...model.nodes.values()].flatMap((node) =>
    [...new Set(lacking(connectors, componentOf(node)))].map((setting) => {
      const message = `It will fail, because this server's settings have no ${setting}. Ask its operator, or correct the step.`;
      return warning(node, "not-configured", message, setting);
    }),
  );
}

function lacking(connectors: Connectors, component: Component | undefined): string[] {
  const { dataSources, secrets } = connectors.names();
  const unless = (known: string[], family: string, name: string) =>
    known.includes(plainName(name)) ? [] : [`COUNTERSIGN_${family}_${plainName(name).toUpperCase()}`];
  if (usesDatabase(component)) return unless(dataSources, "DATA_SOURCE", component.dataSource);
  if (component?.type === "mail") return connectors.mail ? [] : ["COUNTERSIGN_SMTP_URL"];
  if (component?.type !== "http") return [];
  const { url, body = [], headers, json } = component;
  const parts = [url, body, ...[...headers, ...json].map(({ value }) => value)].flat();
  const host = fixedHostOf(component);
  return [
    ...(host && !connectors.reach().allowedHosts.includes(host) ? [`COUNTERSIGN_ALLOWED_HOSTS=${host}`] : []),
    ...parts.filter(isSecret).flatMap(({ secret }) => unless(secrets, "SECRET", secret)),
  ];
}

/** Undefined where a value has a part in it. */
function fixedHostOf({ url: [first, ...rest] }: HttpComponent): string | undefined {
  const isWhole = typeof first === "string" && (!rest.length || /\/\/.*[/?#]/.test(first));
  const url = isWhole ? URL.parse(first) : null;
  return url?.hostname ? hostAndPort(url) : undefined;
}
