import { readdirSync } from "node:fs";

/** Names and terms that Chinese pages write in Latin letters, and a value that is said to be the English one. */
const kept =
  /Countersign|Standard Webhooks|Webhook|Flowable|Activiti|Camunda|Java(Script)?|Excel|Shift JIS|English|Cron|Bean|英文(名)?：[\w →]+/g;

/** Two words in a row, or a word that begins like a label. Ids, addresses and codes are neither. */
const english = /[A-Za-z]{2,},? [a-z]{2,}|(?<![\w/.@-])[A-Z][a-z]{2,}(?![\w/.@-])/;

/** What a reader or a screen reader would meet in English on a page that is not in English. */
export async function englishOn(page) {
  const texts = await page.evaluate(() => {
    // bpmn-js's licence keeps its mark as it is.
    const exempt = "script, style, code, pre, textarea, [lang=en], .bjs-powered-by";
    const elements = [...document.body.querySelectorAll("*")].filter((each) => !each.closest(exempt));
    const own = (element) => [...element.childNodes].flatMap((node) => (node.nodeType === 3 ? node.data : []));
    const said = (element) =>
      ["aria-label", "title", "alt", "placeholder"].flatMap((name) => element.getAttribute(name) ?? []);
    return [document.title, ...elements.flatMap((each) => [own(each).join(""), ...said(each)])];
  });
  return [...new Set(texts)].filter((text) => english.test(text.replace(kept, "")));
}

/** Every page whose address has no id in it, so that a new one is visited without being listed. */
export const plainPages = readdirSync("app/(signed-in)", { recursive: true })
  .filter((path) => path.endsWith("/page.tsx") && !path.includes("["))
  .map((path) => `/${path.replace("/page.tsx", "")}`)
  // It needs a person in its query.
  .filter((path) => path !== "/people/handover");
