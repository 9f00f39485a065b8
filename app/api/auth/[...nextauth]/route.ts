import { NextRequest } from "next/server";
import NextAuth from "next-auth";
import { authOptions, currentViewer } from "@/app/_lib/auth.ts";
import { bytesOf } from "@/app/_lib/body.ts";

type Route = { params: Promise<{ nextauth: string[] }> };

const signInBytes = 64 * 1024;

async function handle(request: NextRequest, route: Route): Promise<Response> {
  const [action] = (await route.params).nextauth;
  if (action !== "session") return NextAuth(request, route, authOptions());
  // next-auth's own answer would renew the cookie, and call a sign-in valid that has ended.
  const viewer = await currentViewer();
  return Response.json(viewer ? { user: { id: viewer.id } } : {}, { headers: { "cache-control": "no-store" } });
}

export const GET = handle;

export async function POST(request: NextRequest, route: Route) {
  const body = await bytesOf(request, signInBytes);
  if (body.length > signInBytes) return new Response("The body can have at most 64 KB.", { status: 413 });
  const { url, method, headers } = request;
  return handle(new NextRequest(url, { method, headers, body }), route);
}
