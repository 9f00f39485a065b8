// bpmn-js drops an element whose id is Chinese, or begins with a digit. Such an id has an alias while it is in the editor.

export function aliasOf(id: string): string {
  if (/^[a-z_][\w.-]*$/i.test(id)) return id;
  return `_alias${id.replace(/[\s\S]/g, (unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"))}_`;
}

export const withoutAliases = (text: string, write = (id: string) => id) =>
  text.replace(/_alias((?:[\da-f]{4})+)_/g, (_, units: string) =>
    write(units.replace(/.{4}/g, (unit) => String.fromCharCode(Number.parseInt(unit, 16)))),
  );
