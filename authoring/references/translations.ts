import { extensionsIn, jsonIn } from "../../engine/model/extensions/codec.ts";
import { translationsCodec } from "../../engine/model/extensions/translations.ts";
import { placeAfterRename } from "../../engine/model/texts.ts";
import type { Splice, XmlDocument } from "../../engine/xml/document.ts";
import { attribute, children } from "../../engine/xml/namespaces.ts";
import { extensionXml, replacing } from "../edits/user-task.ts";
import type { Path } from "./reference.ts";

/** A translation remembers its text's place, to outlive a rewording. So that place follows a rename too. */
export function renamedInTranslations({ root }: XmlDocument, path: Path, to: string, key?: string): Splice[] {
  const processes = children(root, "process").filter((each) => !key || attribute(each, "id") === key);
  return processes
    .flatMap((process) => extensionsIn(process, translationsCodec))
    .flatMap((element) => {
      const translations = translationsCodec.schema.safeParse(jsonIn(element)).data ?? {};
      const before = JSON.stringify(translations);
      for (const entry of Object.values(translations).flat())
        entry.at &&= entry.at.map((at) => placeAfterRename(at, path, to));
      if (JSON.stringify(translations) === before) return [];
      return replacing(element, extensionXml(translationsCodec.write(translations)));
    });
}
