import { NextRequest } from "next/server";
import NextAuth from "next-auth";
import { authOptions } from "@/app/_lib/auth.ts";
import { bytesOf } from "@/app/_lib/body.ts";

type Route = { params: Promise<{ nextauth: string[] }> };

const signInBytes = 64 * 1024;

export function GET(request: NextRequest, route: Route) {
  return NextAuth(request, route, authOptions());
}

export async function POST(request: NextRequest, route: Route) {
  const body = await bytesOf(request, signInBytes);
  if (body.length > signInBytes) return new Response("The body can have at most 64 KB.", { status: 413 });
  const { url, method, headers } = request;
  return NextAuth(new NextRequest(url, { method, headers, body }), route, authOptions());
}
