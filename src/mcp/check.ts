/** Whether a server is fit for use, from one request for its tools. No tool is called. */
import { messageOf } from "../util/message-of.ts";
import { isPersonal, type McpServer } from "./config.ts";
import { statusOf } from "./failures.ts";
import type { McpCheck } from "./index.ts";
import { readPins } from "./pins.ts";
import { reviewServer, visible } from "./review.ts";

async function offerOf(name: string, server: McpServer, folder: string): Promise<Omit<McpCheck, "name">> {
  const pinned = readPins(folder).get(name) ?? [];
  const accept = `Run \`camel mcp accept ${name}${"url" in server && isPersonal(server) ? " --tenant UUID --user ADDRESS" : ""}\`.`;
  const offered = await reviewServer(name, server, folder).catch((error) =>
    isPersonal(server) && statusOf(error) === 401 ? undefined : Promise.reject(error),
  );
  if (pinned.length === 0) return { ok: false, message: `It answers, but none of its tools is accepted. ${accept}` };
  if (!offered)
    return { ok: true, message: "It answers, and asks for a user's credential. Its tools were not compared." };
  const unchanged = new Set(
    offered.filter(({ standing }) => standing === "accepted").map(({ definition }) => definition.name),
  );
  const lost = pinned.filter((tool) => !unchanged.has(tool.name)).map((tool) => tool.name);
  if (lost.length > 0)
    return { ok: false, message: `Changed or gone since they were accepted: ${visible(lost.join(", "))}. ${accept}` };
  return { ok: true, message: `Accepted and unchanged: ${unchanged.size} of its ${offered.length} tools.` };
}

export async function checkServer(name: string, server: McpServer, folder: string): Promise<McpCheck> {
  return {
    name,
    ...(await offerOf(name, server, folder).catch((error) => ({ ok: false, message: messageOf(error) }))),
  };
}
