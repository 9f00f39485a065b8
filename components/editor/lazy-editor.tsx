"use client";

import dynamic from "next/dynamic";

/** bpmn-js needs a browser, and no other page should have to load it. */
export const LazyEditor = dynamic(async () => (await import("./diagram-editor.tsx")).DiagramEditor, { ssr: false });
