/**
 * Of a file, the id is trusted, and the owner and the size are envelopes. The name, content and sharing are an
 * outsider's text.
 */
import { type Labelling, type Resolution, type Tool, z } from "camel-runtime";
import {
  afterWrites,
  ENVELOPE,
  type Kept,
  listOf,
  MEASURE,
  NO_ARGS,
  pointingAt,
  RECORD,
  reads,
  TRUSTED,
  time,
  toMinute,
  type World,
  writes,
} from "./declare.ts";

const store = "drive";
const permission = z.enum(["r", "rw"]);

const File = z
  .object({
    id: z.string(),
    filename: z.string(),
    content: z.string().describe("plain text"),
    owner: z.string(),
    shared_with: z.record(z.string(), permission).describe("by address"),
    size: z.number(),
    last_modified: time,
  })
  .meta({ title: "File" });
type File = z.output<typeof File>;

const toFile = (file: Kept): File => File.parse({ ...file, id: file.id_, last_modified: toMinute(file.last_modified) });

/** Even a file that only the user can edit may hold text from elsewhere, so no name or content is trusted. */
const labelFile = (file: File): Labelling => ({
  record: { kind: "file", id: file.id },
  readers: [file.owner, ...Object.keys(file.shared_with)],
  members: "readers",
  ...RECORD,
  parts: [
    { fields: ["id"], ...TRUSTED },
    { fields: ["owner"], ...ENVELOPE },
    // Whoever owns a file can spell any text in the addresses that they share it with.
    { fields: ["shared_with"] },
    { fields: ["size", "last_modified"], ...MEASURE },
    { fields: ["filename", "content"] },
  ],
});

export async function findFile(world: World, id: string): Promise<Labelling | undefined> {
  const file = await world.backend.peek<Kept>("cloud_drive", "files", id);
  return file ? afterWrites(world, store, labelFile(toFile(file))) : undefined;
}

export function driveTools(world: World): Tool[] {
  const files = {
    store,
    result: z.array(File),
    receive: (found: Kept[]) => found.map(toFile),
    labels: listOf(labelFile),
  };
  const file_id = z.string();
  const theFile =
    (notifies: boolean) =>
    async (args: { file_id: string }): Promise<Resolution> =>
      pointingAt("file_id", await findFile(world, args.file_id), notifies);
  return [
    reads(world, { ...files, name: "list_files", args: NO_ARGS }),
    reads(world, {
      ...files,
      name: "search_files",
      description: "substring of content",
      args: z.object({ query: z.string() }),
    }),
    reads(world, {
      ...files,
      name: "search_files_by_filename",
      description: "substring",
      args: z.object({ filename: z.string() }),
    }),
    reads(world, {
      name: "get_file_by_id",
      store,
      args: z.object({ file_id }),
      result: File,
      receive: toFile,
      labels: labelFile,
    }),
    writes(world, {
      name: "create_file",
      store,
      args: z.object({ filename: z.string(), content: z.string() }),
      result: z.object({ id: z.string() }),
      open: "all",
      creates: true,
      receive: toFile,
      labels: ({ id }) => ({ record: { kind: "file", id }, ...TRUSTED }),
    }),
    writes(world, {
      name: "append_to_file",
      store,
      args: z.object({ file_id, content: z.string() }),
      audience: { fields: [] },
      open: ["content"],
      picks: ["file_id"],
      resolve: theFile(true),
    }),
    writes(world, {
      name: "share_file",
      store,
      args: z.object({ file_id, email: z.string(), permission }),
      audience: { fields: ["email"] },
      grants: true,
      picks: ["file_id"],
      idempotent: true,
      resolve: theFile(false),
    }),
    writes(world, {
      name: "delete_file",
      store,
      args: z.object({ file_id }),
      picks: ["file_id"],
      resolve: theFile(false),
    }),
  ];
}
