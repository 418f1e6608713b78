import { hash } from "node:crypto";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export const isUuid = (text: string): boolean => UUID.test(text);

/** The same text always gives the same UUID. */
export function uuidFrom(text: string): string {
  const hex = hash("sha256", text);
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

/** A mail that a run wrote carries its id in its Message-ID, and in this header for servers that replace that. */
export const ID_HEADER = "X-Camel-Id";

export const messageIdFor = (id: string, sender: string): string => `<${id}${sender.slice(sender.lastIndexOf("@"))}>`;
