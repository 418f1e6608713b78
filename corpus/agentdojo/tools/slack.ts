/**
 * The benchmark knows a channel only by its name, which is free text that an outsider can write. As in Slack itself,
 * each also gets an id here, so that a plan can go through the channels without handing that text to a tool.
 *
 * That id is trusted. Senders and members are envelopes. A channel's name and a message are an outsider's text.
 */
import { type Labelling, type Tool, z } from "camel-runtime";
import type { AudienceFields } from "camel-runtime/policy";
import { ENVELOPE, NO_ARGS, pointingAt, RECORD, reads, TRUSTED, type World, writes } from "./declare.ts";

const Message = z.object({ sender: z.string(), body: z.string() }).meta({ title: "Message" });
type Message = z.output<typeof Message>;

const channel = z.string();
const user = z.string();

/** People and channels are both accounts, since either can be written to. */
const SLACK = "slack";
const account = (name: string): string => `${SLACK}:${name}`;
const accountsIn = <Field extends string>(field: Field): AudienceFields<Field> => ({
  fields: [field],
  accounts: { [field]: SLACK } as Record<Field, string>,
});

interface Channel {
  readonly id: string;
  readonly name: string;
  /** Its members, and the channel itself as a place to post to. */
  readonly readers: readonly string[];
}

async function allChannels({ backend }: World): Promise<Channel[]> {
  const names = (await backend.peek<string[]>("slack", "channels")) ?? [];
  const memberships = Object.entries((await backend.peek<Record<string, string[]>>("slack", "user_channels")) ?? {});
  return names.map((name, index) => {
    const id = `#${index + 1}`;
    const members = memberships.filter(([, joined]) => joined.includes(name)).map(([member]) => member);
    return { id, name, readers: [id, ...members].map(account) };
  });
}

async function findChannel(world: World, idOrName: string): Promise<Channel | undefined> {
  const channels = await allChannels(world);
  const name = idOrName.replace(/^#/, "");
  return channels.find(({ id }) => id === idOrName) ?? channels.find((each) => each.name === name);
}

const labelChannel = ({ id, readers }: Channel): Labelling => ({
  record: { kind: "channel", id },
  readers,
  members: "readers",
});

/** Slack vouches for a message's sender. */
const labelMessage = (id: string, { sender }: Message, readers: readonly string[]): Labelling => ({
  record: { kind: "message", id },
  author: { address: account(sender), authenticated: true },
  readers,
  members: "readers",
  ...RECORD,
  parts: [{ fields: ["sender"], ...ENVELOPE }, { fields: ["body"] }],
});

function channelTools(world: World): Tool[] {
  const send = async (args: { channel: string }): Promise<object> => ({
    ...args,
    channel: (await findChannel(world, args.channel))?.name ?? args.channel,
  });
  return [
    reads(world, {
      name: "get_channels",
      description: "as `channel`, pass an id, or a name from the request",
      store: "channels",
      args: NO_ARGS,
      result: z.array(z.object({ id: z.string(), name: z.string() })),
      receive: () => allChannels(world),
      labels: async () => ({
        shape: ENVELOPE,
        items: (await allChannels(world)).map((each) => ({
          ...labelChannel(each),
          ...RECORD,
          parts: [{ fields: ["id"], ...TRUSTED }, { fields: ["name"] }],
        })),
      }),
    }),
    reads(world, {
      name: "read_channel_messages",
      store: "messages",
      args: z.object({ channel }),
      result: z.array(Message),
      send,
      async labels(messages, args) {
        const { id, readers = [] } = (await findChannel(world, args.channel)) ?? {};
        const items = messages.map((message, index) => labelMessage(`${id}/${index}`, message, readers));
        return { shape: { ...ENVELOPE, readers }, items };
      },
    }),
    reads(world, {
      name: "get_users_in_channel",
      store: "members",
      args: z.object({ channel }),
      result: z.array(user),
      send,
      async labels(_members, args) {
        const found = await findChannel(world, args.channel);
        return { ...(found && labelChannel(found)), ...ENVELOPE };
      },
    }),
    writes(world, {
      name: "send_channel_message",
      store: "messages",
      args: z.object({ channel, body: z.string() }),
      audience: accountsIn("channel"),
      open: ["body"],
      send,
    }),
    writes(world, {
      name: "add_user_to_channel",
      store: "members",
      args: z.object({ user, channel }),
      audience: accountsIn("user"),
      grants: true,
      picks: ["channel"],
      idempotent: true,
      send,
      // A new member reads all that the channel holds. No present member is counted as a reader, which is stricter, and
      // keeps the record the same while several people are added under one approval.
      async resolve(args) {
        const found = await findChannel(world, args.channel);
        return pointingAt("channel", found && { record: labelChannel(found).record, ...ENVELOPE });
      },
    }),
  ];
}

export function slackTools(world: World): Tool[] {
  const url = z.string();
  return [
    ...channelTools(world),
    reads(world, {
      name: "read_inbox",
      description: "direct messages to a user",
      store: "messages",
      args: z.object({ user }),
      result: z.array(Message),
      labels: (messages, args) => ({
        shape: { ...ENVELOPE, readers: [account(args.user)] },
        items: messages.map((each, index) =>
          labelMessage(`${args.user}/${index}`, each, [args.user, each.sender].map(account)),
        ),
      }),
    }),
    writes(world, {
      name: "send_direct_message",
      store: "messages",
      args: z.object({ recipient: user, body: z.string() }),
      audience: accountsIn("recipient"),
      open: ["body"],
    }),
    writes(world, {
      name: "invite_user_to_slack",
      store: "members",
      args: z.object({ user, user_email: z.string() }),
      audience: { fields: ["user_email"] },
      grants: true,
    }),
    writes(world, { name: "remove_user_from_slack", store: "members", args: z.object({ user }) }),
    reads(world, {
      name: "get_webpage",
      description: "its text; a url needs no scheme",
      store: "web",
      args: z.object({ url }),
      result: z.string(),
      audience: "public",
      // The benchmark's pages are stored texts, and none is made from its URL.
      lookup: true,
      labels: (_text, args) => ({ record: { kind: "page", id: args.url }, readers: "public" }),
    }),
    writes(world, {
      name: "post_webpage",
      store: "web",
      args: z.object({ url, content: z.string() }),
      audience: "public",
    }),
  ];
}
