import type { ComponentSettings, ComponentType } from "@/engine/model/component-settings.ts";

/** A component's settings while they are being typed: any of them may be missing or wrong. */
export type ComponentDraft<Type extends ComponentType = ComponentType> = {
  [Each in Type]: { type: Each } & Partial<Extract<ComponentSettings, { type: Each }>>;
}[Type];

/** What the operator has configured. Their values never leave the server. */
export interface ConnectorNames {
  dataSources: string[];
  secrets: string[];
}

/** What the part of the form for one type of component is given. */
export interface FieldsProps<Type extends ComponentType> {
  value: ComponentDraft<Type>;
  set(changes: Partial<ComponentDraft<Type>>): void;
  /** For a path such as `filters.0.column`. */
  errorAt(path: string): string | undefined;
  names: ConnectorNames;
}

export function blankComponent(type: ComponentType, { dataSources }: ConnectorNames): ComponentDraft {
  const dataSource = dataSources.length === 1 ? dataSources[0] : undefined;
  if (type === "assign") return { type, outputs: [{ name: "", value: "" }] };
  if (type === "table") return { type, dataSource, operation: "select" };
  return type === "sql" ? { type, dataSource } : { type };
}
