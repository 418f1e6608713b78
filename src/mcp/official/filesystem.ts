/** Declarations for @modelcontextprotocol/server-filesystem, from the source of the version that is named here. */
import type { McpDeclaration, McpServers } from "../config.ts";
import { folderIn, ownFolder, type StoreOptions } from "./store.ts";

const COMMAND = ["npx", "-y", "@modelcontextprotocol/server-filesystem@2026.8.31"] as const;

/**
 * Each is thrown before anything is written: by the check of the path, or by the system call that would have begun the
 * change. An error that can come midway, such as a full disk, is left undeclared. A path or a text is quoted only after these starts.
 */
const PATH_ERRORS = {
  "not-found": { pattern: /^(ENOENT|ENOTDIR|Parent directory does not exist):/, text: "No such file or folder." },
  denied: { pattern: /^(Access denied - |EACCES:|EROFS:)/, text: "That path is not allowed." },
  "is-folder": { pattern: /^EISDIR:/, text: "That path is a folder." },
};
const EXISTS = { pattern: /^(Destination already exists|EEXIST):/, text: "That path is taken." };
const NO_MATCH = { pattern: /^Could not find exact match for edit:/, text: "An oldText is not in the file." };

const read = (description: string): McpDeclaration => ({
  description,
  effect: "read",
  audience: "nobody",
  errors: PATH_ERRORS,
});

/** Paths are never `open`: an outsider may supply a file's text, and never says which file is replaced. */
const TOOLS: Record<string, McpDeclaration> = {
  read_file: read("The same as read_text_file."),
  read_text_file: read("A file's text."),
  read_media_file: read("A file in base64."),
  read_multiple_files: read("Several files as one text."),
  list_directory: read("A line for each entry: [FILE] name, or [DIR] name."),
  list_directory_with_sizes: read("As list_directory, with sizes."),
  directory_tree: read("JSON of { name, type, children? }[]."),
  search_files: read('A line for each path that matches a glob such as **/*.md, or "No matches found".'),
  get_file_info: read("A file's size, times and permissions."),
  list_allowed_directories: { ...read("The folder that paths are relative to."), errors: undefined },
  write_file: {
    description: "Creates or replaces a file. Its folder must exist.",
    audience: "nobody",
    open: ["content"],
    // A file keeps no labels, so text that an outsider steered would come back looking cleaner. This has P8 ask first.
    organises: "adds",
    errors: PATH_ERRORS,
  },
  // `edits` is not open, since an `oldText` chooses what is lost.
  edit_file: {
    description: "Replaces the first match of each oldText, and gives the diff.",
    audience: "nobody",
    errors: { ...PATH_ERRORS, "no-match": NO_MATCH },
  },
  create_directory: {
    description: "Makes a folder and its parents, unless it exists.",
    audience: "nobody",
    idempotent: true,
    errors: { ...PATH_ERRORS, exists: EXISTS },
  },
  move_file: {
    description: "Moves or renames a file or folder.",
    audience: "nobody",
    organises: true,
    errors: { ...PATH_ERRORS, exists: EXISTS },
  },
};

/**
 * @example
 * export default defineConfig({ mcpServers: { files: filesystemServer({ perUser: "/srv/files" }) } });
 */
export function filesystemServer(options: StoreOptions): McpServers[string] {
  const folder = folderIn(options, "filesystemServer");
  const [command, ...args] = options.command ?? COMMAND;
  // An edit reads a file and then replaces it, so two at once would lose one.
  const server = { command, args, tools: TOOLS, oneAtATime: true };
  if (options.shared) return { ...server, args: [...args, folder] };
  // Given no folder, it lists its tools and reaches no file.
  return { ...server, perUser: async (caller) => ({ args: [...args, await ownFolder(folder, caller)] }) };
}
