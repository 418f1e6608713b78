import type { Command } from "commander";

const SERVE_HELP = `
Settings come from the environment: PORT (8080), HOST (127.0.0.1), DATABASE_URL with CAMEL_SECRET (else an embedded
database in CAMEL_DATA_DIR), ANTHROPIC_API_KEY and CAMEL_AUTHSERV_ID. docs/settings.md has them all.

Example:
  PORT=8080 ANTHROPIC_API_KEY=... camel serve --config camel.config.ts`;

const DOCTOR_HELP = `
It reads the same settings as \`camel serve\`, changes nothing and sends no mail. Each model is asked one short question.
It does not try the sign-in client's secret or users' own logins, nor open the embedded database.
It exits with 1 if a check fails.

Example:
  camel doctor --config camel.config.ts`;

const TOKEN_HELP = `
Example:
  camel token --tenant 11111111-1111-4111-8111-111111111111 --user ana@acme.example --role genie`;

const MIGRATE_HELP = `
\`camel serve\` does this too. Run it apart when the service's own login may not change the schema.

Example:
  DATABASE_URL=postgres://owner@localhost/camel camel migrate`;

const RESTORED_HELP = `
Run it after every restore of a backup, before the service starts. Unfinished runs are cancelled, and unsent mail is
marked unknown, because either may have gone through after the backup was taken.

Example:
  pg_restore --dbname "$DATABASE_URL" camel.dump && camel restored`;

const ERASE_HELP = `
It cannot be undone. Runs in progress are ended. The audit trail stays, and gains an event.

Example:
  camel erase --tenant 11111111-1111-4111-8111-111111111111 --user ana@acme.example`;

const VERIFY_HELP = `
It needs the service's secret, and exits with 1 if anything is wrong. Only a checkpoint shows that the end of the chain
was cut off, so keep that file where the database's owner cannot write. docs/operations.md says what else it cannot see.

Example:
  camel audit verify --checkpoint /var/lib/camel/audit.json`;

export function addServiceCommands(camel: Command): void {
  camel
    .command("serve")
    .description("Serve the HTTP API and the dashboard.")
    .option("--config <file>", "tools, policies and tenants (default: CAMEL_CONFIG, else camel.config.ts)")
    .addHelpText("after", SERVE_HELP)
    .action(async ({ config = process.env.CAMEL_CONFIG }) => {
      const { serve } = await import("../actions/serve.ts");
      await serve({ environment: { ...process.env, CAMEL_CONFIG: config } });
    });

  camel
    .command("doctor")
    .description("Try the database, models, identity provider, mail servers and MCP servers, and say what to change.")
    .option("--config <file>", "tools, policies and tenants (default: CAMEL_CONFIG, else camel.config.ts)")
    .option("--json", "report as JSON")
    .addHelpText("after", DOCTOR_HELP)
    .action(async (flags) => (await import("../actions/doctor.ts")).runDoctor(flags));

  camel
    .command("token")
    .description("Print a bearer token, signed with the service's secret.")
    .requiredOption("--tenant <uuid>", "any UUID: a tenant needs no set-up")
    .requiredOption("--user <address>", "whose mailbox it acts on")
    .requiredOption("--role <role>", "genie, or any of user, researcher and ciso, like user,ciso")
    .option("--roles <names>", "further roles that make a user an approver, like finance-lead,legal")
    .option("--expires <time>", "how long it lasts, like 30m or 90d", "24h")
    .addHelpText("after", TOKEN_HELP)
    .action(async (flags) => (await import("../actions/administer.ts")).printToken(flags));

  camel
    .command("migrate")
    .description("Bring the database's schema up to date.")
    .option("--json", "report as JSON")
    .addHelpText("after", MIGRATE_HELP)
    .action(async (flags) => (await import("../actions/administer.ts")).migrateDatabase(flags));

  camel
    .command("restored")
    .description("Make a restored database safe to serve, so that no send is repeated.")
    .option("--nothing-lost", "it was only moved, with the service stopped: let unfinished work go on")
    .option("--json", "report as JSON")
    .addHelpText("after", RESTORED_HELP)
    .action(async (flags) => (await import("../actions/administer.ts")).acceptRestore(flags));

  camel
    .command("erase")
    .description("Erase a user's mail, contacts, drafts, outbox and values.")
    .requiredOption("--tenant <uuid>", "the user's tenant")
    .requiredOption("--user <address>", "whose data to erase")
    .option("--json", "report as JSON")
    .addHelpText("after", ERASE_HELP)
    .action(async (flags) => (await import("../actions/administer.ts")).erase(flags));

  camel
    .command("audit")
    .description("Check the audit log.")
    .command("verify")
    .description("Name the audit rows that were changed, removed or inserted, oldest first.")
    .option("--tenant <uuid>", "only this tenant's (default: all)")
    .option("--checkpoint <file>", "check the chain against this file, and update it if all is well")
    .option("--pruned-before <date>", "you have deleted rows that were sealed before this")
    .option("--json", "report as JSON")
    .addHelpText("after", VERIFY_HELP)
    .action(async (flags) => (await import("../actions/audit-verify.ts")).verifyAudit(flags));
}
