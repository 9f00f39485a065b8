import { plainName } from "../model/component-settings.ts";

/** No tenant's name holds a colon, so these two name none by accident. */
const noTenant = ":none";
const everyTenant = ":all";

/** The tenants that may use each data source and secret, by its name. One that is not listed is for processes with none. */
export interface ConnectorTenants {
  dataSources?: Record<string, string[]>;
  secrets?: Record<string, string[]>;
}

/** Whose each of the operator's data sources is, or each of the secrets. */
export class Owners {
  readonly #tenants: Map<string, string[]>;

  /** `noun` is for errors. */
  constructor(noun: string, names: string[], given: Record<string, string[]> = {}) {
    this.#tenants = new Map(names.map((name) => [plainName(name), [noTenant]]));
    for (const [name, tenants] of Object.entries(given)) {
      if (!this.#tenants.has(plainName(name)))
        throw new RangeError(`Tenants are named for the ${noun} "${name}", and there is no such ${noun}.`);
      const odd = tenants.find((tenant) => !/^[^:]+$/.test(tenant) && ![noTenant, everyTenant].includes(tenant));
      if (odd !== undefined)
        throw new RangeError(
          `The ${noun} "${name}" is given to "${odd}", not to a tenant, ${noTenant} or ${everyTenant}.`,
        );
      this.#tenants.set(plainName(name), tenants);
    }
  }

  /** Plain names, sorted. */
  namesFor(tenant: string): string[] {
    const own = [...this.#tenants].filter(([, tenants]) =>
      tenants.some((each) => each === everyTenant || each === (tenant || noTenant)),
    );
    return own.map(([name]) => name).sort();
  }
}

/** The same for one that does not exist and for another tenant's, whose names are not this tenant's to learn. */
export const noSuch = (noun: string, name: string, tenant: string) =>
  `there is no ${noun} "${name}"${tenant && ` for the tenant "${tenant}"`}`;
