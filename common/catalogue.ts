import type { Language } from "../engine/base/language.ts";

// How a process looks in the catalogue.

/** They are stored, so a name never changes its meaning. The first is the default. */
export const processIcons = [
  ...(["file", "receipt", "cart", "money", "card", "chart", "contract", "stamp", "scales", "beach"] as const),
  ...(["clock", "plane", "car", "people", "school", "laptop", "key", "tool", "box", "building"] as const),
] as const;
export type ProcessIcon = (typeof processIcons)[number];

/** Its name in one language or both. With none, a process is in no category. */
export type Category = Partial<Record<Language, string>>;

export const categoryName = (category: Category, language: string | undefined): string =>
  category[language as Language] ?? Object.values(category)[0] ?? "";

/** Offered beside those that a company has made. */
export const usualCategories = {
  finance: { en: "Finance", "zh-CN": "财务" },
  purchasing: { en: "Purchasing", "zh-CN": "采购" },
  people: { en: "People", "zh-CN": "人事" },
  legal: { en: "Legal", "zh-CN": "法务" },
  office: { en: "Office", "zh-CN": "行政" },
  it: { en: "IT", "zh-CN": "信息技术" },
} satisfies Record<string, Category>;

/** Of the templates, and of the examples that are made from them. */
export const usualLooks: Record<string, { category: Category; icon: ProcessIcon } | undefined> = {
  purchase: { category: usualCategories.purchasing, icon: "cart" },
  expense: { category: usualCategories.finance, icon: "receipt" },
  leave: { category: usualCategories.people, icon: "beach" },
  contract: { category: usualCategories.legal, icon: "contract" },
  "payment-plan": { category: usualCategories.finance, icon: "money" },
};
