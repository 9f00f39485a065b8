"use server";

import { services } from "@/server/boot/running.ts";
import type { WebhookChange, WebhookInput } from "@/server/notifications/webhooks.ts";
import { write } from "../_lib/action.ts";

export async function createWebhook(input: WebhookInput) {
  return write((viewer) => services().createWebhook(viewer, input));
}

export async function updateWebhook(input: WebhookChange) {
  return write((viewer) => services().updateWebhook(viewer, input));
}

export async function deleteWebhook(webhookId: string) {
  return write((viewer) => services().deleteWebhook(viewer, webhookId));
}

export async function testWebhook(webhookId: string) {
  return write((viewer) => services().testWebhook(viewer, webhookId));
}

export async function retryDelivery(deliveryId: string) {
  return write((viewer) => services().retryDelivery(viewer, deliveryId));
}
