import { isRefusal } from "@/engine/base/refusal.ts";
import { found } from "./page.ts";

export const queryIn = (request: Request) => Object.fromEntries(new URL(request.url).searchParams);

/** A file, or the refusal that `useDownload` shows in its place. */
export async function download(file: Promise<Response>): Promise<Response> {
  try {
    return await found(file);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { code, message, details } = error;
    return Response.json({ code, message, details }, { status: 422 });
  }
}
