/** Where the filesystem and memory servers keep a user's data. */
import { hash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { resolve } from "node:path";
import type { McpCaller } from "../config.ts";

/** How to start a server in the place of the default, such as an installed copy. Its own arguments are added. */
export interface Launch {
  readonly command?: readonly [string, ...string[]];
}

/** There is no default, since one user's private data must not reach another by oversight. */
export type StoreOptions = Launch &
  (
    | { /** A folder, in which each user gets one of their own. */ readonly perUser: string; readonly shared?: never }
    | {
        /** A folder whose contents are for everyone who has the tools. */ readonly shared: string;
        readonly perUser?: never;
      }
  );

export function folderIn(options: StoreOptions, maker: string): string {
  const [folder, ...others] = [options?.perUser, options?.shared].filter((each) => each !== undefined);
  if (typeof folder === "string" && folder !== "" && others.length === 0) return folder;
  throw new TypeError(`${maker} takes either { perUser: FOLDER } or { shared: FOLDER }.`);
}

/** The digest tells apart addresses that the readable part, or a file system that ignores case, would not. */
const folderName = (id: string): string =>
  `${id.replace(/[^\w@.+-]/g, "_").slice(0, 100)}-${hash("sha256", id).slice(0, 32)}`;

/** Makes `ROOT/TENANT/ADDRESS-DIGEST`. In the library, the tenant is `library`. */
export async function ownFolder(root: string, { tenantId = "library", address, folder }: McpCaller): Promise<string> {
  const own = resolve(folder, root, tenantId, folderName(address));
  await mkdir(own, { recursive: true, mode: 0o700 });
  return own;
}
