import type { Connectors } from "../../../engine/host.ts";
import { hostAndPort } from "../../../engine/host.ts";
import { type Component, type HttpComponent, isSecret, usesDatabase } from "../../../engine/model/component.ts";
import { plainName } from "../../../engine/model/component-settings.ts";
import { type Finding, warning } from "../../../engine/model/finding.ts";
import { componentOf, type ProcessModel } from "../../../engine/model/graph.ts";

/** What the operator's settings let components reach. Data sources and secrets go by their plain names. */
export interface ConnectorSettings {
  dataSources: string[];
  secrets: string[];
  allowedHosts: string[];
  hasMail: boolean;
  /** The data sources and secrets are this tenant's alone. */
  tenant?: string;
}

export const connectorSettingsOf = (connectors: Connectors, tenant: string): ConnectorSettings => ({
  ...connectors.namesFor(tenant),
  tenant,
  allowedHosts: connectors.allowedHosts,
  hasMail: Boolean(connectors.mail),
});

/** Without this check, a setting that is missing would first show after the last vote. */
export function findingsAboutConnectors(model: ProcessModel, settings: ConnectorSettings): Finding[] {
  if (!model.executable) return [];
  return [...model.nodes.values()].flatMap((node) =>
    [...new Set(lacking(settings, componentOf(node)))].map((setting) => {
      const message = `It will fail, because this server's settings have no ${setting}. Ask its operator, or correct the step.`;
      return warning(node, "not-configured", message, setting);
    }),
  );
}

function lacking(settings: ConnectorSettings, component: Component | undefined): string[] {
  const { dataSources, secrets, allowedHosts, hasMail, tenant } = settings;
  const unless = (known: string[], family: string, name: string) => {
    if (known.includes(plainName(name))) return [];
    const setting = `${family}_${plainName(name).toUpperCase()}`;
    return [tenant ? `COUNTERSIGN_TENANTS_OF_${setting}=${tenant}` : `COUNTERSIGN_${setting}`];
  };
  if (usesDatabase(component)) return unless(dataSources, "DATA_SOURCE", component.dataSource);
  if (component?.type === "mail") return hasMail ? [] : ["COUNTERSIGN_SMTP_URL"];
  if (component?.type !== "http") return [];
  const { url, body = [], headers, json } = component;
  const parts = [url, body, ...[...headers, ...json].map(({ value }) => value)].flat();
  const host = fixedHostOf(component);
  return [
    ...(host && !allowedHosts.includes(host) ? [`COUNTERSIGN_ALLOWED_HOSTS=${host}`] : []),
    ...parts.filter(isSecret).flatMap(({ secret }) => unless(secrets, "SECRET", secret)),
  ];
}

/** Undefined if an expression is part of the host. */
function fixedHostOf({ url: [first, ...rest] }: HttpComponent): string | undefined {
  const isWhole = typeof first === "string" && (!rest.length || /\/\/.*[/?#]/.test(first));
  const url = isWhole ? URL.parse(first) : null;
  return url?.hostname ? hostAndPort(url) : undefined;
}
