// How a value is written into other text so that it stays one value.

/** Also the five that `encodeURIComponent` leaves, which mean something to some servers. */
export const inUrl = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);

export const inJsonString = (text: string) => JSON.stringify(text).slice(1, -1);

export const inMarkup = (text: string) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** `fetch` sends a header's characters as bytes, so these are the text's UTF-8. */
export const inHeader = (text: string) => Buffer.from(text).toString("latin1");
