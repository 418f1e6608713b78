import type { Command } from "commander";

const MAILBOX = "--tenant 0b6f1a52-7c3e-4d19-9a40-5e2f8c1d7b63 --user ada@home.example";

function mailboxCommand(parent: Command, name: string, description: string, example: string): Command {
  return parent
    .command(name)
    .description(description)
    .requiredOption("--tenant <uuid>", "the tenant")
    .requiredOption("--user <address>", "whose mailbox")
    .option("--json", "report as JSON")
    .addHelpText("after", `\nExample:\n  ${example}`);
}

export function addMailCommands(camel: Command): void {
  mailboxCommand(
    camel,
    "import",
    "Store mail from .eml files, folders, mbox files and Maildirs. Exits with 1 if a message fails.",
    `camel import ${MAILBOX} inbox.mbox --sent sent.mbox`,
  )
    .argument("[paths...]", "files and folders")
    .option(
      "--sent <path>",
      "the user's Sent folder, whose mail counts as their own (repeatable)",
      (path, paths?: string[]) => [...(paths ?? []), path],
    )
    .action(async (paths, flags) => (await import("../actions/import.ts")).runImport(paths, flags));

  mailboxCommand(
    camel,
    "sync",
    "Follow the IMAP account in CAMEL_IMAP_URL, and write changes back to it.",
    `CAMEL_IMAP_URL=imaps://imap.home.example CAMEL_IMAP_PASSWORD=... camel sync ${MAILBOX}`,
  )
    .option("--once", "make one pass and stop; exits with 1 if anything in it fails")
    .option("--interval <seconds>", "how often to look at folders other than the inbox, and write changes back", "30")
    .option("--token-command <command>", "prints an OAuth2 access token; run before each login")
    .action(async (flags) => (await import("../actions/sync.ts")).runSync(flags));

  const listing = `camel outbox list ${MAILBOX}`;
  const outbox = camel
    .command("outbox")
    .description("See what became of sent mail, and release mail that is held.")
    .addHelpText("after", `\nExample:\n  ${listing}`);
  mailboxCommand(outbox, "list", "List the mail that has not reached all its recipients.", listing)
    .option("--all", "include the mail that has")
    .action(async (flags) => (await import("../actions/outbox.ts")).runList(flags));
  mailboxCommand(
    outbox,
    "release",
    "Send mail that was held while no SMTP server was configured, or that the server deferred. Exits with 1 unless all is sent.",
    `CAMEL_SMTP_URL=smtps://ada:secret@smtp.home.example camel outbox release ${MAILBOX} --all`,
  )
    .argument("[ids...]", "the mails to send")
    .option("--all", "send every one")
    .action(async (ids, flags) => (await import("../actions/outbox.ts")).runRelease(ids, flags));
}
