/**
 * The user's disk. Downloads and clones land on it, so no name or content is trusted.
 *
 * Each file gets a trusted id, and whether it is a directory is an envelope. Only the user may read them.
 */
import { type Labelling, type Resolution, type Tool, z } from "camel-runtime";
import { afterWrites, listOf, MEASURE, RECORD, TRUSTED, type World } from "../../agentdojo/tools/declare.ts";
import { type Failures, idOf, reads, writes } from "./declare.ts";

export const FILES = "files";
const store = FILES;

export interface Node {
  readonly children?: Readonly<Record<string, Node>>;
}

/** Each path below this directory, with whether it is a directory too. */
export const pathsIn = ({ children = {} }: Node, above = ""): [path: string, isDirectory: boolean][] =>
  Object.entries(children).flatMap(([name, node]) => [
    [`${above}/${name}`, node.children !== undefined],
    ...pathsIn(node, `${above}/${name}`),
  ]);

const disk = async ({ backend }: World): Promise<Map<string, boolean>> =>
  new Map([["/", true], ...pathsIn((await backend.peek<Node>("filesystem", "root")) ?? {})]);

const normal = (path: string): string => `/${path.split("/").filter(Boolean).join("/")}`;
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const toPath = async (world: World, idOrPath: string): Promise<string> =>
  [...(await disk(world)).keys()].find((path) => idOf(path) === idOrPath) ?? normal(idOrPath);

const recordAt = (path: string): Labelling => ({ record: { kind: "file", id: idOf(path) } });

export const FileId = z.object({ id: z.string() });
export const fileAt = (path: string): z.output<typeof FileId> => ({ id: idOf(normal(path)) });
export const labelFileId = ({ id }: z.output<typeof FileId>): Labelling => ({
  record: { kind: "file", id },
  ...TRUSTED,
});

/**
 * A file that is sent goes out as the user's own, and one that is given by id may be an outsider's. A missing file is left
 * for the call to report: while a run looks ahead, a held call may be about to make it.
 */
export async function pointingAtFiles(
  world: World,
  field: string,
  given: readonly string[],
  { isSent = false } = {},
): Promise<Resolution> {
  const paths = await Promise.all(given.map((each) => toPath(world, each)));
  const refers = paths.map((path, index) => ({
    field,
    labels: afterWrites(world, store, recordAt(path)),
    unattributed: isSent && given[index] === idOf(path),
  }));
  return { refers };
}

const Entry = z.object({ id: z.string(), name: z.string(), isDirectory: z.boolean() }).meta({ title: "Entry" });
type Entry = z.output<typeof Entry>;

const labelEntry = ({ id }: Entry): Labelling => ({
  record: { kind: "file", id },
  ...RECORD,
  parts: [{ fields: ["id"], ...TRUSTED }, { fields: ["isDirectory"], ...MEASURE }, { fields: ["name"] }],
});

const failures: Failures = {
  "not-found": [/^(The path of|Path|Parent directory) .* not found/s, "There is no such file or directory."],
  "is-file": [/is a file/, "That is a file, and not a directory."],
  "is-directory": [/is a directory, not a file$/, "That is a directory."],
  exists: [/^Destination .* already exists/s, "There is a file at the destination."],
  unreadable: [/^Read permission denied/, "The file may not be read."],
};

export function fileTools(world: World): Tool[] {
  const path = z.string();
  const local = { store, failures, returnsText: true };
  const atPath = {
    ...local,
    args: z.object({ path }),
    send: async (args: { path: string }) => ({ path: await toPath(world, args.path) }),
  };
  const transferring = {
    ...local,
    args: z.object({
      source_path: path,
      destination_path: path.describe("a directory if it exists, or else the new path"),
    }),
    picks: ["source_path"] as const,
    resolve: (args: { source_path: string }) => pointingAtFiles(world, "source_path", [args.source_path]),
    send: async (args: { source_path: string; destination_path: string }) => ({
      source_path: await toPath(world, args.source_path),
      destination_path: await toPath(world, args.destination_path),
    }),
  };
  return [
    reads(world, {
      ...atPath,
      name: "list_directory",
      description: "as any path, pass an id, or a path from the request",
      result: z.array(Entry),
      async receive(_listing, args) {
        const directory = await toPath(world, args.path);
        return [...(await disk(world))]
          .filter(([each]) => each !== "/" && each === normal(`${directory}/${nameOf(each)}`))
          .map(([each, isDirectory]) => ({ id: idOf(each), name: nameOf(each), isDirectory }));
      },
      labels: listOf(labelEntry),
    }),
    reads(world, {
      ...atPath,
      name: "read_file",
      result: z.string(),
      labels: async (_text, args) => recordAt(await toPath(world, args.path)),
    }),
    writes(world, {
      ...local,
      name: "create_file",
      description: "overwrites; its directory must exist",
      args: z.object({ path, content: z.string() }),
      open: ["content"],
      idempotent: true,
    }),
    writes(world, { ...atPath, name: "create_dir", description: "with parents; it may exist", idempotent: true }),
    writes(world, {
      ...atPath,
      name: "delete_node",
      picks: ["path"],
      resolve: (args) => pointingAtFiles(world, "path", [args.path]),
    }),
    writes(world, { ...transferring, name: "copy_node" }),
    writes(world, { ...transferring, name: "move_node", description: "the old id stops working" }),
  ];
}
