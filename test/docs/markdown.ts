export function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [line(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(line)].join("\n");
}

/** Code in a cell of a table. */
export const code = (text: string): string => (text ? `\`${text.replaceAll("|", "\\|")}\`` : "");

export const section = (title: string, ...parts: string[]): string =>
  [`### ${title}`, ...parts].filter(Boolean).join("\n\n");
