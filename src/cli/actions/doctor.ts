/** The work of `camel doctor`. The checks run side by side, and each is in `../doctor/`. */
import { unescape as percentDecoded } from "node:querystring";
import { readSettings } from "../../config/environment.ts";
import { type Config, loadConfig } from "../../config/index.ts";
import { checkMcpServers } from "../../mcp/index.ts";
import { messageOf } from "../../util/message-of.ts";
import { oneLine } from "../../util/printable.ts";
import { checkDatabase } from "../doctor/database.ts";
import { check, type Finding } from "../doctor/finding.ts";
import { checkIdentityProvider } from "../doctor/identity.ts";
import { checkMail } from "../doctor/mail.ts";
import { checkModels } from "../doctor/models.ts";
import { EXIT } from "../exit.ts";
import { say, sayJson } from "../terminal.ts";

const SECRET_NAME = /SECRET|PASSWORD|TOKEN|KEY/;
/** Hiding a shorter text wherever it occurs would garble the report, and so spell it out. */
const SHORTEST_HIDDEN = 6;

/** Our own messages quote no secret. This is for those of servers, drivers and the configuration's code. */
function withoutSecrets(message: string, environment: NodeJS.ProcessEnv): string {
  const secrets = Object.entries(environment).flatMap(([name, value = ""]) => {
    const password = URL.parse(value)?.password;
    return password ? [password, percentDecoded(password)] : SECRET_NAME.test(name) ? value : [];
  });
  return secrets
    .filter((secret) => secret.length >= SHORTEST_HIDDEN)
    .reduce((text, secret) => text.replaceAll(secret, "[hidden]"), message);
}

async function checkMcp({ mcpServers, folder }: Config): Promise<Finding[]> {
  const servers = await checkMcpServers(mcpServers, { folder });
  return servers.map(({ name, ok, message }) => ({ subject: `MCP ${name}`, status: ok ? "ok" : "failed", message }));
}

async function findAll(configFile: string | undefined, environment: NodeJS.ProcessEnv): Promise<Finding[]> {
  try {
    const [settings, config] = [readSettings(environment), await loadConfig(configFile)];
    const findings = await Promise.all([
      check("database", () => checkDatabase(settings)),
      checkModels(config, environment),
      check("identity provider", () => checkIdentityProvider(settings, config)),
      checkMail(config, settings, environment),
      checkMcp(config),
    ]);
    return findings.flat();
  } catch (error) {
    return [{ subject: "settings", status: "failed", message: messageOf(error) }];
  }
}

export async function runDoctor({ config, json }: { config?: string; json?: boolean }): Promise<void> {
  const found = await findAll(config, process.env);
  const findings = found.map((each) => ({ ...each, message: withoutSecrets(each.message, process.env) }));
  if (findings.some(({ status }) => status === "failed")) process.exitCode = EXIT.failed;
  if (json) return sayJson(findings);
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  for (const { status, subject, message } of findings)
    say(`${status.padEnd(7)}  ${subject.padEnd(width)}  ${oneLine(message)}`);
}
