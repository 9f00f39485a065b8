/** For preferences that the server renders by. */
export function setCookie(name: "locale" | "zone", value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API exists only over HTTPS
  document.cookie = `${name}=${encodeURIComponent(value)}; path=/; max-age=31536000; samesite=lax`;
}
