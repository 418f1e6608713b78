/** docs/commands.md: the help of every command, as `--help` prints it. */
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { Command } from "commander";

const camel = new Command("camel");
for (const name of readdirSync("src/cli/commands").map((file) => basename(file, ".ts")))
  for (const addCommands of Object.values(await import(`../../src/cli/commands/${name}.ts`))) addCommands(camel);

function sectionsOf(command: Command, path: string): string[] {
  let help = "";
  const writeOut = (text: string) => {
    help += text;
  };
  command.configureOutput({ writeOut, getOutHelpWidth: () => 120, getOutHasColors: () => false }).outputHelp();
  const name = `${path} ${command.name()}`;
  return [
    `## ${name}\n\n\`\`\`text\n${help.trim()}\n\`\`\``,
    ...command.commands.flatMap((each) => sectionsOf(each, name)),
  ];
}

export const commandParts = {
  commands: () =>
    camel.commands
      .toSorted((a, b) => a.name().localeCompare(b.name(), "en"))
      .flatMap((command) => sectionsOf(command, "camel"))
      .join("\n\n"),
};
