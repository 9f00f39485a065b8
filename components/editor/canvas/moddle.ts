// The parts of bpmn-moddle's objects that the editor reads. The library types them as `any`.

/** An element of the file. One from a namespace that moddle does not know is generic: it has `$body` and `$children`. */
export interface Part {
  $type: string;
  $parent?: Part;
  $attrs?: Record<string, string>;
  $body?: string;
  $children?: Part[];
  $descriptor: { isGeneric?: boolean; properties?: { name: string; isReference?: boolean; isVirtual?: boolean }[] };
  $instanceOf(type: string): boolean;
  get<Value = string | undefined>(name: string): Value;
  set(name: string, value: unknown): void;
  id?: string;
  name?: string;
}

export interface ParseWarning {
  message: string;
  element?: Part;
  property?: string;
  value?: string;
}

export interface Moddle {
  config: { nsMap?: Record<string, string> };
  ids: {
    clear(): void;
    claim(id: string, part: Part): void;
    assigned(id: string): unknown;
    nextPrefixed(prefix: string): string;
  };
  create(type: string, properties?: object): Part;
  createAny(name: string, uri: string, properties?: object): Part;
  getPropertyDescriptor(part: Part, name: string): { type: string; isMany?: boolean; xml?: object };
  fromXML(
    xml: string,
    root: string,
  ): Promise<{ rootElement: Part; elementsById: Record<string, Part>; warnings: ParseWarning[] }>;
}

export const partOf = (part: Part | undefined, name: string) => part?.get<Part | undefined>(name);
export const partsOf = (part: Part | undefined, name: string) => part?.get<Part[] | undefined>(name) ?? [];

export const isA = (part: Part | undefined, ...types: string[]) =>
  types.some((type) => part?.$instanceOf(`bpmn:${type}`));

/** `bpmn:UserTask` is a `userTask`. */
export const tagOf = ({ $type }: Part) => $type.replace(/^.*:(.)/, (_, first: string) => first.toLowerCase());

export function closest(part: Part | undefined, type: string): Part | undefined {
  return !part || isA(part, type) ? part : closest(part.$parent, type);
}

/** Everything inside it, at any depth. */
export function contentsOf(part: Part): Part[] {
  const held = (part.$descriptor.properties ?? []).filter(({ isReference, isVirtual }) => !isReference && !isVirtual);
  const values = held.flatMap(({ name }) => Reflect.get(part, name) ?? []);
  return values
    .filter((value): value is Part => typeof value === "object")
    .flatMap((each) => [each, ...contentsOf(each)]);
}

export function adopt(parent: Part, list: string, child: Part): Part {
  child.$parent = parent;
  partsOf(parent, list).push(child);
  return child;
}
