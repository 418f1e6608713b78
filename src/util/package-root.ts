import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder of package.json, which is at a different depth from the sources and from their build. */
export const PACKAGE_ROOT: string = dirname(createRequire(import.meta.url).resolve("camel-runtime/package.json"));
