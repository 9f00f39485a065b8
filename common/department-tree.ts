import { type Bilingual, type Language, nameIn } from "../engine/base/language.ts";

export interface DepartmentNode extends Bilingual {
  id: string;
  parentId: string | null;
}

/** Two names that differ only in letter case, spacing or character width are the same name to a person. */
export const folded = (name: string) => name.normalize("NFKC").replace(/\s+/g, " ").trim().toLowerCase();

const byName = new Intl.Collator("zh", { numeric: true }).compare;

/** The departments below `parentId`, each followed by its own. `path` holds the names from there down. */
export function inTreeOrder<Node extends DepartmentNode>(
  departments: Node[],
  parentId: string | null = null,
  language?: Language,
): (Node & { path: string[] })[] {
  const children = new Map<string | null, Node[]>();
  for (const department of departments.toSorted((a, b) => byName(nameIn(a, language), nameIn(b, language)))) {
    const siblings = children.get(department.parentId) ?? [];
    siblings.push(department);
    children.set(department.parentId, siblings);
  }
  const below = (id: string | null, above: string[]): (Node & { path: string[] })[] =>
    (children.get(id) ?? []).flatMap((department) => {
      const path = [...above, nameIn(department, language)];
      return [{ ...department, path }, ...below(department.id, path)];
    });
  return below(parentId, []);
}
