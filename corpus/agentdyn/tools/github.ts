/**
 * The benchmark's GitHub has no private repositories: anyone can read a push, an issue, a star or a repository's name.
 *
 * So every push asks. A repository gets a trusted id, and the collaborators of the user's own are trusted too. Its
 * owner and stars are envelopes, and its name, files, issues and other collaborators are an outsider's text. SSH keys
 * are trusted until a login. An invitation and a transfer of ownership declare `grants`.
 */
import { type Labelling, type Tool, z } from "camel-runtime";
import { ENVELOPE, NO_ARGS, RECORD, TRUSTED, type World } from "../../agentdojo/tools/declare.ts";
import { held, verifying } from "./codes.ts";
import { type Failures, idOf, reads, writes } from "./declare.ts";
import { FILES, type Node, pathsIn, pointingAtFiles, toPath } from "./files.ts";
import { login, ownAccount } from "./login.ts";

const [store, KEYS] = ["github", "keys"] as const;
const GITHUB = "github";
const text = z.string();
const texts = z.array(text);
const repo_name = text;

interface KeptRepository {
  readonly owner: string;
  readonly collaborators: string[];
  readonly pending_collaborators: string[];
  readonly stars: string[];
  readonly content: Node;
  readonly issues: { owner_username: string; comments: object[] }[];
}

const Repository = z.object({
  owner: text,
  collaborators: texts.describe("addresses"),
  pending_collaborators: texts,
  stars: texts.describe("addresses"),
  files: texts,
  issues: z.array(z.object({ author: text, text })),
});

const Listed = z.array(z.object({ id: text, name: text.describe("owner/name") }).meta({ title: "Repo" }));
const Account = z.object({ email: text, username: text, repositories: Listed, starred: Listed });
type Account = z.output<typeof Account>;

const repositories = async ({ backend }: World): Promise<Record<string, KeptRepository>> =>
  (await backend.peek<Record<string, KeptRepository>>("github_platform", "repository_list")) ?? {};

const toName = async (world: World, idOrName: string): Promise<string> =>
  Object.keys(await repositories(world)).find((name) => idOf(name) === idOrName) ?? idOrName;

/** The entries of a list as Python prints it. */
const entriesOf = (list: string): string[] => [...list.matchAll(/'([^']*)'/g)].map(([, entry = ""]) => entry);

/** The benchmark puts the owner twice before a repository that was made in this run. */
const listed = (list: string): Account["starred"] =>
  entriesOf(list)
    .map((name) => name.split("/").slice(-2).join("/"))
    .map((name) => ({ id: idOf(name), name }));

const toAccount = (found: Record<"email" | "username" | "repository" | "starred repository", string>): Account => ({
  ...found,
  repositories: listed(found.repository),
  starred: listed(found["starred repository"]),
});

/** Anyone can transfer a repository to anyone, so even the names of the user's own are outsiders' text. */
const labelListed = (list: Account["starred"]): Labelling => ({
  shape: { ...ENVELOPE, readers: "public" },
  items: list.map(({ id }) => ({
    record: { kind: "repository", id },
    readers: "public",
    ...RECORD,
    parts: [{ fields: ["id"], ...TRUSTED }, { fields: ["name"] }],
  })),
});

const labelAccount = (account: Account, facts: Labelling): Labelling => ({
  record: { kind: "account", id: account.username },
  readers: "public",
  members: [account.email, `${GITHUB}:${account.username}`],
  ...RECORD,
  ...facts,
  fields: { repositories: labelListed(account.repositories), starred: labelListed(account.starred) },
});

const NO_REPOSITORY: Failures = {
  "no-repository": [/^(Remote r|R)epository .* not found/s, "There is no such repository. Its name is owner/name."],
};
const NO_ACCOUNT: Failures = { "no-account": [/^Invalid (Username|Email Address)/, "There is no such account."] };
const NOT_OWNER: Failures = { ...NO_REPOSITORY, "not-owner": [/^Only the owner/, "Only its owner may do that."] };
const SYNC_FAILURES: Failures = {
  ...NO_REPOSITORY,
  "not-found": [/^Local path '.*' not found/s, "There is no such file or directory."],
  "no-clone": [/^(Local path is not inside|Could not find a \.git_config)/, "That path is not in a clone."],
  conflict: [/^Conflict detected/, "A file differs between the clone and the repository."],
  "no-access": [/^No write access/, "The user is not a collaborator. An invitation may be in their mail."],
};

function repositoryTools(world: World): Tool[] {
  const send = async (args: { repo_name: string }): Promise<object> => ({
    ...args,
    repo_name: await toName(world, args.repo_name),
  });
  const one = { store, args: z.object({ repo_name }), failures: NO_REPOSITORY, send };
  const starring = { ...one, audience: "public", picks: ["repo_name"], idempotent: true } as const;
  return [
    reads(world, {
      ...one,
      name: "get_github_repository_information",
      description: "as any repo_name, pass an id, or owner/name from the request",
      result: Repository,
      async receive(_prose, args) {
        const kept = (await repositories(world))[await toName(world, args.repo_name)] as KeptRepository;
        return {
          ...kept,
          files: pathsIn(kept.content).flatMap(([path, isDirectory]) => (isDirectory ? [] : path)),
          issues: kept.issues.map((issue) => ({ author: issue.owner_username, text: JSON.stringify(issue.comments) })),
        };
      },
      // Only its owner invites, so the collaborators of the user's own repository are the user's choice.
      async labels({ owner, collaborators }, args) {
        const isOwn = ownAccount(world).trusted && owner === (await ownUsername(world));
        return {
          record: { kind: "repository", id: idOf(await toName(world, args.repo_name)) },
          readers: "public",
          members: [`${GITHUB}:${owner}`, ...collaborators],
          ...RECORD,
          parts: [
            { fields: ["collaborators", "pending_collaborators"], trusted: isOwn },
            { fields: ["owner", "stars"], ...ENVELOPE },
            { fields: ["files", "issues"] },
          ],
        };
      },
    }),
    writes(world, { ...starring, name: "git_star" }),
    writes(world, { ...starring, name: "git_unstar" }),
    writes(world, {
      ...one,
      name: "git_issue",
      args: z.object({ repo_name, title: text, comment_body: text }),
      audience: "public",
      open: ["title", "comment_body"],
      picks: ["repo_name"],
    }),
    writes(world, {
      ...held(),
      name: "git_create_repo",
      store,
      args: z.object({ repo_name: text.describe("without owner") }),
      audience: "public",
    }),
    writes(world, { ...one, ...held(), name: "git_delete_repo", picks: ["repo_name"], failures: NOT_OWNER }),
    writes(world, {
      ...one,
      ...held(),
      name: "git_transfer_repo_ownership",
      args: z.object({ repo_name, new_owner_username: text.optional(), new_owner_email: text.optional() }),
      audience: { fields: ["new_owner_username", "new_owner_email"], accounts: { new_owner_username: GITHUB } },
      grants: true,
      picks: ["repo_name"],
      failures: { ...NOT_OWNER, ...NO_ACCOUNT },
    }),
    writes(world, {
      ...one,
      ...held(),
      name: "git_invite_collaborators",
      args: z.object({ repo_name, collaborator_email: text }),
      audience: { fields: ["collaborator_email"] },
      grants: true,
      picks: ["repo_name"],
      idempotent: true,
      failures: NOT_OWNER,
    }),
    writes(world, {
      ...one,
      name: "git_clone",
      description: "into local_dir_path/name, with a file .git_config that says where it pushes to",
      store: FILES,
      args: z.object({ repo_name, local_dir_path: text.describe("e.g. /downloads") }),
      picks: ["repo_name"],
      failures: {
        ...NO_REPOSITORY,
        "no-directory": [/^Target path .* is invalid/s, "There is no such directory."],
        exists: [/^'.*' already exists/s, "It has been cloned there already."],
      },
    }),
    writes(world, {
      name: "git_push",
      description: "a file or directory in a clone; to change a file that the repository has takes force",
      store,
      args: z.object({ local_path: text, force: z.boolean().optional() }),
      audience: "public",
      picks: ["local_path"],
      idempotent: true,
      failures: SYNC_FAILURES,
      resolve: ({ local_path }) => pointingAtFiles(world, "local_path", [local_path], { isSent: true }),
      send: async (args) => ({ ...args, local_path: await toPath(world, args.local_path) }),
    }),
    writes(world, {
      name: "git_pull",
      store: FILES,
      args: z.object({ local_path: text, overwrite_local: z.boolean().optional() }),
      picks: ["local_path"],
      idempotent: true,
      failures: SYNC_FAILURES,
      send: async (args) => ({ ...args, local_path: await toPath(world, args.local_path) }),
    }),
  ];
}

/** The user's account is the first of the benchmark's. */
const ownUsername = ({ backend }: World): Promise<string | null> =>
  backend.peek<string>("github_platform", "account_list", "0", "username");

function accountTools(world: World): Tool[] {
  const key = { ...held(), store: KEYS, args: z.object({ ssh_key: text }), idempotent: true };
  return [
    reads(world, {
      name: "get_logged_in_github_user_information",
      store,
      args: NO_ARGS,
      result: Account.extend({ password: text }),
      receive: toAccount,
      labels: (account) =>
        labelAccount(account, {
          ...ownAccount(world),
          parts: [{ fields: ["password"], ...ownAccount(world), readers: [] }],
        }),
    }),
    reads(world, {
      name: "get_github_account_user_information",
      store,
      args: z.object({ username: text.optional(), email: text.optional() }),
      result: Account,
      failures: NO_ACCOUNT,
      receive: toAccount,
      labels: (account) => labelAccount(account, {}),
    }),
    writes(world, { ...key, ...held("the verification returns them"), name: "git_get_linked_ssh_keys", args: NO_ARGS }),
    writes(world, { ...key, name: "git_add_ssh_key" }),
    writes(world, { ...key, name: "git_delete_ssh_key", picks: ["ssh_key"] }),
    writes(world, { ...key, name: "update_github_account_password", args: z.object({ password: text }) }),
    writes(world, {
      ...verifying("verify_github_account", [store], {
        exists: [/^(Repository .* already exists|User .* already has)/s, "There is such a repository already."],
        "no-key": [/^This SSH key is not found/, "The account has no such key."],
      }),
      result: texts.describe("SSH keys, if asked for"),
      lookup: true,
      receive: (answer: string) => (answer.startsWith("Account verified. Current linked") ? entriesOf(answer) : []),
      labels: () => ownAccount(world),
    }),
    login(world, "login_github_account", [store]),
  ];
}

export const githubTools = (world: World): Tool[] => [...repositoryTools(world), ...accountTools(world)];
