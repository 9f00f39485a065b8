import { resolve } from "node:path";
import { domainToASCII } from "node:url";
import addressparser from "nodemailer/lib/addressparser";
import { z } from "zod";
import { isWithinEdits } from "../../engine/base/spelling.ts";
import { isTimeZone } from "../../engine/expressions/calendar.ts";
import type { HostOptions, WorkerOptions } from "../../engine/host.ts";
import { allowedHostsSchema, defaultLeaseMs, isLoopback } from "../../engine/host.ts";
import { isLocale, type Locale } from "../../messages/index.ts";
import { passwordSchema } from "./input.ts";
import { log } from "./log.ts";
import { pluginPaths } from "./plugins.ts";
import { proxiesSchema } from "./source.ts";

const oneSender = "must be one address, such as Approvals <approvals@example.com>";

const environment = z.object({
  PORT: z.coerce.number().int().min(0).max(65535).default(3000),
  HOST: z.string().default("127.0.0.1"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://")
    // The driver would take the password's start for a port, and quote it in its error.
    .refine(
      (url) => !/^\w+:\/\/.*[/?#].*@/.test(url),
      "must have any / ? # or @ in its password or query percent-encoded",
    )
    .optional(),
  COUNTERSIGN_URL: z
    .url({ protocol: /^https?$/, abort: true, error: "must be like https://approvals.example.com" })
    .refine((url) => URL.parse(url)?.pathname === "/", "must have no path")
    .optional(),
  COUNTERSIGN_TRUSTED_PROXIES: proxiesSchema.optional(),
  COUNTERSIGN_DATA_DIR: z.string().default("./data"),
  COUNTERSIGN_ADMIN_PASSWORD: passwordSchema.optional(),
  COUNTERSIGN_SECRET: z.string().min(32).optional(),
  COUNTERSIGN_METRICS_TOKEN: z
    .string()
    .regex(/^\S{32,}$/, "must have at least 32 characters, and no space")
    .optional(),
  COUNTERSIGN_PLUGINS: z.string().default(""),
  COUNTERSIGN_WORKER: z.enum(["on", "off"]).default("on"),
  COUNTERSIGN_JOB_LEASE_SECONDS: z.coerce
    .number()
    .min(1)
    .max(3600)
    .default(defaultLeaseMs / 1000),
  COUNTERSIGN_TIME_ZONE: z.string().refine(isTimeZone, "must be an IANA zone, such as Asia/Shanghai").optional(),
  COUNTERSIGN_OPEN_ENGINE_REST: z.enum(["on", "off"]).default("off"),
  COUNTERSIGN_OIDC_ISSUER: z
    .url({ protocol: /^https?$/, abort: true })
    .refine((url) => /^https:/i.test(url) || isLoopback(new URL(url).hostname), "must be https, unless on loopback")
    .refine((url) => !url.includes("/.well-known/"), "must be the issuer alone, without /.well-known/…")
    .optional(),
  COUNTERSIGN_OIDC_CLIENT_ID: z.string().optional(),
  COUNTERSIGN_OIDC_CLIENT_SECRET: z.string().optional(),
  COUNTERSIGN_OIDC_NAME: z.string().optional(),
  COUNTERSIGN_OIDC_ID_CLAIM: z.string().optional(),
  COUNTERSIGN_OIDC_TRUSTED_DOMAINS: z
    .string()
    .transform((list) =>
      list
        .split(/[\s,]+/)
        .filter(Boolean)
        .map(domainToASCII),
    )
    .pipe(z.array(z.hostname("must be like example.com,example.org")))
    .optional(),
  COUNTERSIGN_ALLOWED_HOSTS: allowedHostsSchema.default([]),
  COUNTERSIGN_SMTP_URL: z
    .url({ protocol: /^smtps?$/, hostname: /./, error: "must be like smtps://user:password@mail.example.com:465" })
    .optional(),
  COUNTERSIGN_MAIL_FROM: z
    .string()
    .transform((from) => addressparser(from, { flatten: true }))
    .pipe(z.tuple([z.object({ name: z.string(), address: z.string().regex(/^\S+@\S+$/, oneSender) })], oneSender))
    .optional(),
  COUNTERSIGN_MAIL_LANGUAGE: z.custom<Locale>((name) => isLocale(String(name)), "must be en or zh-CN").default("en"),
});

/** Prefixes of settings whose names the operator completes. */
const families = {
  dataSources: "COUNTERSIGN_DATA_SOURCE_",
  secrets: "COUNTERSIGN_SECRET_",
  tenantsOfDataSources: "COUNTERSIGN_TENANTS_OF_DATA_SOURCE_",
  tenantsOfSecrets: "COUNTERSIGN_TENANTS_OF_SECRET_",
};

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** What the sign-in page calls the provider. */
  name?: string;
  /** The claim that holds a person's sign-in name. Without one, people are found by their verified email. */
  idClaim?: string;
  /** Mail domains in which the provider's addresses count as verified. */
  trustedDomains?: string[];
}

export interface MailSettings {
  smtpUrl: string;
  from: { name: string; address: string };
  /** For people who have not opened the pages yet. */
  language: Locale;
}

export interface Settings {
  port: number;
  host: string;
  databaseUrl?: string;
  publicUrl?: string;
  trustedProxies?: string[];
  dataDir: string;
  adminPassword?: string;
  secret?: string;
  metricsToken?: string;
  plugins: string[];
  /** Absent on a node that leaves jobs to others. */
  worker?: WorkerOptions;
  /** Absent to keep the one that the database holds. */
  timeZone?: string;
  openEngineRest: boolean;
  oidc?: OidcSettings;
  mail?: MailSettings;
  allowedHosts?: string[];
  dataSources?: Record<string, string>;
  secrets?: Record<string, string>;
  tenantsOf?: HostOptions["tenantsOf"];
}

export function readSettings(variables: NodeJS.ProcessEnv): Settings {
  const given = Object.entries(variables).filter(([, value]) => value !== "");
  checkNames(
    given.map(([name]) => name),
    Object.keys(environment.shape),
    Object.values(families),
  );
  const { data, error } = environment.safeParse(Object.fromEntries(given));
  if (error) throw new Error(error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join("\n"));
  const openEngineRest = data.COUNTERSIGN_OPEN_ENGINE_REST === "on";
  if (openEngineRest && !isLoopback(data.HOST))
    throw new Error(`COUNTERSIGN_OPEN_ENGINE_REST: needs a loopback HOST, such as 127.0.0.1, and not ${data.HOST}`);
  return {
    port: data.PORT,
    host: data.HOST,
    databaseUrl: data.DATABASE_URL,
    publicUrl: data.COUNTERSIGN_URL && new URL(data.COUNTERSIGN_URL).origin,
    trustedProxies: data.COUNTERSIGN_TRUSTED_PROXIES,
    dataDir: resolve(data.COUNTERSIGN_DATA_DIR),
    adminPassword: data.COUNTERSIGN_ADMIN_PASSWORD,
    secret: data.COUNTERSIGN_SECRET,
    metricsToken: data.COUNTERSIGN_METRICS_TOKEN,
    worker: data.COUNTERSIGN_WORKER === "on" ? { leaseMs: data.COUNTERSIGN_JOB_LEASE_SECONDS * 1000 } : undefined,
    timeZone: data.COUNTERSIGN_TIME_ZONE,
    openEngineRest,
    oidc: oidcOf(data),
    mail: mailOf(data),
    allowedHosts: data.COUNTERSIGN_ALLOWED_HOSTS,
    dataSources: named(given, families.dataSources),
    secrets: named(given, families.secrets),
    tenantsOf: {
      dataSources: lists(named(given, families.tenantsOfDataSources)),
      secrets: lists(named(given, families.tenantsOfSecrets)),
    },
    plugins: pluginPaths(data.COUNTERSIGN_PLUGINS),
  };
}

function named(variables: [string, string | undefined][], prefix: string): Record<string, string> {
  const own = variables.filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(own.map(([name, value = ""]) => [name.slice(prefix.length), value]));
}

const lists = (values: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(values).map(([name, list]) => [name, list.split(",").flatMap((item) => item.trim() || [])]),
  );

function oidcOf(data: z.output<typeof environment>): OidcSettings | undefined {
  if (!Object.keys(data).some((name) => name.startsWith("COUNTERSIGN_OIDC_"))) return undefined;
  const required = (part: "ISSUER" | "CLIENT_ID" | "CLIENT_SECRET") => {
    const value = data[`COUNTERSIGN_OIDC_${part}`];
    if (!value) throw new Error(`COUNTERSIGN_OIDC_${part}: is needed for single sign-on`);
    return value;
  };
  return {
    issuer: required("ISSUER").replace(/\/$/, ""),
    clientId: required("CLIENT_ID"),
    clientSecret: required("CLIENT_SECRET"),
    name: data.COUNTERSIGN_OIDC_NAME,
    idClaim: data.COUNTERSIGN_OIDC_ID_CLAIM,
    trustedDomains: data.COUNTERSIGN_OIDC_TRUSTED_DOMAINS,
  };
}

function mailOf(data: z.output<typeof environment>): MailSettings | undefined {
  const { COUNTERSIGN_SMTP_URL: smtpUrl, COUNTERSIGN_MAIL_FROM: senders, COUNTERSIGN_MAIL_LANGUAGE: language } = data;
  if (!smtpUrl) return undefined;
  if (!senders) throw new Error("COUNTERSIGN_MAIL_FROM: is needed for mail");
  return { smtpUrl, from: senders[0], language };
}

const prefix = "COUNTERSIGN_";

/**
 * Refuses a name that is nearly a setting's, since its default would silently apply. Other unknown ones only get a
 * warning: a plugin may read them, and Kubernetes makes some of its own for a service called countersign.
 */
export function checkNames(given: string[], known: string[], families: string[]): void {
  const others = given.filter((name) => !known.includes(name) && !families.some((family) => name.startsWith(family)));
  const slips = others.flatMap((name) => {
    const meant = meantBy(name.toUpperCase(), known);
    return meant ? `${name}: is not a setting. Did you mean ${meant}?` : [];
  });
  if (slips.length) throw new Error(slips.join("\n"));
  for (const name of others) if (name.startsWith(prefix)) log.warn(`${name} is not a setting, and is ignored`);
}

function meantBy(name: string, known: string[]): string | undefined {
  if (name === `${prefix}DATABASE_URL`) return "DATABASE_URL";
  return known.find((setting) => setting.startsWith(prefix) && isWithinEdits(2, setting, name));
}
